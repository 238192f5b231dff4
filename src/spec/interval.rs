//! Bounds on an expression, given bounds on its variables: enough to rule whole ranges out.

use super::{Dim, Domain, Expr, Fold, List, Node, Operator, Quantifier, Variable};

/// Both ends are included. Arithmetic saturates, so the ends of `i128` stand for no bound.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Self = Self { low: i128::MIN, high: i128::MAX };
    const UNDECIDED: Self = Self { low: 0, high: 1 };

    pub fn point(value: impl Into<i128>) -> Self {
        let value = value.into();
        Self { low: value, high: value }
    }

    /// The least interval that holds all of `values`.
    pub fn around(values: impl IntoIterator<Item = i128>) -> Self {
        let points = values.into_iter().map(Self::point);
        let join = |a: Self, b: Self| Self { low: a.low.min(b.low), high: a.high.max(b.high) };
        points.reduce(join).unwrap_or(Self::point(0))
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// How many values it has.
    pub fn count(self) -> i128 {
        self.high.saturating_sub(self.low).saturating_add(1).max(0)
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn meet(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The lower and upper halves of an interval of 64-bit values.
    pub fn halves(self) -> [Self; 2] {
        let middle = self.low + (self.high - self.low) / 2;
        [Self { high: middle, ..self }, Self { low: middle + 1, ..self }]
    }

    pub fn plus(self, other: Self) -> Self {
        let add = |a: i128, b: i128, none| {
            if a == none || b == none { none } else { a.saturating_add(b) }
        };
        Self {
            low: add(self.low, other.low, i128::MIN),
            high: add(self.high, other.high, i128::MAX),
        }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.times(Self::point(-1)))
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, i128::saturating_mul)
    }

    pub fn not_negative(self) -> Self {
        Self { low: self.low.max(0), high: self.high.max(0) }
    }

    fn corners(self, other: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let ends = [self.low, self.high];
        Self::around(ends.into_iter().flat_map(|a| [apply(a, other.low), apply(a, other.high)]))
    }

    fn value(self) -> Option<i128> {
        (self.low == self.high && self.low.unsigned_abs() < i128::MAX as u128).then_some(self.low)
    }

    fn apply(self, operator: Operator, other: Self) -> Self {
        if let (Some(a), Some(b)) = (self.value(), other.value()) {
            return operator.apply(a, b).map_or(Self::ANY, Self::point);
        }
        match operator {
            Operator::Add => self.plus(other),
            Operator::Subtract => self.minus(other),
            Operator::Multiply => self.times(other),
            Operator::Divide if other.low > 0 && other.high > 0 => {
                self.corners(other, i128::div_euclid)
            }
            Operator::Remainder if self.low >= 0 && self.high < other.low => self,
            Operator::Remainder if other.low > 0 && other.high > 0 => {
                Self { low: 0, high: other.high - 1 }
            }
            Operator::Power if self.low > 0 && other.low >= 0 => {
                self.corners(other, |a, b| a.saturating_pow(b.clamp(0, 128) as u32))
            }
            Operator::Divide | Operator::Remainder | Operator::Power => Self::ANY,
            Operator::And => Self { low: self.low.min(other.low), high: self.high.min(other.high) },
            Operator::Or => Self { low: self.low.max(other.low), high: self.high.max(other.high) },
            _ => {
                let (least, most) = (self.low.cmp(&other.high), self.high.cmp(&other.low));
                let between = if least == most { least } else { std::cmp::Ordering::Equal };
                Self::around([least, between, most].map(|order| operator.accepts(order).into()))
            }
        }
    }
}

impl Expr {
    /// Holds every value of the expression while each variable stays within `known`.
    pub fn bounds(&self, known: &[Interval]) -> Interval {
        self.bounds_within(known, &[])
    }

