//! Outputs whose items may come in any order: equality of multisets, under a tolerance too.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::VecDeque;

use serde_json::Value;

use super::{Comparison, Layout, Order, number};

/// A line or a list, or what it holds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Item<'a> {
    /// A token or a JSON number, which a tolerance applies to.
    Word(Cow<'a, [u8]>),
    /// Anything else, which must be the same.
    Literal(Cow<'a, [u8]>),
    List(Vec<Item<'a>>),
}

impl Comparison {
    /// Whether two texts have the same lines. Blank lines do not count.
    pub(super) fn same_lines_in_any_order(&self, expected: &[u8], actual: &[u8]) -> bool {
        self.same_outer_items(self.lines(expected), self.lines(actual))
    }

    /// Whether two calls gave the same result.
    pub(super) fn same_value_in_any_order(&self, expected: &Value, actual: &Value) -> bool {
        let same = |(a, b)| self.same_outer_items(self.item(a), self.item(b));
        match (expected, actual) {
            (Value::Array(wanted), Value::Array(got)) if self.has_operations => {
                wanted.len() == got.len() && wanted.iter().zip(got).all(same)
            }
            results => same(results),
        }
    }

    fn same_outer_items(&self, mut expected: Item, mut actual: Item) -> bool {
        self.sort(&mut expected, 0);
        self.sort(&mut actual, 0);
        self.same_items(&expected, &actual, 0)
    }

    fn lines<'a>(&self, text: &'a [u8]) -> Item<'a> {
        let keeps_gaps = self.layout == Layout::Lines && self.order == Order::Any;
        let piece = |piece: &'a [u8]| match piece[0].is_ascii_whitespace() {
            true => keeps_gaps.then_some(Item::Literal(piece.into())),
            false => Some(Item::Word(self.folded(piece.into()))),
        };
        let line = |line: &'a [u8]| {
            let pieces = line.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
            Item::List(pieces.filter_map(piece).collect())
        };
        let lines = text.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end);
        Item::List(lines.filter(|line| !line.is_empty()).map(line).collect())
    }

    fn item(&self, value: &Value) -> Item<'static> {
        match value {
            Value::Array(items) => Item::List(items.iter().map(|it| self.item(it)).collect()),
            Value::Number(number) => Item::Word(number.to_string().into_bytes().into()),
            other => Item::Literal(self.folded(other.to_string().into_bytes().into())),
        }
    }

    fn folded<'a>(&self, text: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
        if self.ignore_case { text.to_ascii_lowercase().into() } else { text }
    }

    fn is_unordered_at(&self, depth: usize) -> bool {
        (depth == 0 || self.order == Order::AnyNested)
            && self.tree_depth.is_none_or(|it| depth < it)
    }

    fn sort(&self, item: &mut Item, depth: usize) {
        let (Item::List(items), true) = (item, self.is_unordered_at(depth)) else { return };
        items.iter_mut().for_each(|item| self.sort(item, depth + 1));
        match self.has_tolerance() {
            true => items.sort_unstable_by(by_value),
            false => items.sort_unstable(),
        }
    }

    fn same_items(&self, expected: &Item, actual: &Item, depth: usize) -> bool {
        match (expected, actual) {
            (Item::Word(wanted), Item::Word(got)) => wanted == got || self.close(wanted, got),
            (Item::List(wanted), Item::List(got)) if wanted.len() == got.len() => {
                let fits = |i: usize, j: usize| self.same_items(&wanted[i], &got[j], depth + 1);
                // Closeness is not transitive, so sorting alone may not pair the items up.
                match self.has_tolerance() && self.is_unordered_at(depth) {
                    true => has_perfect_matching(wanted.len(), fits),
                    false => (0..wanted.len()).all(|i| fits(i, i)),
                }
            }
            _ => expected == actual,
        }
    }
}

/// An order that puts close numbers side by side, however they are written.
fn by_value(a: &Item, b: &Item) -> Ordering {
    match (a, b) {
        (Item::Word(x), Item::Word(y)) => {
            let value = |word| number(word).unwrap_or(f64::INFINITY);
            value(x).total_cmp(&value(y)).then_with(|| x.cmp(y))
        }
        (Item::List(x), Item::List(y)) => {
            let first = x.iter().zip(y).map(|(x, y)| by_value(x, y)).find(|it| it.is_ne());
            first.unwrap_or_else(|| x.len().cmp(&y.len()))
        }
        _ => a.cmp(b),
    }
}

