//! A function as the user wrote it, and whether it can take a call's arguments.

use std::ops::Range;

use super::code::{Code, pattern};
use crate::spec::{Argument, Call, Type};
use crate::workspace::Family;

#[derive(Default)]
pub struct Definition {
    pub name: String,
    pub start: usize,
    /// The namespaces and classes around it, outermost first.
    pub scopes: Vec<Scope>,
    /// Without `self`.
    pub parameters: Vec<Parameter>,
    /// Whether it takes any number of further arguments.
    pub variadic: bool,
    pub needs_object: bool,
    pub private: bool,
    pub returns_value: bool,
    /// Empty, and at the `;`, for a declaration.
    pub body: Range<usize>,
}

pub struct Scope {
    pub name: String,
    pub is_class: bool,
    /// Where its text begins, after any brace.
    pub start: usize,
}

#[derive(Default)]
pub struct Parameter {
    pub name: String,
    /// Empty where the source does not say.
    pub type_text: String,
    pub optional: bool,
}

impl Parameter {
    /// Reads `type name[] = default`, as in C++ and Java.
    pub fn type_first(text: &str) -> Self {
        let declaration = text.split('=').next().unwrap_or_default().trim();
        let named = pattern(r"^(.*[^\w:])(\w+) ?((?:\[[^\]]*\] ?)*)$").captures(declaration);
        let is_type = pattern("^(int|long|short|char|double|string)$");
        let (type_text, name) = match named {
            Some(parts) if !(is_type.is_match(&parts[2]) && is_qualifier(&parts[1])) => {
                (format!("{}{}", &parts[1], &parts[3]), parts[2].to_owned())
            }
            _ => (declaration.to_owned(), String::new()),
        };
        Parameter { name, type_text: type_text.trim().to_owned(), optional: text.contains('=') }
    }

    /// Reads `name: type = default`, as in Rust, Python and JavaScript.
    pub fn name_first(text: &str) -> Self {
        let declaration = text.split('=').next().unwrap_or_default();
        let (name, type_text) = declaration.split_once(':').unwrap_or((declaration, ""));
        let (name, type_text) = (name.trim().to_owned(), type_text.trim().to_owned());
        Parameter { name, type_text, optional: text.contains('=') }
    }

    /// What its type holds and how many lists deep, where every word of the type is known.
    fn shape(&self) -> Option<(Element, usize)> {
        let text = pattern(r"'\w+").replace_all(&self.type_text, "");
        let mut depth = text.matches(['[', '*', '(']).count() + text.matches("...").count();
        let mut element = None;
        for word in pattern(r"\b[A-Za-z_]\w*").find_iter(&text) {
            match word.as_str() {
                "std" | "const" | "final" | "mut" => {}
                "vector" | "deque" | "list" | "array" | "span" | "pair" | "Vec" | "VecDeque"
                | "List" | "ArrayList" | "LinkedList" => depth += 1,
                "string" | "string_view" | "String" | "str" => element = Some(Element::Text),
                "char" | "Character" | "u8" | "byte" => element = Some(Element::Character),
                "int" | "long" | "short" | "signed" | "unsigned" | "double" | "bool"
                | "boolean" | "Integer" | "Long" | "i32" | "i64" | "u32" | "u64" | "usize"
                | "f64" => {
                    element.get_or_insert(Element::Number);
                }
                _ => return None,
            }
        }
        Some((element?, depth))
    }

    /// False only where the type is known to have another shape.
    fn may_take(&self, kind: &Type) -> bool {
        self.shape().is_none_or(|(element, depth)| match (element, is_text(kind)) {
            (Element::Character, true) => depth == rank(kind) || depth + 1 == rank(kind),
            (Element::Text, true) => depth + 1 == rank(kind),
            (Element::Number | Element::Character, false) => depth == rank(kind),
            (Element::Number, true) | (Element::Text, false) => false,
        })
    }

    /// Whether it takes text as lists of characters. A `char*` is a string.
    fn lists_characters(&self, kind: &Type) -> bool {
        is_text(kind)
            && !self.type_text.contains('*')
            && self.shape() == Some((Element::Character, rank(kind)))
    }
}

