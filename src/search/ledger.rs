//! Hands out chunks in order and books their results in order, so that a search comes out as if
//! one worker had done it all.
//!
//! A finding changes who takes part from there on. It opens a new epoch: the chunks handed out
//! after it are void, and handed out again.

use std::collections::BTreeMap;

use anyhow::Result;

use super::plan::{Next, Plan, Position};
use super::report::{End, Finding};
use super::runner::LaneBetrayed;
use super::tally::{Tally, nothing_left};
use super::worker::{Chunk, Judged};
use crate::judge::Judge;
use crate::workspace::Role;

/// How many finished chunks may wait for an earlier one.
const MAX_WAITING: usize = 256;

#[derive(Clone, Copy)]
pub struct Ticket {
    pub epoch: u64,
    number: u64,
    /// The first position after the chunk.
    end: Position,
    candidates: u64,
}

pub struct Ledger<'a> {
    judge: &'a Judge<'a>,
    plan: &'a Plan<'a>,
    counts_all: bool,
    pub epoch: u64,
    cursor: Position,
    handed_out: u64,
    booked: u64,
    waiting: BTreeMap<u64, (Ticket, Result<Judged>)>,
    /// What the plan said when it ran out: how the search ends, and whether no input is left.
    run_out: Option<(End, bool)>,
    /// Findings from before a new start. They were confirmed, but may not be the smallest.
    earlier: Vec<(Option<usize>, Finding)>,
    pub tally: Tally,
    /// Every position before this is booked.
    pub reached: Position,
    pub candidates: u64,
    pub whole_space: bool,
    pub end: Option<End>,
}

impl<'a> Ledger<'a> {
    pub fn new(judge: &'a Judge<'a>, plan: &'a Plan<'a>, counts_all: bool) -> Self {
        let mut ledger = Self {
            judge,
            plan,
            counts_all,
            epoch: 0,
            cursor: Position::default(),
            handed_out: 0,
            booked: 0,
            waiting: BTreeMap::new(),
            run_out: None,
            earlier: Vec::new(),
            tally: Tally::new(judge.variants.len()),
            reached: Position::default(),
            candidates: 0,
            whole_space: false,
            end: None,
        };
        if !ledger.remaining().iter().any(|(_, selected)| *selected) {
            ledger.end = Some(End::NothingToCompare);
        }
        ledger
    }

    fn active(&self) -> Vec<bool> {
        let members = self.judge.variants.iter().enumerate();
        members
            .map(|(index, member)| {
                member.program().is_some()
                    && (self.counts_all || !self.tally.has_found(Some(index)))
            })
            .collect()
    }

    fn remaining(&self) -> Vec<(Role, bool)> {
        let members = self.judge.variants.iter().zip(self.active()).filter(|(_, active)| *active);
        members.map(|(member, _)| (member.role(), member.variant.selected)).collect()
    }

    /// The next `size` candidates; `None` if the worker has to wait for others.
    pub fn hand_out(&mut self, size: u64) -> Result<Option<(Ticket, Chunk<'a>)>> {
        if self.run_out.is_some() || self.waiting.len() >= MAX_WAITING {
            return Ok(None);
        }
        let (mut stretches, mut candidates) = (Vec::new(), 0);
        // Empty sizes cost time too, so they count toward the chunk.
        for _ in 0..2 * size + 16 {
            match self.plan.next(self.cursor, size - candidates)? {
                Next::SkipTo(position) => self.cursor = position,
                _ if candidates == size => break,
                Next::Stretch(stretch) => {
                    candidates += stretch.ranks.end - stretch.ranks.start;
                    self.cursor = Position { size: stretch.size, rank: stretch.ranks.end };
                    stretches.push(stretch);
                }
                Next::Finished { whole_space } => self.run_out = Some((End::Finished, whole_space)),
                Next::Uncountable => self.run_out = Some((End::TooLarge, false)),
            }
            if self.run_out.is_some() {
                break;
            }
        }
        let ticket =
            Ticket { epoch: self.epoch, number: self.handed_out, end: self.cursor, candidates };
        self.handed_out += 1;
        let found = self.tally.findings.iter().map(|(member, _)| *member).collect();
        Ok(Some((ticket, Chunk { stretches, active: self.active(), found })))
    }

    /// An error counts only in its turn, as an earlier finding may end the search before it.
    pub fn book(&mut self, ticket: Ticket, judged: Result<Judged>) -> Result<()> {
        if judged.as_ref().is_err_and(|error| error.is::<LaneBetrayed>()) {
            let mut earlier = std::mem::take(&mut self.tally.findings);
            earlier.append(&mut self.earlier);
            let start = Self::new(self.judge, self.plan, self.counts_all);
            *self = Self { epoch: self.epoch + 1, earlier, ..start };
        } else if ticket.epoch == self.epoch {
            self.waiting.insert(ticket.number, (ticket, judged));
        }
        while let Some((ticket, judged)) =
            self.waiting.remove(&self.booked).filter(|_| self.end.is_none())
        {
            let Judged { tally, halted_at } = judged?;
            self.tally.append(tally);
            (self.booked, self.reached) = (self.booked + 1, ticket.end);
            self.candidates += ticket.candidates;
            if let Some(position) = halted_at {
                self.resume_after(position);
            }
        }
        if let Some((end, whole_space)) =
            self.run_out.filter(|_| self.booked == self.handed_out && self.end.is_none())
        {
            (self.end, self.whole_space) = (Some(end), whole_space);
        }
        Ok(())
    }

    /// A search that was cut short keeps what was found past the last chunk that it finished.
    pub fn close(&mut self) {
        if matches!(self.end, Some(End::Finished | End::NothingToCompare))
            && self.earlier.is_empty()
        {
            return;
        }
        let waiting =
            std::mem::take(&mut self.waiting).into_values().filter_map(|(_, judged)| judged.ok());
        let ahead = waiting.flat_map(|judged| judged.tally.findings);
        for (member, finding) in ahead.chain(std::mem::take(&mut self.earlier)) {
            if let Some(member) = member.filter(|member| !self.tally.has_found(Some(*member))) {
                self.tally.failures[member] += 1;
            }
            self.tally.add_finding(member, finding);
        }
    }

    fn resume_after(&mut self, position: Position) {
        self.epoch += 1;
        (self.cursor, self.reached) = (position.next(), position.next());
        (self.handed_out, self.booked, self.run_out) = (0, 0, None);
        self.waiting.clear();
        if self.tally.has_found(None)
            || nothing_left(&self.remaining(), self.judge.helpers.interactor.is_some())
        {
            self.end = Some(End::NothingToCompare);
        }
    }
}
