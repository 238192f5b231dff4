//! From the words on a command line to the problems that they mean.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::contest::{Contest, ContestTask};
use super::folder;
use super::unsupported::UnsupportedLayout;
use super::{ProblemKind, files, icpc, language, library_checker, polygon, source, source_names};
use crate::diagnostic::nearest;
use crate::text;

/// Where a problem is. Nothing of it has been read yet.
#[derive(Debug, Clone, PartialEq)]
pub struct Location {
    pub(super) name: String,
    pub(super) argument: Option<String>,
    pub(super) kind: ProblemKind,
    /// The folder of its `problem.toml`.
    pub(super) dir: PathBuf,
    /// The root of the workspace that it lies in.
    pub(super) workspace: Option<PathBuf>,
    /// The sources that the user named.
    pub(super) chosen: Vec<PathBuf>,
    /// Set where it shares its folder with other problems.
    pub(super) task: Option<ContestTask>,
    pub(super) notices: Vec<String>,
}

impl Location {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The folders in which a change can change the problem.
    pub fn watched_dirs(&self) -> Vec<PathBuf> {
        let mut dirs = vec![self.dir.clone()];
        if self.kind == ProblemKind::Workspace {
            dirs.push(self.solutions_dir());
        }
        dirs.retain(|dir| dir.is_dir());
        dirs
    }

    /// The folders whose `dissent.toml` applies, outermost first.
    pub fn shared_dirs(&self) -> impl Iterator<Item = &Path> {
        let own = (self.kind != ProblemKind::Workspace).then_some(&*self.dir);
        self.workspace.as_deref().filter(|root| *root != self.dir).into_iter().chain(own)
    }

    pub(super) fn in_workspace(root: &Path, name: &OsStr, start: &Path) -> Self {
        let dir = root.join("cases").join(name);
        let name = &files::name(&dir);
        let is_nearest = workspace_of(start) == Some(root);
        Self {
            name: name.to_owned(),
            argument: if is_nearest { Some(name.to_owned()) } else { argument(&dir, start) },
            kind: ProblemKind::Workspace,
            dir,
            workspace: Some(root.to_owned()),
            chosen: Vec::new(),
            task: None,
            notices: Vec::new(),
        }
    }

    fn standalone(dir: &Path, start: &Path) -> Self {
        Self {
            name: files::name(dir),
            argument: argument(dir, start),
            kind: package_kind(dir).unwrap_or(ProblemKind::Folder),
            dir: dir.to_owned(),
            workspace: workspace_of(dir).map(Path::to_owned),
            chosen: Vec::new(),
            task: None,
            notices: Vec::new(),
        }
    }

    /// The task `name` of the contest in this folder.
    fn of_task(&self, name: &str, contest: &Contest, is_singled_out: bool, start: &Path) -> Self {
        Self {
            name: name.to_owned(),
            argument: argument(&self.dir.join(name), start),
            task: Some(ContestTask {
                name: name.to_owned(),
                contest: contest.clone(),
                is_singled_out,
            }),
            ..self.clone()
        }
    }

    fn contest(&self) -> Option<Contest> {
        (self.kind == ProblemKind::Folder).then(|| Contest::find(&self.dir)).flatten()
    }

    /// Itself or, if a whole contest shares its folder, each task.
    fn tasks(self, start: &Path) -> Vec<Self> {
        let Some(contest) = self.contest() else { return vec![self] };
        let is_alone = contest.tasks.len() == 1;
        let mut tasks: Vec<Self> = contest
            .tasks
            .iter()
            .map(|name| self.of_task(name, &contest, is_alone, start))
            .collect();
        let strays =
            contest.strays.iter().filter(|path| !is_alone || source_names::is_solution(path));
        let strays: Vec<String> = strays.map(|path| files::name(path)).collect();
        if !strays.is_empty() {
            tasks[0].notices.push(format!(
                "passed over {}: this folder has a problem for each source that cases or a spec are \
                 named after, as with a.cpp, a1.in, a.spec and a_brute.py",
                files::listed(&strays)
            ));
        }
        tasks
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
        return at_dir(meant_at(start), start);
    }
    let names = workspace.map(problem_names).transpose()?.unwrap_or_default();
    let mut found: Vec<Location> = Vec::new();
    for word in words {
        // A name is known both as it is and as reports print it.
        let printed = text::printable(word.trim_end_matches('/').as_bytes());
        let known = names.iter().find(|name| files::name(Path::new(name)) == printed);
        let typed = start.join(word);
        let locations =
            match (workspace.zip(known), task_at(&typed, start), source::absolute(&typed)) {
                (Some((root, name)), ..) => vec![Location::in_workspace(root, name, start)],
                (_, Some(task), _) => vec![task],
                (.., Ok(path)) => at_path(&typed, &path, start)?,
                (.., Err(_)) => return Err(unknown(word, workspace, &names, start)),
            };
        for location in locations {
            let is_same = |it: &Location| {
                (&it.dir, &it.chosen, &it.name) == (&location.dir, &location.chosen, &location.name)
            };
            if !found.iter().any(is_same) {
                found.push(location);
            }
        }
    }
    Ok(found)
}

/// The one problem in which `words` name several sources.
pub fn locate_sources(start: &Path, words: &[String]) -> Result<Location> {
    let (found, start) = (locate(start, words)?, &real_dir(start)?);
    let first = found.first().context("name a source")?;
    if found.iter().any(|it| it.chosen.is_empty() || it.dir != first.dir) {
        bail!("name one problem, or sources that lie in one problem's folder");
    }
    let chosen = found.iter().flat_map(|it| it.chosen.clone()).collect();
    let whole = first.task.as_ref().map_or(first.dir.clone(), |task| first.dir.join(&task.name));
    Ok(Location { chosen, argument: argument(&whole, start), ..first.clone() })
}

