//! Draws one test, variable by variable, keeping to choices that the prospects still allows.

use crate::space::distribution::{Distribution, Leaning, draw_array};
use crate::space::fit::{Fitter, is_regular};
use crate::space::prospects::Prospects;
use crate::space::random::Random;
use crate::space::{edges, trees};
use crate::spec::{Automaton, Interval, Structure, Test, Values};

/// Intervals that one search for an allowed value may try.
const MAX_PROBES: u32 = 3000;

/// How large the lengths are.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// At most this far above the least.
    Within(u64),
    /// Of any order of magnitude.
    Any,
    Full,
    /// These fractions of the greatest: for lengths, and for wide lone scalars.
    Part(f64, f64),
}

pub struct Draw<'d, 'a> {
    prospects: &'d mut Prospects<'a>,
    random: &'d mut Random,
    extent: Extent,
    /// The most elements that the test may have.
    room: i128,
}

impl<'d, 'a> Draw<'d, 'a> {
    pub fn new(
        prospects: &'d mut Prospects<'a>,
        random: &'d mut Random,
        extent: Extent,
        room: i128,
    ) -> Self {
        Self { prospects, random, extent, room }
    }

    /// Chooses only the scalars and row lengths, in the prospects. False at a dead end.
    pub fn sketch(&mut self) -> bool {
        let mut variables = self.prospects.spec.variables.iter().enumerate();
        self.prospects.reopen(0)
            && variables.all(|(index, variable)| {
                let range = variable.domain.bounds(&self.prospects.known);
                let chosen = (variable.is_scalar() || variable.hidden)
                    && !variable.is_text()
                    && variable.structure != Structure::Depths;
                !chosen
                    || self
                        .scalar(index, Values::between(range.low, range.high), Leaning::Even)
                        .is_some()
            })
    }

    /// A test that keeps all but the clauses and totals; none at a dead end.
    pub fn test(&mut self, leaning: Leaning) -> Option<Test> {
        let spec = self.prospects.spec;
        let mut test = spec.blank_test();
        self.prospects.reopen(0).then_some(())?;
        for (index, variable) in spec.variables.iter().enumerate() {
            if variable.is_scalar() {
                let value = self.scalar(index, variable.values(&test, 0).ok()?, leaning)?;
                test.values[index].push(value);
                continue;
            }
            let length = variable.element_count(&test).ok().filter(|n| *n as i128 <= self.room)?;
            let rows = variable.dims.iter().try_fold(1_usize, |rows, dim| {
                Some(rows.saturating_mul(dim.length(&test, 0).ok()?.max(1)))
            })?;
            if length == 0 && rows as i128 > self.room.max(1) {
                return None;
            }
            match spec.blocks[variable.block].graph().filter(|graph| graph.holds(index)) {
                Some(graph) if graph.from == index => {
                    let vertices = graph.vertex_count(&test).ok()?;
                    graph.edge_counts(vertices).contains(length as i128).then_some(())?;
                    edges::store(
                        graph,
                        &edges::draw(graph, vertices, length, self.random),
                        &mut test,
                    );
                }
                Some(_) => {}
                None => test.values[index] = self.array(index, length, &test, leaning)?,
            }
            if let Some(pattern) = &variable.pattern {
                self.mix_groups(pattern, &mut test.values[index]);
            }
            let (block, random) = (&spec.blocks[variable.block], &mut *self.random);
            let mut fitter = Fitter { spec, random, is_plain: false };
            fitter.variable(index, &mut test)?;
            if index + 1 == block.variables.end && !block.distinct_rows.is_empty() {
                fitter.separate_rows(block, &mut test)?;
            }
        }
        Some(test)
    }

    fn array(
        &mut self,
        index: usize,
        length: usize,
        test: &Test,
        leaning: Leaning,
    ) -> Option<Vec<i64>> {
        let spec = self.prospects.spec;
        let (variable, block) = (&spec.variables[index], &spec.blocks[spec.variables[index].block]);
        if variable.structure == Structure::Depths {
            return Some(trees::draw(length, self.random));
        }
        // Positions and kinds have no overflow to find, and are dull when they are all alike.
        let is_plain = !variable.wide && block.variables.len() > 1 && !self.random.one_in(4);
        let leaning = if is_plain { Leaning::Even } else { leaning };
        if variable.varies_by_row() || block.is_kind_column(index) {
            return self.by_row(index, length, test, leaning);
        }
        let sum = variable.sum.as_ref().filter(|_| is_regular(spec, index));
        let sum = sum.map(|sum| sum.eval(test, 0)).transpose().ok()?;
        let mut values =
            if length == 0 { Values::Range(0, 0) } else { variable.values(test, 0).ok()? };
        if variable.sets_length && length > 0 && !variable.has_modifier() && !variable.is_text() {
            let (least, most) = (values.simplest().max(0), self.scalar(index, values, leaning)?);
            // A row's own length is never negative, though its range may start below zero.
            let most = if variable.hidden { values.nearest(most.max(0)) } else { most };
            (most >= 0 || !variable.hidden).then_some(())?;
            let varied = matches!(self.extent, Extent::Within(_) | Extent::Any);
            values = Values::Range(if varied { least.min(most) } else { most }, most);
            self.prospects
                .assume(index, Interval { low: values.simplest().into(), high: most.into() });
            let mut lengths =
                draw_array(variable, values, length, sum, Leaning::Even, self.random)?;
            if variable.total.is_some()
                && !matches!(self.extent, Extent::Part(..) | Extent::Within(_))
                && self.random.one_in(3)
            {
                // One row takes all that the total leaves: fitting shortens the rows after it.
                lengths[0] = variable
                    .values(test, 0)
                    .ok()?
                    .nearest(self.room.min(i64::MAX.into()) as i64 / 2);
            }
            return Some(lengths);
        }
        if let (Values::Range(low, high), true) = (values, block.variables.len() > 1) {
            values =
                self.prospects.leaving_room(index, Interval { low: low.into(), high: high.into() });
        }
        draw_array(variable, values, length, sum, leaning, self.random)
    }

