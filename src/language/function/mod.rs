//! Turns a solution that is only a function or a class into a program, by adding a driver.
//!
//! A language's [`Dialect`] lists the definitions in a source; `choice` matches them with the
//! spec, which gives a [`Plan`]; the dialect then writes the [`Driver`] for that plan.
//!
//! A driver reads the number of calls and then each call's arguments, one item a line: a number
//! is its digits, a bool is 0 or 1, a string is its byte length and its bytes, and a list is its
//! length and its items. A linked list is a list, and a tree is a list in level order with `null`.
//! A call of a class is the constructor's arguments, the number of operations, and for each its
//! index and its arguments. For each call the driver writes one frame: `\x1edissent:`, the result,
//! and a newline. `spec/nodes` has the table in which a `Node` travels both ways, and
//! `spec::usual_form` finishes a result that starts with `@`. Each call gets a new object, and all other state is kept, as on LeetCode.
//! The user's source keeps its file name and its line numbers.

mod choice;
pub mod code;
mod definition;
mod guess;
mod node_class;
mod plan;
mod submitted;
#[cfg(test)]
mod tests;
mod written;

use std::path::Path;

pub use choice::plain_name;
use choice::{Chooser, NoPlan, spellings};
use code::Code;
pub use definition::{CodeScope, Definition, Enclosure, Heir, Parameter, Receiver, scopes_of};
pub use guess::{likely_entries, outline};
pub use node_class::{each_field, field_texts};
pub use plan::{Plan, Printed, Step, argument_word};
pub use written::{is_node, rank};

use crate::spec::Call;

#[derive(Debug, Default)]
pub struct Driver {
    /// File names and their texts, all for one folder. The user's file is here if it is edited.
    pub files: Vec<(String, String)>,
    /// The file to compile or run; in Java, the main class's binary name.
    pub entry: String,
    /// For each argument, whether the function takes its strings as lists of characters.
    pub as_characters: Vec<bool>,
    /// Whether what is printed is an argument after the call.
    pub prints_argument: bool,
}

impl Driver {
    pub fn new(plan: &Plan, entry: &str, files: Vec<(String, String)>) -> Self {
        let as_characters = plan.entry.as_characters.clone();
        let prints_argument = plan.entry.printed.changed().is_some();
        Driver { files, entry: entry.into(), as_characters, prints_argument }
    }
}

/// How far a signature binds its callers.
#[derive(Clone, Copy, PartialEq)]
pub enum Typing {
    Checked,
    /// Only the number of arguments counts.
    Counted,
    /// Arguments may also be left out.
    Loose,
}

/// What must be known of a language to call a function in it.
pub trait Dialect: Sync {
    fn parse<'a>(&self, source: &'a str, path: &'a Path) -> Code<'a>;

    /// The functions and constructors that code outside them could reach. Of two that fit a call
    /// equally well, the first is taken.
    fn definitions(&self, code: &Code) -> Vec<Definition>;

    fn heirs(&self, _code: &Code) -> Vec<Heir> {
        Vec::new()
    }

    fn typing(&self) -> Typing {
        Typing::Checked
    }

    /// `function` as a call with so many `arguments` sees it, where not every parameter is one.
    fn adapt(&self, function: Definition, _arguments: Option<usize>) -> Definition {
        function
    }

    /// Whether its integers never overflow.
    fn has_big_integers(&self) -> bool {
        false
    }

    /// Whether LeetCode has its classes named `Node` in this language.
    fn has_node_classes(&self) -> bool {
        true
    }

    fn has_entry_point(&self, code: &Code) -> bool;

    fn reads_stdin(&self, code: &Code) -> bool;

    /// Whether it may use other files of the user's, which could do its reading.
    fn may_use_own_files(&self, code: &Code) -> bool;

    fn driver(&self, code: &Code, plan: &Plan) -> Driver;
}

/// The driver for `source`, which is the text of the file at `path`, or `None` if it is a
/// standard-input program. The error says why it is neither.
pub fn wrap(
    dialect: &dyn Dialect,
    source: &str,
    path: &Path,
    call: &Call,
) -> Result<Option<Driver>, String> {
    // What a plugin keeps around the solution often needs that plugin's own library.
    if let Some(part) = submitted::submitted_part(source) {
        let code = dialect.parse(&part, path);
        if let Ok(Some(mut driver)) = wrap_code(dialect, &code, call) {
            if driver.files.iter().all(|(name, _)| *name != code.file_name()) {
                driver.files.push((code.file_name().into(), part.clone()));
            }
            return Ok(Some(driver));
        }
    }
    wrap_code(dialect, &dialect.parse(source, path), call)
}

fn definitions_in(dialect: &dyn Dialect, code: &Code) -> Vec<Definition> {
    let mut found = dialect.definitions(code);
    definition::inherit(&mut found, &dialect.heirs(code));
    found
}

fn wrap_code(dialect: &dyn Dialect, code: &Code, call: &Call) -> Result<Option<Driver>, String> {
    let found = definitions_in(dialect, code);
    let has_entry_point = dialect.has_entry_point(code);
    let is_program = has_entry_point && dialect.reads_stdin(code);
    let chooser = Chooser { dialect, code, found: &found, is_program };
    match chooser.plan(call) {
        Ok(plan) if plan.node_class().is_some() && !dialect.has_node_classes() => {
            return Err(format!(
                "{}: input.spec calls it with LeetCode's `Node`, which this language lacks, there \
                 and here; write it in another, or as a program that reads standard input",
                code.file_name()
            ));
        }
        Ok(plan) => return Ok(Some(dialect.driver(code, &plan))),
        Err(_) if is_program => return Ok(None),
        Err(NoPlan::Unfit(reason)) => return Err(reason),
        Err(NoPlan::Absent) => {}
    }
    let others = found.iter().filter(|function| !guess::is_scaffolding(code, function));
    let misnamed = match call.operations() {
        [] => others.filter(|it| chooser.would_fit(it, call)).map(|it| &*it.name).next_back(),
        _ => others.filter_map(Definition::class).next_back(),
    };
    // A file that only prints an example of its own would agree with itself on every input.
    let may_read =
        dialect.may_use_own_files(code) || code.mentions(r"\b(f?open|i?fstream|File\w*)\b");
    if has_entry_point && (misnamed.is_none() || may_read) {
        return Ok(None);
    }
    Err(absence(code, call, misnamed))
}

fn absence(code: &Code, call: &Call, misnamed: Option<&str>) -> String {
    let (file, names) = (code.file_name(), spellings(&call.name));
    let is_mentioned = names.iter().any(|name| code.masked.contains(name));
    if let Some(line) = code.first_error().filter(|_| is_mentioned) {
        return format!(
            "{file}:{line}: a syntax error at or after this line hides `{}`",
            call.name
        );
    }
    let (what, line, names) = match call.operations() {
        [] => ("function", "call", names.join(" or ")),
        _ => ("class", "class", call.name.clone()),
    };
    let renamed = misnamed.map_or(format!("the {what}"), |name| format!("`{name}`"));
    format!(
        "{file} defines no {what} named {names}, and is not a program that reads standard input.\n\
         Rename {renamed}, or change the `{line}` line in input.spec."
    )
}
