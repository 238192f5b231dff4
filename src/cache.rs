//! The folder that holds builds and results. Any of it can be lost or damaged without harm.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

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
        let cache = Self { root };
        cache.sweep();
        Ok(cache)
    }

    pub fn shelf(&self, shelf: Shelf) -> PathBuf {
        self.root.join(shelf.name())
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
            let age =
                entry.metadata().ok().and_then(|status| status.modified().ok()?.elapsed().ok());
            if age.is_some_and(|age| age > ABANDONED) {
                let _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
            }
        }
    }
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
