//! Lists the files of a folder, whatever links and strays it holds.

use std::cmp::Ordering;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use crate::text;

/// How many names a message lists before it counts the rest.
const LISTED: usize = 5;
/// Room for half a million cases, which take about a kilobyte each to list and report.
const MAX_FILES: usize = 1_000_000;

pub struct ListedFile {
    /// Its path under the folder that was listed, safe to print.
    pub relative: String,
    pub path: PathBuf,
    pub is_link: bool,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<ListedFile>,
    /// Links that lead nowhere, by their relative paths.
    pub broken: Vec<String>,
}

/// What to do with a link to a folder that is listed under its own name too.
#[derive(Clone, Copy, PartialEq)]
pub enum Aliases {
    Follow,
    Skip,
}

/// The files under `root` that are not hidden, in the folders that `enter` allows (given the
/// folder and its depth). A missing `root` has none.
pub fn list(
    root: &Path,
    aliases: Aliases,
    enter: impl Fn(&Path, usize) -> bool,
) -> Result<Listing> {
    let mut listing = Listing::default();
    let Ok(real_root) = root.canonicalize() else { return Ok(listing) };
    let keep = |entry: &DirEntry| {
        if entry.depth() == 0 || !entry.file_type().is_dir() {
            return entry.depth() == 0 || !entry.is_hidden();
        }
        let repeats = entry.path_is_symlink() && leads_back(entry.path(), &real_root, aliases);
        !entry.is_hidden() && !repeats && enter(entry.path(), entry.depth())
    };
    for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(keep) {
        anyhow::ensure!(
            listing.files.len() <= MAX_FILES,
            "{} has more than {MAX_FILES} files; split it into several problems",
            text::shown(root)
        );
        match entry {
            Ok(entry) if entry.file_type().is_file() => listing.files.push(ListedFile {
                relative: relative(entry.path(), root),
                is_link: entry.path_is_symlink(),
                path: entry.into_path(),
            }),
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                let vanished =
                    error.io_error().is_some_and(|e| e.kind() == io::ErrorKind::NotFound);
                if path.is_symlink() && !path.exists() {
                    listing.broken.push(relative(&path, root));
                } else if !vanished {
                    let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                    return Err(cause).context(format!("cannot read {}", text::shown(&path)));
                }
            }
        }
    }
    listing.files.sort_by(|a, b| natural(&a.relative, &b.relative));
    Ok(listing)
}

/// A link to a folder above would bring in other problems before it is seen to loop.
fn leads_back(link: &Path, real_root: &Path, aliases: Aliases) -> bool {
    let Ok(target) = link.canonicalize() else { return true };
    let listed = |inner: &Path| !inner.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    real_root.starts_with(&target)
        || aliases == Aliases::Skip && target.strip_prefix(real_root).is_ok_and(listed)
}

/// What lies directly in `dir` and is not hidden, in natural order.
pub fn children(dir: &Path) -> Result<Vec<PathBuf>> {
    if !dir.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths: Vec<PathBuf> = fs::read_dir(dir)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .with_context(|| format!("cannot read {}", text::shown(dir)))?;
    paths.retain(|path| !name(path).starts_with('.'));
    paths.sort_by(|a, b| natural(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(paths)
}

pub fn relative(path: &Path, root: &Path) -> String {
    text::printable(path.strip_prefix(root).unwrap_or(path).as_os_str().as_encoded_bytes())
}

/// The last part of `path`.
pub fn name(path: &Path) -> String {
    text::printable(path.file_name().unwrap_or(path.as_os_str()).as_encoded_bytes())
}

/// The last part of `path`, less its extension.
pub fn stem(path: &Path) -> String {
    text::printable(path.file_stem().unwrap_or_default().as_encoded_bytes())
}

/// Whether a file that starts with `head` is a compiled program (ELF, Mach-O or Windows).
pub fn is_program(head: &[u8]) -> bool {
    let magic: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"];
    magic.iter().any(|magic| head.starts_with(magic))
}

/// The first `length` bytes of a file, or as many as can be read.
pub fn head(path: &Path, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes));
    bytes
}

/// Orders runs of digits by their value, so that `2` comes before `10`.
pub fn natural(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            if !piece[0].is_ascii_digit() {
                return (piece[0], 0, piece);
            }
            let digits = &piece[piece.iter().take_while(|digit| **digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// The first few of `names`, and how many more there are.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<&str> = names.iter().take(LISTED).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let sorted = ["02", "2", "10", "99999999999999999999999", "a", "a/2", "a/10", "a2", "a10"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural(a, b));
        assert_eq!(names, sorted);
    }
}
