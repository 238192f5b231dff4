//! Keeps the workers busy until a search is finished, over or out of time.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::batch::Batch;
use super::forecast::Forecast;
use super::ledger::Ledger;
use super::plan::{Plan, Supply};
use super::report::End;
use super::runner::{Runner, Tracks};
use super::worker::Worker;
use crate::exec::{Cancelled, PATIENCE};
use crate::judge::{Judge, Progress, lock};
use crate::lane::Cutoff;

/// A chunk grows until it takes about this long: short enough to lose little when one is void.
const CHUNK_TIME: Duration = Duration::from_millis(60);
const MAX_CHUNK: u64 = 8192;
/// A scope that would take longer is refused, unless `--time` allows it.
const LONGEST_SEARCH: f64 = 3600.0;
/// When the speed is judged. The first third of that is left out, as lanes are starting then.
const REVIEW: Duration = Duration::from_secs(2);

pub struct Drive<'a> {
    pub judge: &'a Judge<'a>,
    pub plan: &'a Plan<'a>,
    pub tracks: &'a Tracks,
    pub counts_all: bool,
    pub time: Option<Duration>,
}

struct Shared<'a> {
    state: Mutex<State<'a>>,
    changed: Condvar,
    /// The ledger's epoch, or `u64::MAX` once it is closed; read without the lock.
    epoch: AtomicU64,
    forecast: Forecast,
    start: Instant,
}

struct State<'a> {
    ledger: Ledger<'a>,
    /// The time and the count of candidates after the warm-up.
    warm: Option<(Duration, u64)>,
    /// The smallest size so far in which no input was checked.
    unchecked_size: Option<u64>,
    reviewed: bool,
    refusal: Option<String>,
}

impl<'a> Drive<'a> {
    /// Returns the closed ledger, and why the scope was refused if it was.
    pub fn run(&self) -> Result<(Ledger<'a>, Option<String>)> {
        let state = State {
            ledger: Ledger::new(self.judge, self.plan, self.counts_all),
            warm: None,
            unchecked_size: None,
            reviewed: false,
            refusal: None,
        };
        let shared = Shared {
            state: Mutex::new(state),
            changed: Condvar::new(),
            epoch: 0.into(),
            forecast: Forecast::new(self.plan),
            start: Instant::now(),
        };
        let ends = self.judge.engine.pool.broadcast(|_| {
            let end = self.work(&shared);
            if end.is_err() {
                lock(&shared.state).ledger.end.get_or_insert(End::Interrupted);
                shared.epoch.store(u64::MAX, Relaxed);
            }
            end
        });
        // An interrupted search still reports how far it came.
        ends.into_iter()
            .filter(|end| !end.as_ref().is_err_and(|error| error.is::<Cancelled>()))
            .collect::<Result<()>>()?;
        let State { mut ledger, refusal, .. } =
            shared.state.into_inner().expect("no panic holds this lock");
        ledger.close();
        Ok((ledger, refusal))
    }

    fn work(&self, shared: &Shared<'a>) -> Result<()> {
        let runner = Runner::new(self.judge, self.tracks);
        let mut worker = Worker {
            runner,
            plan: self.plan,
            counts_all: self.counts_all,
            batch: Batch::default(),
            inputs_seen: 0,
        };
        let deadline = self.time.map(|time| shared.start + time);
        let mut size = 1;
        let mut state = lock(&shared.state);
        loop {
            self.judge.engine.executor.cancel.check()?;
            self.review(shared, &mut state);
            let ledger = &mut state.ledger;
            shared.epoch.store(if ledger.end.is_some() { u64::MAX } else { ledger.epoch }, Relaxed);
            shared.changed.notify_all();
            if ledger.end.is_some() || deadline.is_some_and(|deadline| Instant::now() > deadline) {
                // The ledger stays open for a worker that is still confirming a finding.
                return Ok(());
            }
            let Some((ticket, chunk)) = ledger.hand_out(size)? else {
                state = shared
                    .changed
                    .wait_timeout(state, PATIENCE)
                    .expect("no panic holds this lock")
                    .0;
                continue;
            };
            drop(state);
            let start = Instant::now();
            let is_void = &|| shared.epoch.load(Relaxed) != ticket.epoch;
            let judged = worker.judge(&chunk, Cutoff { is_void, deadline });
            size = match start.elapsed() {
                // The first runs start the lanes, and say nothing about their speed.
                spent if spent < CHUNK_TIME / 2 || worker.inputs_seen < 4 => {
                    (size * 2).min(MAX_CHUNK)
                }
                spent if spent > CHUNK_TIME * 2 => size.div_ceil(2),
                _ => size,
            };
            state = lock(&shared.state);
            if let Some(judged) = judged.transpose() {
                state.ledger.book(ticket, judged)?;
            }
        }
    }

    /// Shows progress, and ends a search that has no hope of finishing or nothing more to learn.
    fn review(&self, shared: &Shared, state: &mut State) {
        let (ledger, elapsed) = (&mut state.ledger, shared.start.elapsed());
        let (observer, tally) = (self.judge.engine.observer, &ledger.tally);
        let review = self.time.map_or(REVIEW, |time| REVIEW.min(time / 2));
        if elapsed > review / 3 {
            state.warm.get_or_insert((elapsed, ledger.candidates));
        }
        let speed = state.warm.filter(|(since, _)| elapsed > *since + review / 6);
        let speed = speed.map(|(since, before)| {
            ledger.candidates.saturating_sub(before).max(1) as f64 / (elapsed - since).as_secs_f64()
        });
        let needed = speed.and_then(|speed| shared.forecast.seconds_left(ledger.candidates, speed));
        let allowed = self.time.map(|time| time.saturating_sub(elapsed).as_secs_f64());
        let time_left = needed
            .into_iter()
            .chain(allowed)
            .reduce(f64::min)
            .and_then(|left| Duration::try_from_secs_f64(left).ok());
        let name = &self.judge.problem.name;
        let activity = if self.plan.is_exhaustive() {
            format!("{name}, size {}", ledger.reached.size)
        } else {
            name.clone()
        };
        observer.progress(Progress {
            activity: &activity,
            done: tally.checked + tally.unchecked,
            total: None,
            time_left,
        });

        let Supply::Exhaustive { max_size, .. } = self.plan.supply else { return };
        // With no size asked for, one whole size that nothing could check is enough.
        let latest = tally.unchecked_spans.last().map(|[_, last]| last.size);
        let is_past_checks = |size: &u64| tally.last_checked.is_some_and(|it| it.size < *size);
        state.unchecked_size = state.unchecked_size.or(latest).filter(is_past_checks);
        if max_size.is_none() && state.unchecked_size.is_some_and(|size| size < ledger.reached.size)
        {
            ledger.end.get_or_insert(End::NothingToCompare);
        }
        if let Some((speed, needed)) = speed
            .zip(needed)
            .filter(|_| elapsed > review && !state.reviewed && ledger.end.is_none())
        {
            state.reviewed = true;
            match (self.time, allowed) {
                (Some(time), Some(allowed)) if needed > 2.0 * allowed => observer.notice(&format!(
                    "{name}: {}",
                    shared.forecast.refusal(speed, time.as_secs_f64())
                )),
                (None, _) if needed > LONGEST_SEARCH => {
                    state.refusal = Some(
                        shared.forecast.refusal(speed, LONGEST_SEARCH)
                            + ". With --time it runs as far as it can",
                    );
                    ledger.end = Some(End::TooLarge);
                }
                _ => {}
            }
        }
    }
}
