//! What the examples show of one argument or result: its lengths and its values.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::spec::Type;

#[derive(Default)]
pub struct Shape {
    /// For each axis and each example, the lengths along it. A string is an axis.
    pub lengths: Vec<Vec<Vec<usize>>>,
    /// For each example, its integers.
    pub numbers: Vec<Vec<i64>>,
    pub characters: BTreeSet<char>,
    pub scalar: Option<Type>,
    /// How many lists lie around a scalar.
    scalar_depth: Option<usize>,
}

impl Shape {
    /// The shape of `values`, one from each example.
    pub fn of(values: &[&Value]) -> Result<Self> {
        let mut shape = Self { numbers: vec![Vec::new(); values.len()], ..Self::default() };
        for (example, value) in values.iter().enumerate() {
            shape.add(value, example, 0)?;
        }
        let axes = shape.depth() + usize::from(shape.is_text());
        ensure!(shape.lengths.len() == axes, "it mixes lists and single values");
        Ok(shape)
    }

    fn add(&mut self, value: &Value, example: usize, depth: usize) -> Result<()> {
        let scalar = match value {
            Value::Array(items) => {
                self.add_length(items.len(), example, depth);
                return items.iter().try_for_each(|item| self.add(item, example, depth + 1));
            }
            Value::String(text) => {
                self.add_length(text.len(), example, depth);
                self.characters.extend(text.chars());
                Type::String
            }
            Value::Bool(truth) => {
                self.numbers[example].push((*truth).into());
                Type::Bool
            }
            Value::Number(number) => {
                self.numbers[example].extend(number.as_i64());
                match number.as_i64().map(i32::try_from) {
                    Some(Ok(_)) => Type::Int,
                    Some(Err(_)) => Type::Long,
                    None => Type::Double,
                }
            }
            Value::Null | Value::Object(_) => bail!("it holds a null"),
        };
        ensure!(
            *self.scalar_depth.get_or_insert(depth) == depth,
            "it mixes lists and single values"
        );
        self.scalar = Some(match (self.scalar.take().unwrap_or(scalar.clone()), scalar) {
            (old, new) if old == new => new,
            (Type::Int | Type::Long, wider @ (Type::Long | Type::Double))
            | (wider @ (Type::Long | Type::Double), Type::Int | Type::Long) => wider,
            _ => bail!("it mixes values of different types"),
        });
        Ok(())
    }

    fn add_length(&mut self, length: usize, example: usize, axis: usize) {
        if self.lengths.len() == axis {
            self.lengths.push(vec![Vec::new(); self.numbers.len()]);
        }
        self.lengths[axis][example].push(length);
    }

    /// How many lists lie around its scalars.
    pub fn depth(&self) -> usize {
        self.scalar_depth.unwrap_or(self.lengths.len())
    }

    pub fn is_text(&self) -> bool {
        self.scalar == Some(Type::String)
    }

    /// Each example's length along `axis`, unless rows differ within one.
    pub fn even_lengths(&self, axis: usize) -> Option<Vec<i64>> {
        let even = |all: &Vec<usize>| {
            let first = all.first().copied().unwrap_or(0);
            all.iter().all(|length| *length == first).then_some(first as i64)
        };
        self.lengths[axis].iter().map(even).collect()
    }

    /// The result type of a `call` line.
    pub fn type_name(&self) -> String {
        let scalar = format!("{:?}", self.scalar.as_ref().unwrap_or(&Type::Int)).to_lowercase();
        scalar + &"[]".repeat(self.depth())
    }
}
