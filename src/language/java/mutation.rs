//! The syntax of Java, for mutants.

use crate::language::mutation::{MutantSwitch, MutationSyntax};

pub const SYNTAX: MutationSyntax = MutationSyntax {
    operations: &["binary_expression"],
    numbers: &["decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal"],
    calls: &["method_invocation"],
    statements: &[
        "expression_statement",
        "break_statement",
        "continue_statement",
        "return_statement",
    ],
    empty_statement: ";",
    branches: &["if_statement"],
    functions: &["method_declaration", "constructor_declaration"],
    definitions: &["variable_declarator"],
    untouched: &["annotation", "switch_label", "assert_statement"],
    noise: &["System.err", "new Thread"],
    transfers: &["print", "println", "printf", "flush", "close", "nextToken", "readLine"],
    narrower: &[
        ("long", "int"),
        ("double", "float"),
        ("1L", "1"),
        ("Long.MAX_VALUE", "1000000000L"),
        ("Long.MIN_VALUE", "(-1000000000L)"),
        ("Integer.MAX_VALUE", "1000000"),
        ("Integer.MIN_VALUE", "(-1000000)"),
    ],
    narrows_everywhere: false,
    range_end: |_, _| None,
    switch: Some(MutantSwitch {
        declaration: "class DissentMutant {\n\
            static final int ID = Integer.parseInt(System.getenv(\"DISSENT_MUTANT\")); }\n",
        expression: "(DissentMutant.ID == @id ? (@mutant) : (@original))",
        statement: "{ if (DissentMutant.ID == @id) { @mutant } else { @original } }",
        constant_places: &["switch_rule"],
        constant_words: &["char", "byte", "short"],
    }),
};
