//! Counts and unranks sequences of digits that are sorted, distinct or of a given sum.
//!
//! A strictly rising sequence is a sorted one with `i` added to item `i`, and a distinct one is a
//! rising one in some order. Counts saturate: `TOO_MANY` stands for any that is too large.

use crate::spec::{Interval, Values};

pub const TOO_MANY: u128 = u128::MAX;
const MAX_TABLE: u128 = 1 << 20;

/// Takes the lowest digit, in `radix`, off `rank`.
pub fn take_digit(rank: &mut u128, radix: u128) -> u128 {
    let rest = match (u64::try_from(*rank), u64::try_from(radix)) {
        (Ok(rank), Ok(radix)) => (rank / radix).into(),
        _ => *rank / radix,
    };
    std::mem::replace(rank, rest) - rest * radix
}

pub fn power(base: u128, exponent: usize) -> u128 {
    base.saturating_pow(exponent.min(200) as u32)
}

/// The sorted sequences of `length` digits below `radix`.
fn multisets(radix: u128, length: u128) -> u128 {
    if radix == 0 {
        return (length == 0).into();
    }
    let (few, many) = (length.min(radix - 1), length.max(radix - 1));
    let next = |count: u128, i: u128| match count.checked_mul(many + i) {
        Some(mut product) => {
            take_digit(&mut product, i);
            Some(product)
        }
        // The product is a multiple of `i`, so the two parts of the quotient are exact together.
        None => (count / i).checked_mul(many + i)?.checked_add(count % i * (many + i) / i),
    };
    (1..=few).try_fold(1, next).unwrap_or(TOO_MANY)
}

/// The sums that `length` of these values can have; empty if there are too few values.
pub fn possible_sums(distinct: bool, values: Values, length: usize) -> Interval {
    let (length, count) = (length as i128, values.count() as i128);
    if length == 0 {
        return Interval::point(0);
    }
    if count < if distinct { length } else { 1 } {
        return Interval { low: 1, high: 0 };
    }
    let steps = if distinct { length.saturating_mul(length - 1) / 2 } else { 0 };
    let end = |index: i128| length.saturating_mul(values.nth(index as u64).into());
    match values {
        Values::Set(_) => Interval::ANY,
        Values::Range(..) => Interval {
            low: end(0).saturating_add(steps),
            high: end(count - 1).saturating_sub(steps),
        },
    }
}

#[derive(Clone, Copy)]
pub struct DigitRules {
    pub length: usize,
    pub radix: u128,
    pub sorted: bool,
    pub distinct: bool,
    /// How far the sum is above the least that the digits can have.
    pub excess: Option<u128>,
}

pub struct Sequence {
    pattern: DigitRules,
    /// The digits have been mirrored, as the sum is then smaller and so is the table.
    mirrored: bool,
    pub table: Vec<u128>,
    /// The number of sequences, leaving aside the orders of distinct digits.
    bases: u128,
    orders: u128,
    /// The last base that was unranked, and its rank.
    base: (Vec<u64>, u128),
    digits: Vec<u64>,
}

impl Sequence {
    pub fn new(mut pattern: DigitRules) -> Self {
        let length = pattern.length as u128;
        let mut orders = 1;
        if pattern.distinct {
            pattern.radix = (pattern.radix + 1).saturating_sub(length.max(1));
            if !std::mem::replace(&mut pattern.sorted, true) {
                orders = (1..=length.min(40)).fold(1, u128::saturating_mul);
            }
        }
        let (base, digits) = ((Vec::new(), TOO_MANY), Vec::new());
        let mut this =
            Self { pattern, mirrored: false, table: Vec::new(), bases: 0, orders, base, digits };
        let most = pattern.radix.saturating_sub(1).saturating_mul(length);
        this.bases = match pattern.excess {
            None if pattern.sorted => multisets(pattern.radix, length),
            None => power(pattern.radix, pattern.length),
            Some(excess) if excess > most || (pattern.radix == 0 && length > 0) => 0,
            Some(excess) => {
                this.mirrored = most - excess < excess;
                this.tabulate(excess.min(most - excess))
            }
        };
        this
    }

    pub fn count(&self) -> u128 {
        self.bases.saturating_mul(self.orders)
    }

    /// The table's count for `length` digits below `radix` that add up to `sum`.
    fn ways(&self, length: usize, radix: usize, sum: usize) -> u128 {
        let sums = self.pattern.excess.unwrap_or(0) as usize + 1;
        let layer = if self.pattern.sorted { radix * (self.pattern.length + 1) } else { 0 };
        self.table[(layer + length) * sums + sum]
    }

