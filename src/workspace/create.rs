//! Makes a new problem in a workspace.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Location;
use super::locate::{real_dir, workspace_of};
use crate::text;

const SIDES: [&str; 2] = ["solutions", "cases"];
const LONGEST_NAME: usize = 200;

/// The root of the workspace that a new problem joins, or of the one that it would start.
pub fn root_for(start: &Path) -> Result<PathBuf> {
    let start = real_dir(start)?;
    Ok(workspace_of(&start).unwrap_or(&start).to_owned())
}

/// Refuses a problem name that is not one visible folder name.
pub fn check_name(name: &str) -> Result<()> {
    ensure!(
        super::is_plain_file_name(name)
            && name.len() <= LONGEST_NAME
            && !name.starts_with(['.', '_', '-'])
            && name.trim() == name
            && text::printable(name.as_bytes()) == name,
        "`{}` cannot name a problem: give one folder name, such as two-sum, that does not start \
         with `.`, `_` or `-`",
        text::printable(name.as_bytes())
    );
    Ok(())
}

/// Makes the problem `name` of `files`, whose paths start with `cases/NAME` or `solutions/NAME`.
/// Each of the two folders appears whole or not at all.
pub fn create(start: &Path, name: &str, files: &[(PathBuf, Vec<u8>)]) -> Result<Location> {
    check_name(name)?;
    let root = root_for(start)?;
    let places = SIDES.map(|side| Path::new(side).join(name));
    let refuse_taken = || {
        let mut dirs = places.iter().map(|place| root.join(place));
        match dirs.find(|dir| dir.symlink_metadata().is_ok()) {
            Some(taken) => bail!("{} already exists; choose another name", text::shown(&taken)),
            None => Ok(()),
        }
    };
    refuse_taken()?;
    for (path, _) in files {
        let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)));
        let is_inside = places.iter().any(|place| path.starts_with(place));
        ensure!(is_plain && is_inside, "{} lies outside the problem {name}", text::shown(path));
    }
    let failed = || format!("cannot create {name} in {}", text::shown(&root));
    let _lock = super::save::lock(&root).with_context(failed)?;
    refuse_taken()?;
    let stage = |place: &PathBuf| stage(&root, place, files);
    let staged: Vec<_> =
        places.iter().map(stage).collect::<io::Result<_>>().with_context(failed)?;
    for (staging, place) in staged.iter().zip(&places) {
        fs::rename(staging.path().join(place), root.join(place)).with_context(failed)?;
    }
    Ok(Location::in_workspace(&root, name.as_ref(), &real_dir(start)?))
}

/// Writes those of `files` that are under `place` into a hidden folder on its file system.
fn stage(root: &Path, place: &Path, files: &[(PathBuf, Vec<u8>)]) -> io::Result<tempfile::TempDir> {
    let side = root.join(place.parent().unwrap_or(place));
    fs::create_dir_all(&side)?;
    let staging = tempfile::tempdir_in(side)?;
    fs::create_dir_all(staging.path().join(place))?;
    for (path, content) in files.iter().filter(|(path, _)| path.starts_with(place)) {
        let staged = staging.path().join(path);
        fs::create_dir_all(staged.parent().unwrap_or(&staged))?;
        let mut file = fs::File::create_new(staged)
            .map_err(|error| io::Error::other(format!("{}: {error}", text::shown(path))))?;
        io::Write::write_all(&mut file, content)?;
    }
    Ok(staging)
}
