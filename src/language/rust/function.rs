//! Rust: the entry file includes the user's file at the crate's root, and types are inferred.

use std::fmt::Write;
use std::ops::Range;

use crate::language::function::code::{Code, erasure, insertion, pattern};
use crate::language::function::signature::{
    Definition, Parameter, is_text, rank, result_of, scopes_at,
};
use crate::language::function::{Dialect, Driver};
use crate::spec::{Call, Type};

pub struct Rust;

impl Dialect for Rust {
    fn definitions(&self, code: &Code, name: &str) -> Vec<Definition> {
        let block = pattern(r"(?:^|\]\s*)impl\b\s*(?:[^()]*\bfor\s+)?(?:\w+::)*(\w+)$");
        let module = pattern(r"\bmod\s+(\w+)$");
        let classify = |head: &str| match block.captures(head) {
            Some(found) => Some((found[1].to_owned(), true)),
            None if head.contains("cfg(test)") => None,
            None => Some((module.captures(head)?[1].to_owned(), false)),
        };
        let definition = |found: Range<usize>| {
            let list = code.inside(found.end - 1);
            let (tail, body) = code.tail(code.past(&list));
            let mut parameters: Vec<_> =
                code.parameters(list).iter().map(|text| Parameter::name_first(text)).collect();
            let needs_object = parameters
                .first()
                .is_some_and(|first| first.name.rsplit([' ', '&']).next() == Some("self"));
            parameters.drain(..usize::from(needs_object));
            Some(Definition {
                name: name.to_owned(),
                start: found.start,
                scopes: scopes_at(code, found.start, classify)?,
                parameters,
                needs_object,
                returns_value: pattern(r"^\s*->\s*(\(\s*[^\s)]|[^\s(])")
                    .is_match(&code.masked[tail]),
                body: body?,
                ..Definition::default()
            })
        };
        let signature = format!(r"\bfn\s+{}\s*(<[^(]*>\s*)?\(", regex::escape(name));
        code.matches(&signature).into_iter().filter_map(definition).collect()
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        code.mentions(r"\bfn\s+main\b|\bmain!")
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        code.mentions(r"\b(stdin|from_raw_fd)\b|\binput!")
    }

    fn driver(&self, code: &Code, file_name: &str, call: &Call, function: &Definition) -> Driver {
        // An included file may have no inner attributes or comments, so they move or become plain.
        let mut entry = String::new();
        let mut edits = Vec::new();
        for found in code.top_level(r"#!\[") {
            let attribute = found.start..code.past(&code.inside(found.end - 1));
            if !pattern(r"^#!\[\s*(deny|forbid|warn)").is_match(&code.masked[attribute.clone()]) {
                let _ = writeln!(entry, "{}", &code.source[attribute.clone()]);
            }
            edits.push(erasure(attribute));
        }
        for comment in pattern(r"(?m)^[ \t]*/[/*]!").find_iter(code.source) {
            let is_header = code.masked[..comment.end()]
                .lines()
                .all(|line| line.trim().is_empty() || line.starts_with("#!["));
            edits.extend(is_header.then(|| erasure(comment.end() - 1..comment.end())));
        }
        let mains = code.top_level(r"\bfn\s+main\b").into_iter();
        edits.extend(mains.map(|main| insertion(main.end, "_unused_by_dissent")));
        let imports = code.top_level(r"(\bpub\s+)?\buse\s+(crate|super)::(Solution|\*)\s*;");
        edits.extend(imports.into_iter().map(erasure));
        let in_module = function.scopes.iter().any(|scope| !scope.is_class);
        if in_module && !code.head(function.start).contains("pub") {
            edits.push(insertion(function.start, "pub "));
        }

        entry.push_str("#![allow(warnings)]\nmod dissent_driver;\n");
        // Named imports win over these, but another glob might be ambiguous with them.
        let harmless = pattern(r"^use\s+(super::\*|crate::\*|std::(cmp|collections|io)::)");
        let globs = code.top_level(r"\buse\s[^;]*\*");
        if globs.into_iter().all(|glob| harmless.is_match(&code.masked[glob])) {
            entry.push_str("use std::{cmp::*, collections::*};\n");
        }
        if let Some(class) = function.class().filter(|class| !declares(code, class)) {
            let _ = writeln!(entry, "#[derive(Default)]\npub struct {class};");
        }
        let _ = writeln!(
            entry,
            "include!({file_name:?});\nfn main() {{\n    dissent_driver::serve(|dissent_input| {{\n{}    }});\n}}",
            caller(code, call, function)
        );
        let files = vec![
            ("dissent_main.rs".into(), entry),
            ("dissent_driver.rs".into(), include_str!("driver.rs").into()),
            (file_name.into(), code.edited(edits)),
        ];
        Driver {
            files,
            entry: "dissent_main.rs".into(),
            as_characters: function.typed_as_characters(call),
        }
    }
}

