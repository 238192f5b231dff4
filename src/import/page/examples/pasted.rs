//! An example as a page has it. Whether it is literals or plain text is decided later, with the
//! spec, so it holds both readings.

use serde_json::Value;

use super::super::markup::Line;
use super::literal::{self, LiteralReader, Mistake, NamedValue};
use crate::diagnostic::Diagnostic;

#[derive(Clone)]
pub struct PastedExample {
    /// Where it starts; 0 if it is a whole file with no label.
    pub line: usize,
    /// The input as plain text, unless it can only be literals.
    pub text: Option<String>,
    pub arguments: Result<Vec<NamedValue>, Diagnostic>,
    /// Whether the input was evidently meant as literals.
    pub is_literal: bool,
    pub answer: Option<PastedAnswer>,
}

#[derive(Clone)]
pub struct PastedAnswer {
    /// Whether an empty one means that nothing is printed, and not that it is unknown.
    pub may_be_empty: bool,
    pub text: String,
    pub value: Result<Value, Diagnostic>,
}

/// What was found at a line: an example, or why what looks like one cannot be read.
pub type Attempted = Result<PastedExample, (usize, String)>;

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

    pub fn index(&self, at: usize) -> usize {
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

impl PastedExample {
    /// The example whose whole input is `lines`, which read as `text`.
    pub fn new(line: usize, lines: &[Line], text: String, origin: &str) -> Self {
        let passage = Passage::new(lines, origin);
        let arguments =
            LiteralReader::new(&passage.text).arguments().map_err(|it| passage.explain(it));
        let is_literal = match &arguments {
            Ok(arguments) => literal::is_evident(arguments),
            Err(_) => passage.text.lines().any(literal::begins),
        };
        Self { line, text: Some(text), arguments, is_literal, answer: None }
    }

    pub fn has_names(&self) -> bool {
        self.arguments.iter().flatten().any(|(name, _)| name.is_some())
    }

    pub fn of_arguments(line: usize, arguments: Vec<NamedValue>) -> Self {
        Self { line, text: None, arguments: Ok(arguments), is_literal: true, answer: None }
    }
}
