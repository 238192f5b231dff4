//! Arrays and strings with a regular build, which chance would never draw.

use super::numbers::{Numbers, factors, smooth};
use super::{pick, saturate};
use crate::space::random::Random;
use crate::spec::Values;

/// Each is built from two values, called the first and the second here.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Same,
    Alternating,
    /// From the first in steps of one, or as near to that as the range allows.
    Counting,
    /// From the first to the second, evenly.
    Ramp,
    /// From the first to the second and back.
    Peak,
    Geometric,
    Fibonacci,
    /// Runs of the two, of one length.
    Runs,
    Halves,
    /// The first, but for one of the second at an end or in the middle.
    OddOneOut,
    TwoValues,
    /// Never more of the second than of the first so far, as in brackets.
    Balanced,
    /// Its halves have the same polynomial hash modulo a power of two.
    ThueMorse,
    Periodic,
    Cluster,
    Specials,
    Smooth,
    Multiples,
    /// Their product is a constant or another value of the test.
    Factors,
    /// Another array of the test.
    Echo,
    /// Strings of the sources, joined and spliced.
    Quotes,
}

/// Which two values a shape is built from.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchors {
    HighLow,
    LowHigh,
    Special,
}

impl Shape {
    pub fn choose(is_text: bool, random: &mut Random) -> Self {
        use Shape::*;
        let both = [
            Same,
            Same,
            Alternating,
            Alternating,
            Counting,
            Ramp,
            Peak,
            Runs,
            Halves,
            OddOneOut,
            OddOneOut,
            TwoValues,
            Periodic,
            Specials,
            Specials,
            Echo,
            Echo,
        ];
        let own = match is_text {
            true => [Quotes, Quotes, Quotes, Quotes, Balanced, Balanced, ThueMorse, Periodic],
            false => [Geometric, Fibonacci, Cluster, Cluster, Smooth, Multiples, Factors, Specials],
        };
        let at = random.index(both.len() + own.len());
        both.get(at).copied().unwrap_or_else(|| own[at - both.len()])
    }

    /// `length` values, which the caller must still bring within `values`.
    pub fn fill(
        self,
        anchors: Anchors,
        length: usize,
        values: Values,
        numbers: Numbers,
        random: &mut Random,
    ) -> Option<Vec<i64>> {
        let last = values.count().checked_sub(1).filter(|_| length > 0)? as u64;
        let pair = match anchors {
            Anchors::HighLow => [values.nth(last), values.nth(0)],
            Anchors::LowHigh => [values.nth(0), values.nth(last)],
            Anchors::Special => [(); 2].map(|()| numbers.special(values, random)),
        };
        if let Some(choices) = self.choices(length, random) {
            return Some(choices.into_iter().map(|second| pair[usize::from(second)]).collect());
        }
        if let Some(filled) = self.borrowed(length, values, numbers, random) {
            return Some(filled);
        }
        match values {
            Values::Range(low, high) => self.arithmetic(pair, length, [low, high], numbers, random),
            Values::Set(set) => {
                let rank = |value| set.iter().position(|it| *it == value).unwrap_or(0) as i64;
                let ranks = [0, last as i64];
                let ranks = self.arithmetic(pair.map(rank), length, ranks, numbers, random)?;
                Some(ranks.iter().map(|it| set[it.rem_euclid(set.len() as i64) as usize]).collect())
            }
        }
    }

    /// For a shape of just the two values: where it has the second.
    fn choices(self, length: usize, random: &mut Random) -> Option<Vec<bool>> {
        let (run, all) = (1 + random.magnitude(length as u64 / 2) as usize, 0..length);
        let odd = [0, length - 1, length - 1, length / 2][random.index(4)];
        let mut depth = 0;
        let mut closes = |at: usize, random: &mut Random| {
            let closes = depth > 0 && (depth >= length - at || random.one_in(2));
            depth = if closes { depth - 1 } else { depth + 1 };
            closes
        };
        Some(match self {
            Self::Same => vec![false; length],
            Self::Alternating => all.map(|at| at % 2 == 1).collect(),
            Self::Runs => all.map(|at| at / run % 2 == 1).collect(),
            Self::Halves => all.map(|at| at >= length / 2).collect(),
            Self::OddOneOut => all.map(|at| at == odd).collect(),
            Self::TwoValues => all.map(|_| random.one_in(1 + run as u64)).collect(),
            Self::Balanced => all.map(|at| closes(at, random)).collect(),
            Self::ThueMorse => all.map(|at| at.count_ones() % 2 == 1).collect(),
            _ => return None,
        })
    }

