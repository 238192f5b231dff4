//! The file that `--html` names.

use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use crate::text;

/// Refuses a path that `write` would fail on or do harm to, so that no work is done in vain.
pub fn check(path: &Path) -> Result<()> {
    let attempt = || {
        if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            bail!("it is a folder; name a file, such as report.html");
        }
        if path.is_file() && !may_replace(path)? {
            bail!("it is there already and is not a page; name another file, such as report.html");
        }
        if !is_device(path) {
            draft(&real(path))?;
        }
        Ok(())
    };
    attempt().with_context(|| refusal(path))
}

/// A reader sees the old page or the new one, never a part.
pub fn write(path: &Path, page: &str) -> Result<()> {
    let attempt = || -> Result<()> {
        if is_device(path) {
            return Ok(fs::write(path, page)?);
        }
        let mut draft = draft(&real(path))?;
        draft.write_all(page.as_bytes())?;
        draft.persist(real(path)).map_err(|it| it.error)?;
        Ok(())
    };
    attempt().with_context(|| refusal(path))
}

fn refusal(path: &Path) -> String {
    format!("--html cannot write {}", text::shown(path))
}

/// `dissent run --html a.cpp` must not cost anyone a solution.
fn may_replace(path: &Path) -> Result<bool> {
    let mut first = [b'<'];
    let is_named_as_page = path.extension().is_some_and(|it| it == "html" || it == "htm");
    Ok(is_named_as_page || File::open(path)?.read(&mut first)? == 0 || first == [b'<'])
}

/// Such as a pipe, which has to be written to and not replaced.
fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|status| !status.is_file())
}

/// A link stays a link.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// A hidden file beside `path`, with the permissions that any new file gets.
fn draft(path: &Path) -> Result<NamedTempFile> {
    let folder = path.parent().context("it has no folder")?;
    if !folder.is_dir() {
        bail!("there is no folder {}", text::shown(folder));
    }
    let mut builder = tempfile::Builder::new();
    let draft = builder.permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
    Ok(draft.map_err(|error| std::io::Error::from(error.kind()))?)
}
