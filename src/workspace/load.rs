//! Reads the problem at a [`Location`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::settings::{DEFAULT_LIMITS, Settings, TOOL_LIMITS};
use super::{Expectation, Location, Problem, ProblemKind, Role, Variant, source_names};
use super::{cases, files, folder, icpc, library_checker, polygon, variants};
use crate::spec::Spec;
use crate::text;
use crate::verdict::Verdict;

impl Location {
    pub fn load(&self) -> Result<Problem> {
        let shared_dirs: Vec<&Path> = self.shared_dirs().collect();
        let settings = Settings::read(&shared_dirs, &self.dir, &self.file("toml", "problem.toml"))?;
        let mut problem = self.empty_problem(&settings)?;
        let warnings = problem.spec.iter().flat_map(|spec| &spec.warnings);
        problem.notices.extend(warnings.map(ToString::to_string));
        settings.add_validator(&mut problem)?;
        problem.generators = settings.generators()?;
        match self.kind {
            ProblemKind::Workspace | ProblemKind::Folder => self.fill(&mut problem, &settings)?,
            ProblemKind::Icpc => icpc::fill(&mut problem, &self.dir, &settings)?,
            ProblemKind::Polygon => polygon::fill(&mut problem, &self.dir, &settings)?,
            ProblemKind::LibraryChecker => {
                library_checker::fill(&mut problem, &self.dir, &settings)?
            }
            ProblemKind::Unsupported(layout) => return Err(layout.refusal(&self.dir)),
        }
        if matches!(self.kind, ProblemKind::Polygon | ProblemKind::LibraryChecker) {
            cases::add_extra(&mut problem)?;
            self.chosen.iter().for_each(|path| self.add_unlisted(&mut problem, path));
            problem.variants.sort_by_key(|variant| variant.role);
        }
        settings.apply_to_variants(&mut problem, self.task.as_ref())?;
        if !self.chosen.is_empty() {
            choose(&mut problem, &self.chosen)?;
        }
        Ok(problem)
    }

    /// The name of the problem's `shared` file, or of the one that its task has in place of that.
    fn file(&self, extension: &str, shared: &str) -> String {
        self.task.as_ref().map_or(shared.to_owned(), |task| task.file(&self.dir, extension, shared))
    }

    pub(super) fn solutions_dir(&self) -> PathBuf {
        match (self.kind, &self.workspace, self.dir.file_name()) {
            (ProblemKind::Workspace, Some(root), Some(name)) => root.join("solutions").join(name),
            (ProblemKind::Icpc, ..) => self.dir.join("submissions"),
            (ProblemKind::Polygon, ..) => self.dir.join("solutions"),
            (ProblemKind::LibraryChecker, ..) => self.dir.join("sol"),
            _ => {
                let usual = folder::sources_dir(&self.dir);
                // A Cargo project has programs in both src/ and src/bin/.
                let own = self.chosen.first().and_then(|path| path.parent());
                let is_apart =
                    |own: &&Path| !own.starts_with(&usual) && !source_names::is_role_dir(own);
                own.filter(is_apart).map_or_else(|| usual.clone(), Path::to_owned)
            }
        }
    }

    fn empty_problem(&self, settings: &Settings) -> Result<Problem> {
        let spec_path = self.dir.join(self.file("spec", "input.spec"));
        let spec = match spec_path.symlink_metadata() {
            Ok(_) => Some(Spec::parse(&text::read(&spec_path)?, &text::shown(&spec_path))?),
            Err(_) => None,
        };
        Ok(Problem {
            name: self.name.clone(),
            argument: self.argument.clone(),
            cases_dir: if self.kind == ProblemKind::Icpc {
                self.dir.join("data")
            } else {
                self.dir.clone()
            },
            solutions_dir: self.solutions_dir(),
            private_dirs: vec![self.dir.clone()],
            cases: Vec::new(),
            unmade: Default::default(),
            home: Default::default(),
            variants: Vec::new(),
            spec,
            spec_path,
            rules: Arc::default(),
            checker: None,
            interactor: None,
            validators: Vec::new(),
            generators: None,
            tool_limits: TOOL_LIMITS,
            input_file: None,
            output_file: None,
            derived_time: None,
            tle_margin: None,
            accepted_margin: None,
            counts_stderr: false,
            scored: false,
            scoring: None,
            languages: settings.languages.clone(),
            notices: self.notices.clone(),
            kind: self.kind,
        })
    }

    fn fill(&self, problem: &mut Problem, settings: &Settings) -> Result<()> {
        let foreign = cases::discover(problem, self.task.as_ref())?;
        settings.apply_judging(problem, foreign)?;
        if problem.solutions_dir != self.dir {
            for path in source_names::sources_in(&self.dir) {
                if let Some(tool) = source_names::tool(&path) {
                    variants::mention_tool(problem, tool, &path);
                }
            }
        }
        let limits = settings.limits(foreign.limits(DEFAULT_LIMITS))?;
        variants::discover(problem, &settings.ignored()?, limits, &self.chosen)?;
        if let Some(task) = &self.task {
            problem.home.task = Some(task.clone());
            problem.variants.retain(|variant| {
                let source = variant.source.as_ref();
                source.is_ok_and(|it| task.has_source(&it.path) || self.chosen.contains(&it.path))
            });
        }
        Ok(())
    }

    /// Lets a source that the package does not list be judged by it, as a solution.
    fn add_unlisted(&self, problem: &mut Problem, path: &Path) {
        let Some(model) = problem.variants.first() else { return };
        let name = files::relative(
            path,
            if path.starts_with(&problem.solutions_dir) {
                &problem.solutions_dir
            } else {
                &self.dir
            },
        );
        if let (Ok(source), false) =
            (problem.source(path), problem.variants.iter().any(|it| it.name == name))
        {
            let standing = (Role::Solution, vec![Expectation::on_all_cases(&[Verdict::Ac], &[])]);
            problem.variants.push(Variant::new(name, Ok(source), standing, model.limits));
        }
    }
}

/// Narrows `problem` to the variants at `paths`.
fn choose(problem: &mut Problem, paths: &[PathBuf]) -> Result<()> {
    problem.variants.iter_mut().for_each(|variant| variant.selected = false);
    for path in paths {
        let name = PathBuf::from(files::relative(path, &problem.solutions_dir));
        let is_meant = |variant: &&mut Variant| {
            name.starts_with(&variant.name)
                || variant.source.as_ref().is_ok_and(|it| it.path == *path)
        };
        let Some(variant) = problem.variants.iter_mut().find(is_meant) else {
            problem.source(path)?;
            bail!("{} is not a variant of {}", text::shown(path), problem.name);
        };
        variant.selected = true;
    }
    if problem.kind == ProblemKind::Folder {
        // The other sources may solve other problems, so only brute forces get a say.
        problem.variants.retain(|variant| variant.selected || variant.role == Role::BruteForce);
    }
    Ok(())
}
