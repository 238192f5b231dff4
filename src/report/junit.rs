//! The JUnit report. It has a failure or an error exactly when the exit code is not 0.

use std::io::Write;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::terminal::Page;
use super::{Report, search_words, words};
use crate::harden::{Fate, HardenReport, TargetReport};
use crate::search::{End, Finding, SearchReport, SearchedVariant};
use crate::suite::{CaseReport, Standing, SuiteReport};
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::Role;

pub fn write(reports: &[Report], mut out: impl Write) -> Result<()> {
    let mut document = quick_junit::Report::new("dissent");
    for report in reports {
        let mut tests = match report {
            Report::Run(report) | Report::Compare(report) => suite(report),
            Report::Search(report) => search(report),
            Report::Harden(report) => harden(report),
        };
        tests.extend(report.error().map(|why| test(report.name(), None, "(judging)", error(why))));
        let mut suite = TestSuite::new(safe(report.name()));
        suite.set_time(tests.iter().filter_map(|test| test.time).sum()).add_test_cases(tests);
        document.add_test_suite(suite);
    }
    Ok(out.write_all(document.to_string()?.as_bytes())?)
}

/// XML cannot hold most control characters, even escaped.
fn safe(text: &str) -> String {
    text::printable(text.as_bytes())
}

/// CI systems tell tests apart by class and name alone, so the class names the problem too.
fn test(problem: &str, variant: Option<&str>, name: &str, status: TestCaseStatus) -> TestCase {
    let class = variant.map_or(problem.to_owned(), |variant| format!("{problem}/{variant}"));
    let mut test = TestCase::new(safe(name), status);
    test.set_classname(safe(&class));
    test
}

fn failure(kind: &str, message: &str, describe: impl FnOnce(&mut Page)) -> TestCaseStatus {
    let (mut status, mut page) =
        (TestCaseStatus::non_success(NonSuccessKind::Failure), Page::new());
    describe(&mut page);
    status.set_type(kind).set_message(safe(message)).set_description(page.finish());
    status
}

fn error(message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(safe(message.lines().next().unwrap_or_default()));
    status.set_description(safe(message));
    status
}

fn skipped(message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(safe(message));
    status
}

fn does_not_compile(variant: &str, complaint: Option<&str>) -> TestCaseStatus {
    failure("CE", &format!("CE: {variant} does not compile"), |page| {
        complaint.into_iter().for_each(|complaint| page.compile_error(variant, complaint));
    })
}

fn harden(report: &HardenReport) -> Vec<TestCase> {
    let describe = |target: &TargetReport| {
        let status = match target.fate {
            Fate::Killed => TestCaseStatus::success(),
            Fate::Missed(place, _) => failure("missed", "no stored case kills it", |page| {
                super::terminal::harden::target(page, target, "");
                page.input(&report.new_cases[place].preview.text, None, usize::MAX);
            }),
            fate => skipped(fate.word()),
        };
        let name = target.change.as_ref().map_or("(known bad)".to_owned(), |change| {
            format!("{}:{}: {} to {}", change.line, change.column, change.from, change.to)
        });
        test(&report.name, Some(&target.variant), &name, status)
    };
    report.targets.iter().map(describe).collect()
}

