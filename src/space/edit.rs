//! Smaller versions of one test: deleting positions from an axis, and making the rest fit again.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::distribution::reach_sum;
use super::fit::{Fitter, is_regular};
use super::random::Random;
use crate::spec::{
    Components, Dim, Domain, Evaluator, Graph, Node, Spec, Structure, Test, Values, Variable,
};

/// What a deletion does with the values that remain.
#[derive(Clone, Copy, PartialEq)]
pub enum Refit {
    /// Renumbers references; those to a deleted position go to the next one.
    Forward,
    /// The same, but they go to the one before, and a graph loses the edges of deleted vertices.
    Backward,
    /// Leaves references as they are, if they are still in range.
    Clamp,
    /// Renumbers, and moves other arrays to their high bounds: an overflow then needs fewer.
    Raise,
    Lower,
    /// Renumbers, and gives a scalar that is an array's `sum` the sum that is left.
    FollowSums,
}

/// Positions that can be deleted.
#[derive(Clone, Copy)]
pub enum Deletable {
    /// Those counted by a scalar that is a length or a number of vertices.
    Counted(usize),
    /// Those of one ragged row: the array of lengths, and the row.
    Row(usize, usize),
}

impl Deletable {
    pub fn all(spec: &Spec, test: &Test) -> Vec<Self> {
        let graphs = spec.blocks.iter().filter_map(|block| block.graph());
        let vertices: Vec<_> = graphs.flat_map(|graph| graph.vertices.variables()).collect();
        let mut axes = Vec::new();
        for (index, variable) in spec.variables.iter().enumerate() {
            if variable.is_scalar() && (variable.sets_length || vertices.contains(&index)) {
                axes.push(Self::Counted(index));
            } else if spec.ragged_on(index).next().is_some() {
                axes.extend((0..test.values[index].len()).map(|row| Self::Row(index, row)));
            }
        }
        axes
    }

    pub fn length(self, test: &Test) -> usize {
        let (Self::Counted(variable) | Self::Row(variable, _)) = self;
        let row = if let Self::Row(_, row) = self { row } else { 0 };
        test.values[variable].get(row).map_or(0, |length| (*length).max(0) as usize)
    }
}

/// A change to a valid test, from which a new one is built variable by variable.
pub struct TestEdit<'a> {
    spec: &'a Spec,
    /// Gives the layout of `values`.
    old: &'a Test,
    pub values: Test,
    pub mode: Refit,
    /// The scalar whose axis loses positions, and those positions.
    deleted: Option<(usize, Range<usize>)>,
    /// For each graph that loses vertices: its block, and which rows stay.
    kept_edges: Vec<(usize, Vec<bool>)>,
}

impl<'a> TestEdit<'a> {
    pub fn new(spec: &'a Spec, old: &'a Test) -> Self {
        Self {
            spec,
            old,
            values: old.clone(),
            mode: Refit::Forward,
            deleted: None,
            kept_edges: Vec::new(),
        }
    }

    /// `old` without these positions of an axis; none if the axis cannot be that short.
    pub fn delete(
        spec: &Spec,
        old: &Test,
        axis: Deletable,
        positions: Range<usize>,
        mode: Refit,
    ) -> Option<Test> {
        let (variable, row) = match axis {
            Deletable::Counted(variable) => (variable, 0),
            Deletable::Row(variable, row) => (variable, row),
        };
        let shorter = (axis.length(old).checked_sub(positions.end)? + positions.start) as i64;
        spec.variables[variable].values(old, row).ok()?.contains(shorter).then_some(())?;
        if let Deletable::Row(..) = axis {
            let mut cut = old.clone();
            let start = old.values[variable][..row].iter().sum::<i64>() as usize + positions.start;
            for owner in spec.ragged_on(variable) {
                let dims = &spec.variables[owner].dims;
                let inner = dims.iter().skip_while(|dim| dim.ragged() != Some(variable)).skip(1);
                let (mut items, mut at) = (start..start + positions.len(), Evaluator::default());
                for dim in inner {
                    items = at.start(dim, items.start, old).ok()?
                        ..at.start(dim, items.end, old).ok()?;
                }
                cut.values[owner].drain(items);
            }
            cut.values[variable][row] = shorter;
            return TestEdit { mode, ..TestEdit::new(spec, &cut) }.apply();
        }
        let mut edit = TestEdit {
            mode,
            deleted: Some((variable, positions.clone())),
            ..TestEdit::new(spec, old)
        };
        edit.values.values[variable][0] = shorter;
        for (index, block) in spec.blocks.iter().enumerate() {
            if let Some(graph) =
                block.graph().filter(|g| g.vertices.variables().contains(&variable))
            {
                let kept = edit.contract(graph, &positions);
                if let Some(count) =
                    spec.variables[graph.from].dims[0].variable().filter(|m| *m != variable)
                {
                    edit.values.values[count][0] = kept.iter().filter(|kept| **kept).count() as i64;
                }
                edit.kept_edges.push((index, kept));
            }
        }
        edit.apply()
    }

