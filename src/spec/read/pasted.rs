//! Builds an input from the arguments of a pasted example, inferring the lengths.

use std::ops::Range;

use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::spec::arguments::Passed;
use crate::spec::{
    Dim, Expr, Fault, Form, Input, Spec, Spelling, Structure, Test, Variable, binary,
};

impl Spec {
    /// The input that has these arguments, matched by name or else by position.
    pub fn input_from_literals(
        &self,
        values: &[(Option<String>, Value)],
    ) -> Result<Input, Diagnostic> {
        let mut builder = Pasted { spec: self, test: self.blank_test(), lengths: Vec::new() };
        if let Some((call, passed)) = self.call.as_ref().filter(|(call, _)| call.result().is_none())
        {
            let [(_, Value::Array(names)), (_, Value::Array(arguments))] = values else {
                let error = Diagnostic::new(format!("an example of `{}` is two lists", call.name));
                return Err(error.hint("give the names of the operations, then their arguments"));
            };
            builder.class(passed, names, arguments).map_err(|fault| self.explain(fault))?;
        } else {
            let passed = self.match_arguments(values)?;
            let given: Vec<_> = passed.iter().zip(values.iter().map(|(_, it)| it)).collect();
            builder.arguments(&given).map_err(|fault| self.explain(fault))?;
        }
        builder.infer_lengths().map_err(|fault| self.explain(fault))?;
        let input = Input { tests: vec![builder.test] };
        self.check(&input).map_err(|fault| self.explain(fault))?;
        Ok(input)
    }

    fn match_arguments(
        &self,
        values: &[(Option<String>, Value)],
    ) -> Result<Vec<Passed>, Diagnostic> {
        let declared = |with_lengths: bool| -> Vec<(&str, Passed)> {
            let named = self.variables.iter().enumerate().filter(|(index, variable)| {
                let block = &self.blocks[variable.block];
                let in_kind = block.is_in_kind(*index);
                let inferred = variable.sets_length && variable.is_scalar() && !with_lengths;
                !variable.hidden && !in_kind && !inferred
            });
            named
                .map(|(index, v)| (v.name.as_str(), Passed::of(index, &self.blocks[v.block])))
                .collect()
        };
        let (expected, all) = match &self.call {
            Some((call, passed)) => {
                let named =
                    call.arguments.iter().zip(passed).flat_map(
                        |(argument, passed)| match *passed {
                            Passed::Cycle(list, target) => vec![
                                (argument.name.as_str(), Passed::Variable(list)),
                                (self.variables[target].name.as_str(), Passed::Variable(target)),
                            ],
                            _ => vec![(argument.name.as_str(), passed.clone())],
                        },
                    );
                (named.collect(), declared(true))
            }
            None => (declared(false), declared(true)),
        };
        let find = |name: &Option<String>| {
            expected.iter().chain(&all).find(|(known, _)| Some(*known) == name.as_deref())
        };
        let mut matched: Vec<_> = values.iter().map(|(name, _)| find(name)).collect();
        let by_position =
            if values.len() == all.len() && expected.len() != all.len() { &all } else { &expected };
        let taken: Vec<_> = matched.iter().flatten().map(|(name, _)| *name).collect();
        let mut rest = by_position.iter().filter(|(name, _)| !taken.contains(name));
        matched.iter_mut().for_each(|slot| *slot = slot.or_else(|| rest.next()));
        let given =
            |name: &str| matched.iter().flatten().filter(|(other, _)| *other == name).count();
        if matched.iter().all(|slot| slot.is_some_and(|(name, _)| given(name) == 1))
            && expected.iter().all(|(name, _)| given(name) == 1)
        {
            return Ok(matched.into_iter().flatten().map(|(_, passed)| passed.clone()).collect());
        }
        let names: Vec<_> = expected.iter().map(|(name, _)| *name).collect();
        let message = format!("the example's {} values do not match the spec", values.len());
        Err(Diagnostic::new(message).hint(format!("give each of these once: {}", names.join(", "))))
    }
}

pub(super) struct Pasted<'a> {
    pub spec: &'a Spec,
    pub test: Test,
    /// Each list that was met: its variable, axis, row and length.
    pub lengths: Vec<(usize, usize, usize, usize)>,
}

pub(super) fn mismatch(variable: &Variable, wanted: &str, found: &Value) -> Fault {
    let found: String = found.to_string().chars().take(40).collect();
    Fault::new(&variable.span, format!("`{}` needs {wanted}, not {found}", variable.name))
}

fn list<'a>(variable: &Variable, value: &'a Value) -> Result<&'a [Value], Fault> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| mismatch(variable, "a list", value))
}