/// Kuhn's augmenting paths, starting from the pairs `(i, i)`: linear where nearly all of those fit.
fn has_perfect_matching(count: usize, fits: impl Fn(usize, usize) -> bool) -> bool {
    let mut right_of: Vec<Option<usize>> = (0..count).map(|i| fits(i, i).then_some(i)).collect();
    let mut left_of = right_of.clone();
    let unmatched: Vec<usize> = (0..count).filter(|i| right_of[*i].is_none()).collect();
    let mut free = VecDeque::from(unmatched.clone());
    let mut reached_from = vec![0; count];
    for start in unmatched {
        let mut queue = VecDeque::from([start]);
        let mut unseen: Option<Vec<usize>> = None;
        let (mut left, mut right) = loop {
            let Some(left) = queue.pop_front() else { return false };
            let found = free.iter().position(|right| fits(left, *right));
            if let Some(right) = found.and_then(|at| free.remove(at)) {
                break (left, right);
            }
            unseen.get_or_insert_with(|| (0..count).collect()).retain(|&right| {
                let Some(next) = left_of[right].filter(|_| fits(left, right)) else { return true };
                reached_from[right] = left;
                queue.push_back(next);
                false
            });
        };
        loop {
            left_of[right] = Some(left);
            let Some(given_up) = right_of[left].replace(right) else { break };
            (left, right) = (reached_from[given_up], given_up);
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::tests::same;
    use super::*;

    fn any(layout: Layout, order: Order) -> Comparison {
        Comparison { layout, order, ..Comparison::default() }
    }

    #[test]
    fn only_the_stated_levels_are_free() {
        for (layout, expected, outer, inner, wrong) in [
            (Layout::Structure, "[[1,2],[3]]", "[[3], [1,2]]", "[[3],[2,1]]", "[[1],[2,3]]"),
            (Layout::Tokens, "1 2\n3\n", "3\n\n1  2", "3\n2 1\n", "3\n3\n1 2\n"),
        ] {
            let accepted =
                |order| [outer, inner, wrong].map(|it| same(any(layout, order), expected, it));
            assert_eq!(accepted(Order::Fixed), [false, false, false]);
            assert_eq!(accepted(Order::Any), [true, false, false]);
            assert_eq!(accepted(Order::AnyNested), [true, true, false]);
        }
        assert!(!same(any(Layout::Structure, Order::Any), "[1]\n[2]\n", "[2]\n[1]\n"));
        let class = Comparison { has_operations: true, ..any(Layout::Structure, Order::Any) };
        assert!(same(class, "[null,[1,2],3]", "[null,[2,1],3]") && !same(class, "[1,2]", "[2,1]"));
        assert!(!same(any(Layout::Tokens, Order::Any), "1 2\n3\n", "3 1\n2\n"));
        assert!(!same(any(Layout::Lines, Order::Any), "1 2\n3\n", "3\n1  2\n"));
    }

    fn can_pair(wanted: &[(u8, u8)], got: &[(u8, u8)]) -> bool {
        let Some((first, rest)) = wanted.split_first() else { return got.is_empty() };
        (0..got.len()).any(|i| {
            first.0.abs_diff(got[i].0) <= 1
                && first.1.abs_diff(got[i].1) <= 1
                && can_pair(rest, &[&got[..i], &got[i + 1..]].concat())
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_tolerance_pairs_lines_as_trying_all_orders_does(
            [wanted, got] in prop::array::uniform2(prop::collection::vec((0..4u8, 0..4u8), 5))
        ) {
            let text = |points: &[(u8, u8)]| points.iter().map(|(x, y)| format!("{x}.0 {y}.0\n")).collect::<String>();
            let loose = Comparison { absolute_tolerance: Some(1.0), ..any(Layout::Tokens, Order::Any) };
            prop_assert_eq!(same(loose, &text(&wanted), &text(&got)), can_pair(&wanted, &got));
        }
    }
}
