//! Smaller versions of one test: deleting positions from an axis, and making the rest fit again.

use std::collections::HashSet;
use std::ops::Range;

use super::random::Random;
use super::style::reach_sum;
use crate::spec::{Components, Dim, Domain, Graph, Spec, Test, Values, Variable};

/// What a deletion does with the values that remain.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Renumbers references; those to a deleted position go to the next one.
    Forward,
    /// The same, but they go to the one before, and a graph loses the edges of deleted vertices.
    Backward,
    /// Leaves references as they are, if they are still in range.
    Clamp,
    /// Renumbers, and moves other arrays to their high bounds: an overflow then needs fewer.
    Raise,
    Lower,
}

/// Positions that can be deleted.
#[derive(Clone, Copy)]
pub enum Axis {
    /// Those counted by a scalar that is a length or a number of vertices.
    Counted(usize),
    /// Those of one ragged row: the array of lengths, and the row.
    Row(usize, usize),
}

impl Axis {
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
pub struct Edit<'a> {
    spec: &'a Spec,
    /// Gives the layout of `values`.
    old: &'a Test,
    pub values: Test,
    mode: Mode,
    /// The scalar whose axis loses positions, and those positions.
    deleted: Option<(usize, Range<usize>)>,
    /// For each graph that loses vertices: its block, and which rows stay.
    kept_edges: Vec<(usize, Vec<bool>)>,
}

impl<'a> Edit<'a> {
    pub fn new(spec: &'a Spec, old: &'a Test) -> Self {
        Self {
            spec,
            old,
            values: old.clone(),
            mode: Mode::Forward,
            deleted: None,
            kept_edges: Vec::new(),
        }
    }

    /// `old` without these positions of an axis; none if the axis cannot be that short.
    pub fn delete(
        spec: &Spec,
        old: &Test,
        axis: Axis,
        positions: Range<usize>,
        mode: Mode,
    ) -> Option<Test> {
        let (variable, row) = match axis {
            Axis::Counted(variable) => (variable, 0),
            Axis::Row(variable, row) => (variable, row),
        };
        let shorter = (axis.length(old).checked_sub(positions.end)? + positions.start) as i64;
        spec.variables[variable].values(old, row).ok()?.contains(shorter).then_some(())?;
        if let Axis::Row(..) = axis {
            let mut cut = old.clone();
            let start = old.values[variable][..row].iter().sum::<i64>() as usize + positions.start;
            for owner in spec.ragged_on(variable) {
                cut.values[owner].drain(start..start + positions.len());
            }
            cut.values[variable][row] = shorter;
            return Edit { mode, ..Edit::new(spec, &cut) }.apply();
        }
        let mut edit =
            Edit { mode, deleted: Some((variable, positions.clone())), ..Edit::new(spec, old) };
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
            if !*kept && (graph.tree || self.mode != Mode::Backward) {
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
            new.values[index] = array;
        }
        Some(new)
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
        if let [outer, ragged @ Dim::Ragged(_)] = &variable.dims[..] {
            let (mut rows, mut array) = (Vec::new(), Vec::new());
            variable.each_row(self.old, |row| rows.push(row)).ok()?;
            for (row, old_row) in self.select(variable, outer, new)?.into_iter().enumerate() {
                array.extend(values[rows[old_row].clone()].get(..ragged.length(new, row).ok()?)?);
            }
            return Some(array);
        }
        if values.is_empty() {
            return Some(Vec::new());
        }
        let mut places = vec![0];
        for dim in variable.dims.iter() {
            let (width, selected) =
                (dim.length(self.old, 0).ok()?, self.select(variable, dim, new)?);
            places = places
                .iter()
                .flat_map(|row| selected.iter().map(move |at| row * width + at))
                .collect();
        }
        Some(places.into_iter().map(|place| values[place]).collect())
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
        let block = &self.spec.blocks[variable.block];
        if array.is_empty() {
            return Some(());
        }
        let reference = self.first_deleted(variable, new).filter(|_| !variable.sets_length);
        let is_data = !variable.is_scalar() && !variable.sets_length && reference.is_none();
        let (by_row, mut values) = (variable.varies_by_row(), Values::Range(0, 0));
        let order = variable.distinct.then(|| array.to_vec());
        for (row, value) in array.iter_mut().enumerate() {
            if block.is_kind_column(index) && !block.uses(index, new, row) {
                *value = 0;
                continue;
            }
            if by_row || row == 0 || block.is_kind_column(index) {
                values = variable.values(new, row).ok()?;
            }
            let old = i128::from(*value);
            let moved = match (reference, self.mode, values) {
                (Some((first, count)), Mode::Backward, _) if old >= first => {
                    (old - count).max(first - 1)
                }
                (Some((first, count)), mode, _) if old >= first && mode != Mode::Clamp => {
                    (old - count).max(first)
                }
                (_, Mode::Raise, Values::Range(_, high)) if is_data => high.into(),
                (_, Mode::Lower, Values::Range(low, _)) if is_data => low.into(),
                _ => old,
            };
            *value = values.nearest(moved.max(i64::MIN.into()) as i64);
        }
        if let Some(order) = order {
            separate(array, &order, values, self.mode == Mode::Raise)?;
        }
        if let (Some(sum), Values::Range(low, high)) = (&variable.sum, values) {
            let random = &mut Random::new(0, 0);
            (low <= high).then_some(())?;
            reach_sum(array, low, high, sum.eval(new, 0).ok()?, random);
        }
        if variable.sorted {
            array.sort_unstable();
        }
        Some(())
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
