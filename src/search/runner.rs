//! Fills a batch's columns through the lanes, and holds the lanes to account.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::audit::Auditor;
use super::batch::{Batch, Slot};
use super::helper_lanes::HelperLanes;
use super::kept::KeptOutputs;
use super::repeats::{Repeats, is_alike};
use super::shared_lanes::{SharedLanes, UnfaithfulLane};
use super::variant_lane::{TakenOver, VariantLane};
use crate::judge::{Abandoned, Execution, Judge};
use crate::lane::Cutoff;
use crate::language::LaneKind;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// A faster brute force is run again sooner than its output is looked up.
const WORTH_KEEPING: Duration = Duration::from_micros(5);
/// What a brute force is allowed for its first run, on top of its patience.
const FIRST_RUN: Duration = Duration::from_secs(1);
const RARE_SEED_SEARCH: Duration = Duration::from_millis(500);

/// When work is given up, with [`Abandoned`].
#[derive(Clone, Copy, Default)]
pub struct Deadlines {
    /// For work that is going well, and for all of a brute force's.
    pub work: Option<Instant>,
    /// Whether every variant's run is given up there, as the work can be done later.
    pub may_postpone: bool,
    /// For a run that may turn out to be a time-out, and for shrinking.
    pub last: Option<Instant>,
    /// How long a brute force may take on an input larger than any that it has done. After that
    /// it skips such inputs, and the work goes on.
    pub reference_patience: Option<Duration>,
    /// How long shrinking one finding may take, where that is less than it usually may.
    pub shrinking: Option<Duration>,
}

pub fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() > deadline)
}

/// How to run a batch.
#[derive(Clone, Copy)]
pub struct RunOrder<'o> {
    /// For each variant, whether it takes part.
    pub active: &'o [bool],
    /// Whether to go no further than the first run that fails by itself.
    pub halts_at_failure: bool,
    pub deadlines: Deadlines,
    /// Whether the results are no longer wanted.
    pub is_void: &'o dyn Fn() -> bool,
}

/// One worker's lanes.
pub struct Runner<'a> {
    pub judge: &'a Judge<'a>,
    shared: &'a SharedLanes,
    lanes: Vec<VariantLane<'a>>,
    auditors: Vec<Auditor>,
    pub helpers: HelperLanes<'a>,
    /// For each variant, or empty.
    pub kept: Arc<[Option<KeptOutputs>]>,
    /// The time that each variant's runs have taken, and that audits have.
    pub spent: Vec<Duration>,
    pub spent_auditing: Duration,
    /// A variant that was still on an input at the last deadline.
    pub unfinished: OnceLock<usize>,
}

impl<'a> Runner<'a> {
    pub fn new(judge: &'a Judge<'a>, shared: &'a SharedLanes) -> Self {
        let count = shared.variants.len();
        let lanes = judge.variants.iter().zip(&shared.variants);
        Self {
            judge,
            shared,
            lanes: lanes.map(|(built, it)| VariantLane::new(judge, built, &it.ladder)).collect(),
            auditors: vec![Auditor::NEW; count],
            helpers: HelperLanes::new(judge),
            kept: Arc::default(),
            spent: vec![Duration::ZERO; count],
            spent_auditing: Duration::ZERO,
            unfinished: OnceLock::new(),
        }
    }

    pub fn start_lanes(&mut self) -> Result<()> {
        self.lanes.iter_mut().try_for_each(VariantLane::start)?;
        self.helpers.start()
    }

    /// Runs the batch, and returns how many inputs all active variants have done.
    pub fn run(&mut self, batch: &mut Batch, mut order: RunOrder) -> Result<usize> {
        let (mut limit, kept) = (batch.inputs.len(), Arc::clone(&self.kept));
        for variant in (0..order.active.len()).filter(|variant| order.active[*variant]) {
            let (start, shared) = (Instant::now(), &self.shared.variants[variant]);
            let kept = kept.get(variant).and_then(Option::as_ref);
            let (inputs, column) = (&batch.inputs, &mut batch.columns[variant]);
            let mut wanted: Vec<_> = (0..limit).filter(|it| inputs.admits(*it, variant)).collect();
            if let Some(kept) = kept {
                kept.recall(inputs, &wanted, column);
                wanted.retain(|input| !column.has_run(*input));
            }
            if let Some(failed) = self.fill(batch, variant, &wanted, order)? {
                // The others must get as far, or the failure cannot be judged.
                (limit, order.deadlines.work) = (failed + 1, None);
            }
            let spent = start.elapsed();
            self.spent[variant] += spent;
            self.audit(batch, variant, spent)?;
            let is_slow = spent > WORTH_KEEPING * wanted.len() as u32;
            if let Some(kept) = kept.filter(|_| is_slow && !shared.is_unsteady.load(Relaxed)) {
                kept.keep(&batch.inputs, &wanted, &batch.columns[variant]);
            }
        }
        Ok(limit)
    }

