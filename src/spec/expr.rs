//! Expressions, evaluated in checked 128-bit arithmetic. Truth is 1 and falsehood 0.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use super::{Dim, Test};

/// Something wrong with an input, and the place in the spec or condition that says so.
#[derive(Debug, Clone)]
pub struct Fault {
    pub span: Range<usize>,
    pub message: String,
}

#[derive(Debug, Clone)]
pub struct Expr {
    pub node: Node,
    pub span: Range<usize>,
    /// The nodes that one evaluation can visit. The parser bounds it, and so the recursion.
    weight: usize,
}

#[derive(Debug, Clone)]
pub enum Node {
    Number(i128),
    Scalar(usize),
    /// A record's column, in the row at hand.
    Cell(usize),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Fold(Fold, List),
    Count(List, Box<Expr>),
    /// Compares two lists in dictionary order.
    Order(Operator, List, List),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fold {
    /// The one element of a fully indexed array.
    Only,
    Sum,
    Min,
    Max,
    Length,
}

#[derive(Debug, Clone)]
pub enum List {
    /// The elements of an array that lie under the given leading indices.
    Slice {
        variable: usize,
        dims: Arc<[Dim]>,
        indices: Vec<Expr>,
    },
    Tuple(Vec<Expr>),
}

/// One part of a condition.
#[derive(Debug, Clone)]
pub struct Clause {
    pub expr: Expr,
    /// A column that it names bare, so that it must hold in each row of that record.
    pub rows: Option<usize>,
}

impl Fault {
    pub fn new(span: &Range<usize>, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into() }
    }
}

impl Clause {
    pub fn holds(&self, test: &Test) -> Result<bool, Fault> {
        for row in 0..self.row_count(test) {
            if self.expr.eval(test, row)? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn row_count(&self, test: &Test) -> usize {
        self.rows.map_or(1, |column| test.values[column].len())
    }
}

impl Operator {
    pub fn compares(self) -> bool {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }

    pub(super) fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
            _ => order.is_ne(),
        }
    }

    pub(super) fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div_euclid(b),
            Self::Remainder => a.checked_rem_euclid(b),
            Self::Power => a.checked_pow(u32::try_from(b).ok()?),
            Self::And => Some((a != 0 && b != 0).into()),
            Self::Or => Some((a != 0 || b != 0).into()),
            _ => Some(self.accepts(a.cmp(&b)).into()),
        }
    }
}

impl Expr {
    pub fn new(node: Node, span: Range<usize>) -> Self {
        let mut weight = 1_usize;
        node.each_child(&mut |child| weight = weight.saturating_add(child.weight));
        Self { node, span, weight }
    }

    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let span = left.span.start.min(right.span.start)..left.span.end.max(right.span.end);
        Self::new(Node::Binary(operator, Box::new(left), Box::new(right)), span)
    }

    /// `self + amount`, at the same place.
    pub fn plus(self, amount: i128) -> Self {
        let amount = Self::new(Node::Number(amount), self.span.clone());
        Self::binary(Operator::Add, self, amount)
    }

    pub(super) fn weight(&self) -> usize {
        self.weight
    }

    #[inline]
    pub fn eval(&self, test: &Test, row: usize) -> Result<i128, Fault> {
        match self.node {
            Node::Number(number) => Ok(number),
            Node::Scalar(variable) if !test.values[variable].is_empty() => {
                Ok(test.values[variable][0].into())
            }
            _ => self.eval_compound(test, row),
        }
    }

    fn eval_compound(&self, test: &Test, row: usize) -> Result<i128, Fault> {
        let fault = |message: &str| Fault::new(&self.span, message);
        match &self.node {
            Node::Number(number) => Ok(*number),
            Node::Scalar(variable) | Node::Cell(variable) => {
                let value = test.values[*variable].get(row);
                value.map(|value| (*value).into()).ok_or_else(|| fault("this has no value yet"))
            }
            Node::Not(inner) => Ok((inner.eval(test, row)? == 0).into()),
            Node::Binary(operator, left, right) => match (operator, left.eval(test, row)?) {
                (Operator::And, 0) => Ok(0),
                (Operator::Or, 1) => Ok(1),
                (_, left) => {
                    let right = right.eval(test, row)?;
                    operator.apply(left, right).ok_or_else(|| match right {
                        0 => fault("this divides by zero"),
                        _ => fault("the result is not an integer of at most 128 bits"),
                    })
                }
            },
            Node::Fold(fold, list) => {
                let items = list.items(test, row)?;
                if *fold == Fold::Length {
                    return Ok(items.len() as i128);
                }
                let mut result = (*fold == Fold::Sum).then_some(0_i128);
                for index in 0..items.len() {
                    let item = items.get(index, test, row)?;
                    result = Some(match (fold, result) {
                        (Fold::Sum, Some(sum)) => sum.saturating_add(item),
                        (Fold::Min, Some(least)) => least.min(item),
                        (Fold::Max, Some(most)) => most.max(item),
                        _ => item,
                    });
                }
                result.ok_or_else(|| fault("an empty array has no least or greatest element"))
            }
            Node::Count(list, wanted) => {
                let (items, wanted) = (list.items(test, row)?, wanted.eval(test, row)?);
                (0..items.len()).try_fold(0, |count, index| {
                    Ok(count + i128::from(items.get(index, test, row)? == wanted))
                })
            }
            Node::Order(operator, left, right) => {
                let (left, right) = (left.items(test, row)?, right.items(test, row)?);
                for index in 0..left.len().min(right.len()) {
                    let order = left.get(index, test, row)?.cmp(&right.get(index, test, row)?);
                    if order.is_ne() {
                        return Ok(operator.accepts(order).into());
                    }
                }
                Ok(operator.accepts(left.len().cmp(&right.len())).into())
            }
        }
    }

    /// Calls `visit` with this expression and everything in it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.node.each_child(&mut |child| child.walk(visit));
    }

    pub fn each_variable(&self, visit: &mut impl FnMut(usize)) {
        self.walk(&mut |expr| {
            if let Node::Scalar(variable) | Node::Cell(variable) = expr.node {
                visit(variable);
            }
            for list in expr.node.lists() {
                if let List::Slice { variable, dims, .. } = list {
                    visit(*variable);
                    if let [_, Dim::Ragged(lengths)] = dims[..] {
                        visit(lengths);
                    }
                }
            }
        });
    }

    /// The variables that it names, each once, in order of declaration.
    pub fn variables(&self) -> Vec<usize> {
        let mut variables = Vec::new();
        self.each_variable(&mut |variable| variables.push(variable));
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// The last column that it names bare.
    pub fn row_variable(&self) -> Option<usize> {
        let mut found = None;
        self.walk(&mut |expr| {
            if let Node::Cell(variable) = expr.node {
                found = found.max(Some(variable));
            }
        });
        found
    }

    pub(super) fn is_condition(&self) -> bool {
        match self.node {
            Node::Binary(operator, ..) => {
                operator.compares() || matches!(operator, Operator::And | Operator::Or)
            }
            Node::Not(_) | Node::Order(..) => true,
            _ => false,
        }
    }
}

