//! Evaluates expressions in checked 128-bit arithmetic.

use std::ops::{Range, RangeInclusive};

use super::expr::MAX_INDICES;
use super::memo::{FEW, Memo};
use super::{Clause, Dim, Expr, Fold, List, Node, Operator, Quantifier, Test};

/// Nested quantifiers could take hours on a large input.
const MAX_STEPS: u64 = 100_000_000;

/// Something wrong with an input, and the place in the spec or condition that says so.
#[derive(Debug, Clone)]
pub struct Fault {
    pub span: Range<usize>,
    pub message: String,
}

impl Fault {
    pub fn new(span: &Range<usize>, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into() }
    }
}

/// A place in one test, at which expressions are evaluated. It remembers costly results, so it
/// must be told of each value that changes.
#[derive(Default)]
pub struct Evaluator {
    pub row: usize,
    pub column: usize,
    pub indices: [i64; MAX_INDICES],
    /// The elements and indices that it has visited.
    pub steps: u64,
    memo: Option<Box<Memo>>,
}

impl Expr {
    #[inline]
    pub fn eval(&self, test: &Test, row: usize) -> Result<i128, Fault> {
        match self.node {
            Node::Number(number) => Ok(number),
            Node::Scalar(variable) if !test.values[variable].is_empty() => {
                Ok(test.values[variable][0].into())
            }
            _ => Evaluator { row, ..Evaluator::default() }.eval(self, test),
        }
    }
}

impl Clause {
    pub fn holds(&self, test: &Test) -> Result<bool, Fault> {
        Ok(self.broken_row(test)?.is_none())
    }

    /// The first row in which it does not hold; 0 if it is not about rows.
    pub fn broken_row(&self, test: &Test) -> Result<Option<usize>, Fault> {
        let mut evaluator = Evaluator::default();
        for row in 0..self.row_count(test) {
            evaluator.row = row;
            if evaluator.eval(&self.expr, test)? == 0 {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    pub fn row_count(&self, test: &Test) -> usize {
        self.rows.map_or(1, |column| test.values[column].len())
    }
}

/// A list with its indices resolved.
enum Resolved<'a> {
    Stored(&'a [i64]),
    Written(&'a [Expr]),
}

impl Resolved<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Stored(values) => values.len(),
            Self::Written(items) => items.len(),
        }
    }
}

impl Fold {
    /// Its value for no items, if it has one.
    fn of_none(self) -> Option<i128> {
        match self {
            Self::Sum | Self::Length | Self::Height | Self::Any => Some(0),
            Self::All => Some(1),
            Self::Only | Self::Min | Self::Max => None,
        }
    }

    fn join(self, so_far: Option<i128>, item: i128) -> i128 {
        match (self, so_far) {
            (Self::Sum, Some(sum)) => sum.saturating_add(item),
            (Self::Min | Self::All, Some(least)) => least.min(item),
            (Self::Max | Self::Any, Some(most)) => most.max(item),
            (Self::Height, Some(most)) => most.max(item + 1),
            _ => item,
        }
    }
}

impl Evaluator {
    #[inline]
    pub fn eval(&mut self, expr: &Expr, test: &Test) -> Result<i128, Fault> {
        let stored = |variable: usize, row: usize| {
            let value = test.values[variable].get(row).map(|value| (*value).into());
            value.ok_or_else(|| Fault::new(&expr.span, "this has no value yet"))
        };
        match expr.node {
            Node::Number(number) => Ok(number),
            Node::Scalar(variable) => stored(variable, 0),
            Node::Cell(variable) => stored(variable, self.row),
            Node::Position(axis, _) => Ok([self.row, self.column][axis] as i128),
            Node::Index(depth) => Ok(self.indices[depth].into()),
            _ => self.compound(expr, test),
        }
    }

    /// Notes that one value of a variable has changed.
    pub fn changed(&mut self, variable: usize, old: i64, new: i64) {
        if let Some(memo) = &mut self.memo {
            memo.changed(variable, old.into(), new.into());
        }
    }

    fn memo(&mut self) -> &mut Memo {
        self.memo.get_or_insert_default()
    }

