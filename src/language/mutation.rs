//! What `harden` must know of a language's syntax. Kinds are those of its tree-sitter grammar.

use tree_sitter::Node;

/// The variable that tells a program with many mutants in it which one to be, counting from 1.
pub const MUTANT_VARIABLE: &str = "DISSENT_MUTANT";

type Names = &'static [&'static str];

pub struct MutationSyntax {
    /// Two operands with an operator between them.
    pub operations: Names,
    pub numbers: Names,
    pub calls: Names,
    /// Those that can be dropped, and what is left in the place of one.
    pub statements: Names,
    pub empty_statement: &'static str,
    pub branches: Names,
    pub functions: Names,
    /// Constants and aliases, which a source's template often has and does not use.
    pub definitions: Names,
    /// Nothing within these is changed.
    pub untouched: Names,
    /// Nor is a statement that begins with one of these: it asserts, logs or sets up streams.
    pub noise: Names,
    /// A statement with one of these reads or prints, and is not dropped.
    pub transfers: Names,
    /// Types and sentinels, each with a narrower one.
    pub narrower: &'static [(&'static str, &'static str)],
    /// Whether a type has to be narrowed in all places at once for the source to compile.
    pub narrows_everywhere: bool,
    /// The expression before which a range ends, if `node` is a range.
    pub range_end: for<'tree> fn(Node<'tree>, &str) -> Option<Node<'tree>>,
    /// `None` where a build costs no more than a run.
    pub switch: Option<MutantSwitch>,
}

/// How to put many mutants into one program. `@id`, `@mutant` and `@original` are filled in.
pub struct MutantSwitch {
    /// Reads [`MUTANT_VARIABLE`]. It goes before the first item with a mutant in it.
    pub declaration: &'static str,
    pub expression: &'static str,
    pub statement: &'static str,
    /// What has to be known when compiling, as `kind` or `kind.field`.
    pub constant_places: Names,
    /// So has the value of a definition that is marked with one of these.
    pub constant_words: Names,
}
