//! Resolves what an expression names: indices, variables with their elements, and words.

use std::ops::Range;

use super::Parser;
use super::cursor::Parsed;
use super::expr::Term;
use crate::diagnostic::nearest;
use crate::spec::{Dim, Expr, Fold, Form, List, Node, Operator, Spelling};

impl Parser<'_> {
    /// A word in quotes as its code, if `other` is a variable of words or kinds. Else as it is.
    pub fn as_word(&mut self, term: Term, other: &Term) -> Parsed<Term> {
        let variable = match other {
            Term::List(List::Slice { variable, .. }, _) => *variable,
            Term::Value(Expr {
                node: Node::Scalar(variable) | Node::Fold(Fold::Only, List::Slice { variable, .. }),
                ..
            }) => *variable,
            _ => return Ok(term),
        };
        let Some(code) = self.quoted_code(variable, &term)? else { return Ok(term) };
        if matches!(other, Term::List(..)) && self.variables[variable].spelling == Spelling::Integer
        {
            let message = "this compares all the kinds, as one list, with the word's letters";
            let hint = "take one row at a time: `all(i in 0..<q, ops[i] != \"add\")`";
            self.warnings.push(self.cursor.error(&code.span, message).hint(hint));
            return Ok(term);
        }
        Ok(Term::Value(code))
    }

    /// The code of `term`, if it is in quotes and the variable has words or kinds.
    pub fn quoted_code(&self, variable: usize, term: &Term) -> Parsed<Option<Expr>> {
        let (Term::Value(Expr { span, .. }) | Term::List(_, span)) = term;
        let (text, variable) = (self.cursor.text(span), &self.variables[variable]);
        let word = text.trim_matches(['"', '\'', '“', '”', '‘', '’']);
        let code =
            match (self.blocks.get(variable.block).map(|block| &block.form), &variable.spelling) {
                _ if word.len() == text.len() => None,
                (_, words @ Spelling::Words(_)) => Some(words.parse(word).ok_or_else(|| {
                    let error =
                        self.cursor.error(span, format!("`{}` is never this word", variable.name));
                    error.hint(format!("it is {}", words.wanted()))
                })?),
                (Some(Form::Either(kinds)), _) if word.len() > 1 => {
                    kinds.iter().find(|kind| kind.word == word).map(|kind| kind.code)
                }
                _ => None,
            };
        Ok(code.map(|code| Expr::new(Node::Number(code.into()), span.clone())))
    }

    /// An index, a variable, or else `false` or `true`.
    pub fn reference(&mut self, name: &str, span: &Range<usize>) -> Parsed<Term> {
        if let Some(depth) = self.indices.iter().rposition(|index| index == name) {
            return self.node(Node::Index(depth), span.start);
        }
        if let Some((_, index)) = self.axis_names.iter().rfind(|(axis, _)| axis == name) {
            return self.node(index.node.clone(), span.start);
        }
        match (self.lookup(name, span), name.parse::<bool>()) {
            (Err(_), Ok(truth)) => self.node(Node::Number(truth.into()), span.start),
            (Err(unknown), _) => {
                self.indexed(self.kind_column(name, span)?.ok_or(unknown)?, span.start)
            }
            (Ok(variable), _) => self.indexed(variable, span.start),
        }
    }

    /// The column of this name in an `either` above, which only a `where` line can name.
    fn kind_column(&self, name: &str, span: &Range<usize>) -> Parsed<Option<usize>> {
        let is_named = |index: &usize| {
            let variable = &self.variables[*index];
            let block = self.blocks.get(variable.block);
            variable.name == name && block.is_some_and(|block| block.is_in_kind(*index))
        };
        let mut named = (0..self.variables.len()).filter(|it| self.in_where && is_named(it));
        let first = named.next();
        if named.next().is_some() {
            let error = self.cursor.error(span, format!("several kinds have a column `{name}`"));
            return Err(error.hint("give each its own name"));
        }
        Ok(first)
    }

    pub fn lookup(&self, name: &str, span: &Range<usize>) -> Parsed<usize> {
        let visible = || self.variables.iter().enumerate().filter(|(index, _)| self.sees(*index));
        if let Some((index, _)) = visible().find(|(_, variable)| variable.name == name) {
            return Ok(index);
        }
        let hint = match nearest(name, visible().map(|(_, variable)| variable.name.as_str())) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "declare it in the spec first: names refer only backwards".to_owned(),
        };
        Err(self.cursor.error(span, format!("`{name}` is not known here")).hint(hint))
    }

    fn indexed(&mut self, variable: usize, start: usize) -> Parsed<Term> {
        let dims = self.variables[variable].dims.clone();
        let mut indices = Vec::from_iter(self.own_row(variable, self.cursor.since(start)));
        while self.cursor.eat("[") {
            let index = self.nested(Self::sum)?;
            let index = self.integer(self.value(index)?)?;
            let axis = self.variables[variable].axes.get(indices.len());
            indices.push(match axis.and_then(|axis| axis.first_index.as_ref()) {
                Some(first) => Self::position(index, first, indices.first()),
                None => index,
            });
            self.cursor.expect("]", "each index has its own brackets: `grid[r][c]`")?;
        }
        let (span, given, axes) = (self.cursor.since(start), indices.len(), dims.len());
        if given > axes {
            let message = format!("`{}` has {axes} axes", self.variables[variable].name);
            return Err(self.cursor.error(&span, message).hint("remove an index"));
        }
        let slice = List::Slice { variable, dims, indices };
        match axes {
            0 => self.real_node((Node::Scalar(variable), self.decimals(variable)), start),
            _ if given == axes => {
                self.real_node((Node::Fold(Fold::Only, slice), self.decimals(variable)), start)
            }
            _ => Ok(Term::List(slice, span)),
        }
    }

    /// The position on the first axis that stands for the row at hand.
    fn own_row(&self, variable: usize, span: Range<usize>) -> Option<Expr> {
        let array = &self.variables[variable];
        let is_own = array.block == self.blocks.len() && array.dims.len() > 1;
        let Some(Dim::Fixed(rows)) = array.dims.first().filter(|_| is_own) else {
            return None;
        };
        Some(Expr::new(Node::Position(0, rows.clone().into()), span))
    }

    /// The position, from 0, of `index` on an axis that starts at `first`, which may name the row.
    fn position(index: Expr, first: &Expr, row: Option<&Expr>) -> Expr {
        let span = index.span.clone();
        let node = Node::Binary(Operator::Subtract, index.into(), in_row(first, row).into());
        Expr::new(node, span)
    }
}

/// `expr` with `row` for the position on the first axis.
fn in_row(expr: &Expr, row: Option<&Expr>) -> Expr {
    match (&expr.node, row) {
        (Node::Position(0, _), Some(row)) => row.clone(),
        (Node::Binary(operator, left, right), _) => {
            Expr::binary(*operator, in_row(left, row), in_row(right, row))
        }
        _ => expr.clone(),
    }
}