    fn compound(&mut self, expr: &Expr, test: &Test) -> Result<i128, Fault> {
        match &expr.node {
            Node::Not(inner) => Ok((self.eval(inner, test)? == 0).into()),
            Node::Binary(operator, left, right) => match (operator, self.eval(left, test)?) {
                (Operator::And, 0) => Ok(0),
                (Operator::Or, 1) => Ok(1),
                (_, left) => {
                    let right = self.eval(right, test)?;
                    let why = match right {
                        0 => "this divides by zero",
                        _ => "the result is not an integer of at most 128 bits",
                    };
                    operator.apply(left, right).ok_or_else(|| Fault::new(&expr.span, why))
                }
            },
            _ if !expr.is_invariant() => self.aggregate(expr, test),
            _ => {
                if let Some(value) = self.memo.as_ref().and_then(|memo| memo.result(expr)) {
                    return Ok(value);
                }
                let before = self.steps;
                let value = self.aggregate(expr, test)?;
                if self.steps - before > FEW as u64 {
                    self.memo().remember(expr, value);
                }
                Ok(value)
            }
        }
    }

    fn aggregate(&mut self, expr: &Expr, test: &Test) -> Result<i128, Fault> {
        let empty = || Fault::new(&expr.span, "an empty array has no least or greatest element");
        match &expr.node {
            Node::Fold(fold, list) => self.fold(*fold, list, test)?.ok_or_else(empty),
            Node::Over(quantifier) => self.over(quantifier, &expr.span, test)?.ok_or_else(empty),
            Node::Count(list, wanted) => {
                let (items, wanted) = (self.items(list, test)?, self.eval(wanted, test)?);
                (0..items.len()).try_fold(0, |count, index| {
                    Ok(count + i128::from(self.item(&items, index, test)? == wanted))
                })
            }
            Node::Before(List::Slice { variable, .. }, code) => {
                let kinds = &test.values[*variable];
                let earlier = &kinds[..self.row.min(kinds.len())];
                Ok(match earlier.len() {
                    ..FEW => earlier.iter().filter(|kind| *kind == code).count() as i128,
                    _ => self.memo().count(*variable, *code, earlier),
                })
            }
            Node::Order(operator, left, right) => {
                let (left, right) = (self.items(left, test)?, self.items(right, test)?);
                for index in 0..left.len().min(right.len()) {
                    let order =
                        self.item(&left, index, test)?.cmp(&self.item(&right, index, test)?);
                    if order.is_ne() {
                        return Ok(operator.accepts(order).into());
                    }
                }
                Ok(operator.accepts(left.len().cmp(&right.len())).into())
            }
            node => {
                let mut all = Vec::new();
                for list in node.lists() {
                    let items = self.items(list, test)?;
                    for index in 0..items.len() {
                        all.push(self.item(&items, index, test)?);
                    }
                }
                all.sort_unstable();
                Ok(all.is_sorted_by(|a, b| a < b).into())
            }
        }
    }

    fn fold(&mut self, fold: Fold, list: &List, test: &Test) -> Result<Option<i128>, Fault> {
        let items = self.items(list, test)?;
        if fold == Fold::Length {
            return Ok(Some(items.len() as i128));
        }
        (0..items.len()).try_fold(fold.of_none(), |so_far, index| {
            Ok(Some(fold.join(so_far, self.item(&items, index, test)?)))
        })
    }

    /// The values that a quantifier's index takes.
    pub fn range(&mut self, over: &Quantifier, test: &Test) -> Result<RangeInclusive<i64>, Fault> {
        let mut end = |end: &Expr| {
            let value = i64::try_from(self.eval(end, test)?);
            value.map_err(|_| Fault::new(&end.span, "an index must fit in 64 bits"))
        };
        Ok(end(&over.low)?..=end(&over.high)?)
    }

