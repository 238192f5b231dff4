//! Judges one chunk of a search.

use anyhow::Result;

use super::batch::{Batch, Slot};
use super::finding::{blamed, describe};
use super::plan::{Plan, Position, Stretch};
use super::reduce::Reducer;
use super::runner::Runner;
use super::tally::{Tally, can_compare};
use crate::blob::Blob;
use crate::compare::Layout;
use crate::judge::Execution;
use crate::judge::Judgement;
use crate::judge::{Judge, PreparedInput};
use crate::lane::Cutoff;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// A batch is run once it holds this much.
const BATCH_BYTES: usize = 1 << 20;
/// Where a brute force vouches for equal outputs, the checker sees one input in this many.
const CHECKER_SAMPLE: u64 = 256;

/// A part of the search, with what was known when it was handed out.
pub struct Chunk<'a> {
    pub stretches: Vec<Stretch<'a>>,
    /// The members that take part.
    pub active: Vec<bool>,
    /// The members, and `None` for a dispute, that already have a finding.
    pub found: Vec<Option<usize>>,
}

pub struct Judged {
    pub tally: Tally,
    /// The input at which a finding ended the chunk.
    pub halted_at: Option<Position>,
}

pub struct Worker<'a> {
    pub runner: Runner<'a>,
    pub plan: &'a Plan<'a>,
    /// Whether a variant stays in after it fails.
    pub counts_all: bool,
    pub batch: Batch,
    pub inputs_seen: u64,
}

