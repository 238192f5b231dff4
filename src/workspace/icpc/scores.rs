//! The scoring rules of a package: the legacy format's default grader, and 2025-09's groups.

use std::path::Path;

use anyhow::{Result, bail};
use serde_norway::Value;

use super::data::group_file;
use super::metadata::Metadata;
use crate::workspace::scoring::{Acceptance, Aggregate, ScoreGroup, ScorePart};
use crate::workspace::yaml::{self, Yaml};
use crate::workspace::{Problem, files};

/// Sets `problem.scoring`, or says in a notice why the package has none.
pub fn discover(problem: &mut Problem, metadata: &Metadata) -> Result<()> {
    let cases: Vec<&str> = problem.cases.iter().map(|case| &*case.name).collect();
    let data = ScoreFiles { dir: &problem.cases_dir, cases: &cases, metadata };
    let scoring = match metadata.is_legacy {
        true => Ok(data.graded("", &Grader::default())?),
        false => data.aggregated("secret")?,
    };
    match scoring {
        Ok(scoring) => problem.scoring = Some(scoring),
        Err(reason) => problem.notices.push(format!("scores are not computed: {reason}")),
    }
    Ok(())
}

/// The keys of `testdata.yaml` that bear on scores. Each is inherited.
#[derive(Clone, Default)]
struct Grader {
    flags: Vec<String>,
    continues: bool,
    accept_score: Option<f64>,
    reject_score: f64,
    range: Vec<f64>,
}

struct ScoreFiles<'a> {
    dir: &'a Path,
    cases: &'a [&'a str],
    metadata: &'a Metadata,
}

