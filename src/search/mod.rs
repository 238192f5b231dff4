//! Looking for inputs on which variants differ: all small ones, random ones, or smaller ones.

mod audit;
mod batch;
mod checking;
mod drive;
mod finding;
mod forecast;
mod ledger;
mod merge;
mod plan;
mod reduce;
mod report;
mod runner;
mod shrink;
mod tally;
mod worker;

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use drive::Drive;
pub use merge::merge;
pub use plan::Shard;
use plan::{Plan, Position, Supply};
pub use report::{End, Finding, Method, SearchReport, Searched};
use report::{Scope, ShardRecord};
use runner::Tracks;
pub use shrink::shrink_case;
use tally::{Tally, can_compare};

use crate::cache::Key;
use crate::judge::{Engine, HelperProgram, Judge, require_variants};
use crate::space::{Enumeration, Generator};
use crate::spec::Spec;
use crate::text;
use crate::workspace::{Problem, Source};

/// What a search takes when it is given no end.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

pub enum Goal {
    Exhaust { max_size: Option<u64>, values: Option<usize>, counts_all: bool },
    Stress { count: Option<u64>, seed: u64, generator: Option<Source> },
}

pub struct SearchOptions {
    pub goal: Goal,
    pub filter: Option<String>,
    pub time: Option<Duration>,
    pub shard: Option<Shard>,
    pub strict: bool,
}

pub fn require_spec<'a>(problem: &'a Problem, purpose: &str) -> Result<&'a Spec> {
    problem.spec.as_ref().ok_or_else(|| {
        anyhow!(
            "{purpose} needs a description of the input; write one in {}, such as\n    n    : 1..100\n    a[n] : -1e9..1e9",
            text::shown(&problem.spec_path)
        )
    })
}

pub fn search(engine: &Engine, problem: &Problem, options: &SearchOptions) -> Result<SearchReport> {
    require_variants(problem)?;
    let filter = options
        .filter
        .as_ref()
        .map(|text| anyhow::Ok(require_spec(problem, "--where")?.condition(text, "--where")?))
        .transpose()?;
    let filter = filter.as_ref();
    let mut scope = Scope { filter: options.filter.clone(), ..Scope::default() };
    let (enumeration, judge);
    let (supply, has_end, counts_all) = match &options.goal {
        &Goal::Exhaust { max_size, values, counts_all } => {
            enumeration = Enumeration::new(require_spec(problem, "exhaust")?, values, filter)?;
            scope.cuts = enumeration.cuts();
            judge = Judge::new(engine, problem, true)?;
            (
                Supply::Exhaustive { enumeration: &enumeration, max_size },
                max_size.is_some(),
                counts_all,
            )
        }
        Goal::Stress { count, seed, generator } => {
            let own = generator
                .is_none()
                .then(|| {
                    anyhow::Ok(Generator::new(
                        require_spec(problem, "stress without --generator")?,
                        filter,
                    )?)
                })
                .transpose()?;
            judge = Judge::new(engine, problem, true)?;
            let (has_end, seed, count) =
                (count.is_some(), *scope.seed.insert(*seed), count.unwrap_or(u64::MAX));
            let supply = match (own, generator) {
                (Some(generator), _) => Supply::Random { generator, seed, count },
                (None, source) => Supply::Program {
                    tool: HelperProgram::build(
                        engine,
                        problem,
                        "generator",
                        source.as_ref().expect("one of the two is given"),
                    )?,
                    seed,
                    count,
                },
            };
            (supply, has_end, false)
        }
    };
    let plan = Plan::new(supply, options.shard.unwrap_or(Shard::WHOLE), filter);
    let runnable = judge
        .variants
        .iter()
        .filter(|member| member.program().is_some())
        .map(|member| member.role());
    if judge.helpers.interactor.is_none()
        && runnable.clone().next().is_some()
        && !can_compare(runnable)
    {
        engine.observer.notice(&format!(
            "{} has no second opinion, so only crashes and time-outs can be found",
            problem.name
        ));
    }

    let tracks = Tracks::new(&judge);
    let start = Instant::now();
    let time = options.time.or((!has_end).then_some(DEFAULT_TIME));
    let (ledger, refusal) =
        Drive { judge: &judge, plan: &plan, tracks: &tracks, counts_all, time }.run()?;
    let end = ledger.end.unwrap_or(End::OutOfTime);
    if let Supply::Exhaustive { max_size, .. } = plan.supply {
        let finished = ledger.reached.size.checked_sub(1);
        scope.max_size =
            if end == End::Finished { max_size.or(finished) } else { finished.or(Some(0)) };
        scope.has_finished_a_size =
            ledger.tally.first_checked.map(|first| first.size) <= scope.max_size;
        scope.whole_space = ledger.whole_space;
        scope.unchecked_from = ledger.tally.unchecked_spans.first().map(|[first, _]| first.size);
    }
    let stopped_before = (end != End::Finished).then_some(ledger.reached);
    let shard = options
        .shard
        .map(|shard| shard_record(shard, &judge, options, &ledger.tally, stopped_before));
    let method = if plan.is_exhaustive() { Method::Exhaust } else { Method::Stress };
    let mut report = SearchReport {
        method,
        scope,
        shard,
        end,
        complete: end == End::Finished,
        ..summarise(&judge, &tracks, ledger.tally, counts_all)
    };
    report.elapsed = Some(start.elapsed());
    report.error = report.obstacle(options.strict);
    if let Some(refusal) = refusal {
        match report.status() {
            crate::judge::Status::Passed => report.error = Some(refusal),
            _ => engine.observer.notice(&format!("{}: {refusal}", problem.name)),
        }
    }
    Ok(report)
}

