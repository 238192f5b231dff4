//! TypeScript, from 5.6 on: its types are removed, not checked, and the rest is JavaScript.

use std::ffi::OsString;
use std::path::Path;

use super::function::code::Code;
use super::function::{Definition, Driver, Heir, Plan, Typing};
use super::javascript::{JavaScript, function::JavaScriptDialect};
use super::mirror::Mirror;
use super::{
    Artifact, Attempt, BuildOrder, Builder, Dialect, Embedded, Language, Probe, Program, Server,
    flags, words,
};
use crate::text::{self, pattern};
use crate::workspace::{About, Limits};

const OLDEST: [u32; 2] = [5, 6];
/// Each file is translated by itself, so only the smallest library has to be read.
const OPTIONS: &str = "--noCheck --lib es5 --noResolve --target es2022 --module commonjs \
    --esModuleInterop --inlineSourceMap --pretty false";

const ABOUT: About = About {
    name: "typescript",
    title: "TypeScript",
    aliases: &["ts"],
    icpc_code: "typescript",
    extensions: &["ts"],
    compilers: &["tsc"],
    interpreters: &["node", "nodejs"],
    package: "Node.js, then `npm install -g typescript`",
};

pub struct TypeScript;

impl Language for TypeScript {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn starters(&self) -> Embedded {
        embedded!("starter": "solution.ts", "brute.ts")
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into())
    }

    fn dialect(&self) -> Option<&'static dyn Dialect> {
        Some(&TypeScript)
    }

    fn inspect(&self, probe: &mut Probe) -> Result<(), String> {
        let said = probe.ask(&["--version"])?;
        // Node answers `v22.1.0`.
        let Some(version) = said.trim().strip_prefix("Version ") else {
            return JavaScript.inspect(probe);
        };
        let numbers: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
        match numbers[..] < OLDEST[..] {
            true => Err(format!("tsc {version} is older than {}.{}", OLDEST[0], OLDEST[1])),
            false => Ok(()),
        }
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        let mut mirror = Mirror::of(order)?;
        let mut command = [order.compiler()?.command.clone(), flags(OPTIONS)].concat();
        let mut entry = Path::new(order.name).with_extension("js");
        if let Some(driver) = &order.driver {
            mirror.add(&driver.files);
            entry = driver.entry.clone().into();
            // As LeetCode does.
            command.push("--alwaysStrict".into());
        }
        command.extend(order.flags());
        let mut sources = Vec::new();
        for (path, content) in &mut mirror.files {
            if path.extension() == Some("ts".as_ref()) {
                *content = with_plain_requires(&text::lossy(content)).into_bytes();
                sources.push(path.clone());
            }
        }
        // Node would otherwise obey a `package.json` somewhere above the cache.
        mirror.files.push(("package.json".into(), r#"{"type": "commonjs"}"#.into()));
        let built = mirror.build(builder, |folder| {
            let sources = sources.iter().map(|source| OsString::from(folder.join(source)));
            command.iter().cloned().chain(sources).collect()
        })?;
        Ok(built.map(|artifact| Artifact {
            target: words([&artifact.folder.join(&mirror.home).join(entry)]),
            has_lanes: true,
            ..artifact
        }))
    }

    fn may_import(&self, line: &str) -> bool {
        JavaScript.may_import(line)
    }

    fn imported_extensions(&self) -> &'static [&'static str] {
        &["js", "cjs", "json"]
    }

    fn search_path(&self) -> Option<&'static str> {
        JavaScript.search_path()
    }

    fn run_flags(&self, limits: Limits) -> Vec<String> {
        [JavaScript.run_flags(limits), vec!["--enable-source-maps".into()]].concat()
    }

    fn allowance_mib(&self, limits: Limits) -> u64 {
        JavaScript.allowance_mib(limits)
    }

    fn reports_full_heap(&self, stderr: &str, crashed: bool) -> bool {
        JavaScript.reports_full_heap(stderr, crashed)
    }

    fn servers(&self, builder: &Builder, program: &Program, limits: Limits) -> Vec<Server> {
        JavaScript.servers(builder, program, limits)
    }
}

/// For `import * as fs from "fs"`, the compiler would copy all of the module, which no lane can
/// offer. For Node's own modules a plain `require` does the same.
fn with_plain_requires(source: &str) -> String {
    let import = pattern(
        r#"(?m)^import +(?:\* *as +)?([\w$]+) +from *(["'](?:node:)?(?:assert|fs|os|process|readline|util)["'])"#,
    );
    import.replace_all(source, "import $1 = require($2)").into_owned()
}

/// JavaScript's driver edits the source without touching its types.
impl Dialect for TypeScript {
    fn parse<'a>(&self, source: &'a str, path: &'a Path) -> Code<'a> {
        Code::parse(tree_sitter_typescript::LANGUAGE_TYPESCRIPT, source, path)
    }

    fn definitions(&self, code: &Code) -> Vec<Definition> {
        JavaScriptDialect.definitions(code)
    }

    fn heirs(&self, code: &Code) -> Vec<Heir> {
        JavaScriptDialect.heirs(code)
    }

    fn typing(&self) -> Typing {
        JavaScriptDialect.typing()
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        JavaScriptDialect.has_entry_point(code)
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        JavaScriptDialect.reads_stdin(code)
    }

    fn may_use_own_files(&self, code: &Code) -> bool {
        JavaScriptDialect.may_use_own_files(code)
    }

    fn driver(&self, code: &Code, plan: &Plan) -> Driver {
        let mut driver = JavaScriptDialect.driver(code, plan);
        let written = Path::new(".").join(&*code.file_name());
        let [written, translated] = [&written, &written.with_extension("js")]
            .map(|path| serde_json::json!(path).to_string());
        for (_, text) in driver.files.iter_mut().filter(|(name, _)| *name == driver.entry) {
            *text = text.replace(&written, &translated);
        }
        driver
    }
}
