//! The languages that sources can be written in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Rust,
    C,
    Cpp,
    Python,
    Java,
    JavaScript,
    /// Built and run by the user's own `build` and `run` commands.
    Custom,
}

#[derive(Debug, Clone)]
pub struct Language {
    pub name: String,
    pub family: Family,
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

/// Name, family and extensions. The first extension is the usual one.
const BUILT_IN: [(&str, Family, &[&str]); 6] = [
    ("rust", Family::Rust, &["rs"]),
    ("c", Family::C, &["c"]),
    ("cpp", Family::Cpp, &["cpp", "cc", "cxx", "c++", "C"]),
    ("python", Family::Python, &["py", "py3"]),
    ("java", Family::Java, &["java"]),
    ("javascript", Family::JavaScript, &["js"]),
];

/// Languages that run only once `[languages]` describes them; known so that none is passed over
/// in silence.
const OTHERS: [(&str, &str); 24] = [
    ("adb", "Ada"),
    ("cr", "Crystal"),
    ("cs", "C#"),
    ("dart", "Dart"),
    ("erl", "Erlang"),
    ("ex", "Elixir"),
    ("f90", "Fortran"),
    ("fs", "F#"),
    ("go", "Go"),
    ("hs", "Haskell"),
    ("jl", "Julia"),
    ("kt", "Kotlin"),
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
    ("ts", "TypeScript"),
    ("zig", "Zig"),
];

impl Language {
    pub fn new(name: &str, family: Family, extensions: &[&str]) -> Self {
        Self {
            name: name.to_owned(),
            family,
            extensions: extensions.iter().map(|&extension| extension.to_owned()).collect(),
            compiler: Vec::new(),
            interpreter: Vec::new(),
            flags: Vec::new(),
            build: Vec::new(),
            run: Vec::new(),
            readable: Vec::new(),
        }
    }

    /// The languages that need no settings.
    pub fn built_in() -> Vec<Self> {
        BUILT_IN.iter().map(|&(name, family, endings)| Self::new(name, family, endings)).collect()
    }
}

/// The language of the file `path`, by its extension.
pub(super) fn of<'a>(path: &Path, languages: &'a [Arc<Language>]) -> Option<&'a Arc<Language>> {
    let extension = path.extension()?;
    languages.iter().find(|language| language.extensions.iter().any(|own| extension == &**own))
}

/// The name of the language of `path`, if it is a known one that is not built in.
pub(super) fn other(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    OTHERS.iter().find(|(own, _)| extension == *own).map(|&(_, name)| name)
}

/// Whether `path` is source code, as far as can be told without reading any settings.
pub(super) fn is_source(path: &Path) -> bool {
    let mut extensions = BUILT_IN.iter().flat_map(|(_, _, extensions)| extensions.iter());
    other(path).is_some() || extensions.any(|own| path.extension().is_some_and(|it| it == *own))
}
