//! Text as people save it (BOMs, UTF-16, CRLF), and bytes made safe to show.

use std::fmt::Write as _;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use regex::Regex;

/// The most that [`read`] takes: far above any spec, settings file or pasted statement.
const MAX_TEXT: u64 = 64 << 20;
const CHUNK: u64 = 1 << 16;
const NOT_TEXT: &str = "this is not text: it has zero bytes, as UTF-32 does, or UTF-16 with no \
                        byte-order mark; save it as UTF-8";

/// Reads a file that a user typed, as clean UTF-8 with `\n` line ends.
pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_TEXT + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", shown(path)))?;
    if bytes.len() as u64 > MAX_TEXT {
        bail!("{} is over the limit of {} MiB", shown(path), MAX_TEXT >> 20);
    }
    decode(&bytes, &shown(path))
}

/// Like [`read`], for bytes that came from `origin`.
pub fn decode(bytes: &[u8], origin: &str) -> Result<String> {
    let mut cleaned = Vec::with_capacity(bytes.len());
    clean(bytes, &mut cleaned).with_context(|| format!("cannot read {origin}"))?;
    String::from_utf8(cleaned).or_else(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|byte| **byte == b'\n').count();
        bail!("{origin}:{line}: this is not UTF-8 text; save the file as UTF-8")
    })
}

/// Like [`decode`], for text that is only searched or shown: what is not text in it is replaced.
pub fn lossy(bytes: &[u8]) -> String {
    let mut cleaned = Vec::with_capacity(bytes.len());
    let is_text = clean(bytes, &mut cleaned).is_ok();
    String::from_utf8_lossy(if is_text { &cleaned } else { bytes }).into_owned()
}

/// Copies `from` to `to`, decoded as its byte-order mark says and with `\n` for CRLF or CR.
/// Without a mark other bytes pass as they are, valid UTF-8 or not.
pub fn clean(mut from: impl BufRead, to: &mut impl Write) -> io::Result<()> {
    let was_utf16 = is_utf16(from.fill_buf()?);
    let mut decoded =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(from);
    let (mut lines, mut chunk) = (LineEnds { to, after_cr: false }, Vec::new());
    let mut is_first = true;
    while decoded.by_ref().take(CHUNK).read_to_end(&mut chunk)? > 0 {
        if std::mem::take(&mut is_first) && is_binary(&chunk) {
            return Err(io::Error::other(NOT_TEXT));
        }
        if was_utf16 && chunk.windows(3).any(|it| it == "\u{fffd}".as_bytes()) {
            return Err(io::Error::other("this is damaged UTF-16, not text; save it as UTF-8"));
        }
        lines.push(&chunk)?;
        chunk.clear();
    }
    Ok(())
}

/// Whether text that starts with `head` has a byte-order mark.
pub fn needs_decoding(head: &[u8]) -> bool {
    is_utf16(head) || head.starts_with("\u{feff}".as_bytes())
}

pub fn is_utf16(head: &[u8]) -> bool {
    matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// Git's rule: text has no zero byte near its start.
fn is_binary(head: &[u8]) -> bool {
    head[..head.len().min(8000)].contains(&0)
}

/// Whether [`clean`] would copy `text` as it is.
pub fn is_clean(mut text: impl BufRead) -> io::Result<bool> {
    let head = text.fill_buf()?;
    if needs_decoding(head) || is_binary(head) {
        return Ok(false);
    }
    loop {
        let chunk = text.fill_buf()?;
        if chunk.is_empty() || chunk.contains(&b'\r') {
            return Ok(chunk.is_empty());
        }
        let length = chunk.len();
        text.consume(length);
    }
}

struct LineEnds<'a, W> {
    to: &'a mut W,
    after_cr: bool,
}

impl<W: Write> LineEnds<'_, W> {
    fn push(&mut self, chunk: &[u8]) -> io::Result<()> {
        if !self.after_cr && !chunk.contains(&b'\r') {
            return self.to.write_all(chunk);
        }
        for piece in chunk.split_inclusive(|byte| *byte == b'\r') {
            let mut piece = piece;
            if self.after_cr {
                piece = piece.strip_prefix(b"\n").unwrap_or(piece);
            }
            let line = piece.strip_suffix(b"\r");
            self.after_cr = line.is_some();
            self.to.write_all(line.unwrap_or(piece))?;
            if self.after_cr {
                self.to.write_all(b"\n")?;
            }
        }
        Ok(())
    }
}

/// For patterns that are written in this crate; names from users go through `regex::escape`.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Whether `c` has no width. A browser's copy of a page is strewn with these.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}')
}

/// `bytes` with everything escaped that could steer a terminal. Newlines and tabs stay.
pub fn printable(bytes: &[u8]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\n' | '\t' => shown.write_char(c),
                '\r' => shown.write_str("\\r"),
                '\0'..='\x1f' | '\x7f' => write!(shown, "\\x{:02x}", c as u32),
                _ if is_invisible(c) => write!(shown, "{}", c.escape_unicode()),
                '\u{80}'..='\u{a0}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2066}'..='\u{2069}'
                | '\u{fffe}'
                | '\u{ffff}' => write!(shown, "{}", c.escape_unicode()),
                _ => shown.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Where the user is; it must be read before `-C` changes the current folder.
pub static START: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());

/// A path as the user would type it: relative to their folder where it lies beneath it.
pub fn shown(path: &Path) -> String {
    match path.strip_prefix(&*START) {
        Ok(inner) if inner.as_os_str().is_empty() => ".".to_owned(),
        Ok(inner) => printable(inner.as_os_str().as_encoded_bytes()),
        Err(_) => printable(path.as_os_str().as_encoded_bytes()),
    }
}
