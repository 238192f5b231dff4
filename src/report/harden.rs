//! What the reports of `harden` share.

use super::words::{counted, number};
use crate::harden::{Fate, HardenReport, SourceChange, TargetReport};

/// For each mutated variant, how many of its mutants have each of [`Fate::WORDS`].
pub fn tallies(report: &HardenReport) -> Vec<(&str, [usize; 4])> {
    let variants = report.targets.chunk_by(|a, b| a.variant == b.variant);
    let count = |own: &[TargetReport], word| own.iter().filter(|it| it.fate.word() == word).count();
    let mutated = variants.filter(|own| own[0].change.is_some());
    mutated.map(|own| (&*own[0].variant, Fate::WORDS.map(|word| count(own, word)))).collect()
}

/// `a.cpp:12`, or the name of a known-bad variant.
pub fn place(target: &TargetReport) -> String {
    let line = target.change.as_ref().map(|change| format!(":{}", change.line));
    format!("{}{}", target.variant, line.unwrap_or_default())
}

/// The changed line in four short pieces: what stays, what goes, what comes, and what stays.
pub fn pieces(change: &SourceChange) -> [String; 4] {
    const CONTEXT: usize = 48;
    let flat = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (head, tail) = (change.head.trim_start(), change.tail.trim_end());
    let start = head.floor_char_boundary(head.len().saturating_sub(CONTEXT));
    let end = tail.floor_char_boundary(CONTEXT);
    let dots = |is_cut| if is_cut { "..." } else { "" };
    let everywhere = if change.is_everywhere { "   (and everywhere else)" } else { "" };
    [
        format!("{}{}", dots(start > 0), &head[start..]),
        flat(&change.from),
        flat(&change.to),
        format!("{}{}{everywhere}", &tail[..end], dots(end < tail.len())),
    ]
}

pub fn survivors_note(report: &HardenReport) -> String {
    let mut note = match report.searched {
        None => "No new input was tried, for want of an input.spec or a generator.".to_owned(),
        Some(0) => "Such a change may have no effect at all.".to_owned(),
        Some(count) => format!(
            "These passed {} as well. Such a change may have no effect at all.",
            counted(count, "new input")
        ),
    };
    if report.is_cut_short {
        note += " The time ran out; more --time may tell some apart.";
    }
    note
}

pub fn conclusion(report: &HardenReport) -> String {
    let count = |is_mutant, word| {
        let own = report.targets.iter().filter(|it| it.change.is_some() == is_mutant);
        own.filter(|it| it.fate.word() == word).count()
    };
    let both = |word| {
        let kinds = [(count(true, word), "mutant"), (count(false, word), "known-bad variant")];
        let present: Vec<_> =
            kinds.iter().filter(|it| it.0 > 0).map(|it| counted(it.0, it.1)).collect();
        if present.is_empty() { "nothing".to_owned() } else { present.join(" and ") }
    };
    let (stored, new) = (counted(report.stored_cases, "stored case"), &report.new_cases);
    let survived = count(true, "survived") + count(false, "survived");
    let survived = format!("{} survived", number(survived as u64));
    if new.is_empty() {
        return format!("{stored} killed {}; {survived}", both("killed"));
    }
    let saved = if new.iter().all(|case| case.saved_as.is_some()) { "saved" } else { "not saved" };
    format!(
        "{stored} missed {}; {} {saved}; {survived}",
        both("missed"),
        counted(new.len(), "new case")
    )
}
