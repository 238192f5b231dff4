//! Which paths a contained program may read.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const SYSTEM: &[&str] = &[
    "/bin", "/etc", "/gnu", "/lib", "/lib32", "/lib64", "/nix", "/opt", "/proc", "/sbin", "/snap",
    "/sys", "/usr",
];

/// The system's folders and `wanted`, less whatever is or lies in a `private` path.
///
/// Landlock can only grant, so a folder that holds a private one is granted child by child.
pub fn readable_paths(wanted: &[PathBuf], private: &[PathBuf]) -> Vec<OsString> {
    let private: HashSet<_> = private.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let holders: HashSet<_> = private.iter().flat_map(|path| path.ancestors()).collect();
    let asked = SYSTEM.iter().map(Path::new).chain(wanted.iter().map(PathBuf::as_path));
    let mut roots: Vec<_> = asked.filter_map(|path| path.canonicalize().ok()).collect();
    roots.sort();
    roots.dedup();
    let mut granted = Vec::new();
    for root in roots {
        if !granted.iter().any(|outer| root.starts_with(outer)) {
            grant(root, &private, &holders, &mut granted);
        }
    }
    granted.into_iter().map(PathBuf::into_os_string).collect()
}

fn grant(
    path: PathBuf,
    private: &HashSet<PathBuf>,
    holders: &HashSet<&Path>,
    granted: &mut Vec<PathBuf>,
) {
    if !holders.contains(&*path) {
        granted.push(path);
    } else if !private.contains(&path) {
        for child in path.read_dir().into_iter().flatten().flatten() {
            // A link is followed when used, and its target needs a grant of its own.
            if child.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                grant(child.path(), private, holders, granted);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_folder_is_cut_out_of_a_wanted_one() {
        let temp = tempfile::tempdir().unwrap();
        let root = temp.path().canonicalize().unwrap();
        for folder in ["tools", "work/cases", "work/other", "work/cases/venv"] {
            std::fs::create_dir_all(root.join(folder)).unwrap();
        }
        std::os::unix::fs::symlink(root.join("work/cases"), root.join("link")).unwrap();
        let granted = readable_paths(
            &[root.clone(), root.join("work/cases/venv")],
            &[root.join("work/cases")],
        );
        let mut inside: Vec<_> =
            granted.iter().filter_map(|path| Path::new(path).strip_prefix(&root).ok()).collect();
        inside.sort();
        assert_eq!(inside, ["tools", "work/cases/venv", "work/other"].map(Path::new));
    }
}
