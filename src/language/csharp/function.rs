//! The driver is compiled beside the user's file, and reaches the function by reflection.

use std::path::Path;

use tree_sitter::Node;

use super::CSharp;
use crate::language::function::code::{Code, Edit, children, erasure, insertion};
use crate::language::function::{
    Definition, Dialect, Driver, Enclosure, Parameter, Plan, Receiver, Step, argument_word,
    each_field, scopes_of,
};
use crate::spec::{Argument, NodeClass};

/// LeetCode's, besides those that every program gets.
const USINGS: &str = "global using System.Collections; global using System.Numerics; \
    global using System.Text; global using System.Text.RegularExpressions;\n";
const NODES: [(&str, &str); 2] = [
    (
        "ListNode",
        "{ public int val; public ListNode next; \
         public ListNode(int val = 0, ListNode next = null) { this.val = val; this.next = next; } }",
    ),
    (
        "TreeNode",
        "{ public int val; public TreeNode left, right; \
         public TreeNode(int val = 0, TreeNode left = null, TreeNode right = null) \
         { this.val = val; this.left = left; this.right = right; } }",
    ),
];
const CLASSES: [&str; 3] = ["class_declaration", "struct_declaration", "record_declaration"];
/// The class that is put around functions which have none.
const WRAPPER: &str = "DissentSolution";

fn node_body(class: NodeClass) -> String {
    let (declared, kept) = (["int $", "bool $", "Node $", "IList<Node> $"], "this.$ = $;");
    format!(
        "{{ public {}; public Node({} = default) {{ {} }} }}",
        each_field(class, "; public ", declared),
        each_field(class, " = default, ", declared),
        each_field(class, " ", [kept, kept, kept, "this.$ = $ ?? new List<Node>();"])
    )
}

fn enclosure(code: &Code, node: Node) -> Enclosure {
    match node.kind() {
        kind if CLASSES.contains(&kind) => Enclosure::Class(code.field(node, "name")),
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            Enclosure::Namespace(code.field(node, "name"))
        }
        "declaration_list" | "global_statement" => Enclosure::Transparent,
        kind if kind.starts_with("preproc_") => Enclosure::Transparent,
        _ => Enclosure::Closed,
    }
}

fn has_modifier(code: &Code, node: Node, word: &str) -> bool {
    children(node).into_iter().any(|child| child.kind() == "modifier" && code.text(child) == word)
}

fn parameters(code: &Code, list: Node) -> Vec<Parameter> {
    let parameter = |node: Node| {
        let (text, written) = (code.text(node), code.field(node, "type").replace('?', ""));
        let is_copy = written == "string" && !text.starts_with("ref ");
        let named = Parameter::new(code.field(node, "name"), written);
        Parameter { optional: text.contains('='), is_copy, ..named }
    };
    // A `params` array has no node of its own: its type and name are fields of the list.
    let last = list.child_by_field_name("name").map(|_| list);
    let plain = children(list).into_iter().filter(|node| node.kind() == "parameter");
    plain.chain(last).map(parameter).collect()
}

/// `node` is a method, a constructor, or a class with a primary constructor.
fn definition(code: &Code, node: Node) -> Option<Definition> {
    let list = children(node).into_iter().find(|child| child.kind() == "parameter_list")?;
    // A primary constructor lies inside its class, as its list does.
    let member = if CLASSES.contains(&node.kind()) { list } else { node };
    let scopes = scopes_of(member, |outer| enclosure(code, outer))?;
    let result_text = code.field(node, "returns") + &code.field(node, "type");
    let receiver = match (result_text.is_empty(), has_modifier(code, node, "static")) {
        (true, true) => return None,
        (true, false) => Receiver::NewObject,
        (false, true) => Receiver::Nothing,
        (false, false) => Receiver::Object,
    };
    Some(Definition {
        name: code.field(node, "name"),
        span: node.byte_range(),
        scopes,
        receiver,
        parameters: parameters(code, list),
        private: !has_modifier(code, node, "public"),
        returns_value: result_text != "void",
        result_text: result_text.replace('?', ""),
        ..Definition::default()
    })
}

