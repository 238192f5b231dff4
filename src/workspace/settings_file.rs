//! A TOML file of settings, and errors that point into it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::de::DeserializeOwned;

use crate::diagnostic::{Diagnostic, nearest};
use crate::text;

pub struct SettingsFile {
    /// The folder that its paths are relative to.
    pub dir: PathBuf,
    pub origin: String,
    text: String,
}

impl SettingsFile {
    /// A missing file reads as an empty one.
    pub fn read(dir: &Path, name: &str) -> Result<Self> {
        let path = dir.join(name);
        let text = if path.symlink_metadata().is_ok() { text::read(&path)? } else { String::new() };
        Ok(Self { dir: dir.to_owned(), origin: text::shown(&path), text })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        toml::from_str(&self.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let message = text::printable(error.message().as_bytes());
            // serde words these as: unknown field `a`, expected one of `b`, `c`
            let mut quoted = message.split('`').skip(1).step_by(2);
            let (word, known): (_, Vec<&str>) =
                (quoted.next().unwrap_or_default(), quoted.collect());
            let what = match message.split(" `").next() {
                Some("unknown field") => "key",
                Some("unknown variant") => "value",
                _ => return self.malformed(span, &message),
            };
            let hint = match nearest(word, known.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("the {what}s here are: {}", known.join(", ")),
            };
            self.error(span, format!("unknown {what} `{word}`"), hint)
        })
    }

    fn malformed(&self, span: Range<usize>, message: &str) -> Diagnostic {
        let before = self.text.get(..span.start).unwrap_or_default();
        let line = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
        let whole = self.text[before.len() - line.len()..].lines().next().unwrap_or_default();
        let hint = if whole.contains(['\u{a0}', '\u{200b}', '“', '”', '‘', '’']) {
            "this line has a special space or curly quotes, as pasted text does; type it again"
        } else if whole.starts_with("```") {
            "remove the lines of backticks"
        } else if line.trim_start().starts_with('[') {
            "quote a name that holds `.`, `/` or `+`, as in [variants.\"a.cpp\"]"
        } else {
            "write numbers bare and text in quotes, as in time_limit = 2.5 or compare = \"lines\""
        };
        let message = message.replace("f64", "a number").replace("i64", "a whole number");
        self.error(span, message, hint)
    }

    pub fn error(
        &self,
        span: Range<usize>,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(message).at(&self.origin, &self.text, span, "").hint(hint)
    }

    /// The line, from 1, on which `span` starts.
    pub fn line(&self, span: Range<usize>) -> usize {
        1 + self.text.bytes().take(span.start).filter(|byte| *byte == b'\n').count()
    }
}
