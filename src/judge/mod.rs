//! The one gate: an input and some variants go in, a ruling and measurements come out.
//!
//! [`Judge`] holds a problem's built programs. [`Judgement`] is what it makes of one input, and
//! its [`Ruling`] alone says whether that input was checked and who is to blame. This layer owns
//! the threads, and never prints.

mod built;
mod call_order;
mod consult;
mod credit;
mod engine;
mod evidence;
mod execution;
mod flaw;
mod fresh;
mod gate;
mod helpers;
mod hints;
mod input;
mod interaction;
mod promise;
mod recall;
mod recent;
mod ruling;
mod setup;

pub use built::BuiltVariant;
pub use call_order::{KEEPS_STATE, LoneCall, MAX_CALL_BYTES, MAX_CALLS, StatefulCalls};
pub use consult::{Consultation, consult};
pub use engine::{Engine, EngineOptions, Observer, Progress, Status, lock};
pub use evidence::{Diff, Excerpt, Failure, Group, Preview};
pub use execution::{Execution, Opinion, bounds, unframe};
pub use fresh::Abandoned;
pub use gate::Judgement;
pub use helpers::HelperProgram;
pub use input::{PreparedInput, Tidying, cleaned};
pub use promise::PromiseStanding;
pub use recent::RecentRuns;
pub use ruling::{Blame, Criteria, Ruling, can_compare, rule};
pub use setup::{Judge, require_variants};
