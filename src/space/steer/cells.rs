//! Changes one value of a test, and with it what keeps its array distinct, sorted or of its sum.

use super::Steering;
use crate::space::distribution::Distribution;
use crate::spec::{Domain, Evaluator, Expr, Fold, Interval, List, Node, Values};

/// Other elements that are asked to make up for a change to a sum.
const SUM_TRIES: usize = 20;

#[derive(Clone, Copy)]
pub struct ValuePlace {
    pub variable: usize,
    pub position: usize,
}

impl<'a> Steering<'a> {
    pub(super) fn get(&self, cell: ValuePlace) -> i64 {
        self.test.values[cell.variable][cell.position]
    }

    /// The value that an expression is, if it is a scalar or an element.
    pub(super) fn cell_of(&mut self, expr: &Expr) -> Option<ValuePlace> {
        let (variable, position) = match &expr.node {
            Node::Scalar(variable) => (*variable, 0),
            Node::Cell(variable) => (*variable, self.at.row),
            Node::Fold(Fold::Only, list @ List::Slice { variable, .. }) => {
                (*variable, self.at.stretch(list, self.test).ok()?.start)
            }
            _ => return None,
        };
        (position < self.test.values[variable].len()).then_some(ValuePlace { variable, position })
    }

    /// One of the movable values that an expression reads.
    pub(super) fn any_cell(&mut self, expr: &Expr) -> Option<ValuePlace> {
        let (mut cells, mut children) = (Vec::from_iter(self.cell_of(expr)), Vec::new());
        if let Node::Over(over) = &expr.node {
            let indices = self.at.range(over, self.test).ok().filter(|it| !it.is_empty())?;
            self.at.indices[over.depth] = self.random.between(*indices.start(), *indices.end());
        }
        for list in expr.node.lists() {
            if let (List::Slice { variable, .. }, Ok(stretch)) =
                (list, self.at.stretch(list, self.test))
            {
                let position = stretch.start + self.random.index(stretch.len());
                let exists = position < stretch.end.min(self.test.values[*variable].len());
                cells.extend(exists.then_some(ValuePlace { variable: *variable, position }));
            }
        }
        expr.node.each_child(&mut |child| children.push(child));
        cells.extend(children.into_iter().filter_map(|child| self.any_cell(child)));
        cells.retain(|cell| self.is_movable(*cell));
        cells.get(self.random.index(cells.len())).copied()
    }

    /// Lengths, kinds and edges give a test its form, so they stay.
    pub(super) fn is_movable(&self, ValuePlace { variable: index, position }: ValuePlace) -> bool {
        let (variable, values) = (&self.spec.variables[index], &self.test.values[index]);
        let mut graphs = self.spec.blocks.iter().filter_map(|block| block.graph());
        let is_kept = self.shrinking.is_some_and(|shrinking| {
            let before = &shrinking.before.values[index];
            before.len() == values.len() && before[position] != values[position]
        });
        let is_of_graph = graphs.any(|graph| {
            (graph.holds(index) && graph.ties_edges())
                || (variable.is_scalar() && graph.vertices.variables().contains(&index))
        });
        let is_kind = matches!(variable.domain, Domain::Kinds(_));
        !(is_kept || is_of_graph || is_kind || variable.hidden || variable.sets_length)
    }

