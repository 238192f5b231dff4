//! The page of `harden`.

use maud::{Markup, html};

use super::blocks::{self, LONG, SHORT, card, labelled, quoted};
use crate::harden::{Fate, HardenReport, KillingCase, TargetReport};
use crate::report::harden::{conclusion, pieces, place, survivors_note, tallies};
use crate::text;

pub fn render(report: &HardenReport) -> Markup {
    let tallies = tallies(report);
    let survivors: Vec<_> = report.targets.iter().filter(|it| it.fate == Fate::Survived).collect();
    html! {
        @if report.error.is_none() { p { (conclusion(report)) "." } }
        @if !tallies.is_empty() {
            table.list {
                tr { th { "variant" } @for word in Fate::WORDS { th { (word.replace('_', " ")) } } }
                @for (variant, counts) in &tallies {
                    tr {
                        td { code { (variant) } }
                        @for (count, class) in counts.iter().zip(["good", "bad", "warn", "note"]) {
                            td class=(if *count > 0 { class } else { "note" }) { (count) }
                        }
                    }
                }
            }
        }
        @for (variant, why) in &report.skipped { p.note { code { (variant) } " was left out: " (why) } }
        @for (number, case) in report.new_cases.iter().enumerate() { (new_case(report, number, case)) }
        @if !survivors.is_empty() {
            h2 { "Survived" }
            p.note { (survivors_note(report)) }
            table.list { @for survivor in survivors { (row(survivor, "")) } }
        }
    }
}

fn new_case(report: &HardenReport, number: usize, case: &KillingCase) -> Markup {
    let preview = &case.preview;
    let fields = html! {
        (blocks::input(&preview.text, preview.total_bytes, LONG))
        (blocks::forms(&preview.grids, preview.literal.as_deref()))
        @if let Some(answer) = &case.answer { (labelled("answer", quoted(&text::printable(answer), SHORT))) }
    };
    let footer = html! {
        table.list {
            @for (missed, verdict) in report.missed_until(number) { (row(missed, &verdict.to_string())) }
        }
        @if let Some(name) = &case.saved_as { p.note { "Saved as the case " code { (name) } "." } }
    };
    card("bad", "Missed, until this input", fields, footer)
}

fn row(target: &TargetReport, verdict: &str) -> Markup {
    let printable = |piece: String| text::printable(piece.as_bytes());
    html! {
        tr {
            td { code { (place(target)) } }
            td { (verdict) }
            td {
                @if let Some([head, from, to, tail]) = target.change.as_ref().map(|it| pieces(it).map(printable)) {
                    code { (head) del { (from) } ins { (to) } (tail) }
                }
            }
        }
    }
}
