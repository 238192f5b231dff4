//! Finds the labelled examples of a statement.

use super::super::markup::Line;
use super::labels::{self, Label, Segment};
use super::literal::{self, LiteralReader, NamedValue};
use super::pasted::{Attempted, Passage, PastedAnswer, PastedExample};

struct ExampleFinder<'a> {
    segments: &'a [Segment],
    origin: &'a str,
    found: Vec<Attempted>,
    /// Whether the last example can still take an answer.
    is_open: bool,
    /// The last example illustrates a description, and its answer may come sections later.
    is_waiting: bool,
    /// How many lines of the last segment are used.
    used: usize,
    in_explanation: bool,
    /// The word with which the page labels its answers.
    answer_word: Option<&'a str>,
}

/// The labelled examples among `lines`, in order.
pub fn examples(lines: &[Line], origin: &str) -> Vec<Attempted> {
    let segments = &labels::segments(lines)[..];
    let mut finder = ExampleFinder {
        segments,
        origin,
        found: Vec::new(),
        is_open: false,
        is_waiting: false,
        used: 0,
        in_explanation: false,
        answer_word: None,
    };
    let first_announced = segments.iter().position(|it| it.label == Label::Example || it.is_sample);
    // On a page with a `Sample Input`, a bare `Input` heads the format.
    let has_samples = segments.iter().any(|it| it.label == Label::Input && it.is_sample);
    let heads_format = |segment: &Segment| has_samples && !segment.has_colon;
    for (i, segment) in segments.iter().enumerate() {
        let used = std::mem::take(&mut finder.used);
        match segment.label {
            Label::Input
                if first_announced.is_none_or(|first| i < first)
                    && (is_description(segment) || heads_format(segment)) =>
            {
                finder.is_open = false;
                let reason = "this reads as a description; label an example `Sample Input`";
                finder.found.extend(
                    first_announced.is_none().then(|| Err((segment.line, reason.to_owned()))),
                );
            }
            Label::Input => finder.input(segment),
            Label::Output | Label::Expected => finder.output(i, used),
            Label::Aside => {}
            Label::Example | Label::Explanation | Label::Section => finder.heading(i),
        }
    }
    finder.found
}

impl<'a> ExampleFinder<'a> {
    fn input(&mut self, segment: &Segment) {
        let text = plain_text(&data_lines(segment), segment);
        let mut example = PastedExample::new(segment.line, &segment.lines, text, self.origin);
        // `Input: 3` is a function's argument; a judge's `Sample Input` is plain text.
        example.is_literal |= segment.has_colon && !segment.is_sample && example.arguments.is_ok();
        example.is_literal &= segment.has_colon || !segment.is_sample || example.has_names();
        self.found.push(Ok(example));
        (self.is_open, self.is_waiting, self.in_explanation) = (true, false, false);
        self.used = segment.lines.len();
    }

    /// `used` lines of the segment before belong to its own label.
    fn output(&mut self, i: usize, used: usize) {
        let (segment, before) = (&self.segments[i], &self.segments[i - 1]);
        let (answer, length) = answer(segment, self.origin);
        self.used = length;
        // An explanation may trace a call. Only the page's own label starts a further example.
        if self.in_explanation && !segment.is_sample && self.answer_word != Some(&segment.word) {
            return;
        }
        let last = self.found.last().and_then(|last| last.as_ref().ok());
        let count = last.and_then(|last| last.arguments.as_ref().ok()).map(Vec::len);
        let loose = (before.label != Label::Aside)
            .then(|| {
                unlabelled(
                    &before.lines[used..],
                    count.filter(|_| self.in_explanation),
                    self.origin,
                )
            })
            .flatten();
        // An `Answer:` in the middle of an explanation is part of it.
        let explained =
            before.label == Label::Output && before.lines[used..].iter().any(Line::is_prose);
        let is_awaited = self.is_waiting && answer.value.is_ok();
        self.is_open =
            give(&mut self.found, segment, answer, loose, self.is_open && !explained || is_awaited);
        if self.is_open {
            (self.is_waiting, self.in_explanation) = (false, false);
            self.answer_word = Some(&segment.word);
        }
    }

    fn heading(&mut self, i: usize) {
        let segment = &self.segments[i];
        (self.is_open, self.in_explanation) = (false, segment.label == Label::Explanation);
        let next = self.segments.get(i + 1).map(|next| next.label);
        if segment.label != Label::Example
            || matches!(next, Some(Label::Output | Label::Expected | Label::Input))
        {
            return;
        }
        match unlabelled(&segment.lines[..1], None, self.origin).filter(PastedExample::has_names) {
            Some(example) => {
                self.found.push(Ok(example));
                self.is_waiting = true;
            }
            None if segment.is_sample => {
                let reason = "found no `Input:` and `Output:`, or `Returns:`, in this example";
                self.found.push(Err((segment.line, reason.to_owned())));
            }
            None => {}
        }
    }
}

/// Gives `answer` to the example that it belongs to. Says whether that can take another.
fn give(
    found: &mut Vec<Attempted>,
    segment: &Segment,
    answer: PastedAnswer,
    loose: Option<PastedExample>,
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
            found.push(Ok(PastedExample { answer: Some(answer), is_literal: true, ..block }))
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

/// The literals with which `lines` end; no more than `count`, if that is given.
fn unlabelled(lines: &[Line], count: Option<usize>, origin: &str) -> Option<PastedExample> {
    let passage = Passage::new(lines, origin);
    let mut reader = LiteralReader::new(&passage.text);
    let (mut start, mut run): (usize, Vec<NamedValue>) = (0, Vec::new());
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
    run.drain(..count.map_or(0, |count| run.len().saturating_sub(count)));
    let is_literal = literal::is_evident(&run);
    let is_any = !run.is_empty();
    is_any.then(|| PastedExample {
        is_literal,
        ..PastedExample::of_arguments(passage.line_number(start), run)
    })
}

/// A segment's answer, and how many of its lines that takes up if it is a literal.
fn answer(segment: &Segment, origin: &str) -> (PastedAnswer, usize) {
    let passage = Passage::new(&segment.lines, origin);
    let mut reader = LiteralReader::new(&passage.text);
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
    (
        PastedAnswer {
            may_be_empty: segment.is_sample,
            text: plain_text(&lines, segment),
            value: value.map_err(|it| passage.explain(it)),
        },
        used,
    )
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
        let is_verdict = |line: &Line| {
            let word = line.text.trim();
            word.bytes().all(|byte| byte.is_ascii_uppercase())
                || ["yes", "no", "impossible"].contains(&&*word.to_lowercase())
        };
        explains || after_gap && (is_inline || first_word == Some(i) && !is_verdict(line))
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

/// `lines` less their common indentation and, unless a code fence holds them, the blank ones at
/// the end.
fn plain_text(lines: &[Line], segment: &Segment) -> String {
    let is_fenced = segment.lines.iter().find(|line| !line.is_blank()).is_some_and(Line::is_fence);
    let last = lines.iter().rposition(|line| !line.is_blank());
    let lines = &lines[..last.map_or(0, |last| if is_fenced { lines.len() } else { last + 1 })];
    let indent = |line: &Line| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|line| !line.is_blank()).map(indent).min().unwrap_or(0);
    lines
        .iter()
        .flat_map(|line| [line.text.get(common..).unwrap_or_default().trim_end(), "\n"])
        .collect()
}
