//! Calls each function on a search's first inputs in one process, as LeetCode would.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::batch::{Batch, Validity};
use super::finding::{Finding, Flakiness};
use super::inputs::{InputSource, Supply};
use super::position::Position;
use super::roster::Roster;
use super::runner::{Deadlines, RunOrder, Runner};
use crate::judge::{
    Abandoned, Blame, BuiltVariant, Judge, Judgement, KEEPS_STATE, LoneCall, MAX_CALL_BYTES,
    MAX_CALLS, PreparedInput, StatefulCalls,
};

/// How many inputs of each size are taken, and how many candidates are looked at for them all.
const PER_SIZE: u64 = 12;
const MAX_CANDIDATES: u64 = 4096;
/// This comes after the search's own time, so a slow source or function gives fewer calls.
const STEP_TIME: Duration = Duration::from_millis(700);
const FEWEST_CALLS: usize = 8;

/// A finding for each function of the `roster` that keeps state between calls.
pub fn stateful_functions(
    runner: &mut Runner,
    source: &dyn InputSource,
    roster: &Roster,
) -> Result<Vec<Finding>> {
    let judge = runner.judge;
    let is_tried = |(index, built): (usize, &BuiltVariant)| {
        built.variant.selected
            && judge.shares_a_process(built)
            && !roster.found.contains(&Blame::Variant(index))
    };
    let active: Vec<_> = judge.variants.iter().enumerate().map(is_tried).collect();
    if !active.contains(&true) {
        return Ok(Vec::new());
    }
    let mut batch = sample(judge, source)?;
    runner.helpers.validate(&mut batch.inputs)?;
    let valid = (0..batch.inputs.len()).filter(|it| batch.inputs.validity[*it] == Validity::Valid);
    let inputs: Vec<_> =
        valid.map(|it| Ok((it, batch.inputs.parsed(judge, it)?))).collect::<Result<_>>()?;
    let mut findings = Vec::new();
    for variant in (0..active.len()).filter(|variant| active[*variant]) {
        let (built, start) = (&judge.variants[variant], Instant::now());
        let alone: Vec<_> = (0..active.len()).map(|it| it == variant).collect();
        let deadlines = Deadlines { work: Some(start + STEP_TIME), ..Deadlines::default() };
        let order =
            RunOrder { active: &alone, halts_at_failure: true, deadlines, is_void: &|| false };
        batch.reset_runs();
        match runner.run(&mut batch, order) {
            Err(error) if !error.is::<Abandoned>() => return Err(error),
            _ => {}
        }
        // A function that is slow on each of them gets no more calls than a quick one has time for.
        let share = (built.allowed().time / 4.0 / start.elapsed().as_secs_f64()).min(1.0);
        let call = |(index, input): &'_ (usize, Arc<PreparedInput>)| {
            batch.columns[variant].plain_output(*index).map(|it| (Arc::clone(input), it))
        };
        let done: Vec<_> = inputs.iter().filter_map(call).collect();
        let calls = done.iter().map(|(input, output)| LoneCall {
            input,
            output: (*output).into(),
            cpu: Default::default(),
        });
        let calls: Vec<_> =
            calls.take(((done.len() as f64 * share) as usize).max(FEWEST_CALLS)).collect();
        if let Some(found) =
            judge.stateful_calls(built, &calls, |input| judge.fresh().execute(built, input))?
        {
            findings.push(describe(judge, variant, &calls, found)?);
        }
    }
    Ok(findings)
}

/// Small inputs from the start of `source`: the same for any shard and any number of workers.
fn sample(judge: &Judge, source: &dyn InputSource) -> Result<Batch> {
    let (mut batch, mut size, mut looks) = (Batch::new(judge), Some(0), 0);
    let (mut scratch, start) = (Batch::new(judge), Instant::now());
    while let Some(Supply::Series(series)) =
        size.map(|size| source.series_from(size)).transpose()?
    {
        let (wanted, step) = match source.is_smallest_first() {
            true => (PER_SIZE.min(series.count), (series.count / PER_SIZE).max(1)),
            false => (series.count.min(2 * MAX_CALLS as u64), 1),
        };
        for rank in (0..wanted).map(|turn| turn * step) {
            let most = if start.elapsed() > STEP_TIME { FEWEST_CALLS } else { MAX_CALLS };
            if batch.inputs.len() >= most {
                return Ok(batch);
            }
            (series.make)(rank..rank + 1, &mut |rank, candidate| {
                scratch.inputs.clear();
                scratch.inputs.push(judge, Position::default(), candidate.clone())?;
                match scratch.inputs.bytes() as u64 <= MAX_CALL_BYTES {
                    true => {
                        batch.inputs.push(judge, Position { size: series.size, rank }, candidate)
                    }
                    false => Ok(()),
                }
            })?;
        }
        looks += wanted.max(1);
        size = series.size.checked_add(1).filter(|_| looks < MAX_CANDIDATES);
    }
    Ok(batch)
}

fn describe(
    judge: &Judge,
    variant: usize,
    calls: &[LoneCall],
    found: StatefulCalls,
) -> Result<Finding> {
    let last = &calls[found.last];
    // The failing call is judged by what the function gives alone.
    let input = last.as_case();
    let mut runs = vec![None; judge.variants.len()];
    runs[variant] = Some(found.run);
    let mut finding =
        Finding::of(&Judgement::of_runs(judge, &input, runs)?, Blame::Variant(variant))?;
    // That output is no answer to save, unless the reference gives it too.
    let judgement =
        Judgement::hold(judge, last.input, |it| judge.fresh().execute(it, last.input).map(Some))?;
    let sure = Finding::of(&judgement, Blame::Variant(variant))?;
    (finding.expected, finding.reference, finding.voters) =
        (sure.expected, sure.reference, sure.voters);
    if found.earlier.is_empty() {
        finding.flakiness = Some(Flakiness { failed: 1, runs: 2 });
        return Ok(finding);
    }
    let mut literals = Vec::new();
    for call in found.earlier.iter().map(|index| &calls[*index]) {
        finding.earlier_calls.push(String::from_utf8_lossy(&call.input.text.whole()?).into_owned());
        literals.extend(judge.preview(call.input)?.literal);
    }
    finding.literal = finding.literal.map(|last| [literals, vec![last]].concat().join("\n"));
    let reason = &mut finding.failure.reason;
    *reason += if reason.is_empty() { "" } else { "; " };
    *reason += KEEPS_STATE;
    Ok(finding)
}
