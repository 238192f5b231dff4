//! Python: the driver loads the user's file, unchanged, as a module.

use std::path::Path;

use serde_json::json;
use tree_sitter::Node;

use crate::language::function::code::{Code, children, descendants};
use crate::language::function::{
    Definition, Dialect, Driver, Enclosure, Heir, Parameter, Plan, Receiver, Typing, each_field,
    scopes_of,
};
use crate::spec::NodeClass;
use crate::text::pattern;

/// Decorators that leave a function's parameters as they are.
const PLAIN_DECORATORS: &str =
    r"^@ ?(\w+\.)*(staticmethod|classmethod|abstractmethod|override|cache|lru_cache|n?jit)\b";

pub struct PythonDialect;

impl Dialect for PythonDialect {
    fn parse<'a>(&self, source: &'a str, path: &'a Path) -> Code<'a> {
        Code::parse(tree_sitter_python::LANGUAGE, source, path)
    }

    fn definitions(&self, code: &Code) -> Vec<Definition> {
        let mut found: Vec<Definition> = Vec::new();
        for node in code.find(&["function_definition", "assignment"]) {
            let Some(scopes) = scopes_of(node, |outer| enclosure(code, outer)) else { continue };
            let in_class = !scopes.is_empty();
            let function = match node.kind() {
                "assignment" => assigned(code, node, in_class, &found),
                _ => defined(code, node, in_class),
            };
            if let Some(function) = function {
                // A later definition replaces an earlier one.
                found.retain(|earlier| earlier.scopes != scopes || earlier.name != function.name);
                found.push(Definition { scopes, ..function });
            }
        }
        found.reverse();
        found
    }

    fn heirs(&self, code: &Code) -> Vec<Heir> {
        let heirs_at = |node: Node| {
            let (name, bases) = match node.kind() {
                "assignment" => ("left", vec![node.child_by_field_name("right")?]),
                _ => ("name", children(node.child_by_field_name("superclasses")?)),
            };
            let scopes = scopes_of(node, |outer| enclosure(code, outer))?;
            let bases = bases.into_iter().filter(|base| base.kind() != "call");
            let of = |base| Heir::new(scopes.clone(), code.field(node, name), &code.text(base));
            Some(bases.map(of).collect::<Vec<_>>())
        };
        let nodes = code.find(&["class_definition", "assignment"]).into_iter();
        nodes.filter_map(heirs_at).flatten().collect()
    }

    fn typing(&self) -> Typing {
        Typing::Counted
    }

