//! A problem with its programs built and its limits settled.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::built::BuiltVariant;
use super::engine::Engine;
use super::fresh::FreshRunner;
use super::helpers::Helpers;
use super::input::Preparer;
use crate::lane::Ladder;
use crate::language::{Built, Flavour, title};
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Case, DerivedTime, Problem, Role, Source, Variant};

pub struct Judge<'a> {
    pub engine: &'a Engine<'a>,
    pub problem: &'a Problem,
    /// The selected variants and those that they may need as a reference, in the problem's order.
    pub variants: Vec<BuiltVariant<'a>>,
    pub helpers: Helpers<'a>,
}

pub fn require_variants(problem: &Problem) -> Result<()> {
    if problem.variants.is_empty() {
        bail!(
            "{} has no variants: looked for sources such as a.cpp or a.py in {}",
            problem.name,
            text::shown(&problem.solutions_dir)
        );
    }
    Ok(())
}

fn build(engine: &Engine, problem: &Problem, source: &Source) -> Result<Built> {
    let call = problem.spec.as_ref().and_then(|spec| spec.call());
    let flavour = if engine.options.sanitize { Flavour::Sanitized } else { Flavour::Plain };
    engine.builder.build(problem, source, call.filter(|_| problem.interactor.is_none()), flavour)
}

impl<'a> Judge<'a> {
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
        let mut judge = Self::of_variants(engine, problem, &variants)?;
        if let Some(rule) = problem.derived_time {
            judge.derive_time_limit(rule)?;
        }
        judge.variants.retain(|built| takes_part(built.variant));
        judge.mention_gaps()?;
        judge.mention_mixed_outputs();
        Ok(judge)
    }

    /// With exactly these variants, which need not be the problem's own, under their own limits.
    pub fn of_variants(
        engine: &'a Engine<'a>,
        problem: &'a Problem,
        variants: &[&'a Variant],
    ) -> Result<Self> {
        let done = AtomicUsize::new(0);
        let built = |variant: &&'a Variant| {
            engine.counted("building", done.load(Ordering::Relaxed), variants.len());
            let built = match &variant.source {
                Ok(source) => build(engine, problem, source)?,
                Err(reason) => Built::NoToolchain(reason.clone()),
            };
            done.fetch_add(1, Ordering::Relaxed);
            Ok(BuiltVariant { variant, built, limits: variant.limits })
        };
        let variants = engine
            .pool
            .install(|| variants.par_iter().with_max_len(1).map(built).collect::<Result<_>>())?;
        Ok(Self { engine, problem, variants, helpers: Helpers::build(engine, problem)? })
    }

    /// Builds `source` as it does its variants.
    pub fn build(&self, source: &Source) -> Result<Built> {
        build(self.engine, self.problem, source)
    }

    /// The fast lanes in which `built` may run on this problem.
    pub fn ladder(&self, built: &BuiltVariant) -> Ladder {
        let (engine, problem) = (self.engine, self.problem);
        let lanes_apply = engine.options.fast_lanes && problem.interactor.is_none();
        let uses_files = problem.input_file.is_some() || problem.output_file.is_some();
        let program = built.program().filter(|it| lanes_apply && (it.is_function || !uses_files));
        let servers = program.map(|it| engine.builder.servers(it, built.limits));
        Ladder::new(servers.unwrap_or_default(), built.allowed(), self.fresh().bounds_for(built))
    }

    pub fn roles(&self) -> Vec<Role> {
        self.variants.iter().map(BuiltVariant::role).collect()
    }

    pub fn prepare(&self) -> Preparer<'_> {
        Preparer { problem: self.problem, variants: &self.variants }
    }

    pub fn fresh(&self) -> FreshRunner<'_> {
        FreshRunner { engine: self.engine, problem: self.problem, helpers: &self.helpers }
    }

    fn derive_time_limit(&mut self, rule: DerivedTime) -> Result<()> {
        let cases = &self.problem.cases;
        let done = AtomicUsize::new(0);
        let slowest_on = |case: &Case| -> Result<Option<Duration>> {
            let subject = self.prepare().case(case)?;
            let bounds_time = |built: &&BuiltVariant| {
                let mut expectations = built.variant.expectations.iter();
                built.program().is_some()
                    && expectations.any(|it| it.bounds_time && it.covers(&case.name))
            };
            let mut slowest = None;
            for built in self.variants.iter().filter(bounds_time) {
                let run = self.fresh().execute_or_recall(built, &subject)?;
                let counts = run.failure.is_none_or(|verdict| {
                    verdict != Verdict::Tle && built.role() == Role::KnownBad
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
        self.variants.iter_mut().for_each(|built| built.limits.time = time.min(built.limits.time));
        self.engine.observer.notice(&format!(
            "{}: the time limit is {time} s, from the slowest run that must fit ({:.2} s)",
            self.problem.name,
            slowest.as_secs_f64()
        ));
        Ok(())
    }

    /// With a type after `->`, a function that returns nothing is judged by its first argument.
    fn mention_mixed_outputs(&self) {
        let named = |wanted: bool| {
            let mut functions = self.variants.iter().filter(|built| built.is_function());
            functions.find(|built| built.program().is_some_and(|it| it.prints_argument == wanted))
        };
        let call = self.problem.spec.as_ref().and_then(|spec| spec.call());
        let first = call.and_then(|call| call.arguments.first());
        if let (Some(changes), Some(returns), Some(first)) = (named(true), named(false), first) {
            self.engine.observer.notice(&format!(
                "{} returns nothing, so its argument `{2}` is compared with what {} returns; if \
                 all must change it in place, end the `call` line with `-> {2}`",
                changes.name(),
                returns.name(),
                first.name
            ));
        }
    }

    /// Says what cannot be run, and what the kernel cannot contain.
    fn mention_gaps(&self) -> Result<()> {
        let observer = self.engine.observer;
        for built in &self.variants {
            match (&built.built, &built.variant.source) {
                (Built::NoToolchain(mend), Ok(source)) => observer
                    .notice(&format!("skipping {} variants: {mend}", title(&source.language))),
                (Built::NoToolchain(reason), Err(_)) => {
                    observer.notice(&format!("skipping {}: {reason}", built.variant.name))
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
