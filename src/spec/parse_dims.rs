//! Parses the lengths in brackets after a name.

use std::sync::Arc;

use super::cursor::Parsed;
use super::parse::{Field, Parser};
use super::{Dim, Domain, Expr, Form, Node};

const MAX_AXES: usize = 3;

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

    pub fn dims(&mut self, owner: &str) -> Parsed<Arc<[Dim]>> {
        let mut dims: Vec<Dim> = Vec::new();
        while self.cursor.eat("[") {
            let start = self.cursor.start();
            let dim = match self.row_lengths(&dims) {
                Some(lengths) => Dim::Ragged(lengths),
                None => self.dim(owner, &dims)?,
            };
            dims.push(dim);
            let span = self.cursor.since(start);
            self.cursor.expect("]", "each axis has its own brackets: `grid[h][w]`")?;
            if dims.len() > MAX_AXES {
                let message = format!("an array has at most {MAX_AXES} axes");
                return Err(self.cursor.error(&span, message).hint("join two of them: `a[n*m]`"));
            }
            if dims.len() > 2 && dims.iter().any(|dim| matches!(dim, Dim::Ragged(_))) {
                let error = self.cursor.error(&span, "only an array of two axes can be ragged");
                return Err(error.hint("declare the length as a variable above"));
            }
        }
        Ok(dims.into())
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
                && lengths.hull.low >= 0
        });
        if lengths.is_none() || !self.cursor.sees("]") {
            self.cursor.position = position;
            return None;
        }
        lengths
    }

    fn dim(&mut self, owner: &str, outer: &[Dim]) -> Parsed<Dim> {
        let (start, position) = (self.cursor.start(), self.cursor.position);
        let length = self.arithmetic()?;
        self.only_cells_of(&length, None)?;
        let negative = |parser: &Self| {
            let error = parser.cursor.error(&parser.cursor.since(start), "a length is at least 0");
            error.hint("write it as in `a[n]` or `s[1..10]`")
        };
        if !self.cursor.sees("..") {
            let possible = length.bounds(&self.hulls()).high >= 0;
            return if possible { Ok(Dim::Fixed(length)) } else { Err(negative(self)) };
        }
        self.cursor.position = position;
        let range = self.range()?;
        let span = self.cursor.since(start);
        let name = format!("len({owner}{})", if outer.is_empty() { "" } else { "[i]" });
        let index = self.declare(&Field { name, span: span.clone(), dims: outer.into() }, range)?;
        self.variables.to_mut()[index].hidden = true;
        self.close_block(index, Form::Field);
        let lengths = &self.variables[index];
        lengths.bounds().try_for_each(|bound| self.only_cells_of(bound, None))?;
        if lengths.hull.high < 0 {
            return Err(negative(self));
        }
        Ok(match outer {
            [] => Dim::Fixed(Expr::new(Node::Scalar(index), span)),
            _ => Dim::Ragged(index),
        })
    }
}
