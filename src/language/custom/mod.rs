//! A language from `[languages]`, built and run by the user's own commands.
//!
//! Nothing says what those read, so neither their builds nor their results are reused.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::mirror::Mirror;
use super::toolchain::Tool;
use super::{Artifact, Attempt, BuildOrder, Builder, Language, native};
use crate::workspace::{About, Limits};

const ABOUT: About = About {
    name: "",
    title: "",
    aliases: &[],
    icpc_code: "",
    extensions: &[],
    compilers: &[],
    interpreters: &[],
    package: "",
};

pub struct Custom;

impl Language for Custom {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    /// `{source}`, `{exe}` and `{dir}` are all in the build's folder.
    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        let settings = &order.source.language;
        let mut mirror = Mirror::of(order)?;
        let headers = headers_in(order.folder);
        for header in &headers {
            mirror.files.extend(fs::read(header).ok().map(|text| (mirror.copy_of(header), text)));
        }
        let fill = |template: &[String], tool: Option<&Tool>, folder: &Path| {
            let places = [
                ("{source}", folder.join(&mirror.home).join(order.name)),
                ("{exe}", folder.join("program")),
                ("{dir}", folder.to_owned()),
            ];
            let expand = |word: &String| {
                let put = |word: String, (name, path): &(&str, PathBuf)| {
                    word.replace(name, &path.to_string_lossy())
                };
                OsString::from(places.iter().fold(word.clone(), put))
            };
            let mut command: Vec<_> = template.iter().map(expand).collect();
            if let Some(tool) = tool {
                command[0].clone_from(&tool.command[0]);
            }
            command
        };
        let compiler = order.compiler.as_deref();
        let built = mirror.build(builder, |folder| fill(&settings.build, compiler, folder))?;
        Ok(built.map(|artifact| Artifact {
            target: fill(&settings.run, order.interpreter.as_deref(), &artifact.folder),
            used: [headers, artifact.used].concat(),
            loads_more: true,
            ..artifact
        }))
    }

    /// The commands may well be those of a built-in language.
    fn environment(&self, limits: Limits) -> Vec<(&'static str, String)> {
        [super::python::Python.environment(limits), native::environment()].concat()
    }
}

/// For a C-like language.
fn headers_in(folder: &Path) -> Vec<PathBuf> {
    const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "inl"];
    let mut files: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    files.retain(|path| path.extension().is_some_and(|own| HEADERS.iter().any(|it| own == *it)));
    files.sort();
    files
}
