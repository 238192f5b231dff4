//! Builds for languages that run in an interpreter or by the user's own commands.
//!
//! Each runs from a copy of its sources, so that a result belongs to the text that was hashed,
//! and so that the user's folder, which may hold answers, need not be readable.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::function::java_program;
use super::store::{self, Attempt};
use super::{Builder, Made, Order, flags, imports, source_text, words};
use crate::cache::Key;
use crate::text;
use crate::workspace::{Family, Source};

const COPIES: &str = "src";

/// The sources as they are laid out in the build's folder.
struct Mirror<'a> {
    /// The user's folder that [`COPIES`] stands for.
    root: PathBuf,
    source: &'a Source,
    files: Vec<(PathBuf, Vec<u8>)>,
    /// Where the entry file's folder is.
    home: PathBuf,
}

impl<'a> Mirror<'a> {
    fn of(order: &Order<'a>) -> Result<Self> {
        let gathered = imports::gather(order.source, &order.above)?;
        let source = order.source;
        let holds_all =
            |folder: &&Path| gathered.keys().all(|path| source.place_of(path).starts_with(folder));
        let home = source.place_of(order.folder);
        let root = home.ancestors().find(holds_all).unwrap_or(&home).to_owned();
        let mut mirror = Self { root, source, files: Vec::new(), home: PathBuf::new() };
        mirror.home = mirror.copy_of(order.folder);
        // Of two files with one place, the included one is kept.
        let is_replaced = |path: &Path| {
            source.files.iter().any(|other| other != path && source.place_of(other) == path)
        };
        let kept = gathered.into_iter().filter(|(path, _)| !is_replaced(path));
        mirror.files = kept.map(|(path, content)| (mirror.copy_of(&path), content)).collect();
        Ok(mirror)
    }

    /// Where the user's `path` is in the build's folder.
    fn copy_of(&self, path: &Path) -> PathBuf {
        let path = self.source.place_of(path);
        Path::new(COPIES).join(path.strip_prefix(&self.root).unwrap_or(&path))
    }

    /// Adds generated files beside the entry file, in place of any with the same names.
    fn add(&mut self, files: &[(String, String)]) {
        for (name, content) in files {
            let path = self.home.join(name);
            self.files.retain(|(other, _)| *other != path);
            self.files.push((path, content.clone().into_bytes()));
        }
    }

    /// Copies the files into a build, and runs the command that `compile` gives for that folder.
    fn build(
        &self,
        builder: &Builder,
        key: Key,
        compile: impl Fn(&Path) -> Vec<OsString>,
    ) -> Attempt<Made> {
        let key = key.with_debug(compile(Path::new("")));
        let key =
            self.files.iter().fold(key, |key, (path, content)| key.with_debug(path).with(content));
        let folder = store::fetch(&builder.cache, &key, &self.root, |unfinished| {
            store::write_files(
                unfinished,
                self.files.iter().map(|(path, content)| (path, content)),
            )?;
            let command = compile(unfinished);
            if command.is_empty() {
                return Ok(Ok(Vec::new()));
            }
            let compiled =
                builder.compile(command, &unfinished.join(&self.home), &unfinished.join(COPIES))?;
            Ok(compiled.map(|()| Vec::new()))
        })?;
        Ok(folder.map(|folder| {
            // Interpreters resolve links in the paths that they print.
            let folder = folder.canonicalize().unwrap_or(folder);
            let mirror = Some((folder.join(COPIES).display().to_string(), text::shown(&self.root)));
            Made { folder, mirror, ..Made::default() }
        }))
    }
}

