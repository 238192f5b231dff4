//! Calls each function on the stored cases in one process, as LeetCode would.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;

use super::result::CaseReport;
use crate::judge::{
    Execution, Judge, Judgement, KEEPS_STATE, LoneCall, MAX_CALL_BYTES, MAX_CALLS, PreparedInput,
    lock,
};
use crate::verdict::Verdict;

/// The first small cases by their places, each with every variant's run on it.
#[derive(Default)]
pub struct SmallCases(Mutex<BTreeMap<usize, JudgedCase>>);

type JudgedCase = (PreparedInput, Vec<Option<Execution>>);

impl SmallCases {
    pub fn note(&self, place: usize, judgement: &Judgement) {
        if judgement.subject.arguments.as_ref().is_some_and(|it| it.len() <= MAX_CALL_BYTES) {
            let mut cases = lock(&self.0);
            cases.insert(place, (judgement.subject.clone(), judgement.runs.clone()));
            if cases.len() > MAX_CALLS {
                cases.pop_last();
            }
        }
    }

    /// Fails each function that passes its `cases` only in a process of its own for each.
    pub fn fail_stateful(&self, judge: &Judge, cases: &mut [CaseReport]) -> Result<()> {
        let small = lock(&self.0);
        let selected =
            judge.variants.iter().enumerate().filter(|(_, built)| built.variant.selected);
        for (column, (variant, built)) in selected.enumerate() {
            let has_failed = cases.iter().any(|case| case.cells[column].verdict.is_failure());
            if has_failed || !judge.shares_a_process(built) {
                continue;
            }
            let lone = small.iter().filter_map(|(place, (input, runs))| {
                let run = runs[variant].as_ref()?;
                Some((*place, LoneCall { input, output: run.output.clone(), cpu: run.cpu }))
            });
            let (places, calls): (Vec<_>, Vec<_>) = lone.unzip();
            let execute = |input: &PreparedInput| judge.fresh().execute_or_recall(built, input);
            let Some(found) = judge.stateful_calls(built, &calls, execute)? else { continue };
            let input = calls[found.last].as_case();
            let mut runs = vec![None; judge.variants.len()];
            runs[variant] = Some(found.run);
            let judgement = Judgement::of_runs(judge, &input, runs)?;
            let mut failure = judgement.failure(variant)?;
            let earlier: Vec<_> =
                found.earlier.iter().map(|it| &*cases[places[*it]].name).collect();
            failure.reason = match earlier[..] {
                [] => "its result differs from run to run".to_owned(),
                _ => format!("after {}; {KEEPS_STATE}", earlier.join(", ")),
            };
            let cell = &mut cases[places[found.last]].cells[column];
            let verdict = judgement.ruling.verdicts[variant];
            cell.verdict = if verdict.is_failure() { verdict } else { Verdict::Wa };
            cell.failure = Some(failure.into());
        }
        Ok(())
    }
}
