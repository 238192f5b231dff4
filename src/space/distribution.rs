//! Random values in styles that find bugs: few, extreme, sparse, sorted, periodic.

use super::random::{Random, at_fraction};
use super::sequence::possible_sums;
use crate::spec::{Values, Variable};

/// Which values an input leans towards.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaning {
    /// Near the simplest, so that values collide and brute forces finish.
    Simple,
    Mixed,
    /// Near the bounds, for overflows.
    Extreme,
    /// Uniform, for timing.
    Even,
}

/// A way to draw values, which adapts to any range.
#[derive(Clone, Copy)]
pub enum Distribution {
    Uniform,
    /// Among this many of the simplest.
    Simplest(u64),
    /// Within this distance of the high bound.
    High(u64),
    Low(u64),
    /// The bounds, the simplest value, and their neighbours.
    Corners,
    AnyMagnitude,
    /// The first so many of these points of the range.
    Palette([u64; 4], usize),
    /// One point of the range, but for one value in so many.
    Mostly(u64, u64),
}

impl Distribution {
    pub fn choose(leaning: Leaning, random: &mut Random) -> Self {
        let pick = match leaning {
            Leaning::Even => 0,
            Leaning::Simple => random.below(5),
            Leaning::Mixed => random.below(12),
            Leaning::Extreme => 9 + random.below(4),
        };
        let end = [0, u64::MAX, random.bits()][random.index(3)];
        match pick {
            0..=2 if leaning == Leaning::Simple => Self::Simplest(10 + random.magnitude(20)),
            0..=2 => Self::Uniform,
            3 | 4 => Self::Simplest(2 + random.below(4)),
            5 => Self::AnyMagnitude,
            6 => Self::Palette([(); 4].map(|()| random.bits()), 1 + random.index(4)),
            7 | 8 => Self::Mostly(end, 2 + random.magnitude(14)),
            9 => Self::Corners,
            10 => Self::Low(random.magnitude(100)),
            _ => Self::High(random.magnitude(100)),
        }
    }

    pub fn draw(self, values: Values, random: &mut Random) -> i64 {
        let (low, high) = match values {
            Values::Range(low, high) => (low, high),
            Values::Set(set) => {
                return set[self.draw(Values::Range(0, set.len() as i64 - 1), random) as usize];
            }
        };
        match self {
            Self::Simplest(count) => Self::Uniform.draw(values.narrowed(count.into()), random),
            Self::High(reach) => random.between(high.saturating_sub_unsigned(reach).max(low), high),
            Self::Low(reach) => random.between(low, low.saturating_add_unsigned(reach).min(high)),
            Self::Corners => {
                let corner = [low, high, values.simplest()][random.index(3)];
                values.nearest(corner.saturating_add([0, 0, 0, 0, 1, -1][random.index(6)]))
            }
            Self::AnyMagnitude => {
                Self::Simplest(random.magnitude(high.abs_diff(low)).saturating_add(1))
                    .draw(values, random)
            }
            Self::Palette(points, count) => at_fraction(low, high, points[random.index(count)]),
            Self::Mostly(point, rarity) if !random.one_in(rarity) => at_fraction(low, high, point),
            Self::Uniform | Self::Mostly(..) => random.between(low, high),
        }
    }
}

/// An array that keeps its modifiers; none if no array can.
pub fn draw_array(
    variable: &Variable,
    values: Values,
    length: usize,
    sum: Option<i128>,
    leaning: Leaning,
    random: &mut Random,
) -> Option<Vec<i64>> {
    let sums = possible_sums(variable.order.distinct, values, length);
    if sums.is_empty() || sum.is_some_and(|sum| !sums.contains(sum)) {
        return None;
    }
    // Distinct values are sorted ones from a shorter range, with `i` added to item `i`.
    let steps = if variable.order.distinct { length.saturating_sub(1) as i64 } else { 0 };
    let (low, high) = match values {
        Values::Range(low, high) => (low, high - steps),
        Values::Set(set) => (0, set.len() as i64 - 1 - steps),
    };
    let style = Distribution::choose(leaning, random);
    let mut array: Vec<_> =
        (0..length).map(|_| style.draw(Values::Range(low, high), random)).collect();
    if leaning != Leaning::Even {
        arrange(&mut array, random);
    }
    if let Some(sum) = sum {
        reach_sum(&mut array, low, high, sum - sums.low + length as i128 * i128::from(low), random);
    }
    if variable.order.distinct {
        array.sort_unstable();
        array.iter_mut().zip(0..).for_each(|(value, step)| *value += step);
        match if leaning == Leaning::Even || length == 0 { u64::MAX } else { random.below(10) } {
            0 => array.swap(random.index(length), random.index(length)),
            1 => array.reverse(),
            2 => array.rotate_left(random.index(length)),
            _ => random.shuffle(&mut array),
        }
    }
    if let Values::Set(set) = values {
        array.iter_mut().for_each(|value| *value = set[*value as usize]);
    }
    variable.order.sort(&mut array);
    Some(array)
}

fn arrange(array: &mut [i64], random: &mut Random) {
    let (length, period) = (array.len(), 2 + random.magnitude(array.len() as u64 / 3) as usize);
    let mut copy =
        |from: &dyn Fn(usize) -> usize| (0..length).for_each(|i| array[i] = array[from(i)]);
    match random.below(16) {
        0 => copy(&|i| i % period),
        1 => copy(&|i| i - i % period),
        2 => copy(&|i| i.min(length - 1 - i)),
        3 => array.sort_unstable(),
        4 => array.sort_unstable_by(|a, b| b.cmp(a)),
        _ => {}
    }
}

/// Moves values within `low..=high` until they add up to `sum`, or as near as they can.
pub fn reach_sum(array: &mut [i64], low: i64, high: i64, sum: i128, random: &mut Random) {
    let mut missing = sum.saturating_sub(array.iter().map(|value| i128::from(*value)).sum());
    let (length, start) = (array.len(), random.index(array.len()));
    // Random steps spread the change; a last sweep takes what they leave.
    for turn in 0..5 * length {
        if missing == 0 {
            break;
        }
        let (index, step) = if turn < 4 * length {
            let fair = (missing.unsigned_abs() / length as u128).min(1 << 61) as u64;
            (random.index(length), i128::from(1 + random.below(2 * fair + 1)))
        } else {
            ((start + turn) % length, i128::MAX)
        };
        let old = i128::from(array[index]);
        let new = old.saturating_add(missing.clamp(-step, step)).clamp(low.into(), high.into());
        (array[index], missing) = (new as i64, missing - (new - old));
    }
}
