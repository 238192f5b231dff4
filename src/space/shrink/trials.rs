//! The best failing input so far, and the gate that every smaller candidate goes through.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use anyhow::Result;

use super::ties::Ties;
use crate::spec::{Condition, Input, Spec, Test};

/// Work is counted in values. This allows some 5,000 runs of a small input, or 200 of 2e5 values.
const BUDGET: u64 = 50_000_000;
const COST_OF_RUN: u64 = 10_000;
const COST_OF_CANDIDATE: u64 = 100;

/// Smaller is simpler: the size, the tests, and each value's distance from its simplest, first in
/// all and then one by one.
#[derive(PartialEq, PartialOrd)]
struct Weight(u64, usize, u128, Vec<u64>);

pub struct Trials<'a> {
    pub spec: &'a Spec,
    pub best: Input,
    /// How many candidates have become the best.
    pub successes: u64,
    weight: Weight,
    filter: Option<&'a Condition>,
    fails: &'a mut dyn FnMut(&Input) -> Result<bool>,
    ties: Ties<'a>,
    tried: HashSet<u64>,
    budget: u64,
}

/// How far each of these values of a variable is from its simplest.
pub fn distances(
    spec: &Spec,
    test: &Test,
    index: usize,
    rows: Range<usize>,
) -> impl Iterator<Item = u64> {
    let mut ranges = spec.ranges(index);
    (rows.start..rows.end.min(test.values[index].len())).map(move |at| {
        ranges.at(test, at).map_or(0, |values| values.distance(test.values[index][at]))
    })
}

fn weigh(spec: &Spec, input: &Input) -> Weight {
    let mut all = Vec::new();
    for test in &input.tests {
        (0..spec.variables.len())
            .for_each(|index| all.extend(distances(spec, test, index, 0..usize::MAX)));
    }
    Weight(spec.size(input), input.tests.len(), all.iter().map(|d| u128::from(*d)).sum(), all)
}

impl<'a> Trials<'a> {
    pub fn new(
        spec: &'a Spec,
        best: Input,
        filter: Option<&'a Condition>,
        fails: &'a mut dyn FnMut(&Input) -> Result<bool>,
    ) -> Self {
        let weight = weigh(spec, &best);
        let budget = BUDGET + 40 * weight.3.len() as u64;
        Self {
            spec,
            best,
            successes: 0,
            weight,
            filter,
            fails,
            ties: Ties::new(spec, filter),
            tried: HashSet::new(),
            budget,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.budget == 0
    }

    pub fn has_conditions(&self) -> bool {
        self.filter.is_some() || !self.spec.wheres.clauses.is_empty()
    }

    /// The number of values in the best input.
    pub fn values(&self) -> usize {
        self.weight.3.len()
    }

    fn spend(&mut self, work: u64) {
        self.budget = self.budget.saturating_sub(work);
    }

    /// Makes a candidate the best if it is new, valid, smaller and failing.
    pub fn offer(&mut self, make: impl FnOnce(&Input) -> Option<Input>) -> Result<bool> {
        if self.is_spent() {
            return Ok(false);
        }
        self.spend(COST_OF_CANDIDATE + self.values() as u64 / 4);
        let Some(candidate) = make(&self.best) else { return Ok(false) };
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&candidate);
        if !self.tried.insert(hash)
            || self.spec.check(&candidate).is_err()
            || self.filter.is_some_and(|filter| !filter.holds(&candidate).unwrap_or(false))
        {
            return Ok(false);
        }
        let weight = weigh(self.spec, &candidate);
        if weight >= self.weight {
            return Ok(false);
        }
        self.spend(COST_OF_RUN + weight.3.len() as u64);
        if !(self.fails)(&candidate)? {
            return Ok(false);
        }
        (self.best, self.weight) = (candidate, weight);
        self.successes += 1;
        Ok(true)
    }

    /// Offers the best input with one test replaced. If the change breaks a tie between values,
    /// it is offered with the others changed to match.
    pub fn offer_test(
        &mut self,
        at: usize,
        make: impl FnOnce(&Test) -> Option<Test>,
    ) -> Result<bool> {
        if self.is_spent() {
            return Ok(false);
        }
        let Some(changed) = make(&self.best.tests[at]) else { return self.offer(|_| None) };
        let mended = self.ties.mend(&self.best.tests[at], &changed);
        for test in if mended.is_empty() { vec![changed] } else { mended } {
            let replaced = |best: &Input| {
                let (before, after) =
                    (best.tests[..at].iter().cloned(), best.tests[at + 1..].iter().cloned());
                Some(Input { tests: before.chain([test]).chain(after).collect() })
            };
            if self.offer(replaced)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
