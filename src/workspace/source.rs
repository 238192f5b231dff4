//! Makes a [`Source`] of a file or of a folder of files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use regex::bytes::Regex;

use super::files::{self, Aliases};
use super::{LanguageSettings, Problem, Source, language};
use crate::text;

/// As much of a source as is searched for what it says about itself.
pub const SEARCHED: u64 = 1 << 20;
static ENTRY_POINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(int|void|fn|func|fun) +main *\(|__main__").expect("the pattern is valid")
});

impl Problem {
    /// The program at `path`, which the user named on the command line.
    pub fn source(&self, path: &Path) -> Result<Source> {
        named(path, &self.languages).map_err(|reason| anyhow!(reason))
    }
}

/// The program at `path`, or why there is none.
pub fn named(path: &Path, languages: &[Arc<LanguageSettings>]) -> Result<Source, String> {
    let shown = text::shown(path);
    let path = absolute(path).map_err(|error| format!("cannot read {shown}: {error}"))?;
    assemble(&path, files_of(&path)?, languages, None)
        .map_err(|reason| format!("{shown}: {reason}"))
}

/// An existing path with its folder resolved. A linked file keeps its own name and extension.
pub fn absolute(path: &Path) -> std::io::Result<PathBuf> {
    let real = path.canonicalize()?;
    let path = std::path::absolute(path)?;
    match (path.parent(), path.file_name()) {
        (Some(dir), Some(name)) if real.is_file() => Ok(dir.canonicalize()?.join(name)),
        _ => Ok(real),
    }
}

/// `path` itself, or all the files under it.
pub fn files_of(path: &Path) -> Result<Vec<PathBuf>, String> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let listing = files::list(path, Aliases::Skip, |dir, _| !dir.ends_with("__pycache__"));
    Ok(listing.map_err(|error| format!("{error:#}"))?.files.into_iter().map(|it| it.path).collect())
}

/// The program made of those of `files` that are sources. `entry` names its first file or class.
pub fn assemble(
    path: &Path,
    mut files: Vec<PathBuf>,
    languages: &[Arc<LanguageSettings>],
    entry: Option<&str>,
) -> Result<Source, String> {
    let Some(language) = files.iter().find_map(|file| language::of(file, languages)) else {
        return Err(no_language(&files));
    };
    files.retain(|file| language::of(file, languages).is_some());
    let mut used = files.iter().filter_map(|file| language::of(file, languages));
    if let Some(other) = used.find(|other| other.name != language.name) {
        return Err(format!("it mixes {} and {} sources", language.name, other.name));
    }
    let first = entry_point(path, &files, entry).ok_or("its entry point cannot be told")?;
    files[..=first].rotate_right(1);
    Ok(Source::new(path, files, Arc::clone(language)))
}

fn no_language(files: &[PathBuf]) -> String {
    match files.iter().find_map(|file| language::other(file)) {
        Some(name) => format!("{name} is not built in; describe it in a [languages] table"),
        None => "its language is not known; describe it in a [languages] table".to_owned(),
    }
}

fn entry_point(path: &Path, files: &[PathBuf], entry: Option<&str>) -> Option<usize> {
    if files.len() == 1 {
        return Some(0);
    }
    let with_stem = |stem: &str| files.iter().position(|file| files::stem(file) == stem);
    if let Some(entry) = entry {
        let class = entry.rsplit('.').next().unwrap_or(entry);
        return files.iter().position(|file| file.ends_with(entry)).or_else(|| with_stem(class));
    }
    ["__main__", "Main", "main"]
        .into_iter()
        .find_map(with_stem)
        .or_else(|| {
            files.iter().position(|file| ENTRY_POINT.is_match(&files::head(file, SEARCHED)))
        })
        .or_else(|| with_stem(&files::stem(path)))
}
