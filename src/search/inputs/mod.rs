//! Where a search's inputs come from. A new source is one file with one [`InputSource`].

mod drawn;
mod enumerated;
mod generated;

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

pub use drawn::Drawn;
pub use enumerated::Enumerated;
pub use generated::Generated;

use crate::judge::PreparedInput;
use crate::spec::Input;

/// A hash that tells texts apart. Shards of one search must give a text the same.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(blake3::hash(bytes).as_bytes().as_chunks().0[0])
}

/// Numbered inputs, any of which can be made on any worker, at any time and more than once.
pub trait InputSource: Sync {
    /// The first series whose size is `size` or more.
    fn series_from(&self, size: u64) -> Result<Supply<'_>>;

    /// Whether its series go by the size of their inputs, so that a failure needs no shrinking.
    fn is_smallest_first(&self) -> bool {
        false
    }

    /// The same in all searches in which it gives the same inputs, if the reference's outputs for
    /// them are worth keeping.
    fn identity(&self) -> Option<String> {
        None
    }
}

pub enum Supply<'a> {
    Series(Series<'a>),
    /// No input is left, or none within the size that was asked for.
    Finished,
    /// The next series has too many inputs to number them.
    Uncountable,
}

/// Is called with each candidate's rank.
pub type Visitor<'v> = &'v mut dyn FnMut(u64, Candidate) -> Result<()>;
type Maker<'a> = dyn Fn(Range<u64>, Visitor) -> Result<()> + Send + Sync + 'a;

/// Candidates with the ranks `0..count`.
#[derive(Clone)]
pub struct Series<'a> {
    pub size: u64,
    pub count: u64,
    /// Visits the candidates of some ranks, in order.
    pub make: Arc<Maker<'a>>,
}

#[derive(Clone)]
pub enum Candidate<'a> {
    /// It follows the problem's spec.
    Typed(&'a Input),
    Text(Arc<PreparedInput>),
    /// This rank has no input.
    Nothing,
}

impl<'a> Supply<'a> {
    /// For a source whose inputs are one series, in no order of size. `make` is given each rank.
    pub fn numbered(
        size: u64,
        count: u64,
        make: impl Fn(u64, Visitor) -> Result<()> + Send + Sync + 'a,
    ) -> Self {
        if size > 0 {
            return Self::Finished;
        }
        let make = move |mut ranks: Range<u64>, visit: Visitor| {
            ranks.try_for_each(|rank| make(rank, &mut *visit))
        };
        Self::Series(Series { size, count, make: Arc::new(make) })
    }
}
