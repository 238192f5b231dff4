//! A problem with its programs built and its limits settled.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Error, Result, bail};
use rayon::prelude::*;

use super::checker::Tool;
use super::{Engine, Subject};
use crate::language::{Built, Program, title};
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Case, DerivedTime, Limits, Problem, Role, Source, Variant};

pub struct Panel<'a> {
    pub engine: &'a Engine<'a>,
    pub problem: &'a Problem,
    /// The selected variants and those that they may need as a reference, in the problem's order.
    pub members: Vec<Member<'a>>,
    pub checker: Option<Tool>,
    pub interactor: Option<Tool>,
    /// With their places in the problem's list.
    pub validators: Vec<(usize, Tool)>,
}

pub struct Member<'a> {
    pub variant: &'a Variant,
    pub built: Built,
    pub limits: Limits,
}

impl Member<'_> {
    pub fn program(&self) -> Option<&Program> {
        match &self.built {
            Built::Ready(program) => Some(program),
            _ => None,
        }
    }

    pub fn role(&self) -> Role {
        self.variant.role
    }

    /// Made printable.
    pub fn compile_error(&self) -> Option<String> {
        match &self.built {
            Built::Failed(complaint) => Some(text::printable(complaint.as_bytes())),
            _ => None,
        }
    }

    pub fn skip_reason(&self) -> Option<String> {
        match &self.built {
            Built::NoToolchain(reason) => Some(reason.clone()),
            _ => None,
        }
    }
}

