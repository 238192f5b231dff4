//! Divides a spec's variables into those that make a shape and those that vary within it.
//!
//! A shape gives values to the *fixed* variables: those that a length, a bound or the size depends
//! on. The other variables are then independent, so a shape's inputs are a product of parts.

use super::part::{Part, built_rows};
use crate::space::fit::needs_check;
use crate::space::prospects::Prospects;
use crate::spec::{Clause, Dim, Form, List, Node, Test};

/// How a spec's variables divide into shapes and parts.
pub struct ShapePlan<'a> {
    pub prospects: Prospects<'a>,
    pub fixed: Vec<bool>,
    /// Whether each clause of the prospects is decided by the shape alone.
    pub settled: Vec<bool>,
    /// How many values a wide array takes.
    pub cut: u128,
    /// Whether the parts can give values that the spec refuses.
    pub needs_check: bool,
}

impl<'a> ShapePlan<'a> {
    /// With `prunes`, scalars that a condition on scalars names are fixed too: counts are then
    /// exact, but there are more shapes.
    pub fn new(prospects: Prospects<'a>, cut: u128, prunes: bool) -> Self {
        let spec = prospects.spec;
        let mut fixed: Vec<_> = spec.variables.iter().map(|v| v.counts_distance()).collect();
        let mut fix = |variable: usize| fixed[variable] = true;
        spec.variables.iter().for_each(|variable| variable.each_dependency(&mut fix));
        let clauses = prospects.clauses.iter().map(|(clause, _)| &clause.expr);
        for expr in clauses.chain(prospects.shares.iter().map(|(term, _)| *term)) {
            if prunes && expr.variables().iter().all(|index| spec.variables[*index].is_scalar()) {
                expr.each_variable(&mut fix);
            }
        }
        for block in &spec.blocks {
            fixed[block.variables.start] |= matches!(block.form, Form::Either(_));
            let together = built_rows(spec, block);
            let any_column = together.iter().any(|index| fixed[*index]);
            together.iter().for_each(|index| fixed[*index] = any_column);
            if let Some(graph) = block.graph() {
                graph.vertices.each_variable(&mut |variable| fixed[variable] = true);
                let either_end = fixed[graph.from] || fixed[graph.from + 1];
                fixed[graph.from..graph.from + 2].fill(either_end);
            }
        }
        let settles = |clause: &Clause| clause.expr.variables().iter().all(|index| fixed[*index]);
        let settled = prospects.clauses.iter().map(|(clause, _)| settles(clause)).collect();
        Self { prospects, fixed, settled, cut, needs_check: needs_check(spec) }
    }

    /// Of a graph's ends, or columns that are built together, the first one's part fills all.
    pub fn has_part(&self, index: usize) -> bool {
        let spec = self.prospects.spec;
        let block = &spec.blocks[spec.variables[index].block];
        block.graph().is_none_or(|graph| graph.from + 1 != index)
            && !built_rows(spec, block).iter().skip(1).any(|column| *column == index)
    }

    /// The lists of each `distinct(a, b)` that names this array.
    pub fn distinct_with(&self, index: usize) -> impl Iterator<Item = &'a [List]> {
        let is_named =
            move |list: &List| matches!(list, List::Slice { variable, .. } if *variable == index);
        self.prospects.clauses.iter().filter_map(move |(clause, _)| match &clause.expr.node {
            Node::Distinct(lists) if !self.fixed[index] && lists.iter().any(is_named) => {
                Some(&lists[..])
            }
            _ => None,
        })
    }

    /// How many values an array takes: the cut, or enough for all that must differ from it.
    fn cut_of(&self, index: usize, test: &Test) -> u128 {
        let count = |list: &List| match list {
            List::Slice { dims, indices, .. } if indices.is_empty() => {
                Dim::element_count(dims, test)
            }
            List::Slice { dims, .. } => dims[dims.len() - 1].length(test, 0),
            List::Tuple(items) => Ok(items.len()),
        };
        let counts = self
            .distinct_with(index)
            .map(|lists| lists.iter().flat_map(count).map(|it| it as u128).sum());
        counts.fold(self.cut, u128::max)
    }

    /// The parts of the shape in `test`; none for a variable with no valid values.
    pub fn parts(&self, test: &Test) -> impl Iterator<Item = Option<Part<'a>>> {
        let free =
            (0..self.fixed.len()).filter(|index| !self.fixed[*index] && self.has_part(*index));
        free.map(|index| {
            Part::new(self.prospects.spec, index, test, Some(self.cut_of(index, test)))
        })
    }
}
