//! C++: the entry file includes the driver and then the user's file.

mod caller;
mod portable;

use std::path::Path;

use tree_sitter::Node;

use crate::language::c::function::{declarations, preprocessor};
use crate::language::function::code::{Code, Edit, ancestors, children, has_child, insertion};
use crate::language::function::{
    CodeScope, Definition, Dialect, Driver, Enclosure, Heir, Plan, Receiver, Step, each_field,
    scopes_of,
};
use crate::spec::{NodeClass, Type};
use crate::text::pattern;

const CLASSES: [&str; 2] = ["class_specifier", "struct_specifier"];
const NODES: [(&str, &str); 2] =
    [("ListNode", "DISSENT_LIST_NODE"), ("TreeNode", "DISSENT_TREE_NODE")];

pub struct CppDialect;

impl Dialect for CppDialect {
    fn parse<'a>(&self, source: &'a str, path: &'a Path) -> Code<'a> {
        preprocessor::parse(tree_sitter_cpp::LANGUAGE.into(), source, path)
    }

    fn definitions(&self, code: &Code) -> Vec<Definition> {
        let nodes = code.find(&["function_definition", "field_declaration", "declaration"]);
        let all = nodes.into_iter().filter_map(|node| Some((node, definition(code, node)?)));
        let (inside, outside): (Vec<_>, Vec<_>) = all
            .partition(|(node, function)| function.class().is_none() || class_of(*node).is_some());
        let mut found: Vec<_> = inside.into_iter().map(|(_, function)| function).collect();
        // Only the declaration in its class says whether a method is static, and has its defaults.
        let is_undeclared = |it: &Definition| found.iter().all(|other| other.scopes != it.scopes);
        let undeclared: Vec<_> =
            outside.into_iter().map(|(_, it)| it).filter(is_undeclared).collect();
        found.extend(undeclared);
        found
    }

    fn heirs(&self, code: &Code) -> Vec<Heir> {
        let nodes = code.find(&["base_class_clause", "alias_declaration", "type_definition"]);
        let heirs_at = |node: Node| {
            let (heir, field, bases) = match node.kind() {
                "base_class_clause" => (node.parent()?, "name", children(node)),
                "alias_declaration" => (node, "name", vec![node.child_by_field_name("type")?]),
                _ => (node, "declarator", vec![node.child_by_field_name("type")?]),
            };
            let scopes = scopes_of(heir, |outer| enclosure(code, outer))?;
            let of = |base| Heir::new(scopes.clone(), code.field(heir, field), &code.text(base));
            Some(bases.into_iter().map(of).collect::<Vec<_>>())
        };
        nodes.into_iter().filter_map(heirs_at).flatten().collect()
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        declarations::has_entry_point(code)
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        declarations::reads_stdin(code)
    }

    fn may_use_own_files(&self, code: &Code) -> bool {
        preprocessor::includes_own_header(code)
    }

    fn driver(&self, code: &Code, plan: &Plan) -> Driver {
        let mut edits = [declarations::typed_mains(code), portable::edits(code)].concat();
        edits.extend(missing_class(code, &plan.entry.function));
        let mut after = String::new();
        let signatures: Vec<_> = (plan.steps().enumerate())
            .map(|(index, step)| name_signature(code, step, index, &mut edits, &mut after))
            .collect();
        let entry = format!(
            "{}{}#define main dissent_unused_main\n#include \"{}\"\n{after}{}\
             void dissent::Caller::call(dissent::Input& input, std::string& frame) {{\n{}}}\n",
            supplied(code),
            plan.node_class().map(|class| node_support(code, class)).unwrap_or_default(),
            code.file_name(),
            preprocessor::undefinitions(code),
            caller::statements(plan, &signatures),
        );
        let files = vec![
            ("dissent_main.cpp".into(), entry),
            ("dissent_driver.hpp".into(), include_str!("../driver.hpp").into()),
            ("dissent_nodes.hpp".into(), include_str!("../driver_nodes.hpp").into()),
            ("dissent_object.hpp".into(), include_str!("../driver_object.hpp").into()),
            ("dissent_site.hpp".into(), include_str!("../driver_site.hpp").into()),
            (code.file_name().into(), code.edited(edits)),
        ];
        Driver::new(plan, "dissent_main.cpp", files)
    }
}

