//! `dissent run`.

use std::collections::HashSet;

use anyhow::{Context as _, Result};
use clap::Args;
use globset::{Glob, GlobSet};

use super::Context;
use super::flags::{Judging, Output};
use super::publish::Publisher;
use crate::exec::Cancel;
use crate::judge::{Engine, Status};
use crate::report::Report;
use crate::suite::{SuiteOptions, SuiteReport, run_suite};
use crate::text;
use crate::workspace::{self, Location};

/// Run every variant on every case
#[derive(Args)]
#[command(after_help = "\
Examples:
  dissent run                             Every problem here
  dissent run two-sum -s fast             One variant of one problem
  dissent run two-sum --case 'sample/*'   Some of its cases
  dissent run two-sum --watch             Again whenever a file is saved
  dissent run ~/contest/a                 A folder of sources and tests, or a package")]
pub struct Run {
    /// Problems, or paths to folders or packages [default: all here]
    #[arg(value_name = "PROBLEM or PATH", value_hint = clap::ValueHint::AnyPath)]
    problems: Vec<String>,
    /// Only the cases that match (repeatable)
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Stay, and run again what each saved file affects
    #[arg(long)]
    pub(super) watch: bool,
    /// Run everything, even where an earlier result still holds
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    pub(super) output: Output,
}

impl Run {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let locations = self.locate(context)?;
        let engine = self.engine(context, Cancel::new())?;
        let mut publisher = self.publisher(context);
        for location in &locations {
            self.judge(context, &engine, location, HashSet::new(), &mut publisher)?;
        }
        publisher.finish()
    }

    pub(super) fn locate(&self, context: &Context) -> Result<Vec<Location>> {
        case_globs(&self.cases)?;
        Ok(self.judging.narrow(workspace::locate(&context.start, &self.problems)?))
    }

    pub(super) fn engine<'a>(&self, context: &'a Context, cancel: Cancel) -> Result<Engine<'a>> {
        self.judging.engine(context, !self.no_cache, cancel)
    }

    pub(super) fn publisher<'a>(&'a self, context: &'a Context) -> Publisher<'a> {
        Publisher::new(context, &self.output, self.judging.invocation(context))
    }

    /// Runs the cases named in `first` before the others.
    pub(super) fn judge(
        &self,
        context: &Context,
        engine: &Engine,
        location: &Location,
        first: HashSet<String>,
        publisher: &mut Publisher,
    ) -> Result<()> {
        let options = SuiteOptions {
            cases: case_globs(&self.cases)?,
            first,
            strict: self.judging.strict,
            ..SuiteOptions::default()
        };
        let report = self
            .judging
            .load(context, location)
            .and_then(|problem| run_suite(engine, &problem, &options));
        publisher.add(report.map(Report::Run), |error| {
            Report::Run(SuiteReport::unjudged(location.name(), error))
        })
    }
}

pub fn case_globs(patterns: &[String]) -> Result<Option<GlobSet>> {
    // A case is known by its name, by its input file's, and by both as reports print them.
    let forms = |pattern: &String| {
        let bare = pattern.strip_suffix(".in").unwrap_or(pattern).trim_end_matches('/');
        let printed = text::printable(bare.as_bytes());
        let printed = printed.replace('\\', "\\\\").replace('{', "[{]").replace('}', "[}]");
        [bare, pattern, &printed].map(|form| Glob::new(form).context("--case"))
    };
    let globs = patterns.iter().flat_map(forms).collect::<Result<Vec<_>>>()?;
    Ok((!globs.is_empty()).then(|| GlobSet::new(globs)).transpose()?)
}
