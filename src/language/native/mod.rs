//! Builds C, C++ and Rust.

pub(super) mod lanes;

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::store::{self, Attempt, Dependencies};
use super::{Builder, Made, Order, flags, imports, source_text, words};
use crate::text;
use crate::workspace::Family;

const PROGRAM: &str = "program";
/// Present in a build that has the lane runtime linked in.
const HAS_LANES: &str = "has-lanes";
const DEPENDENCIES: &str = "program.d";
const EVERYTHING: &str = "bits/stdc++.h";

pub fn build(builder: &Builder, order: &Order) -> Attempt<Made> {
    let is_rust = order.source.language.family == Family::Rust;
    let with_lanes = builder.compilers.is_linux() && !order.sanitize;
    let entry = fs::read(&order.source.files[0])
        .with_context(|| format!("cannot read {}", order.name.display()))?;
    let decoded = (text::is_utf16(&entry) && order.source.files.len() == 1).then(|| {
        let name = order.name.to_string_lossy().into_owned();
        (vec![(name.clone(), source_text(&entry))], name)
    });
    let driver = order.driver.as_ref().map(|driver| (driver.files.clone(), driver.entry.clone()));
    // These are built in the cache, where rustc looks for the solution's modules too.
    let generated = driver.or(decoded);
    let has_modules = is_rust && generated.is_some();
    let modules =
        if has_modules { imports::gather(order.source, &[])? } else { imports::Files::new() };
    let modules: Vec<_> = modules
        .iter()
        .filter_map(|(path, text)| Some((path.strip_prefix(order.folder).ok()?, text)))
        .collect();
    let files: Vec<_> =
        order.source.files.iter().map(|file| relative(file, order.folder)).collect();
    let key = order.key.clone().with(&entry).with_debug((
        &files,
        &modules,
        options(order),
        with_lanes.then(lanes::runtime_key),
    ));
    let folder = store::fetch(&builder.cache, &key, order.folder, |unfinished| {
        store::write_files(unfinished, modules.iter().copied())?;
        let (cwd, inputs) = match &generated {
            Some((files, entry)) => {
                store::write_files(unfinished, files.iter().cloned())?;
                (unfinished, vec![relative(Path::new(entry), unfinished)])
            }
            None => (order.folder, files.clone()),
        };
        let runtime = with_lanes.then(|| lanes::runtime_object(builder)).flatten();
        let build = Build { builder, order, cwd, unfinished, runtime };
        let built = if is_rust { build.rust(&inputs[0]) } else { build.c_family(&inputs, &entry) };
        Ok(built?.and_then(|read| refuse_answers(order, &read).map(|()| read)))
    })?;
    Ok(folder.map(|folder| Made {
        target: vec![folder.join(PROGRAM).into()],
        has_lanes: folder.join(HAS_LANES).exists(),
        folder,
        mirror: None,
    }))
}

/// Compilers are not contained, so `#include` and `include_str!` can reach an answer.
fn refuse_answers(order: &Order, read: &Dependencies) -> Result<(), String> {
    let identity = |path: &Path| path.metadata().ok().map(|status| (status.dev(), status.ino()));
    let others = read.iter().map(|path| order.folder.join(path));
    let others: Vec<_> = others
        .filter(|path| !order.source.files.contains(path))
        .filter_map(|path| identity(&path))
        .collect();
    if others.is_empty() {
        return Ok(());
    }
    let mut answers = order.problem.cases.iter().filter_map(|case| case.answer.as_ref());
    match answers.find(|answer| identity(&answer.path).is_some_and(|it| others.contains(&it))) {
        Some(answer) => Err(format!(
            "{} includes the answer file {}, which a solution may not read",
            order.name.display(),
            text::shown(&answer.path)
        )),
        None => Ok(()),
    }
}

/// `path` as a compiler that runs in `folder` is given it, and shows it in messages.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let inner = path.strip_prefix(folder).unwrap_or(path);
    if inner.to_string_lossy().starts_with(['-', '@']) {
        Path::new(".").join(inner)
    } else {
        inner.to_owned()
    }
}

/// The defaults, as on the common judges, and then the user's flags, which override them.
fn options(order: &Order) -> Vec<OsString> {
    let language = &order.source.language;
    let has = |prefixes: &[&str]| {
        language.flags.iter().any(|flag| prefixes.iter().any(|it| flag.contains(it)))
    };
    let mut options = flags(match language.family {
        Family::Rust => {
            "--crate-name solution --crate-type bin --cap-lints allow -C strip=debuginfo"
        }
        Family::C => "-O2 -std=gnu17 -DONLINE_JUDGE -pthread",
        _ => "-O2 -std=gnu++20 -DONLINE_JUDGE -pthread",
    });
    if language.family == Family::Rust {
        // rustc refuses these two where they are given twice.
        options.extend(flags(if has(&["opt-level", "-O"]) { "" } else { "-O" }));
        options.extend(flags(if has(&["--edition"]) { "" } else { "--edition=2021" }));
    }
    options.extend(flags(match language.family {
        _ if !order.sanitize => "",
        Family::Rust => "-C overflow-checks=on -C debug-assertions=on",
        _ => "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS",
    }));
    options.extend(language.flags.iter().map(OsString::from));
    options
}

struct Build<'a> {
    builder: &'a Builder,
    order: &'a Order<'a>,
    cwd: &'a Path,
    unfinished: &'a Path,
    runtime: Option<PathBuf>,
}

