//! One input, checked and ready to be given to programs.

use std::fs::File;
use std::io::ErrorKind;
use std::sync::Arc;

use anyhow::{Context, Error, Result};

use super::panel::Panel;
use crate::blob::{Blob, NO_ROOM};
use crate::compare::Layout;
use crate::spec::Input;
use crate::text;
use crate::workspace::{Case, Rules, Stored};

/// Larger inputs are validated as a stream, and reach programs as they were laid out.
const MAX_PARSED: u64 = 16 << 20;
const MAX_CASE: u64 = 4 << 30;

pub struct Subject {
    pub text: Blob,
    /// What function-style variants read, where there are any.
    pub arguments: Option<Blob>,
    pub parsed: Option<Input>,
    pub answer: Option<Blob>,
    pub rules: Arc<Rules>,
    /// For each member, whether the input is within its `small`.
    pub admitted: Vec<bool>,
}

impl Subject {
    pub fn of_case(panel: &Panel, case: &Case) -> Result<Self> {
        let as_is = case.rules.comparison.layout == Layout::Exact;
        let origin = text::shown(&case.input.path);
        let mut subject = Self::read(panel, load(&case.input, as_is)?, &origin, &case.rules)?;
        let keeps_spaces = as_is || case.rules.comparison.layout == Layout::Spaces;
        subject.answer =
            case.answer.as_ref().map(|answer| load(answer, keeps_spaces)).transpose()?;
        Ok(subject)
    }

    /// An input that is no stored case; errors call it `origin`.
    pub fn of_text(panel: &Panel, text: Blob, origin: &str) -> Result<Self> {
        Self::read(panel, text, origin, &panel.problem.rules)
    }

    /// An input that is known to follow the problem's spec.
    pub fn of_input(panel: &Panel, input: Input) -> Result<Self> {
        let spec = panel.problem.spec.as_ref().context("no spec")?;
        let (mut text, mut arguments) = (Vec::new(), Vec::new());
        spec.print(&input, &mut text);
        let arguments = panel.has_functions().then(|| {
            spec.print_arguments(&input, &mut arguments);
            arguments.into()
        });
        let admits = panel.members.iter().map(|member| {
            member.variant.small.as_ref().map_or(Ok(true), |small| small.holds(&input))
        });
        let admitted = admits.collect::<Result<_, _>>()?;
        let rules = Arc::clone(&panel.problem.rules);
        Ok(Self {
            text: text.into(),
            arguments,
            parsed: Some(input),
            answer: None,
            rules,
            admitted,
        })
    }

    fn read(panel: &Panel, text: Blob, origin: &str, rules: &Arc<Rules>) -> Result<Self> {
        let mut admitted = vec![true; panel.members.len()];
        if let Some(spec) = &panel.problem.spec {
            let as_is = rules.comparison.layout == Layout::Exact;
            let clean = if as_is { cleaned(&text)? } else { text.clone() };
            if text.len() <= MAX_PARSED || panel.has_functions() {
                // Printing it again drops the blank lines and spaces that trip up line readers.
                let subject = Self::of_input(panel, spec.read(clean.reader(), origin)?)?;
                return Ok(Self {
                    text: if as_is { text } else { subject.text.clone() },
                    rules: Arc::clone(rules),
                    ..subject
                });
            }
            let smalls = panel
                .members
                .iter()
                .enumerate()
                .filter_map(|(index, member)| Some((index, member.variant.small.as_ref()?)));
            let (indices, conditions): (Vec<_>, Vec<_>) = smalls.unzip();
            for (index, holds) in
                indices.into_iter().zip(spec.validate(clean.reader(), origin, &conditions)?)
            {
                admitted[index] = holds;
            }
        }
        Ok(Self {
            text,
            arguments: None,
            parsed: None,
            answer: None,
            rules: Arc::clone(rules),
            admitted,
        })
    }
}

impl Panel<'_> {
    pub(super) fn has_functions(&self) -> bool {
        self.members
            .iter()
            .any(|member| member.program().is_some_and(|program| program.is_function))
    }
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
