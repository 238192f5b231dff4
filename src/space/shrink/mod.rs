//! Reduces a failing input: drops tests, deletes positions along each axis, and lowers values.

mod ties;
mod trials;

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;

use super::edit::{Deletable, Refit, TestEdit};
use crate::spec::{Condition, Input, Node, Ranges, Spec, Test, Values};
use trials::{Trials, distances};

/// How many places a pass tries at each chunk size. It rises when a round makes no progress.
const PATIENCE: [usize; 3] = [4, 32, usize::MAX];
const MODES: [Refit; 5] =
    [Refit::Forward, Refit::Raise, Refit::Backward, Refit::Clamp, Refit::Lower];
/// Two changes at once are tried only on inputs of at most this many values.
const FEW_VALUES: usize = 60;

/// The smallest input found, from a valid one that `fails`. Each candidate is valid, meets the
/// filter and is smaller than the last that failed.
pub fn shrink(
    spec: &Spec,
    input: Input,
    filter: Option<&Condition>,
    mut fails: impl FnMut(&Input) -> Result<bool>,
) -> Result<Input> {
    let mut passes = Passes { trials: Trials::new(spec, input, filter, &mut fails), patience: 0 };
    for patience in PATIENCE {
        passes.patience = patience;
        while passes.round()? {}
    }
    Ok(passes.trials.best)
}

struct Passes<'a> {
    trials: Trials<'a>,
    patience: usize,
}

/// A variable, and a position among its values.
type ValueAt = (usize, usize);

