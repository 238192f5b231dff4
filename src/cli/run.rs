//! `dissent run`.

use std::collections::HashSet;

use anyhow::{Context as _, Result};
use clap::Args;
use globset::{Glob, GlobSet};

use super::Context;
use super::flags::{Judging, Output};
use super::publish::Publisher;
use crate::engine::{Status, SuiteOptions, SuiteReport, run_suite};
use crate::exec::Cancel;
use crate::report::Report;
use crate::workspace::{self, Location};

/// Run every variant on every case
#[derive(Args)]
#[command(after_help = "\
Examples:
  dissent run                             Every problem here
  dissent run two-sum -s fast             One variant of one problem
  dissent run two-sum --case 'sample/*'   Some of its cases
  dissent run ~/contest/a                 A folder of sources and tests, or a package")]
pub struct Run {
    /// Problems, or paths to folders or ICPC packages [default: all here]
    #[arg(value_name = "PROBLEM or PATH", value_hint = clap::ValueHint::AnyPath)]
    problems: Vec<String>,
    /// Only the cases that match (repeatable)
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Run everything, even where an earlier result still holds
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    output: Output,
}

impl Run {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let locations = self.judging.narrow(workspace::locate(&context.start, &self.problems)?);
        self.judge(context, &locations, HashSet::new(), Cancel::new())?.finish()
    }

    /// Runs the cases named in `first` before the others.
    fn judge<'a>(
        &'a self,
        context: &'a Context,
        locations: &[Location],
        first: HashSet<String>,
        cancel: Cancel,
    ) -> Result<Publisher<'a>> {
        let options = SuiteOptions {
            cases: case_globs(&self.cases)?,
            first,
            coverage: false,
            strict: self.judging.strict,
        };
        let engine = self.judging.engine(context, !self.no_cache, cancel)?;
        let mut publisher = Publisher::new(context, &self.output, self.judging.invocation(context));
        for location in locations {
            let report = self
                .judging
                .load(context, location)
                .and_then(|problem| run_suite(&engine, &problem, &options));
            publisher.add(report.map(Report::Run), |error| {
                Report::Run(SuiteReport::unjudged(location.name(), error))
            })?;
        }
        Ok(publisher)
    }
}

pub fn case_globs(patterns: &[String]) -> Result<Option<GlobSet>> {
    let glob = |pattern: &String| {
        Glob::new(pattern.strip_suffix(".in").unwrap_or(pattern).trim_end_matches('/'))
            .context("--case")
    };
    let globs = patterns.iter().map(glob).collect::<Result<Vec<_>>>()?;
    Ok((!globs.is_empty()).then(|| GlobSet::new(globs)).transpose()?)
}
