//! One problem's search: its lanes and its findings, through any number of sources of inputs.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Error, Result};

use super::call_order::stateful_functions;
use super::drive::Drive;
use super::finding::Finding;
use super::inputs::InputSource;
use super::kept::KeptOutputs;
use super::ledger::{Booked, Ledger, Route};
use super::position::{Position, Shard};
use super::result::{End, Method, Scope, SearchReport, SearchedVariant};
use super::review::Review;
use super::roster::Roster;
use super::runner::{Deadlines, Runner};
use super::saving::FoundCases;
use super::shared_lanes::{SharedLanes, UnfaithfulLane};
use super::sighting::Sighting;
use super::tally::{Discovery, Tally};
use super::work_order::WorkOrder;
use super::worker::Worker;
use crate::exec::Cancelled;
use crate::judge::{Blame, BuiltVariant, Judge, lock};
use crate::spec::Condition;
use crate::workspace::Role;

#[derive(Clone, Copy, Default)]
pub struct SearchRules<'a> {
    /// `--where`, which also holds while shrinking.
    pub filter: Option<&'a Condition>,
    pub shard: Option<Shard>,
    /// Whether a variant stays in after it fails.
    pub counts_all: bool,
    pub saves: bool,
    /// Whether brute forces' outputs are kept in the cache, and taken from it.
    pub keeps_outputs: bool,
}

/// One turn at one source.
#[derive(Clone, Copy, Default)]
pub struct Pass<'p> {
    pub from: Position,
    /// How many candidates at most.
    pub count: Option<u64>,
    /// No more inputs are started after this, but those in hand are finished.
    pub pause: Option<Instant>,
    pub deadlines: Deadlines,
    pub first_chunk: u64,
    /// Variants that sit this pass out.
    pub left_out: &'p [usize],
    /// What its findings are said to be found by.
    pub stage: Option<&'p str>,
}

pub struct PassEnd {
    /// `OutOfTime` also where the pass has paused, or done its count.
    pub end: End,
    /// Why the scope was refused, if it was.
    pub refusal: Option<String>,
}

pub struct Search<'a> {
    pub judge: &'a Judge<'a>,
    lanes: &'a SharedLanes,
    pub rules: SearchRules<'a>,
    /// One for each thread.
    runners: Vec<Mutex<Runner<'a>>>,
    found_cases: FoundCases<'a>,
    /// The sum of all passes, and the position that the last has reached.
    pub booked: Booked,
    /// An error that came after something was found, and must not hide it.
    pub error: Option<Error>,
}

impl<'a> Search<'a> {
    /// Starts the lanes, so that no clock has to wait for them.
    pub fn new(
        judge: &'a Judge<'a>,
        lanes: &'a SharedLanes,
        rules: SearchRules<'a>,
    ) -> Result<Self> {
        let runners = judge.engine.pool.broadcast(|_| {
            let mut runner = Runner::new(judge, lanes);
            runner.start_lanes().map(|()| Mutex::new(runner))
        });
        let tally = Tally::new(judge.variants.len(), rules.shard.is_some());
        Ok(Self {
            judge,
            lanes,
            rules,
            runners: runners.into_iter().collect::<Result<_>>()?,
            found_cases: FoundCases::new(judge, rules.saves),
            booked: Booked::new(tally, Roster::of(judge, rules.counts_all)),
            error: None,
        })
    }

    /// Judges inputs of `source` until one of the ends of `pass` or of `review`.
    pub fn pass(
        &mut self,
        source: &dyn InputSource,
        pass: Pass,
        review: Review,
    ) -> Result<PassEnd> {
        let engine = self.judge.engine;
        let route = Route { source, from: pass.from, count: pass.count, shard: self.rules.shard };
        let roster = Roster { resting: pass.left_out.to_vec(), ..self.booked.roster.clone() };
        let deadline = pass.pause.into_iter().chain(pass.deadlines.work).min();
        let mut drive = Drive::new(Ledger::new(route, roster), review, deadline);
        drive.first_chunk = pass.first_chunk;
        let (order, kept) =
            (self.work_order(source.is_smallest_first(), pass), self.kept_outputs(source));
        self.runners.iter().for_each(|runner| lock(runner).kept = Arc::clone(&kept));
        let sightings = engine.pool.broadcast(|thread| {
            let mut runner = lock(&self.runners[thread.index()]);
            let mut worker = Worker::new(&mut runner, order);
            drive.work(&mut worker, &engine.executor.cancel);
            worker.sightings
        });
        let (ledger, review, error) = drive.finish();
        let restarts = ledger.restarts;
        let (mut end, mut booked) = (ledger.end.unwrap_or(End::OutOfTime), ledger.close());
        let sightings = sightings.into_iter().flat_map(|mut it| std::mem::take(it.since(restarts)));
        let mut late_error = sightings
            .filter(|_| end != End::Interrupted)
            .try_for_each(|sighting| self.follow_up(sighting, order, &mut booked))
            .err();
        if late_error.take_if(|it| it.is::<UnfaithfulLane>()).is_some() {
            // It is too late to start again, and nothing that the lane passed can be counted.
            let none = Tally::new(self.judge.variants.len(), self.rules.shard.is_some());
            let discoveries = std::mem::replace(&mut booked.tally, none).discoveries;
            booked.tally.adopt(discoveries);
            (booked.reached, end) = (pass.from, End::OutOfTime);
            booked.rests.clear();
        }
        let error = error.or(late_error.filter(|it| !it.is::<Cancelled>()));
        self.runners.iter().for_each(|runner| lock(runner).kept = Arc::default());
        let Booked { tally, roster, reached, rests, .. } = booked;
        self.booked.tally.append(tally);
        (self.booked.roster.found, self.booked.reached, self.booked.rests) =
            (roster.found, reached, rests);
        match error {
            Some(error) if self.booked.tally.discoveries.is_empty() => return Err(error),
            error => self.error = self.error.take().or(error),
        }
        Ok(PassEnd { end, refusal: review.refusal })
    }