    /// Merges each deleted vertex into a neighbour, and tells which edges remain.
    fn contract(&mut self, graph: &Graph, positions: &Range<usize>) -> Vec<bool> {
        // Deleted vertices get the highest keys, so a component's root survives if any of it does.
        let doomed = i64::MAX - positions.len() as i64;
        let key = |vertex: i64| match (vertex - graph.base) as usize {
            at if positions.contains(&at) => i64::MAX - (at - positions.start) as i64,
            at if at >= positions.end => vertex - positions.len() as i64,
            _ => vertex,
        };
        let ends =
            |row: usize| [graph.from, graph.from + 1].map(|end| key(self.old.values[end][row]));
        let (mut merged, mut seen) = (Components::new(0), HashSet::new());
        let mut kept = vec![true; self.old.values[graph.from].len()];
        for (row, kept) in kept.iter_mut().enumerate() {
            let [a, b] = ends(row).map(|end| merged.root(end));
            *kept = a.max(b) <= doomed;
            if !*kept && (graph.tree || self.mode != Refit::Backward) {
                merged.join(a, b);
            }
        }
        for (row, kept) in kept.iter_mut().enumerate().filter(|(_, kept)| **kept) {
            let [a, b] = ends(row).map(|end| merged.root(end));
            let edge = if graph.directed { (a, b) } else { (a.min(b), a.max(b)) };
            *kept = !graph.simple || (a != b && seen.insert(edge));
            self.values.values[graph.from][row] = a;
            self.values.values[graph.from + 1][row] = b;
        }
        kept
    }

    /// The new test. It keeps the lengths and ranges, but must still be checked.
    pub fn apply(&self) -> Option<Test> {
        let mut new = self.spec.blank_test();
        for (index, variable) in self.spec.variables.iter().enumerate() {
            let mut array = self.reshape(index, &new)?;
            let block = &self.spec.blocks[variable.block];
            if !block.graph().is_some_and(|graph| graph.holds(index)) {
                self.fit(index, &mut array, &new)?;
            }
            if let Some(scalar) = self.followed_sum(variable) {
                new.values[scalar][0] =
                    array.iter().try_fold(0, |sum: i64, it| sum.checked_add(*it))?;
            }
            new.values[index] = array;
            Fitter { spec: self.spec, random: &mut Random::new(0, 0), is_plain: true }
                .variable(index, &mut new)?;
        }
        Some(new)
    }

    /// The scalar that is to follow this array's sum.
    fn followed_sum(&self, array: &Variable) -> Option<usize> {
        let Node::Scalar(scalar) = array.sum.as_ref()?.node else { return None };
        (self.mode == Refit::FollowSums && !self.spec.variables[scalar].sets_length)
            .then_some(scalar)
    }

    /// The old positions that make up an axis of the new test; none if it would have to grow.
    fn select(&self, variable: &Variable, dim: &Dim, new: &Test) -> Option<Vec<usize>> {
        let (before, after) = (dim.length(self.old, 0).ok()?, dim.length(new, 0).ok()?);
        let mut named = Vec::new();
        dim.each_variable(&mut |length| named.push(length));
        let edges = self.kept_edges.iter().find(|(block, kept)| {
            let rows = &self.spec.variables[self.spec.blocks[*block].variables.start].dims[0];
            let shares_count = dim.variable().is_some() && rows.variable() == dim.variable();
            kept.len() == before && (*block == variable.block || shares_count)
        });
        let stays = |at: &usize| match (edges, &self.deleted) {
            (Some((_, kept)), _) => kept[*at],
            (None, Some((axis, positions))) if named.contains(axis) => {
                // An axis of `2 * n` loses two places for each, and one of `n - 1` just one.
                let each = (before.saturating_sub(after) / positions.len()).max(1);
                !positions.contains(&(at / each))
            }
            _ => true,
        };
        let selected: Vec<_> = (0..before).filter(stays).take(after).collect();
        (selected.len() == after).then_some(selected)
    }

    fn reshape(&self, index: usize, new: &Test) -> Option<Vec<i64>> {
        let (variable, values) = (&self.spec.variables[index], &self.values.values[index]);
        if values.is_empty() {
            return (variable.element_count(new).ok()? == 0).then(Vec::new);
        }
        let (mut places, mut at) = (vec![0], Evaluator::default());
        for dim in variable.dims.iter() {
            let selected =
                if dim.ragged().is_none() { self.select(variable, dim, new)? } else { Vec::new() };
            for (row, old_row) in std::mem::take(&mut places).into_iter().enumerate() {
                let start = at.start(dim, old_row, self.old).ok()?;
                if dim.ragged().is_none() {
                    places.extend(selected.iter().map(|position| start + position));
                    continue;
                }
                let length = dim.length(new, row).ok()?;
                (length <= dim.length(self.old, old_row).ok()?).then_some(())?;
                places.extend(start..start + length);
            }
        }
        Some(places.into_iter().map(|place| values[place]).collect())
    }

