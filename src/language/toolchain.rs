//! Finds compilers and interpreters, and tells one version from another.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

use super::Language;
use crate::workspace::LanguageSettings;

#[derive(Debug)]
pub struct Tool {
    /// The program, as an absolute path, and any arguments that the user gave it.
    pub command: Vec<OsString>,
    /// Changes when the tool does.
    pub fingerprint: String,
    /// Where it keeps its libraries.
    pub homes: Vec<PathBuf>,
    /// Where it finds packages that are not its own.
    pub packages: Vec<PathBuf>,
}

/// A tool that has been found, while its language asks it about itself.
pub struct Probe<'a> {
    /// What is started; a language may replace a shim by the program behind it.
    pub program: PathBuf,
    /// A version manager's stand-in is slow to start, and hides which version it starts.
    pub is_shim: bool,
    pub homes: Vec<PathBuf>,
    pub packages: Vec<PathBuf>,
    /// The command as the user knows it.
    words: &'a [String],
    /// All its answers, which become part of its fingerprint.
    said: String,
}

impl Probe<'_> {
    /// What the tool prints for `arguments`: its standard output or, failing that, its errors.
    pub fn ask(&mut self, arguments: &[&str]) -> Result<String, String> {
        let output = self.run(arguments).ok_or(format!("{} does not work", self.words[0]))?;
        let said = if output.stdout.is_empty() { output.stderr } else { output.stdout };
        let said = String::from_utf8_lossy(&said).into_owned();
        self.said += &said;
        Ok(said)
    }

    /// What it prints on standard error, which may differ from one day to the next.
    pub fn ask_aside(&self, arguments: &[&str]) -> String {
        let said = self.run(arguments).map(|output| output.stderr).unwrap_or_default();
        String::from_utf8_lossy(&said).into_owned()
    }

    fn run(&self, arguments: &[&str]) -> Option<Output> {
        let mut command = Command::new(&self.program);
        let output = command.args(&self.words[1..]).args(arguments).stdin(Stdio::null()).output();
        output.ok().filter(|output| output.status.success())
    }

    /// Whether the file may start something else from one day to the next, or nothing: macOS has
    /// stand-ins even where no toolchain is installed.
    pub fn is_stand_in(&self) -> bool {
        let mut start = [0; 2];
        let read = File::open(&self.program).and_then(|mut file| file.read_exact(&mut start));
        let real = self.program.canonicalize().unwrap_or_default();
        let is_script = read.is_ok() && start == *b"#!";
        self.is_shim || is_script || real.ends_with("ccache") || cfg!(target_os = "macos")
    }
}

/// A tool, or what to do about its absence.
pub type FoundTool = Result<Arc<Tool>, String>;

#[derive(Default)]
pub struct Toolchains(Mutex<HashMap<Vec<String>, Arc<OnceLock<FoundTool>>>>);

impl Toolchains {
    /// `None` for a language that has none.
    pub fn compiler(&self, settings: &LanguageSettings) -> Option<FoundTool> {
        let Some(about) = settings.about else { return self.own(settings, &settings.build) };
        let usual = about.compilers;
        (!usual.is_empty()).then(|| self.first(super::of(settings), &settings.compiler, usual))
    }

    /// `None` for a language whose programs run by themselves.
    pub fn interpreter(&self, settings: &LanguageSettings) -> Option<FoundTool> {
        let Some(about) = settings.about else { return self.own(settings, &settings.run) };
        let usual = about.interpreters;
        (!usual.is_empty()).then(|| self.first(super::of(settings), &settings.interpreter, usual))
    }

    fn own(&self, settings: &LanguageSettings, command: &[String]) -> Option<FoundTool> {
        command.first().filter(|program| !program.contains('{'))?;
        Some(self.first(super::of(settings), &command[..1], &[]))
    }

    /// The command that the user has `chosen`, or else the first of the `usual` ones that works.
    pub(super) fn first(
        &self,
        language: &dyn Language,
        chosen: &[String],
        usual: &[&str],
    ) -> FoundTool {
        let package = language.about().package;
        if let Some(program) = chosen.first() {
            return self
                .find(language, chosen)
                .map_err(|why| format!("{why}; install {program} or mend [languages]"));
        }
        let mut found = usual.iter().map(|name| self.find(language, &[(*name).to_owned()]));
        let first = found.next().unwrap_or_else(|| Err(String::new()));
        first.or_else(|why| {
            found.find(Result::is_ok).unwrap_or_else(|| Err(format!("{why}; install {package}")))
        })
    }

    fn find(&self, language: &dyn Language, command: &[String]) -> FoundTool {
        let key = [&[language.about().name.to_owned()], command].concat();
        let slot =
            Arc::clone(self.0.lock().expect("no panic holds this lock").entry(key).or_default());
        slot.get_or_init(|| probe(language, command).map(Arc::new)).clone()
    }
}

fn probe(language: &dyn Language, words: &[String]) -> Result<Tool, String> {
    let name = &words[0];
    let program = which::which(name).map_err(|_| format!("{name} was not found"))?;
    let real = program.canonicalize().unwrap_or_default();
    let is_shim = program.parent().is_some_and(|dir| dir.ends_with("shims"))
        || ["volta-shim", "mise"].iter().any(|manager| real.ends_with(manager));
    let (homes, packages, said) = Default::default();
    let mut probe = Probe { program, is_shim, homes, packages, words, said };
    language.inspect(&mut probe)?;
    let Probe { program, mut homes, packages, said, .. } = probe;
    let real = program.canonicalize().unwrap_or_default();
    homes.extend(
        [&program, &real].into_iter().filter_map(|path| Some(installation(path.parent()?))),
    );
    let status = real.metadata().ok().map(|status| (status.len(), status.modified().ok()));
    let command =
        std::iter::once(program.into()).chain(words[1..].iter().map(OsString::from)).collect();
    Ok(Tool {
        fingerprint: format!("{words:?} {real:?} {status:?} {said}"),
        command,
        homes,
        packages,
    })
}

/// The folder that holds the libraries of the programs in `bin`, but never a whole home folder.
pub fn installation(bin: &Path) -> PathBuf {
    let is_bin = bin.ends_with("bin") || bin.ends_with("shims");
    let holds_home =
        |folder: &Path| std::env::home_dir().is_some_and(|home| home.starts_with(folder));
    bin.parent()
        .filter(|above| is_bin && above.parent().is_some() && !holds_home(above))
        .unwrap_or(bin)
        .to_owned()
}