/// The folder that a command with no words is about.
fn meant_at(start: &Path) -> &Path {
    let package = start.ancestors().find(|dir| is_package(dir));
    let workspace = workspace_of(start).filter(|root| {
        let is_part = *root == start || within_workspace(start).is_some();
        is_part
            || !folder::is_problem(start) && problems_under(start).unwrap_or_default().is_empty()
    });
    package.into_iter().chain(workspace).max_by_key(|dir| dir.as_os_str().len()).unwrap_or(start)
}

/// The task that `contest/a` means. A compiled `a`, or a folder of its tests, may have that path.
fn task_at(typed: &Path, start: &Path) -> Option<Location> {
    let dir = typed.parent()?.canonicalize().ok()?;
    if language::is_source(typed) || folder::is_problem(typed) || within_workspace(&dir).is_some() {
        return None;
    }
    let whole = Location::standalone(&dir, start);
    let contest = whole.contest()?;
    let name = files::name(typed);
    Some(whole.of_task(contest.task_named(name.trim_end_matches(".spec"))?, &contest, true, start))
}

pub(super) fn real_dir(dir: &Path) -> Result<PathBuf> {
    dir.canonicalize().with_context(|| format!("cannot open {}", text::shown(dir)))
}

pub(super) fn workspace_of(start: &Path) -> Option<&Path> {
    start.ancestors().find(|dir| dir.join("cases").is_dir() && dir.join("solutions").is_dir())
}

fn package_kind(dir: &Path) -> Option<ProblemKind> {
    if icpc::is_package(dir) {
        Some(ProblemKind::Icpc)
    } else if polygon::is_package(dir) {
        Some(ProblemKind::Polygon)
    } else if library_checker::is_package(dir) {
        Some(ProblemKind::LibraryChecker)
    } else {
        UnsupportedLayout::of(dir).map(ProblemKind::Unsupported)
    }
}

fn is_package(dir: &Path) -> bool {
    package_kind(dir).is_some()
}

fn problem_names(root: &Path) -> Result<Vec<OsString>> {
    let mut dirs = files::children(&root.join("cases"))?;
    dirs.extend(files::children(&root.join("solutions"))?);
    let loops = |dir: &Path| {
        dir.canonicalize().is_ok_and(|real| dir.parent().is_some_and(|it| it.starts_with(real)))
    };
    dirs.retain(|dir| dir.is_dir() && !loops(dir));
    dirs.retain(|dir| !files::name(dir).starts_with('_'));
    dirs.sort_by(|a, b| files::natural(&files::name(a), &files::name(b)));
    let mut names: Vec<OsString> =
        dirs.iter().filter_map(|dir| Some(dir.file_name()?.to_owned())).collect();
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
            (Location::in_workspace(root, name, start), path)
        }
        (None, Some(((root, None), _))) => return at_dir(root, start),
        (None, None) if path.is_dir() => return at_dir(path, start),
        (None, None) => (Location::standalone(folder::folder_of(path), start), path),
    };
    let is_submission =
        path.strip_prefix(location.dir.join("submissions")).is_ok_and(|it| it.iter().count() > 1);
    let descriptions = ["problem.yaml", "problem.toml", "problem.xml", "info.toml"];
    if path.is_file() && !descriptions.iter().any(|name| path.ends_with(name)) || is_submission {
        if let Some(contest) = location.contest() {
            let stem = files::stem(path);
            let name =
                contest.task_of_source(path).or(source_names::is_solution(path).then_some(&stem));
            location =
                name.map_or(location.clone(), |name| location.of_task(name, &contest, true, start));
        }
        location.argument = argument(path, start);
        location.chosen = vec![path.to_owned()];
        return Ok(vec![location]);
    }
    Ok(location.tasks(start))
}

/// The workspace, and the problem if any, that `path` is a part of.
fn within_workspace(path: &Path) -> Option<(&Path, Option<&OsStr>)> {
    let root = workspace_of(path)?;
    let mut parts = path.strip_prefix(root).ok()?.iter();
    let side = parts.next().filter(|side| *side == "cases" || *side == "solutions")?;
    match parts.next() {
        None => Some((root, None)),
        Some(name) => {
            (name != ".." && root.join(side).join(name).is_dir()).then_some((root, Some(name)))
        }
    }
}

fn at_dir(dir: &Path, start: &Path) -> Result<Vec<Location>> {
    let is_folder = |dir: &Path| folder::has_solutions(&folder::sources_dir(dir));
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
    let problems = if is_folder(dir) { Vec::new() } else { problems_under(dir)? };
    let dirs = if problems.is_empty() { vec![dir.to_owned()] } else { problems };
    Ok(dirs.iter().flat_map(|dir| Location::standalone(dir, start).tasks(start)).collect())
}

/// The problems of a contest that has a package or a contestant's folder for each.
fn problems_under(dir: &Path) -> Result<Vec<PathBuf>> {
    let is_polygon = dir.join("contest.xml").is_file() && dir.join("problems").is_dir();
    let mut problems =
        files::children(&if is_polygon { dir.join("problems") } else { dir.to_owned() })?;
    problems.retain(|dir| is_package(dir) || folder::is_problem(dir));
    Ok(problems)
}

fn unknown(
    word: &str,
    workspace: Option<&Path>,
    names: &[OsString],
    start: &Path,
) -> anyhow::Error {
    let names = &Vec::from_iter(names.iter().map(|name| files::name(Path::new(name))));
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
