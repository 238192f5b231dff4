//! Which of a source's functions is the solution, where no spec names it.

use std::collections::HashSet;
use std::path::Path;

use super::code::Code;
use super::submitted::submitted_part;
use super::{Definition, Dialect, Receiver, definitions_in};
use crate::text::pattern;

/// The functions and methods of a source, but not its `main` or its tests.
pub fn outline(dialect: &dyn Dialect, source: &str) -> Vec<Definition> {
    with_outline(dialect, source, None, |_, found| found)
}

/// The likeliest entry functions of a source, all equally so, for calls with `arguments` values.
pub fn likely_entries(
    dialect: &dyn Dialect,
    source: &str,
    arguments: Option<usize>,
) -> Vec<Definition> {
    with_outline(dialect, source, arguments, |code, mut found| {
        found.retain(|it| it.receiver != Receiver::NewObject && !it.parameters.is_empty());
        let fits = |it: &Definition| arguments.is_none_or(|count| it.takes(count));
        let helpers = called_from(code, &found, fits);
        // Pasted library code comes before the solution's own class.
        let has_solution = found.iter().any(|it| it.class() == Some("Solution"));
        let last_class = found.iter().max_by_key(|it| it.span.start).and_then(Definition::class);
        let own_class = if has_solution { Some("Solution") } else { last_class };
        let rank = |it: &Definition| {
            let is_public = !it.private && !it.name.starts_with('_');
            let is_own = it.class() == own_class;
            (fits(it), has_solution && is_own, !helpers.contains(&*it.name), is_own, is_public)
        };
        let best = found.iter().map(rank).max();
        found.iter().filter(|it| Some(rank(it)) == best).cloned().collect()
    })
}

fn with_outline(
    dialect: &dyn Dialect,
    source: &str,
    arguments: Option<usize>,
    choose: impl FnOnce(&Code, Vec<Definition>) -> Vec<Definition>,
) -> Vec<Definition> {
    let part = submitted_part(source);
    let code = dialect.parse(part.as_deref().unwrap_or(source), Path::new(""));
    let found = definitions_in(dialect, &code).into_iter();
    let found = found.filter(|function| !is_scaffolding(&code, function));
    let mut found: Vec<_> = found.map(|function| dialect.adapt(function, arguments)).collect();
    found.sort_by_key(|function| function.span.start);
    choose(&code, found)
}

/// `main`, tests and Python's special methods call the entry function, but are not it.
pub(super) fn is_scaffolding(code: &Code, function: &Definition) -> bool {
    let name = function.name.to_lowercase().replace('_', "");
    let starts = ["test", "runtest", "dotest", "verifycase", "print", "kawigi"];
    let only_checks =
        !function.returns_value && code.masked[function.span.clone()].contains("assert");
    let is_special = function.name.starts_with("__");
    // A method of `Solution` may well be `printVertically`.
    let is_named_so = starts.iter().any(|start| name.starts_with(start))
        && !(function.class() == Some("Solution") && function.returns_value);
    let in_tests = function.class().is_some_and(|class| class.contains("Test"));
    function.receiver != Receiver::NewObject
        && (name == "main" || is_named_so || in_tests || is_special || only_checks)
}

/// The names of the functions that another one calls, when one of the `roots` is called.
fn called_from<'d>(
    code: &Code,
    found: &'d [Definition],
    roots: impl Fn(&Definition) -> bool,
) -> HashSet<&'d str> {
    let call = pattern(r"([\w$]+)\s*[()]");
    let mut waiting: Vec<_> = found.iter().filter(|it| roots(it)).collect();
    let mut called = HashSet::new();
    while let Some(caller) = waiting.pop() {
        for mention in call.captures_iter(&code.masked[caller.span.clone()]) {
            let name = &mention[1];
            let callees = found.iter().filter(|it| it.name == name && name != caller.name);
            waiting.extend(callees.filter(|callee| called.insert(&*callee.name)));
        }
    }
    called
}
