//! The streams that learn nothing from their runs.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::means::HuntMeans;
use super::turn::{HuntStream, Made, Turn, TurnEnd};
use crate::search::inputs::{Candidate, Enumerated, Generated};
use crate::search::position::Position;
use crate::search::result::End;
use crate::space::Enumeration;

/// A stream that has made no input from this many ranks is given up.
const BARREN_RANKS: u64 = 2000;

type BoxedMaker<'m> = Box<dyn Fn(u64) -> Result<Option<Made>> + Sync + 'm>;

/// Inputs that are made from their ranks.
pub struct ByRank<'m> {
    ranks: Range<u64>,
    make: BoxedMaker<'m>,
}

impl<'m> ByRank<'m> {
    pub fn new(count: u64, make: impl Fn(u64) -> Result<Option<Made>> + Sync + 'm) -> Self {
        Self { ranks: 0..count, make: Box::new(make) }
    }

    pub fn of_generator(count: u64, generated: &'m Generated) -> Self {
        Self::new(count, |rank| {
            Ok(match generated.candidate(rank)? {
                Candidate::Text(input) => Some(Made::Text((*input).clone())),
                Candidate::Typed(_) | Candidate::Nothing => None,
            })
        })
    }
}

impl HuntStream for ByRank<'_> {
    fn take_turn(&mut self, turn: &mut Turn) -> Result<TurnEnd> {
        turn.judge_ranks(&mut self.ranks, &self.make)?;
        // Conditions that chance cannot meet leave every rank empty.
        let is_barren =
            turn.report.checked + turn.report.unchecked == 0 && self.ranks.start > BARREN_RANKS;
        Ok(if self.ranks.is_empty() || is_barren { TurnEnd::Done } else { TurnEnd::More })
    }
}

/// Every input, smallest first.
pub struct AllSmall<'m> {
    means: &'m HuntMeans<'m>,
    source: Enumerated<'m>,
    from: Position,
}

impl<'m> AllSmall<'m> {
    /// Goes as far as whole sizes fit into `count`, if there is one.
    pub fn new(means: &'m HuntMeans<'m>, enumeration: &'m Enumeration, count: u64) -> Self {
        let max_size = (count < u64::MAX).then(|| {
            let (mut left, mut fitting) = (u128::from(count), 0);
            let sizes =
                std::iter::successors(enumeration.next_size(0), |it| enumeration.next_size(it + 1));
            for size in sizes.take(count as usize) {
                let inputs = enumeration.level(size).ok().and_then(|level| level.count());
                let Some(rest) = inputs.and_then(|inputs| left.checked_sub(inputs)) else { break };
                (left, fitting) = (rest, size);
            }
            fitting
        });
        Self { means, source: Enumerated { enumeration, max_size }, from: Position::default() }
    }
}

impl HuntStream for AllSmall<'_> {
    fn take_turn(&mut self, turn: &mut Turn) -> Result<TurnEnd> {
        let end = turn.judge(&self.source, &mut self.from)?;
        let (roster, done) = (&turn.search.booked.roster, self.from.size.checked_sub(1));
        let is_checked = turn.report.unchecked == 0 && turn.report.checked > 0;
        if is_checked {
            self.means.small_size.store(done.map_or(0, |it| it + 1), Relaxed);
        }
        let is_whole = done.is_some_and(|it| self.source.enumeration.ends_at(it));
        if end == End::Finished && is_whole && self.source.enumeration.cuts().is_empty() {
            self.means.is_exhausted.get_or_init(|| ());
        }
        let has_lost_reference = turn.report.unchecked > 0 && roster.can_compare();
        let goes_on = end == End::OutOfTime && !turn.has_overrun && !has_lost_reference;
        Ok(if goes_on { TurnEnd::More } else { TurnEnd::Done })
    }
}
