//! Shows what was found: in a terminal, or as a file for another program.

mod console;
mod diff;
mod growth;
mod harden;
pub mod html;
mod hunt_words;
pub mod json;
pub mod junit;
mod search_words;
pub mod terminal;
pub mod words;

pub use console::Console;

use crate::harden::HardenReport;
use crate::judge::Status;
use crate::search::SearchReport;
use crate::suite::SuiteReport;
use crate::verdict::Verdict;

/// The result for one problem.
pub enum Report {
    Run(SuiteReport),
    Compare(SuiteReport),
    Search(Box<SearchReport>),
    Harden(HardenReport),
}

impl Report {
    pub fn status(&self) -> Status {
        match self {
            Self::Run(suite) | Self::Compare(suite) => suite.status(),
            Self::Search(search) => search.status(),
            Self::Harden(harden) => harden.status(),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Run(suite) | Self::Compare(suite) => &suite.name,
            Self::Search(search) => &search.name,
            Self::Harden(harden) => &harden.name,
        }
    }

    /// Why the problem could not be judged, if it could not.
    pub fn error(&self) -> Option<&str> {
        match self {
            Self::Run(suite) | Self::Compare(suite) => suite.error.as_deref(),
            Self::Search(search) => search.error.as_deref(),
            Self::Harden(harden) => harden.error.as_deref(),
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

pub fn overall(reports: &[Report]) -> Status {
    reports.iter().map(Report::status).max().unwrap_or(Status::Passed)
}
