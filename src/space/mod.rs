//! The inputs that a spec allows: all of them in order, random ones, and smaller ones.

mod cuts;
mod dial;
mod distinct_rows;
mod distribution;
mod draw;
mod edges;
mod edit;
mod enumerate;
mod fit;
mod generate;
mod layout;
pub mod mutate;
mod part;
mod plan;
mod prospects;
mod random;
mod repair;
mod sequence;
mod shrink;
mod steer;
#[cfg(test)]
mod tests;
mod ties;
mod trees;
mod trials;

pub use enumerate::{Enumeration, Level};
pub use generate::Generator;
pub use shrink::shrink;
