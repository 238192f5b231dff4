//! Asks the variants for the answer to a new input.

use anyhow::{Result, ensure};

use super::built::BuiltVariant;
use super::evidence::{Failure, Group};
use super::gate::Judgement;
use super::input::PreparedInput;
use super::promise::PromiseStanding;
use super::setup::Judge;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// What the trusted variants make of a new input.
pub struct Consultation {
    /// The reference's output and the variants that printed it.
    pub answer: Option<(Vec<u8>, Vec<String>)>,
    pub groups: Vec<Group>,
    /// Those that crashed, did not compile or differ from the answer.
    pub failures: Vec<(String, Verdict, Failure)>,
    pub is_dispute: bool,
}

/// With `chosen_only`, the selected variants are the reference, whatever their folders.
pub fn consult(judge: &Judge, subject: &PreparedInput, chosen_only: bool) -> Result<Consultation> {
    judge.helpers.validate(subject, "the new input")?;
    let asked = |built: &BuiltVariant| chosen_only || built.role() != Role::KnownBad;
    let judgement = Judgement::hold(judge, subject, |built| {
        asked(built).then(|| judge.fresh().execute(built, subject)).transpose()
    })?;
    ensure!(
        judgement.standing == PromiseStanding::Kept,
        "the new input is not a valid input: its result breaks the promise in input.spec"
    );
    let mut failures = Vec::new();
    for (index, built) in judge.variants.iter().enumerate().filter(|(_, built)| asked(built)) {
        let (name, verdict) = (built.variant.name.clone(), judgement.ruling.verdicts[index]);
        if let Some(stderr) = built.compile_error() {
            failures.push((name, Verdict::Ce, Failure { stderr, ..Failure::default() }));
        } else if verdict.is_failure() {
            failures.push((name, verdict, judgement.failure(index)?));
        }
    }
    let groups = &judgement.ruling.groups;
    let source = if chosen_only && groups.len() == 1 {
        Some(groups[0][0])
    } else {
        judgement.ruling.reference
    };
    let mut answer = None;
    if let Some((source, output)) =
        source.and_then(|source| Some((source, judgement.output(source)?)))
    {
        let is_peer = |index: &&usize| {
            chosen_only || judge.variants[**index].role() == judge.variants[source].role()
        };
        let names = groups[0]
            .iter()
            .filter(is_peer)
            .map(|index| judge.variants[*index].variant.name.clone());
        answer = Some((output.whole()?.into_owned(), names.collect()));
    }
    Ok(Consultation {
        answer,
        groups: judgement.groups(true)?,
        failures,
        is_dispute: judgement.ruling.is_dispute,
    })
}
