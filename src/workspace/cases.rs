//! Finds the cases of a workspace problem or a contestant's folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::embedded::{self, Embedded};
use super::files::{self, Aliases, File, Listing};
use super::{Case, Kind, Problem, Stored, language, pairing};
use crate::text;

/// How deep tests may lie in a contestant's folder, which could be a whole home folder.
const FOLDER_DEPTH: usize = 4;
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
pub fn list(dir: &Path, kind: Kind) -> Result<Listing> {
    let mut listing = match kind {
        Kind::Workspace => files::list(dir, Aliases::Skip, |_, _| true)?,
        Kind::Folder => files::list(dir, Aliases::Skip, may_hold_tests)?,
        Kind::Package => files::list(dir, Aliases::Follow, |dir, depth| match depth {
            1 => dir.ends_with("sample") || dir.ends_with("secret"),
            _ => true,
        })?,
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

pub fn relative_paths(files: &[File]) -> Vec<&str> {
    files.iter().map(|file| &*file.relative).collect()
}

/// Fills in `problem.cases`.
pub fn discover(problem: &mut Problem) -> Result<()> {
    let Listing { files, broken } = list(&problem.cases_dir, problem.kind)?;
    let pairing = pairing::pair(&relative_paths(&files));
    let stored = |i: usize| Stored { path: files[i].path.clone(), inline: None };
    let answers = pairing.pairs.iter().filter_map(|pair| Some(&files[pair.answer?]));
    hide_linked(answers, &mut problem.private_dirs);
    problem.cases = (pairing.pairs.into_iter())
        .map(|pair| Case {
            name: pair.name,
            input: stored(pair.input),
            answer: pair.answer.map(stored),
            rules: Arc::clone(&problem.rules),
        })
        .collect();
    let strays: Vec<&str> = pairing.strays.iter().map(|&i| &*files[i].relative).collect();
    report_strays(problem, &strays, &broken);
    add_cph(problem)?;
    for file in files.iter().filter(|file| file.path.ends_with("testcases.txt")) {
        add_leetgo(problem, file)?;
    }
    problem.cases.sort_by(|a, b| files::natural(&a.name, &b.name));
    Ok(())
}

/// Names the answers with no input, and the broken links that were meant as cases.
pub fn report_strays(problem: &mut Problem, answers: &[&str], broken: &[String]) {
    let dir = text::shown(&problem.cases_dir);
    if !answers.is_empty() {
        problem.notices.push(format!("no input in {dir} goes with {}", files::listed(answers)));
    }
    let broken: Vec<&str> = broken.iter().map(String::as_str).collect();
    let pairing = pairing::pair(&broken);
    let meant = pairing.pairs.iter().map(|pair| pair.input).chain(pairing.strays);
    let meant: Vec<&str> = meant.map(|i| broken[i]).collect();
    if !meant.is_empty() {
        problem
            .notices
            .push(format!("passed over broken links in {dir}: {}", files::listed(&meant)));
    }
}

/// Adds to `private_dirs` the folders where `answers` really are.
pub fn hide_linked<'a>(answers: impl Iterator<Item = &'a File>, private_dirs: &mut Vec<PathBuf>) {
    let places: BTreeSet<&Path> = answers
        .filter_map(|file| if file.is_link { Some(&*file.path) } else { file.path.parent() })
        .collect();
    let real_dir = |place: &Path| {
        let real = place.canonicalize().ok()?;
        if real.is_dir() { Some(real) } else { real.parent().map(Path::to_owned) }
    };
    for dir in places.into_iter().filter_map(real_dir).collect::<BTreeSet<_>>() {
        if !private_dirs.iter().any(|private| dir.starts_with(private)) {
            private_dirs.push(dir);
        }
    }
}

/// cph keeps the tests of `a.cpp` in `.cph/.a.cpp_HASH.prob`; they become `a.cpp/1`, `a.cpp/2`...
fn add_cph(problem: &mut Problem) -> Result<()> {
    let Ok(entries) = problem.cases_dir.join(".cph").read_dir() else { return Ok(()) };
    let paths: BTreeSet<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    let mut groups = BTreeSet::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "prob")) {
        let whole = files::stem(path).trim_start_matches('.').to_owned();
        let source = whole.rsplit_once('_').map_or(&*whole, |(source, _)| source);
        // A folder that has moved has two files for one source.
        let group = if groups.insert(source.to_owned()) { source } else { &whole };
        let cases = embedded::cph_cases(&text::read(path)?, &text::shown(path))?;
        add_embedded(problem, path, group, cases);
    }
    Ok(())
}

fn add_leetgo(problem: &mut Problem, file: &File) -> Result<()> {
    let origin = text::shown(&file.path);
    let cases: Vec<Embedded> =
        embedded::leetgo_cases(&text::read(&file.path)?, problem.spec.as_ref())
            .into_iter()
            .map(|(line, case)| {
                case.with_context(|| format!("{origin}:{line}: cannot read this case"))
            })
            .collect::<Result<_>>()?;
    if problem.spec.is_none() && !cases.is_empty() {
        problem.notices.push(format!(
            "the literals of {origin} go to standard input as they stand; to call a function \
             with them, write an input.spec with a `call` line"
        ));
    }
    add_embedded(problem, &file.path, file.relative.trim_end_matches(".txt"), cases);
    Ok(())
}

fn add_embedded(problem: &mut Problem, path: &Path, group: &str, cases: Vec<Embedded>) {
    let stored = |text| Stored { path: path.to_owned(), inline: Some(text) };
    problem.cases.extend((1..).zip(cases).map(|(number, case)| Case {
        name: format!("{group}/{number}"),
        input: stored(case.input),
        answer: case.answer.map(stored),
        rules: Arc::clone(&problem.rules),
    }));
}
