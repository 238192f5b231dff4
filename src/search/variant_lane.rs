//! One variant's lane, and the fresh process that takes over where the lane stops.

use anyhow::{Error, Result, ensure};

use super::shared_lanes::UnfaithfulLane;
use crate::judge::{Abandoned, BuiltVariant, Execution, Judge, PreparedInput, unframe};
use crate::lane::{Cutoff, Ladder, Lane, Trouble};
use crate::verdict::Verdict;

pub struct VariantLane<'a> {
    judge: &'a Judge<'a>,
    built: &'a BuiltVariant<'a>,
    lane: Lane<'a>,
}

/// A fresh process's run of an input at which the lane stopped.
pub struct TakenOver {
    pub run: Execution,
    /// A crash in the lane that this run did not repeat. The program or the lane may be to blame.
    pub lone_crash: Option<Execution>,
}

impl<'a> VariantLane<'a> {
    pub fn new(judge: &'a Judge<'a>, built: &'a BuiltVariant<'a>, ladder: &Ladder) -> Self {
        Self { judge, built, lane: Lane::new(&judge.engine.executor, ladder) }
    }

    pub fn start(&mut self) -> Result<()> {
        self.lane.start()
    }

    /// For a crash in the lane that was not the program's own.
    pub fn note_false_alarm(&self) {
        self.lane.note_false_alarm();
    }

    /// Gives the lane up, as it prints what a fresh process does not.
    pub fn distrust(&self) {
        self.lane.distrust();
    }

    /// Like [`Self::distrust`], for a search, which must start again. The fault showed on `input`.
    pub fn found_unfaithful(&self, input: &[u8]) -> Error {
        UnfaithfulLane::found(self.judge, self.built.name(), &self.lane, input)
    }

    /// Passes on the outputs for a prefix of `texts`, without a function's debugging output. The
    /// next input is for [`Self::take_over`].
    pub fn run(
        &mut self,
        texts: &[&[u8]],
        cutoff: Cutoff,
        mut output: impl FnMut(&[u8]),
    ) -> Result<()> {
        let (is_function, _shared) = (self.built.is_function(), self.judge.engine.machine.read());
        self.lane.run(texts, cutoff, |printed| match is_function {
            true => output(&unframe(printed, |_| ())),
            false => output(printed),
        })?;
        Ok(())
    }

    /// One run in the lane; `None` if the lane cannot tell how it went.
    pub fn run_one(&mut self, text: &[u8]) -> Result<Option<Execution>> {
        let mut run = None;
        self.run(&[text], Cutoff::NEVER, |output| run = Some(clean_run(output)))?;
        Ok(run.or_else(|| self.crash()))
    }

    /// Runs the `input` at which the lane stopped, or fails with [`Abandoned`] at the cutoff.
    /// Trouble is seen through past the deadline, and a crash however late it is.
    pub fn take_over(&self, input: &PreparedInput, cutoff: Cutoff) -> Result<TakenOver> {
        let (gave_trouble, crash) = (self.lane.trouble().is_some(), self.crash());
        let is_unwanted = || crash.is_none() && (cutoff.is_void)();
        let is_late = if gave_trouble { is_unwanted() } else { cutoff.is_reached() };
        ensure!(!is_late, Abandoned);
        let run = self.judge.fresh().execute_unless(self.built, input, &is_unwanted)?;
        if gave_trouble && crash.is_none() && run.failure.is_none() {
            self.lane.note_false_alarm();
        }
        Ok(TakenOver { lone_crash: crash.filter(|_| run.failure.is_none()), run })
    }

    /// The failed run that the lane's trouble stands for, if it is the program's own.
    fn crash(&self) -> Option<Execution> {
        let Trouble::Failed(ending) = self.lane.trouble()? else { return None };
        let (failure, reason) = (Some(Verdict::Re), ending.describe());
        Some(Execution { failure, reason, ..Execution::default() })
    }
}

/// The run that an output of a lane stands for.
pub fn clean_run(output: &[u8]) -> Execution {
    Execution { output: output.into(), ..Execution::default() }
}
