//! Works out which files a build read, from what its tools say and from the user's flags.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::store::Reads;

/// Where a compiler is told to list what it read, in its build's folder.
pub const LISTING: &str = "program.d";
/// A folder with more takes longer to check than to build from.
const MAX_FILES: usize = 5000;

/// The files that the [`LISTING`] in `folder` names, but for those in `folder`.
pub fn listed_in(folder: &Path) -> Vec<PathBuf> {
    let mut listed = prerequisites(&folder.join(LISTING));
    listed.retain(|path| path.is_absolute() && !path.starts_with(folder));
    listed
}

/// The paths after the colon in the first rule of a makefile.
pub fn prerequisites(makefile: &Path) -> Vec<PathBuf> {
    let text = fs::read(makefile).unwrap_or_default();
    let joined = String::from_utf8_lossy(&text).replace("\\\n", " ");
    let rule =
        joined.lines().next().and_then(|line| line.split_once(": ")).map_or("", |(_, paths)| paths);
    let unescape = |path: &str| path.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    let paths = rule.replace("\\ ", "\0");
    paths.split(' ').filter(|path| !path.is_empty()).map(|path| unescape(path).into()).collect()
}

/// What exists of the paths in `flags`, as in `-L/lib`, `--extern a=/a.rlib` or `-cp /a.jar:/b`.
pub fn named_by(flags: &[String], cwd: &Path) -> Vec<PathBuf> {
    let parts = flags.iter().flat_map(|flag| flag.split(['=', ':', ',']));
    let paths = parts.map(|part| match part.strip_prefix('-') {
        Some(option) => option.strip_prefix(['I', 'L', 'B']).unwrap_or_default(),
        None => part.trim_start_matches('@').trim_end_matches('*'),
    });
    paths.filter(|path| !path.is_empty()).map(|it| cwd.join(it)).filter(|it| it.exists()).collect()
}

/// `paths` and all that is in them, for tools that do not say which of it they read.
pub fn everything_under(paths: &[PathBuf]) -> Reads {
    let entries = paths.iter().flat_map(|path| WalkDir::new(path).follow_links(true)).flatten();
    let found: Vec<_> = entries.take(MAX_FILES + 1).map(|it| it.path().to_owned()).collect();
    if found.len() > MAX_FILES { Reads::Unknown } else { Reads::Known(found) }
}

/// The places in `folders` where nothing is, and where a new file could be taken for one of `read`.
pub fn rivals(read: &[PathBuf], folders: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    const DEEPEST_NAME: usize = 4;
    let mut names = BTreeSet::new();
    for path in read {
        let parts: Vec<_> = path.iter().filter(|part| *part != "/").collect();
        let starts = parts.len().saturating_sub(DEEPEST_NAME)..parts.len();
        names.extend(starts.map(|start| parts[start..].to_vec()));
    }
    let first_gap = |folder: &Path, name: &[_]| {
        let mut path = folder.to_owned();
        name.iter()
            .any(|part| {
                path.push(part);
                !path.exists()
            })
            .then_some(path)
    };
    folders.iter().flat_map(|it| names.iter().filter_map(|name| first_gap(it, name))).collect()
}

/// The folders that the variable `name` lists, as the user's shell means them.
pub fn search_folders(name: &str) -> Vec<PathBuf> {
    let listed = std::env::var_os(name).filter(|listed| !listed.is_empty());
    let folders = listed.iter().flat_map(std::env::split_paths);
    folders.filter_map(|folder| std::path::absolute(Path::new(".").join(folder)).ok()).collect()
}
