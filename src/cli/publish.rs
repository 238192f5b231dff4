//! Sends reports where the flags ask.

use std::io::{BufWriter, ErrorKind, Write};

use anyhow::{Context as _, Result};

use super::flags::{Format, Output};
use super::{Context, html_file};
use crate::exec::{self, Cancelled};
use crate::judge::Status;
use crate::report::terminal::{self, Invocation};
use crate::report::{self, Report};

pub struct Publisher<'a> {
    context: &'a Context,
    output: &'a Output,
    invocation: Invocation,
    pub reports: Vec<Report>,
}

impl<'a> Publisher<'a> {
    pub fn new(context: &'a Context, output: &'a Output, invocation: Invocation) -> Self {
        Self { context, output, invocation, reports: Vec::new() }
    }

    /// A problem that could not be judged does not stop the others; `unjudged` makes its report
    /// from the error.
    pub fn add(
        &mut self,
        report: Result<Report>,
        unjudged: impl FnOnce(String) -> Report,
    ) -> Result<()> {
        let report = match report {
            Err(error) if error.is::<Cancelled>() || exec::interrupted() => return Err(error),
            Err(error) => unjudged(format!("{error:#}")),
            Ok(report) => report,
        };
        self.show(report);
        Ok(())
    }

    /// Text is printed problem by problem, as each is done.
    pub fn show(&mut self, report: Report) {
        let console = &self.context.console;
        if self.output.format == Format::Text {
            let text = terminal::render(&report, &self.invocation);
            console.print(&format!(
                "{}{text}",
                if self.reports.is_empty() || text.is_empty() { "" } else { "\n" }
            ));
        }
        match report.error().filter(|_| !exec::interrupted()) {
            Some(error) if error.contains(report.name()) => console.error(error),
            Some(error) => console.error(&format!("{}: {error}", report.name())),
            None => {}
        }
        self.reports.push(report);
    }

    pub fn finish(&self) -> Result<Status> {
        self.context.console.clear();
        let mut stdout = BufWriter::new(std::io::stdout().lock());
        let written = match self.output.format {
            Format::Text => Ok(()),
            Format::Json => report::json::write(&self.reports, &mut stdout),
            Format::Junit => report::junit::write(&self.reports, &mut stdout),
        };
        match written.and_then(|()| Ok(stdout.flush()?)) {
            Err(error)
                if error
                    .downcast_ref::<std::io::Error>()
                    .is_some_and(|it| it.kind() == ErrorKind::BrokenPipe) => {}
            written => written.context("cannot write the report")?,
        }
        if let Some(path) = &self.output.html {
            html_file::write(path, &report::html::render(&self.reports, &self.invocation))?;
        }
        Ok(report::overall(&self.reports))
    }
}
