//! Changes values until a condition of any form holds, by working back from the wanted result.
//!
//! A sum hands what is missing to its terms, an `all` to each index in turn, and so on down to one
//! element. The latest element goes first, so that the indices before it stay as they are. Nothing
//! is promised: the caller checks the result.

mod cells;
mod folds;

use std::collections::HashMap;

use cells::ValuePlace;
use folds::Operand;

use super::random::Random;
use crate::spec::{
    Clause, Evaluator, Expr, Fold, Interval, List, Node, Operator, Ranges, Spec, Test,
};

/// Attempts at one row or index. After the first few, any value may change.
const TRIES: usize = 12;
const TRIES_ON_LATEST: usize = 4;

pub struct Steering<'a> {
    spec: &'a Spec,
    test: &'a mut Test,
    random: &'a mut Random,
    at: Evaluator,
    budget: u64,
    ranges: Vec<Ranges<'a>>,
    /// For distinct arrays, the position of each value.
    holders: HashMap<usize, HashMap<i64, usize>>,
    prefers_latest: bool,
    shrinking: Option<Shrinking<'a>>,
}

/// What steering keeps to when it mends a smaller test. Values then move as little as they can.
#[derive(Clone, Copy)]
pub struct Shrinking<'a> {
    /// The test before the change. The values that differ from it stay.
    pub before: &'a Test,
    /// Whether the left side of a comparison gives way, where either could.
    pub moves_left: bool,
}

/// The values that stand in this relation to `other`. Unequal ones lie on two sides.
fn related(operator: Operator, other: i128) -> Vec<Interval> {
    let below = |high: i128| Interval { low: i128::MIN, high };
    let above = |low: i128| Interval { low, high: i128::MAX };
    let (less, more) = (below(other.saturating_sub(1)), above(other.saturating_add(1)));
    match operator {
        Operator::Less => vec![less],
        Operator::AtMost => vec![below(other)],
        Operator::Greater => vec![more],
        Operator::AtLeast => vec![above(other)],
        Operator::Unequal => vec![less, more],
        _ => vec![Interval::point(other)],
    }
}

/// The comparison that holds where this one does not, and the one with its sides exchanged.
fn opposite_and_mirror(operator: Operator) -> (Operator, Operator) {
    use Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    match operator {
        Less => (AtLeast, Greater),
        AtMost => (Greater, AtLeast),
        Greater => (AtMost, Less),
        AtLeast => (Less, AtMost),
        Equal => (Unequal, Equal),
        _ => (Equal, Unequal),
    }
}

/// The numbers that `factor` takes into `wanted`.
fn divided(wanted: Interval, factor: i128) -> Interval {
    let wanted = wanted.times(Interval::point(factor.signum()));
    let size = factor.saturating_abs();
    let low = wanted.low.div_euclid(size) + i128::from(wanted.low.rem_euclid(size) > 0);
    Interval { low, high: wanted.high.div_euclid(size) }
}

impl<'a> Steering<'a> {
    pub fn new(spec: &'a Spec, test: &'a mut Test, random: &'a mut Random) -> Self {
        let ranges = (0..spec.variables.len()).map(|index| spec.ranges(index)).collect();
        let (at, holders) = Default::default();
        Self {
            spec,
            test,
            random,
            at,
            budget: 0,
            ranges,
            holders,
            prefers_latest: true,
            shrinking: None,
        }
    }

    pub fn shrinking(self, shrinking: Shrinking<'a>) -> Self {
        Self { shrinking: Some(shrinking), ..self }
    }

    pub fn steps(&self) -> u64 {
        self.at.steps
    }

    /// Moves towards the clause. None, here and below, if the work is spent or a value is undefined.
    pub fn clause(&mut self, clause: &Clause) -> Option<()> {
        let around = |values: &Vec<i64>| Interval::around(values.iter().map(|it| (*it).into()));
        let known: Vec<_> = self.test.values.iter().map(around).collect();
        let (rows, values) =
            (clause.row_count(self.test), self.test.values.iter().map(Vec::len).sum::<usize>());
        let steps = clause.expr.steps(&known, rows as i128).clamp(0, 1 << 23) as u64;
        self.budget = self.at.steps + 8 * steps + 100 * values as u64 + 500;
        (0..rows).try_for_each(|row| {
            self.at.row = row;
            self.insist(Operand::Term(&clause.expr), Interval::point(1)).map(drop)
        })
    }

    fn value(&mut self, expr: &Expr) -> Option<i128> {
        self.at.steps += 1;
        (self.at.steps < self.budget).then(|| self.at.eval(expr, self.test).ok())?
    }

    /// Tries several times to bring an item into `wanted`.
    fn insist(&mut self, item: Operand, wanted: Interval) -> Option<bool> {
        let (preferred, mut is_met) = (self.prefers_latest, false);
        for tries in 0..=TRIES {
            is_met = wanted.contains(self.value_of(item)?);
            if is_met || tries == TRIES {
                break;
            }
            self.prefers_latest = preferred && tries < TRIES_ON_LATEST;
            self.move_item(item, wanted)?;
        }
        self.prefers_latest = preferred;
        Some(is_met)
    }

