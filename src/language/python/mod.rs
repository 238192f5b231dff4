//! Python, in CPython or PyPy.

pub(super) mod function;
mod lanes;
mod mutation;
mod tracer;

use std::path::PathBuf;

use super::mirror::Mirror;
use super::{
    Artifact, Attempt, BuildOrder, Builder, Dialect, Embedded, Flavour, Language, MutationSyntax,
    Probe, Program, Server, words,
};
use crate::workspace::{About, Limits};

const ABOUT: About = About {
    name: "python",
    title: "Python",
    aliases: &["py", "python3"],
    icpc_code: "python3",
    extensions: &["py", "py3"],
    compilers: &[],
    interpreters: &["python3", "python", "pypy3"],
    package: "Python 3",
};

pub struct Python;

impl Language for Python {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn starters(&self) -> Embedded {
        embedded!("starter": "solution.py", "brute.py")
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_python::LANGUAGE.into())
    }

    fn dialect(&self) -> Option<&'static dyn Dialect> {
        Some(&function::PythonDialect)
    }

    fn inspect(&self, probe: &mut Probe) -> Result<(), String> {
        const ASK: &str = "import os, sys; assert sys.version_info[0] > 2; print('\\n'.join(\
            [sys.executable, os.path.dirname(os.__file__), sys.prefix, sys.base_prefix] + sys.path[1:]))";
        let said = probe.ask(&["-c", ASK])?;
        let paths: Vec<_> = said.lines().map(PathBuf::from).filter(|it| it.is_absolute()).collect();
        if let [executable, standard, _, _, searched @ ..] = &paths[..] {
            if probe.is_shim {
                probe.program.clone_from(executable);
            }
            let is_standard = |it: &PathBuf| it == standard || it.ends_with("lib-dynload");
            probe.packages = searched.iter().filter(|it| !is_standard(it)).cloned().collect();
        }
        probe.homes = paths;
        Ok(())
    }

    fn has_flavour(&self, flavour: Flavour) -> bool {
        flavour == Flavour::Coverage
    }

    fn mutation_syntax(&self) -> Option<&'static MutationSyntax> {
        Some(&mutation::SYNTAX)
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        const CHECK: &str = "import sys; sys.tracebacklimit = 0\n\
            for name in sys.argv[1:]: compile(open(name, 'rb').read(), name[2:], 'exec')";
        let (mut mirror, check) = (Mirror::of(order)?, words([&"-B", &"-c", &CHECK]));
        if order.flavour != Flavour::Coverage {
            return mirror.script(builder, check);
        }
        tracer::add(&mut mirror, order);
        Ok(mirror.script(builder, check)?.map(tracer::entered))
    }

    fn may_import(&self, line: &str) -> bool {
        line.contains("import") || line.contains("sys.path")
    }

    fn search_path(&self) -> Option<&'static str> {
        Some("PYTHONPATH")
    }

    fn environment(&self, _limits: Limits) -> Vec<(&'static str, String)> {
        [("PYTHONUTF8", "1"), ("PYTHONDONTWRITEBYTECODE", "1")]
            .map(|(name, value)| (name, value.to_owned()))
            .into()
    }

    fn servers(&self, builder: &Builder, program: &Program, limits: Limits) -> Vec<Server> {
        lanes::servers(builder, program, limits).unwrap_or_default()
    }
}
