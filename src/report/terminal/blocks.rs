//! The parts from which a failure or a disagreement is shown.

use super::page::Page;
use super::{BAD, FAINT, PLAIN, diff};
use crate::judge::{Failure, Group};
use crate::report::words::{number, some_of};
use crate::suite::CaseReport;
use crate::text;

const INPUT_LINES: usize = 12;
const STDERR_LINES: usize = 12;
const COMPILER_LINES: usize = 30;

impl Page {
    pub fn input(&mut self, text: &str, literal: Option<&str>, most_lines: usize) {
        self.quoted("input", text, most_lines);
        if let Some(literal) = literal.filter(|literal| literal.len() <= 400) {
            self.labelled("literal", literal.lines().map(|line| vec![(PLAIN, line.to_owned())]));
        }
    }

    pub fn case_input(&mut self, case: &CaseReport) {
        if let Some(preview) = &case.preview {
            self.input(&preview.text, preview.literal.as_deref(), INPUT_LINES);
            if preview.is_cut {
                self.labelled(
                    "",
                    [vec![(FAINT, format!("({} bytes in all)", number(preview.total_bytes)))]],
                );
            }
        }
    }

    pub fn failure(&mut self, failure: &Failure) {
        if !failure.reason.is_empty() {
            self.labelled_paragraph("reason", &failure.reason);
        }
        if let Some(diff) = &failure.diff {
            diff::write(self, diff, ["expected", "actual"]);
        }
        if let Some(transcript) = &failure.transcript {
            self.quoted("dialogue", &ends(transcript, 4, 16), usize::MAX);
        }
        if !failure.stderr.trim().is_empty() {
            let lines = ends(failure.stderr.trim(), STDERR_LINES / 2, STDERR_LINES / 2);
            self.labelled(
                "stderr",
                lines.lines().map(|line| vec![(PLAIN, super::page::clip(line, 240))]),
            );
        }
    }

    pub fn compile_error(&mut self, variant: &str, complaint: &str) {
        self.gap();
        self.line(BAD, format!("CE: {variant}"));
        for line in ends(complaint.trim_end(), COMPILER_LINES, 2).lines() {
            self.line(PLAIN, format!("  {}", super::page::clip(line, 400)));
        }
    }

    /// Each output with those who printed it; a long one as its difference from the first.
    pub fn groups(&mut self, groups: &[Group]) {
        for (index, group) in groups.iter().enumerate() {
            self.labelled_paragraph(&format!("group {}", index + 1), &some_of(&group.variants, 6));
            let output = text::printable(group.output.as_bytes());
            let is_short = output.lines().count() <= 3 && output.len() < 60;
            let looks_like_first = index > 0
                && group.output.split_whitespace().eq(groups[0].output.split_whitespace());
            match &group.diff {
                Some(diff) if !is_short || looks_like_first => {
                    diff::write(self, diff, ["group 1", &format!("group {}", index + 1)])
                }
                _ => self.quoted("  prints", &output, 3),
            }
        }
    }
}

/// The `first` and `last` lines of `text`.
fn ends(text: &str, first: usize, last: usize) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    if lines.len() > first + last + 1 {
        lines.splice(first..lines.len() - last, ["..."]);
    }
    lines.join("\n")
}
