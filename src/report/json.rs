//! The JSON report, which `docs/json.md` describes. Fields may be added, never changed.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Report, overall};
use crate::judge::{Group, Status};
use crate::search::SearchReport;
use crate::suite::{Curve, Growth, Point, Prospect, Standing, Stop, SuiteReport};
use crate::verdict::Verdict;
use crate::workspace::Role;

const SCHEMA: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Document<P> {
    schema: u32,
    ok: bool,
    problems: Vec<P>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Problem<'a> {
    Suite(Box<Suite<'a>>),
    Search(&'a SearchReport),
}

#[derive(Serialize)]
struct Suite<'a> {
    name: &'a str,
    variants: Vec<Variant<'a>>,
    results: Vec<Outcome<'a>>,
    disagreements: Vec<Disagreement<'a>>,
    suspect_answers: Vec<&'a str>,
    disputes: Vec<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unreached_bounds: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<Scale<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct Variant<'a> {
    variant: &'a str,
    role: Role,
    ok: Option<bool>,
    time_limit: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    compile_error: Option<&'a str>,
}

#[derive(Serialize)]
struct Outcome<'a> {
    variant: &'a str,
    case: &'a str,
    verdict: Verdict,
    cpu_ms: f64,
    memory_kib: u64,
    cached: bool,
    #[serde(skip_serializing_if = "str::is_empty")]
    reason: &'a str,
}

#[derive(Serialize)]
struct Disagreement<'a> {
    case: &'a str,
    groups: &'a [Group],
}

#[derive(Serialize)]
struct Scale<'a> {
    full_size: u64,
    variants: Vec<Scaled<'a>>,
    ranking: Vec<Vec<&'a str>>,
}

#[derive(Serialize)]
struct Scaled<'a> {
    variant: &'a str,
    points: Vec<Timing>,
    at_full_size: Prospect,
    extrapolated_ms: Option<f64>,
    exponent: Option<f64>,
    stopped: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_at: Option<u64>,
}

#[derive(Serialize)]
struct Timing {
    size: u64,
    runs: usize,
    min_ms: f64,
    median_ms: f64,
    max_ms: f64,
}

pub fn write(reports: &[Report], mut out: impl Write) -> Result<()> {
    let problems = reports.iter().map(|report| match report {
        Report::Run(report) | Report::Compare(report) => Problem::Suite(suite(report).into()),
        Report::Search(report) => Problem::Search(report),
    });
    let document = Document {
        schema: SCHEMA,
        ok: overall(reports) == Status::Passed,
        problems: problems.collect(),
    };
    serde_json::to_writer(&mut out, &document).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}

fn suite(report: &SuiteReport) -> Suite<'_> {
    let variants = report.variants.iter().enumerate().map(|(index, variant)| Variant {
        variant: &variant.name,
        role: variant.role,
        ok: Some(report.standing(index))
            .filter(|it| *it != Standing::Unjudged)
            .map(|it| it == Standing::AsExpected),
        time_limit: variant.limits.time,
        skipped: variant.skipped.as_deref(),
        compile_error: variant.compile_error.as_deref(),
    });
    let results = report.variants.iter().enumerate().flat_map(|(index, variant)| {
        report.column(index).map(|(case, cell)| Outcome {
            variant: &variant.name,
            case: &case.name,
            verdict: cell.verdict,
            cpu_ms: cell.cpu.as_micros() as f64 / 1000.0,
            memory_kib: cell.memory_kib,
            cached: cell.cached,
            reason: cell.failure.as_ref().map_or("", |failure| &failure.reason),
        })
    });
    let cases = report.cases.iter();
    Suite {
        name: &report.name,
        variants: variants.collect(),
        results: results.collect(),
        disagreements: cases
            .clone()
            .filter(|case| !case.groups.is_empty())
            .map(|case| Disagreement { case: &case.name, groups: &case.groups })
            .collect(),
        suspect_answers: cases
            .clone()
            .filter(|case| case.suspects_answer)
            .map(|case| &*case.name)
            .collect(),
        disputes: cases.filter(|case| case.is_dispute).map(|case| &*case.name).collect(),
        unreached_bounds: &report.unreached,
        scale: report.growth.as_ref().map(scale),
        error: report.error.as_deref(),
    }
}

fn scale<'a>(growth: &'a Growth) -> Scale<'a> {
    let ms = |seconds: f64| (seconds * 1e6).round() / 1e3;
    let timing = |point: &Point| Timing {
        size: point.size,
        runs: point.times.len(),
        min_ms: ms(point.least()),
        median_ms: ms(point.median()),
        max_ms: ms(point.most()),
    };
    let scaled = |curve: &'a Curve| {
        let at_full_size = growth.at_full_size(curve);
        let (stopped, failed_at) = match &curve.stop {
            None => (None, None),
            Some(Stop::Small) => (Some("small".to_owned()), None),
            Some(Stop::OutOfTime) => (Some("budget".to_owned()), None),
            Some(Stop::Failed { verdict, size, .. }) => (Some(verdict.to_string()), Some(*size)),
        };
        Scaled {
            variant: &curve.variant,
            points: curve.points.iter().map(timing).collect(),
            at_full_size: at_full_size.prospect,
            extrapolated_ms: at_full_size.estimate.map(ms),
            exponent: curve.exponent().map(|it| (it * 100.0).round() / 100.0),
            stopped,
            failed_at,
        }
    };
    Scale {
        full_size: growth.full_size,
        variants: growth.curves.iter().map(scaled).collect(),
        ranking: growth.tiers(),
    }
}

/// The searches in the JSON report `text`, which came from `origin`.
pub fn read_searches(text: &str, origin: &str) -> Result<Vec<SearchReport>> {
    let not_one = || {
        format!(
            "{origin} is not a JSON report of `exhaust` or `stress`; make it with --shard K/N --format json"
        )
    };
    let Document::<serde::de::IgnoredAny> { schema, .. } =
        serde_json::from_str(text).with_context(not_one)?;
    ensure!(
        schema == SCHEMA,
        "{origin} has schema {schema}; merge it with the release of dissent that wrote it"
    );
    Ok(serde_json::from_str::<Document<SearchReport>>(text).with_context(not_one)?.problems)
}
