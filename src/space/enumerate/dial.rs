//! Counts and unranks the contents of one array or line, or of rows that must differ.

use crate::space::sequence::{DigitRules, Sequence, TOO_MANY, possible_sums, power, take_digit};
use crate::spec::{Automaton, OrderRule, Values};

const MAX_TABLE: usize = 1 << 18;

/// The least count from `cut` on that `suffices`, up to `all`.
fn widened(cut: u128, all: u128, suffices: impl Fn(u128) -> bool) -> Option<u128> {
    let (mut low, mut high) = (cut.min(all), all);
    while low < high && !suffices(low) {
        let middle = low + (high - low) / 2;
        (low, high) = if suffices(middle) { (low + 1, middle) } else { (middle + 1, high) };
    }
    suffices(low).then_some(low)
}

/// Values that keep an order and a sum.
pub struct Ordered<'a> {
    values: Values<'a>,
    /// The members of a set: `sorted` goes by value, whatever order the set has.
    ascending: Vec<i64>,
    descending: bool,
    pub sequence: Sequence,
}

impl<'a> Ordered<'a> {
    /// Takes the `cut` simplest values, or as many more as it needs.
    pub fn new(
        rule: OrderRule,
        length: usize,
        values: Values<'a>,
        cut: u128,
        sum: Option<i128>,
    ) -> Option<Self> {
        let OrderRule { distinct, sorted, descending } = rule;
        let sums = |count: u128| possible_sums(distinct, values.narrowed(count), length);
        let suffices = |count| sum.map_or(!sums(count).is_empty(), |sum| sums(count).contains(sum));
        let radix = widened(cut, values.count(), suffices)?;
        let excess = sum.map(|sum| sum.abs_diff(sums(radix).low));
        let sequence = Sequence::new(DigitRules { length, radix, sorted, distinct, excess });
        let values = values.narrowed(radix);
        let mut ascending = if let Values::Set(set) = values { set.to_vec() } else { Vec::new() };
        ascending.sort_unstable();
        Some(Self { values, ascending, descending, sequence })
    }

    /// Appends the values at `rank`.
    pub fn write(&mut self, rank: u128, out: &mut Vec<i64>) {
        let values =
            if self.ascending.is_empty() { self.values } else { Values::Set(&self.ascending) };
        let start = out.len();
        out.extend(self.sequence.unrank(rank).iter().map(|digit| values.nth(*digit)));
        if self.descending {
            out[start..].reverse();
        }
    }
}

/// The `cut` simplest of each group of characters that the pattern treats alike.
pub fn alphabet(pattern: &Automaton, cut: u128) -> Vec<i64> {
    let cut = usize::try_from(cut).unwrap_or(usize::MAX);
    pattern.groups.iter().flat_map(|group| group.iter().take(cut)).copied().collect()
}

/// The strings that match a pattern.
pub struct Matches<'a> {
    pattern: &'a Automaton,
    alphabet: Vec<i64>,
    /// For each number of characters and each state, the ways in which they end a match.
    ways: Vec<Vec<u128>>,
}

impl<'a> Matches<'a> {
    pub fn new(pattern: &'a Automaton, longest: usize, cut: u128) -> Self {
        let (alphabet, states) = (alphabet(pattern, cut), 0..pattern.state_count());
        let mut last: Vec<_> =
            states.clone().map(|it| u128::from(pattern.can_finish(it, 0))).collect();
        let mut ways = Vec::new();
        for _ in 0..longest.min(MAX_TABLE / states.len()) {
            let from = |state: usize| {
                alphabet
                    .iter()
                    .map(|code| last[pattern.step(state, *code)])
                    .fold(0, u128::saturating_add)
            };
            let longer = states.clone().map(from).collect();
            ways.push(std::mem::replace(&mut last, longer));
        }
        ways.push(last);
        Self { pattern, alphabet, ways }
    }

    pub fn table_size(&self) -> usize {
        self.ways.len() * self.pattern.state_count()
    }

    pub fn count(&self, length: usize) -> u128 {
        let untold = if self.pattern.can_finish(0, length) { TOO_MANY } else { 0 };
        self.ways.get(length).map_or(untold, |ways| ways[0])
    }

    /// Appends the string at `rank`.
    pub fn write(&self, length: usize, mut rank: u128, out: &mut Vec<i64>) {
        let mut state = 0;
        for ways in self.ways[..length].iter().rev() {
            for &code in &self.alphabet {
                let next = self.pattern.step(state, code);
                if rank < ways[next] {
                    out.push(code);
                    state = next;
                    break;
                }
                rank -= ways[next];
            }
        }
    }
}

/// Rows of one width that all differ. Each is one digit of a sequence.
pub struct DistinctRows<'a> {
    /// For each place in a row, its variable and values.
    cells: Vec<(usize, Values<'a>)>,
    sequence: Sequence,
    pub count: u128,
}

impl<'a> DistinctRows<'a> {
    /// Each cell is its variable, its values, and whether they are cut.
    pub fn new(cells: &[(usize, Values<'a>, bool)], length: usize, cut: u128) -> Option<Self> {
        let narrowed = |cut: u128| {
            cells.iter().map(move |(index, all, wide)| {
                (*index, if *wide { all.narrowed(cut) } else { *all })
            })
        };
        let radix =
            |cut| narrowed(cut).map(|(_, values)| values.count()).fold(1, u128::saturating_mul);
        let cut = widened(cut, power(2, 64), |cut| radix(cut) >= length as u128)?;
        let capped = radix(cut).min(u64::MAX.into());
        let sequence = Sequence::new(DigitRules {
            length,
            radix: capped,
            sorted: false,
            distinct: true,
            excess: None,
        });
        let count = if capped < radix(cut) { TOO_MANY } else { sequence.count() };
        Some(Self { cells: narrowed(cut).collect(), sequence, count })
    }

    pub fn write(&mut self, rank: u128, all: &mut [Vec<i64>]) {
        self.cells.iter().for_each(|(index, _)| all[*index].clear());
        for &digit in self.sequence.unrank(rank) {
            let mut rest = digit.into();
            for (index, values) in &self.cells {
                all[*index].push(values.nth(take_digit(&mut rest, values.count()) as u64));
            }
        }
    }
}
