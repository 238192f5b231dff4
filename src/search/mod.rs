//! Looking for inputs on which variants differ: all small ones, random ones, or smaller ones.
//!
//! A [`Search`] takes its inputs from sources (`inputs/`). The `ledger` deals them out in chunks,
//! each `worker` runs a chunk through the lanes (`runner`) and has whatever is not unanimous judged,
//! a failure is repeated in fresh processes (`confirm`) and made smaller (`shrinker`), and the
//! ledger books the `tally` of each chunk in order.

mod agreement;
mod audit;
mod batch;
mod call_order;
mod commands;
mod confirm;
mod drive;
mod feedback;
mod finding;
mod forecast;
mod helper_lanes;
mod hunt;
pub mod inputs;
mod kept;
mod ledger;
mod marks;
mod pace;
mod position;
mod repeats;
mod result;
mod review;
mod roster;
mod runner;
mod saving;
mod session;
mod shard;
mod shared_lanes;
mod shrink_case;
mod shrinker;
mod sighting;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod variant_lane;
mod work_order;
mod worker;

pub use commands::{Goal, SearchOptions, search};
pub use feedback::constants_of;
pub use finding::{Finding, Flakiness};
pub use hunt::{HuntGoal, Stage, StageReport, hunt};
pub use position::Shard;
pub use result::{End, Method, Outputs, Scope, SearchReport, SearchedVariant};
pub use shard::merge;
pub use shrink_case::shrink_case;
pub use variant_lane::{VariantLane, clean_run};
