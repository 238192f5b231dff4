//! Which verdicts a submission may and must get: by its folder, `submissions.yaml` and its own tag.

use anyhow::{Result, bail};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde_norway::Value;

use super::metadata::Metadata;
use crate::diagnostic::nearest;
use crate::verdict::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::workspace::variants::{RAN, REJECTED};
use crate::workspace::yaml::{self, Yaml};
use crate::workspace::{Expectation, Problem, Role, ScoreBound, ScoreGroup, ScoreRule};

/// The format knows four verdicts. Going over the memory or output limit is a run-time error.
const RTE: [Verdict; 3] = [Re, Mle, Ole];
const FOLDERS: [&str; 7] = [
    "accepted",
    "partially_accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
    "rejected",
    "brute_force",
];
/// Keys of `submissions.yaml`. Any other names a group of cases.
const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];
const TAG: &str = "@EXPECTED_RESULTS@:";

/// `submissions.yaml`
pub struct Declarations<'a> {
    problem: &'a Problem,
    file: Yaml,
    globs: Vec<(String, GlobSet)>,
}

/// All that the package says of one submission.
#[derive(Default)]
pub struct Declared {
    pub expectations: Vec<Expectation>,
    pub language: Option<String>,
    pub entry_point: Option<String>,
    /// Whether it has a `message` requirement, or a `score` that cannot be computed.
    pub has_unchecked: bool,
}

impl<'a> Declarations<'a> {
    pub fn read(problem: &'a Problem) -> Result<Self> {
        let file = Yaml::read(&problem.solutions_dir.join("submissions.yaml"), |text| text)?;
        let globs = yaml::entries(&file.root).map(|(key, _)| Ok((key.clone(), glob(&file, &key)?)));
        Ok(Self { globs: globs.collect::<Result<_>>()?, file, problem })
    }

    /// What is expected of the submission `name`, which lies in `folder` and reads `code`.
    pub fn of(
        &self,
        name: &str,
        folder: &str,
        code: &str,
        metadata: &Metadata,
    ) -> Result<Declared> {
        let tag = tagged(code).filter(|_| metadata.is_legacy && folder != "accepted");
        let expectations = tag.map_or_else(|| by_folder(folder, metadata), |it| vec![it]);
        let mut declared = Declared { expectations, ..Declared::default() };
        // The folder's own entry replaces its defaults key by key; any other adds to them.
        if let Some(default) = declared.expectations.first_mut() {
            self.overwrite(default, &self.file.root[folder])?;
        }
        let matching = self.globs.iter().zip(yaml::entries(&self.file.root));
        for (_, (_, entry)) in matching.filter(|((_, glob), _)| glob.is_match(name)) {
            self.add(&mut declared, None, entry)?;
            self.add_score(&mut declared, None, entry)?;
            for (group, entry) in yaml::entries(entry).filter(|(key, _)| !KEYS.contains(&&**key)) {
                let inner =
                    yaml::entries(entry).map(|(key, _)| key).find(|it| !KEYS.contains(&&**it));
                if let Some(key) = inner.or_else(|| (!entry.is_mapping()).then(|| group.clone())) {
                    let meant = nearest(&key, KEYS).unwrap_or("permitted");
                    bail!(self.file.error(
                        &key,
                        "unknown key",
                        &format!("did you mean `{meant}`?")
                    ));
                }
                self.add_score(&mut declared, Some(&group), entry)?;
                self.add(&mut declared, Some(glob(&self.file, &group)?), entry)?;
            }
            declared.language = yaml::scalar(&entry["language"]).or(declared.language);
            declared.entry_point = yaml::scalar(&entry["entrypoint"]).or(declared.entry_point);
        }
        // Left as it is, the default grader accepts only what passes every case.
        if folder == "partially_accepted"
            && self.problem.scoring.as_ref().is_some_and(ScoreGroup::has_subtasks)
        {
            let score = Some(ScoreRule { group: None, bound: ScoreBound::Partial });
            declared
                .expectations
                .push(Expectation { score, ..Expectation::on_all_cases(&RAN, &[]) });
        }
        if metadata.is_legacy && folder != "accepted" {
            declared.expectations.iter_mut().for_each(|it| it.bounds_time = false);
        }
        Ok(declared)
    }

    /// The keys that match none of `names`, or no case: what they require would go unchecked.
    pub fn idle(&self, names: &[&str]) -> Vec<String> {
        let is_idle = |(key, glob): &&(String, GlobSet)| {
            !FOLDERS.contains(&&**key) && !names.iter().any(|name| glob.is_match(name))
        };
        let covers_nothing = |group: &String| {
            let covers =
                |glob: GlobSet| self.problem.cases.iter().any(|it| glob.is_match(&it.name));
            !KEYS.contains(&&**group) && !glob(&self.file, group).is_ok_and(covers)
        };
        let groups = yaml::entries(&self.file.root).flat_map(|(_, entry)| yaml::entries(entry));
        let groups = groups.map(|(group, _)| group).filter(covers_nothing);
        groups.chain(self.globs.iter().filter(is_idle).map(|(key, _)| key.clone())).collect()
    }

