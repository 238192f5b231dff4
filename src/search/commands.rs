//! `exhaust` and `stress`: one source of inputs, from its start to an end.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::finding::Finding;
use super::forecast::Forecast;
use super::inputs::{Drawn, Enumerated, Generated, InputSource};
use super::pace::Pace;
use super::position::Shard;
use super::result::{End, Method, SearchReport};
use super::review::Review;
use super::runner::Deadlines;
use super::session::{Pass, Search, SearchRules};
use super::shard::ShardRecord;
use super::shared_lanes::SharedLanes;
use crate::judge::{BuiltVariant, Engine, Judge, Judgement, Status, require_variants};
use crate::space::{Enumeration, Generator};
use crate::spec::{Condition, Spec};
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Problem, Role};

/// What a search takes when it is given no end.
pub const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// How far past `--time` a search goes to see a hang through, or to shrink what it has found.
pub const OVERTIME: Duration = Duration::from_secs(4);
/// In `stress`, a brute force gets this share of the time for one input, and at least this long.
const REFERENCE_SHARE: u32 = 10;
const LEAST_PATIENCE: Duration = Duration::from_millis(400);

/// How long the stored cases are tried on the known-bad variants that a search has broken.
const STORED_CASES_TIME: Duration = Duration::from_millis(700);

#[derive(Debug, Clone, Copy)]
pub enum Goal {
    Exhaust { max_size: Option<u64>, values: Option<usize>, counts_all: bool },
    Stress { count: Option<u64>, seed: u64 },
}

#[derive(Default)]
pub struct SearchOptions {
    pub filter: Option<String>,
    pub time: Option<Duration>,
    pub shard: Option<Shard>,
    pub strict: bool,
    pub saves: bool,
    pub keeps_outputs: bool,
}

impl SearchOptions {
    pub fn parsed_filter(&self, problem: &Problem) -> Result<Option<Condition>> {
        let parse =
            |text: &String| Ok(require_spec(problem, "--where")?.condition(text, "--where")?);
        self.filter.as_ref().map(parse).transpose()
    }

    pub fn rules<'a>(&self, filter: Option<&'a Condition>) -> SearchRules<'a> {
        let Self { shard, saves, keeps_outputs, .. } = *self;
        SearchRules { filter, shard, saves, keeps_outputs, counts_all: false }
    }
}

pub fn require_spec<'a>(problem: &'a Problem, purpose: &str) -> Result<&'a Spec> {
    problem.spec.as_ref().ok_or_else(|| {
        anyhow!(
            "{purpose} needs a description of the input; write one in {}, such as\n    n    : 1..100\n    a[n] : -1e9..1e9",
            text::shown(&problem.spec_path)
        )
    })
}

pub fn search(
    engine: &Engine,
    problem: &Problem,
    goal: Goal,
    options: &SearchOptions,
) -> Result<SearchReport> {
    require_variants(problem)?;
    let filter = options.parsed_filter(problem)?;
    let (filter, shards) = (filter.as_ref(), options.shard.unwrap_or(Shard::WHOLE).count);
    let command = |judge, forecast| SearchCommand { judge, goal, options, filter, forecast };
    match (goal, &problem.generators) {
        (Goal::Exhaust { max_size, values, .. }, _) => {
            let enumeration = &Enumeration::new(require_spec(problem, "exhaust")?, values, filter)?;
            let judge = Judge::new(engine, problem, true)?;
            let forecast = max_size.map(|most| Forecast::of_sizes(enumeration, most, shards));
            command(&judge, forecast).run(
                &Enumerated { enumeration, max_size },
                |report, search, _| {
                    report.take_sizes(&search.booked, enumeration, max_size);
                },
            )
        }
        (Goal::Stress { count, seed }, None) => {
            let generator =
                Generator::new(require_spec(problem, "stress without --generator")?, filter)?;
            let judge = Judge::new(engine, problem, true)?;
            let source = Drawn { generator, seed, count: count.unwrap_or(u64::MAX) };
            let forecast = count.map(|count| Forecast::of_count(count, shards));
            command(&judge, forecast).run(&source, |report, _, _| report.scope.seed = Some(seed))
        }
        (Goal::Stress { count, seed }, Some(script)) => {
            let judge = Judge::new(engine, problem, true)?;
            let source = Generated::new(&judge, script, filter, seed, count.unwrap_or(u64::MAX))?;
            let forecast = count.map(|count| Forecast::of_count(count, shards));
            command(&judge, forecast).run(&source, |report, _, record| {
                report.scope.seed = Some(seed);
                report.take_distinct(source.few_distinct().as_ref());
                if let Some(record) = record {
                    record.take_generators(&source);
                }
            })
        }
    }
}

