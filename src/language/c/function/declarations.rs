//! Declarations, which the grammars of C and C++ give in one form.

use tree_sitter::Node;

use crate::language::function::code::{Code, Edit, children, insertion};
use crate::language::function::{Definition, Parameter};
use crate::text::pattern;

/// Names that the standard headers declare, and that people give to their own globals.
const LIBRARY_NAMES: &str = "any apply array begin beta byte copy count data deque distance \
    empty end equal exp fill find fixed free function gamma gcd get hash identity index j0 j1 jn \
    kill lcm left less link list log map max merge midpoint min minus move next norm pair \
    partition pipe plus pow prev queue rank ratio read ref remove reverse right round search set \
    signal size sort span stack swap tie time tuple unique visit write y0 y1 yn";

/// A declarator and those inside it, down to the name.
fn layers(declarator: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(declarator), |outer| {
        let is_bare = matches!(outer.kind(), "reference_declarator" | "parenthesized_declarator");
        outer
            .child_by_field_name("declarator")
            .or_else(|| children(*outer).pop().filter(|_| is_bare))
    })
}

/// The name that a declarator declares, if it has one.
fn name_in(declarator: Node) -> Option<Node> {
    layers(declarator).last().filter(|name| name.kind().ends_with("identifier"))
}

/// The function that `node` defines or declares, under its name as written and with no scopes.
pub fn function_at(code: &Code, node: Node) -> Option<Definition> {
    let declarator = node.child_by_field_name("declarator")?;
    let function = layers(declarator).find(|layer| layer.kind() == "function_declarator")?;
    let name = function.child_by_field_name("declarator")?;
    let list = children(function.child_by_field_name("parameters")?).into_iter();
    let parameters = list.map(|node| parameter(code, node)).filter(|it| it.type_text != "void");
    let trailing = children(function).into_iter().find(|it| it.kind() == "trailing_return_type");
    let result =
        code.line(trailing.map_or(node.start_byte()..name.start_byte(), |it| it.byte_range()));
    let specifiers =
        pattern(r"\[\[.*\]\]|^->|\b(static|inline|virtual|constexpr|explicit|extern)\b");
    let result_text = specifiers.replace_all(&result, "").trim().to_owned();
    name.kind().ends_with("identifier").then(|| Definition {
        name: code.text(name).replace(' ', ""),
        span: node.byte_range(),
        parameters: parameters.collect(),
        returns_value: !matches!(&*result_text, "void" | ""),
        result_text,
        ..Definition::default()
    })
}

fn parameter(code: &Code, node: Node) -> Parameter {
    let declarator = node.child_by_field_name("declarator");
    let equals = node.children(&mut node.walk()).find(|child| child.kind() == "=");
    let end = equals.map_or(node.end_byte(), |equals| equals.start_byte());
    let name = declarator.and_then(name_in).map_or(end..end, |name| name.byte_range());
    let type_text = code.line(node.start_byte()..name.start) + &code.line(name.end..end);
    Parameter {
        optional: equals.is_some(),
        is_copy: !type_text.contains(['&', '*', '[']) && !type_text.contains("span"),
        ..Parameter::new(code.line(name), type_text)
    }
}

/// Whether the source has includes of its own, and a global that more of them would clash with.
pub fn would_clash_with_library(code: &Code) -> bool {
    let names = children(code.root()).into_iter().flat_map(|node| {
        let declarators: Vec<_> = match node.kind() {
            "declaration" | "type_definition" => {
                node.children_by_field_name("declarator", &mut node.walk()).collect()
            }
            "class_specifier" | "struct_specifier" => {
                Vec::from_iter(node.child_by_field_name("name"))
            }
            _ => Vec::new(),
        };
        let is_variable =
            |it: &Node| layers(*it).all(|layer| layer.kind() != "function_declarator");
        declarators.into_iter().filter(is_variable).filter_map(name_in)
    });
    let mut names = names.map(|name| code.text(name));
    code.mentions(r"#\s*include\s*<")
        && names.any(|name| LIBRARY_NAMES.split_whitespace().any(|taken| taken == name))
}

/// Only the real `main` may go without a return type, and the user's is renamed.
pub fn typed_mains(code: &Code) -> Vec<Edit> {
    let untyped = pattern(r"^main\s*\(");
    let statements = children(code.root()).into_iter();
    let mains = statements.filter(|node| untyped.is_match(&code.text(*node)));
    mains.map(|main| insertion(main.start_byte(), "int ")).collect()
}

/// A macro or the user's own header may hold `main`.
pub fn has_entry_point(code: &Code) -> bool {
    code.mentions(r"\bmain\s*\(|#\s*define\b.*\bmain\b")
        || (super::preprocessor::includes_own_header(code) && !code.mentions(r"\bSolution\b"))
}

pub fn reads_stdin(code: &Code) -> bool {
    code.mentions(r"\b(cin|scanf|getchar\w*|gets|stdin|STDIN_FILENO)\b|\bread\s*\(\s*0")
}