#[derive(PartialEq)]
enum Element {
    Number,
    Character,
    Text,
}

fn is_qualifier(text: &str) -> bool {
    pattern("^((const|signed|unsigned|long) )+$").is_match(text)
}

pub fn is_text(kind: &Type) -> bool {
    *kind.leaf() == Type::String
}

/// How many lists deep a type is, counting a string as a list of characters.
pub fn rank(kind: &Type) -> usize {
    kind.depth() + usize::from(is_text(kind))
}

/// As `input.spec` spells it.
pub fn type_name(kind: &Type) -> String {
    kind.to_string()
}

pub fn result_of(call: &Call) -> &Type {
    call.result().unwrap_or(&Type::Int)
}

impl Definition {
    pub fn class(&self) -> Option<&str> {
        self.scopes.last().filter(|scope| scope.is_class).map(|scope| scope.name.as_str())
    }

    /// The names of its scopes; a scope with no name adds nothing.
    pub fn path(&self) -> Vec<&str> {
        self.scopes.iter().map(|scope| &*scope.name).filter(|name| !name.is_empty()).collect()
    }

    /// Among several definitions, the one with the lowest key is tried first.
    pub fn preference(&self, call: &Call, file_name: &str) -> impl Ord + use<> {
        let owner = match self.class() {
            Some(class) if Some(class) == call.class.as_deref() => 0,
            Some("Solution") => 1,
            None => 2,
            Some(class) if file_name.split('.').next() == Some(class) => 3,
            Some(_) => 4,
        };
        let inexact = self.parameters.len() != call.arguments.len();
        (owner, self.scopes.len(), self.private, inexact, !self.returns_value)
    }

    /// Why this cannot be the function of `call`. In a file that `is_program`, it may be a mere
    /// helper of the same name, so it gets no benefit of the doubt.
    pub fn objection(&self, code: &Code, call: &Call, is_program: bool) -> Option<String> {
        let (name, given, declared) = (&self.name, call.arguments.len(), self.parameters.len());
        let required = self.parameters.iter().filter(|parameter| !parameter.optional).count();
        let may_omit = code.family == Family::JavaScript && !is_program;
        if (given < required && !may_omit) || (given > declared && !self.variadic) {
            let names: Vec<_> = call.arguments.iter().map(|argument| &*argument.name).collect();
            let plural = if declared == 1 { "" } else { "s" };
            return Some(format!(
                "`{name}` takes {declared} argument{plural}, but the `call` line in input.spec \
                 gives it {given}: ({})",
                names.join(", ")
            ));
        }
        // Annotations bind nothing in Python and JavaScript.
        let typed = !matches!(code.family, Family::Python | Family::JavaScript);
        for (parameter, argument) in self.parameters.iter().zip(&call.arguments) {
            if typed && !parameter.may_take(&argument.kind) {
                return Some(format!(
                    "`{name}` takes `{}` where input.spec gives it `{}`, which is {}",
                    parameter.type_text,
                    argument.name,
                    type_name(&argument.kind)
                ));
            }
        }
        let prints = pattern(r"\b(cout|print\w*|puts|console|write\w*)\b");
        let prints_answer = is_program && prints.is_match(&code.masked[self.body.clone()]);
        let gives_result =
            self.returns_value || (self.works_in_place(code, call) && !prints_answer);
        (!gives_result).then(|| {
            format!(
                "`{name}` returns nothing, but input.spec expects {}",
                type_name(result_of(call))
            )
        })
    }

    /// Whether the caller can find the result in the first argument afterwards.
    fn works_in_place(&self, code: &Code, call: &Call) -> bool {
        let (Some(parameter), Some(argument)) = (self.parameters.first(), call.arguments.first())
        else {
            return false;
        };
        let (kind, result) = (&argument.kind, result_of(call));
        let shared = match code.family {
            Family::Cpp => parameter.type_text.contains('&'),
            Family::Rust => parameter.type_text.contains("mut "),
            _ => true,
        };
        // `string[][]` is how a grid of single characters is written.
        let same_depth = result.depth() == kind.depth() || result.depth() == rank(kind);
        shared && rank(kind) > 0 && same_depth && is_text(kind) == is_text(result)
    }

