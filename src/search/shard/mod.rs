//! What a shard leaves for `merge`, and the merging.

mod first_format;
mod format;
mod hunts;
mod merge;
mod replay;

pub use format::ShardRecord;
pub use merge::merge;
