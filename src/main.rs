//! A judge harness that finds the smallest input on which two solutions differ.

mod compare;
mod diagnostic;
mod import;
mod space;
mod spec;
mod text;
mod verdict;
mod workspace;

fn main() {}
