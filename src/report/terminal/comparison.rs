//! The report of `compare`.

use super::page::Page;
use super::{BOLD, FAINT, Invocation, PLAIN, growth, matrix, suite};
use crate::report::words::{self, counted, some_of};
use crate::suite::{CaseReport, SuiteReport};

pub fn write(page: &mut Page, report: &SuiteReport, invocation: &Invocation) {
    if report.cases.is_empty() {
        page.spans([(BOLD, report.name.clone()), (PLAIN, ": no cases to judge by".to_owned())]);
        suite::troubles(page, report, invocation);
    } else {
        stored_cases(page, report, invocation);
    }
    if let Some(growth) = &report.growth {
        heading(page, "CPU time by input size");
        growth::write(page, growth);
    }
}

fn stored_cases(page: &mut Page, report: &SuiteReport, invocation: &Invocation) {
    matrix::write(page, report);
    let classes = report.agreement();
    heading(
        page,
        if classes.len() == 1 {
            "All that ran agree on every case"
        } else {
            "Variants that agree on every case"
        },
    );
    for (index, class) in classes.iter().enumerate() {
        let names = class.iter().map(|member| &report.variants[*member].name);
        page.labelled_paragraph(&format!("set {}", index + 1), &some_of(names, 40));
    }
    differences(page, report);
    resources(page, report);
    catches(page, report);
    if !report.unreached.is_empty() {
        heading(page, "Bounds that no case reaches");
        page.paragraph(PLAIN, 2, &report.unreached.join(", "));
    }
    suite::troubles(page, report, invocation);
    suite::summary(page, report, invocation);
}

fn heading(page: &mut Page, text: &str) {
    page.gap();
    page.line(BOLD, text);
}

/// For each way in which the variants split, the smallest case that shows it.
fn differences(page: &mut Page, report: &SuiteReport) {
    const SHOWN: usize = 4;
    let mut cases: Vec<_> =
        report.cases.iter().filter(|case| !case.groups.is_empty() && !case.is_dispute).collect();
    let total = cases.len();
    cases.sort_by_key(|case| case.length());
    let dissenters = |case: &CaseReport| {
        case.groups[1..].iter().map(|group| group.variants.clone()).collect::<Vec<_>>()
    };
    let mut splits = Vec::new();
    for case in cases {
        if splits.len() < SHOWN && !splits.contains(&dissenters(case)) {
            splits.push(dissenters(case));
            heading(page, &format!("Outputs differ on {}", case.name));
            page.case_input(case);
            page.groups(&case.groups);
        }
    }
    if total > splits.len() {
        page.line(FAINT, format!("  They differ on {} in all.", counted(total, "case")));
    }
}

fn resources(page: &mut Page, report: &SuiteReport) {
    page.gap();
    let mut rows = vec![
        ["Time and memory", "cases", "total", "slowest", "of limit", "memory"]
            .map(|title| (BOLD, title.to_owned()))
            .to_vec(),
    ];
    for (index, variant) in report.variants.iter().enumerate() {
        let Some(cost) = report.cost(index) else { continue };
        let cells = [
            variant.name.clone(),
            words::number(cost.runs as u64),
            words::time(cost.total),
            words::time(cost.slowest),
            format!("{:.0}%", 100.0 * cost.slowest.as_secs_f64() / variant.limits.time),
            words::memory(cost.memory_kib),
        ];
        rows.push(cells.map(|cell| (PLAIN, cell)).to_vec());
    }
    page.table(&rows, 1);
}

fn catches(page: &mut Page, report: &SuiteReport) {
    let mut has_heading = false;
    for (index, variant) in
        report.variants.iter().enumerate().filter(|(_, variant)| variant.compile_error.is_none())
    {
        let failed = report.column(index).filter(|(_, cell)| cell.verdict.is_failure());
        let cases: Vec<_> =
            failed.map(|(case, cell)| format!("{} ({})", case.name, cell.verdict)).collect();
        if !cases.is_empty() {
            if !std::mem::replace(&mut has_heading, true) {
                heading(page, "Cases that catch a wrong variant");
            }
            page.line(PLAIN, format!("  {}", variant.name));
            page.paragraph(PLAIN, 4, &some_of(cases, 12));
        }
    }
}
