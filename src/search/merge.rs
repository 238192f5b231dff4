//! One report from the reports of all shards of a search: the one that a single run would give.

use anyhow::{Context, Result, bail, ensure};

use super::plan::Position;
use super::report::{End, Finding, Method, SearchReport, ShardRecord};
use super::tally::{MAX_SPANS, nothing_left};
use crate::blob::Blob;
use crate::compare::Comparison;
use crate::judge::Diff;
use crate::space::Enumeration;
use crate::spec::Spec;

/// `shards` holds the reports for one problem, each with the name of its file.
pub fn merge(shards: Vec<(String, SearchReport)>, strict: bool) -> Result<SearchReport> {
    let (reports, records) = sorted(shards)?;
    let (first, counts_all) = (&reports[0], records[0].counts_all);
    let mut merged = SearchReport {
        name: first.name.clone(),
        argument: Some(first.name.clone()),
        method: first.method,
        checked: reports.iter().map(|report| report.checked).fold(0, u64::saturating_add),
        unchecked: reports.iter().map(|report| report.unchecked).fold(0, u64::saturating_add),
        complete: reports.iter().all(|report| report.complete),
        scope: first.scope.clone(),
        variants: first.variants.clone(),
        ..SearchReport::default()
    };
    merged.scope.max_size = reports.iter().map(|report| report.scope.max_size).min().flatten();
    merged.scope.has_finished_a_size = true;
    merged.scope.whole_space = reports.iter().all(|report| report.scope.whole_space);
    merged.scope.unchecked_from =
        reports.iter().filter_map(|report| report.scope.unchecked_from).min();
    merged.end = if merged.complete { End::Finished } else { End::OutOfTime };

    let stop = take_findings(&mut merged, &reports, &records)?;
    for (index, variant) in merged.variants.iter_mut().enumerate() {
        let in_shards = reports.iter().filter_map(|report| report.variants.get(index));
        let has_finding = merged
            .findings
            .iter()
            .any(|finding| finding.variant.as_ref() == Some(&variant.variant));
        variant.lane = in_shards.clone().map(|it| it.lane).max().flatten();
        variant.failures = if counts_all {
            in_shards.map(|it| it.failures).fold(0, u64::saturating_add)
        } else {
            has_finding.into()
        };
    }
    // Shards ran on past the input at which a single run would have stopped.
    let all_got_there = |stop: &Position| {
        records.iter().all(|record| record.stopped_before.is_none_or(|before| before > *stop))
    };
    if let Some(stop) = stop.filter(all_got_there) {
        (merged.complete, merged.end, merged.scope.whole_space) =
            (false, End::NothingToCompare, false);
        if merged.method == Method::Exhaust {
            merged.scope.max_size = Some(stop.size.saturating_sub(1));
        }
        if records.iter().all(|record| record.unchecked.len() < MAX_SPANS) {
            recount(&mut merged, &records, stop)?;
        }
    }
    merged.error = merged.obstacle(strict);
    Ok(merged)
}

/// The reports in the order of their shards, if they are exactly those of one search.
fn sorted(shards: Vec<(String, SearchReport)>) -> Result<(Vec<SearchReport>, Vec<ShardRecord>)> {
    let mut all = Vec::new();
    for (file, mut report) in shards {
        let record = report.shard.take().with_context(|| {
            format!("{file} is not the report of a shard; make each with --shard K/N --format json")
        })?;
        let is_sound = record.found_at.len() == report.findings.len()
            && (1..=record.shard.count).contains(&record.shard.index);
        ensure!(is_sound, "{file} is damaged; run its shard again");
        all.push((file, report, record));
    }
    all.sort_by_key(|(_, _, record)| record.shard.index);
    let (first_file, first, model) = all.first().context("there are no shards")?;
    let runnable = |report: &SearchReport| {
        report.variants.iter().map(|it| it.lane.is_some()).collect::<Vec<_>>()
    };
    for (file, report, record) in &all {
        ensure!(
            record.search == model.search,
            "{file} is from another search than {first_file}: the options, the spec or the solutions of {} differ",
            first.name
        );
        ensure!(
            runnable(report) == runnable(first),
            "{file} and {first_file} could not run the same variants; give both machines the same toolchains"
        );
    }
    if let Some(pair) = all.windows(2).find(|pair| pair[0].2.shard == pair[1].2.shard) {
        bail!(
            "{} and {} are both shard {}/{}; give each shard once",
            pair[0].0,
            pair[1].0,
            pair[0].2.shard.index,
            model.shard.count
        );
    }
    if let Some(missing) = (1..=model.shard.count).find(|index| {
        all.get(*index as usize - 1).is_none_or(|(_, _, record)| record.shard.index != *index)
    }) {
        bail!(
            "shard {missing}/{} of {} is missing; run it and add its report",
            model.shard.count,
            first.name
        );
    }
    Ok(all.into_iter().map(|(_, report, record)| (report, record)).unzip())
}