    /// For each argument, whether its parameter's type has lists of characters for its strings.
    pub fn typed_as_characters(&self, call: &Call) -> Vec<bool> {
        let pairs = self.parameters.iter().zip(&call.arguments);
        pairs.map(|(parameter, argument)| parameter.lists_characters(&argument.kind)).collect()
    }

    /// The same, in a language where types bind nothing and a string cannot be changed.
    /// `declared_depth` is what an annotation or a comment says of the parameter at an index.
    pub fn wanted_as_characters(
        &self,
        code: &Code,
        call: &Call,
        declared_depth: impl Fn(usize) -> Option<usize>,
    ) -> Vec<bool> {
        let wants = |(index, argument): (usize, &Argument)| {
            self.wants_characters(code, index, &argument.kind, declared_depth(index))
        };
        call.arguments.iter().enumerate().map(wants).collect()
    }

    fn wants_characters(
        &self,
        code: &Code,
        index: usize,
        kind: &Type,
        declared_depth: Option<usize>,
    ) -> bool {
        let Some(parameter) = self.parameters.get(index).filter(|_| is_text(kind)) else {
            return false;
        };
        if let Some(depth) = declared_depth {
            return depth == rank(kind);
        }
        let name = regex::escape(&parameter.name);
        let cell = format!(r"\b{name}{}", r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]".repeat(rank(kind)));
        let assigned = code.mentions(&format!(r"{cell}\s*\]?\s*=[^=]"));
        // A function that first makes its own lists of characters expects strings.
        let copied = pattern(&format!(r"\b{name}(\[\w+\])?\s*=[^=].*(list|split|from|\.\.\.)"));
        let in_place = index == 0 && !self.returns_value && kind.depth() == 0;
        in_place || (assigned && !copied.is_match(&code.masked[self.body.clone()]))
    }
}

/// The scopes around `at`, or `None` inside a function or an expression. `classify` is given the
/// text before a brace, and says what that opens and whether it is a class.
pub fn scopes_at(
    code: &Code,
    at: usize,
    classify: impl Fn(&str) -> Option<(String, bool)>,
) -> Option<Vec<Scope>> {
    let scope = |open: usize| {
        let is_brace = code.masked[open..].starts_with('{');
        let (name, is_class) = classify(code.head(open)).filter(|_| is_brace)?;
        Some(Scope { name, is_class, start: open + 1 })
    };
    code.open_at(at).into_iter().map(scope).collect()
}

/// The functions called `name` in C++ or Java, where a type stands before the name.
pub fn type_first_definitions(
    code: &Code,
    name: &str,
    classify: impl Fn(&str) -> Option<(String, bool)>,
) -> Vec<Definition> {
    let ends_in_type = pattern(r"[\w>&*\])]$");
    let definition = |found: Range<usize>| {
        let scopes = scopes_at(code, found.start, &classify)?;
        let head = code.head(found.start);
        if !ends_in_type.is_match(head) || pattern(r"=[^)>]*$|\bnew$").is_match(head) {
            return None;
        }
        let list = code.inside(found.end - 1);
        let (tail, body) = code.tail(code.past(&list));
        let in_class = scopes.last().is_some_and(|scope| scope.is_class);
        // A C++ method may be declared in its class and defined outside it.
        let declared = code.family == Family::Cpp && in_class;
        let is_void = pattern(r"\bvoid$").is_match(head)
            || pattern(r"->\s*void\b").is_match(&code.masked[tail.clone()]);
        Some(Definition {
            name: name.to_owned(),
            start: found.start,
            parameters: code.parameters(list).iter().map(|p| Parameter::type_first(p)).collect(),
            needs_object: in_class && !pattern(r"\bstatic\b").is_match(head),
            private: pattern(r"\bprivate\b").is_match(head),
            returns_value: !is_void,
            body: body.or(declared.then_some(tail.end..tail.end))?,
            scopes,
            variadic: false,
        })
    };
    let calls = code.matches(&format!(r"\b{}\s*\(", regex::escape(name)));
    calls.into_iter().filter_map(definition).collect()
}
