//! `dissent compare`.

use anyhow::Result;
use clap::Args;

use super::Context;
use super::flags::{Judging, Output};
use super::publish::Publisher;
use super::run::case_globs;
use crate::exec::Cancel;
use crate::judge::Status;
use crate::report::Report;
use crate::suite::{SuiteOptions, SuiteReport, run_suite};
use crate::workspace;

/// Set the variants side by side: agreement, diffs, time and memory
#[derive(Args)]
#[command(after_help = "\
Examples:
  dissent compare two-sum
  dissent compare two-sum -s hash -s sort
  dissent compare a.py b.cpp
  dissent compare two-sum --scale    Which are fast enough at full size?")]
pub struct Compare {
    /// A problem, a path, or the sources to compare [default: the problem here]
    #[arg(value_name = "PROBLEM or SOURCE")]
    problem: Vec<String>,
    /// Only the cases that match (repeatable)
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Also time the variants on generated inputs of growing size
    #[arg(long)]
    scale: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    output: Output,
}

impl Compare {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let location = match &self.problem[..] {
            [] | [_] => context.locate_one(self.problem.first())?,
            sources => workspace::locate_sources(&context.start, sources)?,
        };
        let engine = self.judging.engine(context, false, Cancel::new())?;
        let options = SuiteOptions {
            cases: case_globs(&self.cases)?,
            coverage: true,
            scale: self.scale,
            strict: self.judging.strict,
            ..SuiteOptions::default()
        };
        let report = self
            .judging
            .load(context, &location)
            .and_then(|problem| run_suite(&engine, &problem, &options));
        let mut publisher = Publisher::new(context, &self.output, self.judging.invocation(context));
        publisher.add(report.map(Report::Compare), |error| {
            Report::Compare(SuiteReport::unjudged(location.name(), error))
        })?;
        publisher.finish()
    }
}