/// Keeps each variant's first finding, up to the position that would have ended a single run.
fn take_findings(
    merged: &mut SearchReport,
    reports: &[SearchReport],
    records: &[ShardRecord],
) -> Result<Option<Position>> {
    let mut found: Vec<_> = reports
        .iter()
        .zip(records)
        .flat_map(|(report, record)| record.found_at.iter().zip(&report.findings))
        .collect();
    found.sort_by_key(|(position, _)| **position);
    for same_input in found.chunk_by(|a, b| a.0 == b.0) {
        for (_, finding) in same_input {
            if merged.findings.iter().all(|earlier| earlier.variant != finding.variant) {
                merged.findings.push(with_diff((*finding).clone())?);
            }
        }
        let has_found = |variant: Option<&String>| {
            merged.findings.iter().any(|finding| finding.variant.as_ref() == variant)
        };
        let remaining =
            merged.variants.iter().filter(|it| it.lane.is_some() && !has_found(Some(&it.variant)));
        let remaining: Vec<_> = remaining.map(|it| (it.role, !it.reference_only)).collect();
        if !records[0].counts_all
            && (has_found(None) || nothing_left(&remaining, records[0].interactive))
        {
            return Ok(Some(*same_input[0].0));
        }
    }
    Ok(None)
}

fn with_diff(mut finding: Finding) -> Result<Finding> {
    if let (Some(expected), Some(actual), crate::verdict::Verdict::Wa) =
        (&finding.expected, &finding.actual, finding.verdict)
    {
        let (expected, actual) = (Blob::from(expected.as_bytes()), Blob::from(actual.as_bytes()));
        finding.evidence.diff = Comparison::default()
            .difference(&expected, &actual)?
            .map(|at| Diff::new(&expected, &actual, &at))
            .transpose()?;
    }
    Ok(finding)
}

/// Counts the inputs up to `stop` again, without running anything.
fn recount(merged: &mut SearchReport, records: &[ShardRecord], stop: Position) -> Result<()> {
    let (mut checked, mut unchecked, mut unchecked_from) = (0, 0, None);
    let mut count = |position: Position, total: u64, block: u64| {
        let record = records.iter().find(|record| {
            !record.unchecked.is_empty() && record.shard.has(position, total, block)
        });
        let spans = record.map_or(&[][..], |record| &record.unchecked);
        if spans
            .get(spans.partition_point(|[_, last]| *last < position))
            .is_some_and(|[first, _]| *first <= position)
        {
            unchecked += 1;
            unchecked_from.get_or_insert(position.size);
        } else {
            checked += 1;
        }
    };
    match records[0].spec.as_ref().filter(|_| merged.method == Method::Exhaust) {
        None => (0..=stop.rank).for_each(|rank| count(Position { size: 0, rank }, u64::MAX, 1)),
        Some(source) => {
            let spec = Spec::parse(source, "the shards' input.spec")?;
            let filter = merged
                .scope
                .filter
                .as_ref()
                .map(|text| spec.condition(text, "--where"))
                .transpose()?;
            let enumeration = Enumeration::new(&spec, records[0].values, filter.as_ref())?;
            let mut next = enumeration.next_size(0);
            while let Some(size) = next.filter(|size| *size <= stop.size) {
                let level = enumeration.level(size)?;
                let total = u64::try_from(level.count().unwrap_or_default()).unwrap_or(u64::MAX);
                let end = if size == stop.size { stop.next().rank.min(total) } else { total };
                let block = records[0].shard.block(total);
                level.visit(0..end.into(), |rank, _| {
                    count(Position { size, rank: rank as u64 }, total, block)
                })?;
                next = size.checked_add(1).and_then(|size| enumeration.next_size(size));
            }
        }
    }
    (merged.checked, merged.unchecked) = (checked, unchecked);
    merged.scope.unchecked_from = unchecked_from.filter(|_| merged.method == Method::Exhaust);
    Ok(())
}