    /// If the variable's range names its own index, as that of parents does, and its axis loses
    /// positions: the first deleted index, and their number.
    fn first_deleted_index(&self, variable: &Variable) -> Option<(i128, i128)> {
        let ((axis, positions), [Dim::Fixed(length)]) =
            (self.deleted.as_ref()?, &variable.dims[..])
        else {
            return None;
        };
        let names_index =
            variable.bounds().any(|end| end.has(|it| matches!(it, Node::Position(..))));
        let first = variable.axes[0].first_index.as_ref()?.eval(self.old, 0).ok()?;
        (names_index && length.variables().contains(axis))
            .then(|| (first.saturating_add(positions.start as i128), positions.len() as i128))
    }

    /// If the variable refers to the deleted axis: the value that names the first deleted position.
    fn first_deleted(&self, variable: &Variable, new: &Test) -> Option<(i128, i128)> {
        let ((axis, positions), Domain::Range { high, .. }) =
            (self.deleted.as_ref()?, &variable.domain)
        else {
            return None;
        };
        let (before, after) = (high.eval(self.old, 0).ok()?, high.eval(new, 0).ok()?);
        let (count, length) = (positions.len() as i128, i128::from(self.old.values[*axis][0]));
        let refers = high.variables().contains(axis) && before.checked_sub(after) == Some(count);
        refers.then(|| (before.saturating_sub(length - 1 - positions.start as i128), count))
    }

    /// Renumbers references, and brings the values within their range and modifiers.
    fn fit(&self, index: usize, array: &mut [i64], new: &Test) -> Option<()> {
        let variable = &self.spec.variables[index];
        if array.is_empty() || variable.structure == Structure::Depths {
            return Some(());
        }
        let parents = self.first_deleted_index(variable);
        let reference =
            parents.or_else(|| self.first_deleted(variable, new)).filter(|_| !variable.sets_length);
        let is_data = !variable.is_scalar() && !variable.sets_length && reference.is_none();
        let (is_regular, mut values) = (is_regular(self.spec, index), Values::NONE);
        let order = (variable.order.distinct && is_regular).then(|| array.to_vec());
        let heirs = parents
            .filter(|_| self.mode == Refit::Forward)
            .map(|(first, _)| self.heirs(index, first));
        let mut ranges = self.spec.ranges(index);
        for (position, value) in array.iter_mut().enumerate() {
            let Some(allowed) = ranges.at(new, position) else {
                *value = 0;
                continue;
            };
            values = allowed;
            let old =
                i128::from(*heirs.as_ref().and_then(|heirs| heirs.get(value)).unwrap_or(value));
            let moved = match (reference, self.mode, values) {
                (Some((first, count)), Refit::Backward, _) if old >= first => {
                    (old - count).max(first - 1)
                }
                (Some((first, count)), mode, _) if old >= first && mode != Refit::Clamp => {
                    (old - count).max(first)
                }
                (_, Refit::Raise, Values::Range(_, high)) if is_data => high.into(),
                (_, Refit::Lower, Values::Range(low, _)) if is_data => low.into(),
                _ => old,
            };
            *value = values.nearest(moved.max(i64::MIN.into()) as i64);
        }
        if let Some(order) = order {
            separate(array, &order, values, self.mode == Refit::Raise)?;
        }
        if let (Some(sum), Values::Range(low, high)) = (&variable.sum, values)
            && is_regular
            && self.followed_sum(variable).is_none()
        {
            let random = &mut Random::new(0, 0);
            (low <= high).then_some(())?;
            reach_sum(array, low, high, sum.eval(new, 0).ok()?, random);
        }
        if is_regular {
            variable.order.sort(array);
        }
        Some(())
    }

    /// For each deleted index from `first` on, its nearest ancestor that stays.
    fn heirs(&self, parents: usize, first: i128) -> HashMap<i64, i64> {
        let (mut heirs, positions) =
            (HashMap::new(), self.deleted.as_ref().map_or(0..0, |it| it.1.clone()));
        let deleted = self.old.values[parents].iter().take(positions.end).skip(positions.start);
        for (parent, index) in deleted.zip(first..) {
            heirs.insert(index as i64, *heirs.get(parent).unwrap_or(parent));
        }
        heirs
    }
}

/// If values collide, replaces them all by a run of the simplest, or highest, that keeps `order`.
fn separate(array: &mut [i64], order: &[i64], values: Values, highest: bool) -> Option<()> {
    let mut places: Vec<_> = (0..array.len()).collect();
    places.sort_by_key(|at| (array[*at], order[*at]));
    if places.windows(2).all(|pair| array[pair[0]] != array[pair[1]]) {
        return Some(());
    }
    let spare = values.count().checked_sub(array.len() as u128)? as u64;
    let (run, first) =
        if highest { (values, spare) } else { (values.narrowed(array.len() as u128), 0) };
    places.sort_by_key(|at| order[*at]);
    places.into_iter().enumerate().for_each(|(rank, at)| array[at] = run.nth(first + rank as u64));
    Some(())
}
