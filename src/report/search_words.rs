//! What every kind of report says of a search. No sentence claims more than was checked.

use super::hunt_words;
use super::words::{counted, number, some_of, time};
use crate::search::{End, Finding, Method, Outputs, SearchReport, SearchedVariant};
use crate::verdict::Verdict;
use crate::workspace::Role;

/// How a variant's row is to be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Good,
    Doubtful,
    Bad,
}

/// The heading of a finding.
pub fn heading(report: &SearchReport, finding: &Finding) -> String {
    let who = finding
        .variant
        .as_ref()
        .map_or("Dispute".to_owned(), |it| format!("{}: {it}", finding.verdict));
    let size = finding.size.map_or("an input".to_owned(), |size| format!("size {}", number(size)));
    let own = report.variants.iter().find(|it| finding.variant.as_ref() == Some(&it.variant));
    let done = own.and_then(|it| it.max_size).or(report.scope.max_size);
    let is_steady = finding.flakiness.is_none() && finding.earlier_calls.is_empty();
    let is_first = report.is_complete()
        || finding.size <= done.max(report.scope.max_size).map(|done| done + 1);
    match (report.method, finding.shrunk_from) {
        (Method::Exhaust, _) if is_steady && is_first => format!("{who}, first at {size}"),
        (_, Some(from)) if Some(from) != finding.size => {
            format!("{who}, shrunk from size {} to {size}", number(from))
        }
        _ => {
            format!("{who}, on {}{size}", if finding.size.is_some() { "an input of " } else { "" })
        }
    }
}

/// What else must be known to read a finding, each with its label.
pub fn remarks(report: &SearchReport, finding: &Finding) -> Vec<(&'static str, String)> {
    let mut remarks = Vec::new();
    for call in finding.earlier_calls.iter().filter(|_| finding.literal.is_none()) {
        remarks.push(("after", call.clone()));
    }
    if let Some(stage) = &finding.found_by {
        remarks.push(("found by", stage.clone()));
    }
    if let Some(it) = finding.flakiness {
        let runs = counted(it.runs, "run");
        remarks
            .push(("flaky", format!("it showed in {} of {runs} on this input", number(it.failed))));
    }
    if finding.is_by_vote() {
        remarks.push((
            "expected",
            format!("is the output of a majority: {}", some_of(&finding.voters, 4)),
        ));
    } else if let Some(reference) =
        finding.reference.as_ref().filter(|_| finding.failure.diff.is_some())
    {
        remarks.push(("expected", format!("is the output of {reference}")));
    }
    if !report.scope.unread.is_empty() {
        let unread = some_of(&report.scope.unread, 3);
        remarks.push((
            "unread",
            format!("this input may break what input.spec leaves unread: {unread}"),
        ));
    }
    remarks
}

/// What a search covered, and what it did not, one sentence each.
pub fn scope(report: &SearchReport) -> Vec<String> {
    let scope = &report.scope;
    let mut lines = Vec::from_iter(coverage(report));
    lines.extend(hunt_words::unanswered(report));
    if report.unchecked > 0 && ![Method::Shrink, Method::Hunt].contains(&report.method) {
        let from =
            scope.unchecked_from.map_or(String::new(), |size| format!(", from size {size} on"));
        let inputs = counted(report.unchecked, "input");
        lines.push(format!("Not checked, for want of a second opinion: {inputs}{from}."));
    }
    if scope.refused > 0 {
        let inputs = counted(scope.refused, "input");
        lines.push(match &scope.promise {
            Some(promise) => format!("Dropped {inputs} more, for `{promise}` or by a validator."),
            None => format!("The validator refused {inputs} more."),
        });
    }
    if let Some(distinct) = scope.distinct {
        let different = counted(distinct, "different input");
        lines.push(format!("The generator repeats itself: it printed only {different}."));
    }
    if let (Outputs::Always(output), true) =
        (&scope.outputs, report.checked > 1 && report.findings.is_empty())
    {
        lines.extend(
            (!output.is_empty()).then(|| format!("The output was {output:?} on all of them.")),
        );
    }
    lines.extend(ending(report).map(str::to_owned));
    if let Some(variant) = &scope.unfinished {
        lines.push(format!(
            "{variant} was still running on an input, and may hang; a larger --time would tell."
        ));
    }
    if !scope.cuts.is_empty() && report.method != Method::Hunt {
        lines.push(format!("Cuts: {}. `dissent stress` makes none.", scope.cuts.join("; ")));
    }
    if !scope.unread.is_empty() {
        let unread = scope.unread.join("; ");
        lines.push(format!(
            "The inputs may not be the problem's, as input.spec leaves unread: {unread}"
        ));
    }
    lines
}

