//! What every kind of report says of the stages of a hunt.

use super::words::{counted, number};
use crate::search::{SearchReport, Stage, StageReport};

/// For each stage: its name, how many inputs it ran, and what those were.
pub fn stages(report: &SearchReport) -> Vec<[String; 3]> {
    let row = |stage: &StageReport| {
        let count = stage.checked + stage.unchecked;
        let covered = match &stage.note {
            Some(note) if count == 0 => note.clone(),
            Some(note) => format!("{}; {note}", covered(report, stage)),
            None if count > 0 => covered(report, stage),
            None if stage.name == Stage::Stored => "no stored case was run".to_owned(),
            None => "none".to_owned(),
        };
        [stage.name.to_string(), counted(count, "input"), covered]
    };
    // After a finding, the stages that were not reached are no news.
    let is_told = |it: &&StageReport| it.checked + it.unchecked > 0 || report.findings.is_empty();
    report.stages.iter().filter(is_told).map(row).collect()
}

fn covered(report: &SearchReport, stage: &StageReport) -> String {
    let mut words = match (stage.name, report.scope.max_size) {
        (Stage::Stored, _) => "the stored cases".to_owned(),
        (Stage::Small, _) if report.scope.whole_space => "every valid input".to_owned(),
        (Stage::Small, Some(size @ 1..)) => {
            let cuts = if report.scope.cuts.is_empty() { "" } else { ", within `exhaust`'s cuts" };
            format!("every input up to size {}{cuts}", number(size))
        }
        (Stage::Small, _) => "the smallest inputs".to_owned(),
        (Stage::Random, _) => "random inputs".to_owned(),
        (Stage::Special, _) => "special values and regular arrays".to_owned(),
        (Stage::Guided, _) => "mutations".to_owned(),
        (Stage::Slow, _) => "attacks and the heaviest inputs".to_owned(),
        (Stage::Undefined, _) => return "under sanitizers, with poisoned locals".to_owned(),
    };
    if let Some(edges) = stage.edges {
        words += &format!(" that took {} in the code", counted(edges, "edge"));
    } else if let Some(most) = stage.most_values.filter(|most| *most > 1) {
        words += &format!(", up to {}", counted(most, "value"));
    }
    if stage.unchecked > 0 && report.checked > 0 {
        words += &format!(" ({} not compared)", number(stage.unchecked));
    }
    words
}

/// Said where no input but a stored one had anything to be compared with.
pub fn unanswered(report: &SearchReport) -> Option<String> {
    let own = || report.stages.iter().filter(|stage| stage.name != Stage::Stored);
    let beyond = if report.checked > 0 { " beyond the stored cases" } else { "" };
    (own().all(|it| it.checked == 0) && own().any(|it| it.unchecked > 0)).then(|| {
        format!(
            "Answers were not checked{beyond}, for want of a second solution: only crashes, \
             undefined behaviour and time-outs could show."
        )
    })
}