impl Build<'_> {
    fn c_family(&self, inputs: &[PathBuf], entry: &[u8]) -> Attempt<Dependencies> {
        let (order, options) = (self.order, options(self.order));
        let compiler = order.compiler.as_deref().context("no compiler")?;
        let mut command = [compiler.command.clone(), options.clone()].concat();
        command.extend(words([
            &"-iquote",
            &if self.cwd == order.folder { Path::new(".") } else { order.folder },
        ]));
        let wants_everything = order.driver.is_some() || source_text(entry).contains(EVERYTHING);
        if order.source.language.family == Family::Cpp && wants_everything && !order.sanitize {
            // The compiler takes a precompiled header where it fits, and else the stand-in beside it.
            let files = [
                ("everything.h", "#include <bits/stdc++.h>\n"),
                (EVERYTHING, "#include_next <bits/stdc++.h>\n"),
            ];
            let arguments =
                [options, flags("-x c++-header everything.h -o bits/stdc++.h.gch")].concat();
            if let Some(header) = self.builder.part(compiler, &files, &arguments) {
                command.extend(words([&"-I", &header]));
            }
        }
        let (mut objects, mut dependencies) = (Vec::new(), Vec::new());
        for (index, input) in inputs.iter().enumerate() {
            let object = self.unfinished.join(format!("{index}.o"));
            let step = words([
                &"-c",
                input,
                &"-o",
                &object,
                &"-MMD",
                &"-MT",
                &PROGRAM,
                &"-MF",
                &self.unfinished.join(DEPENDENCIES),
            ]);
            if let Err(complaint) = self.run([command.clone(), step].concat())? {
                return Ok(Err(complaint));
            }
            dependencies.extend(self.dependencies());
            objects.push(object.into_os_string());
        }
        // Libraries among the user's flags must come after the objects that need them.
        let link = [
            compiler.command.clone(),
            objects,
            command.split_off(compiler.command.len()),
            flags("-lm"),
        ]
        .concat();
        // Where it is installed, gold links the static C++ library in half the time.
        let ways = ["-static -s -fuse-ld=gold -Wl,--build-id=none", "-static", ""];
        let ways = &ways[usize::from(order.source.language.family != Family::Cpp)..];
        let linked = self.link(&link, ways, |runtime| words([&runtime]))?;
        Ok(linked.map(|()| dependencies))
    }

    fn rust(&self, input: &Path) -> Attempt<Dependencies> {
        let compiler = self.order.compiler.as_deref().context("no compiler")?;
        let mut emit = OsString::from("--emit=link,dep-info=");
        emit.push(self.unfinished.join(DEPENDENCIES));
        let mut command =
            [compiler.command.clone(), options(self.order), words([&emit, &input])].concat();
        // rustc leaves the linker looking for shared libraries, and the runtime adds `-lc`.
        let ways =
            ["-Ctarget-feature=+crt-static -Crelocation-model=static -Clink-arg=-Wl,-Bstatic", ""];
        let with = |runtime: &Path| {
            let mut argument = OsString::from("-Clink-arg=");
            argument.push(runtime);
            words([&argument, &"-Clink-arg=-lc"])
        };
        let mut linked = self.link(&command, &ways, with)?;
        if linked.as_ref().is_err_and(|complaint| complaint.contains("Rust 2024"))
            && let Some(edition) = command.iter_mut().find(|flag| *flag == "--edition=2021")
        {
            *edition = "--edition=2024".into();
            linked = self.link(&command, &ways, with)?;
        }
        Ok(linked.map(|()| self.dependencies()))
    }

    /// Links with the lane runtime in the first of `ways` that works; failing all, without it.
    /// A static program starts faster.
    fn link(
        &self,
        command: &[OsString],
        ways: &[&str],
        with: impl Fn(&Path) -> Vec<OsString>,
    ) -> Attempt<()> {
        let command = [command, &words([&"-o", &self.unfinished.join(PROGRAM)])].concat();
        let has_sanitizer = command.iter().any(|flag| flag.to_string_lossy().contains("sanitize"));
        // rustc also compiles in this step, and a compile error is not worth repeating.
        let is_rust = self.order.source.language.family == Family::Rust;
        if let Some(runtime) = self.runtime.as_ref().filter(|_| !has_sanitizer) {
            for way in ways {
                match self.run([&command[..], &flags(way), &with(runtime)].concat())? {
                    Ok(()) => {
                        return store::write_files(self.unfinished, [(HAS_LANES, "")]).map(Ok);
                    }
                    Err(complaint) if !is_rust || complaint.contains("linking with") => {}
                    Err(complaint) => return Ok(Err(complaint)),
                }
            }
        }
        self.run(command)
    }

    fn run(&self, command: Vec<OsString>) -> Attempt<()> {
        self.builder.compile(command, self.cwd, self.unfinished)
    }

    /// The user's files among those that the compiler says it read.
    fn dependencies(&self) -> Dependencies {
        let listed = fs::read(self.unfinished.join(DEPENDENCIES)).unwrap_or_default();
        let read = prerequisites(&String::from_utf8_lossy(&listed))
            .into_iter()
            .map(|path| self.cwd.join(path));
        let own = read.filter(|path| {
            !path.starts_with(&self.builder.cache.root) || path.starts_with(self.order.folder)
        });
        own.map(|path| relative(&path, self.order.folder)).collect()
    }
}

/// The paths after the colon in the first rule of a makefile.
fn prerequisites(makefile: &str) -> Vec<String> {
    let joined = makefile.replace("\\\n", " ");
    let rule =
        joined.lines().next().and_then(|line| line.split_once(": ")).map_or("", |(_, paths)| paths);
    let unescape = |path: &str| path.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    rule.replace("\\ ", "\0").split(' ').filter(|path| !path.is_empty()).map(unescape).collect()
}
