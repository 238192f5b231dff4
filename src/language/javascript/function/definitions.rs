//! The many ways to define a function in JavaScript. TypeScript's grammar has the same nodes.

use tree_sitter::Node;

use crate::language::function::code::{Code, ancestors, children, descendants, has_child};
use crate::language::function::{
    CodeScope, Definition, Enclosure, Heir, Parameter, Receiver, scopes_of,
};
use crate::text::pattern;

pub const FUNCTIONS: [&str; 6] = [
    "function_declaration",
    "generator_function_declaration",
    "method_definition",
    "function_expression",
    "generator_function",
    "arrow_function",
];
/// Nodes that give a value a name, with their fields for the two.
const BINDINGS: [(&str, &str, &str); 5] = [
    ("variable_declarator", "name", "value"),
    ("assignment_expression", "left", "right"),
    ("pair", "key", "value"),
    ("field_definition", "property", "value"),
    ("public_field_definition", "name", "value"),
];

/// The name and the value of a node that binds one to the other.
pub fn binding(node: Node) -> Option<(Node, Node)> {
    let (_, name, value) = BINDINGS.iter().find(|(kind, ..)| *kind == node.kind())?;
    Some((node.child_by_field_name(name)?, node.child_by_field_name(value)?))
}

pub fn definitions(code: &Code) -> Vec<Definition> {
    let kinds = [&FUNCTIONS[..3], &BINDINGS.map(|(kind, ..)| kind)].concat();
    let mut found: Vec<Definition> = Vec::new();
    for node in code.find(&kinds) {
        found.extend(definition(code, node, &found));
    }
    // A function whose prototype has methods is their class.
    let constructors = found.iter().filter(|it| it.class().is_none()).filter_map(|function| {
        let scopes = [function.scopes.clone(), vec![CodeScope::class(&function.name)]].concat();
        let has_methods = found.iter().any(|method| method.scopes == scopes);
        has_methods.then(|| Definition {
            scopes,
            receiver: Receiver::NewObject,
            ..function.clone()
        })
    });
    found.extend(constructors.collect::<Vec<_>>());
    // A later definition replaces an earlier one.
    found.reverse();
    found
}

pub fn heirs(code: &Code) -> Vec<Heir> {
    let heir = |node: Node| {
        let (heir, name, base) = match binding(node) {
            Some((name, value)) if value.kind() == "identifier" => (node, code.text(name), value),
            Some(_) => return None,
            None => (node.parent()?, holder_name(code, node.parent()?)?, *children(node).first()?),
        };
        Some(Heir::new(scopes_of(heir, |outer| enclosure(code, outer))?, name, &code.text(base)))
    };
    code.find(&["class_heritage", "variable_declarator"]).into_iter().filter_map(heir).collect()
}

/// The name by which a class or an object is known.
fn holder_name(code: &Code, holder: Node) -> Option<String> {
    let bound = holder.parent().and_then(binding).map(|(name, _)| name);
    Some(code.text(bound.or(holder.child_by_field_name("name"))?))
}

fn enclosure(code: &Code, node: Node) -> Enclosure {
    match (node.kind(), holder_name(code, node)) {
        ("class" | "class_declaration" | "abstract_class_declaration", Some(name)) => {
            Enclosure::Class(name)
        }
        ("object", Some(name)) => match name.strip_suffix(".prototype") {
            Some(class) => Enclosure::Class(class.to_owned()),
            None => Enclosure::Namespace(name),
        },
        (
            "export_statement"
            | "lexical_declaration"
            | "variable_declaration"
            | "class_body"
            | "expression_statement"
            | "variable_declarator"
            | "assignment_expression"
            | "pair",
            _,
        ) => Enclosure::Transparent,
        _ => Enclosure::Closed,
    }
}

