//! Rust: the entry file includes the user's file at the crate's root, and types are inferred.

use std::path::Path;

use tree_sitter::Node;

use crate::language::function::code::{
    Code, Edit, ancestors, children, erasure, has_child, insertion,
};
use crate::language::function::{
    Definition, Dialect, Driver, Enclosure, Heir, Parameter, Plan, Printed, Receiver, Step, rank,
    scopes_of,
};
use crate::spec::Type;
use crate::text::pattern;

const NODES: [(Type, &str); 2] = [(Type::Linked, "ListNode"), (Type::Binary, "TreeNode")];

pub struct RustDialect;

impl Dialect for RustDialect {
    fn parse<'a>(&self, source: &'a str, path: &'a Path) -> Code<'a> {
        Code::parse(tree_sitter_rust::LANGUAGE, source, path)
    }

    fn definitions(&self, code: &Code) -> Vec<Definition> {
        code.find(&["function_item"]).into_iter().filter_map(|it| definition(code, it)).collect()
    }

    fn heirs(&self, code: &Code) -> Vec<Heir> {
        let heir = |node: Node| {
            let (name, base) =
                if node.kind() == "impl_item" { ("type", "trait") } else { ("name", "type") };
            let scopes = scopes_of(node, |outer| enclosure(code, outer))?;
            Some(Heir::new(scopes, bare(&code.field(node, name)), &code.field(node, base)))
        };
        code.find(&["impl_item", "type_item"]).into_iter().filter_map(heir).collect()
    }

    fn has_node_classes(&self) -> bool {
        false
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        code.mentions(r"\bfn\s+main\b|\bmain!")
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        code.mentions(r"\b(stdin|from_raw_fd)\b|\binput!")
    }

    fn may_use_own_files(&self, code: &Code) -> bool {
        code.mentions(r"\bmod\s+\w+\s*;|\binclude!")
    }

    fn driver(&self, code: &Code, plan: &Plan) -> Driver {
        let (attributes, mut edits) = as_included(code);
        edits.extend(plan.steps().flat_map(|step| publication(code, &step.function)));
        let mut entry = attributes + "#![allow(warnings)]\nmod dissent_driver;\n";
        let mut files = vec![("dissent_driver.rs".into(), include_str!("driver.rs").into())];
        // Named imports win over these, but another glob might be ambiguous with them.
        let harmless = pattern(r"^use (super::\*|crate::\*|std::(cmp|collections|io|rc|cell)::)");
        let imports = children(code.root()).into_iter().filter(|it| it.kind() == "use_declaration");
        let mut globs = imports.map(|import| code.text(import)).filter(|text| text.contains('*'));
        let has_other_glob = globs.any(|glob| !harmless.is_match(&glob));
        if !has_other_glob {
            entry += "use std::{cell::*, cmp::*, collections::*, rc::*};\n";
        }
        if NODES.iter().any(|(leaf, name)| plan.uses(leaf) || code.masked.contains(name)) {
            files.push(("dissent_nodes.rs".into(), include_str!("driver_nodes.rs").into()));
            entry += "#[macro_use]\nmod dissent_nodes;\n";
            if !(has_other_glob && self.may_use_own_files(code)) {
                entry += "use dissent_nodes::site::*;\n";
            }
        }
        let gives_value = |name: &str| {
            plan.uses(&Type::NodeValue) && plan.entry.function.result_text.contains(name)
        };
        for (leaf, name) in NODES.iter().filter(|(leaf, name)| plan.uses(leaf) || gives_value(name))
        {
            entry += &format!(
                "dissent_node!({leaf} {});\n",
                declared_path(code, name).unwrap_or(name.to_string())
            );
        }
        if let Some(class) =
            plan.entry.function.class().filter(|it| declared_path(code, it).is_none())
        {
            entry += &format!("#[derive(Default)]\npub struct {class};\n");
        }
        entry += &format!(
            "include!({:?});\nfn main() {{\n\
             dissent_driver::serve(|dissent_input, dissent_out| {{\n{}}});\n}}\n",
            code.file_name(),
            caller(code, plan)
        );
        files.push(("dissent_main.rs".into(), entry));
        files.push((code.file_name().into(), code.edited(edits)));
        Driver::new(plan, "dissent_main.rs", files)
    }
}

/// `Solution` for `crate::Solution<'a>`.
fn bare(type_text: &str) -> String {
    let path = type_text.split('<').next().unwrap_or_default();
    path.rsplit(':').next().unwrap_or_default().trim().to_owned()
}

