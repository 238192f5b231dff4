//! The blocks of text that hold a spec's variables: fields, records and rows of several kinds.

use std::ops::Range;

use super::{Expr, Fault, Interval, Test};

/// Variables that are printed together.
#[derive(Debug, Clone)]
pub struct Block {
    pub variables: Range<usize>,
    pub form: Form,
    /// False where the next block goes on along the same line.
    pub ends_line: bool,
    /// The columns that hold an array or a string in each row.
    pub arrays: Vec<usize>,
    /// The variables in which no two rows agree, taken together; or none.
    pub distinct_rows: Vec<usize>,
}

#[derive(Debug, Clone)]
pub enum Form {
    /// One scalar or array.
    Field,
    Record(Option<Box<Graph>>),
    /// The first variable holds each row's kind. A column is 0 in the rows of other kinds.
    Either(Vec<Kind>),
}

#[derive(Debug, Clone)]
pub struct Kind {
    pub word: String,
    /// What stands for it in values and expressions.
    pub code: i64,
    pub columns: Range<usize>,
    /// When it may stand, as far as the earlier rows decide that.
    pub guards: Vec<Expr>,
}

/// The edges held by the record columns `from` and `from + 1`.
#[derive(Debug, Clone)]
pub struct Graph {
    pub from: usize,
    pub vertices: Expr,
    pub base: i64,
    pub tree: bool,
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub span: Range<usize>,
}

impl Block {
    pub fn graph(&self) -> Option<&Graph> {
        match &self.form {
            Form::Record(graph) => graph.as_deref(),
            Form::Field | Form::Either(_) => None,
        }
    }

    /// The columns that have a value in this row of a record or an `either`, less the kind.
    pub fn columns(&self, test: &Test, row: usize) -> Range<usize> {
        self.kind(test, row).map_or(self.variables.clone(), |kind| kind.columns.clone())
    }

    pub fn kind(&self, test: &Test, row: usize) -> Option<&Kind> {
        let Form::Either(kinds) = &self.form else { return None };
        let code = test.values[self.variables.start].get(row)?;
        kinds.iter().find(|kind| kind.code == *code)
    }

    /// Whether the variable belongs to one kind of an `either`.
    pub fn is_in_kind(&self, variable: usize) -> bool {
        matches!(self.form, Form::Either(_)) && variable != self.variables.start
    }

    /// Whether it does, and has a 0 in each row of another kind. An array is just empty there.
    pub fn is_kind_column(&self, variable: usize) -> bool {
        self.is_in_kind(variable) && !self.arrays.contains(&variable)
    }

    /// Whether the variable has a value at this position: only an `either` has gaps.
    pub fn uses(&self, variable: usize, test: &Test, row: usize) -> bool {
        !self.is_kind_column(variable) || self.columns(test, row).contains(&variable)
    }
}

impl Graph {
    pub fn holds(&self, variable: usize) -> bool {
        (self.from..self.from + 2).contains(&variable)
    }

    /// Whether an edge cannot be changed without a look at the others.
    pub fn ties_edges(&self) -> bool {
        self.simple || self.connected || self.acyclic
    }

    pub fn vertex_count(&self, test: &Test) -> Result<u64, Fault> {
        let count = self.vertices.eval(test, 0)?;
        i64::try_from(count).ok().and_then(|count| u64::try_from(count).ok()).ok_or_else(|| {
            Fault::new(&self.vertices.span, format!("a graph cannot have {count} vertices"))
        })
    }

    /// The number of different edges among `vertices`.
    pub fn slots(&self, vertices: u64) -> u128 {
        let vertices = u128::from(vertices);
        let ordered = vertices * vertices.saturating_sub(1);
        let loops = if self.simple { 0 } else { vertices };
        loops + if self.directed { ordered } else { ordered / 2 }
    }

    /// The numbers of edges that it can have on `vertices`.
    pub fn edge_counts(&self, vertices: u64) -> Interval {
        let spanning = i128::from(vertices) - 1;
        let slots = self.slots(vertices) as i128;
        let most = match (self.acyclic, self.directed) {
            (true, false) => spanning.max(0),
            (true, true) if self.simple || vertices < 2 => i128::from(vertices) * spanning / 2,
            _ if self.simple || slots == 0 => slots,
            _ => i128::MAX,
        };
        Interval {
            low: if self.connected { spanning.max(0) } else { 0 },
            high: if self.tree { spanning } else { most },
        }
    }
}
