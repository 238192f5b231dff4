//! `dissent exhaust`, `stress` and `shrink`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;

use super::Context;
use super::flags::{self, Judging, Output};
use super::publish::Publisher;
use crate::diagnostic::nearest;
use crate::exec::{self, Cancel};
use crate::judge::{Engine, Status};
use crate::report::Report;
use crate::search::{Goal, Method, SearchOptions, SearchReport, Shard, search, shrink_case};
use crate::workspace::{self, Case, Location, Problem, Stored};

/// Try every valid input, smallest first
#[derive(Args)]
#[command(after_help = "\
Examples:
  dissent exhaust two-sum                  As far as 10 seconds reach
  dissent exhaust grid --max-size 16       Every input of up to 16 elements
  dissent exhaust grid --where 'h == 2'    Only some of them
  dissent exhaust grid --max-size 12 --all Count each variant's failures")]
pub struct Exhaust {
    /// Stop after the inputs of this many elements
    #[arg(long, value_name = "N", value_parser = flags::count)]
    max_size: Option<u64>,
    /// How many values of a wide range to try in arrays [default: 3]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    values: Option<u32>,
    /// Keep a variant in after it fails, and count its failures
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    reach: Reach,
    #[command(flatten)]
    common: Common,
}

/// Try random inputs up to the full constraints, and shrink each failure
#[derive(Args)]
#[command(after_help = "\
Examples:
  dissent stress two-sum                      For 10 seconds
  dissent stress two-sum --count 5000 --seed 7
  dissent stress two-sum --generator gen.py   Inputs from your own program")]
pub struct Stress {
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    reach: Reach,
    #[command(flatten)]
    common: Common,
}

/// Reduce a failing case to a small one that fails in the same way
#[derive(Args)]
#[command(
    allow_missing_positional = true,
    after_help = "\
Examples:
  dissent shrink two-sum secret/17
  dissent shrink two-sum ~/Downloads/failed.txt"
)]
pub struct Shrink {
    /// A problem, or a path [default: the one here]
    problem: Option<String>,
    /// A case's name, or a file with an input
    case: String,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub(super) struct Drawing {
    /// Stop after this many inputs; `hunt` shares them out among its stages
    #[arg(long, value_name = "N", value_parser = flags::count)]
    pub count: Option<u64>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "S", default_value = "1")]
    pub seed: u64,
    #[command(flatten)]
    pub generators: Generators,
}

#[derive(Args, Default)]
pub(super) struct Generators {
    /// A program that prints one input, with its arguments; {seed} is the seed, else it comes last (repeatable)
    #[arg(long = "generator", value_name = "COMMAND", value_hint = clap::ValueHint::FilePath)]
    templates: Vec<String>,
    /// A file with one such command on each line
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Reach {
    /// Problems, or paths [default: all here]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Only inputs where this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Stop after this long on each problem [default: 10, if nothing else ends it]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    time: Option<Duration>,
    /// Do share K of N; `merge` joins the JSON reports
    #[arg(long, value_name = "K/N", value_parser = flags::shard)]
    shard: Option<Shard>,
}

#[derive(Args)]
pub(super) struct Common {
    /// Do not save counterexamples as cases
    #[arg(long)]
    no_save: bool,
    /// Run the brute forces, even where an earlier search kept their outputs
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    output: Output,
}

impl Exhaust {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let values = self.values.map(|values| values as usize);
        let goal = Goal::Exhaust { max_size: self.max_size, values, counts_all: self.all };
        self.reach.search(
            context,
            &self.common,
            Method::Exhaust,
            &Generators::default(),
            |engine, problem, options| search(engine, problem, goal, options),
        )
    }
}

impl Stress {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let Drawing { count, seed, ref generators } = self.drawing;
        let goal = Goal::Stress { count, seed };
        self.reach.search(
            context,
            &self.common,
            Method::Stress,
            generators,
            |engine, problem, options| search(engine, problem, goal, options),
        )
    }
}

impl Shrink {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let location = context.locate_one(self.problem.as_ref())?;
        self.common.each(context, &[location], Method::Shrink, |engine, problem| {
            let file = std::path::absolute(&self.case).ok().filter(|path| path.is_file());
            let name = self.case.strip_suffix(".in").unwrap_or(&self.case);
            let named = problem
                .cases
                .iter()
                .find(|case| case.name == name || Some(&case.input.path) == file.as_ref());
            let loose = file.map(|path| Case {
                name: self.case.clone(),
                input: Stored { path, inline: None },
                answer: None,
                rules: problem.rules.clone(),
            });
            let case = named.or(loose.as_ref()).ok_or_else(|| {
                let hint = nearest(name, problem.cases.iter().map(|case| &*case.name))
                    .map(|name| format!("did you mean {name}?"));
                anyhow!(
                    "there is no case or file named {}; {}",
                    self.case,
                    hint.as_deref().unwrap_or("`dissent run` lists the cases")
                )
            })?;
            shrink_case(engine, problem, case, &self.common.options())
        })
    }
}

impl Generators {
    pub fn give_to(&self, problem: &mut Problem) -> Result<()> {
        problem.use_generators(&self.templates, self.script.as_deref())
    }
}

impl Reach {
    pub fn options(&self, common: &Common) -> SearchOptions {
        let (filter, time, shard) = (self.filter.clone(), self.time, self.shard);
        SearchOptions { filter, time, shard, ..common.options() }
    }

    pub fn search(
        &self,
        context: &Context,
        common: &Common,
        method: Method,
        generators: &Generators,
        search: impl Fn(&Engine, &Problem, &SearchOptions) -> Result<SearchReport>,
    ) -> Result<Status> {
        let locations = common.judging.narrow(workspace::locate(&context.start, &self.problems)?);
        let options = self.options(common);
        common.each(context, &locations, method, |engine, problem| {
            generators.give_to(problem)?;
            search(engine, problem, &options)
        })
    }
}

impl Common {
    fn options(&self) -> SearchOptions {
        let (strict, saves, keeps_outputs) = (self.judging.strict, !self.no_save, !self.no_cache);
        SearchOptions { strict, saves, keeps_outputs, ..SearchOptions::default() }
    }

    pub fn each(
        &self,
        context: &Context,
        locations: &[Location],
        method: Method,
        search: impl Fn(&Engine, &mut Problem) -> Result<SearchReport>,
    ) -> Result<Status> {
        let engine = self.judging.engine(context, false, Cancel::new())?;
        let mut publisher = Publisher::new(context, &self.output, self.judging.invocation(context));
        for location in locations.iter().take_while(|_| !exec::interrupted()) {
            let problem = self.judging.load(context, location);
            let report = problem
                .and_then(|mut it| search(&engine, &mut it))
                .map(|it| Report::Search(it.into()));
            let name = location.name().to_owned();
            publisher.add(report, |error| {
                let error = Some(error);
                Report::Search(
                    SearchReport { name, method, error, ..SearchReport::default() }.into(),
                )
            })?;
        }
        publisher.finish()
    }
}
