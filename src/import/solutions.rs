//! What the solutions that come with a page say of the function to call.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use heck::ToLowerCamelCase;

use super::page::{self, FunctionHints, ProblemPage, Prototype};
use crate::language::function::{Definition, Receiver, likely_entries, outline, plain_name};
use crate::language::{self, Language};
use crate::text;

/// Of a page's own listings, those that are looked at.
const MAX_LISTINGS: usize = 8;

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

    fn source(&self) -> Option<(&'static dyn Language, String)> {
        let extension = self.path.extension()?.to_str()?;
        let language =
            language::BUILT_IN.iter().find(|it| it.about().extensions.contains(&extension))?;
        Some((*language, text::lossy(&self.bytes)))
    }
}

/// With no `files`, the listings in the page's `text` are taken for solutions.
pub fn hints(
    problem: &str,
    page: &ProblemPage,
    text: &str,
    files: &[SolutionFile],
    given: Option<&str>,
) -> FunctionHints {
    let mut hints = FunctionHints {
        name: given.map(str::to_owned),
        is_given: given.is_some(),
        fallback: function_name(problem),
        prototypes: Vec::new(),
    };
    let Some(count) = page.argument_count() else { return hints };
    let mut sources: Vec<_> = files.iter().filter_map(SolutionFile::source).collect();
    if files.is_empty() {
        let listings = page::listings(text).into_iter();
        sources.extend(
            listings
                .filter_map(|(name, code)| Some((language::named(name)?, code.to_owned())))
                .take(MAX_LISTINGS),
        );
    }
    let mut entries: Vec<String> = Vec::new();
    for (language, source) in &sources {
        let Some(dialect) = language.dialect() else { continue };
        entries.extend(likely_entries(dialect, source, Some(count)).into_iter().map(|it| it.name));
        hints.prototypes.extend(outline(dialect, source).iter().map(prototype));
    }
    // The one that most sources define, as it is spelled in camelCase.
    let votes =
        |name: &str| entries.iter().filter(|other| plain_name(other) == plain_name(name)).count();
    let best = entries.iter().rev().max_by_key(|name| (votes(name), !name.contains('_')));
    hints.name = hints.name.or(best.cloned());
    hints
}

fn prototype(function: &Definition) -> Prototype {
    let class = function.class().filter(|_| function.receiver == Receiver::NewObject);
    Prototype {
        name: class.unwrap_or(&function.name).to_owned(),
        parameters: function
            .parameters
            .iter()
            .map(|it| (it.name.clone(), it.stated_type()))
            .collect(),
        result: function.stated_result(),
        returns_nothing: !function.returns_value,
        takes_other_node: function
            .parameters
            .iter()
            .any(|it| it.type_text.contains("Node") && it.stated_type().is_none()),
    }
}

/// `twoSum` for `1-two-sum`.
fn function_name(problem: &str) -> String {
    let ascii = problem.replace(|c: char| !c.is_ascii_alphanumeric(), " ");
    let name = ascii.trim_start_matches(|c: char| !c.is_alphabetic()).to_lower_camel_case();
    if name.is_empty() { "solve".to_owned() } else { name }
}
