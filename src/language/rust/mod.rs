//! Rust.

mod cargo;
pub(super) mod function;
mod mutation;

use std::ffi::OsString;
use std::path::Path;

use super::native::{self, NativeBuild};
use super::reads::{self, LISTING};
use super::store::{self, Reads};
use super::{
    Artifact, Attempt, BuildOrder, Builder, Dialect, Embedded, Flavour, Language, MutationSyntax,
    Probe, Program, Server, flags, imports, words,
};
use crate::workspace::{About, Limits};
use cargo::Dependencies;

const EDITION: &str = "--edition=2021";

const ABOUT: About = About {
    name: "rust",
    title: "Rust",
    aliases: &["rs"],
    icpc_code: "rust",
    extensions: &["rs"],
    compilers: &["rustc"],
    interpreters: &[],
    package: "Rust",
};

pub struct Rust;

impl Language for Rust {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn starters(&self) -> Embedded {
        embedded!("starter": "solution.rs", "brute.rs")
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_rust::LANGUAGE.into())
    }

    fn dialect(&self) -> Option<&'static dyn Dialect> {
        Some(&function::RustDialect)
    }

    fn inspect(&self, probe: &mut Probe) -> Result<(), String> {
        let sysroot = probe.ask(&["--print", "sysroot"])?;
        let real = Path::new(sysroot.trim_end()).join("bin/rustc");
        // rustup picks a toolchain by the current folder, and builds run in several.
        if real.is_file() && (probe.is_shim || probe.program.with_file_name("rustup").exists()) {
            probe.program = real;
        } else if probe.is_stand_in() {
            probe.ask(&["-vV"])?;
        }
        Ok(())
    }

    fn has_flavour(&self, flavour: Flavour) -> bool {
        flavour != Flavour::Plain
    }

    fn mutation_syntax(&self) -> Option<&'static MutationSyntax> {
        Some(&mutation::SYNTAX)
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        let dependencies = match cargo::dependencies(builder, order)? {
            Ok(dependencies) => dependencies,
            Err(complaint) => return Ok(Err(complaint)),
        };
        // rustc looks for modules beside the file that it is given.
        let mut modules = imports::Files::new();
        if native::is_rewritten(order) {
            modules = imports::gather(order.source, &[])?;
            modules.remove(&order.source.files[0]);
        }
        let copies = modules
            .iter()
            .filter_map(|(path, text)| Some((path.strip_prefix(order.folder).ok()?, text)));
        let copies: Vec<_> = copies.collect();
        let options = options(order, &dependencies);
        let key = order.key.clone().with_debug((&copies, &options));
        let built = native::build(builder, order, key, |build| {
            store::write_files(build.unfinished, copies.iter().copied())?;
            let compiled = compile(build, &options)?;
            Ok(compiled.map(|reads| reads.and(Reads::Known(dependencies.files.clone()))))
        })?;
        Ok(built.map(|mut artifact| {
            artifact.used.extend(modules.keys().cloned());
            artifact
        }))
    }

    fn hint(&self, complaint: &str) -> Option<String> {
        let signs = [
            "unlinked crate `",
            "undeclared crate or module `",
            "missing crate `",
            "find crate for `",
        ];
        let name = signs.iter().find_map(|sign| complaint.split_once(sign)?.1.split('`').next())?;
        Some(format!(
            "The crate {name} was not found. To use it, keep this source in src/bin/ of a Cargo \
             project that depends on it."
        ))
    }

    fn may_import(&self, line: &str) -> bool {
        ["mod ", "include", "#[path"].iter().any(|word| line.contains(word))
    }

    fn environment(&self, _limits: Limits) -> Vec<(&'static str, String)> {
        native::environment()
    }

    fn servers(&self, _builder: &Builder, program: &Program, limits: Limits) -> Vec<Server> {
        native::lanes::servers(program, limits)
    }
}

/// The defaults, as on the common judges, and then the user's flags, which override them.
fn options(order: &BuildOrder, dependencies: &Dependencies) -> Vec<OsString> {
    let mut options = flags(
        "--crate-name solution --crate-type bin --cap-lints allow -C strip=debuginfo --cfg ONLINE_JUDGE",
    );
    // rustc refuses these two where they are given twice.
    if !order.has_flag("opt-level") && !order.has_flag("-O") {
        options.push("-O".into());
    }
    if !order.has_flag("--edition") {
        let own = dependencies.edition.as_ref().map(|year| format!("--edition={year}"));
        options.push(own.as_deref().unwrap_or(EDITION).into());
    }
    options.extend(flags(match order.flavour {
        Flavour::Sanitized => "-C overflow-checks=on -C debug-assertions=on",
        Flavour::Coverage => {
            "-C passes=sancov-module -C llvm-args=-sanitizer-coverage-level=3 \
             -C llvm-args=-sanitizer-coverage-trace-pc \
             -C llvm-args=-sanitizer-coverage-trace-compares"
        }
        Flavour::Plain => "",
    }));
    [options, dependencies.flags.clone(), order.flags()].concat()
}

fn compile(build: &NativeBuild, options: &[OsString]) -> Attempt<Reads> {
    let listing = build.unfinished.join(LISTING);
    let mut emit = OsString::from("--emit=link,dep-info=");
    emit.push(&listing);
    let compiler = &build.order.compiler()?.command;
    let mut command = [compiler, options, &words([&emit, &build.inputs[0]])].concat();
    // rustc leaves the linker looking for shared libraries, and the runtime adds `-lc`.
    let ways =
        ["-Ctarget-feature=+crt-static -Crelocation-model=static -Clink-arg=-Wl,-Bstatic", ""];
    let with = |runtime: &Path| {
        let mut argument = OsString::from("-Clink-arg=");
        argument.push(runtime);
        words([&argument, &"-Clink-arg=-lc"])
    };
    let is_final = |complaint: &str| !complaint.contains("linking with");
    let mut linked = build.link(&command, &ways, with, is_final)?;
    if linked.as_ref().is_err_and(|complaint| complaint.contains("Rust 2024"))
        && let Some(edition) = command.iter_mut().find(|flag| *flag == EDITION)
    {
        *edition = "--edition=2024".into();
        linked = build.link(&command, &ways, with, is_final)?;
    }
    Ok(linked.map(|_| {
        if std::fs::read_to_string(&listing).is_ok_and(|text| text.contains("# env-dep:")) {
            return Reads::Unknown;
        }
        // rustc does not list the crates that it links.
        let named = reads::named_by(&build.order.source.language.flags, build.cwd);
        Reads::Known(reads::prerequisites(&listing)).and(reads::everything_under(&named))
    }))
}
