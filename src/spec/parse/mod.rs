//! Parses the lines of a spec into variables and blocks.

mod call;
mod cursor;
mod decimals;
mod dims;
mod domain;
mod expr;
mod function;
mod modifiers;
mod names;
mod nodes;
mod promise;
mod ranges;
mod rows;
mod tests_line;

use std::borrow::Cow;
use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use cursor::{Cursor, Parsed};

use super::model::AxisNotation;
use super::{
    Block, Clause, Condition, Dim, Domain, Expr, Form, Interval, Kind, OrderRule, Spec, Spelling,
    Structure, Test, Variable,
};
use crate::diagnostic::Diagnostic;

const MAX_VARIABLES: usize = 200;
const MAX_CLAUSES: usize = 500;
const RESERVED: [&str; 7] = ["and", "or", "not", "where", "call", "either", "tests"];
/// The words, other than names, with which a line can go on after a number.
const AFTER_VALUE: [&str; 16] = [
    "and",
    "or",
    "not",
    "len",
    "sum",
    "min",
    "max",
    "abs",
    "count",
    "total",
    "distinct",
    "sorted",
    "descending",
    "rows",
    "in",
    "decimals",
];
const LINE_HINT: &str = "a line is names, a colon and their values: `n k : 1..100`, `a[n] : 0..9`";

struct Parser<'a> {
    cursor: Cursor,
    variables: Cow<'a, [Variable]>,
    blocks: Cow<'a, [Block]>,
    clauses: Vec<Clause>,
    warnings: Vec<Diagnostic>,
    nesting: usize,
    /// Each variable at its simplest value, which decides what is wide.
    simplest: Vec<Interval>,
    /// The names of the indexed axes of the array at hand, with what they stand for.
    axis_names: Vec<(String, Expr)>,
    /// The indices of the quantifiers around the expression at hand.
    indices: Vec<String>,
    /// Whether the columns of a record or an `either` are being declared.
    in_rows: bool,
    /// Whether a condition on the whole input is being read.
    in_where: bool,
    either: Option<OpenEither>,
}

/// The `either` that is being declared.
struct OpenEither {
    tag: usize,
    kinds: Vec<Kind>,
    /// The columns of the kind at hand.
    visible: Range<usize>,
}

/// A name as written before the colon.
#[derive(Clone, Default)]
struct Field {
    name: String,
    span: Range<usize>,
    dims: Arc<[Dim]>,
    axes: Vec<AxisNotation>,
}

/// A name, and the position of its brackets. They are parsed late, as they may name earlier fields.
type Named = (String, Range<usize>, usize);

impl Spec {
    pub fn parse(text: &str, origin: &str) -> Parsed<Self> {
        let mut parser = Parser::new(text, origin, &[], &[])?;
        parser.spec().map_err(|error| match parser.divisions().pop() {
            // The line that was being read is the likely cause.
            Some((span, warning)) if span.end >= parser.cursor.start() => warning,
            _ => error,
        })
    }

    /// Parses a condition on this spec's variables.
    pub fn condition(&self, text: &str, origin: &str) -> Parsed<Condition> {
        let mut parser = Parser::new(text, origin, &self.variables, &self.blocks)?;
        parser.cursor.next_line();
        let clauses = parser.where_clauses()?;
        if parser.cursor.next_line() {
            return Err(parser.cursor.expected("the end").hint("join conditions by `and` or `or`"));
        }
        Ok(Condition { source: parser.cursor.source, clauses })
    }
}

impl<'a> Parser<'a> {
    fn new(
        text: &str,
        origin: &str,
        variables: &'a [Variable],
        blocks: &'a [Block],
    ) -> Parsed<Self> {
        Ok(Self {
            cursor: Cursor::new(text, origin)?,
            variables: variables.into(),
            blocks: blocks.into(),
            clauses: Vec::new(),
            nesting: 0,
            simplest: Vec::new(),
            warnings: Vec::new(),
            axis_names: Vec::new(),
            indices: Vec::new(),
            in_rows: false,
            in_where: false,
            either: None,
        })
    }

    /// Whether a name can refer to this variable: a kind's columns are its own.
    fn sees(&self, index: usize) -> bool {
        let variable = &self.variables[index];
        let in_kind = self.blocks.get(variable.block).is_some_and(|block| block.is_in_kind(index));
        let is_open = |it: &OpenEither| index < it.tag || it.visible.contains(&index);
        !variable.hidden && !in_kind && self.either.as_ref().is_none_or(is_open)
    }