impl Worker<'_> {
    /// `None` if the cutoff came first.
    pub fn judge(&mut self, chunk: &Chunk, cutoff: Cutoff) -> Result<Option<Judged>> {
        let judge = self.runner.judge;
        let mut judged = Judged { tally: Tally::new(judge.variants.len()), halted_at: None };
        let step = if self.plan.is_exhaustive() { 256 } else { 1 };
        let pieces = chunk.stretches.iter().flat_map(|stretch| {
            stretch
                .ranks
                .clone()
                .step_by(step)
                .map(move |start| (stretch, start..stretch.ranks.end.min(start + step as u64)))
        });
        let mut pieces = pieces.peekable();
        while pieces.peek().is_some() && judged.halted_at.is_none() {
            self.batch.clear();
            let mut filled = Ok(());
            while let Some((stretch, ranks)) =
                pieces.next_if(|_| filled.is_ok() && self.batch.bytes() < BATCH_BYTES)
            {
                if cutoff.is_reached() {
                    return Ok(None);
                }
                let mut pushed = Ok(());
                let visited = self.plan.visit(judge, stretch, ranks, |position, candidate| {
                    if pushed.is_ok() {
                        pushed = self.batch.push(judge, position, candidate);
                    }
                });
                filled = visited.and(pushed);
            }
            filled?;
            let Some(limit) =
                self.runner.run(&self.batch, &chunk.active, !self.counts_all, cutoff)?
            else {
                return Ok(None);
            };
            for input in 0..limit {
                self.inputs_seen += 1;
                let position = self.batch.positions[input];
                let is_checked = match self.unanimous(input) {
                    Some(is_checked) => is_checked,
                    None if (cutoff.is_void)() => return Ok(None),
                    None => self.examine(chunk, input, &mut judged.tally)?,
                };
                judged.tally.count(position, is_checked);
                for (compared, column) in judged.tally.compared.iter_mut().zip(&self.runner.columns)
                {
                    *compared +=
                        u64::from(is_checked && !matches!(column.slots[input], Slot::NotRun));
                }
                // Who takes part in the next input depends on what was just found.
                if !self.counts_all
                    && (!judged.tally.findings.is_empty()
                        || input + 1 == limit && limit < self.batch.len())
                {
                    judged.halted_at = Some(position);
                    break;
                }
            }
        }
        Ok(Some(judged))
    }

    /// If all printed the same and so nothing is in question, whether that checks the input.
    fn unanimous(&self, input: usize) -> Option<bool> {
        let judge = self.runner.judge;
        let ignores_end = judge.helpers.checker.is_none()
            && matches!(
                judge.problem.rules.comparison.layout,
                Layout::Tokens | Layout::Lines | Layout::Structure
            );
        let mut first = None;
        for column in &self.runner.columns {
            let output = match &column.slots[input] {
                Slot::NotRun => continue,
                Slot::Lane(index) => column.outputs.get(*index),
                Slot::Fresh(run) => match &run.output {
                    Blob::Bytes(bytes) if run.failure.is_none() && run.interaction.is_none() => {
                        bytes
                    }
                    _ => return None,
                },
            };
            let output = if ignores_end { output.trim_ascii_end() } else { output };
            if *first.get_or_insert(output) != output {
                return None;
            }
        }
        let ran = judge
            .variants
            .iter()
            .zip(&self.runner.columns)
            .filter(|(_, column)| !matches!(column.slots[input], Slot::NotRun));
        let roles = ran.map(|(member, _)| member.role());
        if judge.helpers.checker.is_some()
            && (self.inputs_seen % CHECKER_SAMPLE == 1
                || roles.clone().all(|role| role != Role::BruteForce))
        {
            return None;
        }
        Some(can_compare(roles))
    }

    /// Applies the full rules to one input, and says whether they checked it.
    fn examine(&mut self, chunk: &Chunk, input: usize, tally: &mut Tally) -> Result<bool> {
        let judge = self.runner.judge;
        let mut subject = self.batch.subject(judge, input);
        let runs = self.runner.columns.iter().map(|column| column.run(input)).collect();
        let judgement = self.runner.first_trial(&subject, runs)?;
        let is_checked = judgement.ruling.is_dispute
            || judgement.ruling.verdicts.iter().any(|verdict| verdict.is_decided());
        let mut at_fault = blamed(&judgement, &chunk.active);
        if at_fault.iter().any(|member| !chunk.found.contains(member) && !tally.has_found(*member))
        {
            if let Some(spec) = &judge.problem.spec {
                subject.parsed = Some(spec.read(subject.text.reader(), "a generated input")?);
            }
            judge.helpers.validate(&subject, "an input that input.spec allows")?;
            let runs = (0..judge.variants.len())
                .map(|member| self.runner.fresh(&subject, member, input))
                .collect::<Result<_>>()?;
            let judgement = with_former_voters(judge, &subject, runs, &chunk.active)?;
            at_fault = blamed(&judgement, &chunk.active);
            let news = at_fault
                .iter()
                .copied()
                .filter(|member| !chunk.found.contains(member) && !tally.has_found(*member));
            for member in news.collect::<Vec<_>>() {
                let found = match self.plan.is_exhaustive() {
                    true => vec![(member, describe(&judgement, member)?)],
                    false => Reducer::new(&mut self.runner, self.plan.filter, &chunk.active)
                        .reduce(&judgement, member)?,
                };
                for (member, mut finding) in found {
                    finding.evidence.position = self.batch.positions[input];
                    tally.add_finding(member, finding);
                }
            }
        }
        at_fault.into_iter().flatten().for_each(|member| tally.failures[member] += 1);
        Ok(is_checked)
    }
}

/// Rules on `runs`. Where no brute force decides, trusted variants that have dropped out still
/// vote, so that a ruling does not depend on what was found before it, or in which shard.
pub fn with_former_voters<'a>(
    judge: &'a Judge,
    subject: &'a PreparedInput,
    mut runs: Vec<Option<Execution>>,
    active: &[bool],
) -> Result<Judgement<'a>> {
    let brute_decides = judge.variants.iter().zip(&runs).any(|(member, run)| {
        member.role() == Role::BruteForce
            && run
                .as_ref()
                .is_some_and(|run| !matches!(run.failure, Some(Verdict::Tle | Verdict::Mle)))
    });
    for (index, member) in judge.variants.iter().enumerate() {
        let has_left =
            !active[index] && member.role() == Role::Solution && member.program().is_some();
        if has_left
            && !brute_decides
            && subject.admitted[index]
            && judge.helpers.interactor.is_none()
        {
            runs[index] = Some(judge.fresh().execute(member, subject)?);
        }
    }
    Judgement::of_runs(judge, subject, runs)
}
