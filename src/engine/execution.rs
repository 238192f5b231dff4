//! One run of one variant in a fresh process, which is the authority on every verdict.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Subject;
use super::checker::Opinion;
use super::panel::{Member, Panel};
use crate::blob::Blob;
use crate::exec::{Bounds, Ending, Excess, Job, Usage};
use crate::language::Program;
use crate::verdict::Verdict;
use crate::workspace::Limits;

/// A run may go this far past its time limit, to tell a borderline one from a hopeless one.
const OVERTIME: f64 = 1.5;
/// What a driver prints before each result; all else is the function's debugging output.
const FRAME: &[u8] = b"\x1edissent:";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Execution {
    /// Set where the run fails whatever it printed.
    pub failure: Option<Verdict>,
    /// Such as `SIGSEGV`.
    pub reason: String,
    #[serde(skip)]
    pub output: Blob,
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_kib: u64,
    #[serde(skip)]
    pub cached: bool,
    /// The interactor's opinion, and the end of the conversation.
    #[serde(skip)]
    pub interaction: Option<(Opinion, String)>,
}

/// Where a run under `limits` is stopped.
pub fn bounds(limits: Limits, overtime: f64) -> Bounds {
    Bounds {
        cpu: Some(Duration::from_secs_f64(limits.time * overtime)),
        wall: Some(Duration::from_secs_f64(limits.time * overtime.max(2.0) + 1.0)),
        memory_kib: Some(limits.memory_mib << 10),
        stack_bytes: Some(limits.memory_mib << 20),
        output_bytes: Some(limits.output_mib << 20),
    }
}

impl Member<'_> {
    /// Its limits with its runtime's allowances.
    pub fn allowed(&self) -> Limits {
        self.program().map_or(self.limits, |program| program.allowed(self.limits))
    }
}

impl Panel<'_> {
    pub fn bounds_for(&self, member: &Member) -> Bounds {
        let must_overshoot =
            member.variant.expectations.iter().any(|it| it.required == [Verdict::Tle]);
        let margin = self.problem.tle_margin.filter(|_| must_overshoot);
        bounds(member.allowed(), margin.map_or(OVERTIME, |margin| margin.max(OVERTIME)))
    }

    pub fn execute(&self, member: &Member, subject: &Subject) -> Result<Execution> {
        let (run, borderline) = {
            let _shared = self.engine.machine.read();
            self.execute_once(member, subject)?
        };
        if !borderline || self.engine.options.jobs == 1 {
            return Ok(run);
        }
        // Runs beside it share caches and cores, which can cost it a third of its speed.
        let _alone = self.engine.machine.write();
        Ok(self.execute_once(member, subject)?.0)
    }

    /// Also says whether a `TLE` might be the doing of other runs.
    fn execute_once(&self, member: &Member, subject: &Subject) -> Result<(Execution, bool)> {
        let program = member.program().context("the variant was not built")?;
        let job = Job { bounds: self.bounds_for(member), ..program.job(member.limits) };
        let start = Instant::now();
        let (mut run, usage) = match &self.interactor {
            Some(interactor) => self.converse(interactor, job, subject)?,
            None => self.run_alone(program, job, subject)?,
        };
        let limits = member.allowed();
        let spoke_wrongly = run.failure == Some(Verdict::Wa);
        let failure = classify(program, limits, &usage, run.output.len());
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
        subject: &Subject,
    ) -> Result<(Execution, Usage)> {
        let mut provided = Vec::new();
        if !program.is_function {
            job.provide.extend(self.problem.input_file.clone());
            job.collect.clone_from(&self.problem.output_file);
            provided.extend(self.problem.input_file.as_ref().map(|_| &subject.text));
        }
        let stdin =
            subject.arguments.as_ref().filter(|_| program.is_function).unwrap_or(&subject.text);
        let (wanted_file, bounds) = (job.collect.clone(), job.bounds);
        let outcome = self.engine.executor.run(job, stdin, &provided)?;
        let is_flood = bounds.output_bytes.is_some_and(|most| outcome.stdout.len() > most);
        let run = match (wanted_file.filter(|_| !is_flood), outcome.collected) {
            (None, _) => Execution { output: outcome.stdout, ..Execution::default() },
            (_, Some(output)) => Execution { output, ..Execution::default() },
            (Some(name), None) => {
                Execution { reason: format!("it did not write {name}"), ..Execution::default() }
            }
        };
        Ok((run, outcome.usage))
    }
}

/// Measurements come before the way it ended: a signal does not say what caused it.
fn classify(
    program: &Program,
    limits: Limits,
    usage: &Usage,
    printed: u64,
) -> Option<(Verdict, String)> {
    let ending = usage.ending;
    let crashed = ending != Ending::Exited(0);
    let ran_out =
        |excess, signal| ending == Ending::Stopped(excess) || ending == Ending::Signalled(signal);
    Some(if ending == Ending::Stopped(Excess::Processes) {
        (Verdict::Re, ending.describe())
    } else if usage.peak_kib > limits.memory_mib << 10
        || program.reports_full_heap(&usage.stderr, crashed)
    {
        (Verdict::Mle, "over the memory limit".to_owned())
    } else if printed > limits.output_mib << 20 || ran_out(Excess::Output, libc::SIGXFSZ) {
        (Verdict::Ole, format!("more than {} MiB of output", limits.output_mib))
    } else if usage.cpu.as_secs_f64() > limits.time || ran_out(Excess::Cpu, libc::SIGXCPU) {
        (Verdict::Tle, format!("more than {} s of CPU time", limits.time))
    } else if matches!(ending, Ending::Stopped(_)) {
        (Verdict::Tle, ending.describe())
    } else if crashed {
        (Verdict::Re, ending.describe())
    } else {
        return None;
    })
}

/// The results among what a function's driver printed. The rest goes to `debugging`.
pub fn unframe<'a>(mut printed: &'a [u8], mut debugging: impl FnMut(&[u8])) -> Cow<'a, [u8]> {
    let mut results = Cow::Borrowed(&printed[..0]);
    while let Some(start) = printed.windows(FRAME.len()).position(|window| window == FRAME) {
        debugging(&printed[..start]);
        let rest = &printed[start + FRAME.len()..];
        let (result, after) = rest.split_at(
            rest.iter().position(|byte| *byte == b'\n').map_or(rest.len(), |end| end + 1),
        );
        if results.is_empty() {
            results = Cow::Borrowed(result);
        } else {
            results.to_mut().extend_from_slice(result);
        }
        printed = after;
    }
    debugging(printed);
    results
}
