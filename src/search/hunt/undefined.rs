//! Undefined behaviour: sanitized builds with poisoned locals, on the inputs that reached new code
//! and on some at the limits.

use std::ops::Range;
use std::sync::LazyLock;
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use regex::bytes::Regex;

use super::means::HuntMeans;
use super::stage::Stage;
use super::turn::{HuntStream, Turn, TurnEnd};
use crate::judge::{
    Abandoned, Blame, BuiltVariant, Execution, Judge, Opinion, PreparedInput, lock,
};
use crate::language::Built;
use crate::search::finding::Finding;
use crate::search::position::{Position, Shard};
use crate::search::runner::has_passed;
use crate::search::shrinker::{PATIENCE, shrink_input};
use crate::space::mutate::Band;
use crate::text;
use crate::verdict::Verdict;

/// The inputs that are tried once all valid ones have been compared.
const AFTER_EXHAUSTION: u64 = 100;

/// A sanitizer also stops a program for needing more stack or memory, which it causes itself.
static REPORT: LazyLock<Regex> = LazyLock::new(|| {
    let faults = "(?:heap|stack|global|container|dynamic-stack)-(?:buffer|use|over)[a-z-]*|SEGV|FPE|\
        attempting [a-z-]+|[a-z]+-param-overlap|negative-size-param|unknown-crash";
    let pattern =
        format!(r"runtime error: (.*)|AddressSanitizer: ({faults})|/c\+\+/.*(Assertion .* failed)");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub struct Undefined<'m> {
    means: &'m HuntMeans<'m>,
    ranks: Range<u64>,
    novel_tried: usize,
}

/// A variant's sanitized build.
struct SanitizedVariant<'m> {
    judge: &'m Judge<'m>,
    variant: usize,
    built: BuiltVariant<'m>,
}

impl<'m> Undefined<'m> {
    pub fn new(means: &'m HuntMeans<'m>, count: u64) -> Self {
        let count = count.saturating_add(means.seeds.len() as u64);
        Self { means, ranks: 0..count, novel_tried: 0 }
    }

    fn input(&mut self, rank: u64) -> Result<Option<PreparedInput>> {
        let means = self.means;
        let Some(rank) = rank.checked_sub(means.seeds.len() as u64) else {
            return Ok(Some(means.seeds[rank as usize].clone()));
        };
        let (round, turn) = (rank / 8, rank % 8);
        if let Some(novel) =
            lock(&means.novel).get(self.novel_tried).filter(|_| turn > 2 || means.mutator.is_none())
        {
            self.novel_tried += 1;
            return Ok(Some(novel.clone()));
        }
        let band = [Band::Tiny, Band::Large, Band::Medium, Band::Small]
            [turn as usize % 4 * usize::from(turn < 4)];
        let composed = means.composed(band, means.seed_for(Stage::Undefined, turn), round);
        composed.map(|it| it.prepared(means.judge)).transpose()
    }
}

impl HuntStream for Undefined<'_> {
    fn is_waiting(&self) -> bool {
        self.means.instrumented.sanitized.get().is_none()
    }

    fn take_turn(&mut self, turn: &mut Turn) -> Result<TurnEnd> {
        let (means, judge) = (self.means, self.means.judge);
        let mut checked = SanitizedVariant::all(means);
        if checked.is_empty() {
            turn.report.note = Some("no C or C++ solution to check".to_owned());
        }
        if means.is_exhausted.get().is_some() {
            self.ranks.end = self.ranks.end.min(AFTER_EXHAUSTION);
        }
        loop {
            checked.retain(|it| turn.search.booked.roster.is_open(Blame::Variant(it.variant)));
            if checked.is_empty() || self.ranks.is_empty() {
                return Ok(TurnEnd::Done);
            }
            let mut inputs = Vec::new();
            let shard = turn.search.rules.shard.unwrap_or(Shard::WHOLE);
            for rank in self.ranks.by_ref().take(judge.engine.options.jobs).collect::<Vec<_>>() {
                let is_ours = shard.owner(Position { size: 0, rank }, 1) as u64 + 1 == shard.index;
                inputs.extend(self.input(rank)?.filter(|_| is_ours).map(|input| (rank, input)));
            }
            let mut validity = turn.validity(inputs.iter().map(|(_, input)| input))?.into_iter();
            inputs.retain(|_| validity.next() == Some(true));
            match checked.iter().try_for_each(|it| it.search(&inputs, turn)) {
                Err(error) if error.is::<Abandoned>() => {}
                searched => turn.report.unchecked += searched.map(|()| inputs.len() as u64)?,
            }
            if turn.is_over() {
                return Ok(TurnEnd::More);
            } else if inputs.is_empty()
                && means.mutator.is_none()
                && self.ranks.start > lock(&means.novel).len() as u64 + AFTER_EXHAUSTION
            {
                return Ok(TurnEnd::Done);
            }
        }
    }
}

