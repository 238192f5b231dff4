//! The command line: arguments in, an exit code out.

mod add;
mod changes;
mod compare;
mod completions;
mod doctor;
mod flags;
mod harden;
mod html_file;
mod hunt;
mod import;
mod listen;
mod merge;
mod new;
mod publish;
mod run;
mod search;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueHint};

use crate::cache::Cache;
use crate::exec::{self, INTERRUPTED_EXIT};
use crate::judge::{Observer, Status};
use crate::report::Console;
use crate::report::terminal::Invocation;
use crate::report::words::some_of;
use crate::text;
use crate::workspace::{self, Location, Problem};

const EXAMPLES: &str = "\
Examples:
  dissent hunt --page page.txt a.cpp b.py
                                    Find a bug, from a pasted page
  dissent new two-sum --lang cpp    Start a problem
  dissent run                       Run every variant on every case
  dissent exhaust two-sum           Find the smallest input on which they differ
  dissent stress two-sum            Try random inputs up to the full size

Exit codes: 0 all as expected, 1 a variant failed, 2 could not judge,
130 interrupted.";

/// Judges solutions, and finds the smallest input on which two of them differ.
#[derive(Parser)]
#[command(name = "dissent", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    /// Start in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath, display_order = 100)]
    directory: Option<PathBuf>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: ColorChoice,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Hunt(hunt::Hunt),
    Run(run::Run),
    Add(add::Add),
    Compare(compare::Compare),
    Exhaust(search::Exhaust),
    Stress(search::Stress),
    Shrink(search::Shrink),
    Harden(harden::Harden),
    New(new::New),
    Import(import::Import),
    Listen(listen::Listen),
    Merge(merge::Merge),
    /// Show the toolchains found and the containment in force
    Doctor,
    /// Empty the cache of builds and results
    Clean,
    Completions(completions::Completions),
}

/// What every command has.
struct Context {
    start: PathBuf,
    console: Console,
    invocation: Invocation,
}

pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let page = matches.subcommand().and_then(|(_, it)| it.try_get_one::<PathBuf>("html").ok()?);
    match cli.color {
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        ColorChoice::Auto => {}
    }
    let mut context = Context {
        start: text::START.clone(),
        console: Console::new(),
        invocation: Invocation::default(),
    };
    let ended = context
        .enter(cli.directory)
        .and_then(|()| page.map_or(Ok(()), |path| html_file::check(path)))
        .and_then(|()| dispatch(cli.command, &context));
    context.console.clear();
    if exec::interrupted() {
        return INTERRUPTED_EXIT.into();
    }
    let status = ended.unwrap_or_else(|error| {
        context.console.error(&format!("{error:#}"));
        Status::CouldNotJudge
    });
    (status as u8).into()
}

fn dispatch(command: Command, context: &Context) -> Result<Status> {
    exec::catch_interrupts()?;
    match command {
        Command::Run(command) if command.watch => return watch::watch(context, &command),
        Command::Run(command) => return command.run(context),
        Command::Add(command) => return command.run(context),
        Command::Compare(command) => return command.run(context),
        Command::Hunt(command) => return command.run(context),
        Command::Exhaust(command) => return command.run(context),
        Command::Stress(command) => return command.run(context),
        Command::Shrink(command) => return command.run(context),
        Command::Harden(command) => return command.run(context),
        Command::Import(command) => return command.run(context),
        Command::Merge(command) => return command.run(context),
        Command::New(command) => command.run(context)?,
        Command::Listen(command) => command.run(context)?,
        Command::Doctor => doctor::run(context)?,
        Command::Clean => {
            let cache = Cache::open()?;
            cache.empty()?;
            context.console.print(&format!("Emptied {}\n", text::shown(&cache.root)));
        }
        Command::Completions(command) => command.run(context)?,
    }
    Ok(Status::Passed)
}

impl Context {
    fn enter(&mut self, directory: Option<PathBuf>) -> Result<()> {
        if let Some(directory) = directory {
            std::env::set_current_dir(&directory)
                .with_context(|| format!("-C cannot enter {}", directory.display()))?;
            self.invocation.global = vec!["-C".to_owned(), directory.display().to_string()];
        }
        self.start = std::env::current_dir().context("the current folder is gone")?;
        Ok(())
    }

    /// The problem that a command for a single one is about.
    fn locate_one(&self, word: Option<&String>) -> Result<Location> {
        let mut locations = workspace::locate(&self.start, word.cloned().as_slice())?;
        if locations.len() != 1 {
            bail!("name one problem: {}", some_of(locations.iter().map(Location::name), 10));
        }
        Ok(locations.remove(0))
    }

    fn load(&self, location: &Location) -> Result<Problem> {
        let problem = location.load()?;
        problem.notices.iter().for_each(|notice| self.console.notice(notice));
        Ok(problem)
    }
}
