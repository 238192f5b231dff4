//! From a trial to the findings in it.

use anyhow::Result;

use super::report::{Evidence, Finding};
use crate::blob::Blob;
use crate::engine::trial::Trial;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// The `active` members that failed, and `None` for a dispute. A brute force is never blamed: if
/// it crashes, that is a dispute.
pub fn blamed(trial: &Trial, active: &[bool]) -> Vec<Option<usize>> {
    let is_blamed = |index: &usize| {
        let can_be_blamed = trial.panel.members[*index].role() != Role::BruteForce
            || trial.panel.interactor.is_some()
            || trial.subject.answer.is_some();
        active[*index] && can_be_blamed && trial.ruling.verdicts[*index].is_failure()
    };
    (0..active.len())
        .filter(is_blamed)
        .map(Some)
        .chain(trial.ruling.is_dispute.then_some(None))
        .collect()
}

/// The failure of `member` in `trial`, or with `None` its dispute.
pub fn describe(trial: &Trial, member: Option<usize>) -> Result<Finding> {
    let (panel, subject) = (trial.panel, trial.subject);
    let name = |index: usize| panel.members[index].variant.name.clone();
    let bytes = |blob: Option<&Blob>| blob.map(|blob| blob.whole().map(Vec::from)).transpose();
    let lossy = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).into_owned();
    let crashed_brute = (0..trial.runs.len()).find(|index| {
        panel.members[*index].role() == Role::BruteForce
            && trial.ruling.verdicts[*index].is_failure()
    });
    let mut failure =
        member.or(crashed_brute).map(|index| trial.failure(index)).transpose()?.unwrap_or_default();
    if let (None, Some(brute)) = (member, crashed_brute) {
        failure.reason = format!("the brute force {} crashed ({})", name(brute), failure.reason);
    }
    let preview = trial.preview()?;
    let input = subject.text.whole()?.into_owned();
    let expected = bytes(member.and(trial.expected()))?;
    Ok(Finding {
        variant: member.map(name),
        verdict: member.or(crashed_brute).map_or(Verdict::Wa, |index| trial.ruling.verdicts[index]),
        size: panel
            .problem
            .spec
            .as_ref()
            .zip(subject.parsed.as_ref())
            .map(|(spec, input)| spec.size(input)),
        input: lossy(&input),
        expected: expected.as_ref().map(lossy),
        actual: member
            .and_then(|index| trial.output(index))
            .map(|output| output.slice(0, crate::blob::SMALL).map(|text| lossy(&text.into())))
            .transpose()?,
        groups: if member.is_none() { trial.groups(true)? } else { Vec::new() },
        reason: failure.reason,
        literal: preview.literal,
        saved_as: None,
        evidence: Evidence {
            input,
            expected,
            reference: trial.ruling.reference.map(name),
            diff: failure.diff,
            stderr: failure.stderr,
            transcript: failure.transcript,
            grids: preview.grids,
            ..Evidence::default()
        },
    })
}
