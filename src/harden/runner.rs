//! Runs one program on many inputs. A lane may pass it; only a fresh process fails it.

use anyhow::Result;

use crate::blob::Blob;
use crate::judge::{Abandoned, BuiltVariant, Execution, Judge, Opinion, PreparedInput};
use crate::lane::Cutoff;
use crate::search::{VariantLane, clean_run};
use crate::verdict::Verdict;

/// How many inputs run before their outputs are looked at.
const PIECE: usize = 256;

/// An input, and a right output for it.
#[derive(Clone)]
pub struct Trial<'a> {
    pub input: &'a PreparedInput,
    pub expected: Blob,
}

pub struct SoloRunner<'a> {
    judge: &'a Judge<'a>,
    built: &'a BuiltVariant<'a>,
    lane: VariantLane<'a>,
    pub cutoff: Cutoff<'a>,
}

/// Whether a fresh process costs so much that even a few inputs are worth a lane.
pub fn starts_slowly(built: &BuiltVariant) -> bool {
    built.program().is_some_and(|program| !program.interpreter.is_empty())
}

impl SoloRunner<'_> {
    pub fn with<T>(
        judge: &Judge,
        built: &BuiltVariant,
        work: impl FnOnce(&mut SoloRunner) -> Result<T>,
    ) -> Result<T> {
        let lane = VariantLane::new(judge, built, &judge.ladder(built));
        work(&mut SoloRunner { judge, built, lane, cutoff: Cutoff::NEVER })
    }

    pub fn fresh(&self, input: &PreparedInput) -> Result<Execution> {
        self.judge.fresh().execute(self.built, input)
    }

    /// Its runs on a prefix of `inputs`, which ends at a failed run or at the cutoff.
    pub fn run(&mut self, inputs: &[&PreparedInput]) -> Result<Vec<Execution>> {
        let Some(program) = self.built.program() else { return Ok(Vec::new()) };
        // A large input is on disk, and is for a fresh process.
        let in_memory = |input: &&PreparedInput| match input.stdin_of(program) {
            Blob::Bytes(bytes) => Some(bytes.clone()),
            Blob::File { .. } => None,
        };
        let mut runs: Vec<Execution> = Vec::new();
        while runs.len() < inputs.len() && runs.last().is_none_or(|run| run.failure.is_none()) {
            let texts: Vec<_> =
                inputs[runs.len()..].iter().take(PIECE).map_while(in_memory).collect();
            let (texts, before): (Vec<&[u8]>, _) =
                (texts.iter().map(|it| &it[..]).collect(), runs.len());
            self.lane.run(&texts, self.cutoff, |output| runs.push(clean_run(output)))?;
            if texts.is_empty() || runs.len() - before < texts.len() {
                match self.lane.take_over(inputs[runs.len()], self.cutoff) {
                    Ok(taken) => {
                        taken.lone_crash.inspect(|_| self.lane.note_false_alarm());
                        runs.push(taken.run);
                    }
                    Err(error) if error.is::<Abandoned>() => break,
                    Err(error) => return Err(error),
                }
            } else if self.cutoff.is_reached() {
                break;
            }
        }
        Ok(runs)
    }

    /// How `run` is wrong whatever the answer is.
    pub fn failure(&self, input: &PreparedInput, run: &Execution) -> Result<Option<Verdict>> {
        let is_flawed =
            self.built.is_function() && self.judge.flaw_on(input, &run.output)?.is_some();
        Ok(run.failure.or(is_flawed.then_some(Verdict::Wa)))
    }

    /// How `run` is wrong, if it is. A checker that breaks on its output does not accept it.
    pub fn verdict(&self, trial: &Trial, run: &Execution) -> Result<Option<Verdict>> {
        if let Some(failure) = self.failure(trial.input, run)? {
            return Ok(Some(failure));
        }
        let opinion = match &run.interaction {
            Some((opinion, _)) => opinion.clone(),
            None if run.output.same_bytes(&trial.expected)? => Opinion::Accepted,
            None => self.judge.helpers.check(trial.input, &trial.expected, &run.output)?,
        };
        Ok((!matches!(opinion, Opinion::Accepted)).then_some(Verdict::Wa))
    }

    /// For a trusted program: each input with its answer, or else with this program's output.
    /// `None` if it fails on one.
    pub fn trials<'i>(&mut self, inputs: &[&'i PreparedInput]) -> Result<Option<Vec<Trial<'i>>>> {
        let mut trials = Vec::new();
        for (input, run) in inputs.iter().zip(self.run(inputs)?) {
            let trial =
                Trial { input, expected: input.answer.as_ref().unwrap_or(&run.output).clone() };
            if self.verdict(&trial, &run)?.is_some() {
                return Ok(None);
            }
            trials.push(trial);
        }
        Ok(Some(trials))
    }

    /// The first of `trials` that `counts` and that it fails, with the run and its verdict.
    pub fn first_failure(
        &mut self,
        trials: &[&Trial],
        counts: impl Fn(&Trial) -> Result<bool>,
    ) -> Result<Option<(usize, Execution, Verdict)>> {
        let mut next = 0;
        while next < trials.len() && !self.cutoff.is_reached() {
            // Most that fail do so early, and some of those would hang a little later.
            let piece = trials[next..].iter().take((next + 1).min(PIECE));
            let inputs: Vec<_> = piece.map(|trial| trial.input).collect();
            for run in self.run(&inputs)? {
                let trial = trials[next];
                next += 1;
                if self.verdict(trial, &run)?.is_some() && counts(trial)? {
                    let run = if run.failure.is_some() { run } else { self.fresh(trial.input)? };
                    match self.verdict(trial, &run)? {
                        Some(verdict) => return Ok(Some((next - 1, run, verdict))),
                        None => self.lane.distrust(),
                    }
                }
            }
        }
        Ok(None)
    }
}