    /// For a shape whose values come from the sources, the test or the special ones.
    fn borrowed(
        self,
        length: usize,
        values: Values,
        numbers: Numbers,
        random: &mut Random,
    ) -> Option<Vec<i64>> {
        let palette = |most: usize, random: &mut Random| -> Vec<i64> {
            let count = 2 + random.magnitude(length.min(most) as u64);
            (0..count).map(|_| numbers.special(values, random)).collect()
        };
        let pattern = match self {
            Self::Periodic => palette(4, random),
            Self::Specials => {
                let palette = palette(64, random);
                (0..length).filter_map(|_| pick(&palette, random)).collect()
            }
            Self::Echo => {
                let fits = |it: &&Vec<i64>| it.first().is_some_and(|it| values.contains(*it));
                let others: Vec<_> = numbers.nearby.iter().filter(fits).collect();
                let mut other = pick(&others[others.len().saturating_sub(2)..], random)?.clone();
                let turn = if random.one_in(3) { random.index(other.len()) } else { 0 };
                other.rotate_left(turn);
                other
            }
            Self::Quotes => quotes(length.min(200), values, numbers, random),
            _ => return None,
        };
        (!pattern.is_empty()).then(|| pattern.into_iter().cycle().take(length).collect())
    }

    fn arithmetic(
        self,
        pair: [i64; 2],
        length: usize,
        [low, high]: [i64; 2],
        numbers: Numbers,
        random: &mut Random,
    ) -> Option<Vec<i64>> {
        let ([first, second], last) = (pair.map(i128::from), length as i128 - 1);
        let between = |at: i128, steps: i128| first + (second - first) * at / steps.max(1);
        let (ratio, reach) = (2 + i128::from(random.one_in(4)), random.magnitude(12) as i64);
        let least = i128::from(pair[0].min(pair[1]).max(1));
        let growing = |next: &dyn Fn(i128, i128) -> i128, second: i128| {
            let pairs = std::iter::successors(Some((least, second)), |&(a, b)| {
                Some((b, next(a, b).min(high.into())))
            });
            pairs.take(length).map(|(a, _)| saturate(a)).collect()
        };
        let each =
            |value: &mut dyn FnMut(i128) -> i128| (0..=last).map(value).map(saturate).collect();
        let limit = if random.one_in(2) { numbers.constant(random) } else { None };
        Some(match self {
            Self::Counting => each(&mut |at| between(at, last.max((second - first).abs()))),
            Self::Ramp => each(&mut |at| between(at, last)),
            Self::Peak => each(&mut |at| between(at.min(last - at), last / 2)),
            Self::Geometric => growing(&|_, b| b * ratio, least * ratio),
            Self::Fibonacci => growing(&|a, b| a + b, least + ratio - 2),
            Self::Cluster => each(&mut |_| first + i128::from(random.between(-reach, reach))),
            Self::Smooth => {
                let most = (low.max(1) as u64).saturating_mul(4 << random.magnitude(40));
                each(&mut |_| smooth(most.min(high.max(1) as u64), random).into())
            }
            Self::Multiples => {
                let step = i128::from(limit.unwrap_or(pair[1])).abs().max(2);
                let start = i128::from(low) + (first - i128::from(low)) % step;
                each(&mut |at| start + at % ((i128::from(high) - start) / step + 1) * step)
            }
            Self::Factors => {
                factors(limit.or_else(|| numbers.neighbour(random))?.unsigned_abs(), length, random)
            }
            _ => return None,
        })
    }
}

/// About `length` characters: the sources' strings, whole or in part, one after or inside another.
pub fn quotes(length: usize, values: Values, numbers: Numbers, random: &mut Random) -> Vec<i64> {
    let mut text = Vec::new();
    while text.len() < length {
        let quote = numbers.text(random).unwrap_or_default();
        let part = match random.below(6) {
            0 => &quote[..random.index(quote.len() + 1)],
            1 | 2 => &quote[random.index(quote.len())..],
            _ => quote,
        };
        let mut part: Vec<_> = part.iter().map(|code| i64::from(*code)).collect();
        part.retain(|code| values.contains(*code));
        if part.is_empty() {
            part.push(numbers.special(values, random));
        }
        let at = if random.one_in(4) { random.index(text.len() + 1) } else { text.len() };
        text.splice(at..at, part);
    }
    text
}
