//! The canonical text of an input.

use serde::{Deserialize, Serialize};

use super::model::ArrayLines;
use super::spelling::{push_escaped, push_integer};
use super::{Block, Form, Input, Spec, Structure, Test, Variable, binary};

/// A two-dimensional array, for drawing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub name: String,
    pub rows: Vec<Vec<String>>,
}

struct TextLines<'a> {
    out: &'a mut Vec<u8>,
    /// Whether the line at hand has something on it.
    begun: bool,
}

impl TextLines<'_> {
    #[inline]
    fn separate(&mut self) {
        if std::mem::replace(&mut self.begun, true) {
            self.out.push(b' ');
        }
    }

    #[inline]
    fn values(&mut self, variable: &Variable, values: &[i64]) {
        if !variable.is_text() {
            for value in values {
                self.separate();
                variable.spelling.push(self.out, *value);
            }
        } else if !values.is_empty() {
            self.separate();
            let bytes = values.iter().map(|code| *code as u8);
            match variable.is_escaped() {
                true => bytes.for_each(|byte| push_escaped(self.out, byte)),
                false => self.out.extend(bytes),
            }
        }
    }

    /// What an array has in one row of its first axis, all on this line.
    fn row(&mut self, array: &mut ArrayLines, row: usize) {
        let lines = if array.variable.dims.len() > 2 { array.length(1, row) } else { 1 };
        (0..lines).for_each(|_| self.values(array.variable, array.next(row)));
    }

    fn tree(&mut self, variable: &Variable, values: &[i64], depths: &[i64]) {
        for node in binary::level_order(depths) {
            self.separate();
            match node {
                Some(node) => variable.spelling.push(self.out, values[node]),
                None => self.out.extend_from_slice(b"null"),
            }
        }
    }

    fn end(&mut self) {
        self.out.push(b'\n');
        self.begun = false;
    }
}

impl Spec {
    /// Appends the text of a valid input.
    pub fn print(&self, input: &Input, out: &mut Vec<u8>) {
        if self.tests.is_some() {
            push_integer(out, input.tests.len() as i64);
            out.push(b'\n');
        }
        let mut lines = TextLines { out, begun: false };
        for test in &input.tests {
            for block in &self.blocks {
                self.print_block(block, test, &mut lines);
            }
        }
    }

    fn print_block(&self, block: &Block, test: &Test, lines: &mut TextLines) {
        let index = block.variables.start;
        let (variable, values) = (&self.variables[index], &test.values[index]);
        match block.form {
            Form::Field if variable.hidden => return,
            Form::Field if variable.dims.len() <= variable.line_axes() => {
                if variable.structure == Structure::Binary {
                    lines.tree(variable, values, &test.values[index - 1]);
                } else if variable.inline {
                    let mut array = self.array_lines(index, test);
                    (0..array.length(0, 0)).for_each(|row| lines.row(&mut array, row));
                } else {
                    lines.values(variable, values);
                }
                if block.ends_line {
                    lines.end();
                }
                return;
            }
            Form::Field if variable.inline => {
                let mut array = self.array_lines(index, test);
                for row in 0..array.length(0, 0) {
                    lines.row(&mut array, row);
                    lines.end();
                }
            }
            // The lengths of a valid input can be evaluated.
            Form::Field => drop(variable.each_row(test, |row| {
                lines.values(variable, &values[row]);
                lines.end();
            })),
            Form::Record(_) | Form::Either(_) => self.print_records(block, test, lines),
        }
        if self.ends_at_blank_line(block) {
            lines.end();
        }
    }

    pub(super) fn array_lines<'a>(&'a self, index: usize, test: &'a Test) -> ArrayLines<'a> {
        ArrayLines::new(&self.variables[index], &test.values[index], test)
    }

    fn print_records(&self, block: &Block, test: &Test, lines: &mut TextLines) {
        let mut arrays: Vec<_> =
            block.arrays.iter().map(|it| self.array_lines(*it, test)).collect();
        for row in 0..test.values[block.variables.start].len() {
            if let Some(kind) = block.kind(test, row) {
                lines.separate();
                lines.out.extend_from_slice(kind.word.as_bytes());
            }
            for column in block.columns(test, row).filter(|it| !self.variables[*it].hidden) {
                match block.arrays.iter().position(|array| *array == column) {
                    Some(array) => lines.row(&mut arrays[array], row),
                    None => lines.values(&self.variables[column], &test.values[column][row..=row]),
                }
            }
            lines.end();
        }
    }

    /// The arrays that have two axes, test after test.
    pub fn grids(&self, input: &Input) -> Vec<Grid> {
        let mut grids = Vec::new();
        for test in &input.tests {
            for (variable, values) in self.variables.iter().zip(&test.values) {
                let cell = |value: &i64| variable.spelling.text(*value);
                let is_field =
                    matches!(self.blocks[variable.block].form, Form::Field) && !variable.hidden;
                let mut rows = Vec::new();
                let add = |row| rows.push(<[i64]>::iter(&values[row]).map(cell).collect());
                if variable.dims.len() == 2 && is_field && variable.each_row(test, add).is_ok() {
                    grids.push(Grid { name: variable.name.clone(), rows });
                }
            }
        }
        grids
    }
}
