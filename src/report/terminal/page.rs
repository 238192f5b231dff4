//! Lines of styled text that fit the terminal's width.

use std::fmt::Write;

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{FAINT, PLAIN};
use crate::text;

/// Where the text beside a label starts.
pub const GUTTER: usize = 12;

pub struct Page {
    text: String,
    pub width: usize,
}

/// A piece of text with its style.
pub type Span = (Style, String);

impl Page {
    pub fn new() -> Self {
        let width = terminal_size::terminal_size_of(std::io::stdout())
            .map_or(80, |(width, _)| usize::from(width.0));
        Self { text: String::new(), width: width.clamp(60, 120) }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// Every piece of text passes through here, so none can steer the terminal.
    pub fn spans(&mut self, spans: impl IntoIterator<Item = Span>) {
        for (style, span) in spans {
            let _ = write!(self.text, "{style}{}{style:#}", text::printable(span.as_bytes()));
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    pub fn line(&mut self, style: Style, line: impl Into<String>) {
        self.spans([(style, line.into())]);
    }

    /// An empty line, unless there is one already.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Running text, wrapped at spaces.
    pub fn paragraph(&mut self, style: Style, indent: usize, text: &str) {
        for line in wrap(text, self.width - indent) {
            self.spans([(PLAIN, " ".repeat(indent)), (style, line)]);
        }
    }

    /// Lines beside a label. They are not cut, so that a path or a command can be copied.
    pub fn labelled(&mut self, label: &str, lines: impl IntoIterator<Item = Vec<Span>>) {
        let mut label = format!("  {label}");
        for line in lines {
            self.spans([(FAINT, pad(&std::mem::take(&mut label), GUTTER))].into_iter().chain(line));
        }
    }

    pub fn labelled_line(&mut self, label: &str, line: impl Into<String>) {
        self.labelled(label, [vec![(PLAIN, line.into())]]);
    }

    pub fn labelled_paragraph(&mut self, label: &str, text: &str) {
        let lines = text.lines().flat_map(|line| wrap(line, self.width - GUTTER)).take(12);
        self.labelled(label, lines.map(|line| vec![(PLAIN, line)]).collect::<Vec<_>>());
    }

    /// Up to `most` lines of a program's text, each cut to fit.
    pub fn quoted(&mut self, label: &str, text: &str, most: usize) {
        let (room, count) = (self.width - GUTTER, text.lines().count());
        let mut lines: Vec<_> =
            text.lines().take(most).map(|line| vec![(PLAIN, clip(line, room))]).collect();
        match count.saturating_sub(most) {
            0 if count == 0 => lines.push(vec![(FAINT, "(empty)".to_owned())]),
            0 => {}
            _ => lines.push(vec![(FAINT, "...".to_owned())]),
        }
        self.labelled(label, lines);
    }

    /// Rows in aligned columns; those from `right_from` on are aligned to the right.
    pub fn table(&mut self, rows: &[Vec<Span>], right_from: usize) {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let width_of = |column: usize| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|(_, cell)| cell.width())
                .max()
                .unwrap_or(0)
        };
        let mut widths: Vec<_> = (0..columns).map(width_of).collect();
        let excess = widths.iter().map(|width| width + 2).sum::<usize>().saturating_sub(self.width);
        if let Some(names) = widths.first_mut() {
            *names = names.saturating_sub(excess).max((*names).min(16));
        }
        for row in rows {
            self.spans(row.iter().zip(&widths).enumerate().flat_map(
                |(column, ((style, cell), width))| {
                    let cell = clip_start(cell, *width);
                    let room = " ".repeat(width.saturating_sub(cell.width()));
                    let (before, after) =
                        if column < right_from { ("", &*room) } else { (&*room, "") };
                    [(PLAIN, format!("  {before}")), (*style, cell), (PLAIN, after.to_owned())]
                },
            ));
        }
    }
}

pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

fn fitting(characters: impl Iterator<Item = char>, width: usize) -> impl Iterator<Item = char> {
    characters.scan(0, move |used, c| {
        *used += c.width().unwrap_or(1);
        (*used <= width).then_some(c)
    })
}

/// `text` with its end cut off if it is wider than `width`.
pub fn clip(text: &str, width: usize) -> String {
    let text = text.replace('\t', "    ");
    if text.width() <= width {
        text
    } else {
        fitting(text.chars(), width.saturating_sub(3)).chain("...".chars()).collect()
    }
}

/// `text` with its beginning cut off if it is wider than `width`.
pub fn clip_start(text: &str, width: usize) -> String {
    let text = text.replace('\t', "    ");
    if text.width() <= width {
        return text;
    }
    let kept: Vec<_> = fitting(text.chars().rev(), width.saturating_sub(3)).collect();
    "...".chars().chain(kept.into_iter().rev()).collect()
}

/// Only at spaces, so that a path or a flag stays whole.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}
