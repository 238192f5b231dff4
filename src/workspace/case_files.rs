//! Which of a problem's folders and files may hold cases.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::{self, Aliases, ListedFile, Listing};
use super::{ProblemKind, language};

/// How deep tests may lie in a contestant's folder, which could be a whole home folder.
const FOLDER_DEPTH: usize = 4;
/// Where a package that lists its tests keeps the cases that it does not list.
pub const EXTRA_DIR: &str = "extra";
/// Folders of build tools.
pub const TOOL_DIRS: [&str; 8] = [
    "target",
    "node_modules",
    "__pycache__",
    "venv",
    "build",
    "CMakeFiles",
    "cmake-build-debug",
    "__MACOSX",
];
/// Folders that hold tests even when a generator lies among them.
const TEST_DIRS: [&str; 14] = [
    "test",
    "tests",
    "testcases",
    "test_cases",
    "testdata",
    "cases",
    "data",
    "sample",
    "samples",
    "examples",
    "in",
    "input",
    "out",
    "found",
];

/// The files under `dir` that may belong to cases.
pub fn list(dir: &Path, kind: ProblemKind) -> Result<Listing> {
    let mut listing = match kind {
        ProblemKind::Workspace => files::list(dir, Aliases::Skip, |_, _| true)?,
        ProblemKind::Folder => files::list(dir, Aliases::Skip, may_hold_tests)?,
        ProblemKind::Icpc => files::list(dir, Aliases::Follow, |dir, depth| match depth {
            1 => dir.ends_with("sample") || dir.ends_with("secret"),
            _ => true,
        })?,
        _ => {
            let mut listing = files::list(dir, Aliases::Skip, |dir, depth| {
                depth > 1 || dir.ends_with(EXTRA_DIR)
            })?;
            listing.files.retain(|file| file.relative.contains('/'));
            listing
        }
    };
    listing.files.retain(|file| {
        !(file.relative.ends_with(".out") && files::is_program(&files::head(&file.path, 4)))
    });
    Ok(listing)
}

/// A subfolder with sources of its own is another problem, unless its name says otherwise.
fn may_hold_tests(dir: &Path, depth: usize) -> bool {
    let name = files::name(dir);
    let has_no_sources = |paths: Vec<PathBuf>| !paths.iter().any(|path| language::is_source(path));
    is_test_dir(dir)
        || depth <= FOLDER_DEPTH
            && !TOOL_DIRS.contains(&&*name)
            && files::children(dir).is_ok_and(has_no_sources)
}

pub fn is_test_dir(dir: &Path) -> bool {
    TEST_DIRS.contains(&&*files::name(dir).to_lowercase())
}

pub fn relative_paths(files: &[ListedFile]) -> Vec<&str> {
    files.iter().map(|file| &*file.relative).collect()
}
