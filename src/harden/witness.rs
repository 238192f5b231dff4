//! Makes a case of an input on which a target failed: small, valid, and with a sure answer.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::result::KillingCase;
use super::runner::{SoloRunner, Trial};
use super::target::{Original, Target};
use crate::judge::{BuiltVariant, Execution, Judge, Judgement, PreparedInput, PromiseStanding};
use crate::space;
use crate::spec::Input;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// For shrinking one input.
const SHRINK_TIME: Duration = Duration::from_secs(2);

pub struct Witness {
    /// With its answer.
    pub input: PreparedInput,
    pub case: KillingCase,
}

impl Witness {
    pub fn trial(&self) -> Trial<'_> {
        Trial { input: &self.input, expected: self.input.answer.clone().unwrap_or_default() }
    }
}

/// A run that is only just too slow may well pass on another day.
pub fn is_clear(target: &Target, run: &Execution, verdict: Verdict) -> bool {
    let limit = target.built.allowed().time;
    verdict != Verdict::Tle || !(limit..1.4 * limit).contains(&run.cpu.as_secs_f64())
}

/// The smallest input found, from `input`, that tells `target` from its original.
pub fn of(
    judge: &Judge,
    target: &Target,
    input: &PreparedInput,
    verdict: Verdict,
    deadline: Instant,
) -> Result<Option<(PreparedInput, Verdict)>> {
    let unshrunk = Some((input.clone(), verdict));
    // Each step towards a time-out would cost seconds.
    let typed =
        judge.problem.spec.as_ref().zip(input.parsed.as_ref()).filter(|_| verdict != Verdict::Tle);
    let Some((spec, parsed)) = typed else { return Ok(unshrunk) };
    let end = (Instant::now() + SHRINK_TIME).min(deadline + SHRINK_TIME);
    SoloRunner::with(judge, target.original.built, |original| {
        SoloRunner::with(judge, &target.built, |changed| {
            let fails = |candidate: &Input| {
                if Instant::now() > end {
                    return Ok(false);
                }
                let input = &judge.prepare().typed(candidate.clone())?;
                let trial = original.trials(&[input])?.and_then(|mut trials| trials.pop());
                let Some(trial) = trial.filter(|it| target.is_given(it)) else { return Ok(false) };
                let Some(run) = changed.run(&[input])?.pop() else { return Ok(false) };
                Ok(changed.verdict(&trial, &run)? == Some(verdict) && judge.is_valid(input)?)
            };
            let small = judge.prepare().typed(space::shrink(spec, parsed.clone(), None, fails)?)?;
            let trial = Trial { input: &small, expected: original.fresh(&small)?.output };
            let holds = changed.verdict(&trial, &changed.fresh(&small)?)? == Some(verdict);
            Ok(if holds { Some((small, verdict)) } else { unshrunk })
        })
    })
}

/// The place of `input` among `witnesses`, to which it is added if the trusted variants agree on
/// it. The answer is the reference's, which is `original` if nothing else can say.
pub fn admit(
    judge: &Judge,
    witnesses: &mut Vec<Witness>,
    original: &Original,
    input: PreparedInput,
) -> Result<Option<usize>> {
    let text = input.text.whole()?.into_owned();
    if let Some(known) = witnesses.iter().position(|witness| witness.case.input == text) {
        return Ok(Some(known));
    }
    let run = |built: &BuiltVariant| {
        (built.role() != Role::KnownBad).then(|| judge.fresh().execute(built, &input)).transpose()
    };
    let judgement = Judgement::hold(judge, &input, run)?;
    let ruling = &judgement.ruling;
    if judgement.standing != PromiseStanding::Kept {
        return Ok(None);
    }
    if let Some(wrong) = ruling.verdicts.iter().position(|verdict| verdict.is_failure()) {
        mention_failure(judge, judge.variants[wrong].name(), ruling.verdicts[wrong]);
        return Ok(None);
    }
    if ruling.is_dispute {
        let notice =
            "trusted variants differ on a new input, so it is left out; see `dissent stress`";
        judge.engine.observer.notice(notice);
        return Ok(None);
    }
    let source = ruling.reference.unwrap_or(original.index);
    let Some(answer) = judgement.runs[source].as_ref().filter(|run| run.failure.is_none()) else {
        return Ok(None);
    };
    let answer = answer.interaction.is_none().then(|| answer.output.clone());
    let bytes =
        answer.as_ref().map(|answer| answer.whole().map(|it| it.into_owned())).transpose()?;
    let case =
        KillingCase { input: text, answer: bytes, preview: judgement.preview()?, saved_as: None };
    drop(judgement);
    witnesses.push(Witness { input: PreparedInput { answer, ..input }, case });
    Ok(Some(witnesses.len() - 1))
}

pub fn mention_failure(judge: &Judge, variant: &str, verdict: Verdict) {
    judge.engine.observer.notice(&format!(
        "{variant} gets {verdict} on a new input, so that is left out; see `dissent stress`"
    ));
}
