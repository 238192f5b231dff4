//! Where a contestant's folder keeps its sources, and what one source or task of it is judged with.

use std::path::{Path, PathBuf};

use super::source_names::sources_in;
use super::{ProblemKind, case_files, files, foreign, pairing, source_names};

/// Where sources are, if none lie directly in the folder.
const SOURCE_DIRS: [&str; 3] = ["solutions", "sol", "src"];

/// Whether something that looks like a solution lies directly in `dir`.
pub fn has_solutions(dir: &Path) -> bool {
    sources_in(dir).iter().any(|path| source_names::tool(path).is_none())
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
    if source_names::is_role_dir(dir) || sources_dir(above) == dir { above } else { dir }
}

/// Whether `dir` has both solutions and something to judge them by.
pub fn is_problem(dir: &Path) -> bool {
    has_solutions(&sources_dir(dir)) && !case_files::is_test_dir(dir) && has_cases(dir)
}

fn has_cases(dir: &Path) -> bool {
    case_files::list(dir, ProblemKind::Folder).is_ok_and(|listing| {
        let paths = case_files::relative_paths(&listing.files);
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
