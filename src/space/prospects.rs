//! What is still possible once the first variables of a test are chosen.
//!
//! Interval arithmetic never rules out a valid test, so the enumerator may prune by it; and it
//! rules out most invalid ones, so the generator can steer by it.

use std::borrow::Cow;

use crate::spec::{
    Block, Clause, Condition, Dim, Domain, Expr, Form, Interval, Node, Spec, Test, Values, Variable,
};

#[derive(Clone)]
pub struct Prospects<'a> {
    pub spec: &'a Spec,
    /// The clauses of `where` and of the filter, each with the condition that it is part of.
    pub clauses: Vec<(&'a Clause, &'a Condition)>,
    /// The most that each `total` may be in this test.
    pub shares: Vec<(&'a Expr, i128)>,
    pub known: Vec<Interval>,
    pub has_quantifiers: bool,
    /// The kinds' columns that clauses read in every row, where those of other kinds have a 0.
    pub read_gaps: Vec<usize>,
}

impl<'a> Prospects<'a> {
    /// For one of `tests` equal tests.
    pub fn new(spec: &'a Spec, filter: Option<&'a Condition>, tests: u64) -> Self {
        let conditions = [&spec.wheres].into_iter().chain(filter);
        let totals = spec.tests.iter().flat_map(|tests| &tests.totals);
        let clauses: Vec<_> =
            conditions.flat_map(|c| c.clauses.iter().map(move |part| (part, c))).collect();
        let is_over = |node: &Node| matches!(node, Node::Over(_));
        let whole = clauses.iter().filter(|(clause, _)| clause.rows.is_none());
        let named = whole.flat_map(|(clause, _)| clause.expr.variables());
        let has_gaps = |it: &usize| spec.blocks[spec.variables[*it].block].is_kind_column(*it);
        Self {
            spec,
            read_gaps: named.filter(has_gaps).collect(),
            has_quantifiers: clauses.iter().any(|(clause, _)| clause.expr.has(is_over)),
            clauses,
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
            let is_optional = self.spec.blocks[variable.block].is_in_kind(index);
            if values.is_empty() && !is_optional && variable.count_bounds(&self.known).low > 0 {
                return false;
            }
            self.known[index] = if values.is_empty() { variable.hull } else { values };
            if is_optional && variable.sets_length {
                self.known[index].low = 0;
            }
        }
        let mut known = Cow::Borrowed(&self.known[..]);
        for column in &self.read_gaps {
            let Interval { low, high } = known[*column];
            known.to_mut()[*column] = Interval { low: low.min(0), high: high.max(0) };
        }
        let may_hold =
            |clause: &Clause| clause.rows.is_some() || clause.expr.bounds(&known).high > 0;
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
        let columns_fit =
            block.variables.clone().all(|it| block.is_in_kind(it) || self.may_hold(it));
        let rows_fit = block.distinct_rows.is_empty() || {
            let rows = if let Form::Field = block.form { self.lines_of(first) } else { count };
            rows.low
                <= block
                    .distinct_rows
                    .iter()
                    .map(|it| self.possible_rows(*it))
                    .fold(1, i128::saturating_mul)
        };
        let edges_fit = block.graph().is_none_or(|graph| {
            let vertices = graph.vertices.bounds(known);
            let edges =
                |vertices: i128| graph.edge_counts(vertices.clamp(0, i64::MAX.into()) as u64);
            edges(vertices.low).low <= count.high && count.low <= edges(vertices.high).high
        });
        columns_fit
            && rows_fit
            && edges_fit
            && first.dims.iter().all(|dim| dim.ragged().is_some() || dim.bounds(known).high >= 0)
    }

    /// The stretches along an array's last axis.
    fn lines_of(&self, array: &Variable) -> Interval {
        Dim::count_bounds(&array.dims[..array.dims.len() - 1], &self.known)
    }

    fn value_count(&self, index: usize) -> i128 {
        let listed = self.spec.variables[index].domain.listed();
        listed.map_or(self.known[index].count(), |set| set.len() as i128)
    }

