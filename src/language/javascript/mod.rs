//! JavaScript, in Node.

pub(super) mod function;
pub(super) mod lanes;
mod mutation;

use super::mirror::Mirror;
use super::{
    Artifact, Attempt, BuildOrder, Builder, Dialect, Embedded, Language, MutationSyntax, Probe,
    Program, Server, flags,
};
use crate::text;
use crate::workspace::{About, Limits};

const ABOUT: About = About {
    name: "javascript",
    title: "JavaScript",
    aliases: &["js", "node"],
    icpc_code: "javascript",
    extensions: &["js"],
    compilers: &[],
    interpreters: &["node", "nodejs"],
    package: "Node.js",
};

pub struct JavaScript;

impl Language for JavaScript {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn starters(&self) -> Embedded {
        embedded!("starter": "solution.js", "brute.js")
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_javascript::LANGUAGE.into())
    }

    fn dialect(&self) -> Option<&'static dyn Dialect> {
        Some(&function::JavaScriptDialect)
    }

    fn inspect(&self, probe: &mut Probe) -> Result<(), String> {
        if probe.is_shim {
            probe.program = probe.ask(&["-p", "process.execPath"])?.trim_end().into();
        }
        Ok(())
    }

    fn mutation_syntax(&self) -> Option<&'static MutationSyntax> {
        Some(&mutation::SYNTAX)
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        let is_module = order.driver.is_none() && is_es_module(&text::lossy(&order.entry));
        let mut mirror = Mirror::of(order)?;
        // Node would otherwise obey a `package.json` somewhere above the cache.
        let kind = if is_module { "module" } else { "commonjs" };
        mirror.files.push(("package.json".into(), format!(r#"{{"type": "{kind}"}}"#).into_bytes()));
        let built = mirror.script(builder, flags("--check"))?;
        Ok(built.map(|artifact| Artifact { has_lanes: !is_module, ..artifact }))
    }

    fn may_import(&self, line: &str) -> bool {
        ["require", "import", "from"].iter().any(|word| line.contains(word))
    }

    fn imported_extensions(&self) -> &'static [&'static str] {
        &["cjs", "mjs", "json"]
    }

    fn search_path(&self) -> Option<&'static str> {
        Some("NODE_PATH")
    }

    fn run_flags(&self, limits: Limits) -> Vec<String> {
        vec![
            format!("--max-old-space-size={}", limits.memory_mib.max(16)),
            format!("--stack-size={}", (limits.memory_mib * 900).min(1 << 20)),
        ]
    }

    fn allowance_mib(&self, _limits: Limits) -> u64 {
        64
    }

    fn reports_full_heap(&self, stderr: &str, crashed: bool) -> bool {
        crashed && stderr.contains("JavaScript heap out of memory")
    }

    fn servers(&self, builder: &Builder, program: &Program, limits: Limits) -> Vec<Server> {
        lanes::servers(builder, program, limits).unwrap_or_default()
    }
}

fn is_es_module(source: &str) -> bool {
    let starts = ["import ", "import{", "export "];
    source.lines().any(|line| starts.iter().any(|start| line.starts_with(start)))
}
