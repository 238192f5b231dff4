//! A package's `data/`: its cases, and the settings that each inherits from its groups.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_norway::Value;

use super::metadata::Metadata;
use super::names;
use crate::compare::{Comparison, Layout};
use crate::text;
use crate::workspace::files::{self, ListedFile, Listing};
use crate::workspace::yaml::{self, Yaml};
use crate::workspace::{Case, CaseHome, Problem, ProblemKind, Rules, Stored, case_files, cases};

/// What a group or a case has set, or inherited.
#[derive(Clone, Default)]
struct InheritedFlags {
    output_args: Vec<String>,
    input_args: Value,
    rules: Arc<Rules>,
}

struct FlagReader<'a> {
    problem: &'a Problem,
    metadata: &'a Metadata,
    known: HashMap<PathBuf, InheritedFlags>,
    has_grader: bool,
}

/// Fills in `problem.cases` and `problem.rules`. Says whether a custom grader is in use.
pub fn discover(problem: &mut Problem, metadata: &Metadata) -> Result<bool> {
    let Listing { mut files, broken } = case_files::list(&problem.cases_dir, ProblemKind::Icpc)?;
    let ignored = files.extract_if(.., |file| !names::is_allowed(&file.relative));
    let ignored: Vec<String> =
        ignored.map(|it| it.relative).filter(|it| it.ends_with(".in")).collect();
    names::mention_ignored(problem, &ignored);
    let with_extension = |extension: &str| -> BTreeMap<&str, &ListedFile> {
        let in_groups = files.iter().filter(|file| file.relative.contains('/'));
        in_groups.filter_map(|file| Some((file.relative.strip_suffix(extension)?, file))).collect()
    };
    if let Some(file) = files.iter().find(|file| file.relative.contains(".files/")) {
        bail!("{}: cases with a .files folder are not supported", text::shown(&file.path));
    }
    let (mut answers, settings) = (with_extension(".ans"), with_extension(".yaml"));
    cases::hide_linked(answers.values().copied(), &mut problem.private_dirs);

    let mut groups = FlagReader { problem, metadata, known: HashMap::new(), has_grader: false };
    let stored = |file: &ListedFile| Stored::file(file.path.clone());
    let mut found = Vec::new();
    for (name, input) in with_extension(".in") {
        let mut group = groups.of(input.path.parent().unwrap_or(&input.path))?;
        if let Some(own) = settings.get(name).filter(|_| !metadata.is_legacy) {
            group = groups.changed(group, &own.path)?;
        }
        let answer = answers.remove(name).map(stored);
        found.push(Case {
            name: name.to_owned(),
            input: stored(input),
            answer,
            rules: group.rules,
        });
    }
    found.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    let home = groups.home(&found)?;
    let has_grader = groups.has_grader;
    problem.rules = Arc::clone(&home.groups[&home.dir]);
    problem.home = home;
    let unanswered = found.iter().filter(|it| it.answer.is_none() && problem.interactor.is_none());
    let unanswered: Vec<&str> = unanswered.map(|case| &*case.name).collect();
    if !unanswered.is_empty() {
        let names = files::listed(&unanswered);
        problem.notices.push(format!("the format requires an .ans file for {names}"));
    }
    problem.cases = found;
    let strays: Vec<&str> = answers.values().map(|file| &*file.relative).collect();
    cases::report_strays(problem, &strays, &broken);
    Ok(has_grader)
}

/// The file with the settings of the group at `dir`. Drafts of 2025-09 still used the legacy name.
pub fn group_file(dir: &Path) -> PathBuf {
    let current = dir.join("test_group.yaml");
    if current.is_file() { current } else { dir.join("testdata.yaml") }
}

