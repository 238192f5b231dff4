//! Finds a function that keeps state between calls. Each input otherwise has a process to itself,
//! but LeetCode makes all calls in one.

use std::time::Duration;

use anyhow::Result;

use super::built::BuiltVariant;
use super::execution::{Execution, Opinion};
use super::flaw::calls_in;
use super::input::PreparedInput;
use super::setup::Judge;
use crate::blob::Blob;
use crate::spec::Call;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// Larger inputs are not needed to show state, and would take too long together.
pub const MAX_CALL_BYTES: u64 = 4096;
pub const MAX_CALLS: usize = 48;
/// A time-out is a hang if the last call alone, and all before it, take less than this
/// share of the limit each.
const QUICK: f64 = 0.125;
pub const KEEPS_STATE: &str = "it keeps state between calls: this one is right in a process of its own, and fails \
     after the earlier ones. LeetCode makes all calls in one process, so reset static, global and \
     class-level variables in each call.";

/// An input, and what the function gives for it in a process of its own.
pub struct LoneCall<'a> {
    pub input: &'a PreparedInput,
    pub output: Blob,
    pub cpu: Duration,
}

impl LoneCall<'_> {
    /// Its input, with its output for an answer.
    pub fn as_case(&self) -> PreparedInput {
        PreparedInput { answer: Some(self.output.clone()), ..self.input.clone() }
    }
}

/// Calls that go wrong in one process, by their places in the list that was given.
pub struct StatefulCalls {
    pub earlier: Vec<usize>,
    pub last: usize,
    /// With the last call's output alone.
    pub run: Execution,
}

impl Judge<'_> {
    /// Whether the site of `built` would make all its calls in one process. Topcoder, whose
    /// classes are named after their problems, does not.
    pub fn shares_a_process(&self, built: &BuiltVariant) -> bool {
        let call = self.problem.spec.as_ref().and_then(|spec| spec.call());
        let is_topcoder = |call: &Call| {
            call.operations().is_empty() && call.class.as_ref().is_some_and(|it| it != "Solution")
        };
        built.is_function() && built.role() != Role::BruteForce && !call.is_some_and(is_topcoder)
    }

    /// The fewest of `calls` that it found to make `built` give another result than it does alone.
    /// `execute` runs it on an input.
    pub fn stateful_calls(
        &self,
        built: &BuiltVariant,
        calls: &[LoneCall],
        execute: impl Fn(&PreparedInput) -> Result<Execution>,
    ) -> Result<Option<StatefulCalls>> {
        let (mut left, quickest) =
            (built.allowed().time / 4.0, calls.iter().map(|it| it.cpu).min());
        let fits = |index: &usize| {
            // The least of the times is mostly that of starting a process, which is paid once.
            left -= calls[*index].cpu.saturating_sub(quickest.unwrap_or_default()).as_secs_f64();
            left > 0.0
        };
        let forward: Vec<_> = (0..calls.len()).take_while(fits).collect();
        // There and back, so that each call comes after each other.
        let mut order: Vec<_> = forward.iter().chain(forward.iter().rev()).copied().collect();
        let failure_in = |order: &[usize]| self.first_failure(built, calls, order, &execute);
        let Some((place, mut run)) = failure_in(&order)? else { return Ok(None) };
        order.truncate(place + 1);
        let mut step = order.len() / 2;
        while step > 0 {
            let mut start = 0;
            while start + step < order.len() {
                let shorter = [&order[..start], &order[start + step..]].concat();
                match failure_in(&shorter)?.filter(|(place, _)| *place > 0) {
                    Some((place, failed)) => (order, run) = (shorter[..=place].to_vec(), failed),
                    None => start += step,
                }
            }
            step /= 2;
        }
        Ok(order.pop().map(|last| StatefulCalls { earlier: order, last, run }))
    }

    /// The place in `order` of the first call that goes wrong when one process makes them all.
    fn first_failure(
        &self,
        built: &BuiltVariant,
        calls: &[LoneCall],
        order: &[usize],
        execute: impl Fn(&PreparedInput) -> Result<Execution>,
    ) -> Result<Option<(usize, Execution)>> {
        if order.is_empty() {
            return Ok(None);
        }
        let is_quick = |order: &[usize]| -> Result<bool> {
            let run = execute(&joined(calls, order)?.0)?;
            Ok(run.failure.is_none() && run.cpu.as_secs_f64() < built.allowed().time * QUICK)
        };
        let (input, counts) = joined(calls, order)?;
        let run = execute(&input)?;
        let printed = run.output.whole()?;
        let mut lines = printed.split_inclusive(|byte| *byte == b'\n');
        for (place, (index, count)) in order.iter().zip(counts).enumerate() {
            let own: Vec<_> = lines.by_ref().take(count).collect();
            let (call, output) = (&calls[*index], Blob::from(own.concat()));
            if own.len() < count {
                // The limits are for one call, so only a crash or a hang says anything of so many.
                let is_telling = match run.failure {
                    None | Some(Verdict::Re) => true,
                    Some(Verdict::Tle) if place > 0 => {
                        is_quick(&order[..place])? && is_quick(&[*index])?
                    }
                    Some(_) => false,
                };
                return Ok(is_telling.then(|| (place, Execution { output, ..run.clone() })));
            }
            let opinion = || self.helpers.check(call.input, &call.output, &output);
            if !output.same_bytes(&call.output)?
                && (self.flaw_on(call.input, &output)?.is_some()
                    || !matches!(opinion()?, Opinion::Accepted))
            {
                return Ok(Some((place, Execution { output, failure: None, ..run.clone() })));
            }
        }
        Ok(None)
    }
}

/// The `calls` in `order`, which is not empty, as one input; and how many results each has.
fn joined(calls: &[LoneCall], order: &[usize]) -> Result<(PreparedInput, Vec<usize>)> {
    let (mut counts, mut wire) = (Vec::new(), Vec::new());
    for index in order {
        let arguments = calls[*index].input.arguments.clone().unwrap_or_default();
        let arguments = arguments.whole()?;
        let (count, start) = calls_in(&arguments);
        counts.push(count);
        wire.extend_from_slice(&arguments[start..]);
    }
    let wire = [format!("{}\n", counts.iter().sum::<usize>()).as_bytes(), &wire].concat();
    let input = PreparedInput { arguments: Some(wire.into()), ..calls[order[0]].input.clone() };
    Ok((input, counts))
}
