//! The C++ statements that make one call.

use crate::language::function::{Plan, Printed, Receiver, Step, rank};
use crate::spec::Type;

pub fn qualified(path: &[&str]) -> String {
    path.iter().map(|name| format!("::{name}")).collect()
}

/// `signatures` has, for each step, the name of a function type with its parameters.
pub fn statements(plan: &Plan, signatures: &[String]) -> String {
    let entry = step(&plan.entry, &signatures[0], false);
    if !plan.is_class() {
        return entry;
    }
    let cases = plan.operations.iter().zip(&signatures[1..]).enumerate();
    let cases = cases.map(|(index, (operation, signature))| {
        format!("case {index}: {{\n{}break;\n}}\n", step(operation, signature, true))
    });
    format!(
        "frame += '[';\n{entry}for (auto left = input.number(); left > 0; --left) {{\n\
         frame += ',';\nswitch (input.number()) {{\n{}}}\n}}\nframe += ']';\n",
        cases.collect::<String>()
    )
}

fn step(step: &Step, signature: &str, has_object: bool) -> String {
    let (function, mut text, mut passed) = (&step.function, String::new(), Vec::new());
    for (i, argument) in step.arguments.iter().enumerate() {
        let leaf = match argument.kind.leaf() {
            _ if argument.is_reference => "node",
            Type::Node(_) => "table",
            Type::String => "text",
            Type::Double => "real",
            Type::Linked if argument.has_cycle => "cyclic",
            Type::Linked => "linked",
            Type::Binary => "binary",
            _ => "integer",
        };
        let (rank, name) = (rank(&argument.kind), &argument.name);
        text += &format!("Value<{signature}, {i}> argument{i}{{}};\n");
        text += &format!("input.argument<{rank}, Leaf::{leaf}>(\"{name}\", argument{i});\n");
        passed.push(format!("static_cast<Parameter<{signature}, {i}>&&>(argument{i})"));
    }
    let (scope, name, passed) = (qualified(&function.path()), &function.name, passed.join(", "));
    let new_object = format!("Object<{scope}> object;\nnew (object.address) {scope}");
    let call = match function.receiver {
        // Empty parentheses would write to every page of the object.
        Receiver::NewObject if passed.is_empty() => new_object,
        Receiver::NewObject => format!("{new_object}({passed})"),
        Receiver::Object => {
            text += &if has_object { String::new() } else { new_object + ";\n" };
            format!("object.get()->{name}({passed})")
        }
        Receiver::Nothing => format!("{scope}::{name}({passed})"),
    };
    text + &match step.printed {
        Printed::Null => format!("{call};\nframe += \"null\";\n"),
        Printed::Result(kind) => put(kind, &call),
        Printed::Argument(place, kind) => {
            format!("{call};\n{}", put(kind, &format!("argument{place}")))
        }
        Printed::Prefix(place, kind) => format!(
            "frame += \"@prefix \";\n{}frame += ' ';\n{}",
            put(&Type::Long, &call),
            put(kind, &format!("argument{place}"))
        ),
    }
}

fn put(kind: &Type, value: &str) -> String {
    match kind {
        Type::NodeValue => format!("put_value(frame, {value});\n"),
        Type::Node(class) => {
            format!("put_table(frame, \"{kind}\", {}, {value});\n", class.is_copied())
        }
        _ => format!("put<{}, {}>(frame, {value});\n", kind.depth(), *kind.leaf() == Type::Double),
    }
}
