//! The page of `run` and `compare`.

use maud::{Markup, html};

use super::blocks::{self, card};
use super::charts;
use super::matrix::{self, case_input};
use crate::report::terminal::Invocation;
use crate::report::words::{self, counted, some_of};
use crate::suite::{CaseReport, Standing, SuiteReport, points};
use crate::verdict::Verdict;

/// How many disputes, and how many suspect answers, are shown outside the matrix.
const SHOWN: usize = 3;

pub fn render(id: &str, report: &SuiteReport, invocation: &Invocation) -> Markup {
    let classes = report.agreement();
    html! {
        @if !report.variants.is_empty() {
            p.note { (counted(report.variants.len(), "variant")) ", " (counted(report.cases.len(), "case")) }
        }
        @if !report.cases.is_empty() { (matrix::render(id, report, invocation)) }
        (troubles(report, invocation))
        (scores(report))
        @if classes.iter().flatten().count() > 1 {
            h2 { "Agreement" }
            p.note { "The variants in a set agree on every case that they both ran." }
            ol.sets {
                @for class in &classes {
                    li { @for index in class { code { (report.variants[*index].name) } " " } }
                }
            }
        }
        (charts::times(report))
        @if let Some(growth) = &report.growth { (charts::growth(growth)) }
        @if !report.unreached.is_empty() {
            h2 { "Bounds that no case reaches" }
            p { (report.unreached.join(", ")) }
        }
    }
}

fn scores(report: &SuiteReport) -> Markup {
    let scored = || report.variants.iter().filter_map(|it| Some((it, it.scores.split_last()?)));
    html! {
        @if let Some((_, (_, groups))) = scored().next() {
            h2 { "Scores" }
            table {
                tr { th {} th { "in all" } @for score in groups { th { (score.group) } } }
                @for (variant, (whole, groups)) in scored() {
                    tr {
                        th { code { (variant.name) } }
                        @for score in [whole].into_iter().chain(groups) { td { (points(score.points)) } }
                    }
                }
            }
        }
    }
}

/// Everything that is not as it should be.
fn troubles(report: &SuiteReport, invocation: &Invocation) -> Markup {
    let repeat =
        |case, variant| html! { p.note { code { (invocation.repeat(report, case, variant)) } } };
    let first = |wanted: fn(&CaseReport) -> bool| {
        report.cases.iter().filter(move |it| wanted(it)).take(SHOWN)
    };
    html! {
        @for case in first(|case| case.suspects_answer) {
            @let failure = case.cells.iter().find_map(|cell| cell.failure.as_ref().filter(|_| cell.verdict == Verdict::Wa));
            (card(
                "bad",
                &format!("The answer file of {} is the suspect", case.name),
                html! { (case_input(case, true)) @if let Some(it) = failure { (blocks::failure(it)) } },
                repeat(case, None),
            ))
        }
        @for (index, variant) in report.variants.iter().enumerate() {
            @if let Some(reason) = &variant.skipped { p.note { (variant.name) " was skipped: " (reason) } }
            @if let Standing::NotCaught(required) = report.standing(index) {
                (card("bad", &format!("Not caught: {}", words::not_caught(&variant.name, &required)), html! {}, html! {}))
            }
            @if let Some(complaint) = report.score_complaint(index) {
                (card("bad", &format!("Wrong score: {complaint}"), html! {}, html! {}))
            }
            @if let Some(complaint) = &variant.compile_error {
                (blocks::compile_error(&variant.name, complaint))
            } @else {
                @for verdict in Verdict::FAILURES {
                    @if let Some(((case, cell), others)) = report.faults(index, verdict).split_first() {
                        (card(
                            "bad",
                            &format!("{verdict}: {} on {}", variant.name, case.name),
                            html! { (case_input(case, true)) @if let Some(it) = &cell.failure { (blocks::failure(it)) } },
                            html! {
                                @if !others.is_empty() {
                                    p.note { "Also on " (some_of(others.iter().map(|(case, _)| &case.name), 8)) }
                                }
                                (repeat(case, Some(variant)))
                            },
                        ))
                    }
                }
            }
        }
        @for case in first(|case| case.is_dispute) {
            (card(
                "bad",
                &format!("Dispute on {}", case.name),
                html! { (case_input(case, true)) (blocks::groups(&case.groups)) },
                repeat(case, None),
            ))
        }
    }
}
