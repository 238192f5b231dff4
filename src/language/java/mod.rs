//! Java, from JDK 8 on.

pub(super) mod function;
pub(super) mod lanes;
mod mutation;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use self::function::java_program;
use super::mirror::{COPIES, Mirror};
use super::{
    Artifact, Attempt, BuildOrder, Builder, Dialect, Embedded, Language, MutationSyntax, Probe,
    Program, Server, flags, words,
};
use crate::text;
use crate::workspace::{About, Limits};

const CLASSES: &str = "classes";

const ABOUT: About = About {
    name: "java",
    title: "Java",
    aliases: &[],
    icpc_code: "java",
    extensions: &["java"],
    compilers: &["javac"],
    interpreters: &["java"],
    package: "a JDK",
};

pub struct Java;

impl Language for Java {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn starters(&self) -> Embedded {
        embedded!("starter": "Solution.java", "Brute.java")
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_java::LANGUAGE.into())
    }

    fn dialect(&self) -> Option<&'static dyn Dialect> {
        Some(&function::JavaDialect)
    }

    fn inspect(&self, probe: &mut Probe) -> Result<(), String> {
        if !probe.is_stand_in() {
            return Ok(());
        }
        let name = probe.program.file_name().unwrap_or_default().to_owned();
        let to_runtime = if name == "javac" { "-J" } else { "" };
        let ask = format!("{to_runtime}-XshowSettings:properties");
        probe.ask(&["-version"])?;
        let said = probe.ask_aside(&[&ask, "-version"]);
        let Some(home) = said.lines().find_map(|line| line.trim().strip_prefix("java.home = "))
        else {
            return Ok(());
        };
        // JDK 8 keeps its runtime in a folder of its own.
        let programs = Path::new(home).ancestors().take(2).map(|it| it.join("bin").join(&name));
        if let Some(real) = programs.into_iter().find(|it| it.is_file()).filter(|_| probe.is_shim) {
            probe.program = real;
        }
        probe.homes.push(home.into());
        Ok(())
    }

    fn mutation_syntax(&self) -> Option<&'static MutationSyntax> {
        Some(&mutation::SYNTAX)
    }

    fn build(&self, builder: &Builder, order: &BuildOrder) -> Attempt<Artifact> {
        let compiler = order.compiler()?;
        let mut mirror = Mirror::of(order)?;
        let (name, own) = (order.name.to_string_lossy(), mirror.home.join(order.name));
        mirror.files.retain(|(path, _)| *path != own);
        let plain = order.driver.is_none().then(|| java_program(&text::lossy(&order.entry), &name));
        let plain = plain.flatten();
        let Some(program) = order.driver.as_ref().or(plain.as_ref()) else {
            return Ok(Err(format!("{name} has no `main` method")));
        };
        mirror.add(&program.files);
        // The javac of JDK 8 does not make the folder that it writes to.
        mirror.files.push((Path::new(CLASSES).join(".keep"), Vec::new()));
        let generated = program.files.iter().map(|(name, _)| Path::new(".").join(name));
        let copies: Vec<_> = order.source.files[1..].iter().map(|it| mirror.copy_of(it)).collect();
        let others = copies.iter().filter_map(|copy| copy.strip_prefix(COPIES).ok());
        let up: PathBuf = mirror.home.iter().skip(1).map(|_| "..").collect();
        let others = others.map(|file| Path::new(".").join(&up).join(file));
        let inputs: Vec<_> = generated.chain(others).map(OsString::from).collect();
        let command = |unfinished: &Path| {
            [
                compiler.command.clone(),
                flags("-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData"),
                flags(
                    "-encoding UTF-8 -nowarn -proc:none -XDstringConcat=inline -cp . -sourcepath .",
                ),
                order.flags(),
                words([&"-d", &unfinished.join(CLASSES)]),
                inputs.clone(),
            ]
            .concat()
        };
        Ok(mirror.build(builder, command)?.map(|artifact| Artifact {
            target: words([&"-cp", &artifact.folder.join(CLASSES), &program.entry]),
            has_lanes: true,
            ..artifact
        }))
    }

    fn run_flags(&self, limits: Limits) -> Vec<String> {
        let young = young_generation_mib(limits);
        let (heap, stack) = (limits.memory_mib + young, stack_mib(limits));
        let flags = format!(
            "-XX:+UseSerialGC -XX:-UsePerfData -Dfile.encoding=UTF-8 -DONLINE_JUDGE=true \
             -Xss{stack}m -Xmn{young}m -Xms{heap}m -Xmx{heap}m"
        );
        flags.split(' ').map(str::to_owned).collect()
    }

    fn allowance_mib(&self, limits: Limits) -> u64 {
        young_generation_mib(limits) + 64
    }

    fn reports_full_heap(&self, stderr: &str, crashed: bool) -> bool {
        let signs = ["OutOfMemoryError: Java heap space", "OutOfMemoryError: GC overhead"];
        // The JVM exits with 0 when any thread but the first dies.
        (crashed || stderr.contains("Exception in thread"))
            && signs.iter().any(|sign| stderr.contains(sign))
    }

    fn servers(&self, builder: &Builder, program: &Program, limits: Limits) -> Vec<Server> {
        lanes::servers(builder, program, limits).unwrap_or_default()
    }
}

/// Kept small, so that one array can take the whole limit in the old generation.
fn young_generation_mib(limits: Limits) -> u64 {
    (limits.memory_mib / 4).clamp(4, 32)
}

fn stack_mib(limits: Limits) -> u64 {
    limits.memory_mib.min(1024)
}
