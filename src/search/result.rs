//! What came of a search, and whether that is a pass.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use super::hunt::StageReport;
use super::position::Shard;
use crate::judge::{Blame, Status};
use crate::language::LaneKind;
use crate::workspace::Role;

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[default]
    Exhaust,
    Stress,
    Shrink,
    Hunt,
}

#[derive(Debug, Default)]
pub struct SearchReport {
    pub name: String,
    /// What selects the problem on a command line, if anything is needed.
    pub argument: Option<String>,
    pub method: Method,
    pub checked: u64,
    pub unchecked: u64,
    pub scope: Scope,
    pub variants: Vec<SearchedVariant>,
    pub findings: Vec<Finding>,
    /// Empty but in a hunt.
    pub stages: Vec<StageReport>,
    pub end: End,
    pub elapsed: Option<Duration>,
    /// Why the problem could not be judged, if it could not.
    pub error: Option<String>,
    /// Which shard this is, and what `merge` needs of it.
    pub shard: Option<(Shard, serde_json::Value)>,
}

/// Why a search stopped.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum End {
    #[default]
    Finished,
    NothingToCompare,
    OutOfTime,
    TooLarge,
    Interrupted,
}

#[derive(Debug, Clone, Default)]
pub struct Scope {
    /// In `exhaust`, the size up to which every input was run.
    pub max_size: Option<u64>,
    pub cuts: Vec<String>,
    /// False where no valid input is as small as `max_size`.
    pub has_finished_a_size: bool,
    /// Whether no larger input exists.
    pub whole_space: bool,
    /// The size of the smallest input that had no second opinion.
    pub unchecked_from: Option<u64>,
    pub filter: Option<String>,
    pub seed: Option<u64>,
    /// Inputs that a validator or the spec's promise refused, which are not counted otherwise.
    pub refused: u64,
    /// What the spec promises of a function's result.
    pub promise: Option<String>,
    /// How many different inputs a generator printed, if it kept repeating itself.
    pub distinct: Option<u64>,
    /// The statement's constraints that the spec lacks.
    pub unread: Vec<String>,
    /// A variant that was still on an input well after the time had run out.
    pub unfinished: Option<String>,
    pub outputs: Outputs,
    /// The function that the spec calls, if no variant has it.
    pub missing_function: Option<String>,
}

/// What was printed on the checked inputs. Agreement on one constant shows little.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outputs {
    #[default]
    None,
    Always(String),
    Varied,
}

impl Outputs {
    const LONGEST: usize = 200;

    pub fn add(&mut self, output: &[u8]) {
        let output = output.trim_ascii();
        match self {
            Self::Always(always) if always.as_bytes() == output => {}
            Self::None if output.len() <= Self::LONGEST => {
                *self = Self::Always(String::from_utf8_lossy(output).into_owned());
            }
            _ => *self = Self::Varied,
        }
    }

    pub fn join(&mut self, other: &Self) {
        match other {
            Self::None => {}
            Self::Always(output) => self.add(output.as_bytes()),
            Self::Varied => *self = Self::Varied,
        }
    }
}

#[derive(Debug, Clone)]
pub struct SearchedVariant {
    pub variant: String,
    pub role: Role,
    /// `None` if it was not run.
    pub lane: Option<LaneKind>,
    pub failures: u64,
    /// Whether it only joined to be the reference for those that `-s` chose.
    pub reference_only: bool,
    pub skipped: Option<String>,
    pub compile_error: Option<String>,
    /// On how many inputs its run was judged, or judged others. Shards of the first format do not say.
    pub compared: Option<u64>,
    /// In `exhaust`, the size up to which it was compared on every input, and right.
    pub max_size: Option<u64>,
    /// Whether it is a brute force that ran out of time or memory on some input.
    pub has_given_up: bool,
}

impl SearchReport {
    pub fn is_complete(&self) -> bool {
        self.end == End::Finished && !self.variants.is_empty()
    }

    pub fn finding_for(&self, variant: &SearchedVariant) -> Option<&Finding> {
        self.findings.iter().find(|it| it.variant.as_ref() == Some(&variant.variant))
    }

    pub fn is_disputed(&self) -> bool {
        self.findings.iter().any(|finding| finding.blame == Blame::Dispute)
    }

