//! How a variable's values, which are all kept as integers, are written.

use std::sync::Arc;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Spelling {
    #[default]
    Integer,
    /// By its ASCII code.
    Character,
    /// A real number, times ten to this power.
    Decimal(u32),
    /// `false` and `true`, as 0 and 1.
    Bool,
    /// Words, each with its code. A word has one code throughout a spec.
    Words(Arc<[(String, i64)]>),
}

#[inline]
pub fn push_integer(out: &mut Vec<u8>, value: i64) {
    match value {
        0..10 => out.push(b'0' + value as u8),
        _ => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
    }
}

pub fn push_escaped(out: &mut Vec<u8>, byte: u8) {
    match byte.is_ascii_graphic() && byte != b'\\' {
        true => out.push(byte),
        false => out.extend(format!("\\x{byte:02x}").bytes()),
    }
}

/// The character that is written as a backslash and then this.
pub fn unescaped(text: &[u8]) -> Option<u8> {
    let [b'x', high, low] = text else { return None };
    Some((char::from(*high).to_digit(16)? * 16 + char::from(*low).to_digit(16)?) as u8)
}

/// A real number with no more than `decimals` decimals, other than zeros.
fn decimal(text: &str, decimals: u32) -> Option<i64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    let (fraction, width) = (fraction.trim_end_matches('0'), decimals as usize);
    (has_digit && fraction.len() <= width && fraction.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| format!("{whole}{fraction:0<width$}").parse().ok())?
}

impl Spelling {
    pub fn decimals(&self) -> u32 {
        if let Self::Decimal(decimals) = self { *decimals } else { 0 }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Integer | Self::Decimal(_))
    }

    /// Appends a value.
    #[inline]
    pub fn push(&self, out: &mut Vec<u8>, value: i64) {
        match self {
            Self::Integer | Self::Decimal(0) => push_integer(out, value),
            Self::Character => out.push(value as u8),
            Self::Decimal(decimals) => {
                let (unit, width) = (10_u64.pow(*decimals), *decimals as usize);
                let (sign, size) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
                out.extend(format!("{sign}{}.{:0width$}", size / unit, size % unit).bytes());
            }
            Self::Bool => out.extend_from_slice(if value == 0 { b"false" } else { b"true" }),
            Self::Words(words) => {
                let word = words.iter().find(|(_, code)| *code == value);
                out.extend(word.into_iter().flat_map(|(word, _)| word.bytes()));
            }
        }
    }

    pub fn text(&self, value: i64) -> String {
        let mut bytes = Vec::new();
        self.push(&mut bytes, value);
        crate::text::printable(&bytes)
    }

    /// The value that is written so.
    pub fn parse(&self, text: &str) -> Option<i64> {
        match self {
            Self::Integer => text.parse().ok(),
            Self::Character => (text.len() == 1).then(|| text.as_bytes()[0].into()),
            Self::Decimal(decimals) => decimal(text, *decimals),
            Self::Bool => text.to_lowercase().parse::<bool>().ok().map(i64::from),
            Self::Words(words) => words.iter().find(|(word, _)| word == text).map(|it| it.1),
        }
    }

    /// What a value must be, for a message.
    pub fn wanted(&self) -> String {
        match self {
            Self::Integer => "a 64-bit integer".to_owned(),
            Self::Character => "one character".to_owned(),
            Self::Decimal(decimals) => format!("a number with at most {decimals} decimals"),
            Self::Bool => "`true` or `false`".to_owned(),
            Self::Words(words) => {
                let words: Vec<_> = words.iter().map(|(word, _)| format!("`{word}`")).collect();
                format!("one of {}", words.join(", "))
            }
        }
    }
}
