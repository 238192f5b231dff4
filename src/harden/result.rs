//! What hardening found.

use crate::judge::{Preview, Status};
use crate::verdict::Verdict;
use crate::workspace::Problem;

#[derive(Default)]
pub struct HardenReport {
    pub name: String,
    pub stored_cases: usize,
    /// The mutants by variant and line, and then the known-bad variants.
    pub targets: Vec<TargetReport>,
    pub new_cases: Vec<KillingCase>,
    /// Variants that took no part, and why.
    pub skipped: Vec<(String, String)>,
    /// How many new inputs every survivor was given; `None` where the problem cannot make any.
    pub searched: Option<u64>,
    /// Whether time ran out first, so that another run may find more.
    pub is_cut_short: bool,
    pub error: Option<String>,
}

/// A mutant or, with no change, a known-bad variant.
pub struct TargetReport {
    pub variant: String,
    pub change: Option<SourceChange>,
    pub fate: Fate,
}

#[derive(Debug, Clone)]
pub struct SourceChange {
    /// Both from 1; the column counts characters.
    pub line: usize,
    pub column: usize,
    /// The rest of its line, before and after.
    pub head: String,
    pub tail: String,
    pub from: String,
    pub to: String,
    /// Whether the same change is made in further places.
    pub is_everywhere: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// By a stored case.
    Killed,
    /// It fails only on a new input: the one at this place among the new cases.
    Missed(usize, Verdict),
    Survived,
    NotBuilt,
}

/// An input that no stored case has, with the reference's answer.
pub struct KillingCase {
    pub input: Vec<u8>,
    /// `None` where an interactor judges.
    pub answer: Option<Vec<u8>>,
    pub preview: Preview,
    pub saved_as: Option<String>,
}

impl HardenReport {
    pub(super) fn new(problem: &Problem) -> Self {
        Self { name: problem.name.clone(), stored_cases: problem.cases.len(), ..Self::default() }
    }

    pub(super) fn skip(&mut self, variant: &str, why: &str) {
        self.skipped.push((variant.to_owned(), why.to_owned()));
    }

    /// Why variants took no part, to end an error with.
    pub(super) fn reasons(&self) -> String {
        self.skipped.iter().map(|(variant, why)| format!("\n{variant}: {why}")).collect()
    }

    pub fn status(&self) -> Status {
        match (&self.error, self.new_cases.is_empty()) {
            (Some(_), _) => Status::CouldNotJudge,
            (None, true) => Status::Passed,
            (None, false) => Status::Failed,
        }
    }

    /// Those that the new case at `place` kills, each with its verdict.
    pub fn missed_until(&self, place: usize) -> impl Iterator<Item = (&TargetReport, Verdict)> {
        self.targets.iter().filter_map(move |target| match target.fate {
            Fate::Missed(case, verdict) if case == place => Some((target, verdict)),
            _ => None,
        })
    }
}

impl Fate {
    pub const WORDS: [&str; 4] = ["killed", "missed", "survived", "not_built"];

    pub fn word(self) -> &'static str {
        Self::WORDS[match self {
            Self::Killed => 0,
            Self::Missed(..) => 1,
            Self::Survived => 2,
            Self::NotBuilt => 3,
        }]
    }
}
