//! Reads the shard records of the first release, which tell only which inputs were checked, and
//! where each finding was made.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::format::{ShardRecord, StoredDiscovery, StoredFinding};
use crate::search::marks::{Mark, MarkLog, MarkPattern};
use crate::search::position::{Position, Shard};
use crate::search::result::{Outputs, SearchReport};

#[derive(Deserialize)]
pub struct FirstShardRecord {
    #[serde(flatten)]
    shard: Shard,
    search: String,
    counts_all: bool,
    interactive: bool,
    /// The first position that was not run; `None` if all were.
    stopped_before: Option<Position>,
    /// One for each finding.
    found_at: Vec<Position>,
    /// First and last position of each run of unchecked inputs.
    unchecked: Vec<[Position; 2]>,
    spec: Option<String>,
    values: Option<usize>,
}

impl FirstShardRecord {
    /// On a checked input, all variants are taken to have agreed.
    pub fn upgrade(self, report: &SearchReport) -> Result<ShardRecord> {
        ensure!(self.found_at.len() == report.findings.len(), "a finding has no position");
        let agreed = if self.interactive { Mark::Accepted } else { Mark::Output(0) };
        let pattern = |mark, count, first| MarkPattern {
            marks: vec![mark; report.variants.len()],
            count,
            first,
        };
        let first_unchecked =
            self.unchecked.first().map_or(Position::default(), |[first, _]| *first);
        let patterns = vec![
            pattern(agreed, report.checked, Position::default()),
            pattern(Mark::Outside, report.unchecked, first_unchecked),
        ];
        let spans = self.unchecked.iter().flat_map(|[first, last]| [(*first, 1), (last.next(), 0)]);
        let changes = [(Position::default(), 0)].into_iter().chain(spans);
        let changes = changes.map(|(at, pattern)| (at.size, at.rank, pattern)).collect();
        let discoveries =
            self.found_at.iter().zip(&report.findings).map(|(at, finding)| StoredDiscovery {
                at: *at,
                blame: finding.blame.variant(),
                findings: vec![StoredFinding::of(finding)],
            });
        Ok(ShardRecord {
            shard: self.shard,
            format: 1,
            search: self.search,
            counts_all: self.counts_all,
            interactive: self.interactive,
            spec: self.spec,
            values: self.values,
            max_size: report.scope.max_size.filter(|_| self.stopped_before.is_none()),
            inputs: None,
            reached: self.stopped_before.unwrap_or(Position { size: u64::MAX, rank: 0 }),
            is_finished: self.stopped_before.is_none(),
            log: MarkLog { patterns, changes, listed_before: None },
            discoveries: discoveries.collect(),
            stateful: Vec::new(),
            given_up: Vec::new(),
            outputs: Outputs::Varied,
            missing_function: None,
            distinct: None,
        })
    }
}
