//! Tests that drive the real binary with real compilers. They share one executable, as each
//! would otherwise be linked by itself.

#[macro_use]
mod harness;

mod add;
mod bundled;
mod cache;
mod checkers;
#[cfg(target_os = "linux")]
mod containment;
mod faults;
mod functions;
mod importing;
mod interactive;
mod lanes;
mod languages;
mod layouts;
mod limits;
mod listen;
mod new;
mod packages;
mod run;
mod saved_files;
mod search;
mod shards;
mod stage;
