//! The random stream. It uses integers only, so it is the same on every platform.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// Raise it with any change to what a seed and an index generate.
const VERSION: u64 = 1;

pub struct Random(Xoshiro256PlusPlus);

/// The point `fraction / 2^64` of the way through `low..=high`.
pub fn at_fraction(low: i64, high: i64, fraction: u64) -> i64 {
    let count = u128::from(high.abs_diff(low)) + 1;
    low.wrapping_add_unsigned(((count * u128::from(fraction)) >> 64) as u64)
}

impl Random {
    pub fn new(seed: u64, index: u64) -> Self {
        let mix = |state: u64, word: u64| SplitMix64::seed_from_u64(state ^ word).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64([VERSION, seed, index].into_iter().fold(0, mix)))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u64
    }

    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    pub fn one_in(&mut self, times: u64) -> bool {
        self.below(times) == 0
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        at_fraction(low, high, self.bits())
    }

    /// At most `most`, with each number of binary digits equally likely.
    pub fn magnitude(&mut self, most: u64) -> u64 {
        let top = most >> self.below(u64::from(u64::BITS - most.leading_zeros()));
        top - self.below(top / 2 + 1 + u64::from(top == 1))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for end in (1..items.len()).rev() {
            items.swap(end, self.index(end + 1));
        }
    }
}
