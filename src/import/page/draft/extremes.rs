//! The least and the greatest value that the inequalities leave each quantity.

use super::formula::Formula::{self, Apply, Number, Value};
use super::outline::{Inequality, Outline};

/// How often bounds are passed along the inequalities.
const ROUNDS: usize = 4;
const LOW: usize = 0;
const HIGH: usize = 1;

/// The least and the greatest value, as far as they are known.
pub type Extremes = [Option<i128>; 2];

struct Narrowing(Vec<Extremes>);

impl Outline {
    /// One for each quantity.
    pub fn extremes(&self) -> Vec<Extremes> {
        let mut known = self.expanded_inequalities();
        let at_most = |low: &Formula, high: &Formula| Inequality {
            low: self.expanded(low),
            high: self.expanded(high),
            gap: 0,
        };
        for condition in &self.conditions {
            if let Apply("==", sides) = condition {
                known.extend([at_most(&sides[0], &sides[1]), at_most(&sides[1], &sides[0])]);
            }
        }
        known.extend(self.totals.iter().map(|(sum, limit)| at_most(sum, limit)));
        let mut ranges = Narrowing(vec![[None; 2]; self.quantities.len()]);
        for _ in 0..ROUNDS {
            for Inequality { low, high, gap } in &known {
                ranges.limit(low, HIGH, ranges.of(high, HIGH).map(|it| it - gap));
                ranges.limit(high, LOW, ranges.of(low, LOW).map(|it| it + gap));
            }
        }
        // Each test uses up some of a total.
        for (tests, (sum, limit)) in self.totals.iter().filter_map(|it| Some((self.tests?, it))) {
            let least = ranges.of(&self.expanded(sum), LOW).filter(|it| *it > 0);
            let most = limit.number().zip(least).map(|(limit, least)| limit / least);
            ranges.limit(&self.element(tests), HIGH, most);
            ranges.limit(&self.element(tests), LOW, Some(1));
        }
        let of = |it: usize| [LOW, HIGH].map(|side| ranges.of(&self.length(it), side));
        self.ids().map(of).collect()
    }
}

/// Drops the `conditions` that hold of all values within `bounds`.
pub fn drop_idle(conditions: &mut Vec<Formula>, bounds: &[[Vec<Formula>; 2]]) {
    let numbers = |all: &[Formula]| all.iter().filter_map(Formula::number).collect::<Vec<_>>();
    let extremes = |[low, high]: &[Vec<Formula>; 2]| {
        [numbers(low).into_iter().max(), numbers(high).into_iter().min()]
    };
    let ranges = Narrowing(bounds.iter().map(extremes).collect());
    let is_below = |low: &Formula, high: &Formula, gap: i128| {
        ranges.of(low, HIGH).zip(ranges.of(high, LOW)).is_some_and(|(low, high)| low + gap <= high)
    };
    conditions.retain(|condition| !match condition {
        Apply("<=", sides) => is_below(&sides[0], &sides[1], 0),
        Apply("<", sides) => is_below(&sides[0], &sides[1], 1),
        Apply("==", sides) => {
            is_below(&sides[0], &sides[1], 0) && is_below(&sides[1], &sides[0], 0)
        }
        _ => false,
    });
}

impl Narrowing {
    fn of(&self, formula: &Formula, side: usize) -> Option<i128> {
        let (operator, operands) = match formula {
            Value(quantity, _) => return self.0[*quantity][side],
            Apply(operator, operands) => (*operator, &operands[..]),
            other => return other.number(),
        };
        let is_natural = || operands.iter().all(|it| self.of(it, LOW) >= Some(0));
        let both = |one, other, other_side| {
            let operands = [self.of(one, side)?, self.of(other, other_side)?];
            Formula::apply(operator, operands.map(Number).into()).number()
        };
        match (operator, operands) {
            ("min" | "max", [whole]) => self.of(whole, side),
            ("sum", [each]) if side == LOW => (self.of(each, LOW)? >= 0).then_some(0),
            ("+" | "min" | "max", [one, other]) => both(one, other, side),
            ("-", [one, other]) => both(one, other, 1 - side),
            ("*" | "^", [one, other]) if is_natural() => both(one, other, side),
            ("/", [one, other]) if is_natural() => both(one, other, 1 - side),
            _ => None,
        }
    }

    /// Notes that `formula` does not pass `bound` on that side.
    fn limit(&mut self, formula: &Formula, side: usize, bound: Option<i128>) {
        let Some(bound) = bound.filter(|it| it.unsigned_abs() < 1 << 100) else { return };
        if let Some(quantity) = formula.bare() {
            let known = self.0[quantity][side].get_or_insert(bound);
            *known = if side == LOW { bound.max(*known) } else { bound.min(*known) };
        }
        let Apply(operator, operands) = formula else { return };
        match (*operator, &operands[..]) {
            ("sum", [each]) if side == HIGH && self.of(each, LOW) >= Some(0) => {
                self.limit(each, side, Some(bound));
            }
            ("min" | "max", _) if (*operator == "max") == (side == HIGH) => {
                operands.iter().for_each(|it| self.limit(it, side, Some(bound)));
            }
            ("-", [one, other]) => {
                self.limit(one, side, self.of(other, side).map(|it| bound + it));
                self.limit(other, 1 - side, self.of(one, 1 - side).map(|it| it - bound));
            }
            ("/", [one, Number(1..)]) if side == LOW && bound > 0 => {
                self.limit(one, side, operands[1].number().and_then(|it| it.checked_mul(bound)));
            }
            ("+" | "*", [one, other]) => {
                for (own, other) in [(one, other), (other, one)] {
                    let other = self.of(other, 1 - side);
                    let left = match *operator {
                        "+" => other.map(|it| bound - it),
                        _ => other
                            .filter(|it| *it > 0 && bound > 0)
                            .map(|it| if side == LOW { (bound - 1) / it + 1 } else { bound / it }),
                    };
                    self.limit(own, side, left);
                }
            }
            _ => {}
        }
    }
}
