//! Turns a typed or pasted example into the text that is stored.

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::super::markup;
use super::labels::{self, Label};
use super::literal::LiteralReader;
use super::pasted::{PastedAnswer, PastedExample};
use crate::spec::{Call, CallOutput, Input, Spec, Type};
use crate::text;

/// Longer input than this was not typed, so it is tried as plain text before anything else.
const TYPED: usize = 1 << 20;

/// A case in the ordinary text form.
#[derive(Debug)]
pub struct Example {
    pub name: Option<String>,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

/// One example, as plain text or as literals, with or without an `Output:` part.
pub fn typed_input(spec: Option<&Spec>, bytes: &[u8], origin: &str) -> Result<Example> {
    let bytes = cleaned(bytes).with_context(|| format!("cannot read {origin}"))?;
    let as_text =
        || Ok(Example { name: None, input: plain_input(spec, &bytes, origin)?, answer: None });
    let Ok(text) = str::from_utf8(&bytes) else { return as_text() };
    if text.len() > TYPED && (spec.is_none() || !text.contains(['[', '{', '"'])) {
        return as_text();
    }
    let page = markup::plain(text);
    let segments = labels::segments(&page);
    let has = |labels: &[Label]| segments.iter().any(|segment| labels.contains(&segment.label));
    let is_labelled = has(&[Label::Input]) && has(&[Label::Output, Label::Expected]);
    let whole = || {
        let Some(spec) = spec else { return as_text() };
        example(
            Some(spec),
            PastedExample::new(0, &markup::lines(text), text.to_owned(), origin),
            origin,
        )
    };
    // An input may hold the word `input`, but hardly begin with it and go on to `output`.
    let opens_with_label = segments[0].lines.iter().all(|line| line.is_blank() || line.is_fence());
    let failure = match whole() {
        Ok(example) if !(is_labelled && opens_with_label) => return Ok(example),
        other => other.err(),
    };
    let mut found = super::find(&page, origin);
    let is_example = segments.len() > 1 || found.first().is_some_and(Result::is_ok);
    match (found.len(), found.pop().filter(|_| is_example)) {
        (1, Some(Ok(block))) => example(spec, block, origin),
        (1, Some(Err((line, reason)))) => bail!("{origin}:{line}: {reason}"),
        (count, Some(_)) if segments.len() > 1 || text.contains(['[', '{', '"']) => {
            bail!("{origin} holds {count} examples; `dissent import` takes several at once")
        }
        _ => failure.map_or_else(whole, Err),
    }
}

/// An answer as it is stored. For a function, any way to write its result becomes the usual one.
pub fn typed_answer(spec: Option<&Spec>, bytes: &[u8]) -> Vec<u8> {
    let bytes = cleaned(bytes).unwrap_or_else(|_| bytes.to_vec());
    let result = || {
        let (call, text) = (spec?.call()?, str::from_utf8(&bytes).ok()?);
        let mut reader = LiteralReader::new(text);
        let value = reader.value().ok().filter(|_| !reader.skip(true));
        result_text(call, value.as_ref(), text).filter(|_| !text.is_empty())
    };
    result().unwrap_or(bytes)
}

/// `bytes` as UTF-8 with `\n` after every line.
pub fn cleaned(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut cleaned = Vec::with_capacity(bytes.len() + 1);
    text::clean(bytes, &mut cleaned)?;
    if cleaned.last().is_some_and(|last| *last != b'\n') {
        cleaned.push(b'\n');
    }
    Ok(cleaned)
}

/// Input in the text form, checked and made canonical if there is a spec.
pub fn plain_input(spec: Option<&Spec>, bytes: &[u8], origin: &str) -> Result<Vec<u8>> {
    let bytes = cleaned(bytes)?;
    match spec {
        Some(spec) => Ok(printed(spec, &spec.read(&bytes[..], origin)?)),
        None => Ok(bytes),
    }
}

fn printed(spec: &Spec, input: &Input) -> Vec<u8> {
    let mut bytes = Vec::new();
    spec.print(input, &mut bytes);
    bytes
}

pub fn example(spec: Option<&Spec>, block: PastedExample, origin: &str) -> Result<Example> {
    let (input, is_literal) = match spec {
        Some(spec) => input(spec, &block, origin)?,
        None => {
            let is_named = block.has_names();
            let text = block.text.filter(|_| !is_named);
            let needs = "literals need an input.spec; `dissent new NAME --example FILE` drafts one";
            (text.context(needs)?.into_bytes(), false)
        }
    };
    let answer = block.answer.map(|given| answer(spec, given, is_literal)).transpose()?;
    Ok(Example { name: None, input, answer })
}

/// The block's input, and whether it was read as literals.
fn input(spec: &Spec, block: &PastedExample, origin: &str) -> Result<(Vec<u8>, bool)> {
    let from_literals = (block.arguments.as_ref().map_err(Clone::clone))
        .and_then(|arguments| spec.input_from_literals(arguments))
        .map(|input| (printed(spec, &input), true));
    let Some(text) = &block.text else { return Ok(from_literals?) };
    let whole_file = block.line == 0;
    let from_text =
        plain_input(Some(spec), text.as_bytes(), if whole_file { origin } else { "its input" });
    match (from_text, from_literals) {
        (Ok(plain), Ok(literal)) => {
            // Both can be right: `[]` is also a string of brackets, and `2\n3` is also `2 3`.
            let mut arguments = block.arguments.iter().flatten();
            let is_marked = arguments.any(|(name, value)| name.is_some() || value.is_string());
            let same_lines =
                plain.trim_ascii().split(|c| *c == b'\n').count() == text.trim().lines().count();
            Ok(if same_lines && !is_marked { (plain, false) } else { literal })
        }
        (Ok(plain), Err(_)) => Ok((plain, false)),
        (Err(_), Ok(literal)) => Ok(literal),
        (Err(_), Err(error)) if block.is_literal => Err(error.into()),
        (Err(error), Err(_)) => Err(error),
    }
}

fn answer(spec: Option<&Spec>, answer: PastedAnswer, is_literal: bool) -> Result<Vec<u8>> {
    let Some(call) = spec.and_then(Spec::call) else {
        let is_alone = answer.text.lines().count() == 1;
        return match answer.value {
            Ok(value) if is_literal && (value.is_array() || is_alone && !value.is_f64()) => {
                Ok(format!("{value}\n").into_bytes())
            }
            _ if answer.text.is_empty() && !answer.may_be_empty => bail!("the output is missing"),
            _ => Ok(answer.text.into_bytes()),
        };
    };
    let stored = result_text(call, answer.value.as_ref().ok(), &answer.text);
    stored.ok_or_else(|| match answer.value {
        Ok(value) => anyhow!("the output {value} is not of the type that the `call` line returns"),
        Err(error) => error.into(),
    })
}

/// The stored form of a function's result, which reads as `value` or is the bare `text`.
fn result_text(call: &Call, value: Option<&Value>, text: &str) -> Option<Vec<u8>> {
    if let Some(stored) = call.fit_notation(text) {
        return Some(format!("{stored}\n").into_bytes());
    }
    let bare = text.trim();
    let may_be_bare = call.result() == Some(&Type::String)
        && !matches!(call.output, CallOutput::Prefix(_))
        && bare.lines().count() == 1
        && !bare.starts_with(['"', '“']);
    let value = match value.and_then(|value| call.fit_output(value)) {
        Some(value) => value,
        None if may_be_bare => Value::from(bare),
        None => return None,
    };
    Some(format!("{value}\n").into_bytes())
}
