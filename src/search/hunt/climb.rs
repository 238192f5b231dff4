//! The slowest inputs: small ones are changed while that makes a program do more work, and the
//! heaviest are grown to the limits and timed.

use std::ops::Range;

use anyhow::Result;

use super::guided::child;
use super::means::{HuntMeans, random_bits};
use super::stage::Stage;
use super::turn::{HuntStream, Made, Turn, TurnEnd};
use crate::search::feedback::{Heaviest, TraceRound, Tracer};
use crate::space::mutate::{Band, Mutator};
use crate::workspace::Role;

const ROUND: u64 = 64;
/// Small enough to trace quickly, and large enough for quadratic work to stand out.
const ROOM: u64 = 200;
/// Under small limits it takes this part of the largest input, where exponential work is still cheap.
const PART: u64 = 3;
const FRESH_SHARE: u64 = 4;
/// Inputs are timed once this many rounds in a row have set no record, and so many at a time: under
/// large limits and under small ones.
const PLATEAU: u64 = 3;
const TIMED: [u64; 2] = [4, 48];

pub struct Climb<'m> {
    means: &'m HuntMeans<'m>,
    mutator: &'m Mutator<'m>,
    seed: u64,
    tracer: Option<Tracer<'m>>,
    heaviest: Heaviest,
    round: Option<TraceRound>,
    rounds: u64,
    flat_rounds: u64,
    untimed: Range<u64>,
    count: u64,
    room: u64,
}

impl<'m> Climb<'m> {
    pub fn new(means: &'m HuntMeans<'m>, mutator: &'m Mutator<'m>, count: u64) -> Self {
        let (seed, heaviest) = (means.seed_for(Stage::Slow, 0), Heaviest::default());
        Self {
            means,
            mutator,
            seed,
            tracer: None,
            heaviest,
            round: None,
            rounds: 0,
            flat_rounds: 0,
            untimed: 0..0,
            count,
            room: (mutator.most_values() / PART).clamp(8, ROOM),
        }
    }

    fn to_trace(&self, rank: u64) -> Result<Option<Made>> {
        let [first, second] = random_bits(!self.seed, rank);
        let parents = self.heaviest.choose(first).zip(self.heaviest.choose(second));
        match parents.filter(|_| !rank.is_multiple_of(FRESH_SHARE)) {
            Some((parent, donor)) => child(self.means, [parent, donor], self.room, self.seed, rank),
            None => Ok(self.means.composed(
                if self.room < ROOM { Band::Tiny } else { Band::Small },
                self.seed,
                rank,
            )),
        }
    }

    /// Work that is too much to count is left to the clock, so such an input is changed further too.
    fn to_time(&self, rank: u64) -> Result<Option<Made>> {
        let Some(parent) = self.heaviest.choose(random_bits(!self.seed, !rank)[0]) else {
            return Ok(None);
        };
        if self.heaviest.is_saturated() && rank % 2 == 1 {
            return child(self.means, [parent, parent], self.room, self.seed, !rank);
        }
        let small = parent.input.parsed.as_ref();
        Ok(small.and_then(|it| self.mutator.enlarge(it, self.seed, rank)).map(Made::Typed))
    }
}

impl HuntStream for Climb<'_> {
    fn is_waiting(&self) -> bool {
        self.means.instrumented.traced.get().is_none()
    }

    fn take_turn(&mut self, turn: &mut Turn) -> Result<TurnEnd> {
        let judge = self.means.judge;
        let traced = self.means.instrumented.traced.get().into_iter().flatten();
        let programs = traced.filter(|it| judge.variants[it.variant].role() == Role::Solution);
        let tracer = self.tracer.take();
        let tracer =
            tracer.unwrap_or_else(|| Tracer::new(judge.engine, programs.collect(), |it| &it.long));
        let step =
            if tracer.programs.is_empty() { Ok(TurnEnd::Done) } else { self.climb(&tracer, turn) };
        self.tracer = Some(tracer);
        step
    }
}

impl Climb<'_> {
    fn climb(&mut self, tracer: &Tracer, turn: &mut Turn) -> Result<TurnEnd> {
        loop {
            let mut untimed = self.untimed.clone();
            if !untimed.is_empty() {
                turn.judge_ranks(&mut untimed, &|rank| self.to_time(rank))?;
                self.untimed = untimed;
            } else if untimed.end >= self.count {
                return Ok(TurnEnd::Done);
            } else if self.flat_rounds >= PLATEAU || self.heaviest.is_saturated() {
                (self.untimed.end, self.flat_rounds) =
                    ((untimed.end + TIMED[usize::from(self.room < ROOM)]).min(self.count), 0);
                continue;
            } else {
                let ranks = self.rounds * ROUND..(self.rounds + 1) * ROUND;
                let mut round = self.round.take().unwrap_or_else(|| TraceRound::new(ranks));
                let prepare =
                    |rank| self.to_trace(rank)?.map(|it| it.prepared(self.means.judge)).transpose();
                tracer.trace(&mut round, &prepare, [turn.pause, turn.end])?;
                match round.finished() {
                    Some(traced) => {
                        self.flat_rounds =
                            if self.heaviest.absorb(&traced) { 0 } else { self.flat_rounds + 1 };
                        self.rounds += 1;
                    }
                    None => self.round = Some(round),
                }
            }
            if turn.is_over() {
                return Ok(TurnEnd::More);
            }
        }
    }
}