    fn spec(&mut self) -> Parsed<Spec> {
        let (mut tests_at, mut call, mut promises_at) = (None, None, Vec::new());
        while self.cursor.next_line() {
            let start = self.cursor.start();
            if self.cursor.eat("tests") {
                if tests_at.is_some() || !self.blocks.is_empty() {
                    let error = self.cursor.error(&self.cursor.since(start), "`tests` comes once");
                    return Err(error.hint("put it on the first line: it repeats all that follows"));
                }
                // Its totals name variables that come later.
                tests_at = Some(self.cursor.position);
                self.cursor.take_while(|byte| byte != b'\n');
            } else if self.cursor.eat("where") {
                if self.sees_promise() {
                    promises_at.push(self.cursor.position);
                    self.cursor.take_while(|byte| byte != b'\n');
                } else {
                    let clauses = self.where_clauses()?;
                    self.clauses.extend(clauses);
                }
            } else if call.is_none() && self.cursor.eat("call") {
                call = Some(self.call()?);
            } else if call.is_none() && self.sees_class() {
                call = Some(self.class()?);
            } else if self.cursor.eat("(") {
                self.record()?;
            } else {
                self.fields()?;
            }
            self.end_line()?;
            self.axis_names.clear();
            if self.clauses.len() + promises_at.len() > MAX_CLAUSES {
                let message = format!("the spec is over the limit of {MAX_CLAUSES} conditions");
                return Err(self.cursor.error(&self.cursor.since(start), message));
            }
        }
        if self.blocks.is_empty() {
            return Err(self.cursor.error(&(0..0), "the spec declares nothing").hint(LINE_HINT));
        }
        let tests = tests_at.map(|position| self.tests(position)).transpose()?;
        let promise = self.promise(&promises_at, call.as_ref().map(|(call, _)| call))?;
        let divisions = self.divisions().into_iter().map(|(_, warning)| warning);
        let (warnings, unread) =
            (divisions.chain(take(&mut self.warnings)).collect(), self.cursor.unread());
        let wheres =
            Condition { source: self.cursor.source.clone(), clauses: take(&mut self.clauses) };
        let (variables, blocks) = (take(self.variables.to_mut()), take(self.blocks.to_mut()));
        let spec = Spec { tests, variables, blocks, wheres, promise, warnings, unread, call };
        spec.check_readable()?;
        Ok(spec)
    }

    /// The comments that go on with the line's arithmetic, as in `n // 2`, each with its warning.
    fn divisions(&self) -> Vec<(Range<usize>, Diagnostic)> {
        let is_name = |word: &str| self.variables.iter().any(|variable| variable.name == word);
        let divides = |span: &Range<usize>| {
            let text = self.cursor.text(span)[2..].split("//").next().unwrap_or("");
            let mut words =
                text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
            let is_value =
                |word: &str| is_name(word) || word.starts_with(|c: char| c.is_ascii_digit());
            words.next().is_some_and(is_value)
                && words.all(|it| is_value(it) || AFTER_VALUE.contains(&it))
        };
        let warning = |span: &Range<usize>| {
            let warning = self.cursor.error(span, "`//` starts a comment; it does not divide");
            warning
                .hint("write `/`, which rounds down; if it is a comment, give it a line of its own")
        };
        self.cursor
            .comments_after_values()
            .filter(divides)
            .map(|span| (span.clone(), warning(&span)))
            .collect()
    }

    fn end_line(&mut self) -> Parsed<()> {
        if self.cursor.at_line_end() {
            return Ok(());
        }
        let hint = "after a range may come `decimals N`, `distinct`, `distinct rows`, `sorted`, \
                    `descending`, `in rows`, `sum N`, `total N`, `match`, `inline`, `linked` or \
                    `binary`; after `graph(n)`, `simple`, `connected`, `directed`, `acyclic` or \
                    `base 0`; after a condition, `and` or `or`";
        Err(self.cursor.expected("the end of the line").hint(hint))
    }

    fn constant(&self, expr: &Expr) -> Parsed<i128> {
        if !expr.variables().is_empty() || !expr.is_invariant() {
            let error = self.cursor.error(&expr.span, "this must be a constant");
            return Err(error.hint("write a number here; it cannot name a variable"));
        }
        let value = expr.eval(&Test { values: Vec::new() }, 0);
        value.map_err(|fault| self.cursor.error(&fault.span, fault.message))
    }

    fn new_name(&mut self) -> Parsed<(String, Range<usize>)> {
        let Some((name, span)) = self.cursor.name() else {
            return Err(self.cursor.expected("a name").hint(LINE_HINT));
        };
        if RESERVED.contains(&name.as_str()) {
            let error = self.cursor.error(&span, format!("`{name}` cannot stand here"));
            return Err(error.hint("it is a keyword, not a name, and a spec has one `call`"));
        }
        Ok((name, span))
    }

    /// A new name, with its brackets passed over.
    fn named(&mut self) -> Parsed<Named> {
        let (name, span) = self.new_name()?;
        let position = self.cursor.position;
        self.skip_dims();
        Ok((name, span, position))
    }

