//! Finds the examples of a page, and turns them into cases.

mod calls;
pub mod convert;
mod labels;
mod literal;
mod pasted;
mod statement;
mod table;

use super::markup::Line;
pub use literal::NamedValue;
pub use pasted::{Attempted, PastedExample};

/// The examples among `lines`, in order.
pub fn find(lines: &[Line], origin: &str) -> Vec<Attempted> {
    // Code that follows the examples may look like more of them.
    let solutions = lines.iter().position(|line| line.text.trim_end() == "## Solutions");
    let lines = &lines[..solutions.unwrap_or(lines.len())];
    let mut found = statement::examples(lines, origin);
    if !found.iter().any(Result::is_ok) {
        found.extend(calls::examples(lines));
    }
    found.extend(table::rows(lines, origin, found.iter().any(Result::is_ok)));
    found.sort_by_key(|it| it.as_ref().map_or_else(|(line, _)| *line, |example| example.line));
    found
}
