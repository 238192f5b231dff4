//! Java: the driver has a package of its own and reaches the function by reflection.

use std::path::Path;

use tree_sitter::Node;

use crate::language::function::code::{
    Code, Edit, ancestors, children, descendants, erasure, insertion,
};
use crate::language::function::{
    Definition, Dialect, Driver, Enclosure, Heir, Parameter, Plan, Receiver, Step, argument_word,
    each_field, field_texts, scopes_of,
};
use crate::spec::NodeClass;
use crate::text::pattern;

/// A class of the user's, or one that is imported by name, wins over these.
const IMPORTS: &str = "import java.io.*; import java.math.*; import java.util.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.util.function.*; import java.util.regex.*; import java.util.stream.*; ";
const CLASSES: [&str; 5] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];
const DRIVER: [(&str, &str); 4] = [
    ("DissentDriver.java", include_str!("driver/DissentDriver.java")),
    ("DissentDriverInput.java", include_str!("driver/DissentDriverInput.java")),
    ("DissentDriverOutput.java", include_str!("driver/DissentDriverOutput.java")),
    ("DissentDriverTable.java", include_str!("driver/DissentDriverTable.java")),
];

pub struct JavaDialect;

/// A standard-input program under its own file name, whatever its classes are called.
/// `None` if it has no `main`.
pub fn java_program(source: &str, file_name: &str) -> Option<Driver> {
    let code = JavaDialect.parse(source, Path::new(file_name));
    let stem = file_name.strip_suffix(".java").unwrap_or(file_name);
    let is_public = |main: &Definition| {
        let classes = ancestors(code.node_at(&main.span)).filter(|it| CLASSES.contains(&it.kind()));
        classes.last().is_some_and(|outermost| modifier(outermost, "public").is_some())
    };
    let main = mains(&code).min_by_key(|main| {
        let is_usual = [Some("Main"), Some(stem)].contains(&main.class());
        let lacks = [main.needs_object(), main.parameters.is_empty(), !is_public(main), !is_usual];
        (lacks, main.scopes.len())
    })?;
    // A `main` outside any class belongs to a class that is named after the file.
    let entry = binary_name(&code, &main, stem);
    let files = vec![(file_name.into(), code.edited(unpublish(&code)))];
    Some(Driver { files, entry, ..Driver::default() })
}

impl Dialect for JavaDialect {
    fn parse<'a>(&self, source: &'a str, path: &'a Path) -> Code<'a> {
        Code::parse(tree_sitter_java::LANGUAGE, source, path)
    }

    fn definitions(&self, code: &Code) -> Vec<Definition> {
        let nodes = code.find(&["method_declaration", "constructor_declaration"]).into_iter();
        nodes.filter_map(|node| definition(code, node)).collect()
    }

    fn heirs(&self, code: &Code) -> Vec<Heir> {
        let heirs_at = |clause: Node| {
            let class = clause.parent()?;
            let scopes = scopes_of(class, |outer| enclosure(code, outer))?;
            let bases = descendants(clause, &["type_arguments"]).into_iter();
            let bases = bases.filter(|base| base.kind() == "type_identifier");
            let of = |base| Heir::new(scopes.clone(), code.field(class, "name"), &code.text(base));
            Some(bases.map(of).collect::<Vec<_>>())
        };
        let clauses = code.find(&["superclass", "super_interfaces", "extends_interfaces"]);
        clauses.into_iter().filter_map(heirs_at).flatten().collect()
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        mains(code).next().is_some()
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        code.mentions(r"\b(System|FileDescriptor)\s*\.\s*in\b|\bIO\.readln\b")
    }

    fn may_use_own_files(&self, code: &Code) -> bool {
        let names = code.matches(r"\b[A-Z]\w*").into_iter().map(|name| &code.masked[name]);
        let mut files = names.map(|name| code.path.with_file_name(format!("{name}.java")));
        files.any(|file| file != code.path && file.is_file())
    }

