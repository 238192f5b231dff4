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

/// The files that a build read; only the compiler knows them all.
pub type Dependencies = Vec<PathBuf>;

/// The folder that `make` fills for `key`, made now unless the cache has it. Dependencies may be
/// relative to `base`, so that a copy of a workspace shares its builds.
pub fn fetch(
    cache: &Cache,
    key: &Key,
    base: &Path,
    mut make: impl FnMut(&Path) -> Attempt<Dependencies>,
) -> Attempt<PathBuf> {
    let builds = cache.shelf(Shelf::Builds);
    let list = builds.join(key.name() + ".dependencies");
    let folder_for = |dependencies: &Dependencies| {
        let contents = dependencies.iter().map(|path| (path, digest(&base.join(path)).ok()));
        builds.join(key.clone().with_debug(contents.collect::<Vec<_>>()).name())
    };
    let listed = fs::read(&list).ok().and_then(|json| serde_json::from_slice(&json).ok());
    if let Some(folder) = listed.map(|listed| folder_for(&listed)).filter(|folder| is_whole(folder))
    {
        return Ok(Ok(folder));
    }
    let unwritable = || format!("cannot write to the cache {}; {MEND}", cache.root.display());
    for _ in 0..ATTEMPTS {
        let unfinished =
            tempfile::tempdir_in(cache.shelf(Shelf::Unfinished)).with_context(unwritable)?;
        let start = SystemTime::now();
        let dependencies = match make(unfinished.path())? {
            Ok(dependencies) => dependencies,
            // A tool that runs out of room may crash, or say anything.
            Err(_) if has_less_room(&cache.root, BUILD_ROOM) => bail!(unwritable()),
            Err(_) if has_less_room(&std::env::temp_dir(), BUILD_ROOM) => bail!(NO_ROOM),
            Err(complaint) if FULL.iter().any(|sign| complaint.contains(sign)) => {
                bail!(unwritable())
            }
            Err(complaint) => return Ok(Err(complaint)),
        };
        let folder = folder_for(&dependencies);
        let saved_meanwhile = |path: &PathBuf| {
            let saved = fs::metadata(base.join(path)).and_then(|status| status.modified());
            saved.is_ok_and(|saved| (start..SystemTime::now()).contains(&saved))
        };
        if dependencies.iter().any(saved_meanwhile) {
            continue;
        }
        let publish = || -> io::Result<()> {
            fs::write(unfinished.path().join(SEAL), seal(unfinished.path())?)?;
            // Another harness may have got there first; its build is as good as this one.
            if fs::rename(unfinished.path(), &folder).is_err() && !is_whole(&folder) {
                let _ = fs::remove_dir_all(&folder).or_else(|_| fs::remove_file(&folder));
                fs::rename(unfinished.path(), &folder)
                    .or_else(|error| if is_whole(&folder) { Ok(()) } else { Err(error) })?;
            }
            let mut file = tempfile::NamedTempFile::new_in(cache.shelf(Shelf::Unfinished))?;
            // Without a list the build is only made again.
            file.write_all(&serde_json::to_vec(&dependencies).unwrap_or_default())?;
            let _ = file.persist(&list);
            Ok(())
        };
        publish().with_context(unwritable)?;
        return Ok(Ok(folder));
    }
    bail!("the sources in {} keep changing while they are built", base.display())
}

fn digest(path: &Path) -> io::Result<blake3::Hash> {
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