fn enclosure(code: &Code, node: Node) -> Enclosure {
    match node.kind() {
        kind if CLASSES.contains(&kind) => Enclosure::Class(code.field(node, "name")),
        "namespace_definition" => Enclosure::Namespace(code.field(node, "name")),
        "compound_statement" => Enclosure::Closed,
        "friend_declaration" => Enclosure::Closed,
        _ => Enclosure::Transparent,
    }
}

/// The class in whose body `node` stands.
fn class_of(node: Node) -> Option<Node> {
    ancestors(node).find(|outer| CLASSES.contains(&outer.kind()))
}

fn definition(code: &Code, node: Node) -> Option<Definition> {
    let class = class_of(node);
    if class.is_none() && !has_child(node, "compound_statement") {
        return None;
    }
    let mut function = declarations::function_at(code, node)?;
    function.scopes = scopes_of(node, |outer| enclosure(code, outer))?;
    let mut names: Vec<_> = function.name.split("::").map(str::to_owned).collect();
    function.name = names.pop()?;
    function.scopes.extend(names.into_iter().map(|name| {
        let is_class = !code.mentions(&format!(r"\bnamespace\s+{}\b", regex::escape(&name)));
        CodeScope { name, is_class }
    }));
    let is_static = children(node).iter().any(|child| code.text(*child) == "static");
    function.receiver = match function.class() {
        Some(class) if class == function.name => Receiver::NewObject,
        Some(_) if !is_static => Receiver::Object,
        _ => Receiver::Nothing,
    };
    function.private = class.is_some_and(|class| {
        let members = class.child_by_field_name("body").map(children).unwrap_or_default();
        let before = members.into_iter().take_while(|it| it.start_byte() < node.start_byte());
        match before.filter(|member| member.kind() == "access_specifier").last() {
            Some(label) => !code.text(label).starts_with("public"),
            None => class.kind() == "class_specifier",
        }
    });
    Some(function)
}

/// What the sites supply. The headers and the `using` line are withheld from a file that has its
/// own includes, if they would clash with one of its globals.
fn supplied(code: &Code) -> String {
    const EVERYTHING: &str = "#include <bits/stdc++.h>\n";
    let has_everything = code.mentions(r"#\s*include\s*<bits/stdc\+\+\.h>");
    let (header, using) = match (declarations::would_clash_with_library(code), has_everything) {
        (true, true) => (EVERYTHING, ""),
        (true, false) => ("", ""),
        // Only GCC's library has that header; elsewhere its parts are included.
        (false, _) if cfg!(target_os = "linux") => (EVERYTHING, "using namespace std;\n"),
        (false, _) => ("#define DISSENT_HEADERS\n", "using namespace std;\n"),
    };
    let lacks = |name: &str| code.masked.contains(name) && !preprocessor::defines_class(code, name);
    let nodes = NODES.into_iter().filter(|(name, _)| lacks(name));
    let nodes: String = nodes.map(|(_, switch)| format!("#define {switch}\n")).collect();
    format!(
        "{header}{nodes}#include \"dissent_site.hpp\"\n#include \"dissent_object.hpp\"\n\
         #include \"dissent_driver.hpp\"\n{using}"
    )
}

