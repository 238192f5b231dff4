//! The known attacks on hash tables, polynomial hashes and quicksorts.

use super::assemble::Vacancy;
use super::collide::collision;
use super::compose::Band;
use super::{Constants, Mutator};
use crate::space::random::Random;
use crate::spec::{Input, Values};

/// Numbers of buckets that libstdc++'s tables grow through, in new releases and in old ones.
const LIBRARY_BUCKETS: [i64; 7] = [20_753, 42_043, 85_229, 172_933, 10_273, 107_897, 126_271];
/// Fewer keys than this in one bucket slow nothing down.
const SHORTEST_CHAIN: i64 = 200;
/// How many of the sources' constants are tried as a modulus, and as a base.
const MODULI: usize = 6;
const BASES: usize = 8;

#[derive(Clone, Copy)]
pub enum Attack {
    /// Multiples of the first, of which at most the second are different.
    OneBucket(i64, i64),
    /// Keys on the path along which CPython's `dict` looks for the key 1, and then that key.
    ProbePath,
    MiddlePivot,
    MedianOfThree,
    /// Collides modulo 2^64 for every odd base.
    ThueMorse,
    Collision {
        base: u64,
        modulus: u64,
        is_reversed: bool,
    },
}

impl Attack {
    pub fn all(constants: &Constants) -> Vec<Self> {
        let mut numbers = constants.numbers.clone();
        // Moduli and bases are odd, and seldom multiples of five.
        numbers.sort_by_key(|it| (it % 2 == 0 || it % 5 == 0, std::cmp::Reverse(*it)));
        let moduli = numbers.iter().copied().filter(|it| *it >= 1000).take(MODULI);
        let mut all: Vec<_> = moduli.clone().map(|it| Self::OneBucket(it, i64::MAX)).collect();
        all.extend([Self::ThueMorse, Self::MiddlePivot, Self::MedianOfThree, Self::ProbePath]);
        all.extend(LIBRARY_BUCKETS.map(|buckets| Self::OneBucket(buckets, buckets)));
        all.extend([1 << 16, 1 << 20].map(|step| Self::OneBucket(step, i64::MAX)));
        for modulus in moduli.filter(|it| it % 2 == 1) {
            for base in numbers.iter().filter(|it| (2..modulus).contains(it)).take(BASES) {
                let (base, modulus) = (*base as u64, modulus as u64);
                all.extend([false, true].map(|is_reversed| Self::Collision {
                    base,
                    modulus,
                    is_reversed,
                }));
            }
        }
        all
    }

    /// Keys for a table, or values to sort.
    fn numbers(self, length: usize, low: i64, high: i64) -> Option<Vec<i64>> {
        let start = low.max(1);
        let mut ranks: Vec<_> = (0..length as i64).collect();
        match self {
            Self::OneBucket(step, most) => {
                let first = (start - 1) / step + 1;
                let count = (high / step - first + 1).min(most);
                (count >= SHORTEST_CHAIN).then_some(())?;
                return Some(ranks.iter().map(|at| (first + at % count) * step).collect());
            }
            Self::ProbePath => {
                let slots = (length as i64 / 2 + 1).cast_unsigned().next_power_of_two() as i64;
                let path = std::iter::successors(Some(6), |slot| Some((slot * 5 + 1) % slots));
                let keys = [slots + 1].into_iter().chain(path.take(slots as usize / 3 + 1));
                let keys = keys.chain(std::iter::repeat(1)).take(length);
                return (low <= 1 && slots < high).then(|| keys.collect());
            }
            Self::MiddlePivot => (2..length).for_each(|at| ranks.swap(at, at / 2)),
            // From Musser, "Introspective Sorting and Selection Algorithms".
            Self::MedianOfThree => {
                let half = length / 2;
                for at in 0..half {
                    ranks[at] = if at % 2 == 0 { at } else { half + at - 1 } as i64;
                    ranks[half + at] = 2 * at as i64 + 1;
                }
            }
            Self::ThueMorse | Self::Collision { .. } => return None,
        }
        let start = start.min(high.saturating_sub(length as i64 - 1)).max(low);
        Some(ranks.into_iter().map(|rank| start.saturating_add(rank)).collect())
    }

