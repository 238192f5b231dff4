//! Whether two outputs say the same.

mod hints;
mod unordered;

use std::io::{self, BufRead};
use std::ops::Range;

use serde_json::Value;

use crate::blob::Blob;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Layout {
    #[default]
    Tokens,
    /// Line by line, ignoring trailing blanks and line ends.
    Lines,
    /// Tokens, with the same whitespace between them.
    Spaces,
    Exact,
    /// Strings and lists by their JSON structure.
    Structure,
}

/// Which lines of an output, or items of a result, may change places.
#[derive(Debug, Clone, Copy, PartialEq, Default, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    #[default]
    Fixed,
    /// The lines, or the items of the outer list.
    Any,
    /// What is within each of those, too.
    AnyNested,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Comparison {
    pub layout: Layout,
    pub order: Order,
    /// Whether a result lists those of a class's operations. They keep their order, and `order`
    /// applies to each.
    pub has_operations: bool,
    /// Where a result is or holds trees, how many lists lie around one. A tree's items keep their
    /// order, which is its shape.
    pub tree_depth: Option<usize>,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Whether a tolerance also applies when both tokens are integers, as in ICPC packages.
    pub integers_as_floats: bool,
}

/// Where two outputs part: the bytes of the first differing token in each.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub expected: Range<u64>,
    pub actual: Range<u64>,
}

impl Difference {
    fn at_byte(offset: u64) -> Self {
        Self { expected: offset..offset + 1, actual: offset..offset + 1 }
    }
}

impl Comparison {
    /// `None` if the outputs say the same. Only [`Layout::Structure`] and a free [`Order`] hold
    /// them in memory.
    pub fn difference(&self, expected: &Blob, actual: &Blob) -> io::Result<Option<Difference>> {
        let Some(mismatch) = expected.mismatch(actual)? else { return Ok(None) };
        if self.order != Order::Fixed {
            let in_order = Self { order: Order::Fixed, ..*self }.difference(expected, actual)?;
            let is_same = in_order.is_none() || self.same_in_any_order(expected, actual)?;
            return Ok(in_order.filter(|_| !is_same));
        }
        match self.layout {
            Layout::Exact if self.ignore_case || self.has_tolerance() => {
                Self { layout: Layout::Spaces, ..*self }.token_difference(expected, actual)
            }
            Layout::Exact => Ok(Some(Difference::at_byte(mismatch))),
            Layout::Structure => {
                let by_tokens = self.token_difference(expected, actual)?;
                let Some(wanted) = json_values(expected) else { return Ok(by_tokens) };
                let same = json_values(actual).is_some_and(|got| self.same_lists(&wanted, &got));
                Ok((!same).then(|| by_tokens.unwrap_or(Difference::at_byte(mismatch))))
            }
            _ => self.token_difference(expected, actual),
        }
    }

    /// Each call of a function has a result of its own, and those keep their order.
    fn same_in_any_order(&self, expected: &Blob, actual: &Blob) -> io::Result<bool> {
        let wanted = (self.layout == Layout::Structure).then(|| json_values(expected)).flatten();
        let Some(wanted) = wanted else {
            return Ok(self.same_lines_in_any_order(&expected.whole()?, &actual.whole()?));
        };
        Ok(json_values(actual).is_some_and(|got| {
            wanted.len() == got.len()
                && wanted.iter().zip(&got).all(|(a, b)| self.same_value_in_any_order(a, b))
        }))
    }

    fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.is_some() || self.relative_tolerance.is_some()
    }

    fn token_difference(&self, expected: &Blob, actual: &Blob) -> io::Result<Option<Difference>> {
        let (mut wanted, mut got) =
            (TokenReader::new(expected, self), TokenReader::new(actual, self));
        loop {
            wanted.advance()?;
            got.advance()?;
            let at_end = wanted.word.is_empty() && got.word.is_empty();
            let same_word = wanted.word.same(&got.word)
                || (wanted.word.is_whole()
                    && got.word.is_whole()
                    && self.close(&wanted.word.head, &got.word.head));
            if !same_word {
                return Ok(Some(Difference { expected: wanted.place(), actual: got.place() }));
            }
            let gap_matters =
                self.layout == Layout::Spaces || (self.layout == Layout::Lines && !at_end);
            if gap_matters && !(wanted.line_ends == got.line_ends && wanted.gap.same(&got.gap)) {
                return Ok(Some(Difference { expected: wanted.gap.span, actual: got.gap.span }));
            }
            if at_end {
                return Ok(None);
            }
        }
    }

    /// Whether two different tokens are numbers within the tolerance.
    fn close(&self, expected: &[u8], actual: &[u8]) -> bool {
        let is_integer = |token: &[u8]| !token.iter().any(|byte| b".eE".contains(byte));
        if !self.has_tolerance()
            || (!self.integers_as_floats && is_integer(expected) && is_integer(actual))
        {
            return false;
        }
        let (Some(wanted), Some(got)) = (number(expected), number(actual)) else { return false };
        let error = (wanted - got).abs();
        self.absolute_tolerance.is_some_and(|allowed| error <= allowed)
            || self.relative_tolerance.is_some_and(|allowed| error <= allowed * wanted.abs())
    }

    fn same_lists(&self, expected: &[Value], actual: &[Value]) -> bool {
        expected.len() == actual.len()
            && expected.iter().zip(actual).all(|pair| match pair {
                (Value::Array(wanted), Value::Array(got)) => self.same_lists(wanted, got),
                (Value::Number(wanted), Value::Number(got)) => {
                    wanted == got
                        || self.close(wanted.to_string().as_bytes(), got.to_string().as_bytes())
                }
                (Value::String(wanted), Value::String(got)) if self.ignore_case => {
                    wanted.eq_ignore_ascii_case(got)
                }
                (wanted, got) => wanted == got,
            })
    }
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|n| n.is_finite())
}

fn json_values(text: &Blob) -> Option<Vec<Value>> {
    serde_json::Deserializer::from_reader(text.reader()).into_iter().collect::<Result<_, _>>().ok()
}

/// A stretch of bytes in bounded memory: its beginning, and a digest of the rest.
#[derive(Default)]
struct BoundedBytes {
    span: Range<u64>,
    head: Vec<u8>,
    rest: Option<Box<blake3::Hasher>>,
}

impl BoundedBytes {
    const HEAD: usize = 4096;

    fn forget(&mut self) {
        self.head.clear();
        self.rest = None;
    }

    fn push(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(Self::HEAD - self.head.len()));
        self.head.extend_from_slice(head);
        if !rest.is_empty() {
            self.rest.get_or_insert_default().update(rest);
        }
    }

    fn is_empty(&self) -> bool {
        self.head.is_empty()
    }

    fn is_whole(&self) -> bool {
        self.rest.is_none()
    }

    fn same(&self, other: &Self) -> bool {
        let digest = |stretch: &Self| stretch.rest.as_ref().map(|rest| rest.finalize());
        self.head == other.head && digest(self) == digest(other)
    }
}

/// Reads text as pairs of a gap and the word after it. The word is empty only at the end.
struct TokenReader<'a> {
    reader: Box<dyn BufRead + 'a>,
    comparison: &'a Comparison,
    /// In [`Layout::Lines`], only what follows the last of the gap's `line_ends`.
    gap: BoundedBytes,
    line_ends: u64,
    word: BoundedBytes,
}

impl<'a> TokenReader<'a> {
    fn new(text: &'a Blob, comparison: &'a Comparison) -> Self {
        let (gap, word) = Default::default();
        Self { reader: text.reader(), comparison, gap, line_ends: 0, word }
    }

    /// Where the word is. A missing one is placed right after the last, so that its line shows.
    fn place(&self) -> Range<u64> {
        let end = self.gap.span.start;
        if self.word.is_empty() { end..end } else { self.word.span.clone() }
    }

