//! The parts of a diff that every format shows alike.

use std::time::{Duration, Instant};

use similar::ChangeTag;
use similar::algorithms::{Capture, Replace, myers};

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
    let (old, new) = (&diff.expected.after[..], &diff.actual.after[..]);
    // `TextDiff` would compile all of the library's algorithms.
    let mut edits = Replace::new(Capture::new());
    let deadline = Some(Instant::now() + DEADLINE);
    let Ok(()) =
        myers::diff_deadline_raw(&mut edits, old, 0..old.len(), new, 0..new.len(), deadline);
    let edits = edits.into_inner().into_ops();
    let changes = edits.iter().flat_map(|edit| edit.iter_changes(old, new));
    changes.map(|change| (change.tag(), change.value())).collect()
}
