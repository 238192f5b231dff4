//! What a worker, and its shrinker, are told besides their chunks.

use super::runner::Deadlines;
use super::saving::FoundCases;
use crate::spec::Condition;

/// What is the same for all chunks of one source.
#[derive(Clone, Copy)]
pub struct WorkOrder<'w> {
    pub is_smallest_first: bool,
    pub is_shard: bool,
    pub filter: Option<&'w Condition>,
    pub deadlines: Deadlines,
    pub stage: Option<&'w str>,
    pub found_cases: &'w FoundCases<'w>,
}
