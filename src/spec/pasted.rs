//! Builds an input from the arguments of a pasted example, inferring the lengths.

use serde_json::Value;

use super::call::Passed;
use super::{Dim, Fault, Input, Spec, Test, Variable};
use crate::diagnostic::Diagnostic;

impl Spec {
    /// The input that has these arguments, matched by name or else by position.
    pub fn input_from_literals(
        &self,
        values: &[(Option<String>, Value)],
    ) -> Result<Input, Diagnostic> {
        let mut builder = Builder { spec: self, test: self.blank_test(), lengths: Vec::new() };
        for (passed, (_, value)) in self.match_arguments(values)?.iter().zip(values) {
            builder.argument(passed, value).map_err(|fault| self.explain(fault))?;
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
                let in_kind = block.is_kind_column(*index);
                let inferred = variable.sets_length && variable.is_scalar() && !with_lengths;
                !variable.hidden && !in_kind && !inferred
            });
            named
                .map(|(index, v)| (v.name.as_str(), Passed::of(index, &self.blocks[v.block])))
                .collect()
        };
        let (expected, all) = match &self.call {
            Some((call, passed)) => {
                let names = call.arguments.iter().map(|argument| argument.name.as_str());
                (names.zip(passed.iter().cloned()).collect(), declared(true))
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

struct Builder<'a> {
    spec: &'a Spec,
    test: Test,
    /// Each list that was met: its variable, axis, row and length.
    lengths: Vec<(usize, usize, usize, usize)>,
}

fn mismatch(variable: &Variable, wanted: &str, found: &Value) -> Fault {
    let found: String = found.to_string().chars().take(40).collect();
    Fault::new(&variable.span, format!("`{}` needs {wanted}, not {found}", variable.name))
}

fn list<'a>(variable: &Variable, value: &'a Value) -> Result<&'a [Value], Fault> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| mismatch(variable, "a list", value))
}

impl Builder<'_> {
    fn argument(&mut self, passed: &Passed, value: &Value) -> Result<(), Fault> {
        let spec = self.spec;
        let first = match passed {
            Passed::Variable(index) => {
                self.test.values[*index].clear();
                return self.array(*index, 0, 0, value);
            }
            Passed::Columns(columns) => columns[0],
            Passed::Kinds(tag) => *tag,
        };
        let variable = &spec.variables[first];
        let rows = list(variable, value)?;
        self.lengths.push((first, 0, 0, rows.len()));
        for (row, value) in rows.iter().enumerate() {
            let cells = list(variable, value)?;
            let columns = match passed {
                Passed::Columns(columns) => columns.clone(),
                _ => self.kind(first, row, cells.first().unwrap_or(value))?,
            };
            if cells.len() != columns.len() {
                return Err(mismatch(variable, &format!("rows of {}", columns.len()), value));
            }
            for (column, cell) in columns.into_iter().zip(cells) {
                self.test.values[column].truncate(row);
                self.cell(column, cell)?;
            }
        }
        Ok(())
    }

    /// Starts a row of an `either`, and gives the variables that its cells fill.
    fn kind(&mut self, tag: usize, row: usize, value: &Value) -> Result<Vec<usize>, Fault> {
        let block = &self.spec.blocks[self.spec.variables[tag].block];
        block.variables.clone().skip(1).for_each(|column| self.test.values[column].push(0));
        self.cell(tag, value)?;
        let kind = block.kind(&self.test, row);
        let kind =
            kind.ok_or_else(|| mismatch(&self.spec.variables[tag], "one of its kinds", value))?;
        Ok([tag].into_iter().chain(kind.columns.clone()).collect())
    }

    fn cell(&mut self, index: usize, value: &Value) -> Result<(), Fault> {
        let variable = &self.spec.variables[index];
        let code = match (variable.is_text(), value) {
            (true, Value::String(text)) if text.len() == 1 => Some(text.as_bytes()[0].into()),
            (true, _) => value.as_i64().filter(|digit| (0..10).contains(digit)).map(|d| d + 48),
            (false, Value::Bool(truth)) => Some((*truth).into()),
            (false, _) => value.as_i64(),
        };
        let wanted = if variable.is_text() { "one character" } else { "a 64-bit integer" };
        self.test.values[index].push(code.ok_or_else(|| mismatch(variable, wanted, value))?);
        Ok(())
    }

    fn array(&mut self, index: usize, axis: usize, row: usize, value: &Value) -> Result<(), Fault> {
        let variable = &self.spec.variables[index];
        if axis == variable.dims.len() {
            return self.cell(index, value);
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
        self.lengths.push((index, axis, row, items.len()));
        items.iter().enumerate().try_for_each(|(row, item)| self.array(index, axis + 1, row, item))
    }

    /// Gives `dim` this length, if one variable in it is unknown and the length is linear in it.
    fn solve(&mut self, dim: &Dim, row: usize, length: usize) {
        let expr = match dim {
            Dim::Fixed(expr) => expr,
            Dim::Ragged(lengths) => {
                if self.test.values[*lengths].len() == row {
                    self.test.values[*lengths].push(length as i64);
                }
                return;
            }
        };
        let mut unknown = expr.variables();
        unknown.retain(|v| self.spec.variables[*v].is_scalar() && self.test.values[*v].is_empty());
        let [unknown] = unknown[..] else { return };
        let mut at = |value: i64| {
            self.test.values[unknown] = vec![value];
            expr.eval(&self.test, 0).ok()
        };
        let solution = at(0).zip(at(1)).and_then(|(base, next)| {
            let value = (length as i128).checked_sub(base)?.checked_div(next.checked_sub(base)?)?;
            i64::try_from(value).ok()
        });
        self.test.values[unknown] = solution.into_iter().collect();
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
