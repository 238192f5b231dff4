//! The order of a search's inputs, and which shard gets each.

use std::ops::Range;

use serde::{Deserialize, Serialize};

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

    /// How many ranks are dealt at a time, of `total` in one size. Only enumerated inputs are
    /// cheaper to make in a row.
    pub fn block(self, total: u64, is_enumerated: bool) -> u64 {
        if is_enumerated { (total / self.count / 256).clamp(1, 256) } else { 1 }
    }

    /// Which of its search's shards, from 0, has `position`.
    pub fn owner(self, position: Position, block: u64) -> usize {
        let (round, place) =
            (position.rank / block / self.count, position.rank / block % self.count);
        ((place + self.count - self.turn(round, position.size)) % self.count) as usize
    }

    fn turn(self, round: u64, size: u64) -> u64 {
        (round.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32).wrapping_add(size) % self.count
    }

    /// This shard's next ranks from `from` on, among `total`.
    ///
    /// Blocks are dealt in rounds of one for each shard. Each round starts with another shard, so
    /// that a `where` on the fastest-changing value does not favour some.
    pub fn next_ranks(self, from: Position, total: u64, block: u64) -> Option<Range<u64>> {
        if self.count == 1 {
            return (from.rank < total).then_some(from.rank..total);
        }
        let first_round = from.rank / block / self.count;
        let ranks_in = |round: u64| {
            let turn = self.turn(round, from.size);
            let start = round
                .saturating_mul(self.count)
                .saturating_add((self.index - 1 + turn) % self.count)
                .saturating_mul(block);
            start.max(from.rank)..start.saturating_add(block).min(total)
        };
        [first_round, first_round + 1].map(ranks_in).into_iter().find(|ranks| !ranks.is_empty())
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
                    let owner =
                        Shard { index, count }.owner(Position { rank: ranks.start, ..from }, block);
                    assert_eq!(owner as u64 + 1, index);
                    from.rank = ranks.start + 1;
                }
                assert!(((taken.len() - before) as u64).abs_diff(total / count) <= block);
            }
            taken.sort_unstable();
            assert!(taken.into_iter().eq(0..total));
        }
    }
}
