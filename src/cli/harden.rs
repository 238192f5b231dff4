//! `dissent harden`.

use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::Context;
use super::flags::{self, Judging, Output};
use super::publish::Publisher;
use crate::exec::{self, Cancel};
use crate::harden::{HardenOptions, HardenReport, harden};
use crate::judge::{Observer, Status};
use crate::report::Report;
use crate::workspace::{self, CaseName, Problem, Saved};

/// Make small wrong changes to the solutions, and add cases for those that still pass
#[derive(Args)]
#[command(after_help = "\
Examples:
  dissent harden two-sum
  dissent harden two-sum -s fast.cpp --no-save --html mutants.html")]
pub struct Harden {
    /// Problems, or paths [default: all here]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Look for new inputs for at most this long on each problem [default: 20 a solution]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    time: Option<Duration>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// Do not save the new cases
    #[arg(long)]
    no_save: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    output: Output,
}

impl Harden {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let locations = self.judging.narrow(workspace::locate(&context.start, &self.problems)?);
        // Mutants share a build, so a kept result could be another's.
        let engine = self.judging.engine(context, false, Cancel::new())?;
        let options = HardenOptions { time: self.time, seed: self.seed };
        let mut publisher = Publisher::new(context, &self.output, self.judging.invocation(context));
        for location in locations.iter().take_while(|_| !exec::interrupted()) {
            let report = self.judging.load(context, location).and_then(|mut problem| {
                // New inputs must pass the validators of the group that they will join.
                problem.aim_at("found/new")?;
                let mut report = harden(&engine, &problem, &options)?;
                if !self.no_save {
                    save(context, &problem, &mut report);
                }
                Ok(Report::Harden(report))
            });
            let name = location.name().to_owned();
            publisher.add(report, |error| {
                Report::Harden(HardenReport { name, error: Some(error), ..HardenReport::default() })
            })?;
        }
        publisher.finish()
    }
}

/// A case that cannot be saved is still reported.
fn save(context: &Context, problem: &Problem, report: &mut HardenReport) {
    for case in &mut report.new_cases {
        match problem.save_case(CaseName::Found, &case.input, case.answer.as_deref()) {
            Ok(Saved::New { name, .. } | Saved::Duplicate { name }) => case.saved_as = Some(name),
            Err(error) => context.console.notice(&format!("a new case was not saved: {error:#}")),
        }
    }
}
