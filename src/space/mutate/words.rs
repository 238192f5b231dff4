//! Changes to an input that no spec describes, taken as lines of words. Only the problem's
//! validator can tell which results are valid.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use anyhow::Result;

use super::numbers::Numbers;
use super::{Constants, Parent, jitter, pick};
use crate::space::random::Random;
use crate::spec::Values;

/// Shrinking is counted in bytes: some 3,000 runs of a small input, or 50 of a megabyte.
const BUDGET: usize = 50_000_000;
const COST_OF_RUN: usize = 16_000;
/// Numbers that are tried as the count of what is deleted or repeated.
const MAX_COUNTERS: usize = 4;

#[derive(Clone, PartialEq)]
struct Lines(Vec<Vec<Vec<u8>>>);

/// A line, and a word in it.
type Spot = (usize, usize);

/// Items that a number elsewhere may count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Countable {
    Lines,
    /// The words of all lines that have this many.
    Words(usize),
    /// The letters of all words that have this many.
    Letters(usize),
}

fn number(word: &[u8]) -> Option<i64> {
    let text = str::from_utf8(word).ok()?;
    text.parse().ok().filter(|_| text == "0" || !text.starts_with(['0', '+']))
}

impl Lines {
    fn of(text: &[u8]) -> Self {
        let words = |line: &[u8]| line.split(|it| *it == b' ').map(<[u8]>::to_vec).collect();
        Self(text.strip_suffix(b"\n").unwrap_or(text).split(|it| *it == b'\n').map(words).collect())
    }

    fn text(&self) -> Vec<u8> {
        self.0.iter().flat_map(|line| line.join(&b' ').into_iter().chain([b'\n'])).collect()
    }

    fn numbers(&self) -> impl Iterator<Item = (Spot, i64)> {
        self.0.iter().enumerate().flat_map(|(line, words)| {
            words.iter().enumerate().filter_map(move |(at, it)| Some(((line, at), number(it)?)))
        })
    }

    fn set(&mut self, (line, at): Spot, value: i64) {
        self.0[line][at] = value.to_string().into_bytes();
    }

    fn items(&self) -> Vec<Countable> {
        let words = self.0.iter().map(|line| Countable::Words(line.len()));
        let strings = self.0.iter().flatten().filter(|word| number(word).is_none());
        let all = words
            .chain(strings.map(|word| Countable::Letters(word.len())))
            .chain([Countable::Lines]);
        let all: BTreeSet<_> = all.filter(|items| self.count(*items) > 1).collect();
        all.into_iter().collect()
    }

    fn count(&self, items: Countable) -> usize {
        match items {
            Countable::Lines => self.0.len(),
            Countable::Words(count) | Countable::Letters(count) => count,
        }
    }

    /// The numbers that may count these items, likeliest first; then none.
    fn counters(&self, items: Countable, part: &Range<usize>) -> Vec<Option<Spot>> {
        let counts = |((line, _), value): &(Spot, i64)| match (items, usize::try_from(*value)) {
            (Countable::Lines, Ok(count)) => {
                *line < part.start && (part.len()..=self.0.len() - line).contains(&count)
            }
            (_, count) => count == Ok(self.count(items)),
        };
        let mut spots: Vec<_> = self.numbers().filter(counts).map(|(spot, _)| spot).collect();
        // Counts stand at the top, or on short lines just above what they count.
        spots.sort_by_key(|(line, _)| (*line > 0, self.0[*line].len(), part.start.abs_diff(*line)));
        spots.into_iter().take(MAX_COUNTERS).map(Some).chain([None]).collect()
    }

    /// With `copies` of a part in its place, and the counter moved to match.
    fn repeated(
        &self,
        items: Countable,
        part: &Range<usize>,
        copies: usize,
        counter: Option<Spot>,
    ) -> Self {
        fn repeat<T: Clone>(all: &mut Vec<T>, part: &Range<usize>, copies: usize) {
            let new: Vec<_> = (0..copies).flat_map(|_| all[part.clone()].to_vec()).collect();
            all.splice(part.clone(), new);
        }
        let mut new = self.clone();
        if let Some(spot @ (line, at)) = counter {
            let count = number(&self.0[line][at]).unwrap_or(0);
            new.set(spot, count + part.len() as i64 * (copies as i64 - 1));
        }
        let lines = new.0.iter_mut().enumerate();
        let lines = lines.filter(|(line, _)| counter.is_none_or(|spot| *line > spot.0));
        match items {
            Countable::Lines => repeat(&mut new.0, part, copies),
            Countable::Words(count) => {
                let along = lines.filter(|(_, words)| words.len() == count);
                along.for_each(|(_, words)| repeat(words, part, copies));
            }
            Countable::Letters(count) => {
                let along = lines.flat_map(|(_, words)| words).filter(|it| it.len() == count);
                along.for_each(|word| repeat(word, part, copies));
            }
        }
        new
    }

