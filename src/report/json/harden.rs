//! The JSON of `harden`.

use serde::Serialize;

use crate::harden::{Fate, HardenReport, SourceChange, TargetReport};
use crate::verdict::Verdict;

#[derive(Serialize)]
pub struct HardenJson<'a> {
    name: &'a str,
    method: &'static str,
    mutants: Vec<TargetJson<'a>>,
    known_bad: Vec<TargetJson<'a>>,
    skipped: Vec<SkippedJson<'a>>,
    searched: u64,
    out_of_time: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct TargetJson<'a> {
    variant: &'a str,
    #[serde(flatten)]
    change: Option<ChangeJson<'a>>,
    status: &'static str,
    #[serde(flatten)]
    miss: Option<MissJson<'a>>,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    line: usize,
    column: usize,
    from: &'a str,
    to: &'a str,
}

#[derive(Serialize)]
struct MissJson<'a> {
    verdict: Verdict,
    input: std::borrow::Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    saved_as: Option<&'a str>,
}

#[derive(Serialize)]
struct SkippedJson<'a> {
    variant: &'a str,
    reason: &'a str,
}

impl<'a> From<&'a HardenReport> for HardenJson<'a> {
    fn from(report: &'a HardenReport) -> Self {
        let describe = |target: &'a TargetReport| TargetJson {
            variant: &target.variant,
            change: target.change.as_ref().map(
                |SourceChange { line, column, from, to, .. }| ChangeJson {
                    line: *line,
                    column: *column,
                    from,
                    to,
                },
            ),
            status: target.fate.word(),
            miss: match target.fate {
                Fate::Missed(place, verdict) => {
                    let case = &report.new_cases[place];
                    let input = String::from_utf8_lossy(&case.input);
                    Some(MissJson { verdict, input, saved_as: case.saved_as.as_deref() })
                }
                _ => None,
            },
        };
        let (mutants, known_bad) =
            report.targets.iter().map(describe).partition(|it| it.change.is_some());
        let skipped =
            report.skipped.iter().map(|(variant, reason)| SkippedJson { variant, reason });
        Self {
            name: &report.name,
            method: "harden",
            mutants,
            known_bad,
            skipped: skipped.collect(),
            searched: report.searched.unwrap_or(0),
            out_of_time: report.is_cut_short,
            error: report.error.as_deref(),
        }
    }
}
