//! Figures and sentences that every kind of report puts the same way.

use std::time::Duration;

use crate::suite::{Standing, SuiteReport};
use crate::verdict::Verdict;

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
        _ if report.score_complaint(index).is_some() => "wrong score".to_owned(),
        (Standing::Failed, Some(verdict)) => {
            format!("{verdict} on {}", number(count(verdict) as u64))
        }
        (_, Some(verdict)) => format!("{verdict} expected"),
        (Standing::Unjudged, _) if count(Verdict::Unchecked) > 0 => Verdict::Unchecked.to_string(),
        (Standing::Unjudged, _) if count(Verdict::Ac) == 0 => Verdict::Skip.to_string(),
        _ if count(Verdict::Ac) == report.cases.len() => Verdict::Ac.to_string(),
        _ => format!("AC on {}", number(count(Verdict::Ac) as u64)),
    }
}

/// What a known-bad variant lacks.
pub fn not_caught(variant: &str, required: &[Verdict]) -> String {
    let required: Vec<_> = required.iter().map(Verdict::to_string).collect();
    format!("no case gives {variant} the {} that its folder expects", required.join(" or "))
}
