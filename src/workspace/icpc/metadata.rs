//! `problem.yaml`, and the time limit that DOMjudge keeps beside it.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Result, bail};
use serde_norway::Value;

use crate::diagnostic::nearest;
use crate::text;
use crate::workspace::settings::TOOL_LIMITS;
use crate::workspace::yaml::{self, Yaml};
use crate::workspace::{DerivedTime, Limits, MEBIBYTES, SECONDS};

/// The format's typical system defaults, and the longest run that a time limit is derived from.
const DEFAULT_LIMITS: Limits = Limits { time: 60.0, memory_mib: 2048, output_mib: 8 };
const FACTORS: RangeInclusive<f64> = 1.0..=1000.0;
const VALIDATION_SECONDS: f64 = 60.0;
/// The keys of either version, those of its drafts that real packages still have among them.
const KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until limits keywords languages allow_file_writing constants \
    validation validator_flags grading scoring";
const LIMIT_KEYS: &str = "time_limit time_resolution time_multipliers memory output code \
    compilation_time compilation_memory validation_time validation_memory validation_output \
    validation_passes time_multiplier time_safety_margin";
const MULTIPLIER_KEYS: &str = "ac_to_time_limit time_limit_to_tle";

pub struct Metadata {
    pub is_legacy: bool,
    pub limits: Limits,
    pub derived_time: Option<DerivedTime>,
    pub tle_margin: f64,
    /// Set where the time limit is given, and must leave this much room.
    pub accepted_margin: Option<f64>,
    pub tool_limits: Limits,
    pub code_kib: Option<f64>,
    pub scored: bool,
    /// Whether a lower score is better.
    pub minimises: bool,
    pub notices: Vec<String>,
    pub interactive: bool,
    /// What `validation` says, if it is given: whether there is a custom output validator.
    pub custom_validation: Option<bool>,
    /// Whether an accepted output may still earn less than the full score.
    pub validator_scores: bool,
    pub validator_flags: Vec<String>,
    /// Each `{{name}}` and its value.
    constants: Vec<(String, String)>,
}

impl Metadata {
    pub fn read(root: &Path) -> Result<Self> {
        let file = Yaml::read(&root.join("problem.yaml"), |text| text)?;
        let is_legacy = is_legacy(&file)?;
        let validation = yaml::words(&file.root["validation"]);
        let traits = [yaml::words(&file.root["type"]), validation.clone()].concat();
        check_traits(&file, &traits)?;
        let has = |word: &str| traits.iter().any(|own| own == word);

        let limits = &file.root["limits"];
        let factor = |map, key, default| Ok(number(&file, map, key, FACTORS)?.unwrap_or(default));
        let (multiplier, tle_margin): (Result<f64>, Result<f64>) = if is_legacy {
            (factor(limits, "time_multiplier", 5.0), factor(limits, "time_safety_margin", 2.0))
        } else {
            let factors = &limits["time_multipliers"];
            (factor(factors, "ac_to_time_limit", 2.0), factor(factors, "time_limit_to_tle", 1.5))
        };
        let resolution = number(&file, limits, "time_resolution", SECONDS)?.unwrap_or(1.0);
        let derived = DerivedTime { multiplier: multiplier?, resolution };
        let time = match number(&file, limits, "time_limit", SECONDS)? {
            None => domjudge_time(root)?,
            given => given,
        };
        let mebibytes = |key, default| -> Result<u64> {
            let range = *MEBIBYTES.start() as f64..=*MEBIBYTES.end() as f64;
            Ok(number(&file, limits, key, range)?.map_or(default, |mib| mib as u64))
        };
        let has_validator = root.join("output_validator").exists();
        Ok(Self {
            is_legacy,
            limits: Limits {
                time: time.unwrap_or(DEFAULT_LIMITS.time),
                memory_mib: mebibytes("memory", DEFAULT_LIMITS.memory_mib)?,
                output_mib: mebibytes("output", DEFAULT_LIMITS.output_mib)?,
            },
            derived_time: time.is_none().then_some(derived),
            tle_margin: tle_margin?,
            accepted_margin: (time.is_some() && !is_legacy).then_some(derived.multiplier),
            // The format guarantees a validator these resources, and allows more.
            tool_limits: Limits {
                time: number(&file, limits, "validation_time", SECONDS)?
                    .unwrap_or(VALIDATION_SECONDS)
                    .max(TOOL_LIMITS.time),
                memory_mib: mebibytes("validation_memory", 0)?.max(TOOL_LIMITS.memory_mib),
                ..TOOL_LIMITS
            },
            code_kib: number(&file, limits, "code", 1.0..=1e9)?,
            scored: has("scoring"),
            minimises: ["grading", "scoring"]
                .iter()
                .any(|key| file.root[key]["objective"] == "min"),
            notices: unknown_keys(&file),
            interactive: has("interactive"),
            custom_validation: (!validation.is_empty()).then(|| has("custom")),
            validator_scores: has("score") || !is_legacy && has("scoring") && has_validator,
            validator_flags: yaml::words(&file.root["validator_flags"]),
            constants: constants(&file.root["constants"]),
        })
    }

