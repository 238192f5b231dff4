//! Waits for the changes on disk that matter to some problem.
//!
//! An event is only a reason to look. A problem has changed if code or settings near it were
//! written, or if the files that it is made of are not the same as before. So swap files, logs and
//! reports change nothing, wherever they lie.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::cache::{Cache, Key};
use crate::exec::{self, Cancelled};
use crate::text;
use crate::workspace::{Location, Problem};

/// A save is several events, and is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(60);
const LONGEST_BURST: Duration = Duration::from_millis(500);
/// Besides those of a problem's languages.
const EXTENSIONS: [&str; 11] =
    ["toml", "yaml", "spec", "h", "hh", "hpp", "hxx", "inc", "inl", "cjs", "mjs"];

pub struct ChangeWatcher {
    watched: Vec<Watched>,
    cache: PathBuf,
    watcher: Option<RecommendedWatcher>,
    sender: Sender<notify::Result<Event>>,
    events: Receiver<notify::Result<Event>>,
}

pub struct DiskChange {
    /// All problems that there are now.
    pub locations: Vec<Location>,
    pub affected: Vec<Location>,
    pub paths: BTreeSet<PathBuf>,
}

impl ChangeWatcher {
    pub fn new(locations: &[Location]) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watched = locations.iter().cloned().map(Watched::new).collect();
        let mut this = Self { watched, cache: Cache::open()?.root, watcher: None, sender, events };
        this.subscribe()?;
        Ok(this)
    }

    /// Folders come and go, so the watches are set anew; the old ones last until then.
    fn subscribe(&mut self) -> Result<()> {
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher =
            RecommendedWatcher::new(self.sender.clone(), config).context("cannot watch files")?;
        let mut modes = BTreeMap::new();
        for watched in &self.watched {
            for folder in watched.near.iter().map(|it| &**it).chain(watched.parents()) {
                modes.entry(folder).or_insert(RecursiveMode::NonRecursive);
            }
            modes.extend(watched.trees.iter().map(|tree| (&**tree, RecursiveMode::Recursive)));
        }
        for (folder, mode) in modes {
            // What vanishes during the walk is an event, and leads here again.
            if let Err(error) = watcher.watch(folder, mode)
                && mode == RecursiveMode::Recursive
                && folder.is_dir()
                && !matches!(error.kind, notify::ErrorKind::PathNotFound)
            {
                return Err(error).context(format!("cannot watch {}", text::shown(folder)));
            }
        }
        self.watcher = Some(watcher);
        Ok(())
    }

    /// `locate` lists the problems again. While it fails, the old ones stay.
    pub fn wait(&mut self, locate: impl Fn() -> Result<Vec<Location>>) -> Result<DiskChange> {
        loop {
            let (paths, has_lost_track) = self.burst()?;
            let known = || self.watched.iter().map(|it| it.location.clone()).collect();
            let locations: Vec<_> = locate().unwrap_or_else(|_| known());
            let mut old = std::mem::take(&mut self.watched);
            let mut change = DiskChange { locations, affected: Vec::new(), paths: BTreeSet::new() };
            for location in &change.locations {
                let place = old.iter().position(|it| it.location == *location);
                let before = match place.map(|place| old.swap_remove(place)) {
                    Some(it) if !has_lost_track && !paths.iter().any(|path| it.sees(path)) => {
                        self.watched.push(it);
                        continue;
                    }
                    before => before,
                };
                let now = Watched::new(location.clone());
                let edited =
                    paths.iter().filter(|path| now.is_code(path) || now.trees.contains(path));
                let is_same = before.as_ref().is_some_and(|it| it.stamp == now.stamp);
                if has_lost_track || !is_same || edited.clone().next().is_some() {
                    let was_part =
                        |path: &PathBuf| before.as_ref().is_some_and(|it| it.files.contains(path));
                    let parts = paths.iter().filter(|it| now.files.contains(*it) || was_part(it));
                    change.paths.extend(edited.chain(parts).cloned());
                    change.affected.push(location.clone());
                }
                self.watched.push(now);
            }
            if !change.affected.is_empty() || !old.is_empty() {
                self.subscribe()?;
                return Ok(change);
            }
        }
    }

    /// The paths of the next few events, and whether the system dropped some.
    fn burst(&self) -> Result<(BTreeSet<PathBuf>, bool), Cancelled> {
        let (mut paths, mut has_lost_track) = (BTreeSet::new(), false);
        let mut start = None;
        while !exec::interrupted() {
            let event = self.events.recv_timeout(QUIET);
            let is_quiet = event.is_err();
            if let Ok(Ok(event)) = event {
                has_lost_track |= event.need_rescan();
                paths.extend(event.paths.into_iter().filter(|it| !it.starts_with(&self.cache)));
            }
            if (has_lost_track || !paths.is_empty())
                && (is_quiet || start.get_or_insert_with(Instant::now).elapsed() > LONGEST_BURST)
            {
                return Ok((paths, has_lost_track));
            }
        }
        Err(Cancelled)
    }
}

