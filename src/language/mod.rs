//! Turns sources into programs. All that is particular to a language is in its folder, behind
//! [`Language`].

/// The files with these names in `$folder`, beside the calling file, as names and texts.
macro_rules! embedded {
    ($folder:literal: $($name:literal),+) => { &[$(($name, include_str!(concat!($folder, "/", $name)))),+] };
}

mod builder;
mod c;
mod compile;
mod cpp;
mod csharp;
mod custom;
pub mod function;
mod go;
mod imports;
mod java;
mod javascript;
mod kotlin;
mod lanes;
mod mirror;
pub mod mutation;
mod native;
mod program;
mod python;
mod reads;
mod rust;
mod store;
mod toolchain;
mod typescript;

use std::ffi::{OsStr, OsString};

use builder::{Artifact, BuildOrder};
pub use builder::{Builder, Built, Flavour};
use function::Dialect;
pub use lanes::{LaneKind, Server};
use mutation::MutationSyntax;
pub use program::Program;
use store::Attempt;
use toolchain::Probe;
pub use toolchain::Toolchains;

use crate::text;
use crate::workspace::{About, LanguageSettings, Limits, Source};

/// The languages that need no settings.
pub const BUILT_IN: &[&dyn Language] = &[
    &rust::Rust,
    &c::C,
    &cpp::CPP,
    &python::Python,
    &java::Java,
    &javascript::JavaScript,
    &typescript::TypeScript,
    &go::Go,
    &csharp::CSharp,
    &kotlin::Kotlin,
];

/// File names and their texts.
pub type Embedded = &'static [(&'static str, &'static str)];

pub trait Language: Sync {
    /// Its names, extensions and tools.
    fn about(&self) -> &'static About;

    /// The solution and the brute force that `dissent new` writes.
    fn starters(&self) -> Embedded {
        &[]
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        None
    }

    /// What `harden` needs to make mutants, besides the grammar.
    fn mutation_syntax(&self) -> Option<&'static MutationSyntax> {
        None
    }

    /// Asks a compiler or interpreter that was just found where it really is, and which version.
    fn inspect(&self, _probe: &mut Probe) -> Result<(), String> {
        Ok(())
    }

    /// How its functions are found and called.
    fn dialect(&self) -> Option<&'static dyn Dialect> {
        None
    }

    /// Whether builds of this flavour differ from plain ones.
    fn has_flavour(&self, _flavour: Flavour) -> bool {
        false
    }

    /// Whether an ordinary program can have undefined behaviour, which its sanitized build reports.
    fn has_undefined_behaviour(&self) -> bool {
        false
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact>;

    /// What to do about a compiler's complaint, such as a library that only a judge has.
    fn hint(&self, _complaint: &str) -> Option<String> {
        None
    }

    /// Whether this line of a source can name another file of the program.
    fn may_import(&self, _line: &str) -> bool {
        true
    }

    /// The extensions of files that it imports, besides those of its sources.
    fn imported_extensions(&self) -> &'static [&'static str] {
        &[]
    }

    /// The variable that lists the folders from which a running program imports.
    fn search_path(&self) -> Option<&'static str> {
        None
    }

    /// What the interpreter is given before the program.
    fn run_flags(&self, _limits: Limits) -> Vec<String> {
        Vec::new()
    }

    fn environment(&self, _limits: Limits) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// The runtime's own memory, which is not charged to a solution.
    fn allowance_mib(&self, _limits: Limits) -> u64 {
        0
    }

    /// Whether the runtime says that its heap, which is sized to the limit, is full.
    fn reports_full_heap(&self, _stderr: &str, _crashed: bool) -> bool {
        false
    }

    /// The servers that may be able to run `program` on many inputs, fastest first.
    fn servers(&self, _builder: &Builder, _program: &Program, _limits: Limits) -> Vec<Server> {
        Vec::new()
    }
}

/// The built-in language with this name or alias, in any letter case.
pub fn named(word: &str) -> Option<&'static dyn Language> {
    let answers = |about: &About| {
        about.aliases.iter().chain([&about.name]).any(|name| name.eq_ignore_ascii_case(word))
    };
    BUILT_IN.iter().copied().find(|language| answers(language.about()))
}

/// The language that builds and runs sources with these settings.
pub fn of(settings: &LanguageSettings) -> &'static dyn Language {
    settings.about.and_then(|about| named(about.name)).unwrap_or(&custom::Custom)
}

pub fn descriptions() -> Vec<&'static About> {
    BUILT_IN.iter().map(|language| language.about()).collect()
}

/// The language's name as people write it.
pub fn title(settings: &LanguageSettings) -> &str {
    settings.about.map_or(&settings.name, |about| about.title)
}

/// The text of the entry file.
pub fn entry_text(source: &Source) -> anyhow::Result<String> {
    Ok(text::lossy(&imports::content(source, &source.files[0])?))
}

fn words<const N: usize>(words: [&dyn AsRef<OsStr>; N]) -> Vec<OsString> {
    words.map(|word| word.as_ref().to_owned()).into()
}

/// Splits fixed flags at their spaces.
fn flags(flags: &str) -> Vec<OsString> {
    flags.split_whitespace().map(OsString::from).collect()
}
