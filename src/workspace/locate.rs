//! From the words on a command line to the problems that they mean.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::{Kind, cases, files, language, load, pairing, source, variants};
use crate::diagnostic::nearest;
use crate::text;

/// Where a problem is. Nothing of it has been read yet.
#[derive(Debug, Clone, PartialEq)]
pub struct Location {
    pub(super) name: String,
    pub(super) argument: Option<String>,
    pub(super) kind: Kind,
    /// The folder of its `problem.toml`.
    pub(super) dir: PathBuf,
    /// The root of the workspace that it lies in.
    pub(super) workspace: Option<PathBuf>,
    /// The one source that the user named.
    pub(super) chosen: Option<PathBuf>,
}

impl Location {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The folders in which a change can change the problem.
    pub fn watched_dirs(&self) -> Vec<PathBuf> {
        let mut dirs = vec![self.dir.clone()];
        if self.kind == Kind::Workspace {
            dirs.extend(self.workspace.iter().map(|root| root.join("solutions").join(&self.name)));
        }
        dirs.retain(|dir| dir.is_dir());
        dirs
    }

    /// The folders whose `dissent.toml` applies, outermost first.
    pub fn shared_dirs(&self) -> impl Iterator<Item = &Path> {
        let own = (self.kind != Kind::Workspace).then_some(&*self.dir);
        self.workspace.as_deref().filter(|root| *root != self.dir).into_iter().chain(own)
    }

    pub(super) fn in_workspace(root: &Path, name: &str, start: &Path) -> Self {
        let dir = root.join("cases").join(name);
        let is_nearest = workspace_of(start) == Some(root);
        Self {
            name: name.to_owned(),
            argument: if is_nearest { Some(name.to_owned()) } else { argument(&dir, start) },
            kind: Kind::Workspace,
            dir,
            workspace: Some(root.to_owned()),
            chosen: None,
        }
    }

    fn standalone(dir: &Path, start: &Path) -> Self {
        Self {
            name: files::name(dir),
            argument: argument(dir, start),
            kind: if is_package(dir) { Kind::Package } else { Kind::Folder },
            dir: dir.to_owned(),
            workspace: workspace_of(dir).map(Path::to_owned),
            chosen: None,
        }
    }
}

/// `path` as it can be typed in `start` without being taken for a problem's name or a flag.
fn argument(path: &Path, start: &Path) -> Option<String> {
    let typed = path.strip_prefix(start).unwrap_or(path).to_string_lossy();
    let is_unclear =
        typed.starts_with('-') || workspace_of(start).is_some() && !typed.contains('/');
    match &*typed {
        "" if workspace_of(start).is_none() || is_package(start) => None,
        _ if is_unclear => Some(format!("./{typed}")),
        _ => Some(typed.into_owned()),
    }
}

/// The problems that `words` select, each a problem's name or a path. No words select what is
/// at `start`.
pub fn locate(start: &Path, words: &[String]) -> Result<Vec<Location>> {
    let start = &real_dir(start)?;
    let workspace = workspace_of(start);
    if words.is_empty() {
        let package = start.ancestors().find(|dir| is_package(dir));
        let nearest = package.into_iter().chain(workspace).max_by_key(|dir| dir.as_os_str().len());
        return at_dir(nearest.unwrap_or(start), start);
    }
    let names = workspace.map(problem_names).transpose()?.unwrap_or_default();
    let mut found: Vec<Location> = Vec::new();
    for word in words {
        let name = word.trim_end_matches('/');
        let locations = match (workspace, source::absolute(&start.join(word))) {
            (Some(root), _) if names.iter().any(|known| known == name) => {
                vec![Location::in_workspace(root, name, start)]
            }
            (_, Ok(path)) => at_path(&start.join(word), &path, start)?,
            (_, Err(_)) => return Err(unknown(word, workspace, &names, start)),
        };
        for location in locations {
            if !found.iter().any(|it| it.dir == location.dir && it.chosen == location.chosen) {
                found.push(location);
            }
        }
    }
    Ok(found)
}

pub(super) fn real_dir(dir: &Path) -> Result<PathBuf> {
    dir.canonicalize().with_context(|| format!("cannot open {}", text::shown(dir)))
}

pub(super) fn workspace_of(start: &Path) -> Option<&Path> {
    start.ancestors().find(|dir| dir.join("cases").is_dir() && dir.join("solutions").is_dir())
}

fn is_package(dir: &Path) -> bool {
    let has = |name: &str| dir.join(name).exists();
    let has_groups = has("data/secret") || has("data/sample");
    has("problem.yaml") && (has("data") || has("submissions")) || has_groups && has("submissions")
}

