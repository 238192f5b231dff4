//! C#, with the .NET SDK from 8 on. Its compiler is called directly: MSBuild would take several
//! times as long, and wants the network.

mod function;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::function::Dialect;
use super::mirror::{COPIES, Mirror};
use super::toolchain::Tool;
use super::{
    Artifact, Attempt, BuildOrder, Builder, Embedded, LaneKind, Language, Probe, Program, Server,
    flags, words,
};
use crate::exec::Job;
use crate::workspace::{About, Limits};

const OLDEST_SDK: u32 = 8;
const LANE: Embedded = embedded!(".": "Lane.cs", "Image.cs", "Tool.cs");
/// Those of a new project.
const USINGS: &str = "global using System; global using System.Collections.Generic; \
    global using System.IO; global using System.Linq; global using System.Threading; \
    global using System.Threading.Tasks;";
/// For the compiler and for programs. The first two would need sockets and shared memory, and the
/// third a library that the system may lack; the others shorten the start.
const RUNTIME: [(&str, &str); 6] = [
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_EnableWriteXorExecute", "0"),
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ("DOTNET_gcConcurrent", "0"),
    ("DOTNET_gcServer", "0"),
    ("DOTNET_TieredPGO", "0"),
];
/// The heap gets this much beyond the memory limit, and collects whenever as much is new.
const YOUNG_MIB: u64 = 16;

const ABOUT: About = About {
    name: "csharp",
    title: "C#",
    aliases: &["c#", "cs", "dotnet"],
    icpc_code: "csharp",
    extensions: &["cs"],
    compilers: &["dotnet"],
    interpreters: &["dotnet"],
    package: "the .NET SDK from dot.net",
};

pub struct CSharp;

impl Language for CSharp {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn starters(&self) -> Embedded {
        embedded!("starter": "solution.cs", "brute.cs")
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_c_sharp::LANGUAGE.into())
    }

    fn dialect(&self) -> Option<&'static dyn Dialect> {
        Some(&CSharp)
    }

    /// The first two of its homes are the newest SDK and the whole installation.
    fn inspect(&self, probe: &mut Probe) -> Result<(), String> {
        let listed = probe.ask(&["--list-sdks"])?;
        let newest =
            listed.lines().last().and_then(|line| line.strip_suffix(']')?.split_once(" ["));
        let (version, folder) = newest
            .filter(|(version, _)| major_of(version) >= Some(OLDEST_SDK))
            .ok_or(format!("dotnet has no SDK of version {OLDEST_SDK} or later"))?;
        let root = Path::new(folder).parent().unwrap_or(Path::new(folder));
        if probe.is_stand_in() {
            probe.program = root.join("dotnet");
        }
        probe.homes.extend([Path::new(folder).join(version), root.into()]);
        Ok(())
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        let (compiler, mut mirror) = (order.compiler()?, Mirror::of(order)?);
        let mut options = flags("-debug:embedded -define:ONLINE_JUDGE");
        if let Some(driver) = &order.driver {
            mirror.add(&driver.files);
            options.push(format!("-main:{}", driver.entry).into());
        }
        mirror.files.push(("Usings.cs".into(), USINGS.into()));
        mirror.files.push(("StandIns.cs".into(), include_str!("StandIns.cs").into()));
        let sources: Vec<_> = mirror.files.iter().map(|(path, _)| path.clone()).collect();
        mirror.files.push(("program.runtimeconfig.json".into(), runtime_config(compiler).into()));
        options.extend(references(compiler)?.into_iter().chain(order.flags()));
        let built = mirror.build_with(builder, |folder| {
            let own = [
                format!("-out:\"{}\"", folder.join("program.dll").display()),
                format!("-pathmap:\"{}\"=.", folder.join(COPIES).display()),
            ];
            // The compiler splits a word at its commas, unless it is in quotes.
            let sources = sources.iter().map(|it| format!("\"{}\"", folder.join(it).display()));
            let words = own.into_iter().chain(sources).map(OsString::from);
            compiler_job(compiler, options.iter().cloned().chain(words).collect())
        })?;
        Ok(built.map(|artifact| Artifact {
            target: words([&artifact.folder.join("program.dll")]),
            has_lanes: cfg!(target_os = "linux"),
            ..artifact
        }))
    }

    fn may_import(&self, _line: &str) -> bool {
        false
    }

    fn environment(&self, limits: Limits) -> Vec<(&'static str, String)> {
        let heap = [
            ("DOTNET_GCHeapHardLimit", limits.memory_mib + YOUNG_MIB),
            ("DOTNET_GCgen0MaxBudget", YOUNG_MIB),
        ];
        let heap = heap.map(|(name, mib)| (name, format!("{:x}", mib << 20)));
        RUNTIME.map(|(name, value)| (name, value.to_owned())).into_iter().chain(heap).collect()
    }

    fn allowance_mib(&self, _limits: Limits) -> u64 {
        YOUNG_MIB + 48
    }

    fn reports_full_heap(&self, stderr: &str, crashed: bool) -> bool {
        crashed && (stderr.contains("OutOfMemoryException") || stderr.contains("Out of memory"))
    }

    fn servers(&self, builder: &Builder, program: &Program, limits: Limits) -> Vec<Server> {
        Vec::from_iter(server(builder, program, limits))
    }
}

