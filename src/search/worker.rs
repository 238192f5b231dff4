//! Judges one chunk of a search.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::agreement::Agreement;
use super::batch::{Batch, Validity};
use super::confirm::Suspect;
use super::drive::ChunkJudge;
use super::finding::Finding;
use super::ledger::{Chunk, JudgedChunk};
use super::marks::Mark;
use super::position::Position;
use super::result::Outputs;
use super::roster::Roster;
use super::runner::{RunOrder, Runner, has_passed};
use super::shared_lanes::UnfaithfulLane;
use super::shrinker::Shrinker;
use super::sighting::{Leftovers, Sighting, Sightings};
use super::tally::{Discovery, Tally};
use super::work_order::WorkOrder;
use crate::judge::{Abandoned, Blame, Judgement, PromiseStanding, can_compare};
use crate::verdict::Verdict;
use crate::workspace::Role;

/// A batch is run once it holds this much.
const BATCH_BYTES: usize = 1 << 20;

pub struct Worker<'w, 'a> {
    runner: &'w mut Runner<'a>,
    order: WorkOrder<'w>,
    batch: Batch,
    roles: Vec<Role>,
    agreement: Agreement,
    /// How many inputs of the batch are in the tally.
    counted: usize,
    spent_on_findings: Duration,
    pub sightings: Sightings,
}

impl ChunkJudge for Worker<'_, '_> {
    fn judge(&mut self, chunk: &Chunk, is_void: &dyn Fn() -> bool) -> Result<JudgedChunk> {
        let (judge, active) = (self.runner.judge, chunk.roster.active());
        let tally = Tally::new(active.len(), self.order.is_shard);
        let mut judged = JudgedChunk { tally, halted_at: None };
        let step = if self.order.is_smallest_first { 256 } else { 1 };
        let pieces = chunk.stretches.iter().flat_map(|(series, ranks)| {
            let piece =
                move |start: u64| (series, start..ranks.end.min(start.saturating_add(step)));
            ranks.clone().step_by(step as usize).map(piece)
        });
        let mut pieces = pieces.peekable();
        let halts_at_failure = !chunk.roster.counts_all;
        let order = RunOrder {
            active: &active,
            halts_at_failure,
            deadlines: self.order.deadlines,
            is_void,
        };
        while pieces.peek().is_some() && judged.halted_at.is_none() {
            let inputs = &mut self.batch.inputs;
            let mut made = Ok(());
            inputs.clear();
            while let Some((series, ranks)) =
                pieces.next_if(|_| made.is_ok() && inputs.bytes() < BATCH_BYTES)
            {
                let is_late = is_void() || has_passed(order.deadlines.work);
                made = if is_late {
                    Err(Abandoned.into())
                } else {
                    (series.make)(ranks, &mut |rank, candidate| {
                        inputs.push(judge, Position { size: series.size, rank }, candidate)
                    })
                };
            }
            // The inputs before one that cannot be made are judged first.
            let done = match made.as_ref().is_err_and(|error| error.is::<Abandoned>()) {
                true => made,
                false => self.judge_batch(chunk, order, &mut judged).and(made),
            };
            if let Err(error) = done {
                // A finding is worth more than an error on a later input, or than the time. But what
                // an unfaithful lane has passed must be redone.
                let Some(discovery) = judged.tally.discoveries.last() else { return Err(error) };
                let is_in_turn = !error.is::<Abandoned>() && judged.halted_at.is_none();
                if is_in_turn || error.is::<UnfaithfulLane>() {
                    return Err(error);
                }
                judged.halted_at = judged
                    .tally
                    .last_checked
                    .max(judged.tally.last_unchecked)
                    .max(Some(discovery.at));
            }
        }
        Ok(judged)
    }

    fn take_spent(&mut self) -> (Vec<Duration>, Duration) {
        let spent = self.runner.spent.iter_mut().map(std::mem::take).collect();
        let overhead = [&mut self.runner.spent_auditing, &mut self.spent_on_findings];
        (spent, overhead.map(std::mem::take).iter().sum())
    }
}

