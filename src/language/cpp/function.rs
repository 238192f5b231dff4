//! C++: the entry file includes the driver and then the user's file.

use std::fmt::Write;

use crate::language::function::code::{Code, Edit, insertion, pattern};
use crate::language::function::signature::{
    Definition, is_text, rank, result_of, type_first_definitions,
};
use crate::language::function::{Dialect, Driver};
use crate::spec::{Call, Type};

/// Names that `bits/stdc++.h` declares, and that people give to their own globals.
const LIBRARY_NAMES: &str = "any|apply|array|begin|beta|byte|copy|count|data|deque|distance|\
    empty|end|equal|exp|fill|find|fixed|free|function|gamma|gcd|get|hash|identity|index|j0|j1|jn|\
    kill|lcm|left|less|link|list|log|map|max|merge|midpoint|min|minus|move|next|norm|pair|\
    partition|pipe|plus|pow|prev|queue|rank|ratio|read|ref|remove|reverse|right|round|search|set|\
    signal|size|sort|span|stack|swap|tie|time|tuple|unique|visit|write|y0|y1|yn";

pub struct Cpp;

impl Dialect for Cpp {
    fn definitions(&self, code: &Code, name: &str) -> Vec<Definition> {
        let class = pattern(r"\b(?:class|struct)\s+(\w+)\s*(?:final\s*)?(?::[^()]*)?$");
        let namespace = pattern(r#"\bnamespace\b\s*([\w:]*)$|\bextern\s*" *"()$"#);
        let classify = |head: &str| {
            let (found, is_class) = match class.captures(head) {
                Some(found) => (found, true),
                None => (namespace.captures(head)?, false),
            };
            Some((found.get(1).map_or("", |name| name.as_str()).to_owned(), is_class))
        };
        let mut found = type_first_definitions(code, name, classify);
        let label = pattern(r"\b(public|protected|private)\s*:");
        for function in &mut found {
            let start = function.scopes.last().map_or(function.start, |scope| scope.start);
            let access = label.captures_iter(&code.masked[start..function.start]).last();
            function.private = access.is_none_or(|access| &access[1] != "public");
        }
        found
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        // A macro or the user's own header may hold `main`.
        let may_hide_main = pattern(r#"\bmain\b|^include\s*""#);
        code.mentions(r"\bmain\s*\(") || code.directives.iter().any(|d| may_hide_main.is_match(d))
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        let reads = pattern(r"\b(cin|scanf|getchar\w*|gets|stdin|STDIN_FILENO)\b|\bread\s*\(\s*0");
        reads.is_match(&code.masked) || code.directives.iter().any(|line| reads.is_match(line))
    }

    fn driver(&self, code: &Code, file_name: &str, call: &Call, function: &Definition) -> Driver {
        let define = pattern(r"^define\s+(\w+)");
        let macros = code.directives.iter().filter_map(|line| define.captures(line));
        let undefine: String = macros.map(|found| format!("#undef {}\n", &found[1])).collect();
        let (header, using) = supplied(code);
        let entry = format!(
            "{header}#include \"dissent_driver.hpp\"\n{using}#define main dissent_unused_main\n\
             #include \"{file_name}\"\n{undefine}\
             void dissent::Caller::call(dissent::Input& input) {{\n{}}}\n",
            caller(call, function)
        );
        let files = vec![
            ("dissent_main.cpp".into(), entry),
            ("dissent_driver.hpp".into(), include_str!("driver.hpp").into()),
            (file_name.into(), code.edited(edits(code, call, function))),
        ];
        Driver {
            files,
            entry: "dissent_main.cpp".into(),
            as_characters: function.typed_as_characters(call),
        }
    }
}

/// The header and the `using` line that the sites supply. They are withheld from a file that has
/// its own includes, if they would clash with one of its globals.
fn supplied(code: &Code) -> (&'static str, &'static str) {
    const EVERYTHING: &str = "#include <bits/stdc++.h>\n";
    let includes = |text| {
        code.directives.iter().any(|line| line.starts_with("include") && line.contains(text))
    };
    let globals = format!(
        r"(?:[\w,]\s+|[>*&,]\s*)(?:{LIBRARY_NAMES})\s*[\[=;,{{]|\b(?:struct|class)\s+(?:{LIBRARY_NAMES})\b"
    );
    let mut clashes = code.top_level(&globals);
    clashes.retain(|found| !code.head(found.start).contains("using"));
    match (includes("<") && !clashes.is_empty(), includes("bits/stdc++.h")) {
        (true, true) => (EVERYTHING, ""),
        (true, false) => ("", ""),
        // Only GCC's library has that header; elsewhere the driver includes its parts.
        (false, _) if cfg!(target_os = "linux") => (EVERYTHING, "using namespace std;\n"),
        (false, _) => ("#define DISSENT_SUPPLY_HEADERS\n", "using namespace std;\n"),
    }
}

/// Lets the driver into private classes, and names the parameter types beside the function,
/// where the user's aliases and macros mean what they do in its signature.
fn edits(code: &Code, call: &Call, function: &Definition) -> Vec<Edit> {
    let head = code.head(function.start);
    let declared = pattern(r"\b(?:class|typename)\s+(\w+)");
    let mut generic: Vec<_> = declared.captures_iter(head).map(|t| t[1].to_owned()).collect();
    generic.push("auto".into());
    let generic = pattern(&format!(r"\b({})\b", generic.join("|")));
    let types = function.parameters.iter().zip(&call.arguments).map(|(parameter, argument)| {
        if generic.is_match(&parameter.type_text) {
            natural_type(&argument.kind) + "&"
        } else {
            parameter.type_text.clone()
        }
    });
    let types = types.collect::<Vec<_>>().join(", ");

    let mut edits = vec![insertion(
        code.past(&function.body),
        format!(" typedef void dissent_signature({types});"),
    )];
    let classes = function.scopes.iter().filter(|scope| scope.is_class);
    edits.extend(classes.map(|class| insertion(class.start, " friend struct ::dissent::Caller;")));
    // Only the real `main` may go without a return type.
    let untyped = code.top_level(r"\bmain\s*\(").into_iter().map(|found| found.start);
    edits.extend(untyped.filter(|&at| code.head(at).is_empty()).map(|at| insertion(at, "int ")));
    edits
}

fn natural_type(kind: &Type) -> String {
    let scalar = match kind.leaf() {
        Type::String => "std::string",
        Type::Int => "int",
        _ => "long long",
    };
    (0..kind.depth()).fold(scalar.to_owned(), |item, _| format!("std::vector<{item}>"))
}

/// The statements that make one call.
fn caller(call: &Call, function: &Definition) -> String {
    let scope: String = function.path().iter().map(|name| format!("::{name}")).collect();
    let mut text = format!("    using Signature = {scope}::dissent_signature;\n");
    let mut passed = Vec::new();
    for (i, argument) in call.arguments.iter().enumerate() {
        let (rank, is_text, name) = (rank(&argument.kind), is_text(&argument.kind), &argument.name);
        let _ = writeln!(text, "    Value<Signature, {i}> argument{i}{{}};");
        let _ = writeln!(text, "    input.argument<{rank}, {is_text}>(\"{name}\", argument{i});");
        passed.push(format!("static_cast<Parameter<Signature, {i}>&&>(argument{i})"));
    }
    let mut target = format!("{scope}::");
    if function.needs_object {
        let _ = writeln!(text, "    Object<{scope}> object;\n    new (object.address) {scope};");
        target = "object.get()->".into();
    }
    let mut result = format!("{target}{}({})", function.name, passed.join(", "));
    if !function.returns_value {
        let _ = writeln!(text, "    {result};");
        result = "argument0".into();
    }
    let (depth, is_double) = (result_of(call).depth(), call.outputs_doubles());
    text + &format!("    reply<{depth}, {is_double}>({result});\n")
}