impl Node {
    pub fn lists(&self) -> impl Iterator<Item = &List> {
        let lists = match self {
            Self::Fold(_, list) | Self::Count(list, _) => [Some(list), None],
            Self::Order(_, left, right) => [Some(left), Some(right)],
            _ => [None, None],
        };
        lists.into_iter().flatten()
    }

    fn each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Self::Binary(_, left, right) => [left, right].into_iter().for_each(|side| visit(side)),
            Self::Not(inner) | Self::Count(_, inner) => visit(inner),
            _ => {}
        }
        for list in self.lists() {
            match list {
                List::Tuple(items) => items.iter().for_each(&mut *visit),
                List::Slice { dims, indices, .. } => {
                    indices.iter().for_each(&mut *visit);
                    for dim in dims.iter() {
                        if let Dim::Fixed(length) = dim {
                            visit(length);
                        }
                    }
                }
            }
        }
    }
}

/// A list with its indices resolved.
enum Items<'a> {
    Stored(&'a [i64]),
    Written(&'a [Expr]),
}

impl Items<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Stored(values) => values.len(),
            Self::Written(items) => items.len(),
        }
    }

    fn get(&self, index: usize, test: &Test, row: usize) -> Result<i128, Fault> {
        match self {
            Self::Stored(values) => Ok(values[index].into()),
            Self::Written(items) => items[index].eval(test, row),
        }
    }
}

impl List {
    fn items<'a>(&'a self, test: &'a Test, row: usize) -> Result<Items<'a>, Fault> {
        Ok(match self {
            Self::Tuple(items) => Items::Written(items),
            Self::Slice { variable, .. } => {
                let stretch = self.stretch(test, row)?;
                Items::Stored(test.values[*variable].get(stretch).unwrap_or_default())
            }
        })
    }

    /// Where a slice lies among its variable's values.
    pub fn stretch(&self, test: &Test, row: usize) -> Result<Range<usize>, Fault> {
        let Self::Slice { variable, dims, indices } = self else { return Ok(0..0) };
        let (mut stretch, mut outer) = (0..test.values[*variable].len(), 0);
        for (axis, (index, dim)) in indices.iter().zip(dims.iter()).enumerate() {
            let (value, length) = (index.eval(test, row)?, dim.length(test, outer)?);
            let Some(position) = usize::try_from(value).ok().filter(|at| *at < length) else {
                let message = format!(
                    "index {value} is outside a length of {length}; indices start at 0, \
                     and a test of the length can come first, joined by `and` or `or`"
                );
                return Err(Fault::new(&index.span, message));
            };
            let (skipped, width) = match &dims[axis + 1..] {
                [] => (position, 1),
                [ragged @ Dim::Ragged(lengths)] => {
                    let before = test.values[*lengths].iter().take(position);
                    let skipped = before.fold(0, |sum: usize, n| sum.saturating_add(*n as usize));
                    (skipped, ragged.length(test, position)?)
                }
                inner => {
                    let width = Dim::element_count(inner, test)?;
                    (position.saturating_mul(width), width)
                }
            };
            let start = stretch.start.saturating_add(skipped);
            (stretch, outer) = (start..start.saturating_add(width), position);
        }
        Ok(stretch)
    }
}
