//! One input, checked and ready to be given to programs.

use std::fs::File;
use std::io::ErrorKind;
use std::sync::Arc;

use anyhow::{Context, Error, Result};

use super::built::BuiltVariant;
use crate::blob::{Blob, NO_ROOM};
use crate::compare::Layout;
use crate::language::Program;
use crate::spec::Input;
use crate::text;
use crate::workspace::{Case, MAX_CASE, Problem, Rules, Stored};

/// Larger inputs are validated as a stream, and reach programs as they were laid out.
const MAX_PARSED: u64 = 16 << 20;

#[derive(Clone)]
pub struct PreparedInput {
    pub text: Blob,
    /// What function-style variants read, where there are any.
    pub arguments: Option<Blob>,
    pub parsed: Option<Input>,
    pub answer: Option<Blob>,
    pub rules: Arc<Rules>,
    /// For each variant, whether the input is within its `small`.
    pub admitted: Vec<bool>,
}

impl PreparedInput {
    pub fn stdin_of(&self, program: &Program) -> &Blob {
        self.arguments.as_ref().filter(|_| program.is_function).unwrap_or(&self.text)
    }
}

/// How a stored input differs from what the spec would print for it.
pub enum Tidying {
    None,
    /// Its line breaks are elsewhere, and programs get it as it is.
    OtherLines,
    /// It has blank lines or spaces that programs do not get. This is the input with them.
    Blanks(Box<PreparedInput>),
}

/// Makes inputs ready for some variants of a problem.
#[derive(Clone, Copy)]
pub struct Preparer<'a> {
    pub problem: &'a Problem,
    pub variants: &'a [BuiltVariant<'a>],
}

impl Preparer<'_> {
    pub fn has_functions(&self) -> bool {
        self.variants.iter().any(BuiltVariant::is_function)
    }

    pub fn case(&self, case: &Case) -> Result<PreparedInput> {
        let as_is = case.rules.comparison.layout == Layout::Exact;
        let origin = text::shown(&case.input.path);
        let mut subject = self.read(load(&case.input, as_is)?, &origin, &case.rules)?;
        let keeps_spaces = as_is || case.rules.comparison.layout == Layout::Spaces;
        subject.answer =
            case.answer.as_ref().map(|answer| load(answer, keeps_spaces)).transpose()?;
        Ok(subject)
    }

    /// `subject` is what [`Self::case`] made of `case`.
    pub fn tidying(&self, case: &Case, subject: &PreparedInput) -> Result<Tidying> {
        let reads_text = |built: &BuiltVariant| built.program().is_some() && !built.is_function();
        let (Some(spec), Some(input)) = (&self.problem.spec, &subject.parsed) else {
            return Ok(Tidying::None);
        };
        if !self.variants.iter().any(reads_text) || case.rules.comparison.layout == Layout::Exact {
            return Ok(Tidying::None);
        }
        let (stored, mut printed) = (load(&case.input, false)?, Vec::new());
        spec.print(input, &mut printed);
        let text = stored.whole()?.into_owned();
        Ok(if text == printed || printed.strip_suffix(b"\n") == Some(&text) {
            Tidying::None
        } else if has_other_lines(&text, &printed) {
            Tidying::OtherLines
        } else {
            Tidying::Blanks(PreparedInput { text: stored, ..subject.clone() }.into())
        })
    }

    /// An input that is no stored case; errors call it `origin`.
    pub fn text(&self, text: Blob, origin: &str) -> Result<PreparedInput> {
        self.read(text, origin, &self.problem.rules)
    }

    /// An input that is known to follow the problem's spec.
    pub fn typed(&self, input: Input) -> Result<PreparedInput> {
        let spec = self.problem.spec.as_ref().context("no spec")?;
        let (mut text, mut arguments) = (Vec::new(), Vec::new());
        spec.print(&input, &mut text);
        let arguments = self.has_functions().then(|| {
            spec.print_arguments(&input, &mut arguments);
            arguments.into()
        });
        let admits = self.variants.iter().map(|built| {
            built.variant.small.as_ref().map_or(Ok(true), |small| small.holds(&input))
        });
        let admitted = admits.collect::<Result<_, _>>()?;
        let rules = Arc::clone(&self.problem.rules);
        Ok(PreparedInput {
            text: text.into(),
            arguments,
            parsed: Some(input),
            answer: None,
            rules,
            admitted,
        })
    }

    fn read(&self, text: Blob, origin: &str, rules: &Arc<Rules>) -> Result<PreparedInput> {
        let (mut admitted, mut arguments) = (vec![true; self.variants.len()], None);
        if let Some(spec) = &self.problem.spec {
            let as_is = rules.comparison.layout == Layout::Exact;
            let clean = if as_is { cleaned(&text)? } else { text.clone() };
            if text.len() <= MAX_PARSED {
                // Printing it again drops the blank lines and spaces that trip up line readers.
                let subject = self.typed(spec.read(clean.reader(), origin)?)?;
                let as_is = as_is || has_other_lines(&text.whole()?, &subject.text.whole()?);
                return Ok(PreparedInput {
                    text: if as_is { text } else { subject.text.clone() },
                    rules: Arc::clone(rules),
                    ..subject
                });
            }
            let smalls = self
                .variants
                .iter()
                .enumerate()
                .filter_map(|(index, built)| Some((index, built.variant.small.as_ref()?)));
            let (indices, conditions): (Vec<_>, Vec<_>) = smalls.unzip();
            let holding = if self.has_functions() {
                let mut file = tempfile::tempfile().context(NO_ROOM)?;
                let holding =
                    spec.stream_arguments(clean.reader(), origin, &conditions, &mut file)?;
                arguments = Some(Blob::from_file(file)?);
                holding
            } else {
                spec.validate(clean.reader(), origin, &conditions)?
            };
            for (index, holds) in indices.into_iter().zip(holding) {
                admitted[index] = holds;
            }
        }
        Ok(PreparedInput {
            text,
            arguments,
            parsed: None,
            answer: None,
            rules: Arc::clone(rules),
            admitted,
        })
    }
}

/// Whether two texts of the same tokens share them out differently among their lines.
fn has_other_lines(stored: &[u8], printed: &[u8]) -> bool {
    fn tokens_by_line(text: &[u8]) -> impl Iterator<Item = usize> {
        let tokens =
            |line: &[u8]| line.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()).count();
        text.split(|byte| *byte == b'\n').map(tokens).filter(|count| *count > 0)
    }
    stored.trim_ascii_end() != printed.trim_ascii_end()
        && !tokens_by_line(stored).eq(tokens_by_line(printed))
}

fn load(stored: &Stored, as_is: bool) -> Result<Blob> {
    let read = || -> Result<Blob> {
        let raw = match &stored.inline {
            Some(text) => text.as_bytes().into(),
            None => Blob::from_file(File::open(&stored.path)?)?,
        };
        anyhow::ensure!(
            raw.len() <= MAX_CASE,
            "it is over the limit of {} GiB; use a smaller case",
            MAX_CASE >> 30
        );
        if as_is { Ok(raw) } else { cleaned(&raw) }
    };
    read().with_context(|| format!("cannot read {}", text::shown(&stored.path)))
}

pub fn cleaned(raw: &Blob) -> Result<Blob> {
    if text::is_clean(raw.reader())? {
        return Ok(raw.clone());
    }
    Blob::written(raw, |mut to| text::clean(raw.reader(), &mut to)).map_err(|error| {
        let is_full = error.kind() == ErrorKind::StorageFull;
        if is_full { Error::new(error).context(NO_ROOM) } else { error.into() }
    })
}
