//! The files that a source may load, for languages whose tools do not say.
//!
//! This errs on the side of too many: a file counts if a line that can import mentions its name.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::text;
use crate::workspace::Source;

/// Contents by absolute path.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// What is built as the content of `path`, one of the files of `source` or one that it imports.
pub fn content(source: &Source, path: &Path) -> Result<Vec<u8>> {
    match source.replaced.as_deref().filter(|_| path == source.files[0]) {
        Some(text) => Ok(text.into()),
        None => fs::read(path).with_context(|| format!("cannot read {}", text::shown(path))),
    }
}

/// The source's own files and what they import, from its folder or from those `above` it.
pub fn gather(source: &Source, above: &[&Path]) -> Result<Files> {
    let mut files = Files::new();
    let mut waiting = source.files.clone();
    while let Some(path) = waiting.pop() {
        if files.contains_key(&path) {
            continue;
        }
        let mut content = content(source, &path)?;
        if text::needs_decoding(&content) {
            content = text::lossy(&content).into_bytes();
        }
        let names = mentioned(source, &String::from_utf8_lossy(&content));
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

/// Whether any of `files` may import something from one of `folders`.
pub fn reaches(source: &Source, files: &Files, folders: &[PathBuf]) -> bool {
    let texts = files.values().map(|content| String::from_utf8_lossy(content));
    let names: BTreeSet<_> = texts.flat_map(|text| mentioned(source, &text)).collect();
    let entries = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).any(|name| {
        // A module may be a folder, a source, or a library with several extensions.
        names.contains(name.split('.').next().unwrap_or_default())
    })
}

fn mentioned(source: &Source, text: &str) -> BTreeSet<String> {
    let language = super::of(&source.language);
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut names = BTreeSet::new();
    for line in text.lines().filter(|line| language.may_import(line)) {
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
    extensions.extend(super::of(&source.language).imported_extensions());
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
