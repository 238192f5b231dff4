//! Parses expressions, resolving names and checking what is a number, a list or a condition.

use std::ops::Range;

use super::cursor::Parsed;
use super::parse::Parser;
use super::{Clause, Dim, Expr, Fold, Form, List, Node, Operator};
use crate::diagnostic::nearest;

const MAX_NESTING: usize = 32;
const MAX_WEIGHT: usize = 500;
const FUNCTIONS: [&str; 6] = ["len", "sum", "min", "max", "abs", "count"];

type Signs = &'static [(&'static str, Operator)];
const OR: Signs = &[("or", Operator::Or), ("||", Operator::Or)];
const AND: Signs = &[("and", Operator::And), ("&&", Operator::And)];
const SUM: Signs = &[("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCT: Signs =
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
const COMPARISON: Signs = &[
    ("==", Operator::Equal),
    ("!=", Operator::Unequal),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("=", Operator::Equal),
];

#[derive(Clone)]
enum Term {
    Value(Expr),
    List(List, Range<usize>),
}

impl Parser<'_> {
    /// Arithmetic, as in a length or a bound.
    pub fn arithmetic(&mut self) -> Parsed<Expr> {
        let term = self.sum()?;
        self.value(term)
    }

    /// A condition, split at each outermost `and`.
    pub fn clauses(&mut self) -> Parsed<Vec<Clause>> {
        let term = self.disjunction()?;
        let (mut pending, mut clauses) = (vec![self.truth(term)?], Vec::new());
        while let Some(expr) = pending.pop() {
            if let Node::Binary(Operator::And, left, right) = expr.node {
                pending.extend([*right, *left]);
                continue;
            }
            let rows = expr.row_variable();
            self.only_cells_of(&expr, rows.map(|column| self.variables[column].block))?;
            clauses.push(Clause { expr, rows });
        }
        Ok(clauses)
    }

    /// Refuses a bare column unless it belongs to `block`, whose row is the one at hand.
    pub fn only_cells_of(&self, expr: &Expr, block: Option<usize>) -> Parsed<()> {
        let mut stray = None;
        expr.walk(&mut |part| match part.node {
            Node::Cell(column) if Some(self.variables[column].block) != block => stray = Some(part),
            _ => {}
        });
        stray.map_or(Ok(()), |part| Err(self.not_a_number(&part.span)))
    }

    fn not_a_number(&self, span: &Range<usize>) -> crate::diagnostic::Diagnostic {
        let list = self.cursor.text(span);
        let hint = format!("take one element, or `len({list})`, `sum`, `min`, `max` or `count`");
        self.cursor.error(span, "this is a list, where one number is needed").hint(hint)
    }

    fn value(&self, term: Term) -> Parsed<Expr> {
        match term {
            Term::Value(expr) => Ok(expr),
            Term::List(List::Slice { variable, .. }, span) if self.is_column(variable) => {
                Ok(Expr::new(Node::Cell(variable), span))
            }
            Term::List(_, span) => Err(self.not_a_number(&span)),
        }
    }

    fn is_column(&self, variable: usize) -> bool {
        // The block that is being declared is not listed yet.
        let block = self.blocks.get(self.variables[variable].block);
        block.is_none_or(|block| !matches!(block.form, Form::Field))
    }

    fn truth(&self, term: Term) -> Parsed<Expr> {
        let expr = self.value(term)?;
        if expr.is_condition() {
            return Ok(expr);
        }
        let error = self.cursor.error(&expr.span, "this is a number, where a condition is needed");
        Err(error.hint("compare it with something, as in `n <= 8`"))
    }

    fn bounded(&self, expr: Expr) -> Parsed<Term> {
        if expr.weight() > MAX_WEIGHT {
            let message = format!("this expression is over the limit of {MAX_WEIGHT} terms");
            return Err(self.cursor.error(&expr.span, message).hint("split it into several lines"));
        }
        Ok(Term::Value(expr))
    }

    fn node(&self, node: Node, start: usize) -> Parsed<Term> {
        self.bounded(Expr::new(node, self.cursor.since(start)))
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed<Term>) -> Parsed<Term> {
        if self.nesting == MAX_NESTING {
            let start = self.cursor.start();
            let message = format!("this is nested past the limit of {MAX_NESTING} levels");
            return Err(self.cursor.error(&(start..start), message).hint("use fewer brackets"));
        }
        self.nesting += 1;
        let term = inner(self);
        self.nesting -= 1;
        term
    }

    fn sign(&mut self, signs: Signs) -> Option<Operator> {
        signs.iter().find(|(sign, _)| self.cursor.eat(sign)).map(|(_, operator)| *operator)
    }

    fn chain(
        &mut self,
        signs: Signs,
        operand: fn(&mut Self) -> Parsed<Term>,
        check: fn(&Self, Term) -> Parsed<Expr>,
    ) -> Parsed<Term> {
        let start = self.cursor.start();
        let mut left = operand(self)?;
        while let Some(operator) = self.sign(signs) {
            let right = operand(self)?;
            let (a, b) = (check(self, left)?, check(self, right)?);
            left = self.node(Node::Binary(operator, a.into(), b.into()), start)?;
        }
        Ok(left)
    }

    fn disjunction(&mut self) -> Parsed<Term> {
        self.chain(OR, |parser| parser.chain(AND, Self::negation, Self::truth), Self::truth)
    }

    fn negation(&mut self) -> Parsed<Term> {
        let start = self.cursor.start();
        if !self.cursor.eat("not") && !self.cursor.eat("!") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        self.node(Node::Not(self.truth(inner)?.into()), start)
    }

    /// `a < b <= c` means `a < b and b <= c`.
    fn comparison(&mut self) -> Parsed<Term> {
        let mut start = self.cursor.start();
        let (mut left, mut all) = (self.sum()?, None);
        while let Some(operator) = self.sign(COMPARISON) {
            let next = self.cursor.start();
            let right = self.sum()?;
            let link = self.node(self.compare(operator, left, right.clone())?, start)?;
            all = Some(match all {
                None => link,
                Some(all) => {
                    self.bounded(Expr::binary(Operator::And, self.value(all)?, self.value(link)?))?
                }
            });
            (left, start) = (right, next);
        }
        Ok(all.unwrap_or(left))
    }

    fn compare(&self, operator: Operator, left: Term, right: Term) -> Parsed<Node> {
        let whole = |list: &List| match list {
            List::Slice { variable, .. } => !self.is_column(*variable),
            List::Tuple(_) => true,
        };
        match (left, right) {
            (Term::List(List::Tuple(a), span), Term::List(List::Tuple(b), _))
                if a.len() != b.len() =>
            {
                let message = format!("this has {} items, and the other has {}", a.len(), b.len());
                Err(self.cursor.error(&span, message).hint("compare tuples of one length"))
            }
            (Term::List(a, _), Term::List(b, _)) if whole(&a) || whole(&b) => {
                Ok(Node::Order(operator, a, b))
            }
            (a, b) => Ok(Node::Binary(operator, self.value(a)?.into(), self.value(b)?.into())),
        }
    }

    fn sum(&mut self) -> Parsed<Term> {
        self.chain(SUM, |parser| parser.chain(PRODUCT, Self::signed, Self::value), Self::value)
    }

    fn signed(&mut self) -> Parsed<Term> {
        let start = self.cursor.start();
        if self.cursor.eat("-") {
            let inner = self.nested(Self::signed)?;
            return self.node(negated(self.value(inner)?), start);
        }
        self.cursor.eat("+");
        let is_number = self.cursor.peek().is_some_and(|byte| byte.is_ascii_digit());
        let base = self.atom()?;
        let operator = if is_number && self.cursor.ahead(0).is_some_and(|b| b.is_ascii_alphabetic())
        {
            Operator::Multiply
        } else if self.cursor.eat("^") || self.cursor.eat("**") {
            Operator::Power
        } else {
            return Ok(base);
        };
        let other = self.nested(Self::signed)?;
        self.node(
            Node::Binary(operator, self.value(base)?.into(), self.value(other)?.into()),
            start,
        )
    }

    fn atom(&mut self) -> Parsed<Term> {
        let start = self.cursor.start();
        match self.cursor.peek() {
            Some(b'0'..=b'9') => {
                let number = self.cursor.number()?;
                self.node(Node::Number(number), start)
            }
            Some(quote @ (b'\'' | b'"')) => self.quoted(quote, start),
            Some(b'(') => {
                let mut items = self.bracketed()?;
                if items.len() == 1 {
                    let mut only = items.remove(0);
                    if let Term::Value(expr) = &mut only {
                        expr.span = self.cursor.since(start);
                    }
                    return Ok(only);
                }
                Ok(Term::List(self.tuple(items)?, self.cursor.since(start)))
            }
            _ => match self.cursor.name() {
                Some((name, span)) if self.cursor.sees("(") => self.function(&name, span),
                Some((name, span)) => self.indexed(self.lookup(&name, &span)?, start),
                None => Err(self.cursor.expected("a number or a name").hint(
                    "a range is written `1..n` or `0..<n`, and a condition `n <= 8 and k > 1`",
                )),
            },
        }
    }

    /// `'c'` is a character's code; `"text"` of any other length is a list of them.
    fn quoted(&mut self, quote: u8, start: usize) -> Parsed<Term> {
        self.cursor.position += 1;
        let text = self.cursor.take_while(|byte| byte != quote && (b' '..=b'~').contains(&byte));
        self.cursor.expect(&char::from(quote).to_string(), "close the quotes, as in `'#'`")?;
        let span = self.cursor.since(start);
        let code = |byte: u8| Expr::new(Node::Number(byte.into()), span.clone());
        Ok(match text.as_bytes() {
            [only] => Term::Value(code(*only)),
            bytes => Term::List(List::Tuple(bytes.iter().copied().map(code).collect()), span),
        })
    }

    fn bracketed(&mut self) -> Parsed<Vec<Term>> {
        self.cursor.eat("(");
        let mut items = vec![self.nested(Self::disjunction)?];
        while self.cursor.eat(",") {
            items.push(self.nested(Self::disjunction)?);
        }
        self.cursor.expect(")", "close the bracket")?;
        Ok(items)
    }

    fn tuple(&self, items: Vec<Term>) -> Parsed<List> {
        items.into_iter().map(|item| self.value(item)).collect::<Parsed<_>>().map(List::Tuple)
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
        let mut indices = Vec::new();
        while self.cursor.eat("[") {
            let index = self.nested(Self::sum)?;
            indices.push(self.value(index)?);
            self.cursor.expect("]", "each index has its own brackets: `grid[r][c]`")?;
        }
        let (span, given, axes) = (self.cursor.since(start), indices.len(), dims.len());
        if given > axes {
            let message = format!("`{}` has {axes} axes", self.variables[variable].name);
            return Err(self.cursor.error(&span, message).hint("remove an index"));
        }
        let slice = List::Slice { variable, dims, indices };
        match axes {
            0 => self.node(Node::Scalar(variable), start),
            _ if given == axes => self.node(Node::Fold(Fold::Only, slice), start),
            _ => Ok(Term::List(slice, span)),
        }
    }

    fn function(&mut self, name: &str, span: Range<usize>) -> Parsed<Term> {
        let usage =
            "there are `len(a)`, `sum(a)`, `min(a)`, `max(x, y)`, `abs(x)` and `count(a, x)`";
        if !FUNCTIONS.contains(&name) {
            return Err(self
                .cursor
                .error(&span, format!("`{name}` is not a function"))
                .hint(usage));
        }
        let items = self.bracketed()?;
        let fold = match name {
            "min" => Fold::Min,
            "max" => Fold::Max,
            _ => Fold::Sum,
        };
        let node = match (name, &items[..]) {
            ("abs", [only]) => {
                let value = self.value(only.clone())?;
                let opposite = Expr::new(negated(value.clone()), value.span.clone());
                Node::Fold(Fold::Max, List::Tuple(vec![value, opposite]))
            }
            ("count", [Term::List(list, _), wanted]) => {
                Node::Count(list.clone(), self.value(wanted.clone())?.into())
            }
            ("len", [Term::List(list, _)]) => length(list),
            ("sum" | "min" | "max", [Term::List(list, _)]) => Node::Fold(fold, list.clone()),
            ("sum" | "min" | "max", [_, _, ..]) => Node::Fold(fold, self.tuple(items)?),
            _ => {
                let message = format!("`{name}` does not take these arguments");
                return Err(self.cursor.error(&self.cursor.since(span.start), message).hint(usage));
            }
        };
        if let Node::Fold(_, List::Slice { variable, .. })
        | Node::Count(List::Slice { variable, .. }, _) = node
            && self.variables[variable].block == self.blocks.len()
        {
            let error = self.cursor.error(&span, "this column is not complete until its last row");
            return Err(error.hint("say it in a `where` line below"));
        }
        self.node(node, span.start)
    }
}

fn negated(value: Expr) -> Node {
    let zero = Expr::new(Node::Number(0), value.span.clone());
    Node::Binary(Operator::Subtract, zero.into(), value.into())
}

/// A length is its declared expression where it can be, so that it needs no elements.
fn length(list: &List) -> Node {
    match list {
        List::Tuple(items) => Node::Number(items.len() as i128),
        List::Slice { dims, indices, .. } => match &dims[indices.len()] {
            Dim::Fixed(length) => length.node.clone(),
            Dim::Ragged(_) => Node::Fold(Fold::Length, list.clone()),
        },
    }
}
