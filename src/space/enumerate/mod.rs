//! Every valid input, size by size. Within a size, each candidate has a rank.

mod cuts;
mod dial;
mod layout;
mod part;
mod plan;

use std::ops::{ControlFlow, Range};

use super::prospects::Prospects;
use super::sequence::{TOO_MANY, take_digit};
use crate::diagnostic::Diagnostic;
use crate::spec::{Clause, Condition, Fault, Input, Interval, Spec, Test};
use layout::{Halt, ShapeSearch};
use part::Part;
use plan::ShapePlan;

const DEFAULT_VALUES: usize = 3;
const MAX_COPIES: u64 = 100_000;

pub struct Enumeration<'a> {
    plan: ShapePlan<'a>,
    /// A plan with fewer shapes, for a size at which the first has too many.
    fallback: Option<ShapePlan<'a>>,
    /// The tests in each input, all the same: one, unless the spec demands more.
    copies: u64,
}

/// The candidates of one size.
pub struct Level<'a> {
    plan: &'a ShapePlan<'a>,
    copies: u64,
    /// For each shape, the rank after its last and where it starts in `fixed`.
    shapes: Vec<(u128, usize)>,
    /// For each shape and fixed variable, the number of values and then the values.
    fixed: Vec<i64>,
    count: Option<u128>,
}

impl<'a> Enumeration<'a> {
    /// Wide arrays are cut to their `values` simplest values.
    pub fn new(
        spec: &'a Spec,
        values: Option<usize>,
        filter: Option<&'a Condition>,
    ) -> Result<Self, Diagnostic> {
        if values == Some(0) {
            return Err(Diagnostic::new("an array needs at least 1 value").hint("raise --values"));
        }
        let copies = spec.tests.as_ref().map_or(1, |tests| tests.low.max(1));
        if let Some(tests) = spec.tests.as_ref().filter(|_| copies > MAX_COPIES) {
            let message = format!("inputs of over {MAX_COPIES} tests cannot be enumerated");
            return Err(spec.explain(Fault::new(&tests.span, message)).hint("let it start at 1"));
        }
        let cut = values.unwrap_or(DEFAULT_VALUES) as u128;
        Ok(Self::with_cut(&Prospects::new(spec, filter, copies), cut, copies))
    }

    fn with_cut(prospects: &Prospects<'a>, cut: u128, copies: u64) -> Self {
        let [plan, loose] =
            [true, false].map(|prunes| ShapePlan::new(prospects.clone(), cut, prunes));
        let fallback = (loose.fixed != plan.fixed).then_some(loose);
        Self { plan, fallback, copies }
    }

    /// The least size from `from` on that has candidates; none when there are no more.
    /// Where that is too hard to tell, it is a size that skips none, and may have none.
    pub fn next_size(&self, from: u64) -> Option<u64> {
        let (low, mut best) = (from.div_ceil(self.copies).into(), None);
        // The very next size usually has candidates, and is much the quickest to search.
        let any = &mut |_: &Test, _, _| ControlFlow::Break(Halt::Enough);
        if ShapeSearch::run(&self.plan, Interval::point(low), any)
            == ControlFlow::Break(Halt::Enough)
        {
            return u64::try_from(low).ok()?.checked_mul(self.copies);
        }
        let wanted = Interval { low, high: (u64::MAX / self.copies).into() };
        let end = ShapeSearch::run(&self.plan, wanted, &mut |_, size, _| {
            best = Some(size);
            match size == low {
                true => ControlFlow::Break(Halt::Enough),
                false => ControlFlow::Continue(Interval { low, high: size - 1 }),
            }
        });
        if end == ControlFlow::Break(Halt::TooLarge) {
            best = Some(low.max(self.plan.prospects.elements().low));
        }
        u64::try_from(best?).ok()?.checked_mul(self.copies)
    }

    pub fn level(&self, size: u64) -> Result<Level<'_>, Diagnostic> {
        let level = self.lay_out(&self.plan, size);
        let fallback = self.fallback.as_ref().filter(|_| level.count.is_none());
        Ok(fallback.map_or(level, |plan| self.lay_out(plan, size)))
    }

    fn lay_out<'p>(&self, plan: &'p ShapePlan<'p>, size: u64) -> Level<'p> {
        let (mut shapes, mut fixed, mut total) = (Vec::new(), Vec::new(), 0_u128);
        let wanted =
            Interval { low: size.div_ceil(self.copies).into(), high: (size / self.copies).into() };
        let end = ShapeSearch::run(plan, wanted, &mut |test, _, count| {
            total = total.saturating_add(count);
            shapes.push((total, fixed.len()));
            for (values, _) in test.values.iter().zip(&plan.fixed).filter(|(_, is)| **is) {
                fixed.push(values.len() as i64);
                fixed.extend_from_slice(values);
            }
            match total {
                TOO_MANY => ControlFlow::Break(Halt::TooLarge),
                _ => ControlFlow::Continue(wanted),
            }
        });
        Level {
            plan,
            copies: self.copies,
            shapes,
            fixed,
            count: end.is_continue().then_some(total),
        }
    }
}