fn enclosure(code: &Code, node: Node) -> Enclosure {
    let before = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    let mut attributes = before.take_while(|it| it.kind() == "attribute_item");
    match node.kind() {
        _ if attributes.any(|it| code.text(it).contains("cfg(test)")) => Enclosure::Closed,
        "impl_item" => Enclosure::Class(bare(&code.field(node, "type"))),
        "trait_item" => Enclosure::Class(code.field(node, "name")),
        "mod_item" => Enclosure::Namespace(code.field(node, "name")),
        "declaration_list" => Enclosure::Transparent,
        _ => Enclosure::Closed,
    }
}

fn definition(code: &Code, node: Node) -> Option<Definition> {
    let list = node.child_by_field_name("parameters")?;
    let parameters = children(list).into_iter().filter(|it| it.kind() == "parameter").map(|it| {
        let type_text = code.field(it, "type");
        let is_copy = !type_text.contains("mut ") && !type_text.contains("Rc<");
        Parameter { is_copy, ..Parameter::new(code.field(it, "pattern"), type_text) }
    });
    let (own, parameters): (Vec<_>, Vec<_>) = parameters.partition(|it| it.name == "self");
    let (name, result_text) = (code.field(node, "name"), code.field(node, "return_type"));
    let scopes = scopes_of(node, |outer| enclosure(code, outer))?;
    let receiver = if has_child(list, "self_parameter") || !own.is_empty() {
        Receiver::Object
    } else if name == "new" && scopes.last().is_some_and(|scope| scope.is_class) {
        Receiver::NewObject
    } else {
        Receiver::Nothing
    };
    Some(Definition {
        name,
        span: node.byte_range(),
        scopes,
        receiver,
        parameters,
        private: !has_child(node, "visibility_modifier"),
        returns_value: !matches!(&*result_text, "" | "()"),
        result_text,
        ..Definition::default()
    })
}

/// An included file may have no inner attributes or comments, so they move or become plain.
/// Returns the attributes too.
fn as_included(code: &Code) -> (String, Vec<Edit>) {
    let (mut attributes, mut edits) = (String::new(), Vec::new());
    let is_lint = pattern(r"^#!\[\s*(deny|forbid|warn)");
    let is_supplied = pattern(r"^(pub )?use (crate|super)::(Solution|ListNode|TreeNode|\*) ?;");
    for item in code.root().named_children(&mut code.root().walk()) {
        let (start, text) =
            (item.start_byte(), code.source.get(item.byte_range()).unwrap_or_default());
        if item.kind() == "inner_attribute_item" {
            attributes += &if is_lint.is_match(text) { String::new() } else { format!("{text}\n") };
            edits.push(erasure(item.byte_range()));
        } else if text.starts_with("//!") || text.starts_with("/*!") {
            edits.push(erasure(start + 2..start + 3));
        } else if is_supplied.is_match(&code.text(item)) {
            edits.push(erasure(item.byte_range()));
        } else if item.kind() == "function_item" && code.field(item, "name") == "main" {
            let name = item.child_by_field_name("name");
            edits.extend(name.map(|name| insertion(name.end_byte(), "_unused_by_dissent")));
        }
    }
    (attributes, edits)
}

/// Lets the crate's root call a private function in a module.
fn publication(code: &Code, function: &Definition) -> Option<Edit> {
    let in_module = function.scopes.iter().any(|scope| !scope.is_class);
    let in_trait = ancestors(code.node_at(&function.span))
        .any(|outer| outer.kind() == "trait_item" || outer.child_by_field_name("trait").is_some());
    (in_module && function.private && !in_trait).then(|| insertion(function.span.start, "pub "))
}

/// The path of the type that the source declares by this name.
fn declared_path(code: &Code, name: &str) -> Option<String> {
    let types = code.find(&["struct_item", "enum_item", "type_item", "trait_item"]).into_iter();
    let mut named = types.filter(|node| code.field(*node, "name") == name);
    let scopes = named.find_map(|node| scopes_of(node, |outer| enclosure(code, outer)))?;
    Some(scopes.iter().map(|scope| format!("{}::", scope.name)).collect::<String>() + name)
}

/// The statements that make one call.
fn caller(code: &Code, plan: &Plan) -> String {
    let function = &plan.entry.function;
    if !plan.is_class() {
        let object = format!("::std::boxed::Box::new({})", new_object(code, function));
        return step(code, &plan.entry, &object);
    }
    let arms = plan.operations.iter().enumerate().map(|(index, operation)| {
        format!("{index} => {{\n{}}}\n", step(code, operation, "dissent_object"))
    });
    format!(
        "dissent_out.push('[');\n{}for _ in 0..dissent_input.number() {{\ndissent_out.push(',');\n\
         match dissent_input.number() {{\n{}_ => {{}}\n}}\n}}\ndissent_out.push(']');\n",
        step(code, &plan.entry, ""),
        arms.collect::<String>()
    )
}

