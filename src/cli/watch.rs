//! `dissent run --watch`: one thread judges while the other waits for the next change.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};

use anstyle::Style;
use anyhow::Result;

use super::Context;
use super::changes::{ChangeWatcher, DiskChange};
use super::flags::Format;
use super::run::Run;
use crate::exec::{Cancel, Cancelled};
use crate::judge::{RecentRuns, Status};
use crate::report::Report;
use crate::report::terminal::{BAD, FAINT, GOOD};
use crate::report::words::{counted, some_of};
use crate::suite::CaseReport;
use crate::text;
use crate::workspace::Location;

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

struct Entry {
    location: Location,
    /// From its last finished run.
    report: Option<Report>,
    is_stale: bool,
}

struct Session<'a> {
    context: &'a Context,
    run: &'a Run,
    entries: Vec<Entry>,
    recent_runs: RecentRuns,
}

/// Ends only by an interrupt or an error.
pub fn watch(context: &Context, run: &Run) -> Result<Status> {
    let locations = run.locate(context)?;
    let mut changes = ChangeWatcher::new(&locations)?;
    let entries = locations.into_iter().map(Entry::new).collect();
    let mut session = Session { context, run, entries, recent_runs: RecentRuns::default() };
    loop {
        let cancel = Cancel::new();
        let change = std::thread::scope(|scope| {
            scope.spawn(|| match session.round(cancel.clone()) {
                Err(error) if !error.is::<Cancelled>() && cancel.check().is_ok() => {
                    context.console.error(&format!("{error:#}"));
                }
                _ => {}
            });
            let change = changes.wait(|| run.locate(context));
            cancel.set();
            change
        })?;
        session.take_in(change);
    }
}

impl Entry {
    fn new(location: Location) -> Self {
        Self { location, report: None, is_stale: true }
    }

    fn is_failing(&self) -> bool {
        self.report.as_ref().is_some_and(|report| report.status() != Status::Passed)
    }

    fn failed_cases(&self) -> HashSet<String> {
        let Some(Report::Run(report)) = &self.report else { return HashSet::new() };
        let has_failed = |case: &&CaseReport| {
            let mut runs = report.variants.iter().zip(&case.cells);
            case.is_dispute || runs.any(|(it, cell)| it.is_unexpected(&case.name, cell.verdict))
        };
        report.cases.iter().filter(has_failed).map(|case| case.name.clone()).collect()
    }
}

impl Session<'_> {
    /// Judges the stale problems. Text shows those alone, and the other formats all problems.
    fn round(&mut self, cancel: Cancel) -> Result<()> {
        let (context, run) = (self.context, self.run);
        let mut engine = run.engine(context, cancel.clone())?;
        engine.recent_runs = Some(&self.recent_runs);
        let mut publisher = run.publisher(context);
        let mut stale: Vec<_> = self.entries.iter_mut().filter(|entry| entry.is_stale).collect();
        stale.sort_by_cached_key(|entry| !entry.is_failing());
        let judged = stale.iter().try_for_each(|entry| {
            cancel.check()?;
            run.judge(context, &engine, &entry.location, entry.failed_cases(), &mut publisher)
        });
        for (entry, report) in stale.into_iter().zip(publisher.reports.drain(..)) {
            (entry.report, entry.is_stale) = (Some(report), false);
        }
        judged?;

        publisher.reports = self.entries.iter_mut().filter_map(|it| it.report.take()).collect();
        let published = publisher.finish();
        for (entry, report) in self.entries.iter_mut().zip(publisher.reports) {
            entry.report = Some(report);
        }
        published?;
        let failing = self.entries.iter().filter(|entry| entry.is_failing());
        let (style, state) = match some_of(failing.map(|entry| entry.location.name()), 5) {
            names if names.is_empty() => (GOOD, "all ok".to_owned()),
            names => (BAD, format!("failing: {names}")),
        };
        let problems = counted(self.entries.len(), "problem");
        self.say(style, &format!("\nWatching {problems}; {state}. Ctrl-C ends it."));
        Ok(())
    }

    fn take_in(&mut self, change: DiskChange) {
        let mut old = std::mem::take(&mut self.entries);
        for location in change.locations {
            let place = old.iter().position(|entry| entry.location == location);
            let mut entry = place.map_or_else(|| Entry::new(location), |it| old.swap_remove(it));
            entry.is_stale |= change.affected.contains(&entry.location);
            self.entries.push(entry);
        }
        self.context.console.clear();
        let mut stdout = std::io::stdout();
        let is_cleared = self.run.output.format == Format::Text && stdout.is_terminal();
        if is_cleared {
            let _ = stdout.write_all(CLEAR_SCREEN.as_bytes()).and_then(|()| stdout.flush());
        }
        let paths = some_of(change.paths.iter().map(|path| text::shown(path)), 2);
        let (gap, paths) =
            (if is_cleared { "" } else { "\n" }, Some(&*paths).filter(|it| !it.is_empty()));
        self.say(FAINT, &format!("{gap}Changed: {}\n", paths.unwrap_or("a folder")));
    }

    fn say(&self, style: Style, line: &str) {
        self.context.console.clear();
        let _ = writeln!(anstream::stderr(), "{style}{line}{style:#}");
    }
}
