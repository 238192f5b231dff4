//! What is still possible once the first variables of a test are chosen.
//!
//! Interval arithmetic never rules out a valid test, so the enumerator may prune by it; and it
//! rules out most invalid ones, so the generator can steer by it.

use crate::spec::{Block, Clause, Condition, Dim, Expr, Interval, Spec, Test, Variable};

#[derive(Clone)]
pub struct Outlook<'a> {
    pub spec: &'a Spec,
    /// The clauses of `where` and of the filter, each with the condition that it is part of.
    pub clauses: Vec<(&'a Clause, &'a Condition)>,
    /// The most that each `total` may be in this test.
    pub shares: Vec<(&'a Expr, i128)>,
    pub known: Vec<Interval>,
}

impl<'a> Outlook<'a> {
    /// For one of `tests` equal tests.
    pub fn new(spec: &'a Spec, filter: Option<&'a Condition>, tests: u64) -> Self {
        let conditions = [&spec.wheres].into_iter().chain(filter);
        let totals = spec.tests.iter().flat_map(|tests| &tests.totals);
        Self {
            spec,
            clauses: conditions.flat_map(|c| c.clauses.iter().map(move |part| (part, c))).collect(),
            shares: totals.map(|(term, limit)| (term, limit.div_euclid(tests.into()))).collect(),
            known: spec.variables.iter().map(|variable| variable.hull).collect(),
        }
    }

    /// Confines a variable, forgets the later ones, and tells whether a test may still exist.
    pub fn assume(&mut self, variable: usize, values: Interval) -> bool {
        self.known[variable] = values;
        self.reopen(variable + 1)
    }

    /// Forgets the variables from `first` on, and tells whether a test may still exist.
    pub fn reopen(&mut self, first: usize) -> bool {
        for (index, variable) in self.spec.variables.iter().enumerate().skip(first) {
            let values = variable.domain.bounds(&self.known);
            // A kind with no possible rows leaves the other kinds.
            let is_optional = || self.spec.blocks[variable.block].is_kind_column(index);
            if values.is_empty() && !is_optional() && variable.count_bounds(&self.known).low > 0 {
                return false;
            }
            self.known[index] = if values.is_empty() { variable.hull } else { values };
        }
        let may_hold =
            |clause: &Clause| clause.rows.is_some() || clause.expr.bounds(&self.known).high > 0;
        self.clauses.iter().all(|(clause, _)| may_hold(clause))
            && self.shares.iter().all(|(term, share)| term.bounds(&self.known).low <= *share)
            && self.spec.blocks.iter().all(|block| self.may_fill(block))
    }

    fn may_fill(&self, block: &Block) -> bool {
        let (known, first) = (&self.known[..], &self.spec.variables[block.variables.start]);
        if first.is_scalar() {
            return !first.hidden || known[block.variables.start].high >= 0;
        }
        let count = first.count_bounds(known);
        let columns_fit = block.variables.clone().all(|index| {
            let (variable, values) = (&self.spec.variables[index], known[index]);
            let sums = |sum: &Expr| !count.times(values).meet(sum.bounds(known)).is_empty();
            (!variable.distinct || count.low <= values.high - values.low + 1)
                && variable.sum.as_ref().is_none_or(sums)
        });
        let edges_fit = block.graph().is_none_or(|graph| {
            let vertices = graph.vertices.bounds(known);
            let edges =
                |vertices: i128| graph.edge_counts(vertices.clamp(0, i64::MAX.into()) as u64);
            edges(vertices.low).low <= count.high && count.low <= edges(vertices.high).high
        });
        columns_fit && edges_fit && first.dims.iter().all(|dim| dim.bounds(known).high >= 0)
    }

    pub fn within_shares(&self, test: &Test) -> bool {
        self.shares.iter().all(|(term, share)| term.eval(test, 0).is_ok_and(|term| term <= *share))
    }

    pub fn elements_of(&self, array: &Variable) -> Interval {
        let count = array.count_bounds(&self.known);
        let [_, Dim::Ragged(lengths)] = array.dims[..] else { return count };
        let sum = self.spec.variables[lengths].sum.as_ref();
        sum.map_or(count, |sum| count.meet(sum.bounds(&self.known)))
    }

    /// Bounds on the array elements of the test.
    pub fn elements(&self) -> Interval {
        let firsts =
            self.spec.blocks.iter().map(|block| &self.spec.variables[block.variables.start]);
        let arrays = firsts.filter(|variable| variable.counts_elements());
        arrays.map(|array| self.elements_of(array)).fold(Interval::point(0), Interval::plus)
    }
}
