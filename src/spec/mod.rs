//! `input.spec`: the description of a problem's input, and typed inputs that follow it.

mod arguments;
mod automaton;
pub mod binary;
mod block;
mod coverage;
mod edge_rules;
mod eval;
mod expr;
mod interval;
mod memo;
mod model;
mod nodes;
mod packed;
mod parents;
mod parse;
mod print;
mod read;
mod results;
mod rules;
mod signature;
mod spelling;
#[cfg(test)]
mod tests;
mod values;

use std::ops::Range;
use std::sync::Arc;

pub use automaton::Automaton;
pub use block::{Block, Form, Graph, Kind};
pub use coverage::Coverage;
pub use edge_rules::Components;
pub use eval::{Evaluator, Fault};
pub use expr::{Clause, Expr, Fold, List, Node, Operator, Quantifier};
pub use interval::Interval;
pub use model::{Dim, Domain, OrderRule, Structure, Tests, Variable};
pub use nodes::{FieldKind, NodeClass};
pub use print::Grid;
pub use results::{FLAWED, Promise, is_wrapped, usual_form};
pub use signature::{Argument, Call, CallOutput, Operation, Type};
pub use spelling::Spelling;
pub use values::{Ranges, Values};

use crate::diagnostic::Diagnostic;

/// A parsed description. Variables are numbered in order, and each refers only to earlier ones.
#[derive(Debug, Clone)]
pub struct Spec {
    pub tests: Option<Tests>,
    pub variables: Vec<Variable>,
    pub blocks: Vec<Block>,
    /// The `where` lines. Its source is the whole spec.
    pub wheres: Condition,
    /// The `where` lines about a function's result.
    pub promise: Option<Promise>,
    /// What the user probably meant otherwise.
    pub warnings: Vec<Diagnostic>,
    /// The texts of the `// unread:` comments: promises of the statement that the spec lacks.
    pub unread: Vec<String>,
    call: Option<(Call, Vec<arguments::Passed>)>,
}

/// The values of one whole input.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Input {
    pub tests: Vec<Test>,
}

/// One test: each variable's values, row after row. See [`Spelling`] for what is no integer.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Test {
    pub values: Vec<Vec<i64>>,
}

/// A condition on inputs, as in `where`, `--where` and `small`.
#[derive(Debug, Clone)]
pub struct Condition {
    source: Arc<SpecText>,
    /// The parts that `and` joins, in order, so that an earlier one can guard a later one.
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
struct SpecText {
    origin: String,
    text: String,
}

impl SpecText {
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
        let is_ragged = move |dims: &[Dim]| dims.iter().any(|dim| dim.ragged() == Some(lengths));
        (lengths..self.variables.len()).filter(move |index| is_ragged(&self.variables[*index].dims))
    }

    /// Shows a fault at its place in the spec.
    pub fn explain(&self, fault: Fault) -> Diagnostic {
        self.wheres.explain(fault)
    }

    /// The array elements, plus the distance of each wide lone scalar from its simplest value.
    pub fn size(&self, input: &Input) -> u64 {
        let sizes = input.tests.iter().flat_map(|test| {
            self.variables.iter().zip(&test.values).map(move |(variable, values)| {
                match values.first().filter(|_| variable.counts_distance()) {
                    Some(value) => variable.values(test, 0).map_or(0, |all| all.distance(*value)),
                    None if variable.adds_size => values.len() as u64,
                    None => 0,
                }
            })
        });
        sizes.fold(0, u64::saturating_add)
    }

    /// Where each stretch along an array's last axis lies, less those in rows of another kind.
    pub fn lines(&self, index: usize, test: &Test) -> Result<Vec<Range<usize>>, Fault> {
        let (variable, mut lines, mut row) = (&self.variables[index], Vec::new(), 0);
        let block = &self.blocks[variable.block];
        let has_gaps = block.is_in_kind(index) && variable.dims.len() == 2;
        variable.each_row(test, |line| {
            lines.extend((!has_gaps || block.columns(test, row).contains(&index)).then_some(line));
            row += 1;
        })?;
        Ok(lines)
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
