//! Words, numbers and signs of a spec, with the look-alikes that come from pasted statements.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::spec::SpecText;

const MAX_BYTES: usize = 64 << 10;
/// The most decimals of a number, written or worked out.
pub const MAX_DECIMALS: u32 = 36;

pub type Parsed<T> = Result<T, Diagnostic>;

pub struct Cursor {
    pub source: Arc<SpecText>,
    /// The text in plain ASCII, each byte with the offset in the source that it came from.
    bytes: Vec<(u8, usize)>,
    pub position: usize,
    /// Where each comment that has been passed lies in the source.
    comments: BTreeMap<usize, usize>,
}

fn plain(c: char) -> Option<&'static str> {
    Some(match c {
        _ if crate::text::is_invisible(c) => "",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "-",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '≠' => "!=",
        '×' | '·' | '⋅' | '∗' => "*",
        '…' => "..",
        '→' => "->",
        '‘' | '’' => "'",
        '“' | '”' => "\"",
        '：' => ":",
        '，' => ",",
        _ if c != '\n' && c.is_whitespace() => " ",
        _ => return None,
    })
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl Cursor {
    pub fn new(text: &str, origin: &str) -> Parsed<Self> {
        if text.len() > MAX_BYTES {
            let message = format!("{origin} is over the limit of {} KiB", MAX_BYTES >> 10);
            return Err(
                Diagnostic::new(message).hint("a spec is a few lines, such as `n : 1..100`")
            );
        }
        let mut bytes = Vec::with_capacity(text.len());
        let mut raised = false;
        for (offset, c) in text.char_indices() {
            let digit = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|superscript| superscript == c);
            if !std::mem::replace(&mut raised, digit.is_some()) && raised {
                bytes.push((b'^', offset));
            }
            let c = digit.map_or(c, |digit| char::from(b'0' + digit as u8));
            match plain(c) {
                Some(plain) => bytes.extend(plain.bytes().map(|byte| (byte, offset))),
                None => bytes.push((if c.is_ascii() { c as u8 } else { 0xff }, offset)),
            }
        }
        let source = Arc::new(SpecText { origin: origin.to_owned(), text: text.to_owned() });
        Ok(Self { source, bytes, position: 0, comments: BTreeMap::new() })
    }

    /// The byte so far ahead, blank or not.
    pub fn ahead(&self, distance: usize) -> Option<u8> {
        self.bytes.get(self.position + distance).map(|(byte, _)| *byte)
    }

    fn offset(&self, position: usize) -> usize {
        self.bytes.get(position).map_or(self.source.text.len(), |(_, offset)| *offset)
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> String {
        let mut taken = String::new();
        while let Some(byte) = self.ahead(0).filter(|byte| wanted(*byte)) {
            taken.push(byte.into());
            self.position += 1;
        }
        taken
    }

    /// The next byte after blanks and a comment.
    pub fn peek(&mut self) -> Option<u8> {
        self.take_while(|byte| byte == b' ');
        if self.ahead(0) == Some(b'/') && self.ahead(1) == Some(b'/') {
            let start = self.offset(self.position);
            self.take_while(|byte| byte != b'\n');
            self.comments.insert(start, self.offset(self.position));
        }
        self.ahead(0)
    }

    /// The texts of the `// unread:` comments.
    pub fn unread(&self) -> Vec<String> {
        let texts = self.comments.iter().filter_map(|(start, end)| {
            let text = self.source.text[*start..*end].trim_start_matches('/').trim();
            let (mark, rest) = text.split_at_checked("unread:".len())?;
            mark.eq_ignore_ascii_case("unread:").then(|| rest.trim().to_owned())
        });
        texts.collect()
    }

    /// The comments that come right after a number, a name or a bracket.
    pub fn comments_after_values(&self) -> impl Iterator<Item = Range<usize>> {
        self.comments.iter().map(|(start, end)| *start..*end).filter(|span| {
            let before = self.source.text[..span.start].rsplit('\n').next().unwrap_or("");
            before.trim_end().ends_with(|c: char| c.is_alphanumeric() || ")]".contains(c))
        })
    }

    /// The offset in the source of what comes next.
    pub fn start(&mut self) -> usize {
        self.peek();
        self.offset(self.position)
    }

    /// From `start` to the end of what has been taken, less blanks and a comment.
    pub fn since(&self, start: usize) -> Range<usize> {
        let taken = &self.source.text[start..self.offset(self.position).max(start)];
        start..start + taken.split("//").next().unwrap_or(taken).trim_end().len()
    }

    pub fn text(&self, span: &Range<usize>) -> &str {
        &self.source.text[span.clone()]
    }

    pub fn sees(&mut self, sign: &str) -> bool {
        self.peek();
        let whole = !sign.bytes().all(is_word) || !self.ahead(sign.len()).is_some_and(is_word);
        whole && sign.bytes().enumerate().all(|(index, byte)| self.ahead(index) == Some(byte))
    }

    /// Takes a sign or a whole word if it comes next.
    pub fn eat(&mut self, sign: &str) -> bool {
        let seen = self.sees(sign);
        self.position += if seen { sign.len() } else { 0 };
        seen
    }

    /// Whether `test` passes on what comes next, none of which is taken.
    pub fn foresees(&mut self, test: impl FnOnce(&mut Self) -> bool) -> bool {
        let position = self.position;
        let seen = test(self);
        self.position = position;
        seen
    }

    /// The text between the quotes that come next. A backslash stays, and lets a quote pass.
    pub fn quoted(&mut self, hint: &str) -> Parsed<String> {
        let Some(quote @ (b'"' | b'\'')) = self.peek() else {
            return Err(self.expected("quotes").hint(hint));
        };
        self.position += 1;
        let mut text = String::new();
        while let Some(byte) = self.ahead(0).filter(|byte| (b' '..=b'~').contains(byte)) {
            let backslashes = text.bytes().rev().take_while(|byte| *byte == b'\\').count();
            if byte == quote && backslashes % 2 == 0 {
                break;
            }
            text.push(byte.into());
            self.position += 1;
        }
        self.expect(&char::from(quote).to_string(), hint)?;
        Ok(text)
    }

    pub fn expect(&mut self, sign: &str, hint: &str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`")).hint(hint)) }
    }

    pub fn at_line_end(&mut self) -> bool {
        matches!(self.peek(), None | Some(b'\n'))
    }

    /// Skips blank lines; false at the end of the text.
    pub fn next_line(&mut self) -> bool {
        while self.eat("\n") {}
        self.peek().is_some()
    }

    pub fn name(&mut self) -> Option<(String, Range<usize>)> {
        let start = self.start();
        self.peek().filter(|byte| is_word(*byte) && !byte.is_ascii_digit())?;
        Some((self.take_while(is_word), self.since(start)))
    }

    /// A number such as `1_000`, `1.5e6` or `0.25`, less its point, and its decimals. A digit comes
    /// next. `1e-6` is one number only with `negative_powers`, as `e` can be a variable.
    pub fn number(&mut self, negative_powers: bool) -> Parsed<(i128, u32)> {
        let start = self.start();
        let digit = |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_digit());
        let digits = self.take_while(|byte| byte.is_ascii_digit() || byte == b'_');
        let (mut fraction, mut exponent) = (String::new(), Some(0));
        if self.ahead(0) == Some(b'.') && digit(self.ahead(1)) {
            self.position += 1;
            fraction = self.take_while(|byte| byte.is_ascii_digit());
        }
        let is_negative = negative_powers && self.ahead(1) == Some(b'-');
        let signed = usize::from(is_negative || self.ahead(1) == Some(b'+'));
        if matches!(self.ahead(0), Some(b'e' | b'E')) && digit(self.ahead(1 + signed)) {
            self.position += 1 + signed;
            let size = self.take_while(|byte| byte.is_ascii_digit()).parse::<u16>().ok();
            exponent = size.map(|size| i64::from(size) * if is_negative { -1 } else { 1 });
        }
        let number = exponent.map(|it| it - fraction.len() as i64).and_then(|power| {
            let digits = (digits.replace('_', "") + &fraction).parse::<i128>().ok()?;
            let value = digits.checked_mul(10_i128.checked_pow(power.max(0) as u32)?)?;
            Some((value, (-power).max(0) as u32)).filter(|(_, decimals)| *decimals <= MAX_DECIMALS)
        });
        number.ok_or_else(|| {
            let hint = "describe a huge number as a string of digits: `s[1..100] : [0-9]`";
            self.error(&self.since(start), "this number is too large").hint(hint)
        })
    }

    pub fn error(&self, span: &Range<usize>, message: impl Into<String>) -> Diagnostic {
        self.source.error(span, message)
    }

    /// An error at whatever comes next.
    pub fn expected(&mut self, wanted: &str) -> Diagnostic {
        let start = self.start();
        if self.at_line_end() {
            return self.error(&(start..start), format!("expected {wanted}, but the line ends"));
        }
        let letters = (0..30).take_while(|ahead| self.ahead(*ahead).is_some_and(is_word)).count();
        let first = self.source.text[start..].chars().next().unwrap_or(' ');
        let span = start..self.offset(self.position + letters).max(start + first.len_utf8());
        let mut found = format!("`{}`", crate::text::printable(self.text(&span).as_bytes()));
        if !first.is_ascii() {
            found += &format!(" (U+{:04X}, which is not ASCII)", first as u32);
        } else if first == '#' {
            found += " (comments start with `//`)";
        }
        self.error(&span, format!("expected {wanted}, found {found}"))
    }
}
