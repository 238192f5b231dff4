//! The runs of several variants on one input, with the ruling on them and its evidence.

use anyhow::Result;
use rayon::prelude::*;

use super::Subject;
use super::agreement::{Ruling, Standard, rule};
use super::checker::Opinion;
use super::evidence::{Diff, Failure, Group, Preview};
use super::execution::Execution;
use super::panel::{Member, Panel};
use crate::blob::Blob;
use crate::compare::Comparison;
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::Role;

pub struct Trial<'a> {
    pub panel: &'a Panel<'a>,
    pub subject: &'a Subject,
    /// One for each member that ran.
    pub runs: Vec<Option<Execution>>,
    pub ruling: Ruling,
}

impl<'a> Trial<'a> {
    pub fn of_runs(
        panel: &'a Panel,
        subject: &'a Subject,
        runs: Vec<Option<Execution>>,
    ) -> Result<Self> {
        let check = |reference: &Blob, output: &Blob| panel.check(subject, reference, output);
        Self::checked_by(panel, subject, runs, &check)
    }

    /// `check` stands in for [`Panel::check`].
    pub fn checked_by(
        panel: &'a Panel,
        subject: &'a Subject,
        runs: Vec<Option<Execution>>,
        check: &dyn Fn(&Blob, &Blob) -> Result<Opinion>,
    ) -> Result<Self> {
        let roles: Vec<_> = panel.members.iter().map(Member::role).collect();
        let standard = Standard {
            answer: subject.answer.as_ref(),
            check,
            is_checker: panel.checker.is_some(),
        };
        let ruling = rule(&roles, &runs, &standard)?;
        Ok(Self { panel, subject, runs, ruling })
    }

    /// Has `run` called, in parallel, for each built member that the input is small enough for.
    pub fn hold(
        panel: &'a Panel,
        subject: &'a Subject,
        run: impl Fn(&Member) -> Result<Option<Execution>> + Sync,
    ) -> Result<Self> {
        let members = panel.members.par_iter().zip(&subject.admitted).with_max_len(1);
        let runs = members.map(|(member, admitted)| {
            if *admitted && member.program().is_some() { run(member) } else { Ok(None) }
        });
        Self::of_runs(panel, subject, panel.engine.pool.install(|| runs.collect::<Result<_>>())?)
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
        Ok(Failure {
            reason: text::printable(reason.as_bytes()),
            diff,
            stderr: text::printable(&run.stderr),
            transcript,
        })
    }

    fn diff(&self, expected: &Blob, actual: &Blob) -> Result<Option<Diff>> {
        let comparison = if self.panel.checker.is_some() {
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
            let names =
                group.iter().map(|index| self.panel.members[*index].variant.name.clone()).collect();
            let diff = if with_diffs { self.diff(outputs[0], output)? } else { None };
            Ok(Group::new(output, names, diff)?)
        };
        self.ruling.groups.iter().zip(&outputs).map(describe).collect()
    }

    pub fn preview(&self) -> Result<Preview> {
        let mut preview = Preview::of(&self.subject.text)?;
        if let (Some(spec), Some(input), false) =
            (&self.panel.problem.spec, &self.subject.parsed, preview.is_cut)
        {
            let as_characters = |argument| {
                let mut programs = self.panel.members.iter().filter_map(Member::program);
                programs.any(|program| program.as_characters.get(argument) == Some(&true))
            };
            (preview.literal, preview.grids) =
                (spec.literal(input, as_characters), spec.grids(input));
        }
        Ok(preview)
    }
}

/// What the trusted variants make of a new input.
pub struct Consultation {
    /// The reference's output and the variants that printed it.
    pub answer: Option<(Vec<u8>, Vec<String>)>,
    pub groups: Vec<Group>,
    /// Those that crashed, did not compile or differ from the answer.
    pub failures: Vec<(String, Verdict, Failure)>,
    pub is_dispute: bool,
}

/// With `chosen_only`, the selected variants are the reference, whatever their folders.
pub fn consult(panel: &Panel, subject: &Subject, chosen_only: bool) -> Result<Consultation> {
    panel.validate(subject, "the new input")?;
    let asked = |member: &Member| chosen_only || member.role() != Role::KnownBad;
    let trial = Trial::hold(panel, subject, |member| {
        asked(member).then(|| panel.execute(member, subject)).transpose()
    })?;
    let mut failures = Vec::new();
    for (index, member) in panel.members.iter().enumerate().filter(|(_, member)| asked(member)) {
        let (name, verdict) = (member.variant.name.clone(), trial.ruling.verdicts[index]);
        if let Some(stderr) = member.compile_error() {
            failures.push((name, Verdict::Ce, Failure { stderr, ..Failure::default() }));
        } else if verdict.is_failure() {
            failures.push((name, verdict, trial.failure(index)?));
        }
    }
    let groups = &trial.ruling.groups;
    let source =
        if chosen_only && groups.len() == 1 { Some(groups[0][0]) } else { trial.ruling.reference };
    let mut answer = None;
    if let Some((source, output)) = source.and_then(|source| Some((source, trial.output(source)?)))
    {
        let is_peer = |index: &&usize| {
            chosen_only || panel.members[**index].role() == panel.members[source].role()
        };
        let names = groups[0]
            .iter()
            .filter(is_peer)
            .map(|index| panel.members[*index].variant.name.clone());
        answer = Some((output.whole()?.into_owned(), names.collect()));
    }
    Ok(Consultation {
        answer,
        groups: trial.groups(true)?,
        failures,
        is_dispute: trial.ruling.is_dispute,
    })
}
