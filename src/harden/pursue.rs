//! Gives rounds of new inputs to the targets that the stored cases pass.
//!
//! A target gets a set number of rounds, so that the same seed has the same result on any machine
//! that is done in time: cases that were saved once leave nothing to find the next time.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::HardenOptions;
use super::inputs::NewInputs;
use super::result::Fate;
use super::runner::{SoloRunner, Trial, starts_slowly};
use super::target::{Original, Target};
use super::witness::{self, Witness};
use crate::judge::{Judge, PreparedInput};
use crate::search::constants_of;
use crate::space::Enumeration;
use crate::verdict::Verdict;

/// For each original. With more time than this, rounds go on until it is up.
const USUAL_TIME: Duration = Duration::from_secs(20);
/// The most inputs of each round; the last is repeated.
const ROUNDS: [usize; 4] = [256, 1536, 12_288, 32_768];
/// After failing on this many inputs of a round, an original is given no more of it.
const MAX_FAILURES: usize = 3;

#[derive(Default)]
pub struct Pursuit {
    pub witnesses: Vec<Witness>,
    pub searched: Option<u64>,
    pub is_cut_short: bool,
}

fn rounds_for(target: &Target) -> usize {
    let is_slow = starts_slowly(&target.built) || starts_slowly(target.original.built);
    (if is_slow { 2 } else { 3 }) + if target.change.is_none() { 2 } else { 0 }
}

pub fn pursue(judge: &Judge, targets: &mut [Target], options: &HardenOptions) -> Result<Pursuit> {
    let spec = judge.problem.spec.as_ref();
    let enumeration = spec.and_then(|spec| Enumeration::new(spec, None, None).ok());
    let constants = constants_of(judge);
    let Some(mut source) = NewInputs::new(judge, enumeration.as_ref(), &constants, options.seed)?
    else {
        return Ok(Pursuit::default());
    };
    let originals: HashSet<_> = targets.iter().map(|it| it.original.index).collect();
    let usual_time = USUAL_TIME * originals.len() as u32;
    let time = options.time.unwrap_or(usual_time);
    let mut search = Pursuer {
        judge,
        deadline: Instant::now() + time,
        witnesses: Vec::new(),
        costs: vec![Duration::ZERO; targets.len()],
    };
    let (mut given, mut total, mut is_cut_short) = (vec![0; targets.len()], 0, false);
    let mut fits = true;
    for round in 0.. {
        let count = |round: usize| ROUNDS[round.min(ROUNDS.len() - 1)];
        // A round that cannot end in time would reach further on one day than on the next.
        let survivors =
            targets.iter().zip(&search.costs).filter(|(it, _)| it.fate == Fate::Survived);
        let last_cost: Duration = survivors.map(|(_, cost)| *cost).sum();
        let growth = (count(round) / count(round.saturating_sub(1))) as u32;
        fits &= round < 2 || last_cost * growth < time * judge.engine.options.jobs as u32;
        let is_due = |it: &Target| {
            it.fate == Fate::Survived
                && (round < rounds_for(it) && (fits || it.change.is_none()) || time > usual_time)
        };
        let due: Vec<_> = (0..targets.len()).filter(|it| is_due(&targets[*it])).collect();
        if due.is_empty() {
            break;
        }
        let inputs = source.next(count(round), search.deadline)?;
        search.round(targets, &due, &inputs)?;
        is_cut_short = Instant::now() > search.deadline;
        if is_cut_short || inputs.is_empty() {
            break;
        }
        total += inputs.len() as u64;
        due.iter().for_each(|target| given[*target] = total);
    }
    let survivors = targets.iter().zip(given).filter(|(it, _)| it.fate == Fate::Survived);
    let searched = Some(survivors.map(|(_, given)| given).min().unwrap_or(total));
    Ok(Pursuit { witnesses: search.witnesses, searched, is_cut_short })
}

struct Pursuer<'a> {
    judge: &'a Judge<'a>,
    deadline: Instant,
    witnesses: Vec<Witness>,
    /// What each target's last round took.
    costs: Vec<Duration>,
}

