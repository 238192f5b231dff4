//! The one form in which every layout reaches the rest of the harness.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobSet;

use super::unsupported::UnsupportedLayout;
use super::{CaseHome, GeneratorCall, GeneratorScript, LanguageSettings, ScoreGroup, ScoreRule};
use crate::compare::Comparison;
use crate::spec::{Condition, Spec};
use crate::verdict::Verdict;

/// The time and memory limits that can be set.
pub const SECONDS: RangeInclusive<f64> = 0.001..=3600.0;
pub const MEBIBYTES: RangeInclusive<i64> = 1..=1 << 20;
/// The most bytes in an input or an answer.
pub const MAX_CASE: u64 = 4 << 30;

/// All paths in a problem are absolute.
pub struct Problem {
    pub name: String,
    /// What selects this problem on a command line; `None` for the current folder.
    pub argument: Option<String>,
    /// Where cases were looked for.
    pub cases_dir: PathBuf,
    /// Where variants were looked for. Variant names are relative to it.
    pub solutions_dir: PathBuf,
    /// Folders that hold answers and settings: solutions cannot read them, and `--watch` watches them.
    pub private_dirs: Vec<PathBuf>,
    /// In the order in which they run and print.
    pub cases: Vec<Case>,
    /// Those of `cases` whose files have to be generated before they can be read.
    pub unmade: Unmade,
    /// Where new cases are saved.
    pub home: CaseHome,
    /// Brute forces, then other trusted variants, then known-bad ones.
    pub variants: Vec<Variant>,
    pub spec: Option<Spec>,
    /// Where `input.spec` is or would be.
    pub spec_path: PathBuf,
    /// How inputs that are not stored cases are judged.
    pub rules: Arc<Rules>,
    pub checker: Option<Helper>,
    pub interactor: Option<Helper>,
    /// An input is valid only if all of these accept it.
    pub validators: Vec<InputValidator>,
    /// Where `stress` gets its inputs, if not from the spec.
    pub generators: Option<GeneratorScript>,
    /// For each run of a checker, interactor, validator or generator.
    pub tool_limits: Limits,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Set where no time limit is given; each variant's `limits.time` is then only a ceiling.
    pub derived_time: Option<DerivedTime>,
    /// Set where a `time_limit_exceeded` variant must overshoot the limit by this factor.
    pub tle_margin: Option<f64>,
    /// Set where the time limit should be this many times the slowest run that must fit.
    pub accepted_margin: Option<f64>,
    /// Whether standard error counts against the output limit.
    pub counts_stderr: bool,
    /// Whether to show a verdict for each group of cases.
    pub scored: bool,
    pub scoring: Option<ScoreGroup>,
    pub languages: Vec<Arc<LanguageSettings>>,
    /// Things that were passed over or are not supported, for the user to read once.
    pub notices: Vec<String>,
    pub kind: ProblemKind,
}

/// How a problem is kept on disk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    /// `cases/<problem>/` and `solutions/<problem>/`.
    Workspace,
    /// A contestant's folder: sources beside tests.
    Folder,
    Icpc,
    Polygon,
    LibraryChecker,
    /// It is refused when it is loaded.
    Unsupported(&'static UnsupportedLayout),
}

pub struct Case {
    pub name: String,
    pub input: Stored,
    pub answer: Option<Stored>,
    pub rules: Arc<Rules>,
}

/// A case's input or answer.
#[derive(Clone)]
pub struct Stored {
    pub path: PathBuf,
    /// The text itself, where `path` is another tool's file that holds several cases.
    pub inline: Option<String>,
}

impl Stored {
    pub fn file(path: PathBuf) -> Self {
        Self { path, inline: None }
    }
}

/// The tests that a package describes but does not hold.
#[derive(Default)]
pub struct Unmade {
    pub cases: Vec<UnmadeCase>,
    pub generators: Vec<Source>,
    /// The solution whose outputs are the answers, or why it cannot be run.
    pub model: Option<Result<Source, String>>,
}

/// A case that lacks its answer.
pub struct UnmadeCase {
    /// Its place in the problem's `cases`.
    pub case: usize,
    /// What makes its input, if that is lacking too.
    pub input: Option<GeneratorCall>,
}

/// The settings that may differ from one group of cases to the next.
#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub comparison: Comparison,
    /// Extra arguments for the checker or interactor.
    pub checker_args: Vec<String>,
    /// Extra arguments for each of the problem's `validators`; may be shorter than that list.
    pub validator_args: Vec<Vec<String>>,
    /// The points by which a testlib checker accepts an output in full, where it gives points.
    pub full_credit: Option<f64>,
}

