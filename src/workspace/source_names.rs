//! What the name and the place of a source say of it: solution, brute force, tool or module.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{files, language};
use crate::text::{self, pattern};
use crate::verdict::Verdict;

pub const BRUTE_FORCE: &str = "brute_force";
/// Each known-bad folder, and the verdicts of which some case must give one.
pub const KNOWN_BAD: [(&str, &[Verdict]); 3] = [
    ("wrong_answer", &[Verdict::Wa]),
    ("time_limit_exceeded", &[Verdict::Tle]),
    ("run_time_error", &[Verdict::Re, Verdict::Mle]),
];
static BRUTE_FORCE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let word = "(?i:brute[-_ ]?force|brute|naive)";
    pattern(&format!("^{word}[-_. ]*(.*)$|^(.+?)[-_. ]*{word}$"))
});

/// What a contestant keeps beside solutions: the tool, the words that mark it anywhere in a name,
/// and those that do only as the whole name (`check.cpp`, but not `check_palindrome.cpp`).
const TOOLS: [(&str, &[&str], &[&str]); 5] = [
    ("checker", &["checker"], &["check", "chk", "spj", "scorer", "output_validator"]),
    ("interactor", &["interactor"], &["interact", "interacter", "testing_tool", "judge"]),
    ("generator", &["gen", "generator", "testgen", "gentest"], &["generate", "generate_tests"]),
    ("validator", &["validator", "verifier"], &["val", "validate", "verify"]),
    (
        "script",
        &["template"],
        &["stress", "stress_test", "grader", "run_tests", "interactive_runner"],
    ),
];

pub fn is_role_dir(dir: &Path) -> bool {
    dir.ends_with(BRUTE_FORCE) || KNOWN_BAD.iter().any(|(name, _)| dir.ends_with(name))
}

pub fn starts_as_brute_force(path: &Path) -> bool {
    let name = files::name(path).to_lowercase();
    name.starts_with("brute") || name.starts_with("naive")
}

/// If the name of `path` says that it is a brute force, the rest of that name: `a` for `brute_a.py`
/// and, provided that a source `a` lies beside it, for `a_brute.py`.
pub fn brute_force_of(path: &Path) -> Option<String> {
    let stem = files::stem(path);
    let found = BRUTE_FORCE_NAME.captures(&stem)?;
    let is_beside = |rest: &regex::Match| {
        let sources = sources_in(path.parent().unwrap_or(path));
        sources.iter().any(|it| files::stem(it).eq_ignore_ascii_case(rest.as_str()))
    };
    Some(found.get(1).or_else(|| found.get(2).filter(is_beside))?.as_str().to_owned())
}

/// The kind of tool that the name of `path` says it is.
pub fn tool(path: &Path) -> Option<&'static str> {
    let stem = files::stem(path).to_lowercase();
    let words: Vec<&str> =
        stem.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    let named = |(_, anywhere, whole): &&(_, &[&str], &[&str])| {
        whole.contains(&&*words.join("_")) || words.iter().any(|word| anywhere.contains(word))
    };
    TOOLS.iter().find(named).map(|(tool, ..)| *tool)
}

pub fn sources_in(dir: &Path) -> BTreeSet<PathBuf> {
    let paths = dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_source = |path: &PathBuf| {
        language::is_source(path)
            && !files::name(path).starts_with(['.', '_'])
            && !is_cargo_part(path)
    };
    paths.filter(is_source).collect()
}

/// Whether `path` is a Cargo project's build script, its library, or a module of its program.
pub fn is_cargo_part(path: &Path) -> bool {
    let dir = path.parent().unwrap_or(path);
    if path.extension().is_none_or(|it| it != "rs") {
        return false;
    }
    if !dir.ends_with("src") || !dir.with_file_name("Cargo.toml").is_file() {
        return path.ends_with("build.rs") && dir.join("Cargo.toml").is_file();
    }
    let declaration = format!("mod {};", files::stem(path));
    let declares =
        |root: &&str| text::lossy(&files::head(&dir.join(root), 1 << 20)).contains(&declaration);
    path.ends_with("lib.rs") || ["main.rs", "lib.rs"].iter().any(declares)
}

pub fn is_solution(path: &Path) -> bool {
    tool(path).is_none() && brute_force_of(path).is_none()
}