    /// An array whose positions each have their own range, or gaps.
    fn by_row(
        &mut self,
        index: usize,
        length: usize,
        test: &Test,
        leaning: Leaning,
    ) -> Option<Vec<i64>> {
        let spec = self.prospects.spec;
        let (variable, mut most) = (&spec.variables[index], i64::MAX);
        let is_own = |owner: usize| spec.variables[owner].block == variable.block;
        if length > 0
            && !variable.is_determined()
            && (variable.hidden || spec.ragged_on(index).any(is_own))
        {
            // Lengths keep to the extent of the test.
            let all = variable.domain.bounds(&self.prospects.known).not_negative();
            most = self.scalar(index, Values::between(all.low, all.high), leaning).unwrap_or(0);
            self.prospects.assume(index, Interval { low: 0, high: all.high });
        }
        let (style, mut ranges) = (Distribution::choose(leaning, self.random), spec.ranges(index));
        let cell = |at| match ranges.at(test, at) {
            None => Some(0),
            Some(values) if values.count() == 0 => None,
            Some(Values::Range(low, high)) if most < i64::MAX => {
                let low = low.max(0).min(high);
                Some(style.draw(Values::Range(low, most.clamp(low, high)), self.random))
            }
            Some(values) => Some(style.draw(values, self.random)),
        };
        (0..length).map(cell).collect()
    }

    /// Gives characters that a pattern treats apart, such as spaces among letters, their chance.
    fn mix_groups(&mut self, pattern: &Automaton, array: &mut [i64]) {
        let rarity = 1 + self.random.magnitude(12);
        for code in array {
            let group = &pattern.groups[self.random.index(pattern.groups.len())];
            if self.random.one_in(rarity) && !group.contains(code) {
                *code = Distribution::AnyMagnitude.draw(Values::Set(group), self.random);
            }
        }
    }

    fn allows(&mut self, index: usize, values: Interval) -> bool {
        self.prospects.assume(index, values)
            && self.prospects.elements().low <= self.room
            && self.prospects.least_steps() <= self.room / 4
    }

    /// The lowest allowed value among `values`, or the highest.
    fn end(&mut self, index: usize, values: Interval, highest: bool) -> Option<i128> {
        let end = if highest { values.high } else { values.low };
        if values.is_empty() || self.allows(index, Interval::point(end)) {
            return Some(end).filter(|_| !values.is_empty());
        }
        let mut pending = vec![values];
        for _ in 0..MAX_PROBES {
            let values = pending.pop()?;
            if self.allows(index, values) {
                if values.low == values.high {
                    return Some(values.low);
                }
                let [lower, upper] = values.halves();
                pending.extend(if highest { [lower, upper] } else { [upper, lower] });
            }
        }
        // A test of each value in turn, such as `n % 1000 == 7`, is left to chance.
        Some(end)
    }

    fn scalar(&mut self, index: usize, values: Values, leaning: Leaning) -> Option<i64> {
        let Values::Range(low, high) = values else {
            let value = Distribution::choose(leaning, self.random).draw(values, self.random);
            return self.allows(index, Interval::point(value)).then_some(value);
        };
        let all = Interval { low: low.into(), high: high.into() };
        let low = self.end(index, all, false)?;
        let high = self.end(index, Interval { low, ..all }, true)?;
        let wish = self.wish(index, low as i64, high as i64, leaning);
        let value = self.end(index, Interval { low: wish.into(), high }, false).unwrap_or(high);
        self.allows(index, Interval::point(value)).then_some(value as i64)
    }

    fn wish(&mut self, index: usize, low: i64, high: i64, leaning: Leaning) -> i64 {
        let (spec, random) = (self.prospects.spec, &mut *self.random);
        let (variable, values, span) =
            (&spec.variables[index], Values::Range(low, high), high.abs_diff(low));
        let graphs = spec.blocks.iter().filter_map(|block| block.graph());
        let is_length = variable.sets_length
            || graphs.into_iter().any(|graph| graph.vertices.variables().contains(&index));
        let share = |fraction: f64, span: u64| ((span as f64 * fraction).round() as u64).min(span);
        let above = match self.extent {
            Extent::Part(lengths, _) if variable.sets_length => share(lengths, span),
            Extent::Part(_, scalars) if variable.wide || is_length => {
                let simplest = values.simplest();
                return match high.abs_diff(simplest) >= low.abs_diff(simplest) {
                    true => simplest.wrapping_add_unsigned(share(scalars, high.abs_diff(simplest))),
                    false => simplest.wrapping_sub_unsigned(share(scalars, low.abs_diff(simplest))),
                };
            }
            Extent::Full if is_length && (leaning == Leaning::Extreme || !random.one_in(3)) => span,
            Extent::Within(reach) if is_length => {
                // The greater of two draws, as there are few inputs of the least sizes.
                let count = reach.min(span) + 1;
                random.below(count).max(random.below(count))
            }
            _ if is_length => random.magnitude(span),
            Extent::Full if variable.wide && leaning == Leaning::Extreme && !random.one_in(4) => {
                span
            }
            _ if variable.wide => {
                return Distribution::choose(leaning, random).draw(values, random);
            }
            _ => {
                return [Distribution::Corners, Distribution::Uniform, Distribution::Uniform]
                    [random.index(3)]
                .draw(values, random);
            }
        };
        low.wrapping_add_unsigned(above)
    }
}
