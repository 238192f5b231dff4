//! The syntax of Python, for mutants.

use tree_sitter::Node;

use crate::language::mutation::MutationSyntax;

pub const SYNTAX: MutationSyntax = MutationSyntax {
    operations: &["binary_operator", "comparison_operator", "boolean_operator"],
    numbers: &["integer", "float"],
    calls: &["call"],
    statements: &[
        "expression_statement",
        "break_statement",
        "continue_statement",
        "return_statement",
    ],
    empty_statement: "pass",
    branches: &["if_statement"],
    functions: &["function_definition"],
    definitions: &["assignment"],
    untouched: &["assert_statement", "type", "decorator"],
    noise: &["\"", "'", "__name__", "sys.stderr", "sys.setrecursionlimit", "threading.stack_size"],
    transfers: &["input", "print", "stdin", "stdout"],
    narrower: &[
        ("float('inf')", "1000000"),
        ("float(\"inf\")", "1000000"),
        ("math.inf", "1000000"),
    ],
    narrows_everywhere: false,
    range_end,
    switch: None,
};

fn range_end<'tree>(node: Node<'tree>, source: &str) -> Option<Node<'tree>> {
    node.child_by_field_name("function").filter(|name| &source[name.byte_range()] == "range")?;
    let arguments = node.child_by_field_name("arguments")?;
    arguments.named_child(1).or(arguments.named_child(0))
}
