//! Turns sources into programs, once each, through the cache.

mod cpp;
mod function;
mod hosted;
mod imports;
mod java;
mod javascript;
mod native;
mod program;
mod python;
mod rust;
mod store;
mod toolchain;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::Result;

use function::{Driver, Wrapping};
pub use native::lanes::{LaneKind, Server};
pub use program::Program;
use store::Attempt;
use toolchain::Tool;
pub use toolchain::{Toolchains, title};

use crate::blob::Blob;
use crate::cache::{Cache, Key, Shelf};
use crate::exec::{Bounds, Cancel, Ending, Executor, Job, readable_paths};
use crate::spec::Call;
use crate::text;
use crate::workspace::{Family, Kind, Problem, Source};

/// Far above any real build; they stop a template or macro that never ends.
const COMPILER_BOUNDS: Bounds = Bounds {
    cpu: Some(Duration::from_secs(300)),
    wall: Some(Duration::from_secs(300)),
    memory_kib: Some(6 << 20),
    stack_bytes: None,
    output_bytes: Some(2 << 30),
};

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
    compilers: Executor,
    /// Parts that many programs use, by key: each is looked up once.
    shared: Mutex<HashMap<String, Arc<OnceLock<Option<PathBuf>>>>>,
}

/// One source to build, with the tools for it.
struct Order<'a> {
    problem: &'a Problem,
    source: &'a Source,
    /// The folder of the entry file, and its name there.
    folder: &'a Path,
    name: &'a OsStr,
    /// Folders above that one from which it may import.
    above: Vec<&'a Path>,
    compiler: Option<Arc<Tool>>,
    interpreter: Option<Arc<Tool>>,
    driver: Option<Driver>,
    sanitize: bool,
    key: Key,
}

/// What each kind of build says about its result.
#[derive(Default)]
struct Made {
    folder: PathBuf,
    target: Vec<OsString>,
    has_lanes: bool,
    mirror: Option<(String, String)>,
}

impl Builder {
    pub fn new(cancel: Cancel) -> Result<Self> {
        let compilers = Executor::new(false, cancel);
        Ok(Self {
            cache: Cache::open()?,
            toolchains: Toolchains::default(),
            compilers,
            shared: Mutex::default(),
        })
    }

    /// With a `call`, a source that defines that function gets a driver.
    pub fn build(
        &self,
        problem: &Problem,
        source: &Source,
        call: Option<&Call>,
        sanitize: bool,
    ) -> Result<Built> {
        let language = &source.language;
        let tools = (
            self.toolchains.compiler(language).transpose(),
            self.toolchains.interpreter(language).transpose(),
        );
        let (compiler, interpreter) = match tools {
            (Ok(compiler), Ok(interpreter)) => (compiler, interpreter),
            (Err(mend), _) | (_, Err(mend)) => return Ok(Built::NoToolchain(mend)),
        };
        let entry = &source.files[0];
        let (folder, name) =
            (entry.parent().unwrap_or(entry), entry.file_name().unwrap_or_default());
        let driver =
            match call.filter(|_| source.files.len() == 1).map(|call| driver_for(source, call)) {
                Some(Err(complaint)) => return Ok(Built::Failed(complaint)),
                Some(Ok(driver)) => driver,
                None => None,
            };
        let sanitize =
            sanitize && matches!(language.family, Family::C | Family::Cpp | Family::Rust);
        let root = problem.solutions_dir.parent().filter(|_| problem.kind == Kind::Workspace);
        let root = root.unwrap_or(&problem.solutions_dir);
        let fingerprints =
            [&compiler, &interpreter].map(|tool| tool.as_ref().map(|tool| &tool.fingerprint));
        let key = Key::new("program").with_debug((name, language, fingerprints, &driver, sanitize));
        let key = imports::with_libraries(key, language);
        let above =
            folder.ancestors().skip(1).take_while(|above| above.starts_with(root)).collect();
        let order = Order {
            problem,
            source,
            folder,
            name,
            above,
            compiler,
            interpreter,
            driver,
            sanitize,
            key,
        };
        let made = match language.family {
            Family::C | Family::Cpp | Family::Rust => native::build(self, &order),
            Family::Python | Family::JavaScript => hosted::script(self, &order),
            Family::Java => hosted::java(self, &order),
            Family::Custom => hosted::custom(self, &order),
        };
        Ok(made?
            .map_or_else(Built::Failed, |made| Built::Ready(self.program(problem, &order, made))))
    }