impl Passes<'_> {
    /// Runs the passes, cheapest first, and tells whether any made progress.
    fn round(&mut self) -> Result<bool> {
        let before = self.trials.successes;
        self.chunks(&|best| best.tests.len(), &mut |trials, tests| {
            trials.offer(|best| {
                let tests = [&best.tests[..tests.start], &best.tests[tests.end..]].concat();
                (!tests.is_empty()).then_some(Input { tests })
            })
        })?;
        for pass in [
            Self::delete,
            Self::delete_in_pairs,
            Self::simplify,
            Self::lower,
            Self::delete_and_change,
        ] {
            if self.trials.successes > before {
                break;
            }
            for at in 0..self.trials.best.tests.len() {
                if !self.trials.is_spent() {
                    pass(self, at)?;
                }
            }
        }
        Ok(self.trials.successes > before && !self.trials.is_spent())
    }

    /// Offers chunks of `0..length` in halving sizes, from the end, as the length changes.
    fn chunks(
        &mut self,
        length: &dyn Fn(&Input) -> usize,
        offer: &mut dyn FnMut(&mut Trials, Range<usize>) -> Result<bool>,
    ) -> Result<()> {
        let mut size = length(&self.trials.best).next_power_of_two();
        while size > 0 {
            let mut piece = length(&self.trials.best).div_ceil(size);
            let stride = piece.div_ceil(self.patience);
            while piece > 0 && !self.trials.is_spent() {
                let chunk = (piece - 1) * size..(piece * size).min(length(&self.trials.best));
                let taken = !chunk.is_empty() && offer(&mut self.trials, chunk)?;
                piece = piece.saturating_sub(if taken { 1 } else { stride });
            }
            size /= 2;
        }
        Ok(())
    }

    fn delete(&mut self, at: usize) -> Result<()> {
        let spec = self.trials.spec;
        let modes = if self.patience == PATIENCE[0] { &MODES[..2] } else { &MODES[..] };
        let modes = [&keeping_sums(spec)[1..], modes].concat();
        for axis in Deletable::all(spec, &self.trials.best.tests[at]) {
            self.chunks(&|best| axis.length(&best.tests[at]), &mut |trials, positions| {
                for mode in &modes {
                    let delete =
                        |test: &Test| TestEdit::delete(spec, test, axis, positions.clone(), *mode);
                    if trials.offer_test(at, delete)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            })?;
        }
        Ok(())
    }

    /// Deletes from two axes at once, which a condition such as `h == w` can demand.
    fn delete_in_pairs(&mut self, at: usize) -> Result<()> {
        let spec = self.trials.spec;
        let mut axes = Deletable::all(spec, &self.trials.best.tests[at]);
        axes.retain(|axis| matches!(axis, Deletable::Counted(_)) && self.trials.has_conditions());
        for (index, first) in axes.iter().enumerate() {
            for second in &axes[index + 1..] {
                let length = |best: &Input| {
                    first.length(&best.tests[at]).min(second.length(&best.tests[at]))
                };
                self.chunks(&length, &mut |trials, positions| {
                    let delete = |test: &Test, axis| {
                        TestEdit::delete(spec, test, axis, positions.clone(), Refit::Forward)
                    };
                    trials.offer_test(at, |test| delete(&delete(test, *first)?, *second))
                })?;
            }
        }
        Ok(())
    }

    /// Sets stretches of each array to their simplest values, then closes the gaps between values.
    fn simplify(&mut self, at: usize) -> Result<()> {
        let spec = self.trials.spec;
        for (index, variable) in spec.variables.iter().enumerate().filter(|(_, v)| !v.hidden) {
            self.chunks(&|best| best.tests[at].values[index].len(), &mut |trials, rows| {
                let test = &trials.best.tests[at];
                if distances(spec, test, index, rows.clone()).all(|d| d == 0) {
                    return Ok(false);
                }
                let places: Vec<_> = rows.map(|row| (index, row)).collect();
                let start = test.clone();
                offer_lowered(trials, at, &start, &places, u64::MAX)
            })?;
            self.trials.offer_test(at, |test| {
                let mut ranked = test.values[index].clone();
                ranked.sort_unstable();
                ranked.dedup();
                let run = variable.values(test, 0).ok()?.narrowed(ranked.len() as u128);
                (run.count() == ranked.len() as u128).then_some(())?;
                let mut edit = TestEdit::new(spec, test);
                for value in &mut edit.values.values[index] {
                    *value = run.nth(ranked.binary_search(value).ok()? as u64);
                }
                edit.apply()
            })?;
        }
        Ok(())
    }

    /// Lowers all wide values together, then equal ones together, then each alone.
    fn lower(&mut self, at: usize) -> Result<()> {
        let (spec, test) = (self.trials.spec, &self.trials.best.tests[at]);
        let (mut places, mut equal) = (Vec::new(), BTreeMap::<i64, Vec<ValueAt>>::new());
        for index in (0..spec.variables.len()).filter(|index| !spec.variables[*index].hidden) {
            for (row, _) in
                distances(spec, test, index, 0..usize::MAX).enumerate().filter(|(_, d)| *d > 0)
            {
                places.push((index, row));
                if !spec.variables[index].sets_length {
                    equal.entry(test.values[index][row]).or_default().push((index, row));
                }
            }
        }
        let mut wide = places.clone();
        wide.retain(|(index, _)| {
            spec.variables[*index].wide && !spec.variables[*index].sets_length
        });
        let together =
            [wide].into_iter().chain(equal.into_values()).filter(|group| group.len() > 1);
        let alone = places.into_iter().map(|place| vec![place]);
        for group in together.take(self.patience).chain(alone.take(self.patience)) {
            if !self.trials.is_spent() {
                self.lower_group(at, &group)?;
            }
        }
        Ok(())
    }

    /// Searches for the longest step towards the simplest that these values can take together.
    fn lower_group(&mut self, at: usize, group: &[ValueAt]) -> Result<()> {
        let (spec, start) = (self.trials.spec, self.trials.best.tests[at].clone());
        let mut ranges = all_ranges(spec);
        let distance = |(index, row): &ValueAt| {
            let value = start.values[*index].get(*row)?;
            Some(ranges[*index].at(&start, *row)?.distance(*value))
        };
        let most = group.iter().filter_map(distance).min().unwrap_or(0);
        // A condition such as `n % 7 == 3` can rule out the very simplest values.
        let near = if self.trials.has_conditions() && self.patience > PATIENCE[0] { 16 } else { 2 };
        let mut step = |step: u64| match (1..=most).contains(&step) {
            true => offer_lowered(&mut self.trials, at, &start, group, step),
            false => Ok(false),
        };
        // The last probes tell whether a search is worth its thirty runs.
        let mut high = most;
        for probe in (0..=near).map(|left| most.saturating_sub(left)).chain([most / 2, 1, 2]) {
            if step(probe)? {
                let mut low = probe;
                while low + 1 < high {
                    let middle = low + (high - low) / 2;
                    *if step(middle)? { &mut low } else { &mut high } = middle;
                }
                break;
            }
            high = if probe > 2 { probe } else { high };
        }
        Ok(())
    }

    /// Deletes one position together with a second one, or with a change to a narrow scalar.
    fn delete_and_change(&mut self, at: usize) -> Result<()> {
        let (spec, start) = (self.trials.spec, self.trials.best.tests[at].clone());
        if self.patience == PATIENCE[0] || self.trials.values() > FEW_VALUES {
            return Ok(());
        }
        for shorter in single_deletions(spec, &start) {
            for candidate in single_deletions(spec, &shorter).chain(scalar_changes(spec, &shorter))
            {
                if self.trials.offer_test(at, |_| Some(candidate))? || self.trials.is_spent() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

fn all_ranges(spec: &Spec) -> Vec<Ranges<'_>> {
    (0..spec.variables.len()).map(|index| spec.ranges(index)).collect()
}

/// The ways to keep each `sum`: by the other elements, and by the scalar that it is, if one is.
fn keeping_sums(spec: &Spec) -> &'static [Refit] {
    let mut sums = spec.variables.iter().filter_map(|variable| variable.sum.as_ref());
    let has_scalar = sums.any(|sum| matches!(sum.node, Node::Scalar(_)));
    if has_scalar { &[Refit::Forward, Refit::FollowSums] } else { &[Refit::Forward] }
}

fn offer_lowered(
    trials: &mut Trials,
    at: usize,
    start: &Test,
    places: &[ValueAt],
    step: u64,
) -> Result<bool> {
    let spec = trials.spec;
    for mode in keeping_sums(spec).iter().rev() {
        if trials.offer_test(at, |_| lowered(spec, start, places, step, *mode))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The test with each of these values moved up to `step` towards its simplest.
fn lowered(spec: &Spec, test: &Test, places: &[ValueAt], step: u64, mode: Refit) -> Option<Test> {
    let (mut edit, mut ranges) = (TestEdit::new(spec, test), all_ranges(spec));
    edit.mode = mode;
    for &(index, row) in places {
        let value = edit.values.values[index].get_mut(row)?;
        let Some(values) = ranges[index].at(test, row) else { continue };
        let distance = values.distance(*value).saturating_sub(step);
        *value = match values {
            Values::Set(_) => values.nth(distance),
            _ if *value < values.simplest() => values.simplest().wrapping_sub_unsigned(distance),
            _ => values.simplest().wrapping_add_unsigned(distance),
        };
    }
    edit.apply()
}

fn single_deletions(spec: &Spec, test: &Test) -> impl Iterator<Item = Test> {
    Deletable::all(spec, test).into_iter().flat_map(move |axis| {
        let positions = 0..axis.length(test).min(FEW_VALUES);
        let ways = positions.flat_map(|at| MODES[..2].iter().map(move |mode| (at, *mode)));
        ways.filter_map(move |(at, mode)| TestEdit::delete(spec, test, axis, at..at + 1, mode))
    })
}

fn scalar_changes(spec: &Spec, test: &Test) -> impl Iterator<Item = Test> {
    let scalars = spec.variables.iter().enumerate();
    let narrow = scalars.filter(|(_, v)| v.is_scalar() && !v.wide && !v.sets_length);
    narrow.flat_map(move |(index, variable)| {
        let values = variable.values(test, 0).map_or(Values::NONE, |all| all.narrowed(10));
        (0..values.count() as u64).filter_map(move |choice| {
            let mut edit = TestEdit::new(spec, test);
            edit.values.values[index][0] = values.nth(choice);
            edit.apply()
        })
    })
}
