//! The report of `exhaust`, `stress`, `shrink` and `merge`.

use super::page::Page;
use super::{BAD, BOLD, FAINT, GOOD, Invocation, PLAIN, WARN};
use crate::judge::Status;
use crate::report::{bare_outputs, failure_of, words};
use crate::search::{Finding, Method, SearchReport};
use crate::text;
use crate::workspace::Role;

const INPUT_LINES: usize = 30;

pub fn write(page: &mut Page, report: &SearchReport, invocation: &Invocation) {
    page.line(BOLD, &report.name);
    let rows = report.variants.iter().map(|variant| {
        let style = match variant.failures > 0 || variant.compile_error.is_some() {
            true if variant.role != Role::KnownBad => BAD,
            false
                if variant.lane.is_none()
                    || variant.compared == Some(0)
                    || variant.role == Role::KnownBad =>
            {
                WARN
            }
            _ => GOOD,
        };
        let lane = variant.lane.map_or(String::new(), |lane| format!("{lane} lane"));
        vec![
            (PLAIN, variant.variant.clone()),
            (style, words::searched(report, variant)),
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
    for sentence in words::scope(report) {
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
    let evidence = &found.evidence;
    page.gap();
    page.paragraph(
        if report.is_unexpected(found) { BAD } else { WARN },
        0,
        &words::finding(report, found),
    );
    page.input(
        &text::printable(found.input.as_bytes().chunks(1 << 14).next().unwrap_or_default()),
        found.literal.as_deref(),
        INPUT_LINES,
    );
    page.failure(&failure_of(found));
    bare_outputs(found).for_each(|(label, output)| page.quoted(label, output, 6));
    page.groups(&found.groups);
    if let Some(reference) = evidence.reference.as_ref().filter(|_| evidence.diff.is_some()) {
        page.labelled_paragraph("expected", &format!("is the output of {reference}"));
    }
    if let Some(case) = &found.saved_as {
        page.labelled_line("saved as", case);
        let variant = found.variant.as_deref().filter(|_| found.expected.is_some());
        page.labelled_line(
            "repeat",
            invocation.run_case(report.argument.as_deref(), variant, case),
        );
    }
}
