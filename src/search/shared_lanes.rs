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
    by_size: Limit,
    by_bytes: Limit,
}

/// How large an input is. Where scalars make up most of its size, only its bytes tell of its arrays.
#[derive(Clone, Copy)]
pub struct Bulk {
    pub size: u64,
    pub bytes: u64,
}

/// A text this short holds little but scalars.
const SCALARS_ONLY: u64 = 256;

struct Limit {
    gave_up_at: AtomicU64,
    largest_done: AtomicU64,
}

impl Limit {
    fn new() -> Self {
        Self { gave_up_at: u64::MAX.into(), largest_done: 0.into() }
    }

    fn is_set(&self) -> bool {
        self.gave_up_at.load(Relaxed) < u64::MAX
    }

    /// After one time-out a brute force feels its way up, as each further one costs seconds.
    fn admits(&self, amount: u64) -> bool {
        let step = self.largest_done.load(Relaxed).saturating_mul(3) / 2 + 8;
        !self.is_set() || (amount < self.gave_up_at.load(Relaxed) && amount <= step)
    }
}

impl SharedLanes {
    pub fn new(judge: &Judge) -> Self {
        let lanes_of = |built: &BuiltVariant| VariantLanes {
            ladder: judge.ladder(built),
            is_unsteady: false.into(),
            first_run: OnceLock::new(),
            by_size: Limit::new(),
            by_bytes: Limit::new(),
        };
        Self { variants: judge.variants.iter().map(lanes_of).collect() }
    }
}

impl VariantLanes {
    pub fn reaches(&self, bulk: Bulk) -> bool {
        self.by_size.admits(bulk.size) && self.by_bytes.admits(bulk.bytes)
    }

    pub fn has_done(&self, bulk: Bulk) -> bool {
        self.first_run.get().is_some()
            && bulk.size <= self.by_size.largest_done.load(Relaxed)
            && bulk.bytes <= self.by_bytes.largest_done.load(Relaxed).max(SCALARS_ONLY)
    }

    pub fn note_done(&self, bulks: impl Iterator<Item = Bulk>) {
        let (size, bytes) =
            bulks.fold((0, 0), |most, it| (it.size.max(most.0), it.bytes.max(most.1)));
        self.by_size.largest_done.fetch_max(size, Relaxed);
        self.by_bytes.largest_done.fetch_max(bytes, Relaxed);
    }

    /// A long array must not cost it the short inputs that have large scalars.
    pub fn give_up_at(&self, bulk: Bulk) {
        let has_done_larger = self.by_size.largest_done.load(Relaxed) > bulk.size;
        match bulk.bytes > SCALARS_ONLY && (has_done_larger || bulk.size > bulk.bytes) {
            true => self.by_bytes.gave_up_at.fetch_min(bulk.bytes, Relaxed),
            false => self.by_size.gave_up_at.fetch_min(bulk.size, Relaxed),
        };
    }

    pub fn has_given_up(&self) -> bool {
        self.by_size.is_set() || self.by_bytes.is_set()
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
