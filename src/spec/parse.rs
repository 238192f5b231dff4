//! Parses the lines of a spec into variables and blocks.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::cursor::{Cursor, Parsed};
use super::{
    Block, Clause, Condition, Dim, Domain, Expr, Form, Interval, Kind, Spec, Test, Tests, Variable,
};

const MAX_VARIABLES: usize = 200;
const MAX_CLAUSES: usize = 500;
const RESERVED: [&str; 7] = ["and", "or", "not", "where", "call", "either", "tests"];
const LINE_HINT: &str = "a line is names, a colon and their values: `n k : 1..100`, `a[n] : 0..9`";

pub struct Parser<'a> {
    pub cursor: Cursor,
    pub variables: Cow<'a, [Variable]>,
    pub blocks: Cow<'a, [Block]>,
    pub clauses: Vec<Clause>,
    pub nesting: usize,
    /// Each variable at its simplest value, which decides what is wide.
    pub simplest: Vec<Interval>,
    /// The columns of earlier kinds in the `either` that is being declared.
    other_kinds: Range<usize>,
}

/// A name as written before the colon.
pub struct Field {
    pub name: String,
    pub span: Range<usize>,
    pub dims: Arc<[Dim]>,
}

impl Spec {
    pub fn parse(text: &str, origin: &str) -> Parsed<Self> {
        Parser::new(text, origin, &[], &[])?.spec()
    }

