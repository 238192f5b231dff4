//! Function-style solutions: the signature, and its arguments for drivers and for people.

use super::print::push_integer;
use super::{Block, Dim, Form, Input, Spec, Test};

/// Where an argument's values come from.
#[derive(Debug, Clone)]
pub enum Passed {
    Variable(usize),
    /// Columns of one record, as a list of rows.
    Columns(Vec<usize>),
    /// The `either` that this variable heads, as a list of rows.
    Kinds(usize),
}

impl Passed {
    pub fn of(variable: usize, block: &Block) -> Self {
        match block.form {
            Form::Either(_) => Self::Kinds(variable),
            Form::Field | Form::Record(_) => Self::Variable(variable),
        }
    }
}

/// A way to write arguments.
trait Notation {
    fn integer(&mut self, value: i64);
    fn string(&mut self, codes: &[i64]);
    fn row_of_text(&mut self, codes: &[i64]) {
        self.string(codes);
    }
    fn list(&mut self, length: usize, item: impl FnMut(&mut Self, usize));
}

/// What drivers read: every string and list has its length first.
struct Wire<'a>(&'a mut Vec<u8>);

impl Notation for Wire<'_> {
    fn integer(&mut self, value: i64) {
        push_integer(self.0, value);
        self.0.push(b'\n');
    }

    fn string(&mut self, codes: &[i64]) {
        self.integer(codes.len() as i64);
        self.0.extend(codes.iter().map(|code| *code as u8));
        self.0.push(b'\n');
    }

    fn list(&mut self, length: usize, mut item: impl FnMut(&mut Self, usize)) {
        self.integer(length as i64);
        (0..length).for_each(|index| item(self, index));
    }
}

/// What a site's test box takes.
struct Literal {
    text: String,
    topcoder: bool,
    /// Whether a row of text is a list of characters.
    as_characters: bool,
}

impl Notation for Literal {
    fn integer(&mut self, value: i64) {
        self.text += &value.to_string();
    }

    fn string(&mut self, codes: &[i64]) {
        let string: String = codes.iter().map(|code| char::from(*code as u8)).collect();
        self.text += &serde_json::Value::String(string).to_string();
    }

    fn row_of_text(&mut self, codes: &[i64]) {
        if self.as_characters {
            self.list(codes.len(), |out, index| out.string(&codes[index..=index]));
        } else {
            self.string(codes);
        }
    }

    fn list(&mut self, length: usize, mut item: impl FnMut(&mut Self, usize)) {
        let [open, comma, close] = if self.topcoder { ["{", ", ", "}"] } else { ["[", ",", "]"] };
        self.text += open;
        for index in 0..length {
            self.text += if index == 0 { "" } else { comma };
            item(self, index);
        }
        self.text += close;
    }
}

impl Spec {
    /// Appends what a driver reads: the number of calls, then the arguments of each.
    pub fn print_arguments(&self, input: &Input, out: &mut Vec<u8>) {
        let passed = self.call.as_ref().map_or(&[][..], |(_, passed)| passed);
        Wire(out).list(input.tests.len(), |wire, index| {
            passed.iter().for_each(|passed| self.write(passed, &input.tests[index], wire));
        });
    }

    /// The arguments as the problem's site writes them, one call a line. `as_characters` tells,
    /// by an argument's place, whether the site's signature has lists of characters for its strings.
    pub fn literal(&self, input: &Input, as_characters: impl Fn(usize) -> bool) -> Option<String> {
        let (call, passed) = self.call.as_ref()?;
        let topcoder = call.class.as_ref().is_some_and(|class| class != "Solution");
        let calls = input.tests.iter().map(|test| {
            let arguments =
                call.arguments.iter().zip(passed).enumerate().map(|(index, (argument, passed))| {
                    let text =
                        if topcoder { String::new() } else { format!("{} = ", argument.name) };
                    let mut literal = Literal {
                        text,
                        topcoder,
                        as_characters: !topcoder && as_characters(index),
                    };
                    self.write(passed, test, &mut literal);
                    literal.text
                });
            arguments.collect::<Vec<_>>().join(", ")
        });
        Some(calls.collect::<Vec<_>>().join("\n"))
    }

    fn write<N: Notation>(&self, passed: &Passed, test: &Test, out: &mut N) {
        let cell = |out: &mut N, column: usize, row: usize| match test.values[column][row] {
            code if self.variables[column].is_text() => out.string(&[code]),
            value => out.integer(value),
        };
        match passed {
            Passed::Columns(columns) => out.list(test.values[columns[0]].len(), |out, row| {
                out.list(columns.len(), |out, index| cell(out, columns[index], row));
            }),
            Passed::Kinds(tag) => out.list(test.values[*tag].len(), |out, row| {
                let columns = self.blocks[self.variables[*tag].block].columns(test, row);
                out.list(1 + columns.len(), |out, index| {
                    cell(out, if index == 0 { *tag } else { columns.start + index - 1 }, row);
                });
            }),
            Passed::Variable(index) => {
                let (variable, values) = (&self.variables[*index], &test.values[*index]);
                if variable.is_scalar() {
                    cell(out, *index, 0);
                } else if matches!(self.blocks[variable.block].form, Form::Field) {
                    let mut array = Array { rest: values, text: variable.is_text(), test };
                    array.write(&variable.dims, 0, out);
                } else {
                    out.list(values.len(), |out, row| cell(out, *index, row));
                }
            }
        }
    }
}

/// An array that is being written, from its first element to its last.
struct Array<'a> {
    rest: &'a [i64],
    text: bool,
    test: &'a Test,
}

impl Array<'_> {
    fn write(&mut self, dims: &[Dim], row: usize, out: &mut impl Notation) {
        let length = dims[0].length(self.test, row).unwrap_or(0);
        if dims.len() > 1 {
            return out.list(length, |out, row| self.write(&dims[1..], row, out));
        }
        let (line, rest) = self.rest.split_at(length);
        self.rest = rest;
        if self.text {
            out.row_of_text(line);
        } else {
            out.list(length, |out, index| out.integer(line[index]));
        }
    }
}