impl<'m> SanitizedVariant<'m> {
    fn all(means: &HuntMeans<'m>) -> Vec<Self> {
        let (judge, sanitized) = (means.judge, means.instrumented.sanitized.get());
        let checked = sanitized.into_iter().flatten().map(|(variant, program)| {
            let BuiltVariant { variant: own, limits, .. } = judge.variants[*variant];
            let built = BuiltVariant { variant: own, built: Built::Ready(program.clone()), limits };
            Self { judge, variant: *variant, built }
        });
        checked.collect()
    }

    /// Books a finding for the first of `inputs` that shows one, shrunk.
    fn search(&self, inputs: &[(u64, PreparedInput)], turn: &mut Turn) -> Result<()> {
        let stop = turn.deadlines.work;
        let examine = || inputs.par_iter().map(|(_, input)| self.examine(input, stop)).collect();
        let findings: Vec<_> = self.judge.engine.pool.install(examine);
        let mut first = None;
        for (finding, (rank, input)) in findings.into_iter().zip(inputs) {
            match finding {
                Err(error) if first.is_none() => return Err(error),
                finding => first = first.or(finding.ok().flatten().map(|it| (it, *rank, input))),
            }
        }
        let Some((mut smallest, rank, input)) = first else { return Ok(()) };
        let (size, end) = (smallest.size, turn.deadlines.last.or(Some(Instant::now() + PATIENCE)));
        let shrunk = shrink_input(self.judge, input, turn.search.rules.filter, |input| {
            anyhow::ensure!(!has_passed(end), Abandoned);
            let is_valid = turn.validity([&input].into_iter())?[0];
            let found = if is_valid { self.examine(&input, end)? } else { None };
            Ok(found.map(|found| smallest = Finding { shrunk_from: size, ..found }).is_some())
        });
        turn.search.add_finding(smallest);
        if let Some(discovery) = turn.search.booked.tally.discoveries.last_mut() {
            discovery.at = Position { size: turn.place << 48, rank };
        }
        shrunk.or_else(|error| if error.is::<Abandoned>() { Ok(()) } else { Err(error) })
    }

    /// An overflow on an input that breaks the spec's promise is nobody's fault.
    fn examine(&self, input: &PreparedInput, stop: Option<Instant>) -> Result<Option<Finding>> {
        let found = self.misbehaviour(input, stop)?;
        let is_valid = found.is_some() && self.judge.keeps_promise(input)?;
        Ok(found.filter(|_| is_valid))
    }

    fn misbehaviour(
        &self,
        input: &PreparedInput,
        stop: Option<Instant>,
    ) -> Result<Option<Finding>> {
        if !input.admitted[self.variant] {
            return Ok(None);
        }
        let run = |built| self.judge.fresh().execute_unless(built, input, &|| has_passed(stop));
        let checked = run(&self.built)?;
        if let Some(report) = REPORT.captures(&checked.stderr).filter(|_| checked.failure.is_some())
        {
            let what = report.iter().skip(1).flatten().next().map_or(&[][..], |it| it.as_bytes());
            return self.finding(input, Verdict::Re, &text::printable(what), &checked).map(Some);
        }
        let plain = &self.judge.variants[self.variant];
        let differ = |a: &Execution, b: &Execution| -> Result<bool> {
            let opinion = || self.judge.helpers.check(input, &a.output, &b.output);
            Ok(a.failure.is_none()
                && b.failure.is_none()
                && !a.output.same_bytes(&b.output)?
                && !matches!(opinion()?, Opinion::Accepted))
        };
        let ordinary = run(plain)?;
        if !differ(&ordinary, &checked)? {
            return Ok(None);
        }
        // A program that draws random numbers differs from itself too.
        for _ in 0..3 {
            if !ordinary.output.same_bytes(&run(plain)?.output)?
                || !checked.output.same_bytes(&run(&self.built)?.output)?
            {
                return Ok(None);
            }
        }
        let what = "the output changes when uninitialised memory is filled with a pattern";
        let mut finding = self.finding(input, Verdict::Wa, what, &checked)?;
        finding.actual = Some(checked.output.slice(0, crate::blob::SMALL)?.into());
        Ok(Some(finding))
    }

    fn finding(
        &self,
        input: &PreparedInput,
        verdict: Verdict,
        what: &str,
        run: &Execution,
    ) -> Result<Finding> {
        let (name, preview) = (self.built.name().to_owned(), self.judge.preview(input)?);
        let text = input.text.whole()?.into_owned();
        let mut finding = Finding::new(Blame::Variant(self.variant), Some(name), verdict, text);
        finding.size = self
            .judge
            .problem
            .spec
            .as_ref()
            .zip(input.parsed.as_ref())
            .map(|(spec, it)| spec.size(it));
        (finding.literal, finding.grids) = (preview.literal, preview.grids);
        finding.failure.reason = format!("undefined behaviour: {what}");
        // What follows the stack trace is a map of the sanitizer's own memory.
        finding.failure.stderr = text::printable(&run.stderr)
            .lines()
            .filter(|it| !it.starts_with("====="))
            .take(5)
            .collect::<Vec<_>>()
            .join("\n");
        finding.found_by = Some(Stage::Undefined.to_string());
        Ok(finding)
    }
}
