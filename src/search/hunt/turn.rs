//! One stream's turn at the search.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Result;

use super::stage::StageReport;
use crate::judge::{Judge, PreparedInput};
use crate::search::batch::{Batch, Validity};
use crate::search::inputs::{Candidate, InputSource, Supply};
use crate::search::position::Position;
use crate::search::result::End;
use crate::search::review::Review;
use crate::search::runner::{Deadlines, has_passed};
use crate::search::session::{Pass, Search};
use crate::spec::Input;
use crate::workspace::Role;

/// Numbered inputs, and whatever is learnt from them.
pub trait HuntStream {
    /// Works until the turn's pause, or a little beyond.
    fn take_turn(&mut self, turn: &mut Turn) -> Result<TurnEnd>;

    /// Whether a build that it needs is not there yet.
    fn is_waiting(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum TurnEnd {
    More,
    Done,
}

pub enum Made {
    Typed(Input),
    Text(PreparedInput),
}

impl Made {
    pub fn prepared(self, judge: &Judge) -> Result<PreparedInput> {
        match self {
            Self::Typed(input) => judge.prepare().typed(input),
            Self::Text(input) => Ok(input),
        }
    }
}

/// Makes the input of a rank, if that has one.
pub type RankMaker<'m> = &'m (dyn Fn(u64) -> Result<Option<Made>> + Sync);

pub struct Turn<'t, 'a> {
    pub search: &'t mut Search<'a>,
    pub report: &'t mut StageReport,
    /// The stream's place among all, which orders the findings of shards.
    pub place: u64,
    pub pause: Option<Instant>,
    pub deadlines: Deadlines,
    /// When the hunt ends.
    pub end: Option<Instant>,
    /// Whether the brute forces sit out, as they have been too slow for this stream.
    pub spares_references: bool,
    /// Set where work was given up at the turn's own deadline.
    pub has_overrun: bool,
    /// About how many of its inputs a worker does in a few milliseconds.
    pub first_chunk: u64,
}

struct Ranked<'m> {
    judge: &'m Judge<'m>,
    end: u64,
    make: RankMaker<'m>,
    spares_references: bool,
    most_values: AtomicU64,
}

impl InputSource for Ranked<'_> {
    fn series_from(&self, size: u64) -> Result<Supply<'_>> {
        Ok(Supply::numbered(size, self.end, |rank, visit| {
            let Some(made) = (self.make)(rank)? else { return visit(rank, Candidate::Nothing) };
            if let Made::Typed(input) = &made {
                let values = input.tests.iter().flat_map(|test| &test.values);
                self.most_values.fetch_max(values.map(|it| it.len() as u64).sum(), Relaxed);
                if !self.spares_references {
                    return visit(rank, Candidate::Typed(input));
                }
            }
            let mut input = made.prepared(self.judge)?;
            for (is_admitted, role) in input.admitted.iter_mut().zip(self.judge.roles()) {
                *is_admitted &= !(self.spares_references && role == Role::BruteForce);
            }
            visit(rank, Candidate::Text(Arc::new(input)))
        }))
    }
}

impl Turn<'_, '_> {
    pub fn is_over(&self) -> bool {
        has_passed(self.pause) || self.search.booked.roster.is_over()
    }

    /// Judges inputs of `source` from `from` on, which it moves.
    pub fn judge(&mut self, source: &dyn InputSource, from: &mut Position) -> Result<End> {
        let (judge, stage) = (self.search.judge, self.report.name.to_string());
        let (engine, before) = (judge.engine, &self.search.booked.tally);
        let before = (before.checked, before.unchecked, before.discoveries.len());
        let left = self.end.map(|end| end.saturating_duration_since(Instant::now()));
        let activity = format!("{}, {stage}", judge.problem.name);
        let mut review = Review::new(engine.observer, activity, engine.options.jobs, left);
        review.done_before = before.0 + before.1;
        let (pause, deadlines) = (self.pause, self.deadlines);
        let pass = Pass {
            from: *from,
            first_chunk: self.first_chunk,
            pause,
            deadlines,
            stage: Some(&stage),
            ..Pass::default()
        };
        let end = self.search.pass(source, pass, review)?.end;

        let booked = &mut self.search.booked;
        self.report.checked += booked.tally.checked - before.0;
        self.report.unchecked += booked.tally.unchecked - before.1;
        for discovery in &mut booked.tally.discoveries[before.2..] {
            discovery.at.size = self.place << 48 | discovery.at.size.min((1 << 48) - 1);
        }
        self.has_overrun |= end == End::OutOfTime && has_passed(deadlines.work);
        *from = booked.reached;
        Ok(end)
    }

    /// Judges the inputs of some of `ranks`, and takes those off its front.
    pub fn judge_ranks(&mut self, ranks: &mut Range<u64>, make: RankMaker) -> Result<()> {
        let (judge, spares_references) = (self.search.judge, self.spares_references);
        let source =
            Ranked { judge, end: ranks.end, make, spares_references, most_values: 0.into() };
        let mut from = Position { size: 0, rank: ranks.start };
        let jobs = judge.engine.options.jobs as u64;
        self.first_chunk = self.first_chunk.min((ranks.end - ranks.start).div_ceil(jobs));
        self.judge(&source, &mut from)?;
        let reached = if from.size > 0 { ranks.end } else { from.rank };
        if reached > ranks.start {
            let elements = Some(source.most_values.into_inner()).filter(|it| *it > 0);
            self.report.most_values = self.report.most_values.max(elements);
        }
        // An input that is too slow even without the brute forces is passed over.
        let is_stuck = self.has_overrun
            && !self.deadlines.may_postpone
            && (spares_references || !judge.roles().contains(&Role::BruteForce));
        ranks.start = (reached + u64::from(is_stuck)).min(ranks.end);
        Ok(())
    }

    /// For each of `inputs`, whether the problem's validators accept it.
    pub fn validity<'i>(
        &self,
        inputs: impl Iterator<Item = &'i PreparedInput>,
    ) -> Result<Vec<bool>> {
        let judge = self.search.judge;
        if judge.helpers.validators.is_empty() {
            return Ok(inputs.map(|_| true).collect());
        }
        let inputs: Vec<_> = inputs.map(|input| Candidate::Text(Arc::new(input.clone()))).collect();
        self.search.with_runner(|runner| {
            let mut batch = Batch::new(judge);
            for input in &inputs {
                batch.inputs.push(judge, Position::default(), input.clone())?;
            }
            runner.helpers.validate(&mut batch.inputs)?;
            Ok(batch.inputs.validity.iter().map(|it| *it == Validity::Valid).collect())
        })
    }
}
