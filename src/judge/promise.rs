//! Whether an input keeps what the spec promises of its result, which only the variants can tell.
//!
//! A result outside the promise may as well be a bug, so one solution's word drops no input.

use anyhow::Result;

use super::execution::Execution;
use super::input::PreparedInput;
use super::setup::Judge;
use crate::language;
use crate::spec::is_wrapped;
use crate::workspace::Role;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PromiseStanding {
    Kept,
    /// The input is invalid.
    Broken,
    /// One result breaks it, and no other says anything against that or for it.
    Unknown,
}

/// What one variant that could be the reference says.
#[derive(Clone, Copy, PartialEq)]
enum Voice {
    Keeps,
    Breaks,
    /// It gave a breaking result wrapped around, or failed as an overflow may make it.
    Overflows,
}

fn standing(voices: &[Voice], are_brutes: bool, breaking: usize) -> PromiseStanding {
    let count = |wanted| voices.iter().filter(|voice| **voice == wanted).count();
    let (keeps, breaks) = (count(Voice::Keeps), count(Voice::Breaks));
    if breaks > keeps && (are_brutes || breaks > 1) || keeps == 0 && breaking > 1 {
        PromiseStanding::Broken
    } else if keeps == 0 {
        PromiseStanding::Unknown
    } else {
        PromiseStanding::Kept
    }
}

impl Judge<'_> {
    /// Tells the outputs that need a ruling even if all agree, as they may break the promise.
    pub fn may_break_promise(&self) -> impl Fn(&[u8]) -> bool {
        let promised = self.problem.spec.as_ref().and_then(|it| Some((it, it.promise.as_ref()?)));
        let reads_input = promised.is_some_and(|(spec, promise)| promise.reads_input(spec));
        move |output| {
            reads_input || promised.is_some_and(|(spec, it)| it.is_broken(spec, None, output))
        }
    }

    /// Whether the result of `run` breaks the promise.
    pub fn breaks_promise(&self, subject: &PreparedInput, run: &Execution) -> Result<bool> {
        let spec = self.problem.spec.as_ref().filter(|_| run.failure.is_none());
        let Some((spec, promise)) = spec.and_then(|it| Some((it, it.promise.as_ref()?))) else {
            return Ok(false);
        };
        let is_unread = subject.parsed.is_none() && promise.reads_input(spec);
        let read = is_unread.then(|| spec.read(subject.text.reader(), "an input")).transpose()?;
        Ok(promise.is_broken(spec, subject.parsed.as_ref().or(read.as_ref()), &run.output.whole()?))
    }

    /// The standing of an input on which these runs were made. An answer file vouches for it.
    pub fn standing(
        &self,
        subject: &PreparedInput,
        runs: &[Option<Execution>],
    ) -> Result<PromiseStanding> {
        let has_promise = self.problem.spec.as_ref().is_some_and(|spec| spec.promise.is_some());
        if !has_promise || subject.answer.is_some() {
            return Ok(PromiseStanding::Kept);
        }
        let (mut trusted, mut breaking) = (Vec::new(), Vec::new());
        for (built, run) in self.variants.iter().zip(runs) {
            let Some(run) = run.as_ref().filter(|_| built.role() != Role::KnownBad) else {
                continue;
            };
            let breaks = self.breaks_promise(subject, run)?;
            breaking.extend(breaks.then(|| run.output.whole()).transpose()?);
            trusted.push((built, run, breaks));
        }
        if breaking.is_empty() {
            return Ok(PromiseStanding::Kept);
        }
        let are_brutes = trusted
            .iter()
            .any(|(it, run, _)| it.role() == Role::BruteForce && run.failure.is_none());
        let mut voices = Vec::new();
        for (built, run, breaks) in trusted {
            let source = built.variant.source.as_ref().ok();
            let dialect = source.and_then(|it| language::of(&it.language).dialect());
            let is_exact = dialect.is_some_and(|it| it.has_big_integers());
            let output = run.output.whole()?;
            voices.push(match run.failure {
                _ if are_brutes && built.role() != Role::BruteForce => continue,
                _ if breaks => Voice::Breaks,
                Some(_) => Voice::Overflows,
                None if !is_exact && breaking.iter().any(|it| is_wrapped(&output, it)) => {
                    Voice::Overflows
                }
                None => Voice::Keeps,
            });
        }
        Ok(standing(&voices, are_brutes, breaking.len()))
    }

    /// Whether the validators accept an input that follows the spec, and it keeps the promise.
    pub fn is_valid(&self, subject: &PreparedInput) -> Result<bool> {
        Ok(self.helpers.refusal(subject)?.is_none() && self.keeps_promise(subject)?)
    }

    /// Whether the trusted variants, run anew, leave no doubt that the input keeps the promise.
    pub fn keeps_promise(&self, subject: &PreparedInput) -> Result<bool> {
        if self.problem.spec.as_ref().is_none_or(|spec| spec.promise.is_none()) {
            return Ok(true);
        }
        let runs = self.variants.iter().zip(&subject.admitted).map(|(built, admitted)| {
            let has_say = *admitted && built.program().is_some() && built.role() != Role::KnownBad;
            has_say.then(|| self.fresh().execute(built, subject)).transpose()
        });
        Ok(self.standing(subject, &runs.collect::<Result<Vec<_>>>()?)? == PromiseStanding::Kept)
    }
}

#[cfg(test)]
mod tests {
    use super::Voice::{Breaks, Keeps, Overflows};
    use super::*;

    #[test]
    fn one_solution_drops_no_input_and_excuses_no_difference() {
        assert_eq!(standing(&[Breaks], true, 1), PromiseStanding::Broken);
        assert_eq!(standing(&[Breaks, Breaks, Keeps], false, 2), PromiseStanding::Broken);
        assert_eq!(standing(&[Overflows], true, 2), PromiseStanding::Broken);
        assert_eq!(standing(&[Breaks], false, 1), PromiseStanding::Unknown);
        assert_eq!(standing(&[Breaks, Overflows], false, 1), PromiseStanding::Unknown);
        assert_eq!(standing(&[Overflows], true, 1), PromiseStanding::Unknown);
        assert_eq!(standing(&[Breaks, Keeps], false, 1), PromiseStanding::Kept);
        assert_eq!(standing(&[Keeps], true, 3), PromiseStanding::Kept);
    }
}
