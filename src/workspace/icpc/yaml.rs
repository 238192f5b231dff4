//! A package's YAML files. Real ones stray from the format, so keys that do not bear on judging
//! are left unread.

use std::path::Path;

use anyhow::Result;
use serde_norway::Value;

use crate::diagnostic::Diagnostic;
use crate::text;

pub struct Yaml {
    pub root: Value,
    origin: String,
    text: String,
}

impl Yaml {
    /// A missing file reads as an empty one. `expand` rewrites the text first.
    pub fn read(path: &Path, expand: impl Fn(String) -> String) -> Result<Self> {
        let text = if path.exists() { expand(text::read(path)?) } else { String::new() };
        let origin = text::shown(path);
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