fn problem_names(root: &Path) -> Result<Vec<String>> {
    let mut dirs = files::children(&root.join("cases"))?;
    dirs.extend(files::children(&root.join("solutions"))?);
    let loops = |dir: &Path| {
        dir.canonicalize().is_ok_and(|real| dir.parent().is_some_and(|it| it.starts_with(real)))
    };
    dirs.retain(|dir| dir.is_dir() && !loops(dir));
    let mut names: Vec<String> = dirs.iter().map(|dir| files::name(dir)).collect();
    names.retain(|name| !name.starts_with('_'));
    names.sort_by(|a, b| files::natural(a, b));
    names.dedup();
    Ok(names)
}

/// `typed` is `path` with its links still in it: a problem's folder may be a link out of the
/// workspace.
fn at_path(typed: &Path, path: &Path, start: &Path) -> Result<Vec<Location>> {
    let package = path.ancestors().find(|dir| is_package(dir));
    let inside = [path, typed].into_iter().find_map(|path| Some((within_workspace(path)?, path)));
    let (mut location, path) = match (package, inside) {
        (Some(package), _) => (Location::standalone(package, start), path),
        (None, Some(((root, Some(name)), path))) => {
            (Location::in_workspace(root, &name, start), path)
        }
        (None, Some(((root, None), _))) => return at_dir(root, start),
        (None, None) if path.is_dir() => return at_dir(path, start),
        (None, None) => (Location::standalone(folder_of(path), start), path),
    };
    let is_submission =
        path.strip_prefix(location.dir.join("submissions")).is_ok_and(|it| it.iter().count() > 1);
    if path.is_file() && !path.ends_with("problem.yaml") && !path.ends_with("problem.toml")
        || is_submission
    {
        location.argument = argument(path, start);
        location.chosen = Some(path.to_owned());
    }
    Ok(vec![location])
}

/// The workspace, and the problem if any, that `path` is a part of.
fn within_workspace(path: &Path) -> Option<(&Path, Option<String>)> {
    let root = workspace_of(path)?;
    let mut parts = path.strip_prefix(root).ok()?.iter();
    let side = parts.next().filter(|side| *side == "cases" || *side == "solutions")?;
    match parts.next() {
        None => Some((root, None)),
        Some(name) => (name != ".." && root.join(side).join(name).is_dir())
            .then(|| (root, Some(files::name(Path::new(name))))),
    }
}

/// The contestant's folder of the source file `path`, which may lie in `src/` or `wrong_answer/`.
fn folder_of(path: &Path) -> &Path {
    let dir = path.parent().unwrap_or(path);
    let Some(above) = dir.parent() else { return dir };
    let is_part = variants::is_role_dir(dir) || load::sources_dir(above) == dir;
    if is_part { above } else { dir }
}

fn at_dir(dir: &Path, start: &Path) -> Result<Vec<Location>> {
    let is_folder = |dir: &Path| load::has_solutions(&load::sources_dir(dir));
    if is_package(dir) {
        return Ok(vec![Location::standalone(dir, start)]);
    }
    if workspace_of(dir) == Some(dir) {
        let names = problem_names(dir)?;
        if !names.is_empty() {
            return Ok(names.iter().map(|name| Location::in_workspace(dir, name, start)).collect());
        }
        if !is_folder(dir) {
            let cases = text::shown(&dir.join("cases"));
            bail!("there are no problems in {cases}; start one with: dissent new NAME");
        }
    }
    if !is_folder(dir) {
        // A contest: a package or a contestant's folder for each problem.
        let mut problems = files::children(dir)?;
        problems.retain(|dir| is_package(dir) || is_folder(dir) && has_cases(dir));
        if !problems.is_empty() {
            return Ok(problems.iter().map(|dir| Location::standalone(dir, start)).collect());
        }
    }
    Ok(vec![Location::standalone(dir, start)])
}

fn has_cases(dir: &Path) -> bool {
    let paired = |listing: files::Listing| {
        !pairing::pair(&cases::relative_paths(&listing.files)).pairs.is_empty()
    };
    !cases::is_test_dir(dir)
        && ([".cph", "testcases.txt", "input.spec"].iter().any(|name| dir.join(name).exists())
            || cases::list(dir, Kind::Folder).is_ok_and(paired))
}

fn unknown(word: &str, workspace: Option<&Path>, names: &[String], start: &Path) -> anyhow::Error {
    let word = text::printable(word.as_bytes());
    let mut nearby = files::children(start).unwrap_or_default();
    nearby.retain(|path| path.is_dir() || language::is_source(path));
    let nearby: Vec<String> = nearby.iter().map(|path| files::name(path)).collect();
    let containing = names.iter().find(|name| name.contains(&word)).map(String::as_str);
    let guess =
        containing.or_else(|| nearest(&word, names.iter().chain(&nearby).map(String::as_str)));
    let advice = match guess {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if names.is_empty() => format!("start it with: dissent new {word}"),
        None => format!("the problems are {}", files::listed(names)),
    };
    let looked = match workspace {
        Some(root) => format!("it is not in {}", text::shown(&root.join("cases"))),
        None => format!("no workspace (cases/ and solutions/) is at or above {}", start.display()),
    };
    anyhow!("there is no problem `{word}`: {looked}, and there is no such path; {advice}")
}
