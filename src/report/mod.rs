//! Shows what the engine found: in a terminal, or as a file for another program.

mod console;
mod diff;
mod growth;
pub mod html;
pub mod json;
pub mod junit;
pub mod terminal;
pub mod words;

pub use console::Console;

use crate::judge::{Failure, Status};
use crate::search::{Finding, SearchReport};
use crate::suite::SuiteReport;
use crate::verdict::Verdict;

/// The result for one problem.
pub enum Report {
    Run(SuiteReport),
    Compare(SuiteReport),
    Search(Box<SearchReport>),
}

impl Report {
    pub fn status(&self) -> Status {
        match self {
            Self::Run(suite) | Self::Compare(suite) => suite.status(),
            Self::Search(search) => search.status(),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Run(suite) | Self::Compare(suite) => &suite.name,
            Self::Search(search) => &search.name,
        }
    }

    /// Why the problem could not be judged, if it could not.
    pub fn error(&self) -> Option<&str> {
        match self {
            Self::Run(suite) | Self::Compare(suite) => suite.error.as_deref(),
            Self::Search(search) => search.error.as_deref(),
        }
    }
}

/// A verdict in one character.
fn mark(verdict: Verdict) -> char {
    match verdict {
        Verdict::Ac => '.',
        Verdict::Skip => '-',
        Verdict::Unchecked => '?',
        failure => failure.to_string().chars().next().unwrap_or('!'),
    }
}

fn failure_of(finding: &Finding) -> Failure {
    let evidence = &finding.evidence;
    Failure {
        reason: finding.reason.clone(),
        diff: evidence.diff.clone(),
        stderr: evidence.stderr.clone(),
        transcript: evidence.transcript.clone(),
    }
}

/// The labelled outputs of a wrong answer that has no diff, as after a merge.
fn bare_outputs(finding: &Finding) -> impl Iterator<Item = (&'static str, &str)> {
    let is_needed = finding.verdict == Verdict::Wa && finding.evidence.diff.is_none();
    let outputs = [("expected", &finding.expected), ("actual", &finding.actual)].into_iter();
    outputs.filter(move |_| is_needed).filter_map(|(label, text)| Some((label, text.as_deref()?)))
}

pub fn overall(reports: &[Report]) -> Status {
    reports.iter().map(Report::status).max().unwrap_or(Status::Passed)
}
