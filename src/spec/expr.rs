//! The syntax tree of lengths, bounds and conditions. Truth is 1 and falsehood 0.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use super::Dim;

/// How deep `all`, `any`, `count` and `sum` may nest.
pub const MAX_INDICES: usize = 6;
/// The bit of `Expr::free` for the row at hand. The lower ones are for indices, by depth.
const ROW: u8 = 1 << MAX_INDICES;

#[derive(Debug, Clone)]
pub struct Expr {
    pub node: Node,
    pub span: Range<usize>,
    /// Its value is a real number times ten to this power.
    pub decimals: u32,
    /// Its number of nodes. The parser bounds it, and so the recursion.
    weight: usize,
    /// What it takes from its surroundings: the row at hand, and indices.
    free: u8,
}

#[derive(Debug, Clone)]
pub enum Node {
    Number(i128),
    Scalar(usize),
    /// A record's column, in the row at hand.
    Cell(usize),
    /// The position at hand, from 0, along the first or second axis, and a bound on its length.
    Position(usize, Box<Expr>),
    /// The index of the quantifier at this depth.
    Index(usize),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Fold(Fold, List),
    Count(List, Box<Expr>),
    /// The rows of an `either` that have this kind and come before the row at hand.
    Before(List, i64),
    /// Compares two lists in dictionary order.
    Order(Operator, List, List),
    Distinct(Vec<List>),
    Over(Box<Quantifier>),
}

/// `all(i in low..high, body)` and its like. A `count` is the sum of a condition.
#[derive(Debug, Clone)]
pub struct Quantifier {
    pub fold: Fold,
    pub depth: usize,
    pub low: Expr,
    pub high: Expr,
    pub body: Expr,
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
    /// Of a binary tree, from the depths of its nodes.
    Height,
    All,
    Any,
}

#[derive(Debug, Clone)]
pub enum List {
    /// The elements of an array that lie under the given leading positions.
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

impl Operator {
    pub fn compares(self) -> bool {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }

    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
            _ => order.is_ne(),
        }
    }

    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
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
        let mut free = match node {
            Node::Cell(_) | Node::Position(..) | Node::Before(..) => ROW,
            Node::Index(depth) => 1 << depth,
            _ => 0,
        };
        node.each_child(&mut |child| {
            weight = weight.saturating_add(child.weight);
            free |= child.free;
        });
        if let Node::Over(quantifier) = &node {
            free &= !(1 << quantifier.depth);
        }
        Self { node, span, decimals: 0, weight, free }
    }

    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let span = left.span.start.min(right.span.start)..left.span.end.max(right.span.end);
        Self::new(Node::Binary(operator, Box::new(left), Box::new(right)), span)
    }

    /// `self` and a number under `operator`, at the same place.
    pub fn with(self, operator: Operator, number: i128) -> Self {
        let number = Self::new(Node::Number(number), self.span.clone());
        Self::binary(operator, self, number)
    }

    pub fn plus(self, amount: i128) -> Self {
        self.with(Operator::Add, amount)
    }

    pub fn with_decimals(self, decimals: u32) -> Self {
        Self { decimals, ..self }
    }

    pub(super) fn weight(&self) -> usize {
        self.weight
    }

    pub fn varies_by_row(&self) -> bool {
        self.free & ROW != 0
    }

    /// Whether it has one value in every row and for every index.
    pub fn is_invariant(&self) -> bool {
        self.free == 0
    }

    /// Calls `visit` with this expression and everything in it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.node.each_child(&mut |child| child.walk(visit));
    }

    pub fn has(&self, wanted: impl Fn(&Node) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |expr| found |= wanted(&expr.node));
        found
    }

    pub fn each_variable(&self, visit: &mut impl FnMut(usize)) {
        self.walk(&mut |expr| {
            if let Node::Scalar(variable) | Node::Cell(variable) = expr.node {
                visit(variable);
            }
            for list in expr.node.lists() {
                if let List::Slice { variable, dims, .. } = list {
                    visit(*variable);
                    dims.iter().filter_map(Dim::ragged).for_each(&mut *visit);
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

    pub fn is_condition(&self) -> bool {
        match &self.node {
            Node::Binary(operator, ..) => {
                operator.compares() || matches!(operator, Operator::And | Operator::Or)
            }
            Node::Over(quantifier) => matches!(quantifier.fold, Fold::All | Fold::Any),
            Node::Not(_) | Node::Order(..) | Node::Distinct(_) => true,
            _ => false,
        }
    }
}

impl Node {
    pub fn lists(&self) -> impl Iterator<Item = &List> {
        let (lists, last) = match self {
            Self::Fold(_, list) | Self::Count(list, _) | Self::Before(list, _) => {
                (&[][..], Some(list))
            }
            Self::Order(_, left, right) => (std::slice::from_ref(left), Some(right)),
            Self::Distinct(lists) => (&lists[..], None),
            _ => (&[][..], None),
        };
        lists.iter().chain(last)
    }

    pub fn each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Self::Binary(_, left, right) => [left, right].into_iter().for_each(|side| visit(side)),
            Self::Not(inner) | Self::Count(_, inner) | Self::Position(_, inner) => visit(inner),
            Self::Over(over) => {
                [&over.low, &over.high, &over.body].into_iter().for_each(&mut *visit)
            }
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
