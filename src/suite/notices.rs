//! What a suite shows that changes no verdict, but that the user should know.

use super::SuiteReport;
use super::result::Cell;
use crate::judge::Judge;
use crate::verdict::Verdict;

pub fn mention_all(judge: &Judge, report: &SuiteReport) {
    let notices = (0..report.variants.len()).flat_map(|index| {
        [
            narrow_time_out(judge, report, index),
            narrow_pass(judge, report, index),
            needs_tidying(report, index),
        ]
    });
    notices
        .chain([other_layouts(judge, report)])
        .flatten()
        .for_each(|it| judge.engine.observer.notice(&it));
}

/// A package wants its too-slow submissions to be clearly too slow.
fn narrow_time_out(judge: &Judge, report: &SuiteReport, index: usize) -> Option<String> {
    let (variant, margin) = (&report.variants[index], judge.problem.tle_margin?);
    let ratio = slowest(report, index, |_, cell| cell.verdict == Verdict::Tle)?;
    let must_time_out = variant.expectations.iter().any(|it| it.required == [Verdict::Tle]);
    (must_time_out && !report.is_partial && (1.0..margin).contains(&ratio)).then(|| {
        format!(
            "{} takes only {ratio:.1} times the limit; the package asks for {margin}",
            variant.name
        )
    })
}

/// And those that are fast enough to be clearly so.
fn narrow_pass(judge: &Judge, report: &SuiteReport, index: usize) -> Option<String> {
    let (variant, margin) = (&report.variants[index], judge.problem.accepted_margin?);
    let must_fit = |case: &str, cell: &Cell| {
        cell.verdict != Verdict::Tle
            && variant.expectations.iter().any(|it| it.bounds_time && it.covers(case))
    };
    let ratio = slowest(report, index, must_fit).filter(|ratio| ratio * margin > 1.0)?;
    Some(format!(
        "{} takes {:.0}% of the time limit; the package asks for at most {:.0}%",
        variant.name,
        ratio * 100.0,
        100.0 / margin
    ))
}

/// As a part of the variant's time limit.
fn slowest(
    report: &SuiteReport,
    index: usize,
    counts: impl Fn(&str, &Cell) -> bool,
) -> Option<f64> {
    let runs = report.column(index).filter(|(case, cell)| counts(&case.name, cell));
    Some(runs.map(|(_, cell)| cell.cpu).max()?.as_secs_f64() / report.variants[index].limits.time)
}

fn needs_tidying(report: &SuiteReport, index: usize) -> Option<String> {
    let (case, _) = report.column(index).find(|(_, cell)| cell.needs_tidying)?;
    Some(format!(
        "{} passes the case {} only once it is tidied: it fails on the blank lines or spaces of \
         the stored file, which the judge's may have too",
        report.variants[index].name, case.name
    ))
}

fn other_layouts(judge: &Judge, report: &SuiteReport) -> Option<String> {
    let mut cases = report.cases.iter().filter(|case| case.has_other_lines);
    let first = &cases.next()?.name;
    let more = Some(cases.count()).filter(|it| *it > 0).map(|it| format!(" and {it} more"));
    Some(format!(
        "the case {first}{} has its line breaks elsewhere than {} does; it is run as it is, but \
         searches lay inputs out as the spec does, one line for each of its lines",
        more.unwrap_or_default(),
        crate::text::shown(&judge.problem.spec_path)
    ))
}
