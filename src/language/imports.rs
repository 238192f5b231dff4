//! The files that a source may load, for languages whose tools do not say.
//!
//! This errs on the side of too many: a file counts if a line that can import mentions its name.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::source_text;
use crate::cache::Key;
use crate::text;
use crate::workspace::{Family, Language, Source};

/// A folder with more is an installation, which nobody edits between two runs.
const MAX_LIBRARY_FILES: usize = 5000;

/// Contents by absolute path.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The source's own files and what they import, from its folder or from those `above` it.
pub fn gather(source: &Source, above: &[&Path]) -> Result<Files> {
    let mut files = Files::new();
    let mut waiting = source.files.clone();
    while let Some(path) = waiting.pop() {
        if files.contains_key(&path) {
            continue;
        }
        let mut content =
            fs::read(&path).with_context(|| format!("cannot read {}", text::shown(&path)))?;
        if text::needs_decoding(&content) {
            content = source_text(&content).into_bytes();
        }
        let names = mentioned(source.language.family, &String::from_utf8_lossy(&content));
        let folders = source.files.iter().chain([&path]).filter_map(|file| file.parent());
        for folder in folders.chain(above.iter().copied()).collect::<BTreeSet<_>>() {
            for name in &names {
                waiting.extend(modules(&folder.join(name), source));
            }
        }
        files.insert(path, content);
    }
    Ok(files)
}

/// Adds the state of the user's library folders, which programs read in place while they run.
pub fn with_libraries(key: Key, language: &Language) -> Key {
    let search_path = match language.family {
        Family::Python => std::env::var_os("PYTHONPATH"),
        Family::JavaScript => std::env::var_os("NODE_PATH"),
        _ => None,
    };
    let searched = search_path.iter().flat_map(std::env::split_paths);
    let folders = searched.filter(|path| path.is_absolute()).chain(language.readable.clone());
    let entries = folders.flat_map(|folder| WalkDir::new(folder).sort_by_file_name());
    let files = entries.take(MAX_LIBRARY_FILES).flatten().filter(|it| !it.file_type().is_dir());
    files.fold(key, |key, file| {
        let status = file.path().metadata().ok();
        key.with_debug((file.path(), status.map(|status| (status.len(), status.modified().ok()))))
    })
}

fn mentioned(family: Family, source: &str) -> BTreeSet<String> {
    let can_import = |line: &&str| match family {
        Family::Python => line.contains("import") || line.contains("sys.path"),
        Family::JavaScript => ["require", "import", "from"].iter().any(|word| line.contains(word)),
        Family::Rust => {
            line.contains("mod ") || line.contains("include") || line.contains("#[path")
        }
        _ => true,
    };
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut names = BTreeSet::new();
    for line in source.lines().filter(can_import) {
        names.extend(line.split(|c| !is_name(c)));
        // A quoted path can have any name in it, with or without its extension.
        for part in line.split(['"', '\'', '`']).skip(1).step_by(2).flat_map(|it| it.split('/')) {
            names.extend([part, part.rsplit_once('.').map_or(part, |(stem, _)| stem)]);
        }
    }
    names.into_iter().filter(|name| name.contains(is_name)).map(str::to_owned).collect()
}

/// The sources called `stem`, or in a folder of that name.
fn modules(stem: &Path, source: &Source) -> Vec<PathBuf> {
    let mut extensions: Vec<&str> = source.language.extensions.iter().map(String::as_str).collect();
    if source.language.family == Family::JavaScript {
        extensions.extend(["cjs", "mjs", "json"]);
    }
    let mut found: Vec<_> =
        extensions.iter().map(|extension| stem.with_added_extension(extension)).collect();
    if stem.is_dir() {
        let inside = WalkDir::new(stem).into_iter().flatten().map(|entry| entry.path().to_owned());
        found.extend(inside.filter(|path| {
            path.extension().is_some_and(|own| extensions.iter().any(|it| own == *it))
        }));
    }
    found.retain(|path| path.is_file());
    found
}

/// The headers beside the entry file, placed under `home`, for a C-like language of the user's own.
pub fn headers(source: &Source, home: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "inl"];
    let entry = &source.files[0];
    let siblings =
        entry.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let is_header =
        |path: &PathBuf| path.extension().is_some_and(|own| HEADERS.iter().any(|it| own == *it));
    let headers: BTreeSet<_> = siblings.map(|sibling| sibling.path()).filter(is_header).collect();
    headers
        .iter()
        .filter_map(|path| Some((home.join(path.file_name()?), fs::read(path).ok()?)))
        .collect()
}