fn declares(code: &Code, class: &str) -> bool {
    code.mentions(&format!(r"\b(struct|enum|type)\s+{class}\b"))
}

/// The statements that make one call.
fn caller(code: &Code, call: &Call, function: &Definition) -> String {
    let signature = &code.masked[function.start..function.body.start];
    let generics = signature.split('(').next().and_then(|name| name.split_once('<'));
    let generics = generics.map_or("", |(_, list)| list);
    let names = pattern(r"(?:^|,)\s*([A-Z]\w*)");
    let mut generic: Vec<_> = names.captures_iter(generics).map(|t| t[1].to_owned()).collect();
    generic.push("impl".into());
    let generic = pattern(&format!(r"\b({})\b", generic.join("|")));

    let mut text = String::new();
    let mut passed = Vec::new();
    for (i, (argument, parameter)) in call.arguments.iter().zip(&function.parameters).enumerate() {
        let (kind, declared) = (&argument.kind, &parameter.type_text);
        let is_generic = generic.is_match(declared);
        let is_result = i == 0 && !function.returns_value;
        let lent = is_result || (is_generic && declared.starts_with('&'));
        let owned = if is_generic {
            natural_type(kind)
        } else if lent && pattern(r"mut ?\[([^;]*|.*\])\]$").is_match(declared) {
            "Vec<_>".into()
        } else {
            "_".into()
        };
        let (name, rank, is_text) = (&argument.name, rank(kind), is_text(kind));
        let _ = writeln!(
            text,
            "        let mut dissent_{i}: {owned} = dissent_input.argument({name:?}, {rank}, {is_text});"
        );
        passed.push(format!("{}dissent_{i}", if lent { "&mut " } else { "" }));
    }
    let path = function.path().join("::");
    let target = match function.class() {
        Some(class) if function.needs_object => {
            let object = if has_new(code, class) {
                "::new()"
            } else if code.mentions(&format!(r"\bstruct\s+{class}\s*(;|\{{\s*\}})")) {
                " {}"
            } else {
                "::default()"
            };
            format!("::std::boxed::Box::new({path}{object}).")
        }
        _ if path.is_empty() => String::new(),
        _ => path + "::",
    };
    let mut result = format!("{target}{}({})", function.name, passed.join(", "));
    if !function.returns_value {
        let _ = writeln!(text, "        {result};");
        result = "dissent_0".into();
    }
    let (depth, is_double) = (result_of(call).depth(), call.outputs_doubles());
    text + &format!("        dissent_driver::frame(&{result}, {depth}, {is_double})\n")
}

fn has_new(code: &Code, class: &str) -> bool {
    let constructors = Rust.definitions(code, "new");
    constructors.iter().any(|new| new.class() == Some(class) && new.parameters.is_empty())
}

fn natural_type(kind: &Type) -> String {
    let scalar = if is_text(kind) { "String" } else { "i64" };
    (0..kind.depth()).fold(scalar.to_owned(), |item, _| format!("Vec<{item}>"))
}
