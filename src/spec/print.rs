//! The canonical text of an input.

use serde::{Deserialize, Serialize};

use super::{Block, Form, Input, Spec, Test, Variable};

/// A two-dimensional array, for drawing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub name: String,
    pub rows: Vec<Vec<String>>,
}

#[inline]
pub fn push_integer(out: &mut Vec<u8>, value: i64) {
    if (0..10).contains(&value) {
        return out.push(b'0' + value as u8);
    }
    if value < 0 {
        out.push(b'-');
    }
    let (mut digits, mut start, mut rest) = ([0; 20], 20, value.unsigned_abs());
    while rest > 0 {
        start -= 1;
        digits[start] = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
    out.extend_from_slice(&digits[start..]);
}

struct Lines<'a> {
    out: &'a mut Vec<u8>,
    /// Whether the line at hand has something on it.
    begun: bool,
}

impl Lines<'_> {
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
                push_integer(self.out, *value);
            }
        } else if !values.is_empty() {
            self.separate();
            self.out.extend(values.iter().map(|code| *code as u8));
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
        let mut lines = Lines { out, begun: false };
        for test in &input.tests {
            for block in &self.blocks {
                self.print_block(block, test, &mut lines);
            }
        }
    }

    fn print_block(&self, block: &Block, test: &Test, lines: &mut Lines) {
        let variable = &self.variables[block.variables.start];
        let values = &test.values[block.variables.start];
        match block.form {
            _ if variable.hidden => return,
            Form::Field if variable.dims.len() < 2 => {
                lines.values(variable, values);
                if block.ends_line {
                    lines.end();
                }
                return;
            }
            // The lengths of a valid input can be evaluated.
            Form::Field => drop(variable.each_row(test, |row| {
                lines.values(variable, &values[row]);
                lines.end();
            })),
            Form::Record(_) | Form::Either(_) => {
                for row in 0..values.len() {
                    if let Some(kind) = block.kind(test, row) {
                        lines.separate();
                        lines.out.extend_from_slice(kind.word.as_bytes());
                    }
                    for column in block.columns(test, row) {
                        lines.values(&self.variables[column], &test.values[column][row..=row]);
                    }
                    lines.end();
                }
            }
        }
        if self.ends_at_blank_line(block) {
            lines.end();
        }
    }

    /// The arrays that have two axes, test after test.
    pub fn grids(&self, input: &Input) -> Vec<Grid> {
        let mut grids = Vec::new();
        for test in &input.tests {
            for (variable, values) in self.variables.iter().zip(&test.values) {
                let cell = |value: &i64| match variable.is_text() {
                    true => char::from(*value as u8).to_string(),
                    false => value.to_string(),
                };
                let mut rows = Vec::new();
                let add = |row| rows.push(<[i64]>::iter(&values[row]).map(cell).collect());
                if variable.dims.len() == 2 && variable.each_row(test, add).is_ok() {
                    grids.push(Grid { name: variable.name.clone(), rows });
                }
            }
        }
        grids
    }
}