    /// Two sequences of at most `longest` that a hash takes for the same.
    fn twins(self, values: Values, longest: usize, random: &mut Random) -> Option<[Vec<i64>; 2]> {
        let simplest = values.narrowed(26);
        let letters: Vec<_> = (0..simplest.count() as u64).map(|at| simplest.nth(at)).collect();
        match self {
            Self::ThueMorse if longest >= 128 && letters.len() > 1 => {
                let length = 1_u32 << longest.min(2048).ilog2();
                let letter = |at: u32, side| letters[(at.count_ones() + side) as usize % 2];
                Some([0, 1].map(|side| (0..length).map(|at| letter(at, side)).collect()))
            }
            Self::Collision { base, modulus, is_reversed } => {
                let mut twins = collision(base, modulus, &letters, longest, random)?;
                twins.iter_mut().filter(|_| is_reversed).for_each(|twin| twin.reverse());
                Some(twins)
            }
            _ => None,
        }
    }
}

/// Where twins go, so that a program compares them.
#[derive(Clone, Copy, PartialEq)]
enum Placing {
    /// One in each string, or in each row.
    Apart,
    /// One after the other in each string.
    Joined,
}

impl Mutator<'_> {
    pub fn attack_count(&self) -> u64 {
        2 * self.attacks.len() as u64
    }

    /// None where the spec has no place for this attack.
    pub fn attack(&self, seed: u64, index: u64) -> Option<Input> {
        let random = &mut Random::new(seed, index);
        let attack = *self.attacks.get(index as usize / 2)?;
        let placing = [Placing::Apart, Placing::Joined][index as usize % 2];
        if !matches!(attack, Attack::ThueMorse | Attack::Collision { .. }) {
            return (placing == Placing::Apart).then(|| self.with_numbers(attack, random))?;
        }
        let variables = self.spec.variables.iter().enumerate();
        let arrays = variables.filter(|(index, it)| !it.is_scalar() && !self.is_size(*index));
        let target = arrays.max_by_key(|(_, it)| it.is_text()).map(|(index, _)| index);
        let mut twins = None;
        self.assemble(Band::Medium.room(), random, &mut |slot, random| {
            if Some(slot.index) == target {
                let longest = slot.variable.dims.last()?.length(slot.test, 0).ok()?;
                twins = attack.twins(slot.values, longest, random);
            }
            slot.is_size.then(|| vec![if slot.variable.is_scalar() { 4096 } else { 2048 }])
        });
        self.with_twins(&twins?, placing, random)
    }

    fn with_numbers(&self, attack: Attack, random: &mut Random) -> Option<Input> {
        let mut is_aimed = false;
        let test = self.assemble(Band::Large.room(), random, &mut |slot, _| {
            let Values::Range(low, high) = slot.values else { return None };
            if slot.is_size || slot.variable.is_scalar() {
                return Some(vec![high]);
            }
            let is_long = !slot.is_topology && slot.length as i64 >= SHORTEST_CHAIN;
            let numbers = is_long.then(|| attack.numbers(slot.length, low, high))??;
            is_aimed = true;
            Some(numbers)
        })?;
        self.whole(vec![test]).filter(|_| is_aimed)
    }

    fn with_twins(
        &self,
        twins: &[Vec<i64>; 2],
        placing: Placing,
        random: &mut Random,
    ) -> Option<Input> {
        let (length, mut turn) = (twins[0].len() as i64, 0);
        let counts_rows = |slot: &Vacancy| {
            let outer = self.spec.variables.iter().flat_map(|it| it.dims.iter().rev().skip(1));
            outer.into_iter().any(|dim| dim.variable() == Some(slot.index))
        };
        let test = self.assemble(Band::Medium.room(), random, &mut |slot, _| {
            if slot.is_size {
                let each = if placing == Placing::Joined { 2 * length } else { length };
                return Some(vec![if counts_rows(slot) { 2 } else { each }]);
            }
            if slot.variable.is_scalar() {
                return Some(vec![length]);
            }
            turn += 1;
            Some([&twins[1 - turn % 2][..], &twins[turn % 2]].concat())
        })?;
        self.whole(vec![test])
    }
}
