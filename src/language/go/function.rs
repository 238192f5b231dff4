//! The user's file becomes the main package, with the imports and types that LeetCode supplies.

use std::collections::BTreeSet;
use std::path::Path;

use tree_sitter::Node;

use super::{Go, MODULE};
use crate::language::function::code::{Code, children, descendants, insertion};
use crate::language::function::{
    CodeScope, Definition, Dialect, Driver, Parameter, Plan, Receiver, Step, argument_word,
    each_field,
};
use crate::spec::Argument;

const DRIVER: [(&str, &str); 3] = [
    ("driver/table.go", include_str!("driver/table.go")),
    ("driver/driver.go", include_str!("driver/driver.go")),
    ("driver/result.go", include_str!("driver/result.go")),
];
/// Each package that needs no import, and a name in it. Using that name keeps an import legal
/// where what looked like the package was a local variable.
const SUPPLIED: &str = "bufio.NewReader bytes.Equal cmp.Less[int] container/heap.Init \
    container/list.New container/ring.New errors.New fmt.Sprint index/suffixarray.New io.EOF \
    maps.Clone[map[int]int] math.Abs math/big.NewInt math/bits.Len math/cmplx.Abs math/rand.Int \
    os.Args reflect.TypeOf regexp.Compile slices.Clone[[]int] sort.Ints strconv.Itoa strings.Split \
    sync.NewCond time.Now unicode.IsDigit unicode/utf8.RuneLen";
const NODES: [(&str, &str); 2] = [
    ("ListNode", "struct { Val int; Next *ListNode }"),
    ("TreeNode", "struct { Val int; Left *TreeNode; Right *TreeNode }"),
];

/// The path of each import, and the name by which the file knows it.
pub(super) fn imports(code: &Code) -> Vec<(String, String)> {
    let import = |spec: Node| {
        let quoted = &code.source[spec.child_by_field_name("path")?.byte_range()];
        let path = quoted.trim_matches(['"', '`']);
        let usual = path.trim_end_matches("/v2").rsplit('/').next()?;
        let name = Some(code.field(spec, "name")).filter(|name| !name.is_empty());
        Some((path.to_owned(), name.unwrap_or(usual.to_owned())))
    };
    code.find(&["import_spec"]).into_iter().filter_map(import).collect()
}

/// The declarations of these kinds that stand outside any function.
pub(super) fn top_level<'c>(code: &'c Code, kinds: &[&str]) -> Vec<Node<'c>> {
    let mut found = descendants(code.root(), &["block"]);
    found.retain(|node| kinds.contains(&node.kind()));
    found
}

pub(super) fn names(code: &Code, declaration: Node) -> Vec<String> {
    let mut cursor = declaration.walk();
    let names = declaration.children_by_field_name("name", &mut cursor);
    names.filter(Node::is_named).map(|name| code.text(name)).collect()
}

fn parameters(code: &Code, list: Option<Node>) -> Vec<Parameter> {
    let mut found = Vec::new();
    for declaration in list.map(children).unwrap_or_default() {
        let is_variadic = declaration.kind().starts_with("variadic");
        let written =
            format!("{}{}", if is_variadic { "[]" } else { "" }, code.field(declaration, "type"));
        let is_copy = !written.starts_with("[]") && !written.starts_with('*');
        let mut names = names(code, declaration);
        names.resize(names.len().max(1), String::new());
        let named = |name| Parameter { is_copy, ..Parameter::new(name, written.clone()) };
        found.extend(names.into_iter().map(named));
    }
    found
}

fn definition(code: &Code, node: Node) -> Definition {
    let (name, result) = (code.field(node, "name"), node.child_by_field_name("result"));
    let result_text = match result.filter(|result| result.kind() == "parameter_list") {
        Some(_) => {
            parameters(code, result).first().map(|it| it.type_text.clone()).unwrap_or_default()
        }
        None => code.field(node, "result"),
    };
    let class = |written: &str| CodeScope::class(written.trim_start_matches('*'));
    let made = class(&result_text);
    let is_constructor =
        name == "Constructor" || name.eq_ignore_ascii_case(&format!("new{}", made.name));
    let (receiver, scopes) = match parameters(code, node.child_by_field_name("receiver")).first() {
        Some(object) => (Receiver::Object, vec![class(&object.type_text)]),
        None if is_constructor => (Receiver::NewObject, vec![made]),
        None => (Receiver::Nothing, Vec::new()),
    };
    Definition {
        name,
        span: node.byte_range(),
        scopes,
        receiver,
        parameters: parameters(code, node.child_by_field_name("parameters")),
        returns_value: !result_text.is_empty(),
        result_text,
        ..Definition::default()
    }
}

