//! Hands out chunks in order and books their results in order, so that a search comes out as if
//! one worker had done it all.
//!
//! A finding changes who takes part from there on. It opens a new epoch: the chunks handed out
//! after it are void, and handed out again. So does the rest of a slow variant. If the others then
//! get to the end, or cannot check an input without it, all go back to where it was left.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;

use super::inputs::{InputSource, Series, Supply};
use super::marks::Mark;
use super::position::{Position, Shard};
use super::result::End;
use super::roster::Roster;
use super::shared_lanes::UnfaithfulLane;
use super::tally::{Discovery, Tally};
use crate::judge::Blame;

/// How many finished chunks may wait for an earlier one.
const MAX_WAITING: usize = 256;

/// Which inputs to deal out.
#[derive(Clone, Copy)]
pub struct Route<'a> {
    pub source: &'a dyn InputSource,
    pub from: Position,
    /// How many candidates at most.
    pub count: Option<u64>,
    pub shard: Option<Shard>,
}

/// A part of the search, with what was known when it was handed out.
pub struct Chunk<'a> {
    pub stretches: Vec<(Series<'a>, Range<u64>)>,
    pub roster: Roster,
    /// The votes that have a tentative discovery.
    pub votes: Vec<(Blame, Vec<Mark>)>,
    /// [`Ledger::restarts`] so far.
    pub restarts: u64,
}

pub struct JudgedChunk {
    pub tally: Tally,
    /// The input at which a finding ended the chunk.
    pub halted_at: Option<Position>,
}

#[derive(Clone, Copy)]
pub struct Ticket {
    pub epoch: u64,
    number: u64,
    /// The first position after the chunk.
    end: Position,
    pub candidates: u64,
}

/// How far a search has come.
#[derive(Clone)]
pub struct Booked {
    pub tally: Tally,
    pub roster: Roster,
    /// Every position before this is booked.
    pub reached: Position,
    pub candidates: u64,
    /// The variants that went to rest, each with the first position that it has not seen.
    pub rests: Vec<(usize, Position)>,
}

impl Booked {
    pub fn new(tally: Tally, roster: Roster) -> Self {
        Self { tally, roster, reached: Position::default(), candidates: 0, rests: Vec::new() }
    }

    /// Takes in findings from inputs that are not counted here.
    pub fn adopt(&mut self, discoveries: impl IntoIterator<Item = Discovery>) {
        self.tally.adopt(discoveries);
        let news: Vec<_> =
            self.tally.found().filter(|it| !self.roster.found.contains(it)).collect();
        self.roster.found.extend(news);
    }
}

pub struct Ledger<'a> {
    route: Route<'a>,
    origin: Booked,
    pub booked: Booked,
    pub epoch: u64,
    /// How often it has started again.
    pub restarts: u64,
    cursor: Position,
    series: Option<Series<'a>>,
    candidates_dealt: u64,
    tickets_dealt: u64,
    tickets_booked: u64,
    waiting: BTreeMap<u64, (Ticket, Result<JudgedChunk>)>,
    /// What the source said when it ran out.
    run_out: Option<End>,
    /// Findings from before a new start. They were confirmed, but may not be the smallest.
    earlier: Vec<Discovery>,
    /// Findings of void chunks, which a search that gets to its end makes again.
    voided: Vec<Discovery>,
    /// The state in which variants first went to rest.
    rest_point: Option<Booked>,
    /// How far the others came without them, once all have gone back.
    ahead: Option<Booked>,
    pub end: Option<End>,
}

impl<'a> Ledger<'a> {
    pub fn new(route: Route<'a>, roster: Roster) -> Self {
        let end = roster.is_over().then_some(End::NothingToCompare);
        let tally = Tally::new(roster.entrants.len(), route.shard.is_some());
        let origin = Booked { reached: route.from, ..Booked::new(tally, roster) };
        Self {
            route,
            booked: origin.clone(),
            origin,
            epoch: 0,
            restarts: 0,
            cursor: route.from,
            series: None,
            candidates_dealt: 0,
            tickets_dealt: 0,
            tickets_booked: 0,
            waiting: BTreeMap::new(),
            run_out: None,
            earlier: Vec::new(),
            voided: Vec::new(),
            rest_point: None,
            ahead: None,
            end,
        }
    }

