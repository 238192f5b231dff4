//! Builds each source once, through the cache.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result};

use super::compile::Access;
use super::function::{Driver, wrap};
use super::store::{self, Reads};
use super::toolchain::{Tool, Toolchains};
use super::{Program, imports};
use crate::cache::{Cache, Key};
use crate::exec::{Cancel, Executor, Job, Workload};
use crate::spec::Call;
use crate::text;
use crate::workspace::{Problem, ProblemKind, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flavour {
    Plain,
    /// Stops at the first fault that the compiler's checks can see.
    Sanitized,
    /// Says which branches it took. It steers a search, and gives no verdict.
    Coverage,
}

#[expect(clippy::large_enum_variant, reason = "nearly all are ready")]
pub enum Built {
    Ready(Program),
    /// The compiler's complaint.
    Failed(String),
    /// What to install.
    NoToolchain(String),
}

pub struct Builder {
    pub cache: Cache,
    pub toolchains: Toolchains,
    pub(super) compilers: Executor,
    /// For Cargo and the user's own commands, which may fetch packages.
    pub(super) build_tools: Executor,
    /// Parts that many programs use, by key: each is looked up once.
    shared: Mutex<HashMap<String, Arc<OnceLock<Option<PathBuf>>>>>,
}

/// One source to build, with the tools for it.
pub struct BuildOrder<'a> {
    pub problem: &'a Problem,
    pub source: &'a Source,
    /// The folder of the entry file, its name there, and what is built as its content.
    pub folder: &'a Path,
    pub name: &'a OsStr,
    pub entry: Vec<u8>,
    /// Folders above that one from which it may import.
    pub above: Vec<&'a Path>,
    pub compiler: Option<Arc<Tool>>,
    pub interpreter: Option<Arc<Tool>>,
    pub driver: Option<Driver>,
    pub flavour: Flavour,
    /// Covers all of the above but the folders.
    pub key: Key,
    pub access: Access<'a>,
}

/// What a language's build says about its result.
#[derive(Default)]
pub struct Artifact {
    pub folder: PathBuf,
    /// What the interpreter is given, or else the whole command.
    pub target: Vec<OsString>,
    pub has_lanes: bool,
    /// The copy of the user's folder that it runs from, and that folder's name for messages.
    pub mirror: Option<(String, String)>,
    /// The user's files that went into it, besides the source's own.
    pub used: Vec<PathBuf>,
    /// Whether it may load, while it runs, files that its folder's name does not cover.
    pub loads_more: bool,
}

impl Builder {
    /// Unless `contained`, compilers run with all the user's rights.
    pub fn new(contained: bool, cancel: Cancel) -> Result<Self> {
        Ok(Self {
            cache: Cache::open()?,
            toolchains: Toolchains::default(),
            compilers: Executor::new(Workload::Compilers, contained, cancel.clone()),
            build_tools: Executor::new(Workload::BuildTools, contained, cancel),
            shared: Mutex::default(),
        })
    }

