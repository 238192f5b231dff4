//! Reads all the cases of one file, whatever kind it is.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::archive;
use super::page::convert::{self, Example};
use super::page::{ImportedCases, ProblemPage};
use crate::spec::Spec;
use crate::text;
use crate::workspace::{self, EmbeddedCase};

/// The most text that is searched for examples.
const MAX_TEXT: usize = 64 << 20;

pub struct ImportedFile {
    pub origin: String,
    content: FileContent,
}

enum FileContent {
    Zip(Vec<u8>),
    Cph(String),
    Page(String),
}

impl ImportedFile {
    /// The file at `path`, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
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
            return Ok(Self { origin, content: FileContent::Zip(bytes) });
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
        let is_cph = is_cph || path.extension().is_some_and(|extension| extension == "prob");
        Ok(Self {
            origin,
            content: if is_cph { FileContent::Cph(text) } else { FileContent::Page(text) },
        })
    }

    /// Its text, unless it holds only cases.
    pub fn page(&self) -> Option<&str> {
        if let FileContent::Page(text) = &self.content { Some(text) } else { None }
    }

    pub fn cases(&self, spec: Option<&Spec>) -> Result<ImportedCases> {
        let origin = &self.origin;
        match &self.content {
            FileContent::Zip(bytes) => archive::read(spec, bytes, origin, archive::MAX_BYTES),
            FileContent::Page(text) => Ok(ProblemPage::read(text, origin).cases(spec)),
            FileContent::Cph(text) => {
                let mut cases = ImportedCases::default();
                for (number, case) in (1..).zip(workspace::cph_cases(text, origin)?) {
                    cases.add(format!("{origin}, test {number}"), from_cph(spec, &case));
                }
                Ok(cases)
            }
        }
    }
}

fn from_cph(spec: Option<&Spec>, case: &EmbeddedCase) -> Result<Example> {
    let input = convert::plain_input(spec, case.input.as_bytes(), "its input")?;
    let answer = case.answer.as_ref().map(|answer| convert::typed_answer(spec, answer.as_bytes()));
    Ok(Example { name: None, input, answer })
}
