//! Changes a few values of a random test so that a clause about its arrays holds.

use super::distribution::{Distribution, reach_sum};
use super::random::Random;
use super::steer::Steering;
use crate::diagnostic::Diagnostic;
use crate::spec::{
    Block, Clause, Condition, Domain, Evaluator, Expr, Fold, Interval, List, Node, Operator, Spec,
    Test, Values,
};

/// Draws for one row of a record before it is given up.
const ROW_TRIES: usize = 100;
/// Elements that the repair of one clause on rows may visit.
const MAX_ROW_STEPS: u64 = 200_000_000;
/// Steps after which the steering of one test is given up.
const MAX_STEERED: u64 = 20_000_000;

/// The clause that was last found broken.
pub type LastBroken<'a> = Option<(&'a Clause, &'a Condition)>;

pub struct Repair<'a> {
    spec: &'a Spec,
    test: &'a mut Test,
    random: &'a mut Random,
    /// Values that `count` clauses watch, and that are best not used as filling.
    counted: Vec<i128>,
    /// The work that steering has taken, and that has been wasted on rows.
    pub steps: u64,
}

impl<'a> Repair<'a> {
    pub fn new(spec: &'a Spec, test: &'a mut Test, random: &'a mut Random) -> Self {
        Self { spec, test, random, counted: Vec::new(), steps: 0 }
    }

    /// Repairs the test until every clause holds, and tells whether that worked. Unless it
    /// `needs_check`, the test keeps the rest of the spec to begin with.
    pub fn all<'c>(
        &mut self,
        clauses: &[(&'c Clause, &'c Condition)],
        needs_check: bool,
        blame: &mut LastBroken<'c>,
    ) -> Result<bool, Diagnostic> {
        let spec = self.spec;
        for round in 0..4 + 3 * clauses.len() {
            let mut results = clauses.iter().map(|pair| (pair, pair.0.holds(self.test)));
            let first = results.find(|(_, holds)| !matches!(holds, Ok(true)));
            let is_valid =
                |test: &Test| (round == 0 && !needs_check) || spec.check_values(test).is_ok();
            let Some((&(clause, condition), holds)) = first else { return Ok(is_valid(self.test)) };
            if let Err(fault) = holds {
                return if is_valid(self.test) { Err(condition.explain(fault)) } else { Ok(false) };
            }
            *blame = Some((clause, condition));
            if self.steps > MAX_STEERED || self.clause(clause).is_none() {
                break;
            }
        }
        Ok(false)
    }

    /// Moves towards the clause; none if it sees no way. The test may be left invalid.
    fn clause(&mut self, clause: &Clause) -> Option<()> {
        if self.needs_steering(&clause.expr) {
            let mut steering = Steering::new(self.spec, self.test, self.random);
            let moved = steering.clause(clause);
            self.steps += steering.steps();
            return moved;
        }
        match clause.rows {
            Some(column) => self.rows(&clause.expr, column),
            None => self.comparison(&clause.expr).or_else(|| self.redraw_scalar(&clause.expr)),
        }
    }

    /// The direct repairs below know plain arrays and comparisons. What they make of a seed is fixed.
    fn needs_steering(&self, expr: &Expr) -> bool {
        let is_plain = |index: usize| {
            let (variable, spec) = (&self.spec.variables[index], self.spec);
            !matches!(variable.domain, Domain::Set(_))
                && variable.spelling.decimals() == 0
                && !variable.bounds().any(|end| end.has(|node| matches!(node, Node::Position(..))))
                && spec.blocks[variable.block].arrays.is_empty()
        };
        let is_in_kind =
            |index: usize| self.spec.blocks[self.spec.variables[index].block].is_in_kind(index);
        expr.has(|node| matches!(node, Node::Over(_) | Node::Distinct(_) | Node::Before(..)))
            || expr.variables().into_iter().any(|index| !is_plain(index) || is_in_kind(index))
    }

    fn redraw(&mut self, index: usize, at: &mut Evaluator, style: Distribution) -> Option<()> {
        let values = self.spec.variables[index].values_at(self.test, at).ok()?;
        self.test.values[index][at.row] =
            (values.count() > 0).then(|| style.draw(values, self.random))?;
        Some(())
    }

    fn redraw_scalar(&mut self, expr: &Expr) -> Option<()> {
        let mut scalars = expr.variables();
        scalars.retain(|v| {
            self.spec.variables[*v].is_scalar() && !self.spec.variables[*v].sets_length
        });
        let index = *scalars.get(self.random.index(scalars.len()))?;
        self.redraw(index, &mut Evaluator::default(), Distribution::Uniform)
    }

    fn rows(&mut self, expr: &Expr, column: usize) -> Option<()> {
        let block = &self.spec.blocks[self.spec.variables[column].block];
        let (named, mut at, mut before) = (expr.variables(), Evaluator::default(), Vec::new());
        for row in 0..self.test.values[column].len() {
            let mut tries = 0;
            at.row = row;
            while at.eval(expr, self.test).ok()? == 0 {
                tries += 1;
                if tries > ROW_TRIES || at.steps > MAX_ROW_STEPS {
                    self.steps += if at.steps > MAX_ROW_STEPS { MAX_STEERED } else { 0 };
                    return None;
                }
                let columns = block.variables.clone().filter(|index| !block.arrays.contains(index));
                before.clear();
                before.extend(columns.map(|index| (index, self.test.values[index][row])));
                self.redraw_row(block, &named, &mut at, tries)?;
                before.iter().for_each(|(index, old)| {
                    at.changed(*index, *old, self.test.values[*index][row])
                });
            }
        }
        Some(())
    }

    fn redraw_row(
        &mut self,
        block: &Block,
        named: &[usize],
        at: &mut Evaluator,
        tries: usize,
    ) -> Option<()> {
        let (row, graph) = (at.row, block.graph().filter(|graph| graph.ties_edges()));
        if let Some(graph) = graph {
            let (from, to) = self.test.values[graph.from..].split_at_mut(1);
            std::mem::swap(&mut from[0][row], &mut to[0][row]);
        }
        let style = [Distribution::Uniform, Distribution::AnyMagnitude, Distribution::Corners]
            [tries / 4 % 3];
        for index in block.variables.clone() {
            let variable = &self.spec.variables[index];
            let involved = named.contains(&index) || variable.varies_by_row();
            if (involved || block.is_kind_column(index))
                && !graph.is_some_and(|graph| graph.holds(index))
                && !variable.has_modifier()
            {
                self.test.values[index][row] = 0;
                if block.uses(index, self.test, row) {
                    self.redraw(index, at, style)?;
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
        let (stretch, values) = (
            Evaluator::default().stretch(list, self.test).ok()?,
            variable.values(self.test, 0).ok()?,
        );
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
                (range.count() > 0).then(|| Distribution::Uniform.draw(range, random))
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
                match array.iter().position(|other| variable.order.distinct && *other == value) {
                    Some(other) => array.swap(at, other),
                    None => array[at] = value,
                }
            }
        }
        variable.order.sort(array);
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
                (0..ROW_TRIES).map(|turn| (turn, Distribution::Uniform.draw(values, self.random)));
            let is_free =
                |turn, value: i64| turn > ROW_TRIES / 2 || !self.counted.contains(&value.into());
            array[at] = draws.find(|(turn, value)| *value != counted && is_free(*turn, *value))?.1;
        }
        Some(())
    }
}
