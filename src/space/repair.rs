//! Changes a few values of a random test so that a clause about its arrays holds.

use super::random::Random;
use super::style::{Style, reach_sum};
use crate::spec::{Clause, Expr, Fold, Interval, List, Node, Operator, Spec, Test, Values};

/// Draws for one row of a record before it is given up.
const ROW_TRIES: usize = 100;

pub struct Repair<'a> {
    pub spec: &'a Spec,
    pub test: &'a mut Test,
    pub random: &'a mut Random,
    /// Values that `count` clauses watch, and that are best not used as filling.
    pub counted: Vec<i128>,
}

impl Repair<'_> {
    /// Moves towards the clause; none if it sees no way. The test may be left invalid.
    pub fn clause(&mut self, clause: &Clause) -> Option<()> {
        match clause.rows {
            Some(column) => self.rows(&clause.expr, column),
            None => self.comparison(&clause.expr).or_else(|| self.redraw_scalar(&clause.expr)),
        }
    }

    fn redraw(&mut self, index: usize, row: usize, style: Style) -> Option<()> {
        let values = self.spec.variables[index].values(self.test, row).ok()?;
        self.test.values[index][row] =
            (values.count() > 0).then(|| style.draw(values, self.random))?;
        Some(())
    }

    fn redraw_scalar(&mut self, expr: &Expr) -> Option<()> {
        let mut scalars = expr.variables();
        scalars.retain(|v| {
            self.spec.variables[*v].is_scalar() && !self.spec.variables[*v].sets_length
        });
        let index = *scalars.get(self.random.index(scalars.len()))?;
        self.redraw(index, 0, Style::Uniform)
    }

    fn rows(&mut self, expr: &Expr, column: usize) -> Option<()> {
        let block = &self.spec.blocks[self.spec.variables[column].block];
        let named = expr.variables();
        for row in 0..self.test.values[column].len() {
            let mut tries = 0;
            while expr.eval(self.test, row).ok()? == 0 {
                tries += 1;
                if tries > ROW_TRIES {
                    return None;
                }
                if let Some(graph) = block.graph().filter(|graph| graph.simple || graph.connected) {
                    let (from, to) = self.test.values[graph.from..].split_at_mut(1);
                    std::mem::swap(&mut from[0][row], &mut to[0][row]);
                }
                let style = [Style::Uniform, Style::AnyMagnitude, Style::Corners][tries / 4 % 3];
                for index in block.variables.clone() {
                    let variable = &self.spec.variables[index];
                    let is_end =
                        block.graph().is_some_and(|g| g.holds(index) && (g.simple || g.connected));
                    let involved = named.contains(&index) || variable.varies_by_row();
                    if (involved || block.is_kind_column(index))
                        && !is_end
                        && !variable.has_modifier()
                    {
                        self.test.values[index][row] = 0;
                        if block.uses(index, self.test, row) {
                            self.redraw(index, row, style)?;
                        }
                    }
                }
            }
        }
        Some(())
    }

    fn comparison(&mut self, expr: &Expr) -> Option<()> {
        let Node::Binary(operator, left, right) = &expr.node else { return None };
        if matches!(operator, Operator::Or | Operator::And) {
            let side = if self.random.one_in(2) { left } else { right };
            return self.comparison(side);
        }
        let mut sides = [(left, right, 1), (right, left, -1)];
        self.random.shuffle(&mut sides);
        sides.into_iter().find_map(|(side, other, sign)| {
            let mut bound = other.eval(self.test, 0).ok()?;
            // One count grows at the cost of the other, so they meet half-way.
            if let (Node::Count(..), Node::Count(..)) = (&side.node, &other.node) {
                bound = (bound + side.eval(self.test, 0).ok()?) / 2;
            }
            // The nearest value that will do, and the direction in which the others lie.
            let (offset, direction): (i128, i128) = match operator {
                Operator::Less => (-sign, -sign),
                Operator::AtMost => (0, -sign),
                Operator::Greater => (sign, sign),
                Operator::AtLeast => (0, sign),
                Operator::Unequal => [(1, 1), (-1, -1)][self.random.index(2)],
                _ => (0, 0),
            };
            let nearest = bound.saturating_add(offset);
            self.steer(
                side,
                Interval::around([
                    nearest,
                    [i128::MIN, nearest, i128::MAX][(direction + 1) as usize],
                ]),
            )
        })
    }

    /// Brings an element, sum, least, greatest or count of an array into `wanted`.
    fn steer(&mut self, expr: &Expr, wanted: Interval) -> Option<()> {
        let list = expr.node.lists().next()?;
        let List::Slice { variable: index, .. } = list else { return None };
        let variable = &self.spec.variables[*index];
        let (stretch, values) =
            (list.stretch(self.test, 0).ok()?, variable.values(self.test, 0).ok()?);
        let target = expr.eval(self.test, 0).ok()?.clamp(wanted.low, wanted.high);
        if stretch.is_empty() || values.count() == 0 {
            return None;
        }
        if let Node::Count(_, counted) = &expr.node {
            let counted = i64::try_from(counted.eval(self.test, 0).ok()?).ok()?;
            return self.count(*index, stretch, values, counted, target);
        }
        let array = &mut self.test.values[*index];
        let fitting = |allowed: Interval, random: &mut Random| match values {
            Values::Range(low, high) => {
                let range =
                    Values::between(allowed.low.max(low.into()), allowed.high.min(high.into()));
                (range.count() > 0).then(|| Style::Uniform.draw(range, random))
            }
            Values::Set(set) => {
                let fits = || set.iter().copied().filter(|code| allowed.contains((*code).into()));
                fits().nth(random.index(fits().count()))
            }
        };
        let allowed = match (&expr.node, values) {
            (Node::Fold(Fold::Sum, _), Values::Range(low, high)) => {
                reach_sum(&mut array[stretch.clone()], low, high, target, self.random);
                None
            }
            (Node::Fold(Fold::Max, _), _) => Some(Interval { low: i128::MIN, ..wanted }),
            (Node::Fold(Fold::Min, _), _) => Some(Interval { high: i128::MAX, ..wanted }),
            (Node::Fold(Fold::Only, _), _) => Some(Interval::ANY),
            _ => return None,
        };
        if let Some(allowed) = allowed {
            for value in
                array[stretch.clone()].iter_mut().filter(|v| !allowed.contains((**v).into()))
            {
                *value = fitting(allowed, self.random)?;
            }
            if !array[stretch.clone()].iter().any(|value| wanted.contains((*value).into())) {
                let (at, value) = (
                    stretch.start + self.random.index(stretch.len()),
                    fitting(wanted, self.random)?,
                );
                match array.iter().position(|other| variable.distinct && *other == value) {
                    Some(other) => array.swap(at, other),
                    None => array[at] = value,
                }
            }
        }
        if variable.sorted {
            array.sort_unstable();
        }
        Some(())
    }

    fn count(
        &mut self,
        index: usize,
        stretch: std::ops::Range<usize>,
        values: Values,
        counted: i64,
        target: i128,
    ) -> Option<()> {
        if !self.counted.contains(&counted.into()) {
            self.counted.push(counted.into());
        }
        let array = &mut self.test.values[index][stretch];
        let (mut hits, mut others): (Vec<_>, Vec<_>) =
            (0..array.len()).partition(|at| array[*at] == counted);
        self.random.shuffle(&mut hits);
        self.random.shuffle(&mut others);
        others.sort_by_key(|at| self.counted.contains(&array[*at].into()));
        let target = usize::try_from(target).ok()?;
        others.iter().take(target.saturating_sub(hits.len())).for_each(|at| array[*at] = counted);
        for at in hits.into_iter().skip(target) {
            let mut draws =
                (0..ROW_TRIES).map(|turn| (turn, Style::Uniform.draw(values, self.random)));
            let is_free =
                |turn, value: i64| turn > ROW_TRIES / 2 || !self.counted.contains(&value.into());
            array[at] = draws.find(|(turn, value)| *value != counted && is_free(*turn, *value))?.1;
        }
        Some(())
    }
}
