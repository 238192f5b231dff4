//! Shrinks a failing input while it keeps failing in the same way.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::batch::{Batch, Column};
use super::finding::{blamed, describe};
use super::plan::{Candidate, Position};
use super::report::Finding;
use super::runner::Runner;
use crate::judge::BuiltVariant;
use crate::judge::Execution;
use crate::judge::Judgement;
use crate::judge::Progress;
use crate::lane::Cutoff;
use crate::space;
use crate::spec::{Condition, Input};
use crate::verdict::Verdict;
use crate::workspace::Role;

/// After this, the smallest input so far is reported. Each step of shrinking a time-out takes
/// the whole limit and gains little, so that gets less.
const PATIENCE: Duration = Duration::from_secs(60);
const TIME_OUT_PATIENCE: Duration = Duration::from_secs(8);

pub struct Reducer<'r, 'a> {
    runner: &'r mut Runner<'a>,
    filter: Option<&'r Condition>,
    active: &'r [bool],
    batch: Batch,
    /// The runner's columns for the search's own batch, which it gets back afterwards.
    set_aside: Vec<Column>,
}

impl Drop for Reducer<'_, '_> {
    fn drop(&mut self) {
        self.runner.columns = std::mem::take(&mut self.set_aside);
    }
}

impl<'r, 'a> Reducer<'r, 'a> {
    pub fn new(
        runner: &'r mut Runner<'a>,
        filter: Option<&'r Condition>,
        active: &'r [bool],
    ) -> Self {
        let set_aside = runner.columns.iter_mut().map(std::mem::take).collect();
        Self { runner, filter, active, batch: Batch::default(), set_aside }
    }

    /// The findings on the smallest input that shows what `judgement` shows of `member`. A dispute
    /// may shrink to where a brute force settles it, and then blames someone after all.
    pub fn reduce(
        &mut self,
        judgement: &Judgement,
        member: Option<usize>,
    ) -> Result<Vec<(Option<usize>, Finding)>> {
        let judge = self.runner.judge;
        let original = describe(judgement, member)?;
        let (Some(spec), Some(input)) = (&judge.problem.spec, &judgement.subject.parsed) else {
            return Ok(vec![(member, original)]);
        };
        let shows = |judgement: &Judgement, active: &[bool]| -> Vec<Option<usize>> {
            let same_way = |other: &Option<usize>| match (member, other) {
                (Some(member), _) => {
                    *other == Some(member) && judgement.ruling.verdicts[member] == original.verdict
                }
                (None, Some(other)) => {
                    judge.variants[*other].role() != Role::KnownBad
                        && judgement.ruling.verdicts[*other] == Verdict::Wa
                }
                (None, None) => true,
            };
            blamed(judgement, active).into_iter().filter(same_way).collect()
        };
        let deadline = Instant::now()
            + if original.verdict == Verdict::Tle { TIME_OUT_PATIENCE } else { PATIENCE };
        let activity =
            format!("shrinking for {}", original.variant.as_deref().unwrap_or("a dispute"));
        let (filter, active, mut tries) = (self.filter, self.active, 0);
        let smallest = space::shrink(spec, input.clone(), filter, |candidate| {
            if Instant::now() > deadline {
                return Ok(false);
            }
            tries += 1;
            judge.engine.observer.progress(Progress {
                activity: &activity,
                done: tries,
                total: None,
                time_left: None,
            });
            self.try_out(candidate, member, false, |judgement| {
                Ok(!shows(judgement, active).is_empty()
                    && judge.helpers.validate(judgement.subject, "").is_ok())
            })
        })?;
        if smallest == *input {
            return Ok(vec![(member, original)]);
        }
        let mut found = self.try_out(&smallest, member, true, |judgement| {
            shows(judgement, active)
                .into_iter()
                .map(|member| Ok((member, describe(judgement, member)?)))
                .collect::<Result<Vec<_>>>()
        })?;
        found.iter_mut().for_each(|(_, finding)| finding.evidence.shrunk_from = original.size);
        // A failure that comes and goes is reported where it was seen.
        Ok(if found.is_empty() { vec![(member, original)] } else { found })
    }

    /// Runs `member` and those who can judge it on `input`; with `confirm`, in fresh processes.
    fn try_out<T>(
        &mut self,
        input: &Input,
        member: Option<usize>,
        confirm: bool,
        read: impl Fn(&Judgement) -> Result<T>,
    ) -> Result<T> {
        let judge = self.runner.judge;
        let subject = judge.prepare().typed(input.clone())?;
        self.batch.clear();
        self.batch.push(judge, Position::default(), Candidate::Typed(input))?;
        let mut runs = vec![None; judge.variants.len()];
        // The other trusted variants are needed only where no brute force has an opinion.
        for judges in [Role::BruteForce, Role::Solution] {
            let is_asked = |(index, it): (usize, &BuiltVariant)| {
                let judges_it = it.role() == judges && judge.helpers.interactor.is_none();
                runs[index].is_none()
                    && it.program().is_some()
                    && (Some(index) == member || judges_it)
            };
            let asked: Vec<_> = judge.variants.iter().enumerate().map(is_asked).collect();
            self.runner.run(&self.batch, &asked, false, Cutoff::NEVER)?;
            for index in (0..asked.len()).filter(|index| asked[*index]) {
                runs[index] = if confirm {
                    self.runner.fresh(&subject, index, 0)?
                } else {
                    self.runner.columns[index].run(0)
                };
            }
            let has_opinion = |(it, run): (&BuiltVariant, &Option<Execution>)| {
                it.role() == Role::BruteForce
                    && run.as_ref().is_some_and(|run| run.failure.is_none())
            };
            if member.is_some() && judge.variants.iter().zip(&runs).any(has_opinion) {
                break;
            }
        }
        read(&match confirm {
            true => Judgement::of_runs(judge, &subject, runs)?,
            false => self.runner.first_trial(&subject, runs)?,
        })
    }
}
