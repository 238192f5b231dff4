//! The JSON of `run` and `compare`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::judge::Group;
use crate::suite::{Curve, Growth, Point, Prospect, Standing, Stop, SuiteReport};
use crate::verdict::Verdict;
use crate::workspace::Role;

#[derive(Serialize)]
pub struct SuiteJson<'a> {
    name: &'a str,
    variants: Vec<VariantJson<'a>>,
    results: Vec<ResultJson<'a>>,
    disagreements: Vec<DisagreementJson<'a>>,
    suspect_answers: Vec<&'a str>,
    disputes: Vec<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unreached_bounds: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<ScaleJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct VariantJson<'a> {
    variant: &'a str,
    role: Role,
    ok: Option<bool>,
    time_limit: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    compile_error: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    group_scores: BTreeMap<&'a str, f64>,
}

#[derive(Serialize)]
struct ResultJson<'a> {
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
struct DisagreementJson<'a> {
    case: &'a str,
    groups: &'a [Group],
}

#[derive(Serialize)]
struct ScaleJson<'a> {
    full_size: u64,
    variants: Vec<CurveJson<'a>>,
    ranking: Vec<Vec<&'a str>>,
}

#[derive(Serialize)]
struct CurveJson<'a> {
    variant: &'a str,
    points: Vec<PointJson>,
    at_full_size: Prospect,
    extrapolated_ms: Option<f64>,
    exponent: Option<f64>,
    stopped: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_at: Option<u64>,
}

#[derive(Serialize)]
struct PointJson {
    size: u64,
    runs: usize,
    min_ms: f64,
    median_ms: f64,
    max_ms: f64,
}

pub fn suite(report: &SuiteReport) -> SuiteJson<'_> {
    let variants = report.variants.iter().enumerate().map(|(index, variant)| VariantJson {
        variant: &variant.name,
        role: variant.role,
        ok: Some(report.standing(index))
            .filter(|it| *it != Standing::Unjudged)
            .map(|it| it == Standing::AsExpected),
        time_limit: variant.limits.time,
        skipped: variant.skipped.as_deref(),
        compile_error: variant.compile_error.as_deref(),
        score: variant.scores.last().map(|whole| whole.points),
        group_scores: variant
            .scores
            .iter()
            .rev()
            .skip(1)
            .map(|it| (&*it.group, it.points))
            .collect(),
    });
    let results = report.variants.iter().enumerate().flat_map(|(index, variant)| {
        report.column(index).map(|(case, cell)| ResultJson {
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
    SuiteJson {
        name: &report.name,
        variants: variants.collect(),
        results: results.collect(),
        disagreements: cases
            .clone()
            .filter(|case| !case.groups.is_empty())
            .map(|case| DisagreementJson { case: &case.name, groups: &case.groups })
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

fn scale<'a>(growth: &'a Growth) -> ScaleJson<'a> {
    let ms = |seconds: f64| (seconds * 1e6).round() / 1e3;
    let timing = |point: &Point| PointJson {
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
        CurveJson {
            variant: &curve.variant,
            points: curve.points.iter().map(timing).collect(),
            at_full_size: at_full_size.prospect,
            extrapolated_ms: at_full_size.estimate.map(ms),
            exponent: curve.exponent().map(|it| (it * 100.0).round() / 100.0),
            stopped,
            failed_at,
        }
    };
    ScaleJson {
        full_size: growth.full_size,
        variants: growth.curves.iter().map(scaled).collect(),
        ranking: growth.tiers(),
    }
}
