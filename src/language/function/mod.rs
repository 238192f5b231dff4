//! Turns a solution that is only a function into a program, by adding a driver that calls it.
//!
//! A driver reads the number of calls and then each call's arguments: an integer is a line of
//! digits, a string is its byte length and its bytes on two lines, and a list is its length and
//! its items. It writes one frame for each call: `\x1edissent:`, the result, and a newline.
//! The user's source keeps its file name and its line numbers.

pub(super) mod code;
mod mask;
pub(super) mod signature;
mod submitted;
#[cfg(test)]
mod tests;

pub use super::java::function::java_program;
use crate::spec::Call;
use crate::workspace::Family;
use code::Code;
use signature::Definition;

#[derive(Debug)]
pub enum Wrapping {
    Driver(Driver),
    /// The function is not defined here, so this can only be a standard-input program.
    Program {
        looked_for: Vec<String>,
        has_entry_point: bool,
    },
    /// Why the function that is defined cannot be called.
    Unfit(String),
}

#[derive(Debug)]
pub struct Driver {
    /// File names and their texts, all for one folder.
    pub files: Vec<(String, String)>,
    /// The file to compile or run; in Java, the main class's binary name.
    pub entry: String,
    /// For each argument, whether the function takes its strings as lists of characters.
    pub as_characters: Vec<bool>,
}

/// What must be known of a language to call a function in it.
pub(super) trait Dialect {
    /// The functions called `name` that code outside them could reach.
    fn definitions(&self, code: &Code, name: &str) -> Vec<Definition>;
    fn has_entry_point(&self, code: &Code) -> bool;
    fn reads_stdin(&self, code: &Code) -> bool;
    fn driver(&self, code: &Code, file_name: &str, call: &Call, function: &Definition) -> Driver;
}

pub fn wrap(family: Family, source: &str, file_name: &str, call: &Call) -> Wrapping {
    // What a plugin keeps around the solution often needs that plugin's own library.
    match submitted::submitted_part(source).map(|part| wrap_all(family, &part, file_name, call)) {
        Some(driver @ Wrapping::Driver(_)) => driver,
        _ => wrap_all(family, source, file_name, call),
    }
}

fn wrap_all(family: Family, source: &str, file_name: &str, call: &Call) -> Wrapping {
    let dialect: &dyn Dialect = match family {
        Family::Cpp => &super::cpp::function::Cpp,
        Family::Rust => &super::rust::function::Rust,
        Family::Java => &super::java::function::Java,
        Family::Python => &super::python::function::Python,
        Family::JavaScript => &super::javascript::function::JavaScript,
        Family::C | Family::Custom => {
            return Wrapping::Program { looked_for: Vec::new(), has_entry_point: true };
        }
    };
    let code = Code::new(family, source);
    let names = spellings(&call.name);
    let mut found: Vec<_> = names.iter().flat_map(|n| dialect.definitions(&code, n)).collect();
    found.sort_by_key(|function| function.preference(call, file_name));

    let has_entry_point = dialect.has_entry_point(&code);
    let is_program = has_entry_point && dialect.reads_stdin(&code);
    let mut first_objection = None;
    for function in &found {
        match function.objection(&code, call, is_program) {
            None => return Wrapping::Driver(dialect.driver(&code, file_name, call, function)),
            Some(reason) => {
                let line = code.line_of(function.start);
                first_objection.get_or_insert(format!("{file_name}:{line}: {reason}"));
            }
        }
    }
    match first_objection {
        Some(objection) if !is_program => Wrapping::Unfit(objection),
        _ => Wrapping::Program { looked_for: names, has_entry_point },
    }
}

/// The name as given, then in snake_case and in camelCase.
fn spellings(name: &str) -> Vec<String> {
    let snake = code::pattern("([a-z0-9])([A-Z])").replace_all(name, "${1}_$2");
    let snake = code::pattern("([A-Z])([A-Z][a-z])").replace_all(&snake, "${1}_$2").to_lowercase();
    let camel = code::pattern(r"\B_(\w)")
        .replace_all(&snake, |letter: &regex::Captures| letter[1].to_uppercase())
        .into_owned();
    let mut names = vec![name.to_owned()];
    for spelling in [snake, camel] {
        if !names.contains(&spelling) {
            names.push(spelling);
        }
    }
    names
}