/// A program's source: one file, or a folder of files.
#[derive(Debug, Clone)]
pub struct Source {
    /// The file or folder as the user knows it.
    pub path: PathBuf,
    /// The files to compile, the entry point first.
    pub files: Vec<PathBuf>,
    /// A folder whose files count as lying beside the program's own: a package's `include/`.
    pub included: Option<PathBuf>,
    pub language: Arc<LanguageSettings>,
    /// Files that it finds in its working folder, with their names there.
    pub data_files: Vec<(PathBuf, PathBuf)>,
    /// What is built in place of the entry file's text, which stays as it is on disk.
    pub replaced: Option<Arc<str>>,
}

impl Source {
    pub fn new(path: &Path, files: Vec<PathBuf>, language: Arc<LanguageSettings>) -> Self {
        Self {
            path: path.to_owned(),
            files,
            included: None,
            language,
            data_files: Vec::new(),
            replaced: None,
        }
    }

    /// This program with `text` in its entry file.
    pub fn with_text(&self, text: &str) -> Self {
        Self { replaced: Some(text.into()), ..self.clone() }
    }

    /// The folder of the program's own files.
    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|_| !self.path.is_dir()).unwrap_or(&self.path)
    }

    /// Where `file` lies, as the program sees it.
    pub fn place_of(&self, file: &Path) -> PathBuf {
        let inner = self.included.as_ref().and_then(|folder| file.strip_prefix(folder).ok());
        inner.map_or_else(|| file.to_owned(), |inner| self.folder().join(inner))
    }
}

pub struct Variant {
    pub name: String,
    /// Why it cannot be run at all (`Python 2 is not supported`), if so.
    pub source: Result<Source, String>,
    pub role: Role,
    /// What its folder says of it. All must hold.
    pub expectations: Vec<Expectation>,
    pub limits: Limits,
    /// It is given only inputs where this holds.
    pub small: Option<Condition>,
    /// Whether the command line asks about it. One that is not may still supply the reference.
    pub selected: bool,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    BruteForce,
    Solution,
    KnownBad,
}

#[derive(Debug, Clone)]
pub struct Expectation {
    /// The names of the cases that this covers; `None` for all.
    pub cases: Option<GlobSet>,
    /// Every decided verdict must be one of these.
    pub permitted: Vec<Verdict>,
    /// Unless this is empty, some case must give one of these.
    pub required: Vec<Verdict>,
    /// Whether a derived time limit must leave room for the runs that this covers.
    pub bounds_time: bool,
    pub score: Option<ScoreRule>,
}

impl Expectation {
    pub fn covers(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|cases| cases.is_match(case))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    /// CPU seconds.
    pub time: f64,
    pub memory_mib: u64,
    pub output_mib: u64,
}

/// The time limit is the slowest run that bounds it, times `multiplier`, rounded up to `resolution`.
#[derive(Debug, Clone, Copy)]
pub struct DerivedTime {
    pub multiplier: f64,
    pub resolution: f64,
}

/// A checker or interactor.
pub struct Helper {
    pub source: Source,
    pub style: HelperStyle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HelperStyle {
    Testlib,
    Icpc,
}

impl HelperStyle {
    /// The exit code by which a program of this style accepts.
    pub fn accepting_code(self) -> i32 {
        match self {
            Self::Testlib => 0,
            Self::Icpc => 42,
        }
    }
}

/// A program that reads an input from standard input, and says whether it is valid.
#[derive(Debug, Clone)]
pub struct InputValidator {
    pub source: Source,
    /// Any other ending refuses the input.
    pub accepting_code: i32,
    /// Its place in the problem's `validators`.
    place: usize,
}

impl InputValidator {
    /// Its arguments for an input that is judged by `rules`.
    pub fn arguments<'a>(&self, rules: &'a Rules) -> &'a [String] {
        rules.validator_args.get(self.place).map_or(&[], Vec::as_slice)
    }
}

impl Problem {
    pub(super) fn add_validator(&mut self, Helper { source, style }: Helper) {
        let (accepting_code, place) = (style.accepting_code(), self.validators.len());
        self.validators.push(InputValidator { source, accepting_code, place });
    }

    /// The checker, interactor, validators and generators.
    pub fn tool_sources(&self) -> impl Iterator<Item = &Source> {
        let helpers = self.checker.iter().chain(&self.interactor).map(|it| &it.source);
        let validators = self.validators.iter().map(|it| &it.source);
        let generators = self.generators.iter().flat_map(|it| &it.programs);
        helpers.chain(validators).chain(generators).chain(&self.unmade.generators)
    }
}