/// The name by which the runtime knows the class of `function`.
fn runtime_name(function: &Definition) -> String {
    let names = |is_class| {
        let scopes = function.scopes.iter().filter(|scope| scope.is_class == is_class);
        scopes.map(|scope| scope.name.clone()).collect::<Vec<_>>()
    };
    let class = function.class().map_or(WRAPPER.to_owned(), |_| names(true).join("+"));
    [names(false), vec![class]].concat().join(".")
}

fn call_literal(step: &Step, all: &[Definition]) -> String {
    let function = &step.function;
    let is_earlier_overload = |other: &&Definition| {
        (&other.name, &other.scopes) == (&function.name, &function.scopes)
            && other.span.start < function.span.start
    };
    let argument = |it: &Argument| {
        format!("\"{} {}{}\"", argument_word(it), it.name, if it.has_cycle { " cycle" } else { "" })
    };
    format!(
        ",\nnew Call {{ Name = \"{}\", Overload = {}, Arguments = new string[] {{ {} }}, \
         Result = \"{}\", Changed = {} }}",
        if function.receiver == Receiver::NewObject { ".ctor" } else { &function.name },
        all.iter().filter(is_earlier_overload).count(),
        step.arguments.iter().map(argument).collect::<Vec<_>>().join(", "),
        step.printed.word(),
        step.printed.changed().map_or(-1, |place| place as i64),
    )
}

/// Top-level statements would be the entry point. Their functions get a class, and the rest go.
fn without_top_level_statements(code: &Code, keeps_functions: bool) -> Vec<Edit> {
    let statements = code.find(&["global_statement"]);
    let is_kept = |statement: &&Node| {
        let inner = statement.named_child(0);
        keeps_functions && inner.is_some_and(|it| it.kind() == "local_function_statement")
    };
    let dropped = statements.iter().filter(|statement| !is_kept(statement));
    let mut edits: Vec<_> = dropped.map(|statement| erasure(statement.byte_range())).collect();
    if let (Some(first), Some(last)) = (statements.first(), statements.last()) {
        edits.push(insertion(first.start_byte(), format!("class {WRAPPER} {{ ")));
        edits.push(insertion(last.end_byte(), " }"));
    }
    edits
}

impl Dialect for CSharp {
    fn parse<'a>(&self, source: &'a str, path: &'a Path) -> Code<'a> {
        Code::parse(tree_sitter_c_sharp::LANGUAGE, source, path)
    }

    fn definitions(&self, code: &Code) -> Vec<Definition> {
        let functions =
            ["method_declaration", "constructor_declaration", "local_function_statement"];
        let found = code.find(&[&functions[..], &CLASSES].concat());
        found.into_iter().filter_map(|node| definition(code, node)).collect()
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        let acts = |statement: &Node| {
            statement.named_child(0).is_some_and(|it| it.kind() != "local_function_statement")
        };
        code.mentions(r"\bstatic\b[^;{}()]*\bMain\s*\(")
            || code.find(&["global_statement"]).iter().any(acts)
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        code.mentions(r"\b(ReadLine|OpenStandardInput|Console\s*\.\s*(In|Read))\b")
    }

    fn may_use_own_files(&self, _code: &Code) -> bool {
        false
    }

    fn driver(&self, code: &Code, plan: &Plan) -> Driver {
        let (all, function) = (self.definitions(code), &plan.entry.function);
        let mut entry = USINGS.to_owned();
        let node = plan.node_class().map(node_body);
        for (name, body) in NODES.into_iter().chain(node.as_deref().map(|body| ("Node", body))) {
            if code.mentions(name) && !code.mentions(&format!(r"\b(class|record)\s+{name}\b")) {
                entry += &format!("public class {name} {body}\n");
            }
        }
        entry += &format!(
            "namespace Dissent {{ static class Entry {{ static void Main() => \
             Driver.Serve(\"{}\"{}); }} }}\n",
            runtime_name(function),
            plan.steps().map(|step| call_literal(step, &all)).collect::<String>()
        );
        let edits = without_top_level_statements(code, function.class().is_none());
        let files = vec![
            (code.file_name().into(), code.edited(edits)),
            ("DissentEntry.cs".into(), entry),
            ("DissentDriver.cs".into(), include_str!("Driver.cs").into()),
            ("DissentDriverTable.cs".into(), include_str!("DriverTable.cs").into()),
        ];
        Driver::new(plan, "Dissent.Entry", files)
    }
}
