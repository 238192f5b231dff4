//! Parses expressions, resolving names and checking what is a number, a list or a condition.

use std::ops::Range;

use super::Parser;
use super::cursor::Parsed;
use super::decimals::align;
use crate::spec::{Clause, Expr, Form, List, Node, Operator};

const MAX_NESTING: usize = 32;
const MAX_WEIGHT: usize = 500;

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
pub enum Term {
    Value(Expr),
    List(List, Range<usize>),
}

impl Term {
    pub fn into_list(self) -> List {
        match self {
            Self::Value(value) => List::Tuple(vec![value]),
            Self::List(list, _) => list,
        }
    }
}

impl Parser<'_> {
    /// Arithmetic, as in a length or a bound.
    pub fn arithmetic(&mut self) -> Parsed<Expr> {
        let value = self.real()?;
        self.integer(value)
    }

    /// Arithmetic that may have decimals.
    pub fn real(&mut self) -> Parsed<Expr> {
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

    /// Likewise a `where` line. What it says of a kind's bare columns holds in that kind's rows.
    pub fn where_clauses(&mut self) -> Parsed<Vec<Clause>> {
        self.in_where = true;
        let mut clauses = self.clauses()?;
        self.in_where = false;
        for clause in &mut clauses {
            let Some(block) = clause.rows.map(|it| &self.blocks[self.variables[it].block]) else {
                continue;
            };
            let Form::Either(kinds) = &block.form else { continue };
            let (tag, span) = (block.variables.start, clause.expr.span.clone());
            let mut named = kinds.iter().filter(|kind| {
                clause.expr.has(|node| matches!(node, Node::Cell(it) if kind.columns.contains(it)))
            });
            let Some(kind) = named.next() else { continue };
            if named.next().is_some() {
                let error = self.cursor.error(&span, "no row has the columns of two kinds");
                return Err(error.hint("take a row of each: `all(i in 0..<q, j in 0..<i, ...)`"));
            }
            let is_other =
                Expr::new(Node::Cell(tag), span).with(Operator::Unequal, kind.code.into());
            let expr = Expr::binary(Operator::Or, is_other, clause.expr.clone());
            *clause = Clause { expr, rows: Some(tag) };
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

    /// Refuses what differs from row to row.
    pub fn require_invariant(&self, expr: &Expr) -> Parsed<()> {
        self.only_cells_of(expr, None)?;
        if expr.is_invariant() {
            return Ok(());
        }
        let error = self.cursor.error(&expr.span, "this holds for all rows, so it cannot name one");
        Err(error.hint("say it in a `where` line below"))
    }

    fn not_a_number(&self, span: &Range<usize>) -> crate::diagnostic::Diagnostic {
        let list = self.cursor.text(span);
        let hint = format!("take one element, or `len({list})`, `sum`, `min`, `max` or `count`");
        self.cursor.error(span, "this is a list, where one number is needed").hint(hint)
    }

    pub fn value(&self, term: Term) -> Parsed<Expr> {
        match term {
            Term::Value(expr) => Ok(expr),
            Term::List(List::Slice { variable, .. }, span) if self.is_column(variable) => {
                Ok(Expr::new(Node::Cell(variable), span).with_decimals(self.decimals(variable)))
            }
            Term::List(_, span) => Err(self.not_a_number(&span)),
        }
    }

    fn is_column(&self, variable: usize) -> bool {
        // The block that is being declared is not listed yet.
        let block = self.blocks.get(self.variables[variable].block);
        block.is_none_or(|block| !matches!(block.form, Form::Field))
            && self.variables[variable].dims.len() == 1
    }

    pub fn decimals(&self, variable: usize) -> u32 {
        self.variables[variable].spelling.decimals()
    }

    /// The decimals of a list's items.
    pub fn decimals_in(&self, list: &List) -> u32 {
        match list {
            List::Slice { variable, .. } => self.decimals(*variable),
            List::Tuple(items) => items.first().map_or(0, |item| item.decimals),
        }
    }

    pub fn truth(&self, term: Term) -> Parsed<Expr> {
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

    pub fn node(&self, node: Node, start: usize) -> Parsed<Term> {
        self.bounded(Expr::new(node, self.cursor.since(start)))
    }

    pub fn real_node(&self, (node, decimals): (Node, u32), start: usize) -> Parsed<Term> {
        self.bounded(Expr::new(node, self.cursor.since(start)).with_decimals(decimals))
    }

    pub fn nested(&mut self, inner: fn(&mut Self) -> Parsed<Term>) -> Parsed<Term> {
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
            left = self.real_node(self.combine(operator, a, b)?, start)?;
        }
        Ok(left)
    }

    pub fn disjunction(&mut self) -> Parsed<Term> {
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
            let link = self.compare(operator, left, right.clone())?;
            let link = self.node(link, start)?;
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

    fn compare(&mut self, operator: Operator, left: Term, right: Term) -> Parsed<Node> {
        let (left, right) = (self.as_word(left.clone(), &right)?, self.as_word(right, &left)?);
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
            (Term::List(a, span), Term::List(b, _)) if whole(&a) || whole(&b) => {
                let decimals = self.decimals_in(&a).max(self.decimals_in(&b));
                let aligned = |list: List| match list {
                    List::Tuple(items) => Ok(List::Tuple(
                        items.into_iter().map(|item| item.rounded(decimals, false)).collect(),
                    )),
                    _ if self.decimals_in(&list) == decimals => Ok(list),
                    _ => Err(self.cursor.error(&span, "these lists differ in their decimals")),
                };
                Ok(Node::Order(operator, aligned(a)?, aligned(b)?))
            }
            (a, b) => Ok(self.combine(operator, self.value(a)?, self.value(b)?)?.0),
        }
    }

    pub fn sum(&mut self) -> Parsed<Term> {
        self.chain(SUM, |parser| parser.chain(PRODUCT, Self::signed, Self::value), Self::value)
    }

    fn signed(&mut self) -> Parsed<Term> {
        let start = self.cursor.start();
        if self.cursor.eat("-") {
            let inner = self.nested(Self::signed)?;
            let Expr { node, decimals, .. } = negated(self.value(inner)?);
            return self.real_node((node, decimals), start);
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
        self.real_node(self.combine(operator, self.value(base)?, self.value(other)?)?, start)
    }

    fn atom(&mut self) -> Parsed<Term> {
        let start = self.cursor.start();
        match self.cursor.peek() {
            Some(b'0'..=b'9') => {
                let is_free = |name: &str| self.variables.iter().all(|it| it.name != name);
                let (number, decimals) = self.cursor.number(is_free("e") && is_free("E"))?;
                self.real_node((Node::Number(number), decimals), start)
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
                Some((name, span)) => self.reference(&name, &span),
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

    pub fn bracketed(&mut self) -> Parsed<Vec<Term>> {
        self.cursor.eat("(");
        let mut items = vec![self.nested(Self::disjunction)?];
        while self.cursor.eat(",") {
            items.push(self.nested(Self::disjunction)?);
        }
        self.cursor.expect(")", "close the bracket")?;
        Ok(items)
    }

    pub fn tuple(&self, items: Vec<Term>) -> Parsed<List> {
        let mut items = items.into_iter().map(|item| self.value(item)).collect::<Parsed<_>>()?;
        align(&mut items);
        Ok(List::Tuple(items))
    }
}

pub fn negated(value: Expr) -> Expr {
    let (zero, decimals) = (Expr::new(Node::Number(0), value.span.clone()), value.decimals);
    Expr::binary(Operator::Subtract, zero, value).with_decimals(decimals)
}
