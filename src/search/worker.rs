//! Judges one chunk of a search.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::batch::{Batch, Column, Validity};
use super::confirm::Suspect;
use super::drive::ChunkJudge;
use super::finding::Finding;
use super::helper_lanes::CheckRequest;
use super::ledger::{Chunk, JudgedChunk};
use super::marks::Mark;
use super::position::Position;
use super::result::Outputs;
use super::runner::{Deadlines, RunOrder, Runner, has_passed};
use super::saving::FoundCases;
use super::shrinker::Shrinker;
use super::tally::{Discovery, Tally};
use crate::compare::Layout;
use crate::judge::{Abandoned, Blame, Judgement, can_compare};
use crate::spec::Condition;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// A batch is run once it holds this much.
const BATCH_BYTES: usize = 1 << 20;
/// Where a brute force vouches for the outputs, one input in this many gets a full ruling, which
/// shows the checker the brute force's own output.
const CHECKER_SAMPLE: u64 = 256;

/// What is the same for all chunks of one source.
#[derive(Clone, Copy)]
pub struct WorkOrder<'w> {
    pub is_smallest_first: bool,
    pub is_shard: bool,
    pub filter: Option<&'w Condition>,
    pub deadlines: Deadlines,
    pub stage: Option<&'w str>,
    pub found_cases: &'w FoundCases<'w>,
}

pub struct Worker<'w, 'a> {
    runner: &'w mut Runner<'a>,
    order: WorkOrder<'w>,
    batch: Batch,
    roles: Vec<Role>,
    inputs_seen: u64,
    spent_on_findings: Duration,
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
                // A finding is worth more than an error on a later input, or than the time.
                let Some(discovery) = judged.tally.discoveries.last() else { return Err(error) };
                if !error.is::<Abandoned>() && judged.halted_at.is_none() {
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
        Self { runner, order, batch, roles, inputs_seen: 0, spent_on_findings: Duration::ZERO }
    }

    fn judge_batch(
        &mut self,
        chunk: &Chunk,
        order: RunOrder,
        judged: &mut JudgedChunk,
    ) -> Result<()> {
        self.runner.helpers.validate(&mut self.batch.inputs)?;
        self.batch.reset_runs();
        let limit = self.runner.run(&mut self.batch, order)?;
        let (agreed, tally) = (self.agreed(limit)?, &mut judged.tally);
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

    /// For each of the first `limit` inputs, whether it plainly blames nobody.
    fn agreed(&mut self, limit: usize) -> Result<Vec<bool>> {
        let (judge, Batch { inputs, columns }) = (self.runner.judge, &self.batch);
        let is_plain = |input: usize| inputs.is_plain(input, judge);
        if judge.helpers.checker.is_none() {
            let layout = judge.problem.rules.comparison.layout;
            let ignores_end = matches!(layout, Layout::Tokens | Layout::Lines | Layout::Structure);
            return Ok((0..limit)
                .map(|it| is_unanimous(columns, it, ignores_end) && is_plain(it))
                .collect());
        }
        let (mut agreed, mut requests) = (vec![false; limit], Vec::new());
        for input in (0..limit).filter(|input| is_plain(*input)) {
            self.inputs_seen += 1;
            if self.inputs_seen % CHECKER_SAMPLE != 1 {
                agreed[input] = add_requests(columns, &self.roles, input, &mut requests);
            }
        }
        for (request, is_accepted) in
            requests.iter().zip(self.runner.helpers.accepted(inputs, &requests)?)
        {
            agreed[request.input] &= is_accepted;
        }
        Ok(agreed)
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

/// Whether all that ran on `input` ended cleanly and printed the same.
fn is_unanimous(columns: &[Column], input: usize, ignores_end: bool) -> bool {
    let mut first = None;
    columns.iter().filter(|column| column.has_run(input)).all(|column| {
        column.plain_output(input).is_some_and(|output| {
            let output = if ignores_end { output.trim_ascii_end() } else { output };
            *first.get_or_insert(output) == output
        })
    })
}

/// Adds the questions for a checker that settle `input` if it accepts them all. False if it takes
/// more than that.
fn add_requests<'b>(
    columns: &'b [Column],
    roles: &[Role],
    input: usize,
    requests: &mut Vec<CheckRequest<'b>>,
) -> bool {
    let ran = || columns.iter().zip(roles).filter(|(column, _)| column.has_run(input));
    if ran().any(|(column, _)| column.plain_output(input).is_none()) {
        return false;
    }
    let mut outputs = ran().filter_map(|(column, role)| Some((column.plain_output(input)?, *role)));
    let Some((first, leader)) = outputs.next() else { return true };
    let mut ask = |answer, output| requests.push(CheckRequest { input, answer, output });
    if leader != Role::BruteForce {
        ask(first, first);
    }
    for (output, role) in outputs.filter(|(output, _)| *output != first) {
        ask(first, output);
        // A checker may accept whatever is at least as good as its answer.
        if role == leader {
            ask(output, first);
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::batch::Slot;

    /// One input, on which each variant printed a word or, for `-`, was not run.
    fn columns(words: &[&str]) -> Vec<Column> {
        let column = |word: &&str| {
            let mut column = Column::default();
            let index = column.outputs.push_with(|bytes| bytes.extend(word.as_bytes()));
            column.slots.push(if *word == "-" { Slot::NotRun } else { Slot::Lane(index) });
            column
        };
        words.iter().map(column).collect()
    }

    #[test]
    fn only_steady_equal_outputs_are_unanimous() {
        assert!(is_unanimous(&columns(&["1\n", "-", "1"]), 0, true));
        assert!(!is_unanimous(&columns(&["1\n", "1"]), 0, false));
        assert!(!is_unanimous(&columns(&["1", "1", "2"]), 0, true));
        let mut unsteady = columns(&["1", "1"]);
        unsteady[1].unsteady.insert(0, Default::default());
        assert!(!is_unanimous(&unsteady, 0, true));
    }

    #[test]
    fn a_checker_is_asked_both_ways_between_equals_and_about_an_output_that_nobody_vouches_for() {
        let asked = |words: &[&str], roles: &[Role]| {
            let (columns, mut requests) = (columns(words), Vec::new());
            assert!(add_requests(&columns, roles, 0, &mut requests));
            let pair =
                |it: &CheckRequest| String::from_utf8([it.answer, it.output].concat()).unwrap();
            requests.iter().map(pair).collect::<Vec<_>>().join(" ")
        };
        let roles = [Role::BruteForce, Role::Solution, Role::Solution];
        assert_eq!(asked(&["a", "a", "b"], &roles), "ab");
        assert_eq!(asked(&["-", "a", "b"], &roles), "aa ab ba");
    }
}
