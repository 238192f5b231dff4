//! ICPC (Kattis) problem packages, in the legacy and 2025-09 formats.

mod bapctools;
mod data;
mod expectations;
mod metadata;
mod names;
mod programs;
mod scores;
mod submissions;

#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Result;

use super::settings::Settings;
use super::{Problem, Variant};
use metadata::Metadata;
pub use programs::PYTHON_2;

pub fn is_package(dir: &Path) -> bool {
    let has = |name: &str| dir.join(name).exists();
    let has_groups = has("data/secret") || has("data/sample");
    has("problem.yaml") && (has("data") || has("submissions")) || has_groups && has("submissions")
}

/// Fills in `problem` from the package at `root`.
pub fn fill(problem: &mut Problem, root: &Path, settings: &Settings) -> Result<()> {
    settings.refuse_judging("an ICPC package")?;
    let metadata = Metadata::read(root)?;
    let limits = settings.limits(metadata.limits)?;
    problem.derived_time = metadata.derived_time.filter(|_| !settings.sets_time_limit());
    problem.tle_margin = Some(metadata.tle_margin);
    problem.accepted_margin = metadata.accepted_margin.filter(|_| !settings.sets_time_limit());
    problem.counts_stderr = !metadata.is_legacy;
    problem.tool_limits = metadata.tool_limits;
    problem.scored = metadata.scored;
    problem.notices.extend(metadata.notices.iter().cloned());

    programs::add_output_validator(problem, root, &metadata)?;
    programs::add_input_validators(problem, root, &metadata)?;
    let has_grader = data::discover(problem, &metadata)?;
    bapctools::require_generated(problem, root)?;
    if metadata.scored && !has_grader {
        scores::discover(problem, &metadata)?;
    }
    submissions::discover(problem, root, &metadata, &settings.ignored()?, limits)?;

    if has_grader {
        leave_to(problem, "a custom grader");
    }
    if root.join("static_validator").exists() {
        leave_to(problem, "a static validator");
    }
    Ok(())
}

/// Where `judge` has the last word, a failed case does not show that a submission is rejected.
fn leave_to(problem: &mut Problem, judge: &str) {
    problem.notices.push(format!(
        "{judge} is not supported: accepted submissions are judged case by case, and those that \
         should fail are skipped"
    ));
    let should_fail = |variant: &&mut Variant| variant.role == super::Role::KnownBad;
    for variant in problem.variants.iter_mut().filter(should_fail) {
        variant.source = Err(format!("its verdict rests with {judge}, which is not supported"));
    }
}
