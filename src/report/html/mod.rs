//! The report as one page that needs no network and runs no script.
//!
//! `maud` escapes every piece of text. Only the style sheet, which is ours, goes in as it is.

mod blocks;
mod charts;
mod harden;
mod matrix;
mod search;
mod suite;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::terminal::Invocation;
use super::{Report, overall};
use crate::judge::Status;
use crate::report::words::some_of;
use crate::search::End;

const STYLE: &str = include_str!("style.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub fn render(reports: &[Report], invocation: &Invocation) -> String {
    let names = some_of(reports.iter().map(Report::name), 3);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (status(overall(reports)).1) ": " (names) " · dissent" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    b { "dissent" }
                    @if reports.len() > 1 {
                        nav {
                            @for (number, report) in reports.iter().enumerate() {
                                a href={ "#p" (number) } { (report.name()) " " (badge(report)) }
                            }
                        }
                    }
                }
                main {
                    @for (number, report) in reports.iter().enumerate() {
                        (problem(&format!("p{number}"), report, invocation))
                    }
                }
            }
        }
    };
    page.into_string()
}

fn problem(id: &str, report: &Report, invocation: &Invocation) -> Markup {
    html! {
        section id=(id) {
            h1 { (report.name()) " " (badge(report)) }
            @if let Some(error) = report.error() {
                article.warn { h3 { "Could not judge" } (blocks::quoted(error, blocks::LONG)) }
            }
            @match report {
                Report::Run(report) | Report::Compare(report) => (suite::render(id, report, invocation)),
                Report::Search(report) => (search::render(report)),
                Report::Harden(report) => (harden::render(report)),
            }
        }
    }
}

/// Its class and its word.
fn status(status: Status) -> (&'static str, &'static str) {
    match status {
        Status::Passed => ("good", "ok"),
        Status::Failed => ("bad", "failed"),
        Status::CouldNotJudge => ("warn", "not judged"),
    }
}

fn badge(report: &Report) -> Markup {
    let (class, word) = match report {
        Report::Search(it) if it.end == End::Interrupted => ("warn", "interrupted"),
        Report::Compare(it) if it.cases.is_empty() && it.status() == Status::Passed => {
            ("warn", "only timed")
        }
        _ => status(report.status()),
    };
    html! { span.badge.(class) { (word) } }
}
