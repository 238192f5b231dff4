//! Walks the text of an input block by block, checking each value as it comes.

use std::cell::RefCell;
use std::io::BufRead;
use std::ops::Range;

use super::scanner::InputScanner;
use crate::diagnostic::Diagnostic;
use crate::spec::edge_rules::EdgeCheck;
use crate::spec::packed::PackedValues;
use crate::spec::rules::ValueCheck;
use crate::spec::spelling::unescaped;
use crate::spec::{Block, Dim, Fault, Form, Kind, Spec, Spelling, Structure, Test, Variable};
use crate::text::printable;

/// Empty rows may be left out of the text, but a huge count of them must not be a hang.
const MAX_OMITTED: usize = 10_000;

pub type Read<T> = Result<T, Diagnostic>;

pub struct InputReader<'a> {
    pub spec: &'a Spec,
    pub scanner: InputScanner<'a>,
    pub test: Test,
    pub kept: Vec<bool>,
    /// Where the values of the other variables go, if anywhere.
    pub packed: Option<&'a RefCell<Vec<PackedValues>>>,
    pub checks: Vec<ValueCheck<'a>>,
    /// Whether something has been taken from the line at hand.
    pub begun: bool,
    /// An offset, and how many rows and tests have been read there without moving.
    stalled: (u64, usize),
}

impl<'a> InputReader<'a> {
    pub fn new(
        spec: &'a Spec,
        reader: &'a mut dyn BufRead,
        origin: &'a str,
        kept: Vec<bool>,
    ) -> Self {
        let (scanner, test) = (InputScanner::new(reader, origin), spec.blank_test());
        Self {
            spec,
            scanner,
            test,
            kept,
            packed: None,
            checks: Vec::new(),
            begun: false,
            stalled: (0, 0),
        }
    }

    pub fn input(mut self, take: &mut dyn FnMut(&mut Test) -> Read<()>) -> Read<()> {
        let result = self.tests(take);
        match self.scanner.failure {
            Some(error) => Err(Diagnostic::new(format!("cannot read the input: {error}"))),
            None => result,
        }
    }

    pub fn error(&mut self, span: &Range<usize>, message: impl Into<String>) -> Diagnostic {
        let source = &self.spec.wheres.source;
        self.scanner.error(message).at(&source.origin, &source.text, span.clone(), "the spec")
    }

    pub fn or_blame<T>(&mut self, result: Result<T, Fault>) -> Read<T> {
        result.map_err(|fault| {
            self.error(&fault.span, fault.message)
                .hint("mend the input, or the spec if it is wrong")
        })
    }

    fn tests(&mut self, take: &mut dyn FnMut(&mut Test) -> Read<()>) -> Read<()> {
        let spec = self.spec;
        let mut count = 1;
        if let Some(tests) = &spec.tests {
            count = self.integer("tests", &tests.span)?;
            self.or_blame(spec.check_test_count(count.into()))?;
            self.end_line("tests", &tests.span)?;
        }
        let (mut totals, last) = (Vec::new(), &spec.variables[spec.variables.len() - 1]);
        for _ in 0..count {
            self.test.values.iter_mut().for_each(Vec::clear);
            self.checks.clear();
            self.checks.extend(spec.variables.iter().map(ValueCheck::new));
            spec.blocks.iter().try_for_each(|block| self.block(block))?;
            self.or_blame(spec.check_whole_test(&self.test, &mut totals))?;
            self.advance(last)?;
            take(&mut self.test)?;
        }
        self.scanner.skip_blank_lines();
        if self.scanner.token().is_empty() {
            return Ok(());
        }
        let error = self.error(&last.span, format!("the input goes on after `{}`", last.name));
        Err(error.hint("remove the rest, or raise the count that it belongs to"))
    }

    fn advance(&mut self, variable: &Variable) -> Read<()> {
        let (offset, (before, times)) = (self.scanner.offset(), self.stalled);
        self.stalled = (offset, if offset == before { times + 1 } else { 0 });
        if self.stalled.1 > MAX_OMITTED {
            return Err(self.missing(&variable.name, &variable.span));
        }
        Ok(())
    }

    fn missing(&mut self, name: &str, span: &Range<usize>) -> Diagnostic {
        let what = if self.scanner.peek().is_some() || self.begun { "line" } else { "input" };
        if what == "line" {
            self.scanner.token();
        }
        let error = self.error(span, format!("the {what} ends where a value of `{name}` is due"));
        error.hint("add what is missing, or lower the count that calls for it")
    }

