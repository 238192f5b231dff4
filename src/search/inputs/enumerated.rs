//! Every input that the spec allows, size by size.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::{Candidate, InputSource, Series, Supply, Visitor};
use crate::space::Enumeration;

pub struct Enumerated<'a> {
    pub enumeration: &'a Enumeration<'a>,
    pub max_size: Option<u64>,
}

impl InputSource for Enumerated<'_> {
    fn series_from(&self, size: u64) -> Result<Supply<'_>> {
        let size = match self.enumeration.next_size(size) {
            Some(size) if self.max_size.is_none_or(|most| size <= most) => size,
            _ => return Ok(Supply::Finished),
        };
        let level = self.enumeration.level(size)?;
        let Some(count) = level.count() else { return Ok(Supply::Uncountable) };
        let make = move |ranks: Range<u64>, visit: Visitor| {
            let mut visited = Ok(());
            level.visit(ranks.start.into()..ranks.end.into(), |rank, input| {
                if visited.is_ok() {
                    visited = visit(rank as u64, Candidate::Typed(input));
                }
            })?;
            visited
        };
        let count = u64::try_from(count).unwrap_or(u64::MAX);
        Ok(Supply::Series(Series { size, count, make: Arc::new(make) }))
    }

    fn is_smallest_first(&self) -> bool {
        true
    }

    fn identity(&self) -> Option<String> {
        Some(format!("enumerated with {:?}", self.enumeration.cuts()))
    }
}
