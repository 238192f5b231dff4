//! Builds a valid test that is as near as it can be to what is wished for each variable.

use super::Mutator;
use crate::space::distribution::{Distribution, Leaning, draw_array, reach_sum};
use crate::space::fit::{Fitter, is_regular};
use crate::space::prospects::Prospects;
use crate::space::random::Random;
use crate::space::repair::Repair;
use crate::space::{edges, trees};
use crate::spec::{Graph, Interval, Structure, Test, Values, Variable};

/// The most work that checking the conditions of one test may take.
const MAX_STEPS: i128 = 2_000_000;

/// A variable that is about to get its values.
pub struct Vacancy<'s> {
    pub index: usize,
    pub variable: &'s Variable,
    pub length: usize,
    /// Not empty. Where each row has its own range, this holds them all.
    pub values: Values<'s>,
    /// Whether it gives lengths or a number of vertices.
    pub is_size: bool,
    /// Whether it gives the edges of a graph or the shape of a tree.
    pub is_topology: bool,
    /// Has the earlier variables.
    pub test: &'s Test,
}

impl Vacancy<'_> {
    pub fn earlier(&self) -> &[Vec<i64>] {
        &self.test.values[..self.index]
    }
}

/// Any values, of any number; or none, to leave them to chance.
pub type Wish<'w> = dyn FnMut(&Vacancy, &mut Random) -> Option<Vec<i64>> + 'w;

impl Mutator<'_> {
    /// A test of at most `room` elements, unless the spec allows none so small.
    pub(super) fn assemble(&self, room: u64, random: &mut Random, wish: &mut Wish) -> Option<Test> {
        let (spec, mut prospects) = (self.spec, self.prospects.clone());
        let room = i128::from(room).max(prospects.elements().low);
        let mut test = spec.blank_test();
        for (index, variable) in spec.variables.iter().enumerate() {
            let length = variable.element_count(&test).ok().filter(|it| *it as i128 <= room)?;
            let graph = spec.blocks[variable.block].graph().filter(|graph| graph.holds(index));
            if length == 0 {
                continue;
            }
            let values = self.choices(index, &test, &prospects).filter(|it| it.count() > 0)?;
            let is_shape = variable.structure == Structure::Depths;
            let (is_size, is_topology) = (self.is_size(index), graph.is_some() || is_shape);
            let slot =
                Vacancy { index, variable, length, values, is_size, is_topology, test: &test };
            let wished = wish(&slot, random).filter(|wished| !wished.is_empty());
            if let Some(graph) = graph {
                join(graph, index, length, wished, &mut test, random)?;
                continue;
            }
            let mut array = match wished {
                Some(wished) if wished.len() == length => wished,
                _ if is_shape => trees::draw(length, random),
                Some(wished) => wished.into_iter().cycle().take(length).collect(),
                None if is_regular(spec, index) => {
                    draw_array(variable, values, length, None, Leaning::Mixed, random)?
                }
                None => {
                    let distribution = Distribution::choose(Leaning::Mixed, random);
                    (0..length).map(|_| distribution.draw(values, random)).collect()
                }
            };
            self.fit(&slot, &mut array, random)?;
            if variable.is_scalar() || (variable.hidden && is_regular(spec, index) && !is_shape) {
                let most = nearest_allowed(&mut prospects, &slot, *array.iter().max()?, room)?;
                array.iter_mut().for_each(|value| *value = most.min(*value));
                array[0] = if variable.is_scalar() { most } else { array[0] };
                let known = Interval::around(array.iter().map(|value| i128::from(*value)));
                prospects.assume(index, known);
            }
            test.values[index] = array;
            let mut fitter = Fitter { spec, random, is_plain: false };
            fitter.variable(index, &mut test)?;
            let block = &spec.blocks[variable.block];
            if index + 1 == block.variables.end {
                fitter.separate_rows(block, &mut test)?;
            }
        }
        self.mended(test, random)
    }

    /// The values that some position of a variable may take.
    fn choices(&self, index: usize, test: &Test, prospects: &Prospects) -> Option<Values<'_>> {
        let variable = &self.spec.variables[index];
        let all = match variable.varies_by_row() {
            true => variable.domain.bounds(&prospects.known),
            false => match variable.values(test, 0).ok()? {
                Values::Range(low, high) => Interval { low: low.into(), high: high.into() },
                set @ Values::Set(_) => return Some(set),
            },
        };
        Some(prospects.leaving_room(index, all))
    }

    /// The valid test that is nearest to `draft`.
    pub(super) fn refit(&self, draft: &Test, room: u64, random: &mut Random) -> Option<Test> {
        self.assemble(room, random, &mut |slot, _| Some(draft.values[slot.index].clone()))
    }

    pub(super) fn is_size(&self, index: usize) -> bool {
        let mut graphs = self.spec.blocks.iter().filter_map(|block| block.graph());
        self.spec.variables[index].sets_length
            || graphs.any(|graph| graph.vertices.variables().contains(&index))
    }

    /// Brings the values within their range and modifiers.
    fn fit(&self, slot: &Vacancy, array: &mut [i64], random: &mut Random) -> Option<()> {
        let (variable, test) = (slot.variable, slot.test);
        if !is_regular(self.spec, slot.index) {
            let mut ranges = self.spec.ranges(slot.index);
            for (at, value) in array.iter_mut().enumerate() {
                *value = ranges
                    .at(test, at)
                    .map_or(0, |values| values.nearest(slot.values.nearest(*value)));
            }
            return Some(());
        }
        array.iter_mut().for_each(|value| *value = slot.values.nearest(*value));
        if variable.order.distinct {
            spread(array, slot.values)?;
        }
        if let (Some(sum), Values::Range(low, high)) = (&variable.sum, slot.values) {
            reach_sum(array, low, high, sum.eval(test, 0).ok()?, random);
        }
        variable.order.sort(array);
        Some(())
    }

    fn mended(&self, mut test: Test, random: &mut Random) -> Option<Test> {
        let (spec, clauses) = (self.spec, &self.prospects.clauses);
        spec.check_values(&test).ok()?;
        Repair::new(spec, &mut test, random).all(clauses, false, &mut None).ok()?.then_some(test)
    }
}

