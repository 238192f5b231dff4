//! Chooses the paths of a new case, in the way that the folder names its cases already.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::contest::{ContestTask, starts_with_task};
use super::pairing::{self, Naming, Pair};
use super::{CaseName, Problem, ProblemKind, Rules};
use crate::text;

/// Hex digits in the name of a found case.
const FOUND_DIGITS: usize = 8;
/// Leaves room for what a layout adds within a file system's 255 bytes.
const LONGEST_PART: usize = 200;

/// Where a problem's new cases go, under its `cases_dir`.
#[derive(Default)]
pub struct CaseHome {
    /// The folder that they join: empty, or ending in a slash.
    pub(super) dir: String,
    /// The task that they are named after, where a contest shares the folder.
    pub(super) task: Option<ContestTask>,
    /// A package's folders of cases, each ending in a slash, with the rules that hold there.
    pub(super) groups: BTreeMap<String, Arc<Rules>>,
    /// Whether a case in any other folder would break the package's groups.
    pub(super) is_closed: bool,
}

impl CaseHome {
    /// Whether the case `name` in the problem's folder is the problem's, and not another task's.
    pub(super) fn has_case(&self, name: &str) -> bool {
        self.task.as_ref().is_none_or(|task| task.has_case(name))
    }

    fn task_name(&self) -> Option<&String> {
        self.task.as_ref().map(|task| &task.name)
    }

    /// The whole name of a case that the user calls `name`.
    fn resolve(&self, name: &str) -> Result<String> {
        let folder = name.split_inclusive('/').next().unwrap_or_default();
        let whole = if self.groups.contains_key(folder) || name.starts_with(&self.dir) {
            name.to_owned()
        } else if self.groups.contains_key(&format!("secret/{folder}")) {
            format!("secret/{name}")
        } else {
            format!("{}{name}", self.dir)
        };
        let groups = self.groups.keys().filter(|group| *group != "secret/");
        ensure!(
            !self.is_closed || groups.clone().any(|group| whole.starts_with(group)),
            "the case {whole} would lie in no test data group; the groups are {}",
            super::files::listed(&Vec::from_iter(groups))
        );
        Ok(whole)
    }
}

impl Problem {
    /// Has new inputs judged by the rules of the group that a case called `name` would join.
    pub fn aim_at(&mut self, name: &str) -> Result<()> {
        let whole = self.home.resolve(name)?;
        if let Some((_, rules)) = self.home.groups.iter().rfind(|(dir, _)| whole.starts_with(*dir))
        {
            self.rules = Arc::clone(rules);
        }
        Ok(())
    }
}

pub struct CasePaths {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
}

pub struct Namer<'a> {
    dir: &'a Path,
    home: &'a CaseHome,
    naming: Naming,
    /// The next id is `stem` and then `number`, padded to `width`.
    stem: String,
    number: u64,
    width: usize,
    names: HashSet<String>,
}

impl<'a> Namer<'a> {
    /// `names` are those of all the cases in the problem's folder.
    pub fn new(problem: &'a Problem, pairs: &[Pair], names: HashSet<String>) -> Self {
        let (dir, kind, home) = (&*problem.cases_dir, problem.kind, &problem.home);
        let pairs: Vec<&Pair> = pairs.iter().filter(|pair| home.has_case(&pair.name)).collect();
        let naming = match usual_naming(&pairs) {
            // Groups such as sample/ have a meaning that a new case may not share.
            Some(usual)
                if kind == ProblemKind::Workspace && *usual == Naming::native(&usual.input.0) =>
            {
                None
            }
            usual => usual.filter(|_| home.dir.is_empty()).cloned(),
        };
        let naming = naming.unwrap_or_else(|| Naming::native(&home.dir));
        let alike: Vec<&Pair> =
            pairs.iter().copied().filter(|pair| pair.naming.input == naming.input).collect();
        let numbered = alike.iter().filter_map(|pair| {
            let stem = pair.id.trim_end_matches(|c: char| c.is_ascii_digit());
            let digits = &pair.id[stem.len()..];
            Some((digits.parse::<u32>().ok()?, digits.len(), stem))
        });
        // A bare `input.txt` counts as the first.
        let bare = alike.iter().any(|pair| pair.id.is_empty());
        let (last, width, stem) = numbered.max().unwrap_or((bare.into(), 1, ""));
        let is_named = |task: &&String| {
            naming.input.around(stem).split('/').any(|part| starts_with_task(part, task))
        };
        let task = home.task_name().filter(|task| !is_named(task));
        let stem = task.map_or_else(|| stem.to_owned(), |task| format!("{task}_"));
        let number = u64::from(last) + 1;
        Self { dir, home, naming, stem, number, width, names }
    }

