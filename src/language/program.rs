//! A built program, and the command that runs it under given limits.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Artifact, BuildOrder, Flavour, Language, reads, store, toolchain};
use crate::cache::{Cache, Key, Shelf};
use crate::exec::{Job, readable_paths};
use crate::workspace::{LanguageSettings, Limits};

/// In a build's folder: what its compiler said while it succeeded.
pub(super) const WARNINGS: &str = "warnings.txt";

#[derive(Clone)]
pub struct Program {
    /// Its cache entry, whose name changes with its sources, flags and toolchain.
    pub folder: PathBuf,
    /// Of its sources, all the user's files that they use, and its flags. The same files give the
    /// same digest in any folder and with any toolchain.
    pub digest: String,
    /// Whether `folder` covers all that a run depends on, so that its results may be kept.
    pub is_cacheable: bool,
    pub settings: Arc<LanguageSettings>,
    /// The interpreter with its flags; empty for a program that runs by itself.
    pub interpreter: Vec<OsString>,
    /// What the interpreter is given, or else the whole command.
    pub target: Vec<OsString>,
    /// Variables that it gets besides its language's.
    pub environment: Vec<(OsString, OsString)>,
    pub readable: Vec<OsString>,
    /// As in [`Job::copies`].
    data_files: Vec<(OsString, OsString)>,
    /// Whether it writes its output to the file that `OUTPUT_PATH` names, as on HackerRank.
    pub uses_output_path: bool,
    /// Whether a driver calls it, so that it takes arguments and prints framed results.
    pub is_function: bool,
    /// For each argument of a function, whether it takes its strings as lists of characters.
    pub as_characters: Vec<bool>,
    /// Whether a function is judged by an argument after the call.
    pub prints_argument: bool,
    pub flavour: Flavour,
    /// Whether it was built so that a fast lane can run it.
    pub has_lanes: bool,
    /// The copy of the user's folder that it runs from, and that folder's name for messages.
    pub mirror: Option<(String, String)>,
}

impl Program {
    pub(super) fn new(cache: &Cache, order: &BuildOrder, artifact: Artifact) -> Self {
        let settings = Arc::clone(&order.source.language);
        let mut interpreter = Vec::new();
        if let Some(tool) = order.interpreter.as_ref().filter(|_| !settings.is_custom()) {
            interpreter.clone_from(&tool.command);
            if order.compiler.is_none() {
                interpreter.extend(order.flags());
            }
        }
        // It runs in another folder than the one in which these were meant.
        let searched = super::of(&settings).search_path().into_iter().chain(["LD_LIBRARY_PATH"]);
        let environment = searched
            .filter_map(|name| {
                Some((name.into(), std::env::join_paths(reads::search_folders(name)).ok()?))
            })
            .filter(|(_, folders)| !folders.is_empty())
            .collect();
        let private =
            [order.problem.private_dirs.clone(), vec![cache.shelf(Shelf::Results)]].concat();
        let driver = order.driver.as_ref();
        let uses_output_path =
            driver.is_none() && crate::text::lossy(order.entry.as_ref()).contains("OUTPUT_PATH");
        Self {
            digest: digest(cache, order, &artifact),
            is_cacheable: !artifact.loads_more
                && settings.readable.is_empty()
                && order.source.data_files.is_empty(),
            data_files: order
                .source
                .data_files
                .iter()
                .map(|(name, path)| (name.into(), path.into()))
                .collect(),
            uses_output_path,
            readable: readable_paths(&needed_paths(order, &artifact), &private),
            settings,
            interpreter,
            environment,
            is_function: driver.is_some(),
            as_characters: driver.map(|it| it.as_characters.clone()).unwrap_or_default(),
            prints_argument: driver.is_some_and(|it| it.prints_argument),
            flavour: order.flavour,
            folder: artifact.folder,
            target: artifact.target,
            // A lane sees only standard output.
            has_lanes: artifact.has_lanes && !uses_output_path,
            mirror: artifact.mirror,
        }
    }

