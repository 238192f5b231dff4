//! What came of running every variant on every case.

use std::path::PathBuf;
use std::time::Duration;

use super::growth::Growth;
use crate::judge::{Failure, Group, Preview, Status};
use crate::verdict::Verdict;
use crate::workspace::{Credit, Expectation, Limits, Role, Score};

#[derive(Default)]
pub struct SuiteReport {
    pub name: String,
    /// What selects the problem on a command line, if anything is needed.
    pub argument: Option<String>,
    pub variants: Vec<VariantReport>,
    pub cases: Vec<CaseReport>,
    /// Whether `--case` left some cases out, so that a known-bad variant need not be caught.
    pub is_partial: bool,
    pub is_scored: bool,
    pub has_spec: bool,
    /// The promises of the statement that the spec says it lacks.
    pub unread: Vec<String>,
    /// The spec's bounds that no case reaches, where that was asked for.
    pub unreached: Vec<String>,
    /// Timings on generated inputs, where they were asked for. They change no standing.
    pub growth: Option<Growth>,
    /// Why the problem could not be judged, if it could not.
    pub error: Option<String>,
}

pub struct VariantReport {
    pub name: String,
    pub path: Option<PathBuf>,
    pub role: Role,
    pub expectations: Vec<Expectation>,
    pub limits: Limits,
    /// The compiler's complaint, made printable.
    pub compile_error: Option<String>,
    /// Why it could not be run at all.
    pub skipped: Option<String>,
    /// What the compiler warned of, made printable.
    pub warnings: Option<String>,
    /// For each group, and the whole score last. Empty where none can be given.
    pub scores: Vec<Score>,
}

pub struct CaseReport {
    pub name: String,
    pub input_path: PathBuf,
    pub answer_path: Option<PathBuf>,
    /// One for each variant.
    pub cells: Vec<Cell>,
    /// Empty unless outputs differ. Those who are right, if any, come first.
    pub groups: Vec<Group>,
    pub is_dispute: bool,
    pub is_checked: bool,
    /// Whether it has no answer, and every variant printed nothing.
    pub is_silent: bool,
    /// Whether its line breaks are not where the spec has them.
    pub has_other_lines: bool,
    pub suspects_answer: bool,
    /// Kept for the first cases, and for those with a kept failure or diff.
    pub preview: Option<Box<Preview>>,
}

pub struct Cell {
    pub verdict: Verdict,
    pub cpu: Duration,
    pub memory_kib: u64,
    pub cached: bool,
    /// The `TLE` or `MLE` of a brute force, whose verdict is `SKIP`.
    pub excused: Option<Verdict>,
    pub credit: Option<Credit>,
    /// Whether it passes only without the stored input's stray blank lines and spaces.
    pub needs_tidying: bool,
    /// Kept for each variant's first failures only, so that memory stays bounded.
    pub failure: Option<Box<Failure>>,
}

/// Whether a variant did what its folder says.
#[derive(Debug, Clone, PartialEq)]
pub enum Standing {
    AsExpected,
    /// Nothing about it was decided, or not the cases that would show what it must do.
    Unjudged,
    /// It has a verdict that its folder does not permit, or a score that the package does not.
    Failed,
    /// No case gave it any of these verdicts, as its folder requires.
    NotCaught(Vec<Verdict>),
}

/// What the runs of one variant took.
pub struct Cost {
    pub runs: usize,
    pub total: Duration,
    pub slowest: Duration,
    pub memory_kib: u64,
}

impl CaseReport {
    /// For choosing the case that is easiest to read; one without a preview comes last.
    pub fn length(&self) -> u64 {
        self.preview.as_ref().map_or(u64::MAX, |preview| preview.total_bytes)
    }
}

impl Cell {
    pub fn has_run(&self) -> bool {
        self.memory_kib > 0
    }

    pub(super) fn own_verdict(&self) -> Verdict {
        self.excused.unwrap_or(self.verdict)
    }
}

impl VariantReport {
    fn expectations_on<'a>(&'a self, case: &'a str) -> impl Iterator<Item = &'a Expectation> {
        self.expectations.iter().filter(move |it| it.covers(case))
    }

    /// Whether it should be right, and does not even compile.
    fn is_broken(&self) -> bool {
        self.compile_error.is_some() && self.role != Role::KnownBad
    }

    pub fn is_unexpected(&self, case: &str, verdict: Verdict) -> bool {
        verdict.is_decided()
            && self.expectations_on(case).any(|it| !it.permitted.contains(&verdict))
    }
}

impl SuiteReport {
    pub fn unjudged(name: &str, error: String) -> Self {
        Self { name: name.to_owned(), error: Some(error), ..Self::default() }
    }

    /// The cells of the variant at `index`, with their cases.
    pub fn column(&self, index: usize) -> impl Iterator<Item = (&CaseReport, &Cell)> + Clone {
        self.cases.iter().map(move |case| (case, &case.cells[index]))
    }

    pub fn cost(&self, index: usize) -> Option<Cost> {
        let ran = self.column(index).map(|(_, cell)| cell).filter(|cell| cell.has_run());
        Some(Cost {
            runs: ran.clone().count(),
            total: ran.clone().map(|cell| cell.cpu).sum(),
            slowest: ran.clone().map(|cell| cell.cpu).max()?,
            memory_kib: ran.map(|cell| cell.memory_kib).max()?,
        })
    }