    /// Reserves a place for a case whose input has `hash`.
    pub fn place(
        &mut self,
        name: CaseName,
        hash: &blake3::Hash,
        answered: bool,
    ) -> Result<CasePaths> {
        let place = match name {
            CaseName::Given(name) => self.given(name, answered)?,
            CaseName::Preferred(name) => {
                self.given(name, answered).unwrap_or_else(|_| self.next(answered))
            }
            CaseName::Next => self.next(answered),
            CaseName::Found => {
                let task = self.home.task_name().map(|task| format!("{task}/"));
                let dir = format!("{}found/{}", self.home.dir, task.unwrap_or_default());
                let (naming, hex) = (Naming::native(&dir), hash.to_hex());
                (FOUND_DIGITS..=hex.len())
                    .find_map(|digits| self.vacancy(&naming, &hex[..digits]))
                    .unwrap_or_else(|| self.next(answered))
            }
        };
        self.names.insert(place.name.clone());
        Ok(place)
    }

    fn given(&self, name: &str, answered: bool) -> Result<CasePaths> {
        let name = name.strip_suffix(".in").unwrap_or(name);
        let shown = text::printable(name.as_bytes());
        let is_safe = |part: &str| {
            super::is_plain_file_name(part) && !part.starts_with('.') && part.len() <= LONGEST_PART
        };
        ensure!(
            name.split('/').all(is_safe) && shown == name,
            "`{shown}` cannot name a case: give a name such as big or edge/empty, with no part \
             that starts with a dot"
        );
        let task = self.home.task_name().filter(|task| !starts_with_task(name, task));
        let name = &*task.map_or_else(|| name.to_owned(), |task| format!("{task}_{name}"));
        let place = if !name.contains('/') {
            let is_worded = !self.naming.input.0.is_empty() && !self.naming.input.0.ends_with('/');
            self.usual(
                &if is_worded { format!("_{name}") } else { name.to_owned() },
                name,
                answered,
            )
        } else {
            self.vacancy(&Naming::native(""), &self.home.resolve(name)?)
        };
        match place {
            Some(place) if !self.names.contains(name) => Ok(place),
            _ => bail!(
                "the case name `{name}` is taken in {}; choose another",
                text::shown(self.dir)
            ),
        }
    }

    fn next(&mut self, answered: bool) -> CasePaths {
        loop {
            let id = format!("{}{:02$}", self.stem, self.number, self.width);
            self.number += 1;
            if let Some(place) = self.usual(&id, &id, answered) {
                return place;
            }
        }
    }

    /// The place of `id` in the folder's own naming or, where the next run would not find it
    /// there, that of `fallback` in the ordinary one.
    fn usual(&self, id: &str, fallback: &str, answered: bool) -> Option<CasePaths> {
        let paths = [self.naming.input.around(id), self.naming.answer.around(id)];
        let written: Vec<&str> =
            paths.iter().take(1 + usize::from(answered)).map(|it| &**it).collect();
        match &pairing::pair(&written).pairs[..] {
            [pair] if pair.input == 0 && pair.answer.is_some() == answered => {
                self.vacancy(&self.naming, id)
            }
            _ => self.vacancy(&Naming::native(&self.home.dir), fallback),
        }
    }

    /// The place of `id`, unless its name is taken or any file is there that would pair with it.
    fn vacancy(&self, naming: &Naming, id: &str) -> Option<CasePaths> {
        let (input, answer) = (naming.input.around(id), naming.answer.around(id));
        let name = pairing::pair(&[&input, &answer]).pairs.pop()?.name;
        let exists = |path: &str| self.dir.join(path).symlink_metadata().is_ok();
        let taken = self.names.contains(&name)
            || exists(&input)
            || pairing::read(&input)?.answer_paths().any(|path| exists(&path));
        (!taken).then(|| CasePaths {
            name,
            input: self.dir.join(input),
            answer: self.dir.join(answer),
        })
    }
}

/// The naming that most cases with an answer have.
fn usual_naming<'a>(pairs: &[&'a Pair]) -> Option<&'a Naming> {
    let mut uses: BTreeMap<&Naming, (usize, usize)> = BTreeMap::new();
    for pair in pairs.iter().filter(|pair| !pair.name.starts_with("found/")) {
        let (answered, all) = uses.entry(&pair.naming).or_default();
        *answered += usize::from(pair.answer.is_some());
        *all += 1;
    }
    uses.into_iter().max_by_key(|(_, uses)| *uses).map(|(naming, _)| naming)
}
