//! JavaScript: the user's file becomes the body of a function that the driver runs.

use std::ops::Range;

use serde_json::json;

use crate::language::function::code::{Code, Edit, erasure, insertion, pattern};
use crate::language::function::signature::{
    Definition, Parameter, Scope, is_text, result_of, scopes_at, type_name,
};
use crate::language::function::{Dialect, Driver};
use crate::spec::Call;

const READS_STDIN: &str = r"\b(stdin|readFileSync|readFile|readSync|createInterface)\b";
/// A function as a value, up to the `(` of its parameters or the `=>` after its only one.
const FUNCTION_VALUE: &str = r"(?:async\s+)?(?:function\b\s*[\w$]*\s*\(|\(|(?<only>[\w$]+)\s*=>)";

pub struct JavaScript;

/// A class, or an object that holds functions.
fn classify(head: &str) -> Option<(String, bool)> {
    let class = pattern(r"(?:([\w$]+)\s*=\s*class|\bclass\s+([\w$]+))(?:\s+[\w$.]+)*$");
    match class.captures(head) {
        Some(found) => Some((found.get(1).or(found.get(2))?.as_str().to_owned(), true)),
        None => Some((pattern(r"([\w$.]+)\s*=$").captures(head)?[1].to_owned(), false)),
    }
}

fn returns_value(code: &Code, body: &Range<usize>) -> bool {
    let opens_function = pattern(r"=>$|\bfunction\b[^{}]*\)$");
    let returns = pattern(r"\breturn\b[ \t]*[^\s;}]");
    returns.find_iter(&code.masked[body.clone()]).any(|found| {
        let around = code.open_at(body.start + found.start());
        let mut nested = around.into_iter().filter(|&open| open >= body.start);
        !nested.any(|open| opens_function.is_match(code.head(open)))
    })
}

fn definition(code: &Code, name: &str, found: &regex::Captures) -> Option<Definition> {
    let whole = found.get(0)?;
    let start = found.name("name")?.start();
    let mut scopes = scopes_at(code, start, classify)?;
    let before = &code.masked[..start];
    let mut needs_object = scopes.last().is_some_and(|scope| scope.is_class)
        && !pattern(r"\bstatic(\s+async)?\s+$").is_match(before);
    if let Some(holder) = pattern(r"([\w$.]+?)(\.prototype)?\.$").captures(before) {
        needs_object = holder.get(2).is_some();
        scopes.push(Scope { name: holder[1].to_owned(), is_class: needs_object, start });
    } else if pattern(r"\bmodule\.exports\s*=\s*function\s+$").is_match(before) {
        scopes.push(Scope { name: "{ [name]: module.exports }".into(), is_class: false, start });
    }

    let (list, after) = match found.name("only") {
        Some(only) => (only.range(), only.end()),
        None => (code.inside(whole.end() - 1), code.past(&code.inside(whole.end() - 1))),
    };
    let opening = pattern(r"^\s*(?:(?:=>)?\s*\{|=>)").find(&code.masked[after..])?;
    let has_block = opening.as_str().ends_with('{');
    let body = if has_block { code.inside(after + opening.end() - 1) } else { after..after };
    let (rest, named): (Vec<_>, Vec<_>) =
        code.parameters(list).into_iter().partition(|text| text.starts_with("..."));
    Some(Definition {
        name: name.to_owned(),
        start,
        scopes,
        parameters: named.iter().map(|text| Parameter::name_first(text)).collect(),
        variadic: !rest.is_empty(),
        needs_object,
        private: false,
        returns_value: !has_block || returns_value(code, &body),
        body,
    })
}

/// The top-level statements. One ends at a semicolon, or at a line end that nothing continues.
fn statements(code: &Code) -> Vec<Range<usize>> {
    let unfinished = pattern(r"(?:[-+*%=&|^<>?:,.]|\b(?:else|do|new|const|let|var))$");
    let continues = pattern(r"^\s*(?:[-+*/%=&|^<>?:,.(\[{`]|(?:else|catch|finally)\b)");
    let awaits_body = pattern(r"(?s)^(?:if|for|while)\b.*\)$");
    let (mut found, mut start, mut at) = (Vec::new(), 0, 0);
    while at < code.masked.len() {
        let byte = code.masked.as_bytes()[at];
        at = if b"([{".contains(&byte) { code.past(&code.inside(at)) } else { at + 1 };
        if at < code.masked.len() && !b";\n".contains(&byte) {
            continue;
        }
        let (text, rest) = (code.masked[start..at].trim(), &code.masked[at..]);
        let in_template = text.matches('`').count() % 2 == 1;
        let open = (unfinished.is_match(text) && !text.ends_with("++") && !text.ends_with("--"))
            || awaits_body.is_match(text)
            || in_template;
        let do_while = text.starts_with("do") && rest.trim_start().starts_with("while");
        let goes_on = match byte {
            b';' => rest.trim_start().starts_with("else"),
            _ => open || continues.is_match(rest),
        };
        if rest.is_empty() || !(goes_on || do_while) {
            let first = at - code.masked[start..at].trim_start().len();
            found.extend((!text.is_empty()).then_some(first..first + text.len()));
            start = at;
        }
    }
    found
}