fn server(builder: &Builder, program: &Program, limits: Limits) -> Option<Server> {
    let compiler = builder.toolchains.compiler(&program.settings)?.ok()?;
    let config = runtime_config(&compiler);
    let files = [LANE, &[("lane.runtimeconfig.json", &config)]].concat();
    let arguments =
        [references(&compiler).ok()?, flags("-out:lane.dll Lane.cs Image.cs Tool.cs")].concat();
    let folder = builder.part_with(&compiler, &files, &compiler_job(&compiler, arguments))?;
    let start = words([&folder.join("lane.dll"), &program.target[0]]);
    Some(Server::hosted(LaneKind::Reset, program, limits, &folder, &start))
}

fn major_of(version: &str) -> Option<u32> {
    version.split('.').next()?.parse().ok()
}

fn major_in(folder: &Path) -> Option<u32> {
    major_of(folder.file_name()?.to_str()?)
}

fn runtime_config(compiler: &Tool) -> String {
    let version = format!("{}.0.0", major_in(&compiler.homes[0]).unwrap_or(OLDEST_SDK));
    let framework = serde_json::json!({ "name": "Microsoft.NETCore.App", "version": version });
    serde_json::json!({ "runtimeOptions": { "framework": framework } }).to_string()
}

/// The options that name the SDK's class library.
fn references(compiler: &Tool) -> Result<Vec<OsString>> {
    let inside = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).collect::<std::collections::BTreeSet<PathBuf>>()
    };
    let (major, packs) = (major_in(&compiler.homes[0]), compiler.homes[1].join("packs"));
    let pack = inside(&packs.join("Microsoft.NETCore.App.Ref"))
        .into_iter()
        .rfind(|pack| major_in(pack) == major)
        .and_then(|pack| inside(&pack.join("ref")).pop_last())
        .with_context(|| format!("{} has no targeting pack; reinstall the SDK", packs.display()))?;
    let libraries = inside(&pack).into_iter().filter(|it| it.extension() == Some("dll".as_ref()));
    Ok(libraries.map(|library| format!("-r:\"{}\"", library.display()).into()).collect())
}

fn compiler_job(compiler: &Tool, arguments: Vec<OsString>) -> Job {
    let argv = [
        compiler.command.clone(),
        words([&compiler.homes[0].join("Roslyn/bincore/csc.dll")]),
        flags("-nologo -noconfig -optimize -unsafe -warn:0 -langversion:latest -utf8output"),
        arguments,
    ];
    let env = RUNTIME.map(|(name, value)| (name.into(), value.into())).into();
    Job { argv: argv.concat(), env, ..Job::default() }
}
