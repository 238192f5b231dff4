//! Finds the shapes of a given size.

use std::ops::ControlFlow;

use super::part::Part;
use super::plan::ShapePlan;
use crate::space::fit::is_regular;
use crate::space::prospects::Prospects;
use crate::space::sequence::TOO_MANY;
use crate::spec::{Clause, Dim, Form, Interval, Test, Values};

/// Steps after which a search gives up: a fraction of a second.
const MAX_STEPS: u64 = 1_500_000;

/// Why a search ended early.
#[derive(PartialEq)]
pub enum Halt {
    Enough,
    TooLarge,
}

/// Takes a shape, its size and its count, and gives the sizes that are still wanted.
type OnShape<'f> = dyn FnMut(&Test, i128, u128) -> ControlFlow<Halt, Interval> + 'f;

pub struct ShapeSearch<'p, 'a> {
    plan: &'p ShapePlan<'a>,
    prospects: Prospects<'a>,
    settled: Vec<&'a Clause>,
    test: Test,
    wanted: Interval,
    steps: u64,
    found: &'p mut OnShape<'p>,
}

impl<'p, 'a> ShapeSearch<'p, 'a> {
    /// Calls `found` with each shape whose size is wanted.
    pub fn run(
        plan: &'p ShapePlan<'a>,
        wanted: Interval,
        found: &'p mut OnShape<'p>,
    ) -> ControlFlow<Halt> {
        let (prospects, test) = (plan.prospects.clone(), plan.prospects.spec.blank_test());
        let clauses = prospects.clauses.iter().zip(&plan.settled);
        let settled = clauses.filter(|(_, is)| **is).map(|((clause, _), _)| *clause).collect();
        Self { plan, prospects, settled, test, wanted, steps: 0, found }.variable(0, 0)
    }