impl<'a> Panel<'a> {
    /// With `needs_reference`, the variants that can supply one take part even if not selected.
    pub fn new(
        engine: &'a Engine<'a>,
        problem: &'a Problem,
        needs_reference: bool,
    ) -> Result<Self> {
        let count = |role, selected_only: bool| {
            problem
                .variants
                .iter()
                .filter(|it| it.role == role && (it.selected || !selected_only))
                .count()
        };
        let witnesses = match (count(Role::BruteForce, true), count(Role::BruteForce, false)) {
            _ if !needs_reference || problem.interactor.is_some() => None,
            (0, 0) => (count(Role::Solution, true) < 2).then_some(Role::Solution),
            (0, _) => Some(Role::BruteForce),
            _ => None,
        };
        let sets_time = |variant: &Variant| {
            problem.derived_time.is_some() && variant.expectations.iter().any(|it| it.bounds_time)
        };
        let takes_part = |variant: &Variant| variant.selected || Some(variant.role) == witnesses;
        let variants: Vec<_> =
            problem.variants.iter().filter(|it| takes_part(it) || sets_time(it)).collect();
        let done = AtomicUsize::new(0);
        let build = |variant: &&'a Variant| {
            engine.counted("building", done.load(Ordering::Relaxed), variants.len());
            let call = problem
                .spec
                .as_ref()
                .and_then(|spec| spec.call())
                .filter(|_| problem.interactor.is_none());
            let built = match &variant.source {
                Ok(source) => {
                    engine.builder.build(problem, source, call, engine.options.sanitize)?
                }
                Err(reason) => Built::NoToolchain(reason.clone()),
            };
            done.fetch_add(1, Ordering::Relaxed);
            Ok(Member { variant, built, limits: variant.limits })
        };
        let members = engine
            .pool
            .install(|| variants.par_iter().with_max_len(1).map(build).collect::<Result<_>>())?;
        let mut panel = Self { members, ..Self::of_tools(engine, problem)? };
        if let Some(rule) = problem.derived_time {
            panel.derive_time_limit(rule)?;
        }
        panel.members.retain(|member| takes_part(member.variant));
        panel.mention_gaps()?;
        Ok(panel)
    }

    /// With the problem's checker, interactor and validators, but none of its variants.
    pub fn of_tools(engine: &'a Engine<'a>, problem: &'a Problem) -> Result<Self> {
        let (members, validators) = Default::default();
        let mut panel =
            Self { engine, problem, members, checker: None, interactor: None, validators };
        panel.build_tools()?;
        Ok(panel)
    }

    fn build_tools(&mut self) -> Result<()> {
        let problem = self.problem;
        if let Some(checker) = &problem.checker {
            self.checker = Some(self.tool("checker", &checker.source)?.styled(checker.style));
        }
        if let Some(interactor) = &problem.interactor {
            self.interactor =
                Some(self.tool("interactor", &interactor.source)?.styled(interactor.style));
        }
        for (index, source) in problem.input_validators.iter().enumerate() {
            match self.tool_if_runnable("input validator", source)? {
                Ok(validator) => self.validators.push((index, validator)),
                Err(gap) => self.engine.observer.notice(&gap),
            }
        }
        Ok(())
    }

    /// Builds a program that the judging itself needs.
    pub fn tool(&self, job: &str, source: &Source) -> Result<Tool> {
        self.tool_if_runnable(job, source)?.map_err(Error::msg)
    }

    /// The inner error says which toolchain is missing.
    fn tool_if_runnable(&self, job: &str, source: &Source) -> Result<Result<Tool, String>> {
        let name = format!("the {job} {}", text::shown(&source.path));
        self.engine.counted(&format!("building the {job}"), 0, 1);
        match self.engine.builder.build(self.problem, source, None, false)? {
            Built::Ready(program) => Ok(Ok(Tool::new(name, program))),
            Built::Failed(complaint) => bail!("{name} does not compile:\n{complaint}"),
            Built::NoToolchain(mend) => Ok(Err(format!("{name} cannot be run: {mend}"))),
        }
    }

    fn derive_time_limit(&mut self, rule: DerivedTime) -> Result<()> {
        let cases = &self.problem.cases;
        let done = AtomicUsize::new(0);
        let slowest_on = |case: &Case| -> Result<Option<Duration>> {
            let subject = Subject::of_case(self, case)?;
            let bounds_time = |member: &&Member| {
                let mut expectations = member.variant.expectations.iter();
                member.program().is_some()
                    && expectations.any(|it| it.bounds_time && it.covers(&case.name))
            };
            let mut slowest = None;
            for member in self.members.iter().filter(bounds_time) {
                let run = self.execute_or_recall(member, &subject)?;
                let counts = run.failure.is_none_or(|verdict| {
                    verdict != Verdict::Tle && member.role() == Role::KnownBad
                });
                slowest = slowest.max(counts.then_some(run.cpu));
            }
            self.engine.counted(
                "deriving the time limit",
                done.fetch_add(1, Ordering::Relaxed),
                cases.len(),
            );
            Ok(slowest)
        };
        let times = self.engine.pool.install(|| {
            cases.par_iter().with_max_len(1).map(slowest_on).collect::<Result<Vec<_>>>()
        })?;
        let Some(slowest) = times.into_iter().flatten().max() else {
            bail!(
                "{}: no accepted submission ran, so there is no time limit; set limits.time_limit in problem.yaml",
                self.problem.name
            );
        };
        let time = (slowest.as_secs_f64() * rule.multiplier / rule.resolution).ceil().max(1.0)
            * rule.resolution;
        self.members
            .iter_mut()
            .for_each(|member| member.limits.time = time.min(member.limits.time));
        self.engine.observer.notice(&format!(
            "{}: the time limit is {time} s, from the slowest run that must fit ({:.2} s)",
            self.problem.name,
            slowest.as_secs_f64()
        ));
        Ok(())
    }

    /// Says what cannot be run, and what the kernel cannot contain.
    fn mention_gaps(&self) -> Result<()> {
        let observer = self.engine.observer;
        for member in &self.members {
            match (&member.built, &member.variant.source) {
                (Built::NoToolchain(mend), Ok(source)) => observer
                    .notice(&format!("skipping {} variants: {mend}", title(&source.language))),
                (Built::NoToolchain(reason), Err(_)) => {
                    observer.notice(&format!("skipping {}: {reason}", member.variant.name))
                }
                _ => {}
            }
        }
        if self.engine.options.sandbox {
            let found = self.engine.containment()?;
            let gaps: Vec<_> = found
                .protections()
                .into_iter()
                .filter(|(_, holds)| !holds)
                .map(|(what, _)| what)
                .collect();
            if !gaps.is_empty() {
                observer.notice(&format!(
                    "this system cannot contain {}; see `dissent doctor`",
                    gaps.join(", ")
                ));
            }
        }
        Ok(())
    }
}
