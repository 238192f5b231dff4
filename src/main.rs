//! A judge harness that finds the smallest input on which two solutions differ.

mod blob;
mod cache;
mod cli;
mod compare;
mod diagnostic;
mod exec;
mod harden;
mod import;
mod judge;
mod lane;
mod language;
mod report;
mod search;
mod space;
mod spec;
mod suite;
mod sys;
mod text;
mod verdict;
mod workspace;

use std::process::ExitCode;

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == exec::warden::ARGUMENT) {
        return if exec::warden::serve().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    workspace::register_languages(language::descriptions());
    cli::main()
}
