//! A failure that a search has found, with its evidence.

use anyhow::Result;

use crate::blob::{self, Blob};
use crate::judge::{Blame, Failure, Group, Judgement};
use crate::spec::Grid;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// A failure of one variant or, with no variant, a dispute.
#[derive(Debug, Clone)]
pub struct Finding {
    pub blame: Blame,
    pub variant: Option<String>,
    pub verdict: Verdict,
    /// `None` without a spec.
    pub size: Option<u64>,
    pub input: Vec<u8>,
    /// The input as function arguments, after those of the `earlier_calls`.
    pub literal: Option<String>,
    pub grids: Vec<Grid>,
    pub expected: Option<Vec<u8>>,
    /// The variant whose output is `expected`.
    pub reference: Option<String>,
    /// The majority that printed `expected`, if only a vote speaks for it.
    pub voters: Vec<String>,
    /// Its first MiB.
    pub actual: Option<Vec<u8>>,
    /// Who printed what, in a dispute or a vote.
    pub groups: Vec<Group>,
    pub failure: Failure,
    pub shrunk_from: Option<u64>,
    pub flakiness: Option<Flakiness>,
    /// The inputs that the function must be called on first, in the same process.
    pub earlier_calls: Vec<String>,
    /// The stage of a hunt.
    pub found_by: Option<String>,
    /// The case that holds this input.
    pub saved_as: Option<String>,
}

/// How often a failure showed that does not always.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flakiness {
    pub failed: u64,
    pub runs: u64,
}

impl Finding {
    /// With no evidence yet.
    pub fn new(blame: Blame, variant: Option<String>, verdict: Verdict, input: Vec<u8>) -> Self {
        Self {
            blame,
            variant,
            verdict,
            size: None,
            input,
            literal: None,
            grids: Vec::new(),
            expected: None,
            reference: None,
            voters: Vec::new(),
            actual: None,
            groups: Vec::new(),
            failure: Failure::default(),
            shrunk_from: None,
            flakiness: None,
            earlier_calls: Vec::new(),
            found_by: None,
            saved_as: None,
        }
    }

    /// What `judgement` holds against `blame`.
    pub fn of(judgement: &Judgement, blame: Blame) -> Result<Self> {
        let (judge, input, ruling) = (judgement.judge, judgement.subject, &judgement.ruling);
        let name = |index: usize| judge.variants[index].name().to_owned();
        let has_role = |index: &usize, role| judge.variants[*index].role() == role;
        let failed_brute = (0..judge.variants.len())
            .find(|it| has_role(it, Role::BruteForce) && ruling.verdicts[*it].is_failure());
        let variant = blame.variant();
        let failed = variant.or(failed_brute);
        let verdict = failed.map_or(Verdict::Wa, |index| ruling.verdicts[index]);
        let mut failure = failed.map(|it| judgement.failure(it)).transpose()?.unwrap_or_default();
        if let (None, Some(brute)) = (variant, failed_brute) {
            let what = if verdict == Verdict::Wa { "is wrong" } else { "crashed" };
            failure.reason = format!("the brute force {} {what} ({})", name(brute), failure.reason);
        }
        let is_by_vote = variant.is_some() && ruling.is_by_vote();
        let majority = ruling.groups.first().filter(|_| is_by_vote).into_iter().flatten();
        let start_of =
            |blob: Option<&Blob>, most| blob.map(|it| it.slice(0, most).map(Vec::from)).transpose();
        let preview = judgement.preview()?;
        let typed = judge.problem.spec.as_ref().zip(input.parsed.as_ref());
        Ok(Self {
            size: typed.map(|(spec, typed)| spec.size(typed)),
            literal: preview.literal,
            grids: preview.grids,
            expected: start_of(variant.and(judgement.expected()), u64::MAX)?,
            reference: ruling.reference.map(name),
            voters: majority
                .filter(|it| has_role(it, Role::Solution))
                .map(|it| name(*it))
                .collect(),
            actual: start_of(variant.and_then(|index| judgement.output(index)), blob::SMALL)?,
            groups: if variant.is_none() || is_by_vote {
                judgement.groups(true)?
            } else {
                Vec::new()
            },
            failure,
            ..Self::new(blame, variant.map(name), verdict, input.text.whole()?.into_owned())
        })
    }

    /// Whether nothing but a majority says that the variant failed.
    pub fn is_by_vote(&self) -> bool {
        self.verdict == Verdict::Wa && !self.voters.is_empty()
    }

    /// Who printed what, if this is a dispute.
    pub fn disputed_groups(&self) -> &[Group] {
        if self.blame == Blame::Dispute { &self.groups } else { &[] }
    }
}

/// The first finding for each blame. A majority of variants that have all been shown to be wrong
/// convicts nobody, so what it decided is a dispute.
pub fn firsts<'f>(all: impl IntoIterator<Item = &'f Finding>) -> Vec<Finding> {
    let mut firsts: Vec<Finding> = Vec::new();
    for finding in all {
        if firsts.iter().all(|earlier| earlier.blame != finding.blame) {
            firsts.push(finding.clone());
        }
    }
    let is_sure = |it: &&Finding| it.verdict == Verdict::Wa && !it.is_by_vote();
    let wrong: Vec<_> = firsts.iter().filter(is_sure).filter_map(|it| it.variant.clone()).collect();
    for finding in &mut firsts {
        if finding.is_by_vote() && finding.voters.iter().all(|voter| wrong.contains(voter)) {
            let reason =
                format!("the majority, {}, is wrong on other inputs", finding.voters.join(" and "));
            finding.failure = Failure { reason, ..Failure::default() };
            (finding.blame, finding.variant, finding.voters) = (Blame::Dispute, None, Vec::new());
            (finding.expected, finding.actual, finding.reference) = (None, None, None);
        }
    }
    firsts
}
