//! Parses the functions of an expression, and its quantifiers.

use std::ops::Range;

use super::Parser;
use super::cursor::Parsed;
use super::expr::{Term, negated};
use crate::spec::expr::MAX_INDICES;
use crate::spec::{Dim, Expr, Fold, List, Node, Quantifier, Structure};

const FUNCTIONS: [&str; 10] =
    ["len", "sum", "min", "max", "abs", "count", "all", "any", "distinct", "height"];
const USAGE: &str = "there are `len(a)`, `sum(a)`, `min(a)`, `max(x, y)`, `abs(x)`, `count(a, x)`, \
    `distinct(a, b)`, `height(root)`, and `all(i in 0..<n, a[i] > i)` with `any`, `count`, `sum`, \
    `min` and `max` alike";

impl Parser<'_> {
    pub fn function(&mut self, name: &str, span: Range<usize>) -> Parsed<Term> {
        if name == "before" {
            return self.before(&span);
        }
        if !FUNCTIONS.contains(&name) {
            return Err(self
                .cursor
                .error(&span, format!("`{name}` is not a function"))
                .hint(USAGE));
        }
        let fold = match name {
            "min" => Some(Fold::Min),
            "max" => Some(Fold::Max),
            "all" => Some(Fold::All),
            "any" => Some(Fold::Any),
            "sum" | "count" => Some(Fold::Sum),
            _ => None,
        };
        let has_index =
            self.cursor.foresees(|it| it.eat("(") && it.name().is_some() && it.sees("in"));
        let node = if let Some(fold) = fold.filter(|_| has_index) {
            self.cursor.eat("(");
            let over =
                self.quantifier(fold, matches!(name, "all" | "any" | "count"), span.start)?;
            self.cursor.expect(")", "close the bracket")?;
            (over.node, over.decimals)
        } else {
            let items = self.bracketed()?;
            self.applied(name, fold.unwrap_or(Fold::Sum), items)?.ok_or_else(|| {
                let message = format!("`{name}` does not take these arguments");
                self.cursor.error(&self.cursor.since(span.start), message).hint(USAGE)
            })?
        };
        let is_open = |list: &List| match list {
            List::Slice { variable, indices, .. } => {
                indices.is_empty() && self.variables[*variable].block == self.blocks.len()
            }
            List::Tuple(_) => false,
        };
        if node.0.lists().any(is_open) {
            let error = self.cursor.error(&span, "this column is not complete until its last row");
            return Err(error.hint("say it in a `where` line below"));
        }
        self.real_node(node, span.start)
    }

    /// A function of lists and numbers, with its decimals; none if it does not take them.
    fn applied(&self, name: &str, fold: Fold, items: Vec<Term>) -> Parsed<Option<(Node, u32)>> {
        let folded = |fold: Fold, list: List| {
            let decimals = self.decimals_in(&list);
            (Node::Fold(fold, list), decimals)
        };
        Ok(Some(match (name, &items[..]) {
            ("abs", [only]) => {
                let value = self.value(only.clone())?;
                folded(Fold::Max, List::Tuple(vec![value.clone(), negated(value)]))
            }
            ("count", [Term::List(list, _), wanted]) => {
                let word = match list {
                    List::Slice { variable, .. } => self.quoted_code(*variable, wanted)?,
                    List::Tuple(_) => None,
                };
                let wanted = word.map_or_else(|| self.value(wanted.clone()), Ok)?;
                let wanted = self.with_at_most(wanted, self.decimals_in(list))?;
                (Node::Count(list.clone(), wanted.into()), 0)
            }
            ("len", [Term::List(list, _)]) => (self.length(list), 0),
            ("height", [Term::List(List::Slice { variable, dims, .. }, _)])
                if self.variables[*variable].structure == Structure::Binary =>
            {
                let (variable, dims, indices) = (variable - 1, dims.clone(), Vec::new());
                (Node::Fold(Fold::Height, List::Slice { variable, dims, indices }), 0)
            }
            ("distinct", _) => {
                let lists: Vec<_> = items.into_iter().map(Term::into_list).collect();
                if lists.iter().any(|list| self.decimals_in(list) != self.decimals_in(&lists[0])) {
                    return Ok(None);
                }
                (Node::Distinct(lists), 0)
            }
            ("sum" | "min" | "max", [Term::List(list, _)]) => folded(fold, list.clone()),
            ("sum" | "min" | "max", [_, _, ..]) => folded(fold, self.tuple(items)?),
            _ => return Ok(None),
        }))
    }

    /// A length is its declared expression where it can be, so that it needs no elements.
    fn length(&self, list: &List) -> Node {
        let (dims, indices) = match list {
            List::Tuple(items) => return Node::Number(items.len() as i128),
            List::Slice { dims, indices, .. } => (dims, indices),
        };
        match dims[indices.len()] {
            Dim::Fixed(ref length) => length.node.clone(),
            Dim::Ragged(_) if indices.len() + 1 == dims.len() => {
                Node::Fold(Fold::Length, list.clone())
            }
            Dim::Ragged(variable) => {
                let (dims, indices) = (self.variables[variable].dims.clone(), indices.clone());
                Node::Fold(Fold::Only, List::Slice { variable, dims, indices })
            }
        }
    }

    /// `i in low..high`: the name, and both ends included.
    pub fn index_range(&mut self) -> Parsed<(String, Expr, Expr)> {
        let (name, _) = self.new_name()?;
        self.cursor.eat("in");
        let end = |parser: &mut Self| {
            let term = parser.nested(Self::sum)?;
            parser.integer(parser.value(term)?)
        };
        let low = end(self)?;
        let Some(exclusive) = self.dots() else {
            return Err(self.cursor.expected("`..`").hint("write it as in `i in 0..<n`"));
        };
        let high = end(self)?;
        Ok((name, low, if exclusive { high.plus(-1) } else { high }))
    }

    /// `i in low..high, body`, where the body may start with another index.
    fn quantifier(&mut self, fold: Fold, of_truths: bool, start: usize) -> Parsed<Expr> {
        let ((name, low, high), depth) = (self.index_range()?, self.indices.len());
        if depth == MAX_INDICES {
            let message = format!("this is over the limit of {MAX_INDICES} nested indices");
            return Err(self.cursor.error(&self.cursor.since(start), message));
        }
        self.cursor.expect(",", "write it as in `all(i in 0..<n, a[i] > 0)`")?;
        self.indices.push(name);
        let body = if self.sees_index() {
            self.quantifier(fold, of_truths, start)?
        } else {
            let term = self.nested(Self::disjunction)?;
            if of_truths { self.truth(term)? } else { self.value(term)? }
        };
        self.indices.pop();
        let decimals = body.decimals;
        let over = Node::Over(Box::new(Quantifier { fold, depth, low, high, body }));
        Ok(Expr::new(over, self.cursor.since(start)).with_decimals(decimals))
    }

    /// `before(kind)`: the earlier rows of that kind.
    fn before(&mut self, span: &Range<usize>) -> Parsed<Term> {
        self.cursor.eat("(");
        let start = self.cursor.start();
        let word = self.cursor.take_while(|byte| byte.is_ascii_graphic() && byte != b')');
        let Some(either) = &self.either else {
            let error =
                self.cursor.error(span, "`before` counts the earlier rows of an `either` or class");
            return Err(error.hint("write it in a kind: `| pop() if before(push) > before(pop)`"));
        };
        let Some(kind) =
            either.kinds.iter().find(|kind| kind.word == word.trim_matches(['"', '\'']))
        else {
            let error = self.cursor.error(&self.cursor.since(start), "no such kind is known here");
            return Err(error.hint("a range can count only its own kind and those above it"));
        };
        let (variable, code) = (either.tag, kind.code);
        self.cursor.expect(")", "close the bracket")?;
        let (dims, indices) = (self.variables[variable].dims.clone(), Vec::new());
        self.node(Node::Before(List::Slice { variable, dims, indices }, code), span.start)
    }
}
