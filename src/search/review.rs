//! Watches a search from above: shows its progress, lets slow variants rest, and ends one that has
//! no hope of finishing or nothing more to learn.

use std::time::{Duration, Instant};

use super::forecast::Forecast;
use super::ledger::Ledger;
use super::pace::Pace;
use super::result::End;
use crate::judge::{Observer, Progress};

/// A scope that would take longer is refused, unless `--time` allows it.
const LONGEST_SEARCH: f64 = 3600.0;
/// How long each worker must have been at work before the speed is trusted.
const SAMPLE: Duration = Duration::from_millis(1500);
/// And how many chunks it must have done before a scope is refused: the first are too small to tell.
const SAMPLE_CHUNKS: u32 = 8;

/// What one chunk took, audits aside.
pub struct Effort {
    pub candidates: u64,
    pub total: Duration,
    /// For each variant.
    pub runs: Vec<Duration>,
}

/// The workers' chunks since the ledger last started.
#[derive(Default)]
struct SpeedSample {
    chunks: u32,
    candidates: u64,
    time: Duration,
    /// Candidates a second in the quickest chunk, which other work on the machine slowed least.
    best: f64,
}

pub struct Review<'a> {
    observer: &'a dyn Observer,
    /// For the progress line and for notices.
    name: String,
    jobs: u32,
    start: Instant,
    /// The whole search's, if it ends by the clock.
    time: Option<Duration>,
    pub forecast: Forecast,
    pub shows_sizes: bool,
    /// The inputs of earlier passes, which the progress line counts too.
    pub done_before: u64,
    /// Whether one whole size that nothing could check ends the search.
    pub ends_when_unchecked: bool,
    pub pace: Option<Pace>,
    sample: SpeedSample,
    restarts: u64,
    unchecked_size: Option<u64>,
    has_judged_scope: bool,
    pub refusal: Option<String>,
}

impl<'a> Review<'a> {
    pub fn new(
        observer: &'a dyn Observer,
        name: String,
        jobs: usize,
        time: Option<Duration>,
    ) -> Self {
        Self {
            observer,
            name,
            jobs: jobs as u32,
            start: Instant::now(),
            time,
            forecast: Forecast::default(),
            shows_sizes: false,
            done_before: 0,
            ends_when_unchecked: false,
            pace: None,
            sample: Default::default(),
            restarts: 0,
            unchecked_size: None,
            has_judged_scope: false,
            refusal: None,
        }
    }

    pub fn record(&mut self, effort: &Effort) {
        let sample = &mut self.sample;
        sample.chunks += 1;
        sample.candidates += effort.candidates;
        sample.time += effort.total;
        sample.best =
            sample.best.max(effort.candidates as f64 / effort.total.as_secs_f64().max(1e-3));
        if let Some(pace) = &mut self.pace {
            pace.record(&effort.runs, effort.total);
        }
    }

    pub fn look(&mut self, ledger: &mut Ledger) {
        if std::mem::replace(&mut self.restarts, ledger.restarts) != ledger.restarts {
            self.sample = Default::default();
        }
        let (elapsed, worked) = (self.start.elapsed(), self.sample.time / self.jobs);
        let enough = self.time.map_or(SAMPLE, |time| SAMPLE.min(time / 4));
        let speed = (worked > enough / 4)
            .then(|| self.sample.candidates.max(1) as f64 / worked.as_secs_f64());
        let needed = speed.and_then(|it| self.forecast.seconds_left(ledger.booked.candidates, it));
        let allowed = self.time.map(|time| time.saturating_sub(elapsed).as_secs_f64());
        self.show(ledger, needed.into_iter().chain(allowed).reduce(f64::min));
        if self.ends_when_unchecked {
            self.end_if_unchecked(ledger);
        }
        if let Some((speed, needed)) = speed.zip(needed).filter(|_| worked > enough)
            && self.sample.chunks >= SAMPLE_CHUNKS * self.jobs
            && ledger.end.is_none()
            && !std::mem::replace(&mut self.has_judged_scope, true)
        {
            self.judge_scope(ledger, speed, needed);
        }
        let will_finish = needed.zip(allowed).is_some_and(|(needed, allowed)| needed < allowed);
        if let Some((pace, time)) = self.pace.as_mut().zip(self.time)
            && ledger.may_rest()
            && !will_finish
        {
            let slow = pace.look(elapsed.div_duration_f64(time), &ledger.booked.roster);
            if !slow.is_empty() {
                ledger.rest(&slow);
            }
        }
    }

    fn show(&self, ledger: &Ledger, seconds_left: Option<f64>) {
        let (tally, mut activity) = (&ledger.booked.tally, self.name.clone());
        if self.shows_sizes {
            activity += &format!(", size {}", ledger.booked.reached.size);
        }
        if let Some(finding) = tally.findings().last() {
            let who = finding.variant.as_deref().unwrap_or("a dispute");
            activity += &format!(" ({}: {who})", finding.verdict);
        }
        self.observer.progress(Progress {
            activity: &activity,
            done: self.done_before + tally.checked + tally.unchecked,
            total: None,
            time_left: seconds_left.and_then(|left| Duration::try_from_secs_f64(left).ok()),
        });
    }

    fn end_if_unchecked(&mut self, ledger: &mut Ledger) {
        let tally = &ledger.booked.tally;
        let latest = tally.last_unchecked.map(|last| last.size);
        let is_past_checks = |size: &u64| tally.last_checked.is_some_and(|it| it.size < *size);
        self.unchecked_size = self.unchecked_size.or(latest).filter(is_past_checks);
        if self.unchecked_size.is_some_and(|size| size < ledger.booked.reached.size) {
            ledger.finish(End::NothingToCompare);
        }
    }

    fn judge_scope(&mut self, ledger: &mut Ledger, speed: f64, needed: f64) {
        match self.time.map(|time| time.as_secs_f64()) {
            _ if !self.shows_sizes => {}
            Some(time) if needed > 2.0 * time => {
                self.observer.notice(&format!(
                    "{}: {}",
                    self.name,
                    self.forecast.refusal(speed, time)
                ));
            }
            None if needed * speed / (self.sample.best * f64::from(self.jobs)) > LONGEST_SEARCH => {
                let refusal = self.forecast.refusal(speed, LONGEST_SEARCH);
                self.refusal = Some(refusal + ". With --time it runs as far as it can");
                ledger.end = Some(End::TooLarge);
            }
            _ => {}
        }
    }
}