    /// Runs `variant` on the `wanted` inputs. Returns the one at which a failure halted it.
    fn fill(
        &mut self,
        batch: &mut Batch,
        variant: usize,
        mut wanted: &[usize],
        order: RunOrder,
    ) -> Result<Option<usize>> {
        let (built, shared) = (&self.judge.variants[variant], &self.shared.variants[variant]);
        let is_brute = built.role() == Role::BruteForce;
        let patience = order.deadlines.reference_patience.filter(|_| is_brute);
        while let Some(&first) = wanted.first() {
            let sizes = &batch.inputs.sizes;
            if !shared.reaches(sizes[first]) {
                wanted = &wanted[1..];
                continue;
            }
            // An input that may be too much goes alone, so that there is no doubt which it was.
            let is_safe = |input: &&usize| {
                shared.reaches(sizes[**input])
                    && (patience.is_none() || shared.has_done(sizes[**input]))
            };
            let safe =
                if is_brute { wanted.iter().take_while(is_safe).count() } else { wanted.len() };
            let patience = patience.filter(|_| safe == 0);
            let done = self.run_some(batch, variant, &wanted[..safe.max(1)], patience, order)?;
            let (done, rest) = wanted.split_at(done);
            let (last, sizes) = (done[done.len() - 1], &batch.inputs.sizes);
            let failure = match &batch.columns[variant].slots[last] {
                Slot::Fresh(run) => run.failure,
                _ => None,
            };
            let clean = &done[..done.len() - usize::from(failure.is_some())];
            shared.note_done(clean.iter().map(|input| sizes[*input]));
            // A crash that did not repeat must not be lost with a batch that runs out of time.
            let repeats =
                batch.columns[variant].unsteady.get(&last).into_iter().flat_map(|it| &it.0);
            match failure.or_else(|| repeats.filter_map(|(run, _)| run.failure).next()) {
                Some(Verdict::Tle | Verdict::Mle) if is_brute => {
                    shared.give_up_at(sizes[last]);
                    self.judge.engine.observer.notice(&format!(
                        "{} ran out of time or memory, and skips inputs as large; `small` in \
                         problem.toml saves that wait",
                        built.name()
                    ));
                }
                Some(_) if order.halts_at_failure => return Ok(Some(last)),
                _ => {}
            }
            wanted = rest;
        }
        Ok(None)
    }

    /// Runs `wanted` in the lane as far as that goes, and the next input in a fresh process.
    /// Returns how many are done, which is at least one. Past `patience`, a run is a time-out.
    fn run_some(
        &mut self,
        batch: &mut Batch,
        variant: usize,
        wanted: &[usize],
        patience: Option<Duration>,
        order: RunOrder,
    ) -> Result<usize> {
        let (judge, shared) = (self.judge, &self.shared.variants[variant]);
        let (built, lane) = (&judge.variants[variant], &mut self.lanes[variant]);
        let (inputs, column) = (&batch.inputs, &mut batch.columns[variant]);
        let (is_brute, is_function) = (built.role() == Role::BruteForce, built.is_function());
        if patience.is_some() {
            lane.start()?;
        }
        let start = Instant::now();
        let allowance = shared.first_run.get().map_or(FIRST_RUN, |first| *first * 2);
        let impatience = patience.map(|patience| start + patience + allowance);
        let Deadlines { work, last, may_postpone, .. } = order.deadlines;
        let end = if is_brute || may_postpone { work.or(last) } else { last };
        let is_unwanted = || (order.is_void)() || has_passed(end) || has_passed(impatience);
        let cutoff = Cutoff { is_void: &is_unwanted, deadline: work };

        // A fresh process at a time needs no list of all that is left.
        let most = if shared.ladder.kind() == LaneKind::Fresh { 0 } else { wanted.len() };
        let texts: Vec<_> =
            wanted[..most].iter().map(|it| inputs.stdin(*it, is_function)).collect();
        let mut done = 0;
        lane.run(&texts, cutoff, |output| {
            column.slots[wanted[done]] = Slot::Lane(column.outputs.push(output));
            done += 1;
        })?;
        if let Some(&input) = wanted.get(done) {
            let taken = match lane.take_over(&inputs.prepared(judge, input), cutoff) {
                Err(error) if error.is::<Abandoned>() && has_passed(impatience) => {
                    let run = Execution { failure: Some(Verdict::Tle), ..Execution::default() };
                    TakenOver { run, lone_crash: None }
                }
                Err(error) if !is_brute && has_passed(last) => {
                    let _ = self.unfinished.set(variant);
                    return Err(error);
                }
                taken => taken?,
            };
            if let Some(crash) = taken.lone_crash
                && !self.is_unsteady(batch, variant, input, crash, &taken.run)?
            {
                self.lanes[variant].note_false_alarm();
            }
            batch.columns[variant].slots[input] = Slot::Fresh(Box::new(taken.run));
            done += 1;
        }
        shared.first_run.get_or_init(|| (start.elapsed() / done as u32).min(FIRST_RUN));
        Ok(done)
    }

