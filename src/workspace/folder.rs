//! Where a contestant's folder keeps its sources, and what one source or task of it is judged with.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::contest::Contest;
use super::{ProblemKind, cases, files, foreign, language, pairing, variants};
use crate::text;

/// Where sources are, if none lie directly in the folder.
const SOURCE_DIRS: [&str; 3] = ["solutions", "sol", "src"];

/// The part of a folder that is one problem, where several share the folder.
#[derive(Debug, Clone, PartialEq)]
pub struct Task {
    pub name: String,
    pub contest: Contest,
    /// Whether the user asked for it alone, so that a `brute.py` is taken to be meant for it.
    pub is_singled_out: bool,
}

impl Task {
    /// A case that is named after no task is for all of them.
    pub fn has_case(&self, name: &str) -> bool {
        self.contest.task_of_case(name).is_none_or(|task| task == self.name)
    }

    pub fn has_source(&self, path: &Path) -> bool {
        match self.contest.task_of_source(path) {
            Some(task) => task == self.name,
            None => self.is_singled_out && variants::brute_force_of(path).is_some(),
        }
    }

    /// `a.spec` or `a.toml` if there is one, else the folder's `shared` file. A task's own file is
    /// the one to ask for where neither exists.
    pub fn file(&self, dir: &Path, extension: &str, shared: &str) -> String {
        let own = format!("{}.{extension}", self.name);
        if dir.join(&own).exists() || !dir.join(shared).exists() { own } else { shared.to_owned() }
    }
}

pub fn sources_in(dir: &Path) -> BTreeSet<PathBuf> {
    let paths = dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_source = |path: &PathBuf| {
        language::is_source(path)
            && !files::name(path).starts_with(['.', '_'])
            && !is_cargo_part(path)
    };
    paths.filter(is_source).collect()
}

/// Whether something that looks like a solution lies directly in `dir`.
pub fn has_solutions(dir: &Path) -> bool {
    sources_in(dir).iter().any(|path| variants::tool(path).is_none())
}

/// The folder that holds the solutions of the contestant's folder `dir`.
pub fn sources_dir(dir: &Path) -> PathBuf {
    let cargo = ["src/bin", "src"].iter().filter(|_| dir.join("Cargo.toml").is_file());
    let inner = |name: &&str| dir.join(name);
    let mut dirs = cargo.map(inner).chain([dir.to_owned()]).chain(SOURCE_DIRS.iter().map(inner));
    dirs.find(|dir| has_solutions(dir)).unwrap_or_else(|| dir.to_owned())
}

/// The contestant's folder of the source file `path`, which may lie in `src/` or `wrong_answer/`.
pub fn folder_of(path: &Path) -> &Path {
    let dir = path.parent().unwrap_or(path);
    let is_project =
        |root: &&Path| dir.starts_with(root.join("src")) && root.join("Cargo.toml").is_file();
    if let Some(project) = dir.ancestors().take(3).find(is_project).filter(|_| !has_cases(dir)) {
        return project;
    }
    let Some(above) = dir.parent() else { return dir };
    if variants::is_role_dir(dir) || sources_dir(above) == dir { above } else { dir }
}

/// Whether `path` is a Cargo project's build script, its library, or a module of its program.
pub fn is_cargo_part(path: &Path) -> bool {
    let dir = path.parent().unwrap_or(path);
    if path.extension().is_none_or(|it| it != "rs") {
        return false;
    }
    if !dir.ends_with("src") || !dir.with_file_name("Cargo.toml").is_file() {
        return path.ends_with("build.rs") && dir.join("Cargo.toml").is_file();
    }
    let declaration = format!("mod {};", files::stem(path));
    let declares =
        |root: &&str| text::lossy(&files::head(&dir.join(root), 1 << 20)).contains(&declaration);
    path.ends_with("lib.rs") || ["main.rs", "lib.rs"].iter().any(declares)
}

/// Whether `dir` has both solutions and something to judge them by.
pub fn is_problem(dir: &Path) -> bool {
    has_solutions(&sources_dir(dir)) && !cases::is_test_dir(dir) && has_cases(dir)
}

fn has_cases(dir: &Path) -> bool {
    cases::list(dir, ProblemKind::Folder).is_ok_and(|listing| {
        let paths = cases::relative_paths(&listing.files);
        paths.iter().any(|path| path.ends_with(".spec") && is_input_spec(dir, path))
            || foreign::find(dir, &listing.files).iter().any(|file| !file.group.is_empty())
            || !pairing::pair(&paths).pairs.is_empty()
    })
}

/// RPM and PyInstaller have `.spec` files too, so one counts only if it is named as ours are.
fn is_input_spec(dir: &Path, name: &str) -> bool {
    let is_named_after = |path: &PathBuf| format!("{}.spec", files::stem(path)) == name;
    name == "input.spec" || sources_in(&sources_dir(dir)).iter().any(is_named_after)
}
