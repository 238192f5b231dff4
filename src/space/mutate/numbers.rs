//! Single values that break programs.

use super::{Constants, jitter, pick};
use crate::space::random::Random;
use crate::spec::Values;

/// Where integers of each width end, and where `float` and `double` stop being exact.
const WIDTHS: [u32; 12] = [7, 8, 15, 16, 24, 31, 31, 32, 53, 53, 62, 63];
const SMALL_PRIMES: [u64; 10] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29];
/// Draws that may miss a range before a uniform one is taken.
const TRIES: usize = 8;

#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    pub constants: &'a Constants,
    /// The other values of the test, in groups.
    pub nearby: &'a [Vec<i64>],
}

impl Numbers<'_> {
    /// One of `values`, which are not empty.
    pub fn special(self, values: Values, random: &mut Random) -> i64 {
        let found = (0..TRIES).find_map(|_| {
            let value = match values {
                Values::Set(set) => self.member(set, random)?,
                Values::Range(low, high) => self.number(low, high, random)?,
            };
            values.contains(value).then_some(value)
        });
        found.unwrap_or_else(|| values.nth(random.below(values.count() as u64)))
    }

    pub fn constant(self, random: &mut Random) -> Option<i64> {
        pick(&self.constants.numbers, random)
    }

    pub fn neighbour(self, random: &mut Random) -> Option<i64> {
        let group = self.nearby.get(random.index(self.nearby.len()))?;
        pick(group, random)
    }

    pub fn text(&self, random: &mut Random) -> Option<&[u8]> {
        self.constants.texts.get(random.index(self.constants.texts.len())).map(Vec::as_slice)
    }

    fn member(self, set: &[i64], random: &mut Random) -> Option<i64> {
        match random.below(8) {
            0..=2 => self.neighbour(random),
            3 | 4 => pick(self.text(random)?, random).map(i64::from),
            5 => set.first().copied(),
            6 => set.last().copied(),
            _ => pick(set, random),
        }
    }

    fn number(self, low: i64, high: i64, random: &mut Random) -> Option<i64> {
        let top = low.unsigned_abs().max(high.unsigned_abs());
        let near = match random.below(6) {
            0 => top,
            1 | 2 => top - random.below(top / 2 + 1),
            _ => random.magnitude(top),
        };
        let value: i128 = match random.below(16) {
            0 => pick(&[low, high, high, 0], random)?.into(),
            1 => i128::from(Values::Range(low, high).simplest()) + i128::from(random.below(12)),
            2 => random.between(low, high).into(),
            3 | 4 => self.constant(random)?.into(),
            5 => combine(self.constant(random)?, self.constant(random)?, random)?,
            6 => self.neighbour(random)?.into(),
            7 => combine(self.neighbour(random)?, self.neighbour(random)?, random)?,
            8 => combine(self.neighbour(random)?, self.constant(random)?, random)?,
            9 => {
                // The factor at which a product reaches a limit.
                let limit = self.constant(random).filter(|_| random.one_in(2));
                let limit = limit.map_or_else(|| width_limit(random), i128::from);
                limit.checked_div(self.neighbour(random)?.into())?
            }
            _ => notable(near.max(1), random),
        };
        let sign = if low < 0 && (high <= 0 || random.one_in(3)) { -1 } else { 1 };
        i64::try_from(value * sign + i128::from(jitter(random))).ok()
    }
}

fn width_limit(random: &mut Random) -> i128 {
    1 << WIDTHS[random.index(WIDTHS.len())]
}

fn combine(a: i64, b: i64, random: &mut Random) -> Option<i128> {
    let (a, b, small) = (i128::from(a), i128::from(b), i128::from(2 + random.magnitude(8)));
    match random.below(9) {
        0 | 1 => Some(a + b),
        2 => Some(a - b),
        3 | 4 => Some(a * b),
        5 => a.checked_div(b),
        6 => Some(a * small),
        7 => Some(a / small),
        _ => a.checked_isqrt(),
    }
}

