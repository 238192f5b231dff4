//! Finds the shapes of a given size.
//!
//! A shape gives values to the *fixed* variables: those that a length, a bound or the size depends
//! on. The other variables are then independent, so a shape's inputs are a product of parts.

use std::ops::ControlFlow;

use super::outlook::Outlook;
use super::part::Part;
use super::sequence::TOO_MANY;
use crate::spec::{Clause, Form, Interval, Test, Values};

/// Steps after which a search gives up: a fraction of a second.
const MAX_STEPS: u64 = 1_500_000;

/// How a spec's variables divide into shapes and parts.
pub struct Plan<'a> {
    pub outlook: Outlook<'a>,
    pub fixed: Vec<bool>,
    /// Whether each clause of the outlook is decided by the shape alone.
    pub settled: Vec<bool>,
    /// How many values a wide array takes.
    pub cut: u128,
}

impl<'a> Plan<'a> {
    /// With `prunes`, scalars that a condition on scalars names are fixed too: counts are then
    /// exact, but there are more shapes.
    pub fn new(outlook: Outlook<'a>, cut: u128, prunes: bool) -> Self {
        let spec = outlook.spec;
        let mut fixed: Vec<_> = spec.variables.iter().map(|v| v.counts_distance()).collect();
        let mut fix = |variable: usize| fixed[variable] = true;
        spec.variables.iter().for_each(|variable| variable.each_dependency(&mut fix));
        let clauses = outlook.clauses.iter().map(|(clause, _)| &clause.expr);
        for expr in clauses.chain(outlook.shares.iter().map(|(term, _)| *term)) {
            if prunes && expr.variables().iter().all(|index| spec.variables[*index].is_scalar()) {
                expr.each_variable(&mut fix);
            }
        }
        for block in &spec.blocks {
            fixed[block.variables.start] |= matches!(block.form, Form::Either(_));
            if let Some(graph) = block.graph() {
                graph.vertices.each_variable(&mut |variable| fixed[variable] = true);
                let either_end = fixed[graph.from] || fixed[graph.from + 1];
                fixed[graph.from..graph.from + 2].fill(either_end);
            }
        }
        let settles = |clause: &Clause| clause.expr.variables().iter().all(|index| fixed[*index]);
        let settled = outlook.clauses.iter().map(|(clause, _)| settles(clause)).collect();
        Self { outlook, fixed, settled, cut }
    }

    /// The second column of a graph has no part: the first one's fills both.
    fn has_part(&self, index: usize) -> bool {
        let spec = self.outlook.spec;
        spec.blocks[spec.variables[index].block].graph().is_none_or(|graph| graph.from + 1 != index)
    }

    /// The parts of the shape in `test`; none for a variable with no valid values.
    pub fn parts(&self, test: &Test) -> impl Iterator<Item = Option<Part<'a>>> {
        let free =
            (0..self.fixed.len()).filter(|index| !self.fixed[*index] && self.has_part(*index));
        free.map(|index| Part::new(self.outlook.spec, index, test, Some(self.cut)))
    }
}

/// Why a search ended early.
#[derive(PartialEq)]
pub enum Stop {
    Enough,
    TooLarge,
}

/// Takes a shape, its size and its count, and gives the sizes that are still wanted.
type Found<'f> = dyn FnMut(&Test, i128, u128) -> ControlFlow<Stop, Interval> + 'f;

pub struct Search<'p, 'a> {
    plan: &'p Plan<'a>,
    outlook: Outlook<'a>,
    settled: Vec<&'a Clause>,
    test: Test,
    wanted: Interval,
    steps: u64,
    found: &'p mut Found<'p>,
}

impl<'p, 'a> Search<'p, 'a> {
    /// Calls `found` with each shape whose size is wanted.
    pub fn run(
        plan: &'p Plan<'a>,
        wanted: Interval,
        found: &'p mut Found<'p>,
    ) -> ControlFlow<Stop> {
        let (outlook, test) = (plan.outlook.clone(), plan.outlook.spec.blank_test());
        let clauses = outlook.clauses.iter().zip(&plan.settled);
        let settled = clauses.filter(|(_, is)| **is).map(|((clause, _), _)| *clause).collect();
        Self { plan, outlook, settled, test, wanted, steps: 0, found }.variable(0, 0)
    }

