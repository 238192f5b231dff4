//! Kotlin programs, which run as Java's do.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Context;
use walkdir::WalkDir;

use super::java::{self, Java};
use super::mirror::Mirror;
use super::{
    Artifact, Attempt, BuildOrder, Builder, Embedded, Language, Probe, Program, Server, flags,
    words,
};
use crate::workspace::{About, Limits};

const CLASSES: &str = "classes";
const LIBRARY: &str = "kotlin-stdlib.jar";

const ABOUT: About = About {
    name: "kotlin",
    title: "Kotlin",
    aliases: &["kt"],
    icpc_code: "kotlin",
    extensions: &["kt"],
    compilers: &["kotlinc"],
    interpreters: &["java"],
    package: "the Kotlin command-line compiler from kotlinlang.org, and a JDK",
};

pub struct Kotlin;

impl Language for Kotlin {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn starters(&self) -> Embedded {
        embedded!("starter": "solution.kt", "brute.kt")
    }

    /// The compiler's first home is the folder that its library is in.
    fn inspect(&self, probe: &mut Probe) -> Result<(), String> {
        if probe.program.ends_with("java") {
            return Java.inspect(probe);
        }
        let real = probe.program.canonicalize().unwrap_or_default();
        let beside = real.ancestors().nth(2).map(|home| home.join("lib"));
        // Package managers wrap the compiler's script. The JVM that it starts knows its real place.
        let asked = || {
            let said = probe.ask_aside(&["-J-XshowSettings:properties", "-J-version"]);
            let jar =
                said.lines().find_map(|line| line.trim().strip_prefix("java.class.path = "))?;
            Some(Path::new(jar).parent()?.to_owned())
        };
        let folder = beside.filter(|folder| folder.join(LIBRARY).is_file()).or_else(asked);
        probe.homes.extend([folder.ok_or("kotlinc does not work")?]);
        Ok(())
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        let (compiler, mut mirror) = (order.compiler()?, Mirror::of(order)?);
        let library = compiler.homes[0].join(LIBRARY);
        // A wrapper stays as it is when the compiler behind it is replaced.
        let version = fs::read(compiler.homes[0].with_file_name("build.txt")).unwrap_or_default();
        let sources: Vec<_> = mirror.files.iter().map(|(path, _)| path.clone()).collect();
        mirror.files.push(("version.txt".into(), version));
        let command = |folder: &Path| {
            [
                compiler.command.clone(),
                flags("-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData"),
                // For colours it would unpack a library into /tmp, where it may not write.
                flags("-Dkotlin.colors.enabled=false"),
                // Lambdas that are made while the program runs slow its start.
                flags("-nowarn -no-reflect -Xlambdas=class -Xsam-conversions=class"),
                order.flags(),
                words([&"-d", &folder.join(CLASSES)]),
                sources.iter().map(|source| OsString::from(folder.join(source))).collect(),
            ]
            .concat()
        };
        let artifact = match mirror.build(builder, command)? {
            Ok(artifact) => artifact,
            Err(complaint) => return Ok(Err(complaint)),
        };
        let classes = artifact.folder.join(CLASSES);
        let Some(main) = main_class(&classes) else {
            let name = order.name.display();
            return Ok(Err(format!(
                "{name} has no `main` function; Kotlin runs only as a program"
            )));
        };
        let path =
            std::env::join_paths([&classes, &library]).context("the cache's path has a colon")?;
        Ok(Ok(Artifact { target: words([&"-cp", &path, &main]), has_lanes: true, ..artifact }))
    }

    fn may_import(&self, _line: &str) -> bool {
        false
    }

    fn run_flags(&self, limits: Limits) -> Vec<String> {
        Java.run_flags(limits)
    }

    fn allowance_mib(&self, limits: Limits) -> u64 {
        Java.allowance_mib(limits)
    }

    fn reports_full_heap(&self, stderr: &str, crashed: bool) -> bool {
        Java.reports_full_heap(stderr, crashed)
    }

    fn servers(&self, builder: &Builder, program: &Program, limits: Limits) -> Vec<Server> {
        java::lanes::servers(builder, program, limits).unwrap_or_default()
    }
}

/// The class that a JVM can start. Its name follows from the file's, the package and annotations,
/// so the compiler's output is the only sure guide.
fn main_class(classes: &Path) -> Option<String> {
    let constants: [&[u8]; 2] = [b"\x01\0\x04main", b"\x01\0\x16([Ljava/lang/String;)V"];
    let name_of = |entry: walkdir::DirEntry| {
        let bytes = fs::read(entry.path()).ok()?;
        let holds = |constant: &&[u8]| bytes.windows(constant.len()).any(|it| it == *constant);
        let name = entry.path().strip_prefix(classes).ok()?.to_str()?.strip_suffix(".class")?;
        constants.iter().all(holds).then(|| name.replace('/', "."))
    };
    let found = WalkDir::new(classes).sort_by_file_name().into_iter().flatten().filter_map(name_of);
    found.min_by_key(|name| (name.contains('$'), !name.ends_with("Kt")))
}