/// Python and JavaScript. A syntax error is found here, so that it is a `CE`.
pub fn script(builder: &Builder, order: &Order) -> Attempt<Made> {
    const CHECK_PYTHON: &str = "import sys; sys.tracebacklimit = 0\n\
        for name in sys.argv[1:]: compile(open(name, 'rb').read(), name[2:], 'exec')";
    let interpreter = order.interpreter.as_deref().context("no interpreter")?;
    let mut mirror = Mirror::of(order)?;
    let mut entry = order.name.to_owned();
    if let Some(driver) = &order.driver {
        mirror.add(&driver.files);
        entry = driver.entry.clone().into();
    }
    let own = mirror.files.iter().find(|(path, _)| *path == mirror.home.join(order.name));
    let is_python = order.source.language.family == Family::Python;
    let is_module = !is_python
        && order.driver.is_none()
        && own.is_some_and(|(_, content)| is_es_module(&source_text(content)));
    if !is_python {
        // Node would otherwise obey a `package.json` somewhere above the cache.
        let kind = if is_module { "module" } else { "commonjs" };
        mirror.files.push(("package.json".into(), format!(r#"{{"type": "{kind}"}}"#).into_bytes()));
    }
    let check = if is_python { words([&"-B", &"-c", &CHECK_PYTHON]) } else { flags("--check") };
    let command =
        [interpreter.command.clone(), check, words([&Path::new(".").join(order.name)])].concat();
    Ok(mirror.build(builder, order.key.clone(), |_| command.clone())?.map(|made| Made {
        target: words([&made.folder.join(&mirror.home).join(&entry)]),
        has_lanes: !is_module,
        ..made
    }))
}

fn is_es_module(source: &str) -> bool {
    source
        .lines()
        .any(|line| ["import ", "import{", "export "].iter().any(|start| line.starts_with(start)))
}

pub fn java(builder: &Builder, order: &Order) -> Attempt<Made> {
    let compiler = order.compiler.as_deref().context("no compiler")?;
    let mut mirror = Mirror::of(order)?;
    let name = order.name.to_string_lossy();
    let own = mirror.files.iter().position(|(path, _)| *path == mirror.home.join(order.name));
    let (_, own) = mirror.files.remove(own.context("the entry file is missing")?);
    let plain = order.driver.is_none().then(|| java_program(&source_text(&own), &name)).flatten();
    let Some(program) = order.driver.as_ref().or(plain.as_ref()) else {
        return Ok(Err(format!("{name} has no `main` method")));
    };
    mirror.add(&program.files);
    let generated = program.files.iter().map(|(name, _)| Path::new(".").join(name));
    let copies: Vec<_> = order.source.files[1..].iter().map(|file| mirror.copy_of(file)).collect();
    let others = copies.iter().filter_map(|copy| copy.strip_prefix(COPIES).ok());
    let up: PathBuf = mirror.home.iter().skip(1).map(|_| "..").collect();
    let inputs: Vec<OsString> = generated
        .chain(others.map(|file| Path::new(".").join(&up).join(file)))
        .map(OsString::from)
        .collect();
    let options = [
        flags("-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData"),
        flags("-encoding UTF-8 -nowarn -proc:none -XDstringConcat=inline -cp . -sourcepath ."),
        order.source.language.flags.iter().map(OsString::from).collect(),
    ];
    let command = |unfinished: &Path| {
        [
            compiler.command.clone(),
            options.concat(),
            words([&"-d", &unfinished.join("classes")]),
            inputs.clone(),
        ]
        .concat()
    };
    Ok(mirror.build(builder, order.key.clone(), command)?.map(|made| Made {
        target: words([&"-cp", &made.folder.join("classes"), &program.entry]),
        has_lanes: true,
        ..made
    }))
}

/// A language from `[languages]`: `{source}`, `{exe}` and `{dir}` are all in the build's folder.
pub fn custom(builder: &Builder, order: &Order) -> Attempt<Made> {
    let language = &order.source.language;
    let mut mirror = Mirror::of(order)?;
    mirror.files.extend(imports::headers(order.source, &mirror.home));
    let fill = |template: &[String], tool: Option<&super::Tool>, folder: &Path| {
        let places = [
            ("{source}", folder.join(&mirror.home).join(order.name)),
            ("{exe}", folder.join("program")),
            ("{dir}", folder.to_owned()),
        ];
        let expand = |word: &String| {
            places.iter().fold(word.clone(), |word, (name, path)| {
                word.replace(name, &path.to_string_lossy())
            })
        };
        let mut command: Vec<OsString> = template.iter().map(|word| expand(word).into()).collect();
        if let Some(tool) = tool {
            command[0].clone_from(&tool.command[0]);
        }
        command
    };
    // A script that the commands name is part of the language, so editing it must rebuild.
    let named = language
        .build
        .iter()
        .chain(&language.run)
        .skip(1)
        .map(Path::new)
        .filter(|word| word.is_absolute());
    let stamps: Vec<_> =
        named.map(|path| path.metadata().and_then(|status| status.modified()).ok()).collect();
    let made = mirror.build(builder, order.key.clone().with_debug(stamps), |unfinished| {
        fill(&language.build, order.compiler.as_deref(), unfinished)
    })?;
    Ok(made.map(|made| Made {
        target: fill(&language.run, order.interpreter.as_deref(), &made.folder),
        ..made
    }))
}
