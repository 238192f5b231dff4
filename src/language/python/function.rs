//! Python: the driver loads the user's file, unchanged, as a module.

use std::ops::Range;

use serde_json::json;

use crate::language::function::code::{Code, pattern};
use crate::language::function::signature::{
    Definition, Parameter, Scope, is_text, result_of, type_name,
};
use crate::language::function::{Dialect, Driver};
use crate::spec::Call;

pub struct Python;

/// A line of code, with the lines that continue it.
struct Statement<'a> {
    start: usize,
    indent: usize,
    text: &'a str,
}

fn statements<'a>(code: &'a Code) -> Vec<Statement<'a>> {
    let mut found = Vec::new();
    let (mut start, mut end, mut depth) = (0, 0, 0);
    for line in code.masked.split_inclusive('\n') {
        end += line.len();
        depth += line.matches(['(', '[', '{']).count();
        depth = depth.saturating_sub(line.matches([')', ']', '}']).count());
        let whole = &code.masked[start..end];
        // Masking leaves a string just its first and last quote.
        let in_string = whole.matches(['"', '\'']).count() % 2 == 1;
        if end == code.masked.len() || !(depth > 0 || in_string || line.trim_end().ends_with('\\'))
        {
            let indent = whole.len() - whole.trim_start().len();
            if indent < whole.len() {
                found.push(Statement { start: start + indent, indent, text: whole.trim() });
            }
            start = end;
        }
    }
    found
}

/// The statements that are indented under the first one.
fn block<'a, 'b>(statements: &'a [Statement<'b>]) -> &'a [Statement<'b>] {
    let inner = statements[1..].iter().take_while(|inner| inner.indent > statements[0].indent);
    &statements[1..=inner.count()]
}

/// Whether the function that `statements` begin with returns a value, leaving nested ones aside.
fn returns_value(statements: &[Statement]) -> bool {
    let returns = pattern(r"\breturn\b\s*([^\s;].*)?|\byield\b()");
    let nested = pattern(r"^(async\s+)?(def|class)\b");
    let has_value = |statement: &Statement| {
        returns.captures_iter(statement.text).any(|found| {
            found.get(1).or(found.get(2)).is_some_and(|value| value.as_str().trim() != "None")
        })
    };
    let mut body = block(statements);
    while let [first, ..] = body {
        if nested.is_match(first.text) {
            body = &body[block(body).len()..];
        } else if has_value(first) {
            return true;
        }
        body = &body[1..];
    }
    has_value(&statements[0])
}

/// The classes around the last statement, or `None` if it is in any other kind of block.
fn classes_around(statements: &[Statement]) -> Option<Vec<Scope>> {
    let class = pattern(r"^class\s+(\w+)");
    let mut indent = statements.last()?.indent;
    let mut scopes = Vec::new();
    for outer in statements.iter().rev() {
        if outer.indent < indent {
            indent = outer.indent;
            let name = class.captures(outer.text)?[1].to_owned();
            scopes.insert(0, Scope { name, is_class: true, start: outer.start });
        }
    }
    Some(scopes)
}

