//! One row for each variant and one mark for each case.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::page::{Page, Span, clip_start, pad};
use super::{BAD, BOLD, FAINT, GOOD, PLAIN, WARN, style_of};
use crate::report::mark;
use crate::report::words::{self, counted};
use crate::suite::{CaseReport, Standing, SuiteReport, points};
use crate::verdict::Verdict;

const LISTED_CASES: usize = 30;
const LISTED_GROUPS: usize = 10;
const SHORT_NAME: usize = 20;
/// For the time and the memory.
const FIGURES: usize = 16;

pub fn write(page: &mut Page, report: &SuiteReport) {
    let (cases, variants) = (&report.cases, &report.variants);
    page.spans([
        (BOLD, report.name.clone()),
        (
            PLAIN,
            format!(": {}, {}", counted(variants.len(), "variant"), counted(cases.len(), "case")),
        ),
    ]);
    let outcomes: Vec<_> = (0..variants.len()).map(|index| words::outcome(report, index)).collect();
    let outcome_width = outcomes.iter().map(String::len).max().unwrap_or(0);
    let room = page.width - FIGURES - outcome_width - 6;
    let longest_name = variants.iter().map(|variant| variant.name.width()).max().unwrap_or(0);
    // Names give way, up to a point, before cases have to share marks.
    let name_width =
        longest_name.min(room - if cases.len() + SHORT_NAME <= room { cases.len() } else { 16 });
    let per_mark = cases.len().div_ceil(room - name_width).max(1);

    let mut used = BTreeMap::new();
    for (index, variant) in variants.iter().enumerate() {
        let mut row: Vec<Span> = vec![(
            PLAIN,
            format!("  {}  ", pad(&clip_start(&variant.name, name_width), name_width)),
        )];
        for chunk in cases.chunks(per_mark) {
            let (verdict, is_unexpected) = report.worst(index, chunk);
            used.insert(verdict, mark(verdict));
            row.push((style_of(verdict, is_unexpected), mark(verdict).to_string()));
        }
        let style = match report.standing(index) {
            Standing::AsExpected => GOOD,
            Standing::Unjudged => WARN,
            Standing::Failed | Standing::NotCaught(_) => BAD,
        };
        row.extend([(PLAIN, "  ".to_owned()), (style, pad(&outcomes[index], outcome_width))]);
        if let Some(cost) = report.cost(index) {
            let (cpu, memory) = (words::time(cost.slowest), words::memory(cost.memory_kib));
            row.push((FAINT, format!("{cpu:>8}{memory:>8}")));
        }
        page.spans(row);
    }
    let mut legend: Vec<_> =
        used.iter().map(|(verdict, mark)| format!("{mark} {verdict}")).collect();
    legend.extend((per_mark > 1).then(|| format!("(a mark is the worst of {per_mark} cases)")));
    page.paragraph(FAINT, 2, &legend.join("   "));
    let names: Vec<_> = cases.iter().map(|case| &*case.name).collect();
    let order = match names[..] {
        [first, .., last] if names.len() > LISTED_CASES => format!("{first} to {last}"),
        _ => names.join(", "),
    };
    page.paragraph(FAINT, 2, &format!("cases: {order}"));
    if report.is_scored {
        groups(page, report);
        scores(page, report);
    }
}

fn scores(page: &mut Page, report: &SuiteReport) {
    let scored = report.variants.iter().filter_map(|it| Some((&it.name, it.scores.split_last()?)));
    let mut rows = vec![["scores", "in all", "by group"].map(|it| (BOLD, it.to_owned())).to_vec()];
    for (name, (whole, groups)) in scored {
        let best = whole.best.map(|best| format!(" of {}", points(best))).unwrap_or_default();
        let groups = groups.iter().filter(|it| it.group != "secret");
        let groups = groups
            .map(|it| format!("{} {}", it.group.trim_start_matches("secret/"), points(it.points)));
        let cells =
            [name.clone(), points(whole.points) + &best, words::some_of(groups, LISTED_GROUPS)];
        rows.push(cells.map(|it| (PLAIN, it)).to_vec());
    }
    if rows.len() > 1 {
        page.gap();
        page.table(&rows, usize::MAX);
    }
}

/// A scoring package's verdicts by group: the first that is not `AC`.
fn groups(page: &mut Page, report: &SuiteReport) {
    let group_of = |name: &str| name.rsplit_once('/').map_or("", |(group, _)| group).to_owned();
    let groups: Vec<_> =
        report.cases.chunk_by(|a, b| group_of(&a.name) == group_of(&b.name)).collect();
    let heading = |cases: &&[CaseReport]| {
        let group = group_of(&cases[0].name);
        (BOLD, group.strip_prefix("secret/").unwrap_or(&group).to_owned())
    };
    let widest = groups.iter().map(|cases| heading(cases).1.width().max(4) + 2).max().unwrap_or(1);
    for groups in groups.chunks(((page.width - 30) / widest).max(1)) {
        let mut rows = vec![
            [(BOLD, "by group".to_owned())].into_iter().chain(groups.iter().map(heading)).collect(),
        ];
        for (index, variant) in report.variants.iter().enumerate() {
            let verdict_of = |cases: &&[CaseReport]| {
                let mut verdicts = cases.iter().map(|case| case.cells[index].verdict);
                let verdict = verdicts
                    .clone()
                    .find(|verdict| verdict.is_failure())
                    .or_else(|| verdicts.find(|it| *it != Verdict::Ac))
                    .unwrap_or(Verdict::Ac);
                (
                    style_of(verdict, variant.is_unexpected(&cases[0].name, verdict)),
                    verdict.to_string(),
                )
            };
            rows.push(
                [(PLAIN, variant.name.clone())]
                    .into_iter()
                    .chain(groups.iter().map(verdict_of))
                    .collect(),
            );
        }
        page.gap();
        page.table(&rows, usize::MAX);
    }
}