fn cell(variable: &Variable, value: &Value) -> Result<i64, Fault> {
    let spelling = &variable.spelling;
    let code = match (spelling, value) {
        (Spelling::Integer | Spelling::Bool, Value::Bool(truth)) => Some((*truth).into()),
        (Spelling::Integer, _) => value.as_i64(),
        (Spelling::Character | Spelling::Words(_), Value::String(text)) => spelling.parse(text),
        (_, Value::Number(number)) if number.is_f64() => {
            number.as_f64().and_then(|real| spelling.parse(&real.to_string()))
        }
        (_, Value::Number(_) | Value::Bool(_)) => spelling.parse(&value.to_string()),
        _ => None,
    };
    code.ok_or_else(|| mismatch(variable, &spelling.wanted(), value))
}

impl Pasted<'_> {
    fn arguments(&mut self, given: &[(&Passed, &Value)]) -> Result<(), Fault> {
        given.iter().try_for_each(|(passed, value)| self.argument(passed, value))?;
        given.iter().try_for_each(|(passed, value)| self.made_argument(passed, value, given))
    }

    fn argument(&mut self, passed: &Passed, value: &Value) -> Result<(), Fault> {
        let spec = self.spec;
        let first = match passed {
            Passed::Variable(index) | Passed::Cycle(index, _) => {
                self.test.values[*index].clear();
                return self.array(*index, 0, 0, value);
            }
            Passed::Columns(columns) => {
                columns.iter().for_each(|column| self.test.values[*column].clear());
                columns[0]
            }
            Passed::Kinds(tag) | Passed::Operations(tag, _) => *tag,
            Passed::Node { .. }
            | Passed::Traversal(..)
            | Passed::Parents(_)
            | Passed::Nodes(..) => return Ok(()),
        };
        let variable = &spec.variables[first];
        let rows = list(variable, value)?;
        self.lengths.push((first, 0, 0, rows.len()));
        for (row, value) in rows.iter().enumerate() {
            if let Passed::Columns(columns) = passed {
                self.row(variable, columns, row, value)?;
                continue;
            }
            let head = list(variable, value)?.first().unwrap_or(value);
            let (_, own) = self.kind(first, head)?;
            let columns = own.filter(|column| !spec.variables[*column].hidden);
            let cells = Value::from(list(variable, value)?.get(1..).unwrap_or_default());
            self.row(variable, &Vec::from_iter(columns), row, &cells)?;
        }
        Ok(())
    }

    /// A class's example: the names of the class and its operations, and the arguments of each.
    fn class(&mut self, passed: &[Passed], names: &[Value], given: &[Value]) -> Result<(), Fault> {
        let [constructor @ .., Passed::Operations(tag, columns)] = passed else { return Ok(()) };
        let variable = &self.spec.variables[*tag];
        if names.len() != given.len() || names.is_empty() {
            let message = format!("{} names have {} lists of arguments", names.len(), given.len());
            return Err(Fault::new(&variable.span, message));
        }
        let first = list(variable, &given[0])?;
        if first.len() != constructor.len() {
            let wanted = format!("{} arguments for its constructor", constructor.len());
            return Err(mismatch(variable, &wanted, &given[0]));
        }
        self.arguments(&Vec::from_iter(constructor.iter().zip(first)))?;
        self.lengths.push((*tag, 0, 0, names.len() - 1));
        for (row, (name, cells)) in names.iter().zip(given).skip(1).enumerate() {
            let (place, _) = self.kind(*tag, name)?;
            self.row(variable, &columns[place], row, cells)?;
        }
        Ok(())
    }

    fn row(
        &mut self,
        head: &Variable,
        columns: &[usize],
        row: usize,
        value: &Value,
    ) -> Result<(), Fault> {
        let cells = list(head, value)?;
        if cells.len() != columns.len() {
            return Err(mismatch(head, &format!("rows of {}", columns.len()), value));
        }
        for (column, cell) in columns.iter().zip(cells) {
            if self.spec.variables[*column].dims.len() == 1 {
                self.test.values[*column].truncate(row);
            }
            self.array(*column, 1, row, cell)?;
        }
        Ok(())
    }

    /// Starts a row of an `either`; gives the place of its kind, and that kind's columns.
    fn kind(&mut self, tag: usize, value: &Value) -> Result<(usize, Range<usize>), Fault> {
        let variable = &self.spec.variables[tag];
        let block = &self.spec.blocks[variable.block];
        let kinds = if let Form::Either(kinds) = &block.form { &kinds[..] } else { &[] };
        let place = kinds.iter().position(|kind| *value == kind.code || *value == *kind.word);
        let place = place.ok_or_else(|| mismatch(variable, "one of its kinds", value))?;
        self.test.values[tag].push(kinds[place].code);
        for column in block.variables.clone().filter(|column| block.is_kind_column(*column)) {
            self.test.values[column].push(0);
        }
        Ok((place, kinds[place].columns.clone()))
    }

    /// `row` counts the lists along the axis before.
    pub fn array(
        &mut self,
        index: usize,
        axis: usize,
        row: usize,
        value: &Value,
    ) -> Result<(), Fault> {
        let variable = &self.spec.variables[index];
        if axis == variable.dims.len() {
            self.test.values[index].push(cell(variable, value)?);
            return Ok(());
        }
        if variable.structure == Structure::Binary {
            return self.tree(index, value);
        }
        if let Some(text) = value.as_str()
            && variable.is_text()
            && axis + 1 == variable.dims.len()
        {
            self.lengths.push((index, axis, row, text.len()));
            self.test.values[index].extend(text.bytes().map(i64::from));
            return Ok(());
        }
        let items = list(variable, value)?;
        let is_inner =
            |(of, along, ..): &&(usize, usize, usize, usize)| (*of, *along) == (index, 2);
        let has_three = axis == 1 && variable.dims.len() == 3 && !items.is_empty();
        let before = has_three.then(|| self.lengths.iter().rfind(is_inner)).flatten();
        let first = before.map_or(0, |(_, _, row, _)| row + 1);
        self.lengths.push((index, axis, row, items.len()));
        (first..).zip(items).try_for_each(|(row, item)| self.array(index, axis + 1, row, item))
    }

    fn tree(&mut self, index: usize, value: &Value) -> Result<(), Fault> {
        let variable = &self.spec.variables[index];
        let node = |item: &Value| (!item.is_null()).then(|| cell(variable, item)).transpose();
        let items = list(variable, value)?.iter().map(node).collect::<Result<Vec<_>, _>>()?;
        let tree = binary::from_level_order(&items);
        let (values, depths) =
            tree.ok_or_else(|| mismatch(variable, "a tree in level order", value))?;
        self.lengths.push((index, 0, 0, values.len()));
        (self.test.values[index], self.test.values[index - 1]) = (values, depths);
        Ok(())
    }

    /// Gives `dim` this length, if one variable in it is unknown.
    fn solve(&mut self, dim: &Dim, row: usize, length: usize) {
        let lengths = match dim {
            Dim::Fixed(expr) => return self.solve_for_scalar(expr, length as i128),
            Dim::Ragged(lengths) => *lengths,
        };
        let has_gaps = self.spec.blocks[self.spec.variables[lengths].block].is_kind_column(lengths);
        let values = &mut self.test.values[lengths];
        if values.len() == row {
            values.push(length as i64);
        } else if has_gaps && values[row] == 0 {
            values[row] = length as i64;
        }
    }

    /// The length must be linear in the scalar, or grow with it.
    pub fn solve_for_scalar(&mut self, expr: &Expr, length: i128) {
        let mut unknown = expr.variables();
        unknown.retain(|v| self.spec.variables[*v].is_scalar() && self.test.values[*v].is_empty());
        let [unknown] = unknown[..] else { return };
        let mut hull = self.spec.variables[unknown].hull;
        let mut at = |value: i128| {
            self.test.values[unknown] = vec![i64::try_from(value).ok()?];
            expr.eval(&self.test, 0).ok()
        };
        let linear = at(0).zip(at(1)).and_then(|(base, next)| {
            length.checked_sub(base)?.checked_div(next.checked_sub(base)?)
        });
        let solution = linear.filter(|value| at(*value) == Some(length)).or_else(|| {
            while hull.low < hull.high {
                let [lower, upper] = hull.halves();
                hull = if at(lower.high).is_some_and(|it| it < length) { upper } else { lower };
            }
            Some(hull.low).filter(|value| at(*value) == Some(length)).or(linear)
        });
        self.test.values[unknown] = Vec::from_iter(solution.and_then(|it| i64::try_from(it).ok()));
    }

    fn infer_lengths(&mut self) -> Result<(), Fault> {
        let (variables, lengths) = (&self.spec.variables, std::mem::take(&mut self.lengths));
        for &(index, axis, row, length) in lengths.iter().chain(&lengths) {
            self.solve(&variables[index].dims[axis], row, length);
        }
        for (index, variable) in variables.iter().enumerate() {
            if !self.test.values[index].is_empty() || variable.element_count(&self.test)? == 0 {
                continue;
            }
            // An empty grid does not show its width; a variable with one value needs no showing.
            let values = variable.values(&self.test, 0)?;
            if !variable.is_scalar() || !(variable.sets_length || values.count() == 1) {
                let message = format!("the example does not give `{}`", variable.name);
                return Err(Fault::new(&variable.span, message));
            }
            self.test.values[index].push(values.simplest());
        }
        for (index, axis, row, length) in lengths {
            let Variable { name, span, dims, .. } = &variables[index];
            let wanted = dims[axis].length(&self.test, row)?;
            if wanted != length {
                let place = if axis == 0 { String::new() } else { format!("row {} of ", row + 1) };
                return Err(Fault::new(
                    span,
                    format!("{place}`{name}` has length {length}, not {wanted}"),
                ));
            }
        }
        Ok(())
    }
}
