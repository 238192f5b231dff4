//! One run of one variant in a fresh process, which is the authority on every verdict.

use std::os::fd::AsFd;
use std::time::Instant;

use anyhow::{Context, Result};

use super::built::BuiltVariant;
use super::engine::Engine;
use super::execution::{Execution, bounds, classify, unframe};
use super::helpers::Helpers;
use super::input::PreparedInput;
use super::interaction::converse;
use crate::blob::Blob;
use crate::exec::{Bounds, Ending, Excess, Job, PATIENCE, Usage};
use crate::language::Program;
use crate::verdict::Verdict;
use crate::workspace::Problem;

/// A run may go this far past its time limit, to tell a borderline one from a hopeless one.
const OVERTIME: f64 = 1.5;
/// The file for a program that asks the environment where to write.
const OUTPUT_PATH: &str = "output.txt";

/// The error with which work ends whose result is no longer wanted.
#[derive(Debug)]
pub struct Abandoned;

impl std::fmt::Display for Abandoned {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the work was abandoned")
    }
}

impl std::error::Error for Abandoned {}

#[derive(Clone, Copy)]
pub struct FreshRunner<'a> {
    pub engine: &'a Engine<'a>,
    pub problem: &'a Problem,
    pub helpers: &'a Helpers<'a>,
}

impl FreshRunner<'_> {
    pub fn bounds_for(&self, built: &BuiltVariant) -> Bounds {
        let must_overshoot =
            built.variant.expectations.iter().any(|it| it.required == [Verdict::Tle]);
        let margin = self.problem.tle_margin.filter(|_| must_overshoot);
        bounds(built.allowed(), margin.map_or(OVERTIME, |margin| margin.max(OVERTIME)))
    }

    pub fn execute(&self, built: &BuiltVariant, subject: &PreparedInput) -> Result<Execution> {
        self.execute_unless(built, subject, &|| false)
    }

    /// Fails with [`Abandoned`] once `is_unwanted` holds.
    pub fn execute_unless(
        &self,
        built: &BuiltVariant,
        subject: &PreparedInput,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Execution> {
        let (run, borderline) = {
            let _shared = self.engine.machine.read();
            self.execute_once(built, subject, is_unwanted)?
        };
        if !borderline || self.engine.options.jobs == 1 {
            return Ok(run);
        }
        // Runs beside it share caches and cores, which can cost it a third of its speed.
        let _alone = self.engine.machine.write();
        Ok(self.execute_once(built, subject, is_unwanted)?.0)
    }

    /// Also says whether a `TLE` might be the doing of other runs.
    fn execute_once(
        &self,
        built: &BuiltVariant,
        subject: &PreparedInput,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<(Execution, bool)> {
        let program = built.program().context("the variant was not built")?;
        let job = Job { bounds: self.bounds_for(built), ..program.job(built.limits) };
        let start = Instant::now();
        let (mut run, usage) = match &self.helpers.interactor {
            Some(interactor) => converse(self.helpers, interactor, job, subject)?,
            None => self.run_alone(program, job, subject, is_unwanted)?,
        };
        let limits = built.allowed();
        let spoke_wrongly = run.failure == Some(Verdict::Wa);
        let stderr = if self.problem.counts_stderr { usage.stderr_length } else { 0 };
        let failure = classify(program, limits, &usage, run.output.len() + stderr);
        if let Some((verdict, reason)) = failure.filter(|(verdict, _)| {
            !spoke_wrongly || (*verdict == Verdict::Tle && usage.cpu.as_secs_f64() > limits.time)
        }) {
            (run.failure, run.reason) = (Some(verdict), reason);
        }
        if program.is_function {
            let printed = run.output.whole()?;
            let mut debugging = Vec::new();
            let results = unframe(&printed, |text| {
                debugging.extend(text.iter().take((8usize << 10).saturating_sub(debugging.len())))
            });
            (run.output, run.stderr) = (results[..].into(), debugging);
        }
        run.stderr.extend(program.localise(&usage.stderr));
        (run.cpu, run.peak_kib, run.wall) = (usage.cpu, usage.peak_kib, start.elapsed());
        let borderline = run.failure == Some(Verdict::Tle)
            && !matches!(usage.ending, Ending::Stopped(Excess::Cpu | Excess::Wall));
        Ok((run, borderline))
    }

    fn run_alone(
        &self,
        program: &Program,
        mut job: Job,
        subject: &PreparedInput,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<(Execution, Usage)> {
        let mut provided = Vec::new();
        if !program.is_function {
            job.provide.extend(self.problem.input_file.clone());
            job.collect.clone_from(&self.problem.output_file);
            provided.extend(self.problem.input_file.as_ref().map(|_| &subject.text));
        }
        if program.uses_output_path {
            let name = job.collect.get_or_insert_with(|| OUTPUT_PATH.to_owned());
            job.env.push(("OUTPUT_PATH".into(), name.clone().into()));
        }
        let (wanted_file, bounds) = (job.collect.clone(), job.bounds);
        let executor = &self.engine.executor;
        let stdin = executor.file_with(subject.stdin_of(program))?;
        let stdout = executor.file_with(&Blob::default())?;
        let mut running = executor.start(job, &[stdin.as_fd(), stdout.as_fd()], &provided)?;
        while !running.has_ended(PATIENCE)? {
            anyhow::ensure!(!is_unwanted(), Abandoned);
        }
        let ((usage, collected), stdout) = (running.wait()?, Blob::from_file(stdout)?);
        let is_flood = bounds.output_bytes.is_some_and(|most| stdout.len() > most);
        let run = match (wanted_file.filter(|_| !is_flood), collected) {
            (None, _) => Execution { output: stdout, ..Execution::default() },
            (_, Some(output)) => Execution { output, ..Execution::default() },
            // Many such programs print their output where the variable is not set, or regardless.
            (Some(_), None) if self.problem.output_file.is_none() => {
                Execution { output: stdout, ..Execution::default() }
            }
            (Some(name), None) => {
                Execution { reason: format!("it did not write {name}"), ..Execution::default() }
            }
        };
        Ok((run, usage))
    }
}
