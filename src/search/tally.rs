//! The counts and findings of a part of a search, which add up in order.

use super::finding::Finding;
use super::marks::{Mark, MarkLog};
use super::position::Position;
use super::result::Outputs;
use crate::judge::Blame;

#[derive(Clone, Default)]
pub struct Tally {
    pub checked: u64,
    pub unchecked: u64,
    /// Inputs that a validator or the spec's promise refused.
    pub refused: u64,
    pub first_checked: Option<Position>,
    pub last_checked: Option<Position>,
    pub first_unchecked: Option<Position>,
    pub last_unchecked: Option<Position>,
    pub variants: Vec<VariantTally>,
    pub outputs: Outputs,
    pub discoveries: Vec<Discovery>,
    /// Kept in a shard only.
    pub log: Option<MarkLog>,
}

#[derive(Clone, Default)]
pub struct VariantTally {
    pub compared: u64,
    pub failures: u64,
    /// The first valid input on which it failed or was not compared.
    pub first_miss: Option<Position>,
}

/// What came of one blame at one position.
#[derive(Debug, Clone)]
pub struct Discovery {
    pub at: Position,
    pub blame: Blame,
    /// A dispute may shrink to where a brute force settles it, and then blames someone after all.
    pub findings: Vec<Finding>,
    /// In a shard, the marks that led to a vote. Another shard may unseat the voters before this
    /// position, so nobody drops out for it.
    pub tentative: Option<Vec<Mark>>,
}

impl Discovery {
    /// For a finding that has no place in the order of the inputs.
    pub fn apart(finding: Finding) -> Self {
        let at = Position { size: u64::MAX, rank: u64::MAX };
        Self { at, blame: finding.blame, findings: vec![finding], tentative: None }
    }
}

impl Tally {
    pub fn new(variants: usize, keeps_log: bool) -> Self {
        let variants = vec![VariantTally::default(); variants];
        Self { variants, log: keeps_log.then(MarkLog::default), ..Self::default() }
    }

    /// Adds `count` valid inputs, the first of them at `position`.
    #[inline]
    pub fn count(
        &mut self,
        position: Position,
        count: u64,
        is_checked: bool,
        has_compared: impl Fn(usize) -> bool,
    ) {
        let (total, first, last) = match is_checked {
            true => (&mut self.checked, &mut self.first_checked, &mut self.last_checked),
            false => (&mut self.unchecked, &mut self.first_unchecked, &mut self.last_unchecked),
        };
        (*total, *first, *last) =
            (total.saturating_add(count), earliest(*first, Some(position)), Some(position));
        for (index, variant) in self.variants.iter_mut().enumerate() {
            if is_checked && has_compared(index) {
                variant.compared = variant.compared.saturating_add(count);
            } else {
                variant.first_miss = earliest(variant.first_miss, Some(position));
            }
        }
    }

    pub fn count_failures(
        &mut self,
        position: Position,
        count: u64,
        blames: impl IntoIterator<Item = Blame>,
    ) {
        for index in blames.into_iter().filter_map(Blame::variant) {
            let variant = &mut self.variants[index];
            variant.failures = variant.failures.saturating_add(count);
            variant.first_miss = earliest(variant.first_miss, Some(position));
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.discoveries.iter().flat_map(|discovery| &discovery.findings)
    }

    /// Those whose findings end their part in the search.
    pub fn found(&self) -> impl Iterator<Item = Blame> {
        let firm = self.discoveries.iter().filter(|discovery| discovery.tentative.is_none());
        firm.flat_map(|discovery| &discovery.findings).map(|finding| finding.blame)
    }

    /// Adds the tally of the inputs that follow this one's.
    pub fn append(&mut self, later: Self) {
        self.checked += later.checked;
        self.unchecked += later.unchecked;
        self.refused += later.refused;
        self.first_checked = self.first_checked.or(later.first_checked);
        self.last_checked = later.last_checked.or(self.last_checked);
        self.first_unchecked = self.first_unchecked.or(later.first_unchecked);
        self.last_unchecked = later.last_unchecked.or(self.last_unchecked);
        for (variant, more) in self.variants.iter_mut().zip(later.variants) {
            variant.compared += more.compared;
            variant.failures += more.failures;
            variant.first_miss = variant.first_miss.or(more.first_miss);
        }
        self.outputs.join(&later.outputs);
        self.discoveries.extend(later.discoveries);
        if let Some((log, later)) = self.log.as_mut().zip(later.log) {
            log.append(later);
        }
    }

    /// Takes in findings from inputs that are not counted here.
    pub fn adopt(&mut self, discoveries: impl IntoIterator<Item = Discovery>) {
        for discovery in discoveries {
            let is_known = |new: &Finding| self.findings().any(|known| known.blame == new.blame);
            let news: Vec<_> =
                discovery.findings.iter().filter(|it| !is_known(it)).map(|it| it.blame).collect();
            if !news.is_empty() {
                self.count_failures(discovery.at, 1, news);
                self.discoveries.push(discovery);
            }
        }
    }
}

#[inline]
fn earliest(a: Option<Position>, b: Option<Position>) -> Option<Position> {
    a.zip(b).map(|(a, b)| a.min(b)).or(a).or(b)
}
