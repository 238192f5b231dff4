//! What all workers share about the programs: the lanes that each has left, and how far a brute
//! force can go.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::judge::{BuiltVariant, Judge};
use crate::lane::{Ladder, Lane};

pub struct SharedLanes {
    pub variants: Vec<VariantLanes>,
}

pub struct VariantLanes {
    pub ladder: Ladder,
    /// Whether it has done two things on one input, so that its lane is not to blame for that.
    pub is_unsteady: AtomicBool,
    /// What its first run took, which stands for the cost of starting it.
    pub first_run: OnceLock<Duration>,
    /// A brute force gets no input as large as one on which it ran out of time or memory.
    gave_up_at: AtomicU64,
    largest_done: AtomicU64,
}

impl SharedLanes {
    pub fn new(judge: &Judge) -> Self {
        let lanes_of = |built: &BuiltVariant| VariantLanes {
            ladder: judge.ladder(built),
            is_unsteady: false.into(),
            first_run: OnceLock::new(),
            gave_up_at: u64::MAX.into(),
            largest_done: 0.into(),
        };
        Self { variants: judge.variants.iter().map(lanes_of).collect() }
    }
}

impl VariantLanes {
    /// After one time-out a brute force feels its way up, as each further one costs seconds.
    pub fn reaches(&self, size: u64) -> bool {
        let limit = self.gave_up_at.load(Relaxed);
        limit == u64::MAX
            || (size < limit && size <= self.largest_done.load(Relaxed).saturating_mul(3) / 2 + 8)
    }

    pub fn has_done(&self, size: u64) -> bool {
        self.first_run.get().is_some() && size <= self.largest_done.load(Relaxed)
    }

    pub fn note_done(&self, size: u64) {
        self.largest_done.fetch_max(size, Relaxed);
    }

    pub fn give_up_at(&self, size: u64) {
        self.gave_up_at.fetch_min(size, Relaxed);
    }

    pub fn has_given_up(&self) -> bool {
        self.gave_up_at.load(Relaxed) < u64::MAX
    }
}

/// A lane always prints what a fresh process never does, so all that rests on it must be redone.
#[derive(Debug)]
pub struct UnfaithfulLane;

impl UnfaithfulLane {
    /// Gives up the `lane` of the program called `name`, which showed its fault on `input`.
    pub fn found(judge: &Judge, name: &str, lane: &Lane, input: &[u8]) -> anyhow::Error {
        if let Some(kind) = lane.distrust() {
            let start = String::from_utf8_lossy(&input[..input.len().min(60)]);
            judge.engine.observer.notice(&format!(
                "{name} acts differently in the {kind} lane than in a fresh process, on the input \
                 that starts {start:?}; starting again without that lane"
            ));
        }
        Self.into()
    }
}

impl std::fmt::Display for UnfaithfulLane {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a fast lane differs from a fresh process")
    }
}

impl std::error::Error for UnfaithfulLane {}