impl Level<'_> {
    /// The number of ranks; none if there are too many to count or to lay out. A rank has no
    /// input where a condition on its arrays fails, or a rule that is not built, such as `connected`.
    pub fn count(&self) -> Option<u128> {
        self.count
    }

    /// Calls `visit` with each valid input among `ranks`, in order.
    pub fn visit(
        &self,
        ranks: Range<u128>,
        mut visit: impl FnMut(u128, &Input),
    ) -> Result<(), Diagnostic> {
        let Some(count) = self.count else {
            let error = Diagnostic::new("there are too many inputs of this size to enumerate");
            return Err(error.hint("narrow them with --where, or use `stress`"));
        };
        let plan = self.plan;
        let mut input =
            Input { tests: vec![plan.prospects.spec.blank_test(); self.copies as usize] };
        let (mut odometer, mut clauses) = (Odometer(Vec::new()), Vec::new());
        let (mut rank, last) = (ranks.start, ranks.end.min(count));
        let mut shape = self.shapes.partition_point(|(end, _)| *end <= rank);
        while rank < last {
            let test = &mut input.tests[0];
            self.load(shape, test);
            let all = plan.prospects.clauses.iter().zip(&plan.settled);
            let open =
                all.filter(|((clause, _), settled)| !**settled || clause.holds(test).is_err());
            clauses.clear();
            clauses.extend(open.map(|(clause, _)| *clause));
            let first = shape.checked_sub(1).map_or(0, |before| self.shapes[before].0);
            odometer.start(plan, rank - first, test);
            let end = self.shapes[shape].0.min(last);
            while rank < end {
                if odometer.is_valid() && self.admits(&clauses, &input.tests[0])? {
                    if let [test, copies @ ..] = &mut input.tests[..] {
                        copies.iter_mut().for_each(|copy| copy.values.clone_from(&test.values));
                    }
                    visit(rank, &input);
                }
                odometer.advance(&mut input.tests[0]);
                rank += 1;
            }
            shape += 1;
        }
        Ok(())
    }

    fn admits(&self, clauses: &[(&Clause, &Condition)], test: &Test) -> Result<bool, Diagnostic> {
        if self.plan.needs_check && self.plan.prospects.spec.check_values(test).is_err() {
            return Ok(false);
        }
        for (clause, condition) in clauses {
            if !clause.holds(test).map_err(|fault| condition.explain(fault))? {
                return Ok(false);
            }
        }
        Ok(self.plan.prospects.within_shares(test))
    }

    fn load(&self, shape: usize, test: &mut Test) {
        let mut rest = &self.fixed[self.shapes[shape].1..];
        let fixed = test.values.iter_mut().zip(&self.plan.fixed).filter(|(_, is)| **is);
        for (values, _) in fixed {
            let (stored, after) = rest[1..].split_at(rest[0] as usize);
            values.clear();
            values.extend_from_slice(stored);
            rest = after;
        }
    }
}

/// The parts of one shape, each with its position and whether that is valid. The last turns fastest.
struct Odometer<'a>(Vec<(Part<'a>, u128, bool)>);

impl<'a> Odometer<'a> {
    fn start(&mut self, plan: &ShapePlan<'a>, mut rank: u128, test: &mut Test) {
        self.0.clear();
        self.0.extend(plan.parts(test).flatten().map(|part| (part, 0, true)));
        for (part, position, valid) in self.0.iter_mut().rev() {
            *position = take_digit(&mut rank, part.count);
            *valid = part.set(*position, test);
        }
    }

    fn is_valid(&self) -> bool {
        self.0.iter().all(|(_, _, valid)| *valid)
    }

    fn advance(&mut self, test: &mut Test) {
        for (part, position, valid) in self.0.iter_mut().rev() {
            *position = if *position + 1 < part.count { *position + 1 } else { 0 };
            *valid = part.advance(*position, test);
            if *position > 0 {
                break;
            }
        }
    }
}