    fn step(&mut self, cost: usize) -> ControlFlow<Halt> {
        self.steps = self.steps.saturating_add(1 + cost as u64 / 16);
        if self.steps > MAX_STEPS {
            ControlFlow::Break(Halt::TooLarge)
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Bounds on what the variables from `first` on add to the size, less the `skipped` ones.
    fn rest(&self, first: usize, skipped: &[usize]) -> Interval {
        let (spec, known) = (self.prospects.spec, &self.prospects.known);
        let sizes =
            (first..spec.variables.len()).filter(|index| !skipped.contains(index)).map(|index| {
                let variable = &spec.variables[index];
                if variable.adds_size {
                    return self.prospects.elements_of(variable);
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
    fn variable(&mut self, index: usize, mut size: i128) -> ControlFlow<Halt> {
        let spec = self.prospects.spec;
        let Some(variable) = spec.variables.get(index) else { return self.shape(size) };
        if variable.is_scalar() && self.plan.fixed[index] {
            return self.scalar(index, size);
        }
        let Ok(length) = variable.element_count(&self.test) else {
            return ControlFlow::Continue(());
        };
        if variable.adds_size {
            size += length as i128;
        }
        if !self.plan.fixed[index] || !self.plan.has_part(index) {
            return self.variable(index + 1, size);
        }
        if !self.prospects.reopen(index) || !self.room(size, self.rest(index + 1, &[])).contains(0)
        {
            return ControlFlow::Continue(());
        }
        let owners: Vec<_> = spec.ragged_on(index).collect();
        let is_last = |owner: &usize| {
            let owner = &spec.variables[*owner];
            owner.adds_size && owner.dims.last().and_then(Dim::ragged) == Some(index)
        };
        let is_plain = (matches!(spec.blocks[variable.block].form, Form::Field) || variable.hidden)
            && variable.sum.is_none()
            && is_regular(spec, index)
            && owners.iter().all(is_last);
        if owners.is_empty() || length == 0 || (!is_plain && variable.has_modifier()) {
            let cut = owners.is_empty().then_some(self.plan.cut);
            self.array(index, size, Part::new(spec, index, &self.test, cut))
        } else if is_plain {
            self.lengths_by_sum(index, length, size, &owners)
        } else {
            self.lengths_in_turn(index, length, size, &owners)
        }
    }

    /// Row lengths of any ranges, in dictionary order, as far as the wanted size has room.
    fn lengths_in_turn(
        &mut self,
        index: usize,
        rows: usize,
        size: i128,
        owners: &[usize],
    ) -> ControlFlow<Halt> {
        let spec = self.prospects.spec;
        self.step(rows)?;
        let mut ranges = spec.ranges(index);
        let ends = (0..rows).map(|row| match ranges.at(&self.test, row) {
            Some(Values::Range(low, high)) => (low.max(0), high),
            _ => (0, 0),
        });
        let ends: Vec<_> = ends.collect();
        // The least that one more item in a row adds to the size.
        let each = owners
            .iter()
            .map(|owner| &spec.variables[*owner])
            .filter(|it| it.adds_size)
            .map(|owner| {
                let inner =
                    owner.dims.iter().rposition(|dim| dim.ragged() == Some(index)).unwrap_or(0) + 1;
                Dim::count_bounds(&owner.dims[inner..], &self.prospects.known).low
            });
        let (each, rest) = (each.fold(0, i128::saturating_add), self.rest(index + 1, owners));
        let mut lengths: Vec<_> = ends.iter().map(|(low, _)| *low).collect();
        let mut goes_on = ends.iter().all(|(low, high)| low <= high);
        while goes_on {
            self.test.values[index].clone_from(&lengths);
            self.take(index, size)?;
            let most = self.room(size, rest).high.checked_div(each).unwrap_or(i128::MAX);
            let most = most.min(spec.variables[index].total.unwrap_or(most));
            let mut sum = Dim::sum(&lengths) as i128;
            goes_on = lengths.iter_mut().zip(&ends).rev().any(|(length, (low, high))| {
                let grows = *length < *high && sum < most;
                sum -= i128::from(*length - low);
                *length = if grows { *length + 1 } else { *low };
                grows
            });
        }
        ControlFlow::Continue(())
    }

    fn lengths_by_sum(
        &mut self,
        index: usize,
        length: usize,
        size: i128,
        owners: &[usize],
    ) -> ControlFlow<Halt> {
        let spec = self.prospects.spec;
        let variable = &spec.variables[index];
        // Row lengths are laid out by their sum, which is what the size sees of them.
        let Ok(Values::Range(low, high)) = variable.values(&self.test, 0) else {
            return ControlFlow::Continue(());
        };
        let (values, owned) = (Values::Range(low.max(0), high), owners.len() as i128);
        let (rest, rows) = (self.rest(index + 1, owners), length as i128);
        let mut sum = (self.room(size, rest).low / owned).max(rows * i128::from(low.max(0)));
        let most = (rows * i128::from(high)).min(variable.total.unwrap_or(i128::MAX));
        while sum <= (self.room(size, rest).high / owned).min(most) {
            self.step(length.saturating_mul(sum.min(1 << 20) as usize))?;
            self.array(index, size, Part::lengths(spec, index, length, values, sum))?;
            sum += 1;
        }
        ControlFlow::Continue(())
    }

    fn array(&mut self, index: usize, size: i128, part: Option<Part>) -> ControlFlow<Halt> {
        let Some(mut part) = part else { return self.step(0) };
        self.step(part.table_size())?;
        if part.count == TOO_MANY {
            return ControlFlow::Break(Halt::TooLarge);
        }
        for rank in 0..part.count {
            match part.set(rank, &mut self.test) {
                true => self.take(index, size)?,
                false => self.step(self.test.values[index].len())?,
            }
        }
        ControlFlow::Continue(())
    }

    /// Goes on with the values that an array has been given.
    fn take(&mut self, index: usize, size: i128) -> ControlFlow<Halt> {
        self.step(self.test.values[index].len())?;
        let values = Interval::around(self.test.values[index].iter().map(|v| (*v).into()));
        if self.prospects.assume(index, values) {
            self.variable(index + 1, size)?;
        }
        ControlFlow::Continue(())
    }

    fn scalar(&mut self, index: usize, size: i128) -> ControlFlow<Halt> {
        let variable = &self.prospects.spec.variables[index];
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
        if !self.prospects.reopen(index) {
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
    ) -> ControlFlow<Halt> {
        self.step(2 * self.test.values.len())?;
        if values.is_empty() || !self.prospects.assume(index, values) {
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

    fn shape(&mut self, size: i128) -> ControlFlow<Halt> {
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
        let elements = self.prospects.elements().low.min(1000) as usize;
        self.step(16 * self.test.values.len() + 8 * elements + tables)?;
        if count > 0 {
            self.wanted = (self.found)(&self.test, size, count)?;
        }
        ControlFlow::Continue(())
    }
}