impl<'w, 'a> Worker<'w, 'a> {
    pub fn new(runner: &'w mut Runner<'a>, order: WorkOrder<'w>) -> Self {
        let (batch, roles) = (Batch::new(runner.judge), runner.judge.roles());
        let (agreement, counted, spent_on_findings, sightings) = Default::default();
        Self { runner, order, batch, roles, agreement, counted, spent_on_findings, sightings }
    }

    fn judge_batch(
        &mut self,
        chunk: &Chunk,
        order: RunOrder,
        judged: &mut JudgedChunk,
    ) -> Result<()> {
        self.runner.helpers.validate(&mut self.batch.inputs)?;
        self.batch.reset_runs();
        self.counted = 0;
        let ended = match self.run_and_count(chunk, order, judged) {
            Err(error) if !error.is::<Abandoned>() => return Err(error),
            ended => ended,
        };
        let known = chunk.roster.found.iter().copied().chain(judged.tally.found()).collect();
        let (batch, first, active) = (&mut self.batch, self.counted, order.active);
        let leftovers = Leftovers { batch, first, active, known };
        let sightings = self.sightings.since(chunk.restarts);
        leftovers.look_over(self.runner, &mut self.agreement, sightings).and(ended)
    }

    fn run_and_count(
        &mut self,
        chunk: &Chunk,
        order: RunOrder,
        judged: &mut JudgedChunk,
    ) -> Result<()> {
        let limit = self.runner.run(&mut self.batch, order)?;
        let agreed = self.agreement.on(self.runner, &self.batch, 0..limit)?;
        let tally = &mut judged.tally;
        let mut marks = Vec::new();
        for (input, is_agreed) in agreed.into_iter().enumerate() {
            let (position, columns) = (self.batch.inputs.positions[input], &self.batch.columns);
            let has_run = |variant: usize| columns[variant].has_run(input);
            marks.clear();
            if self.batch.inputs.validity[input] == Validity::Refused {
                tally.refused += 1;
                marks.resize(columns.len(), Mark::Refused);
            } else if self.batch.inputs.validity[input] == Validity::Missing {
                // There is nothing to count.
            } else if is_agreed {
                let ran = (0..columns.len()).filter(|variant| has_run(*variant));
                let is_checked = can_compare(ran.map(|variant| self.roles[variant]));
                tally.count(position, 1, is_checked, has_run);
                if is_checked && tally.outputs != Outputs::Varied {
                    let output = columns.iter().find_map(|column| column.plain_output(input));
                    tally.outputs.add(output.unwrap_or_default());
                }
                if tally.log.is_some() {
                    let mark = |it| {
                        if has_run(it) { Mark::Output(0) } else { Mark::idle(order.active[it]) }
                    };
                    marks.extend((0..columns.len()).map(mark));
                }
            } else {
                ensure!(!(order.is_void)(), Abandoned);
                marks = self.examine(chunk, order.active, input, tally)?;
            }
            if let Some(log) = &mut tally.log {
                log.add(position, &marks);
            }
            self.counted = input + 1;
            // Who takes part in the next input depends on what was just found.
            let is_cut_short = input + 1 == limit && limit < self.batch.inputs.len();
            if is_cut_short
                || (!is_agreed && order.halts_at_failure && tally.found().next().is_some())
            {
                judged.halted_at = Some(position);
                break;
            }
        }
        Ok(())
    }

    /// What is found on an input that was set aside. It is not counted.
    pub fn follow_up(&mut self, sighting: Sighting, roster: &Roster) -> Result<Vec<Discovery>> {
        let chunk =
            Chunk { stretches: Vec::new(), roster: roster.clone(), votes: Vec::new(), restarts: 0 };
        let mut tally = Tally::new(sighting.active.len(), false);
        self.batch = sighting.batch;
        self.examine(&chunk, &sighting.active, 0, &mut tally)?;
        Ok(tally.discoveries)
    }

