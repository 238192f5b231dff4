//! Changes values that lie within their ranges until they keep the rest of their variable's rules.

use std::collections::HashMap;

use super::distribution::Distribution;
use super::random::Random;
use crate::spec::{
    Domain, Evaluator, Form, Interval, Kind, OrderRule, Spec, Structure, Test, Values, Variable,
    binary,
};

/// Whether `order` and `sum` can be built directly: all positions have one range, or one set
/// and no sum.
pub fn is_regular(spec: &Spec, index: usize) -> bool {
    let variable = &spec.variables[index];
    !variable.varies_by_row()
        && !spec.blocks[variable.block].is_kind_column(index)
        && (variable.sum.is_none() || matches!(variable.domain, Domain::Range { .. }))
}

/// Whether the spec has rules that what is built for it may still break.
pub fn needs_check(spec: &Spec) -> bool {
    let is_open = |(index, variable): (usize, &Variable)| {
        variable.row_order.applies()
            || variable.pattern.is_some()
            || variable.total.is_some()
            || ((variable.has_modifier() || variable.hidden) && !is_regular(spec, index))
    };
    spec.variables.iter().enumerate().any(is_open)
        || spec
            .blocks
            .iter()
            .any(|it| !it.distinct_rows.is_empty() || it.graph().is_some_and(|it| it.acyclic))
}

pub struct Fitter<'a> {
    pub spec: &'a Spec,
    pub random: &'a mut Random,
    /// Whether a value that must change takes the plainest that will do, as in shrinking.
    pub is_plain: bool,
}

