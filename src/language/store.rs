//! Finished builds, each a folder that appears whole and is checked before every use.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use crate::blob::{NO_ROOM, has_less_room};
use crate::cache::{Cache, Key, Shelf};

const MEND: &str = "free some space or set DISSENT_CACHE_DIR";
const SEAL: &str = ".seal";
/// A larger file, such as a precompiled header, is known by its length and time: reading it would
/// add a fifth to each build.
const MAX_DIGESTED: u64 = 32 << 20;
/// How often a build is repeated because a source was saved while it ran.
const ATTEMPTS: usize = 5;
/// With fewer bytes free than this, a failed build is not held against the source.
const BUILD_ROOM: u64 = 8 << 20;
const FULL: [&str; 2] = ["No space left on device", "Disk quota exceeded"];

/// What a build made, or the compiler's complaint.
pub type Attempt<T> = Result<Result<T, String>>;

/// What a build depends on besides its key; only its tools know.
pub enum Reads {
    /// Files that it read, and places where a new file would be read in their stead.
    Known(Vec<PathBuf>),
    /// It is built again each time.
    Unknown,
}

impl Reads {
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(these), Self::Known(those)) => Self::Known([these, those].concat()),
            _ => Self::Unknown,
        }
    }
}

/// A finished build.
pub struct CachedBuild {
    pub folder: PathBuf,
    pub read: Vec<PathBuf>,
}

/// The folder that `make` fills for `key`, made now unless the cache has it. What it read may be
/// relative to `base`, so that a copy of a workspace shares its builds.
pub fn fetch(
    cache: &Cache,
    key: &Key,
    base: &Path,
    mut make: impl FnMut(&Path) -> Attempt<Reads>,
) -> Attempt<CachedBuild> {
    let builds = cache.shelf(Shelf::Builds);
    let list = builds.join(key.name() + ".dependencies");
    let found = |read: Vec<PathBuf>| {
        let add = |key: Key, path: &PathBuf| {
            let is_installed = is_installed(path) || path.starts_with(&cache.root);
            key.with(path.as_os_str().as_encoded_bytes())
                .with(state(&base.join(path), is_installed))
        };
        CachedBuild { folder: builds.join(read.iter().fold(key.clone(), add).name()), read }
    };
    let listed = fs::read(&list).ok().and_then(|json| serde_json::from_slice(&json).ok());
    if let Some(build) = listed.map(found).filter(|build| is_whole(&build.folder)) {
        Cache::touch(&list);
        Cache::touch(&build.folder);
        return Ok(Ok(build));
    }
    let unwritable = || format!("cannot write to the cache {}; {MEND}", cache.root.display());
    for _ in 0..ATTEMPTS {
        let unfinished =
            tempfile::tempdir_in(cache.shelf(Shelf::Unfinished)).with_context(unwritable)?;
        let start = SystemTime::now();
        let reads = match make(unfinished.path())? {
            Ok(reads) => reads,
            // A tool that runs out of room may crash, or say anything.
            Err(_) if has_less_room(&cache.root, BUILD_ROOM) => bail!(unwritable()),
            Err(_) if has_less_room(&std::env::temp_dir(), BUILD_ROOM) => bail!(NO_ROOM),
            Err(complaint) if FULL.iter().any(|sign| complaint.contains(sign)) => {
                bail!(unwritable())
            }
            Err(complaint) => return Ok(Err(complaint)),
        };
        let sealed = seal(unfinished.path()).with_context(unwritable)?;
        let (build, is_listed) = match reads {
            Reads::Known(read) => (found(read), true),
            Reads::Unknown => {
                let folder = builds.join(key.clone().with(&sealed).name());
                (CachedBuild { folder, read: Vec::new() }, false)
            }
        };
        let saved_meanwhile = |path: &PathBuf| {
            let saved = fs::metadata(base.join(path)).and_then(|status| status.modified());
            saved.is_ok_and(|saved| (start..SystemTime::now()).contains(&saved))
        };
        // A build makes some of the parts that it reads.
        if build.read.iter().filter(|path| !path.starts_with(&cache.root)).any(saved_meanwhile) {
            continue;
        }
        publish(unfinished.path(), &sealed, &build.folder).with_context(unwritable)?;
        if is_listed {
            let mut file = tempfile::NamedTempFile::new_in(cache.shelf(Shelf::Unfinished))
                .with_context(unwritable)?;
            // Without a list the build is only made again.
            let json = serde_json::to_vec(&build.read).unwrap_or_default();
            file.write_all(&json).with_context(unwritable)?;
            let _ = file.persist(&list);
        }
        return Ok(Ok(build));
    }
    bail!("the sources in {} keep changing while they are built", base.display())
}

fn publish(unfinished: &Path, sealed: &str, folder: &Path) -> io::Result<()> {
    fs::write(unfinished.join(SEAL), sealed)?;
    // Another harness may have got there first; its build is as good as this one.
    if fs::rename(unfinished, folder).is_err() && !is_whole(folder) {
        let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_file(folder));
        fs::rename(unfinished, folder)
            .or_else(|error| if is_whole(folder) { Ok(()) } else { Err(error) })?;
    }
    Cache::touch(folder);
    Ok(())
}

/// Whether `path` is the system's own, so that only an upgrade changes it.
pub fn is_installed(path: &Path) -> bool {
    const FOLDERS: [&str; 7] =
        ["/usr/include", "/usr/lib", "/usr/lib64", "/lib", "/lib64", "/Library", "/Applications"];
    FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// Changes when what is at `path` does. Installed files are many and large, and go by their time.
fn state(path: &Path, is_installed: bool) -> String {
    match fs::metadata(path) {
        Err(_) => String::new(),
        Ok(status) if is_installed || status.is_dir() => {
            format!("{} {:?}", status.len(), status.modified().ok())
        }
        Ok(_) => format!("{:?}", digest(path).ok()),
    }
}

pub fn digest(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(fs::File::open(path)?)?.finalize())
}

/// A digest of every file in `folder`.
fn seal(folder: &Path) -> io::Result<String> {
    let mut key = Key::new("seal");
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type().is_file() && !path.ends_with(SEAL) {
            let status = fs::metadata(path)?;
            key = key.with_debug((path.strip_prefix(folder), status.permissions().mode() & 0o100));
            key = match status.len() {
                ..=MAX_DIGESTED => key.with_debug(digest(path)?),
                length => key.with_debug((length, status.modified()?)),
            };
        }
    }
    Ok(key.name())
}

fn is_whole(folder: &Path) -> bool {
    let recorded = fs::read_to_string(folder.join(SEAL));
    recorded.is_ok_and(|recorded| seal(folder).is_ok_and(|found| found == recorded))
}

/// Writes `files` beneath `folder`.
pub fn write_files<P: AsRef<Path>, C: AsRef<[u8]>>(
    folder: &Path,
    files: impl IntoIterator<Item = (P, C)>,
) -> Result<()> {
    for (name, content) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, content))
            .with_context(|| format!("cannot write {}; {MEND}", path.display()))?;
    }
    Ok(())
}
