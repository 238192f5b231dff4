//! The same test at another size: with positions moved along one axis, or grown to the limits.

use super::assemble::Vacancy;
use super::compose::Band;
use super::{ATTEMPTS, Mutator, saturate};
use crate::space::edit::Deletable;
use crate::space::random::Random;
use crate::spec::{Dim, Input, Spec, Test, Values, Variable};

/// How a sequence gets longer.
#[derive(Clone, Copy)]
pub enum Lengthening {
    /// It repeats.
    Tile,
    /// Each item repeats.
    Stretch,
    /// One or two items repeat, at this fraction of 2^64 of the way through it.
    Swell(u64, usize),
    /// Its steps repeat, so that it goes on rising or falling.
    Continue,
}

impl Lengthening {
    pub fn choose(random: &mut Random) -> Self {
        let swell = Self::Swell(random.bits(), 1 + random.index(2));
        [Self::Tile, Self::Stretch, swell, swell, Self::Continue][random.index(5)]
    }

    /// The old position of each of `new` positions.
    pub fn positions(self, old: usize, new: usize) -> Vec<usize> {
        let place = |at: usize| match self {
            Self::Stretch => at * old / new,
            Self::Swell(fraction, period) if new > old => {
                let start = ((old as u128 * u128::from(fraction)) >> 64) as usize;
                match at.checked_sub(start) {
                    None => at,
                    Some(past) if past < new - old => (start + past % period).min(old - 1),
                    Some(_) => at - (new - old),
                }
            }
            _ => at % old,
        };
        (0..if old == 0 { 0 } else { new }).map(place).collect()
    }

    fn row(self, old: &[i64], length: usize) -> Vec<i64> {
        let (Self::Continue, [first, .., last]) = (self, old) else {
            return self.positions(old.len(), length).into_iter().map(|at| old[at]).collect();
        };
        let (period, rise) = (old.len() - 1, i128::from(*last) - i128::from(*first));
        let value = |at: usize| i128::from(old[at % period]) + rise * (at / period) as i128;
        (0..length).map(value).map(saturate).collect()
    }
}

fn rows<'t>(variable: &Variable, test: &Test, values: &'t [i64]) -> Option<Vec<&'t [i64]>> {
    let mut rows = Vec::new();
    variable.each_row(test, |row| rows.push(values.get(row))).ok()?;
    rows.into_iter().collect()
}

/// A draft in which the axis has these of its old positions, in all arrays that lie along it.
pub fn remap(spec: &Spec, old: &Test, axis: Deletable, positions: &[usize]) -> Option<Test> {
    let (length, only_row) = match axis {
        Deletable::Counted(length) => (length, None),
        Deletable::Row(length, row) => (length, Some(row)),
    };
    let mut draft = old.clone();
    *draft.values[length].get_mut(only_row.unwrap_or(0))? = positions.len() as i64;
    let is_along = |dim: Option<&Dim>| dim.and_then(Dim::variable) == Some(length);
    for (index, variable) in spec.variables.iter().enumerate().skip(length + 1) {
        let (across, down) = (variable.dims.last(), variable.dims.iter().rev().nth(1));
        if !is_along(across) && !is_along(down) {
            continue;
        }
        let mut rows = rows(variable, old, &old.values[index])?;
        if is_along(down) {
            rows = positions.iter().filter_map(|at| rows.get(*at).copied()).collect();
        }
        let values = &mut draft.values[index];
        values.clear();
        for (number, row) in rows.into_iter().enumerate() {
            if is_along(across) && only_row.is_none_or(|only| only == number) {
                values.extend(positions.iter().filter_map(|at| row.get(*at)));
            } else {
                values.extend(row);
            }
        }
    }
    Some(draft)
}

impl Mutator<'_> {
    /// A test of `small` with its pattern kept, at the greatest size that the spec allows.
    pub fn enlarge(&self, small: &Input, seed: u64, index: u64) -> Option<Input> {
        let random = &mut Random::new(seed, index);
        (0..ATTEMPTS).find_map(|_| {
            let old = small.tests.get(random.index(small.tests.len()))?;
            let growth = Lengthening::choose(random);
            let test = self.assemble(Band::Large.room(), random, &mut |slot, random| {
                let growth = if random.one_in(4) { Lengthening::choose(random) } else { growth };
                enlarged(slot, old, growth, random)
            })?;
            self.whole(vec![test])
        })
    }
}

fn enlarged(
    slot: &Vacancy,
    old: &Test,
    growth: Lengthening,
    random: &mut Random,
) -> Option<Vec<i64>> {
    let high = |values: Values| values.nth(values.count().saturating_sub(1) as u64);
    if slot.is_size {
        return Some(vec![high(slot.values)]);
    }
    let mut values = old.values[slot.index].clone();
    // A position such as `1..n` keeps its share of the way.
    if let (Values::Range(low, before), Values::Range(_, after)) =
        (values.first().and_then(|_| slot.variable.values(old, 0).ok())?, slot.values)
        && before < after
        && !slot.variable.varies_by_row()
        && !random.one_in(4)
    {
        let scale = after.abs_diff(low) as f64 / before.abs_diff(low).max(1) as f64;
        let moved = |value: i64| (value.abs_diff(low) as f64 * scale).round() as u64;
        values.iter_mut().for_each(|value| *value = low.saturating_add_unsigned(moved(*value)));
    }
    let (old_rows, mut lengths) = (rows(slot.variable, old, &values)?, Vec::new());
    slot.variable.each_row(slot.test, |row| lengths.push(row.len())).ok()?;
    let sources = growth.positions(old_rows.len(), lengths.len());
    let rows =
        sources.into_iter().zip(lengths).map(|(at, length)| growth.row(old_rows[at], length));
    (!slot.is_topology).then(|| rows.flatten().collect())
}
