//! Parses the `where` lines that name a function's `result`.

use super::cursor::{Cursor, Parsed};
use super::{Field, Parser};
use crate::spec::model::AxisNotation;
use crate::spec::{Call, Condition, Dim, Domain, Expr, Form, Node, Promise, Spelling, Type};

const RESULT: &str = "result";
/// The decimals to which a `double` is rounded.
const DECIMALS: u32 = 6;

fn names_result(cursor: &mut Cursor) -> bool {
    while !cursor.at_line_end() {
        if matches!(cursor.peek(), Some(b'"' | b'\'')) {
            let _ = cursor.quoted("");
            continue;
        }
        match cursor.name() {
            Some((name, _)) if name == RESULT => return true,
            Some(_) => {}
            None => cursor.position += 1,
        }
    }
    false
}

impl Parser<'_> {
    /// Whether the rest of the line names `result`, and that is no variable or index.
    pub fn sees_promise(&mut self) -> bool {
        let is_index = |cursor: &mut Cursor| names_result(cursor) && cursor.sees("in");
        self.lookup(RESULT, &(0..0)).is_err()
            && self.cursor.foresees(names_result)
            && !self.cursor.foresees(is_index)
    }

    /// The conditions at these positions, once all the input's variables are declared.
    pub fn promise(&mut self, positions: &[usize], call: Option<&Call>) -> Parsed<Option<Promise>> {
        let Some(first) = positions.first() else { return Ok(None) };
        self.cursor.position = *first;
        let (start, own) = (self.cursor.start(), (self.variables.len(), self.blocks.len()));
        let layout = call.and_then(Call::result).and_then(|kind| match kind.leaf() {
            Type::Int | Type::Long | Type::Bool | Type::NodeValue => Some((kind.depth(), 0)),
            Type::Double => Some((kind.depth(), DECIMALS)),
            Type::String | Type::Linked => Some((kind.depth() + 1, 0)),
            _ => None,
        });
        let Some((axes, decimals)) = layout else {
            let message = "`result` needs a `call` that gives numbers, strings or lists of them";
            let hint = "write it as in `call count(grid) -> int`, then `where result <= 2e9`";
            return Err(self.cursor.error(&(start..start), message).hint(hint));
        };
        self.declare_result(start, axes, decimals)?;
        let mut clauses = Vec::new();
        for position in positions {
            self.cursor.position = *position;
            clauses.extend(self.where_clauses()?);
            self.end_line()?;
        }
        self.variables.to_mut().truncate(own.0);
        self.blocks.to_mut().truncate(own.1);
        let condition = Condition { source: self.cursor.source.clone(), clauses };
        Ok(Some(Promise { condition, axes, decimals }))
    }

    /// Declares the lengths along each axis, then the values.
    fn declare_result(&mut self, start: usize, axes: usize, decimals: u32) -> Parsed<()> {
        let mut field = Field { name: RESULT.to_owned(), span: start..start, ..Field::default() };
        for axis in 0..=axes {
            let [low, high] = [if axis < axes { 0 } else { i64::MIN }, i64::MAX]
                .map(|end| Box::new(Expr::new(Node::Number(end.into()), start..start)));
            let index =
                self.declare(&field, Domain::Range { low, high, written: Default::default() })?;
            self.close_block(index, Form::Field, Vec::new());
            let variable = &mut self.variables.to_mut()[index];
            variable.hidden = axis < axes;
            if axis == axes && decimals > 0 {
                variable.spelling = Spelling::Decimal(decimals);
            }
            let dim = match axis {
                0 => Dim::Fixed(Expr::new(Node::Scalar(index), start..start)),
                _ => Dim::Ragged(index),
            };
            field.dims = [&field.dims[..], &[dim]].concat().into();
            field.axes.push(AxisNotation::default());
        }
        Ok(())
    }
}