    fn declare(&mut self, field: &Field, domain: Domain) -> Parsed<usize> {
        let Field { name, span, dims, axes } = field;
        let index = self.variables.len();
        if index == MAX_VARIABLES {
            let message = format!("the spec is over the limit of {MAX_VARIABLES} variables");
            return Err(self.cursor.error(span, message).hint("use an array"));
        }
        if (0..index).any(|other| self.variables[other].name == *name && self.sees(other)) {
            let error = self.cursor.error(span, format!("`{name}` is declared twice"));
            return Err(error.hint("give this one another name"));
        }
        let (wide, simplest) = self.measure(&domain);
        self.simplest.push(simplest);
        let variable = Variable {
            name: name.clone(),
            span: span.clone(),
            dims: dims.clone(),
            hull: domain.bounds(&self.hulls()),
            axes: axes.clone(),
            spelling: match domain {
                Domain::Class(_) => Spelling::Character,
                _ => Spelling::Integer,
            },
            domain,
            order: OrderRule::default(),
            row_order: OrderRule::default(),
            sum: None,
            total: None,
            pattern: None,
            structure: Structure::Array,
            inline: false,
            adds_size: false,
            block: self.blocks.len(),
            hidden: false,
            sets_length: false,
            wide,
        };
        let variables = self.variables.to_mut();
        for dim in dims.iter() {
            dim.each_variable(&mut |length| variables[length].sets_length = true);
        }
        // A length within one kind of an `either` is 0 in the rows of the others.
        let gaps = self.either.as_ref().map_or(usize::MAX, |either| either.tag);
        for lengths in dims.iter().filter_map(Dim::ragged).filter(|lengths| *lengths > gaps) {
            variables[lengths].hull.low = 0;
        }
        variables.push(variable);
        Ok(index)
    }

    fn hulls(&self) -> Vec<Interval> {
        self.variables.iter().map(|variable| variable.hull).collect()
    }

    /// Ends the block that starts at variable `first`.
    fn close_block(&mut self, first: usize, form: Form, distinct_rows: Vec<usize>) {
        let (variables, mut arrays, mut is_counted) =
            (first..self.variables.len(), Vec::new(), false);
        for (index, variable) in self.variables.to_mut().iter_mut().enumerate().skip(first) {
            variable.adds_size = match variable.dims.len() {
                0 => false,
                _ if variable.hidden => false,
                1 => !std::mem::replace(&mut is_counted, true),
                _ => true,
            };
            arrays
                .extend((variable.dims.len() > 1 && !matches!(form, Form::Field)).then_some(index));
        }
        // Records count too where each of their columns is an array.
        if !is_counted && !arrays.is_empty() {
            self.variables.to_mut()[first].adds_size = true;
        }
        self.blocks.to_mut().push(Block {
            variables,
            form,
            ends_line: true,
            arrays,
            distinct_rows,
        });
    }

    /// A line of scalars and arrays, or the head of an `either`.
    fn fields(&mut self) -> Parsed<()> {
        let mut written = Vec::new();
        loop {
            written.push(self.named()?);
            if written.len() == 1 && self.cursor.sees("either") {
                let (name, span, position) = written.remove(0);
                self.cursor.position = position;
                let rows = self.row_count(name, span)?;
                self.cursor.eat("either");
                return self.either(&rows, false).map(drop);
            }
            self.cursor.eat(",");
            if !self.cursor.peek().is_some_and(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
                break;
            }
        }
        if !self.cursor.eat(":") {
            // An unclosed bracket is the likelier cause, and has the better message.
            if let Some(named) = written.pop().filter(|_| self.cursor.at_line_end()) {
                self.field_of(named, &Field::default())?;
            }
            return Err(self.cursor.expected("`:`").hint(LINE_HINT));
        }
        let mut domains = self.domains(written.len());
        let mut declared: Vec<usize> = Vec::new();
        for named in written {
            self.axis_names.clear();
            let field = self.field_of(named, &Field::default())?;
            let index = self.field(&field, &mut domains)?;
            if let Some(&previous) = declared.last() {
                let block = self.variables[previous].block;
                self.blocks.to_mut()[block].ends_line = !self.share_line(previous, index);
            }
            declared.push(index);
        }
        self.finish_domains(domains, &declared)
    }

    /// Whether two neighbours on a line of the spec can be told apart on one line of input.
    fn share_line(&self, left: usize, right: usize) -> bool {
        let (left, right) = (&self.variables[left], &self.variables[right]);
        let is_list = |variable: &Variable| !variable.is_scalar() && !variable.is_text();
        let unprinted = left.dims.first().and_then(Dim::variable).map(|v| &self.variables[v]);
        let open_ended = unprinted.is_some_and(|n| n.hidden && (is_list(left) || n.hull.low < 1));
        let is_simple = |it: &&Variable| it.dims.len() < 2 && it.structure != Structure::Binary;
        [left, right].iter().all(|side| is_simple(side) && !side.holds_spaces())
            && !open_ended
            && (right.is_scalar() || !is_list(left))
    }
}
