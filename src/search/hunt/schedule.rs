//! Whose turn it is. Streams share the time by their weights, so each goes at the pace that its
//! inputs cost. With no clock, they run one after another.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::means::HuntMeans;
use super::stage::{Stage, StageReport};
use super::streams::Share;
use super::turn::{Turn, TurnEnd};
use crate::exec::{Cancel, Cancelled};
use crate::search::commands::{DEFAULT_TIME, OVERTIME};
use crate::search::result::End;
use crate::search::runner::{Deadlines, has_passed};
use crate::search::session::Search;
use crate::space::mutate::Band;

/// A turn lasts this share of the time so far, within these bounds.
const TURN_SHARE: u32 = 10;
const TURN: [Duration; 2] = [Duration::from_millis(15), Duration::from_millis(250)];
/// Each stream of tiny inputs first does this many of them, or spends this share of the time.
const OPENING_INPUTS: u64 = 300;
const OPENING: f64 = 0.07;
/// The costly streams together get at most this share of the time so far.
const COSTLY_SHARE: f64 = 0.4;
/// They start after this share of the time, and the middling ones and the instrumented builds
/// after this one. Most failures have been found by then.
const COSTLY_START: f64 = 0.1;
const BUILDS_START: f64 = 0.03;
/// A turn is given up this share of the time after its pause: in tiny inputs and in the others.
const OVERRUN: [f64; 2] = [0.1, 0.3];
/// A brute force gets this share of the time for an input larger than any that it has done: in
/// tiny inputs and in the others.
const PATIENCE: [f64; 2] = [0.04, 0.2];
/// A large input that cannot be made much smaller would otherwise take all the time that is left.
const SHRINKING: f64 = 0.3;
/// A stored case that would hold up all else waits for this share of the time.
const POSTPONEMENT: f64 = 0.5;
/// A hang is a time-out after this many times the limit: in its lane, and then in a fresh process.
const HANG: f64 = 2.0;
const FIRST_CHUNK: Duration = Duration::from_millis(5);
const LEAST_PATIENCE: Duration = Duration::from_millis(400);

struct Account<'m> {
    share: Share<'m>,
    report: StageReport,
    spent: Duration,
    is_done: bool,
    /// The brute forces sit out until it has spent this much.
    spares_until: Duration,
    is_postponed: bool,
}

impl Account<'_> {
    fn done(&self) -> u64 {
        self.report.checked + self.report.unchecked
    }
}

pub struct Schedule<'m> {
    means: &'m HuntMeans<'m>,
    accounts: Vec<Account<'m>>,
    start: Instant,
    time: Option<Duration>,
}

impl<'m> Schedule<'m> {
    pub fn new(means: &'m HuntMeans<'m>, time: Option<Duration>) -> Self {
        let accounts = means.shares().into_iter().map(|share| Account {
            report: StageReport::new(share.stage),
            share,
            spent: Duration::ZERO,
            is_done: false,
            spares_until: Duration::ZERO,
            is_postponed: false,
        });
        Self { means, accounts: accounts.collect(), start: Instant::now(), time }
    }

    pub fn run(&mut self, search: &mut Search) -> Result<End> {
        let (means, cancel) = (self.means, Cancel::new());
        let (judge, instrumented, simplest) = (means.judge, means.instrumented, means.simplest()?);
        let ended = std::thread::scope(|scope| {
            let mut builds = None;
            let ended = self.take_turns(search, &mut |active| {
                let (simplest, cancel) = (simplest.as_ref(), &cancel);
                builds.get_or_insert_with(|| {
                    scope.spawn(move || instrumented.build(judge, &active, simplest, cancel))
                });
            });
            cancel.set();
            ended
        });
        match ended {
            Err(error) if error.is::<Cancelled>() => Ok(End::Interrupted),
            // An error must not hide what was found before it.
            Err(error) if search.booked.tally.findings().next().is_some() => {
                search.error.get_or_insert(error);
                Ok(End::OutOfTime)
            }
            ended => ended,
        }
    }

    fn take_turns(
        &mut self,
        search: &mut Search,
        start_builds: &mut dyn FnMut(Vec<bool>),
    ) -> Result<End> {
        let end = self.time.map(|time| self.start + time);
        loop {
            search.judge.engine.executor.cancel.check()?;
            if self.means.is_exhausted.get().is_some() {
                let others = self
                    .accounts
                    .iter_mut()
                    .filter(|it| ![Stage::Stored, Stage::Undefined].contains(&it.share.stage));
                others.for_each(|account| account.is_done = true);
            }
            if search.booked.roster.is_over() {
                return Ok(End::NothingToCompare);
            } else if self.accounts.iter().all(|account| account.is_done) {
                return Ok(End::Finished);
            } else if has_passed(end) || search.error.is_some() {
                return Ok(End::OutOfTime);
            }
            let next = self.next();
            if next.is_none() || self.start.elapsed() >= self.opening(BUILDS_START) {
                // Shards must trace the same programs, whatever each has found.
                let is_shard = search.rules.shard.is_some() || self.time.is_none();
                start_builds(
                    search.booked.roster.active().into_iter().map(|it| it || is_shard).collect(),
                );
            }
            match next {
                Some(index) => self.give_turn(index, search)?,
                None => std::thread::sleep(TURN[0]),
            }
        }
    }

