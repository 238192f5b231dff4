//! The rules that values must keep. They take one value at a time, so a reader can stream.

use std::collections::HashMap;
use std::ops::Range;

use super::edge_rules::EdgeCheck;
use super::{
    Block, Evaluator, Fault, Form, Input, OrderRule, Spec, Structure, Test, Values, Variable,
    binary,
};

/// The values so far, as far as an order needs them.
#[derive(Default)]
struct Seen {
    /// A bit for each value, in words of 64, so that a permutation takes little room.
    bits: Option<HashMap<i64, u64>>,
    last: Option<i64>,
}

impl Seen {
    /// Takes a value, and tells how it breaks the rule.
    fn push(&mut self, value: i64, rule: OrderRule, variable: &Variable) -> Option<String> {
        let last = self.last.replace(value);
        let turns = |last: &i64| if rule.descending { *last < value } else { *last > value };
        if let Some(last) = last.filter(|last| rule.sorted && turns(last)) {
            let way = if rule.descending { " descending" } else { "" };
            return Some(format!(" after {}, but must be sorted{way}", variable.show(last)));
        }
        let repeated = if rule.sorted {
            last == Some(value)
        } else {
            let word = self.bits.get_or_insert_default().entry(value >> 6).or_default();
            let bit = 1 << (value & 63);
            std::mem::replace(word, *word | bit) & bit != 0
        };
        (rule.distinct && repeated).then(|| " twice, but must be distinct".to_owned())
    }
}

/// Checks the values of one variable in one test.
pub struct ValueCheck<'a> {
    variable: &'a Variable,
    /// Its range, once known, unless each position has its own.
    shared: Option<Values<'a>>,
    evaluator: Evaluator,
    in_all: Seen,
    in_line: Seen,
    /// The state of its pattern.
    state: usize,
    lines: usize,
    sum: i128,
}

impl<'a> ValueCheck<'a> {
    pub fn new(variable: &'a Variable) -> Self {
        let (evaluator, in_all, in_line) = Default::default();
        Self { variable, shared: None, evaluator, in_all, in_line, state: 0, lines: 0, sum: 0 }
    }

    /// What its next value may be, in this row of its first axis.
    pub fn values(&mut self, test: &Test, row: usize) -> Result<Values<'a>, Fault> {
        if let Some(values) = self.shared {
            return Ok(values);
        }
        if row != self.evaluator.row {
            (self.evaluator.row, self.evaluator.column) = (row, 0);
        }
        let values = self.variable.values_at(test, &mut self.evaluator)?;
        self.shared = Some(values).filter(|_| !self.variable.varies_by_row());
        Ok(values)
    }

    pub fn push(&mut self, value: i64, test: &Test, row: usize) -> Result<(), Fault> {
        let values = self.values(test, row)?;
        self.evaluator.column += 1;
        self.push_among(value, values)
    }

    fn push_among(&mut self, value: i64, values: Values) -> Result<(), Fault> {
        let variable = self.variable;
        let broken = |why: String| {
            let verb = if variable.is_scalar() || variable.hidden { "is" } else { "has" };
            let message = format!("`{}` {verb} {}{why}", variable.name, variable.show(value));
            Err(Fault::new(&variable.span, message))
        };
        if !values.contains(value) {
            return broken(match values {
                Values::Range(low, high) => {
                    format!(", outside {}..{}", variable.show(low), variable.show(high))
                }
                Values::Set(_) => ", which the spec does not list".to_owned(),
            });
        }
        let rules = [
            (variable.order, &mut self.in_all, ""),
            (variable.row_order, &mut self.in_line, " in rows"),
        ];
        for (rule, seen, place) in rules {
            if rule.applies()
                && let Some(why) = seen.push(value, rule, variable)
            {
                return broken(why + place);
            }
        }
        if let Some(pattern) = &variable.pattern {
            self.state = pattern.step(self.state, value);
        }
        self.sum += i128::from(value);
        Ok(())
    }

    /// Ends a stretch along the last axis.
    pub fn end_line(&mut self) -> Result<(), Fault> {
        let Variable { name, span, pattern, dims, .. } = self.variable;
        (self.in_line, self.lines) = (Seen::default(), self.lines + 1);
        let state = std::mem::take(&mut self.state);
        let Some(pattern) = pattern.as_ref().filter(|it| !it.can_finish(state, 0)) else {
            return Ok(());
        };
        let which =
            if dims.len() > 1 { format!("string {} of ", self.lines) } else { String::new() };
        Err(Fault::new(span, format!("{which}`{name}` does not match \"{}\"", pattern.source)))
    }

    pub fn finish(&self, test: &Test) -> Result<(), Fault> {
        let Variable { name, span, total, sum, .. } = self.variable;
        if let Some(total) = total.filter(|total| self.sum > *total) {
            return Err(Fault::new(span, format!("`{name}` totals {}, over {total}", self.sum)));
        }
        let Some(sum) = sum else { return Ok(()) };
        let wanted = sum.eval(test, 0)?;
        if wanted == self.sum {
            return Ok(());
        }
        let show =
            |sum: i128| i64::try_from(sum).map_or(sum.to_string(), |it| self.variable.show(it));
        let message = format!("`{name}` sums to {}, not {}", show(self.sum), show(wanted));
        Err(Fault::new(&sum.span, message))
    }
}

impl Spec {
    /// Checks everything that the spec says of an input.
    pub fn check(&self, input: &Input) -> Result<(), Fault> {
        self.check_test_count(input.tests.len() as i128)?;
        let mut totals = Vec::new();
        for test in &input.tests {
            self.check_values(test)?;
            self.check_whole_test(test, &mut totals)?;
        }
        Ok(())
    }