/// What reads and writes LeetCode's `Node`, and that class unless the file has its own.
fn node_support(code: &Code, class: NodeClass) -> String {
    let visits = each_field(class, ", ", ["visit(node->$)"; 4]);
    let mut text = format!("#define DISSENT_FIELDS {visits}\n#include \"dissent_nodes.hpp\"\n");
    if !preprocessor::defines_class(code, "Node") {
        let fields = ["int $", "bool $", "Node* $", "std::vector<Node*> $"];
        text += &format!(
            "class Node {{ public: {}; Node({} = {{}}) : {} {{}} }};\n",
            each_field(class, "; ", fields),
            each_field(class, " = {}, ", fields),
            each_field(class, ", ", ["$($)"; 4]),
        );
    }
    text
}

/// Declares the class of a file that has only its methods, as on sites that supply the class.
fn missing_class(code: &Code, function: &Definition) -> Option<Edit> {
    let class = function.class().filter(|class| !preprocessor::defines_class(code, class))?;
    let qualifier = pattern(&format!(r"\b{}\s*::", regex::escape(class)));
    let head = |node: Node| {
        Some(code.line(node.start_byte()..node.child_by_field_name("body")?.start_byte()))
    };
    let heads =
        code.find(&["function_definition"]).into_iter().filter_map(|it| Some((it, head(it)?)));
    let methods: Vec<_> = heads.filter(|(_, head)| qualifier.is_match(head)).collect();
    let declared: String =
        methods.iter().map(|(_, head)| format!("{}; ", qualifier.replace(head, ""))).collect();
    Some(insertion(methods.first()?.0.start_byte(), format!("struct {class} {{ {declared}}}; ")))
}

/// Names the types of a function's parameters in its own scope, where the user's aliases and
/// macros mean what they do in its signature, and lets the driver into the classes around it.
fn name_signature(
    code: &Code,
    step: &Step,
    index: usize,
    edits: &mut Vec<Edit>,
    after_source: &mut String,
) -> String {
    if step.function.span.is_empty() {
        return "void()".into();
    }
    let node = code.node_at(&step.function.span);
    let template = node.parent().map(|outer| code.field(outer, "parameters")).unwrap_or_default();
    let declared = pattern(r"\b(?:class|typename)\s+(\w+)");
    let generic: String =
        declared.captures_iter(&template).map(|t| format!("{}|", &t[1])).collect();
    let generic = pattern(&format!(r"\b({generic}auto)\b"));
    let types = step.function.parameters.iter().zip(step.arguments).map(|(parameter, argument)| {
        if generic.is_match(&parameter.type_text) {
            natural_type(&argument.kind) + "&"
        } else {
            parameter.type_text.clone()
        }
    });
    let typedef =
        format!("typedef void dissent_signature{index}({});", types.collect::<Vec<_>>().join(", "));

    let scopes = scopes_of(node, |outer| enclosure(code, outer)).unwrap_or_default();
    let path: Vec<_> = scopes.iter().map(|it| &*it.name).filter(|name| !name.is_empty()).collect();
    let classes = ancestors(node).filter(|outer| CLASSES.contains(&outer.kind()));
    let bodies: Vec<_> = classes.filter_map(|class| class.child_by_field_name("body")).collect();
    match bodies.first() {
        Some(body) => edits.push(insertion(body.end_byte() - 1, format!("public: {typedef} "))),
        None if path.is_empty() => *after_source += &format!("{typedef}\n"),
        None => *after_source += &format!("namespace {} {{ {typedef} }}\n", path.join("::")),
    }
    let friend = " friend struct ::dissent::Caller;";
    edits.extend(bodies.iter().map(|body| insertion(body.start_byte() + 1, friend)));
    format!("{}::dissent_signature{index}", caller::qualified(&path))
}

fn natural_type(kind: &Type) -> String {
    match kind {
        Type::List(item) => return format!("std::vector<{}>", natural_type(item)),
        Type::Int => "int",
        Type::Long => "long long",
        Type::Bool => "bool",
        Type::Double => "double",
        Type::String => "std::string",
        Type::Linked => "ListNode*",
        Type::Binary | Type::NodeValue => "TreeNode*",
        Type::Node(_) => "Node*",
    }
    .into()
}