    /// Brings an expression into `wanted`, or nearer to it, and tells which.
    fn reach(&mut self, expr: &Expr, wanted: Interval) -> Option<bool> {
        let value = self.value(expr)?;
        if wanted.contains(value) || wanted.is_empty() {
            return Some(!wanted.is_empty());
        }
        let truth = value == 0;
        match &expr.node {
            _ if expr.is_condition() && truth != (wanted.low > value) => return Some(false),
            Node::Scalar(_) | Node::Cell(_) | Node::Fold(Fold::Only, _) => {
                return Some(self.cell_of(expr).is_some_and(|cell| self.move_cell(cell, wanted)));
            }
            Node::Number(_) | Node::Index(_) | Node::Position(..) | Node::Before(..) => {
                return Some(false);
            }
            Node::Not(inner) => self.reach(inner, Interval::point(!truth)).map(drop)?,
            Node::Binary(operator, left, right) if operator.compares() => {
                let operator = if truth { *operator } else { opposite_and_mirror(*operator).0 };
                self.compare(operator, Operand::Term(left), Operand::Term(right))?;
            }
            Node::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let (wanted, mut sides) = (Interval::point(truth), [left, right]);
                if truth == (*operator == Operator::And) {
                    sides.into_iter().try_for_each(|side| self.reach(side, wanted).map(drop))?;
                } else {
                    self.random.shuffle(&mut sides);
                    // A guard on the left can leave the right undefined.
                    let _ = self.reach(sides[0], wanted) == Some(true)
                        || self.reach(sides[1], wanted) == Some(true);
                }
            }
            Node::Binary(operator, left, right) => {
                self.arithmetic(*operator, left, right, wanted)?
            }
            _ => self.fold(expr, value, wanted)?,
        }
        Some(wanted.contains(self.value(expr)?))
    }

    /// Which of two items to change first: 0 or 1.
    fn first_of(&mut self, items: [Operand; 2]) -> usize {
        let [left, right] = items.map(|item| self.latest(item));
        match self.shrinking {
            _ if left.is_none() || right.is_none() => usize::from(left.is_none()),
            Some(shrinking) => usize::from(!shrinking.moves_left),
            None if self.prefers_latest && left != right => usize::from(left < right),
            None => self.random.index(2),
        }
    }

    fn compare(&mut self, operator: Operator, left: Operand, right: Operand) -> Option<()> {
        let mut sides = [(left, right, operator), (right, left, opposite_and_mirror(operator).1)];
        sides.rotate_left(self.first_of([left, right]));
        for (side, other, operator) in sides {
            let mut choices = related(operator, self.value_of(other)?);
            if self.shrinking.is_none() {
                self.random.shuffle(&mut choices);
            }
            for wanted in choices {
                if self.move_item(side, wanted)? {
                    return Some(());
                }
            }
        }
        Some(())
    }

    fn arithmetic(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        wanted: Interval,
    ) -> Option<()> {
        let first = self.first_of([Operand::Term(left), Operand::Term(right)]);
        for side in [first, 1 - first] {
            let (own, other) = (self.value([left, right][side])?, self.value([right, left][side])?);
            let fixed = Interval::point(other);
            let choices = match (operator, side) {
                (Operator::Add, _) => vec![wanted.minus(fixed)],
                (Operator::Subtract, 0) => vec![wanted.plus(fixed)],
                (Operator::Subtract, _) => vec![fixed.minus(wanted)],
                (Operator::Multiply, _) if other != 0 => vec![divided(wanted, other)],
                (Operator::Divide, 0) if other > 0 => {
                    vec![wanted.times(fixed).plus(Interval { low: 0, high: other - 1 })]
                }
                (Operator::Remainder, 0) if other > 0 => {
                    let rests = wanted.meet(Interval { low: 0, high: other - 1 });
                    let base = own - own.rem_euclid(other);
                    let bases = [base, base.saturating_sub(other), base.saturating_add(other)];
                    bases.map(|base| rests.plus(Interval::point(base))).to_vec()
                }
                _ => Vec::new(),
            };
            for wanted in choices {
                if self.reach([left, right][side], wanted)? {
                    return Some(());
                }
            }
        }
        if !matches!(operator, Operator::Add | Operator::Subtract) {
            let side =
                [left, right][if self.prefers_latest { first } else { self.random.index(2) }];
            self.shake(side);
        }
        Some(())
    }

    /// Gives one value that the expression reads another by chance.
    fn shake(&mut self, expr: &Expr) {
        if let Some(cell) = self.any_cell(expr).filter(|_| self.shrinking.is_none()) {
            self.redraw(cell);
        }
    }

    /// The greatest position among the movable values that an item reads; none if it reads none.
    fn latest(&mut self, item: Operand) -> Option<usize> {
        let position = |this: &Self, cell: ValuePlace| {
            let is_array = !this.spec.variables[cell.variable].is_scalar();
            this.is_movable(cell).then_some(cell.position + usize::from(is_array))
        };
        let expr = match item {
            Operand::Element(cell) | Operand::Is(cell, _) => return position(self, cell),
            Operand::Body(..) => return Some(0),
            Operand::Term(expr) => expr,
        };
        match &expr.node {
            Node::Scalar(_) | Node::Cell(_) | Node::Fold(Fold::Only, _) => {
                self.cell_of(expr).and_then(|cell| position(self, cell))
            }
            Node::Binary(_, left, right) => {
                self.latest(Operand::Term(left)).max(self.latest(Operand::Term(right)))
            }
            Node::Fold(_, List::Tuple(items)) => {
                items.iter().map(|item| self.latest(Operand::Term(item))).max()?
            }
            Node::Number(_) | Node::Index(_) | Node::Position(..) | Node::Before(..) => None,
            _ => Some(0),
        }
    }
}
