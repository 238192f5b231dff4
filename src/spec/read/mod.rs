//! Reading and validating inputs, and the rules for lengths that are not printed.

mod arrays;
mod pasted;
mod pasted_nodes;
mod reader;
mod scanner;

use std::cell::RefCell;
use std::io::BufRead;

use reader::{InputReader, Read};

use super::packed::PackedValues;
use super::{Block, Condition, Dim, Fault, Form, Input, Interval, Spec, Test, Variable};

impl Spec {
    /// Parses and validates an input.
    pub fn read(&self, mut reader: impl BufRead, origin: &str) -> Read<Input> {
        let mut tests = Vec::new();
        let kept = vec![true; self.variables.len()];
        InputReader::new(self, &mut reader, origin, kept).input(&mut |test| {
            tests.push(std::mem::replace(test, self.blank_test()));
            Ok(())
        })?;
        Ok(Input { tests })
    }

    /// Validates an input, storing only what expressions name; tells which conditions hold.
    pub fn validate(
        &self,
        reader: impl BufRead,
        origin: &str,
        conditions: &[&Condition],
    ) -> Read<Vec<bool>> {
        let stored = (self.needed(conditions), None);
        self.check_each(reader, origin, conditions, stored, &mut |_| Ok(()))
    }

    /// For each variable, whether validation needs its values.
    pub(super) fn needed(&self, conditions: &[&Condition]) -> Vec<bool> {
        let mut kept: Vec<_> = self.variables.iter().map(Variable::is_scalar).collect();
        let mut keep = |variable: usize| kept[variable] = true;
        self.variables.iter().for_each(|variable| variable.each_dependency(&mut keep));
        self.blocks.iter().flat_map(|block| &block.distinct_rows).for_each(|index| keep(*index));
        let clauses = conditions.iter().copied().chain([&self.wheres]).flat_map(|c| &c.clauses);
        let totals = self.tests.iter().flat_map(|tests| &tests.totals).map(|(term, _)| term);
        clauses.map(|clause| &clause.expr).chain(totals).for_each(|e| e.each_variable(&mut keep));
        kept
    }

    /// Validates an input, and shows `take` each test with the variables that are `kept`.
    pub(super) fn check_each(
        &self,
        mut reader: impl BufRead,
        origin: &str,
        conditions: &[&Condition],
        (kept, packed): (Vec<bool>, Option<&RefCell<Vec<PackedValues>>>),
        take: &mut dyn FnMut(&Test) -> Read<()>,
    ) -> Read<Vec<bool>> {
        let mut holding = vec![true; conditions.len()];
        let mut reader = InputReader::new(self, &mut reader, origin, kept);
        reader.packed = packed;
        reader.input(&mut |test| {
            for (condition, holds) in conditions.iter().zip(&mut holding).filter(|(_, h)| **h) {
                *holds = condition.first_broken(test).map_err(|f| condition.explain(f))?.is_none();
            }
            take(test)
        })?;
        Ok(holding)
    }

    /// Whether the block has rows of an unprinted count.
    fn is_uncounted(&self, block: &Block) -> bool {
        let variable = &self.variables[block.variables.start];
        let has_rows = !matches!(block.form, Form::Field)
            || (!variable.hidden && variable.dims.len() > variable.line_axes());
        has_rows && variable.axes[0].unprinted.is_some()
    }

    /// Whether the block has rows of an unprinted count, with more input to come after them.
    pub(super) fn ends_at_blank_line(&self, block: &Block) -> bool {
        (self.tests.is_some() || block.variables.end < self.variables.len())
            && self.is_uncounted(block)
    }

    fn may_have_blank_rows(&self, block: &Block) -> bool {
        let hulls: Vec<Interval> = self.variables.iter().map(|variable| variable.hull).collect();
        let may_be_empty = |dim: &Dim| dim.bounds(&hulls).low < 1;
        let mut printed = self.variables[block.variables.clone()].iter().filter(|it| !it.hidden);
        printed.all(|variable| {
            variable.holds_spaces() || variable.dims.iter().skip(1).any(may_be_empty)
        })
    }

    /// Refuses a spec whose text could not be read back.
    pub(super) fn check_readable(&self) -> Read<()> {
        for block in self.blocks.iter().filter(|block| self.is_uncounted(block)) {
            let variable = &self.variables[block.variables.start];
            let has_planes = variable.dims.len() > 1 + variable.line_axes();
            if self.may_have_blank_rows(block) && (self.ends_at_blank_line(block) || has_planes) {
                let message = "these rows can be blank, so their end cannot be told";
                let error = self.explain(Fault::new(&variable.span, message));
                return Err(error.hint("print their count: `n : 1..10`, then `rows[n][0..5]`"));
            }
        }
        Ok(())
    }
}