    fn tabulate(&mut self, excess: u128) -> u128 {
        self.pattern.excess = Some(excess);
        let DigitRules { length, sorted, .. } = self.pattern;
        if length < 2 || excess == 0 {
            return 1;
        }
        let radix = self.pattern.radix.min(excess + 1);
        let layers = if sorted { radix + 1 } else { 1 };
        if layers.saturating_mul(length as u128 + 1).saturating_mul(excess + 1) > MAX_TABLE {
            return TOO_MANY;
        }
        let (radix, excess) = (radix as usize, excess as usize);
        for layer in 0..layers as usize {
            for n in 0..=length {
                let mut window = 0_u128;
                for sum in 0..=excess {
                    let ways = if n == 0 {
                        (sum == 0).into()
                    } else if !sorted {
                        if window < TOO_MANY {
                            window -= sum.checked_sub(radix).map_or(0, |s| self.ways(n - 1, 0, s));
                            window = window.saturating_add(self.ways(n - 1, 0, sum));
                        }
                        window
                    } else if layer == 0 {
                        0
                    } else {
                        // Either the first digit is 0, or 1 can be taken off them all.
                        let lifted = sum.checked_sub(n).map_or(0, |s| self.ways(n, layer - 1, s));
                        self.ways(n - 1, layer, sum).saturating_add(lifted)
                    };
                    self.table.push(ways);
                }
            }
        }
        self.ways(length, radix, excess)
    }

    /// The digits at `rank`, which is below a count that is not `TOO_MANY`.
    pub fn unrank(&mut self, mut rank: u128) -> &[u64] {
        let mut order = take_digit(&mut rank, self.orders);
        let (mut base, previous) = std::mem::take(&mut self.base);
        match self.pattern.excess {
            _ if rank == previous => {}
            Some(excess) => self.unrank_sum(rank, excess, &mut base),
            None if previous.checked_add(1) == Some(rank) => self.step(&mut base),
            None => self.unrank_plain(rank, &mut base),
        }
        self.digits.clone_from(&base);
        self.base = (base, rank);
        if self.pattern.distinct {
            self.digits.iter_mut().zip(0..).for_each(|(digit, step)| *digit += step);
        }
        let mut orders = self.orders;
        for start in 0..self.digits.len() {
            if order == 0 {
                break;
            }
            take_digit(&mut orders, (self.digits.len() - start) as u128);
            let rest = take_digit(&mut order, orders);
            self.digits[start..=start + order as usize].rotate_right(1);
            order = rest;
        }
        &self.digits
    }

    fn step(&self, base: &mut [u64]) {
        if let Some(at) = base.iter().rposition(|digit| u128::from(*digit) + 1 < self.pattern.radix)
        {
            base[at] += 1;
            let rest = if self.pattern.sorted { base[at] } else { 0 };
            base[at + 1..].fill(rest);
        }
    }

    fn unrank_plain(&self, mut rank: u128, base: &mut Vec<u64>) {
        let DigitRules { length, radix, sorted, .. } = self.pattern;
        base.clear();
        if !sorted {
            base.extend((0..length).map(|_| take_digit(&mut rank, radix) as u64));
            return base.reverse();
        }
        // Counted from the end, the sequences that start at a digit or above it come first.
        let (mut after, mut low) = (self.bases - rank, 0);
        for left in (1..=length as u128).rev() {
            let mut high = radix - 1;
            while low < high {
                let middle = (low + high).div_ceil(2);
                match multisets(radix - middle, left) >= after {
                    true => low = middle,
                    false => high = middle - 1,
                }
            }
            after -= multisets(radix - low - 1, left);
            base.push(low as u64);
        }
    }

    fn unrank_sum(&self, mut rank: u128, excess: u128, base: &mut Vec<u64>) {
        let DigitRules { length, radix, sorted, .. } = self.pattern;
        base.clear();
        if self.table.is_empty() {
            base.resize(length, excess as u64);
        }
        let (mut layer, mut sum, mut digit) = (radix.min(excess + 1) as usize, excess as usize, 0);
        while base.len() < length {
            let left = length - base.len();
            let ways = self.ways(left - 1, layer, sum);
            if rank < ways {
                base.push(digit);
                digit = if sorted { digit } else { 0 };
            } else {
                (rank, digit) = (rank - ways, digit + 1);
                (layer, sum) = if sorted { (layer - 1, sum - left) } else { (layer, sum - 1) };
            }
        }
        if self.mirrored {
            base.iter_mut().for_each(|digit| *digit = (radix - 1) as u64 - *digit);
            base.reverse();
        }
    }
}
