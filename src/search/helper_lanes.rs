//! One worker's way to ask the checker, the validators and a generator about many inputs.
//!
//! A checker's rejection and a generator's error always come from a fresh process. A validator may
//! refuse most inputs, so its lane's refusals count, and are audited like its acceptances.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::audit::Auditor;
use super::batch::{Inputs, Packed, Validity};
use super::shared_lanes::UnfaithfulLane;
use crate::blob::Blob;
use crate::exec::Ending;
use crate::judge::{HelperProgram, Judge, Opinion, PreparedInput};
use crate::lane::{Cutoff, Lane, ToolCall, ToolUse, Trouble};

/// A server drops the rest of a request after a rejection, and that rest is sent again.
const MOST_CALLS_A_REQUEST: usize = 512;
/// A lane that cannot run a validator refuses everything, so its first refusals are all repeated.
const REFUSALS_TO_CONFIRM: u32 = 4;

/// An output for the checker, on one input of a batch.
pub struct CheckRequest<'a> {
    pub input: usize,
    pub answer: &'a [u8],
    pub output: &'a [u8],
}

/// The lane of one helper, held to account.
pub struct HelperLane<'a> {
    judge: &'a Judge<'a>,
    name: String,
    lane: Lane<'a>,
    auditor: Auditor,
    /// What the others print is only a message.
    is_generator: bool,
    /// For a validator: the auditor of its refusals, and how many fresh processes have confirmed.
    refusals: Option<(Auditor, u32)>,
}

impl<'a> HelperLane<'a> {
    pub fn new(judge: &'a Judge<'a>, program: &HelperProgram, tool: &ToolUse) -> Self {
        let lane = Lane::new(&judge.engine.executor, &program.ladder(judge.engine, tool));
        let (name, is_generator) = (program.name.clone(), tool.arguments_vary);
        Self { judge, name, lane, auditor: Auditor::NEW, is_generator, refusals: None }
    }

    /// For each of `count` calls, what the helper printed if it is known to succeed. `write` appends
    /// a call, and `fresh` makes it in a fresh process. A validator is known to refuse the others.
    pub fn run(
        &mut self,
        count: usize,
        mut write: impl FnMut(usize, &mut Vec<u8>),
        fresh: impl Fn(usize) -> Result<Option<Vec<u8>>>,
    ) -> Result<Vec<Option<Vec<u8>>>> {
        let (mut outputs, mut calls) = (Vec::with_capacity(count), Packed::default());
        let (mut has_failed, mut most) = (false, MOST_CALLS_A_REQUEST);
        while outputs.len() < count && self.lane.is_fast() {
            let (first, start) = (outputs.len(), Instant::now());
            calls.clear();
            let texts = first..count.min(first + most);
            let texts: Vec<_> = texts.map(|it| calls.push_with(|call| write(it, call))).collect();
            let texts: Vec<_> = texts.into_iter().map(|it| calls.get(it)).collect();
            let machine = self.judge.engine.machine.read();
            let gave_trouble =
                self.lane.run(&texts, Cutoff::NEVER, |text| outputs.push(Some(text.to_vec())))?;
            drop(machine);
            let done = outputs.len() - first;
            let spent = start.elapsed();
            most = (2 * done + 2).min(MOST_CALLS_A_REQUEST);
            self.auditor.begin(done, spent);
            while let Some(place) = self.auditor.pick() {
                let start = Instant::now();
                self.audit(outputs[first + place].as_deref(), fresh(first + place)?, texts[place])?;
                self.auditor.charge(start.elapsed());
            }
            if done < texts.len() && self.refusals.is_some() {
                outputs.push(self.settle_refusal(spent, || fresh(first + done), texts[done])?);
            } else if done < texts.len() {
                // After one true failure the caller may never ask about the others.
                let output = if gave_trouble && !has_failed { fresh(first + done)? } else { None };
                has_failed |= gave_trouble && output.is_none();
                output.iter().for_each(|_| self.lane.note_false_alarm());
                outputs.push(output);
            }
        }
        for call in outputs.len()..count {
            outputs.push(if self.refusals.is_some() { fresh(call)? } else { None });
        }
        Ok(outputs)
    }

    /// The result of the `call` that a validator's lane did not accept.
    fn settle_refusal(
        &mut self,
        spent: Duration,
        fresh: impl Fn() -> Result<Option<Vec<u8>>>,
        call: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        let (Some((auditor, confirmed)), Some(trouble)) = (&mut self.refusals, self.lane.trouble())
        else {
            return fresh();
        };
        let is_trusted = matches!(trouble, Trouble::Failed(Ending::Exited(_)))
            && *confirmed >= REFUSALS_TO_CONFIRM;
        auditor.begin(1, spent);
        if is_trusted && auditor.pick().is_none() {
            return Ok(None);
        }
        let (start, output) = (Instant::now(), fresh()?);
        auditor.charge(start.elapsed());
        match output {
            None => *confirmed = confirmed.saturating_add(1),
            Some(_) if is_trusted => return Err(self.unfaithful(call)),
            Some(_) => {
                *confirmed = 0;
                self.lane.note_false_alarm();
            }
        }
        Ok(output)
    }

