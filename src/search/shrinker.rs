//! Shrinks a failing input while it keeps failing in the same way.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::batch::{Batch, Validity};
use super::confirm::Suspect;
use super::finding::Finding;
use super::inputs::Candidate;
use super::position::Position;
use super::runner::{Deadlines, RunOrder, Runner, has_passed};
use super::work_order::WorkOrder;
use crate::exec::Cancelled;
use crate::judge::{Abandoned, Blame, Execution, Judge, Judgement, PreparedInput, Progress};
use crate::space::{self, mutate::shrink_text};
use crate::spec::Condition;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// After this, the smallest input so far is reported. Each step of shrinking a time-out takes
/// the whole limit and gains little, so that gets less.
pub const PATIENCE: Duration = Duration::from_secs(60);
const TIME_OUT_PATIENCE: Duration = Duration::from_secs(8);

pub struct Shrinker<'r, 'a> {
    runner: &'r mut Runner<'a>,
    order: WorkOrder<'r>,
    /// Those whose failures are no news.
    found: &'r [Blame],
    batch: Batch,
    tries: u64,
}

impl<'r, 'a> Shrinker<'r, 'a> {
    pub fn new(runner: &'r mut Runner<'a>, order: WorkOrder<'r>, found: &'r [Blame]) -> Self {
        Self { batch: Batch::new(runner.judge), runner, order, found, tries: 0 }
    }

    /// The findings on the smallest input that shows what `original` shows on `input`. A dispute
    /// may shrink to where a brute force settles it, and then blames someone after all.
    pub fn shrink(&mut self, input: &PreparedInput, original: Finding) -> Result<Vec<Finding>> {
        let judge = self.runner.judge;
        // Whether a smaller input fails by chance says nothing about that input.
        if original.flakiness.is_some() {
            return Ok(vec![original]);
        }
        let patience = if original.verdict == Verdict::Tle { TIME_OUT_PATIENCE } else { PATIENCE };
        let end =
            Instant::now() + self.order.deadlines.shrinking.map_or(patience, |it| it.min(patience));
        let end = self.order.deadlines.last.map_or(end, |last| last.min(end));
        self.order.deadlines = Deadlines { work: None, last: Some(end), ..self.order.deadlines };
        let mut smallest = None;
        let kept = std::mem::take(&mut self.runner.kept);
        let shrunk = shrink_input(judge, input, self.order.filter, |candidate| {
            anyhow::ensure!(!has_passed(Some(end)), Abandoned);
            let input = Arc::new(candidate);
            let findings = self.try_input(&input, &original, false)?;
            let fails = !findings.is_empty();
            if fails {
                findings.iter().for_each(|it| self.order.found_cases.replace(&original, it));
                smallest = Some((input, findings));
            }
            Ok(fails)
        });
        let confirmed = match (shrunk, &smallest) {
            (Err(error), _) if !error.is::<Abandoned>() => Err(error),
            (_, None) => Ok(Vec::new()),
            (_, Some((input, _))) => {
                self.order.deadlines = Deadlines::default();
                self.try_input(input, &original, true)
            }
        };
        self.runner.kept = kept;
        self.runner.unfinished.take();
        let mut findings = match confirmed {
            // There is no time left to confirm it, and it is worth more than the original.
            Err(error) if error.is::<Cancelled>() => smallest.map(|it| it.1).unwrap_or_default(),
            findings => findings?,
        };
        for finding in &mut findings {
            (finding.shrunk_from, finding.found_by) = (original.size, original.found_by.clone());
            self.order.found_cases.keep(finding);
        }
        // A failure that comes and goes is reported where it was seen.
        Ok(if findings.is_empty() { vec![original] } else { findings })
    }

