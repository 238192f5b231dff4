//! A function's results: the usual form of those that drivers leave unfinished, and the promises
//! that a spec makes of them.

use std::borrow::Cow;

use serde_json::Value;

use super::nodes::NodeTable;
use super::{Condition, Input, NodeClass, Spec};

/// Starts an output that is wrong whatever the answer is. The reason follows.
pub const FLAWED: &str = "invalid result: ";

/// One result of a driver, with its line end, as answer files have it.
///
/// `@prefix K VALUE` is the first `K` items of a value. `@CLASS GIVEN ROOT FIELDS...` is a table of
/// nodes, of which the first `GIVEN` were the argument's.
pub fn usual_form(result: &[u8]) -> Cow<'_, [u8]> {
    let Some(unfinished) = result.strip_prefix(b"@") else { return result.into() };
    let text = String::from_utf8_lossy(unfinished);
    let finished = text.split_once(' ').and_then(|(form, rest)| match form {
        "prefix" => prefix(rest),
        _ => nodes(form, rest).map(|text| text.map_err(str::to_owned)),
    });
    let finished = finished.unwrap_or_else(|| Err("it was cut short".to_owned()));
    (finished.unwrap_or_else(|flaw| format!("{FLAWED}{flaw}")) + "\n").into_bytes().into()
}

fn prefix(text: &str) -> Option<Result<String, String>> {
    let (count, whole) = text.split_once(' ')?;
    let count_within = |length: usize| {
        let within = count.parse().ok().filter(|count| *count <= length);
        within.ok_or(format!("it returned {count}, and the argument has the length {length}"))
    };
    let kept = match serde_json::from_str(whole).ok()? {
        Value::Array(items) => count_within(items.len()).map(|count| Value::from(&items[..count])),
        Value::String(text) => count_within(text.chars().count())
            .map(|count| text.chars().take(count).collect::<String>().into()),
        _ => return None,
    };
    Some(kept.map(|value| value.to_string()))
}

fn nodes(word: &str, text: &str) -> Option<Result<String, &'static str>> {
    let class = NodeClass::ALL.into_iter().find(|class| class.word() == word)?;
    let numbers = text.split_whitespace().map(|number| number.parse().ok());
    let numbers: Vec<i64> = numbers.collect::<Option<_>>()?;
    let [given, root, fields @ ..] = &numbers[..] else { return None };
    let (table, root) = (NodeTable::from_numbers(class, fields)?, usize::try_from(*root).ok());
    root.is_none_or(|root| root < table.len()).then(|| table.result_text(root, *given as usize))
}

/// The `where` lines that name `result`.
#[derive(Debug, Clone)]
pub struct Promise {
    /// After the spec's own variables it names the lengths along each axis, then the values.
    pub(super) condition: Condition,
    pub(super) axes: usize,
    pub(super) decimals: u32,
}

impl Promise {
    /// As the spec has it.
    pub fn text(&self) -> String {
        let spans = self.condition.clauses.iter().map(|clause| clause.expr.span.clone());
        spans.map(|span| &self.condition.source()[span]).collect::<Vec<_>>().join(" and ")
    }

    /// Whether it names more than the result.
    pub fn reads_input(&self, spec: &Spec) -> bool {
        let mut named = self.condition.clauses.iter().flat_map(|clause| clause.expr.variables());
        named.any(|variable| variable < spec.variables.len())
    }

    /// Whether some result in `output` breaks it. One on which it cannot be evaluated breaks
    /// nothing: it is simply wrong. `input` is needed only if it [`Self::reads_input`].
    pub fn is_broken(&self, spec: &Spec, input: Option<&Input>, output: &[u8]) -> bool {
        output.trim_ascii().split(|byte| *byte == b'\n').enumerate().any(|(place, line)| {
            let test = input.and_then(|input| input.tests.get(place)).cloned();
            let (mut test, mut own) =
                (test.unwrap_or_else(|| spec.blank_test()), vec![Vec::new(); self.axes + 1]);
            let is_read = parsed(line).and_then(|it| self.flatten(&it, &mut own)).is_some();
            test.values.append(&mut own);
            is_read && matches!(self.condition.first_broken(&test), Ok(Some(_)))
        })
    }

    /// A number beyond 64 bits becomes the nearest within them.
    fn flatten(&self, value: &Value, levels: &mut [Vec<i64>]) -> Option<()> {
        match (value, levels) {
            (Value::Array(items), [lengths, inner @ ..]) if !inner.is_empty() => {
                lengths.push(items.len() as i64);
                items.iter().try_for_each(|item| self.flatten(item, inner))?;
            }
            (Value::String(text), [lengths, codes]) => {
                lengths.push(text.len() as i64);
                codes.extend(text.bytes().map(i64::from));
            }
            (Value::Bool(truth), [values]) => values.push((*truth).into()),
            (Value::Number(number), [values]) => {
                let scaled = (number.as_f64()? * 10_f64.powi(self.decimals as i32)).round();
                values
                    .push(number.as_i64().filter(|_| self.decimals == 0).unwrap_or(scaled as i64));
            }
            _ => return None,
        }
        Some(())
    }
}

/// JSON's parser refuses an integer that is too large for a double.
fn parsed(line: &[u8]) -> Option<Value> {
    const HUGE: usize = 300;
    serde_json::from_slice(line).ok().or_else(|| {
        let pieces = line.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        let cut: Vec<u8> = pieces.flat_map(|it| it.iter().copied().take(HUGE)).collect();
        serde_json::from_slice(&cut).ok()
    })
}

/// Whether `output` is `exact` with some of its integers wrapped around to 32 or 64 bits. A 0 or
/// a -1 does not count: it is what the usual stand-ins for infinity wrap to.
pub fn is_wrapped(output: &[u8], exact: &[u8]) -> bool {
    fn low_bits(number: &[u8]) -> Option<u32> {
        match number {
            [b'-', digits @ ..] => low_bits(digits).map(u32::wrapping_neg),
            digits => digits.iter().try_fold(0_u32, |sum, digit| {
                Some(sum.wrapping_mul(10).wrapping_add(char::from(*digit).to_digit(10)?))
            }),
        }
    }
    let is_numeral = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
    let [output, exact] = [output, exact].map(|text| {
        Vec::from_iter(
            text.trim_ascii().chunk_by(|a, b| is_numeral(b) == is_numeral(a) && *b != b'-'),
        )
    });
    let is_alike = |(a, b): (&&[u8], &&[u8])| {
        a == b
            || low_bits(a).is_some_and(|it| low_bits(b) == Some(it) && ![0, u32::MAX].contains(&it))
    };
    output.len() == exact.len() && output.iter().zip(&exact).all(is_alike)
}
