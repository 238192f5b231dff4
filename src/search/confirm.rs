//! From a failure that was seen to one that is reported: fresh processes repeat every run on its
//! input, and a failure that comes and goes is counted.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::batch::{Batch, Slot};
use super::finding::{Finding, Flakiness};
use super::repeats::Repeats;
use super::roster::former_voters;
use super::runner::Runner;
use crate::blob::Blob;
use crate::judge::{Blame, Execution, Judge, Judgement, Opinion, PreparedInput};
use crate::verdict::Verdict;
use crate::workspace::Role;

/// A failure that comes and goes gets this many more runs, or as many as fit in this time.
const COUNTING_RUNS: u64 = 200;
const COUNTING_TIME: Duration = Duration::from_millis(500);
/// One in this many of them is in a fresh process.
const FRESH_SHARE: u64 = 10;

type Runs = Vec<Option<Execution>>;

/// One input of a batch, on which not all is plainly well.
pub struct Suspect<'b, 's> {
    pub batch: &'b mut Batch,
    pub index: usize,
    pub input: &'s PreparedInput,
    /// The variants that were run on the batch.
    pub active: &'s [bool],
}

impl<'s> Suspect<'_, 's> {
    /// The ruling on the runs as they stand, and everyone whom any run that was seen would blame.
    /// None of it is confirmed.
    pub fn first_look<'j>(&self, runner: &Runner<'j>) -> Result<(Judgement<'s>, Vec<Blame>)>
    where
        'j: 's,
    {
        let (judge, input) = (runner.judge, self.input);
        let check = |answer: &Blob, output: &Blob| runner.helpers.check(input, answer, output);
        let runs = self.runs(judge)?;
        let mut blames = Vec::new();
        for other in self.other_runs(&runs) {
            blames.extend(Judgement::checked_by(judge, input, other, &check)?.ruling.blames());
        }
        let judgement = Judgement::checked_by(judge, input, runs, &check)?;
        blames.extend(judgement.ruling.blames());
        blames.sort();
        blames.dedup();
        Ok((judgement, blames))
    }

    /// The ruling on fresh runs, and a finding for each `wanted` blame that any run bears out.
    pub fn confirm<'j>(
        &mut self,
        runner: &mut Runner<'j>,
        wanted: impl Fn(Blame) -> bool,
    ) -> Result<(Judgement<'s>, Vec<Finding>)>
    where
        'j: 's,
    {
        let judge = runner.judge;
        for variant in 0..self.active.len() {
            // Time and memory were measured with care the first time, and are dear to repeat.
            let slot = &self.batch.columns[variant].slots[self.index];
            if !matches!(slot, Slot::Fresh(run) if is_over_a_limit(run)) {
                runner.repeat(self.batch, variant, self.index)?;
            }
        }
        let mut runs = self.runs(judge)?;
        if judge.problem.interactor.is_none() && self.input.answer.is_none() {
            for variant in former_voters(&judge.roles(), &runs, self.active) {
                let built = &judge.variants[variant];
                if built.program().is_some() && self.input.admitted[variant] {
                    runs[variant] = Some(judge.fresh().execute(built, self.input)?);
                }
            }
        }
        let mut findings: Vec<Finding> = Vec::new();
        let mut judgements = Vec::new();
        for runs in [runs.clone()].into_iter().chain(self.other_runs(&runs)) {
            let judgement = Judgement::of_runs(judge, self.input, runs)?;
            for blame in judgement.ruling.blames().filter(|blame| wanted(*blame)) {
                if findings.iter().all(|finding| finding.blame != blame) {
                    let flakiness = self.flakiness(runner, &judgement, blame)?;
                    findings.push(Finding { flakiness, ..Finding::of(&judgement, blame)? });
                }
            }
            judgements.push(judgement);
        }
        let telling = judgements.iter().position(|it| it.ruling.blames().any(&wanted));
        Ok((judgements.swap_remove(telling.unwrap_or(0)), findings))
    }

    fn unsteady(&self) -> impl Iterator<Item = (usize, &Repeats)> {
        let columns = self.batch.columns.iter().enumerate();
        columns.filter_map(|(variant, column)| Some((variant, column.unsteady.get(&self.index)?)))
    }

    /// Each variant's latest run. A brute force that contradicts itself is no reference.
    fn runs(&self, judge: &Judge) -> Result<Runs> {
        let mut runs = self.batch.runs(self.index);
        let is_brute = |variant: usize| judge.variants[variant].role() == Role::BruteForce;
        for (variant, repeats) in self.unsteady().filter(|(variant, _)| is_brute(*variant)) {
            let Some(latest) = runs[variant].as_mut().filter(|_| self.input.answer.is_none())
            else {
                continue;
            };
            for (run, _) in repeats.0.iter().filter(|(run, _)| run.failure.is_none()) {
                let opinion = || judge.helpers.check(self.input, &latest.output, &run.output);
                if latest.failure.is_none()
                    && run.interaction.is_none()
                    && !matches!(opinion()?, Opinion::Accepted)
                {
                    latest.failure = Some(Verdict::Wa);
                    latest.reason = "its output differs from run to run".to_owned();
                }
            }
        }
        Ok(runs)
    }

    /// `runs`, with each run of each unsteady variant in turn.
    fn other_runs(&self, runs: &Runs) -> Vec<Runs> {
        let is_discredited = |variant: usize| {
            runs[variant].as_ref().is_some_and(|it| it.failure == Some(Verdict::Wa))
        };
        let others = self.unsteady().filter(|(variant, _)| !is_discredited(*variant));
        others
            .flat_map(|(variant, repeats)| {
                repeats.0.iter().map(move |(run, _)| with_run(runs, variant, run))
            })
            .collect()
    }

    /// How often `blame` stands as an unsteady variant is run again; `None` if it always does.
    fn flakiness(
        &mut self,
        runner: &mut Runner,
        judgement: &Judgement,
        blame: Blame,
    ) -> Result<Option<Flakiness>> {
        let mut unsteady: Vec<_> =
            self.unsteady().map(|(variant, it)| (variant, it.clone())).collect();
        unsteady.retain(|(variant, _)| blame.variant().is_none_or(|blamed| blamed == *variant));
        for (variant, mut repeats) in unsteady {
            let start = Instant::now();
            for turn in (1..=COUNTING_RUNS).take_while(|_| start.elapsed() < COUNTING_TIME) {
                let in_lane = match turn % FRESH_SHARE {
                    0 => None,
                    _ => runner.in_lane(self.batch, variant, self.index)?,
                };
                repeats.add(
                    in_lane.map_or_else(|| runner.fresh(self.batch, variant, self.index), Ok)?,
                );
            }
            let mut failed = 0;
            for (run, count) in &repeats.0 {
                let runs = with_run(&judgement.runs, variant, run);
                let ruling = Judgement::of_runs(runner.judge, self.input, runs)?.ruling;
                failed += if ruling.blames().any(|it| it == blame) { *count } else { 0 };
            }
            if (1..repeats.total()).contains(&failed) {
                return Ok(Some(Flakiness { failed, runs: repeats.total() }));
            }
        }
        Ok(None)
    }
}

fn is_over_a_limit(run: &Execution) -> bool {
    matches!(run.failure, Some(Verdict::Tle | Verdict::Mle | Verdict::Ole))
}

fn with_run(runs: &Runs, variant: usize, run: &Execution) -> Runs {
    let mut runs = runs.clone();
    runs[variant] = Some(run.clone());
    runs
}
