//! Whole inputs of special values and regular arrays, at a chosen size.

use super::assemble::Vacancy;
use super::numbers::Numbers;
use super::shapes::{Anchors, Shape};
use super::{ATTEMPTS, Mutator, jitter, pick, test_counts};
use crate::space::random::Random;
use crate::spec::{Domain, Input, Test, Values, Variable};

/// The first inputs of each band give all arrays one of these, with every scalar at a bound.
const PLAIN: [(Shape, Anchors); 12] = [
    (Shape::Same, Anchors::HighLow),
    (Shape::Counting, Anchors::LowHigh),
    (Shape::Alternating, Anchors::LowHigh),
    (Shape::Same, Anchors::LowHigh),
    (Shape::Counting, Anchors::HighLow),
    (Shape::Ramp, Anchors::LowHigh),
    (Shape::OddOneOut, Anchors::LowHigh),
    (Shape::Halves, Anchors::HighLow),
    (Shape::Alternating, Anchors::HighLow),
    (Shape::Peak, Anchors::LowHigh),
    (Shape::OddOneOut, Anchors::HighLow),
    (Shape::Halves, Anchors::LowHigh),
];

/// At most about this many of the simplest values are used in the narrow band.
const NARROW_WIDTH: u64 = 200;

/// Sizes of about one cost. Each band is searched at its own pace.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Band {
    /// Its values are small too, for programs whose time goes by those.
    Narrow,
    Tiny,
    Small,
    Medium,
    /// Up to the limits.
    Large,
}

impl Band {
    /// How far above its least a length may be.
    fn reach(self) -> i64 {
        match self {
            Self::Narrow | Self::Tiny => 8,
            Self::Small => 70,
            Self::Medium => 3000,
            Self::Large => i64::MAX,
        }
    }

    /// The indices at which the random generator draws inputs of about this size, by their rank.
    pub fn generator_index(self, rank: u64) -> u64 {
        match self {
            Self::Narrow | Self::Tiny => rank.wrapping_mul(2),
            Self::Small | Self::Medium => rank.wrapping_mul(8) + 5,
            Self::Large => (rank / 2).wrapping_mul(64) + [15, 11][rank as usize % 2],
        }
    }

    /// The most elements in a test.
    pub fn room(self) -> u64 {
        match self {
            Self::Narrow | Self::Tiny => 200,
            Self::Small => 1000,
            Self::Medium => 20_000,
            Self::Large => 4_000_000,
        }
    }
}

/// What all variables of one test have in common.
struct Theme {
    band: Band,
    /// Lengths are the greatest of the band.
    is_full: bool,
    /// For all arrays, or else each has its own.
    shape: Option<Shape>,
    anchors: Option<Anchors>,
    /// Nothing is left to chance.
    is_plain: bool,
}

