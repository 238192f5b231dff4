//! Reports as text for a terminal. Colour only repeats what the words say.

mod blocks;
mod comparison;
mod diff;
mod growth;
pub(super) mod harden;
mod matrix;
mod page;
mod search;
mod suite;

use anstyle::{AnsiColor, Style};

pub use page::Page;

use super::Report;
use crate::suite::{CaseReport, SuiteReport, VariantReport};
use crate::verdict::Verdict;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const PLAIN: Style = Style::new();

/// How the user started this command, to suggest others in the same way.
#[derive(Default, Clone)]
pub struct Invocation {
    /// Such as `-C DIR`.
    pub global: Vec<String>,
    /// Flags without which a run would not repeat.
    pub judging: Vec<String>,
}

impl Invocation {
    /// The command that runs one case again.
    pub fn repeat(
        &self,
        report: &SuiteReport,
        case: &CaseReport,
        variant: Option<&VariantReport>,
    ) -> String {
        // Without an answer file, a verdict rests on the other variants too.
        let variant = variant.filter(|_| case.answer_path.is_some()).map(|it| &*it.name);
        self.run_case(report.argument.as_deref(), variant, &case.name)
    }

    fn run_case(&self, problem: Option<&str>, variant: Option<&str>, case: &str) -> String {
        let glob = globset::escape(case).replace('\\', "\\\\");
        // A value that starts with a dash would be taken for a flag.
        let flag = |name: &str, value: &str| match value.starts_with('-') {
            true => vec![format!("{name}={value}")],
            false => vec![name.to_owned(), value.to_owned()],
        };
        let words =
            [variant.map(|it| flag("-s", it)).unwrap_or_default(), flag("--case", &glob)].concat();
        self.command("run", problem, &words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub fn command(&self, name: &str, problem: Option<&str>, rest: &[&str]) -> String {
        let (global, judging) =
            (self.global.iter().map(String::as_str), self.judging.iter().map(String::as_str));
        let words = ["dissent"]
            .into_iter()
            .chain(global)
            .chain([name])
            .chain(problem)
            .chain(rest.iter().copied())
            .chain(judging);
        words.map(|word| shlex::try_quote(word).unwrap_or_default()).collect::<Vec<_>>().join(" ")
    }
}

pub fn render(report: &Report, invocation: &Invocation) -> String {
    let mut page = Page::new();
    match report {
        Report::Run(report) | Report::Compare(report) if report.variants.is_empty() => {}
        Report::Search(report) if report.variants.is_empty() => {}
        Report::Run(report) => suite::write(&mut page, report, invocation),
        Report::Compare(report) => comparison::write(&mut page, report, invocation),
        Report::Search(report) => search::write(&mut page, report, invocation),
        Report::Harden(report) if report.error.is_some() => {}
        Report::Harden(report) => harden::write(&mut page, report),
    }
    page.finish()
}

fn style_of(verdict: Verdict, is_unexpected: bool) -> Style {
    match verdict {
        _ if is_unexpected => BAD,
        Verdict::Ac => GOOD,
        Verdict::Skip => FAINT,
        _ => WARN,
    }
}
