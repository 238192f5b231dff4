//! Whether the stored cases are strong enough: makes mutants of the right solutions, and finds
//! the few new cases that kill those which the stored ones miss.
//!
//! ```text
//! find -> mutant -> target: built, many to a program, and run on the stored cases
//!                   -> pursue: rounds of new inputs -> witness: shrunk and confirmed -> cover
//! ```

mod cover;
mod find;
mod inputs;
mod mutant;
mod number;
mod pursue;
mod result;
mod runner;
mod target;
#[cfg(test)]
mod tests;
mod witness;

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

pub use result::{Fate, HardenReport, KillingCase, SourceChange, TargetReport};
use runner::SoloRunner;
use target::{Original, Target};

use crate::judge::{Engine, Judge, PreparedInput, require_variants};
use crate::workspace::{Problem, Role};

pub struct HardenOptions {
    /// For the search for new inputs.
    pub time: Option<Duration>,
    pub seed: u64,
}

pub fn harden(engine: &Engine, problem: &Problem, options: &HardenOptions) -> Result<HardenReport> {
    require_variants(problem)?;
    let judge = &Judge::new(engine, problem, true)?;
    let prepare = |case| Ok(PreparedInput { parsed: None, ..judge.prepare().case(case)? });
    engine.pool.install(|| {
        let mut stored = problem.cases.par_iter().map(prepare).collect::<Result<Vec<_>>>()?;
        stored.sort_by_key(|input| input.text.len());
        let mut report = HardenReport::new(problem);
        let originals = originals(judge, &stored, &mut report)?;
        let mut targets = Vec::new();
        for original in originals.iter().filter(|it| it.is_mutated) {
            match target::mutants(judge, original)? {
                Some(mutants) => targets.extend(mutants),
                None => report.skip(original.built.name(), "its language has no mutants"),
            }
        }
        targets.extend(target::known_bad(judge, &originals, &mut report)?);
        let has_any = targets.iter().any(|target| target.fate != Fate::NotBuilt);
        ensure!(has_any, "no mutant could be made{}", report.reasons());
        let pursuit = pursue::pursue(judge, &mut targets, options)?;
        let witnesses = cover::fewest(judge, &mut targets, pursuit.witnesses)?;
        report.new_cases = witnesses.into_iter().map(|witness| witness.case).collect();
        (report.searched, report.is_cut_short) = (pursuit.searched, pursuit.is_cut_short);
        report.targets = targets.iter().map(Target::report).collect();
        Ok(report)
    })
}

/// The trusted variants that are needed and pass the stored cases.
fn originals<'a>(
    judge: &'a Judge,
    stored: &'a [PreparedInput],
    report: &mut HardenReport,
) -> Result<Vec<Original<'a>>> {
    let has = |role, selected_only: bool| {
        judge.variants.iter().any(|it| it.role() == role && (it.variant.selected || !selected_only))
    };
    // A brute force is only mutated for want of anything else.
    let mutated = if has(Role::Solution, true) { Role::Solution } else { Role::BruteForce };
    let needed =
        if has(mutated, true) || !has(Role::Solution, false) { mutated } else { Role::Solution };
    let mut originals = Vec::new();
    for (index, built) in judge.variants.iter().enumerate().filter(|(_, it)| it.role() == needed) {
        judge.engine.counted("running the solutions", index, judge.variants.len());
        if built.program().is_none() {
            let why = built.skip_reason().unwrap_or("it does not compile".to_owned());
            report.skip(built.name(), &why);
            continue;
        }
        let inputs: Vec<_> = stored.iter().filter(|input| input.admitted[index]).collect();
        match SoloRunner::with(judge, built, |runner| runner.trials(&inputs))? {
            Some(trials) => {
                let is_mutated = built.variant.selected;
                originals.push(Original { index, built, trials, is_mutated });
            }
            None => report.skip(built.name(), "it fails a stored case, which `dissent run` shows"),
        }
    }
    if originals.is_empty() {
        bail!("there is no right solution to mutate{}", report.reasons());
    }
    Ok(originals)
}
