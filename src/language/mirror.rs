//! Builds from a copy of the sources.
//!
//! A result then belongs to the text that was hashed, and the user's folder, which may hold
//! answers, need not be readable while the program runs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::store::{self, Attempt, Reads};
use super::{Artifact, BuildOrder, Builder, imports, reads, words};
use crate::exec::Job;
use crate::text;

pub const COPIES: &str = "src";
/// A relative path in a flag names a copy, which the key covers; under this it names nothing.
const NOWHERE: &str = "/dev/null";

/// The sources as they are laid out in the build's folder.
pub struct Mirror<'a> {
    order: &'a BuildOrder<'a>,
    /// The user's folder that [`COPIES`] stands for.
    root: PathBuf,
    originals: imports::Files,
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// Where the entry file's folder is.
    pub home: PathBuf,
}

impl<'a> Mirror<'a> {
    pub fn of(order: &'a BuildOrder<'a>) -> Result<Self> {
        let source = order.source;
        let originals = imports::gather(source, &order.above)?;
        let holds_all =
            |folder: &&Path| originals.keys().all(|path| source.place_of(path).starts_with(folder));
        let home = source.place_of(order.folder);
        let root = home.ancestors().find(holds_all).unwrap_or(&home).to_owned();
        let mut mirror = Self { order, root, originals, files: Vec::new(), home: PathBuf::new() };
        mirror.home = mirror.copy_of(order.folder);
        // Of two files with one place, the included one is kept.
        let is_replaced = |path: &Path| {
            source.files.iter().any(|other| other != path && source.place_of(other) == path)
        };
        let kept = mirror.originals.iter().filter(|(path, _)| !is_replaced(path));
        mirror.files = kept.map(|(path, text)| (mirror.copy_of(path), text.clone())).collect();
        Ok(mirror)
    }

    /// Where the user's `path` is in the build's folder.
    pub fn copy_of(&self, path: &Path) -> PathBuf {
        let path = self.order.source.place_of(path);
        Path::new(COPIES).join(path.strip_prefix(&self.root).unwrap_or(&path))
    }

    /// Adds generated files beside the entry file, in place of any with the same names.
    pub fn add(&mut self, files: &[(String, String)]) {
        for (name, content) in files {
            let path = self.home.join(name);
            self.files.retain(|(other, _)| *other != path);
            self.files.push((path, content.clone().into_bytes()));
        }
    }

    /// Copies the files into a build, and runs the command that `compile` gives for that folder.
    pub fn build(
        &self,
        builder: &Builder,
        compile: impl Fn(&Path) -> Vec<OsString>,
    ) -> Attempt<Artifact> {
        self.build_with(builder, |folder| Job { argv: compile(folder), ..Job::default() })
    }

    /// The same, for a compiler that needs variables, or a folder of its own to write in.
    pub fn build_with(
        &self,
        builder: &Builder,
        compile: impl Fn(&Path) -> Job,
    ) -> Attempt<Artifact> {
        let (order, settings) = (self.order, &self.order.source.language);
        let key = order.key.clone().with_debug(compile(Path::new("")));
        let key =
            self.files.iter().fold(key, |key, (path, content)| key.with_debug(path).with(content));
        let built = store::fetch(&builder.cache, &key, &self.root, |unfinished| {
            store::write_files(unfinished, self.files.iter().map(|(path, text)| (path, text)))?;
            let job = Job { cwd: Some(unfinished.join(&self.home).into()), ..compile(unfinished) };
            if job.argv.is_empty() {
                return Ok(Ok(Reads::Known(Vec::new())));
            }
            let compiled = builder.compile_job(&order.access, job, &unfinished.join(COPIES))?;
            Ok(compiled.map(|_| match settings.is_custom() {
                true => Reads::Unknown,
                false => {
                    reads::everything_under(&reads::named_by(&settings.flags, Path::new(NOWHERE)))
                }
            }))
        })?;
        let search_path = super::of(settings).search_path().map(reads::search_folders);
        let libraries = [search_path.unwrap_or_default(), settings.readable.clone()].concat();
        let mut used: Vec<_> = self.originals.keys().cloned().collect();
        if !libraries.is_empty() {
            let folders: Vec<_> = libraries.iter().map(PathBuf::as_path).collect();
            used = imports::gather(order.source, &[&order.above[..], &folders].concat())?
                .into_keys()
                .collect();
        }
        let packages = order.interpreter.as_ref().map_or(&[][..], |tool| &tool.packages);
        let loads_more =
            !libraries.is_empty() || imports::reaches(order.source, &self.originals, packages);
        Ok(built.map(|built| {
            // Interpreters resolve links in the paths that they print.
            let folder = built.folder.canonicalize().unwrap_or(built.folder);
            let mirror = Some((folder.join(COPIES).display().to_string(), text::shown(&self.root)));
            let used = [used, built.read].concat();
            Artifact { folder, mirror, used, loads_more, ..Artifact::default() }
        }))
    }

    /// For a language that runs its sources. The interpreter is given `check` and the entry file,
    /// so that a syntax error is a `CE`.
    pub fn script(mut self, builder: &Builder, check: Vec<OsString>) -> Attempt<Artifact> {
        let order = self.order;
        let mut entry = order.name.to_owned();
        if let Some(driver) = &order.driver {
            self.add(&driver.files);
            entry = driver.entry.clone().into();
        }
        let own = words([&Path::new(".").join(order.name)]);
        let command = [order.interpreter()?.command.clone(), check, own].concat();
        Ok(self.build(builder, |_| command.clone())?.map(|artifact| Artifact {
            target: words([&artifact.folder.join(&self.home).join(&entry)]),
            has_lanes: true,
            ..artifact
        }))
    }
}
