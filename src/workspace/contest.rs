//! A whole contest in one folder: `a.cpp`, `a_brute.py`, `a.spec` and `a1.in` beside `b.cpp`.
//!
//! Each problem is a *task*, named by the stem of a source. A stem is a task only if something
//! else is named after it, so `fast.cpp` and `slow.cpp` beside `1.in` stay one problem.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::source_names::is_solution;
use super::{ProblemKind, case_files, files, folder, foreign, pairing, source_names};

#[derive(Debug, Clone, PartialEq)]
pub struct Contest {
    /// In natural order.
    pub tasks: Vec<String>,
    /// Solutions with nothing to be judged by, and brute forces that are named after no task.
    pub strays: Vec<PathBuf>,
}

/// The part of a folder that is one problem, where several share the folder.
#[derive(Debug, Clone, PartialEq)]
pub struct ContestTask {
    pub name: String,
    pub contest: Contest,
    /// Whether the user asked for it alone, so that a `brute.py` is taken to be meant for it.
    pub is_singled_out: bool,
}

impl ContestTask {
    /// A case that is named after no task is for all of them.
    pub fn has_case(&self, name: &str) -> bool {
        self.contest.task_of_case(name).is_none_or(|task| task == self.name)
    }

    pub fn has_source(&self, path: &Path) -> bool {
        match self.contest.task_of_source(path) {
            Some(task) => task == self.name,
            None => self.is_singled_out && source_names::brute_force_of(path).is_some(),
        }
    }

    /// `a.spec` or `a.toml` if there is one, else the folder's `shared` file. A task's own file is
    /// the one to ask for where neither exists.
    pub fn file(&self, dir: &Path, extension: &str, shared: &str) -> String {
        let own = format!("{}.{extension}", self.name);
        if dir.join(&own).exists() || !dir.join(shared).exists() { own } else { shared.to_owned() }
    }
}

impl Contest {
    /// The contest in the contestant's folder `dir`, unless that holds one problem.
    pub fn find(dir: &Path) -> Option<Self> {
        let sources_dir = folder::sources_dir(dir);
        let sources = source_names::sources_in(&sources_dir);
        let stems: BTreeSet<String> =
            sources.iter().filter(|it| is_solution(it)).map(|it| files::stem(it)).collect();
        // `test/1.in` is not named after `test.py`.
        let tasks = stems.into_iter().filter(|stem| !case_files::is_test_dir(Path::new(stem)));
        let all = Self { tasks: tasks.collect(), strays: Vec::new() };
        all.tasks.first()?;
        // Nor is `a2.in` named after `a2.cpp`, a second attempt beside `a.cpp`.
        let mut firsts = all.clone();
        firsts.tasks.retain(|stem| {
            !all.tasks.iter().any(|it| it.len() < stem.len() && starts_with_task(stem, it))
        });

        let listed = case_files::list(dir, ProblemKind::Folder).ok()?.files;
        let pairs = pairing::pair(&case_files::relative_paths(&listed)).pairs;
        let kept_for = foreign::find(dir, &listed).into_iter().filter_map(|file| file.source);
        let has_spec = |stem: &&String| dir.join(format!("{stem}.spec")).is_file();
        let brute_forces =
            sources.iter().filter(|path| source_names::brute_force_of(path).is_some());
        let named: BTreeSet<&str> =
            (pairs.iter().filter_map(|pair| firsts.task_of_case(&pair.name)))
                .chain(kept_for.filter_map(|stem| all.task_named(&stem)))
                .chain(brute_forces.filter_map(|path| firsts.task_of_source(path)))
                .chain(all.tasks.iter().filter(has_spec).map(String::as_str))
                .collect();
        let is_sure =
            all.tasks.iter().any(|stem| has_spec(&stem)) || sources_dir.ends_with("src/bin");
        if named.len() < if is_sure { 1 } else { 2 } {
            return None;
        }

        let mut contest =
            Self { tasks: named.into_iter().map(str::to_owned).collect(), strays: Vec::new() };
        let has_shared_cases =
            pairs.iter().any(|it| it.answer.is_some() && contest.task_of_case(&it.name).is_none());
        for path in sources.iter().filter(|path| source_names::tool(path).is_none()) {
            match contest.task_of_source(path) {
                Some(_) => {}
                None if has_shared_cases && is_solution(path) => {
                    contest.tasks.push(files::stem(path))
                }
                None => contest.strays.push(path.clone()),
            }
        }
        contest.tasks.sort_by(|a, b| files::natural(a, b));
        Some(contest)
    }

    pub fn task_named(&self, word: &str) -> Option<&str> {
        let exact = self.tasks.iter().find(|task| *task == word);
        exact.or_else(|| self.tasks.iter().find(|it| it.eq_ignore_ascii_case(word))).map(|it| &**it)
    }

    /// `a1`, `tests/a-2` and `found/a/1f` belong to `a`; `found/a1f` and `add` do not.
    pub fn task_of_case(&self, name: &str) -> Option<&str> {
        let name = name
            .strip_prefix("found/")
            .map_or(name, |it| it.rsplit_once('/').unzip().0.unwrap_or(""));
        name.split('/').find_map(|part| self.task_starting(part))
    }

    /// `a.cpp`, `a_fast.py` and `brute_a.py` belong to `a`.
    pub fn task_of_source(&self, path: &Path) -> Option<&str> {
        self.task_starting(&source_names::brute_force_of(path).unwrap_or_else(|| files::stem(path)))
    }

    fn task_starting(&self, name: &str) -> Option<&str> {
        let tasks = self.tasks.iter().filter(|task| starts_with_task(name, task));
        tasks.max_by_key(|task| task.len()).map(|task| &**task)
    }
}

/// Whether `name` starts with `task`, up to the end of a word or a number.
pub fn starts_with_task(name: &str, task: &str) -> bool {
    let in_number = task.ends_with(|c: char| c.is_ascii_digit());
    let goes_on = |c: char| c.is_alphabetic() || in_number && c.is_ascii_digit();
    let name = name.to_lowercase();
    name.strip_prefix(&task.to_lowercase()).is_some_and(|rest| !rest.starts_with(goes_on))
}
