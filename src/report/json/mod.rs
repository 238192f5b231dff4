//! The JSON report, which `docs/reports.md` describes. Fields may be added, never changed.

mod harden;
mod search;
mod suite;

use std::io::Write;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use harden::HardenJson;
use search::SearchJson;
use suite::{SuiteJson, suite};

use super::{Report, overall};
use crate::judge::Status;
use crate::search::SearchReport;

const SCHEMA: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Document<P> {
    schema: u32,
    ok: bool,
    problems: Vec<P>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ProblemJson<'a> {
    Suite(Box<SuiteJson<'a>>),
    Search(Box<SearchJson>),
    Harden(HardenJson<'a>),
}

pub fn write(reports: &[Report], mut out: impl Write) -> Result<()> {
    let problems = reports.iter().map(|report| match report {
        Report::Run(report) | Report::Compare(report) => ProblemJson::Suite(suite(report).into()),
        Report::Search(report) => ProblemJson::Search(SearchJson::of(report).into()),
        Report::Harden(report) => ProblemJson::Harden(report.into()),
    });
    let document = Document {
        schema: SCHEMA,
        ok: overall(reports) == Status::Passed,
        problems: problems.collect(),
    };
    serde_json::to_writer(&mut out, &document).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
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
    let document: Document<SearchJson> = serde_json::from_str(text).with_context(not_one)?;
    document.problems.into_iter().map(|problem| problem.report().with_context(not_one)).collect()
}