/// What must stand before the user's text, and after it.
fn supplied(code: &Code, plan: &Plan) -> (String, String) {
    let kinds = ["function_declaration", "type_spec", "type_alias", "var_spec", "const_spec"];
    let declared = top_level(code, &kinds).into_iter().flat_map(|node| names(code, node));
    let taken: BTreeSet<_> =
        declared.chain(imports(code).into_iter().map(|(_, name)| name)).collect();
    let (mut before, mut after) = (String::new(), String::new());
    for (path, member) in SUPPLIED.split(' ').filter_map(|entry| entry.split_once('.')) {
        let name = path.rsplit('/').next().unwrap_or(path);
        if !taken.contains(name) && code.mentions(&format!(r"(^|[^\w.]|\.\.\.){name}\.[A-Z]")) {
            before += &format!("; import {path:?}");
            after += &format!("\nvar _ = {name}.{member}");
        }
    }
    for (name, layout) in NODES.iter().filter(|(name, _)| !taken.contains(*name)) {
        after += &format!("\ntype {name} {layout}");
    }
    if let Some(class) = plan.node_class().filter(|_| !taken.contains("Node")) {
        let fields = each_field(class, "; ", ["$^ int", "$^ bool", "$^ *Node", "$^ []*Node"]);
        after += &format!("\ntype Node struct {{ {fields} }}");
    }
    (before, after)
}

fn call_literal(step: &Step) -> String {
    let (function, name) = (&step.function, &step.function.name);
    let value = match function.class() {
        Some(class) if function.needs_object() => format!("(*{class}).{name}"),
        Some(class) if function.span.is_empty() => {
            format!("func() *{class} {{ return &{class}{{}} }}")
        }
        _ => name.clone(),
    };
    let argument =
        |it: &Argument| format!("{{{:?}, \"{}\", {}}}", it.name, argument_word(it), it.has_cycle);
    format!(
        "dissentDriver.Call{{{value}, []dissentDriver.Argument{{{}}}, {:?}, {}, {}}},\n",
        step.arguments.iter().map(argument).collect::<Vec<_>>().join(", "),
        step.printed.word(),
        step.printed.changed().map_or(-1, |place| place as i64),
        function.needs_object(),
    )
}

impl Dialect for Go {
    fn parse<'a>(&self, source: &'a str, path: &'a Path) -> Code<'a> {
        Code::parse(tree_sitter_go::LANGUAGE, source, path)
    }

    fn definitions(&self, code: &Code) -> Vec<Definition> {
        let found = top_level(code, &["function_declaration", "method_declaration"]);
        found.into_iter().map(|node| definition(code, node)).collect()
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        code.mentions(r"\bfunc\s+main\s*\(")
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        code.mentions(r"\bStdin\b|\bScan(f|ln)?\(")
    }

    fn may_use_own_files(&self, _code: &Code) -> bool {
        false
    }

    fn driver(&self, code: &Code, plan: &Plan) -> Driver {
        let (imports, declarations) = supplied(code, plan);
        let mut edits = vec![match code.find(&["package_clause"]).first() {
            Some(clause) => (clause.byte_range(), format!("package main{imports}")),
            None => insertion(0, format!("package main{imports}; /*line :1:1*/")),
        }];
        // Under another name it still uses its imports.
        let own_main = code.matches(r"\bfunc\s+main\b").into_iter();
        edits.extend(own_main.map(|range| (range, "func dissentOwnMain".into())));
        let entry = format!(
            "package main\n\nimport dissentDriver \"{MODULE}/driver\"\n\n\
             func main() {{\ndissentDriver.Serve(\n{})\n}}\n",
            plan.steps().map(call_literal).collect::<String>()
        );
        let mut files = vec![
            (code.file_name().into(), code.edited(edits) + &declarations + "\n"),
            ("dissent_main.go".into(), entry),
        ];
        files.extend(DRIVER.map(|(name, text)| (name.into(), text.into())));
        Driver::new(plan, "dissent_main.go", files)
    }
}
