//! The part of a C or C++ source that the compiler sees, as far as can be told without running it.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use crate::language::function::code::{Code, blanked};
use crate::text::pattern;

/// How many of the user's own headers are read.
const MAX_HEADERS: usize = 64;

/// A grammar cannot read what a preprocessor has yet to put together, so directives and the
/// branches not taken are hidden from it. If macros still trip it, so are the bodies of functions.
pub fn parse<'a>(grammar: tree_sitter::Language, source: &'a str, path: &'a Path) -> Code<'a> {
    let mut code = Code::parse(grammar, source, path);
    let live = blanked(&code.masked, hidden_lines(&code.masked));
    code.reparse(&live);
    if code.root().has_error() {
        code.reparse(&blanked(&live, bodies(&live)));
    }
    code
}

/// One `#if` that is open.
struct Conditional {
    is_live: bool,
    /// Whether a branch was taken, or none can be.
    is_settled: bool,
}

fn hidden_lines(masked: &str) -> Vec<Range<usize>> {
    let directive = pattern(r"(?m)^[ \t]*#[ \t]*(\w*)((?:\\\r?\n|.)*)");
    let mut defined = HashSet::from(["ONLINE_JUDGE", "__cplusplus", "__GNUC__"]);
    let (mut open, mut hidden, mut previous_end) = (Vec::<Conditional>::new(), Vec::new(), 0);
    for found in directive.captures_iter(masked) {
        let (line, (_, [keyword, rest])) = (found.get_match().range(), found.extract());
        let is_live = open.last().is_none_or(|innermost| innermost.is_live);
        hidden.push(if is_live { line.start } else { previous_end }..line.end);
        previous_end = line.end;
        if keyword.starts_with("if") {
            open.push(Conditional { is_live: false, is_settled: !is_live });
        }
        let name = rest.trim().split([' ', '\t', '(']).next().unwrap_or_default();
        match (keyword, open.last_mut()) {
            ("endif", _) => drop(open.pop()),
            ("define", _) if is_live => drop(defined.insert(name)),
            ("undef", _) if is_live => drop(defined.remove(name)),
            (_, Some(innermost)) if keyword.starts_with("if") || keyword.starts_with("el") => {
                let holds = match keyword {
                    "else" => true,
                    "if" | "elif" => holds(rest, &defined),
                    _ => defined.contains(name) != keyword.ends_with("ndef"),
                };
                innermost.is_live = holds && !innermost.is_settled;
                innermost.is_settled |= holds;
            }
            _ => {}
        }
    }
    hidden
}

/// A term that is neither a number nor a name, such as a test of the version, is taken to hold.
fn holds(condition: &str, defined: &HashSet<&str>) -> bool {
    let simple = pattern(r"^[\s(]*(!?)\s*(?:defined\b)?[\s(]*(\w+)[\s)]*$");
    let term = |text: &str| {
        simple.captures(text).is_none_or(|found| {
            let is_true = found[2].parse().map_or(&found[2] == "true", |number: u64| number > 0);
            (is_true || defined.contains(&found[2])) == found[1].is_empty()
        })
    };
    condition.split("||").any(|all| all.split("&&").all(term))
}

/// The insides of the outermost blocks that follow a parenthesis.
fn bodies(live: &str) -> Vec<Range<usize>> {
    let opening = pattern(r"\)\s*(?:(?:const|noexcept|override)\s*)*(?:->[^;{}()]*)?\{");
    let mut found: Vec<Range<usize>> = Vec::new();
    while let Some(head) = opening.find_at(live, found.last().map_or(0, |body| body.end)) {
        let Some(length) = block_length(&live[head.end()..]) else { break };
        found.push(head.end()..head.end() + length);
    }
    found
}

/// How far it is to the brace that closes the block in which masked `text` begins.
pub fn block_length(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })
}

/// The lines that take back the source's macros, which may redefine any word.
pub fn undefinitions(code: &Code) -> String {
    let define = pattern(r"(?m)^[ \t]*#[ \t]*define\s+(\w+)");
    define.captures_iter(&code.masked).map(|found| format!("#undef {}\n", &found[1])).collect()
}

pub fn includes_own_header(code: &Code) -> bool {
    code.mentions(r#"(?m)^[ \t]*#[ \t]*include\s*""#)
}

/// Whether the source, or a header of the user's that it includes, defines this class or struct.
pub fn defines_class(code: &Code, name: &str) -> bool {
    let definition = pattern(&format!(
        r"\b(struct|class)\s+{0}\s*(final\s*)?[{{:]|\busing\s+{0}\s*=",
        regex::escape(name)
    ));
    let include = pattern(r#"(?m)^[ \t]*#[ \t]*include\s*"([^"\n]+)""#);
    let included = |text: &str, path: &Path| -> Vec<_> {
        include.captures_iter(text).map(|found| path.with_file_name(&found[1])).collect()
    };
    let mut waiting = included(code.source, code.path);
    let mut is_defined = definition.is_match(&code.masked);
    for _ in 0..MAX_HEADERS {
        let Some(path) = waiting.pop().filter(|_| !is_defined) else { break };
        let bytes = if path.is_file() { std::fs::read(&path).unwrap_or_default() } else { vec![] };
        let text = String::from_utf8_lossy(&bytes);
        is_defined =
            definition.is_match(&Code::parse(tree_sitter_cpp::LANGUAGE, &text, &path).masked);
        waiting.extend(included(&text, &path));
    }
    is_defined
}
