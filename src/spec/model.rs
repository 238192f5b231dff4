//! What a spec declares: variables, and the blocks of text that hold them.

use std::ops::Range;
use std::sync::Arc;

use super::{Expr, Fault, Interval, Node, Test, Values};

/// The `tests` line.
#[derive(Debug, Clone)]
pub struct Tests {
    pub low: u64,
    pub high: u64,
    pub span: Range<usize>,
    /// Expressions whose sum over all tests has a limit.
    pub totals: Vec<(Expr, i128)>,
}

/// A scalar, an array or a column of records.
#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    pub span: Range<usize>,
    pub dims: Arc<[Dim]>,
    pub domain: Domain,
    pub distinct: bool,
    pub sorted: bool,
    pub sum: Option<Expr>,
    /// The index of its block.
    pub block: usize,
    /// A length written as a range: it has values like any variable, but is not printed.
    pub hidden: bool,
    pub sets_length: bool,
    /// Has more than ten values when the variables that it names are at their simplest.
    pub wide: bool,
    /// Holds every value that it can take in any input.
    pub hull: Interval,
}

#[derive(Debug, Clone)]
pub enum Dim {
    Fixed(Expr),
    /// The second of two axes, where this array gives each row its own length.
    Ragged(usize),
}

#[derive(Debug, Clone)]
pub enum Domain {
    /// Both ends are included. `written` is how the user would name each.
    Range { low: Box<Expr>, high: Box<Expr>, written: [String; 2] },
    /// Characters, simplest first.
    Class(Vec<i64>),
    /// The codes of the kinds of an `either`.
    Kinds(Vec<i64>),
}

/// Variables that are printed together.
#[derive(Debug, Clone)]
pub struct Block {
    pub variables: Range<usize>,
    pub form: Form,
    /// False where the next block goes on along the same line.
    pub ends_line: bool,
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
    pub span: Range<usize>,
}

impl Variable {
    pub fn is_scalar(&self) -> bool {
        self.dims.is_empty()
    }

    pub fn is_text(&self) -> bool {
        matches!(self.domain, Domain::Class(_))
    }

    /// A string that may hold spaces takes its whole line, exactly.
    pub fn holds_spaces(&self) -> bool {
        matches!(&self.domain, Domain::Class(set) if set.contains(&b' '.into()))
    }

    pub fn has_modifier(&self) -> bool {
        self.distinct || self.sorted || self.sum.is_some()
    }

    pub fn counts_distance(&self) -> bool {
        self.is_scalar() && self.wide && !self.sets_length
    }

    pub fn counts_elements(&self) -> bool {
        !self.is_scalar() && !self.hidden
    }

    /// Whether its bounds name another column of the same record.
    pub fn varies_by_row(&self) -> bool {
        self.bounds().any(|bound| bound.row_variable().is_some())
    }

    pub fn bounds(&self) -> impl Iterator<Item = &Expr> {
        let bounds = match &self.domain {
            Domain::Range { low, high, .. } => Some([&**low, high]),
            Domain::Class(_) | Domain::Kinds(_) => None,
        };
        bounds.into_iter().flatten()
    }

    /// Calls `visit` with each variable that its lengths, bounds or sum name.
    pub fn each_dependency(&self, visit: &mut impl FnMut(usize)) {
        self.dims.iter().for_each(|dim| dim.each_variable(visit));
        self.bounds().chain(&self.sum).for_each(|expr| expr.each_variable(visit));
    }

    /// The values that it may take, given the earlier variables; `row` matters in a record.
    pub fn values(&self, test: &Test, row: usize) -> Result<Values<'_>, Fault> {
        match &self.domain {
            Domain::Class(set) | Domain::Kinds(set) => Ok(Values::Set(set)),
            Domain::Range { low, high, .. } => {
                Ok(Values::between(low.eval(test, row)?, high.eval(test, row)?))
            }
        }
    }

    /// The number of elements that its lengths call for.
    pub fn element_count(&self, test: &Test) -> Result<usize, Fault> {
        Dim::element_count(&self.dims, test)
    }

    /// Calls `visit` with each stretch of its values that lies along the last axis.
    pub fn each_row(&self, test: &Test, mut visit: impl FnMut(Range<usize>)) -> Result<(), Fault> {
        let Some((last, outer)) = self.dims.split_last() else {
            visit(0..1);
            return Ok(());
        };
        let mut start = 0;
        for row in 0..Dim::element_count(outer, test)? {
            let end = start + last.length(test, row)?;
            visit(start..end);
            start = end;
        }
        Ok(())
    }

    /// A value as the user would write it.
    pub fn show(&self, value: i64) -> String {
        match u8::try_from(value) {
            Ok(byte) if self.is_text() => format!("`{}`", crate::text::printable(&[byte])),
            _ => value.to_string(),
        }
    }
}

impl Dim {
    /// The length of this axis; `row` matters where it is ragged.
    pub fn length(&self, test: &Test, row: usize) -> Result<usize, Fault> {
        match self {
            Self::Ragged(lengths) => {
                Ok(test.values[*lengths].get(row).map_or(0, |length| (*length).max(0) as usize))
            }
            Self::Fixed(expr) => {
                let length = expr.eval(test, 0)?;
                usize::try_from(length)
                    .map_err(|_| Fault::new(&expr.span, format!("{length} cannot be a length")))
            }
        }
    }

    /// The elements of an array with these axes, or `usize::MAX` if there are more.
    pub fn element_count(dims: &[Self], test: &Test) -> Result<usize, Fault> {
        if let [_, last @ Self::Ragged(lengths)] = dims {
            return (0..test.values[*lengths].len())
                .try_fold(0_usize, |sum, row| Ok(sum.saturating_add(last.length(test, row)?)));
        }
        dims.iter().try_fold(1_usize, |count, dim| Ok(count.saturating_mul(dim.length(test, 0)?)))
    }

    /// The variable that alone gives this length, if one does.
    pub fn variable(&self) -> Option<usize> {
        match self {
            Self::Ragged(variable) | Self::Fixed(Expr { node: Node::Scalar(variable), .. }) => {
                Some(*variable)
            }
            Self::Fixed(_) => None,
        }
    }

    pub fn each_variable(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Fixed(expr) => expr.each_variable(visit),
            Self::Ragged(lengths) => visit(*lengths),
        }
    }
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

    /// Whether the variable is a column of an `either`, and so has gaps.
    pub fn is_kind_column(&self, variable: usize) -> bool {
        matches!(self.form, Form::Either(_)) && variable != self.variables.start
    }

    /// Whether the variable has a value at this position: only an `either` has gaps.
    pub fn uses(&self, variable: usize, test: &Test, row: usize) -> bool {
        variable == self.variables.start || self.columns(test, row).contains(&variable)
    }
}

impl Graph {
    pub fn holds(&self, variable: usize) -> bool {
        (self.from..self.from + 2).contains(&variable)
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
        let most = if self.simple || slots == 0 { slots } else { i128::MAX };
        Interval {
            low: if self.connected { spanning.max(0) } else { 0 },
            high: if self.tree { spanning } else { most },
        }
    }
}
