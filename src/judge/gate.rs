//! The runs of several variants on one input, with the ruling on them and its evidence.

use anyhow::Result;
use rayon::prelude::*;

use super::built::BuiltVariant;
use super::evidence::{Diff, Failure, Group, Preview};
use super::execution::{Execution, Opinion};
use super::hints::hint;
use super::input::PreparedInput;
use super::promise::PromiseStanding;
use super::ruling::{Criteria, Ruling, rule};
use super::setup::Judge;
use crate::blob::Blob;
use crate::compare::Comparison;
use crate::text;

const UNKNOWN_STANDING: &str = "where only one variant's result breaks the promise in input.spec \
    and the others may have overflowed, the input is not checked; a brute force in Python settles it";

pub struct Judgement<'a> {
    pub judge: &'a Judge<'a>,
    pub subject: &'a PreparedInput,
    /// One for each variant that ran.
    pub runs: Vec<Option<Execution>>,
    pub ruling: Ruling,
    /// Unless the input keeps the spec's promise, the ruling is on no runs, and blames nobody.
    pub standing: PromiseStanding,
}

impl<'a> Judgement<'a> {
    pub fn of_runs(
        judge: &'a Judge,
        subject: &'a PreparedInput,
        runs: Vec<Option<Execution>>,
    ) -> Result<Self> {
        let check =
            |reference: &Blob, output: &Blob| judge.helpers.check(subject, reference, output);
        Self::checked_by(judge, subject, runs, &check)
    }

    /// `check` stands in for the problem's checker or comparison.
    pub fn checked_by(
        judge: &'a Judge,
        subject: &'a PreparedInput,
        mut runs: Vec<Option<Execution>>,
        check: &dyn Fn(&Blob, &Blob) -> Result<Opinion>,
    ) -> Result<Self> {
        let criteria = Criteria {
            answer: subject.answer.as_ref(),
            check,
            is_checker: judge.helpers.checker.is_some(),
        };
        for (built, run) in judge.variants.iter().zip(&mut runs) {
            if let Some(run) = run.as_mut().filter(|_| built.is_function()) {
                judge.fail_if_flawed(subject, run)?;
            }
        }
        let standing = judge.standing(subject, &runs)?;
        if standing == PromiseStanding::Unknown {
            judge.engine.observer.notice(UNKNOWN_STANDING);
        }
        if standing != PromiseStanding::Kept {
            runs.fill(None);
        }
        let ruling = rule(&judge.roles(), &runs, &criteria)?;
        Ok(Self { judge, subject, runs, ruling, standing })
    }

    /// Has `run` called, in parallel, for each variant built that the input is small enough for.
    pub fn hold(
        judge: &'a Judge,
        subject: &'a PreparedInput,
        run: impl Fn(&BuiltVariant) -> Result<Option<Execution>> + Sync,
    ) -> Result<Self> {
        let variants = judge.variants.par_iter().zip(&subject.admitted).with_max_len(1);
        let runs = variants.map(|(built, admitted)| {
            if *admitted && built.program().is_some() { run(built) } else { Ok(None) }
        });
        let runs = judge.engine.pool.install(|| runs.collect::<Result<_>>())?;
        let judgement = Self::of_runs(judge, subject, runs)?;
        if judgement.standing == PromiseStanding::Broken {
            let notice =
                "nobody is judged on an input whose result breaks the promise in input.spec";
            judge.engine.observer.notice(notice);
        }
        Ok(judgement)
    }

    pub fn output(&self, index: usize) -> Option<&Blob> {
        self.runs[index].as_ref().map(|run| &run.output)
    }

    /// The answer file, or the output that stands in for one.
    pub fn expected(&self) -> Option<&Blob> {
        self.subject.answer.as_ref().or_else(|| self.output(self.ruling.reference?))
    }

    pub fn failure(&self, index: usize) -> Result<Failure> {
        let Some(run) = &self.runs[index] else { return Ok(Failure::default()) };
        let (reason, diff) = match (&self.ruling.opinions[index], self.expected()) {
            (Some(Opinion::Differs(at)), Some(expected)) => {
                (&run.reason, Some(Diff::new(expected, &run.output, at)?))
            }
            (Some(Opinion::Rejected(message)), Some(expected)) if run.interaction.is_none() => {
                (message, self.diff(expected, &run.output)?)
            }
            (Some(Opinion::Rejected(message)), _) => (message, None),
            _ => (&run.reason, None),
        };
        let transcript = run.interaction.as_ref().map(|(_, transcript)| transcript.clone());
        let differs = matches!(self.ruling.opinions[index], Some(Opinion::Differs(_)));
        let (problem, variant) = (self.judge.problem, self.judge.variants[index].variant);
        let hint = match self.judge.breaks_promise(self.subject, run)? {
            true => Some("its result breaks the promise in input.spec".to_owned()),
            false => hint(
                problem,
                &self.subject.rules,
                variant,
                run,
                self.expected().filter(|_| differs),
            )?,
        };
        let reasons: Vec<&str> =
            [reason].into_iter().filter(|it| !it.is_empty()).chain(&hint).map(|it| &**it).collect();
        Ok(Failure {
            reason: text::printable(reasons.join("; ").as_bytes()),
            diff,
            stderr: text::printable(&run.stderr),
            transcript,
        })
    }

    fn diff(&self, expected: &Blob, actual: &Blob) -> Result<Option<Diff>> {
        let comparison = if self.judge.helpers.checker.is_some() {
            Comparison::default()
        } else {
            self.subject.rules.comparison
        };
        Ok(comparison
            .difference(expected, actual)?
            .map(|at| Diff::new(expected, actual, &at))
            .transpose()?)
    }

    pub fn groups(&self, with_diffs: bool) -> Result<Vec<Group>> {
        let outputs: Vec<_> =
            self.ruling.groups.iter().filter_map(|group| self.output(group[0])).collect();
        let describe = |(group, output): (&Vec<usize>, &&Blob)| {
            let names = group
                .iter()
                .map(|index| self.judge.variants[*index].variant.name.clone())
                .collect();
            let diff = if with_diffs { self.diff(outputs[0], output)? } else { None };
            Ok(Group::new(output, names, diff)?)
        };
        self.ruling.groups.iter().zip(&outputs).map(describe).collect()
    }

    pub fn preview(&self) -> Result<Preview> {
        self.judge.preview(self.subject)
    }
}

impl Judge<'_> {
    pub fn preview(&self, subject: &PreparedInput) -> Result<Preview> {
        let mut preview = Preview::of(&subject.text)?;
        if let (Some(spec), Some(input), false) =
            (&self.problem.spec, &subject.parsed, preview.is_cut)
        {
            let as_characters = |argument| {
                let mut programs = self.variants.iter().filter_map(BuiltVariant::program);
                programs.any(|program| program.as_characters.get(argument) == Some(&true))
            };
            (preview.literal, preview.grids) =
                (spec.literal(input, as_characters), spec.grids(input));
        }
        Ok(preview)
    }
}
