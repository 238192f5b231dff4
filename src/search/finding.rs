//! From a judgement to the findings in it.

use anyhow::Result;

use super::report::{Evidence, Finding};
use crate::blob::Blob;
use crate::judge::Judgement;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// The `active` members that failed, and `None` for a dispute. A brute force is never blamed: if
/// it crashes, that is a dispute.
pub fn blamed(judgement: &Judgement, active: &[bool]) -> Vec<Option<usize>> {
    let is_blamed = |index: &usize| {
        let can_be_blamed = judgement.judge.variants[*index].role() != Role::BruteForce
            || judgement.judge.helpers.interactor.is_some()
            || judgement.subject.answer.is_some();
        active[*index] && can_be_blamed && judgement.ruling.verdicts[*index].is_failure()
    };
    (0..active.len())
        .filter(is_blamed)
        .map(Some)
        .chain(judgement.ruling.is_dispute.then_some(None))
        .collect()
}

/// The failure of `member` in `judgement`, or with `None` its dispute.
pub fn describe(judgement: &Judgement, member: Option<usize>) -> Result<Finding> {
    let (judge, subject) = (judgement.judge, judgement.subject);
    let name = |index: usize| judge.variants[index].variant.name.clone();
    let bytes = |blob: Option<&Blob>| blob.map(|blob| blob.whole().map(Vec::from)).transpose();
    let lossy = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).into_owned();
    let crashed_brute = (0..judgement.runs.len()).find(|index| {
        judge.variants[*index].role() == Role::BruteForce
            && judgement.ruling.verdicts[*index].is_failure()
    });
    let mut failure = member
        .or(crashed_brute)
        .map(|index| judgement.failure(index))
        .transpose()?
        .unwrap_or_default();
    if let (None, Some(brute)) = (member, crashed_brute) {
        failure.reason = format!("the brute force {} crashed ({})", name(brute), failure.reason);
    }
    let preview = judgement.preview()?;
    let input = subject.text.whole()?.into_owned();
    let expected = bytes(member.and(judgement.expected()))?;
    Ok(Finding {
        variant: member.map(name),
        verdict: member
            .or(crashed_brute)
            .map_or(Verdict::Wa, |index| judgement.ruling.verdicts[index]),
        size: judge
            .problem
            .spec
            .as_ref()
            .zip(subject.parsed.as_ref())
            .map(|(spec, input)| spec.size(input)),
        input: lossy(&input),
        expected: expected.as_ref().map(lossy),
        actual: member
            .and_then(|index| judgement.output(index))
            .map(|output| output.slice(0, crate::blob::SMALL).map(|text| lossy(&text.into())))
            .transpose()?,
        groups: if member.is_none() { judgement.groups(true)? } else { Vec::new() },
        reason: failure.reason,
        literal: preview.literal,
        saved_as: None,
        evidence: Evidence {
            input,
            expected,
            reference: judgement.ruling.reference.map(name),
            diff: failure.diff,
            stderr: failure.stderr,
            transcript: failure.transcript,
            grids: preview.grids,
            ..Evidence::default()
        },
    })
}
