//! ICPC (Kattis) problem packages, in the legacy and 2025-09 formats.

mod data;
mod expectations;
mod metadata;
mod programs;
mod submissions;
mod yaml;

#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Result;

use super::settings::Settings;
use super::{Problem, Variant};
use metadata::Metadata;

/// Fills in `problem` from the package at `root`.
pub fn fill(problem: &mut Problem, root: &Path, settings: &Settings) -> Result<()> {
    settings.refuse_judging()?;
    let metadata = Metadata::read(root)?;
    let limits = settings.limits(metadata.limits)?;
    problem.derived_time = metadata.derived_time.filter(|_| !settings.sets_time_limit());
    problem.tle_margin = Some(metadata.tle_margin);
    problem.scored = metadata.scored;

    programs::add_output_validator(problem, root, &metadata)?;
    programs::add_input_validators(problem, root, &metadata)?;
    let has_grader = data::discover(problem, &metadata)?;
    submissions::discover(problem, root, &metadata, &settings.ignored()?, limits)?;

    if metadata.validator_scores {
        problem.notices.push("scores are not computed or checked, only verdicts".to_owned());
    }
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
