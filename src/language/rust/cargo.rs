//! Has Cargo build the dependencies of a source that is a binary of a Cargo project.
//!
//! The source itself is compiled like any other, so that it gets drivers, lanes and flavours.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::Value;

use crate::cache::{Cache, Key, Shelf};
use crate::exec::{Ending, Job};
use crate::language::compile::Access;
use crate::language::{Attempt, BuildOrder, Builder, flags, reads, words};

#[derive(Default)]
pub struct Dependencies {
    pub edition: Option<String>,
    /// For rustc.
    pub flags: Vec<OsString>,
    /// The libraries, and the project's files from which they were built.
    pub files: Vec<PathBuf>,
}

pub fn dependencies(builder: &Builder, order: &BuildOrder) -> Attempt<Dependencies> {
    let entry = &order.source.files[0];
    let roots = entry.ancestors().filter(|it| it.ends_with("src")).filter_map(Path::parent);
    let root = roots.into_iter().find(|root| root.join("Cargo.toml").is_file());
    let (Some(root), Ok(cargo)) = (root, which::which("cargo")) else {
        return Ok(Ok(Dependencies::default()));
    };
    let target = builder.cache.shelf(Shelf::Builds).join(Key::new("cargo").with_debug(root).name());
    let rustc = &order.compiler()?.command[0];
    let run = |access: Access, arguments: Vec<OsString>| {
        let env = [
            ("CARGO_TARGET_DIR", target.as_os_str()),
            ("RUSTC", rustc),
            // Libraries that are built otherwise cannot be linked into a plain program.
            ("CARGO_PROFILE_RELEASE_LTO", "false".as_ref()),
            ("CARGO_PROFILE_RELEASE_PANIC", "unwind".as_ref()),
        ];
        let job = Job {
            argv: [words([&cargo]), arguments].concat(),
            env: env.map(|(name, value)| (name.into(), value.into())).into(),
            cwd: Some(root.into()),
            ..Job::default()
        };
        builder.run_tool(&access, job)
    };
    // This compiles nothing, and may have to make the lock file, beside the cases.
    let (ending, said) =
        run(Access::new(None, true), flags("metadata --quiet --format-version 1"))?;
    if ending != Ending::Exited(0) {
        return Ok(Err(said.stderr));
    }
    let metadata: Value =
        serde_json::from_str(&said.stdout).context("cannot read `cargo metadata`")?;
    let Some((package, binary)) = binary_at(&metadata, entry) else {
        return Ok(Ok(Dependencies::default()));
    };
    let edition = binary["edition"].as_str().map(str::to_owned);
    let wanted = crates_of(&metadata, package);
    if wanted.is_empty() {
        return Ok(Ok(Dependencies { edition, ..Dependencies::default() }));
    }
    std::fs::create_dir_all(&target)
        .with_context(|| format!("cannot make {}", target.display()))?;
    Cache::touch(&target);
    let name = binary["name"].as_str().unwrap_or_default();
    let command = flags("rustc --quiet --release --message-format json-render-diagnostics --bin");
    // The binary is named only so that Cargo builds what it needs; it may well fail to compile.
    let (_, said) = run(
        Access::new(Some(order.problem), true),
        [command, words([&name, &"--", &"-Copt-level=0"])].concat(),
    )?;
    let built = libraries(&said.stdout);
    let mut found = Dependencies { edition, ..Dependencies::default() };
    for (name, id, is_required) in wanted {
        match built.iter().find(|(built, _)| built == id) {
            Some((_, file)) => {
                found.flags.extend(words([&"--extern", &format!("{name}={}", file.display())]))
            }
            None if is_required => return Ok(Err(said.stderr)),
            None => {}
        }
    }
    found
        .flags
        .extend(words([&"-L", &format!("dependency={}", target.join("release/deps").display())]));
    found.files = reads::prerequisites(&target.join("release").join(format!("{name}.d")));
    found.files.push(root.join("Cargo.lock"));
    found.files.extend(built.into_iter().map(|(_, file)| file));
    Ok(Ok(found))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn is_kind(target: &Value, kinds: &[&str]) -> bool {
    items(&target["kind"]).any(|kind| kinds.iter().any(|wanted| kind == wanted))
}

/// The package and its binary whose source is `entry`.
fn binary_at<'a>(metadata: &'a Value, entry: &Path) -> Option<(&'a Value, &'a Value)> {
    let is_entry = |target: &&Value| {
        is_kind(target, &["bin"]) && target["src_path"].as_str().is_some_and(|it| entry == it)
    };
    items(&metadata["packages"])
        .find_map(|package| Some((package, items(&package["targets"]).find(is_entry)?)))
}

/// The crates that the binaries of `package` can name: each one's name and package, and whether
/// every platform has it.
fn crates_of<'a>(metadata: &'a Value, package: &'a Value) -> Vec<(String, &'a Value, bool)> {
    let name = |item: &Value| item["name"].as_str().unwrap_or_default().replace('-', "_");
    let nodes = items(&metadata["resolve"]["nodes"]).filter(|node| node["id"] == package["id"]);
    let others = nodes.flat_map(|node| items(&node["deps"])).filter_map(|dependency| {
        let normal = items(&dependency["dep_kinds"]).find(|it| it["kind"].is_null())?;
        Some((name(dependency), &dependency["pkg"], normal["target"].is_null()))
    });
    let own = items(&package["targets"]).filter(|target| is_kind(target, &["lib", "rlib"]));
    others.chain(own.map(|library| (name(library), &package["id"], true))).collect()
}

/// Each library that Cargo says it built, with its package. Those for build scripts come last.
fn libraries(messages: &str) -> Vec<(Value, PathBuf)> {
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut built: Vec<_> =
        messages.filter(|it| is_kind(&it["target"], &["lib", "rlib", "proc-macro"])).collect();
    built.sort_by_key(|message| message["profile"]["opt_level"] == "0");
    let with_file = |message: &Value| {
        let mut files = items(&message["filenames"]).filter_map(Value::as_str);
        Some((message["package_id"].clone(), files.find(|it| !it.ends_with(".rmeta"))?.into()))
    };
    built.iter().filter_map(with_file).collect()
}
