//! What the programs tell about themselves, to steer a search: the constants in their sources, and
//! the edges, comparisons and work of a run. None of it gives a verdict.

mod builds;
mod constants;
mod corpus;
mod trace;
mod tracer;

pub use builds::Instrumented;
pub use constants::constants_of;
pub use corpus::{Corpus, Heaviest, Specimen};
pub use tracer::{TraceRound, Tracer};
