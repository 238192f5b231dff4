//! A domain with its bounds worked out, and the order of its values from the simplest.

use super::{Block, Evaluator, Spec, Test, Variable};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Values<'a> {
    /// Both ends are included; empty if the first is the greater.
    Range(i64, i64),
    /// Simplest first.
    Set(&'a [i64]),
}

/// The values that one variable may take, position by position, in one test.
pub struct Ranges<'a> {
    variable: &'a Variable,
    index: usize,
    /// Its block, if it has gaps there.
    gaps: Option<&'a Block>,
    /// Its values, once known, unless each position has its own.
    shared: Option<Values<'a>>,
    evaluator: Evaluator,
}

impl Spec {
    pub fn ranges(&self, index: usize) -> Ranges<'_> {
        let variable = &self.variables[index];
        let gaps = Some(&self.blocks[variable.block]).filter(|block| block.is_kind_column(index));
        Ranges { variable, index, gaps, shared: None, evaluator: Evaluator::default() }
    }
}

impl<'a> Ranges<'a> {
    /// None in a row of another kind, and empty where the bounds cannot be worked out.
    pub fn at(&mut self, test: &Test, position: usize) -> Option<Values<'a>> {
        if self.gaps.is_some_and(|block| !block.uses(self.index, test, position)) {
            return None;
        }
        self.shared.or_else(|| {
            let values = self.variable.values_from(test, position, &mut self.evaluator);
            let values = Some(values.unwrap_or(Values::NONE));
            self.shared = values.filter(|_| !self.variable.varies_by_row());
            values
        })
    }
}

impl Values<'_> {
    pub const NONE: Self = Self::Range(1, 0);

    /// The 64-bit integers from `low` to `high`.
    pub fn between(low: i128, high: i128) -> Self {
        let low = i64::try_from(low.max(i64::MIN.into()));
        match (low, i64::try_from(high.min(i64::MAX.into()))) {
            (Ok(low), Ok(high)) => Self::Range(low, high),
            _ => Self::NONE,
        }
    }

    pub fn count(self) -> u128 {
        match self {
            Self::Range(low, high) => (i128::from(high) - i128::from(low) + 1).max(0) as u128,
            Self::Set(set) => set.len() as u128,
        }
    }

    pub fn contains(self, value: i64) -> bool {
        match self {
            Self::Range(low, high) => low <= value && value <= high,
            Self::Set(set) => set.contains(&value),
        }
    }

    /// The value at `index`, which is below the count: ascending, or as a set lists them.
    pub fn nth(self, index: u64) -> i64 {
        match self {
            Self::Range(low, _) => low.wrapping_add_unsigned(index),
            Self::Set(set) => set[index as usize],
        }
    }

    /// The value nearest zero, or the first of a set.
    pub fn simplest(self) -> i64 {
        self.nearest(0)
    }

    /// `value` if it is one of them, or else the best stand-in.
    pub fn nearest(self, value: i64) -> i64 {
        match self {
            Self::Range(low, high) => value.min(high).max(low),
            Self::Set(set) if set.contains(&value) => value,
            Self::Set(set) => set.first().copied().unwrap_or(value),
        }
    }

    /// How far `value` is from the simplest.
    pub fn distance(self, value: i64) -> u64 {
        match self {
            Self::Range(..) => value.abs_diff(self.simplest()),
            Self::Set(set) => set.iter().position(|member| *member == value).unwrap_or(0) as u64,
        }
    }

    /// The `count` simplest values. At equal distance a positive one comes first.
    pub fn narrowed(self, count: u128) -> Self {
        if count >= self.count() {
            return self;
        }
        match self {
            Self::Set(set) => Self::Set(&set[..count as usize]),
            Self::Range(low, high) => {
                let steps = count as i128 - 1;
                let centred = i128::from(self.simplest()) - steps / 2;
                let first = centred.min(i128::from(high) - steps).max(low.into());
                Self::between(first, first + steps)
            }
        }
    }
}
