//! Reading and validating inputs, and the rules for lengths that are not printed.

use std::io::BufRead;

use super::reader::{Read, Reader};
use super::{Block, Condition, Dim, Fault, Form, Input, Spec, Variable};

impl Spec {
    /// Parses and validates an input.
    pub fn read(&self, mut reader: impl BufRead, origin: &str) -> Read<Input> {
        let mut tests = Vec::new();
        let kept = vec![true; self.variables.len()];
        Reader::new(self, &mut reader, origin, kept).input(&mut |test| {
            tests.push(std::mem::replace(test, self.blank_test()));
            Ok(())
        })?;
        Ok(Input { tests })
    }

    /// Validates an input, storing only what expressions name; tells which conditions hold.
    pub fn validate(
        &self,
        mut reader: impl BufRead,
        origin: &str,
        conditions: &[&Condition],
    ) -> Read<Vec<bool>> {
        let mut kept: Vec<_> = self.variables.iter().map(Variable::is_scalar).collect();
        let mut keep = |variable: usize| kept[variable] = true;
        self.variables.iter().for_each(|variable| variable.each_dependency(&mut keep));
        let clauses = conditions.iter().copied().chain([&self.wheres]).flat_map(|c| &c.clauses);
        let totals = self.tests.iter().flat_map(|tests| &tests.totals).map(|(term, _)| term);
        clauses.map(|clause| &clause.expr).chain(totals).for_each(|e| e.each_variable(&mut keep));
        let mut holding = vec![true; conditions.len()];
        Reader::new(self, &mut reader, origin, kept).input(&mut |test| {
            for (condition, holds) in conditions.iter().zip(&mut holding).filter(|(_, h)| **h) {
                *holds = condition.first_broken(test).map_err(|f| condition.explain(f))?.is_none();
            }
            Ok(())
        })?;
        Ok(holding)
    }

    /// The variable that holds this length, if the length is not printed.
    pub(super) fn unprinted(&self, dim: &Dim) -> Option<usize> {
        dim.variable().filter(|length| {
            let next = self.variables[*length..].iter().find(|variable| !variable.hidden);
            let is_own = |owner: &Variable| owner.dims.iter().any(|own| std::ptr::eq(own, dim));
            self.variables[*length].hidden && next.is_some_and(is_own)
        })
    }

    /// Whether the block has rows of an unprinted count, with more input to come after them.
    pub(super) fn ends_at_blank_line(&self, block: &Block) -> bool {
        let variable = &self.variables[block.variables.start];
        (self.tests.is_some() || block.variables.end < self.variables.len())
            && variable.dims.len() > usize::from(matches!(block.form, Form::Field))
            && self.unprinted(&variable.dims[0]).is_some()
    }

    pub(super) fn may_have_empty_rows(&self, variable: &Variable) -> bool {
        let hulls: Vec<_> = self.variables.iter().map(|variable| variable.hull).collect();
        variable.dims.iter().skip(1).any(|dim| dim.bounds(&hulls).low < 1)
    }

    /// Refuses a spec whose text could not be read back.
    pub(super) fn check_readable(&self) -> Read<()> {
        for block in &self.blocks {
            let variable = &self.variables[block.variables.start];
            let blank_rows = self.may_have_empty_rows(variable) || variable.holds_spaces();
            let uncounted = variable.dims.len() > 1 && self.unprinted(&variable.dims[0]).is_some();
            if uncounted
                && blank_rows
                && (self.ends_at_blank_line(block) || variable.dims.len() > 2)
            {
                let message = "these rows can be blank, so their end cannot be told";
                let error = self.explain(Fault::new(&variable.span, message));
                return Err(error.hint("print their count: `n : 1..10`, then `rows[n][0..5]`"));
            }
        }
        Ok(())
    }
}
