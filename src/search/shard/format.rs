//! The `shard` object of a JSON report. Users store it, so fields are only ever added.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::cache::Key;
use crate::judge::{Blame, Diff, Failure, Group};
use crate::search::commands::Goal;
use crate::search::finding::{Finding, Flakiness};
use crate::search::inputs::{Generated, InputSource};
use crate::search::marks::{Mark, MarkLog};
use crate::search::position::{Position, Shard};
use crate::search::result::{End, Outputs, SearchReport};
use crate::search::session::Search;
use crate::search::tally::Discovery;
use crate::spec::Grid;
use crate::verdict::Verdict;

/// A record with no number is of the first format.
pub const FORMAT: u64 = 2;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ShardRecord {
    #[serde(flatten)]
    pub shard: Shard,
    pub format: u64,
    /// The same in all shards of one search.
    pub search: String,
    pub counts_all: bool,
    pub interactive: bool,
    /// With `scope.where`, these let `merge` list the inputs again.
    pub spec: Option<String>,
    pub values: Option<usize>,
    pub max_size: Option<u64>,
    pub inputs: Option<u64>,
    /// Every position before this was run.
    pub reached: Position,
    pub is_finished: bool,
    pub log: MarkLog,
    pub discoveries: Vec<StoredDiscovery>,
    /// The findings that have no position.
    pub stateful: Vec<StoredFinding>,
    /// The brute forces that ran out of time or memory.
    pub given_up: Vec<usize>,
    pub outputs: Outputs,
    pub missing_function: Option<String>,
    /// Digests of a generator's inputs, if they were few.
    pub distinct: Option<BTreeSet<u64>>,
}

/// Here and in a finding, a blame is a variant's place, or null for a dispute.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredDiscovery {
    pub at: Position,
    pub blame: Option<usize>,
    pub findings: Vec<StoredFinding>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredFinding {
    pub blame: Option<usize>,
    verdict: Verdict,
    size: Option<u64>,
    input: String,
    literal: Option<String>,
    grids: Vec<Grid>,
    expected: Option<String>,
    reference: Option<String>,
    voters: Vec<String>,
    actual: Option<String>,
    groups: Vec<(Group, Option<Diff>)>,
    reason: String,
    diff: Option<Diff>,
    stderr: String,
    transcript: Option<String>,
    shrunk_from: Option<u64>,
    /// Failures, and runs.
    flaky: Option<(u64, u64)>,
    earlier_calls: Vec<String>,
    found_by: Option<String>,
    saved_as: Option<String>,
}

impl ShardRecord {
    pub fn new(shard: Shard, search: &Search, goal: Goal, end: End, stateful: &[Finding]) -> Self {
        let (problem, booked) = (search.judge.problem, &search.booked);
        let (values, max_size, inputs) = match goal {
            Goal::Exhaust { max_size, values, .. } => (values, max_size, None),
            Goal::Stress { count, .. } => (None, None, count),
        };
        Self {
            shard,
            format: FORMAT,
            search: identity(search).with_debug((shard.count, goal)).name(),
            counts_all: search.rules.counts_all,
            interactive: problem.interactor.is_some(),
            spec: problem.spec.as_ref().map(|spec| spec.source().to_owned()),
            values,
            max_size,
            inputs,
            reached: booked.reached,
            is_finished: end == End::Finished,
            log: booked.tally.log.clone().unwrap_or_default(),
            discoveries: booked.tally.discoveries.iter().map(StoredDiscovery::of).collect(),
            stateful: stateful.iter().map(StoredFinding::of).collect(),
            given_up: Vec::new(),
            outputs: booked.tally.outputs.clone(),
            missing_function: None,
            distinct: None,
        }
    }

    pub fn take_generators(&mut self, source: &Generated) {
        let digests: Vec<_> = source.programs.iter().map(|it| &it.program.digest).collect();
        let identity = source.identity();
        self.search = Key::new(&self.search).with_debug((digests, identity)).name();
        self.distinct = source.few_distinct();
    }

    /// The record as it goes into `report`, from which it takes the rest.
    pub fn attach(mut self, report: &SearchReport) -> Result<(Shard, serde_json::Value)> {
        self.given_up =
            (0..report.variants.len()).filter(|it| report.variants[*it].has_given_up).collect();
        self.missing_function.clone_from(&report.scope.missing_function);
        for stored in
            self.discoveries.iter_mut().flat_map(|it| &mut it.findings).chain(&mut self.stateful)
        {
            let same = report.findings.iter().find(|it| it.input == stored.input.as_bytes());
            stored.saved_as = same.and_then(|finding| finding.saved_as.clone());
        }
        Ok((self.shard, serde_json::to_value(&self)?))
    }