/// A number with a rare property, of about the size of `near`, which is positive.
fn notable(near: u64, random: &mut Random) -> i128 {
    let (digits, digit) = (near.ilog10(), i128::from(1 + random.below(9)));
    let root = i128::from(near.isqrt());
    match random.below(16) {
        0 => 1 << near.ilog2(),
        1 => width_limit(random),
        2 => 10_i128.pow(digits),
        3 => 10_i128.pow(digits) * digit,
        4 | 5 => root * root,
        6 => {
            let exponent = 3 + random.magnitude(8) as u32;
            i128::from((near as f64).powf(1.0 / f64::from(exponent)).round() as u64).pow(exponent)
        }
        7 => root * (root + 1) / if random.one_in(2) { 2 } else { 1 },
        8 => (10_i128.pow(digits + 1) - 1) / 9 * if random.one_in(3) { 1 } else { digit },
        9 => palindrome(near),
        10 => {
            let round = 10_u64.pow(random.below(u64::from(digits) + 1) as u32);
            (near - near % round).into()
        }
        11 => {
            let pair = [[0, 1], [0, 9], [digit, random.below(10).into()]][random.index(3)];
            (0..=digits).fold(0, |number, _| number * 10 + pair[random.index(2)])
        }
        12 => prime_below(near).into(),
        13 => {
            let prime = prime_below(if random.one_in(2) { near.isqrt() } else { near.isqrt() / 8 });
            let other = if random.one_in(2) { prime } else { prime_below(near / prime) };
            i128::from(prime) * i128::from(other)
        }
        14 => smooth(near, random).into(),
        _ => {
            let fibonacci = std::iter::successors(Some((1, 1)), |(a, b)| Some((*b, a + b)));
            fibonacci.map(|(a, _)| a).take_while(|it| *it <= near.into()).last().unwrap_or(1)
        }
    }
}

fn palindrome(near: u64) -> i128 {
    let digits = near.to_string().into_bytes();
    let mirrored = (0..digits.len()).map(|at| digits[at.min(digits.len() - 1 - at)] - b'0');
    mirrored.fold(0, |number, digit| number * 10 + i128::from(digit))
}

/// A product of small primes, which has many divisors, and which is at most `most`.
pub fn smooth(most: u64, random: &mut Random) -> u64 {
    let primes = &SMALL_PRIMES[..1 + random.magnitude(9) as usize];
    let mut number = 1_u64;
    loop {
        let factor = primes[random.index(primes.len()).min(random.index(primes.len() + 1))];
        match number.checked_mul(factor).filter(|product| *product <= most) {
            Some(product) => number = product,
            None => return number,
        }
    }
}

/// The greatest probable prime up to `most`, or 2.
fn prime_below(most: u64) -> u64 {
    let passes_fermat = |number: u64| {
        let (modulus, mut power) = (u128::from(number), 1);
        for bit in (0..=number.ilog2()).rev() {
            power = ((power * power % modulus) << ((number - 1) >> bit & 1)) % modulus;
        }
        power == 1
    };
    let is_prime = |number: &u64| match SMALL_PRIMES.iter().find(|it| number.is_multiple_of(**it)) {
        Some(prime) => prime == number,
        None => passes_fermat(*number),
    };
    (2..=most).rev().find(is_prime).unwrap_or(2)
}

/// `count` factors whose product is `product`, as even as its small primes allow.
pub fn factors(mut product: u64, count: usize, random: &mut Random) -> Vec<i64> {
    let mut primes = Vec::new();
    for divisor in 2..200 {
        while product > 1 && product.is_multiple_of(divisor) {
            product /= divisor;
            primes.push(divisor);
        }
    }
    let mut factors = vec![1_u64; count];
    for prime in [product].into_iter().chain(primes.into_iter().rev()) {
        let least = (0..count.min(64)).min_by_key(|at| factors[*at]).filter(|_| !random.one_in(6));
        factors[least.unwrap_or_else(|| random.index(count))] *= prime;
    }
    factors.into_iter().map(|factor| factor as i64).collect()
}