/// Stores one end of each edge: as wished if that can be, or else both ends by chance.
fn join(
    graph: &Graph,
    index: usize,
    length: usize,
    wished: Option<Vec<i64>>,
    test: &mut Test,
    random: &mut Random,
) -> Option<()> {
    let vertices = graph.vertex_count(test).ok()?;
    let is_vertex =
        |end: &i64| u64::try_from(end.saturating_sub(graph.base)).is_ok_and(|it| it < vertices);
    match wished.filter(|ends| ends.len() == length && ends.iter().all(is_vertex)) {
        _ if !test.values[index].is_empty() => {}
        Some(ends) => test.values[index] = ends,
        None => {
            graph.edge_counts(vertices).contains(length as i128).then_some(())?;
            edges::store(graph, &edges::draw(graph, vertices, length, random), test);
        }
    }
    Some(())
}

/// The value nearest to `wish`, and below it if there is one, with which a test may still exist.
fn nearest_allowed(
    prospects: &mut Prospects,
    slot: &Vacancy,
    wish: i64,
    room: i128,
) -> Option<i64> {
    let mut allows = |values| {
        prospects.assume(slot.index, values)
            && prospects.elements().low <= room
            && prospects.least_steps() <= MAX_STEPS
    };
    if allows(Interval::point(wish)) {
        return Some(wish);
    }
    let Values::Range(low, high) = slot.values else { return None };
    let below = Interval { low: low.into(), high: wish.into() };
    let above = Interval { low: wish.into(), high: high.into() };
    [(below, 1), (above, 0)].into_iter().find_map(|(mut values, nearer)| {
        while values.low < values.high {
            let halves = values.halves();
            values = if allows(halves[nearer]) { halves[nearer] } else { halves[1 - nearer] };
        }
        allows(values).then_some(values.low as i64)
    })
}

/// Moves equal values apart by as little as it can, and keeps the order of the others.
fn spread(array: &mut [i64], values: Values) -> Option<()> {
    let spare = values.count().checked_sub(array.len() as u128)? as u64;
    let rank = |value: i64| match values {
        Values::Range(low, _) => value.abs_diff(low),
        Values::Set(_) => values.distance(value),
    };
    let mut ranked: Vec<_> = array.iter().map(|value| rank(*value)).zip(0..).collect();
    ranked.sort_unstable();
    let mut skipped = 0;
    for (before, (rank, at)) in (0..).zip(ranked) {
        skipped = rank.saturating_sub(before).clamp(skipped, spare);
        array[at] = values.nth(before + skipped);
    }
    Some(())
}
