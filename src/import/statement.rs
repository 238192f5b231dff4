//! Finds the examples in a pasted statement. Whether each is literals or plain text is decided
//! later, with the spec, so a block holds both readings.

use serde_json::Value;

use super::labels::{self, Label, Line, Segment};
use super::literal::{self, Argument, Mistake, Reader};
use super::table;
use crate::diagnostic::Diagnostic;

pub struct Block {
    /// Where it starts; 0 if it is a whole file with no label.
    pub line: usize,
    /// The input as plain text, unless it can only be literals.
    pub text: Option<String>,
    pub arguments: Result<Vec<Argument>, Diagnostic>,
    /// Whether the input was evidently meant as literals.
    pub is_literal: bool,
    pub answer: Option<Answer>,
}

pub struct Answer {
    pub text: String,
    pub value: Result<Value, Diagnostic>,
}

/// What was found at a line: an example, or why what looks like one cannot be read.
pub type Found = Result<Block, (usize, String)>;

/// Lines made ready for reading literals.
pub struct Passage<'a> {
    lines: &'a [Line],
    origin: &'a str,
    pub text: String,
    starts: Vec<usize>,
}

impl<'a> Passage<'a> {
    pub fn new(lines: &'a [Line], origin: &'a str) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for line in lines {
            starts.push(text.len());
            text += if line.is_fence() { "" } else { line.undecorated() };
            text.push('\n');
        }
        Self { lines, origin, text, starts }
    }

    fn index(&self, at: usize) -> usize {
        self.starts.partition_point(|start| *start <= at).saturating_sub(1)
    }

    pub fn line_number(&self, at: usize) -> usize {
        self.lines.get(self.index(at)).map_or(1, |line| line.number)
    }

    pub fn explain(&self, Mistake { at, message }: Mistake) -> Diagnostic {
        let start = self.starts.get(self.index(at)).copied().unwrap_or(0);
        let content = self.text[start..].lines().next().unwrap_or_default().as_bytes();
        let span = at - start..at - start + 1;
        Diagnostic::new(message).on_line(self.origin, self.line_number(at), content, span, "")
    }
}

impl Block {
    /// The example whose whole input is `lines`, which read as `text`.
    pub fn new(line: usize, lines: &[Line], text: String, origin: &str) -> Self {
        let passage = Passage::new(lines, origin);
        let arguments = Reader::new(&passage.text).arguments().map_err(|it| passage.explain(it));
        let is_literal = match &arguments {
            Ok(arguments) => literal::is_evident(arguments),
            Err(_) => passage.text.lines().any(literal::begins),
        };
        Self { line, text: Some(text), arguments, is_literal, answer: None }
    }

    pub fn of_arguments(line: usize, arguments: Vec<Argument>) -> Self {
        Self { line, text: None, arguments: Ok(arguments), is_literal: true, answer: None }
    }
}

/// The examples of `text`, in order.
pub fn examples(text: &str, origin: &str) -> Vec<Found> {
    let segments = labels::segments(text);
    let announces = |it: &Segment| it.label == Label::Example || it.is_sample;
    let first_announced = segments.iter().position(announces);
    let mut found: Vec<Found> = Vec::new();
    // Whether the last example can still take an answer, and how much of the last segment is used.
    let (mut is_open, mut used) = (false, 0);
    for (i, segment) in segments.iter().enumerate() {
        let unused = std::mem::take(&mut used);
        match segment.label {
            Label::Input => {
                let describes =
                    first_announced.is_none_or(|first| i < first) && is_description(segment);
                is_open = !describes;
                used = segment.lines.len();
                if !describes {
                    let text = plain_text(&data_lines(segment));
                    let mut block = Block::new(segment.line, &segment.lines, text, origin);
                    // `Input: 3` is a function's argument; a judge's `Sample Input` is plain text.
                    block.is_literal |=
                        segment.has_colon && !segment.is_sample && block.arguments.is_ok();
                    found.push(Ok(block));
                } else if first_announced.is_none() {
                    let reason = "this reads as a description; label an example `Sample Input`";
                    found.push(Err((segment.line, reason.to_owned())));
                }
            }
            Label::Output | Label::Expected => {
                let (answer, length) = answer(segment, origin);
                used = length;
                let before = &segments[i - 1];
                let loose = (before.label != Label::Aside)
                    .then(|| unlabelled(&before.lines[unused..], origin))
                    .flatten();
                // An `Answer:` in the middle of an explanation is part of it.
                let explained = before.label == Label::Output
                    && before.lines[unused..].iter().any(Line::is_prose);
                is_open = give(&mut found, segment, answer, loose, is_open && !explained);
            }
            Label::Aside => {}
            Label::Example | Label::Section => {
                is_open = false;
                let next = segments.get(i + 1).map(|next| next.label);
                let is_answered =
                    matches!(next, Some(Label::Output | Label::Expected | Label::Input));
                if segment.label == Label::Example && segment.is_sample && !is_answered {
                    let reason = "found no `Input:` and `Output:`, or `Returns:`, in this example";
                    found.push(Err((segment.line, reason.to_owned())));
                }
            }
        }
    }
    let rows = table::rows(&labels::lines(text), origin, found.iter().any(Result::is_ok));
    found.extend(rows);
    found.sort_by_key(|it| it.as_ref().map_or_else(|(line, _)| *line, |block| block.line));
    found
}

