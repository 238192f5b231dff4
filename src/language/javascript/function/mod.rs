//! JavaScript: the user's file becomes the body of a function that the driver runs.

mod definitions;

use std::path::Path;

use serde_json::json;
use tree_sitter::Node;

use crate::language::function::code::{Code, Edit, children, erasure, insertion};
use crate::language::function::{
    Definition, Dialect, Driver, Heir, Plan, Step, Typing, each_field, is_node,
};
use crate::spec::NodeClass;
use definitions::{FUNCTIONS, binding};

use crate::text::pattern;

const READS_STDIN: &str = r"\b(stdin|readFileSync|readFile|readSync|createInterface)\b";
/// What `driver_site.js` has, of the names that LeetCode gives to every solution.
const SITE: &str = "ListNode, TreeNode, PriorityQueue, MinPriorityQueue, MaxPriorityQueue, \
    Queue, Deque, _, Node, _Node";

pub struct JavaScriptDialect;

impl Dialect for JavaScriptDialect {
    fn parse<'a>(&self, source: &'a str, path: &'a Path) -> Code<'a> {
        Code::parse(tree_sitter_javascript::LANGUAGE, source, path)
    }

    fn definitions(&self, code: &Code) -> Vec<Definition> {
        definitions::definitions(code)
    }

    fn heirs(&self, code: &Code) -> Vec<Heir> {
        definitions::heirs(code)
    }

    fn typing(&self) -> Typing {
        Typing::Loose
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        let (defining, acting): (Vec<_>, Vec<_>) =
            children(code.root()).into_iter().partition(|statement| only_defines(*statement));
        // The user's own module may do the reading and printing.
        let may_print = defining.is_empty() || code.mentions(r"\b(console|stdout|writeSync)\b");
        self.reads_stdin(code) || (!acting.is_empty() && may_print)
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        code.mentions(READS_STDIN)
    }

    fn may_use_own_files(&self, code: &Code) -> bool {
        pattern(r#"\b(require\s*\(|from)\s*["'][./]"#).is_match(code.source)
    }

    fn driver(&self, code: &Code, plan: &Plan) -> Driver {
        let (function, file_name) = (&plan.entry.function, code.file_name());
        let mut files = vec![("dissent_driver.js".into(), include_str!("../driver.js").into())];
        let mut site = "{}".to_owned();
        if code.mentions(r"Queue\b|\b(ListNode|TreeNode|Deque|_\.)") || plan.steps().any(has_nodes)
        {
            files.push(("dissent_site.js".into(), include_str!("../driver_site.js").into()));
            // Older releases of LeetCode's queues hand out an item as `{ element, priority }`.
            site = format!(
                "require(\"./dissent_site.js\")({})",
                code.mentions(r"\.element\b|\{\s*element\b")
            );
        }
        if let Some(class) = plan.node_class() {
            site = format!(
                "((Node) => ({{ ...{site}, Node, _Node: Node }}))({})",
                node_definition(class)
            );
        }
        let mut work = plan.to_json();
        if plan.is_class() {
            // A lane refuses a file that spells `"constructor"`.
            work["entry"]["name"] = json!(function.class());
        }
        let entry = format!(
            "require(\"./dissent_driver.js\")(require({}), {site}, {work});\n",
            json!(format!("./{file_name}")),
        );
        let owner = match function.path().join(".") {
            path if path.is_empty() => format!("{{ {} }}", function.name),
            path if function.needs_object() => format!("new {path}()"),
            path => path,
        };
        let directive = code.masked.len() - code.masked.trim_start().len();
        let is_strict = pattern(r#"^["']use strict["']"#)
            .is_match(code.source.get(directive..).unwrap_or_default());
        let opening = format!(
            "module.exports = (dissent, require, process, module, exports, {{ {SITE} }}) => \
             function () {{ {}dissent.owner = (name) => ({owner}); \
             dissent.nodes = () => ({{ ListNode, TreeNode, Node: {} }}); {}",
            if is_strict { "'use strict'; " } else { "" },
            if code.mentions(r"\b_Node\b") { "_Node" } else { "Node" },
            if code.source.starts_with("#!") { "//" } else { "" },
        );
        let edits = [vec![insertion(0, opening)], module_syntax(code), guards(code)].concat();
        files.push(("dissent_main.js".into(), entry));
        files.push((file_name.into(), code.edited(edits) + "\n};\n"));
        Driver::new(plan, "dissent_main.js", files)
    }
}

/// LeetCode's `Node`, which it now calls `_Node`.
fn node_definition(class: NodeClass) -> String {
    format!(
        "function Node({}) {{ {} }}",
        each_field(class, ", ", ["$ = 0", "$ = false", "$ = null", "$ = []"]),
        each_field(class, " ", ["this.$ = $;"; 4])
    )
}

fn has_nodes(step: &Step) -> bool {
    step.arguments.iter().any(|argument| is_node(&argument.kind))
}

fn only_defines(statement: Node) -> bool {
    let is_definition = |part: Node| match binding(part) {
        Some((_, value)) => FUNCTIONS.contains(&value.kind()) || value.kind() == "class",
        None => part.kind() == "string",
    };
    match statement.kind() {
        "lexical_declaration" | "variable_declaration" | "expression_statement" => {
            children(statement).into_iter().all(is_definition)
        }
        "import_statement" | "export_statement" | "empty_statement" | "hash_bang_line" => true,
        kind => kind.ends_with("_declaration"),
    }
}

/// Lets the statements that depend on standard input fail one by one, so that the definitions
/// between them are still made.
fn guards(code: &Code) -> Vec<Edit> {
    let reads = pattern(READS_STDIN);
    let statements = children(code.root()).into_iter();
    let from_reading = statements.skip_while(|statement| !reads.is_match(&code.text(*statement)));
    let mut edits = Vec::new();
    for statement in from_reading.filter(|statement| !only_defines(*statement)) {
        // A `const` would be confined to the `try` block.
        edits.push(match statement.child_by_field_name("kind") {
            Some(keyword) if statement.kind() == "lexical_declaration" => {
                (keyword.byte_range(), "try { var".to_owned())
            }
            _ => insertion(statement.start_byte(), "try { "),
        });
        edits.push(insertion(statement.end_byte(), " } catch (error) { dissent.forgive(error); }"));
    }
    edits
}

/// Turns the simple forms of `import` and `export` into what a function body may hold.
fn module_syntax(code: &Code) -> Vec<Edit> {
    let import = pattern(r"^import (?:\* ?as )?([\w$]+|\{[^}]*\}) ?from");
    let edit = |statement: Node| {
        if statement.kind() == "export_statement" {
            let kept = statement
                .child_by_field_name("declaration")
                .or(statement.child_by_field_name("value"));
            let end = kept.map_or(statement.end_byte(), |kept| kept.start_byte());
            return Some(erasure(statement.start_byte()..end));
        }
        let module = code.source.get(statement.child_by_field_name("source")?.byte_range())?;
        let names = import.captures(&code.text(statement))?[1].replace(" as ", ": ");
        Some((statement.byte_range(), format!("const {names} = require({module});")))
    };
    children(code.root()).into_iter().filter_map(edit).collect()
}
