//! Drives gcc, and compilers that take its flags, for C and C++.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{NativeBuild, PROGRAM};
use crate::language::program::WARNINGS;
use crate::language::reads::{self, LISTING};
use crate::language::store::{self, Attempt, Reads};
use crate::language::{Artifact, BuildOrder, Builder, Flavour, flags, words};
use crate::text::pattern;

const HEADER_PATHS: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
const LIBRARY_PATH: &str = "LIBRARY_PATH";
/// Fills locals that are not initialised with a pattern, where they would often be zero.
const POISON: &str = "-ftrivial-auto-var-init=pattern";

static ASKED_FOR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"__has_include\s*\(\s*["<](.+?)[">]"#));
static MISSING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"fatal error: '?([^:']+)(: No such file|' file not found)"));

/// How g++ says that a lambda uses an array whose length is no constant.
const VARIABLE_LENGTH: [&str; 2] = ["capture of variably-modified type", "::~<lambda>()"];

pub fn hint(complaint: &str, language: &str) -> Option<String> {
    if VARIABLE_LENGTH.iter().any(|sign| complaint.contains(sign)) {
        return Some(format!(
            "g++ cannot capture an array such as `int a[n][m]` in a lambda, though clang can. \
             Use a vector, or set `compiler = \"clang++\"` under [languages.{language}] in dissent.toml."
        ));
    }
    let header = MISSING.captures(complaint)?.get(1)?.as_str();
    let advice = match header {
        "bits/stdc++.h" => {
            format!("It comes with GCC: set `compiler` to a g++ under [languages.{language}]")
        }
        _ => format!(
            "If a judge supplies it, get a copy and add `flags = \"-I/its/folder\"` under [languages.{language}]"
        ),
    };
    Some(format!("The header {header} was not found. {advice} in dissent.toml."))
}

pub fn build(
    builder: &Builder,
    order: &BuildOrder,
    compile: impl Fn(&NativeBuild) -> Attempt<Reads>,
) -> Attempt<Artifact> {
    let searched = HEADER_PATHS.map(reads::search_folders);
    let setting = (options(order, ""), searched, reads::search_folders(LIBRARY_PATH));
    super::build(builder, order, order.key.clone().with_debug(setting), compile)
}

/// The defaults, as on the common judges, and then the user's flags, which override them.
pub fn options(order: &BuildOrder, standard: &str) -> Vec<OsString> {
    let checks = match order.flavour {
        Flavour::Sanitized => {
            "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
        }
        Flavour::Plain | Flavour::Coverage => "",
    };
    let source = order.source;
    let included =
        source.included.iter().flat_map(|it| words([&"-I", it, &"-I", &source.folder()]));
    let defaults = flags(&format!("-O2 {standard} -DONLINE_JUDGE -pthread {checks}"));
    [defaults, order.flags(), included.collect()].concat()
}