    fn driver(&self, code: &Code, plan: &Plan) -> Driver {
        let function = &plan.entry.function;
        let mut files = Vec::from(DRIVER.map(|(name, text)| (name.to_owned(), text.to_owned())));
        let mut edits = [unpublish(code), without_tests(code)].concat();
        let imports_at = package(code).map_or(0, |(_, end)| end);
        edits.push(insertion(imports_at, IMPORTS));
        if code.mentions(r"\b(ListNode|TreeNode|Pair)\b") {
            files.push(("DissentSite.java".into(), include_str!("driver/DissentSite.java").into()));
            edits.push(insertion(imports_at, "import dissent.DissentSite.*; "));
            // LeetCode's `Pair` is that of JavaFX, which the JDK lacks.
            edits.extend(code.matches(r"\bimport\s+javafx\.util\.\S+;").into_iter().map(erasure));
        }
        let mut ending = String::new();
        if function.class().is_none() {
            let start =
                code.find(&["import_declaration"]).last().map_or(imports_at, Node::end_byte);
            edits.push(insertion(start, "class DissentSolution { "));
            ending += "\n}\n";
        }
        let has_own_node = code.mentions(r"\bclass\s+Node\b|\bimport\s[\w.]+\.Node;")
            || code.path.with_file_name("Node.java").is_file();
        ending.extend(plan.node_class().filter(|_| !has_own_node).map(node_definition));
        let entry = format!(
            "package dissent;\n\nclass DissentMain {{\n    \
             public static void main(String[] args) throws Throwable {{\n        \
             DissentDriver.serve(DissentMain.class, {:?}, {}, {});\n    }}\n}}\n",
            binary_name(code, function, "DissentSolution"),
            code.mentions(r"\bclose\b|\btry\s*\(") || self.may_use_own_files(code),
            plan.steps()
                .map(|step| format!("\"{}\"", described(step)))
                .collect::<Vec<_>>()
                .join(", "),
        );
        files.push(("DissentMain.java".into(), entry));
        files.push((code.file_name().into(), code.edited(edits) + &ending));
        Driver::new(plan, "dissent.DissentMain", files)
    }
}

/// LeetCode's `Node`, with a constructor for each number of its fields.
fn node_definition(class: NodeClass) -> String {
    let declared = field_texts(class, ["int $", "boolean $", "Node $", "java.util.List<Node> $"]);
    let kept = field_texts(class, ["this.$ = $;"; 4]);
    let constructors = (0..=kept.len()).map(|count| {
        format!("public Node({}) {{ {} }} ", declared[..count].join(", "), kept[..count].join(" "))
    });
    let list = "public java.util.List<Node> $ = new java.util.ArrayList<>();";
    let fields =
        each_field(class, " ", ["public int $;", "public boolean $;", "public Node $;", list]);
    format!("\nclass Node {{ {fields} {}}}\n", constructors.collect::<String>())
}

fn enclosure(code: &Code, node: Node) -> Enclosure {
    match node.kind() {
        kind if CLASSES.contains(&kind) => Enclosure::Class(code.field(node, "name")),
        "class_body" | "interface_body" | "enum_body" | "enum_body_declarations" => {
            Enclosure::Transparent
        }
        _ => Enclosure::Closed,
    }
}

fn modifier<'t>(declaration: Node<'t>, keyword: &str) -> Option<Node<'t>> {
    let modifiers = declaration.named_child(0).filter(|first| first.kind() == "modifiers")?;
    modifiers.children(&mut modifiers.walk()).find(|modifier| modifier.kind() == keyword)
}

