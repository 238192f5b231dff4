//! C.

pub(super) mod function;
pub(super) mod mutation;

use super::native::{GccLanguage, gcc};
use crate::workspace::About;

const ABOUT: About = About {
    name: "c",
    title: "C",
    aliases: &[],
    icpc_code: "c",
    extensions: &["c"],
    compilers: &["gcc", "cc", "clang"],
    interpreters: &[],
    package: "gcc or clang",
};

pub const C: GccLanguage = GccLanguage {
    about: &ABOUT,
    starters: embedded!("starter": "solution.c", "brute.c"),
    grammar: || tree_sitter_c::LANGUAGE.into(),
    dialect: &function::CDialect,
    syntax: &mutation::SYNTAX,
    compile: |build| {
        gcc::compile(build, &gcc::options(build.order, "-std=gnu17"), &["-static", ""])
    },
};