    /// The next `size` candidates; `None` if the worker has to wait for others.
    pub fn hand_out(&mut self, size: u64) -> Result<Option<(Ticket, Chunk<'a>)>> {
        if self.run_out.is_some() || self.waiting.len() >= MAX_WAITING {
            return Ok(None);
        }
        let left =
            self.route.count.map_or(u64::MAX, |count| count.saturating_sub(self.candidates_dealt));
        let (size, mut stretches, mut candidates) = (size.min(left), Vec::new(), 0);
        // Empty sizes cost time too, so they count toward the chunk.
        for _ in 0..2 * size + 16 {
            match self.next_ranks()? {
                Some(_) if candidates == size => break,
                Some((series, ranks)) => {
                    let end = ranks.end.min(ranks.start.saturating_add(size - candidates));
                    (candidates, self.cursor.rank) = (candidates + end - ranks.start, end);
                    stretches.push((series, ranks.start..end));
                }
                None if self.run_out.is_some() => break,
                None => {}
            }
        }
        if candidates == left {
            self.run_out.get_or_insert(End::OutOfTime);
        }
        let ticket =
            Ticket { epoch: self.epoch, number: self.tickets_dealt, end: self.cursor, candidates };
        self.tickets_dealt += 1;
        self.candidates_dealt += candidates;
        let discoveries = self.booked.tally.discoveries.iter();
        let votes = discoveries.filter_map(|it| Some((it.blame, it.tentative.clone()?))).collect();
        let (roster, restarts) = (self.booked.roster.clone(), self.restarts);
        Ok(Some((ticket, Chunk { stretches, roster, votes, restarts })))
    }

    /// This shard's next ranks at the cursor; `None` if the cursor had to move to another size.
    fn next_ranks(&mut self) -> Result<Option<(Series<'a>, Range<u64>)>> {
        let Some(series) = self.series.clone().filter(|it| it.size == self.cursor.size) else {
            match self.route.source.series_from(self.cursor.size)? {
                Supply::Series(series) => {
                    self.cursor = self.cursor.max(Position { size: series.size, rank: 0 });
                    self.series = Some(series);
                }
                Supply::Finished => self.run_out = Some(End::Finished),
                Supply::Uncountable => self.run_out = Some(End::TooLarge),
            }
            return Ok(None);
        };
        let shard = self.route.shard.unwrap_or(Shard::WHOLE);
        let block = shard.block(series.count, self.route.source.is_smallest_first());
        let ranks = shard.next_ranks(self.cursor, series.count, block);
        match (&ranks, series.size.checked_add(1)) {
            (Some(_), _) => {}
            (None, Some(size)) => self.cursor = Position { size, rank: 0 },
            (None, None) => self.run_out = Some(End::Finished),
        }
        Ok(ranks.map(|ranks| (series, ranks)))
    }

    /// An error counts only in its turn, as an earlier finding may end the search before it.
    pub fn book(&mut self, ticket: Ticket, judged: Result<JudgedChunk>) -> Result<()> {
        if judged.as_ref().is_err_and(|error| error.is::<UnfaithfulLane>()) {
            let discarded = std::mem::replace(&mut self.booked, self.origin.clone());
            let ahead = self.ahead.take().into_iter().flat_map(|it| it.tally.discoveries);
            self.earlier.splice(0..0, discarded.tally.discoveries.into_iter().chain(ahead));
            (self.rest_point, self.end, self.restarts) = (None, None, self.restarts + 1);
            self.open_epoch();
        } else if ticket.epoch == self.epoch {
            self.waiting.insert(ticket.number, (ticket, judged));
        } else {
            self.set_aside(judged);
        }
        while self.end.is_none()
            && let Some((ticket, judged)) = self.waiting.remove(&self.tickets_booked)
        {
            self.take_in(ticket, judged?);
        }
        if let Some(end) = self.run_out.filter(|_| self.tickets_booked == self.tickets_dealt) {
            self.finish(end);
        }
        Ok(())
    }

