//! Which inputs a search tries, in what order, and which shard gets each.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::exec::Ending;
use crate::judge::HelperProgram;
use crate::judge::cleaned;
use crate::judge::{Judge, PreparedInput, lock};
use crate::space::{Enumeration, Generator, Level};
use crate::spec::{Condition, Input};

/// A candidate's place in the order of a search. Random inputs all count as size 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct Position {
    pub size: u64,
    pub rank: u64,
}

impl Position {
    pub fn next(self) -> Self {
        Self { rank: self.rank.saturating_add(1), ..self }
    }
}

/// Share `index` of `count`, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// How many ranks are dealt at a time, of `total` in one size.
    pub fn block(self, total: u64) -> u64 {
        (total / self.count / 256).clamp(1, 256)
    }

    pub fn has(self, position: Position, total: u64, block: u64) -> bool {
        self.next_ranks(position, total, block).is_some_and(|ranks| ranks.start == position.rank)
    }

    /// This shard's next ranks from `from` on, among `total`.
    ///
    /// Blocks are dealt in rounds of one for each shard. Each round starts with another shard, so
    /// that a `where` on the fastest-changing value does not favour some.
    fn next_ranks(self, from: Position, total: u64, block: u64) -> Option<Range<u64>> {
        if self.count == 1 {
            return (from.rank < total).then_some(from.rank..total);
        }
        let first_round = from.rank / block / self.count;
        let ranks_in = |round: u64| {
            let turn = (round.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32).wrapping_add(from.size)
                % self.count;
            let start = round
                .saturating_mul(self.count)
                .saturating_add((self.index - 1 + turn) % self.count)
                .saturating_mul(block);
            start.max(from.rank)..start.saturating_add(block).min(total)
        };
        [first_round, first_round + 1].map(ranks_in).into_iter().find(|ranks| !ranks.is_empty())
    }
}

pub enum Supply<'a> {
    Exhaustive {
        enumeration: &'a Enumeration<'a>,
        max_size: Option<u64>,
    },
    Random {
        generator: Generator<'a>,
        seed: u64,
        count: u64,
    },
    /// The user's own generator, which is given `seed + index`.
    Program {
        tool: HelperProgram,
        seed: u64,
        count: u64,
    },
}

pub struct Plan<'a> {
    pub supply: Supply<'a>,
    pub shard: Shard,
    /// `--where`.
    pub filter: Option<&'a Condition>,
    latest_level: Mutex<Option<(u64, Arc<Level<'a>>)>>,
}

/// Consecutive candidates of one size.
pub struct Stretch<'a> {
    pub size: u64,
    pub ranks: Range<u64>,
    level: Option<Arc<Level<'a>>>,
}

pub enum Next<'a> {
    Stretch(Stretch<'a>),
    /// This shard has nothing more of this size.
    SkipTo(Position),
    /// With whether no input is left at any size.
    Finished {
        whole_space: bool,
    },
    Uncountable,
}

pub enum Candidate<'a> {
    Typed(&'a Input),
    Text(Box<PreparedInput>),
}

impl<'a> Plan<'a> {
    pub fn new(supply: Supply<'a>, shard: Shard, filter: Option<&'a Condition>) -> Self {
        Self { supply, shard, filter, latest_level: Mutex::default() }
    }

    pub fn is_exhaustive(&self) -> bool {
        matches!(self.supply, Supply::Exhaustive { .. })
    }