fn only_defines(statement: &str) -> bool {
    let function = r"(?:async\s+)?(?:function\b|class\b|(?:\([^)]*\)|[\w$]+)\s*=>)";
    let definition = format!(r#"^(?:["']|(?:import|export)\b|(?:[\w$.\s]+=\s*)?{function})"#);
    pattern(&definition).is_match(statement)
}

/// Lets the statements that depend on standard input fail one by one, so that the definitions
/// between them are still made.
fn guards(code: &Code) -> Vec<Edit> {
    let reads = pattern(READS_STDIN);
    let from_reading = statements(code).into_iter();
    let from_reading =
        from_reading.skip_while(|range| !reads.is_match(&code.masked[range.clone()]));
    let mut edits = Vec::new();
    for range in from_reading.filter(|range| !only_defines(&code.masked[range.clone()])) {
        // A `const` would be confined to the `try` block.
        let keyword = pattern(r"^(const|let)\b").find(&code.masked[range.clone()]);
        let (length, opening) = keyword.map_or((0, "try { "), |word| (word.len(), "try { var"));
        edits.push((range.start..range.start + length, opening.to_owned()));
        edits.push(insertion(range.end, " } catch (error) { dissent.forgive(error); }"));
    }
    edits
}

/// Turns the simple forms of `import` and `export` into what a function body may hold.
fn module_syntax(code: &Code) -> Vec<Edit> {
    let exports = code.top_level(r"\bexport\s+(default\b|\{[^}]*\})?");
    let mut edits: Vec<_> = exports.into_iter().map(erasure).collect();
    let import = pattern(r#"\bimport\s+(?:\*\s*as\s+)?([\w$]+|\{[^}]*\})\s*from\s*(["'] *["'])"#);
    for found in import.captures_iter(&code.masked) {
        let (Some(whole), Some(module)) = (found.get(0), found.get(2)) else { continue };
        let names = found[1].replace(" as ", ": ").replace('\n', " ");
        let module = &code.source[module.range()];
        edits.push((whole.range(), format!("const {names} = require({module});")));
    }
    edits
}

/// The type that the comment above the function gives a parameter, as in `{character[][]}`.
fn declared_type<'a>(code: &Code<'a>, function: &Definition, index: usize) -> Option<&'a str> {
    let name = regex::escape(&function.parameters.get(index)?.name);
    let declared = pattern(&format!(r"@param\s*\{{([^}}]*)\}}\s*{name}\b"));
    Some(declared.captures_iter(&code.source[..function.start]).last()?.get(1)?.as_str())
}

impl Dialect for JavaScript {
    fn definitions(&self, code: &Code, name: &str) -> Vec<Definition> {
        let escaped = regex::escape(name);
        let forms = pattern(&format!(r"\b(?<name>{escaped})\s*(?:\(|[=:]\s*{FUNCTION_VALUE})"));
        let found = forms.captures_iter(&code.masked).filter_map(|f| definition(code, name, &f));
        let mut found: Vec<_> = found.collect();
        // A later definition replaces an earlier one.
        found.reverse();
        found
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        let (defining, acting): (Vec<_>, Vec<_>) =
            statements(code).into_iter().partition(|r| only_defines(&code.masked[r.clone()]));
        // The user's own module may do the reading and printing.
        let may_print = defining.is_empty() || code.mentions(r"\b(console|stdout|writeSync)\b");
        self.reads_stdin(code) || (!acting.is_empty() && may_print)
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        code.mentions(READS_STDIN)
    }

    fn driver(&self, code: &Code, file_name: &str, call: &Call, function: &Definition) -> Driver {
        let declared_depth = |index| {
            declared_type(code, function, index).map(|text| text.matches(['[', '<']).count())
        };
        let as_characters = function.wanted_as_characters(code, call, declared_depth);
        let arguments = call.arguments.iter().enumerate().map(|(index, argument)| {
            let (kind, declared) = (&argument.kind, declared_type(code, function, index));
            let item = match as_characters[index] {
                true => "characters",
                false if is_text(kind) => "string",
                false if declared.is_some_and(|t| t.to_lowercase().contains("bigint")) => "bigint",
                false => "number",
            };
            json!({ "name": argument.name, "item": item, "depth": kind.depth() })
        });
        let settings = json!({
            "name": function.name,
            "parameters": arguments.collect::<Vec<_>>(),
            "result": type_name(result_of(call)),
            "inPlace": !function.returns_value,
        });
        let entry = format!(
            "require(\"./dissent_driver.js\")(require({}), {settings});\n",
            json!(format!("./{file_name}"))
        );

        let owner = match function.path().join(".") {
            path if path.is_empty() => format!("{{ {} }}", function.name),
            path if function.needs_object => format!("new {path}()"),
            path => path,
        };
        let directive = code.masked.len() - code.masked.trim_start().len();
        let is_strict = pattern(r#"^["']use strict["']"#).is_match(&code.source[directive..]);
        let mut edits = vec![insertion(
            0,
            format!(
                "module.exports = (dissent, require, process, module, exports) => function () {{ \
                 {}dissent.owner = (name) => ({owner}); {}",
                if is_strict { "'use strict'; " } else { "" },
                if code.source.starts_with("#!") { "//" } else { "" },
            ),
        )];
        edits.extend(module_syntax(code).into_iter().chain(guards(code)));
        let files = vec![
            ("dissent_main.js".into(), entry),
            ("dissent_driver.js".into(), include_str!("driver.js").into()),
            (file_name.into(), code.edited(edits) + "\n};\n"),
        ];
        Driver { files, entry: "dissent_main.js".into(), as_characters }
    }
}
