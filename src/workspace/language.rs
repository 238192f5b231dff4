//! The languages that sources can be written in.

use std::path::PathBuf;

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
