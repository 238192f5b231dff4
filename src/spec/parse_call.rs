//! Parses the `call` line, and gives each argument its type.

use super::call::Passed;
use super::cursor::Parsed;
use super::parse::Parser;
use super::{Argument, Call, CallOutput, Form, Type};

const HINT: &str =
    "write it as in `call solve(grid, k) -> int` or `call Class.method(s) -> long[]`";
const TYPE_HINT: &str = "a result is `int`, `long`, `bool`, `double`, `string`, `linked` or \
    `binary`, with `[]` for a list, or the name of an argument that is changed in place";

impl Parser<'_> {
    pub fn call(&mut self) -> Parsed<(Call, Vec<Passed>)> {
        let (mut class, mut name) = (None, self.call_name()?);
        if self.cursor.eat(".") || self.cursor.eat("::") {
            class = Some(std::mem::replace(&mut name, self.call_name()?));
        }
        self.cursor.expect("(", HINT)?;
        let (mut arguments, mut passed) = (Vec::new(), Vec::new());
        while !self.cursor.eat(")") {
            let (argument, source) =
                if self.cursor.eat("(") { self.group()? } else { self.single()? };
            arguments.push(argument);
            passed.push(source);
            self.cursor.eat(",");
        }
        self.cursor.expect("->", HINT)?;
        let output = match self.result_type() {
            Some(kind) => CallOutput::Returned(kind),
            None => CallOutput::Changed(self.changed(&arguments)?),
        };
        Ok((Call { class, name, arguments, output }, passed))
    }

    fn result_type(&mut self) -> Option<Type> {
        let (_, leaf) = Type::WORDS.into_iter().find(|(word, _)| self.cursor.eat(word))?;
        Some(leaf.nested((0..4).take_while(|_| self.cursor.eat("[]")).count()))
    }

    /// The place of the argument that is named as the output.
    fn changed(&mut self, arguments: &[Argument]) -> Parsed<usize> {
        let place = arguments.iter().position(|argument| self.cursor.eat(&argument.name));
        place.ok_or_else(|| self.cursor.expected("a type").hint(TYPE_HINT))
    }

    fn call_name(&mut self) -> Parsed<String> {
        let name = self.cursor.name().map(|(name, _)| name);
        name.ok_or_else(|| self.cursor.expected("the function's name").hint(HINT))
    }

    fn passed_variable(&mut self) -> Parsed<usize> {
        match self.cursor.name() {
            Some((name, span)) => self.lookup(&name, &span),
            None => Err(self.cursor.expected("a name or `)`").hint(HINT)),
        }
    }

    /// The type that holds every value of these variables; none if text and integers mix.
    fn scalar_of(&self, indices: impl Iterator<Item = usize>) -> Option<Type> {
        let variables: Vec<_> = indices.map(|index| &self.variables[index]).collect();
        let fits = |end: i128| i32::try_from(end).is_ok();
        match variables.iter().filter(|variable| variable.is_text()).count() {
            0 if variables.iter().all(|v| fits(v.hull.low) && fits(v.hull.high)) => Some(Type::Int),
            0 => Some(Type::Long),
            texts => (texts == variables.len()).then_some(Type::String),
        }
    }

    fn single(&mut self) -> Parsed<(Argument, Passed)> {
        let start = self.cursor.start();
        let index = self.passed_variable()?;
        let variable = &self.variables[index];
        let block = &self.blocks[variable.block];
        let (scalar, depth) = match &block.form {
            Form::Either(kinds) => {
                let numbered = kinds.iter().all(|kind| kind.word == kind.code.to_string());
                (self.scalar_of(block.variables.clone()).filter(|_| numbered), 2)
            }
            Form::Field if variable.is_text() => {
                (Some(Type::String), variable.dims.len().saturating_sub(1))
            }
            _ => (self.scalar_of(index..index + 1), variable.dims.len()),
        };
        let Some(scalar) = scalar else {
            let error = self.cursor.error(&self.cursor.since(start), "these rows are not integers");
            return Err(error.hint("to be passed, an `either` needs numbered kinds and no text"));
        };
        let argument = Argument::new(&variable.name, scalar.nested(depth));
        Ok((argument, Passed::of(index, block)))
    }

    /// `(u v)`: columns of one record, passed as a list of rows.
    fn group(&mut self) -> Parsed<(Argument, Passed)> {
        let start = self.cursor.start();
        let mut columns = vec![self.passed_variable()?];
        while !self.cursor.eat(")") {
            self.cursor.eat(",");
            columns.push(self.passed_variable()?);
        }
        let block = &self.blocks[self.variables[columns[0]].block];
        let of_one_record = matches!(block.form, Form::Record(_))
            && columns.iter().all(|column| block.variables.contains(column));
        let Some(scalar) = self.scalar_of(columns.iter().copied()).filter(|_| of_one_record) else {
            let message = "a group takes columns of one record, all integers or all characters";
            let hint = "after `(u v)[m] : graph(n)`, write `call f(n, (u v)) -> int`";
            return Err(self.cursor.error(&self.cursor.since(start), message).hint(hint));
        };
        let names: Vec<_> = columns.iter().map(|v| self.variables[*v].name.as_str()).collect();
        let argument = Argument::new(names.join("_"), scalar.nested(2));
        Ok((argument, Passed::Columns(columns)))
    }
}
