//! The text of `harden`.

use super::{BAD, BOLD, FAINT, GOOD, PLAIN, Page, WARN};
use crate::harden::{Fate, HardenReport, TargetReport};
use crate::report::harden::{conclusion, pieces, place, survivors_note, tallies};
use crate::report::words::counted;

const INPUT_LINES: usize = 12;

pub fn write(page: &mut Page, report: &HardenReport) {
    let mutants = report.targets.iter().filter(|it| it.change.is_some()).count();
    let (mutants, cases) = (counted(mutants, "mutant"), counted(report.stored_cases, "case"));
    page.spans([(BOLD, report.name.clone()), (PLAIN, format!(": {mutants}, {cases}"))]);
    let heading =
        ["", "killed", "missed", "survived", "not built"].map(|it| (FAINT, it.to_owned()));
    let rows = tallies(report).into_iter().map(|(variant, counts)| {
        let styles = [GOOD, BAD, WARN, PLAIN].into_iter().zip(counts);
        let cells =
            styles.map(|(style, count)| (if count > 0 { style } else { FAINT }, count.to_string()));
        [(PLAIN, variant.to_owned())].into_iter().chain(cells).collect()
    });
    let rows: Vec<_> = [heading.into()].into_iter().chain(rows).collect();
    if rows.len() > 1 {
        page.table(&rows, 1);
    }
    for (variant, why) in &report.skipped {
        page.paragraph(WARN, 2, &format!("{variant} was left out: {why}"));
    }
    for bad in report.targets.iter().filter(|it| it.change.is_none() && it.fate == Fate::NotBuilt) {
        page.paragraph(WARN, 2, &format!("{} does not compile", bad.variant));
    }

    let survivors: Vec<_> = report.targets.iter().filter(|it| it.fate == Fate::Survived).collect();
    if !survivors.is_empty() {
        page.gap();
        page.line(WARN, "Survived");
        page.paragraph(FAINT, 2, &survivors_note(report));
        survivors.iter().for_each(|survivor| target(page, survivor, ""));
    }
    for (number, case) in report.new_cases.iter().enumerate() {
        page.gap();
        page.line(BAD, "Missed, until this input");
        page.input(&case.preview.text, case.preview.literal.as_deref(), INPUT_LINES);
        if let Some(answer) = &case.answer {
            page.quoted("answer", &String::from_utf8_lossy(answer), INPUT_LINES / 2);
        }
        if let Some(name) = &case.saved_as {
            page.labelled_line("saved as", name);
        }
        for (missed, verdict) in report.missed_until(number) {
            target(page, missed, &format!(" {verdict}"));
        }
    }
    page.gap();
    let (style, word) = if report.new_cases.is_empty() { (GOOD, "ok") } else { (BAD, "FAILED") };
    page.spans([(style, word.to_owned()), (PLAIN, format!(": {}", conclusion(report)))]);
}

/// Its source line, with the change marked as `git diff --word-diff` does.
pub fn target(page: &mut Page, target: &TargetReport, verdict: &str) {
    let mut spans = vec![(BOLD, format!("  {}", place(target))), (PLAIN, format!("{verdict}  "))];
    if let Some([head, from, to, tail]) = target.change.as_ref().map(pieces) {
        spans.extend([
            (PLAIN, head),
            (GOOD, format!("[-{from}-]")),
            (BAD, format!("{{+{to}+}}")),
            (PLAIN, tail),
        ]);
    }
    page.spans(spans);
}
