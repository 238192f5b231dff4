//! What the languages that compile to machine code share.

pub(super) mod gcc;
mod gcc_language;
mod lane_state;
pub(super) mod lanes;

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub use gcc_language::GccLanguage;

use super::compile::CompilerOutput;
use super::store::{self, Attempt, Reads};
use super::{Artifact, BuildOrder, Builder, Flavour, flags, words};
use crate::cache::Key;
use crate::text;

const PROGRAM: &str = "program";
/// Present in a build that has the lane runtime linked in.
const HAS_LANES: &str = "has-lanes";

/// One build in progress.
pub struct NativeBuild<'a> {
    pub builder: &'a Builder,
    pub order: &'a BuildOrder<'a>,
    /// Where the compiler runs, and the sources as it is given them.
    pub cwd: &'a Path,
    pub inputs: Vec<PathBuf>,
    pub unfinished: &'a Path,
    runtime: Option<PathBuf>,
}

/// Whether the entry file is not compiled where it lies, but from a text written into the build.
pub fn is_rewritten(order: &BuildOrder) -> bool {
    order.driver.is_some() || order.source.replaced.is_some() || text::is_utf16(&order.entry)
}

/// Has `compile` make the program, unless the cache has one for `key`.
pub fn build(
    builder: &Builder,
    order: &BuildOrder,
    key: Key,
    compile: impl Fn(&NativeBuild) -> Attempt<Reads>,
) -> Attempt<Artifact> {
    let with_lanes = builder.compilers.is_linux() && order.flavour != Flavour::Sanitized;
    let files: Vec<_> = order.source.files.iter().map(|it| relative(it, order.folder)).collect();
    let key = key.with_debug((&files, with_lanes.then(|| lanes::runtime_key(order.flavour))));
    let built = store::fetch(&builder.cache, &key, order.folder, |unfinished| {
        let (cwd, inputs) = if let Some(driver) = &order.driver {
            store::write_files(unfinished, driver.files.iter().cloned())?;
            (unfinished, vec![relative(Path::new(&driver.entry), unfinished)])
        } else if is_rewritten(order) {
            store::write_files(unfinished, [(order.name, text::lossy(&order.entry))])?;
            (unfinished, [&files[..1], &order.source.files[1..]].concat())
        } else {
            (order.folder, files.clone())
        };
        let runtime = with_lanes.then(|| lanes::runtime_object(builder, order.flavour)).flatten();
        let build = NativeBuild { builder, order, cwd, inputs, unfinished, runtime };
        Ok(compile(&build)?.and_then(|reads| build.own(reads)))
    })?;
    Ok(built.map(|built| Artifact {
        target: vec![built.folder.join(PROGRAM).into()],
        has_lanes: built.folder.join(HAS_LANES).exists(),
        folder: built.folder,
        used: built.read,
        ..Artifact::default()
    }))
}

pub fn environment() -> Vec<(&'static str, String)> {
    vec![("ASAN_OPTIONS", "detect_leaks=0".to_owned())]
}

/// `path` as a compiler that runs in `folder` is given it, and shows it in messages.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let inner = path.strip_prefix(folder).unwrap_or(path);
    if inner.to_string_lossy().starts_with(['-', '@']) {
        Path::new(".").join(inner)
    } else {
        inner.to_owned()
    }
}

impl NativeBuild<'_> {
    pub fn run(&self, command: Vec<OsString>) -> Attempt<CompilerOutput> {
        self.builder.compile(&self.order.access, command, self.cwd, self.unfinished)
    }

    /// Links with the lane runtime in the first of `ways` that works; failing all, without it.
    /// A static program starts faster. A complaint that `is_final` would only be repeated.
    pub fn link(
        &self,
        command: &[OsString],
        ways: &[&str],
        with: impl Fn(&Path) -> Vec<OsString>,
        is_final: impl Fn(&str) -> bool,
    ) -> Attempt<CompilerOutput> {
        let command = [command, &words([&"-o", &self.unfinished.join(PROGRAM)])].concat();
        let has_sanitizer = self.order.has_flag("sanitize");
        if let Some(runtime) = self.runtime.as_ref().filter(|_| !has_sanitizer) {
            for way in ways {
                match self.run([&command[..], &flags(way), &with(runtime)].concat())? {
                    Ok(said) => {
                        store::write_files(self.unfinished, [(HAS_LANES, "")])?;
                        return Ok(Ok(said));
                    }
                    Err(complaint) if is_final(&complaint) => return Ok(Err(complaint)),
                    Err(_) => {}
                }
            }
        }
        self.run(command)
    }

    /// `reads` without what the harness wrote, and relative to the source's folder.
    fn own(&self, reads: Reads) -> Result<Reads, String> {
        let Reads::Known(read) = reads else { return Ok(reads) };
        let read = read.iter().map(|path| self.cwd.join(path));
        let read = read.filter(|path| !path.starts_with(self.unfinished));
        let mut read: Vec<_> = read.map(|path| relative(&path, self.order.folder)).collect();
        read.sort();
        read.dedup();
        self.refuse_answers(&read)?;
        Ok(Reads::Known(read))
    }

    /// Where files cannot be contained, or through a hard link, a source can include an answer.
    fn refuse_answers(&self, read: &[PathBuf]) -> Result<(), String> {
        let order = self.order;
        let identity = |path: &Path| fs::metadata(path).ok().map(|it| (it.dev(), it.ino()));
        let others = read.iter().filter(|path| !store::is_installed(path));
        let others: Vec<_> = others
            .map(|path| order.folder.join(path))
            .filter(|path| !order.source.files.contains(path))
            .filter(|path| !path.starts_with(&self.builder.cache.root))
            .filter_map(|path| identity(&path))
            .collect();
        if others.is_empty() {
            return Ok(());
        }
        let mut answers = order.problem.cases.iter().filter_map(|case| case.answer.as_ref());
        let included = answers.find(|it| identity(&it.path).is_some_and(|it| others.contains(&it)));
        included.map_or(Ok(()), |answer| Err(order.refusal_of(&answer.path)))
    }
}
