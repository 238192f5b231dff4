//! What the solutions that come with a page say of the function to call.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use heck::ToLowerCamelCase;

use super::page::{FunctionHints, ProblemPage};
use crate::{language, text};

pub struct SolutionFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl SolutionFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes =
            std::fs::read(path).with_context(|| format!("cannot read {}", text::shown(path)))?;
        Ok(Self { path: path.to_owned(), bytes })
    }
}

pub fn hints(
    problem: &str,
    _page: &ProblemPage,
    _text: &str,
    files: &[SolutionFile],
    given: Option<&str>,
) -> FunctionHints {
    let sources: Vec<_> = files.iter().map(|it| language::source_text(&it.bytes)).collect();
    let name = given.map(str::to_owned).or_else(|| super::function::guess_function(&sources));
    FunctionHints { name, fallback: function_name(problem), prototypes: Vec::new() }
}

/// `twoSum` for `1-two-sum`.
fn function_name(problem: &str) -> String {
    let ascii = problem.replace(|c: char| !c.is_ascii_alphanumeric(), " ");
    let name = ascii.trim_start_matches(|c: char| !c.is_alphabetic()).to_lower_camel_case();
    if name.is_empty() { "solve".to_owned() } else { name }
}
