//! One variable, or the two ends of a graph's edges, as a dial with a known number of positions.

use super::dial::{DistinctRows, Matches, Ordered};
use crate::space::edges::{self, Edge};
use crate::space::fit::is_regular;
use crate::space::sequence::{DigitRules, Sequence, TOO_MANY, power, take_digit};
use crate::space::trees;
use crate::spec::{Block, Dim, Graph, Spec, Structure, Test, Values};

/// No longer array is laid out, even where it has just one possible content.
const MAX_LENGTH: usize = 10_000_000;

pub struct Part<'a> {
    variable: usize,
    length: usize,
    pub count: u128,
    dial: Dial<'a>,
}

enum Dial<'a> {
    /// Any of these values in each place.
    Free(Values<'a>),
    /// Each row has its own values.
    ByRow(Vec<Values<'a>>),
    Ordered(Ordered<'a>),
    /// Each line keeps an order of its own.
    Lines(Vec<Ordered<'a>>),
    /// Strings of these lengths.
    Strings(Matches<'a>, Vec<usize>),
    Rows(DistinctRows<'a>),
    /// The numbers of tree shapes.
    Tree(Vec<u128>),
    Edges {
        graph: &'a Graph,
        vertices: u64,
        code: Sequence,
        edges: Vec<Edge>,
        degrees: Vec<u32>,
    },
}

/// The variables whose distinct rows are built together. Other such rows are filtered.
pub fn built_rows<'b>(spec: &Spec, block: &'b Block) -> &'b [usize] {
    let is_plain = |index: &usize| {
        let variable = &spec.variables[*index];
        let has_rules =
            variable.has_modifier() || variable.row_order.applies() || variable.pattern.is_some();
        !(has_rules || variable.varies_by_row() || variable.sets_length)
            && variable.dims.iter().all(|dim| dim.ragged().is_none())
            && block.graph().is_none_or(|graph| !graph.holds(*index))
    };
    if block.distinct_rows.iter().all(is_plain) { &block.distinct_rows } else { &[] }
}

impl<'a> Part<'a> {
    /// The dial of a variable whose dependencies have their values in `test`; none if it has no
    /// valid values. A wide array is cut to its `cut` simplest values.
    pub fn new(spec: &'a Spec, index: usize, test: &Test, cut: Option<u128>) -> Option<Self> {
        let variable = &spec.variables[index];
        let (block, length) = (&spec.blocks[variable.block], variable.element_count(test).ok()?);
        let all_cut = cut.unwrap_or(u128::MAX);
        let cut = cut.filter(|_| variable.wide && !variable.is_scalar()).unwrap_or(u128::MAX);
        if let Some(graph) = block.graph().filter(|graph| graph.holds(index)) {
            return Self::edges(graph, length, test);
        }
        let sum = variable.sum.as_ref().map(|sum| sum.eval(test, 0)).transpose().ok()?;
        let has_rows = built_rows(spec, block).contains(&index) && variable.dims.len() == 1;
        if length == 0 && !has_rows {
            return Self::of(index, 0, Dial::ByRow(Vec::new())).filter(|_| sum.unwrap_or(0) == 0);
        }
        if variable.structure == Structure::Depths {
            return Self::of(index, length, Dial::Tree(trees::shape_counts(length)));
        }
        if length > MAX_LENGTH {
            return Self::of(index, length, Dial::ByRow(Vec::new()));
        }
        if built_rows(spec, block).contains(&index) {
            return Self::rows(spec, block, test, all_cut);
        }
        if variable.varies_by_row() || block.is_kind_column(index) {
            // An order is left to the check, but distinct values need room.
            let is_distinct = variable.order.distinct || variable.row_order.distinct;
            let cut =
                if is_distinct { cut.max(Self::most_in_order(spec, index, test)?) } else { cut };
            // A row with no value to take leaves a count of 0.
            let mut ranges = spec.ranges(index);
            let row = |at| ranges.at(test, at).map_or(Values::Range(0, 0), |it| it.narrowed(cut));
            return Self::of(index, length, Dial::ByRow((0..length).map(row).collect()));
        }
        let values = variable.values(test, 0).ok()?;
        let lengths =
            || Some(Vec::from_iter(spec.lines(index, test).ok()?.iter().map(|it| it.len())));
        let dial = if let Some(pattern) = &variable.pattern {
            let lengths = lengths()?;
            Dial::Strings(Matches::new(pattern, *lengths.iter().max()?, cut), lengths)
        } else if variable.has_modifier() {
            let sum = sum.filter(|_| is_regular(spec, index));
            let cut = if variable.row_order.distinct {
                cut.max(*lengths()?.iter().max()? as u128)
            } else {
                cut
            };
            Dial::Ordered(Ordered::new(variable.order, length, values, cut, sum)?)
        } else if variable.row_order.applies() {
            let line = |length| Ordered::new(variable.row_order, length, values, cut, None);
            Dial::Lines(lengths()?.into_iter().map(line).collect::<Option<_>>()?)
        } else {
            Dial::Free(values.narrowed(cut))
        };
        Self::of(index, length, dial)
    }

    /// The most values of a variable that one of its orders covers.
    fn most_in_order(spec: &Spec, index: usize, test: &Test) -> Option<u128> {
        let variable = &spec.variables[index];
        if !variable.order.distinct {
            return spec.lines(index, test).ok()?.iter().map(|line| line.len() as u128).max();
        }
        let (block, length) = (&spec.blocks[variable.block], variable.element_count(test).ok()?);
        Some((0..length).filter(|at| block.uses(index, test, *at)).count() as u128)
    }

    /// Row lengths that keep their modifiers and have this sum.
    pub fn lengths(
        spec: &Spec,
        index: usize,
        rows: usize,
        values: Values<'a>,
        sum: i128,
    ) -> Option<Self> {
        let ordered =
            Ordered::new(spec.variables[index].order, rows, values, u128::MAX, Some(sum))?;
        Self::of(index, rows, Dial::Ordered(ordered))
    }

    fn rows(spec: &'a Spec, block: &Block, test: &Test, cut: u128) -> Option<Self> {
        let (first, mut cells) = (block.distinct_rows[0], Vec::new());
        let dims = &spec.variables[first].dims;
        let (outer, inner) = dims.split_at((dims.len() - 1).max(1));
        let [rows, width] = [outer, inner].map(|dims| Dim::element_count(dims, test).ok());
        for &index in &block.distinct_rows {
            let variable = &spec.variables[index];
            let values =
                if rows? == 0 { Values::Range(0, 0) } else { variable.values(test, 0).ok()? };
            cells.extend(std::iter::repeat_n((index, values, variable.wide), width?));
        }
        Self::of(first, rows?, Dial::Rows(DistinctRows::new(&cells, rows?, cut)?))
    }

    fn edges(graph: &'a Graph, length: usize, test: &Test) -> Option<Self> {
        let vertices = graph.vertex_count(test).ok()?;
        if !graph.edge_counts(vertices).contains(length as i128) {
            return None;
        }
        let (distinct, radix) = (graph.simple, graph.slots(vertices));
        let mut pattern = DigitRules { length, radix, sorted: true, distinct, excess: None };
        if graph.tree {
            (pattern.length, pattern.radix) = (length.saturating_sub(1), vertices.into());
            (pattern.sorted, pattern.distinct) = (false, false);
        }
        let (code, edges, degrees) = (Sequence::new(pattern), Vec::new(), Vec::new());
        let mut part =
            Self::of(graph.from, length, Dial::Edges { graph, vertices, code, edges, degrees })?;
        if length > 0 && radix > u64::MAX.into() {
            part.count = TOO_MANY;
        }
        Some(part)
    }

    fn of(variable: usize, length: usize, dial: Dial<'a>) -> Option<Self> {
        let count = match &dial {
            Dial::Free(values) => power(values.count(), length),
            Dial::ByRow(rows) => rows.iter().map(|row| row.count()).fold(1, u128::saturating_mul),
            Dial::Edges { graph, code, .. } if graph.tree && graph.directed => {
                code.count().saturating_mul(power(2, length))
            }
            Dial::Ordered(Ordered { sequence: code, .. }) | Dial::Edges { code, .. } => {
                code.count()
            }
            Dial::Lines(lines) => {
                lines.iter().map(|it| it.sequence.count()).fold(1, u128::saturating_mul)
            }
            Dial::Strings(all, lengths) => {
                lengths.iter().map(|it| all.count(*it)).fold(1, u128::saturating_mul)
            }
            Dial::Rows(rows) => rows.count,
            Dial::Tree(counts) => counts.get(length).copied().unwrap_or(TOO_MANY),
        };
        let capped = if length > MAX_LENGTH { TOO_MANY } else { count };
        (count > 0).then_some(Self { variable, length, count: capped, dial })
    }

    /// A measure of the work that counting it took.
    pub fn table_size(&self) -> usize {
        match &self.dial {
            Dial::Ordered(ordered) => ordered.sequence.table.len(),
            Dial::Strings(matches, _) => matches.table_size(),
            _ => 0,
        }
    }

    /// Writes the values at `rank`. False if they are no valid ones: a disconnected graph.
    pub fn set(&mut self, mut rank: u128, test: &mut Test) -> bool {
        let out = &mut test.values[self.variable];
        out.clear();
        let mut next = |values: &Values| values.nth(take_digit(&mut rank, values.count()) as u64);
        match &mut self.dial {
            Dial::Free(values) => {
                out.extend((0..self.length).map(|_| next(values)));
                out.reverse();
            }
            Dial::ByRow(rows) => {
                out.extend(rows.iter().rev().map(next));
                out.reverse();
            }
            Dial::Ordered(ordered) => ordered.write(rank, out),
            Dial::Lines(lines) => {
                lines
                    .iter_mut()
                    .for_each(|it| it.write(take_digit(&mut rank, it.sequence.count()), out));
            }
            Dial::Strings(all, lengths) => {
                lengths
                    .iter()
                    .for_each(|it| all.write(*it, take_digit(&mut rank, all.count(*it)), out));
            }
            Dial::Rows(rows) => rows.write(rank, &mut test.values),
            Dial::Tree(counts) => trees::unrank(counts, self.length, rank, 0, out),
            Dial::Edges { graph, vertices, code, edges, degrees } => {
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
        true
    }

    /// Like `set`, where `test` holds the values of the rank before, or of the last if `rank` is 0.
    #[inline]
    pub fn advance(&mut self, rank: u128, test: &mut Test) -> bool {
        let Dial::Free(values) = self.dial else { return self.set(rank, test) };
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
