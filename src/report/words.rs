//! Figures and sentences that every kind of report puts the same way.

use std::time::Duration;

use crate::search::{End, Finding, Method, SearchReport, Searched};
use crate::suite::{Standing, SuiteReport};
use crate::verdict::Verdict;
use crate::workspace::Role;

/// `24,310`.
pub fn number(value: u64) -> String {
    indicatif::HumanCount(value).to_string()
}

/// `1 case`, `2 cases`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

pub fn time(span: Duration) -> String {
    match span.as_secs_f64() {
        seconds @ ..0.00995 => format!("{:.1} ms", seconds * 1000.0),
        seconds @ ..0.9995 => format!("{:.0} ms", seconds * 1000.0),
        seconds => format!("{seconds:.1} s"),
    }
}

pub fn memory(kib: u64) -> String {
    format!("{} MiB", kib.div_ceil(1024))
}

/// `a, b and 3 more`.
pub fn some_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>, most: usize) -> String {
    let names: Vec<T> = names.into_iter().collect();
    let shown: Vec<_> = names.iter().take(most).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(most) {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), number(more as u64)),
    }
}

/// How the variant at `index` did, in a word or three.
pub fn outcome(report: &SuiteReport, index: usize) -> String {
    let (variant, column) = (&report.variants[index], report.column(index));
    let count = |verdict| column.clone().filter(|(_, cell)| cell.verdict == verdict).count();
    let standing = report.standing(index);
    let tells = |case: &str, verdict: Verdict| match standing {
        Standing::Failed => variant.is_unexpected(case, verdict),
        _ => {
            variant.expectations.iter().any(|it| it.required.contains(&verdict))
                && verdict.is_failure()
        }
    };
    let telling = column.clone().find(|(case, cell)| tells(&case.name, cell.verdict));
    let telling = telling
        .or_else(|| column.clone().find(|(_, cell)| cell.verdict.is_failure()))
        .map(|(_, cell)| cell.verdict);
    match (&standing, telling) {
        (_, Some(Verdict::Ce)) => "CE".to_owned(),
        (Standing::NotCaught(_), _) => "not caught".to_owned(),
        (Standing::Failed, Some(verdict)) => {
            format!("{verdict} on {}", number(count(verdict) as u64))
        }
        (_, Some(verdict)) => format!("{verdict} expected"),
        (Standing::Unjudged, _) if count(Verdict::Unchecked) > 0 => Verdict::Unchecked.to_string(),
        (Standing::Unjudged, _) => Verdict::Skip.to_string(),
        _ if count(Verdict::Ac) == report.cases.len() => Verdict::Ac.to_string(),
        _ => format!("AC on {}", number(count(Verdict::Ac) as u64)),
    }
}

/// What a known-bad variant lacks.
pub fn not_caught(variant: &str, required: &[Verdict]) -> String {
    let required: Vec<_> = required.iter().map(Verdict::to_string).collect();
    format!("no case gives {variant} the {} that its folder expects", required.join(" or "))
}

/// The heading of a finding.
pub fn finding(report: &SearchReport, finding: &Finding) -> String {
    let who = finding
        .variant
        .as_ref()
        .map_or("Dispute".to_owned(), |variant| format!("{}: {variant}", finding.verdict));
    let size = finding.size.map_or("an input".to_owned(), |size| format!("size {}", number(size)));
    match (report.method, finding.evidence.shrunk_from) {
        (Method::Exhaust, _)
            if report.complete || finding.size <= report.scope.max_size.map(|done| done + 1) =>
        {
            format!("{who}, first at {size}")
        }
        (_, Some(from)) if Some(from) != finding.size => {
            format!("{who}, shrunk from size {} to {size}", number(from))
        }
        _ => {
            format!("{who}, on {}{size}", if finding.size.is_some() { "an input of " } else { "" })
        }
    }
}

/// What a search covered, and what it did not, one sentence each.
pub fn scope(report: &SearchReport) -> Vec<String> {
    let scope = &report.scope;
    let inputs = counted(report.checked, "input");
    let took = report.elapsed.map_or(String::new(), |elapsed| format!(" in {}", time(elapsed)));
    let filter = scope.filter.as_ref().map_or(String::new(), |filter| format!(" where {filter}"));
    let shard = report
        .shard
        .as_ref()
        .map_or(String::new(), |it| format!("shard {}/{} of ", it.shard.index, it.shard.count));
    let fully_checked = scope
        .max_size
        .map(|size| scope.unchecked_from.map_or(size, |from| size.min(from.saturating_sub(1))));
    let mut lines = vec![match (report.method, fully_checked) {
        (Method::Shrink, _) => return Vec::new(),
        (Method::Stress, _) => format!(
            "Checked {inputs}{took}: {shard}random ones{filter}, from seed {}.",
            scope.seed.unwrap_or_default()
        ),
        _ if scope.whole_space && report.unchecked == 0 => {
            format!("Checked {inputs}{took}: {shard}every valid input{filter}.")
        }
        (_, Some(size @ 1..)) if report.checked > 0 && scope.has_finished_a_size => format!(
            "Checked {inputs}{took}: {shard}every input{filter} up to size {}.",
            number(size)
        ),
        _ => format!("Checked {inputs}{took}, and finished no size."),
    }];
    if report.unchecked > 0 {
        let from =
            scope.unchecked_from.map_or(String::new(), |size| format!(", from size {size} on"));
        lines.push(format!(
            "Not checked, for want of a second opinion: {}{from}.",
            counted(report.unchecked, "input")
        ));
    }
    lines.extend(
        match report.end {
            End::OutOfTime if report.method == Method::Exhaust => {
                Some("Time ran out there; --time or --max-size goes further.")
            }
            End::NothingToCompare if report.findings.iter().any(|it| it.variant.is_none()) => {
                Some("The search ended at the dispute.")
            }
            End::NothingToCompare => {
                Some("The search ended early, as nothing was left to compare.")
            }
            End::TooLarge => Some("Larger inputs are too many to try."),
            End::Interrupted => Some("The search was interrupted."),
            End::Finished | End::OutOfTime => None,
        }
        .map(str::to_owned),
    );
    if !scope.cuts.is_empty() {
        lines.push(format!("Cuts: {}. `dissent stress` makes none.", scope.cuts.join("; ")));
    }
    lines
}

/// How one variant did in a search.
pub fn searched(report: &SearchReport, variant: &Searched) -> String {
    let finding = report.findings.iter().find(|it| it.variant.as_ref() == Some(&variant.variant));
    let is_disputed = report.findings.iter().any(|it| it.variant.is_none());
    let expected = if variant.role == Role::KnownBad { ", expected" } else { "" };
    match (finding, variant.compared) {
        _ if variant.compile_error.is_some() => Verdict::Ce.to_string(),
        _ if variant.skipped.is_some() => Verdict::Skip.to_string(),
        (Some(_), _) if variant.failures > 1 => {
            format!("fails on {}{expected}", number(variant.failures))
        }
        (Some(finding), _) => format!(
            "{}{}{expected}",
            finding.verdict,
            finding.size.map_or(String::new(), |size| format!(" at size {}", number(size)))
        ),
        _ if report.checked == 0 => Verdict::Unchecked.to_string(),
        (_, Some(0)) => "never compared".to_owned(),
        _ if is_disputed => "not blamed".to_owned(),
        _ if variant.role == Role::KnownBad => "not caught".to_owned(),
        (_, Some(count)) if count < report.checked => format!("ran on {}", number(count)),
        _ if variant.role == Role::BruteForce => "reference".to_owned(),
        _ => "agrees".to_owned(),
    }
}