impl Fitter<'_> {
    /// Fits a variable whose values, and those of the earlier ones, are in `test`. The `order` and
    /// `sum` of a regular one are left to the caller. None if it sees no way.
    pub fn variable(&mut self, index: usize, test: &mut Test) -> Option<()> {
        let variable = &self.spec.variables[index];
        if variable.is_scalar() {
            return Some(());
        }
        if variable.structure == Structure::Depths {
            binary::settle(&mut test.values[index]);
        }
        if let Form::Either(kinds) = &self.spec.blocks[variable.block].form
            && matches!(variable.domain, Domain::Kinds(_))
            && !self.is_plain
        {
            self.kinds(index, kinds, test)?;
        }
        if variable.sets_length {
            self.lengths(index, test)?;
        }
        if variable.has_modifier() && !is_regular(self.spec, index) {
            self.irregular(index, test)?;
        }
        if variable.row_order.applies() || variable.pattern.is_some() {
            let mut ranges = self.spec.ranges(index);
            for line in self.spec.lines(index, test).ok()? {
                let allowed: Option<Vec<_>> = line.clone().map(|at| ranges.at(test, at)).collect();
                self.line(variable, &mut test.values[index][line], &allowed?)?;
            }
        }
        Some(())
    }

    /// Fits one stretch along the last axis.
    pub fn line(
        &mut self,
        variable: &Variable,
        line: &mut [i64],
        allowed: &[Values],
    ) -> Option<()> {
        self.arrange(line, allowed, variable.row_order)?;
        variable.pattern.as_ref().map_or(Some(()), |pattern| {
            pattern.fit(line, |groups| match self.is_plain {
                true => groups[0][0],
                false => {
                    let group = Values::Set(groups[self.random.index(groups.len())]);
                    Distribution::AnyMagnitude.draw(group, self.random)
                }
            })
        })
    }

    /// Replaces each kind that the earlier rows do not allow.
    fn kinds(&mut self, tag: usize, kinds: &[Kind], test: &mut Test) -> Option<()> {
        let mut evaluator = Evaluator::default();
        let is_guarded = kinds.iter().any(|kind| !kind.guards.is_empty());
        for row in 0..if is_guarded { test.values[tag].len() } else { 0 } {
            evaluator.row = row;
            let mut is_allowed = |kind: &&Kind| {
                kind.guards.iter().all(|it| evaluator.eval(it, test).is_ok_and(|it| it == 1))
            };
            if kinds
                .iter()
                .find(|kind| kind.code == test.values[tag][row])
                .filter(&mut is_allowed)
                .is_none()
            {
                let allowed: Vec<_> = kinds.iter().filter(is_allowed).collect();
                test.values[tag][row] = allowed.get(self.random.index(allowed.len()))?.code;
            }
        }
        Some(())
    }

    /// Gives rows lengths that keep the total, and that their patterns can match.
    fn lengths(&mut self, index: usize, test: &mut Test) -> Option<()> {
        let spec = self.spec;
        let owners = spec.ragged_on(index).map(|owner| &spec.variables[owner]);
        let patterns: Vec<_> = owners
            .filter(|owner| owner.dims.last().and_then(|dim| dim.ragged()) == Some(index))
            .filter_map(|owner| owner.pattern.as_ref())
            .collect();
        if patterns.is_empty() && spec.variables[index].total.is_none() {
            return Some(());
        }
        let sum = test.values[index].iter().map(|length| i128::from(*length)).sum::<i128>();
        let mut excess = spec.variables[index].total.map_or(0, |total| sum.saturating_sub(total));
        let mut ranges = spec.ranges(index);
        for row in (0..test.values[index].len()).rev() {
            let Some(Values::Range(low, high)) = ranges.at(test, row) else { continue };
            let allowed = Interval { low: low.max(0).into(), high: high.into() };
            let old = i128::from(test.values[index][row]);
            let mut length = (old - excess.max(0)).max(allowed.low);
            for pattern in &patterns {
                length = pattern.nearest_length(length, allowed)? as i128;
            }
            (test.values[index][row], excess) =
                (length as i64, excess.saturating_add(length - old).max(0));
        }
        Some(())
    }

    fn irregular(&mut self, index: usize, test: &mut Test) -> Option<()> {
        let (variable, mut ranges) = (&self.spec.variables[index], self.spec.ranges(index));
        let used = (0..test.values[index].len()).filter_map(|at| Some((at, ranges.at(test, at)?)));
        let (positions, allowed): (Vec<_>, Vec<_>) = used.unzip();
        let mut array: Vec<_> = positions.iter().map(|at| test.values[index][*at]).collect();
        self.arrange(&mut array, &allowed, variable.order)?;
        if let Some(sum) = &variable.sum {
            self.add_up(&mut array, &allowed, sum.eval(test, 0).ok()?);
            self.arrange(&mut array, &allowed, variable.order)?;
        }
        positions.into_iter().zip(array).for_each(|(at, value)| test.values[index][at] = value);
        Some(())
    }

    /// Puts values in order, each within its own range or all within one set.
    fn arrange(&mut self, array: &mut [i64], allowed: &[Values], rule: OrderRule) -> Option<()> {
        if !rule.applies() {
            return Some(());
        }
        if let Some(Values::Set(set)) = allowed.first() {
            let mut ascending = set.to_vec();
            ascending.sort_unstable();
            array.iter_mut().for_each(|it| *it = ascending.binary_search(it).unwrap_or(0) as i64);
            self.arrange(array, &vec![Values::Range(0, set.len() as i64 - 1); array.len()], rule)?;
            array.iter_mut().for_each(|rank| *rank = ascending[*rank as usize]);
            return Some(());
        }
        let ends = allowed
            .iter()
            .map(|it| (it.count() > 0).then(|| (it.nearest(i64::MIN), it.nearest(i64::MAX))));
        let mut ends: Vec<_> = ends.collect::<Option<_>>()?;
        if !rule.sorted {
            return self.separate(array, &ends);
        }
        if rule.descending {
            ends.reverse();
        }
        let step = i64::from(rule.distinct);
        for at in (1..ends.len()).rev() {
            ends[at - 1].1 = ends[at - 1].1.min(ends[at].1.checked_sub(step)?);
        }
        array.sort_unstable();
        let mut least = i64::MIN;
        for (value, (low, high)) in array.iter_mut().zip(ends) {
            (low.max(least) <= high).then_some(())?;
            *value = (*value).clamp(low.max(least), high);
            least = value.saturating_add(step);
        }
        rule.sort(array);
        Some(())
    }

    /// Moves each repeated value to a free one. Narrow ranges choose first.
    fn separate(&mut self, array: &mut [i64], ends: &[(i64, i64)]) -> Option<()> {
        let mut order: Vec<_> = (0..array.len()).collect();
        order.sort_by_key(|at| ends[*at].1.abs_diff(ends[*at].0));
        // For each value that is taken, a greater one below which all are.
        let mut taken = HashMap::<i128, i128>::new();
        for at in order {
            let (low, high) = ends[at];
            if !self.is_plain && taken.contains_key(&array[at].into()) && self.random.one_in(2) {
                array[at] = self.random.between(low, high);
            }
            let mut free_from = |mut value: i128| {
                while let Some(&next) = taken.get(&value) {
                    let further = taken.get(&next).copied().unwrap_or(next);
                    taken.insert(value, further);
                    value = further;
                }
                Some(value).filter(|value| *value <= high.into())
            };
            let value = free_from(array[at].into()).or_else(|| free_from(low.into()))?;
            taken.insert(value, value + 1);
            array[at] = value as i64;
        }
        Some(())
    }

    /// Moves values until they add up to `sum`, or gives up.
    fn add_up(&mut self, array: &mut [i64], allowed: &[Values], sum: i128) {
        let mut missing = sum.saturating_sub(array.iter().map(|it| i128::from(*it)).sum());
        let mut order: Vec<_> = (0..array.len()).collect();
        self.random.shuffle(&mut order);
        for (turn, &at) in order.iter().cycle().take(2 * order.len() + 200).enumerate() {
            if missing == 0 {
                break;
            }
            let wanted = missing.saturating_add(array[at].into());
            let value = match allowed[at] {
                // No one member may close the gap, so some are changed by chance.
                set @ Values::Set(_) if turn >= order.len() && self.random.one_in(4) => {
                    Distribution::Uniform.draw(set, self.random)
                }
                Values::Set(set) => *set
                    .iter()
                    .min_by_key(|it| wanted.abs_diff((**it).into()))
                    .unwrap_or(&array[at]),
                range => range.nearest(wanted.clamp(i64::MIN.into(), i64::MAX.into()) as i64),
            };
            (array[at], missing) = (value, wanted.saturating_sub(value.into()));
        }
    }
}