impl ScoreFiles<'_> {
    fn settings(&self, group: &str) -> Result<Yaml> {
        Yaml::read(&group_file(&self.dir.join(group)), |text| self.metadata.expand(text))
    }

    fn cases_in<'a>(&'a self, group: &'a str) -> impl Iterator<Item = &'a str> {
        self.cases.iter().copied().filter(move |case| Path::new(case).starts_with(group))
    }

    /// What lies directly in `group`, and whether each is a case.
    fn children(&self, group: &str) -> Vec<(String, bool)> {
        let depth = Path::new(group).iter().count() + 1;
        let child = |case: &str| {
            let name = case.split('/').take(depth).collect::<Vec<_>>().join("/");
            let is_case = name == case;
            (name, is_case)
        };
        let mut children: Vec<_> = self.cases_in(group).map(child).collect();
        children.dedup();
        children
    }

    fn graded(&self, name: &str, inherited: &Grader) -> Result<ScoreGroup> {
        let file = self.settings(name)?;
        let grader = inherited.changed(&file)?;
        let best = grader.range.get(usize::from(!self.metadata.minimises)).copied();
        let mut group = ScoreGroup {
            name: name.to_owned(),
            acceptance: Acceptance::All,
            stops_at_rejection: !grader.continues,
            best: best.filter(|best| best.is_finite()),
            ..ScoreGroup::default()
        };
        let has = |flag: &str| grader.flags.iter().any(|own| own == flag);
        for flag in &grader.flags {
            match &**flag {
                "sum" => group.aggregate = Aggregate::Sum,
                "avg" => group.aggregate = Aggregate::Average,
                "min" => group.aggregate = Aggregate::Min,
                "max" => group.aggregate = Aggregate::Max,
                "worst_error" | "first_error" => group.acceptance = Acceptance::All,
                "always_accept" => group.acceptance = Acceptance::Always,
                "ignore_sample" | "accept_if_any_accepted" => {}
                _ => bail!(file.error(
                    flag,
                    "the default grader has no such flag",
                    "it takes sum, avg, min, max, worst_error, first_error, always_accept, \
                     accept_if_any_accepted and ignore_sample"
                )),
            }
        }
        if has("accept_if_any_accepted") && group.acceptance == Acceptance::All {
            group.acceptance = Acceptance::Any;
        }
        for (name, is_case) in self.children(name) {
            let (accepted, rejected) = (grader.accept_score.unwrap_or(1.0), grader.reject_score);
            if is_case {
                group.parts.push(ScorePart::Case { name, accepted, rejected });
            } else if name != "sample" || !has("ignore_sample") {
                group.parts.push(ScorePart::Group(self.graded(&name, &grader)?));
            }
        }
        Ok(group)
    }

    /// The inner error says what the package leaves unsaid.
    fn aggregated(&self, name: &str) -> Result<Result<ScoreGroup, String>> {
        let (file, is_secret) = (self.settings(name)?, name == "secret");
        let best = match file.root["max_score"] == "unbounded" {
            true => None,
            false => number(&file, "max_score")?.or(is_secret.then_some(100.0)),
        };
        let usual = if is_secret { "sum" } else { "pass-fail" };
        let aggregate = match (file.root["score_aggregation"].as_str().unwrap_or(usual), best) {
            ("sum", _) => Aggregate::Sum,
            ("min", _) => Aggregate::Min,
            ("pass-fail", Some(best)) => Aggregate::AllOrNothing(best),
            ("pass-fail", None) => return Ok(Err(format!("the group {name} has no max_score"))),
            (other, _) => bail!(file.error(other, "unknown value", "give pass-fail, sum or min")),
        };
        let mut group =
            ScoreGroup { name: name.to_owned(), aggregate, best, ..ScoreGroup::default() };
        for required in yaml::words(&file.root["require_pass"]) {
            if self.cases_in(&required).next().is_none() {
                let hint = "name a group by its path under data/, such as secret/small";
                bail!(file.error(&required, "there is no such group", hint));
            }
            group.prerequisites.extend(self.cases_in(&required).map(str::to_owned));
        }
        let children = self.children(name);
        let is_group = |(child, is_case): &(String, bool)| {
            !is_case && group_file(&self.dir.join(child)).is_file()
        };
        if is_secret && children.iter().any(is_group) {
            let loose: Vec<&str> =
                children.iter().filter(|it| !is_group(it)).map(|it| &*it.0).collect();
            if !loose.is_empty() {
                return Ok(Err(format!("no test data group holds {}", files::listed(&loose))));
            }
            for (child, _) in &children {
                match self.aggregated(child)? {
                    Ok(inner) => group.parts.push(ScorePart::Group(inner)),
                    unsaid => return Ok(unsaid),
                }
            }
            return Ok(Ok(group));
        }
        let shares = if aggregate == Aggregate::Sum { self.cases_in(name).count() } else { 1 };
        let accepted = best.unwrap_or(0.0) / shares as f64;
        let case = |name: &str| ScorePart::Case { name: name.to_owned(), accepted, rejected: 0.0 };
        group.parts = self.cases_in(name).map(case).collect();
        Ok(Ok(group))
    }
}

impl Grader {
    fn changed(&self, file: &Yaml) -> Result<Self> {
        let mut grader = self.clone();
        let given = |key: &str| Some(&file.root[key]).filter(|value| !value.is_null());
        if let Some(flags) = given("grader_flags") {
            grader.flags = yaml::words(flags);
        }
        if let Some(policy) = given("on_reject") {
            grader.continues = policy == "continue";
        }
        if let Some(range) = given("range") {
            let Some(range) = numbers(range).filter(|range| range.len() == 2) else {
                bail!(file.error("range", "this is not a range", "give two numbers, as in 0 100"));
            };
            grader.range = range;
        }
        grader.accept_score = number(file, "accept_score")?.or(grader.accept_score);
        grader.reject_score = number(file, "reject_score")?.unwrap_or(grader.reject_score);
        Ok(grader)
    }
}

pub fn numbers(value: &Value) -> Option<Vec<f64>> {
    yaml::words(value)
        .iter()
        .map(|word| word.parse().ok().filter(|it: &f64| !it.is_nan()))
        .collect()
}

fn number(file: &Yaml, key: &str) -> Result<Option<f64>> {
    match numbers(&file.root[key]).as_deref() {
        Some([]) => Ok(None),
        Some([number]) => Ok(Some(*number)),
        _ => bail!(file.error(key, "this is not a score", "give one number")),
    }
}