/// All of a search but its source.
struct SearchCommand<'a> {
    judge: &'a Judge<'a>,
    goal: Goal,
    options: &'a SearchOptions,
    filter: Option<&'a Condition>,
    /// `None` if it has no end but the time.
    forecast: Option<Forecast>,
}

impl SearchCommand<'_> {
    /// `state_scope` adds what only the source knows.
    fn run(
        self,
        source: &dyn InputSource,
        state_scope: impl FnOnce(&mut SearchReport, &Search, Option<&mut ShardRecord>),
    ) -> Result<SearchReport> {
        let Self { judge, goal, options, .. } = self;
        let (engine, name) = (judge.engine, &judge.problem.name);
        let (method, counts_all) = match goal {
            Goal::Exhaust { counts_all, .. } => (Method::Exhaust, counts_all),
            Goal::Stress { .. } => (Method::Stress, false),
        };
        let lanes = SharedLanes::new(judge);
        let mut search =
            Search::new(judge, &lanes, SearchRules { counts_all, ..options.rules(self.filter) })?;
        if !search.booked.roster.is_over() && !search.booked.roster.can_compare() {
            engine.observer.notice(&format!(
                "{name} has no second opinion, so only crashes and time-outs can be found"
            ));
        }

        let time = options.time.or(self.forecast.is_none().then_some(DEFAULT_TIME));
        let mut review = Review::new(engine.observer, name.clone(), engine.options.jobs, time);
        review.shows_sizes = method == Method::Exhaust;
        review.ends_when_unchecked = method == Method::Exhaust && self.forecast.is_none();
        (review.forecast, review.pace) = (self.forecast.unwrap_or_default(), Some(Pace::default()));
        let start = Instant::now();
        let patience = time.map(|time| LEAST_PATIENCE.max(time / REFERENCE_SHARE));
        let deadlines = Deadlines {
            work: time.map(|time| start + time),
            last: options.time.map(|time| start + time + OVERTIME),
            reference_patience: patience.filter(|_| method == Method::Stress),
            ..Deadlines::default()
        };
        let ended = search.pass(source, Pass { deadlines, ..Pass::default() }, review)?;
        let elapsed = start.elapsed();
        let stateful = search.stateful_functions(source)?;
        let record = |shard| ShardRecord::new(shard, &search, goal, ended.end, &stateful);
        let mut record = options.shard.map(record);
        stateful.into_iter().for_each(|finding| search.add_finding(finding));

        let mut report =
            SearchReport { elapsed: Some(elapsed), ..search.report(method, ended.end) };
        mention_uncaught(judge, &report)?;
        state_scope(&mut report, &search, record.as_mut());
        report.shard = record.map(|record| record.attach(&report)).transpose()?;
        let mut report = search.conclude(report, options.strict);
        match (ended.refusal, report.status()) {
            (Some(refusal), Status::Passed) => report.error = Some(refusal),
            (Some(refusal), _) => engine.observer.notice(&format!("{name}: {refusal}")),
            (None, _) => {}
        }
        Ok(report)
    }
}

/// A known-bad variant's finding is no failure, but it is news if the stored cases lack it.
fn mention_uncaught(judge: &Judge, report: &SearchReport) -> Result<()> {
    let (cases, start) = (&judge.problem.cases, Instant::now());
    if cases.is_empty()
        || report.end == End::Interrupted
        || cases.iter().any(|case| case.answer.is_none())
    {
        return Ok(());
    }
    let is_wrong = |finding: &&Finding| finding.verdict != Verdict::Tle;
    let broken =
        report.findings.iter().filter(is_wrong).filter_map(|finding| finding.blame.variant());
    'variants: for variant in broken.filter(|it| judge.variants[*it].role() == Role::KnownBad) {
        let name = judge.variants[variant].name();
        for case in cases {
            // What is wrong with a stored case is for `run` to say.
            let Ok(input) = judge.prepare().case(case) else { return Ok(()) };
            let run = |built: &BuiltVariant| {
                (built.name() == name)
                    .then(|| judge.fresh().execute_or_recall(built, &input))
                    .transpose()
            };
            let is_caught =
                Judgement::hold(judge, &input, run)?.ruling.verdicts[variant].is_failure();
            let is_last = std::ptr::eq(case, &cases[cases.len() - 1]);
            if is_caught || (!is_last && start.elapsed() > STORED_CASES_TIME) {
                continue 'variants;
            }
        }
        judge
            .engine
            .observer
            .notice(&format!("no stored case catches {name}; `dissent harden` adds one that does"));
    }
    Ok(())
}
