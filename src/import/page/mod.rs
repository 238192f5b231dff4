//! Reads a problem's page, as a browser's text, Markdown or HTML: its examples, its input and how
//! answers are judged. Nothing here touches a file.

mod cases;
mod draft;
mod examples;
mod markup;

use anyhow::{Result, bail};

pub use cases::ImportedCases;
pub use draft::{DraftedPage, FunctionHints, JudgingRules, Prototype};
pub use examples::convert;
use examples::{Attempted, PastedExample};
use markup::Line;
pub use markup::listings;

use crate::spec::Spec;

pub struct ProblemPage<'a> {
    origin: &'a str,
    lines: Vec<Line>,
    found: Vec<Attempted>,
}

impl<'a> ProblemPage<'a> {
    pub fn read(text: &str, origin: &'a str) -> Self {
        let lines = markup::plain(text);
        Self { origin, found: examples::find(&lines, origin), lines }
    }

    /// As [`Self::read`], for a new problem: there must be an example, if only a bare list of
    /// arguments.
    pub fn with_example(text: &str, origin: &'a str) -> Result<Self> {
        let mut page = Self::read(text, origin);
        if page.usable().next().is_some() {
            return Ok(page);
        }
        let whole = PastedExample::new(0, &page.lines, text.to_owned(), origin);
        match page.found.first() {
            _ if whole.arguments.is_ok() => {
                page.found = vec![Ok(PastedExample { is_literal: true, ..whole })]
            }
            Some(Err((line, reason))) => bail!("{origin}:{line}: {reason}"),
            Some(Ok(PastedExample { arguments: Err(error), .. })) => {
                return Err(error.clone().into());
            }
            _ => bail!(
                "found no example; paste one such as:\nInput: nums = [3,1,2], k = 2\nOutput: 3"
            ),
        }
        Ok(page)
    }

    fn usable(&self) -> impl Iterator<Item = &PastedExample> {
        let readable =
            self.found.iter().flatten().filter(|it| !it.is_literal || it.arguments.is_ok());
        let count =
            |it: &PastedExample| it.arguments.as_ref().ok().filter(|_| it.is_literal).map(Vec::len);
        let first = readable.clone().next().and_then(count);
        readable
            .filter(move |it| first.is_none() || count(it).is_none_or(|count| Some(count) == first))
    }

    /// How many arguments the examples have, if they are calls of a function.
    pub fn argument_count(&self) -> Option<usize> {
        let first = self.usable().next().filter(|_| self.usable().all(|it| it.is_literal))?;
        first.arguments.as_ref().ok().map(Vec::len)
    }

    pub fn draft(&self, hints: &FunctionHints) -> DraftedPage {
        draft::draft(&self.lines, self.usable(), hints)
    }

    pub fn cases(self, spec: Option<&Spec>) -> ImportedCases {
        ImportedCases::pasted(spec, self.found, self.origin)
    }

    /// As [`Self::cases`], for the spec that was drafted from this page.
    pub fn samples(mut self, spec: Option<&Spec>) -> ImportedCases {
        if spec.is_some_and(|spec| spec.call().is_some()) {
            self.found.iter_mut().flatten().for_each(|example| example.text = None);
        }
        // An input whose answer cannot be read is still worth keeping.
        let is_unreadable = |it: &&PastedExample| {
            spec.is_some_and(|spec| spec.call().is_some())
                && it.answer.is_some()
                && convert::example(spec, (*it).clone(), "").is_err()
        };
        let bare = self
            .usable()
            .filter(is_unreadable)
            .map(|it| PastedExample { answer: None, ..it.clone() });
        let bare: Vec<_> = bare.filter_map(|it| convert::example(spec, it, "").ok()).collect();
        let mut cases = self.cases(spec);
        cases.examples.extend(bare);
        let mut seen = std::collections::HashSet::new();
        cases.examples.retain(|it| seen.insert(it.input.clone()) || it.answer.is_some());
        cases
    }
}
