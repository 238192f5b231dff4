//! What an evaluator remembers, so that a condition on each of many rows is not quadratic.

use super::{Expr, Fold, List, Node};

/// Below this many elements, working a value out again is quicker than keeping it.
pub const FEW: usize = 16;

#[derive(Default)]
pub struct Memo {
    results: Vec<Remembered>,
    /// For an array of row lengths, where each row starts.
    starts: Vec<(usize, Vec<usize>)>,
    /// For the kinds of an `either` and one code: a row, and how many before it have the code.
    counts: Vec<((usize, i64), usize, i128)>,
}

struct Remembered {
    /// The expression's address, which holds still while it is evaluated.
    key: usize,
    value: i128,
    variables: Vec<usize>,
    /// The array, if the expression is this fold of all of it.
    whole: Option<(Fold, usize)>,
}

impl Memo {
    pub fn result(&self, expr: &Expr) -> Option<i128> {
        let key = std::ptr::from_ref(expr).addr();
        self.results.iter().find(|result| result.key == key).map(|result| result.value)
    }

    pub fn remember(&mut self, expr: &Expr, value: i128) {
        let whole = match &expr.node {
            Node::Fold(fold, List::Slice { variable, indices, .. }) if indices.is_empty() => {
                Some((*fold, *variable))
            }
            _ => None,
        };
        let key = std::ptr::from_ref(expr).addr();
        self.results.push(Remembered { key, value, variables: expr.variables(), whole });
    }

    /// Follows the change of one value, which is no length.
    pub fn changed(&mut self, variable: usize, old: i128, new: i128) {
        self.counts.retain(|((kinds, _), ..)| *kinds != variable);
        self.results.retain_mut(|result| {
            let value = result.value;
            result.value = match result.whole.filter(|(_, array)| *array == variable) {
                Some((Fold::Sum, _)) => value - old + new,
                Some((Fold::Max, _)) if old < value || new >= value => value.max(new),
                Some((Fold::Min, _)) if old > value || new <= value => value.min(new),
                _ => return !result.variables.contains(&variable),
            };
            true
        });
    }

    /// Where each row starts, and the last ends. `lengths` may have grown since the last call.
    pub fn starts(&mut self, variable: usize, lengths: &[i64]) -> &[usize] {
        let at =
            self.starts.iter().position(|(known, _)| *known == variable).unwrap_or_else(|| {
                self.starts.push((variable, vec![0]));
                self.starts.len() - 1
            });
        let starts = &mut self.starts[at].1;
        for row in starts.len() - 1..lengths.len() {
            starts.push(starts[row].saturating_add(lengths[row].max(0) as usize));
        }
        starts
    }

    /// How many of `earlier` are `code`. It goes on from the last call, as rows come in order.
    pub fn count(&mut self, variable: usize, code: i64, earlier: &[i64]) -> i128 {
        let key = (variable, code);
        let at = self.counts.iter().position(|(known, ..)| *known == key).unwrap_or_else(|| {
            self.counts.push((key, 0, 0));
            self.counts.len() - 1
        });
        let (_, row, count) = &mut self.counts[at];
        if *row > earlier.len() {
            (*row, *count) = (0, 0);
        }
        *count += earlier[*row..].iter().filter(|kind| **kind == code).count() as i128;
        *row = earlier.len();
        *count
    }
}
