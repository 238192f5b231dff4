//! The syntax of JavaScript, for mutants.

use crate::language::mutation::MutationSyntax;

pub const SYNTAX: MutationSyntax = MutationSyntax {
    operations: &["binary_expression"],
    numbers: &["number"],
    calls: &["call_expression"],
    statements: &[
        "expression_statement",
        "break_statement",
        "continue_statement",
        "return_statement",
    ],
    empty_statement: ";",
    branches: &["if_statement"],
    functions: &["function_declaration"],
    definitions: &[],
    untouched: &["import_statement"],
    noise: &["\"use ", "'use ", "console.error", "console.assert", "module.exports"],
    transfers: &["console", "stdin", "stdout"],
    narrower: &[("Infinity", "1000000")],
    narrows_everywhere: false,
    range_end: |_, _| None,
    switch: None,
};
