//! A function as the user wrote it.

use std::ops::Range;

use tree_sitter::Node;

use super::code::ancestors;
use super::written::stated_type;
use crate::spec::Type;

#[derive(Debug, Clone, Default)]
pub struct Definition {
    pub name: String,
    /// All of its text.
    pub span: Range<usize>,
    /// The namespaces and classes through which it is reached, outermost first.
    pub scopes: Vec<CodeScope>,
    pub receiver: Receiver,
    /// Without `self`.
    pub parameters: Vec<Parameter>,
    /// Whether it takes any number of further arguments.
    pub variadic: bool,
    /// Whether a decorator or wrapper stands between it and its name, and may change its signature.
    pub wrapped: bool,
    pub private: bool,
    pub returns_value: bool,
    /// Empty where the source does not say.
    pub result_text: String,
    /// The parameters through which a C function gives the sizes of its result.
    pub result_sizes: Vec<Parameter>,
}

/// What a function is called on.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Receiver {
    /// It is static, or outside any class.
    #[default]
    Nothing,
    Object,
    /// It is a constructor of its class.
    NewObject,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CodeScope {
    pub name: String,
    pub is_class: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Parameter {
    pub name: String,
    /// From the signature, an annotation or a comment; empty where the source does not say.
    pub type_text: String,
    pub optional: bool,
    /// Whether it is a copy, so that the caller sees no change to it.
    pub is_copy: bool,
    /// The parameters that follow a C pointer and give its sizes.
    pub sizes: Vec<Parameter>,
}

/// A class that has the methods of `base`, by inheritance or as another name for it.
pub struct Heir {
    /// The last is the class itself.
    pub scopes: Vec<CodeScope>,
    pub base: String,
}

/// What a node is to the functions inside it.
pub enum Enclosure {
    Class(String),
    Namespace(String),
    /// It adds nothing to their names.
    Transparent,
    /// Nothing outside it can call them.
    Closed,
}

/// The scopes around `node`, or `None` if it is out of reach.
pub fn scopes_of(node: Node, classify: impl Fn(Node) -> Enclosure) -> Option<Vec<CodeScope>> {
    let mut scopes = Vec::new();
    for outer in ancestors(node).filter(|outer| !outer.is_error() && outer.parent().is_some()) {
        match classify(outer) {
            Enclosure::Class(name) => scopes.push(CodeScope::class(name)),
            Enclosure::Namespace(name) => scopes.push(CodeScope { name, is_class: false }),
            Enclosure::Transparent => {}
            Enclosure::Closed => return None,
        }
    }
    scopes.reverse();
    Some(scopes)
}

impl CodeScope {
    pub fn class(name: impl Into<String>) -> Self {
        CodeScope { name: name.into(), is_class: true }
    }
}

impl Heir {
    /// The class `name` inside `scopes`. Of `base`, type arguments and qualifiers are dropped.
    pub fn new(mut scopes: Vec<CodeScope>, name: String, base: &str) -> Self {
        scopes.push(CodeScope::class(name));
        let base = base.split(['<', '[', '(']).next().unwrap_or_default().trim();
        Heir { scopes, base: base.rsplit(['.', ':', ' ']).next().unwrap_or_default().to_owned() }
    }
}

impl Parameter {
    pub fn new(name: String, type_text: String) -> Self {
        Parameter { name, type_text, ..Parameter::default() }
    }

    /// Its type as a spec would have it, if the source says.
    pub fn stated_type(&self) -> Option<Type> {
        stated_type(&self.type_text)
    }
}

impl Definition {
    pub fn class(&self) -> Option<&str> {
        self.scopes.last().filter(|scope| scope.is_class).map(|scope| scope.name.as_str())
    }

    /// The names of its scopes; a scope with no name adds nothing.
    pub fn path(&self) -> Vec<&str> {
        self.scopes.iter().map(|scope| &*scope.name).filter(|name| !name.is_empty()).collect()
    }

    pub fn needs_object(&self) -> bool {
        self.receiver == Receiver::Object
    }

    /// The type of its result as a spec would have it, if the source says.
    pub fn stated_result(&self) -> Option<Type> {
        stated_type(&self.result_text)
    }

    /// Whether it can be called with so many arguments.
    pub fn takes(&self, count: usize) -> bool {
        let required = self.parameters.iter().filter(|parameter| !parameter.optional).count();
        required <= count && (count <= self.parameters.len() || self.variadic)
    }
}

/// Adds to `found` the methods that classes get from their bases.
pub(super) fn inherit(found: &mut Vec<Definition>, heirs: &[Heir]) {
    // Each round reaches one more generation. A circle of bases adds nothing new.
    loop {
        let before = found.len();
        for heir in heirs {
            let is_own =
                |name: &str| found.iter().any(|f| f.scopes == heir.scopes && f.name == name);
            let inherited: Vec<_> = (found.iter())
                .filter(|method| method.class() == Some(&heir.base) && !is_own(&method.name))
                .map(|method| Definition { scopes: heir.scopes.clone(), ..method.clone() })
                .collect();
            // A base may be abstract, so its heir comes first.
            found.splice(0..0, inherited);
        }
        if found.len() == before {
            return;
        }
    }
}