fn definition(code: &Code, node: Node) -> Option<Definition> {
    node.child_by_field_name("body")?;
    let parameters = children(node.child_by_field_name("parameters")?).into_iter().map(|it| {
        if it.kind() == "spread_parameter" {
            let mut parts = children(it).into_iter().rev().map(|part| code.text(part));
            let name = parts.next().unwrap_or_default();
            return Parameter::new(name, parts.next().unwrap_or_default() + "[]");
        }
        Parameter::new(
            code.field(it, "name"),
            code.field(it, "type") + &code.field(it, "dimensions"),
        )
    });
    let scopes = scopes_of(node, |outer| enclosure(code, outer))?;
    let result_text = code.field(node, "type") + &code.field(node, "dimensions");
    let receiver = match modifier(node, "static") {
        _ if node.kind() == "constructor_declaration" => Receiver::NewObject,
        None if !scopes.is_empty() => Receiver::Object,
        _ => Receiver::Nothing,
    };
    Some(Definition {
        name: code.field(node, "name"),
        span: node.byte_range(),
        scopes,
        receiver,
        parameters: parameters.collect(),
        private: modifier(node, "private").is_some(),
        returns_value: !matches!(&*result_text, "void" | ""),
        result_text,
        ..Definition::default()
    })
}

fn mains(code: &Code) -> impl Iterator<Item = Definition> {
    let named = JavaDialect.definitions(code).into_iter().filter(|method| method.name == "main");
    named.filter(|main| match &main.parameters[..] {
        [] => true,
        [only] => only.type_text.contains("String"),
        _ => false,
    })
}

/// Only a public class must be in a file of its own name.
fn unpublish(code: &Code) -> Vec<Edit> {
    let classes = children(code.root()).into_iter().filter(|it| CLASSES.contains(&it.kind()));
    classes
        .filter_map(|class| modifier(class, "public"))
        .map(|it| erasure(it.byte_range()))
        .collect()
}

/// Takes out JUnit and TestNG tests, whose libraries are not here: imports and annotated methods.
fn without_tests(code: &Code) -> Vec<Edit> {
    let import = pattern(r"^import (static )?(org\.)?(junit|testng|hamcrest)\.");
    let annotation = pattern(r"@(org\.[\w.]+\.)?(\w*Test|Before\w*|After\w*)\b");
    let is_test = |node: &Node| match node.kind() {
        "import_declaration" => import.is_match(&code.text(*node)),
        _ => {
            node.named_child(0).is_some_and(|modifiers| annotation.is_match(&code.text(modifiers)))
        }
    };
    let nodes = code.find(&["import_declaration", "method_declaration"]).into_iter();
    nodes.filter(is_test).map(|node| (node.byte_range(), String::new())).collect()
}

/// The name of the package, and where its declaration ends.
fn package(code: &Code) -> Option<(String, usize)> {
    let declaration = *code.find(&["package_declaration"]).first()?;
    Some((code.text(children(declaration).pop()?).replace(' ', ""), declaration.end_byte()))
}

fn binary_name(code: &Code, method: &Definition, outside_any_class: &str) -> String {
    let prefix = package(code).map_or(String::new(), |(name, _)| name + ".");
    match method.class() {
        Some(_) => prefix + &method.path().join("$"),
        None => prefix + outside_any_class,
    }
}

/// A step in the form that `DissentDriver.Step` reads.
fn described(step: &Step) -> String {
    let erased: Vec<_> = step.function.parameters.iter().map(|it| erased(&it.type_text)).collect();
    let arguments = step.arguments.iter().map(|argument| match argument.has_cycle {
        true => format!("cyclic {}", argument.name),
        false => format!("{} {}", argument_word(argument), argument.name),
    });
    let fields = [
        step.function.name.clone(),
        erased.join(","),
        arguments.collect::<Vec<_>>().join(","),
        step.printed.word(),
        step.printed.changed().map_or("-1".into(), |place| place.to_string()),
    ];
    fields.join(";")
}

/// A parameter's type as `Class.getSimpleName` gives it.
fn erased(type_text: &str) -> String {
    let plain = pattern(r"@\w+(\([^)]*\))?|<.*>|\s").replace_all(type_text, "");
    plain.rsplit('.').next().unwrap_or_default().to_owned()
}