    /// Applies the full rules to one input, counts it, and returns its marks.
    fn examine(
        &mut self,
        chunk: &Chunk,
        active: &[bool],
        index: usize,
        tally: &mut Tally,
    ) -> Result<Vec<Mark>> {
        let (judge, roster) = (self.runner.judge, &chunk.roster);
        let (at, input) =
            (self.batch.inputs.positions[index], self.batch.inputs.prepared(judge, index));
        let suspect = Suspect { batch: &mut self.batch, index, input: &input, active };
        let (judgement, blames) = suspect.first_look(self.runner)?;
        let first_marks = Mark::all_of(&judgement, active);
        let found: Vec<_> = roster.found.iter().copied().chain(tally.found()).collect();
        let is_news = |blame: &Blame| {
            let own =
                tally.discoveries.iter().filter_map(|it| Some((it.blame, it.tentative.as_ref()?)));
            let mut votes = own.chain(chunk.votes.iter().map(|(blame, marks)| (*blame, marks)));
            !found.contains(blame) && !votes.any(|vote| vote == (*blame, &first_marks))
        };
        if !blames.iter().any(is_news) {
            count(tally, at, &judgement, active, blames);
            return Ok(first_marks);
        }

        let (start, input) = (Instant::now(), self.batch.inputs.parsed(judge, index)?);
        let mut suspect = Suspect { batch: &mut self.batch, index, input: &input, active };
        let (judgement, findings) =
            suspect.confirm(self.runner, |blame| !found.contains(&blame))?;
        let mut blames: Vec<_> =
            judgement.ruling.blames().filter(|it| roster.is_open(*it)).collect();
        for mut finding in findings {
            let blame = finding.blame;
            blames.extend((!blames.contains(&blame)).then_some(blame));
            let is_tentative = self.order.is_shard
                && !roster.counts_all
                && self.rests_on_a_vote(&judgement, &finding);
            finding.found_by = self.order.stage.map(str::to_owned);
            self.order.found_cases.keep(&finding);
            let findings = match self.order.is_smallest_first {
                true => vec![finding],
                false => Shrinker::new(self.runner, self.order, &found).shrink(&input, finding)?,
            };
            let tentative = is_tentative.then(|| first_marks.clone());
            tally.discoveries.push(Discovery { at, blame, findings, tentative });
        }
        count(tally, at, &judgement, active, blames);
        self.spent_on_findings += start.elapsed();
        Ok(Mark::all_of(&judgement, active))
    }

    /// Whether the finding might not have been made, had some variant dropped out before it.
    fn rests_on_a_vote(&self, judgement: &Judgement, finding: &Finding) -> bool {
        let runs = self.roles.iter().zip(&judgement.ruling.verdicts);
        let has_brute =
            runs.into_iter().any(|(role, it)| *role == Role::BruteForce && *it != Verdict::Skip);
        // Of two variants, neither goes on without the other.
        finding.is_by_vote()
            || (finding.blame == Blame::Dispute && !has_brute && self.roles.len() > 2)
    }
}

fn count(
    tally: &mut Tally,
    at: Position,
    judgement: &Judgement,
    active: &[bool],
    blames: Vec<Blame>,
) {
    if judgement.standing == PromiseStanding::Broken {
        tally.refused += 1;
        return;
    }
    let ruling = &judgement.ruling;
    tally.count(at, 1, ruling.is_checked(), |variant| {
        active[variant] && ruling.has_compared(variant)
    });
    tally.count_failures(at, 1, blames);
    match ruling.reference.and_then(|reference| judgement.output(reference)) {
        _ if !ruling.is_checked() => {}
        Some(output) => tally.outputs.add(&output.slice(0, 1 << 10).unwrap_or_default()),
        None => tally.outputs = Outputs::Varied,
    }
}