    /// Whether an array's modifiers may be kept.
    fn may_hold(&self, index: usize) -> bool {
        let (variable, values) = (&self.spec.variables[index], self.known[index]);
        let count = variable.count_bounds(&self.known);
        let sums = |sum: &Expr| !count.times(values).meet(sum.bounds(&self.known)).is_empty();
        // A class is taken by its span here, as the inputs of a seed depend on it.
        let room = if let Domain::Set(set) = &variable.domain {
            set.len() as i128
        } else {
            values.count()
        };
        let lines_fit = || {
            let lengths = variable.dims[variable.dims.len() - 1].bounds(&self.known);
            self.lines_of(variable).low == 0
                || ((!variable.row_order.distinct || lengths.low <= self.value_count(index))
                    && variable
                        .pattern
                        .as_ref()
                        .is_none_or(|it| it.nearest_length(0, lengths).is_some()))
        };
        (!variable.order.distinct || count.low <= room)
            && variable.sum.as_ref().is_none_or(sums)
            && variable.total.is_none_or(|total| count.times(values.not_negative()).low <= total)
            && ((!variable.row_order.distinct && variable.pattern.is_none()) || lines_fit())
    }

    /// How many different values, or lines, a variable can have in a row, at most.
    fn possible_rows(&self, index: usize) -> i128 {
        let (values, dims) = (self.value_count(index), &self.spec.variables[index].dims);
        let [_, .., last] = &dims[..] else { return values };
        let Interval { low, high } = last.bounds(&self.known).not_negative();
        if values <= 1 {
            return Interval { low, high }.count();
        }
        let lengths = low.min(128) as u32..=high.min(128) as u32;
        lengths.map(|length| values.saturating_pow(length)).fold(0, i128::saturating_add)
    }

    /// About how many steps the quantifiers take on the smallest test that is still possible.
    pub fn least_steps(&self) -> i128 {
        if !self.has_quantifiers {
            return 0;
        }
        let least: Vec<_> = self.known.iter().map(|values| Interval::point(values.low)).collect();
        let steps = self.clauses.iter().map(|(clause, _)| {
            let rows =
                clause.rows.map_or(1, |it| self.spec.variables[it].count_bounds(&least).high);
            clause.expr.steps(&least, rows)
        });
        steps.max().unwrap_or(0)
    }

    /// A column's values, less those at each end that leave a later column none: `l+1..n`.
    pub fn leaving_room(&self, index: usize, all: Interval) -> Values<'static> {
        let spec = self.spec;
        let later =
            &spec.variables[index + 1..spec.blocks[spec.variables[index].block].variables.end];
        if !later.iter().any(Variable::varies_by_row) {
            return Values::between(all.low, all.high);
        }
        let mut known = self.known.clone();
        let mut fits = |values: Interval| {
            known[index] = values;
            later
                .iter()
                .all(|column| !column.varies_by_row() || !column.domain.bounds(&known).is_empty())
        };
        let [low, high] = [0, 1].map(|side| {
            let mut values = if fits(Interval::point([all.low, all.high][side])) {
                Interval::point([all.low, all.high][side])
            } else {
                all
            };
            while values.low < values.high {
                let halves = values.halves();
                values = if fits(halves[side]) { halves[side] } else { halves[1 - side] };
            }
            values.low
        });
        if low <= high { Values::between(low, high) } else { Values::between(all.low, all.high) }
    }

    pub fn within_shares(&self, test: &Test) -> bool {
        self.shares.iter().all(|(term, share)| term.eval(test, 0).is_ok_and(|term| term <= *share))
    }

    pub fn elements_of(&self, array: &Variable) -> Interval {
        let count = array.count_bounds(&self.known);
        let Some(lengths) = array.dims.last().and_then(Dim::ragged) else { return count };
        let Variable { sum, total, .. } = &self.spec.variables[lengths];
        let count = Interval { high: count.high.min(total.unwrap_or(i128::MAX)), ..count };
        sum.as_ref().map_or(count, |sum| count.meet(sum.bounds(&self.known)))
    }

    /// Bounds on the array elements of the test.
    pub fn elements(&self) -> Interval {
        let arrays = self.spec.variables.iter().filter(|variable| variable.adds_size);
        arrays.map(|array| self.elements_of(array)).fold(Interval::point(0), Interval::plus)
    }
}
