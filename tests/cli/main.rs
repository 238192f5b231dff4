//! Tests that drive the real binary with real compilers. They share one executable, as each
//! would otherwise be linked by itself.

#[macro_use]
mod harness;

mod add;
mod bundled;
mod cache;
mod checkers;
mod completions;
mod containment;
mod contests;
mod evidence;
mod faults;
mod functions;
mod harden;
mod hints;
mod html;
mod hunt;
mod importing;
mod interactive;
mod junit;
mod lanes;
mod languages;
mod layouts;
mod library_checker;
mod limits;
mod listen;
mod manual;
mod model;
mod more_languages;
mod new;
mod nodes;
mod packages;
mod polygon;
mod released;
mod run;
mod saved_files;
mod scale;
mod scores;
mod search;
mod shards;
mod stage;
mod watch;