    /// Adds what `sighting` proves to be, unless those whom it blames have their findings.
    fn follow_up(
        &self,
        mut sighting: Sighting,
        order: WorkOrder,
        booked: &mut Booked,
    ) -> Result<()> {
        let is_known = |blame: &Blame| {
            booked.roster.found.contains(blame)
                || booked.tally.findings().any(|it| it.blame == *blame)
        };
        if !booked.roster.is_over() && !sighting.blames.iter().all(is_known) {
            let known = (0..sighting.active.len()).filter(|it| is_known(&Blame::Variant(*it)));
            known.for_each(|variant| sighting.leave_out(variant));
            let mut runner = lock(&self.runners[0]);
            let discoveries =
                Worker::new(&mut runner, order).follow_up(sighting, &booked.roster)?;
            booked.adopt(discoveries);
        }
        Ok(())
    }

    pub fn work_order<'w>(&'w self, is_smallest_first: bool, pass: Pass<'w>) -> WorkOrder<'w> {
        WorkOrder {
            is_smallest_first,
            is_shard: self.rules.shard.is_some(),
            filter: self.rules.filter,
            deadlines: pass.deadlines,
            stage: pass.stage,
            found_cases: &self.found_cases,
        }
    }

    fn kept_outputs(&self, source: &dyn InputSource) -> Arc<[Option<KeptOutputs>]> {
        let (judge, rules) = (self.judge, self.rules);
        let applies = rules.keeps_outputs
            && judge.engine.options.fast_lanes
            && judge.problem.interactor.is_none();
        let identity = source.identity().filter(|_| applies);
        let identity = identity.map(|it| format!("{it} {:?}", rules.filter.map(Condition::source)));
        let open = |built: &BuiltVariant| {
            KeptOutputs::open(
                judge,
                built,
                identity.as_ref().filter(|_| built.role() == Role::BruteForce)?,
            )
        };
        judge.variants.iter().map(open).collect()
    }

    /// Does `work` with one worker's lanes, and again whenever one of them proves unfaithful.
    pub fn with_runner<T>(&self, work: impl Fn(&mut Runner<'a>) -> Result<T>) -> Result<T> {
        loop {
            match work(&mut lock(&self.runners[0])) {
                Err(error) if error.is::<UnfaithfulLane>() => {}
                done => return done,
            }
        }
    }

    /// The functions without a finding that go wrong when one process makes the first calls of
    /// `source`.
    pub fn stateful_functions(&self, source: &dyn InputSource) -> Result<Vec<Finding>> {
        let roster = &self.booked.roster;
        if self.booked.tally.checked == 0 && self.rules.shard.is_none()
            || !roster.is_open(Blame::Dispute)
        {
            return Ok(Vec::new());
        }
        match self.with_runner(|runner| stateful_functions(runner, source, roster)) {
            Err(error) if error.is::<Cancelled>() => Ok(Vec::new()),
            findings => findings,
        }
    }

    /// Books and saves a finding that no pass has made.
    pub fn add_finding(&mut self, finding: Finding) {
        self.found_cases.keep(&finding);
        self.booked.adopt([Discovery::apart(finding)]);
    }

    /// The report so far, with its findings saved. Its scope and its error are the caller's to add.
    pub fn report(&self, method: Method, end: End) -> SearchReport {
        let (judge, problem) = (self.judge, self.judge.problem);
        let variants =
            judge.variants.iter().zip(&self.lanes.variants).map(|(built, lanes)| SearchedVariant {
                variant: built.name().to_owned(),
                role: built.role(),
                lane: built.program().map(|_| lanes.ladder.kind()),
                failures: 0,
                reference_only: !built.variant.selected,
                skipped: built.skip_reason(),
                compile_error: built.compile_error(),
                compared: None,
                max_size: None,
                has_given_up: lanes.has_given_up(),
            });
        let unfinished =
            self.runners.iter().find_map(|runner| lock(runner).unfinished.get().copied());
        let call = problem.spec.as_ref().and_then(|spec| spec.call());
        let scope = Scope {
            filter: self.rules.filter.map(|filter| filter.source().to_owned()),
            promise: problem.spec.as_ref().and_then(|spec| Some(spec.promise.as_ref()?.text())),
            unread: problem.spec.iter().flat_map(|spec| spec.unread.clone()).collect(),
            unfinished: unfinished.map(|variant| judge.variants[variant].name().to_owned()),
            missing_function: call
                .filter(|_| !judge.prepare().has_functions())
                .map(|it| it.name.clone()),
            ..Scope::default()
        };
        let is_interrupted = judge.engine.executor.cancel.check().is_err();
        let mut report = SearchReport {
            name: problem.name.clone(),
            argument: problem.argument.clone(),
            method,
            scope,
            variants: variants.collect(),
            end: if is_interrupted { End::Interrupted } else { end },
            ..SearchReport::default()
        };
        report.take_counts(&self.booked);
        self.found_cases.settle(&mut report.findings);
        report
    }

    /// Sets the report's error, once all else is in it.
    pub fn conclude(self, mut report: SearchReport, strict: bool) -> SearchReport {
        report.error =
            self.error.map(|error| format!("{error:#}")).or_else(|| report.obstacle(strict));
        report
    }
}