    /// The runs that gave the variant at `index` this verdict against expectation and through its
    /// own fault. The one that shows it best comes first.
    pub fn faults(&self, index: usize, verdict: Verdict) -> Vec<(&CaseReport, &Cell)> {
        let is_fault = |(case, cell): &(&CaseReport, &Cell)| {
            cell.verdict == verdict
                && self.variants[index].is_unexpected(&case.name, verdict)
                && !(case.suspects_answer && verdict == Verdict::Wa)
        };
        let mut faults: Vec<_> = self.column(index).filter(is_fault).collect();
        let clarity =
            |place: &usize| (faults[*place].1.failure.is_none(), faults[*place].0.length());
        if let Some(best) = (0..faults.len()).min_by_key(clarity) {
            faults[..=best].rotate_right(1);
        }
        faults
    }

    /// The gravest verdict of the variant at `index` on `cases`, and whether it is unexpected.
    pub fn worst(&self, index: usize, cases: &[CaseReport]) -> (Verdict, bool) {
        let verdicts = cases.iter().map(|case| {
            let verdict = case.cells[index].verdict;
            (verdict, self.variants[index].is_unexpected(&case.name, verdict))
        });
        let gravity = |&(verdict, is_unexpected): &(Verdict, bool)| {
            (
                is_unexpected,
                verdict.is_failure(),
                verdict == Verdict::Unchecked,
                verdict == Verdict::Ac,
            )
        };
        verdicts.max_by_key(gravity).unwrap_or((Verdict::Skip, false))
    }

    pub fn standing(&self, index: usize) -> Standing {
        let (variant, column) = (&self.variants[index], self.column(index));
        if column.clone().any(|(case, cell)| variant.is_unexpected(&case.name, cell.verdict))
            || (self.cases.is_empty() && variant.is_broken())
            || self.score_complaint(index).is_some()
        {
            return Standing::Failed;
        }
        let is_met = |it: &&Expectation| {
            it.required.is_empty()
                || column.clone().any(|(case, cell)| {
                    it.covers(&case.name) && it.required.contains(&cell.own_verdict())
                })
        };
        match variant.expectations.iter().find(|it| !is_met(it)) {
            Some(unmet) if !self.is_partial && variant.skipped.is_none() => {
                Standing::NotCaught(unmet.required.clone())
            }
            Some(_) => Standing::Unjudged,
            None if variant.scores.is_empty()
                && variant.expectations.iter().any(|it| it.score.is_some()) =>
            {
                Standing::Unjudged
            }
            _ if column.clone().any(|(_, cell)| cell.verdict.is_decided()) => Standing::AsExpected,
            _ => Standing::Unjudged,
        }
    }

    /// The variants that ran, in sets within which no two differ on any case.
    pub fn agreement(&self) -> Vec<Vec<usize>> {
        let has_run = |cell: &Cell| !matches!(cell.verdict, Verdict::Skip | Verdict::Ce);
        let agree = |a: usize, b: usize| {
            let mut shared = self
                .cases
                .iter()
                .filter(|case| has_run(&case.cells[a]) && has_run(&case.cells[b]))
                .peekable();
            let stance = |case: &CaseReport, index: usize| {
                let group = case
                    .groups
                    .iter()
                    .position(|group| group.variants.contains(&self.variants[index].name));
                (group, Some(case.cells[index].verdict).filter(|verdict| verdict.is_failure()))
            };
            shared.peek().is_some() && shared.all(|case| stance(case, a) == stance(case, b))
        };
        // Those that pass most cases found the sets, so that a brute force joins the right ones.
        let mut order: Vec<_> = (0..self.variants.len())
            .filter(|index| self.column(*index).any(|(_, cell)| has_run(cell)))
            .collect();
        order.sort_by_cached_key(|index| {
            self.column(*index).filter(|(_, cell)| cell.verdict != Verdict::Ac).count()
        });
        let mut sets: Vec<Vec<usize>> = Vec::new();
        for index in order {
            match sets.iter_mut().find(|set| set.iter().all(|other| agree(index, *other))) {
                Some(set) => set.push(index),
                None => sets.push(vec![index]),
            }
        }
        sets.iter_mut().for_each(|set| set.sort_unstable());
        sets
    }

    pub fn unchecked_cases(&self) -> impl Iterator<Item = &CaseReport> {
        self.cases.iter().filter(|case| !case.is_checked)
    }

    /// Why the problem could not be judged, if it could not.
    pub(super) fn obstacle(&self, strict: bool) -> Option<String> {
        let unchecked = self.unchecked_cases().count();
        if let Some(variant) =
            self.variants.iter().find(|variant| strict && variant.skipped.is_some())
        {
            Some(format!("{} could not be run (--strict)", variant.name))
        } else if self.variants.iter().any(VariantReport::is_broken) {
            None
        } else if self.variants.iter().all(|variant| variant.skipped.is_some()) {
            Some("nothing was compared: no variant could be run".to_owned())
        } else if unchecked > 0 && unchecked == self.cases.len() {
            Some(
                "nothing was compared: add answer files, a brute force or a second variant"
                    .to_owned(),
            )
        } else if !self.cases.is_empty() && self.cases.iter().all(|case| case.is_silent) {
            Some(
                "nothing was compared: no variant printed anything, and no case has an answer"
                    .to_owned(),
            )
        } else {
            self.unchecked_cases()
                .next()
                .filter(|_| strict)
                .map(|case| format!("nothing checks the case {} (--strict)", case.name))
        }
    }

    pub fn status(&self) -> Status {
        let has_failed =
            |index| matches!(self.standing(index), Standing::Failed | Standing::NotCaught(_));
        if self.error.is_some() {
            Status::CouldNotJudge
        } else if (0..self.variants.len()).any(has_failed)
            || self.cases.iter().any(|case| case.is_dispute)
        {
            Status::Failed
        } else {
            Status::Passed
        }
    }
}
