//! What C and C++ answer alike.

use super::{NativeBuild, gcc, lanes};
use crate::language::store::Reads;
use crate::language::{
    Artifact, Attempt, BuildOrder, Builder, Dialect, Embedded, Flavour, Language, MutationSyntax,
    Probe, Program, Server,
};
use crate::workspace::{About, Limits};

/// A language that gcc, or a compiler with its flags, builds.
pub struct GccLanguage {
    pub about: &'static About,
    pub starters: Embedded,
    pub grammar: fn() -> tree_sitter::Language,
    pub dialect: &'static dyn Dialect,
    pub syntax: &'static MutationSyntax,
    pub compile: fn(&NativeBuild) -> Attempt<Reads>,
}

impl Language for GccLanguage {
    fn about(&self) -> &'static About {
        self.about
    }

    fn starters(&self) -> Embedded {
        self.starters
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some((self.grammar)())
    }

    fn dialect(&self) -> Option<&'static dyn Dialect> {
        Some(self.dialect)
    }

    fn inspect(&self, probe: &mut Probe) -> Result<(), String> {
        if probe.is_stand_in() { probe.ask(&["--version"]).map(drop) } else { Ok(()) }
    }

    fn has_flavour(&self, flavour: Flavour) -> bool {
        flavour != Flavour::Plain
    }

    fn hint(&self, complaint: &str) -> Option<String> {
        gcc::hint(complaint, self.about.name)
    }

    fn mutation_syntax(&self) -> Option<&'static MutationSyntax> {
        Some(self.syntax)
    }

    fn has_undefined_behaviour(&self) -> bool {
        true
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        gcc::build(builder, order, self.compile)
    }

    fn environment(&self, _limits: Limits) -> Vec<(&'static str, String)> {
        super::environment()
    }

    fn servers(&self, _builder: &Builder, program: &Program, limits: Limits) -> Vec<Server> {
        lanes::servers(program, limits)
    }
}
