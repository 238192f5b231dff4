//! Real numbers in expressions. They are integers times a power of ten, so all stays exact.

use super::Parser;
use super::cursor::{MAX_DECIMALS, Parsed};
use crate::spec::{Expr, Node, Operator};

impl Expr {
    /// The same number with these decimals, rounded `up` or down if it has more.
    pub(super) fn rounded(self, decimals: u32, up: bool) -> Self {
        let factor = 10_i128.pow(self.decimals.abs_diff(decimals));
        let scaled = match self.decimals.cmp(&decimals) {
            std::cmp::Ordering::Equal => self,
            std::cmp::Ordering::Less => self.with(Operator::Multiply, factor),
            _ => self.plus(if up { factor - 1 } else { 0 }).with(Operator::Divide, factor),
        };
        scaled.with_decimals(decimals)
    }
}

/// Gives all the items as many decimals as any has, and tells how many.
pub fn align(items: &mut Vec<Expr>) -> u32 {
    let decimals = items.iter().map(|item| item.decimals).max().unwrap_or(0);
    *items = items.drain(..).map(|item| item.rounded(decimals, false)).collect();
    decimals
}

impl Parser<'_> {
    pub fn integer(&self, expr: Expr) -> Parsed<Expr> {
        self.with_at_most(expr, 0)
    }

    /// The same number with these decimals, which must be enough for it.
    pub fn with_at_most(&self, expr: Expr, decimals: u32) -> Parsed<Expr> {
        if expr.decimals <= decimals {
            return Ok(expr.rounded(decimals, false));
        }
        let (message, hint) = match decimals {
            0 => ("this is not an integer".to_owned(), "a real number is `x : 0..2.5 decimals 1`"),
            _ => {
                (format!("this has more than {decimals} decimals"), "round it, or raise `decimals`")
            }
        };
        Err(self.cursor.error(&expr.span, message).hint(hint))
    }

    /// Joins two numbers, and tells the decimals of the result.
    pub fn combine(&self, operator: Operator, left: Expr, right: Expr) -> Parsed<(Node, u32)> {
        let (span, most) = (left.span.start..right.span.end, left.decimals.max(right.decimals));
        let (shared, decimals) = match (operator, &right.node) {
            _ if most == 0 => (None, Some(0)),
            (Operator::Multiply, _) => (None, Some(left.decimals + right.decimals)),
            (Operator::Power, Node::Number(power @ 0..100)) if right.decimals == 0 => {
                (None, Some(left.decimals * *power as u32))
            }
            (Operator::Power | Operator::Divide, _) => (None, None),
            _ => (Some(most), Some(if operator.compares() { 0 } else { most })),
        };
        let Some(decimals) = decimals.filter(|decimals| *decimals <= MAX_DECIMALS) else {
            let error = self.cursor.error(&span, "this cannot be worked out exactly in decimals");
            return Err(error.hint("multiply instead: `2 * x <= y`, or `x <= 0.5 * y`"));
        };
        let side = |side: Expr| match shared {
            Some(decimals) => side.rounded(decimals, false).into(),
            None => side.into(),
        };
        Ok((Node::Binary(operator, side(left), side(right)), decimals))
    }
}
