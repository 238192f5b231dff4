//! What came of a search. This is also the JSON that `merge` reads back.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::plan::{Position, Shard};
use crate::judge::{Diff, Group, Status};
use crate::language::LaneKind;
use crate::verdict::Verdict;
use crate::workspace::Role;

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[default]
    Exhaust,
    Stress,
    Shrink,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SearchReport {
    pub name: String,
    pub method: Method,
    pub checked: u64,
    pub unchecked: u64,
    pub complete: bool,
    pub scope: Scope,
    pub variants: Vec<Searched>,
    pub findings: Vec<Finding>,
    /// Why the problem could not be judged, if it could not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardRecord>,
    #[serde(skip)]
    pub end: End,
    #[serde(skip)]
    pub elapsed: Option<Duration>,
    /// What selects the problem on a command line, if anything is needed.
    #[serde(skip)]
    pub argument: Option<String>,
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

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Scope {
    /// In `exhaust`, the size up to which every input was run.
    pub max_size: Option<u64>,
    pub cuts: Vec<String>,
    /// False where no valid input is as small as `max_size`.
    #[serde(skip)]
    pub has_finished_a_size: bool,
    /// Whether no larger input exists.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_space: bool,
    /// The size of the smallest input that had no second opinion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unchecked_from: Option<u64>,
    #[serde(default, rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Searched {
    pub variant: String,
    pub role: Role,
    /// `None` if it was not run.
    pub lane: Option<LaneKind>,
    pub failures: u64,
    /// Whether it only joined to be the reference for those that `-s` chose.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reference_only: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compile_error: Option<String>,
    /// On how many inputs it was compared; a merged report does not know.
    #[serde(skip)]
    pub compared: Option<u64>,
}

/// A failure of one variant or, with no variant, a dispute. A fresh process has shown it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finding {
    pub variant: Option<String>,
    pub verdict: Verdict,
    /// `None` without a spec.
    pub size: Option<u64>,
    pub input: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub literal: Option<String>,
    /// The case that holds this input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved_as: Option<String>,
    #[serde(skip)]
    pub evidence: Evidence,
}

/// What a finding shows besides; it can differ from run to run, or is too much for JSON.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub position: Position,
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    /// The variant whose output is `expected`.
    pub reference: Option<String>,
    pub shrunk_from: Option<u64>,
    pub diff: Option<Diff>,
    pub stderr: String,
    pub transcript: Option<String>,
    pub grids: Vec<crate::spec::Grid>,
}

/// What `merge` needs of a shard, beyond its report.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ShardRecord {
    #[serde(flatten)]
    pub shard: Shard,
    /// The same in all shards of one search.
    pub search: String,
    pub counts_all: bool,
    pub interactive: bool,
    /// The first position that was not run; `None` if all were.
    pub stopped_before: Option<Position>,
    /// One for each finding.
    pub found_at: Vec<Position>,
    /// First and last position of each run of unchecked inputs.
    pub unchecked: Vec<[Position; 2]>,
    /// With `scope.where`, these let `merge` count the inputs before a position.
    pub spec: Option<String>,
    pub values: Option<usize>,
}

impl SearchReport {
    pub fn role_of(&self, finding: &Finding) -> Option<Role> {
        self.variants
            .iter()
            .find(|it| Some(&it.variant) == finding.variant.as_ref())
            .map(|it| it.role)
    }

    /// Whether `finding` is news: a dispute, or a failure of a variant that should be right.
    pub fn is_unexpected(&self, finding: &Finding) -> bool {
        self.role_of(finding) != Some(Role::KnownBad)
    }

    fn has_failed(&self) -> bool {
        let is_broken = |it: &Searched| it.compile_error.is_some() && it.role != Role::KnownBad;
        self.findings.iter().any(|finding| self.is_unexpected(finding))
            || self.variants.iter().any(is_broken)
    }

    /// Why the problem could not be judged, if it could not.
    pub fn obstacle(&self, strict: bool) -> Option<String> {
        // A shard's share of a small space can be empty.
        let is_idle_shard = self.shard.is_some() && self.complete && self.unchecked == 0;
        if self.end == End::Interrupted {
            Some("interrupted".to_owned())
        } else if let Some(variant) =
            self.variants.iter().find(|variant| strict && variant.skipped.is_some())
        {
            Some(format!("{} could not be run (--strict)", variant.variant))
        } else if strict && self.unchecked > 0 {
            Some(format!("{} inputs had no second opinion (--strict)", self.unchecked))
        } else if self.has_failed() {
            None
        } else if self.checked == 0 && !is_idle_shard {
            let why = match (self.unchecked, self.end) {
                _ if self.variants.iter().all(|variant| variant.lane.is_none()) => {
                    "no variant could be run"
                }
                (0, End::Finished) => {
                    "no valid input is within the scope; raise --max-size or loosen --where"
                }
                (0, End::TooLarge) => {
                    "the smallest inputs are already too many to count; try `dissent stress`"
                }
                (0, _) => "the search ended before any input was done; raise --time",
                _ => "add a brute force or a second variant, or widen `small`",
            };
            Some(format!("nothing was compared: {why}"))
        } else {
            None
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
