//! The inputs that a spec allows: all of them in order, random ones, and smaller ones.

mod cuts;
mod draw;
mod edges;
mod edit;
mod enumerate;
mod generate;
mod layout;
pub mod mutate;
mod outlook;
mod part;
mod random;
mod repair;
mod sequence;
mod shrink;
mod style;
#[cfg(test)]
mod tests;
mod trials;

pub use enumerate::{Enumeration, Level};
pub use generate::Generator;
pub use shrink::shrink;
