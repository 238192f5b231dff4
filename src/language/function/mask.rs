//! Blanks out comments and the insides of literals, so that a search sees only code.

use crate::workspace::Family;

/// Every byte keeps its offset and every line its number. Quotes stay, to mark where a value was.
pub fn mask(family: Family, source: &str) -> String {
    let scanner = Scanner { family, text: source.as_bytes() };
    let mut masked = source.as_bytes().to_vec();
    let mut at = 0;
    while at < masked.len() {
        let (hidden, next) = if let Some(end) = scanner.comment_end(at) {
            (at..end, end)
        } else if let Some(end) = scanner.literal_end(at, &masked[..at]) {
            let closed = end > at + 1 && masked[end - 1].is_ascii_punctuation();
            (at + 1..end - usize::from(closed), end)
        } else {
            (at..at, at + 1)
        };
        masked[hidden].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        at = next;
    }
    // Hidden ranges hold whole characters, so nothing is replaced here.
    String::from_utf8_lossy(&masked).into_owned()
}

struct Scanner<'a> {
    family: Family,
    text: &'a [u8],
}

impl Scanner<'_> {
    fn has(&self, at: usize, prefix: &[u8]) -> bool {
        self.text[at..].starts_with(prefix)
    }

    fn find(&self, from: usize, needle: &[u8]) -> usize {
        (from..self.text.len()).find(|&at| self.has(at, needle)).unwrap_or(self.text.len())
    }

    fn after(&self, from: usize, needle: &[u8]) -> usize {
        (self.find(from, needle) + needle.len()).min(self.text.len())
    }

    fn comment_end(&self, at: usize) -> Option<usize> {
        if self.family == Family::Python {
            return self.has(at, b"#").then(|| self.find(at, b"\n"));
        }
        if self.has(at, b"//") || (at == 0 && self.has(0, b"#!") && !self.has(0, b"#![")) {
            return Some(self.find(at, b"\n"));
        }
        if !self.has(at, b"/*") {
            return None;
        }
        let (mut depth, mut end) = (1, at + 2);
        while depth > 0 && end < self.text.len() {
            let nests = self.family == Family::Rust && self.has(end, b"/*");
            let closes = self.has(end, b"*/");
            depth += i32::from(nests) - i32::from(closes);
            end += if nests || closes { 2 } else { 1 };
        }
        Some(end)
    }

    /// `before` is the masked text up to `at`.
    fn literal_end(&self, at: usize, before: &[u8]) -> Option<usize> {
        let quote = self.text[at];
        if !b"\"'`/".contains(&quote) {
            return None;
        }
        let word = last_word(before);
        match (self.family, quote) {
            (Family::JavaScript, b'`') => Some(self.template_end(at)),
            (Family::JavaScript, b'/') => self.regex_end(at, before),
            (_, b'`' | b'/') => None,
            (Family::Python | Family::Java, _) if self.has(at, &[quote; 3]) => {
                Some(self.quoted_end(at + 3, &[quote; 3], true))
            }
            (Family::Cpp, b'"') if word.ends_with(b"R") => {
                let open = self.find(at, b"(");
                Some(self.after(open, &[b")", &self.text[at + 1..open], b"\""].concat()))
            }
            // A digit separator, as in 1'000.
            (Family::Cpp, b'\'') if word.first().is_some_and(u8::is_ascii_digit) => None,
            (Family::Rust, b'"') => {
                let hashes = before.iter().rev().take_while(|&&byte| byte == b'#').count();
                let (prefix, fence) = before.split_at(at - hashes);
                Some(match last_word(prefix) {
                    b"r" | b"br" | b"cr" => self.after(at + 1, &[b"\"", fence].concat()),
                    _ => self.quoted_end(at + 1, b"\"", true),
                })
            }
            (Family::Rust, _) => {
                let rest = &self.text[at + 1..];
                let is_lifetime =
                    matches!(rest, [b'a'..=b'z' | b'A'..=b'Z' | b'_', next, ..] if *next != b'\'');
                (!is_lifetime).then(|| self.quoted_end(at + 1, b"'", false))
            }
            _ => Some(self.quoted_end(at + 1, &[quote], false)),
        }
    }

    fn quoted_end(&self, mut at: usize, quote: &[u8], spans_lines: bool) -> usize {
        while at < self.text.len() && (spans_lines || self.text[at] != b'\n') {
            if self.has(at, quote) {
                return at + quote.len();
            }
            at += if self.text[at] == b'\\' { 2 } else { 1 };
        }
        at.min(self.text.len())
    }

    fn template_end(&self, start: usize) -> usize {
        // For each template that is open, how many braces are open in its `${}`.
        let mut braces = vec![0];
        let mut at = start + 1;
        while let (Some(&byte), Some(depth)) = (self.text.get(at), braces.last_mut()) {
            match byte {
                b'\\' => at += 1,
                b'`' if *depth == 0 => drop(braces.pop()),
                b'`' => braces.push(0),
                b'{' if *depth > 0 || self.text[at - 1] == b'$' => *depth += 1,
                b'}' if *depth > 0 => *depth -= 1,
                b'"' | b'\'' if *depth > 0 => at = self.quoted_end(at + 1, &[byte], false) - 1,
                _ => {}
            }
            at += 1;
        }
        at.min(self.text.len())
    }

    /// A slash starts a regular expression only where a value may start.
    fn regex_end(&self, start: usize, before: &[u8]) -> Option<usize> {
        let before = before.trim_ascii_end();
        let after_operator = before.last().is_none_or(|byte| b"(,=:[!&|?{;>".contains(byte));
        if !after_operator && last_word(before) != b"return" {
            return None;
        }
        let (mut at, mut in_class) = (start + 1, false);
        loop {
            match self.text.get(at)? {
                b'\n' => return None,
                b'\\' => at += 1,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => return Some(at + 1),
                _ => {}
            }
            at += 1;
        }
    }
}

fn last_word(text: &[u8]) -> &[u8] {
    text.rsplit(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next().unwrap_or_default()
}
