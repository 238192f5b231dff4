//! Changes to inputs that reached new code or brought a comparison nearer to a tie.
//!
//! The corpus stays as it is during a round, and takes the round's inputs in their order, so that
//! the number of workers changes nothing.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;

use super::means::{HuntMeans, random_bits};
use super::stage::Stage;
use super::turn::{HuntStream, Made, Turn, TurnEnd};
use crate::judge::{PreparedInput, lock};
use crate::search::feedback::{Corpus, Specimen, TraceRound, Tracer};
use crate::space::mutate::{Band, Parent, mutate_text};
use crate::spec::Input;

/// The inputs that a round traces: few at first, when nearly each shows something new.
const ROUND: [u64; 2] = [48, 512];
/// After rounds that showed nothing new, up to this many times as many are judged as traced.
const MAX_UNTRACED: u64 = 2;
/// One input in this many is made afresh.
const FRESH_SHARE: u64 = 6;
const MAX_TIES: usize = 5000;
const ROOM: u64 = 300;

pub struct Guided<'m> {
    means: &'m HuntMeans<'m>,
    seed: u64,
    /// None until the first turn.
    tracer: Option<Tracer<'m>>,
    corpus: Corpus,
    /// Inputs that may tie a comparison, newest last; and those of them that open the round at hand.
    ties: Vec<Input>,
    opening: Vec<Input>,
    start: u64,
    /// The traced inputs of the round that are worth judging, by their ranks.
    traced: BTreeMap<u64, PreparedInput>,
    traced_end: u64,
    was_cut: bool,
    /// The round at hand is traced first, so that inputs which are far too slow need not be judged.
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
            ties: Vec::new(),
            opening: Vec::new(),
            start: 0,
            traced: BTreeMap::new(),
            traced_end: 0,
            was_cut: false,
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
        self.traced_end = if is_traced { self.unjudged.end.min(first + traced) } else { 0 };
        self.untraced = is_traced.then(|| TraceRound::new(start..self.traced_end));
        self.opening = self.ties.split_off(self.ties.len().saturating_sub(traced as usize * 2 / 3));
        (self.start, self.stale_rounds) = (first, self.stale_rounds + 1);
    }

    fn make(&self, rank: u64) -> Result<Option<Made>> {
        let Self { means, corpus, seed, .. } = self;
        if let Some(stored) = means.seeds.get(rank as usize) {
            return Ok(Some(Made::Text(stored.clone())));
        } else if let Some(tie) = self.opening.get((rank - self.start) as usize) {
            return Ok(Some(Made::Typed(tie.clone())));
        }
        let [first, second] = random_bits(!seed, rank);
        let is_fresh = means.mutator.is_some() && rank.is_multiple_of(FRESH_SHARE);
        let band = if first.is_multiple_of(4) { Band::Small } else { Band::Tiny };
        match corpus.choose(first).zip(corpus.choose(second)).filter(|_| !is_fresh) {
            Some((parent, donor)) => child(means, [parent, donor], ROOM, *seed, rank),
            None => Ok(means.composed(band, *seed, rank)),
        }
    }

    fn to_judge(&self, rank: u64) -> Result<Option<Made>> {
        match self.traced.get(&rank) {
            Some(input) => Ok(Some(Made::Text(input.clone()))),
            None if rank < self.traced_end || self.was_cut => Ok(None),
            None => self.make(rank),
        }
    }

    fn trace(&mut self, mut round: TraceRound, turn: &mut Turn) -> Result<()> {
        let means = self.means;
        let tracer = self.tracer.take().unwrap_or_else(|| {
            let programs = means.instrumented.traced.get().into_iter().flatten();
            Tracer::new(means.judge.engine, programs.collect(), |it| &it.brief)
        });
        let prepare = |rank| self.make(rank)?.map(|it| it.prepared(means.judge)).transpose();
        tracer.trace(&mut round, &prepare, [turn.pause, turn.end])?;
        self.tracer = Some(tracer);
        let Some(mut traced) = round.finished() else {
            self.untraced = Some(round);
            return Ok(());
        };
        // One input that was cut is judged all the same: it may be an endless loop.
        let first_cut = traced.iter().find(|it| it.is_cut()).map(|it| it.rank);
        let judged = traced.iter().filter(|it| !it.is_cut() || Some(it.rank) == first_cut);
        self.traced = judged.map(|it| (it.rank, it.input.clone())).collect();
        self.was_cut = first_cut.is_some();
        let mut validity = turn.validity(traced.iter().map(|it| &it.input))?.into_iter();
        traced.retain(|_| validity.next() == Some(true));
        let before = self.corpus.specimens.len();
        if self.corpus.absorb(&traced) {
            self.stale_rounds = 0;
        }
        for (index, new) in self.corpus.specimens.iter().enumerate().skip(before) {
            lock(&means.novel).push(new.input.clone());
            if let Some((mutator, input)) = means.mutator.as_ref().zip(new.input.parsed.as_ref()) {
                self.ties.extend(mutator.ties(input, &new.frontier, ROOM, self.seed, index as u64));
            }
        }
        self.ties.drain(..self.ties.len().saturating_sub(MAX_TIES));
        turn.report.edges = Some(self.corpus.edges_seen());
        Ok(())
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
        let is_traced = self.means.instrumented.traced.get().is_some_and(|it| !it.is_empty());
        if !is_traced {
            turn.report.note = Some("unguided, as no program could be traced".to_owned());
        }
        loop {
            let mut unjudged = self.unjudged.clone();
            if let Some(round) = self.untraced.take() {
                self.trace(round, turn)?;
            } else if !unjudged.is_empty() {
                turn.judge_ranks(&mut unjudged, &|rank| self.to_judge(rank))?;
                self.unjudged = unjudged;
            } else if unjudged.end >= self.count {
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