fn definition(code: &Code, all: &[Statement], index: usize, name: &str) -> Option<Definition> {
    let statement = &all[index];
    let escaped = regex::escape(name);
    let header = format!(r"^(?:def\s+{escaped}\s*(\()|{escaped}\s*=\s*lambda\b([^:]*):)");
    let found = pattern(&header).captures(statement.text)?;
    let shifted = |range: Range<usize>| statement.start + range.start..statement.start + range.end;
    let list = match found.get(1) {
        Some(open) => code.inside(statement.start + open.start()),
        None => shifted(found.get(2)?.range()),
    };
    let annotated = code.masked[code.past(&list)..].trim_start().strip_prefix("->");
    let is_void = annotated.is_some_and(|result| result.trim_start().starts_with("None"));

    let listed = code.parameters(list);
    let positional = listed.iter().take_while(|text| !text.starts_with('*'));
    let mut parameters: Vec<_> =
        positional.filter(|text| *text != "/").map(|text| Parameter::name_first(text)).collect();
    let scopes = classes_around(&all[..=index])?;
    let mut decorators = all[..index].iter().rev().take_while(|line| line.text.starts_with('@'));
    let needs_object = !scopes.is_empty() && !decorators.any(|line| line.text == "@staticmethod");
    parameters.drain(..usize::from(needs_object).min(parameters.len()));
    let last = block(&all[index..]).last().unwrap_or(statement);
    Some(Definition {
        name: name.to_owned(),
        start: statement.start,
        scopes,
        parameters,
        variadic: listed.iter().any(|text| pattern(r"^\*\w").is_match(text)),
        needs_object,
        private: false,
        returns_value: found.get(1).is_none() || (!is_void && returns_value(&all[index..])),
        body: statement.start..last.start + last.text.len(),
    })
}

/// How many lists deep an annotation, or a docstring's `:type name:`, says that the strings are.
fn declared_depth(code: &Code, function: &Definition, index: usize) -> Option<usize> {
    let parameter = function.parameters.get(index)?;
    let name = regex::escape(&parameter.name);
    let declared = pattern(&format!(r#"(?:[(,]|:type)\s*{name}\s*:\s*["']?((?:[\w.]+\[)*)str\b"#));
    Some(declared.captures(&code.source[function.body.clone()])?[1].matches('[').count())
}

impl Dialect for Python {
    fn definitions(&self, code: &Code, name: &str) -> Vec<Definition> {
        let all = statements(code);
        let naming = (0..all.len()).rev().filter(|&index| all[index].text.contains(name));
        let mut found: Vec<Definition> = Vec::new();
        for function in naming.filter_map(|index| definition(code, &all, index, name)) {
            // A later definition replaces an earlier one.
            if found.iter().all(|later| later.path() != function.path()) {
                found.push(function);
            }
        }
        found
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        let inert = pattern(r#"^((def|class|import|from)\b|[@"'])"#);
        let acts = statements(code).iter().any(|s| s.indent == 0 && !inert.is_match(s.text));
        // The user's own module may do the reading and printing.
        let only_defines =
            code.mentions(r"(?m)^(def|class)\b") && !code.mentions(r"\b(print|stdout)\b");
        self.reads_stdin(code) || (acts && !only_defines)
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        code.mentions(r"\b(input\s*\(|stdin\b|fileinput\b|(open|read)\s*\(\s*0)")
            || code.source.contains("/dev/stdin")
    }

    fn driver(&self, code: &Code, file_name: &str, call: &Call, function: &Definition) -> Driver {
        let as_characters = function
            .wanted_as_characters(code, call, |index| declared_depth(code, function, index));
        let arguments = call.arguments.iter().enumerate().map(|(index, argument)| {
            let kind = &argument.kind;
            let item = match as_characters[index] {
                true => "characters",
                false if is_text(kind) => "string",
                false => "integer",
            };
            format!("({item:?}, {})", kind.depth())
        });
        // The user's file may be named like a standard module, so its folder is searched last.
        let entry = format!(
            "import sys\nsys.path.append(sys.path.pop(0))\nfrom dissent_driver import serve\n\
             serve({}, {}, [{}], {:?}, in_place={})\n",
            json!(file_name),
            json!([function.path(), vec![&function.name]].concat()),
            arguments.collect::<Vec<_>>().join(", "),
            type_name(result_of(call)),
            if function.returns_value { "False" } else { "True" },
        );
        let files = vec![
            ("dissent_main.py".into(), entry),
            ("dissent_driver.py".into(), include_str!("dissent_driver.py").into()),
            (file_name.into(), code.source.into()),
        ];
        Driver { files, entry: "dissent_main.py".into(), as_characters }
    }
}