    /// Whether all that points to one of `variants` variants does.
    pub fn is_sound(&self, variants: usize) -> bool {
        let findings = self.discoveries.iter().flat_map(|it| &it.findings).chain(&self.stateful);
        let blames = findings.map(|it| it.blame).chain(self.discoveries.iter().map(|it| it.blame));
        let fits = |marks: &[Mark]| marks.is_empty() || marks.len() == variants;
        (1..=self.shard.count).contains(&self.shard.index)
            && blames.flatten().all(|index| index < variants)
            && self.log.patterns.iter().all(|pattern| fits(&pattern.marks))
    }
}

/// All that the search's results depend on, and nothing of the machine: shards run on many.
fn identity(search: &Search) -> Key {
    let (judge, problem) = (search.judge, search.judge.problem);
    let helpers = &judge.helpers;
    let validators = helpers.validators.iter().map(|(_, program)| program);
    let helpers = helpers.checker.iter().chain(&helpers.interactor).chain(validators);
    let mut key = Key::new("search").with_debug((
        &problem.name,
        problem.spec.as_ref().map(|spec| spec.source()),
        search.rules.filter.map(|filter| filter.source()),
        (&problem.rules, &problem.input_file, &problem.output_file),
        helpers.map(|it| (&it.program.digest, it.style)).collect::<Vec<_>>(),
    ));
    for built in &judge.variants {
        let (variant, digest) = (built.variant, built.program().map(|it| &it.digest));
        let small = variant.small.as_ref().map(|small| small.source());
        key = key.with_debug((
            &variant.name,
            variant.role,
            variant.selected,
            variant.limits,
            small,
            digest,
        ));
    }
    key
}

pub fn blame_of(stored: Option<usize>) -> Blame {
    stored.map_or(Blame::Dispute, Blame::Variant)
}

impl StoredDiscovery {
    fn of(discovery: &Discovery) -> Self {
        Self {
            at: discovery.at,
            blame: discovery.blame.variant(),
            findings: discovery.findings.iter().map(StoredFinding::of).collect(),
        }
    }
}

impl StoredFinding {
    pub fn of(finding: &Finding) -> Self {
        let text = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).into_owned();
        let it = finding.clone();
        Self {
            blame: it.blame.variant(),
            verdict: it.verdict,
            size: it.size,
            input: text(&it.input),
            literal: it.literal,
            grids: it.grids,
            expected: it.expected.as_ref().map(text),
            reference: it.reference,
            voters: it.voters,
            actual: it.actual.as_ref().map(text),
            groups: it.groups.into_iter().map(|group| (group.clone(), group.diff)).collect(),
            reason: it.failure.reason,
            diff: it.failure.diff,
            stderr: it.failure.stderr,
            transcript: it.failure.transcript,
            shrunk_from: it.shrunk_from,
            flaky: it.flakiness.map(|it| (it.failed, it.runs)),
            earlier_calls: it.earlier_calls,
            found_by: it.found_by,
            saved_as: it.saved_as,
        }
    }

    /// `names` are those of the report's variants.
    pub fn finding(&self, names: &[String]) -> Finding {
        let it = self.clone();
        let (blame, variant) = (blame_of(it.blame), it.blame.map(|index| names[index].clone()));
        let mut failure = Failure { reason: it.reason, ..Failure::default() };
        (failure.diff, failure.stderr, failure.transcript) = (it.diff, it.stderr, it.transcript);
        Finding {
            size: it.size,
            literal: it.literal,
            grids: it.grids,
            expected: it.expected.map(Vec::from),
            reference: it.reference,
            voters: it.voters,
            actual: it.actual.map(Vec::from),
            groups: it.groups.into_iter().map(|(group, diff)| Group { diff, ..group }).collect(),
            failure,
            shrunk_from: it.shrunk_from,
            flakiness: it.flaky.map(|(failed, runs)| Flakiness { failed, runs }),
            earlier_calls: it.earlier_calls,
            found_by: it.found_by,
            saved_as: it.saved_as,
            ..Finding::new(blame, variant, it.verdict, it.input.into())
        }
    }
}
