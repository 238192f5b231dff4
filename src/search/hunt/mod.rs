//! `hunt`: one budget, spent on every way of finding a failure, cheapest first.
//!
//! Each [`Stage`] has one or more streams of numbered inputs (`streams`), which take turns
//! (`schedule`). A stream's inputs depend on the seed alone; the clock only says how far it gets.

mod climb;
mod guided;
mod means;
mod plain;
mod schedule;
mod stage;
mod streams;
mod turn;
mod undefined;

use std::time::Instant;

use anyhow::Result;

pub use stage::{Stage, StageReport};

use super::commands::{DEFAULT_TIME, Goal, SearchOptions, require_spec};
use super::feedback::{Instrumented, constants_of};
use super::inputs::{Drawn, Generated};
use super::result::{End, Method, SearchReport};
use super::session::Search;
use super::shard::ShardRecord;
use super::shared_lanes::SharedLanes;
use crate::judge::{Engine, Judge, Status, require_variants};
use crate::space::Generator;
use crate::workspace::Problem;
use means::HuntMeans;
use schedule::Schedule;

#[derive(Debug, Clone, Copy)]
pub struct HuntGoal {
    /// The inputs to share out among the stages, besides the stored cases.
    pub count: Option<u64>,
    pub seed: u64,
}

pub fn hunt(
    engine: &Engine,
    problem: &Problem,
    goal: HuntGoal,
    options: &SearchOptions,
) -> Result<SearchReport> {
    require_variants(problem)?;
    let filter = options.parsed_filter(problem)?;
    let judge = &Judge::new(engine, problem, true)?;
    let (filter, constants) = (filter.as_ref(), constants_of(judge));
    let generated = problem.generators.as_ref();
    let generated = generated.map(|it| Generated::new(judge, it, filter, goal.seed, u64::MAX));
    let generated = generated.transpose()?;
    let (lanes, instrumented) = (SharedLanes::new(judge), Instrumented::default());
    let means = HuntMeans::new(judge, filter, &constants, &instrumented, generated.as_ref(), goal)?;
    let mut search = Search::new(judge, &lanes, options.rules(filter))?;
    // `merge` joins hunts by their findings' places alone.
    search.booked.tally.log = None;

    let (start, time) =
        (Instant::now(), options.time.or(goal.count.is_none().then_some(DEFAULT_TIME)));
    let mut schedule = Schedule::new(&means, time);
    let end = schedule.run(&mut search)?;
    let (elapsed, stages) = (start.elapsed(), schedule.reports());
    let mut stateful = Vec::new();
    if let Some(Ok(generator)) = problem.spec.as_ref().map(|spec| Generator::new(spec, filter))
        && end != End::Interrupted
        && means.draw_error.get().is_none()
    {
        stateful =
            search.stateful_functions(&Drawn { generator, seed: goal.seed, count: u64::MAX })?;
        stateful.iter_mut().for_each(|it| it.found_by = Some(Stage::Random.to_string()));
    }
    let as_stress = Goal::Stress { count: goal.count, seed: goal.seed };
    let mut record =
        options.shard.map(|it| ShardRecord::new(it, &search, as_stress, end, &stateful));
    record.iter_mut().zip(&generated).for_each(|(record, it)| record.take_generators(it));
    stateful.into_iter().for_each(|finding| search.add_finding(finding));

    let mut report =
        SearchReport { elapsed: Some(elapsed), stages, ..search.report(Method::Hunt, end) };
    report.scope.seed = Some(goal.seed);
    means.state_scope(&mut report);
    report.shard = record.map(|record| record.attach(&report)).transpose()?;
    let mut report = search.conclude(report, options.strict);
    if report.status() == Status::Passed || report.checked + report.unchecked == 0 {
        report.error = lack_of_inputs(&means, &report).or(report.error);
    }
    Ok(report)
}

/// A hunt that could make no input of its own has learnt no more than `run` would.
fn lack_of_inputs(means: &HuntMeans, report: &SearchReport) -> Option<String> {
    let mut own =
        report.stages.iter().filter(|it| ![Stage::Stored, Stage::Undefined].contains(&it.name));
    if own.any(|it| it.checked + it.unchecked > 0) || !report.findings.is_empty() {
        return None;
    }
    let purpose = "without a validator and stored cases to change, or a generator, hunt";
    let missing =
        require_spec(means.judge.problem, purpose).err().filter(|_| !means.can_make_inputs());
    // Another shard may have got further.
    let is_late = report.end == End::OutOfTime && report.shard.is_none() && report.error.is_none();
    let too_slow =
        || "the time ran out before any input but stored cases was done; raise --time".to_owned();
    let obstacle = missing.map(|error| error.to_string()).or(means.draw_error.get().cloned());
    obstacle.or_else(|| is_late.then(too_slow))
}
