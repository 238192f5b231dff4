//! Finds the variants of a workspace problem or a contestant's folder, and selects among them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use globset::GlobSet;

use super::files::{self, Aliases};
use super::source_names::{BRUTE_FORCE, KNOWN_BAD, brute_force_of, starts_as_brute_force, tool};
use super::{
    Expectation, Limits, Problem, ProblemKind, Role, Source, Variant, case_files, language, source,
    source_names,
};
use crate::diagnostic::nearest;
use crate::text;
use crate::verdict::Verdict;

/// Every verdict of a program that compiled.
pub const RAN: [Verdict; 6] =
    [Verdict::Ac, Verdict::Wa, Verdict::Tle, Verdict::Mle, Verdict::Ole, Verdict::Re];

pub const REJECTED: [Verdict; 5] =
    [Verdict::Wa, Verdict::Tle, Verdict::Re, Verdict::Mle, Verdict::Ole];

impl Variant {
    pub fn new(
        name: String,
        source: Result<Source, String>,
        (role, expectations): (Role, Vec<Expectation>),
        limits: Limits,
    ) -> Self {
        Self { name, source, role, expectations, limits, small: None, selected: true }
    }
}

impl Role {
    /// The role of a variant of which a package says no more than `expectations`.
    pub(super) fn implied_by(expectations: &[Expectation]) -> Self {
        let permits_only = |verdicts: &[Verdict]| {
            let within = |it: &Expectation| it.permitted.iter().all(|own| verdicts.contains(own));
            expectations.iter().any(|it| it.cases.is_none() && it.required.is_empty() && within(it))
        };
        match (permits_only(&[Verdict::Ac]), permits_only(&[Verdict::Ac, Verdict::Tle])) {
            (true, _) => Self::Solution,
            (_, true) => Self::BruteForce,
            _ => Self::KnownBad,
        }
    }
}

impl Expectation {
    pub(super) fn on_all_cases(permitted: &[Verdict], required: &[Verdict]) -> Self {
        let (permitted, required) = (permitted.to_vec(), required.to_vec());
        Self { cases: None, permitted, required, bounds_time: false, score: None }
    }
}

/// Fills in `problem.variants`. The `chosen` files are variants whatever their names.
pub fn discover(
    problem: &mut Problem,
    ignored: &GlobSet,
    limits: Limits,
    chosen: &[PathBuf],
) -> Result<()> {
    let (root, in_folder) = (problem.solutions_dir.clone(), problem.kind == ProblemKind::Folder);
    let passed_over = |path: &Path| {
        let name = files::name(path);
        name.starts_with('_')
            || ignored.is_match(files::relative(path, &root))
            || ignored.is_match(name)
    };
    let listing = files::list(&root, Aliases::Skip, |dir, depth| {
        let is_wanted = !in_folder || depth == 1 && may_hold_sources(dir);
        is_wanted && !passed_over(dir)
    })?;
    let mut misplaced = Vec::new();
    for file in &listing.files {
        let is_chosen = chosen.contains(&file.path);
        let is_known = language::of(&file.path, &problem.languages).is_some();
        if !is_known && language::other(&file.path).is_none()
            || !is_chosen
                && (passed_over(&file.path)
                    || is_helper(problem, &file.path)
                    || source_names::is_cargo_part(&file.path))
        {
            continue;
        }
        let is_brute_force =
            starts_as_brute_force(&file.path) || in_folder && brute_force_of(&file.path).is_some();
        let Some(standing) = standing(&file.relative, is_brute_force) else {
            misplaced.push(&*file.relative);
            continue;
        };
        if let Some(tool) = tool(&file.path).filter(|_| in_folder && !is_chosen) {
            mention_tool(problem, tool, &file.path);
            continue;
        }
        match source::assemble(&file.path, vec![file.path.clone()], &problem.languages, None) {
            Err(reason) => problem.notices.push(format!("passed over {}: {reason}", file.relative)),
            source => {
                problem.variants.push(Variant::new(
                    file.relative.clone(),
                    source,
                    standing,
                    limits,
                ));
            }
        }
    }
    problem.variants.sort_by_key(|variant| variant.role);
    report_misplaced(problem, &misplaced);
    let is_lost = |name: &&String| language::is_source(Path::new(name)) && !name.contains(".#");
    for name in listing.broken.iter().filter(is_lost) {
        problem.notices.push(format!("passed over {name}: the link is broken"));
    }
    Ok(())
}

fn may_hold_sources(dir: &Path) -> bool {
    !case_files::is_test_dir(dir)
        && !case_files::TOOL_DIRS.contains(&&*files::name(dir))
        && dir.read_dir().is_ok()
}

fn is_helper(problem: &Problem, path: &Path) -> bool {
    problem.tool_sources().any(|tool| path.starts_with(&tool.path))
}