fn definition(code: &Code, node: Node, earlier: &[Definition]) -> Option<Definition> {
    let (name, value) =
        binding(node).or_else(|| Some((node.child_by_field_name("name")?, node)))?;
    let mut scopes = scopes_of(node, |outer| enclosure(code, outer))?;
    let mut function = function_in(code, value, earlier)?;
    let mut is_static = has_child(node, "static");
    function.name = code.text(name);
    if function.name == "module.exports" {
        function.name = code.text(value.child_by_field_name("name")?);
        scopes.push(CodeScope { name: "{ [name]: module.exports }".into(), is_class: false });
    } else if name.kind() == "member_expression" {
        let holder = code.field(name, "object");
        let class = holder.strip_suffix(".prototype");
        is_static = class.is_none();
        function.name = code.field(name, "property");
        scopes.push(CodeScope { name: class.unwrap_or(&holder).to_owned(), is_class: !is_static });
    }
    function.receiver = match scopes.last() {
        Some(scope) if !scope.is_class || is_static => Receiver::Nothing,
        Some(_) if function.name == "constructor" => Receiver::NewObject,
        Some(_) => Receiver::Object,
        None => Receiver::Nothing,
    };
    document(code, node, &mut function);
    // Nothing outside its class can call a `#private` method.
    (!function.name.starts_with('#')).then_some(Definition { scopes, ..function })
}

/// The function that `value` is, names, or gives to a wrapper.
fn function_in(code: &Code, value: Node, earlier: &[Definition]) -> Option<Definition> {
    let plain = |value: Node| match value.kind() {
        "identifier" => earlier.iter().rfind(|it| it.name == code.text(value)).cloned(),
        kind => FUNCTIONS.contains(&kind).then(|| signature(code, value)),
    };
    let is_call_of_name =
        |callee: Node| callee.kind() != "member_expression" || code.text(callee).starts_with("_.");
    if value.kind() != "call_expression" {
        return plain(value);
    }
    let callee = value.child_by_field_name("function")?;
    // A function that is called at once makes the real one, of which nothing is known.
    if callee.kind() == "parenthesized_expression" {
        let inner =
            descendants(callee, &[]).into_iter().filter(|it| it.kind() == "return_statement");
        let mut returned =
            inner.filter_map(|it| children(it).pop().filter(|it| it.kind() != "identifier"));
        return returned.find_map(plain).map(|function| Definition { wrapped: true, ..function });
    }
    let arguments = children(value.child_by_field_name("arguments")?).into_iter();
    let inner = arguments.filter(|_| is_call_of_name(callee)).find_map(plain)?;
    Some(Definition { wrapped: true, ..inner })
}

fn signature(code: &Code, node: Node) -> Definition {
    let list = node.child_by_field_name("parameters").map(children);
    let listed = list.unwrap_or_else(|| Vec::from_iter(node.child_by_field_name("parameter")));
    let (rest, named): (Vec<_>, Vec<_>) =
        listed.into_iter().partition(|it| code.text(*it).starts_with("..."));
    let annotation =
        |node, field| code.field(node, field).trim_start_matches([':', ' ']).to_owned();
    let parameters = named.into_iter().map(|it| {
        let name = it.child_by_field_name("pattern").or(it.child_by_field_name("left"));
        let optional = has_child(it, "=") || it.kind() == "optional_parameter";
        Parameter {
            optional,
            ..Parameter::new(code.text(name.unwrap_or(it)), annotation(it, "type"))
        }
    });
    let returns_value = node.child_by_field_name("body").is_some_and(|body| {
        let gives_value = |it: Node| it.kind() == "return_statement" && !children(it).is_empty();
        body.kind() != "statement_block"
            || descendants(body, &FUNCTIONS).into_iter().any(gives_value)
    });
    let result_text = annotation(node, "return_type");
    Definition {
        span: node.byte_range(),
        parameters: parameters.collect(),
        variadic: !rest.is_empty(),
        // Where the grammar could not read it, the interpreter will say why.
        returns_value: (returns_value || node.has_error()) && result_text != "void",
        result_text,
        ..Definition::default()
    }
}

/// Takes the types that the comment above a definition gives, as in `@param {character[][]} grid`.
fn document(code: &Code, node: Node, function: &mut Definition) {
    let is_list = |outer: &Node| matches!(outer.kind(), "program" | "class_body" | "object");
    let statement = ancestors(node).take_while(|outer| !is_list(outer)).last().unwrap_or(node);
    let end = statement.start_byte();
    let comment = code.source.get(code.masked[..end].trim_end().len()..end).unwrap_or_default();
    if !comment.contains('@') {
        return;
    }
    let tag = pattern(r"@(param|returns?)\s*\{([^}]*)\}[ \t]*([\w$]*)");
    for (_, [tag, written, name]) in tag.captures_iter(comment).map(|found| found.extract()) {
        if tag != "param" {
            function.returns_value &= written != "void";
            function.result_text = written.to_owned();
        } else if let Some(parameter) = function.parameters.iter_mut().find(|it| it.name == name) {
            parameter.type_text = written.to_owned();
        }
    }
}
