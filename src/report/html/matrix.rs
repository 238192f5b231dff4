//! The verdicts, with a row for each variant. Each cell is a link to a panel about its case.
//!
//! Cases of which nothing but verdicts was kept share columns, so that the page stays small.

use std::collections::{BTreeMap, HashSet};

use maud::{Markup, html};

use super::blocks::{self, LONG, SHORT};
use crate::report::mark;
use crate::report::terminal::Invocation;
use crate::report::words::{self, counted, number, some_of};
use crate::suite::{CaseReport, Standing, SuiteReport};
use crate::verdict::Verdict;

/// About how many columns the cases without a preview get.
const SHARED_COLUMNS: usize = 60;
/// With more columns than this, their names are only in the panels.
const NAMED_COLUMNS: usize = 60;
/// How many failing cases have their whole preview, and their grids drawn.
const DRAWN: usize = 25;

pub fn render(id: &str, report: &SuiteReport, invocation: &Invocation) -> Markup {
    let columns = columns(&report.cases);
    let mut failing: Vec<_> = report.cases.iter().filter(|case| has_evidence(case)).collect();
    failing.sort_by_key(|case| case.length());
    let drawn: HashSet<_> = failing.iter().take(DRAWN).map(|case| &case.name).collect();
    let verdicts = report.cases.iter().flat_map(|case| &case.cells).map(|cell| cell.verdict);
    let legend: BTreeMap<_, _> = verdicts.map(|verdict| (verdict, glyph(verdict))).collect();
    html! {
        div.scroll {
            table.matrix {
                @if columns.len() <= NAMED_COLUMNS {
                    thead { tr { td {} td {} @for cases in &columns { th { span { (title(cases)) } } } } }
                }
                tbody { @for index in 0..report.variants.len() { (row(id, report, index, &columns)) } }
            }
        }
        p.note {
            @for (verdict, glyph) in legend { span.key { b { (glyph) } " " (verdict) } }
            "A cell opens its case; a solid one is unexpected."
            @if columns.len() > NAMED_COLUMNS { " The rows scroll sideways." }
            @if columns.len() < report.cases.len() { " An underlined cell is the worst of several." }
        }
        @for (place, cases) in columns.iter().enumerate() {
            @let id = format!("{id}c{place}");
            aside id=(id) {
                a.shade href="#closed" aria-label="Close" {}
                div {
                    a.close href="#closed" { "Close" }
                    h3 { (title(cases)) }
                    @match cases {
                        [case] => (panel(&id, report, case, drawn.contains(&case.name), invocation)),
                        _ => (shared_panel(report, cases)),
                    }
                }
            }
        }
    }
}

fn columns(cases: &[CaseReport]) -> Vec<&[CaseReport]> {
    let bare = cases.iter().filter(|case| case.preview.is_none()).count();
    let stretches = cases.chunk_by(|a, b| a.preview.is_none() && b.preview.is_none());
    stretches.flat_map(|stretch| stretch.chunks(bare.div_ceil(SHARED_COLUMNS).max(1))).collect()
}

fn has_evidence(case: &CaseReport) -> bool {
    case.is_dispute || case.cells.iter().any(|cell| cell.failure.is_some())
}

fn title(cases: &[CaseReport]) -> String {
    match cases {
        [first, .., last] => format!("{} to {}", first.name, last.name),
        _ => cases[0].name.clone(),
    }
}

fn glyph(verdict: Verdict) -> char {
    if verdict == Verdict::Ac { '✓' } else { mark(verdict) }
}

fn row(id: &str, report: &SuiteReport, index: usize, columns: &[&[CaseReport]]) -> Markup {
    let tone = match report.standing(index) {
        Standing::AsExpected => "good",
        Standing::Unjudged => "warn",
        Standing::Failed | Standing::NotCaught(_) => "bad",
    };
    let cell = |place: usize, cases: &[CaseReport]| {
        let (verdict, is_unexpected) = report.worst(index, cases);
        let class = match verdict {
            _ if is_unexpected => Some("x"),
            Verdict::Ac => None,
            Verdict::Skip => Some("s"),
            _ => Some("e"),
        };
        let own_part = (cases.len() == 1 && verdict.is_failure()).then(|| format!("v{index}"));
        html! {
            td class=[(cases.len() > 1).then_some("n")] {
                a class=[class] href={ "#" (id) "c" (place) (own_part.unwrap_or_default()) } { (glyph(verdict)) }
            }
        }
    };
    html! {
        tr {
            th { (report.variants[index].name) }
            td.outcome.(tone) { (words::outcome(report, index)) }
            @for (place, cases) in columns.iter().enumerate() { (cell(place, cases)) }
        }
    }
}

pub fn case_input(case: &CaseReport, in_full: bool) -> Markup {
    html! {
        @if let Some(preview) = &case.preview {
            (blocks::input(&preview.text, preview.total_bytes, if in_full { LONG } else { SHORT }))
            @if in_full { (blocks::forms(&preview.grids, preview.literal.as_deref())) }
        }
    }
}

/// The style sheet hides the other variants' parts when a cell leads to one of them.
fn panel(
    id: &str,
    report: &SuiteReport,
    case: &CaseReport,
    in_full: bool,
    invocation: &Invocation,
) -> Markup {
    let runs = report.variants.iter().zip(&case.cells);
    html! {
        div.fields { (case_input(case, in_full)) }
        @if case.preview.is_none() { p.note { "The input of this case was not kept." } }
        @if case.suspects_answer { p.bad { "The answer file is the suspect." } }
        @if case.is_dispute { p.bad { "The outputs are in dispute." } div.fields { (blocks::groups(&case.groups)) } }
        @for (index, (variant, cell)) in runs.clone().enumerate().filter(|(_, run)| run.1.verdict.is_failure()) {
            div.part id={ (id) "v" (index) } {
                h3 { (cell.verdict) ": " (variant.name) }
                @match &cell.failure {
                    Some(failure) => div.fields { (blocks::failure(failure)) },
                    None if cell.verdict == Verdict::Ce => p.note { "It does not compile." },
                    None => p.note { "Only a variant's first failures keep their details." },
                }
            }
        }
        table.list {
            @for (variant, cell) in runs {
                tr {
                    td { (variant.name) }
                    td { (cell.verdict) }
                    td { @if cell.has_run() { (words::time(cell.cpu)) } }
                }
            }
        }
        p.note { code { (invocation.repeat(report, case, None)) } }
    }
}

fn shared_panel(report: &SuiteReport, cases: &[CaseReport]) -> Markup {
    let tally = |index: usize| {
        let mut names: BTreeMap<Verdict, Vec<&str>> = BTreeMap::new();
        cases
            .iter()
            .for_each(|it| names.entry(it.cells[index].verdict).or_default().push(&it.name));
        let parts = names.iter().map(|(verdict, names)| match verdict.is_failure() {
            true => format!("{verdict} on {}", some_of(names, 5)),
            false => format!("{} {verdict}", number(names.len() as u64)),
        });
        parts.collect::<Vec<_>>().join("; ")
    };
    html! {
        p.note {
            "Inputs and diffs were not kept for these " (counted(cases.len(), "case"))
            ". Run one with " code { "--case" } " to see it."
        }
        table.list {
            @for (index, variant) in report.variants.iter().enumerate() {
                tr { td { (variant.name) } td { (tally(index)) } }
            }
        }
    }
}
