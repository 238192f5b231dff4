//! C, with LeetCode's signatures: sizes follow their pointers, and a class is a family of
//! functions such as `minStackCreate` and `minStackPush`.

mod caller;
pub mod declarations;
mod nodes;
pub mod preprocessor;

use std::path::Path;

use crate::language::function::code::Code;
use crate::language::function::{
    CodeScope, Definition, Dialect, Driver, Parameter, Plan, Receiver, is_node, plain_name,
};
use crate::spec::Type;
use crate::text::pattern;

const HEADERS: &str = "assert ctype float limits math stdbool stdint string time";
const NODES: [(Type, &str, &str); 2] = [
    (Type::Linked, "ListNode", "int val; struct ListNode *next;"),
    (Type::Binary, "TreeNode", "int val; struct TreeNode *left, *right;"),
];

pub struct CDialect;

impl Dialect for CDialect {
    fn parse<'a>(&self, source: &'a str, path: &'a Path) -> Code<'a> {
        preprocessor::parse(tree_sitter_c::LANGUAGE.into(), source, path)
    }

    fn definitions(&self, code: &Code) -> Vec<Definition> {
        let nodes = code.find(&["function_definition"]).into_iter();
        let mut found: Vec<_> =
            nodes.filter_map(|it| declarations::function_at(code, it)).collect();
        let classes: Vec<_> = found.iter().filter_map(created_class).collect();
        let members: Vec<_> = found.iter().filter_map(|it| as_member(it, &classes)).collect();
        found.retain(|function| members.iter().all(|member| member.span != function.span));
        found.extend(members);
        found
    }

    fn adapt(&self, mut function: Definition, arguments: Option<usize>) -> Definition {
        let has_surplus = |all: &[Parameter]| arguments.is_none_or(|count| all.len() > count);
        let parameters = &mut function.parameters;
        let is_output = |it: &mut Parameter| {
            let name = it.name.to_lowercase();
            let is_named_so =
                ["ret", "res", "out", "ans"].iter().any(|start| name.starts_with(start));
            pointers(&it.type_text) > 0 && is_named_so
        };
        while function.result_text.contains('*') && has_surplus(parameters) {
            let Some(size) = parameters.pop_if(is_output) else { break };
            function.result_sizes.insert(0, size);
        }
        // First those that are named as sizes; then, while there are too many, any others.
        let size_name = pattern("(?i)(sizes?|len|length)$");
        for is_by_name in [true, false].into_iter().take(1 + usize::from(arguments.is_some())) {
            let mut at = 1;
            while at < parameters.len() && has_surplus(parameters) {
                let (list, size) = (&parameters[at - 1], &parameters[at]);
                let is_string =
                    list.type_text.contains("char") && list.sizes.len() + 1 == levels(list);
                let is_named_so = size_name.is_match(&size.name);
                let has_size_type = pointers(&size.type_text) == list.sizes.len()
                    && matches!(
                        size.stated_type().as_ref().map(Type::leaf),
                        Some(Type::Int | Type::Long)
                    );
                if list.sizes.len() < levels(list)
                    && has_size_type
                    && (is_named_so || !(is_by_name || is_string))
                {
                    let size = parameters.remove(at);
                    parameters[at - 1].sizes.push(size);
                } else {
                    at += 1;
                }
            }
        }
        function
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
        let file_name = code.file_name();
        let mut before = String::from("#include \"dissent_driver.h\"\n");
        if !declarations::would_clash_with_library(code) {
            before.extend(HEADERS.split(' ').map(|name| format!("#include <{name}.h>\n")));
        }
        let mut after = preprocessor::undefinitions(code);
        for (leaf, name, fields) in NODES {
            if !preprocessor::defines_class(code, name) {
                before += &format!("struct {name} {{ {fields} }};\n");
            }
            if plan.uses(&leaf) {
                let word = leaf.to_string().to_uppercase();
                after += &format!("DISSENT_{word}({})\n", node_type(code, name));
            }
        }
        if let Some(class) = plan.node_class() {
            before += "#include \"dissent_nodes.h\"\n";
            if !preprocessor::defines_class(code, "Node") {
                before += &nodes::definition(class);
            }
            after += &nodes::converters(class, &node_type(code, "Node"));
        }
        let destructor = self.definitions(code).into_iter().find(|it| {
            it.scopes == plan.entry.function.scopes && it.name.ends_with("Free") && it.takes(0)
        });
        let entry = format!(
            "{before}#define main dissent_unused_main\n#include \"{file_name}\"\n#undef main\n\
             {after}static void dissent_call(void) {{\n{}}}\n",
            caller::statements(plan, destructor.as_ref())
        );
        let files = vec![
            ("dissent_main.c".into(), entry + "int main(void) { dissent_serve(dissent_call); }\n"),
            ("dissent_driver.h".into(), include_str!("../driver.h").into()),
            ("dissent_nodes.h".into(), include_str!("../driver_nodes.h").into()),
            (file_name.into(), code.edited(declarations::typed_mains(code))),
        ];
        Driver::new(plan, "dissent_main.c", files)
    }
}

fn node_type(code: &Code, name: &str) -> String {
    let has_typedef = code.mentions(&format!(r"(\}}|typedef\s+struct\s+\w+)\s*{name}\s*;"));
    format!("{}{name}", if has_typedef { "" } else { "struct " })
}

fn pointers(type_text: &str) -> usize {
    type_text.matches(['*', '[']).count()
}

/// How many of a parameter's pointers are arrays.
fn levels(parameter: &Parameter) -> usize {
    let is_node = parameter.stated_type().is_some_and(|kind| is_node(&kind));
    pointers(&parameter.type_text).saturating_sub(is_node.into())
}

/// `MinStack` for `MinStack*` and `struct MinStack*`.
fn pointee(type_text: &str) -> Option<&str> {
    type_text.strip_suffix('*')?.split_whitespace().next_back()
}

fn created_class(function: &Definition) -> Option<String> {
    let class = pointee(&function.result_text)?;
    (plain_name(&function.name) == plain_name(class) + "create").then(|| class.to_owned())
}

/// `function` as the constructor or a method of one of `classes`.
fn as_member(function: &Definition, classes: &[String]) -> Option<Definition> {
    let mut member = function.clone();
    let class = match created_class(function) {
        Some(class) => {
            member.receiver = Receiver::NewObject;
            class
        }
        None => {
            let class = pointee(&function.parameters.first()?.type_text)?;
            member.parameters.remove(0);
            member.receiver = Receiver::Object;
            classes.iter().find(|known| *known == class)?.clone()
        }
    };
    Some(Definition { scopes: vec![CodeScope::class(class)], ..member })
}