    fn bounds_within(&self, known: &[Interval], indices: &[Interval]) -> Interval {
        let bounds = |inner: &Self| inner.bounds_within(known, indices);
        match &self.node {
            Node::Number(number) => Interval::point(*number),
            Node::Scalar(variable) | Node::Cell(variable) => known[*variable],
            Node::Position(_, length) => {
                Interval { low: 0, high: bounds(length).high.saturating_sub(1).max(0) }
            }
            Node::Index(depth) => indices.get(*depth).copied().unwrap_or(Interval::ANY),
            Node::Not(inner) => Interval::point(1).minus(bounds(inner)),
            Node::Binary(operator, left, right) => bounds(left).apply(*operator, bounds(right)),
            Node::Fold(fold, List::Tuple(items)) => {
                let combine = |a: Interval, b: Interval| match fold {
                    Fold::Min => a.corners(b, i128::min),
                    Fold::Max => a.corners(b, i128::max),
                    _ => a.plus(b),
                };
                items.iter().map(bounds).reduce(combine).unwrap_or(Interval::ANY)
            }
            Node::Fold(Fold::Length, list) => list.length_bounds(known),
            Node::Fold(Fold::Height, list) => {
                let nodes = list.length_bounds(known);
                Interval { low: nodes.low.checked_ilog2().map_or(0, |log| log + 1).into(), ..nodes }
            }
            Node::Fold(Fold::Sum, list @ List::Slice { variable, .. }) => {
                list.length_bounds(known).times(known[*variable])
            }
            Node::Fold(_, List::Slice { variable, .. }) => known[*variable],
            Node::Count(list, _) | Node::Before(list, _) => {
                Interval { low: 0, ..list.length_bounds(known) }
            }
            Node::Order(..) => Interval::UNDECIDED,
            Node::Distinct(lists) => {
                let (mut count, mut ends) = (0_i128, Vec::new());
                for list in lists {
                    count = count.saturating_add(list.length_bounds(known).low);
                    match list {
                        List::Slice { variable, .. } => ends.push(known[*variable]),
                        List::Tuple(items) => ends.extend(items.iter().map(bounds)),
                    }
                }
                let all = Interval::around(ends.iter().flat_map(|it| [it.low, it.high]));
                Interval { low: 0, high: (count <= all.count()).into() }
            }
            Node::Over(over) => {
                let (count, indices) = over.reach(known, indices);
                let body = over.body.bounds_within(known, &indices);
                match over.fold {
                    Fold::Sum => count.times(body),
                    Fold::All if count.low == 0 => Interval { high: 1, ..body },
                    Fold::Any if count.low == 0 => Interval { low: 0, ..body },
                    _ => body,
                }
            }
        }
    }

    /// About how many indices its quantifiers visit in so many rows, at most.
    pub fn steps(&self, known: &[Interval], rows: i128) -> i128 {
        let mut once = 0;
        self.steps_within(known, &[], &mut once).saturating_mul(rows).saturating_add(once)
    }

    /// What is invariant is worked out `once`, however often it is met.
    fn steps_within(&self, known: &[Interval], indices: &[Interval], once: &mut i128) -> i128 {
        let mut steps = 0_i128;
        if let Node::Over(over) = &self.node {
            let (count, indices) = over.reach(known, indices);
            steps = over.body.steps_within(known, &indices, once).max(1).saturating_mul(count.high);
        } else {
            self.node.each_child(&mut |child| {
                steps = steps.saturating_add(child.steps_within(known, indices, once));
            });
            if !self.is_invariant() && !matches!(self.node, Node::Fold(Fold::Length, _)) {
                let lengths = self.node.lists().map(|list| list.length_bounds(known).high - 1);
                steps = lengths.fold(steps, i128::saturating_add);
            }
        }
        if self.is_invariant() {
            *once = once.saturating_add(std::mem::take(&mut steps));
        }
        steps
    }
}

impl Quantifier {
    /// How many values its index takes, and `outer` with those values added.
    fn reach(&self, known: &[Interval], outer: &[Interval]) -> (Interval, Vec<Interval>) {
        let [low, high] = [&self.low, &self.high].map(|end| end.bounds_within(known, outer));
        let count = high.minus(low).plus(Interval::point(1)).not_negative();
        let mut indices = outer.to_vec();
        indices.resize(self.depth, Interval::ANY);
        indices.push(Interval { low: low.low, high: high.high.max(low.low) });
        (count, indices)
    }
}

impl List {
    pub fn length_bounds(&self, known: &[Interval]) -> Interval {
        match self {
            Self::Tuple(items) => Interval::point(items.len() as i128),
            Self::Slice { dims, indices, .. } => Dim::count_bounds(&dims[indices.len()..], known),
        }
    }
}

impl Dim {
    pub fn bounds(&self, known: &[Interval]) -> Interval {
        match self {
            Self::Fixed(length) => length.bounds(known),
            Self::Ragged(lengths) => known[*lengths],
        }
    }

    /// Bounds on the elements of an array with these axes.
    pub fn count_bounds(dims: &[Self], known: &[Interval]) -> Interval {
        let lengths = dims.iter().map(|dim| dim.bounds(known).not_negative());
        lengths.reduce(Interval::times).unwrap_or(Interval::point(1))
    }
}

impl Domain {
    /// Holds every value of the domain; empty if it can have none.
    pub fn bounds(&self, known: &[Interval]) -> Interval {
        match self {
            Self::Class(set) | Self::Set(set) | Self::Kinds(set) => {
                Interval::around(set.iter().map(|c| (*c).into()))
            }
            Self::Range { low, high, .. } => Interval {
                low: low.bounds(known).low.max(i64::MIN.into()),
                high: high.bounds(known).high.min(i64::MAX.into()),
            },
        }
    }
}

impl Variable {
    pub fn count_bounds(&self, known: &[Interval]) -> Interval {
        Dim::count_bounds(&self.dims, known)
    }
}
