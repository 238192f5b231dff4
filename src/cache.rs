//! The folder that holds builds and results. Any of it can be lost or damaged without harm.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use walkdir::WalkDir;

const LIMIT: &str = "DISSENT_CACHE_LIMIT";
const DEFAULT_LIMIT_MIB: u64 = 2048;
/// Holds the limit to which the cache was last trimmed. Its time says when.
const TRIMMED: &str = "trimmed";
const TRIM_INTERVAL: Duration = Duration::from_secs(600);
/// Another harness may still be running what was used this recently.
const IN_USE: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Copy)]
pub enum Shelf {
    Builds,
    Results,
    /// Entries in the making, which are renamed into place when whole.
    Unfinished,
}

impl Shelf {
    const ALL: [Self; 3] = [Self::Builds, Self::Results, Self::Unfinished];

    fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::Results => "results",
            Self::Unfinished => "unfinished",
        }
    }
}

pub struct Cache {
    pub root: PathBuf,
    /// The root, with a shared lock that tells other harnesses of this one.
    presence: File,
}

impl Cache {
    pub fn open() -> Result<Self> {
        const MEND: &str = "set DISSENT_CACHE_DIR to a folder that you can write";
        let root = match std::env::var_os("DISSENT_CACHE_DIR").filter(|dir| !dir.is_empty()) {
            Some(dir) => PathBuf::from(dir),
            None => etcetera::choose_base_strategy().context(MEND)?.cache_dir().join("dissent"),
        };
        let make = || -> io::Result<PathBuf> {
            Shelf::ALL.iter().try_for_each(|shelf| fs::create_dir_all(root.join(shelf.name())))?;
            root.canonicalize()
        };
        let root =
            make().with_context(|| format!("cannot use the cache {}; {MEND}", root.display()))?;
        let presence =
            File::open(&root).with_context(|| format!("cannot use the cache; {MEND}"))?;
        let cache = Self { root, presence };
        cache.sweep();
        cache.trim(limit_mib()?);
        let _ = cache.presence.lock_shared();
        Ok(cache)
    }

    pub fn shelf(&self, shelf: Shelf) -> PathBuf {
        self.root.join(shelf.name())
    }

    /// Notes that an entry was used, which keeps it from eviction.
    pub fn touch(entry: &Path) {
        let _ = File::open(entry).and_then(|file| file.set_modified(SystemTime::now()));
    }

    /// Removes only the shelves, as the root may be a folder with other things in it.
    pub fn empty(&self) -> Result<()> {
        for folder in Shelf::ALL.map(|shelf| self.shelf(shelf)) {
            fs::remove_dir_all(&folder)
                .with_context(|| format!("cannot remove {}", folder.display()))?;
        }
        Ok(())
    }

    /// Removes what a killed harness left half made.
    fn sweep(&self) {
        const ABANDONED: Duration = Duration::from_secs(3600);
        for entry in fs::read_dir(self.shelf(Shelf::Unfinished)).into_iter().flatten().flatten() {
            if age(&entry.path()).is_some_and(|age| age > ABANDONED) {
                remove(&entry.path());
            }
        }
    }

    /// Evicts the entries that have gone unused for longest, until the rest fit.
    fn trim(&self, limit_mib: u64) {
        let (note, limit) = (self.shelf(Shelf::Builds).join(TRIMMED), limit_mib.to_string());
        let is_recent = age(&note).is_some_and(|age| age < TRIM_INTERVAL);
        if is_recent && fs::read_to_string(&note).is_ok_and(|noted| noted == limit) {
            return;
        }
        let _ = fs::write(&note, limit);
        let spared = if self.presence.try_lock().is_ok() { Duration::ZERO } else { IN_USE };
        let shelves = [Shelf::Builds, Shelf::Results].map(|shelf| fs::read_dir(self.shelf(shelf)));
        let paths = shelves.into_iter().flatten().flatten().flatten().map(|entry| entry.path());
        let mut entries: Vec<_> =
            paths.map(|path| (age(&path).unwrap_or_default(), path)).collect();
        entries.sort();
        let mut total = 0;
        for (age, path) in entries {
            let files =
                WalkDir::new(&path).into_iter().flatten().filter_map(|it| it.metadata().ok());
            total += files.map(|status| status.len().next_multiple_of(4096)).sum::<u64>();
            if total > limit_mib.saturating_mul(1 << 20) && age >= spared {
                remove(&path);
            }
        }
    }
}

fn limit_mib() -> Result<u64> {
    let Some(given) = std::env::var_os(LIMIT).filter(|given| !given.is_empty()) else {
        return Ok(DEFAULT_LIMIT_MIB);
    };
    let number = given.to_str().and_then(|given| given.trim().parse().ok());
    number.with_context(|| format!("{LIMIT} is {given:?}; set it to a number of MiB, such as 500"))
}

fn age(path: &Path) -> Option<Duration> {
    fs::symlink_metadata(path).ok()?.modified().ok()?.elapsed().ok()
}

fn remove(path: &Path) {
    let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}

/// Names a cache entry by all that went into it.
#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new(kind: &str) -> Self {
        Self(blake3::Hasher::new()).with(env!("CARGO_PKG_VERSION")).with(kind)
    }

    #[must_use]
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update(&(part.len() as u64).to_le_bytes()).update(part);
        self
    }

    /// Adds settings, paths or commands, by their debug form.
    #[must_use]
    pub fn with_debug(self, part: impl std::fmt::Debug) -> Self {
        self.with(format!("{part:?}"))
    }

    pub fn name(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}
