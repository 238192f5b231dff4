//! Parses the lengths in brackets after a name.

use std::ops::Range;

use super::cursor::Parsed;
use super::{Field, Named, Parser};
use crate::diagnostic::Diagnostic;
use crate::spec::model::AxisNotation;
use crate::spec::{Dim, Domain, Expr, Fold, Form, List, Node, Operator};

const MAX_AXES: usize = 3;

/// An expression as a part that varies, if it has one, and a number that is added to it.
pub fn split_offset(expr: &Expr) -> (Option<&Expr>, i128) {
    match &expr.node {
        Node::Number(number) => (None, *number),
        Node::Binary(sign @ (Operator::Add | Operator::Subtract), left, right) => {
            let ((rest, offset), added) = (split_offset(left), split_offset(right));
            let offset = sign.apply(offset, added.1).filter(|_| added.0.is_none());
            offset.map_or((Some(expr), 0), |offset| (rest, offset))
        }
        _ => (Some(expr), 0),
    }
}

/// `high - low + 1`, as plain as it can be: the `n` of `1..n` must be seen to be the length.
fn count_between(low: &Expr, high: &Expr, span: &Range<usize>) -> Expr {
    let ((from, below), (to, above)) = (split_offset(low), split_offset(high));
    let count = match (from, to, above.saturating_sub(below).saturating_add(1)) {
        (None, None, offset) => Expr::new(Node::Number(offset), span.clone()),
        (None, Some(to), 0) => return to.clone(),
        (None, Some(to), offset) => to.clone().plus(offset),
        _ => Expr::binary(Operator::Subtract, high.clone(), low.clone()).plus(1),
    };
    Expr::new(count.node, span.clone())
}