impl Mutator<'_> {
    pub fn compose(&self, band: Band, seed: u64, index: u64) -> Option<Input> {
        let random = &mut Random::new(seed, index);
        let (least, most) = test_counts(self.spec);
        let count = if band == Band::Large { 1 } else { 1 + random.magnitude(most.min(4) - 1) };
        let mut plain = usize::try_from(index).ok().and_then(|index| PLAIN.get(index).copied());
        (0..ATTEMPTS).find_map(|_| {
            let plain = plain.take();
            let tests = (0..count.max(least.min(4))).filter_map(|_| self.test(band, plain, random));
            self.whole(tests.collect())
        })
    }

    fn bounds_an_array(&self, index: usize) -> bool {
        let arrays = self.spec.variables.iter().filter(|variable| !variable.is_scalar());
        let is_range = matches!(self.spec.variables[index].domain, Domain::Range { .. });
        is_range && arrays.flat_map(Variable::bounds).any(|it| it.variables().contains(&index))
    }

    fn test(
        &self,
        band: Band,
        plain: Option<(Shape, Anchors)>,
        random: &mut Random,
    ) -> Option<Test> {
        let bounds = [Anchors::HighLow, Anchors::LowHigh, Anchors::Special];
        let shared = random.one_in(4).then(|| Shape::choose(random.one_in(4), random));
        let theme = Theme {
            band,
            is_full: plain.is_some() || random.one_in(if band == Band::Large { 2 } else { 16 }),
            shape: plain.map(|it| it.0).or(shared),
            anchors: plain.map(|it| it.1).or(shared.and_then(|_| pick(&bounds, random))),
            is_plain: plain.is_some(),
        };
        // Ranges such as `1..n` cost a program as much as lengths do.
        let keeps_ranges = band != Band::Large && !random.one_in(4);
        let width = 3 + random.magnitude(NARROW_WIDTH);
        let mut test = self.assemble(band.room(), random, &mut |slot, random| {
            let numbers = Numbers { constants: self.constants, nearby: slot.earlier() };
            match slot.variable.is_scalar() {
                true if keeps_ranges && !slot.is_size && self.bounds_an_array(slot.index) => {
                    Some(vec![theme.size(slot, numbers, random)])
                }
                _ if slot.is_size => Some(vec![theme.size(slot, numbers, random); slot.length]),
                _ if band == Band::Narrow && !slot.is_topology => {
                    let values = slot.values.narrowed(width.into());
                    let is_special = random.one_in(3);
                    let draw = |_| match is_special {
                        true => numbers.special(values, random),
                        false => values.nth(random.below(values.count() as u64)),
                    };
                    Some((0..slot.length).map(draw).collect())
                }
                true => theme.scalar(slot.values, numbers, random).map(|value| vec![value]),
                false => theme.array(slot, numbers, random),
            }
        })?;
        // A scalar can only be made from an array, or a regular array marred, once both are there.
        if !theme.is_plain && band != Band::Narrow && random.one_in(2) {
            let donor = test.clone();
            for _ in 0..=random.below(2) {
                self.change(&mut test, &donor, &[], band.room(), random);
            }
        }
        Some(test)
    }
}

impl Theme {
    fn size(&self, slot: &Vacancy, numbers: Numbers, random: &mut Random) -> i64 {
        let low = slot.values.nth(0);
        let is_longer = self.band == Band::Narrow && !self.is_plain && random.one_in(3);
        let reach = if is_longer { Band::Small } else { self.band }.reach();
        let high = slot.values.nearest(low.saturating_add(reach));
        let span = high.abs_diff(low);
        let is_near = |size: &i64| (low.saturating_add_unsigned(span / 64)..=high).contains(size);
        let written = (0..4).filter_map(|_| numbers.constant(random)).find(is_near);
        let any = low.saturating_add_unsigned(random.magnitude(span).max(random.magnitude(span)));
        match random.below(8) {
            _ if self.is_plain || (self.is_full && !random.one_in(6)) => high,
            0 | 1 => written.unwrap_or(any).saturating_add(jitter(random)),
            2 => (1_i64 << any.max(1).ilog2()) + jitter(random),
            3 if self.band == Band::Large => high.max(0).isqrt(),
            3 | 4 => random.between(low, high),
            _ => any,
        }
    }

    fn scalar(&self, values: Values, numbers: Numbers, random: &mut Random) -> Option<i64> {
        let high = values.nth(values.count().checked_sub(1)? as u64);
        Some(match random.below(12) {
            _ if self.is_plain => high,
            0..=5 if self.is_full => high,
            0 => values.nth(random.below(values.count() as u64)),
            _ => numbers.special(values, random),
        })
    }

    fn array(&self, slot: &Vacancy, numbers: Numbers, random: &mut Random) -> Option<Vec<i64>> {
        if slot.is_topology || (self.shape.is_none() && random.one_in(6)) {
            return None;
        }
        let shape = self.shape.unwrap_or_else(|| Shape::choose(slot.variable.is_text(), random));
        let anchors = [Anchors::HighLow, Anchors::LowHigh, Anchors::Special, Anchors::Special];
        let anchors = self.anchors.or(pick(&anchors, random))?;
        let mut rows = Vec::new();
        if !self.is_plain && slot.length <= 1000 && random.one_in(2) {
            slot.variable.each_row(slot.test, |row| rows.push(row.len())).ok()?;
        } else {
            rows.push(slot.length);
        }
        let mut array = Vec::with_capacity(slot.length);
        for length in rows.into_iter().filter(|length| *length > 0) {
            array.extend(shape.fill(anchors, length, slot.values, numbers, random)?);
        }
        match if self.shape.is_some() { u64::MAX } else { random.below(12) } {
            0 => array.reverse(),
            1 => array.sort_unstable(),
            2 => random.shuffle(&mut array),
            _ => {}
        }
        Some(array)
    }
}
