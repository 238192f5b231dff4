//! Shows what the engine found: in a terminal, or as a file for another program.

mod console;
pub mod json;
pub mod terminal;
pub mod words;

pub use console::Console;

use crate::engine::search::SearchReport;
use crate::engine::{Status, SuiteReport};

/// The result for one problem.
pub enum Report {
    Run(SuiteReport),
    Compare(SuiteReport),
    Search(SearchReport),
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

pub fn overall(reports: &[Report]) -> Status {
    reports.iter().map(Report::status).max().unwrap_or(Status::Passed)
}
