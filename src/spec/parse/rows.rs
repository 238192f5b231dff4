//! Parses blocks of rows: records, and the kinds of an `either` or the operations of a class.

use std::ops::Range;

use super::cursor::{Cursor, Parsed};
use super::{Field, MAX_VARIABLES, Named, OpenEither, Parser};
use crate::spec::{Clause, Domain, Expr, Form, Kind, Node, Operator, Type};

const KIND_HINT: &str = "each kind is a line such as `| 1 i x : 1..n, 0..9`";
pub const OPERATION_HINT: &str = "each operation is a line such as `| get(key) -> int : 0..9`";

/// What a kind of a class says beyond its columns: those that are arguments, and its result.
pub type KindSignature = (Vec<usize>, Option<Type>);

/// What stands for a word in values: an integer for itself, a character for its code.
fn code_of(word: &str, kinds: &[Kind]) -> i64 {
    let code = match (word.parse::<i32>(), word.as_bytes()) {
        (Ok(number), _) if number.to_string() == word => Some(number.into()),
        (_, [only]) => Some((*only).into()),
        _ => None,
    };
    let code = code.filter(|code| kinds.iter().all(|kind| kind.code != *code));
    code.unwrap_or((1 << 32) + kinds.len() as i64)
}

/// `if` can name a column, but then a colon follows.
fn sees_guard(cursor: &mut Cursor) -> bool {
    cursor.foresees(|cursor| {
        let line = cursor.eat("if").then(|| cursor.take_while(|byte| byte != b'\n'));
        line.is_some_and(|line| !line.split("//").next().unwrap_or("").contains(':'))
    })
}