    /// Whether `finding` is news: a dispute, or a failure of a variant that should be right.
    pub fn is_unexpected(&self, finding: &Finding) -> bool {
        finding.blame.variant().is_none_or(|index| self.variants[index].role != Role::KnownBad)
    }

    fn has_failed(&self) -> bool {
        let is_broken =
            |it: &SearchedVariant| it.compile_error.is_some() && it.role != Role::KnownBad;
        self.findings.iter().any(|finding| self.is_unexpected(finding))
            || self.variants.iter().any(is_broken)
    }

    /// Why the problem could not be judged, if it could not.
    pub fn obstacle(&self, strict: bool) -> Option<String> {
        if self.end == End::Interrupted {
            return Some("interrupted".to_owned());
        }
        let gap = self.gap().filter(|_| strict).map(|gap| format!("{gap} (--strict)"));
        gap.or_else(|| self.lack_of_evidence().filter(|_| !self.has_failed()))
    }

    /// What `--strict` does not let pass.
    fn gap(&self) -> Option<String> {
        if let Some(variant) = self.variants.iter().find(|variant| variant.skipped.is_some()) {
            Some(format!("{} could not be run", variant.variant))
        } else if self.unchecked > 0 {
            Some(format!("{} inputs had no second opinion", self.unchecked))
        } else {
            self.scope
                .unfinished
                .as_ref()
                .map(|it| format!("{it} had not finished an input when the time ran out"))
        }
    }

    /// Why a search that found nothing is no pass.
    fn lack_of_evidence(&self) -> Option<String> {
        // Whatever a shard's share lacks, another's may have.
        if self.shard.is_some() && (self.checked > 0 || self.is_complete() && self.unchecked == 0) {
            return None;
        }
        let mut idle =
            self.variants.iter().filter(|it| it.lane.is_some() && it.compared == Some(0));
        if let Some(brute) = idle.clone().find(|it| it.has_given_up) {
            return Some(format!(
                "nothing was learnt from the brute force {}: it finished no input; mend it, or set `small` or a \
                 larger time_limit in problem.toml",
                brute.variant
            ));
        }
        if self.checked == 0 {
            return Some(format!("nothing was compared: {}", self.why_none_was_checked()));
        }
        let why = match (&self.scope.outputs, &self.scope.missing_function) {
            _ if self.method == Method::Shrink => return None,
            _ if self.scope.distinct == Some(1) => {
                "the generator printed the same input for every seed; seed it with its last argument".to_owned()
            }
            (Outputs::Always(_), Some(function)) if self.has_seen_enough() => format!(
                "no variant defines {function}, and all print the same for every input; rename the function, \
                 or change the `call` line in input.spec"
            ),
            (Outputs::Always(output), _) if output.is_empty() => {
                "no variant printed anything on any input; does each call its main function?".to_owned()
            }
            _ => {
                let idle = idle.find(|it| it.role == Role::Solution && !it.reference_only)?;
                return Some(format!(
                    "nothing was learnt of {}: it was compared on no input; widen `small`",
                    idle.variant
                ));
            }
        };
        Some(format!("nothing was learnt: {why}"))
    }

    /// Whether one output for all inputs is more than the luck of a few.
    fn has_seen_enough(&self) -> bool {
        const ENOUGH: u64 = 20;
        self.findings.is_empty() && self.checked >= if self.scope.whole_space { 2 } else { ENOUGH }
    }

    fn why_none_was_checked(&self) -> &'static str {
        match (self.unchecked, self.end) {
            _ if self.variants.iter().all(|it| it.lane.is_none()) => "no variant could be run",
            (0, _) if self.scope.refused > 0 && self.scope.promise.is_some() => {
                "every input was dropped; check the promise about `result` in input.spec"
            }
            (0, _) if self.scope.refused > 0 => "the validator refused every input",
            (0, End::Finished) => {
                "no valid input is within the scope; raise --max-size or loosen --where"
            }
            (0, End::TooLarge) => {
                "the smallest inputs are already too many to count; try `dissent stress`"
            }
            (0, _) => "the search ended before any input was done; raise --time",
            _ => "add a brute force or a second variant, or widen `small`",
        }
    }

    pub fn status(&self) -> Status {
        match (&self.error, self.has_failed()) {
            (Some(_), _) => Status::CouldNotJudge,
            (None, true) => Status::Failed,
            (None, false) => Status::Passed,
        }
    }
}