    fn audit(&self, in_lane: Option<&[u8]>, fresh: Option<Vec<u8>>, call: &[u8]) -> Result<()> {
        let may_differ = !self.is_generator || self.lane.uses_chance();
        if fresh.is_some_and(|fresh| may_differ || Some(&fresh[..]) == in_lane) {
            return Ok(());
        }
        Err(self.unfaithful(call))
    }

    fn unfaithful(&self, call: &[u8]) -> anyhow::Error {
        UnfaithfulLane::found(self.judge, &self.name, &self.lane, &ToolCall::gist(call))
    }
}

pub struct HelperLanes<'a> {
    judge: &'a Judge<'a>,
    checker: Option<HelperLane<'a>>,
    validators: Vec<HelperLane<'a>>,
}

impl<'a> HelperLanes<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Self {
        let rules = &judge.problem.rules;
        let lane = |program: &HelperProgram, arguments: &[&str], success| {
            HelperLane::new(judge, program, &ToolUse { arguments, arguments_vary: false, success })
        };
        let checker = judge.helpers.checker.as_ref().map(|checker| {
            lane(checker, &checker.judging_arguments(rules), checker.style.accepting_code())
        });
        let validators = judge.helpers.validators.iter().map(|(validator, program)| {
            let lane =
                lane(program, &borrowed(validator.arguments(rules)), validator.accepting_code);
            HelperLane { refusals: Some((Auditor::NEW, 0)), ..lane }
        });
        Self { judge, checker, validators: validators.collect() }
    }

    pub fn start(&mut self) -> Result<()> {
        self.checker.iter_mut().chain(&mut self.validators).try_for_each(|it| it.lane.start())
    }

    /// Marks the inputs that a validator refuses.
    pub fn validate(&mut self, inputs: &mut Inputs) -> Result<()> {
        let judge = self.judge;
        for (lane, helper) in self.validators.iter_mut().zip(&judge.helpers.validators) {
            let valid = (0..inputs.len()).filter(|it| inputs.validity[*it] == Validity::Valid);
            // An input with rules of its own may give the validator other arguments.
            let (plain, others): (Vec<_>, Vec<_>) =
                valid.partition(|input| inputs.is_plain(*input, judge));
            let arguments = &borrowed(helper.0.arguments(&judge.problem.rules));
            let write = |index: usize, call: &mut Vec<u8>| {
                ToolCall { arguments, files: &[], stdin: inputs.stdin(plain[index], false) }
                    .write(call)
            };
            let fresh = |input: usize| {
                let refusal = judge.helpers.refusal_by(helper, &inputs.prepared(judge, input))?;
                anyhow::Ok(refusal.is_none().then(Vec::new))
            };
            let outputs = lane.run(plain.len(), write, |index| fresh(plain[index]))?;
            let unaccepted = plain.iter().zip(outputs).filter(|(_, output)| output.is_none());
            let mut refused: Vec<_> = unaccepted.map(|(input, _)| *input).collect();
            for input in others {
                refused.extend(fresh(input)?.is_none().then_some(input));
            }
            refused.into_iter().for_each(|input| inputs.refuse(input));
        }
        Ok(())
    }

    /// For each request, whether the checker is known to accept it. The rest get a full ruling.
    pub fn accepted(&mut self, inputs: &Inputs, requests: &[CheckRequest]) -> Result<Vec<bool>> {
        let judge = self.judge;
        let (Some(lane), Some(checker)) = (&mut self.checker, &judge.helpers.checker) else {
            return Ok(vec![false; requests.len()]);
        };
        let (arguments, mut files) = (&checker.judging_arguments(&judge.problem.rules), Vec::new());
        let write = |index: usize, call: &mut Vec<u8>| {
            let CheckRequest { input, answer, output } = requests[index];
            files.clear();
            files.extend(checker.files(inputs.stdin(input, false), answer, output));
            ToolCall { arguments, files: &files, stdin: output }.write(call)
        };
        let fresh = |index: usize| {
            let CheckRequest { input, answer, output } = requests[index];
            let input = inputs.prepared(judge, input);
            let opinion = judge.helpers.check(&input, &answer.into(), &output.into())?;
            Ok(matches!(opinion, Opinion::Accepted).then(Vec::new))
        };
        Ok(lane.run(requests.len(), write, fresh)?.iter().map(Option::is_some).collect())
    }

    pub fn check(&self, input: &PreparedInput, answer: &Blob, output: &Blob) -> Result<Opinion> {
        self.judge.helpers.check(input, answer, output)
    }
}

pub fn borrowed(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}
