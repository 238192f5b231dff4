//! The report of `exhaust`, `stress`, `shrink` and `merge`.

use super::page::Page;
use super::{BAD, BOLD, FAINT, GOOD, Invocation, PLAIN, WARN};
use crate::judge::Status;
use crate::report::search_words::{self, Tone};
use crate::report::{hunt_words, words};
use crate::search::{Finding, Method, SearchReport, Stage};
use crate::text;

const INPUT_LINES: usize = 30;

pub fn write(page: &mut Page, report: &SearchReport, invocation: &Invocation) {
    page.line(BOLD, &report.name);
    let rows = report.variants.iter().map(|variant| {
        let style = match search_words::tone(report, variant) {
            Tone::Good => GOOD,
            Tone::Doubtful => WARN,
            Tone::Bad => BAD,
        };
        let lane = variant.lane.map_or(String::new(), |lane| format!("{lane} lane"));
        vec![
            (PLAIN, variant.variant.clone()),
            (style, search_words::standing(report, variant)),
            (FAINT, lane),
        ]
    });
    page.table(&rows.collect::<Vec<_>>(), usize::MAX);
    for variant in &report.variants {
        if let Some(complaint) = &variant.compile_error {
            page.compile_error(&variant.variant, complaint);
        }
    }
    // What needs mending comes last, where it stays on the screen.
    let (unexpected, expected): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|it| report.is_unexpected(it));
    for found in expected.into_iter().chain(unexpected) {
        finding(page, report, found, invocation);
    }
    page.gap();
    let stages = hunt_words::stages(report).into_iter();
    let rows =
        stages.map(|[name, count, covered]| vec![(PLAIN, name), (PLAIN, count), (FAINT, covered)]);
    page.table(&rows.collect::<Vec<_>>(), usize::MAX);
    for sentence in search_words::scope(report) {
        page.paragraph(PLAIN, 0, &sentence);
    }
    let news = report.findings.iter().filter(|it| report.is_unexpected(it)).count();
    match report.status() {
        Status::Passed if report.method == Method::Shrink && report.findings.is_empty() => {
            page.line(GOOD, "ok: no variant fails on this case, so there is nothing to shrink")
        }
        Status::Passed => page.line(GOOD, "ok: no trusted variant failed or disagreed"),
        Status::Failed if news == 0 => page.line(BAD, "FAILED: a trusted variant does not compile"),
        Status::Failed => {
            page.line(BAD, format!("FAILED: {}", words::counted(news, "counterexample")))
        }
        Status::CouldNotJudge => {}
    }
}

fn finding(page: &mut Page, report: &SearchReport, found: &Finding, invocation: &Invocation) {
    page.gap();
    page.paragraph(
        if report.is_unexpected(found) { BAD } else { WARN },
        0,
        &search_words::heading(report, found),
    );
    page.finding(report, found);
    if let Some(case) = &found.saved_as {
        page.labelled_line("saved as", case);
        let variant =
            found.variant.as_deref().filter(|_| found.expected.is_some() && !found.is_by_vote());
        // The earlier calls are cases too.
        if !found.earlier_calls.is_empty() {
            return page.labelled_line(
                "repeat",
                invocation.command("run", report.argument.as_deref(), &[]),
            );
        }
        let is_undefined = found.found_by == Some(Stage::Undefined.to_string());
        let command = invocation.run_case(report.argument.as_deref(), variant, case);
        page.labelled_line("repeat", command + if is_undefined { " --sanitize" } else { "" });
    }
}

impl Page {
    pub fn finding(&mut self, report: &SearchReport, found: &Finding) {
        let start = text::printable(&found.input[..found.input.len().min(1 << 14)]);
        self.input(&start, found.literal.as_deref(), INPUT_LINES);
        self.failure(&found.failure);
        search_words::bare_outputs(found)
            .for_each(|(label, output)| self.quoted(label, &output, 6));
        self.groups(found.disputed_groups());
        for (label, remark) in search_words::remarks(report, found) {
            self.labelled_paragraph(label, &remark);
        }
    }
}
