//! The parts of a diff that every format shows alike.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::judge::{Diff, Excerpt};

const DEADLINE: Duration = Duration::from_millis(100);

pub fn marked_token(excerpt: &Excerpt) -> &str {
    if excerpt.token.is_empty() && excerpt.tail.is_empty() {
        "<end of output>"
    } else {
        &excerpt.token
    }
}

/// The lines after the first difference, from the expected ones to the actual.
pub fn later_lines(diff: &Diff) -> Vec<(ChangeTag, String)> {
    let [old, new] = [&diff.expected, &diff.actual]
        .map(|side| side.after.iter().map(String::as_str).collect::<Vec<_>>());
    let lines = TextDiff::configure().timeout(DEADLINE).diff_slices(&old, &new);
    lines.iter_all_changes().map(|change| (change.tag(), change.value().to_owned())).collect()
}
