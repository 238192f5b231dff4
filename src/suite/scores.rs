//! Scores, in problems that have them, and whether they are what the package expects.

use std::collections::HashMap;

use super::SuiteReport;
use crate::verdict::Verdict;
use crate::workspace::{CaseMark, Score, ScoreBound, ScoreGroup};

/// The score of each group for the variant at `index`, the whole score last. There are none unless
/// every case that counts was decided.
pub fn of(scoring: &ScoreGroup, report: &SuiteReport, index: usize) -> Vec<Score> {
    let cells: HashMap<&str, _> =
        report.column(index).map(|(case, cell)| (&*case.name, cell)).collect();
    let mark = |case: &str| {
        let cell = cells.get(case).filter(|cell| cell.own_verdict().is_decided())?;
        Some(CaseMark { is_accepted: cell.verdict == Verdict::Ac, credit: cell.credit })
    };
    scoring.scores(&mark).unwrap_or_default()
}

/// `30`, `33.33`.
pub fn points(value: f64) -> String {
    format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl SuiteReport {
    /// How the variant at `index` misses a score that is expected of it, if it does.
    pub fn score_complaint(&self, index: usize) -> Option<String> {
        let variant = &self.variants[index];
        variant.expectations.iter().filter_map(|it| it.score.as_ref()).find_map(|rule| {
            let is_meant = |score: &&Score| rule.group.as_ref().is_none_or(|it| *it == score.group);
            let score =
                variant.scores.iter().rfind(is_meant).filter(|it| !rule.bound.admits(it))?;
            let wanted = match rule.bound {
                ScoreBound::Within(low, high) if low == high => points(low),
                ScoreBound::Within(low, high) => format!("{} to {}", points(low), points(high)),
                ScoreBound::Partial => "a part of the points".to_owned(),
            };
            let place = rule.group.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
            let got = points(score.points);
            Some(format!("{} scores {got}{place}, and the package expects {wanted}", variant.name))
        })
    }
}
