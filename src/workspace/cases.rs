//! Finds the cases of a workspace problem or a contestant's folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::case_files::{EXTRA_DIR, list, relative_paths};
use super::contest::ContestTask;
use super::files::{self, ListedFile, Listing};
use super::foreign::{self, ForeignFile, ForeignSettings};
use super::{Case, Problem, ProblemKind, Stored, pairing, source_names};
use crate::text;

/// Fills in `problem.cases`, and returns the settings that other tools keep with them.
pub fn discover(problem: &mut Problem, task: Option<&ContestTask>) -> Result<ForeignSettings> {
    let listed = add_paired(problem)?;
    let others = problem
        .cases
        .extract_if(.., |case| task.is_some_and(|it| !it.has_case(&case.name)))
        .count();
    if others > 0 && task.is_some_and(|task| task.is_singled_out) {
        problem.notices.push(format!("cases left out as named after other sources: {others}"));
    }
    let settings = add_foreign(problem, &listed, task)?;
    problem.cases.sort_by(|a, b| files::natural(&a.name, &b.name));
    Ok(settings)
}

/// Adds the cases that were saved beside those that a package lists.
pub fn add_extra(problem: &mut Problem) -> Result<()> {
    problem.home.dir = format!("{EXTRA_DIR}/");
    add_paired(problem).map(drop)
}

fn add_paired(problem: &mut Problem) -> Result<Vec<ListedFile>> {
    let Listing { files, broken } = list(&problem.cases_dir, problem.kind)?;
    let pairing = pairing::pair(&relative_paths(&files));
    let stored = |i: usize| Stored::file(files[i].path.clone());
    let answers = pairing.pairs.iter().filter_map(|pair| Some(&files[pair.answer?]));
    hide_linked(answers, &mut problem.private_dirs);
    problem.cases.extend(pairing.pairs.into_iter().map(|pair| Case {
        name: pair.name,
        input: stored(pair.input),
        answer: pair.answer.map(stored),
        rules: Arc::clone(&problem.rules),
    }));
    let strays: Vec<&str> = pairing.strays.iter().map(|&i| &*files[i].relative).collect();
    report_strays(problem, &strays, &broken);
    Ok(files)
}

/// Names the answers with no input, and the broken links that were meant as cases.
pub fn report_strays(problem: &mut Problem, answers: &[&str], broken: &[String]) {
    let dir = text::shown(&problem.cases_dir);
    if !answers.is_empty() {
        problem.notices.push(format!("no input in {dir} goes with {}", files::listed(answers)));
    }
    let broken: Vec<&str> = broken.iter().map(String::as_str).collect();
    let pairing = pairing::pair(&broken);
    let meant = pairing.pairs.iter().map(|pair| pair.input).chain(pairing.strays);
    let meant: Vec<&str> = meant.map(|i| broken[i]).collect();
    if !meant.is_empty() {
        problem
            .notices
            .push(format!("passed over broken links in {dir}: {}", files::listed(&meant)));
    }
}

/// Adds to `private_dirs` the folders where `answers` really are.
pub fn hide_linked<'a>(
    answers: impl Iterator<Item = &'a ListedFile>,
    private_dirs: &mut Vec<PathBuf>,
) {
    let places: BTreeSet<&Path> = answers
        .filter_map(|file| if file.is_link { Some(&*file.path) } else { file.path.parent() })
        .collect();
    let real_dir = |place: &Path| {
        let real = place.canonicalize().ok()?;
        if real.is_dir() { Some(real) } else { real.parent().map(Path::to_owned) }
    };
    for dir in places.into_iter().filter_map(real_dir).collect::<BTreeSet<_>>() {
        if !private_dirs.iter().any(|private| dir.starts_with(private)) {
            private_dirs.push(dir);
        }
    }
}

/// Adds the cases in other tools' files, and returns the settings there.
fn add_foreign(
    problem: &mut Problem,
    listed: &[ListedFile],
    task: Option<&ContestTask>,
) -> Result<ForeignSettings> {
    let sources = source_names::sources_in(&problem.solutions_dir);
    let is_orphan = |file: &ForeignFile| {
        file.source.as_ref().is_some_and(|stem| !sources.iter().any(|it| files::stem(it) == *stem))
    };
    let mut found = foreign::find(&problem.cases_dir, listed);
    // The only tests are likelier those of a renamed source than of a deleted one.
    let has_others = task.is_some() || found.iter().any(|it| it.source.is_some() && !is_orphan(it));
    if has_others && problem.kind == ProblemKind::Folder {
        let gone: Vec<String> =
            found.extract_if(.., |it| is_orphan(it)).map(|it| it.group).collect();
        if !gone.is_empty() {
            let gone = files::listed(&gone);
            problem.notices.push(format!("passed over the tests of sources that are gone: {gone}"));
        }
    }
    let mut settings = ForeignSettings::default();
    for file in found.iter().filter(|file| task.is_none_or(|task| task.has_case(&file.group))) {
        let tests = file.read(problem.spec.as_ref())?;
        let stored = |text| Stored { path: file.path.clone(), inline: Some(text) };
        problem.cases.extend((1..).zip(tests.cases).map(|(number, case)| Case {
            name: format!("{}/{number}", file.group),
            input: stored(case.input),
            answer: case.answer.map(stored),
            rules: Arc::clone(&problem.rules),
        }));
        problem.notices.extend(tests.notices);
        settings = settings.or(tests.settings);
    }
    Ok(settings)
}
