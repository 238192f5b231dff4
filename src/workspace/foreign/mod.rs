//! What contestants' other tools leave in a folder: files of several cases each, and limits.

mod atcoder_tools;
mod cargo_compete;
mod cph;
mod fast_olympic;
mod leetgo;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use cph::cph_cases;

use super::files::{self, ListedFile};
use super::{Limits, MEBIBYTES, SECONDS};
use crate::compare::Comparison;
use crate::spec::Spec;
use crate::text;

/// A case that lies within another tool's file.
pub struct EmbeddedCase {
    pub input: String,
    pub answer: Option<String>,
}

/// How another tool was told to judge. `problem.toml` overrides it.
#[derive(Debug, Clone, Copy, Default)]
pub struct ForeignSettings {
    pub seconds: Option<f64>,
    pub memory_mib: Option<u64>,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

impl ForeignSettings {
    /// These, with `other`'s where they have none.
    pub fn or(self, other: Self) -> Self {
        Self {
            seconds: self.seconds.or(other.seconds),
            memory_mib: self.memory_mib.or(other.memory_mib),
            absolute_tolerance: self.absolute_tolerance.or(other.absolute_tolerance),
            relative_tolerance: self.relative_tolerance.or(other.relative_tolerance),
        }
    }

    /// Tools store 0 for a limit that the problem's page did not give.
    pub fn limits(self, base: Limits) -> Limits {
        let memory_mib = self.memory_mib.filter(|mib| MEBIBYTES.contains(&mib.cast_signed()));
        Limits {
            time: self.seconds.filter(|seconds| SECONDS.contains(seconds)).unwrap_or(base.time),
            memory_mib: memory_mib.unwrap_or(base.memory_mib),
            ..base
        }
    }

    pub fn set_tolerances(self, comparison: &mut Comparison) {
        let given = [self.absolute_tolerance, self.relative_tolerance];
        let given = given.map(|it| it.filter(|tolerance| (0.0..=1.0).contains(tolerance)));
        if given != [None; 2] {
            [comparison.absolute_tolerance, comparison.relative_tolerance] = given;
        }
    }
}

#[derive(Default)]
pub struct ForeignTests {
    pub cases: Vec<EmbeddedCase>,
    pub settings: ForeignSettings,
    pub notices: Vec<String>,
}

/// Reads a file's text, given what to call the file and the problem's spec.
type ForeignReader = fn(&str, &str, Option<&Spec>) -> Result<ForeignTests>;

pub struct ForeignFile {
    pub path: PathBuf,
    /// Its cases are named `GROUP/1`, `GROUP/2` and so on.
    pub group: String,
    /// The stem of the source that it was kept for, if it is for one.
    pub source: Option<String>,
    parse: ForeignReader,
}

impl ForeignFile {
    pub fn read(&self, spec: Option<&Spec>) -> Result<ForeignTests> {
        (self.parse)(&text::read(&self.path)?, &text::shown(&self.path), spec)
    }

    /// A file that was kept for the source whose file is named `source`.
    fn of_source(path: &Path, source: &str, parse: ForeignReader) -> Self {
        let stem = files::stem(Path::new(source));
        Self { path: path.to_owned(), group: source.to_owned(), source: Some(stem), parse }
    }
}

/// The other tools' files of the folder `dir`, in which `listed` lie.
pub fn find(dir: &Path, listed: &[ListedFile]) -> Vec<ForeignFile> {
    let kinds = [leetgo::find, fast_olympic::find, cargo_compete::find, atcoder_tools::find];
    let others = listed.iter().filter_map(|file| kinds.iter().find_map(|find| find(file)));
    cph::find(dir).into_iter().chain(others).collect()
}

/// An editor keeps an empty box for a test or an answer that is not yet typed.
fn typed_case(input: &str, answer: &str) -> Option<EmbeddedCase> {
    let typed = |text: &str| (!text.trim().is_empty()).then(|| text::lossy(text.as_bytes()));
    let (input, answer) = (typed(input), typed(answer));
    (input.is_some() || answer.is_some())
        .then(|| EmbeddedCase { input: input.unwrap_or_default(), answer })
}

/// Says that `origin` asks for a checker or an interactor, which only `problem.toml` can name.
fn needs_helper(origin: &str, helper: &str) -> String {
    format!(
        "{origin} calls for its own {helper}; to judge with one, set `{helper}` in problem.toml"
    )
}
