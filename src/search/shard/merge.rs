//! One report from the reports of all shards of a search: the one that a single run would give.

use anyhow::{Context, Result, bail, ensure};

use super::first_format::FirstShardRecord;
use super::format::{FORMAT, ShardRecord};
use super::replay::Replay;
use crate::judge::Blame;
use crate::search::inputs::{Candidate, Enumerated, InputSource, Supply};
use crate::search::result::{End, Method, Outputs, SearchReport};
use crate::search::roster::{Entrant, Roster};
use crate::search::tally::Discovery;
use crate::space::Enumeration;
use crate::spec::Spec;

/// `shards` holds the reports for one problem, each with the name of its file.
pub fn merge(shards: Vec<(String, SearchReport)>, strict: bool) -> Result<SearchReport> {
    let (reports, records) = sorted(shards)?;
    let (first, record) = (&reports[0], &records[0]);
    let mut merged = SearchReport {
        name: first.name.clone(),
        argument: Some(first.name.clone()),
        method: first.method,
        scope: first.scope.clone(),
        variants: first.variants.clone(),
        ..SearchReport::default()
    };
    for (index, variant) in merged.variants.iter_mut().enumerate() {
        variant.lane = reports.iter().map(|report| report.variants[index].lane).max().flatten();
        variant.has_given_up = records.iter().any(|record| record.given_up.contains(&index));
    }
    merged.scope.unfinished = reports.iter().find_map(|report| report.scope.unfinished.clone());
    merged.scope.missing_function.clone_from(&record.missing_function);

    if merged.method == Method::Hunt {
        super::hunts::join(&mut merged, &reports, &records);
        merged.error = merged.obstacle(strict);
        return Ok(merged);
    }

    let spec = record.spec.as_ref().filter(|_| merged.method == Method::Exhaust);
    let spec = spec.map(|source| Spec::parse(source, "the shards' input.spec")).transpose()?;
    let filter = spec.as_ref().zip(merged.scope.filter.as_ref());
    let filter = filter.map(|(spec, text)| spec.condition(text, "--where")).transpose()?;
    let enumeration =
        spec.as_ref().map(|spec| Enumeration::new(spec, record.values, filter.as_ref()));
    replay(&mut merged, &records, enumeration.transpose()?.as_ref())?;

    let digests: Option<Vec<_>> = records.iter().map(|record| record.distinct.clone()).collect();
    merged.take_distinct(digests.map(|all| all.into_iter().flatten().collect()).as_ref());
    if record.format == 1 {
        keep_to_what_was_told(&mut merged, &reports, record.counts_all);
    }
    merged.error = merged.obstacle(strict);
    Ok(merged)
}

/// The ranks of inputs that need not be made again.
pub(super) struct Ranks(pub u64);

impl InputSource for Ranks {
    fn series_from(&self, size: u64) -> Result<Supply<'_>> {
        Ok(Supply::numbered(size, self.0, |rank, visit| visit(rank, Candidate::Nothing)))
    }
}

fn replay(
    merged: &mut SearchReport,
    records: &[ShardRecord],
    enumeration: Option<&Enumeration>,
) -> Result<()> {
    let first = &records[0];
    let names: Vec<_> = merged.variants.iter().map(|it| it.variant.clone()).collect();
    let entrants = merged.variants.iter().map(|it| Entrant {
        role: it.role,
        is_selected: !it.reference_only,
        is_runnable: it.lane.is_some(),
    });
    let (is_interactive, counts_all) = (first.interactive, first.counts_all);
    let roster =
        Roster { entrants: entrants.collect(), is_interactive, counts_all, ..Roster::default() };
    let replay = Replay::new(records, &names, roster);
    let (mut booked, is_over) = match enumeration {
        Some(enumeration) => replay.run(&Enumerated { enumeration, max_size: None })?,
        None => replay.run(&Ranks(first.inputs.unwrap_or(u64::MAX)))?,
    };
    // Time ran out for a shard that did not come as far as a single run would have.
    let unfinished = records.iter().filter(|record| !record.is_finished);
    let behind = unfinished.map(|record| record.reached).min();
    merged.end = match behind.filter(|behind| !is_over || *behind < booked.reached) {
        Some(behind) => {
            booked.reached = behind;
            End::OutOfTime
        }
        None if is_over => End::NothingToCompare,
        None => End::Finished,
    };
    booked.tally.outputs = records.iter().fold(Outputs::None, |mut all, record| {
        all.join(&record.outputs);
        all
    });
    if booked.roster.is_open(Blame::Dispute) {
        let stateful = records.iter().flat_map(|record| &record.stateful);
        booked.tally.adopt(stateful.map(|stored| Discovery::apart(stored.finding(&names))));
    }
    merged.take_counts(&booked);
    if let Some(enumeration) = enumeration {
        merged.take_sizes(&booked, enumeration, records.iter().filter_map(|it| it.max_size).min());
    }
    Ok(())
}

/// Shards of the first format do not say on which inputs each variant was compared.
fn keep_to_what_was_told(merged: &mut SearchReport, reports: &[SearchReport], counts_all: bool) {
    for (index, variant) in merged.variants.iter_mut().enumerate() {
        (variant.compared, variant.max_size) = (None, None);
        if counts_all {
            let failures = reports.iter().map(|report| report.variants[index].failures);
            variant.failures = failures.fold(0, u64::saturating_add);
        }
    }
}

fn read_record(report: &mut SearchReport, file: &str) -> Result<ShardRecord> {
    let (_, stored) = report.shard.take().with_context(|| {
        format!("{file} is not the report of a shard; make each with --shard K/N --format json")
    })?;
    let record = match stored["format"].as_u64() {
        None => serde_json::from_value::<FirstShardRecord>(stored)
            .ok()
            .and_then(|it| it.upgrade(report).ok()),
        Some(FORMAT) => serde_json::from_value(stored).ok(),
        Some(_) => bail!("{file} is from a later release of dissent; merge it with that release"),
    };
    let sound = record.filter(|record| record.is_sound(report.variants.len()));
    sound.with_context(|| format!("{file} is damaged; run its shard again"))
}

/// The reports in the order of their shards, if they are exactly those of one search.
fn sorted(shards: Vec<(String, SearchReport)>) -> Result<(Vec<SearchReport>, Vec<ShardRecord>)> {
    let mut all = Vec::new();
    for (file, mut report) in shards {
        let record = read_record(&mut report, &file)?;
        all.push((file, report, record));
    }
    all.sort_by_key(|(_, _, record)| record.shard.index);
    let (first_file, first, model) = all.first().context("there are no shards")?;
    let runnable = |report: &SearchReport| {
        report.variants.iter().map(|it| it.lane.is_some()).collect::<Vec<_>>()
    };
    let names = |report: &SearchReport| {
        report.variants.iter().map(|it| it.variant.clone()).collect::<Vec<_>>()
    };
    for (file, report, record) in &all {
        ensure!(
            runnable(report) == runnable(first) || names(report) != names(first),
            "{file} and {first_file} could not run the same variants; give both machines the same toolchains"
        );
        ensure!(
            names(report) == names(first)
                && report.method == first.method
                && record.search == model.search
                && record.shard.count == model.shard.count,
            "{file} is from another search than {first_file}: the options, the spec or the solutions of {} differ",
            first.name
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
