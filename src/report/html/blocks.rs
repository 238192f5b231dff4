//! Inputs, grids, diffs and groups of outputs.

use std::collections::BTreeSet;

use maud::{Markup, html};
use similar::ChangeTag;

use crate::judge::{Diff, Excerpt, Failure, Group};
use crate::report::diff::{later_lines, marked_token};
use crate::report::words::{number, some_of};
use crate::spec::Grid;
use crate::text;

/// How many bytes of a text are quoted.
pub const SHORT: usize = 400;
pub const LONG: usize = 4096;
const STDERR: usize = 1500;
const MAX_GRID_CELLS: usize = 1024;

/// A program's text, up to about `most` bytes of it.
pub fn quoted(text: &str, most: usize) -> Markup {
    let shown = &text[..text.floor_char_boundary(most)];
    html! {
        pre {
            // A parser drops a line end that directly follows the tag.
            @if shown.starts_with('\n') { "\n" }
            (text::printable(shown.trim_end_matches('\n').as_bytes()))
            @if text.is_empty() { em { "empty" } }
            @if shown.len() < text.len() { em { " …" } }
        }
    }
}

pub fn labelled(label: &str, content: Markup) -> Markup {
    html! { div.field { h4 { (label) } (content) } }
}

/// An input of `total_bytes` that begins with `text`.
pub fn input(text: &str, total_bytes: u64, most: usize) -> Markup {
    match total_bytes > most.min(text.len()) as u64 {
        true => labelled(&format!("Input, {} bytes", number(total_bytes)), quoted(text, most)),
        false => labelled("Input", quoted(text, most)),
    }
}

/// The other forms of an input: its grids, and function arguments.
pub fn forms(grids: &[Grid], literal: Option<&str>) -> Markup {
    let cells: usize = grids.iter().flat_map(|grid| &grid.rows).map(Vec::len).sum();
    html! {
        @if (1..=MAX_GRID_CELLS).contains(&cells) {
            @for grid in grids { (labelled(&format!("{}, drawn", grid.name), drawn(grid))) }
        }
        @if let Some(literal) = literal.filter(|literal| literal.len() <= SHORT) {
            (labelled("As arguments", quoted(literal, SHORT)))
        }
    }
}

/// Cells are shaded unless they hold what usually means nothing, darker where they hold the most.
fn drawn(grid: &Grid) -> Markup {
    let values: BTreeSet<_> = grid.rows.iter().flatten().map(String::as_str).collect();
    let is_blank = |value: &str| ["0", ".", " ", "_"].contains(&value);
    let filled: Vec<_> = values.into_iter().filter(|value| !is_blank(value)).collect();
    let solid = match filled[..] {
        [only] => Some(only),
        _ if filled.contains(&"#") => Some("#"),
        _ => filled
            .iter()
            .copied()
            .filter(|it| it.parse::<i64>().is_ok())
            .max_by_key(|it| it.parse::<i64>().ok()),
    };
    let is_wide = grid.rows.iter().any(|row| row.len() > 12);
    html! {
        table.grid.dense[is_wide] {
            @for row in &grid.rows {
                tr {
                    @for value in row {
                        @let shade = if Some(&**value) == solid { Some("s") } else { (!is_blank(value)).then_some("f") };
                        td class=[shade] { (text::printable(value.as_bytes())) }
                    }
                }
            }
        }
    }
}

pub fn failure(failure: &Failure) -> Markup {
    html! {
        @if !failure.reason.is_empty() { (labelled("Reason", quoted(&failure.reason, STDERR))) }
        @if let Some(difference) = &failure.diff { (diff(difference, ["expected", "actual"])) }
        @if let Some(transcript) = &failure.transcript {
            (labelled("Dialogue", quoted(transcript, LONG)))
        }
        @if !failure.stderr.trim().is_empty() {
            (labelled("Standard error", quoted(&failure.stderr, STDERR)))
        }
    }
}

fn diff(diff: &Diff, [old, new]: [&str; 2]) -> Markup {
    let marked = |side: &Excerpt| html! { (side.head) mark { (marked_token(side)) } (side.tail) };
    let lines = html! {
        pre.diff {
            @for line in &diff.actual.before { span { (line) } }
            del { (marked(&diff.expected)) }
            ins { (marked(&diff.actual)) }
            @for (change, line) in later_lines(diff) {
                @match change {
                    ChangeTag::Equal => span { (line) },
                    ChangeTag::Delete => del { (line) },
                    ChangeTag::Insert => ins { (line) },
                }
            }
        }
    };
    labelled(&format!("Line {}: − {old}, + {new}", number(diff.actual.line)), lines)
}

/// Each output under the names of those who printed it.
pub fn groups(groups: &[Group]) -> Markup {
    html! {
        @for (index, group) in groups.iter().enumerate() {
            (labelled(
                &format!("Output {}: {}", index + 1, some_of(&group.variants, 4)),
                quoted(&group.output, SHORT),
            ))
            @if let Some(difference) = group.diff.as_ref().filter(|_| group.output.len() > 40) {
                (diff(difference, ["output 1", &format!("output {}", index + 1)]))
            }
        }
    }
}

/// A framed piece of news, with `fields` side by side where there is room.
pub fn card(class: &str, heading: &str, fields: Markup, footer: Markup) -> Markup {
    html! { article class=(class) { h3 { (heading) } div.fields { (fields) } (footer) } }
}

pub fn compile_error(variant: &str, complaint: &str) -> Markup {
    card("bad", &format!("CE: {variant}"), html! {}, quoted(complaint, LONG))
}
