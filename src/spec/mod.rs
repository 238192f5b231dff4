//! `input.spec`: the description of a problem's input, and typed inputs that follow it.

mod call;
mod coverage;
mod cursor;
mod expr;
mod interval;
mod model;
mod parse;
mod parse_call;
mod parse_dims;
mod parse_domain;
mod parse_expr;
mod pasted;
mod print;
mod read;
mod reader;
mod rules;
mod scanner;
mod signature;
#[cfg(test)]
mod tests;
mod values;

use std::ops::Range;
use std::sync::Arc;

pub use coverage::Coverage;
pub use expr::{Clause, Expr, Fault, Fold, List, Node, Operator};
pub use interval::Interval;
pub use model::{Block, Dim, Domain, Form, Graph, Kind, Tests, Variable};
pub use print::Grid;
pub use rules::Components;
pub use signature::{Argument, Call, CallOutput, Operation, Type};
pub use values::Values;

use crate::diagnostic::Diagnostic;

/// A parsed description. Variables are numbered in order, and each refers only to earlier ones.
#[derive(Debug, Clone)]
pub struct Spec {
    pub tests: Option<Tests>,
    pub variables: Vec<Variable>,
    pub blocks: Vec<Block>,
    /// The `where` lines. Its source is the whole spec.
    pub wheres: Condition,
    /// What the user probably meant otherwise.
    pub warnings: Vec<Diagnostic>,
    /// The texts of the `// unread:` comments: promises of the statement that the spec lacks.
    pub unread: Vec<String>,
    call: Option<(Call, Vec<call::Passed>)>,
}

/// The values of one whole input.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Input {
    pub tests: Vec<Test>,
}

/// One test: each variable's values, row after row. A character is its ASCII code.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Test {
    pub values: Vec<Vec<i64>>,
}

/// A condition on inputs, as in `where`, `--where` and `small`.
#[derive(Debug, Clone)]
pub struct Condition {
    source: Arc<Source>,
    /// The parts that `and` joins, in order, so that an earlier one can guard a later one.
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
struct Source {
    origin: String,
    text: String,
}

impl Source {
    fn error(&self, span: &Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(&self.origin, &self.text, span.clone(), "")
    }
}

impl Spec {
    pub fn source(&self) -> &str {
        self.wheres.source()
    }

    pub fn call(&self) -> Option<&Call> {
        self.call.as_ref().map(|(call, _)| call)
    }

    /// A test with no values yet.
    pub fn blank_test(&self) -> Test {
        Test { values: vec![Vec::new(); self.variables.len()] }
    }

    /// The arrays whose rows take their lengths from this variable.
    pub fn ragged_on(&self, lengths: usize) -> impl Iterator<Item = usize> {
        let is_ragged = move |dims: &[Dim]| matches!(dims, [_, Dim::Ragged(on)] if *on == lengths);
        (lengths..self.variables.len()).filter(move |index| is_ragged(&self.variables[*index].dims))
    }

    /// Shows a fault at its place in the spec.
    pub fn explain(&self, fault: Fault) -> Diagnostic {
        self.wheres.explain(fault)
    }

    /// The array elements, plus the distance of each wide lone scalar from its simplest value.
    pub fn size(&self, input: &Input) -> u64 {
        let sizes = input.tests.iter().flat_map(|test| {
            self.blocks.iter().map(move |block| self.block_size(block, test).unwrap_or(0))
        });
        sizes.fold(0, u64::saturating_add)
    }

    fn block_size(&self, block: &Block, test: &Test) -> Option<u64> {
        let variable = &self.variables[block.variables.start];
        let values = &test.values[block.variables.start];
        if variable.counts_distance() {
            return Some(variable.values(test, 0).ok()?.distance(*values.first()?));
        }
        variable.counts_elements().then_some(values.len() as u64)
    }
}

impl Condition {
    pub fn source(&self) -> &str {
        &self.source.text
    }

    /// Whether it holds for every test of `input`.
    pub fn holds(&self, input: &Input) -> Result<bool, Diagnostic> {
        for test in &input.tests {
            if self.first_broken(test).map_err(|fault| self.explain(fault))?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn first_broken(&self, test: &Test) -> Result<Option<&Clause>, Fault> {
        for clause in &self.clauses {
            if !clause.holds(test)? {
                return Ok(Some(clause));
            }
        }
        Ok(None)
    }

    /// Shows a fault at its place in the condition's text.
    pub fn explain(&self, fault: Fault) -> Diagnostic {
        self.source.error(&fault.span, fault.message)
    }
}
