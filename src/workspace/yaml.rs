//! YAML files. Real ones stray from the format, so keys that do not bear on judging
//! are left unread.

use std::path::Path;

use anyhow::Result;
use serde_norway::Value;

use crate::diagnostic::Diagnostic;
use crate::text;

/// The parser refuses more than 128 levels, but only after time quadratic in their number.
const MAX_OPEN_BRACKETS: usize = 1000;

pub struct Yaml {
    pub root: Value,
    origin: String,
    text: String,
}

impl Yaml {
    /// A missing file reads as an empty one. `expand` rewrites the text first.
    pub fn read(path: &Path, expand: impl Fn(String) -> String) -> Result<Self> {
        let text = if path.exists() { expand(text::read(path)?) } else { String::new() };
        Self::parse(text, text::shown(path))
    }

    pub fn parse(text: String, origin: String) -> Result<Self> {
        if let Some(at) = too_deep(&text) {
            let error =
                Diagnostic::new("this is nested too deeply").at(&origin, &text, at..at + 1, "");
            return Err(error.hint("close these brackets").into());
        }
        let merged = |mut root: Value| root.apply_merge().map(|()| root);
        let root = serde_norway::from_str(&text).and_then(merged).map_err(|error| {
            let at = error.location().map_or(0, |location| location.index());
            Diagnostic::new(format!("this is not YAML: {error}")).at(&origin, &text, at..at + 1, "")
        })?;
        let yaml = Self { root, origin, text };
        if !yaml.root.is_mapping() && !yaml.root.is_null() {
            return Err(yaml.error("", "this is not a map", "write `key: value` lines").into());
        }
        Ok(yaml)
    }

    /// An error at the first mention of `word` outside a comment.
    pub fn error(&self, word: &str, message: impl Into<String>, hint: &str) -> Diagnostic {
        let is_live = |&at: &usize| {
            !self.text[..at].rsplit('\n').next().is_some_and(|line| line.contains('#'))
        };
        let at = self.text.match_indices(word).map(|(at, _)| at).find(is_live).unwrap_or(0);
        Diagnostic::new(message).at(&self.origin, &self.text, at..at + word.len(), "").hint(hint)
    }
}

/// Where too many brackets are open at once. Those in the lines of a `|` block are only text.
fn too_deep(text: &str) -> Option<usize> {
    let (mut open, mut start, mut block) = (0_usize, 0, None);
    for line in text.split_inclusive('\n') {
        let indent = line.len() - line.trim_start().len();
        if block.is_none_or(|outer| indent <= outer) {
            let header = line.trim_end().trim_end_matches(['-', '+']);
            block = (open == 0 && header.ends_with(": |")).then_some(indent);
            for (at, byte) in line.bytes().enumerate() {
                match byte {
                    b'[' | b'{' if open == MAX_OPEN_BRACKETS => return Some(start + at),
                    b'[' | b'{' => open += 1,
                    b']' | b'}' => open = open.saturating_sub(1),
                    _ => {}
                }
            }
        }
        start += line.len();
    }
    None
}

/// A string, number or boolean as text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// A sequence, or a string of words with spaces between.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Sequence(items) => items.iter().filter_map(scalar).collect(),
        _ => scalar(value).unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
    }
}

/// The entries of a map; none of anything else.
pub fn entries(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    let pairs = value.as_mapping().into_iter().flatten();
    pairs.filter_map(|(key, value)| Some((scalar(key)?, value)))
}