/// An object of `member`'s class, made with no arguments.
fn new_object(code: &Code, member: &Definition) -> String {
    let (class, path) = (member.class().unwrap_or_default(), member.path().join("::"));
    let is_new = |it: &Definition| it.receiver == Receiver::NewObject && it.class() == Some(class);
    if RustDialect.definitions(code).iter().any(|it| is_new(it) && it.takes(0)) {
        path + "::new()"
    } else if code.mentions(&format!(r"\bstruct\s+{}\s*(;|\{{\s*\}})", regex::escape(class))) {
        path + " {}"
    } else {
        path + "::default()"
    }
}

fn step(code: &Code, step: &Step, object: &str) -> String {
    let (function, (text, passed)) = (&step.function, arguments(code, step));
    let path: String = function.path().iter().map(|name| format!("{name}::")).collect();
    let call = match function.receiver {
        Receiver::NewObject if function.span.is_empty() => {
            format!("let mut dissent_object = {}", new_object(code, function))
        }
        Receiver::NewObject => format!("let mut dissent_object = {path}new({passed})"),
        Receiver::Object => format!("{object}.{}({passed})", function.name),
        Receiver::Nothing => format!("{path}{}({passed})", function.name),
    };
    let put = |kind: &Type, value: &str| {
        if *kind == Type::NodeValue {
            return format!("dissent_nodes::Valued::put_value(&{value}, dissent_out);\n");
        }
        let (depth, is_double) = (kind.depth(), *kind.leaf() == Type::Double);
        format!("dissent_driver::put(dissent_out, &{value}, {depth}, {is_double});\n")
    };
    text + &match step.printed {
        Printed::Null => format!("{call};\ndissent_out.push_str(\"null\");\n"),
        Printed::Result(kind) => put(kind, &call),
        Printed::Argument(place, kind) => {
            format!("{call};\n{}", put(kind, &format!("dissent_{place}")))
        }
        Printed::Prefix(place, kind) => format!(
            "dissent_out.push_str(\"@prefix \");\n{}dissent_out.push(' ');\n{}",
            put(&Type::Long, &call),
            put(kind, &format!("dissent_{place}"))
        ),
    }
}

/// The statements that read the arguments, and the list that passes them.
fn arguments(code: &Code, step: &Step) -> (String, String) {
    let generics = code.field(code.node_at(&step.function.span), "type_parameters");
    let names = pattern(r"[<,]\s*([A-Z]\w*)");
    let generic: String = names.captures_iter(&generics).map(|t| format!("{}|", &t[1])).collect();
    let generic = pattern(&format!(r"\b({generic}impl)\b"));
    let slice = pattern(r"mut ?\[([^;]*|.*\])\]$");

    let (mut text, mut passed) = (String::new(), Vec::new());
    if step.arguments.iter().any(|argument| argument.is_reference) {
        text += "dissent_input.made = Some(Vec::new());\n";
    }
    for (i, (argument, parameter)) in
        step.arguments.iter().zip(&step.function.parameters).enumerate()
    {
        let (kind, declared) = (&argument.kind, &parameter.type_text);
        let (is_generic, is_printed) =
            (generic.is_match(declared), step.printed.changed() == Some(i));
        let is_lent = (is_printed || is_generic) && declared.starts_with('&');
        let owned = match is_generic {
            true => natural_type(kind),
            false if is_lent && slice.is_match(declared) => "Vec<_>".into(),
            false => "_".into(),
        };
        let leaf = match kind.leaf() {
            _ if argument.is_reference => "Node",
            Type::String => "Text",
            Type::Double => "Real",
            Type::Linked if argument.has_cycle => "Cyclic",
            Type::Linked => "Linked",
            Type::Binary => "Binary",
            _ => "Integer",
        };
        text += &format!(
            "let mut dissent_{i}: {owned} = dissent_input.argument({:?}, {}, dissent_driver::Leaf::{leaf});\n",
            argument.name,
            rank(kind)
        );
        passed.push(match (is_lent, is_printed) {
            (true, _) => format!("&mut dissent_{i}"),
            // A tree is shared through its `Rc`.
            (false, true) => format!("Clone::clone(&dissent_{i})"),
            (false, false) => format!("dissent_{i}"),
        });
    }
    (text, passed.join(", "))
}

fn natural_type(kind: &Type) -> String {
    match kind {
        Type::List(item) => return format!("Vec<{}>", natural_type(item)),
        Type::Int | Type::Long => "i64",
        Type::Bool => "bool",
        Type::Double => "f64",
        Type::String => "String",
        Type::Linked | Type::Binary | Type::Node(_) | Type::NodeValue => "_",
    }
    .into()
}
