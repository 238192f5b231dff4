//! The single changes that may make two compared values equal, or just unequal, all tried in turn.
//! This is the input-to-state step of Redqueen (Aschermann and others, 2019), on typed values.

use super::Mutator;
use super::change::{ChangedValue, TestChange};
use crate::space::random::Random;
use crate::spec::{Input, Test};

const MAX_TIES: usize = 96;
const MAX_PAIRS: usize = 24;
/// How many values are moved by the gap between a pair.
const MOVED: usize = 4;

enum Tie {
    Value(ChangedValue, i128),
    Digits(ChangedValue, Vec<i64>),
}

/// Each place where `from` is spelt in a string, with the digits of `to` in as many places.
pub fn respelt(text: &[i64], from: i128, to: i128) -> Vec<(usize, Vec<i64>)> {
    let (least, mut found) = (from.max(to).max(1).ilog10() as usize + 1, Vec::new());
    for width in (least..least + 2).filter(|_| from >= 0 && to >= 0) {
        let [from, to] =
            [from, to].map(|it| format!("{it:0width$}").bytes().map(i64::from).collect::<Vec<_>>());
        let starts = text.windows(width).enumerate().filter(|(_, window)| *window == from);
        found.extend(starts.map(|(start, _)| (start, to.clone())));
    }
    found
}

impl Mutator<'_> {
    /// Valid changes of `input` for pairs of `operands`, the likeliest last.
    pub fn ties(
        &self,
        input: &Input,
        operands: &[[i64; 2]],
        room: u64,
        seed: u64,
        index: u64,
    ) -> Vec<Input> {
        let random = &mut Random::new(seed, !index);
        let at = random.index(input.tests.len());
        let Some(test) = input.tests.get(at) else { return Vec::new() };
        let mut ties = Vec::new();
        for &[a, b] in operands.iter().take(MAX_PAIRS) {
            self.list_ties(test, a.into(), b.into(), random, &mut ties);
            self.list_ties(test, b.into(), a.into(), random, &mut ties);
        }
        // Each rank of likelihood gets its part, however many the one before it has.
        let mut keyed: Vec<_> =
            ties.into_iter().map(|(rank, tie)| (random.below(rank << 16), tie)).collect();
        keyed.sort_by_key(|(key, _)| *key);
        let room = room.max(test.values.iter().map(|it| it.len() as u64).sum());
        let changed = keyed.into_iter().take(4 * MAX_TIES).filter_map(|(_, tie)| {
            let draft = match tie {
                Tie::Value(place, value) => {
                    TestChange::new(self, test, test, &[], random).set(place, value)?
                }
                Tie::Digits((index, start), digits) => {
                    let mut draft = test.clone();
                    draft.values[index][start..][..digits.len()].copy_from_slice(&digits);
                    draft
                }
            };
            let mut tests = input.tests.clone();
            tests[at] = self.refit(&draft, room, random)?;
            self.whole(tests)
        });
        let mut changed: Vec<_> = changed.take(MAX_TIES).collect();
        changed.reverse();
        changed
    }

    /// Adds the changes that may turn the operand `from` into `to`, each with how unlikely it is.
    fn list_ties(
        &self,
        test: &Test,
        from: i128,
        to: i128,
        random: &mut Random,
        ties: &mut Vec<(u64, Tie)>,
    ) {
        for (index, values) in test.values.iter().enumerate() {
            let variable = &self.spec.variables[index];
            let mut set = |rank, at, value| {
                if variable.hull.contains(value) {
                    ties.push((rank, Tie::Value((index, at), value)));
                }
            };
            // A character is often compared as a digit, or by its place in the alphabet.
            let origins: &[u8] = if variable.is_text() { b"\x000aA" } else { &[0] };
            for origin in origins.iter().map(|it| i128::from(*it)) {
                for at in (0..values.len()).filter(|at| i128::from(values[*at]) == from + origin) {
                    for (rank, step) in [(1, 0), (3, 1), (3, -1)] {
                        set(rank, at, to + origin + step);
                    }
                }
            }
            for _ in 0..if variable.is_text() { 0 } else { values.len().min(MOVED) } {
                let at = random.index(values.len());
                let rank = if variable.is_scalar() { 1 } else { 3 };
                // Compilers turn `x <= 0` into `x < 1`.
                for step in [0, 1, -1].into_iter().filter(|step| to + step != from) {
                    set(rank + u64::from(step != 0), at, i128::from(values[at]) + to + step - from);
                }
            }
            // Compilers turn `1 <= x && x <= 12` into one comparison of `x - 1`.
            let pairs = [(from, to), (from, to + 1), (from, to - 1), (from + 1, to + 1)];
            for (from, to) in
                pairs.into_iter().filter(|(from, to)| variable.is_text() && from != to)
            {
                let spellings = respelt(values, from, to).into_iter();
                let rank = |digits: &[i64]| if digits.len() > 1 { 1 } else { 6 };
                ties.extend(
                    spellings.map(|(start, it)| (rank(&it), Tie::Digits((index, start), it))),
                );
            }
        }
    }
}
