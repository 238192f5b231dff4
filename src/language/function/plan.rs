//! What a driver has to do: which definitions it calls, with what, and what it prints.

use serde_json::{Value, json};

use super::Definition;
use super::node_class::driver_word;
use crate::spec::{Argument, NodeClass, Type};

pub struct Plan<'a> {
    /// The function, or the constructor of a class with operations.
    pub entry: Step<'a>,
    /// In the order of their indices on the wire. A function has none.
    pub operations: Vec<Step<'a>>,
}

/// One definition, and how it is called.
pub struct Step<'a> {
    /// A constructor that the source does not write has an empty `span`.
    pub function: Definition,
    pub arguments: &'a [Argument],
    /// For each argument, whether the function takes its strings as lists of characters.
    pub as_characters: Vec<bool>,
    pub printed: Printed<'a>,
    /// Whether a list of characters may stand for a string in what is printed.
    pub gives_characters: bool,
}

/// What is printed after a call.
#[derive(Clone, Copy)]
pub enum Printed<'a> {
    Null,
    Result(&'a Type),
    /// The argument at this place, as a value of this type.
    Argument(usize, &'a Type),
    /// `@prefix`, the result, and that argument.
    Prefix(usize, &'a Type),
}

impl<'a> Printed<'a> {
    pub fn kind(self) -> Option<&'a Type> {
        match self {
            Printed::Null => None,
            Printed::Result(kind) | Printed::Argument(_, kind) | Printed::Prefix(_, kind) => {
                Some(kind)
            }
        }
    }

    /// The place of the argument that is printed.
    pub fn changed(self) -> Option<usize> {
        match self {
            Printed::Argument(place, _) | Printed::Prefix(place, _) => Some(place),
            Printed::Null | Printed::Result(_) => None,
        }
    }

    /// Its type for a driver: empty for null, and after `@` for a prefix.
    pub fn word(self) -> String {
        let mark = if matches!(self, Printed::Prefix(..)) { "@" } else { "" };
        self.kind().map(|kind| mark.to_owned() + &driver_word(kind)).unwrap_or_default()
    }
}

/// An argument's type for a driver, which is `node` for one node of an earlier argument.
pub fn argument_word(argument: &Argument) -> String {
    driver_word(if argument.is_reference { &Type::NodeValue } else { &argument.kind })
}

impl<'a> Plan<'a> {
    pub fn is_class(&self) -> bool {
        !self.operations.is_empty()
    }

    /// The entry, then the operations.
    pub fn steps(&self) -> impl Iterator<Item = &Step<'a>> {
        std::iter::once(&self.entry).chain(&self.operations)
    }

    /// Whether any argument or result is or holds a `leaf`.
    pub fn uses(&self, leaf: &Type) -> bool {
        self.steps().any(|step| {
            let arguments = step.arguments.iter().map(|argument| &argument.kind);
            arguments.chain(step.printed.kind()).any(|kind| kind.leaf() == leaf)
        })
    }

    pub fn node_class(&self) -> Option<NodeClass> {
        NodeClass::ALL.into_iter().find(|class| self.uses(&Type::Node(*class)))
    }

    /// For a driver that is told its work at run time.
    pub fn to_json(&self) -> Value {
        let operations: Vec<_> = self.operations.iter().map(Step::to_json).collect();
        json!({ "entry": self.entry.to_json(), "operations": operations })
    }
}

impl Step<'_> {
    fn to_json(&self) -> Value {
        let arguments = self.arguments.iter().enumerate().map(|(place, argument)| {
            let written = self.function.parameters.get(place).map_or("", |it| &it.type_text);
            json!({
                "name": argument.name,
                "type": argument_word(argument),
                "characters": self.as_characters[place],
                "cycle": argument.has_cycle,
                "bigint": written.to_lowercase().contains("bigint"),
            })
        });
        json!({
            "name": self.function.name,
            "arguments": arguments.collect::<Vec<_>>(),
            "printed": self.printed.word(),
            "characters": self.gives_characters,
            "changed": self.printed.changed(),
        })
    }
}