    /// Holds each group that `pattern` matches, or else the whole score, to the `score` of `entry`.
    fn add_score(
        &self,
        declared: &mut Declared,
        pattern: Option<&str>,
        entry: &Value,
    ) -> Result<()> {
        let bound = match super::scores::numbers(&entry["score"]).as_deref() {
            Some([]) => return Ok(()),
            Some(&[exact]) => ScoreBound::Within(exact, exact),
            Some(&[low, high]) if low <= high => ScoreBound::Within(low, high),
            _ => bail!(self.file.error(
                "score:",
                "this is not a score",
                "give 30, or a range: [30, 50]"
            )),
        };
        let known = self.problem.scoring.iter().flat_map(ScoreGroup::names);
        let groups: Vec<Option<String>> = match pattern {
            None => self.problem.scoring.iter().map(|_| None).collect(),
            Some(pattern) => {
                let glob = glob(&self.file, pattern)?;
                // The set's first glob is the pattern itself, without what lies under it.
                known
                    .filter(|it| glob.matches(it).contains(&0))
                    .map(|it| Some(it.to_owned()))
                    .collect()
            }
        };
        declared.has_unchecked |= groups.is_empty();
        for group in groups {
            let score = Some(ScoreRule { group, bound });
            declared
                .expectations
                .push(Expectation { score, ..Expectation::on_all_cases(&RAN, &[]) });
        }
        Ok(())
    }

    fn add(&self, declared: &mut Declared, cases: Option<GlobSet>, entry: &Value) -> Result<()> {
        declared.has_unchecked |= !entry["message"].is_null();
        let mut expectation = Expectation { cases, ..Expectation::on_all_cases(&RAN, &[]) };
        match entry["use_for_time_limit"].as_str() {
            Some("lower") => expectation.permitted.retain(|verdict| *verdict != Tle),
            Some("upper") => expectation.required = vec![Tle],
            _ => {}
        }
        self.overwrite(&mut expectation, entry)?;
        if expectation.permitted != RAN || !expectation.required.is_empty() {
            declared.expectations.push(expectation);
        }
        Ok(())
    }

    fn overwrite(&self, expectation: &mut Expectation, entry: &Value) -> Result<()> {
        let Expectation { permitted, required, .. } = expectation;
        for (key, field) in [("permitted", permitted), ("required", required)] {
            if entry[key].is_null() {
                continue;
            }
            field.clear();
            for word in yaml::words(&entry[key]) {
                let hint = "the verdicts are AC, WA, TLE and RTE";
                field.extend(
                    verdicts(&word)
                        .ok_or_else(|| self.file.error(&word, "unknown verdict", hint))?,
                );
            }
        }
        expectation.bounds_time =
            !expectation.permitted.contains(&Tle) && entry["use_for_time_limit"] != false;
        Ok(())
    }
}

/// Matches what `pattern` does, and everything under that.
fn glob(file: &Yaml, pattern: &str) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for suffix in ["", "/**"] {
        let glob = GlobBuilder::new(&format!("{}{suffix}", pattern.trim_end_matches('/')))
            .literal_separator(true)
            .build();
        let hint = "a glob looks like accepted/*.{py,cpp}";
        set.add(
            glob.map_err(|error| file.error(pattern, format!("bad glob: {}", error.kind()), hint))?,
        );
    }
    Ok(set.build()?)
}

fn by_folder(folder: &str, metadata: &Metadata) -> Vec<Expectation> {
    let and_crashes = |others: &[Verdict]| [others, &RTE].concat();
    let one = |permitted: &[Verdict], required: &[Verdict]| {
        vec![Expectation::on_all_cases(permitted, required)]
    };
    match (folder, metadata.is_legacy) {
        ("accepted", _) => one(&[Ac], &[]),
        ("wrong_answer", _) => one(&[Ac, Wa], &[Wa]),
        ("time_limit_exceeded", true) => one(&[Ac, Wa, Tle], &[Tle]),
        ("time_limit_exceeded", false) => one(&[Ac, Tle], &[Tle]),
        ("run_time_error", true) => one(&RAN, &RTE),
        ("run_time_error", false) => one(&and_crashes(&[Ac]), &RTE),
        ("rejected", _) => one(&RAN, &REJECTED),
        ("brute_force", _) => one(&and_crashes(&[Ac, Tle]), &and_crashes(&[Tle])),
        // A validator that gives scores may accept every output of a partial solution.
        ("partially_accepted", _) if metadata.validator_scores => one(&RAN, &[Ac]),
        ("partially_accepted", _) => [one(&RAN, &REJECTED), one(&RAN, &[Ac])].concat(),
        _ => Vec::new(),
    }
}

/// DOMjudge's way to allow several verdicts: `@EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT`.
fn tagged(code: &str) -> Option<Expectation> {
    let line = code.split_once(TAG)?.1.lines().next()?;
    let words = line.split(|c: char| !c.is_ascii_alphabetic() && !matches!(c, '-' | '_'));
    let named = words.filter_map(|word| verdicts(&word.to_uppercase().replace('_', "-")));
    let required: Vec<Verdict> = named.flatten().copied().collect();
    (!required.is_empty())
        .then(|| Expectation::on_all_cases(&[&[Ac], &required[..]].concat(), &required))
}

fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    Some(match word {
        "AC" | "CORRECT" | "ACCEPTED" => &[Ac],
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => &[Wa],
        "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Tle],
        "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" | "OUTPUT-LIMIT" => &RTE,
        _ => return None,
    })
}

pub fn role(folder: &str, expectations: &[Expectation]) -> Role {
    let forbids = |verdict| {
        expectations.iter().any(|it| it.cases.is_none() && !it.permitted.contains(&verdict))
    };
    match REJECTED.into_iter().all(forbids) {
        true => Role::Solution,
        false if folder == "brute_force" && forbids(Wa) => Role::BruteForce,
        false => Role::KnownBad,
    }
}

/// Why nothing is known of what a submission in `folder` should do.
pub fn unknown_folder(folder: &str) -> String {
    let guess = nearest(folder, FOLDERS).map(|meant| format!("; did you mean {meant}/?"));
    format!("the package expects no verdict of {folder}/{}", guess.unwrap_or_default())
}