    /// Checks the lengths, ranges, modifiers and edges of one test.
    pub fn check_values(&self, test: &Test) -> Result<(), Fault> {
        self.blocks.iter().try_for_each(|block| self.check_block(block, test))
    }

    pub(super) fn check_test_count(&self, count: i128) -> Result<(), Fault> {
        let (low, high, span) = self
            .tests
            .as_ref()
            .map_or((1, 1, 0..0), |tests| (tests.low, tests.high, tests.span.clone()));
        if (low.into()..=high.into()).contains(&count) {
            return Ok(());
        }
        Err(Fault::new(&span, format!("the number of tests is {count}, outside {low}..{high}")))
    }

    /// Checks the `where` lines, and adds the test to the running `totals`.
    pub(super) fn check_whole_test(
        &self,
        test: &Test,
        totals: &mut Vec<i128>,
    ) -> Result<(), Fault> {
        let text = |span: &Range<usize>| &self.source()[span.clone()];
        if let Some(clause) = self.wheres.first_broken(test)? {
            let span = &clause.expr.span;
            let mut message = format!("`{}` does not hold", text(span));
            if let Some(row) = clause.rows.and(clause.broken_row(test)?) {
                message += &format!(" in row {}", row + 1);
            }
            return Err(Fault::new(span, message));
        }
        let limits = self.tests.as_ref().map_or(&[][..], |tests| &tests.totals);
        totals.resize(limits.len(), 0);
        for ((term, limit), total) in limits.iter().zip(totals) {
            *total = total.saturating_add(term.eval(test, 0)?);
            if *total > *limit {
                let message = format!("`{}` totals {total}, over {limit}", text(&term.span));
                return Err(Fault::new(&term.span, message));
            }
        }
        Ok(())
    }

    fn check_variable(&self, index: usize, test: &Test) -> Result<(), Fault> {
        let (variable, values) = (&self.variables[index], &test.values[index]);
        let broken = |message: String| Err(Fault::new(&variable.span, message));
        let wanted = variable.element_count(test)?;
        if wanted != values.len() {
            return broken(format!(
                "`{}` has {} values, not {wanted}",
                variable.name,
                values.len()
            ));
        }
        if variable.hidden && values.iter().any(|length| *length < 0) {
            return broken("a length is at least 0".to_owned());
        }
        if variable.structure == Structure::Depths {
            let mut settled = values.clone();
            binary::settle(&mut settled);
            return if settled == *values { Ok(()) } else { broken("this is no tree".to_owned()) };
        }
        let (mut check, mut ranges) = (ValueCheck::new(variable), self.ranges(index));
        let mut take = |check: &mut ValueCheck, line: Range<usize>| {
            line.into_iter().try_for_each(|at| match ranges.at(test, at) {
                Some(Values::NONE) => check.push_among(values[at], variable.values(test, at)?),
                Some(allowed) => check.push_among(values[at], allowed),
                None => Ok(()),
            })
        };
        if variable.pattern.is_none() && !variable.row_order.applies() {
            take(&mut check, 0..values.len())?;
        } else {
            for line in self.lines(index, test)? {
                take(&mut check, line)?;
                check.end_line()?;
            }
        }
        check.finish(test)
    }

    /// The rows of a block, as far as `distinct rows` covers them. An array's length comes first.
    fn covered_rows(&self, block: &Block, test: &Test) -> Result<Vec<Vec<i64>>, Fault> {
        let mut rows = Vec::new();
        for &index in &block.distinct_rows {
            let values = &test.values[index];
            let lines = match block.form {
                Form::Record(_) if !block.arrays.contains(&index) => {
                    (0..values.len()).map(|row| row..row + 1).collect()
                }
                _ => self.lines(index, test)?,
            };
            rows.resize(lines.len(), Vec::new());
            for (row, line) in rows.iter_mut().zip(lines) {
                row.push(line.len() as i64);
                row.extend_from_slice(&values[line]);
            }
        }
        Ok(rows)
    }

    /// The first row that breaks `distinct rows`, and the earlier one that it repeats.
    pub fn repeated_row(
        &self,
        block: &Block,
        test: &Test,
    ) -> Result<Option<(usize, usize)>, Fault> {
        let mut rows: Vec<_> = self.covered_rows(block, test)?.into_iter().zip(0..).collect();
        rows.sort_unstable();
        let repeats = rows.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        Ok(repeats.map(|pair| (pair[1].1, pair[0].1)).min())
    }

    pub(super) fn check_distinct_rows(&self, block: &Block, test: &Test) -> Result<(), Fault> {
        let Some(&first) = block.distinct_rows.first() else { return Ok(()) };
        let Some((later, earlier)) = self.repeated_row(block, test)? else { return Ok(()) };
        let message =
            format!("row {} repeats row {}, but rows must be distinct", later + 1, earlier + 1);
        Err(Fault::new(&self.variables[first].span, message))
    }

    /// Checks the lengths, ranges, modifiers and edges of one block.
    pub fn check_block(&self, block: &Block, test: &Test) -> Result<(), Fault> {
        block.variables.clone().try_for_each(|index| self.check_variable(index, test))?;
        self.check_distinct_rows(block, test)?;
        let Some(graph) = block.graph() else { return Ok(()) };
        let mut edges = EdgeCheck::new(graph, test)?;
        let mut ends = test.values[graph.from].iter().zip(&test.values[graph.from + 1]);
        ends.try_for_each(|(from, to)| edges.push(*from, *to))?;
        edges.finish()
    }
}