    fn program(&self, problem: &Problem, order: &Order, made: Made) -> Program {
        let language = Arc::clone(&order.source.language);
        let mut wanted = [vec![made.folder.clone()], language.readable.clone()].concat();
        let mut interpreter = Vec::new();
        if let Some(tool) = &order.interpreter {
            wanted.extend(tool.homes.iter().cloned());
            wanted.extend(
                made.target
                    .iter()
                    .chain(&tool.command)
                    .map(PathBuf::from)
                    .filter(|word| word.is_absolute()),
            );
            if language.family != Family::Custom {
                interpreter.clone_from(&tool.command);
            }
            if matches!(language.family, Family::Python | Family::JavaScript) {
                interpreter.extend(language.flags.iter().map(OsString::from));
            }
        }
        let listed = |name| {
            std::env::split_paths(&std::env::var_os(name).unwrap_or_default()).collect::<Vec<_>>()
        };
        if language.family == Family::Custom || !language.interpreter.is_empty() {
            // The user's own command may be a script that starts anything on the path.
            wanted.extend(
                listed("PATH")
                    .iter()
                    .filter(|bin| bin.is_absolute())
                    .map(|bin| toolchain::installation(bin)),
            );
        }
        wanted.extend(
            ["LD_LIBRARY_PATH", "NODE_PATH"]
                .into_iter()
                .flat_map(listed)
                .filter(|path| path.is_absolute()),
        );
        let private =
            [problem.private_dirs.clone(), vec![self.cache.shelf(Shelf::Results)]].concat();
        Program {
            folder: made.folder,
            language,
            interpreter,
            target: made.target,
            readable: readable_paths(&wanted, &private),
            is_function: order.driver.is_some(),
            as_characters: order
                .driver
                .as_ref()
                .map(|driver| driver.as_characters.clone())
                .unwrap_or_default(),
            is_sanitized: order.sanitize,
            has_lanes: made.has_lanes,
            mirror: made.mirror,
        }
    }

    /// Runs a compiler in `cwd`. Its complaint has no trace of the folder `unfinished`.
    fn compile(&self, argv: Vec<OsString>, cwd: &Path, unfinished: &Path) -> Attempt<()> {
        let tool = Path::new(&argv[0]).file_name().unwrap_or_default().display().to_string();
        let job = Job {
            argv,
            inherit_env: true,
            cwd: Some(cwd.into()),
            bounds: COMPILER_BOUNDS,
            ..Job::default()
        };
        let outcome = self.compilers.run(job, &Blob::default(), &[])?;
        if outcome.usage.ending == Ending::Exited(0) {
            return Ok(Ok(()));
        }
        let mut said = String::from_utf8_lossy(&outcome.stdout.slice(0, 8 << 10)?).into_owned();
        said += &String::from_utf8_lossy(&outcome.usage.stderr);
        if said.trim().is_empty() || !matches!(outcome.usage.ending, Ending::Exited(_)) {
            said += &format!("{tool}: {}\n", outcome.usage.ending.describe());
        }
        Ok(Err(said.replace(&format!("{}/", unfinished.display()), "")))
    }

    /// A part that is built from `files` by `command`, in its own folder. Parts only make things
    /// faster, so one that does not build is done without.
    fn part(&self, tool: &Tool, files: &[(&str, &str)], arguments: &[OsString]) -> Option<PathBuf> {
        let key = Key::new("part").with_debug((&tool.fingerprint, files, arguments));
        let slot = Arc::clone(
            self.shared.lock().expect("no panic holds this lock").entry(key.name()).or_default(),
        );
        let make = |unfinished: &Path| {
            store::write_files(unfinished, files.iter().copied())?;
            let compiled =
                self.compile([&tool.command, arguments].concat(), unfinished, unfinished)?;
            Ok(compiled.map(|()| Vec::new()))
        };
        slot.get_or_init(|| store::fetch(&self.cache, &key, &self.cache.root, make).ok()?.ok())
            .clone()
    }
}

/// `Ok(None)` for a standard-input program.
fn driver_for(source: &Source, call: &Call) -> Result<Option<Driver>, String> {
    let path = &source.files[0];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes = std::fs::read(path)
        .map_err(|error| format!("cannot read {}: {error}", text::shown(path)))?;
    match function::wrap(source.language.family, &source_text(&bytes), &name, call) {
        Wrapping::Driver(driver) => Ok(Some(driver)),
        Wrapping::Program { has_entry_point: true, .. } => Ok(None),
        Wrapping::Program { looked_for, .. } => Err(format!(
            "{name} defines no function named {}, and is not a program that reads standard input.\n\
             Rename the function, or change the `call` line in input.spec.",
            looked_for.join(" or ")
        )),
        Wrapping::Unfit(complaint) => Err(complaint),
    }
}

/// Bytes that are not UTF-8 can only be in comments and strings, and are replaced.
fn source_text(bytes: &[u8]) -> String {
    let mut cleaned = Vec::new();
    let is_decoded = text::clean(bytes, &mut cleaned).is_ok();
    String::from_utf8_lossy(if is_decoded { &cleaned } else { bytes }).into_owned()
}

fn words<const N: usize>(words: [&dyn AsRef<OsStr>; N]) -> Vec<OsString> {
    words.map(|word| word.as_ref().to_owned()).into()
}

/// Splits fixed flags at their spaces.
fn flags(flags: &str) -> Vec<OsString> {
    flags.split_whitespace().map(OsString::from).collect()
}
