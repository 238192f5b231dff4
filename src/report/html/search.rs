//! The page of `exhaust`, `stress`, `shrink` and `merge`.

use maud::{Markup, html};

use super::blocks::{self, LONG, SHORT, card, labelled, quoted};
use crate::report::{bare_outputs, failure_of, words};
use crate::search::{Finding, SearchReport, Searched};
use crate::workspace::Role;

pub fn render(report: &SearchReport) -> Markup {
    let (unexpected, expected): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|it| report.is_unexpected(it));
    html! {
        @if !report.variants.is_empty() {
            p { (words::scope(report).join(" ")) }
            table.list {
                @for variant in &report.variants {
                    tr {
                        td { code { (variant.variant) } }
                        td class=(tone(report, variant)) { (words::searched(report, variant)) }
                        td.note {
                            @if let Some(lane) = variant.lane { (lane) " lane" }
                            (variant.skipped.as_deref().unwrap_or_default())
                        }
                    }
                }
            }
        }
        @for variant in &report.variants {
            @if let Some(complaint) = &variant.compile_error {
                (blocks::compile_error(&variant.variant, complaint))
            }
        }
        @for found in unexpected { (finding(report, found, "bad")) }
        @for found in expected { (finding(report, found, "warn")) }
    }
}

fn tone(report: &SearchReport, variant: &Searched) -> &'static str {
    let has_failed = variant.failures > 0 || variant.compile_error.is_some();
    let is_idle = variant.lane.is_none() || variant.compared == Some(0) || report.checked == 0;
    match (variant.role == Role::KnownBad, has_failed) {
        (false, true) => "bad",
        (true, false) => "warn",
        _ if is_idle => "warn",
        _ => "good",
    }
}

fn finding(report: &SearchReport, found: &Finding, class: &str) -> Markup {
    let evidence = &found.evidence;
    let fields = html! {
        (blocks::input(&found.input, found.input.len() as u64, LONG))
        (blocks::forms(&evidence.grids, found.literal.as_deref()))
        (blocks::failure(&failure_of(found)))
        @for (label, output) in bare_outputs(found) { (labelled(label, quoted(output, SHORT))) }
        (blocks::groups(&found.groups))
    };
    let footer = html! {
        p.note {
            @if let Some(reference) = evidence.reference.as_ref().filter(|_| evidence.diff.is_some()) {
                "The expected output is that of " (reference) ". "
            }
            @if let Some(case) = &found.saved_as { "Saved as the case " code { (case) } "." }
        }
    };
    card(class, &words::finding(report, found), fields, footer)
}
