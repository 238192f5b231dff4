//! Which of a lane's runs are repeated in fresh processes.

use std::time::Duration;

/// The share of a lane's time that goes into audits.
const SHARE: f64 = 0.03;
/// Seconds to spend beyond that share. A lane can finish a short search in less time than one
/// process takes to start, and would have earned no audit.
const CREDIT: f64 = 0.025;
/// The credit is spread over many inputs, and not used up on the smallest.
const INPUTS_PER_AUDIT: usize = 8;
/// These batches are audited whatever the cost, so that a program that starts slowly has some.
const ALWAYS_AUDITED: [u64; 2] = [2, 5];

/// One worker's audits of one member.
#[derive(Clone)]
pub struct Auditor {
    seconds: f64,
    batches: u64,
    audits: u64,
    /// Of the batch at hand: its length, and the audits that it has had.
    length: usize,
    done: usize,
}

impl Auditor {
    pub const NEW: Self = Self { seconds: CREDIT, batches: 0, audits: 0, length: 0, done: 0 };

    /// Turns to a batch of `length` inputs, on which the lane `spent` this long.
    pub fn begin(&mut self, length: usize, spent: Duration) {
        self.seconds += spent.as_secs_f64() * SHARE;
        (self.batches, self.length, self.done) = (self.batches + 1, length, 0);
    }

    /// The place in the batch of the next input to audit, if one is due.
    pub fn pick(&mut self) -> Option<usize> {
        let is_forced = self.done == 0 && ALWAYS_AUDITED.contains(&self.batches);
        let has_room = self.done < self.length.div_ceil(INPUTS_PER_AUDIT);
        if !has_room || (self.seconds < 0.0 && !is_forced) {
            return None;
        }
        (self.audits, self.done) = (self.audits + 1, self.done + 1);
        let scattered = (self.audits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize;
        // Later runs have more behind them that could have leaked.
        Some(self.length - 1 - scattered % self.length.div_ceil(2))
    }

    pub fn charge(&mut self, cost: Duration) {
        self.seconds -= cost.as_secs_f64();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The audits that each batch gets, where a run takes `lane` and `fresh` microseconds.
    fn audits(lengths: &[usize], lane: u64, fresh: u64) -> Vec<usize> {
        let mut auditor = Auditor::NEW;
        let audit = |length: &usize| {
            auditor.begin(*length, Duration::from_micros(lane * *length as u64));
            while let Some(place) = auditor.pick() {
                assert!((length / 2..*length).contains(&place));
                auditor.charge(Duration::from_micros(fresh));
            }
            auditor.done
        };
        lengths.iter().map(audit).collect()
    }

    #[test]
    fn a_short_search_is_audited_densely() {
        assert_eq!(audits(&[1, 0, 8, 64, 128, 512], 1, 600), [1, 0, 1, 8, 16, 16]);
    }

    #[test]
    fn a_long_search_gives_audits_their_share() {
        // 100 seconds in the lane earn 3, and with the credit they pay for 3,025 audits.
        let count: usize = audits(&[10_000; 10_000], 1, 1000).iter().sum();
        assert!((3025..=3026).contains(&count), "{count}");
    }

    #[test]
    fn a_program_that_starts_slowly_gets_a_few() {
        assert_eq!(audits(&[64; 6], 100, 100_000), [1, 1, 0, 0, 1, 0]);
    }
}