fn suite(report: &SuiteReport) -> Vec<TestCase> {
    let mut tests = Vec::new();
    for (index, variant) in report.variants.iter().enumerate() {
        let named = |name: &str, status| test(&report.name, Some(&variant.name), name, status);
        for (case, cell) in report.column(index) {
            let mut test = named(&case.name, run(report, index, case));
            test.set_time(cell.cpu);
            if cell.verdict.is_failure() && !variant.is_unexpected(&case.name, cell.verdict) {
                test.set_system_out(format!("{}, which its folder allows", cell.verdict));
            }
            tests.push(test);
        }
        if let Some(complaint) = report.score_complaint(index) {
            tests.push(named("(score)", failure("wrong score", &complaint, |_| {})));
        }
        match report.standing(index) {
            Standing::NotCaught(required) => {
                let message = words::not_caught(&variant.name, &required);
                tests.push(named("(caught)", failure("not caught", &message, |_| {})));
            }
            _ if !report.cases.is_empty() => {}
            Standing::Failed => tests.push(named(
                "(no cases)",
                does_not_compile(&variant.name, variant.compile_error.as_deref()),
            )),
            _ => tests.push(named("(no cases)", skipped("there is no case to judge it by"))),
        }
    }
    for case in report.cases.iter().filter(|case| case.is_dispute) {
        let status = failure("dispute", &format!("Dispute on {}", case.name), |page| {
            page.case_input(case);
            page.groups(&case.groups);
        });
        tests.push(test(&report.name, None, &format!("(dispute) {}", case.name), status));
    }
    tests
}

fn run(report: &SuiteReport, index: usize, case: &CaseReport) -> TestCaseStatus {
    let (variant, cell) = (&report.variants[index], &case.cells[index]);
    match cell.verdict {
        Verdict::Skip => skipped(&match (&variant.skipped, cell.excused) {
            (Some(reason), _) => format!("SKIP: {reason}"),
            (None, Some(verdict)) => format!("SKIP: a brute force may get {verdict}"),
            (None, None) => "SKIP: the input is outside its `small`".to_owned(),
        }),
        Verdict::Unchecked => skipped("UNCHECKED: there is nothing to judge the output by"),
        verdict if !variant.is_unexpected(&case.name, verdict) => TestCaseStatus::success(),
        // The complaint is the same on every case, and is given once.
        Verdict::Ce => does_not_compile(
            &variant.name,
            variant.compile_error.as_deref().filter(|_| case.name == report.cases[0].name),
        ),
        verdict => {
            let doubt = case.suspects_answer && verdict == Verdict::Wa;
            let doubt = if doubt { "; the answer file is the suspect" } else { "" };
            let message = format!("{verdict}: {} on {}{doubt}", variant.name, case.name);
            failure(&verdict.to_string(), &message, |page| {
                if let Some(failure) = &cell.failure {
                    page.case_input(case);
                    page.failure(failure);
                }
            })
        }
    }
}

fn search(report: &SearchReport) -> Vec<TestCase> {
    let method = format!("{:?}", report.method).to_lowercase();
    let mut tests = Vec::new();
    for variant in &report.variants {
        let mut test =
            test(&report.name, Some(&variant.variant), &method, searched(report, variant));
        let summary =
            [vec![search_words::standing(report, variant)], search_words::scope(report)].concat();
        test.set_system_out(safe(&summary.join("\n")));
        tests.push(test);
    }
    for dispute in report.findings.iter().filter(|finding| finding.variant.is_none()) {
        tests.push(test(&report.name, None, "(dispute)", found(report, dispute)));
    }
    if report.end == End::Interrupted {
        tests.push(test(&report.name, None, &method, error("the search was interrupted")));
    }
    tests
}

fn searched(report: &SearchReport, variant: &SearchedVariant) -> TestCaseStatus {
    let finding = report.finding_for(variant);
    let is_trusted = variant.role != Role::KnownBad;
    match (finding, &variant.compile_error) {
        (_, Some(complaint)) if is_trusted => does_not_compile(&variant.variant, Some(complaint)),
        (Some(finding), _) if report.is_unexpected(finding) => found(report, finding),
        (Some(_), _) => TestCaseStatus::success(),
        _ if search_words::tone(report, variant) == search_words::Tone::Good => {
            TestCaseStatus::success()
        }
        _ => skipped(&search_words::standing(report, variant)),
    }
}

fn found(report: &SearchReport, finding: &Finding) -> TestCaseStatus {
    let kind = finding.variant.as_ref().map_or("dispute".into(), |_| finding.verdict.to_string());
    failure(&kind, &search_words::heading(report, finding), |page| {
        page.finding(report, finding);
    })
}
