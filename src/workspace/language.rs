//! The languages that sources can be written in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// What discovery and settings know of a built-in language.
#[derive(Debug)]
pub struct About {
    /// As in `[languages.NAME]`.
    pub name: &'static str,
    /// As people write it.
    pub title: &'static str,
    pub aliases: &'static [&'static str],
    /// Its name in an ICPC package.
    pub icpc_code: &'static str,
    /// Without the dot; the first is the usual one.
    pub extensions: &'static [&'static str],
    /// The programs to try, in order; empty where it needs none.
    pub compilers: &'static [&'static str],
    pub interpreters: &'static [&'static str],
    /// What to install to get them.
    pub package: &'static str,
}

static BUILT_IN: OnceLock<Vec<&'static About>> = OnceLock::new();

/// Names the built-in languages, which live in a layer above this one. `main` calls it first.
pub fn register_languages(languages: Vec<&'static About>) {
    BUILT_IN.get_or_init(|| languages);
}

fn built_in() -> &'static [&'static About] {
    #[cfg(test)]
    register_languages(crate::language::descriptions());
    BUILT_IN.get().map_or(&[], Vec::as_slice)
}

/// A language as the settings of one problem have it.
#[derive(Debug, Clone, Default)]
pub struct LanguageSettings {
    pub name: String,
    /// `None` where it is built and run by the user's own commands.
    pub about: Option<&'static About>,
    /// Without the dot.
    pub extensions: Vec<String>,
    /// Replaces the usual compiler (`g++`, `rustc`, `javac`); empty for the usual one.
    pub compiler: Vec<String>,
    /// Replaces the usual interpreter (`python3`, `node`, `java`); empty for the usual one.
    pub interpreter: Vec<String>,
    /// Follow the default flags of the compiler or, where there is none, of the interpreter.
    pub flags: Vec<String>,
    /// A custom language's commands, with `{source}`, `{exe}` and `{dir}` still in them.
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// More folders that its programs may read.
    pub readable: Vec<PathBuf>,
}

/// Languages that run only once `[languages]` describes them; known so that none is passed over
/// in silence.
const OTHERS: &[(&str, &str)] = &[
    ("adb", "Ada"),
    ("cr", "Crystal"),
    ("dart", "Dart"),
    ("erl", "Erlang"),
    ("ex", "Elixir"),
    ("f90", "Fortran"),
    ("fs", "F#"),
    ("hs", "Haskell"),
    ("jl", "Julia"),
    ("lisp", "Common Lisp"),
    ("lua", "Lua"),
    ("ml", "OCaml"),
    ("nim", "Nim"),
    ("pas", "Pascal"),
    ("php", "PHP"),
    ("pl", "Perl or Prolog"),
    ("rb", "Ruby"),
    ("scala", "Scala"),
    ("swift", "Swift"),
    ("zig", "Zig"),
];

impl LanguageSettings {
    pub fn custom(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn is_custom(&self) -> bool {
        self.about.is_none()
    }

    /// The languages that need no settings.
    pub fn built_in() -> Vec<Self> {
        let usual = |&about: &&'static About| Self {
            about: Some(about),
            extensions: about.extensions.iter().map(|&extension| extension.to_owned()).collect(),
            ..Self::custom(about.name)
        };
        built_in().iter().map(usual).collect()
    }
}

/// The language of the file `path`, by its extension.
pub(super) fn of<'a>(
    path: &Path,
    languages: &'a [Arc<LanguageSettings>],
) -> Option<&'a Arc<LanguageSettings>> {
    let extension = path.extension()?;
    languages.iter().find(|language| language.extensions.iter().any(|own| extension == &**own))
}

/// The name of the language of `path`, if it is a known one that is not built in.
pub(super) fn other(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    OTHERS.iter().find(|(own, _)| extension == *own).map(|&(_, name)| name)
}

/// Whether `word` starts a command that runs a source, as `python3` does.
pub(super) fn is_interpreter(word: &str) -> bool {
    let unversioned =
        |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned();
    let mut known = built_in().iter().flat_map(|about| about.interpreters);
    known.any(|name| unversioned(name) == unversioned(word))
}

/// Whether `path` is source code, as far as can be told without reading any settings.
pub(super) fn is_source(path: &Path) -> bool {
    let mut extensions = built_in().iter().flat_map(|about| about.extensions);
    other(path).is_some() || extensions.any(|own| path.extension().is_some_and(|it| it == *own))
}
