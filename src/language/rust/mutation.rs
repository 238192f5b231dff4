//! The syntax of Rust, for mutants.

use tree_sitter::Node;

use crate::language::mutation::{MutantSwitch, MutationSyntax};

pub const SYNTAX: MutationSyntax = MutationSyntax {
    operations: &["binary_expression"],
    numbers: &["integer_literal"],
    calls: &["call_expression"],
    statements: &["expression_statement"],
    empty_statement: "();",
    branches: &["if_expression"],
    functions: &["function_item"],
    definitions: &["const_item", "static_item", "type_item"],
    untouched: &["attribute_item", "macro_definition", "use_declaration", "match_pattern"],
    noise: &["assert", "debug_assert", "eprint", "dbg!", "mod test"],
    transfers: &["print", "println", "write", "writeln", "read_line", "read_to_string", "input"],
    narrower: &[
        ("i64", "i32"),
        ("u64", "u32"),
        ("i128", "i64"),
        ("u128", "u64"),
        ("f64", "f32"),
        ("i64::MAX", "1_000_000_000i64"),
        ("i64::MIN", "(-1_000_000_000i64)"),
        ("u64::MAX", "1_000_000_000u64"),
        ("i32::MAX", "1_000_000i32"),
        ("i32::MIN", "(-1_000_000i32)"),
    ],
    narrows_everywhere: true,
    range_end,
    switch: Some(MutantSwitch {
        declaration: "fn dissent_mutant() -> u32 {\n\
            static ID: std::sync::OnceLock<u32> = std::sync::OnceLock::new();\n\
            *ID.get_or_init(|| std::env::var(\"DISSENT_MUTANT\").unwrap().parse().unwrap()) }\n",
        expression: "(if dissent_mutant() == @id { @mutant } else { @original })",
        statement: "if dissent_mutant() == @id { @mutant } else { @original };",
        constant_places: &[
            "const_item",
            "static_item",
            "array_type",
            "array_expression.length",
            "type_arguments",
            "mod_item",
        ],
        constant_words: &["const"],
    }),
};

fn range_end<'tree>(node: Node<'tree>, _source: &str) -> Option<Node<'tree>> {
    let last = node.children(&mut node.walk()).last();
    last.filter(|last| node.kind() == "range_expression" && last.is_named())
}
