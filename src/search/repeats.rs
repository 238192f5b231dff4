//! The runs of one variant on one input, where it was run more than once.

use std::mem::discriminant;

use crate::judge::Execution;

/// Each different run, with how often it came. The first is the first that was seen.
#[derive(Clone, Default)]
pub struct Repeats(pub Vec<(Execution, u64)>);

impl Repeats {
    pub fn of(runs: impl IntoIterator<Item = Execution>) -> Self {
        let mut repeats = Self::default();
        runs.into_iter().for_each(|run| repeats.add(run));
        repeats
    }

    pub fn add(&mut self, run: Execution) {
        match self.0.iter_mut().find(|(known, _)| is_alike(known, &run)) {
            Some((known, count)) => {
                *count += 1;
                // Only a fresh process is measured, and only it leaves its standard error.
                if known.peak_kib == 0 {
                    *known = run;
                }
            }
            None => self.0.push((run, 1)),
        }
    }

    pub fn total(&self) -> u64 {
        self.0.iter().map(|(_, count)| count).sum()
    }
}

/// Whether any ruling would treat the two the same.
pub fn is_alike(a: &Execution, b: &Execution) -> bool {
    let opinion = |run: &Execution| run.interaction.as_ref().map(|it| discriminant(&it.0));
    a.failure == b.failure
        && (a.failure.is_some()
            || opinion(a) == opinion(b) && a.output.same_bytes(&b.output).unwrap_or(false))
}
