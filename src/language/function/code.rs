//! A source that can be searched by its brackets, and edited without moving any line.

use std::ops::Range;

use regex::Regex;

use super::mask::mask;
use crate::workspace::Family;

pub struct Code<'a> {
    pub family: Family,
    pub source: &'a str,
    /// The source without comments, the insides of literals, or preprocessor lines.
    pub masked: String,
    /// The preprocessor lines.
    pub directives: Vec<String>,
}

/// Text that replaces a range of the source. It has no line ends; those of the range are kept.
pub type Edit = (Range<usize>, String);

/// For patterns that are written in this crate; names from users go through `regex::escape`.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

pub fn insertion(at: usize, text: impl Into<String>) -> Edit {
    (at..at, text.into())
}

/// Keeps the columns too.
pub fn erasure(range: Range<usize>) -> Edit {
    (range.clone(), " ".repeat(range.len()))
}

impl<'a> Code<'a> {
    pub fn new(family: Family, source: &'a str) -> Self {
        let mut code = Code { family, source, masked: mask(family, source), directives: vec![] };
        if family == Family::Cpp {
            code.lift_directives();
        }
        code
    }

    /// Also hides what lies under `#if 0`.
    fn lift_directives(&mut self) {
        let never = pattern(r"^if\s+(0|false)\b");
        let (mut continues, mut dead_depth) = (false, 0);
        let mut masked = String::with_capacity(self.masked.len());
        for line in self.masked.split_inclusive('\n') {
            let directive = line.trim().strip_prefix('#').map(str::trim);
            if continues || directive.is_some() || dead_depth > 0 {
                masked.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
                continues = line.trim_end().ends_with('\\');
            } else {
                masked.push_str(line);
            }
            match (directive, dead_depth) {
                (Some(text), 0) if never.is_match(text) => dead_depth = 1,
                (Some(text), 0) => self.directives.push(text.to_owned()),
                (Some(text), _) if text.starts_with("if") => dead_depth += 1,
                (Some(text), 1) if text.starts_with("el") => dead_depth = 0,
                (Some(text), _) if text.starts_with("endif") => dead_depth -= 1,
                _ => {}
            }
        }
        self.masked = masked;
    }

    pub fn mentions(&self, text: &str) -> bool {
        pattern(text).is_match(&self.masked)
    }

    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        pattern(text).find_iter(&self.masked).map(|found| found.range()).collect()
    }

    /// The matches that begin outside all brackets.
    pub fn top_level(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = self.matches(text);
        found.retain(|range| self.open_at(range.start).is_empty());
        found
    }

    /// Where each bracket that is open at `at` begins, outermost first.
    pub fn open_at(&self, at: usize) -> Vec<usize> {
        let mut open = Vec::new();
        for (offset, byte) in self.masked[..at].bytes().enumerate() {
            match byte {
                b'(' | b'[' | b'{' => open.push(offset),
                b')' | b']' | b'}' => drop(open.pop()),
                _ => {}
            }
        }
        open
    }

    /// The range between the bracket at `open` and its partner, or the end of a broken source.
    pub fn inside(&self, open: usize) -> Range<usize> {
        let mut depth = 0;
        let length = self.masked[open..].bytes().position(|byte| {
            depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            depth == 0
        });
        open + 1..length.map_or(self.masked.len(), |length| open + length)
    }

    /// The offset after the bracket that closes `inside`.
    pub fn past(&self, inside: &Range<usize>) -> usize {
        (inside.end + 1).min(self.masked.len())
    }

    /// The text of the statement that `at` is in, up to `at`.
    pub fn head(&self, at: usize) -> &str {
        self.masked[..at].rsplit([';', '{', '}']).next().unwrap_or_default().trim()
    }

    /// What stands between `from` and the next `{` or `;`, and that block's inside if it is a `{`.
    pub fn tail(&self, from: usize) -> (Range<usize>, Option<Range<usize>>) {
        let mut at = from;
        while let Some(byte) = self.masked.as_bytes().get(at) {
            match byte {
                b'{' => return (from..at, Some(self.inside(at))),
                b';' => break,
                b'(' | b'[' => at = self.past(&self.inside(at)),
                _ => at += 1,
            }
        }
        (from..at, None)
    }

    /// The items of a list of parameters, each on one line.
    pub fn parameters(&self, list: Range<usize>) -> Vec<String> {
        let has_generics = !matches!(self.family, Family::Python | Family::JavaScript);
        let mut depth = 0;
        let is_separator = |letter: char| {
            let opens = "([{".contains(letter) || (has_generics && letter == '<');
            let closes = ")]}".contains(letter) || (has_generics && letter == '>');
            depth = (depth + i32::from(opens) - i32::from(closes)).max(0);
            depth == 0 && letter == ','
        };
        let items = self.masked[list].split(is_separator);
        let items = items.map(|item| item.split_whitespace().collect::<Vec<_>>().join(" "));
        items.filter(|item| !item.is_empty()).collect()
    }

    pub fn line_of(&self, at: usize) -> usize {
        self.source[..at].matches('\n').count() + 1
    }

    pub fn edited(&self, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (String::new(), 0);
        for (range, replacement) in edits {
            if range.start >= copied {
                text.push_str(&self.source[copied..range.start]);
                text.push_str(&replacement);
                text.extend(self.source[range.clone()].matches('\n'));
                copied = range.end;
            }
        }
        text + &self.source[copied..]
    }
}