    fn change(
        &mut self,
        parent: &Parent<[u8]>,
        constants: &Constants,
        random: &mut Random,
    ) -> Option<()> {
        let spot = |random: &mut Random| {
            let line = random.index(self.0.len());
            Some((line, random.index(self.0.get(line)?.len()))).filter(|_| !self.0[line].is_empty())
        };
        let (here @ (line, at), (other_line, other_at)) = (spot(random)?, spot(random)?);
        let (word, other) = (&self.0[line][at], self.0[other_line][other_at].clone());
        match (random.below(10), number(word)) {
            (0..=2, _) => {
                let items = pick(&self.items(), random)?;
                let length = 1 + random.magnitude(self.count(items) as u64 - 2) as usize;
                let start = random.index(self.count(items) - length + 1);
                let part = start..start + length;
                let counter = pick(&self.counters(items, &part), random)?;
                *self = self.repeated(items, &part, [0, 0, 2, 2, 9][random.index(5)], counter);
            }
            (3, _) => self.0[line][at] = other,
            (4, _) => {
                self.0[other_line][other_at] = std::mem::replace(&mut self.0[line][at], other)
            }
            (5, Some(value)) => self.set(here, value.checked_add(random.between(-3, 3))?),
            (6, Some(value)) if !parent.operands.is_empty() => {
                let mut pair = pick(parent.operands, random)?;
                random.shuffle(&mut pair);
                let gap = pair[1].checked_sub(pair[0])?.checked_add(jitter(random))?;
                self.set(here, value.checked_add(gap)?);
            }
            (_, Some(value)) => {
                // The bounds are not known, and most are powers of ten.
                let digits = value.unsigned_abs().max(1).ilog10() + 1 + random.magnitude(17) as u32;
                let high = 10_i64.pow(digits.min(18));
                let low = if value < 0 || random.one_in(8) { -high } else { 0 };
                let nearby = [self.numbers().take(1000).map(|(_, value)| value).collect()];
                let numbers = Numbers { constants, nearby: &nearby };
                self.set(here, numbers.special(Values::Range(low, high), random));
            }
            (kind, None) => {
                let from = if kind % 2 == 0 { &other } else { parent.donor };
                let letter = pick(from, random).filter(u8::is_ascii_graphic)?;
                let place = random.index(word.len());
                *self.0[line][at].get_mut(place)? = letter;
            }
        }
        Some(())
    }
}

/// The parent with a few changes, which may well be invalid.
pub fn mutate_text(parent: &Parent<[u8]>, constants: &Constants, seed: u64, index: u64) -> Vec<u8> {
    let (mut lines, random) = (Lines::of(parent.input), &mut Random::new(seed, index));
    for _ in 0..=random.magnitude(3) {
        (0..4).find_map(|_| lines.change(parent, constants, random));
    }
    lines.text()
}

/// The smallest text found, from one that `fails`; `fails` must also refuse what is invalid.
pub fn shrink_text(text: &[u8], mut fails: impl FnMut(&[u8]) -> Result<bool>) -> Result<Vec<u8>> {
    let mut shrinker = TextShrinker {
        best: Lines::of(text),
        text: text.to_vec(),
        tried: HashSet::new(),
        budget: BUDGET,
        fails: &mut fails,
    };
    loop {
        let before = shrinker.text.clone();
        for items in shrinker.best.items() {
            shrinker.delete(items)?;
        }
        shrinker.lower()?;
        if shrinker.text == before {
            return Ok(before);
        }
    }
}

struct TextShrinker<'f> {
    best: Lines,
    text: Vec<u8>,
    tried: HashSet<blake3::Hash>,
    budget: usize,
    fails: &'f mut dyn FnMut(&[u8]) -> Result<bool>,
}

impl TextShrinker<'_> {
    fn offer(&mut self, candidate: Lines) -> Result<bool> {
        let text = candidate.text();
        self.budget = self.budget.saturating_sub(text.len());
        let is_smaller = (text.len(), &text) < (self.text.len(), &self.text);
        if self.budget == 0 || !is_smaller || !self.tried.insert(blake3::hash(&text)) {
            return Ok(false);
        }
        self.budget = self.budget.saturating_sub(COST_OF_RUN);
        let fails = (self.fails)(&text)?;
        if fails {
            (self.best, self.text) = (candidate, text);
        }
        Ok(fails)
    }

    /// Deletes parts of halving lengths, from the end.
    fn delete(&mut self, mut items: Countable) -> Result<()> {
        let mut length = self.best.count(items) / 2;
        while length > 0 {
            let mut end = self.best.count(items);
            while end >= length && self.budget > 0 {
                let part = end - length..end;
                for counter in self.best.counters(items, &part) {
                    if self.offer(self.best.repeated(items, &part, 0, counter))? {
                        if let Countable::Words(count) | Countable::Letters(count) = &mut items {
                            *count -= length;
                        }
                        break;
                    }
                }
                end = part.start;
            }
            length /= 2;
        }
        Ok(())
    }

    /// Moves each number as near to 0 as a binary search can.
    fn lower(&mut self) -> Result<()> {
        for (spot, value) in self.best.numbers().collect::<Vec<_>>() {
            let (mut least, mut failing) = (0, value.unsigned_abs());
            while least < failing && self.budget > 0 {
                let middle = if least < 2 { least } else { least.midpoint(failing - 1) };
                let mut candidate = self.best.clone();
                candidate.set(spot, value.signum() * middle as i64);
                match self.offer(candidate)? {
                    true => failing = middle,
                    false => least = middle + 1,
                }
            }
        }
        Ok(())
    }
}