    /// Repeats some of the lane's runs in fresh processes.
    fn audit(&mut self, batch: &mut Batch, variant: usize, spent: Duration) -> Result<()> {
        let count = batch.inputs.len();
        let last = (0..count).rfind(|input| batch.columns[variant].is_unconfirmed(*input));
        self.auditors[variant].begin(last.map_or(0, |last| last + 1), spent);
        while let Some(aim) = self.auditors[variant].pick() {
            let start = Instant::now();
            if let Some(input) = (aim..count).find(|it| batch.columns[variant].is_unconfirmed(*it))
            {
                self.repeat(batch, variant, input)?;
            }
            self.auditors[variant].charge(start.elapsed());
            self.spent_auditing += start.elapsed();
        }
        Ok(())
    }

    /// Runs `variant` on `input` again in a fresh process, which takes the place of the earlier
    /// run. If the two differ, either both are noted, or this fails with [`UnfaithfulLane`].
    pub fn repeat(&mut self, batch: &mut Batch, variant: usize, input: usize) -> Result<()> {
        let Some(earlier) = batch.columns[variant].run(input) else { return Ok(()) };
        let run = self.fresh(batch, variant, input)?;
        if let Some(repeats) = batch.columns[variant].unsteady.get_mut(&input) {
            repeats.add(run.clone());
        } else if !is_alike(&earlier, &run) {
            self.kept.get(variant).into_iter().flatten().for_each(KeptOutputs::discard);
            let slot = &batch.columns[variant].slots[input];
            if let Slot::Kept(_) = slot {
                ensure!(self.shared.variants[variant].is_unsteady.load(Relaxed), UnfaithfulLane);
            } else if let Slot::Fresh(_) = slot {
                self.note_unsteady(batch, variant, input, Repeats::of([earlier, run.clone()]));
            } else if !self.is_unsteady(batch, variant, input, earlier, &run)? {
                return Err(self.lanes[variant].found_unfaithful(batch.inputs.stdin(input, false)));
            }
        }
        batch.columns[variant].slots[input] = Slot::Fresh(Box::new(run));
        Ok(())
    }

    pub fn fresh(&self, batch: &Batch, variant: usize, input: usize) -> Result<Execution> {
        let judge = self.judge;
        judge.fresh().execute(&judge.variants[variant], &batch.inputs.prepared(judge, input))
    }

    /// Whether it is the program's own doing that its lane gave `seen` and a fresh process `run`.
    /// It is the lane's only if each of the two does the same every time.
    fn is_unsteady(
        &mut self,
        batch: &mut Batch,
        variant: usize,
        input: usize,
        seen: Execution,
        run: &Execution,
    ) -> Result<bool> {
        let shared = &self.shared.variants[variant];
        let (mut in_lane, mut fresh) = (vec![seen], vec![run.clone()]);
        if !shared.is_unsteady.load(Relaxed) {
            let (lane_runs, fresh_runs) =
                if shared.ladder.uses_chance() { (12, 2) } else { (3, 1) };
            for _ in 0..lane_runs {
                in_lane.extend(self.in_lane(batch, variant, input)?);
            }
            // Fresh processes of one second share a seed from the clock. If it is a rare one, only
            // many runs in the lane meet its like.
            let until = Instant::now() + RARE_SEED_SEARCH;
            while shared.ladder.uses_chance() && !has_passed(Some(until)) && is_steady(&in_lane) {
                let Some(again) = self.in_lane(batch, variant, input)? else { break };
                in_lane.extend(Some(again).filter(|it| !is_alike(&in_lane[0], it)));
            }
            for _ in 0..fresh_runs {
                fresh.push(self.fresh(batch, variant, input)?);
            }
            if is_steady(&in_lane) && is_steady(&fresh) {
                return Ok(false);
            }
        }
        self.note_unsteady(batch, variant, input, Repeats::of(in_lane.into_iter().chain(fresh)));
        Ok(true)
    }

    fn note_unsteady(&self, batch: &mut Batch, variant: usize, input: usize, repeats: Repeats) {
        self.shared.variants[variant].is_unsteady.store(true, Relaxed);
        batch.columns[variant].unsteady.insert(input, repeats);
    }

    /// One more run in the lane; `None` if the lane cannot tell how it went.
    pub fn in_lane(
        &mut self,
        batch: &Batch,
        variant: usize,
        input: usize,
    ) -> Result<Option<Execution>> {
        let is_function = self.judge.variants[variant].is_function();
        self.lanes[variant].run_one(batch.inputs.stdin(input, is_function))
    }
}

fn is_steady(runs: &[Execution]) -> bool {
    runs.iter().all(|run| is_alike(&runs[0], run))
}
