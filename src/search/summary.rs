//! From a tally to a report: the same for one run as for merged shards.

use std::collections::BTreeSet;

use super::finding::firsts;
use super::ledger::Booked;
use super::position::Position;
use super::result::{End, SearchReport};
use crate::judge::Blame;
use crate::space::Enumeration;
use crate::workspace::Role;

/// A generator that gives fewer different inputs than this share of all is repeating itself.
const DISTINCT_SHARE: u64 = 4;

impl SearchReport {
    /// Takes its counts and findings from `booked`.
    pub(super) fn take_counts(&mut self, Booked { tally, roster, .. }: &Booked) {
        (self.checked, self.unchecked) = (tally.checked, tally.unchecked);
        (self.scope.refused, self.scope.outputs) = (tally.refused, tally.outputs.clone());
        self.findings = firsts(tally.findings());
        for (index, (variant, counts)) in self.variants.iter_mut().zip(&tally.variants).enumerate()
        {
            let has_finding = self.findings.iter().any(|it| it.blame == Blame::Variant(index));
            variant.compared = Some(counts.compared);
            variant.failures = match has_finding {
                true if roster.counts_all => counts.failures.max(1),
                _ => has_finding.into(),
            };
        }
    }

    /// States how far `booked` has come in `enumeration`, of which `max_size` was asked for.
    pub(super) fn take_sizes(
        &mut self,
        booked: &Booked,
        enumeration: &Enumeration,
        max_size: Option<u64>,
    ) {
        let tally = &booked.tally;
        let before = |position: Position| position.size.saturating_sub(1);
        let done = max_size.filter(|_| self.end == End::Finished).unwrap_or(before(booked.reached));
        let mut least = done;
        for (index, (variant, counts)) in self.variants.iter_mut().zip(&tally.variants).enumerate()
        {
            let own = counts.first_miss.map_or(done, |miss| before(miss).min(done));
            variant.max_size = variant.lane.map(|_| own);
            if let Some((_, at)) = booked.rests.iter().find(|(resting, _)| *resting == index)
                && variant.role != Role::KnownBad
            {
                least = least.min(before(*at));
            }
        }
        let scope = &mut self.scope;
        scope.max_size = Some(least);
        scope.cuts = enumeration.cuts_up_to(least);
        scope.has_finished_a_size = tally.first_checked.is_some_and(|first| first.size <= least);
        scope.whole_space = self.end == End::Finished && enumeration.ends_at(least);
        scope.unchecked_from = tally.first_unchecked.map(|first| first.size);
    }

    /// Notes how many different inputs there were, if their `digests` are few for so many.
    pub(super) fn take_distinct(&mut self, digests: Option<&BTreeSet<u64>>) {
        let inputs = self.checked + self.unchecked;
        let is_few = |count: &u64| (*count == 1 && inputs > 1) || count * DISTINCT_SHARE < inputs;
        let count = digests.filter(|_| self.findings.is_empty()).map(|it| it.len() as u64);
        self.scope.distinct = count.filter(is_few);
    }
}
