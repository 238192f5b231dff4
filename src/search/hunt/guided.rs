//! Changes to inputs that reached new code or brought a comparison nearer to a tie.
//!
//! The corpus stays as it is during a round, and takes the round's inputs in their order, so that
//! the number of workers changes nothing.

use std::ops::Range;

use anyhow::Result;

use super::stage::Stage;
use super::streams::{HuntMeans, random_bits};
use super::turn::{HuntStream, Made, Turn, TurnEnd};
use crate::judge::lock;
use crate::search::feedback::{Corpus, Specimen, TraceRound, Tracer};
use crate::space::mutate::{Band, Parent, mutate_text};

/// The inputs that a round traces: few at first, when nearly each shows something new.
const ROUND: [u64; 2] = [48, 512];
/// After rounds that showed nothing new, up to this many times as many are judged as traced.
const MAX_UNTRACED: u64 = 4;
/// One input in this many is made afresh.
const FRESH_SHARE: u64 = 6;
const ROOM: u64 = 300;

pub struct Guided<'m> {
    means: &'m HuntMeans<'m>,
    seed: u64,
    /// None until the first turn.
    tracer: Option<Tracer<'m>>,
    corpus: Corpus,
    /// The round at hand is judged first, and then traced.
    unjudged: Range<u64>,
    untraced: Option<TraceRound>,
    count: u64,
    stale_rounds: u64,
}

impl<'m> Guided<'m> {
    pub fn new(means: &'m HuntMeans<'m>, count: u64) -> Self {
        let mut corpus = Corpus::default();
        means.seeds.iter().for_each(|seed| corpus.add(seed.clone()));
        let seed = means.seed_for(Stage::Guided, 0);
        Self {
            means,
            seed,
            tracer: None,
            corpus,
            unjudged: 0..0,
            untraced: None,
            count,
            stale_rounds: 0,
        }
    }

    fn start_round(&mut self, is_traced: bool) {
        let start = self.unjudged.end;
        let traced = (start / 4).clamp(ROUND[0], ROUND[1]);
        let judged = traced * (1 + self.stale_rounds.min(MAX_UNTRACED));
        // The stored cases have been judged already.
        let first = start.max(self.means.seeds.len() as u64);
        self.unjudged = first..first.saturating_add(judged).min(self.count.max(first));
        self.untraced =
            is_traced.then(|| TraceRound::new(start..self.unjudged.end.min(first + traced)));
        self.stale_rounds += 1;
    }
}

fn make(means: &HuntMeans, corpus: &Corpus, seed: u64, rank: u64) -> Result<Option<Made>> {
    if let Some(stored) = means.seeds.get(rank as usize) {
        return Ok(Some(Made::Text(stored.clone())));
    }
    let [first, second] = random_bits(!seed, rank);
    let is_fresh = means.mutator.is_some() && rank.is_multiple_of(FRESH_SHARE);
    match corpus.choose(first).zip(corpus.choose(second)).filter(|_| !is_fresh) {
        Some((parent, donor)) => child(means, [parent, donor], ROOM, seed, rank),
        None => {
            Ok(means.composed(if first % 4 == 0 { Band::Small } else { Band::Tiny }, seed, rank))
        }
    }
}

/// The first specimen with a few changes, which may take from the second.
pub fn child(
    means: &HuntMeans,
    [parent, donor]: [&Specimen; 2],
    room: u64,
    seed: u64,
    rank: u64,
) -> Result<Option<Made>> {
    let operands = &parent.operands[..];
    if let Some(mutator) = &means.mutator {
        let parents = parent.input.parsed.as_ref().zip(donor.input.parsed.as_ref());
        let parent = parents.map(|(input, donor)| Parent { input, donor, operands });
        return Ok(parent.and_then(|it| mutator.mutate(&it, room, seed, rank)).map(Made::Typed));
    }
    let (input, donor) = (parent.input.text.whole()?, donor.input.text.whole()?);
    let text = mutate_text(
        &Parent { input: &input[..], donor: &donor, operands },
        means.constants,
        seed,
        rank,
    );
    let changed =
        (text != *input).then(|| means.judge.prepare().text(text.into(), "a changed case"));
    Ok(changed.transpose()?.map(Made::Text))
}

impl HuntStream for Guided<'_> {
    fn is_waiting(&self) -> bool {
        self.means.instrumented.traced.get().is_none()
    }

    fn take_turn(&mut self, turn: &mut Turn) -> Result<TurnEnd> {
        let (means, seed) = (self.means, self.seed);
        let programs = means.instrumented.traced.get().into_iter().flatten();
        let is_traced = programs.clone().next().is_some();
        if !is_traced {
            turn.report.note = Some("unguided, as no program could be traced".to_owned());
        }
        loop {
            let corpus = &self.corpus;
            if !self.unjudged.is_empty() {
                turn.judge_ranks(&mut self.unjudged, &|rank| make(means, corpus, seed, rank))?;
            } else if let Some(round) = &mut self.untraced {
                let engine = means.judge.engine;
                let tracer = self.tracer.get_or_insert_with(|| {
                    Tracer::new(engine, programs.clone().collect(), |it| &it.brief)
                });
                let prepare = |rank| {
                    make(means, corpus, seed, rank)?.map(|it| it.prepared(means.judge)).transpose()
                };
                tracer.trace(round, &prepare, [turn.pause, turn.end])?;
                if let Some(mut traced) = round.finished() {
                    let mut validity =
                        turn.validity(traced.iter().map(|it| &it.input))?.into_iter();
                    traced.retain(|_| validity.next() == Some(true));
                    let before = self.corpus.specimens.len();
                    self.stale_rounds *= u64::from(!self.corpus.absorb(&traced));
                    let new = self.corpus.specimens[before..].iter();
                    lock(&means.novel).extend(new.map(|it| it.input.clone()));
                    (turn.report.edges, self.untraced) = (Some(self.corpus.edges_seen()), None);
                }
            } else if self.unjudged.end >= self.count {
                return Ok(TurnEnd::Done);
            } else {
                self.start_round(is_traced);
                continue;
            }
            if turn.is_over() {
                return Ok(TurnEnd::More);
            }
        }
    }
}