fn coverage(report: &SearchReport) -> Option<String> {
    let scope = &report.scope;
    let took = report.elapsed.map_or(String::new(), |elapsed| format!(" in {}", time(elapsed)));
    let checked = format!("Checked {}{took}", counted(report.checked, "input"));
    let filter = scope.filter.as_ref().map_or(String::new(), |filter| format!(" where {filter}"));
    let shard = report
        .shard
        .as_ref()
        .map_or(String::new(), |(it, _)| format!("shard {}/{} of ", it.index, it.count));
    let cuts = if scope.cuts.is_empty() { "" } else { ", within the cuts below" };
    let unchecked_from = scope.unchecked_from.unwrap_or(u64::MAX);
    let fully_checked = scope.max_size.map(|size| size.min(unchecked_from.saturating_sub(1)));
    Some(match (report.method, fully_checked) {
        (Method::Shrink, _) => return None,
        (Method::Hunt, _) => {
            let more = match report.unchecked {
                0 => String::new(),
                count => format!(", and ran {} more", number(count)),
            };
            format!(
                "{checked}{more}: {shard}a hunt{filter}, from seed {}.",
                scope.seed.unwrap_or_default()
            )
        }
        (Method::Stress, _) => {
            format!(
                "{checked}: {shard}random ones{filter}, from seed {}.",
                scope.seed.unwrap_or_default()
            )
        }
        _ if scope.whole_space && report.unchecked == 0 && report.checked > 0 => {
            format!("{checked}: {shard}every valid input{filter}{cuts}.")
        }
        (_, Some(size @ 1..)) if report.checked > 0 && scope.has_finished_a_size => {
            format!("{checked}: {shard}every input{filter} up to size {}{cuts}.", number(size))
        }
        _ => format!("{checked}, and finished no size."),
    })
}

fn ending(report: &SearchReport) -> Option<&'static str> {
    match report.end {
        End::OutOfTime if report.method == Method::Exhaust => {
            Some(match report.variants.iter().any(|it| it.max_size > report.scope.max_size) {
                true => {
                    "Time ran out there, and later for the faster variants; --time or --max-size goes further."
                }
                false => "Time ran out there; --time or --max-size goes further.",
            })
        }
        End::NothingToCompare if report.is_disputed() => Some("The search ended at the dispute."),
        End::NothingToCompare => Some("The search ended early, as nothing was left to compare."),
        End::TooLarge => Some("Larger inputs are too many to try."),
        End::Interrupted => Some("The search was interrupted."),
        End::Finished | End::OutOfTime => None,
    }
}

/// How one variant did in a search.
pub fn standing(report: &SearchReport, variant: &SearchedVariant) -> String {
    let expected = if variant.role == Role::KnownBad { ", expected" } else { "" };
    let word = match (report.finding_for(variant), variant.compared) {
        _ if variant.compile_error.is_some() => return Verdict::Ce.to_string(),
        _ if variant.skipped.is_some() => return Verdict::Skip.to_string(),
        (Some(_), _) if variant.failures > 1 => {
            return format!("fails on {}{expected}", number(variant.failures));
        }
        (Some(finding), _) => {
            let size =
                finding.size.map_or(String::new(), |size| format!(" at size {}", number(size)));
            let flaky = if finding.flakiness.is_some() { "flaky " } else { "" };
            return format!("{flaky}{}{size}{expected}", finding.verdict);
        }
        _ if report.checked == 0 => return Verdict::Unchecked.to_string(),
        (_, Some(0)) => return "never compared".to_owned(),
        _ if report.is_disputed() || report.error.is_some() => return "not blamed".to_owned(),
        _ if variant.role == Role::KnownBad => "not caught",
        _ if variant.role == Role::BruteForce => "reference",
        _ => "agrees",
    };
    let has_own_scope = report.variants.iter().any(|it| it.max_size > report.scope.max_size);
    let part = variant.compared.filter(|count| *count < report.checked);
    let size = variant.max_size.filter(|size| *size > 0 && (has_own_scope || part.is_some()));
    match (part.map(number), size.map(number)) {
        (Some(count), Some(size)) => format!("{word} on {count}, all to size {size}"),
        (Some(count), None) => format!("{word} on {count}"),
        (None, Some(size)) => format!("{word} up to size {size}"),
        (None, None) => word.to_owned(),
    }
}

pub fn tone(report: &SearchReport, variant: &SearchedVariant) -> Tone {
    let has_failed = variant.failures > 0 || variant.compile_error.is_some();
    let is_idle = variant.lane.is_none() || variant.compared == Some(0) || report.checked == 0;
    match (variant.role == Role::KnownBad, has_failed) {
        (false, true) => Tone::Bad,
        (true, true) => Tone::Good,
        (false, false) if !is_idle && !report.is_disputed() && report.error.is_none() => Tone::Good,
        _ => Tone::Doubtful,
    }
}

/// The labelled outputs of a wrong answer that has no diff.
pub fn bare_outputs(finding: &Finding) -> impl Iterator<Item = (&'static str, String)> {
    let is_needed = finding.verdict == Verdict::Wa && finding.failure.diff.is_none();
    let outputs = [("expected", &finding.expected), ("actual", &finding.actual)].into_iter();
    let shown = |(label, text): (_, &Option<Vec<u8>>)| {
        Some((label, String::from_utf8_lossy(text.as_ref()?).into_owned()))
    };
    outputs.filter(move |_| is_needed).filter_map(shown)
}
