//! What a spec declares: variables, with their axes, domains and modifiers.

use std::ops::Range;
use std::sync::Arc;

use super::{Automaton, Evaluator, Expr, Fault, Interval, Node, Spelling, Test, Values};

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
    /// How each axis is written.
    pub axes: Vec<AxisNotation>,
    pub domain: Domain,
    pub spelling: Spelling,
    /// Holds over all its values.
    pub order: OrderRule,
    /// Holds along each stretch of its last axis.
    pub row_order: OrderRule,
    pub sum: Option<Expr>,
    /// Of row lengths: the most that they add up to.
    pub total: Option<i128>,
    /// What each of its strings matches.
    pub pattern: Option<Arc<Automaton>>,
    pub structure: Structure,
    /// Whether its last two axes share a line.
    pub inline: bool,
    /// The index of its block.
    pub block: usize,
    /// A length written as a range, or a tree's shape: it has values like any variable, but is not printed.
    pub hidden: bool,
    pub sets_length: bool,
    /// Whether its elements count towards the size. Of plain columns, only the first does.
    pub adds_size: bool,
    /// Has more than ten values when the variables that it names are at their simplest.
    pub wide: bool,
    /// Holds every value that it can take in any input.
    pub hull: Interval,
}

#[derive(Debug, Clone, Default)]
pub struct AxisNotation {
    /// The `2` of `p[i in 2..n]`.
    pub first_index: Option<Expr>,
    /// The hidden variable that takes this axis's length when an input is read.
    pub unprinted: Option<usize>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct OrderRule {
    pub distinct: bool,
    pub sorted: bool,
    pub descending: bool,
}

/// What an array's last axis is to a function.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Structure {
    #[default]
    Array,
    Linked,
    /// A tree's values from left to right. The variable before it has their depths.
    Binary,
    Depths,
}

#[derive(Debug, Clone)]
pub enum Dim {
    Fixed(Expr),
    /// An inner axis, where this array gives each row its own length.
    Ragged(usize),
}

#[derive(Debug, Clone)]
pub enum Domain {
    /// Both ends are included. `written` is how the user would name each.
    Range { low: Box<Expr>, high: Box<Expr>, written: [String; 2] },
    /// Characters, simplest first.
    Class(Vec<i64>),
    /// Numbers or the codes of words, simplest first.
    Set(Vec<i64>),
    /// The codes of the kinds of an `either`.
    Kinds(Vec<i64>),
}

impl OrderRule {
    pub fn applies(self) -> bool {
        self.distinct || self.sorted
    }

    /// Sorts the values, if it asks for that.
    pub fn sort(self, values: &mut [i64]) {
        if self.sorted {
            values.sort_unstable();
        }
        if self.descending {
            values.reverse();
        }
    }
}

impl Domain {
    /// Its values, unless it is a range.
    pub fn listed(&self) -> Option<&[i64]> {
        match self {
            Self::Class(set) | Self::Set(set) | Self::Kinds(set) => Some(set),
            Self::Range { .. } => None,
        }
    }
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
            && !self.is_escaped()
    }

    /// Whether it may hold control characters. Then those, spaces and backslashes are written `\x0a`.
    pub fn is_escaped(&self) -> bool {
        self.is_text() && (self.hull.low < 32 || self.hull.high > 126)
    }

    pub fn has_modifier(&self) -> bool {
        self.order.applies() || self.sum.is_some()
    }

    pub fn counts_distance(&self) -> bool {
        self.is_scalar() && self.wide && !self.sets_length
    }

    /// Whether it is a range with one value, as the length of `row[n-i]` is.
    pub fn is_determined(&self) -> bool {
        matches!(&self.domain, Domain::Range { written: [low, high], .. } if low == high)
    }

    /// How many of its axes lie along one line.
    pub fn line_axes(&self) -> usize {
        1 + usize::from(self.inline)
    }

    /// Whether its bounds name its index, or another column of the same record.
    pub fn varies_by_row(&self) -> bool {
        self.bounds().any(Expr::varies_by_row)
    }

    pub fn bounds(&self) -> impl Iterator<Item = &Expr> {
        let bounds = match &self.domain {
            Domain::Range { low, high, .. } => Some([&**low, high]),
            _ => None,
        };
        bounds.into_iter().flatten()
    }

    /// Calls `visit` with each variable that its lengths, bounds or sum name.
    pub fn each_dependency(&self, visit: &mut impl FnMut(usize)) {
        self.dims.iter().for_each(|dim| dim.each_variable(visit));
        self.bounds().chain(&self.sum).for_each(|expr| expr.each_variable(visit));
    }

    /// The values that it may take at one position, given the earlier variables. For many
    /// positions, `Spec::ranges` is quicker.
    pub fn values(&self, test: &Test, position: usize) -> Result<Values<'_>, Fault> {
        self.values_from(test, position, &mut Evaluator::default())
    }

    pub fn values_from(
        &self,
        test: &Test,
        position: usize,
        evaluator: &mut Evaluator,
    ) -> Result<Values<'_>, Fault> {
        if self.varies_by_row() {
            evaluator.seek(&self.dims, position, test)?;
        }
        self.values_at(test, evaluator)
    }

    /// The values that it may take in the evaluator's row and column.
    pub fn values_at(&self, test: &Test, evaluator: &mut Evaluator) -> Result<Values<'_>, Fault> {
        match &self.domain {
            Domain::Class(set) | Domain::Set(set) | Domain::Kinds(set) => Ok(Values::Set(set)),
            Domain::Range { low, high, .. } => {
                Ok(Values::between(evaluator.eval(low, test)?, evaluator.eval(high, test)?))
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
        let text = self.spelling.text(value);
        if self.spelling.is_number() { text } else { format!("`{text}`") }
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
        dims.iter().try_fold(1_usize, |count, dim| match dim {
            Self::Ragged(lengths) => Ok(Self::sum(&test.values[*lengths])),
            Self::Fixed(_) => Ok(count.saturating_mul(dim.length(test, 0)?)),
        })
    }

    /// The elements in rows of these lengths.
    pub fn sum(lengths: &[i64]) -> usize {
        lengths.iter().fold(0, |sum, length| sum.saturating_add((*length).max(0) as usize))
    }

    /// The array that gives its lengths, if it is ragged.
    pub fn ragged(&self) -> Option<usize> {
        if let Self::Ragged(lengths) = self { Some(*lengths) } else { None }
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

/// An array that is being written, line by line.
pub struct ArrayLines<'a> {
    pub variable: &'a Variable,
    test: &'a Test,
    rest: &'a [i64],
    taken: usize,
}

impl<'a> ArrayLines<'a> {
    pub fn new(variable: &'a Variable, values: &'a [i64], test: &'a Test) -> Self {
        Self { variable, test, rest: values, taken: 0 }
    }

    /// The length of an axis in this row. Those of a valid input can be evaluated.
    pub fn length(&self, axis: usize, row: usize) -> usize {
        let row = if axis == 2 { self.taken } else { row };
        self.variable.dims[axis].length(self.test, row).unwrap_or(0)
    }

    /// The next stretch along the last axis. `row` is its place on the first.
    pub fn next(&mut self, row: usize) -> &'a [i64] {
        let length = self.skip(row);
        let line;
        (line, self.rest) = self.rest.split_at(length);
        line
    }

    /// Only the length of the next stretch, for values that are held elsewhere.
    pub fn skip(&mut self, row: usize) -> usize {
        let length = self.length(self.variable.dims.len() - 1, row);
        self.taken += 1;
        length
    }
}
