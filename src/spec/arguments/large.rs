//! The arguments of an input that is too large to parse whole.
//!
//! Arguments come in another order than the text, and each after its length, so a test must be held
//! before it is written. Arrays that no expression names are held packed, in less room than their text.

use std::cell::RefCell;
use std::io::{self, BufRead, Write};

use super::{Notation, Passed, Wire};
use crate::diagnostic::Diagnostic;
use crate::spec::model::ArrayLines;
use crate::spec::packed::PackedValues;
use crate::spec::{Condition, Form, Spec, Spelling, Structure, Test};

const CHUNK: usize = 1 << 16;

type HeldValues<'a> = Box<dyn Iterator<Item = i64> + 'a>;

impl Spec {
    /// Validates an input as [`Self::validate`] does, and writes what drivers read.
    pub fn stream_arguments(
        &self,
        mut reader: impl BufRead,
        origin: &str,
        conditions: &[&Condition],
        out: &mut dyn Write,
    ) -> Result<Vec<bool>, Diagnostic> {
        let failed =
            |error| Diagnostic::new(format!("cannot keep the arguments of {origin}: {error}"));
        let mut stream = ArgumentStream { spec: self, buffer: Vec::new(), out };
        // A count that is amiss is reported by the validation.
        let first = reader.fill_buf().map_err(failed)?.trim_ascii_start();
        let count = first.split(u8::is_ascii_whitespace).next().filter(|_| self.tests.is_some());
        stream.buffer = [count.unwrap_or(b"1"), b"\n"].concat();

        let passed = self.call.as_ref().map_or(&[][..], |(_, passed)| passed);
        let can_pack = passed.iter().all(|passed| self.can_pack(passed));
        let packed = RefCell::new(vec![PackedValues::default(); self.variables.len()]);
        let rest = can_pack.then_some(&packed);
        let kept =
            if can_pack { self.needed(conditions) } else { vec![true; self.variables.len()] };
        let holding = self.check_each(reader, origin, conditions, (kept, rest), &mut |test| {
            let mut packed = packed.borrow_mut();
            let written = passed.iter().try_for_each(|it| stream.argument(it, test, &packed));
            packed.fill(PackedValues::default());
            written.map_err(failed)
        })?;
        stream.out.write_all(&stream.buffer).map_err(failed)?;
        Ok(holding)
    }

    fn can_pack(&self, passed: &Passed) -> bool {
        match passed {
            Passed::Variable(index) => {
                let variable = &self.variables[*index];
                let is_either = matches!(self.blocks[variable.block].form, Form::Either(_));
                variable.structure != Structure::Binary && !is_either
            }
            Passed::Columns(columns) => {
                columns.iter().all(|it| self.variables[*it].dims.len() == 1)
            }
            _ => false,
        }
    }
}

struct ArgumentStream<'a> {
    spec: &'a Spec,
    buffer: Vec<u8>,
    out: &'a mut dyn Write,
}

impl ArgumentStream<'_> {
    fn flush_if_full(&mut self) -> io::Result<()> {
        if self.buffer.len() >= CHUNK {
            self.out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }

    fn length(&mut self, length: usize) {
        Wire(&mut self.buffer).number(&Spelling::Integer, length as i64);
    }

    fn argument(
        &mut self,
        passed: &Passed,
        test: &Test,
        packed: &[PackedValues],
    ) -> io::Result<()> {
        let spec = self.spec;
        // Each variable has its values in one of the two.
        let values = |it: usize| -> HeldValues {
            Box::new(test.values[it].iter().copied().chain(packed[it].iter()))
        };
        match passed {
            Passed::Variable(index)
                if spec.can_pack(passed) && !spec.variables[*index].is_scalar() =>
            {
                self.array(&mut spec.array_lines(*index, test), &mut values(*index), 0, 0)
            }
            Passed::Columns(columns) if spec.can_pack(passed) => {
                let mut cells: Vec<_> =
                    columns.iter().map(|it| (&spec.variables[*it], values(*it))).collect();
                let rows = spec.array_lines(columns[0], test).length(0, 0);
                self.length(rows);
                (0..rows).try_for_each(|_| {
                    self.length(cells.len());
                    for (variable, values) in &mut cells {
                        Wire(&mut self.buffer)
                            .value(&variable.spelling, values.next().unwrap_or(0));
                    }
                    self.flush_if_full()
                })
            }
            _ => {
                spec.write(passed, test, &mut Wire(&mut self.buffer));
                self.flush_if_full()
            }
        }
    }

    /// As [`Notation::array`].
    fn array(
        &mut self,
        array: &mut ArrayLines,
        values: &mut HeldValues,
        axis: usize,
        row: usize,
    ) -> io::Result<()> {
        let variable = array.variable;
        if axis + 1 < variable.dims.len() {
            let length = array.length(axis, row);
            self.length(length);
            return (0..length).try_for_each(|inner| {
                self.array(array, values, axis + 1, if axis == 0 { inner } else { row })
            });
        }
        let length = array.skip(row);
        self.length(length);
        let is_column = axis == 0 && !matches!(self.spec.blocks[variable.block].form, Form::Field);
        let is_string = variable.is_text() && !is_column;
        for value in values.take(length) {
            match is_string {
                true => self.buffer.push(value as u8),
                false => Wire(&mut self.buffer).value(&variable.spelling, value),
            }
            self.flush_if_full()?;
        }
        self.buffer.extend(is_string.then_some(b'\n'));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_what_a_parsed_input_prints() {
        for (source, text) in [
            (
                "tests 1..3\nn : 0..3\na[n] : -9e18..9e18\ncall f(a, n) -> int",
                "2\n3\n-9000000000000000000 63 128\n1\n9000000000000000000\n",
            ),
            ("w[1..3][1..9] : [a-z~]\ncall f(w, w) -> int", "ab\n~\nxyz\n"),
            ("n : 1..3\n(c x)[n] : [ab], 0..9\ncall f(c, x, (c c)) -> int", "2\na 1\nb 2\n"),
            (
                "n : 1..3\na[n] : 0..9\nx[n] : 0..1 decimals 1\nwhere a[0] > 1\ncall f(x, a) -> int",
                "2\n2 3\n0.5 1.0\n",
            ),
            ("n : 1..3\nw[n][1..2][1..2] : [ab]\ncall f(w) -> int", "2\na bb\nab\n"),
            ("n : 1..3\n(k a[k])[n] : 0..2, 1..9\ncall f(a) -> int", "3\n2 4 5\n0\n1 6\n"),
            (
                "n : 1..3\nt[n] : 0..9 binary\nl[n] : 0..9 linked\ncall f(l, t) -> int",
                "2\n1 null 2\n3 4\n",
            ),
            (
                "n : 1..3\na[n] : 0..9\nclass C(a) ops[1..3]\n| get(k) -> int : 0..9",
                "1\n5\nget 1\nget 2\n",
            ),
        ] {
            let spec = Spec::parse(source, "spec").unwrap();
            let (mut streamed, mut printed) = (Vec::new(), Vec::new());
            spec.stream_arguments(text.as_bytes(), "in", &[], &mut streamed).unwrap();
            spec.print_arguments(&spec.read(text.as_bytes(), "in").unwrap(), &mut printed);
            assert_eq!(String::from_utf8(streamed), String::from_utf8(printed), "{source}");
        }
    }
}
