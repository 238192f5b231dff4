//! One variable, or the two ends of a graph's edges, as a dial with a known number of positions.

use super::edges::{self, Edge};
use super::sequence::{Pattern, Sequence, TOO_MANY, possible_sums, power, take_digit};
use crate::spec::{Graph, Spec, Test, Values};

/// No longer array is laid out, even where it has just one possible content.
const MAX_LENGTH: usize = 10_000_000;

pub struct Part<'a> {
    variable: usize,
    length: usize,
    pub count: u128,
    form: Form<'a>,
}

enum Form<'a> {
    /// Any of these values in each place.
    Free(Values<'a>),
    /// Each row has its own values.
    ByRow(Vec<Values<'a>>),
    Patterned(Values<'a>, Sequence),
    Edges {
        graph: &'a Graph,
        vertices: u64,
        code: Sequence,
        edges: Vec<Edge>,
        degrees: Vec<u32>,
    },
}

impl<'a> Part<'a> {
    /// The dial of a variable whose dependencies have their values in `test`; none if it has no
    /// valid values. A wide array is cut to its `cut` simplest values.
    pub fn new(spec: &'a Spec, index: usize, test: &Test, cut: Option<u128>) -> Option<Self> {
        let variable = &spec.variables[index];
        let (block, length) = (&spec.blocks[variable.block], variable.element_count(test).ok()?);
        let cut = cut.filter(|_| variable.wide && !variable.is_scalar()).unwrap_or(u128::MAX);
        if let Some(graph) = block.graph().filter(|graph| graph.holds(index)) {
            return Self::edges(graph, length, test);
        }
        let sum = variable.sum.as_ref().map(|sum| sum.eval(test, 0)).transpose().ok()?;
        if length == 0 {
            return Self::of(index, 0, Form::ByRow(Vec::new())).filter(|_| sum.unwrap_or(0) == 0);
        }
        if variable.varies_by_row() || block.is_kind_column(index) {
            // A row with no value to take leaves a count of 0.
            let row = |row| match block.uses(index, test, row) {
                true => variable.values(test, row).ok().map(|values| values.narrowed(cut)),
                false => Some(Values::Range(0, 0)),
            };
            let rows = (0..length.min(MAX_LENGTH)).map(row).collect::<Option<_>>()?;
            return Self::of(index, length, Form::ByRow(rows));
        }
        let values = variable.values(test, 0).ok()?;
        if !variable.has_modifier() {
            return Self::of(index, length, Form::Free(values.narrowed(cut)));
        }
        Self::patterned(spec, index, length, values, cut, sum)
    }

    /// An array that keeps its modifiers and has this sum, with `cut` widened as far as it needs.
    pub fn patterned(
        spec: &Spec,
        index: usize,
        length: usize,
        values: Values<'a>,
        cut: u128,
        sum: Option<i128>,
    ) -> Option<Self> {
        let variable = &spec.variables[index];
        let sums = |count: u128| possible_sums(variable, values.narrowed(count), length);
        let suffices = |count| sum.map_or(!sums(count).is_empty(), |sum| sums(count).contains(sum));
        let (mut low, mut high) = (cut.min(values.count()), values.count());
        while low < high && !suffices(low) {
            let middle = low + (high - low) / 2;
            (low, high) = if suffices(middle) { (low + 1, middle) } else { (middle + 1, high) };
        }
        if !suffices(low) {
            return None;
        }
        let excess = sum.map(|sum| sum.abs_diff(sums(low).low));
        let (sorted, distinct) = (variable.sorted, variable.distinct);
        let sequence = Sequence::new(Pattern { length, radix: low, sorted, distinct, excess });
        Self::of(index, length, Form::Patterned(values.narrowed(low), sequence))
    }

    fn edges(graph: &'a Graph, length: usize, test: &Test) -> Option<Self> {
        let vertices = graph.vertex_count(test).ok()?;
        if !graph.edge_counts(vertices).contains(length as i128) {
            return None;
        }
        let (distinct, radix) = (graph.simple, graph.slots(vertices));
        let mut pattern = Pattern { length, radix, sorted: true, distinct, excess: None };
        if graph.tree {
            (pattern.length, pattern.radix) = (length.saturating_sub(1), vertices.into());
            (pattern.sorted, pattern.distinct) = (false, false);
        }
        let (code, edges, degrees) = (Sequence::new(pattern), Vec::new(), Vec::new());
        let mut part =
            Self::of(graph.from, length, Form::Edges { graph, vertices, code, edges, degrees })?;
        if length > 0 && radix > u64::MAX.into() {
            part.count = TOO_MANY;
        }
        Some(part)
    }

    fn of(variable: usize, length: usize, form: Form<'a>) -> Option<Self> {
        let count = match &form {
            Form::Free(values) => power(values.count(), length),
            Form::ByRow(rows) => rows.iter().map(|row| row.count()).fold(1, u128::saturating_mul),
            Form::Edges { graph, code, .. } if graph.tree && graph.directed => {
                code.count().saturating_mul(power(2, length))
            }
            Form::Patterned(_, code) | Form::Edges { code, .. } => code.count(),
        };
        let capped = if length > MAX_LENGTH { TOO_MANY } else { count };
        (count > 0).then_some(Self { variable, length, count: capped, form })
    }

    /// A measure of the work that counting it took.
    pub fn table_size(&self) -> usize {
        match &self.form {
            Form::Patterned(_, sequence) => sequence.table.len(),
            _ => 0,
        }
    }

    /// Writes the values at `rank`. False if they are no valid ones: a disconnected graph.
    pub fn set(&mut self, mut rank: u128, test: &mut Test) -> bool {
        let out = &mut test.values[self.variable];
        out.clear();
        let mut next = |values: &Values| values.nth(take_digit(&mut rank, values.count()) as u64);
        match &mut self.form {
            Form::Free(values) => out.extend((0..self.length).map(|_| next(values))),
            Form::ByRow(rows) => out.extend(rows.iter().rev().map(next)),
            Form::Patterned(values, sequence) => {
                let digits = sequence.unrank(rank);
                match values {
                    // `sorted` goes by character code, whatever order the class has.
                    Values::Set(set) if !set.is_sorted() => {
                        let mut ascending = [0; 128];
                        ascending[..set.len()].copy_from_slice(set);
                        ascending[..set.len()].sort_unstable();
                        out.extend(digits.iter().map(|digit| ascending[*digit as usize]));
                    }
                    _ => out.extend(digits.iter().map(|digit| values.nth(*digit))),
                }
                return true;
            }
            Form::Edges { graph, vertices, code, edges, degrees } => {
                edges.clear();
                if !graph.tree {
                    edges.extend(
                        code.unrank(rank).iter().map(|n| edges::slot(graph, *vertices, *n)),
                    );
                } else if self.length > 0 {
                    let flips =
                        if graph.directed { take_digit(&mut rank, 1 << self.length) } else { 0 };
                    edges::decode_tree(code.unrank(rank), degrees, edges);
                    let flipped = edges.iter_mut().enumerate().filter(|(i, _)| flips >> i & 1 == 1);
                    flipped.for_each(|(_, edge)| *edge = (edge.1, edge.0));
                }
                edges::store(graph, edges, test);
                return graph.tree || !graph.connected || connects(*vertices, edges, degrees);
            }
        }
        out.reverse();
        true
    }

    /// Like `set`, where `test` holds the values of the rank before, or of the last if `rank` is 0.
    #[inline]
    pub fn advance(&mut self, rank: u128, test: &mut Test) -> bool {
        let Form::Free(values) = self.form else { return self.set(rank, test) };
        let (first, last) = (values.nth(0), values.nth((values.count() - 1) as u64));
        for value in test.values[self.variable].iter_mut().rev() {
            if *value != last {
                *value = match values {
                    Values::Range(..) => *value + 1,
                    Values::Set(_) => values.nth(values.distance(*value) + 1),
                };
                break;
            }
            *value = first;
        }
        true
    }
}

/// Whether the edges join all vertices. `labels` is scratch, so that nothing is allocated.
fn connects(vertices: u64, edges: &[Edge], labels: &mut Vec<u32>) -> bool {
    labels.clear();
    labels.extend(0..vertices as u32);
    for (from, to) in edges {
        let (old, new) = (labels[*from as usize], labels[*to as usize]);
        labels.iter_mut().filter(|label| **label == old).for_each(|label| *label = new);
    }
    labels.windows(2).all(|pair| pair[0] == pair[1])
}
