//! The JSON of `harden`.

use serde::Serialize;

use crate::harden::{Change, Fate, HardenReport, SuspectReport};
use crate::verdict::Verdict;

#[derive(Serialize)]
pub struct HardenJson<'a> {
    name: &'a str,
    method: &'static str,
    mutants: Vec<SuspectJson<'a>>,
    known_bad: Vec<SuspectJson<'a>>,
    skipped: Vec<SkippedJson<'a>>,
    searched: u64,
    out_of_time: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct SuspectJson<'a> {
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
        let describe = |suspect: &'a SuspectReport| SuspectJson {
            variant: &suspect.variant,
            change: suspect.change.as_ref().map(|Change { line, column, from, to, .. }| {
                ChangeJson { line: *line, column: *column, from, to }
            }),
            status: suspect.fate.word(),
            miss: match suspect.fate {
                Fate::Missed(place, verdict) => {
                    let case = &report.new_cases[place];
                    let input = String::from_utf8_lossy(&case.input);
                    Some(MissJson { verdict, input, saved_as: case.saved_as.as_deref() })
                }
                _ => None,
            },
        };
        let (mutants, known_bad) =
            report.suspects.iter().map(describe).partition(|it| it.change.is_some());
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
