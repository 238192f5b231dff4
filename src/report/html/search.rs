//! The page of `exhaust`, `stress`, `shrink` and `merge`.

use maud::{Markup, html};

use super::blocks::{self, LONG, SHORT, card, labelled, quoted};
use crate::report::hunt_words;
use crate::report::search_words::{self, Tone};
use crate::search::{Finding, SearchReport, SearchedVariant};

pub fn render(report: &SearchReport) -> Markup {
    let (unexpected, expected): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|it| report.is_unexpected(it));
    html! {
        @if !report.variants.is_empty() {
            p { (search_words::scope(report).join(" ")) }
            table.list {
                @for variant in &report.variants {
                    tr {
                        td { code { (variant.variant) } }
                        td class=(tone(report, variant)) { (search_words::standing(report, variant)) }
                        td.note {
                            @if let Some(lane) = variant.lane { (lane) " lane" }
                            (variant.skipped.as_deref().unwrap_or_default())
                        }
                    }
                }
            }
        }
        @if !report.stages.is_empty() {
            table.list {
                @for [name, count, covered] in hunt_words::stages(report) {
                    tr { td { (name) } td { (count) } td.note { (covered) } }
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

fn tone(report: &SearchReport, variant: &SearchedVariant) -> &'static str {
    match search_words::tone(report, variant) {
        Tone::Good => "good",
        Tone::Doubtful => "warn",
        Tone::Bad => "bad",
    }
}

fn finding(report: &SearchReport, found: &Finding, class: &str) -> Markup {
    let fields = html! {
        (blocks::input(&String::from_utf8_lossy(&found.input), found.input.len() as u64, LONG))
        (blocks::forms(&found.grids, found.literal.as_deref()))
        (blocks::failure(&found.failure))
        @for (label, output) in search_words::bare_outputs(found) { (labelled(label, quoted(&output, SHORT))) }
        (blocks::groups(found.disputed_groups()))
    };
    let footer = html! {
        @for (label, remark) in search_words::remarks(report, found) { p.note { b { (label) } " " (remark) } }
        @if let Some(case) = &found.saved_as { p.note { "Saved as the case " code { (case) } "." } }
    };
    card(class, &search_words::heading(report, found), fields, footer)
}
