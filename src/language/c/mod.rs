//! C.

pub(super) mod function;
pub(super) mod mutation;

use super::native::{self, gcc};
use super::{
    Artifact, Attempt, BuildOrder, Builder, Dialect, Embedded, Flavour, Language, MutationSyntax,
    Probe, Program, Server,
};
use crate::workspace::{About, Limits};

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

pub struct C;

impl Language for C {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn starters(&self) -> Embedded {
        embedded!("starter": "solution.c", "brute.c")
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_c::LANGUAGE.into())
    }

    fn dialect(&self) -> Option<&'static dyn Dialect> {
        Some(&function::CDialect)
    }

    fn inspect(&self, probe: &mut Probe) -> Result<(), String> {
        gcc::inspect(probe)
    }

    fn has_flavour(&self, flavour: Flavour) -> bool {
        gcc::has_flavour(flavour)
    }

    fn hint(&self, complaint: &str) -> Option<String> {
        gcc::hint(complaint, ABOUT.name)
    }

    fn mutation_syntax(&self) -> Option<&'static MutationSyntax> {
        Some(&mutation::SYNTAX)
    }

    fn has_undefined_behaviour(&self) -> bool {
        true
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        let options = gcc::options(order, "-std=gnu17");
        gcc::build(builder, order, |build| gcc::compile(build, &options, &["-static", ""]))
    }

    fn environment(&self, _limits: Limits) -> Vec<(&'static str, String)> {
        native::environment()
    }

    fn servers(&self, _builder: &Builder, program: &Program, limits: Limits) -> Vec<Server> {
        native::lanes::servers(program, limits)
    }
}
