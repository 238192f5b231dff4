//! Tests that drive the real binary with real compilers. They share one executable, as each
//! would otherwise be linked by itself.

#[macro_use]
mod harness;

mod add;
mod bundled;
mod checkers;
mod functions;
mod importing;
mod interactive;
mod lanes;
mod layouts;
mod listen;
mod new;
mod packages;
mod run;
mod search;
mod shards;
