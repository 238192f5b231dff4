//! What the examples show of one argument or result: its lengths and its values.

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::spec::Type;

#[derive(Default)]
pub struct ValueShape {
    /// For each axis and each example, the lengths along it. A string is an axis.
    pub lengths: Vec<Vec<Vec<i128>>>,
    /// For each example, its numbers or the codes of its characters.
    pub values: Vec<Vec<i128>>,
    /// `Binary` if it holds a null.
    pub leaf: Option<Type>,
    /// How many lists lie around a leaf.
    leaf_depth: Option<usize>,
}

impl ValueShape {
    /// The shape of `values`, one from each example.
    pub fn of(values: &[&Value]) -> Result<Self> {
        let mut shape = Self { values: vec![Vec::new(); values.len()], ..Self::default() };
        for (example, value) in values.iter().enumerate() {
            shape.add(value, example, 0)?;
        }
        let axes = shape.depth() + usize::from(shape.is_text());
        ensure!(shape.lengths.len() == axes, "it mixes lists and single values");
        Ok(shape)
    }

    fn add(&mut self, value: &Value, example: usize, depth: usize) -> Result<()> {
        let leaf = match value {
            Value::Array(items) => {
                self.add_length(items.iter().filter(|it| !it.is_null()).count(), example, depth);
                return items.iter().try_for_each(|item| self.add(item, example, depth + 1));
            }
            Value::String(text) => {
                self.add_length(text.len(), example, depth);
                self.values[example].extend(text.bytes().map(i128::from));
                Type::String
            }
            Value::Bool(truth) => {
                self.values[example].push((*truth).into());
                Type::Bool
            }
            Value::Number(number) => {
                let real = number.as_f64().unwrap_or_default().clamp(-1e19, 1e19);
                let around = [real.floor() as i128, real.ceil() as i128];
                self.values[example].extend(number.as_i128().map_or(around.into(), |it| vec![it]));
                match number.as_i64().map(i32::try_from) {
                    Some(Ok(_)) => Type::Int,
                    Some(Err(_)) => Type::Long,
                    None => Type::Double,
                }
            }
            Value::Null if depth > 0 => Type::Binary,
            Value::Null | Value::Object(_) => bail!("it is a null"),
        };
        ensure!(*self.leaf_depth.get_or_insert(depth) == depth, "it mixes lists and single values");
        self.leaf = Some(match (self.leaf.take().unwrap_or(leaf.clone()), leaf) {
            (old, new) if old == new => new,
            (Type::Int | Type::Long, wider @ (Type::Long | Type::Double | Type::Binary))
            | (wider @ (Type::Long | Type::Double | Type::Binary), Type::Int | Type::Long) => wider,
            _ => bail!("it mixes values of different types"),
        });
        Ok(())
    }

    fn add_length(&mut self, length: usize, example: usize, axis: usize) {
        if self.lengths.len() == axis {
            self.lengths.push(vec![Vec::new(); self.values.len()]);
        }
        self.lengths[axis][example].push(length as i128);
    }

    /// How many lists lie around its leaves.
    pub fn depth(&self) -> usize {
        self.leaf_depth.unwrap_or(self.lengths.len())
    }

    pub fn is_text(&self) -> bool {
        self.leaf == Some(Type::String)
    }

    /// Its type, with what a `declared` one adds: the examples cannot show a node, a wider
    /// number, or what an empty list would hold.
    pub fn kind(&self, declared: Option<&Type>) -> Type {
        let (depth, leaf) = (self.depth(), self.leaf.clone());
        match (leaf, declared.map(Type::leaf)) {
            (None, Some(_)) => declared.cloned().unwrap_or(Type::Int),
            (Some(Type::Int), Some(node @ (Type::Linked | Type::Binary))) if depth > 0 => {
                node.clone().nested(depth - 1)
            }
            (Some(Type::Binary), _) => Type::Binary.nested(depth - 1),
            (Some(Type::Int | Type::Long), Some(wider @ (Type::Long | Type::Double))) => {
                wider.clone().nested(depth)
            }
            (leaf, _) => leaf.unwrap_or(Type::Int).nested(depth),
        }
    }
}
