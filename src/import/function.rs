//! Guesses the name of the function that a problem asks for.

use std::sync::LazyLock;

use regex::Regex;

/// A definition with parameters, in any of the built-in languages.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let keyword =
        r"(?:\w+(?:\([a-z]+\))? +)*(?:def|fn|function) +(\w+) *(?:<[^(\n]*>)? *\(\s*[^\s)]";
    let assigned =
        r"(?:var|let|const) +(\w+) *= *(?:function *\w* *\(\s*[^\s)]|\([^)]+\) *=>|\w+ *=>)";
    let typed = r"(?:[\w:<>,\[\]&* ]+[ &*])?(?:\w+::)?(\w+) *\(\s*[^\s(){};][^(){};]*\)[\s\w,]*\{";
    Regex::new(&format!(r"(?m)^[ \t]*(?:{keyword}|{assigned}|{typed})"))
        .expect("the pattern is valid")
});
static CLASS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t\w]*\b(class|struct|impl) +(\w+)[^;\n]*$").expect("the pattern is valid")
});
const NOT_FUNCTIONS: [&str; 7] =
    ["if", "for", "while", "switch", "catch", "function", "constructor"];

struct Definition<'a> {
    name: &'a str,
    start: usize,
    /// From the start of its first line to its end.
    text: &'a str,
}

/// The entry function of `sources`: the one that most of them define and call from no other.
pub fn guess_function(sources: &[String]) -> Option<String> {
    let entries: Vec<&str> = sources.iter().flat_map(|source| entries(source)).collect();
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let votes = |name: &str| entries.iter().filter(|other| plain(other) == plain(name)).count();
    let best = entries.iter().rev().max_by_key(|name| (votes(name), !name.contains('_')));
    best.map(|name| (*name).to_owned())
}

/// The likeliest entry functions of one source.
fn entries(source: &str) -> Vec<&str> {
    let definitions: Vec<Definition> = (DEFINITION.captures_iter(source))
        .filter_map(|found| {
            let start = found.get(0)?.start();
            let name = found.iter().skip(1).flatten().next()?.as_str();
            Some(Definition { name, start, text: indented_block(&source[start..]) })
        })
        .filter(|it| !NOT_FUNCTIONS.contains(&it.name) && !is_scaffolding(it.name))
        .collect();
    // Pasted library code comes before the solution's own class, and is usually a `struct`.
    let classes: Vec<_> = CLASS.captures_iter(source).collect();
    let own = classes.iter().find(|class| &class[2] == "Solution");
    let own = own.or_else(|| {
        classes.iter().rfind(|class| &class[1] == "class" && !class[2].contains("Test"))
    });
    let solution = own
        .and_then(|class| class.get(0))
        .map(|class| class.start()..class.start() + indented_block(&source[class.start()..]).len());
    let rank = |it: &Definition| {
        let is_called =
            definitions.iter().any(|other| other.name != it.name && mentions(other.text, it.name));
        let first_line = it.text.lines().next().unwrap_or_default();
        let is_private = it.name.starts_with('_') || first_line.contains("private ");
        let in_solution = solution.as_ref().is_some_and(|class| class.contains(&it.start));
        let is_constructor = classes.iter().any(|class| &class[2] == it.name);
        (!is_constructor, !is_called, in_solution, !is_private)
    };
    let best = definitions.iter().map(rank).max();
    definitions.iter().filter(|it| Some(rank(it)) == best).map(|it| it.name).collect()
}

/// `main`, tests and Python's special methods call the entry function, but are not it.
fn is_scaffolding(name: &str) -> bool {
    let name = name.to_lowercase();
    let words = ["test", "run_test", "runtest", "do_test", "dotest", "verify_case", "print", "__"];
    name == "main" || name.starts_with("kawigi") || words.iter().any(|word| name.starts_with(word))
}

fn mentions(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        !text[..at].ends_with(is_word)
            && text[at + name.len()..].trim_start().starts_with(['(', ')'])
    })
}

/// The first line of `text` and those after it that are indented further.
fn indented_block(text: &str) -> &str {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let is_inside = |line: &&str| {
        let bare = line.trim();
        let is_label = matches!(bare, "public:" | "private:");
        bare.is_empty()
            || indent(line) > indent(first)
            || bare.starts_with(['{', ')', '#', '/'])
            || is_label
    };
    &text[..first.len() + lines.take_while(is_inside).map(str::len).sum::<usize>()]
}