    pub(super) fn allowed(&mut self, cell: ValuePlace) -> Values<'a> {
        self.ranges[cell.variable].at(self.test, cell.position).unwrap_or(Values::NONE)
    }

    /// What lies between a cell's neighbours, if its array is sorted.
    fn between_neighbours(&self, cell: ValuePlace) -> Interval {
        let (rule, values) =
            (self.spec.variables[cell.variable].order, &self.test.values[cell.variable]);
        let mut ends = [cell.position.wrapping_sub(1), cell.position + 1].map(|at| values.get(at));
        ends.rotate_left(rule.descending.into());
        let [low, high] = ends.map(|end| end.filter(|_| rule.sorted).map(|it| i128::from(*it)));
        let step = i128::from(rule.distinct);
        Interval {
            low: low.map_or(i128::MIN, |it| it + step),
            high: high.map_or(i128::MAX, |it| it - step),
        }
    }

    /// Moves a value into `wanted`, or as near as it can go, and tells which.
    pub(super) fn move_cell(&mut self, cell: ValuePlace, wanted: Interval) -> bool {
        let old = i128::from(self.get(cell));
        if wanted.contains(old) || wanted.is_empty() || !self.is_movable(cell) {
            return wanted.contains(old);
        }
        let (room, nearest) = (self.between_neighbours(cell), old.clamp(wanted.low, wanted.high));
        let value = match self.allowed(cell) {
            Values::Set(set) => {
                let open = || set.iter().copied().filter(|it| room.contains((*it).into()));
                let fits = || open().filter(|it| wanted.contains((*it).into()));
                let choice =
                    if self.shrinking.is_some() { 0 } else { self.random.index(fits().count()) };
                fits()
                    .nth(choice)
                    .or_else(|| open().min_by_key(|it| nearest.abs_diff((*it).into())))
            }
            Values::Range(low, high) => {
                let room = room.meet(Interval { low: low.into(), high: high.into() });
                // Each element of a chain takes no more than its share of the range.
                let share =
                    room.meet(wanted).count() / self.test.values[cell.variable].len() as i128;
                let most = if self.shrinking.is_some() {
                    0
                } else {
                    (share - 1).clamp(0, i64::MAX.into())
                };
                let slack =
                    i128::from(self.random.magnitude(most as u64)) * (nearest.cmp(&old) as i128);
                (!room.is_empty()).then(|| {
                    (nearest.clamp(room.low, room.high) + slack).clamp(room.low, room.high) as i64
                })
            }
        };
        value.is_some_and(|value| self.set(cell, value) && wanted.contains(value.into()))
    }

    pub(super) fn redraw(&mut self, cell: ValuePlace) {
        let values = self.allowed(cell);
        if values.count() > 0 {
            let style =
                [Distribution::Uniform, Distribution::AnyMagnitude, Distribution::Simplest(4)]
                    [self.random.index(3)];
            let value = style.draw(values, self.random);
            self.move_cell(cell, Interval::point(value));
        }
    }

    /// Sets a value, if its array can keep its modifiers.
    fn set(&mut self, cell: ValuePlace, value: i64) -> bool {
        let (variable, old) = (&self.spec.variables[cell.variable], self.get(cell));
        let values = &self.test.values[cell.variable];
        let holder = variable.order.distinct.then(|| {
            let holders = self.holders.entry(cell.variable);
            holders
                .or_insert_with(|| values.iter().copied().zip(0..).collect())
                .get(&value)
                .copied()
        });
        let mut other = holder.flatten().map(|position| (ValuePlace { position, ..cell }, old));
        if other.is_none() && variable.sum.is_some() {
            let length = values.len();
            other = (0..SUM_TRIES).find_map(|_| {
                let other = ValuePlace { position: self.random.index(length), ..cell };
                let rest = self.get(other).checked_add(old.checked_sub(value)?)?;
                (other.position != cell.position && self.allowed(other).contains(rest))
                    .then_some((other, rest))
            });
            if other.is_none() {
                return false;
            }
        }
        [(cell, value)].into_iter().chain(other).for_each(|(cell, value)| self.write(cell, value));
        true
    }

    /// Sets a value, and brings those whose range names it back within that.
    pub(super) fn write(&mut self, cell: ValuePlace, value: i64) {
        let old = std::mem::replace(&mut self.test.values[cell.variable][cell.position], value);
        self.at.changed(cell.variable, old, value);
        if let Some(holders) = self.holders.get_mut(&cell.variable) {
            if holders.get(&old) == Some(&cell.position) {
                holders.remove(&old);
            }
            holders.insert(value, cell.position);
        }
        let (spec, own) = (self.spec, &self.spec.variables[cell.variable]);
        for (index, later) in spec.variables.iter().enumerate().skip(cell.variable + 1) {
            let is_own = |node: &Node| matches!(node, Node::Scalar(it) | Node::Cell(it) if *it == cell.variable);
            if !later.bounds().any(|end| end.has(is_own)) || later.sets_length || later.hidden {
                continue;
            }
            let all = 0..self.test.values[index].len();
            let positions = if own.is_scalar() || later.dims.len() > 1 {
                all
            } else {
                cell.position..cell.position + 1
            };
            if own.is_scalar() {
                self.ranges[index] = spec.ranges(index);
            }
            self.at.steps += positions.len() as u64;
            for position in positions {
                let other = ValuePlace { variable: index, position };
                let allowed = self.allowed(other);
                if allowed.count() > 0 && !allowed.contains(self.get(other)) {
                    self.write(other, allowed.nearest(self.get(other)));
                }
            }
        }
    }

    /// Sorts an array again, if it must be, after values were written with no look at their order.
    pub(super) fn sort(&mut self, index: usize) {
        self.holders.remove(&index);
        let rule = self.spec.variables[index].order;
        if rule.sorted {
            rule.sort(&mut self.test.values[index]);
            let mut fresh = Evaluator::default();
            (fresh.row, fresh.indices, fresh.steps) = (self.at.row, self.at.indices, self.at.steps);
            self.at = fresh;
        }
    }
}