    fn has_big_integers(&self) -> bool {
        true
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        let inert = pattern(r#"^((def|class|import|from)\b|[@"'])"#);
        let acts = children(code.root()).iter().any(|it| !inert.is_match(&code.text(*it)));
        // The user's own module may do the reading and printing.
        let only_defines =
            code.mentions(r"(?m)^(def|class)\b") && !code.mentions(r"\b(print|stdout)\b");
        self.reads_stdin(code) || (acts && !only_defines)
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        code.mentions(r"\b(input\s*\(|stdin\b|fileinput\b|(open|read)\s*\(\s*0)|[=(,]\s*input\b")
            || code.source.contains("/dev/stdin")
    }

    fn may_use_own_files(&self, code: &Code) -> bool {
        let imports = code.find(&["import_statement", "import_from_statement"]).into_iter();
        let modules = imports.flat_map(children).map(|name| code.text(name));
        let mut roots =
            modules.map(|it| it.split(['.', ' ']).next().unwrap_or_default().to_owned());
        let is_near = |root: String| {
            let mut places = code.path.ancestors().skip(1).map(|folder| folder.join(&root));
            places.any(|place| place.is_dir() || place.with_extension("py").is_file())
        };
        code.mentions(r"\bsys\.path\b") || roots.any(is_near)
    }

    fn driver(&self, code: &Code, plan: &Plan) -> Driver {
        let (node, given) = match plan.node_class() {
            Some(class) => (node_definition(class), "Node=Node"),
            None => (String::new(), ""),
        };
        // The user's file may be named like a standard module, so its folder is searched last.
        let entry = format!(
            "import sys\nsys.path.append(sys.path.pop(0))\nfrom dissent_driver import serve\n\
             null, false, true = None, False, True\n{node}serve({}, {}, {}, {given})\n",
            json!(code.file_name()),
            json!(plan.entry.function.path()),
            plan.to_json(),
        );
        let files = vec![
            ("dissent_main.py".into(), entry),
            ("dissent_driver.py".into(), include_str!("dissent_driver.py").into()),
            ("dissent_driver_loading.py".into(), include_str!("dissent_driver_loading.py").into()),
            ("dissent_driver_values.py".into(), include_str!("dissent_driver_values.py").into()),
        ];
        Driver::new(plan, "dissent_main.py", files)
    }
}

fn node_definition(class: NodeClass) -> String {
    let kept = "self.$ = $";
    format!(
        "class Node:\n    def __init__(self, {}):\n        {}\n",
        each_field(class, ", ", ["$=0", "$=False", "$=None", "$=None"]),
        each_field(class, "; ", [kept, kept, kept, "self.$ = [] if $ is None else $"]),
    )
}

fn enclosure(code: &Code, node: Node) -> Enclosure {
    match node.kind() {
        "class_definition" => Enclosure::Class(code.field(node, "name")),
        "function_definition" | "for_statement" | "while_statement" => Enclosure::Closed,
        // The driver loads the file under another name.
        "if_statement" if code.field(node, "condition").contains("__name__") => Enclosure::Closed,
        _ => Enclosure::Transparent,
    }
}

fn defined(code: &Code, node: Node, in_class: bool) -> Option<Definition> {
    let siblings = node.parent().map(children).unwrap_or_default().into_iter();
    let decorators: Vec<_> =
        siblings.filter(|it| it.kind() == "decorator").map(|it| code.text(it)).collect();
    let is_method = in_class && !decorators.iter().any(|it| it == "@staticmethod");
    let mut function = with_parameters(code, node, is_method);
    function.name = code.field(node, "name");
    if in_class && function.name == "__init__" {
        function.receiver = Receiver::NewObject;
    }
    function.wrapped = decorators.iter().any(|it| !pattern(PLAIN_DECORATORS).is_match(it));
    function.result_text = annotation(code, node, "return_type")
        .or(documented(code, node, "rtype"))
        .unwrap_or_default();
    let statements = descendants(
        node.child_by_field_name("body")?,
        &["function_definition", "class_definition", "lambda"],
    );
    let gives_value = statements.into_iter().any(|it| match it.kind() {
        "return_statement" => children(it).first().is_some_and(|value| value.kind() != "none"),
        kind => kind == "yield",
    });
    // Where the grammar could not read it, the interpreter will say why.
    function.returns_value =
        (gives_value || node.has_error()) && !function.result_text.starts_with("None");
    Some(function)
}

/// A name that is given a lambda, another function, or what a wrapper makes of one.
fn assigned(code: &Code, node: Node, in_class: bool, earlier: &[Definition]) -> Option<Definition> {
    let name = node.child_by_field_name("left").filter(|left| left.kind() == "identifier")?;
    let value = node.child_by_field_name("right")?;
    let function_in = |value: Node| match value.kind() {
        "lambda" => Some(with_parameters(code, value, in_class)),
        "identifier" | "attribute" => {
            let text = code.text(value);
            earlier.iter().rfind(|it| text.rsplit('.').next() == Some(&it.name)).cloned()
        }
        _ => None,
    };
    let function = match value.child_by_field_name("arguments") {
        Some(list) => {
            Definition { wrapped: true, ..children(list).into_iter().find_map(function_in)? }
        }
        None => function_in(value)?,
    };
    Some(Definition { name: code.text(name), ..function })
}

/// What a `def` and a `lambda` have in common.
fn with_parameters(code: &Code, node: Node, is_method: bool) -> Definition {
    let listed = node.child_by_field_name("parameters").map(children).unwrap_or_default();
    let positional = listed.iter().take_while(|it| !code.text(**it).starts_with('*'));
    let parameters = positional.filter(|it| it.kind() != "positional_separator").map(|&it| {
        let name = code.text(it).split([':', '=', ' ']).next().unwrap_or_default().to_owned();
        let written =
            annotation(code, it, "type").or(documented(code, node, &format!("type {name}")));
        let optional = it.kind().ends_with("default_parameter");
        Parameter { optional, ..Parameter::new(name, written.unwrap_or_default()) }
    });
    let is_rest = |text: String| text.starts_with('*') && text.len() > 1 && !text.starts_with("**");
    Definition {
        span: node.byte_range(),
        receiver: if is_method { Receiver::Object } else { Receiver::Nothing },
        parameters: parameters.skip(is_method.into()).collect(),
        variadic: listed.iter().any(|it| is_rest(code.text(*it))),
        returns_value: true,
        ..Definition::default()
    }
}

fn annotation(code: &Code, node: Node, field: &str) -> Option<String> {
    let text = code.source.get(node.child_by_field_name(field)?.byte_range())?;
    Some(text.replace(['"', '\''], ""))
}

/// What a line such as `:type nums: List[int]` says in a function's docstring.
fn documented(code: &Code, function: Node, key: &str) -> Option<String> {
    let first = *children(function.child_by_field_name("body")?).first()?;
    let (_, rest) = code.source.get(first.byte_range())?.split_once(&format!(":{key}:"))?;
    Some(rest.lines().next()?.trim().to_owned())
}
