//! The inputs that a spec allows: all of them in order, random ones, and smaller ones.

mod distinct_rows;
mod distribution;
mod edges;
mod edit;
mod enumerate;
mod fit;
mod generate;
pub mod mutate;
mod prospects;
mod random;
mod repair;
mod sequence;
mod shrink;
mod steer;
#[cfg(test)]
mod tests;
mod trees;

pub use enumerate::Enumeration;
pub use generate::Generator;
pub use shrink::shrink;