    /// Parses a condition on this spec's variables.
    pub fn condition(&self, text: &str, origin: &str) -> Parsed<Condition> {
        let mut parser = Parser::new(text, origin, &self.variables, &self.blocks)?;
        parser.cursor.next_line();
        let clauses = parser.clauses()?;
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
            other_kinds: 0..0,
        })
    }

    /// Whether a name can refer to this variable: a kind's columns are its own.
    pub fn sees(&self, index: usize) -> bool {
        let variable = &self.variables[index];
        let in_kind =
            self.blocks.get(variable.block).is_some_and(|block| block.is_kind_column(index));
        !variable.hidden && !in_kind && !self.other_kinds.contains(&index)
    }

    fn spec(mut self) -> Parsed<Spec> {
        let (mut tests_at, mut call) = (None, None);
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
                let clauses = self.clauses()?;
                self.clauses.extend(clauses);
            } else if call.is_none() && self.cursor.eat("call") {
                call = Some(self.call()?);
            } else if self.cursor.eat("(") {
                self.record()?;
            } else {
                self.fields()?;
            }
            self.end_line()?;
            if self.clauses.len() > MAX_CLAUSES {
                let message = format!("the spec is over the limit of {MAX_CLAUSES} conditions");
                return Err(self.cursor.error(&self.cursor.since(start), message));
            }
        }
        if self.blocks.is_empty() {
            return Err(self.cursor.error(&(0..0), "the spec declares nothing").hint(LINE_HINT));
        }
        let tests = tests_at.map(|position| self.tests(position)).transpose()?;
        let (warnings, unread) = self.cursor.comments();
        let wheres = Condition { source: self.cursor.source, clauses: self.clauses };
        let (variables, blocks) = (self.variables.into_owned(), self.blocks.into_owned());
        let spec = Spec { tests, variables, blocks, wheres, warnings, unread, call };
        spec.check_readable()?;
        Ok(spec)
    }

    fn end_line(&mut self) -> Parsed<()> {
        if self.cursor.at_line_end() {
            return Ok(());
        }
        let hint = "after a range may come `distinct`, `sorted` or `sum N`; after `graph(n)`, \
                    `simple`, `connected`, `directed` or `base 0`; after a condition, `and` or `or`";
        Err(self.cursor.expected("the end of the line").hint(hint))
    }

    fn tests(&mut self, position: usize) -> Parsed<Tests> {
        self.cursor.position = position;
        self.cursor.eat(":");
        let start = self.cursor.start();
        let range = self.range()?;
        let span = self.cursor.since(start);
        let count = match &range {
            Domain::Range { low, high, .. } => self.constant(low)?..=self.constant(high)?,
            _ => 0..=0,
        };
        let (Ok(low), Ok(high @ 1..)) =
            (u64::try_from(*count.start()), u64::try_from(*count.end()))
        else {
            let error = self.cursor.error(&span, "this cannot be a number of tests");
            return Err(error.hint("write it as in `tests 1..1e4`"));
        };
        let mut totals = Vec::new();
        while self.cursor.eat("total") {
            let term = self.arithmetic()?;
            self.only_cells_of(&term, None)?;
            self.cursor.expect("<=", "write it as in `total n <= 2e5`")?;
            let limit = self.arithmetic()?;
            totals.push((term, self.constant(&limit)?));
            let _ = self.cursor.eat(",") || self.cursor.eat("and");
        }
        if !self.cursor.at_line_end() {
            let hint = "write it as in `tests 1..1e4 total n <= 2e5 total m <= 2e5`";
            return Err(self.cursor.expected("`total`").hint(hint));
        }
        Ok(Tests { low, high, span, totals })
    }

    fn constant(&self, expr: &Expr) -> Parsed<i128> {
        if !expr.variables().is_empty() {
            let error = self.cursor.error(&expr.span, "this must be a constant");
            return Err(error.hint("it covers all tests, so it cannot name a variable of one"));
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

    /// Names up to `)`, `:` or the end of the kind.
    fn names(&mut self) -> Parsed<Vec<(String, Range<usize>)>> {
        let mut names = Vec::new();
        while self.cursor.peek().is_some_and(|byte| !b"):|\n".contains(&byte)) {
            names.push(self.new_name()?);
            self.cursor.eat(",");
        }
        Ok(names)
    }

    pub fn declare(&mut self, field: &Field, domain: Domain) -> Parsed<usize> {
        let Field { name, span, dims } = field;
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
            domain,
            distinct: false,
            sorted: false,
            sum: None,
            block: self.blocks.len(),
            hidden: false,
            sets_length: false,
            wide,
        };
        let variables = self.variables.to_mut();
        for dim in dims.iter() {
            dim.each_variable(&mut |length| variables[length].sets_length = true);
        }
        variables.push(variable);
        Ok(index)
    }

    pub fn hulls(&self) -> Vec<Interval> {
        self.variables.iter().map(|variable| variable.hull).collect()
    }

    pub fn close_block(&mut self, first: usize, form: Form) {
        let block = Block { variables: first..self.variables.len(), form, ends_line: true };
        self.blocks.to_mut().push(block);
    }

    /// A line of scalars and arrays, or the head of an `either`.
    fn fields(&mut self) -> Parsed<()> {
        let mut written = Vec::new();
        loop {
            let (name, span) = self.new_name()?;
            written.push((name, span, self.cursor.position));
            self.skip_dims();
            if written.len() == 1 && self.cursor.sees("either") {
                let (name, span, position) = written.remove(0);
                self.cursor.position = position;
                return self.either(name, span);
            }
            self.cursor.eat(",");
            if !self.cursor.peek().is_some_and(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
                break;
            }
        }
        if !self.cursor.eat(":") {
            // An unclosed bracket is the likelier cause, and has the better message.
            if let Some((name, _, position)) = written.last().filter(|_| self.cursor.at_line_end())
            {
                self.cursor.position = *position;
                self.dims(name)?;
            }
            return Err(self.cursor.expected("`:`").hint(LINE_HINT));
        }
        let mut domains = self.domains(written.len());
        let mut declared: Vec<usize> = Vec::new();
        for (name, span, position) in written {
            let resume = std::mem::replace(&mut self.cursor.position, position);
            let field = Field { dims: self.dims(&name)?, name, span };
            self.cursor.position = resume;
            let index = self.field(&field, &mut domains)?;
            self.close_block(index, Form::Field);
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
        [left, right].iter().all(|side| side.dims.len() < 2 && !side.holds_spaces())
            && !open_ended
            && (right.is_scalar() || !is_list(left))
    }

    fn row_count(&mut self, owner: &str) -> Parsed<Arc<[Dim]>> {
        let (start, dims) = (self.cursor.start(), self.dims(owner)?);
        if dims.len() != 1 {
            let error = self.cursor.error(&self.cursor.since(start), "rows need one count");
            return Err(error.hint("write it as in `(u v)[m] : 1..n` or `ops[q] either`"));
        }
        Ok(dims)
    }

    fn record(&mut self) -> Parsed<()> {
        let hint = "a record is names in brackets, then a count: `(u v)[m] : 1..n`";
        let names = self.names()?;
        let Some((first, _)) = names.first() else {
            return Err(self.cursor.expected("a name").hint(hint));
        };
        self.cursor.expect(")", hint)?;
        let dims = self.row_count(first)?;
        self.cursor.expect(":", hint)?;
        let first = self.variables.len();
        let graph = self.columns(names, &dims, false)?;
        self.close_block(first, Form::Record(graph));
        Ok(())
    }

    fn either(&mut self, name: String, span: Range<usize>) -> Parsed<()> {
        let hint = "each kind is a line such as `| 1 i x : 1..n, 0..9`";
        let dims = self.row_count(&name)?;
        self.cursor.eat("either");
        self.cursor.eat(":");
        let field = Field { name, span, dims: dims.clone() };
        let first = self.declare(&field, Domain::Kinds(Vec::new()))?;
        let mut kinds: Vec<Kind> = Vec::new();
        let mut end = self.cursor.position;
        while self.cursor.next_line() && self.cursor.eat("|") {
            let start = self.cursor.start();
            let word = self.cursor.take_while(|byte| byte.is_ascii_graphic());
            let word = word.trim_matches(['"', '\'']).to_owned();
            if word.is_empty() || kinds.iter().any(|kind| kind.word == word) {
                let message = "each kind starts with a number or word of its own";
                return Err(self.cursor.error(&self.cursor.since(start), message).hint(hint));
            }
            self.other_kinds = first..self.variables.len();
            let names = self.names()?;
            if !names.is_empty() {
                self.cursor.expect(":", hint)?;
                self.columns(names, &dims, true)?;
            }
            // Integers stand for themselves and characters for their codes; other words for neither.
            let code = match (word.parse::<i32>(), word.as_bytes()) {
                (Ok(number), _) if number.to_string() == word => number.into(),
                (_, [only]) => (*only).into(),
                _ => i64::MIN,
            };
            let taken = code == i64::MIN || kinds.iter().any(|kind| kind.code == code);
            let code = if taken { (1 << 32) + kinds.len() as i64 } else { code };
            kinds.push(Kind { word, code, columns: self.other_kinds.end..self.variables.len() });
            end = self.cursor.position;
            if kinds.len() > MAX_VARIABLES {
                let message = format!("`either` is over the limit of {MAX_VARIABLES} kinds");
                return Err(self.cursor.error(&field.span, message));
            }
        }
        if kinds.is_empty() {
            return Err(self.cursor.error(&field.span, "`either` lists no kinds").hint(hint));
        }
        (self.cursor.position, self.other_kinds) = (end, 0..0);
        let tag = &mut self.variables.to_mut()[first];
        tag.domain = Domain::Kinds(kinds.iter().map(|kind| kind.code).collect());
        tag.hull = tag.domain.bounds(&[]);
        self.close_block(first, Form::Either(kinds));
        Ok(())
    }
}