impl Pursuer<'_> {
    fn round(
        &mut self,
        targets: &mut [Target],
        due: &[usize],
        inputs: &[PreparedInput],
    ) -> Result<()> {
        let judge = self.judge;
        let mut originals: Vec<_> = due.iter().map(|it| targets[*it].original).collect();
        originals.sort_by_key(|original| original.index);
        originals.dedup_by_key(|original| original.index);
        let answer = |original: &&Original| Ok((original.index, self.answered(original, inputs)?));
        let answered =
            originals.par_iter().with_max_len(1).map(answer).collect::<Result<Vec<_>>>()?;
        let done = AtomicUsize::new(0);
        let test = |&place: &usize| {
            let (target, done) = (&targets[place], done.fetch_add(1, Relaxed));
            judge.engine.counted(&format!("trying {} new inputs", inputs.len()), done, due.len());
            let own = answered.iter().filter(|(index, _)| *index == target.original.index);
            let trials = own.flat_map(|(_, trials)| trials).filter(|trial| target.is_given(trial));
            let start = Instant::now();
            let found = self.first_failure(target, &trials.collect::<Vec<_>>())?;
            Ok((place, start.elapsed(), found))
        };
        let mut failed = Vec::new();
        for (place, cost, found) in
            due.par_iter().with_max_len(1).map(test).collect::<Result<Vec<_>>>()?
        {
            self.costs[place] = cost;
            failed.extend(found.map(|found| (place, found)));
        }
        failed.sort_by_key(|(_, (input, _))| input.text.len());
        let find = |(place, (input, verdict)): &(usize, (&PreparedInput, Verdict))| {
            let found = witness::of(judge, &targets[*place], input, *verdict, self.deadline)?;
            Ok(found.map(|found| (*place, found)))
        };
        let found = failed.par_iter().with_max_len(1).map(find).collect::<Result<Vec<_>>>()?;
        for (place, (input, verdict)) in found.into_iter().flatten() {
            if let Some(case) =
                witness::admit(judge, &mut self.witnesses, targets[place].original, input)?
            {
                targets[place].fate = Fate::Missed(case, verdict);
            }
        }
        Ok(())
    }

    /// Those of `inputs` that `original` runs cleanly on, with its outputs.
    fn answered<'i>(
        &self,
        original: &Original,
        inputs: &'i [PreparedInput],
    ) -> Result<Vec<Trial<'i>>> {
        let inputs: Vec<_> = inputs.iter().filter(|it| it.admitted[original.index]).collect();
        SoloRunner::with(self.judge, original.built, |runner| {
            runner.cutoff.deadline = Some(self.deadline);
            let (mut trials, mut next, mut failures) = (Vec::new(), 0, 0);
            while next < inputs.len() && failures < MAX_FAILURES && !runner.cutoff.is_reached() {
                for run in runner.run(&inputs[next..])? {
                    let input = inputs[next];
                    next += 1;
                    match runner.failure(input, &run)? {
                        None => trials.push(Trial { input, expected: run.output }),
                        Some(_) if !self.judge.is_valid(input)? => {}
                        Some(verdict) => {
                            failures += 1;
                            witness::mention_failure(self.judge, original.built.name(), verdict);
                        }
                    }
                }
            }
            Ok(trials)
        })
    }

    fn first_failure<'i>(
        &self,
        target: &Target,
        trials: &[&Trial<'i>],
    ) -> Result<Option<(&'i PreparedInput, Verdict)>> {
        let is_valid = |trial: &Trial| self.judge.is_valid(trial.input);
        SoloRunner::with(self.judge, &target.built, |runner| {
            runner.cutoff.deadline = Some(self.deadline);
            let found = runner.first_failure(trials, is_valid)?;
            let found = found.filter(|(_, run, verdict)| witness::is_clear(target, run, *verdict));
            Ok(found.map(|(place, _, verdict)| (trials[place].input, verdict)))
        })
    }
}