    fn take_in(&mut self, ticket: Ticket, JudgedChunk { tally, halted_at }: JudgedChunk) {
        if self.rest_point.is_some() && tally.unchecked > 0 {
            self.earlier.extend(tally.discoveries);
            return self.finish(End::NothingToCompare);
        }
        self.booked.roster.found.extend(tally.found());
        self.booked.tally.append(tally);
        self.booked.reached = halted_at.map_or(ticket.end, Position::next);
        self.booked.candidates += ticket.candidates;
        self.tickets_booked += 1;
        if halted_at.is_some() {
            self.open_epoch();
            if self.booked.roster.is_over() {
                self.finish(End::NothingToCompare);
            }
        }
    }

    /// A void chunk's inputs are judged again, which a failure that comes and goes may survive.
    fn set_aside(&mut self, judged: Result<JudgedChunk>) {
        for discovery in judged.into_iter().flat_map(|judged| judged.tally.discoveries) {
            match discovery.findings.iter().any(|it| it.flakiness.is_some()) {
                true => self.earlier.push(discovery),
                false => self.voided.push(discovery),
            }
        }
    }

    fn open_epoch(&mut self) {
        self.epoch += 1;
        (self.cursor, self.candidates_dealt) = (self.booked.reached, self.booked.candidates);
        (self.tickets_dealt, self.tickets_booked, self.run_out) = (0, 0, None);
        std::mem::take(&mut self.waiting)
            .into_values()
            .for_each(|(_, judged)| self.set_aside(judged));
    }

    /// Ends the search, unless variants at rest have inputs to catch up on.
    pub fn finish(&mut self, end: End) {
        let is_disputed = !self.booked.roster.is_open(Blame::Dispute);
        match self.rest_point.take_if(|_| !is_disputed && self.end.is_none()) {
            Some(rest_point) => {
                self.ahead = Some(std::mem::replace(&mut self.booked, rest_point));
                self.open_epoch();
            }
            None => drop(self.end.get_or_insert(end)),
        }
    }

    pub fn may_rest(&self) -> bool {
        self.ahead.is_none() && self.end.is_none() && self.route.shard.is_none()
    }

    /// Goes on without `variants`.
    pub fn rest(&mut self, variants: &[usize]) {
        self.rest_point.get_or_insert_with(|| self.booked.clone());
        self.booked.roster.resting.extend(variants);
        self.booked.rests.extend(variants.iter().map(|variant| (*variant, self.booked.reached)));
        self.open_epoch();
    }

    /// What the search came to. One that was cut short keeps what was found further on.
    pub fn close(mut self) -> Booked {
        let is_whole = matches!(self.end, Some(End::Finished | End::NothingToCompare));
        let mut booked = self.booked;
        if let Some(mut ahead) = self.ahead.filter(|_| !is_whole) {
            if ahead.reached > booked.reached {
                // Each variant keeps the counts of the run in which it came further.
                for (variant, at) in &mut ahead.rests {
                    if booked.reached > *at {
                        let own = &mut ahead.tally.variants[*variant];
                        (*own, *at) = (booked.tally.variants[*variant].clone(), booked.reached);
                        own.first_miss.get_or_insert(booked.reached);
                    }
                }
                std::mem::swap(&mut ahead, &mut booked);
            }
            booked.tally.adopt(ahead.tally.discoveries);
        }
        let waiting = self.waiting.into_values().filter_map(|(_, judged)| judged.ok());
        let further =
            waiting.flat_map(|it| it.tally.discoveries).chain(self.voided).filter(|_| !is_whole);
        booked.tally.adopt(further.chain(self.earlier.drain(..)));
        booked.roster.found =
            self.origin.roster.found.into_iter().chain(booked.tally.found()).collect();
        booked
    }
}
