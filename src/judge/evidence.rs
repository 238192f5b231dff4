//! The small pieces of inputs and outputs that a report shows. All text in them is printable.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::compare::Difference;
use crate::spec::Grid;
use crate::text;

const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 3;
const LINE_BYTES: usize = 200;
const PREVIEW_BYTES: u64 = 2048;

/// Why one run failed.
#[derive(Debug, Clone, Default)]
pub struct Failure {
    /// The signal, the limit or the checker's message; may be empty.
    pub reason: String,
    pub diff: Option<Diff>,
    /// With a function's debugging output.
    pub stderr: String,
    pub transcript: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Diff {
    pub expected: Excerpt,
    pub actual: Excerpt,
}

/// The lines around one marked token.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Excerpt {
    /// The number of the marked line, from 1.
    pub line: u64,
    pub before: Vec<String>,
    /// The marked line: up to the token, the token with its blanks made visible, and the rest.
    pub head: String,
    pub token: String,
    pub tail: String,
    pub after: Vec<String>,
}

/// The beginning of an input.
#[derive(Debug, Clone, Default)]
pub struct Preview {
    pub text: String,
    pub total_bytes: u64,
    pub is_cut: bool,
    /// As function arguments, for a problem with a `call`.
    pub literal: Option<String>,
    pub grids: Vec<Grid>,
}

/// Variants that printed the same.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Group {
    /// As printed, not made printable; the first 2 KiB of it.
    pub output: String,
    pub variants: Vec<String>,
    /// Against the first group, in the others.
    #[serde(skip)]
    pub diff: Option<Diff>,
}

impl Group {
    pub fn new(output: &Blob, variants: Vec<String>, diff: Option<Diff>) -> io::Result<Self> {
        Ok(Self {
            output: String::from_utf8_lossy(&output.slice(0, PREVIEW_BYTES)?).into_owned(),
            variants,
            diff,
        })
    }
}

impl Preview {
    pub fn of(input: &Blob) -> io::Result<Self> {
        let text = text::printable(&input.slice(0, PREVIEW_BYTES)?);
        Ok(Self {
            text,
            total_bytes: input.len(),
            is_cut: input.len() > PREVIEW_BYTES,
            ..Self::default()
        })
    }
}

impl Diff {
    pub fn new(expected: &Blob, actual: &Blob, at: &Difference) -> io::Result<Self> {
        Ok(Self {
            expected: Excerpt::around(expected, &at.expected)?,
            actual: Excerpt::around(actual, &at.actual)?,
        })
    }
}

impl Excerpt {
    fn around(text: &Blob, token: &Range<u64>) -> io::Result<Self> {
        const WINDOW: u64 = 4096;
        let start = token.start.min(text.len());
        let window_start = start.saturating_sub(WINDOW);
        let (leading, trailing) =
            (text.slice(window_start, start - window_start)?, text.slice(start, WINDOW)?);
        let (marked, trailing) =
            trailing.split_at(trailing.len().min((token.end - token.start) as usize));

        let mut earlier = leading.rsplit(|byte| *byte == b'\n');
        let head = earlier.next().unwrap_or_default();
        // The window's first line may have lost its beginning.
        let whole_lines = earlier.clone().count().saturating_sub(usize::from(window_start > 0));
        let mut before: Vec<_> = earlier.take(whole_lines.min(LINES_BEFORE)).map(clipped).collect();
        before.reverse();
        let ends_line = marked.ends_with(b"\n");
        let mut later = trailing
            .split_inclusive(|byte| *byte == b'\n')
            .map(|line| clipped(line.strip_suffix(b"\n").unwrap_or(line)));
        let tail = if ends_line { None } else { later.next() };
        let cut = head.len().saturating_sub(LINE_BYTES);
        Ok(Self {
            line: 1 + count_lines(text.reader().take(start))?,
            before,
            head: format!("{}{}", if cut > 0 { "..." } else { "" }, text::printable(&head[cut..])),
            token: clipped(marked)
                .replace('\n', "\\n")
                .replace('\t', "\\t")
                .replace(' ', "\u{2423}"),
            tail: tail.unwrap_or_default(),
            after: later.take(LINES_AFTER).collect(),
        })
    }
}

fn clipped(line: &[u8]) -> String {
    text::printable(&line[..line.len().min(LINE_BYTES)])
        + if line.len() > LINE_BYTES { "..." } else { "" }
}

fn count_lines(mut text: impl BufRead) -> io::Result<u64> {
    let mut count = 0;
    loop {
        let piece = text.fill_buf()?;
        if piece.is_empty() {
            return Ok(count);
        }
        count += piece.iter().filter(|byte| **byte == b'\n').count() as u64;
        let length = piece.len();
        text.consume(length);
    }
}