    /// `text` with the package's constants filled in.
    pub fn expand(&self, text: String) -> String {
        self.constants.iter().fold(text, |text, (token, value)| text.replace(token, value))
    }

    pub fn uses_constants(&self, text: &str) -> bool {
        self.constants.iter().any(|(token, _)| text.contains(token))
    }
}

/// A misspelt key would otherwise give way to a default in silence.
fn unknown_keys(file: &Yaml) -> Vec<String> {
    let limits = &file.root["limits"];
    let maps =
        [(&file.root, KEYS), (limits, LIMIT_KEYS), (&limits["time_multipliers"], MULTIPLIER_KEYS)];
    let mut notices = Vec::new();
    for (map, known) in maps {
        for (key, _) in yaml::entries(map).filter(|(key, _)| !known.split(' ').any(|it| it == key))
        {
            let guess = nearest(&key, known.split(' ')).map(|it| format!("; did you mean `{it}`?"));
            let key = text::printable(key.as_bytes());
            notices.push(format!(
                "the key `{key}` of problem.yaml is not known, and not read{}",
                guess.unwrap_or_default()
            ));
        }
    }
    notices
}

fn is_legacy(file: &Yaml) -> Result<bool> {
    let version = yaml::scalar(&file.root["problem_format_version"]).unwrap_or_default();
    match version.trim_end_matches("-draft") {
        "" | "legacy" | "legacy-icpc" => Ok(true),
        // 2023-07 is the name under which 2025-09 was drafted.
        "2025-09" | "2023-07" | "draft" => Ok(false),
        _ => bail!(file.error(
            &version,
            "this version of the package format is not supported",
            "the supported versions are legacy and 2025-09"
        )),
    }
}

fn check_traits(file: &Yaml, traits: &[String]) -> Result<()> {
    for word in traits {
        match &**word {
            "pass-fail" | "scoring" | "interactive" | "default" | "custom" | "score" => {}
            "multi-pass" | "submit-answer" => bail!(file.error(
                word,
                format!("{word} problems are not supported"),
                "judge this package with a tool that supports them"
            )),
            _ => bail!(file.error(
                word,
                "unknown kind of problem",
                "`type` takes pass-fail, scoring or interactive; `validation` takes default, or \
                 custom and then interactive or score"
            )),
        }
    }
    Ok(())
}

fn number(file: &Yaml, map: &Value, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
    if map[key].is_null() {
        return Ok(None);
    }
    let value = yaml::scalar(&map[key]).and_then(|text| text.parse().ok());
    if !value.is_some_and(|value| range.contains(&value)) {
        let hint = format!("give a number from {} to {}", range.start(), range.end());
        bail!(file.error(&format!("{key}:"), "this limit is out of range", &hint));
    }
    Ok(value)
}

fn domjudge_time(root: &Path) -> Result<Option<f64>> {
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let path = root.join(name);
        let text = if path.is_file() { text::read(&path)? } else { String::new() };
        let Some(value) = text.lines().find_map(|line| line.trim().strip_prefix(key)) else {
            continue;
        };
        return match value.trim_matches([' ', '\t', '=', '\'', '"']).parse() {
            Ok(seconds) if SECONDS.contains(&seconds) => Ok(Some(seconds)),
            _ => bail!("{}: give the time limit as a number of seconds", text::shown(&path)),
        };
    }
    Ok(None)
}

fn constants(map: &Value) -> Vec<(String, String)> {
    let mut constants = Vec::new();
    for (name, value) in yaml::entries(map) {
        let plain = if value.is_mapping() { &value["value"] } else { value };
        let forms = yaml::entries(value).map(|(form, value)| (format!("{name}.{form}"), value));
        for (token, value) in forms.chain([(name.clone(), plain), (format!("{name}.value"), plain)])
        {
            constants.extend(yaml::scalar(value).map(|value| (format!("{{{{{token}}}}}"), value)));
        }
    }
    constants
}
