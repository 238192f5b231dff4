//! Joins the shards of a hunt. Its stages take turns by the clock, so there is no one order to
//! replay: the counts are added, and each variant gets the finding that comes first by stage and
//! rank, as it does in a single hunt with `--count`.

use super::format::ShardRecord;
use crate::search::finding::firsts;
use crate::search::result::{End, Outputs, SearchReport};

pub fn join(merged: &mut SearchReport, reports: &[SearchReport], records: &[ShardRecord]) {
    let names: Vec<_> = merged.variants.iter().map(|it| it.variant.clone()).collect();
    let mut discoveries: Vec<_> = records.iter().flat_map(|it| &it.discoveries).collect();
    discoveries.sort_by_key(|discovery| discovery.at);
    let stored = discoveries.into_iter().flat_map(|discovery| &discovery.findings);
    let stored = stored.chain(records.iter().flat_map(|record| &record.stateful));
    merged.findings = firsts(&stored.map(|it| it.finding(&names)).collect::<Vec<_>>());

    let sum = |count: &dyn Fn(&SearchReport) -> u64| {
        reports.iter().map(count).fold(0, u64::saturating_add)
    };
    (merged.checked, merged.unchecked) = (sum(&|it| it.checked), sum(&|it| it.unchecked));
    merged.scope.refused = sum(&|it| it.scope.refused);
    for (index, variant) in merged.variants.iter_mut().enumerate() {
        variant.compared = Some(sum(&|it| it.variants[index].compared.unwrap_or(0)));
        variant.failures =
            merged.findings.iter().any(|it| it.blame.variant() == Some(index)).into();
    }
    merged.stages.clone_from(&reports[0].stages);
    for report in &reports[1..] {
        merged.stages.iter_mut().zip(&report.stages).for_each(|(all, more)| all.join(more));
    }
    if let Some(least) = reports.iter().map(|it| &it.scope).min_by_key(|it| it.max_size) {
        (merged.scope.max_size, merged.scope.cuts) = (least.max_size, least.cuts.clone());
    }
    merged.scope.whole_space = reports.iter().all(|report| report.scope.whole_space);
    merged.scope.outputs = Outputs::None;
    records.iter().for_each(|record| merged.scope.outputs.join(&record.outputs));
    let is_finished = records.iter().all(|record| record.is_finished);
    merged.end = if is_finished { End::Finished } else { End::OutOfTime };
}