    /// What `input` shows that is of the same kind as `original`; with `confirms`, in fresh
    /// processes.
    fn try_input(
        &mut self,
        input: &Arc<PreparedInput>,
        original: &Finding,
        confirms: bool,
    ) -> Result<Vec<Finding>> {
        let judge = self.runner.judge;
        self.tries += 1;
        let activity =
            format!("shrinking for {}", original.variant.as_deref().unwrap_or("a dispute"));
        judge.engine.observer.progress(Progress {
            activity: &activity,
            done: self.tries,
            total: None,
            time_left: None,
        });
        self.batch.inputs.clear();
        self.batch.inputs.push(judge, Position::default(), Candidate::Text(Arc::clone(input)))?;
        self.runner.helpers.validate(&mut self.batch.inputs)?;
        if self.batch.inputs.validity[0] != Validity::Valid {
            return Ok(Vec::new());
        }
        self.run(original.blame)?;

        let is_same_kind = |blame: Blame, verdict: Verdict| match (original.blame, blame) {
            (Blame::Dispute, Blame::Dispute) => true,
            (Blame::Dispute, Blame::Variant(index)) => {
                judge.variants[index].role() != Role::KnownBad
                    && verdict == Verdict::Wa
                    && !self.found.contains(&blame)
            }
            _ => blame == original.blame && verdict == original.verdict,
        };
        // Everyone who has a say has been run already.
        let active = vec![true; judge.variants.len()];
        let mut suspect = Suspect { batch: &mut self.batch, index: 0, input, active: &active };
        let mut findings = match confirms {
            true => suspect.confirm(self.runner, |_| true)?.1,
            false => findings_of(&suspect.first_look(self.runner)?.0)?,
        };
        findings.retain(|finding| is_same_kind(finding.blame, finding.verdict));
        Ok(findings)
    }

    /// Runs the blamed variant and those who can judge it. The other trusted variants are needed
    /// only where no brute force has an opinion.
    fn run(&mut self, blame: Blame) -> Result<()> {
        let judge = self.runner.judge;
        let mut asked = vec![false; judge.variants.len()];
        self.batch.reset_runs();
        for judges in [Role::BruteForce, Role::Solution] {
            let mut active = Vec::new();
            for (index, built) in judge.variants.iter().enumerate() {
                let judges_it = built.role() == judges && judge.problem.interactor.is_none();
                let is_needed =
                    built.program().is_some() && (blame == Blame::Variant(index) || judges_it);
                active.push(is_needed && !std::mem::replace(&mut asked[index], true));
            }
            let deadlines = self.order.deadlines;
            let order = RunOrder {
                active: &active,
                halts_at_failure: false,
                deadlines,
                is_void: &|| false,
            };
            self.runner.run(&mut self.batch, order)?;
            let has_opinion = |(role, run): (Role, Option<Execution>)| {
                role == Role::BruteForce && run.is_some_and(|run| run.failure.is_none())
            };
            if blame != Blame::Dispute
                && judge.roles().into_iter().zip(self.batch.runs(0)).any(has_opinion)
            {
                break;
            }
        }
        Ok(())
    }
}

/// Offers ever smaller inputs, going on from each that `fails`. With no spec they are cut word by
/// word, and only a validator, which `fails` must ask, can tell the valid ones.
pub fn shrink_input(
    judge: &Judge,
    input: &PreparedInput,
    filter: Option<&Condition>,
    mut fails: impl FnMut(PreparedInput) -> Result<bool>,
) -> Result<()> {
    let prepare = judge.prepare();
    match (&judge.problem.spec, &input.parsed) {
        (Some(spec), Some(typed)) => {
            space::shrink(spec, typed.clone(), filter, |it| fails(prepare.typed(it.clone())?))?;
        }
        (None, _) if !judge.helpers.validators.is_empty() => {
            shrink_text(&input.text.whole()?, |it| {
                fails(prepare.text(it.into(), "a smaller input")?)
            })?;
        }
        _ => {}
    }
    Ok(())
}

fn findings_of(judgement: &Judgement) -> Result<Vec<Finding>> {
    judgement.ruling.blames().map(|blame| Finding::of(judgement, blame)).collect()
}