    /// This share of the time, but no more than in a hunt of the usual length.
    fn opening(&self, share: f64) -> Duration {
        self.time.unwrap_or(DEFAULT_TIME).min(DEFAULT_TIME).mul_f64(share)
    }

    fn is_early(&self) -> bool {
        self.time.is_some_and(|time| self.start.elapsed() < time.mul_f64(POSTPONEMENT))
    }

    /// Whether a run could go on to the end of the hunt, and still be no time-out.
    fn may_outlast(&self) -> bool {
        let limits = self.means.judge.variants.iter().map(|built| built.allowed().time);
        let longest = limits.fold(0.0, f64::max) * HANG;
        self.time.is_some_and(|time| longest > (time + OVERTIME).as_secs_f64())
    }

    /// The stream that is furthest behind its share.
    fn next(&self) -> Option<usize> {
        let mut open = self.accounts.iter().enumerate().filter(|(_, it)| !it.is_done);
        if self.time.is_none() {
            return open
                .next()
                .filter(|(_, it)| !it.share.stream.is_waiting())
                .map(|(index, _)| index);
        }
        let elapsed = self.start.elapsed();
        let costly = self.accounts.iter().filter(|it| it.share.band == Band::Large);
        let costly: Duration = costly.map(|it| it.spent).sum();
        let costly_due = elapsed.saturating_sub(self.opening(COSTLY_START)).mul_f64(COSTLY_SHARE);
        let turn_order = |it: &Account| {
            let is_opening = it.done() < OPENING_INPUTS && it.spent < self.opening(OPENING);
            match it.share.band {
                _ if it.is_postponed => (if self.is_early() { 5 } else { 0 }, Duration::ZERO),
                _ if it.share.stage == Stage::Stored && it.spent < self.opening(COSTLY_START) => {
                    (0, Duration::ZERO)
                }
                Band::Narrow | Band::Tiny if is_opening => (1, Duration::ZERO),
                Band::Medium if elapsed < self.opening(BUILDS_START) => (3, Duration::ZERO),
                Band::Large if costly >= costly_due => (4, it.spent / it.share.weight),
                _ => (2, it.spent / it.share.weight),
            }
        };
        let ready = open.filter(|(_, it)| !it.share.stream.is_waiting());
        ready.min_by_key(|(_, account)| turn_order(account)).map(|(index, _)| index)
    }

    fn give_turn(&mut self, index: usize, search: &mut Search) -> Result<()> {
        let may_postpone = self.is_early() && self.may_outlast();
        let (account, now) = (&mut self.accounts[index], Instant::now());
        let is_cold = search.booked.tally.checked + search.booked.tally.unchecked == 0;
        let kind = usize::from(is_cold || matches!(account.share.band, Band::Medium | Band::Large));
        let end = self.time.map(|it| self.start + it);
        let pause =
            end.map(|end| end.min(now + ((now - self.start) / TURN_SHARE).clamp(TURN[0], TURN[1])));
        let share_of_time =
            |shares: [f64; 2]| self.time.map(|it| it.mul_f64(shares[kind]).max(LEAST_PATIENCE));
        let is_stored = account.share.stage == Stage::Stored;
        let may_postpone = may_postpone && is_stored && !account.is_postponed;
        let overrun =
            pause.zip(share_of_time(OVERRUN)).map(|(pause, more)| pause + more + LEAST_PATIENCE);
        let deadlines = Deadlines {
            work: if is_stored && !may_postpone { end } else { overrun.min(end) },
            may_postpone,
            last: end.map(|end| end + OVERTIME),
            reference_patience: share_of_time(PATIENCE),
            shrinking: self.time.map(|time| time.mul_f64(SHRINKING).max(OVERTIME)),
        };
        let done = account.done();
        let jobs = search.judge.engine.options.jobs as u32;
        let first_chunk =
            (done as f64 * FIRST_CHUNK.div_duration_f64((account.spent + TURN[0]) * jobs)) as u64;
        let mut turn = Turn {
            first_chunk,
            search,
            report: &mut account.report,
            place: index as u64,
            pause,
            deadlines,
            end,
            spares_references: account.spent < account.spares_until,
            has_overrun: false,
        };
        account.is_done = account.share.stream.take_turn(&mut turn)? == TurnEnd::Done;
        // The first runs pay for what programs do only once.
        account.spent += if is_cold && done < turn.report.checked + turn.report.unchecked {
            TURN[0]
        } else {
            now.elapsed()
        };
        if may_postpone {
            account.is_postponed = turn.has_overrun;
        } else if turn.has_overrun && !turn.spares_references {
            // A cheap stream is for comparing, so it only gets past the slow input that way.
            account.spares_until =
                account.spent + if kind == 0 { Duration::from_nanos(1) } else { account.spent };
        }
        Ok(())
    }

    pub fn reports(&self) -> Vec<StageReport> {
        let report = |stage| {
            let mut report = StageReport::new(stage);
            for account in self.accounts.iter().filter(|it| it.share.stage == stage) {
                report.join(&account.report);
                let is_late = has_passed(self.time.map(|time| self.start + time));
                if stage == Stage::Stored && is_late && !account.is_done {
                    report.note = Some("the hunt ended before all were run".to_owned());
                }
                if account.share.stream.is_waiting() && !account.is_done {
                    report
                        .note
                        .get_or_insert("the hunt ended before its builds were done".to_owned());
                }
            }
            report
        };
        Stage::ALL.map(report).into()
    }
}