    /// With a `call`, a source that defines that function gets a driver. A flavour that the
    /// language lacks gives a plain build.
    pub fn build(
        &self,
        problem: &Problem,
        source: &Source,
        call: Option<&Call>,
        flavour: Flavour,
    ) -> Result<Built> {
        let (settings, language) = (&source.language, super::of(&source.language));
        let tools = (
            self.toolchains.compiler(settings).transpose(),
            self.toolchains.interpreter(settings).transpose(),
        );
        let (compiler, interpreter) = match tools {
            (Ok(compiler), Ok(interpreter)) => (compiler, interpreter),
            (Err(mend), _) | (_, Err(mend)) => return Ok(Built::NoToolchain(mend)),
        };
        let path = &source.files[0];
        let (folder, name) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
        let entry = imports::content(source, path)?;
        let call = call.filter(|_| source.files.len() == 1);
        let wrapped = call.zip(language.dialect()).map_or(Ok(None), |(call, dialect)| {
            wrap(dialect, &text::lossy(&entry), &source.files[0], call)
        });
        let driver = match wrapped {
            Ok(driver) => driver,
            Err(complaint) => return Ok(Built::Failed(complaint)),
        };
        let flavour = Some(flavour).filter(|it| language.has_flavour(*it));
        let flavour = flavour.unwrap_or(Flavour::Plain);
        let root =
            problem.solutions_dir.parent().filter(|_| problem.kind == ProblemKind::Workspace);
        let root = root.unwrap_or(&problem.solutions_dir);
        let fingerprints =
            [&compiler, &interpreter].map(|tool| tool.as_ref().map(|tool| &tool.fingerprint));
        let key = Key::new("program").with_debug((name, settings, fingerprints, &driver, flavour));
        let order = BuildOrder {
            problem,
            source,
            folder,
            name,
            key: key.with(&entry),
            entry,
            above: folder.ancestors().skip(1).take_while(|it| it.starts_with(root)).collect(),
            compiler,
            interpreter,
            driver,
            flavour,
            access: Access::new(Some(problem), settings.is_custom()),
        };
        Ok(match language.build(self, &order)? {
            Ok(artifact) => Built::Ready(Program::new(&self.cache, &order, artifact)),
            Err(complaint) => {
                let hint = order.answer_named_in(&complaint).or_else(|| language.hint(&complaint));
                // First, as a long complaint is cut.
                Built::Failed(hint.map(|hint| hint + "\n").unwrap_or_default() + &complaint)
            }
        })
    }

    /// A part that `tool` builds from `files`, in its own folder. Parts only make things faster or
    /// stricter, so one that does not build is done without.
    pub(super) fn part(
        &self,
        tool: &Tool,
        files: &[(&str, &str)],
        arguments: &[OsString],
    ) -> Option<PathBuf> {
        let job = Job { argv: [&tool.command, arguments].concat(), ..Job::default() };
        self.part_with(tool, files, &job)
    }

    /// The same, for a tool that needs variables, or a folder of its own to write in.
    pub(super) fn part_with(
        &self,
        tool: &Tool,
        files: &[(&str, &str)],
        job: &Job,
    ) -> Option<PathBuf> {
        let key = Key::new("part").with_debug((&tool.fingerprint, files, &job.argv));
        let slot = Arc::clone(
            self.shared.lock().expect("no panic holds this lock").entry(key.name()).or_default(),
        );
        let make = |unfinished: &Path| {
            store::write_files(unfinished, files.iter().copied())?;
            let job = Job { cwd: Some(unfinished.into()), ..job.clone() };
            let compiled = self.compile_job(&Access::new(None, false), job, unfinished)?;
            Ok(compiled.map(|_| Reads::Known(super::reads::listed_in(unfinished))))
        };
        let fetch = || store::fetch(&self.cache, &key, &self.cache.root, make).ok()?.ok();
        slot.get_or_init(|| Some(fetch()?.folder)).clone()
    }
}

impl BuildOrder<'_> {
    pub fn compiler(&self) -> Result<&Tool> {
        self.compiler.as_deref().context("no compiler")
    }

    pub fn interpreter(&self) -> Result<&Tool> {
        self.interpreter.as_deref().context("no interpreter")
    }

    /// The user's `flags`.
    pub fn flags(&self) -> Vec<OsString> {
        self.source.language.flags.iter().map(OsString::from).collect()
    }

    pub fn has_flag(&self, part: &str) -> bool {
        self.source.language.flags.iter().any(|flag| flag.contains(part))
    }

    pub fn refusal_of(&self, answer: &Path) -> String {
        let (name, answer) = (self.name.display(), text::shown(answer));
        format!("{name} includes the answer file {answer}, which a solution may not read")
    }

    /// A contained compiler says only that it cannot open the file.
    fn answer_named_in(&self, complaint: &str) -> Option<String> {
        let is_denial = |line: &&str| line.contains("denied") || line.contains("not found");
        let words = complaint.lines().filter(is_denial).flat_map(|line| {
            line.split([' ', '`', '\'', '"', ':']).map(Path::new).filter_map(Path::file_name)
        });
        let names: Vec<_> = words.collect();
        let mut answers = self.problem.cases.iter().filter_map(|case| case.answer.as_ref());
        let named = answers.find(|it| it.path.file_name().is_some_and(|it| names.contains(&it)))?;
        Some(self.refusal_of(&named.path))
    }
}