/// A problem as it was when last looked at.
struct Watched {
    location: Location,
    /// Folders of which all is watched: its own, and the helpers that problems share.
    trees: Vec<PathBuf>,
    /// Folders whose direct entries are watched: those with shared settings or with problems.
    near: BTreeSet<PathBuf>,
    /// Where those of its files really are that lie outside the `trees`.
    outside: BTreeSet<PathBuf>,
    /// The `solutions/` of its workspace.
    shared_sources: Option<PathBuf>,
    extensions: Vec<String>,
    files: BTreeSet<PathBuf>,
    /// Changes with any of the `files`, or with the reason why the problem does not load.
    stamp: String,
}

impl Watched {
    fn new(location: Location) -> Self {
        let problem = location.load();
        let files = problem.as_ref().map(files_of).unwrap_or_default();
        let mut stamp =
            Key::new("stamp").with_debug(problem.as_ref().err().map(|it| format!("{it:#}")));
        for file in &files {
            let state = |it: std::fs::Metadata| (it.ino(), it.len(), it.modified().ok());
            stamp = stamp.with_debug((file, file.metadata().ok().map(state)));
        }
        let languages = problem.iter().flat_map(|problem| &problem.languages);
        let extensions = languages.flat_map(|language| language.extensions.clone());

        let mut trees = location.watched_dirs();
        let root = location.shared_dirs().find(|it| it.join("cases").is_dir());
        let shared_sources = root.map(|root| root.join("solutions"));
        let mut near: BTreeSet<_> = location.shared_dirs().map(Path::to_owned).collect();
        near.extend(root.map(|root| root.join("cases")).into_iter().chain(shared_sources.clone()));
        let outside = files.iter().filter_map(|file| file.canonicalize().ok());
        let outside =
            outside.filter(|file| !trees.iter().any(|tree| file.starts_with(tree))).collect();
        let entries = shared_sources.iter().flat_map(|it| it.read_dir()).flatten().flatten();
        let helpers = entries.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"_"));
        trees.extend(helpers.map(|entry| entry.path()).filter(|path| path.is_dir()));
        Self {
            extensions: extensions.chain(EXTENSIONS.map(str::to_owned)).collect(),
            stamp: stamp.name(),
            location,
            trees,
            near,
            outside,
            shared_sources,
            files,
        }
    }

    /// Where its own folders and the targets of its links come and go, among unrelated files.
    fn parents(&self) -> impl Iterator<Item = &Path> {
        self.trees.iter().chain(&self.outside).filter_map(|path| path.parent())
    }

    fn sees(&self, path: &Path) -> bool {
        self.trees.iter().any(|tree| path.starts_with(tree))
            || self.outside.contains(path)
            || path.parent().is_some_and(|folder| self.near.contains(folder))
    }

    /// Whether `path` holds settings, or code that a variant may include or import.
    fn is_code(&self, path: &Path) -> bool {
        let is_visible =
            |inner: &Path| !inner.iter().any(|it| it.as_encoded_bytes().starts_with(b"."));
        let is_own = self.trees.iter().any(|tree| path.strip_prefix(tree).is_ok_and(is_visible));
        let is_shared = path.parent() == self.shared_sources.as_deref()
            && path.file_name().is_some_and(|name| is_visible(name.as_ref()));
        let extension = path.extension().unwrap_or_default();
        (is_own || is_shared) && self.extensions.iter().any(|it| extension == &**it)
            || self.location.shared_dirs().any(|folder| path == folder.join("dissent.toml"))
    }
}

fn files_of(problem: &Problem) -> BTreeSet<PathBuf> {
    let stored = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
    let sources = problem.variants.iter().flat_map(|variant| &variant.source);
    let sources = sources.chain(problem.tool_sources());
    let paths = stored.map(|it| &it.path).chain(sources.flat_map(|source| &source.files));
    paths.chain([&problem.spec_path]).cloned().collect()
}
