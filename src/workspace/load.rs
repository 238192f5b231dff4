//! Reads the problem at a [`Location`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::settings::{DEFAULT_LIMITS, Settings};
use super::{Kind, Location, Problem, Role, cases, files, icpc, language, variants};
use crate::spec::Spec;
use crate::text;

/// Where a contestant's folder keeps its sources, if none lie directly in it.
const SOURCE_DIRS: [&str; 3] = ["solutions", "sol", "src"];

impl Location {
    pub fn load(&self) -> Result<Problem> {
        let shared_dirs: Vec<&Path> = self.shared_dirs().collect();
        let settings = Settings::read(&shared_dirs, &self.dir)?;
        let mut problem = self.empty_problem(&settings)?;
        settings.add_validator(&mut problem)?;
        problem.generators = settings.generators()?;
        match self.kind {
            Kind::Package => icpc::fill(&mut problem, &self.dir, &settings)?,
            Kind::Workspace | Kind::Folder => self.fill(&mut problem, &settings)?,
        }
        settings.apply_to_variants(&mut problem)?;
        if let Some(chosen) = &self.chosen {
            choose(&mut problem, chosen)?;
        }
        if self.kind == Kind::Folder {
            separate_problems(&mut problem, self.chosen.as_deref());
        }
        Ok(problem)
    }

    fn empty_problem(&self, settings: &Settings) -> Result<Problem> {
        let spec_path = self.dir.join("input.spec");
        let spec = match spec_path.symlink_metadata() {
            Ok(_) => Some(Spec::parse(&text::read(&spec_path)?, &text::shown(&spec_path))?),
            Err(_) => None,
        };
        let (cases_dir, solutions_dir) = match (self.kind, &self.workspace) {
            (Kind::Workspace, Some(root)) => {
                (self.dir.clone(), root.join("solutions").join(&self.name))
            }
            (Kind::Package, _) => (self.dir.join("data"), self.dir.join("submissions")),
            _ => (self.dir.clone(), sources_dir(&self.dir)),
        };
        Ok(Problem {
            name: self.name.clone(),
            argument: self.argument.clone(),
            cases_dir,
            solutions_dir,
            private_dirs: vec![self.dir.clone()],
            cases: Vec::new(),
            variants: Vec::new(),
            spec,
            spec_path,
            rules: Arc::default(),
            checker: None,
            interactor: None,
            input_validators: Vec::new(),
            validators: Vec::new(),
            generators: None,
            input_file: None,
            output_file: None,
            derived_time: None,
            tle_margin: None,
            scored: false,
            languages: settings.languages.clone(),
            notices: Vec::new(),
            kind: self.kind,
        })
    }

    fn fill(&self, problem: &mut Problem, settings: &Settings) -> Result<()> {
        settings.apply_judging(problem)?;
        cases::discover(problem)?;
        if problem.solutions_dir != self.dir {
            for path in sources_in(&self.dir) {
                if let Some(tool) = variants::tool(&path) {
                    variants::mention_tool(problem, tool, &path);
                }
            }
        }
        let limits = settings.limits(DEFAULT_LIMITS)?;
        variants::discover(problem, &settings.ignored()?, limits, self.chosen.as_deref())
    }
}

fn sources_in(dir: &Path) -> BTreeSet<PathBuf> {
    let paths = dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths
        .filter(|path| language::is_source(path) && !files::name(path).starts_with(['.', '_']))
        .collect()
}

/// Whether something that looks like a solution lies directly in `dir`.
pub(super) fn has_solutions(dir: &Path) -> bool {
    sources_in(dir).iter().any(|path| variants::tool(path).is_none())
}

/// The folder that holds the solutions of the contestant's folder `dir`.
pub(super) fn sources_dir(dir: &Path) -> PathBuf {
    let inner = SOURCE_DIRS.iter().map(|name| dir.join(name));
    let mut dirs = std::iter::once(dir.to_owned()).chain(inner);
    dirs.find(|dir| has_solutions(dir)).unwrap_or_else(|| dir.to_owned())
}

/// Narrows `problem` to the variant at `path`.
fn choose(problem: &mut Problem, path: &Path) -> Result<()> {
    for variant in &mut problem.variants {
        variant.selected = path.starts_with(problem.solutions_dir.join(&variant.name));
    }
    if !problem.variants.iter().any(|variant| variant.selected) {
        problem.source(path)?;
        bail!("{} is not a variant of {}", text::shown(path), problem.name);
    }
    if problem.kind == Kind::Folder {
        // The other sources may solve other problems, so only brute forces get a say.
        problem.variants.retain(|variant| variant.selected || variant.role == Role::BruteForce);
    }
    Ok(())
}

/// A whole contest may share one folder: `a.cpp` with `a1.in`, `b.cpp` with `b1.in`. That is only
/// a guess, so cases are left out only for a source that the user singled out, and never in silence.
fn separate_problems(problem: &mut Problem, chosen: Option<&Path>) {
    let stems: BTreeSet<String> =
        sources_in(&problem.solutions_dir).iter().map(|path| files::stem(path)).collect();
    let owner = |case: &str| {
        let owns = |stem: &&String| {
            let goes_on = |rest: &str| {
                let in_number = stem.ends_with(|c: char| c.is_ascii_digit());
                rest.starts_with(|c: char| c.is_alphabetic() || in_number && c.is_ascii_digit())
            };
            case.strip_prefix(&**stem).is_some_and(|rest| !goes_on(rest))
        };
        stems.iter().filter(owns).max_by_key(|stem| stem.len())
    };
    let owners: BTreeSet<&String> = problem.cases.iter().filter_map(|it| owner(&it.name)).collect();
    if owners.len() < 2 {
        return;
    }
    match chosen.map(files::stem).filter(|stem| owners.contains(stem)) {
        Some(own) => {
            let before = problem.cases.len();
            problem.cases.retain(|case| owner(&case.name).is_none_or(|stem| *stem == own));
            let left_out = before - problem.cases.len();
            problem
                .notices
                .push(format!("cases left out as named after other sources: {left_out}"));
        }
        None => problem.notices.push(format!(
            "cases are named after different sources ({}); if these solve different problems, \
             name one source: dissent run FILE",
            files::listed(&Vec::from_iter(owners))
        )),
    }
}
