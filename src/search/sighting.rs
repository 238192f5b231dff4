//! Failures among runs that a search throws away, after a finding or at a deadline.
//!
//! Their inputs may never be run again, and a failure may not show a second time. So one of each
//! kind is kept, to be confirmed at the end of the pass unless the search has found its like by then.

use anyhow::Result;

use super::agreement::Agreement;
use super::batch::Batch;
use super::confirm::Suspect;
use super::runner::Runner;
use super::shared_lanes::UnfaithfulLane;
use crate::judge::Blame;
use crate::workspace::Role;

pub struct Sighting {
    /// Whom the runs seem to blame.
    pub blames: Vec<Blame>,
    /// Of the one input.
    pub batch: Batch,
    /// The variants that have had their say on it.
    pub active: Vec<bool>,
}

impl Sighting {
    /// For a variant that has got its finding since, and would only raise a dispute here.
    pub fn leave_out(&mut self, variant: usize) {
        self.active[variant] = false;
        self.batch.columns[variant].reset(self.batch.inputs.len());
    }
}

/// One worker's sightings.
#[derive(Default)]
pub struct Sightings {
    /// How often the search had started again when they were made.
    restarts: u64,
    made: Vec<Sighting>,
}

impl Sightings {
    /// Those made since the search started again for the last time, which it has done `restarts`
    /// times. The others are forgotten, as they may come from a lane that has been left.
    pub fn since(&mut self, restarts: u64) -> &mut Vec<Sighting> {
        if std::mem::replace(&mut self.restarts, restarts) != restarts {
            self.made.clear();
        }
        &mut self.made
    }
}

/// The inputs of a batch from `first` on, which will not be counted.
pub struct Leftovers<'b> {
    pub batch: &'b mut Batch,
    pub first: usize,
    /// The variants that were to run on them.
    pub active: &'b [bool],
    /// Those whose failures are no news.
    pub known: Vec<Blame>,
}

impl Leftovers<'_> {
    pub fn look_over(
        mut self,
        runner: &mut Runner,
        agreement: &mut Agreement,
        sightings: &mut Vec<Sighting>,
    ) -> Result<()> {
        self.known.extend(sightings.iter().flat_map(|it| &it.blames));
        while self.first < self.batch.inputs.len() {
            // A variant that is known to fail would make every input a suspect.
            let count = self.batch.inputs.len();
            for variant in self.known.iter().filter_map(|blame| blame.variant()) {
                self.batch.columns[variant].reset(count);
            }
            match self.next_sighting(runner, agreement) {
                Ok(Some(sighting)) => {
                    self.known.extend(&sighting.blames);
                    sightings.push(sighting);
                }
                Err(error) if error.is::<UnfaithfulLane>() => return Err(error),
                // An error counts only where the search gets to its input.
                Ok(None) | Err(_) => break,
            }
        }
        Ok(())
    }

    fn next_sighting(
        &mut self,
        runner: &mut Runner,
        agreement: &mut Agreement,
    ) -> Result<Option<Sighting>> {
        let (judge, rest) = (runner.judge, self.first..self.batch.inputs.len());
        let agreed = agreement.on(runner, self.batch, rest.clone())?;
        for (index, _) in rest.zip(agreed).filter(|(_, is_agreed)| !is_agreed) {
            self.first = index + 1;
            let input = self.batch.inputs.prepared(judge, index);
            let suspect = Suspect { batch: self.batch, index, input: &input, active: self.active };
            let mut blames = suspect.first_look(runner)?.1;
            blames.retain(|blame| !self.known.contains(blame));
            if blames.is_empty() {
                continue;
            }
            // Brute forces run first, so one that has no run has skipped the input.
            let has_had_say = |(variant, role): (usize, Role)| {
                self.batch.columns[variant].has_run(index)
                    || (role == Role::BruteForce && self.active[variant])
            };
            let active = judge.roles().into_iter().enumerate().map(has_had_say).collect();
            return Ok(Some(Sighting { blames, batch: self.batch.copy_of(judge, index)?, active }));
        }
        Ok(None)
    }
}
