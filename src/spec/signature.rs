//! What a function-style solution is called with, and what counts as its output.
//!
//! A value of any [`Type`] is a JSON value, written as LeetCode writes it.

use std::fmt;

use serde_json::Value;

use super::nodes::{self, NodeClass};

/// The `call` or `class` line. For a class, `name` is the class and `arguments` its constructor's.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub class: Option<String>,
    pub name: String,
    pub arguments: Vec<Argument>,
    pub output: CallOutput,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CallOutput {
    Returned(Type),
    /// The argument at this place, after the call.
    Changed(usize),
    /// As many items of that argument as the function returns.
    Prefix(usize),
    /// A list: null for the constructor, then the result of each operation.
    Operations(Vec<Operation>),
}

/// A method of a class.
#[derive(Debug, Clone, PartialEq)]
pub struct Operation {
    pub name: String,
    pub arguments: Vec<Argument>,
    pub result: Option<Type>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Argument {
    pub name: String,
    pub kind: Type,
    /// A linked list that drivers read with one more integer: the node, from 0, that its last
    /// node points to, or -1.
    pub has_cycle: bool,
    /// One node of an earlier tree or list. Drivers read its place among all the nodes of trees
    /// and lists that they have made for this call.
    pub is_reference: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    Int,
    Long,
    Bool,
    Double,
    String,
    List(Box<Type>),
    /// A `ListNode` of integers.
    Linked,
    /// A `TreeNode` of integers, in level order with `null`.
    Binary,
    /// One of LeetCode's classes named `Node`.
    Node(NodeClass),
    /// A result that is one node of any class, written as its value or `null`.
    NodeValue,
}

impl Argument {
    pub fn new(name: impl Into<String>, kind: Type) -> Self {
        Self { name: name.into(), kind, has_cycle: false, is_reference: false }
    }
}

impl Call {
    /// The type of a function's output. A class has none.
    pub fn result(&self) -> Option<&Type> {
        match &self.output {
            CallOutput::Returned(kind) => Some(kind),
            CallOutput::Changed(place) | CallOutput::Prefix(place) => {
                Some(&self.arguments[*place].kind)
            }
            CallOutput::Operations(_) => None,
        }
    }

    /// A class's operations. A function has none.
    pub fn operations(&self) -> &[Operation] {
        match &self.output {
            CallOutput::Operations(operations) => operations,
            _ => &[],
        }
    }

    /// Whether the output is a JSON string or list, and not a bare word.
    pub fn is_structured(&self) -> bool {
        !matches!(self.result(), Some(Type::Int | Type::Long | Type::Bool | Type::Double))
    }

    /// Whether a driver's result can turn out wrong by itself, once it is put in its usual form.
    pub fn may_be_flawed(&self) -> bool {
        matches!(self.output, CallOutput::Prefix(_)) || matches!(self.result(), Some(Type::Node(_)))
    }

    pub fn outputs_doubles(&self) -> bool {
        let results = self.operations().iter().flat_map(|operation| &operation.result);
        results.chain(self.result()).any(|kind| *kind.leaf() == Type::Double)
    }

    /// The stored form of a pasted output that is no JSON: `2, nums = [2,2,_,_]` or `[1,#,2,3,#]`.
    pub fn fit_notation(&self, text: &str) -> Option<String> {
        let items = text.get(text.find('[')? + 1..text.rfind(']')?)?;
        match (&self.output, self.result()?) {
            (CallOutput::Prefix(_), kind) => {
                let kept =
                    items.trim_end_matches(|c: char| c.is_whitespace() || ",_\\".contains(c));
                Some(kind.fit(&serde_json::from_str(&format!("[{kept}]")).ok()?)?.to_string())
            }
            (_, Type::Node(NodeClass::Next)) => {
                let items: Vec<_> = items.split_terminator(',').map(str::trim).collect();
                let is_item = |item: &&str| *item == "#" || item.parse::<i64>().is_ok();
                items.iter().all(is_item).then(|| format!("[{}]", items.join(",")))
            }
            _ => None,
        }
    }

    /// A pasted output as a driver would print it; none if it is of another type.
    pub fn fit_output(&self, value: &Value) -> Option<Value> {
        if let Some(kind) = self.result() {
            return kind.fit(value);
        }
        let fit = |item: &Value| match item {
            Value::Null => Some(Value::Null),
            _ => self.operations().iter().find_map(|it| it.result.as_ref()?.fit(item)),
        };
        value.as_array()?.iter().map(fit).collect()
    }
}

impl Type {
    /// The types that are not lists, as a spec spells them.
    pub(super) const WORDS: [(&str, Self); 7] = [
        ("int", Self::Int),
        ("long", Self::Long),
        ("bool", Self::Bool),
        ("double", Self::Double),
        ("string", Self::String),
        ("linked", Self::Linked),
        ("binary", Self::Binary),
    ];

    /// The types that stand in no list. An argument with such a name hides the type.
    pub(super) fn node_words() -> impl Iterator<Item = (&'static str, Self)> {
        let classes = NodeClass::ALL.into_iter().map(|class| (class.word(), Self::Node(class)));
        classes.chain([("node", Self::NodeValue)])
    }

    /// This type inside `depth` levels of list.
    pub fn nested(self, depth: usize) -> Self {
        (0..depth).fold(self, |item, _| Self::List(Box::new(item)))
    }

    /// What is inside all its lists.
    pub fn leaf(&self) -> &Self {
        if let Self::List(item) = self { item.leaf() } else { self }
    }

    /// How many lists lie around its leaf.
    pub fn depth(&self) -> usize {
        if let Self::List(item) = self { 1 + item.depth() } else { 0 }
    }

    /// A pasted value as a driver would print it; none if it is of another type.
    pub fn fit(&self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Int | Self::Long, _) => value.as_i64().map(Value::from),
            (Self::Bool, Value::Bool(_))
            | (Self::Double, Value::Number(_))
            | (Self::String, Value::String(_)) => Some(value.clone()),
            (Self::String, Value::Array(letters)) => {
                let letters = letters.iter().map(|it| it.as_str().filter(|it| it.len() == 1));
                letters.collect::<Option<String>>().map(Value::from)
            }
            (Self::List(item), Value::Array(items)) => items.iter().map(|v| item.fit(v)).collect(),
            (Self::NodeValue, Value::Null) => Some(Value::Null),
            (Self::NodeValue, _) => Self::Int.fit(value),
            (Self::Node(class), _) => nodes::normalised(*class, value),
            (Self::Linked | Self::Binary, Value::Null) => Some(Value::Array(Vec::new())),
            (Self::Linked, Value::Array(items)) => items.iter().map(|v| Self::Int.fit(v)).collect(),
            (Self::Binary, Value::Array(items)) => {
                let end = items.iter().rposition(|item| !item.is_null()).map_or(0, |at| at + 1);
                let node =
                    |v: &Value| if v.is_null() { Some(Value::Null) } else { Self::Int.fit(v) };
                items[..end].iter().map(node).collect()
            }
            _ => None,
        }
    }
}

/// As a spec spells it: `int[][]`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Self::WORDS.into_iter().chain(Self::node_words());
        let word = words.find(|(_, kind)| kind == self.leaf()).map_or("", |(word, _)| word);
        write!(f, "{word}{}", "[]".repeat(self.depth()))
    }
}