    /// Moves to the next value, which must be on this line if the line is begun.
    pub fn seek(&mut self, name: &str, span: &Range<usize>) -> Read<()> {
        if !self.begun {
            self.scanner.skip_blank_lines();
        }
        if self.scanner.at_line_end() {
            return Err(self.missing(name, span));
        }
        self.begun = true;
        Ok(())
    }

    fn end_line(&mut self, name: &str, span: &Range<usize>) -> Read<()> {
        if std::mem::take(&mut self.begun) && !self.scanner.at_line_end() {
            self.scanner.token();
            let error = self.error(span, format!("the line goes on after `{name}`"));
            return Err(error.hint("each line of the spec, row or record is one line of the input"));
        }
        self.scanner.take_line_end();
        Ok(())
    }

    fn integer(&mut self, name: &str, span: &Range<usize>) -> Read<i64> {
        self.seek(name, span)?;
        let token = self.scanner.token();
        let digits = token.strip_prefix(b"-").unwrap_or(token);
        let padded = digits.len() > 1 && digits[0] == b'0';
        let value = str::from_utf8(token).ok().and_then(|text| text.parse().ok());
        if let Some(value) = value.filter(|_| !padded) {
            return Ok(value);
        }
        let hint = match !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) {
            true => "integers fit 64 bits and have no leading zeros; joined digits are `[0-9]`",
            false => "write plain digits, with spaces between the numbers",
        };
        let message = format!("`{name}` needs an integer, not `{}`", printable(token));
        Err(self.error(span, message).hint(hint))
    }

    pub fn store(&mut self, index: usize, value: i64, row: usize) -> Read<()> {
        let checked = self.checks[index].push(value, &self.test, row);
        self.or_blame(checked)?;
        if self.kept[index] {
            self.test.values[index].push(value);
        } else if let Some(packed) = self.packed {
            packed.borrow_mut()[index].push(value);
        }
        Ok(())
    }

    /// The next token, as a value of this variable.
    pub fn value(&mut self, variable: &Variable) -> Read<i64> {
        let Variable { name, span, spelling, .. } = variable;
        if *spelling == Spelling::Integer {
            return self.integer(name, span);
        }
        self.seek(name, span)?;
        let token = self.scanner.token();
        if let Some(code) =
            token.strip_prefix(b"\\").filter(|_| variable.is_escaped()).and_then(unescaped)
        {
            return Ok(code.into());
        }
        if let Some(value) = str::from_utf8(token).ok().and_then(|text| spelling.parse(text)) {
            return Ok(value);
        }
        let message = format!("`{name}` needs {}, not `{}`", spelling.wanted(), printable(token));
        Err(self.error(span, message).hint("mend the input, or the spec if it is wrong"))
    }

    /// One value, standing alone.
    pub fn cell(&mut self, index: usize, row: usize) -> Read<i64> {
        let value = self.value(&self.spec.variables[index])?;
        self.store(index, value, row)?;
        Ok(value)
    }

    fn block(&mut self, block: &'a Block) -> Read<()> {
        let (spec, index) = (self.spec, block.variables.start);
        let variable = &spec.variables[index];
        match block.form {
            Form::Field if variable.hidden => return Ok(()),
            Form::Field if variable.dims.len() <= variable.line_axes() => {
                if variable.is_scalar() && !variable.holds_spaces() {
                    self.cell(index, 0)?;
                } else if variable.structure == Structure::Binary {
                    self.tree(index)?;
                } else {
                    self.along(index, 0, 0)?;
                }
                if block.ends_line {
                    self.end_field(index)?;
                } else if self.joins_arrays(index) && self.begun && self.scanner.at_line_end() {
                    self.end_line(&variable.name, &variable.span)?;
                }
            }
            Form::Field => self.grid(block)?,
            _ => self.records(block)?,
        }
        let lengths = variable.axes.iter().filter_map(|axis| axis.unprinted);
        for column in block.variables.clone().chain(lengths) {
            self.or_blame(self.checks[column].finish(&self.test))?;
        }
        self.or_blame(spec.check_distinct_rows(block, &self.test))
    }

    /// An array of several lines.
    fn grid(&mut self, block: &Block) -> Read<()> {
        let index = block.variables.start;
        let variable = &self.spec.variables[index];
        let (dims, axis) = (&variable.dims, variable.dims.len() - variable.line_axes());
        // With no rows, nothing else would refuse a negative width.
        if let [.., width @ Dim::Fixed(_)] = &dims[..] {
            self.or_blame(width.length(&self.test, 0))?;
        }
        let inner = self.or_blame(Dim::element_count(&dims[1..axis], &self.test))?;
        self.rows(block, &mut |reader, row| {
            (0..inner).try_for_each(|_| {
                reader.along(index, axis, row)?;
                reader.end_line(&variable.name, &variable.span)?;
                reader.advance(variable)
            })
        })
    }

    /// Whether this array and the next are named on one line of the spec, which can be read
    /// either as one line of input or as two.
    fn joins_arrays(&self, index: usize) -> bool {
        let (left, variables) = (&self.spec.variables[index], &self.spec.variables[index + 1..]);
        variables.iter().find(|right| !right.hidden).is_some_and(|right| {
            let between = self.spec.source().get(left.span.end..right.span.start);
            left.dims.len() == 1
                && right.dims.len() == 1
                && between.is_some_and(|t| !t.contains('\n'))
        })
    }

    fn end_field(&mut self, index: usize) -> Read<()> {
        if self.begun && !self.scanner.at_line_end() && self.joins_arrays(index) {
            return Ok(());
        }
        self.end_line(&self.spec.variables[index].name, &self.spec.variables[index].span)
    }

    /// Reads each row of a block. Rows of an unprinted count go on to a blank line or the end.
    fn rows(
        &mut self,
        block: &Block,
        row: &mut dyn FnMut(&mut Self, usize) -> Read<()>,
    ) -> Read<()> {
        let variable = &self.spec.variables[block.variables.start];
        let Some(length) = variable.axes[0].unprinted else {
            let count = self.or_blame(variable.dims[0].length(&self.test, 0))?;
            return (0..count)
                .try_for_each(|index| row(self, index).and_then(|()| self.advance(variable)));
        };
        let allowed = self.allowed_lengths(length, 0)?;
        let blank_rows = self.spec.may_have_blank_rows(block);
        let terminated = self.spec.ends_at_blank_line(block);
        let mut count = 0;
        while count < allowed.end {
            if !blank_rows && (!terminated || count < allowed.start) {
                self.scanner.skip_blank_lines();
            }
            if self.scanner.peek().is_none() || (!blank_rows && self.scanner.at_line_end()) {
                break;
            }
            row(self, count)?;
            self.advance(variable)?;
            count += 1;
        }
        self.scanner.take_line_end();
        self.store(length, count as i64, 0)
    }

    fn records(&mut self, block: &'a Block) -> Read<()> {
        let spec = self.spec;
        let edges = block.graph().map(|graph| Ok((graph.from, EdgeCheck::new(graph, &self.test)?)));
        let mut edges = self.or_blame(edges.transpose())?;
        self.rows(block, &mut |reader, row| {
            let columns = match &block.form {
                Form::Either(kinds) => reader.kind(block, kinds, row)?,
                _ => block.variables.clone(),
            };
            let (mut last, mut previous) = (block.variables.start, 0);
            for column in columns.filter(|column| !spec.variables[*column].hidden) {
                if block.arrays.contains(&column) {
                    reader.along(column, 1, row)?;
                    last = column;
                    continue;
                }
                let value = reader.cell(column, row)?;
                if let Some((_, edges)) = edges.as_mut().filter(|(from, _)| column == from + 1) {
                    reader.or_blame(edges.push(previous, value))?;
                }
                (last, previous) = (column, value);
            }
            reader.end_line(&spec.variables[last].name, &spec.variables[last].span)
        })?;
        edges.map_or(Ok(()), |(_, edges)| self.or_blame(edges.finish()))
    }

    /// Reads the word that starts a row of an `either`, and gives the columns that follow it.
    fn kind(&mut self, block: &Block, kinds: &[Kind], row: usize) -> Read<Range<usize>> {
        let Variable { name, span, .. } = &self.spec.variables[block.variables.start];
        self.seek(name, span)?;
        let token = self.scanner.token();
        let Some(kind) = kinds.iter().find(|kind| kind.word.as_bytes() == token) else {
            let message = format!("`{name}` has no kind `{}`", printable(token));
            let words: Vec<_> = kinds.iter().map(|kind| kind.word.as_str()).collect();
            return Err(self.error(span, message).hint(format!("it has {}", words.join(", "))));
        };
        self.store(block.variables.start, kind.code, row)?;
        for column in block.variables.clone().skip(1) {
            if self.kept[column] && block.is_kind_column(column) && !kind.columns.contains(&column)
            {
                self.test.values[column].push(0);
            }
        }
        Ok(kind.columns.clone())
    }
}
