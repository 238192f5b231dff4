//! Parses the words after a domain, and checks that they suit the variable.

use std::sync::Arc;

use super::Parser;
use super::cursor::Parsed;
use super::domain::Written;
use crate::spec::{Automaton, Dim, Domain, Expr, Node, OrderRule, Spelling, Structure, Variable};

#[derive(Clone, Default)]
pub struct Modifiers {
    pub order: OrderRule,
    pub row_order: OrderRule,
    pub sum: Option<Expr>,
    /// The columns that `distinct rows` names; none for all.
    pub distinct_rows: Option<Vec<String>>,
    pub structure: Structure,
    pub total: Option<i128>,
    pub pattern: Option<Arc<Automaton>>,
    pub inline: bool,
}

impl Modifiers {
    pub fn exist(&self) -> bool {
        self.order.applies() || self.sum.is_some() || self.need_array()
    }

    /// Whether any of them cannot hold among scalars.
    fn need_array(&self) -> bool {
        self.row_order.applies() || self.need_line() || self.need_rows()
    }

    fn need_line(&self) -> bool {
        self.pattern.is_some() || self.structure != Structure::Array
    }

    fn need_rows(&self) -> bool {
        self.distinct_rows.is_some() || self.total.is_some() || self.inline
    }
}

impl Parser<'_> {
    pub fn modifiers(&mut self, domain: &Domain, spelling: &Spelling) -> Parsed<Modifiers> {
        let mut all = Modifiers::default();
        loop {
            if self.cursor.eat("distinct") {
                match self.covered()? {
                    None => all.order.distinct = true,
                    covered => all.distinct_rows = covered,
                }
            } else if self.cursor.eat("sorted") {
                all.order.sorted = true;
            } else if all.order.sorted && self.cursor.eat("descending") {
                all.order.descending = true;
            } else if all.order.applies() && self.cursor.eat("in") {
                self.cursor.expect("rows", "write `distinct in rows` or `sorted in rows`")?;
                let (order, rows) = (std::mem::take(&mut all.order), &mut all.row_order);
                rows.distinct |= order.distinct;
                rows.sorted |= order.sorted;
                rows.descending |= order.descending;
            } else if all.sum.is_none() && self.cursor.eat("sum") {
                all.sum = Some(self.sum_modifier(spelling)?);
            } else if all.total.is_none() && self.cursor.eat("total") {
                self.cursor.eat("<=");
                let most = self.arithmetic()?;
                all.total = Some(self.constant(&most)?);
            } else if all.pattern.is_none() && self.cursor.eat("match") {
                all.pattern = Some(Arc::new(self.pattern(domain)?));
            } else if self.cursor.eat("inline") {
                all.inline = true;
            } else if all.structure == Structure::Array && self.cursor.eat("linked") {
                all.structure = Structure::Linked;
            } else if all.structure == Structure::Array && self.cursor.eat("binary") {
                all.structure = Structure::Binary;
            } else {
                return Ok(all);
            }
        }
    }

    /// After `distinct`: `rows`, with any columns in brackets.
    pub fn covered(&mut self) -> Parsed<Option<Vec<String>>> {
        if !self.cursor.eat("rows") {
            return Ok(None);
        }
        let mut names = Vec::new();
        if self.in_rows && self.cursor.eat("(") {
            while let Some((name, _)) = self.cursor.name() {
                names.push(name);
                self.cursor.eat(",");
            }
            self.cursor.expect(")", "write it as in `distinct rows (x y)`")?;
        }
        Ok(Some(names))
    }

    fn sum_modifier(&mut self, spelling: &Spelling) -> Parsed<Expr> {
        let sum = self.real()?;
        self.require_invariant(&sum)?;
        if !spelling.is_number() {
            let error = self.cursor.error(&sum.span, "characters and words have no sum");
            return Err(error.hint("count them instead: `where count(s, '1') == k`"));
        }
        self.with_at_most(sum, spelling.decimals())
    }

    fn pattern(&mut self, domain: &Domain) -> Parsed<Automaton> {
        let hint = "write it as in `s[1..9] : [a-z ] match \"[a-z]+( [a-z]+)*\"`";
        let (start, source) = (self.cursor.start(), self.cursor.quoted(hint)?);
        let automaton = match domain {
            Domain::Class(class) => Automaton::new(&source, class),
            _ => Err("only strings can match a pattern".to_owned()),
        };
        automaton.map_err(|why| self.cursor.error(&self.cursor.since(start), why).hint(hint))
    }

    /// Gives a variable that has just been declared its modifiers.
    pub fn modify(&mut self, index: usize, written: Written) -> Parsed<()> {
        let Written { mut modifiers, span, .. } = written;
        let variable = &self.variables[index];
        let is_ragged = variable.dims.iter().any(|dim| dim.ragged().is_some());
        modifiers.inline |= is_ragged && variable.dims.len() == 3;
        let misfit =
            self.misfit(variable, &modifiers).or_else(|| self.unreadable(variable, &modifiers));
        if let Some((message, hint)) = misfit {
            return Err(self.cursor.error(&span, message).hint(hint));
        }
        if variable.is_scalar() {
            return Ok(());
        }
        if variable.is_text() && is_ragged && modifiers.order.applies() {
            let message = format!("this holds over all characters of `{}` together", variable.name);
            let hint = "for strings that differ write `distinct rows`; within each, add `in rows`";
            self.warnings.push(self.cursor.error(&span, message).hint(hint));
        }
        let (lengths, axes) = (variable.dims.last().and_then(Dim::ragged), variable.dims.len());
        let is_nested = axes == 3 || (axes == 2 && modifiers.structure == Structure::Linked);
        let rows = variable.axes.get(1).and_then(|axis| axis.unprinted).filter(|_| is_nested);
        let variables = self.variables.to_mut();
        // Inner lists count, or any number of empty ones would be of one size.
        rows.into_iter().for_each(|rows| variables[rows].adds_size = true);
        if let Some(lengths) = lengths.map(|lengths| &mut variables[lengths]) {
            lengths.total = lengths.total.into_iter().chain(modifiers.total).min();
        }
        let variable = &mut variables[index];
        (variable.order, variable.row_order) = (modifiers.order, modifiers.row_order);
        if axes == 1 && !variable.order.applies() {
            variable.order = std::mem::take(&mut variable.row_order);
        }
        (variable.sum, variable.pattern) = (modifiers.sum, modifiers.pattern);
        (variable.structure, variable.inline) = (modifiers.structure, modifiers.inline);
        Ok(())
    }

    /// Why the modifiers do not suit the variable, and the mend.
    fn misfit(&self, variable: &Variable, all: &Modifiers) -> Option<(&'static str, &'static str)> {
        let (axes, hulls) = (variable.dims.len(), self.hulls());
        let lengths = variable.dims.last().map(|dim| dim.bounds(&hulls));
        let is_sorted = all.order.sorted || all.row_order.sorted;
        let names_column = |end: &Expr| end.has(|node| matches!(node, Node::Position(1, _)));
        Some(if (axes == 0 && all.need_array()) || (self.in_rows && axes == 1 && all.need_line()) {
            ("this modifier is for an array or a string", "give it a length: `a[n]`, `s[1..9]`")
        } else if axes < 2 && all.need_rows() {
            ("this modifier is for rows", "give it two axes: `w[n][1..9]`; one line has `distinct`")
        } else if all.total.is_some() && variable.dims.last().and_then(Dim::ragged).is_none() {
            ("`total` is for rows that differ in length", "limit the lengths: `where h * w <= 1e5`")
        } else if is_sorted && matches!(variable.spelling, Spelling::Words(_)) {
            ("the words of a set have no order", "remove `sorted`, or use numbers or a class")
        } else if all.sum.is_some() && self.either.is_some() {
            ("one kind has no `sum`", "remove it")
        } else if all.structure != Structure::Array && variable.spelling != Spelling::Integer {
            ("the nodes of a list or tree hold integers", "write it as in `head[n] : 0..9 linked`")
        } else if all.structure == Structure::Binary && (axes != 1 || variable.varies_by_row()) {
            ("a binary tree has one axis and one range", "write it as in `root[n] : 0..9 binary`")
        } else if axes == 3 && variable.bounds().any(names_column) {
            ("of three axes, a range can name only the first", "say it in a `where` line")
        } else if all
            .pattern
            .as_ref()
            .zip(lengths)
            .is_some_and(|(it, at)| it.nearest_length(0, at).is_none())
        {
            (
                "no string of this class and length matches",
                "the class lists every character that occurs",
            )
        } else {
            return None;
        })
    }

    /// Why the items of an array whose last two axes share a line could not be told apart.
    fn unreadable(
        &self,
        variable: &Variable,
        all: &Modifiers,
    ) -> Option<(&'static str, &'static str)> {
        let (last, notation) = variable.dims.last().zip(variable.axes.last())?;
        if variable.holds_spaces() && self.in_rows && variable.dims.len() == 1 {
            return Some((
                "a column cannot hold a space",
                "spaces separate the columns; remove it from the class",
            ));
        }
        let is_open =
            notation.unprinted.is_some_and(|length| !self.variables[length].is_determined());
        let is_inline = all.inline && (!self.in_rows || variable.dims.len() == 3);
        let is_blank = last.bounds(&self.hulls()).low < 1 || variable.holds_spaces();
        (is_inline && (is_blank || (is_open && !variable.is_text()))).then_some((
            "these items share a line, and could not be told apart",
            "each is a word with no space and at least one character, or a fixed count of numbers",
        ))
    }
}
