//! An error in a file that the user wrote: the place, what is wrong, and the mend.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text;

/// Bytes of a long line that are shown on each side of the marked place.
const CONTEXT: usize = 60;

#[derive(Debug, Clone)]
pub struct Diagnostic {
    message: String,
    marks: Vec<MarkedPlace>,
    hint: Option<String>,
}

/// A marked stretch of one line. It keeps only an excerpt, as inputs can be huge.
#[derive(Debug, Clone)]
struct MarkedPlace {
    origin: String,
    line: usize,
    excerpt: String,
    span: Range<usize>,
    label: String,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), marks: Vec::new(), hint: None }
    }

    /// Marks the byte range `span` of `source`, the whole text of the file named `origin`.
    pub fn at(self, origin: &str, source: &str, span: Range<usize>, label: &str) -> Self {
        let bytes = source.as_bytes();
        let start = span.start.min(bytes.len());
        let is_end = |byte: &u8| *byte == b'\n';
        let first = bytes[..start].iter().rposition(is_end).map_or(0, |i| i + 1);
        let last = bytes[start..].iter().position(is_end).map_or(bytes.len(), |i| start + i);
        let line = 1 + bytes[..first].iter().filter(|byte| is_end(byte)).count();
        let span = start - first..span.end.clamp(start, last) - first;
        self.on_line(origin, line, &bytes[first..last], span, label)
    }

    /// Marks the byte range `span` of `content`, the line numbered `line` (from 1) of `origin`.
    pub fn on_line(
        mut self,
        origin: &str,
        line: usize,
        content: &[u8],
        span: Range<usize>,
        label: &str,
    ) -> Self {
        let start = span.start.min(content.len());
        let end = span.end.clamp(start, content.len().min(start + CONTEXT));
        let from = start.saturating_sub(CONTEXT);
        let to = content.len().min(end + CONTEXT);
        let mut excerpt = String::from(if from > 0 { "..." } else { "" });
        excerpt += &text::printable(&content[from..start]);
        let marked_from = excerpt.len();
        excerpt += &text::printable(&content[start..end]);
        let span = marked_from..excerpt.len();
        excerpt += &text::printable(&content[end..to]);
        excerpt += if to < content.len() { "..." } else { "" };
        let (origin, label) = (origin.to_owned(), label.to_owned());
        self.marks.push(MarkedPlace { origin, line, excerpt, span, label });
        self
    }

    /// Says how to mend it.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = Level::ERROR.no_name().primary_title(&self.message);
        let mut group = Group::with_title(title);
        for mark in &self.marks {
            let mut annotation = AnnotationKind::Primary.span(mark.span.clone());
            if !mark.label.is_empty() {
                annotation = annotation.label(&mark.label);
            }
            let snippet = Snippet::source(&mark.excerpt).line_start(mark.line).path(&mark.origin);
            group = group.element(snippet.annotation(annotation));
        }
        if let Some(hint) = &self.hint {
            group = group.element(Level::HELP.message(hint));
        }
        f.write_str(&Renderer::plain().term_width(80).render(&[group]))
    }
}

impl std::error::Error for Diagnostic {}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
