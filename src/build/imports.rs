//! The files that a source may load, for languages whose tools do not say.
//!
//! This errs on the side of too many: a file counts if a line that can import mentions its name.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::text;
use crate::workspace::{Family, Source};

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
        let content =
            fs::read(&path).with_context(|| format!("cannot read {}", text::shown(&path)))?;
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

fn mentioned(family: Family, source: &str) -> BTreeSet<String> {
    let can_import = |line: &&str| match family {
        Family::Python => line.contains("import") || line.contains("sys.path"),
        Family::JavaScript => ["require", "import", "from"].iter().any(|word| line.contains(word)),
        Family::Rust => {
            line.contains("mod ") || line.contains("include") || line.contains("#[path")
        }
        _ => true,
    };
    let is_name =
        |c: char| c.is_alphanumeric() || c == '_' || (c == '-' && family == Family::JavaScript);
    let words = source.lines().filter(can_import).flat_map(|line| line.split(move |c| !is_name(c)));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The sources called `stem`, or in a folder of that name.
fn modules(stem: &Path, source: &Source) -> Vec<PathBuf> {
    let mut extensions: Vec<&str> = source.language.extensions.iter().map(String::as_str).collect();
    if source.language.family == Family::JavaScript {
        extensions.extend(["cjs", "mjs"]);
    }
    let mut found: Vec<_> =
        extensions.iter().map(|extension| stem.with_extension(extension)).collect();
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
