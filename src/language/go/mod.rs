//! Go, from 1.18 on. Its lane needs 1.21.

mod function;
mod lane;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use super::function::Dialect;
use super::mirror::Mirror;
use super::toolchain::Tool;
use super::{
    Artifact, Attempt, BuildOrder, Builder, Embedded, Language, Probe, Program, Server, flags,
    words,
};
use crate::cache::{Cache, Shelf};
use crate::exec::Job;
use crate::text::{self, pattern};
use crate::workspace::{About, Limits};

/// Packages are initialised in the order of their paths, and the lane must follow the library.
const MODULE: &str = "zz.solution";
/// The folder of a build that holds the module.
const MODULE_FOLDER: &str = "module";
const EXECUTABLE: &str = "program";

const ABOUT: About = About {
    name: "go",
    title: "Go",
    aliases: &["golang"],
    icpc_code: "go",
    extensions: &["go"],
    compilers: &["go"],
    interpreters: &[],
    package: "Go from go.dev/dl",
};

/// `go` uses every core, and two of them would each compile the library for an empty cache.
static ONE_BUILD: Mutex<()> = Mutex::new(());

pub struct Go;

impl Language for Go {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn starters(&self) -> Embedded {
        embedded!("starter": "solution.go", "brute.go")
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_go::LANGUAGE.into())
    }

    fn dialect(&self) -> Option<&'static dyn Dialect> {
        Some(&Go)
    }

    fn inspect(&self, probe: &mut Probe) -> Result<(), String> {
        // Within a module, `go` may download the version that the module asks for.
        let question = ["-C", "/", "env", "GOROOT", "GOVERSION"];
        let said = probe.ask(&question).or_else(|_| probe.ask(&question[2..]))?;
        let root = Path::new(said.lines().next().unwrap_or_default());
        if probe.is_shim {
            probe.program = root.join("bin/go");
        }
        probe.homes.push(root.into());
        Ok(())
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        let (compiler, mut mirror) = (order.compiler()?, Mirror::of(order)?);
        let own = |(path, text): &(PathBuf, Vec<u8>)| {
            Some((path.file_name()?.to_string_lossy().into_owned(), text::lossy(text)))
        };
        let sources = match &order.driver {
            Some(driver) => driver.files.clone(),
            None => mirror.files.iter().filter_map(own).collect(),
        };
        // Of any other package, `go` would quietly make an archive.
        if !sources.iter().any(|(_, text)| pattern(r"\bpackage\s+main\b").is_match(text)) {
            return Ok(Err(format!("{} must start with `package main`", order.name.display())));
        }
        let files = module_files(compiler, sources)?;
        mirror.home = MODULE_FOLDER.into();
        mirror.add(&files);
        let _turn = ONE_BUILD.lock().unwrap_or_else(PoisonError::into_inner);
        let job = build_job(builder, compiler, &order.source.language.flags, &files);
        let built = mirror.build_with(builder, |_| job.clone())?;
        Ok(built.map_err(|complaint| without_headings(&complaint)).map(|artifact| Artifact {
            target: words([&artifact.folder.join(MODULE_FOLDER).join(EXECUTABLE)]),
            has_lanes: cfg!(target_os = "linux"),
            ..artifact
        }))
    }

    fn hint(&self, complaint: &str) -> Option<String> {
        let is_foreign = complaint.contains("no required module provides package")
            || complaint.contains("cannot find module providing package");
        is_foreign.then(|| "Only Go's standard library can be imported.".to_owned())
    }

    fn may_import(&self, _line: &str) -> bool {
        false
    }

    fn servers(&self, builder: &Builder, program: &Program, limits: Limits) -> Vec<Server> {
        Vec::from_iter(lane::server(builder, program, limits))
    }
}

/// The module that holds `sources`. Those outside any folder make its main package, under names of
/// our choosing, as `go` passes over `a_test.go` and `_a.go`; messages keep the user's names.
fn module_files(compiler: &Tool, sources: Vec<(String, String)>) -> Result<Vec<(String, String)>> {
    let release = compiler.fingerprint.rsplit_once("go1.").context("go has no version")?.1;
    let minor: String = release.chars().take_while(char::is_ascii_digit).collect();
    let rename = |(index, (name, text)): (usize, (String, String))| match name.contains('/') {
        true => (name, text),
        false => {
            let name = name.replace(char::is_control, "?");
            (format!("main{index}.go"), format!("//line {name}:1:1\n{text}"))
        }
    };
    let mut files: Vec<_> = sources.into_iter().enumerate().map(rename).collect();
    files.push(("go.mod".into(), format!("module {MODULE}\n\ngo 1.{minor}\n")));
    Ok(files)
}

fn is_in_main_package(name: &str) -> bool {
    name.ends_with(".go") && !name.contains('/')
}

/// Builds the module of `files`, with no network and none of the user's settings.
fn build_job(
    builder: &Builder,
    compiler: &Tool,
    own_flags: &[String],
    files: &[(String, String)],
) -> Job {
    let shared = builder.cache.shelf(Shelf::Builds).join("go");
    // A failure shows when `go` cannot write there.
    let _ = fs::create_dir_all(&shared);
    Cache::touch(&shared);
    let settings = "CGO_ENABLED=0 GO111MODULE=on GOENV=off GOFLAGS= GOOS= GOARCH= GOPROXY=off \
        GOTOOLCHAIN=local GOWORK=off";
    let settings = settings.split(' ').filter_map(|setting| setting.split_once('='));
    let mut env: Vec<_> = settings.map(|(name, value)| (name.into(), value.into())).collect();
    env.push(("GOCACHE".into(), shared.clone().into()));
    let names = files.iter().map(|(name, _)| name).filter(|name| is_in_main_package(name));
    let argv = [
        compiler.command.clone(),
        // Debugging information takes a third of the linker's time.
        flags("build -trimpath -ldflags=-w"),
        own_flags.iter().map(OsString::from).collect(),
        words([&"-o", &EXECUTABLE]),
        names.map(OsString::from).collect(),
    ];
    Job { argv: argv.concat(), env, writable: vec![shared.into()], ..Job::default() }
}

fn without_headings(complaint: &str) -> String {
    complaint.split_inclusive('\n').filter(|line| !line.starts_with("# ")).collect()
}
