//! The report of `run`.

use super::page::Page;
use super::{BAD, FAINT, GOOD, Invocation, PLAIN, WARN, matrix};
use crate::judge::Status;
use crate::report::words::{self, counted, some_of};
use crate::suite::{CaseReport, Standing, SuiteReport};
use crate::text;
use crate::verdict::Verdict;

/// How many disputes, and how many suspect answers, are shown in full.
const SHOWN: usize = 3;
const WARNING_LINES: usize = 12;

pub fn write(page: &mut Page, report: &SuiteReport, invocation: &Invocation) {
    matrix::write(page, report);
    troubles(page, report, invocation);
    summary(page, report, invocation);
}

/// Everything that is not as it should be.
pub fn troubles(page: &mut Page, report: &SuiteReport, invocation: &Invocation) {
    let suspects: Vec<_> = report.cases.iter().filter(|case| case.suspects_answer).collect();
    for case in suspects.iter().take(SHOWN) {
        page.gap();
        page.line(BAD, format!("The answer file of {} is the suspect", case.name));
        page.labelled_paragraph(
            "reason",
            "all trusted variants agree with each other, and it differs",
        );
        page.case_input(case);
        let trusted = report
            .variants
            .iter()
            .zip(&case.cells)
            .filter(|(variant, cell)| variant.is_unexpected(&case.name, cell.verdict));
        if let Some(failure) = trusted
            .filter(|(_, cell)| cell.verdict == Verdict::Wa)
            .find_map(|(_, cell)| cell.failure.as_ref())
        {
            page.failure(failure);
        }
        pointers(page, report, case, None, invocation);
    }
    the_rest(page, "More suspect answers", &suspects);

    for (index, variant) in report.variants.iter().enumerate() {
        if let Some(complaint) = &variant.compile_error {
            page.compile_error(&variant.name, complaint);
        } else if let Standing::NotCaught(required) = report.standing(index) {
            page.gap();
            page.paragraph(
                BAD,
                0,
                &format!("Not caught: {}", words::not_caught(&variant.name, &required)),
            );
        } else {
            failures(page, report, index, invocation);
            if let Some(complaint) = report.score_complaint(index) {
                page.gap();
                page.paragraph(BAD, 0, &format!("Wrong score: {complaint}"));
            }
            if let Some(warnings) =
                variant.warnings.as_ref().filter(|_| report.standing(index) == Standing::Failed)
            {
                page.quoted("warnings", warnings, WARNING_LINES);
            }
        }
    }

    let disputes: Vec<_> = report.cases.iter().filter(|case| case.is_dispute).collect();
    for case in disputes.iter().take(SHOWN) {
        page.gap();
        page.line(BAD, format!("Dispute on {}", case.name));
        page.labelled_paragraph(
            "reason",
            "there is no answer file, and no brute force or majority settles it",
        );
        page.case_input(case);
        page.groups(&case.groups);
        pointers(page, report, case, None, invocation);
    }
    the_rest(page, "More disputes", &disputes);
}

fn the_rest(page: &mut Page, heading: &str, cases: &[&CaseReport]) {
    if cases.len() > SHOWN {
        page.gap();
        page.paragraph(
            BAD,
            0,
            &format!("{heading}: {}", some_of(cases[SHOWN..].iter().map(|case| &case.name), 10)),
        );
    }
}

/// Of each unexpected verdict of a variant, the case with the smallest input.
fn failures(page: &mut Page, report: &SuiteReport, index: usize, invocation: &Invocation) {
    let variant = &report.variants[index];
    for verdict in Verdict::FAILURES {
        let faults = report.faults(index, verdict);
        let Some(((case, cell), others)) = faults.split_first() else { continue };
        page.gap();
        page.line(BAD, format!("{verdict}: {} on {}", variant.name, case.name));
        page.case_input(case);
        if let Some(failure) = &cell.failure {
            page.failure(failure);
        }
        if let (None, Some(group), Verdict::Wa) = (&case.answer_path, case.groups.first(), verdict)
        {
            page.labelled_paragraph(
                "expected",
                &format!("is the output of {}", some_of(&group.variants, 3)),
            );
        }
        pointers(page, report, case, Some(index), invocation);
        if !others.is_empty() {
            page.labelled_paragraph(
                "also on",
                &some_of(others.iter().map(|(case, _)| &case.name), 8),
            );
        }
    }
}

/// The files, and the command that repeats the run.
fn pointers(
    page: &mut Page,
    report: &SuiteReport,
    case: &CaseReport,
    variant: Option<usize>,
    invocation: &Invocation,
) {
    let variant = variant.map(|index| &report.variants[index]);
    let paths = [
        Some(&case.input_path),
        case.answer_path.as_ref(),
        variant.and_then(|variant| variant.path.as_ref()),
    ];
    page.labelled(
        "files",
        paths.into_iter().flatten().map(|path| vec![(PLAIN, text::shown(path))]),
    );
    page.labelled_line("repeat", invocation.repeat(report, case, variant));
}

pub fn summary(page: &mut Page, report: &SuiteReport, invocation: &Invocation) {
    page.gap();
    let cells = || report.cases.iter().flat_map(|case| &case.cells);
    let count = |verdict| cells().filter(|cell| cell.verdict == verdict).count();
    let standings: Vec<_> =
        (0..report.variants.len()).map(|index| report.standing(index)).collect();
    let with = |wanted: fn(&Standing) -> bool| standings.iter().filter(|it| wanted(it)).count();
    let mut parts =
        vec![format!("{} as expected", counted(with(|it| *it == Standing::AsExpected), "variant"))];
    let others = [
        (with(|it| *it == Standing::Failed), "failed"),
        (with(|it| matches!(it, Standing::NotCaught(_))), "not caught"),
        (with(|it| *it == Standing::Unjudged), "not judged"),
    ];
    parts.extend(
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}")),
    );
    let runs = [
        (report.cases.iter().filter(|case| case.is_dispute).count(), "case", "disputed"),
        (count(Verdict::Unchecked), "run", "UNCHECKED"),
        (cells().filter(|cell| cell.cached).count(), "result", "cached"),
    ];
    parts.extend(
        runs.iter()
            .filter(|(count, ..)| *count > 0)
            .map(|(count, noun, what)| format!("{} {what}", counted(*count, noun))),
    );
    let (style, word) = match report.status() {
        Status::Passed => (GOOD, "ok"),
        Status::Failed => (BAD, "FAILED"),
        Status::CouldNotJudge => (WARN, "not judged"),
    };
    page.paragraph(style, 0, &format!("{word}: {}", parts.join(", ")));
    if report.status() == Status::Passed && !report.unread.is_empty() {
        let unread = report.unread.join("; ");
        page.paragraph(
            FAINT,
            0,
            &format!("The cases were not checked for what the spec leaves unread: {unread}"),
        );
    }
    let is_wrong = |index: usize| {
        report
            .column(index)
            .any(|(case, cell)| cell.verdict == Verdict::Wa && !case.suspects_answer)
            && standings[index] == Standing::Failed
    };
    let worth_a_search = (0..standings.len()).any(is_wrong)
        || standings.iter().any(|it| matches!(it, Standing::NotCaught(_)));
    if report.has_spec && worth_a_search {
        page.line(
            FAINT,
            format!(
                "For the smallest failing input: {}",
                invocation.command("exhaust", report.argument.as_deref(), &[])
            ),
        );
    }
}