impl Parser<'_> {
    /// Passes over the brackets after a name, which may name fields that have no domain yet.
    pub fn skip_dims(&mut self) {
        let mut depth = 0_usize;
        while let Some(byte) =
            self.cursor.peek().filter(|b| *b != b'\n' && (depth > 0 || *b == b'['))
        {
            depth = depth + usize::from(byte == b'[') - usize::from(byte == b']');
            self.cursor.position += 1;
        }
    }

    /// Goes back to a name's brackets. Their axes follow those of `rows`.
    pub fn field_of(&mut self, (name, span, position): Named, rows: &Field) -> Parsed<Field> {
        let resume = std::mem::replace(&mut self.cursor.position, position);
        let field = self.dims(Field { name, span, ..rows.clone() })?;
        self.cursor.position = resume;
        Ok(field)
    }

    /// Adds the axes that come next to those of `field`.
    pub fn dims(&mut self, mut field: Field) -> Parsed<Field> {
        while self.cursor.eat("[") {
            let start = self.cursor.start();
            if field.dims.len() == MAX_AXES {
                let message = format!("an array has at most {MAX_AXES} axes");
                return Err(self
                    .cursor
                    .error(&(start..start), message)
                    .hint("join two of them: `a[n*m]`"));
            }
            let (dim, notation) = match self.row_lengths(&field.dims) {
                Some(lengths) => (Dim::Ragged(lengths), AxisNotation::default()),
                None if self.sees_index() => self.indexed_axis(&field)?,
                None => self.axis(&field)?,
            };
            field.dims = [&field.dims[..], &[dim]].concat().into();
            field.axes.push(notation);
            self.cursor.expect("]", "each axis has its own brackets: `grid[h][w]`")?;
        }
        Ok(field)
    }

    /// Takes the `k` of `rows[n][k]`, if it is an integer array `k[n]`.
    fn row_lengths(&mut self, outer: &[Dim]) -> Option<usize> {
        let position = self.cursor.position;
        let named = self.cursor.name().and_then(|(name, span)| self.lookup(&name, &span).ok());
        let lengths = named.filter(|index| {
            let (lengths, text) = (&self.variables[*index], |e: &Expr| self.cursor.text(&e.span));
            matches!((&lengths.dims[..], outer), ([Dim::Fixed(a)], [Dim::Fixed(b)])
                if text(a) == text(b) && a.variables() == b.variables())
                && matches!(lengths.domain, Domain::Range { .. })
                && lengths.spelling.decimals() == 0
                && lengths.hull.low >= 0
                && (!self.in_rows || lengths.block == self.blocks.len())
        });
        if lengths.is_none() || !self.cursor.sees("]") {
            self.cursor.position = position;
            return None;
        }
        lengths
    }

    /// Whether `i in` comes next.
    pub fn sees_index(&mut self) -> bool {
        self.cursor.foresees(|cursor| cursor.name().is_some() && cursor.sees("in"))
    }

    fn negative(&self, span: &Range<usize>) -> Diagnostic {
        self.cursor
            .error(span, "a length is at least 0")
            .hint("write it as in `a[n]` or `s[1..10]`")
    }

    /// `i in 2..n`: one position for each `i`, which later axes and the domain may name.
    fn indexed_axis(&mut self, outer: &Field) -> Parsed<(Dim, AxisNotation)> {
        let start = self.cursor.start();
        let (name, low, high) = self.index_range()?;
        let span = self.cursor.since(start);
        let mut length = count_between(&low, &high, &span);
        if length.bounds(&self.hulls()).low < 0 {
            let both = vec![Expr::new(Node::Number(0), span.clone()), length];
            length = Expr::new(Node::Fold(Fold::Max, List::Tuple(both)), span.clone());
        }
        if outer.dims.len() > 1 {
            let error = self.cursor.error(&span, "only the first two axes can have an index");
            return Err(error.hint("give this one its length, and the rest in a `where` line"));
        }
        let is_plain = |node: &Node| matches!(node, Node::Binary(..) | Node::Position(..));
        let mut is_known = true;
        low.walk(&mut |part| is_known &= !part.varies_by_row() || is_plain(&part.node));
        if !is_known {
            let message = "an axis starts at arithmetic on numbers, scalars and the first index";
            return Err(self.cursor.error(&low.span, message).hint("give it a plain length"));
        }
        let position = Node::Position(outer.dims.len(), length.clone().into());
        let index = Expr::binary(Operator::Add, Expr::new(position, span), low.clone());
        let (dim, notation) = self.fixed_axis(outer, length)?;
        self.axis_names.push((name, index));
        Ok((dim, AxisNotation { first_index: Some(low), ..notation }))
    }

    fn axis(&mut self, outer: &Field) -> Parsed<(Dim, AxisNotation)> {
        let (start, position) = (self.cursor.start(), self.cursor.position);
        let length = self.arithmetic()?;
        if !self.cursor.sees("..") {
            return self.fixed_axis(outer, length);
        }
        self.cursor.position = position;
        let range = self.range()?;
        self.unprinted_axis(outer, range, self.cursor.since(start))
    }

    fn fixed_axis(&mut self, outer: &Field, length: Expr) -> Parsed<(Dim, AxisNotation)> {
        self.only_cells_of(&length, self.in_rows.then_some(self.blocks.len()))?;
        let span = length.span.clone();
        if length.bounds(&self.hulls()).high < 0 {
            return Err(self.negative(&span));
        }
        let is_column = self.in_rows && outer.dims.len() == 1;
        if !is_column && !length.varies_by_row() {
            return Ok((Dim::Fixed(length), AxisNotation::default()));
        }
        let written = [(); 2].map(|()| self.cursor.text(&span).to_owned());
        let range = Domain::Range { low: length.clone().into(), high: length.into(), written };
        self.unprinted_axis(outer, range, span)
    }

    /// Declares the hidden variable that holds an axis's lengths.
    fn unprinted_axis(
        &mut self,
        outer: &Field,
        range: Domain,
        span: Range<usize>,
    ) -> Parsed<(Dim, AxisNotation)> {
        let name = format!("len({}{})", outer.name, ["", "[i]", "[i][j]"][outer.dims.len()]);
        let index = self.declare(&Field { name, span: span.clone(), ..outer.clone() }, range)?;
        self.variables.to_mut()[index].hidden = true;
        let block = self.in_rows.then_some(self.blocks.len());
        if !self.in_rows {
            self.close_block(index, Form::Field, Vec::new());
        }
        let lengths = &self.variables[index];
        lengths.bounds().try_for_each(|bound| self.only_cells_of(bound, block))?;
        if lengths.hull.high < 0 {
            return Err(self.negative(&span));
        }
        let dim = match outer.dims.len() {
            0 => Dim::Fixed(Expr::new(Node::Scalar(index), span)),
            _ => Dim::Ragged(index),
        };
        Ok((dim, AxisNotation { first_index: None, unprinted: Some(index) }))
    }
}