impl Parser<'_> {
    /// Names up to `)`, `:` or the end of the kind.
    fn names(&mut self) -> Parsed<Vec<Named>> {
        let mut names = Vec::new();
        while self.cursor.peek().is_some_and(|byte| !b"):|\n".contains(&byte))
            && !sees_guard(&mut self.cursor)
        {
            names.push(self.named()?);
            self.cursor.eat(",");
        }
        Ok(names)
    }

    /// The one axis that counts rows.
    pub fn row_count(&mut self, name: String, span: Range<usize>) -> Parsed<Field> {
        let start = self.cursor.start();
        let field = self.dims(Field { name, span, ..Field::default() })?;
        if field.dims.len() != 1 {
            let error = self.cursor.error(&self.cursor.since(start), "rows need one count");
            return Err(error.hint("write it as in `(u v)[m] : 1..n` or `ops[q] either`"));
        }
        Ok(field)
    }

    pub fn record(&mut self) -> Parsed<()> {
        let hint = "a record is names in brackets, then a count: `(u v)[m] : 1..n`";
        let names = self.names()?;
        let Some((name, span, _)) = names.first().cloned() else {
            return Err(self.cursor.expected("a name").hint(hint));
        };
        self.cursor.expect(")", hint)?;
        let rows = self.row_count(name, span)?;
        self.cursor.expect(":", hint)?;
        let first = self.variables.len();
        let columns = self.columns(names, &rows)?;
        self.require_readable(&columns.declared, false)?;
        self.close_block(first, Form::Record(columns.graph), columns.distinct_rows);
        Ok(())
    }

    /// Refuses an array whose end could not be told from the next column. With `prints`, its
    /// length is printed before it instead.
    fn require_readable(&mut self, columns: &[usize], prints: bool) -> Parsed<()> {
        let hulls = self.hulls();
        for &index in columns.iter().rev().skip(1) {
            let column = &self.variables[index];
            if column.holds_spaces() {
                let error =
                    self.cursor.error(&column.span, "only the last column can hold a space");
                return Err(error.hint("spaces separate the columns; remove it from the class"));
            }
            let Some(length) = column.axes.get(1).and_then(|axis| axis.unprinted) else { continue };
            let lengths = &self.variables[length];
            let is_word = column.is_text() && column.dims.len() == 2;
            if lengths.is_determined() || (is_word && lengths.domain.bounds(&hulls).low > 0) {
                continue;
            }
            if !prints {
                let message =
                    format!("the end of `{}` cannot be told from the next column", column.name);
                let hint = "put it last, or print its length: `(k a[k] x)[m] : 0..5, 1..9, 1..9`";
                return Err(self.cursor.error(&column.span, message).hint(hint));
            }
            let variables = self.variables.to_mut();
            (variables[length].hidden, variables[index].axes[1].unprinted) = (false, None);
        }
        Ok(())
    }

    /// The kinds that follow, each on a line that starts with `|`.
    pub fn either(&mut self, rows: &Field, is_class: bool) -> Parsed<Vec<KindSignature>> {
        self.cursor.eat(":");
        let tag = self.declare(rows, Domain::Kinds(Vec::new()))?;
        self.either = Some(OpenEither { tag, kinds: Vec::new(), visible: 0..0 });
        let (mut methods, mut guards, mut end) = (Vec::new(), Vec::new(), self.cursor.position);
        while self.cursor.next_line() && self.cursor.eat("|") {
            if methods.len() == MAX_VARIABLES {
                let message = format!("`either` is over the limit of {MAX_VARIABLES} kinds");
                return Err(self.cursor.error(&rows.span, message));
            }
            methods.push(self.kind(rows, is_class)?);
            if self.cursor.eat("if") {
                // It may count kinds that come later.
                guards.push((methods.len() - 1, self.cursor.position));
                self.cursor.take_while(|byte| byte != b'\n');
            }
            end = self.cursor.position;
        }
        if methods.is_empty() {
            let (message, hint) = match is_class {
                true => ("the class lists no operations", OPERATION_HINT),
                false => ("`either` lists no kinds", KIND_HINT),
            };
            return Err(self.cursor.error(&rows.span, message).hint(hint));
        }
        guards.into_iter().try_for_each(|(kind, position)| self.guard(kind, position))?;
        self.cursor.position = end;
        let kinds = self.either.take().map(|either| either.kinds).unwrap_or_default();
        let variable = &mut self.variables.to_mut()[tag];
        variable.domain = Domain::Kinds(kinds.iter().map(|kind| kind.code).collect());
        variable.hull = variable.domain.bounds(&[]);
        self.close_block(tag, Form::Either(kinds), Vec::new());
        Ok(methods)
    }

    /// `word names [: domains]`, or in a class `word(names) [-> type] [: domains]`.
    fn kind(&mut self, rows: &Field, is_class: bool) -> Parsed<KindSignature> {
        let (start, first) = (self.cursor.start(), self.variables.len());
        let hint = if is_class { OPERATION_HINT } else { KIND_HINT };
        let word = match is_class {
            true => self.cursor.name().map(|(name, _)| name).unwrap_or_default(),
            false => self.cursor.take_while(|byte| byte.is_ascii_graphic()),
        };
        let word = word.trim_matches(['"', '\'']).to_owned();
        let Some(either) = self
            .either
            .as_mut()
            .filter(|either| !word.is_empty() && either.kinds.iter().all(|kind| kind.word != word))
        else {
            let message = "each kind starts with a number or word of its own";
            return Err(self.cursor.error(&self.cursor.since(start), message).hint(hint));
        };
        let code = code_of(&word, &either.kinds);
        either.kinds.push(Kind { word, code, columns: first..first, guards: Vec::new() });
        either.visible = first..usize::MAX;
        if is_class {
            self.cursor.expect("(", hint)?;
        }
        let (names, mut result, mut declared) = (self.names()?, None, Vec::new());
        if is_class {
            self.cursor.expect(")", hint)?;
            result = self.operation_result()?;
        }
        if !names.is_empty() {
            self.cursor.expect(":", hint)?;
            declared = self.columns(names, rows)?.declared;
            self.require_readable(&declared, is_class)?;
        }
        // A range such as `0..<before(add)` leaves no room for the kind until it has values.
        let guards = self.variables[first..].iter().filter_map(|column| match &column.domain {
            Domain::Range { low, high, .. } => {
                Some(Expr::binary(Operator::AtMost, *low.clone(), *high.clone()))
            }
            _ => None,
        });
        let guards = guards.filter(|it| it.has(|node| matches!(node, Node::Before(..))));
        let guards =
            guards.filter(|it| it.variables().iter().all(|index| *index < first)).collect();
        if let Some(kind) = self.either.as_mut().and_then(|either| either.kinds.last_mut()) {
            (kind.columns.end, kind.guards) = (self.variables.len(), guards);
        }
        Ok((declared, result))
    }

    /// The condition after `if`. It becomes a condition on each row: another kind, or this holds.
    fn guard(&mut self, place: usize, position: usize) -> Parsed<()> {
        let Some(either) = &mut self.either else { return Ok(()) };
        let (tag, code) = (either.tag, either.kinds[place].code);
        either.visible = either.kinds[place].columns.clone();
        self.cursor.position = position;
        for Clause { expr, .. } in self.clauses()? {
            self.only_cells_of(&expr, Some(self.blocks.len()))?;
            if let Some(either) = &mut self.either
                && expr.variables().iter().all(|index| *index <= tag)
            {
                either.kinds[place].guards.push(expr.clone());
            }
            let is_other =
                Expr::new(Node::Cell(tag), expr.span.clone()).with(Operator::Unequal, code.into());
            self.clauses
                .push(Clause { expr: Expr::binary(Operator::Or, is_other, expr), rows: Some(tag) });
        }
        self.end_line()
    }
}
