//! Random inputs from the spec.

use anyhow::Result;

use super::{Candidate, InputSource, Supply};
use crate::space::Generator;

pub struct Drawn<'a> {
    pub generator: Generator<'a>,
    pub seed: u64,
    pub count: u64,
}

impl InputSource for Drawn<'_> {
    fn series_from(&self, size: u64) -> Result<Supply<'_>> {
        Ok(Supply::numbered(size, self.count, |rank, visit| {
            visit(rank, Candidate::Typed(&self.generator.generate(self.seed, rank)?))
        }))
    }

    fn identity(&self) -> Option<String> {
        Some(format!("drawn from {}", self.seed))
    }
}
