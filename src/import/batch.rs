//! Reads all the examples of one file, whatever kind it is.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::convert::{self, Example};
use super::{archive, statement};
use crate::spec::Spec;
use crate::text;
use crate::workspace::{self, Embedded};

/// The most text that is searched for examples.
const MAX_TEXT: usize = 64 << 20;

#[derive(Debug, Default)]
pub struct Batch {
    pub examples: Vec<Example>,
    /// The place of each block that was not taken, and the reason.
    pub unread: Vec<String>,
}

impl Batch {
    pub(super) fn add(&mut self, place: impl std::fmt::Display, example: Result<Example>) {
        match example {
            Ok(example) => self.examples.push(example),
            Err(reason) => self.unread.push(format!("{place}: {reason:#}")),
        }
    }
}

/// The examples in the file at `path`, or on standard input for `-`.
pub fn read_examples(spec: Option<&Spec>, path: &Path) -> Result<Batch> {
    let is_stdin = path == Path::new("-");
    let origin = if is_stdin { "standard input".to_owned() } else { text::shown(path) };
    let read = || -> io::Result<Vec<u8>> {
        let from: Box<dyn Read> =
            if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        from.take(archive::MAX_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().with_context(|| format!("cannot read {origin}"))?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        return archive::read(spec, &bytes, &origin, archive::MAX_BYTES);
    }
    ensure!(
        bytes.len() <= MAX_TEXT,
        "{origin} is over the limit of {} MiB of text",
        MAX_TEXT >> 20
    );
    let text = text::decode(&bytes, &origin)?;
    let is_cph = text.trim_start().starts_with('{')
        && text.contains("\"tests\"")
        && text.contains("\"input\"");
    if is_cph || path.extension().is_some_and(|extension| extension == "prob") {
        let mut batch = Batch::default();
        for (number, case) in (1..).zip(workspace::cph_cases(&text, &origin)?) {
            batch.add(format!("{origin}, test {number}"), from_cph(spec, &case));
        }
        return Ok(batch);
    }
    Ok(pasted(spec, &text, &origin))
}

fn from_cph(spec: Option<&Spec>, case: &Embedded) -> Result<Example> {
    let input = convert::plain_input(spec, case.input.as_bytes(), "its input")?;
    let answer = case.answer.as_ref().map(|answer| convert::typed_answer(spec, answer.as_bytes()));
    Ok(Example { name: None, input, answer })
}

/// The examples of a statement, a table or a leetgo file, which is a statement of the barest kind.
pub fn pasted(spec: Option<&Spec>, text: &str, origin: &str) -> Batch {
    let mut batch = Batch::default();
    for found in statement::examples(text, origin) {
        match found {
            Ok(mut block) => {
                // leetgo leaves `output:` empty for a test whose answer is not known.
                let is_empty = block.answer.take_if(|answer| answer.text.is_empty()).is_some();
                let place = format!("{origin}:{}", block.line);
                if spec.is_none() && block.answer.is_none() && !is_empty {
                    batch.unread.push(format!("{place}: no output follows this input"));
                } else {
                    batch.add(place, convert::example(spec, block, origin));
                }
            }
            Err((line, reason)) => batch.unread.push(format!("{origin}:{line}: {reason}")),
        }
    }
    batch
}
