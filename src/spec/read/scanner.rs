//! Streams the bytes of an input, keeping just enough of them to show an error's place.

use std::io::{self, BufRead};

use crate::diagnostic::Diagnostic;

/// Bytes kept behind the position, and wanted ahead of it in an error.
const CONTEXT: usize = 512;
const CHUNK: usize = 32 << 10;
/// Longer than any integer or kind: a longer token is cut here, and is wrong either way.
pub const MAX_TOKEN: usize = 100;

pub struct InputScanner<'a> {
    reader: &'a mut dyn BufRead,
    origin: &'a str,
    buffer: Vec<u8>,
    position: usize,
    /// The offset in the input of the buffer's first byte.
    base: u64,
    line: usize,
    /// The line, start and end of the last token.
    token: (usize, u64, u64),
    pub failure: Option<io::Error>,
}

impl<'a> InputScanner<'a> {
    pub fn new(reader: &'a mut dyn BufRead, origin: &'a str) -> Self {
        let (buffer, token) = (Vec::new(), (1, 0, 0));
        Self { reader, origin, buffer, position: 0, base: 0, line: 1, token, failure: None }
    }

    /// Appends more bytes; false at the end.
    #[cold]
    fn fill(&mut self) -> bool {
        let spent = self.position.saturating_sub(CONTEXT);
        self.buffer.drain(..spent);
        self.position -= spent;
        self.base += spent as u64;
        while self.failure.is_none() {
            match self.reader.fill_buf() {
                Ok(chunk) => {
                    let length = chunk.len().min(CHUNK);
                    self.buffer.extend_from_slice(&chunk[..length]);
                    self.reader.consume(length);
                    return length > 0;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.failure = Some(error),
            }
        }
        false
    }

    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        (self.position < self.buffer.len() || self.fill()).then(|| self.buffer[self.position])
    }

    pub fn offset(&self) -> u64 {
        self.base + self.position as u64
    }

    /// Skips blanks, and tells whether the line or the input ends there.
    #[inline]
    pub fn at_line_end(&mut self) -> bool {
        while matches!(self.peek(), Some(b' ' | b'\t' | b'\r')) {
            self.position += 1;
        }
        matches!(self.peek(), None | Some(b'\n'))
    }

    /// Moves to the next line if nothing is left on this one.
    pub fn take_line_end(&mut self) -> bool {
        let taken = self.at_line_end() && self.peek().is_some();
        if taken {
            self.position += 1;
            self.line += 1;
        }
        taken
    }

    /// Takes the space that stands between two columns.
    pub fn take_space(&mut self) {
        self.position += usize::from(self.peek() == Some(b' '));
    }

    pub fn skip_blank_lines(&mut self) {
        while self.take_line_end() {}
    }

    /// Takes one character of a string as the token. Blanks end it unless `spaces` is set.
    #[inline]
    pub fn character(&mut self, spaces: bool) -> Option<u8> {
        let byte = self.peek().filter(|b| *b != b'\n' && (spaces || !b.is_ascii_whitespace()))?;
        self.token = (self.line, self.offset(), self.offset() + 1);
        self.position += 1;
        Some(byte)
    }

    /// Takes the bytes up to the next blank; none at the end of a line.
    #[inline]
    pub fn token(&mut self) -> &[u8] {
        self.at_line_end();
        let mut length = 0;
        while length < MAX_TOKEN
            && self.peek().is_some_and(|b| !matches!(b, b' ' | b'\t' | b'\r' | b'\n'))
        {
            self.position += 1;
            length += 1;
        }
        self.token = (self.line, self.offset() - length as u64, self.offset());
        &self.buffer[self.position - length..self.position]
    }

    /// An error that marks the last token.
    pub fn error(&mut self, message: impl Into<String>) -> Diagnostic {
        while self.buffer.len() < self.position + CONTEXT && self.fill() {}
        let (line, start, end) = self.token;
        let Some(start) = start.checked_sub(self.base).map(|start| start as usize) else {
            return Diagnostic::new(message).on_line(self.origin, line, b"...", 0..3, "");
        };
        let is_end = |byte: &u8| *byte == b'\n';
        let first = self.buffer[..start].iter().rposition(is_end).map_or(0, |at| at + 1);
        let content = self.buffer[first..].split(is_end).next().unwrap_or_default();
        let span = start - first..(end - self.base) as usize - first;
        Diagnostic::new(message).on_line(self.origin, line, content, span, "")
    }
}
