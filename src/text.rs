//! Text as people save it (BOMs, UTF-16, CRLF), and bytes made safe to show.

use std::fmt::Write as _;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};

/// The most that [`read`] takes: far above any spec, settings file or pasted statement.
const MAX_TEXT: u64 = 64 << 20;
const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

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

/// Copies `from` to `to`, dropping a BOM, decoding UTF-16 and turning CRLF or CR into `\n`.
/// Other bytes pass as they are, valid UTF-8 or not.
pub fn clean(mut from: impl BufRead, to: &mut impl Write) -> io::Result<()> {
    let mut lines = LineEnds { to, after_cr: false };
    let head = from.fill_buf()?;
    if head.starts_with(b"\xff\xfe\0\0") {
        return Err(io::Error::other("this is UTF-32 text; save it as UTF-8"));
    }
    if let Some((unit, bom)) = utf16(head) {
        from.consume(bom);
        let mut bytes = from.bytes();
        let mut failure = None;
        let units = std::iter::from_fn(|| {
            let pair = bytes.next()?.and_then(|first| {
                let cut = || Err(io::Error::other("UTF-16 text is cut short; save it as UTF-8"));
                Ok([first, bytes.next().unwrap_or_else(cut)?])
            });
            pair.map(unit).map_err(|error| failure = Some(error)).ok()
        });
        for decoded in char::decode_utf16(units) {
            let c = decoded.map_err(|_| io::Error::other("damaged UTF-16; save it as UTF-8"))?;
            lines.push(c.encode_utf8(&mut [0; 4]).as_bytes())?;
        }
        return failure.map_or(Ok(()), Err);
    }
    if head.starts_with(UTF8_BOM) {
        from.consume(UTF8_BOM.len());
    }
    loop {
        let chunk = from.fill_buf()?;
        if chunk.is_empty() {
            return Ok(());
        }
        lines.push(chunk)?;
        let length = chunk.len();
        from.consume(length);
    }
}

/// Whether text that starts with `head` is UTF-16 or has a BOM.
pub fn needs_decoding(head: &[u8]) -> bool {
    is_utf16(head) || head.starts_with(UTF8_BOM)
}

pub fn is_utf16(head: &[u8]) -> bool {
    utf16(head).is_some()
}

/// Whether [`clean`] would change nothing.
pub fn is_clean(mut text: impl BufRead) -> io::Result<bool> {
    if needs_decoding(text.fill_buf()?) {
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

type Utf16Unit = fn([u8; 2]) -> u16;

/// The byte order and BOM length of UTF-16 text. Without a BOM, ASCII gives it away by its zeros.
fn utf16(head: &[u8]) -> Option<(Utf16Unit, usize)> {
    let ascii = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    match *head {
        [0xff, 0xfe, ..] => Some((u16::from_le_bytes, 2)),
        [0xfe, 0xff, ..] => Some((u16::from_be_bytes, 2)),
        [a, 0, b, 0, ..] if ascii(a) && ascii(b) => Some((u16::from_le_bytes, 0)),
        [0, a, 0, b, ..] if ascii(a) && ascii(b) => Some((u16::from_be_bytes, 0)),
        _ => None,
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

/// `bytes` with everything escaped that could steer a terminal. Newlines and tabs stay.
pub fn printable(bytes: &[u8]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\n' | '\t' => shown.write_char(c),
                '\r' => shown.write_str("\\r"),
                '\0'..='\x1f' | '\x7f' => write!(shown, "\\x{:02x}", c as u32),
                '\u{80}'..='\u{a0}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2066}'..='\u{2069}'
                | '\u{feff}'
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
