//! Steers what ranges over many items: sums, counts, extremes, quantifiers and `distinct`.

use std::collections::HashSet;

use super::cells::ValuePlace;
use super::{Steering, opposite_and_mirror};
use crate::spec::{Expr, Fold, Interval, List, Node, Operator, Quantifier};

/// The most indices of one quantifier that are steered.
const MAX_ITEMS: usize = 1 << 22;

/// One of the things that a fold ranges over.
#[derive(Clone, Copy)]
pub enum Operand<'e> {
    Term(&'e Expr),
    Element(ValuePlace),
    /// Whether an element has this value.
    Is(ValuePlace, i128),
    /// A quantifier's body at this index.
    Body(&'e Quantifier, i64),
}

impl Steering<'_> {
    pub(super) fn value_of(&mut self, item: Operand) -> Option<i128> {
        self.at.steps += 1;
        match item {
            Operand::Term(expr) => self.value(expr),
            Operand::Element(cell) => Some(self.get(cell).into()),
            Operand::Is(cell, value) => Some((i128::from(self.get(cell)) == value).into()),
            Operand::Body(over, index) => {
                self.at.indices[over.depth] = index;
                self.value(&over.body)
            }
        }
    }

    pub(super) fn move_item(&mut self, item: Operand, wanted: Interval) -> Option<bool> {
        match item {
            Operand::Term(expr) => self.reach(expr, wanted),
            Operand::Element(cell) => Some(self.move_cell(cell, wanted)),
            Operand::Is(cell, value) if wanted.low > 0 => {
                Some(self.move_cell(cell, Interval::point(value)))
            }
            Operand::Is(cell, value) => {
                let mut sides = super::related(Operator::Unequal, value);
                self.random.shuffle(&mut sides);
                Some(sides.into_iter().any(|side| self.move_cell(cell, side)))
            }
            Operand::Body(over, index) => {
                self.at.indices[over.depth] = index;
                self.reach(&over.body, wanted)
            }
        }
    }

    fn items<'e>(&mut self, list: &'e List) -> Option<Vec<Operand<'e>>> {
        Some(match list {
            List::Tuple(items) => items.iter().map(Operand::Term).collect(),
            List::Slice { variable, .. } => {
                let stretch = self.at.stretch(list, self.test).ok()?;
                let stretch = stretch.start..stretch.end.min(self.test.values[*variable].len());
                self.at.steps += stretch.len() as u64;
                stretch
                    .map(|position| Operand::Element(ValuePlace { variable: *variable, position }))
                    .collect()
            }
        })
    }

    /// Steers a node that has lists or an index, and now has `value`.
    pub(super) fn fold(&mut self, expr: &Expr, value: i128, wanted: Interval) -> Option<()> {
        let (fold, items, counts) = match &expr.node {
            Node::Fold(fold, list) => (*fold, self.items(list)?, false),
            Node::Over(over) => {
                let indices = self.at.range(over, self.test).ok()?;
                let items = indices.take(MAX_ITEMS).map(|index| Operand::Body(over, index));
                (over.fold, items.collect(), over.body.is_condition())
            }
            Node::Count(list @ List::Slice { .. }, counted) => {
                let (items, counted) = (self.items(list)?.into_iter(), self.value(counted)?);
                let is = |item| {
                    if let Operand::Element(cell) = item {
                        Operand::Is(cell, counted)
                    } else {
                        item
                    }
                };
                (Fold::Sum, items.map(is).collect(), true)
            }
            Node::Order(operator, left, right) => {
                let operator =
                    if value == 0 { *operator } else { opposite_and_mirror(*operator).0 };
                return self.order(operator, left, right);
            }
            Node::Distinct(lists) if value == 0 => return self.separate(lists),
            _ => (Fold::Only, Vec::new(), false),
        };
        let target = value.clamp(wanted.low, wanted.high);
        match fold {
            Fold::Sum if counts => self.count(&items, target.saturating_sub(value)),
            Fold::Sum => self.add(items, target.saturating_sub(value)),
            Fold::Min | Fold::All => {
                self.extreme(&items, Interval { high: i128::MAX, ..wanted }, wanted)
            }
            Fold::Max | Fold::Any => {
                self.extreme(&items, Interval { low: i128::MIN, ..wanted }, wanted)
            }
            Fold::Only | Fold::Length | Fold::Height => {
                self.shake(expr);
                Some(())
            }
        }
    }

    /// Brings every item into `allowed`, and one into `wanted`.
    fn extreme(&mut self, items: &[Operand], allowed: Interval, wanted: Interval) -> Option<()> {
        let mut is_met = false;
        for item in items {
            self.insist(*item, allowed)?;
            is_met = is_met || wanted.contains(self.value_of(*item)?);
        }
        if let Some(item) = items.get(self.random.index(items.len())).filter(|_| !is_met) {
            self.move_item(*item, wanted)?;
        }
        Some(())
    }

    /// Makes `missing` more conditions hold, or fewer. Neighbours can share an element, so all are
    /// decided first and then met in order.
    fn count(&mut self, items: &[Operand], missing: i128) -> Option<()> {
        let mut truths: Vec<_> =
            items.iter().map(|item| self.value_of(*item)).collect::<Option<_>>()?;
        let (wrong, mut order) = (i128::from(missing < 0), Vec::from_iter(0..items.len()));
        order.retain(|at| truths[*at] == wrong);
        self.random.shuffle(&mut order);
        let flipped = usize::try_from(missing.unsigned_abs()).unwrap_or(usize::MAX);
        order.into_iter().take(flipped).for_each(|at| truths[at] = 1 - wrong);
        for (item, truth) in items.iter().zip(truths) {
            if self.value_of(*item)? != truth {
                self.move_item(*item, Interval::point(truth))?;
            }
        }
        Some(())
    }

    /// Adds `missing` to the items: a share to each, then the rest wherever it fits.
    fn add(&mut self, mut items: Vec<Operand>, mut missing: i128) -> Option<()> {
        if self.shrinking.is_none() {
            self.random.shuffle(&mut items);
        }
        let shares = (1..=items.len() as i128).rev().filter(|_| self.shrinking.is_none());
        let shares: Vec<_> = shares.chain(std::iter::repeat_n(1, items.len())).collect();
        for (item, left) in items.iter().rev().cycle().zip(shares) {
            if missing == 0 {
                break;
            }
            let (before, share) = (self.value_of(*item)?, missing / left);
            self.move_item(*item, Interval::point(before.saturating_add(share)))?;
            missing = missing.saturating_sub(self.value_of(*item)?.saturating_sub(before));
        }
        Some(())
    }

    fn order(&mut self, operator: Operator, left: &List, right: &List) -> Option<()> {
        let mut pairs: Vec<_> = self.items(left)?.into_iter().zip(self.items(right)?).collect();
        if operator == Operator::Unequal {
            self.random.shuffle(&mut pairs);
        }
        let needed =
            if operator == Operator::Equal || !self.prefers_latest { pairs.len() } else { 1 };
        pairs
            .into_iter()
            .take(needed)
            .try_for_each(|(left, right)| self.compare(operator, left, right))
    }

    /// Draws each repeated value again. Those that cannot move, or have least room, come first.
    fn separate(&mut self, lists: &[List]) -> Option<()> {
        let (mut seen, mut cells) = (HashSet::new(), Vec::new());
        for list in lists {
            for item in self.items(list)? {
                let cell = match item {
                    Operand::Element(cell) => Some(cell),
                    Operand::Term(expr) => self.cell_of(expr),
                    _ => None,
                };
                match cell.filter(|cell| self.is_movable(*cell)) {
                    Some(cell) => cells.push((self.allowed(cell).count(), cell)),
                    None => drop(seen.insert(self.value_of(item)?)),
                }
            }
        }
        cells.sort_by_key(|(room, _)| *room);
        for &(room, cell) in &cells {
            // A shrunk test stays among the simplest values that there are enough of.
            let room = if self.shrinking.is_some() {
                room.min((cells.len() + seen.len()) as u128)
            } else {
                room
            };
            while !seen.insert(self.get(cell).into()) {
                self.at.steps += 1;
                (self.at.steps < self.budget && room > 0).then_some(())?;
                let value = self
                    .allowed(cell)
                    .narrowed(room)
                    .nth(self.random.below(room.min(u64::MAX.into()) as u64));
                self.write(cell, value);
            }
        }
        let mut arrays: Vec<_> = cells.into_iter().map(|(_, cell)| cell.variable).collect();
        arrays.dedup();
        arrays.into_iter().for_each(|index| self.sort(index));
        Some(())
    }
}