    /// Up to `most` of this shard's candidates from `from` on.
    pub fn next(&self, from: Position, most: u64) -> Result<Next<'a>> {
        let stretch = |size, ranks: Range<u64>, level| {
            Next::Stretch(Stretch {
                size,
                ranks: ranks.start..ranks.end.min(ranks.start.saturating_add(most)),
                level,
            })
        };
        let (enumeration, max_size) = match self.supply {
            Supply::Exhaustive { enumeration, max_size } => (enumeration, max_size),
            Supply::Random { count, .. } | Supply::Program { count, .. } => {
                let ranks = self.shard.next_ranks(from, count, 1);
                return Ok(ranks.map_or(Next::Finished { whole_space: false }, |ranks| {
                    stretch(0, ranks, None)
                }));
            }
        };
        let mut latest = lock(&self.latest_level);
        let level = match latest.as_ref().filter(|(size, _)| *size == from.size) {
            Some((_, level)) => Arc::clone(level),
            None => match enumeration.next_size(from.size) {
                None => return Ok(Next::Finished { whole_space: true }),
                Some(size) if max_size.is_some_and(|most| size > most) => {
                    return Ok(Next::Finished { whole_space: false });
                }
                Some(size) if size > from.size => {
                    return Ok(Next::SkipTo(Position { size, rank: 0 }));
                }
                Some(size) => {
                    Arc::clone(&latest.insert((size, Arc::new(enumeration.level(size)?))).1)
                }
            },
        };
        let Some(total) = level.count().map(|count| u64::try_from(count).unwrap_or(u64::MAX))
        else {
            return Ok(Next::Uncountable);
        };
        let block = self.shard.block(total);
        Ok(match (self.shard.next_ranks(from, total, block), from.size.checked_add(1)) {
            (Some(ranks), _) => stretch(from.size, ranks, Some(level)),
            (None, Some(size)) => Next::SkipTo(Position { size, rank: 0 }),
            (None, None) => Next::Finished { whole_space: true },
        })
    }

    /// Calls `visit` with each valid input among `ranks`, which are part of `stretch`.
    pub fn visit(
        &self,
        judge: &Judge,
        stretch: &Stretch,
        ranks: Range<u64>,
        mut visit: impl FnMut(Position, Candidate),
    ) -> Result<()> {
        let at = |rank| Position { size: stretch.size, rank };
        match &self.supply {
            Supply::Exhaustive { .. } => {
                let level = stretch.level.as_ref().expect("an exhaustive stretch has its level");
                level.visit(ranks.start.into()..ranks.end.into(), |rank, input| {
                    visit(at(rank as u64), Candidate::Typed(input))
                })?;
            }
            Supply::Random { generator, seed, .. } => {
                for rank in ranks {
                    visit(at(rank), Candidate::Typed(&generator.generate(*seed, rank)?));
                }
            }
            Supply::Program { tool, seed, .. } => {
                for rank in ranks {
                    let seed = seed.wrapping_add(rank).to_string();
                    let outcome = judge.engine.executor.run(
                        tool.job(&[&seed], &[]),
                        &Blob::default(),
                        &[],
                    )?;
                    if outcome.usage.ending != Ending::Exited(0) {
                        return Err(
                            tool.failure(&outcome.usage, &format!("its argument was {seed}"))
                        );
                    }
                    let origin = format!("the output of {} for seed {seed}", tool.name);
                    let subject = judge.prepare().text(cleaned(&outcome.stdout)?, &origin)?;
                    judge.helpers.validate(&subject, &origin)?;
                    if self
                        .filter
                        .zip(subject.parsed.as_ref())
                        .map_or(Ok(true), |(filter, input)| filter.holds(input))?
                    {
                        visit(at(rank), Candidate::Text(Box::new(subject)));
                    }
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_take_each_rank_once_and_evenly() {
        for (count, total, block) in
            [(2, 1, 1), (3, 100, 1), (7, 10_000, 5), (4, 1001, 16), (50, 20, 1)]
        {
            let mut taken = Vec::new();
            for index in 1..=count {
                let (mut from, before) = (Position { size: 3, rank: 0 }, taken.len());
                while let Some(ranks) = (Shard { index, count }).next_ranks(from, total, block) {
                    taken.push(ranks.start);
                    from.rank = ranks.start + 1;
                }
                assert!(((taken.len() - before) as u64).abs_diff(total / count) <= block);
            }
            taken.sort_unstable();
            assert!(taken.into_iter().eq(0..total));
        }
    }
}