    pub fn language(&self) -> &'static dyn Language {
        super::of(&self.settings)
    }

    /// What its compiler warned of.
    pub fn warnings(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(WARNINGS)).ok().filter(|text| !text.is_empty())
    }

    /// The limits by which it is judged: runtimes and sanitizers are not charged to the solution.
    pub fn allowed(&self, limits: Limits) -> Limits {
        let (slowdown, memory_mib) = match self.flavour {
            Flavour::Sanitized => (4.0, 3 * limits.memory_mib + 384),
            _ => (1.0, limits.memory_mib + self.language().allowance_mib(limits)),
        };
        Limits { time: limits.time * slowdown, memory_mib, ..limits }
    }

    /// Whether its runtime says that the heap, which is sized to the limit, is full.
    pub fn reports_full_heap(&self, stderr: &[u8], crashed: bool) -> bool {
        self.language().reports_full_heap(&String::from_utf8_lossy(stderr), crashed)
    }

    /// The job that runs it. The caller sets the bounds.
    pub fn job(&self, limits: Limits) -> Job {
        self.job_for(&self.target, limits)
    }

    /// The job that runs `target` as this program would be run.
    pub(super) fn job_for(&self, target: &[OsString], limits: Limits) -> Job {
        let language = self.language();
        let flags = language.run_flags(limits).into_iter().map(OsString::from);
        let argv = self.interpreter.iter().cloned().chain(flags);
        let env = language.environment(limits).into_iter();
        let env = env.map(|(name, value)| (name.into(), value.into()));
        Job {
            argv: argv.chain(target.iter().cloned()).collect(),
            env: env.chain(self.environment.iter().cloned()).collect(),
            inherit_env: self.settings.is_custom(),
            readable: self.readable.clone(),
            copies: self.data_files.clone(),
            ..Job::default()
        }
    }

    /// `message` with paths into the cache turned into the user's own.
    pub fn localise(&self, message: &[u8]) -> Vec<u8> {
        match (&self.mirror, str::from_utf8(message)) {
            (Some((copy, original)), Ok(text)) => text.replace(copy, original).into_bytes(),
            _ => message.to_vec(),
        }
    }
}

/// What a program has to read while it runs, besides the system's folders.
fn needed_paths(order: &BuildOrder, artifact: &Artifact) -> Vec<PathBuf> {
    let settings = &order.source.language;
    let mut wanted = [vec![artifact.folder.clone()], settings.readable.clone()].concat();
    if let Some(tool) = &order.interpreter {
        wanted.extend(tool.homes.iter().cloned());
        let words = artifact.target.iter().chain(&tool.command).map(PathBuf::from);
        wanted.extend(words.filter(|word| word.is_absolute()));
    }
    // A compiler under the home folder keeps its runtime libraries there.
    let homes = order.compiler.iter().flat_map(|tool| &tool.homes);
    wanted.extend(homes.flat_map(|home| ["lib", "lib64"].map(|name| home.join(name))));
    if settings.is_custom() || !settings.interpreter.is_empty() {
        // The user's own command may be a script that starts anything on the path.
        let path = std::env::var_os("PATH").unwrap_or_default();
        let bins = std::env::split_paths(&path).filter(|bin| bin.is_absolute());
        wanted.extend(bins.map(|bin| toolchain::installation(&bin)));
    }
    let searched = super::BUILT_IN.iter().filter_map(|language| language.search_path());
    wanted.extend(searched.chain(["LD_LIBRARY_PATH"]).flat_map(reads::search_folders));
    wanted
}

fn digest(cache: &Cache, order: &BuildOrder, artifact: &Artifact) -> String {
    let (source, settings) = (order.source, &order.source.language);
    let tools = order.compiler.iter().chain(&order.interpreter);
    // These two hold the user's libraries as well.
    let homes = tools
        .flat_map(|tool| &tool.homes)
        .filter(|it| !it.ends_with("usr") && !it.ends_with("local"));
    let homes: Vec<_> =
        homes.chain([&cache.root]).filter(|it| !order.folder.starts_with(it)).collect();
    let is_users = |path: &&PathBuf| {
        !store::is_installed(path) && !homes.iter().any(|home| path.starts_with(home))
    };
    let files = artifact.used.iter().filter(is_users).chain(&source.files);
    let others = files.map(|path| order.folder.join(path)).filter(|path| *path != source.files[0]);
    let mut contents: Vec<_> = others
        .filter_map(|path| {
            Some((path.file_name()?.to_owned(), *store::digest(&path).ok()?.as_bytes()))
        })
        .collect();
    contents.sort();
    contents.dedup();
    // Paths differ from one machine to the next; the files behind them are counted above.
    let words = [&settings.flags, &settings.build, &settings.run].into_iter().flatten();
    let words: Vec<_> = words.filter(|word| !word.contains('/')).collect();
    let key = Key::new("sources").with(&order.entry);
    key.with_debug((&settings.name, words, order.flavour, contents)).name()
}
