//! Examples in rows: the arguments, the answer, and perhaps a status, with tabs, runs of spaces or
//! Markdown's bars between.

use super::super::markup::Line;
use super::literal::{self, LiteralReader, Mistake, NamedValue};
use super::pasted::{Attempted, Passage, PastedAnswer, PastedExample};

const STATUSES: [&str; 8] = ["passed", "pass", "failed", "fail", "ok", "accepted", "success", "ac"];

/// The rows among `lines`. In a statement that has other examples, only a row with a status counts:
/// any other may be part of an explanation.
pub fn rows(lines: &[Line], origin: &str, needs_status: bool) -> Vec<Attempted> {
    let passage = Passage::new(lines, origin);
    let mut reader = LiteralReader::new(&passage.text);
    let mut found = Vec::new();
    while reader.skip(true) {
        let (start, first_line) = (reader.at, reader.rest_of_line());
        let line = passage.line_number(start);
        let outcome = row(&mut reader, line);
        let cells = first_line.trim_start_matches(['|', ' ']);
        let stands_alone = outcome.is_err() && found.is_empty() && !has_gap(cells.trim_end());
        let is_meant = has_status(&passage.text[start..reader.at + reader.rest_of_line().len()])
            || !needs_status && is_row(cells) && !stands_alone;
        if is_meant {
            found.push(outcome.map_err(|mistake| (line, passage.explain(mistake).to_string())));
        }
        reader.next_line();
    }
    found
}

fn has_status(row: &str) -> bool {
    let cells = row.trim_end_matches(|c: char| c.is_whitespace() || c == '|');
    // A header may end in `Success` too, but holds no value.
    let has_value =
        |cells: &str| cells.contains(|c: char| c.is_ascii_digit() || "[{\"".contains(c));
    cells
        .rsplit_once(['\t', '|'])
        .is_some_and(|(cells, last)| has_value(cells) && is_status(last.trim()))
}

fn is_status(cell: &str) -> bool {
    let word = cell.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    STATUSES.contains(&&*word.to_lowercase())
}

fn has_gap(text: &str) -> bool {
    text.contains(['\t', '|']) || text.contains("  ")
}

fn is_row(cells: &str) -> bool {
    let is_number = cells.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    literal::begins(cells) || is_number && cells.contains(['\t', '|', ','])
}

fn row(reader: &mut LiteralReader, line: usize) -> Result<PastedExample, Mistake> {
    reader.eat(&['|']);
    let mut arguments: Vec<NamedValue> = Vec::new();
    let mut is_own_cell = false;
    loop {
        reader.skip(true);
        let (written, start) = (reader.rest(), reader.at);
        arguments.push(reader.argument()?);
        let (text, end) = (format!("{}\n", &written[..reader.at - start]), reader.at);
        reader.skip(false);
        if reader.eat(&[',']) {
            is_own_cell = false;
            continue;
        }
        let gap = &written[end - start..reader.at - start];
        let has_gap = reader.eat(&['|']) || has_gap(gap);
        reader.skip(false);
        let rest = reader.rest();
        if rest.is_empty() || rest.starts_with('\n') || has_gap && is_status(rest) {
            let Some((_, value)) = arguments.pop().filter(|_| is_own_cell) else {
                return reader.mistake("expected a tab and the answer, or an `Output:` line");
            };
            let answer = Some(PastedAnswer { may_be_empty: false, text, value: Ok(value) });
            return Ok(PastedExample { answer, ..PastedExample::of_arguments(line, arguments) });
        }
        if !has_gap {
            return reader.mistake("expected a comma, or a tab and the answer");
        }
        is_own_cell = true;
    }
}