/// Gives `answer` to the example that it belongs to. Says whether that can take another.
fn give(
    found: &mut Vec<Found>,
    segment: &Segment,
    answer: Answer,
    loose: Option<Block>,
    is_open: bool,
) -> bool {
    let open = found.last_mut().and_then(|last| last.as_mut().ok()).filter(|_| is_open);
    let is_expected = segment.label == Label::Expected;
    let loose = loose.filter(|block| match &open {
        Some(open) => open.answer.is_some() && (block.is_literal || !is_expected),
        None => block.is_literal || answer.value.is_ok(),
    });
    match (loose, open) {
        (Some(block), _) => {
            found.push(Ok(Block { answer: Some(answer), is_literal: true, ..block }))
        }
        (None, Some(open)) if open.answer.is_none() || is_expected => open.answer = Some(answer),
        // Prose, such as Topcoder's `Returns: int`, belongs to no example.
        _ if answer.value.is_err() && !segment.is_sample || is_expected => return false,
        _ => {
            found.push(Err((segment.line, "cannot read the input before this output".to_owned())));
            return false;
        }
    }
    true
}

/// Whether an `Input` section explains the format, as those of Codeforces and AtCoder do.
fn is_description(segment: &Segment) -> bool {
    let first = segment.lines.iter().find(|line| !line.undecorated().is_empty());
    first.is_some_and(|line| line.is_prose() && !literal::begins(line.undecorated()))
}

/// The literals with which `lines` end.
fn unlabelled(lines: &[Line], origin: &str) -> Option<Block> {
    let passage = Passage::new(lines, origin);
    let mut reader = Reader::new(&passage.text);
    let (mut start, mut run): (usize, Vec<Argument>) = (0, Vec::new());
    while reader.skip(true) {
        let at = reader.at;
        let Ok(mut more) = reader.line_of_arguments() else {
            run.clear();
            reader.next_line();
            continue;
        };
        // Bare values before named ones end the last example's explanation.
        if run.first().is_none_or(|(name, _)| name.is_none() && more[0].0.is_some()) {
            (start, run) = (at, Vec::new());
        }
        run.append(&mut more);
    }
    let is_literal = literal::is_evident(&run);
    let is_any = !run.is_empty();
    is_any.then(|| Block { is_literal, ..Block::of_arguments(passage.line_number(start), run) })
}

/// A segment's answer, and how many of its lines that takes up if it is a literal.
fn answer(segment: &Segment, origin: &str) -> (Answer, usize) {
    let passage = Passage::new(&segment.lines, origin);
    let mut reader = Reader::new(&passage.text);
    reader.skip(true);
    let value = reader.value().and_then(|value| {
        reader.skip(false);
        let rest = reader.rest_of_line().trim_start_matches([',', '.', ';']).trim_start();
        let is_remark =
            ["#", "//", "(", "Explanation", "解释"].iter().any(|it| rest.starts_with(it));
        if rest.is_empty() || is_remark { Ok(value) } else { reader.mistake("expected one value") }
    });
    let used = segment.lines.len().min(passage.index(reader.at) + 1);
    let mut lines = data_lines(segment);
    if !segment.lines.iter().any(Line::is_fence) {
        lines.truncate(extent(&lines, segment));
    }
    (Answer { text: plain_text(&lines), value: value.map_err(|it| passage.explain(it)) }, used)
}

/// How many of `lines` are output, and not the explanation that follows it.
fn extent(lines: &[Line], segment: &Segment) -> usize {
    let is_inline = segment.lines.first().is_some_and(|line| !line.is_blank());
    let is_wordy = lines.first().is_some_and(Line::is_prose);
    let has_letters = |line: &Line| line.text.contains(char::is_alphabetic);
    let first_word = lines.iter().position(has_letters);
    let ends = |&i: &usize| {
        let (line, after_gap) = (&lines[i], lines[i - 1].is_blank());
        // AtCoder explains a numbered sample with no gap and no heading.
        let explains =
            line.is_prose() && (after_gap || !is_wordy && (segment.is_sample || is_inline));
        explains || after_gap && (is_inline || first_word == Some(i))
    };
    (1..lines.len()).find(ends).unwrap_or(lines.len())
}

/// A segment's lines from the first with data, less comment marks; only those in its code fence,
/// if it has one.
fn data_lines(segment: &Segment) -> Vec<Line> {
    let uncommented = |line: &Line| {
        let rest = line.text.trim_start().strip_prefix(&segment.comment)?;
        let is_marked =
            rest.is_empty() || rest.starts_with(' ') || segment.comment.starts_with('/');
        is_marked.then(|| Line { number: line.number, text: rest.to_owned() })
    };
    let (inline, below) = segment.lines.split_at(1);
    let is_commented = !segment.comment.is_empty()
        && below
            .iter()
            .find(|line| !line.is_blank())
            .is_some_and(|line| uncommented(line).is_some());
    let below: Vec<Line> = match is_commented {
        true => below.iter().map_while(uncommented).collect(),
        false => below.to_vec(),
    };
    let mut lines = inline.iter().chain(&below).skip_while(|line| line.is_blank()).peekable();
    lines.next_if(|line| line.is_fence());
    lines.take_while(|line| !line.is_fence()).cloned().collect()
}

/// `lines` less their common indentation and the blank ones at the end.
fn plain_text(lines: &[Line]) -> String {
    let lines =
        &lines[..lines.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1)];
    let indent = |line: &Line| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|line| !line.is_blank()).map(indent).min().unwrap_or(0);
    lines
        .iter()
        .flat_map(|line| [line.text.get(common..).unwrap_or_default().trim_end(), "\n"])
        .collect()
}
