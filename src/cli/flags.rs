//! Flags that several commands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::Context;
use crate::exec::Cancel;
use crate::judge::{Engine, EngineOptions};
use crate::report::terminal::Invocation;
use crate::search::Shard;
use crate::suite::generate_cases;
use crate::workspace::{Location, Problem};

#[derive(Args)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    /// Only this variant, by name or unique stem (repeatable)
    #[arg(short = 's', long = "solution", value_name = "VARIANT")]
    pub solutions: Vec<String>,
    /// Runs at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// `fresh` gives every run of a search a process of its own
    #[arg(long, default_value = "auto")]
    lane: LaneChoice,
    /// Build C, C++ and Rust with checks for overflow and bad memory access
    #[arg(long)]
    sanitize: bool,
    /// Run solutions under limits only, without containment
    #[arg(long)]
    no_sandbox: bool,
    /// Exit with 2 on a missing toolchain or an unchecked input
    #[arg(long)]
    pub strict: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum LaneChoice {
    Auto,
    Fresh,
}

impl Judging {
    pub fn engine<'a>(
        &self,
        context: &'a Context,
        reuse_results: bool,
        cancel: Cancel,
    ) -> Result<Engine<'a>> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let options = EngineOptions {
            jobs: self.jobs.map_or_else(cores, usize::from),
            sandbox: !self.no_sandbox,
            sanitize: self.sanitize,
            fast_lanes: self.lane == LaneChoice::Auto,
            reuse_results,
        };
        Engine::new(options, &context.console, cancel)
    }

    pub fn load(&self, context: &Context, location: &Location) -> Result<Problem> {
        let mut problem = context.load(location)?;
        problem.select_variants(&self.solutions)?;
        if !problem.unmade.cases.is_empty() {
            generate_cases(&self.engine(context, true, Cancel::new())?, &mut problem)?;
        }
        Ok(problem)
    }

    /// Of several problems, `-s` leaves those that have such a variant.
    pub fn narrow(&self, mut locations: Vec<Location>) -> Vec<Location> {
        let lacks = |location: &Location| {
            location
                .load()
                .is_ok_and(|problem| !self.solutions.iter().all(|word| problem.has_variant(word)))
        };
        if locations.len() > 1 && !self.solutions.is_empty() && !locations.iter().all(lacks) {
            locations.retain(|location| !lacks(location));
        }
        locations
    }

    pub fn invocation(&self, context: &Context) -> Invocation {
        let flags = [(self.sanitize, "--sanitize"), (self.no_sandbox, "--no-sandbox")];
        let judging = flags
            .iter()
            .filter(|(is_set, _)| *is_set)
            .map(|(_, flag)| (*flag).to_owned())
            .collect();
        Invocation { judging, ..context.invocation.clone() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Report")]
pub struct Output {
    /// What to print on standard output
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .strip_suffix('s')
        .unwrap_or(text)
        .parse()
        .ok()
        .filter(|seconds| (1e-3..=1e9).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "give a positive number of seconds, such as 10 or 0.5".to_owned())
}

/// A whole number, which may be written as `1e6` or `1_000_000`.
pub fn count(text: &str) -> Result<u64, String> {
    let digits = text.replace('_', "");
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
    let value =
        || mantissa.parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(exponent.parse().ok()?)?);
    value().ok_or_else(|| "give a whole number, such as 1000 or 1e6".to_owned())
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let parts =
        text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let parts = parts.filter(|(index, count)| (1..=*count).contains(index) && *count <= 1_000_000);
    parts
        .map(|(index, count)| Shard { index, count })
        .ok_or_else(|| "give K/N with K from 1 to N, such as 2/4".to_owned())
}