impl FlagReader<'_> {
    /// Where only the groups have settings, new inputs are judged by the last one's and saved in it:
    /// that is usually the one with the fewest constraints, and any other place would change scores.
    fn home(&mut self, cases: &[Case]) -> Result<CaseHome> {
        let mut home = CaseHome { dir: "secret/".to_owned(), ..CaseHome::default() };
        let data = &self.problem.cases_dir;
        for name in ["sample", "secret"] {
            self.of(&data.join(name))?;
        }
        for (dir, group) in self.known.iter().filter(|(dir, _)| *dir != data) {
            home.groups.insert(files::relative(dir, data) + "/", Arc::clone(&group.rules));
        }
        let configured = |case: &Case| {
            let dirs =
                Path::new(&case.name).ancestors().skip(1).take_while(|it| it.iter().count() > 1);
            dirs.filter(|dir| group_file(&data.join(dir)).is_file())
                .map(|dir| format!("{}/", dir.display()))
                .next()
        };
        let secret = cases.iter().filter(|case| case.name.starts_with("secret/"));
        if let Some(last) =
            secret.map(configured).collect::<Option<Vec<_>>>().and_then(|mut it| it.pop())
        {
            (home.dir, home.is_closed) = (last, self.metadata.scored || !self.metadata.is_legacy);
        }
        Ok(home)
    }

    fn of(&mut self, dir: &Path) -> Result<InheritedFlags> {
        if let Some(group) = self.known.get(dir) {
            return Ok(group.clone());
        }
        let inherited = match dir.parent().filter(|_| dir != self.problem.cases_dir) {
            Some(parent) => self.of(parent)?,
            None => self.changed(InheritedFlags::default(), &dir.with_file_name("problem.yaml"))?,
        };
        let file = group_file(dir);
        let group = if file.is_file() { self.changed(inherited, &file)? } else { inherited };
        self.known.insert(dir.to_owned(), group.clone());
        Ok(group)
    }

    /// `group` with the settings of the file at `path` laid over it.
    fn changed(&mut self, mut group: InheritedFlags, path: &Path) -> Result<InheritedFlags> {
        let file = Yaml::read(path, |text| self.metadata.expand(text))?;
        for (key, value) in yaml::entries(&file.root) {
            match &*key {
                "output_validator_args" | "output_validator_flags" => {
                    group.output_args = yaml::words(value.get("flags").unwrap_or(value));
                }
                "input_validator_args" | "input_validator_flags" => {
                    group.input_args = value.clone()
                }
                "grading" => self.has_grader |= value == "custom",
                "args" if !yaml::words(value).is_empty() => bail!(file.error(
                    "args:",
                    "command-line arguments for submissions are not supported",
                    "judge this package with a tool that supports them"
                )),
                _ => {}
            }
        }
        let args = [&self.metadata.validator_flags[..], &group.output_args].concat();
        let is_custom = self.problem.checker.is_some() || self.problem.interactor.is_some();
        let comparison =
            default_validator(if is_custom { &[] } else { &args }).map_err(|flag| {
                let hint = "it takes case_sensitive, space_change_sensitive, and float_tolerance, \
                        float_absolute_tolerance or float_relative_tolerance with a number";
                file.error(
                    flag,
                    format!("the default validator cannot use `{flag}` as given"),
                    hint,
                )
            })?;
        let validators = self.problem.validators.iter();
        group.rules = Arc::new(Rules {
            comparison,
            validator_args: validators
                .map(|it| args_for(&it.source.path, &group.input_args))
                .collect(),
            checker_args: args,
            full_credit: None,
        });
        Ok(group)
    }
}

/// `given` is one list for all input validators, or a map that names them.
fn args_for(validator: &Path, given: &Value) -> Vec<String> {
    let is_meant = |name: &str| name == files::stem(validator) || name == files::name(validator);
    if !given.is_mapping() {
        return yaml::words(given);
    }
    if given["name"].as_str().is_some_and(is_meant) {
        return yaml::words(&given["flags"]);
    }
    let own = yaml::entries(given).find(|(name, _)| is_meant(name));
    own.map(|(_, args)| yaml::words(args)).unwrap_or_default()
}

/// The comparison that the default output validator makes with `flags`, or the flag at fault.
fn default_validator(flags: &[String]) -> Result<Comparison, &str> {
    let mut comparison =
        Comparison { ignore_case: true, integers_as_floats: true, ..Comparison::default() };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let value = flags.next().and_then(|word| word.parse::<f64>().ok());
            value.filter(|value| value.is_finite() && *value >= 0.0).map(Some).ok_or(flag)
        };
        match flag {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.layout = Layout::Spaces,
            "float_absolute_tolerance" => comparison.absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => comparison.relative_tolerance = tolerance()?,
            "float_tolerance" => {
                comparison.absolute_tolerance = tolerance()?;
                comparison.relative_tolerance = comparison.absolute_tolerance;
            }
            _ => return Err(flag),
        }
    }
    Ok(comparison)
}
