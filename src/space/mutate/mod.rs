//! Inputs that are made to break programs, and changes to inputs that came close.
//!
//! Each is valid, and depends only on its arguments, which include a seed and an index.

mod assemble;
mod attacks;
mod change;
mod collide;
mod compose;
mod numbers;
mod resize;
mod shapes;
#[cfg(test)]
mod tests;
mod ties;
mod words;

pub use compose::Band;
pub use words::{mutate_text, shrink_text};

use attacks::Attack;
use change::TestChange;

use super::prospects::Prospects;
use super::random::Random;
use crate::spec::{Condition, Input, Spec, Test};

/// Tries at one input, before its index is given up.
const ATTEMPTS: usize = 6;

/// What stands in the programs' sources. Authors write down the values at which behaviour changes.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Constants {
    pub numbers: Vec<i64>,
    pub texts: Vec<Vec<u8>>,
}

/// An input to change, and what is known about it.
pub struct Parent<'p, T: ?Sized> {
    pub input: &'p T,
    /// Another input, to take parts from.
    pub donor: &'p T,
    /// Pairs of values that programs compared on it.
    pub operands: &'p [[i64; 2]],
}

pub struct Mutator<'a> {
    spec: &'a Spec,
    constants: &'a Constants,
    /// For an input of as few tests as there can be.
    prospects: Prospects<'a>,
    attacks: Vec<Attack>,
}

impl<'a> Mutator<'a> {
    pub fn new(spec: &'a Spec, filter: Option<&'a Condition>, constants: &'a Constants) -> Self {
        let prospects = Prospects::new(spec, filter, test_counts(spec).0);
        Self { spec, constants, prospects, attacks: Attack::all(constants) }
    }

    /// The parent with a few changes, and no more than `room` elements in a test unless it had.
    pub fn mutate(
        &self,
        parent: &Parent<Input>,
        room: u64,
        seed: u64,
        index: u64,
    ) -> Option<Input> {
        let random = &mut Random::new(seed, index);
        (0..ATTEMPTS).find_map(|_| {
            let mut tests = parent.input.tests.clone();
            let at = random.index(tests.len());
            let donor = parent.donor.tests.get(random.index(parent.donor.tests.len()))?;
            let room = room.max(tests.get(at)?.values.iter().map(|it| it.len() as u64).sum());
            for _ in 0..[1, 1, 1, 1, 2, 2, 3, 5][random.index(8)] {
                self.change(&mut tests[at], donor, parent.operands, room, random);
            }
            match if self.spec.tests.is_some() { random.below(8) } else { u64::MAX } {
                0 if tests.len() < 8 => tests.insert(random.index(tests.len() + 1), donor.clone()),
                1 | 2 => tests = vec![tests.swap_remove(at)],
                _ => {}
            }
            self.whole(tests).filter(|child| child != parent.input)
        })
    }

    /// About how many values the largest test has.
    pub fn most_values(&self) -> u64 {
        self.prospects.elements().high.clamp(0, u64::MAX.into()) as u64
    }

    /// Makes one change, unless it would leave the test invalid.
    fn change(
        &self,
        test: &mut Test,
        donor: &Test,
        operands: &[[i64; 2]],
        room: u64,
        random: &mut Random,
    ) {
        let draft = TestChange::new(self, test, donor, operands, random).any();
        if let Some(changed) = draft.and_then(|draft| self.refit(&draft, room, random)) {
            *test = changed;
        }
    }

    /// These valid tests as an input, repeated if the spec demands more.
    fn whole(&self, mut tests: Vec<Test>) -> Option<Input> {
        for at in 0..(test_counts(self.spec).0 as usize).saturating_sub(tests.len()) {
            tests.push(tests.get(at)?.clone());
        }
        let input = Input { tests };
        (self.spec.tests.is_none() || self.spec.check(&input).is_ok()).then_some(input)
    }
}

/// The least and the greatest number of tests.
fn test_counts(spec: &Spec) -> (u64, u64) {
    spec.tests.as_ref().map_or((1, 1), |tests| (tests.low.max(1), tests.high))
}

fn pick<T: Copy>(items: &[T], random: &mut Random) -> Option<T> {
    items.get(random.index(items.len())).copied()
}

/// Mostly 0, and else a step to a neighbour.
fn jitter(random: &mut Random) -> i64 {
    [0, 0, 0, 0, 0, 1, 1, -1, -1, 2, -2][random.index(11)]
}

fn saturate(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}
