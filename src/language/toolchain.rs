//! Finds compilers and interpreters, and tells one version from another.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

use crate::workspace::{Family, Language};

#[derive(Debug)]
pub struct Tool {
    /// The program, as an absolute path, and any arguments that the user gave it.
    pub command: Vec<OsString>,
    /// Changes when the tool does.
    pub fingerprint: String,
    /// Where it keeps its libraries.
    pub homes: Vec<PathBuf>,
}

/// A tool, or what to do about its absence.
pub type Found = Result<Arc<Tool>, String>;

#[derive(Default)]
pub struct Toolchains(Mutex<HashMap<Vec<String>, Arc<OnceLock<Found>>>>);

impl Toolchains {
    /// `None` for a language that has none.
    pub fn compiler(&self, language: &Language) -> Option<Found> {
        let (usual, package): (&[&str], _) = match language.family {
            Family::Rust => (&["rustc"], "Rust"),
            Family::C => (&["gcc", "cc", "clang"], "gcc or clang"),
            Family::Cpp => (&["g++", "c++", "clang++"], "g++ or clang++"),
            Family::Java => (&["javac"], "a JDK"),
            Family::Python | Family::JavaScript => return None,
            Family::Custom => return self.custom(&language.build),
        };
        Some(self.first(language.family, &language.compiler, usual, package))
    }

    /// `None` for a language whose programs run by themselves.
    pub fn interpreter(&self, language: &Language) -> Option<Found> {
        let (usual, package): (&[&str], _) = match language.family {
            Family::Python => (&["python3", "python"], "Python 3"),
            Family::Java => (&["java"], "a JDK"),
            Family::JavaScript => (&["node", "nodejs"], "Node.js"),
            Family::Rust | Family::C | Family::Cpp => return None,
            Family::Custom => return self.custom(&language.run),
        };
        Some(self.first(language.family, &language.interpreter, usual, package))
    }

    fn custom(&self, command: &[String]) -> Option<Found> {
        let program = command.first().filter(|program| !program.contains('{'))?;
        Some(self.first(Family::Custom, &command[..1], &[], program))
    }

    fn first(&self, family: Family, chosen: &[String], usual: &[&str], package: &str) -> Found {
        if let Some(program) = chosen.first() {
            return self
                .find(family, chosen)
                .map_err(|why| format!("{why}; install {program} or mend [languages]"));
        }
        let mut found = usual.iter().map(|name| self.find(family, &[(*name).to_owned()]));
        let first = found.next().unwrap_or_else(|| Err(String::new()));
        first.or_else(|why| {
            found.find(Result::is_ok).unwrap_or_else(|| Err(format!("{why}; install {package}")))
        })
    }

    fn find(&self, family: Family, command: &[String]) -> Found {
        let key = [&[format!("{family:?}")], command].concat();
        let slot =
            Arc::clone(self.0.lock().expect("no panic holds this lock").entry(key).or_default());
        slot.get_or_init(|| probe(family, command).map(Arc::new)).clone()
    }
}

fn probe(family: Family, words: &[String]) -> Result<Tool, String> {
    let name = &words[0];
    let mut program = which::which(name).map_err(|_| format!("{name} was not found"))?;
    let ask = |program: &Path, arguments: &[&str]| {
        let output =
            Command::new(program).args(&words[1..]).args(arguments).stdin(Stdio::null()).output();
        let output = output.ok().filter(|output| output.status.success());
        output
            .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
            .ok_or(format!("{name} does not work"))
    };
    // A version manager's stand-in is slow to start, and hides which version it starts.
    let real = program.canonicalize().unwrap_or_default();
    let is_shim =
        program.parent().is_some_and(|dir| dir.ends_with("shims")) || real.ends_with("volta-shim");
    let said = match family {
        Family::Rust => ask(&program, &["-vV"])?,
        Family::Python => {
            const ASK: &str = "import sys; assert sys.version_info[0] > 2; \
                print('\\n'.join([sys.executable, sys.prefix, sys.base_prefix] + sys.path[1:]))";
            ask(&program, &["-c", ASK])?
        }
        Family::JavaScript if is_shim => ask(&program, &["-p", "process.execPath"])?,
        // macOS has stand-ins for these even where no toolchain is installed.
        Family::Java | Family::C | Family::Cpp if cfg!(target_os = "macos") => {
            ask(&program, &["--version"])?
        }
        _ => String::new(),
    };
    let mut homes: Vec<PathBuf> =
        said.lines().map(PathBuf::from).filter(|path| path.is_absolute()).collect();
    if let Some(started) = homes.first().filter(|_| is_shim) {
        program.clone_from(started);
    }
    let real = program.canonicalize().unwrap_or_default();
    homes.extend(
        [&program, &real].into_iter().filter_map(|path| Some(installation(path.parent()?))),
    );
    let status = real.metadata().ok().map(|status| (status.len(), status.modified().ok()));
    let command =
        std::iter::once(program.into()).chain(words[1..].iter().map(OsString::from)).collect();
    Ok(Tool { fingerprint: format!("{words:?} {real:?} {status:?} {said}"), command, homes })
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

/// The language's name as people write it.
pub fn title(language: &Language) -> &str {
    match language.family {
        Family::Rust => "Rust",
        Family::C => "C",
        Family::Cpp => "C++",
        Family::Python => "Python",
        Family::Java => "Java",
        Family::JavaScript => "JavaScript",
        Family::Custom => &language.name,
    }
}