/// What a variant's place says of it; `None` in an unknown folder.
fn standing(name: &str, is_brute_force: bool) -> Option<(Role, Vec<Expectation>)> {
    let (folder, _) = name.rsplit_once('/').unwrap_or(("", name));
    if let Some((_, required)) = KNOWN_BAD.iter().find(|(known, _)| *known == folder) {
        return Some((Role::KnownBad, vec![Expectation::on_all_cases(&RAN, required)]));
    }
    let role = match folder {
        BRUTE_FORCE => Role::BruteForce,
        "" if is_brute_force => Role::BruteForce,
        "" => Role::Solution,
        _ => return None,
    };
    Some((role, vec![Expectation::on_all_cases(&[Verdict::Ac], &[])]))
}

/// Says how to put an idle checker or interactor to use, and owns up to a guess from part of a name.
pub fn mention_tool(problem: &mut Problem, tool: &str, path: &Path) {
    let name = files::relative(path, &problem.cases_dir);
    let is_idle = match tool {
        "checker" => problem.checker.is_none(),
        "interactor" => problem.interactor.is_none(),
        _ => false,
    };
    if is_idle {
        let settings = text::shown(&problem.cases_dir.join("problem.toml"));
        problem.notices.push(format!(
            "{name} is not in use; to judge with it, write {tool} = \"{name}\" in {settings}"
        ));
    } else if problem.kind == ProblemKind::Folder
        && files::stem(path).contains(['_', '-', ' ', '.'])
    {
        problem.notices.push(format!("took {name} for a {tool}; `dissent run {name}` judges it"));
    }
}

fn report_misplaced(problem: &mut Problem, names: &[&str]) {
    let Some((folder, _)) = names.first().and_then(|name| name.rsplit_once('/')) else { return };
    let known: Vec<&str> = KNOWN_BAD.iter().map(|(name, _)| *name).chain([BRUTE_FORCE]).collect();
    let advice = match nearest(folder, known.iter().copied()) {
        Some(meant) => format!("did you mean {meant}/?"),
        None => format!("variants lie directly in it or in {}/", known.join("/, ")),
    };
    problem.notices.push(format!(
        "passed over {} in an unknown subfolder of {}; {advice}",
        files::listed(names),
        text::shown(&problem.solutions_dir)
    ));
}

impl Problem {
    pub(super) fn mention_unlisted(&mut self, sources: &[PathBuf], list: &str) {
        let names: Vec<String> = sources.iter().map(|path| files::name(path)).collect();
        if !names.is_empty() {
            self.notices
                .push(format!("passed over {}, which {list} does not list", files::listed(&names)));
        }
    }

    /// Whether `word` means any variant, be it one or several.
    pub fn has_variant(&self, word: &str) -> bool {
        !self.meant_by(word).is_empty()
    }

    /// Leaves `selected` set on only the variants that `names` mean: each a name, a path or a
    /// unique stem. No names change nothing.
    pub fn select_variants(&mut self, names: &[String]) -> Result<()> {
        let chosen: Vec<usize> = names.iter().map(|name| self.find(name)).collect::<Result<_>>()?;
        if !chosen.is_empty() {
            for (i, variant) in self.variants.iter_mut().enumerate() {
                variant.selected = chosen.contains(&i);
            }
        }
        Ok(())
    }

    fn meant_by(&self, word: &str) -> Vec<usize> {
        let path = source::absolute(Path::new(word)).ok();
        let word = &*text::printable(word.as_bytes());
        // From the most exact meaning to the loosest.
        let meanings: [&dyn Fn(&Path) -> bool; 5] = [
            &|name| name == Path::new(word),
            &|name| path.is_some() && path == source::absolute(&self.solutions_dir.join(name)).ok(),
            &|name| name.ends_with(word),
            &|name| name.with_extension("").ends_with(word),
            &|name| files::stem(name).eq_ignore_ascii_case(word),
        ];
        let matching = |means: &dyn Fn(&Path) -> bool| -> Vec<usize> {
            (0..self.variants.len()).filter(|&i| means(Path::new(&self.variants[i].name))).collect()
        };
        meanings.into_iter().map(matching).find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn find(&self, word: &str) -> Result<usize> {
        let names: Vec<&str> = self.variants.iter().map(|variant| &*variant.name).collect();
        match self.meant_by(word)[..] {
            [] => {}
            [only] => return Ok(only),
            ref several => {
                let found: Vec<&str> = several.iter().map(|&i| names[i]).collect();
                bail!("`{word}` could be any of {}; give the whole name", found.join(", "));
            }
        }
        let stems: Vec<String> = names.iter().map(|name| files::stem(Path::new(name))).collect();
        let guess = nearest(word, stems.iter().map(String::as_str).chain(names.iter().copied()));
        let guess = guess.map(|meant| format!(" (did you mean `{meant}`?)")).unwrap_or_default();
        let all = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        bail!("{} has no variant `{word}`{guess}; it has {all}", self.name)
    }
}