    fn over(
        &mut self,
        over: &Quantifier,
        span: &Range<usize>,
        test: &Test,
    ) -> Result<Option<i128>, Fault> {
        // A length that is named inside a quantifier can have one of its own, at the same depth.
        let (mut result, outer) = (over.fold.of_none(), self.indices[over.depth]);
        for index in self.range(over, test)? {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                let message = format!(
                    "this takes over the limit of {MAX_STEPS} steps on one test; say it with \
                     modifiers such as `distinct rows`, or leave it to a `validator`"
                );
                return Err(Fault::new(span, message));
            }
            self.indices[over.depth] = index;
            result = Some(over.fold.join(result, self.eval(&over.body, test)?));
            if matches!((over.fold, result), (Fold::All, Some(0)) | (Fold::Any, Some(1))) {
                break;
            }
        }
        self.indices[over.depth] = outer;
        Ok(result)
    }

    fn items<'a>(&mut self, list: &'a List, test: &'a Test) -> Result<Resolved<'a>, Fault> {
        Ok(match list {
            List::Tuple(items) => Resolved::Written(items),
            List::Slice { variable, .. } => {
                let stretch = self.stretch(list, test)?;
                Resolved::Stored(test.values[*variable].get(stretch).unwrap_or_default())
            }
        })
    }

    #[inline]
    fn item(&mut self, items: &Resolved, index: usize, test: &Test) -> Result<i128, Fault> {
        self.steps += 1;
        match items {
            Resolved::Stored(values) => Ok(values[index].into()),
            Resolved::Written(items) => self.eval(&items[index], test),
        }
    }

    /// Where a slice lies among its variable's values.
    pub fn stretch(&mut self, list: &List, test: &Test) -> Result<Range<usize>, Fault> {
        let List::Slice { variable, dims, indices } = list else { return Ok(0..0) };
        if indices.is_empty() {
            return Ok(0..test.values[*variable].len());
        }
        let mut row = 0;
        for (index, dim) in indices.iter().zip(dims.iter()) {
            let (value, length) = (self.eval(index, test)?, self.length(dim, row, test)?);
            let Some(position) = usize::try_from(value).ok().filter(|at| *at < length) else {
                let message = format!(
                    "index {value} is outside a length of {length}, counting from 0; \
                     a test of the length can come first, joined by `and` or `or`"
                );
                return Err(Fault::new(&index.span, message));
            };
            row = self.start(dim, row, test)?.saturating_add(position);
        }
        dims[indices.len()..].iter().try_fold(row..row.saturating_add(1), |rows, dim| {
            Ok(self.start(dim, rows.start, test)?..self.start(dim, rows.end, test)?)
        })
    }

    /// As `Dim::length`, but a costly one is remembered.
    #[inline]
    fn length(&mut self, dim: &Dim, row: usize, test: &Test) -> Result<usize, Fault> {
        let Dim::Fixed(length) = dim else { return dim.length(test, row) };
        usize::try_from(self.eval(length, test)?).or_else(|_| dim.length(test, row))
    }

    /// How many items lie along this axis in all the rows before `row`.
    pub fn start(&mut self, dim: &Dim, row: usize, test: &Test) -> Result<usize, Fault> {
        let Dim::Ragged(variable) = *dim else {
            return Ok(if row == 0 { 0 } else { row.saturating_mul(self.length(dim, 0, test)?) });
        };
        let lengths = &test.values[variable];
        Ok(match row.min(lengths.len()) {
            row @ ..FEW => Dim::sum(&lengths[..row]),
            row => self.memo().starts(variable, lengths)[row],
        })
    }

    /// Moves to the row and column of the value at `position` in an array with these axes.
    pub fn seek(&mut self, dims: &[Dim], position: usize, test: &Test) -> Result<(), Fault> {
        self.row = position;
        for dim in dims.iter().skip(1).rev() {
            let row = match *dim {
                Dim::Fixed(_) => self.row / self.length(dim, 0, test)?.max(1),
                Dim::Ragged(variable) => {
                    let item = self.row;
                    let starts = self.memo().starts(variable, &test.values[variable]);
                    starts.partition_point(|start| *start <= item) - 1
                }
            };
            (self.row, self.column) = (row, self.row - self.start(dim, row, test)?);
        }
        Ok(())
    }
}