fn summarise(judge: &Judge, tracks: &Tracks, tally: Tally, counts_all: bool) -> SearchReport {
    let members = judge.variants.iter().zip(&tracks.variants).enumerate();
    let variants = members.map(|(index, (member, track))| Searched {
        variant: member.variant.name.clone(),
        role: member.role(),
        lane: member.program().map(|_| track.ladder.kind()),
        failures: if counts_all {
            tally.failures[index]
        } else {
            tally.has_found(Some(index)).into()
        },
        reference_only: !member.variant.selected,
        skipped: member.skip_reason(),
        compile_error: member.compile_error(),
        compared: Some(tally.compared[index]),
    });
    SearchReport {
        name: judge.problem.name.clone(),
        argument: judge.problem.argument.clone(),
        checked: tally.checked,
        unchecked: tally.unchecked,
        variants: variants.collect(),
        findings: tally.findings.into_iter().map(|(_, finding)| finding).collect(),
        ..SearchReport::default()
    }
}

fn shard_record(
    shard: Shard,
    judge: &Judge,
    options: &SearchOptions,
    tally: &Tally,
    stopped_before: Option<Position>,
) -> ShardRecord {
    let problem = judge.problem;
    let spec = problem.spec.as_ref().map(|spec| spec.source().to_owned());
    let contents = |source: &Source| {
        source.files.iter().map(|file| std::fs::read(file).ok()).collect::<Vec<_>>()
    };
    // Nothing of the machine goes in: shards run on many.
    let mut key = Key::new("search").with_debug((
        &problem.name,
        &spec,
        &options.filter,
        shard.count,
        &problem.rules,
    ));
    for variant in judge.variants.iter().map(|member| member.variant) {
        let small = variant.small.as_ref().map(|small| small.source());
        key = key.with_debug((
            &variant.name,
            variant.selected,
            variant.limits,
            small,
            variant.source.as_ref().ok().map(contents),
        ));
    }
    for helper in problem.checker.iter().chain(&problem.interactor) {
        key = key.with_debug(contents(&helper.source));
    }
    let (key, values, counts_all) = match &options.goal {
        Goal::Exhaust { max_size, values, counts_all } => {
            (key.with_debug(("exhaust", max_size, values, counts_all)), *values, *counts_all)
        }
        Goal::Stress { count, seed, generator } => {
            (key.with_debug(("stress", count, seed, generator.as_ref().map(contents))), None, false)
        }
    };
    ShardRecord {
        shard,
        search: key.name(),
        counts_all,
        interactive: problem.interactor.is_some(),
        stopped_before,
        found_at: tally.findings.iter().map(|(_, finding)| finding.evidence.position).collect(),
        unchecked: tally.unchecked_spans.clone(),
        spec,
        values,
    }
}
