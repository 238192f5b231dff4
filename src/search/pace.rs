//! Keeps slow variants from holding back the others in a search that ends by the clock.
//!
//! All go together at first. Then those that take most of the time rest, so that the fastest have
//! over half of it to themselves.

use std::time::Duration;

use super::roster::Roster;

/// The shares of the time at which the variants' costs are looked at. At the first, only the
/// slowest of three or more kinds rests.
const LOOKS: [f64; 3] = [0.22, 0.44, 0.7];
/// Variants rest only if the others then go this many times as fast.
const GAIN: f64 = 3.0;

#[derive(Default)]
pub struct Pace {
    looks: usize,
    /// Since the last look: the time of each variant's runs, and of all work.
    spent: Vec<Duration>,
    total: Duration,
}

impl Pace {
    pub fn record(&mut self, spent: &[Duration], total: Duration) {
        self.spent.resize(spent.len(), Duration::ZERO);
        self.spent.iter_mut().zip(spent).for_each(|(sum, more)| *sum += *more);
        self.total += total;
    }

    /// The variants that should rest, now that this `share` of the time has gone.
    pub fn look(&mut self, share: f64, roster: &Roster) -> Vec<usize> {
        if LOOKS.get(self.looks).is_none_or(|due| share < *due) || self.spent.is_empty() {
            return Vec::new();
        }
        let mut slowest: Vec<_> = (0..self.spent.len()).collect();
        slowest.sort_by_key(|variant| std::cmp::Reverse(self.spent[*variant]));
        let (mut cuts, mut before, mut left) = (Vec::new(), self.total, self.total);
        for count in 1..slowest.len() {
            left = left.saturating_sub(self.spent[slowest[count - 1]]);
            let resting = [&roster.resting, &slowest[..count]].concat();
            let is_gap = self.spent[slowest[count - 1]] > self.spent[slowest[count]].mul_f64(GAIN);
            if is_gap
                && before > left.mul_f64(GAIN)
                && !(Roster { resting, ..roster.clone() }).is_over()
            {
                cuts.push(count);
                before = left;
            }
        }
        let cut = match self.looks {
            0 => cuts.first().filter(|_| cuts.len() > 1),
            _ => cuts.last(),
        };
        slowest.truncate(cut.copied().unwrap_or(0));
        if self.looks > 0 || !slowest.is_empty() {
            (self.spent, self.total) = Default::default();
        }
        self.looks += 1;
        slowest
    }
}
