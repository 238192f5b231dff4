//! Chooses, of the inputs that were found, a few that kill all that they kill.

use std::cmp::Reverse;

use anyhow::Result;
use rayon::prelude::*;

use super::result::Fate;
use super::runner::SoloRunner;
use super::target::Target;
use super::witness::{self, Witness};
use crate::judge::Judge;
use crate::verdict::Verdict;

/// Tries all `witnesses` on all that the stored cases passed, and takes the one that kills most
/// until none is left. The fates of `targets` then name the witnesses that are returned.
pub fn fewest(
    judge: &Judge,
    targets: &mut [Target],
    witnesses: Vec<Witness>,
) -> Result<Vec<Witness>> {
    let killers = targets.par_iter().with_max_len(1).map(|it| killers(judge, it, &witnesses));
    let mut killers = killers.collect::<Result<Vec<_>>>()?;
    let mut left: Vec<_> = witnesses.into_iter().map(Some).collect();
    let mut chosen = Vec::new();
    loop {
        let worth = |place: &usize| {
            let kills = killers.iter().flatten().filter(|(own, _)| own == place).count();
            (kills, Reverse(left[*place].as_ref().map(|it| it.case.input.len())), Reverse(*place))
        };
        let Some(best) = killers.iter().flatten().map(|(place, _)| *place).max_by_key(worth) else {
            return Ok(chosen);
        };
        for (target, own) in targets.iter_mut().zip(&mut killers) {
            if let Some((_, verdict)) = own.iter().find(|(place, _)| *place == best) {
                target.fate = Fate::Missed(chosen.len(), *verdict);
                own.clear();
            }
        }
        chosen.extend(left[best].take());
    }
}

/// The places of the witnesses that kill `target`, each with the verdict.
fn killers(judge: &Judge, target: &Target, witnesses: &[Witness]) -> Result<Vec<(usize, Verdict)>> {
    let mut found = match target.fate {
        Fate::Killed | Fate::NotBuilt => return Ok(Vec::new()),
        Fate::Missed(place, Verdict::Tle) => return Ok(vec![(place, Verdict::Tle)]),
        Fate::Missed(place, verdict) => vec![(place, verdict)],
        Fate::Survived => Vec::new(),
    };
    let trials = witnesses.iter().map(Witness::trial).enumerate();
    let is_new = |place: &usize| found.iter().all(|(known, _)| known != place);
    let (places, trials): (Vec<_>, Vec<_>) =
        trials.filter(|(place, trial)| target.is_given(trial) && is_new(place)).unzip();
    let trials: Vec<_> = trials.iter().collect();
    SoloRunner::with(judge, &target.built, |runner| {
        let mut next = 0;
        while let Some((step, run, verdict)) =
            runner.first_failure(&trials[next..], |_| Ok(true))?
        {
            if witness::is_clear(target, &run, verdict) {
                found.push((places[next + step], verdict));
            }
            if verdict == Verdict::Tle {
                break;
            }
            next += step + 1;
        }
        Ok(found)
    })
}
