//! Keeps the workers busy until a search is finished, over or out of time.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Error, Result};

use super::ledger::{Chunk, JudgedChunk, Ledger};
use super::result::End;
use super::review::{Effort, Review};
use super::runner::has_passed;
use crate::exec::{Cancel, Cancelled, PATIENCE};
use crate::judge::{Abandoned, lock};

/// A chunk grows until it takes about this long: short enough to lose little when one is void.
const CHUNK_TIME: Duration = Duration::from_millis(60);
/// On a busy machine even one input takes that long, so a chunk may take this many times as long
/// as the quickest did.
const ROUND_TRIPS: u32 = 6;
const LONGEST_CHUNK: Duration = Duration::from_millis(800);
const MAX_CHUNK: u64 = 16_384;
/// A worker's first chunks pay for what a program does only once, and say nothing of its speed.
const WARM_UP_CHUNKS: u64 = 2;

/// What one thread does with the chunks that it is dealt.
pub trait ChunkJudge {
    /// Fails with [`Abandoned`] if time runs out, or soon after `is_void` holds.
    fn judge(&mut self, chunk: &Chunk, is_void: &dyn Fn() -> bool) -> Result<JudgedChunk>;

    /// Since the last call: the time of each variant's runs, and of work that will not recur at
    /// the same rate.
    fn take_spent(&mut self) -> (Vec<Duration>, Duration);
}

pub struct Drive<'a, 'r> {
    state: Mutex<DriveState<'a, 'r>>,
    changed: Condvar,
    /// The ledger's epoch, or `u64::MAX` once it is closed; read without the lock.
    epoch: AtomicU64,
    /// No chunk is dealt after this.
    deadline: Option<Instant>,
    /// The size that chunks start with, where the speed is known from an earlier pass.
    pub first_chunk: u64,
}

struct DriveState<'a, 'r> {
    ledger: Ledger<'a>,
    review: Review<'r>,
    error: Option<Error>,
}

impl<'a, 'r> Drive<'a, 'r> {
    pub fn new(ledger: Ledger<'a>, review: Review<'r>, deadline: Option<Instant>) -> Self {
        let state = Mutex::new(DriveState { ledger, review, error: None });
        Self { state, changed: Condvar::new(), epoch: 0.into(), deadline, first_chunk: 1 }
    }

    /// To be called on each thread.
    pub fn work(&self, worker: &mut impl ChunkJudge, cancel: &Cancel) {
        if let Err(error) = self.take_turns(worker, cancel) {
            let mut state = lock(&self.state);
            state.ledger.end.get_or_insert(End::Interrupted);
            self.epoch.store(u64::MAX, Relaxed);
            // An interrupted search still reports how far it came.
            if !error.is::<Cancelled>() {
                state.error.get_or_insert(error);
            }
        }
    }

    /// The ledger and the review as they were left, and the error that ended the work.
    pub fn finish(self) -> (Ledger<'a>, Review<'r>, Option<Error>) {
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        (state.ledger, state.review, state.error)
    }

    fn take_turns(&self, worker: &mut impl ChunkJudge, cancel: &Cancel) -> Result<()> {
        let (mut size, mut chunks, mut restarts) = (self.first_chunk.clamp(1, MAX_CHUNK), 0, 0);
        let mut quickest = LONGEST_CHUNK;
        let mut state = lock(&self.state);
        loop {
            cancel.check()?;
            let DriveState { ledger, review, .. } = &mut *state;
            review.look(ledger);
            self.epoch.store(if ledger.end.is_some() { u64::MAX } else { ledger.epoch }, Relaxed);
            self.changed.notify_all();
            if ledger.end.is_some() || has_passed(self.deadline) {
                // The ledger stays open for a worker that is still confirming a finding.
                return Ok(());
            }
            if std::mem::replace(&mut restarts, ledger.restarts) != ledger.restarts {
                (size, chunks) = (1, 0);
            }
            let Some((ticket, chunk)) = ledger.hand_out(size)? else {
                state = self
                    .changed
                    .wait_timeout(state, PATIENCE)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
                continue;
            };
            drop(state);
            let start = Instant::now();
            let judged = worker.judge(&chunk, &|| self.epoch.load(Relaxed) != ticket.epoch);
            let (runs, overhead) = worker.take_spent();
            let total = start.elapsed().saturating_sub(overhead);
            chunks += 1;
            quickest = quickest.min(total);
            let aim = (quickest * ROUND_TRIPS).clamp(CHUNK_TIME, LONGEST_CHUNK);
            size = match total {
                _ if total < aim / 2 || chunks <= WARM_UP_CHUNKS => (size * 2).min(MAX_CHUNK),
                _ if total > aim * 2 => size.div_ceil(2),
                _ => size,
            };
            state = lock(&self.state);
            if chunks > WARM_UP_CHUNKS && judged.as_ref().is_ok_and(|it| it.halted_at.is_none()) {
                state.review.record(&Effort { candidates: ticket.candidates, total, runs });
            }
            if !judged.as_ref().is_err_and(|error| error.is::<Abandoned>()) {
                state.ledger.book(ticket, judged)?;
            }
        }
    }
}
