//! Tests that drive the real binary with real compilers. They share one executable, as each
//! would otherwise be linked by itself.

#[macro_use]
mod harness;

mod bundled;
mod lanes;
mod run;
mod search;
mod shards;