    fn advance(&mut self) -> io::Result<()> {
        self.gap.forget();
        self.word.forget();
        self.line_ends = 0;
        let start = self.word.span.end;
        let middle = start
            + take_run(&mut self.reader, true, |mut blanks| {
                if self.comparison.layout == Layout::Lines {
                    while let Some(end) = blanks.iter().position(|byte| *byte == b'\n') {
                        self.line_ends += 1;
                        self.gap.forget();
                        blanks = &blanks[end + 1..];
                    }
                }
                self.gap.push(blanks);
            })?;
        let end = middle
            + take_run(&mut self.reader, false, |letters| {
                if self.comparison.ignore_case && letters.iter().any(u8::is_ascii_uppercase) {
                    self.word.push(&letters.to_ascii_lowercase());
                } else {
                    self.word.push(letters);
                }
            })?;
        (self.gap.span, self.word.span) = (start..middle, middle..end);
        Ok(())
    }
}

/// Consumes a run of blanks, or of other bytes, piece by piece; returns its length.
fn take_run(
    reader: &mut dyn BufRead,
    blank: bool,
    mut piece: impl FnMut(&[u8]),
) -> io::Result<u64> {
    let mut total = 0;
    loop {
        let buffer = reader.fill_buf()?;
        let count =
            buffer.iter().take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r') == blank).count();
        piece(&buffer[..count]);
        let ended = count < buffer.len() || buffer.is_empty();
        reader.consume(count);
        total += count as u64;
        if ended {
            return Ok(total);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    pub fn same(comparison: Comparison, expected: &str, actual: &str) -> bool {
        let (expected, actual) = (expected.as_bytes().into(), actual.as_bytes().into());
        comparison.difference(&expected, &actual).unwrap().is_none()
    }

    fn by(layout: Layout) -> Comparison {
        Comparison { layout, ..Comparison::default() }
    }

    #[test]
    fn tolerance_covers_finite_decimals_only() {
        let loose = Comparison {
            absolute_tolerance: Some(1e-6),
            relative_tolerance: Some(1e-6),
            ..by(Layout::Tokens)
        };
        assert!(same(loose, "1.5 2", "1.5000001 2.0"));
        assert!(same(loose, "1e9", "1000000001"));
        for (expected, actual) in [
            ("1.5", "nan"),
            ("inf", "0"),
            ("1000000000", "1000000001"),
            ("1.5", "1.5x"),
            ("0.0", ""),
        ] {
            assert!(!same(loose, expected, actual), "{expected} {actual}");
        }
    }

    #[test]
    fn structure_ignores_spacing_outside_strings_only() {
        assert!(same(by(Layout::Structure), "[[1, 2], [3]]\n", "[[1,2],[3]]"));
        assert!(!same(by(Layout::Structure), "[[1],[2,3]]", "[[1,2],[3]]"));
        assert!(!same(by(Layout::Structure), "\"a b\"", "\"a  b\""));
        assert!(!same(by(Layout::Structure), "\"a b\"", "\"a\nb\""));
    }

    #[test]
    fn long_tokens_are_compared_to_their_end() {
        let long = "a".repeat(10_000);
        assert!(same(by(Layout::Tokens), &format!("{long}b"), &format!(" {long}b")));
        assert!(!same(by(Layout::Tokens), &format!("{long}b"), &format!("{long}c")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn streaming_matches_naive_twins(a in "[a \n\r]{0,5}", b in "[a \n\r]{0,5}") {
            let lines = |text: &str| text.trim_end().split('\n').map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
            prop_assert_eq!(same(by(Layout::Tokens), &a, &b), a.split_whitespace().eq(b.split_whitespace()));
            prop_assert_eq!(same(by(Layout::Lines), &a, &b), lines(&a) == lines(&b));
            prop_assert_eq!(same(by(Layout::Spaces), &a, &b), a == b);
        }
    }
}