    fn step(&mut self, cost: usize) -> ControlFlow<Stop> {
        self.steps = self.steps.saturating_add(1 + cost as u64 / 16);
        if self.steps > MAX_STEPS {
            ControlFlow::Break(Stop::TooLarge)
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Bounds on what the variables from `first` on add to the size, less the `skipped` ones.
    fn rest(&self, first: usize, skipped: &[usize]) -> Interval {
        let (spec, known) = (self.outlook.spec, &self.outlook.known);
        let firsts = spec.blocks.iter().map(|block| block.variables.start);
        let sizes =
            firsts.filter(|index| *index >= first && !skipped.contains(index)).map(|index| {
                let variable = &spec.variables[index];
                if variable.counts_elements() {
                    return self.outlook.elements_of(variable);
                }
                let spread = if variable.counts_distance() {
                    known[index].high - known[index].low
                } else {
                    0
                };
                Interval { low: 0, high: spread }
            });
        sizes.fold(Interval::point(0), Interval::plus)
    }

    /// What one more variable may add, when `size` is taken and `rest` is to come.
    fn room(&self, size: i128, rest: Interval) -> Interval {
        let room = self.wanted.minus(rest.plus(Interval::point(size)));
        Interval { low: room.low.max(0), ..room }
    }

    /// Goes on from variable `index`; the earlier ones make up `size`.
    fn variable(&mut self, index: usize, mut size: i128) -> ControlFlow<Stop> {
        let spec = self.outlook.spec;
        let Some(variable) = spec.variables.get(index) else { return self.shape(size) };
        if variable.is_scalar() && self.plan.fixed[index] {
            return self.scalar(index, size);
        }
        let Ok(length) = variable.element_count(&self.test) else {
            return ControlFlow::Continue(());
        };
        if variable.counts_elements() && spec.blocks[variable.block].variables.start == index {
            size += length as i128;
        }
        if !self.plan.fixed[index] || !self.plan.has_part(index) {
            return self.variable(index + 1, size);
        }
        if !self.outlook.reopen(index) || !self.room(size, self.rest(index + 1, &[])).contains(0) {
            return ControlFlow::Continue(());
        }
        let owners: Vec<_> = spec.ragged_on(index).collect();
        let is_plain =
            matches!(spec.blocks[variable.block].form, Form::Field) && variable.sum.is_none();
        if owners.is_empty() || !is_plain || length == 0 {
            let cut = owners.is_empty().then_some(self.plan.cut);
            return self.array(index, size, Part::new(spec, index, &self.test, cut));
        }
        // Row lengths are laid out by their sum, which is what the size sees of them.
        let Ok(Values::Range(low, high)) = variable.values(&self.test, 0) else {
            return ControlFlow::Continue(());
        };
        let (values, owned) = (Values::Range(low.max(0), high), owners.len() as i128);
        let (rest, rows) = (self.rest(index + 1, &owners), length as i128);
        let mut sum = (self.room(size, rest).low / owned).max(rows * i128::from(low.max(0)));
        while sum <= (self.room(size, rest).high / owned).min(rows * i128::from(high)) {
            self.step(length.saturating_mul(sum.min(1 << 20) as usize))?;
            self.array(
                index,
                size,
                Part::patterned(spec, index, length, values, u128::MAX, Some(sum)),
            )?;
            sum += 1;
        }
        ControlFlow::Continue(())
    }

    fn array(&mut self, index: usize, size: i128, part: Option<Part>) -> ControlFlow<Stop> {
        let Some(mut part) = part else { return self.step(0) };
        self.step(part.table_size())?;
        if part.count == TOO_MANY {
            return ControlFlow::Break(Stop::TooLarge);
        }
        for rank in 0..part.count {
            let valid = part.set(rank, &mut self.test);
            self.step(self.test.values[index].len())?;
            let values = Interval::around(self.test.values[index].iter().map(|v| (*v).into()));
            if valid && self.outlook.assume(index, values) {
                self.variable(index + 1, size)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn scalar(&mut self, index: usize, size: i128) -> ControlFlow<Stop> {
        let variable = &self.outlook.spec.variables[index];
        let Ok(values) = variable.values(&self.test, 0) else { return ControlFlow::Continue(()) };
        let counted = variable.counts_distance();
        let (low, high) = match values {
            Values::Range(low, high) => (low.into(), high.into()),
            Values::Set(set) => {
                return set.iter().zip(0..).try_for_each(|(value, distance)| {
                    let size = size + if counted { distance } else { 0 };
                    self.split(index, Interval::point(*value), None, size)
                });
            }
        };
        let all = Interval { low, high };
        if !counted {
            return self.split(index, all, None, size);
        }
        if !self.outlook.reopen(index) {
            return ControlFlow::Continue(());
        }
        let (origin, room) = (values.simplest().into(), self.room(size, self.rest(index + 1, &[])));
        let below = Interval::point(origin).minus(Interval { low: room.low.max(1), ..room });
        if !room.is_empty() {
            self.split(index, all.meet(room.plus(Interval::point(origin))), Some(origin), size)?;
        }
        if room.high < room.low.max(1) {
            return ControlFlow::Continue(());
        }
        self.split(index, all.meet(below), Some(origin), size)
    }

    /// Tries each of `values` for a scalar, halving so that hopeless stretches cost one step.
    /// Its distance from `origin`, which is not inside `values`, counts towards the size.
    fn split(
        &mut self,
        index: usize,
        values: Interval,
        origin: Option<i128>,
        size: i128,
    ) -> ControlFlow<Stop> {
        self.step(2 * self.test.values.len())?;
        if values.is_empty() || !self.outlook.assume(index, values) {
            return ControlFlow::Continue(());
        }
        let distance = |value: i128| origin.map_or(0, |origin| (value - origin).abs());
        let distances = Interval::around([distance(values.low), distance(values.high)]);
        if self.room(size, self.rest(index + 1, &[])).meet(distances).is_empty() {
            return ControlFlow::Continue(());
        }
        if values.low == values.high {
            self.test.values[index].clear();
            self.test.values[index].push(values.low as i64);
            return self.variable(index + 1, size + distances.low);
        }
        let mut halves = values.halves();
        halves.sort_by_key(|half| distance(half.low));
        halves.into_iter().try_for_each(|half| self.split(index, half, origin, size))
    }

    fn shape(&mut self, size: i128) -> ControlFlow<Stop> {
        // A clause that cannot be evaluated is left for `visit` to report.
        let broken = |clause: &&Clause| clause.holds(&self.test).is_ok_and(|holds| !holds);
        if !self.wanted.contains(size) || self.settled.iter().any(broken) {
            return ControlFlow::Continue(());
        }
        let (mut count, mut tables) = (1_u128, 0);
        for part in self.plan.parts(&self.test) {
            count = count.saturating_mul(part.as_ref().map_or(0, |part| part.count));
            tables += part.map_or(0, |part| part.table_size());
        }
        let elements = self.outlook.elements().low.min(1000) as usize;
        self.step(16 * self.test.values.len() + 8 * elements + tables)?;
        if count > 0 {
            self.wanted = (self.found)(&self.test, size, count)?;
        }
        ControlFlow::Continue(())
    }
}
