//! Reads what an array has on one line: values, a string, words, or a tree in level order.

use std::ops::Range;

use super::reader::{InputReader, Read};
use crate::diagnostic::Diagnostic;
use crate::spec::spelling::unescaped;
use crate::spec::{Form, Variable, binary};

impl InputReader<'_> {
    /// The least and the greatest of an unprinted length.
    pub fn allowed_lengths(&mut self, length: usize, row: usize) -> Read<Range<usize>> {
        let values = self.checks[length].values(&self.test, row);
        let values = self.or_blame(values)?;
        Ok(values.simplest().max(0) as usize..values.nearest(i64::MAX).max(0) as usize)
    }

    /// The lengths that an axis may have here, and whether only the text tells which it has.
    fn room(&mut self, variable: &Variable, axis: usize, row: usize) -> Read<(Range<usize>, bool)> {
        let Some(dim) = variable.dims.get(axis) else { return Ok((1..1, false)) };
        let Some(length) = variable.axes[axis].unprinted else {
            let length = self.or_blame(dim.length(&self.test, row))?;
            return Ok((length..length, false));
        };
        let is_open = axis == 0 || !self.spec.variables[length].is_determined();
        Ok((self.allowed_lengths(length, row)?, is_open))
    }

    fn misfit(&mut self, variable: &Variable, room: usize, length: usize) -> Diagnostic {
        let found = if length > room { "more".to_owned() } else { length.to_string() };
        let message =
            format!("`{}` has room for {room} here, and the line has {found}", variable.name);
        self.error(&variable.span, message).hint("mend the line, or the length it should have")
    }

    /// An array from this axis on, in this row of its first.
    pub fn along(&mut self, index: usize, axis: usize, row: usize) -> Read<()> {
        let variable = &self.spec.variables[index];
        let (allowed, is_open) = self.room(variable, axis, row)?;
        let (is_last, spaces) = (axis + 1 >= variable.dims.len(), variable.holds_spaces());
        if allowed.start > 0 && !spaces {
            self.seek(&variable.name, &variable.span)?;
        }
        while allowed.start > 0 && !self.begun && self.scanner.peek() == Some(b'\n') {
            self.scanner.take_line_end();
        }
        let row_of = |position: usize| if axis == 0 { position } else { row };
        let mut length = 0;
        if is_last && variable.is_text() {
            length = self.string(index, allowed.end, row)?;
        } else {
            while if is_open { !self.scanner.at_line_end() } else { length < allowed.end } {
                if is_last {
                    self.cell(index, row_of(length))?;
                } else {
                    self.along(index, axis + 1, row_of(length))?;
                }
                length += 1;
                if length > allowed.end {
                    break;
                }
            }
        }
        if length > allowed.end || (!is_open && length < allowed.start) {
            return Err(self.misfit(variable, allowed.end, length));
        }
        if let Some(lengths) = variable.axes.get(axis).and_then(|axis| axis.unprinted) {
            self.store(lengths, length as i64, row)?;
        }
        let ended = if is_last { self.checks[index].end_line() } else { Ok(()) };
        self.or_blame(ended)
    }

    /// Takes a string, or one character more than `room` of it, and gives its length.
    fn string(&mut self, index: usize, room: usize, row: usize) -> Read<usize> {
        let variable = &self.spec.variables[index];
        let (spaces, mut length) = (variable.holds_spaces(), 0);
        if room == 0 || (!spaces && self.scanner.at_line_end()) {
            return Ok(0);
        }
        if self.begun && !matches!(self.spec.blocks[variable.block].form, Form::Field) {
            self.scanner.take_space();
        }
        while let Some(mut byte) = self.scanner.character(spaces) {
            self.begun = true;
            if byte == b'\\' && variable.is_escaped() {
                let rest: Vec<_> = (0..3).map_while(|_| self.scanner.character(false)).collect();
                let error =
                    || self.error(&variable.span, "a backslash starts a code such as `\\x0a`");
                byte = unescaped(&rest).ok_or_else(error)?;
            }
            if length == room && spaces && byte == b' ' {
                break;
            }
            self.store(index, byte.into(), row)?;
            length += 1;
            if length > room {
                break;
            }
        }
        Ok(length)
    }

    /// A binary tree in level order, up to the end of the line.
    pub fn tree(&mut self, index: usize) -> Read<()> {
        let variable = &self.spec.variables[index];
        let (allowed, is_open) = self.room(variable, 0, 0)?;
        if allowed.start > 0 {
            self.seek(&variable.name, &variable.span)?;
        }
        let (mut items, mut nodes) = (Vec::new(), 0);
        // Each node makes room for two more items.
        while allowed.end > 0 && nodes <= allowed.end && items.len() <= 2 * nodes {
            if self.scanner.at_line_end() {
                break;
            }
            self.begun = true;
            if self.scanner.peek() != Some(b'n') {
                items.push(Some(self.value(variable)?));
                nodes += 1;
            } else if self.scanner.token() == b"null" {
                items.push(None);
            } else {
                let message = format!("`{}` needs a number or `null`", variable.name);
                return Err(self.error(&variable.span, message));
            }
        }
        if nodes > allowed.end || (!is_open && nodes < allowed.start) {
            return Err(self.misfit(variable, allowed.end, nodes));
        }
        if let Some(length) = variable.axes[0].unprinted {
            self.store(length, nodes as i64, 0)?;
        }
        let (values, depths) = binary::from_level_order(&items).unwrap_or_default();
        self.test.values[index - 1] = depths;
        values.into_iter().enumerate().try_for_each(|(row, value)| self.store(index, value, row))
    }
}