/// Compiles each input with `options`, and links them in one of `ways`.
pub fn compile(build: &NativeBuild, options: &[OsString], ways: &[&str]) -> Attempt<Reads> {
    let (order, compiler) = (build.order, build.order.compiler()?);
    let own = if build.cwd == order.folder { Path::new(".") } else { order.folder };
    let mut command = [compiler.command.clone(), words([&"-iquote", &own])].concat();
    let trial = flags(&format!("{POISON} -fsyntax-only -x c empty"));
    if order.flavour == Flavour::Sanitized
        && build.builder.part(compiler, &[("empty", "")], &trial).is_some()
    {
        command.push(POISON.into());
    }
    // Not among the options, so that the plain build's precompiled header serves.
    if order.flavour == Flavour::Coverage {
        command.push("-fsanitize-coverage=trace-pc,trace-cmp".into());
    }
    command.extend_from_slice(options);
    let listing = build.unfinished.join(LISTING);
    let (mut objects, mut headers, mut warnings) = (Vec::new(), Vec::new(), String::new());
    for (index, input) in build.inputs.iter().enumerate() {
        let object = build.unfinished.join(format!("{index}.o"));
        let step =
            words([&"-c", input, &"-o", &object, &"-MD", &"-MT", &PROGRAM, &"-MF", &listing]);
        match build.run([command.clone(), step].concat())? {
            Ok(said) => warnings += &said.stderr,
            Err(complaint) => return Ok(Err(complaint)),
        }
        headers.extend(reads::prerequisites(&listing).iter().map(|path| build.cwd.join(path)));
        objects.push(object.into_os_string());
    }
    store::write_files(build.unfinished, [(WARNINGS, warnings)])?;
    // Libraries among the user's flags must come after the objects that need them.
    let link =
        [compiler.command.clone(), objects.clone(), options.to_vec(), flags("-lm -Wl,-t")].concat();
    let linked = build.link(&link, ways, |runtime| words([&runtime]), |_| false)?;
    if order.driver.is_some() {
        super::lane_state::inspect(build.unfinished, &objects)?;
    }
    objects.iter().for_each(|object| drop(fs::remove_file(object)));
    let traced =
        |line: &str| line.split(['(', ')']).map(|it| build.cwd.join(it)).find(|it| it.is_file());
    Ok(match linked {
        Ok(said) => {
            Ok(all_read(build, options, headers, said.stdout.lines().filter_map(traced).collect()))
        }
        Err(complaint) => {
            let lines =
                complaint.lines().filter(|line| line.contains(": ") || traced(line).is_none());
            Err(lines.map(|line| format!("{line}\n")).collect())
        }
    })
}

/// What the compiler and the linker say that they read, and where they looked first in vain.
fn all_read(
    build: &NativeBuild,
    options: &[OsString],
    mut headers: Vec<PathBuf>,
    libraries: BTreeSet<PathBuf>,
) -> Reads {
    let mut folders = BTreeSet::from([build.order.folder.to_owned()]);
    let mut asked_for = Vec::new();
    let is_toolchains = |path: &Path| {
        let mut homes = build.order.compiler.iter().flat_map(|tool| &tool.homes);
        store::is_installed(path)
            || homes.any(|home| path.starts_with(home) && !build.order.folder.starts_with(home))
    };
    for header in headers.iter().filter(|path| !is_toolchains(path)) {
        let text = String::from_utf8_lossy(&fs::read(header).unwrap_or_default()).into_owned();
        // The assembler does not say what it reads.
        if text.contains(".incbin") || text.contains(".include") {
            return Reads::Unknown;
        }
        asked_for.extend(ASKED_FOR.captures_iter(&text).map(|found| PathBuf::from(&found[1])));
        let folder = header.parent().filter(|it| !it.starts_with(&build.builder.cache.root));
        folders.extend(folder.map(Path::to_owned));
    }
    if headers.is_empty() {
        return Reads::Unknown;
    }
    let given = options.iter().map(|word| word.to_string_lossy());
    let given: Vec<_> =
        given.map(|it| it.replacen("-isystem", "-I", 1).replacen("-iquote", "-I", 1)).collect();
    let (named_folders, named_files): (Vec<_>, Vec<_>) =
        reads::named_by(&given, build.cwd).into_iter().partition(|path| path.is_dir());
    folders
        .extend(named_folders.into_iter().filter(|it| !it.starts_with(&build.builder.cache.root)));
    folders.extend(HEADER_PATHS.into_iter().chain([LIBRARY_PATH]).flat_map(reads::search_folders));
    headers.extend(libraries);
    let rivals = reads::rivals(&[&headers[..], &asked_for].concat(), &folders);
    // One that was asked for need not be included.
    let present = folders.iter().flat_map(|folder| asked_for.iter().map(|name| folder.join(name)));
    Reads::Known(headers.into_iter().chain(rivals).chain(present).chain(named_files).collect())
}
