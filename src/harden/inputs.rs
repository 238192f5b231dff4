//! The new inputs of each round, from all the sources that a problem has.

use std::time::Instant;

use anyhow::Result;

use crate::judge::{Judge, PreparedInput};
use crate::search::inputs::{Candidate, Drawn, Enumerated, Generated, InputSource, Series, Supply};
use crate::space::mutate::{Band, Constants, Mutator};
use crate::space::{Enumeration, Generator};

/// Every survivor runs on every input, so a round has only so many bytes of large ones, and of all.
const LARGE: u64 = 8 << 10;
const LARGE_BYTES: u64 = 6 << 20;
const ROUND_BYTES: u64 = 32 << 20;
/// Random inputs are large at set ranks, with this period.
const PERIOD: u64 = 64;

pub struct NewInputs<'a> {
    judge: &'a Judge<'a>,
    streams: Vec<InputFeed<'a>>,
}

struct InputFeed<'a> {
    source: Box<dyn InputSource + 'a>,
    /// It supplies one in so many of a round's inputs.
    share: usize,
    size: u64,
    rank: u64,
    /// By the rank within the period.
    has_been_large: [bool; PERIOD as usize],
}

/// The inputs that `hunt` makes to break programs: extremes, patterns and the sources' constants.
struct Special<'a> {
    mutator: Mutator<'a>,
    seed: u64,
}

impl InputSource for Special<'_> {
    fn series_from(&self, size: u64) -> Result<Supply<'_>> {
        Ok(Supply::numbered(size, u64::MAX, |rank, visit| {
            let band = match rank % PERIOD {
                7 | 23 | 39 | 55 => Band::Large,
                15 | 47 => Band::Medium,
                turn if turn % 8 == 2 => Band::Small,
                _ => Band::Tiny,
            };
            let input = self.mutator.compose(band, self.seed, rank);
            visit(rank, input.as_ref().map_or(Candidate::Nothing, Candidate::Typed))
        }))
    }
}

impl<'a> NewInputs<'a> {
    /// `None` for a problem with neither a spec nor a generator.
    pub fn new(
        judge: &'a Judge<'a>,
        enumeration: Option<&'a Enumeration<'a>>,
        constants: &'a Constants,
        seed: u64,
    ) -> Result<Option<Self>> {
        let (problem, count) = (judge.problem, u64::MAX);
        let mut sources: Vec<(Box<dyn InputSource>, _)> = Vec::new();
        if let Some(enumeration) = enumeration {
            sources.push((Box::new(Enumerated { enumeration, max_size: None }), 2));
        }
        if let Some(spec) = &problem.spec {
            match Generator::new(spec, None) {
                Ok(generator) => sources.push((Box::new(Drawn { generator, seed, count }), 2)),
                Err(error) if problem.generators.is_none() => return Err(error.into()),
                Err(_) => {}
            }
            sources.push((
                Box::new(Special { mutator: Mutator::new(spec, None, constants), seed }),
                4,
            ));
        }
        if let Some(script) = &problem.generators {
            // Each of these inputs costs a process.
            sources.push((Box::new(Generated::new(judge, script, None, seed, count)?), 16));
        }
        let stream = |(source, share)| InputFeed {
            source,
            share,
            size: 0,
            rank: 0,
            has_been_large: [false; _],
        };
        let streams: Vec<_> = sources.into_iter().map(stream).collect();
        Ok((!streams.is_empty()).then_some(Self { judge, streams }))
    }

    /// About `count` inputs, smallest first.
    pub fn next(&mut self, count: usize, deadline: Instant) -> Result<Vec<PreparedInput>> {
        let mut inputs = Vec::new();
        for stream in &mut self.streams {
            inputs.extend(stream.take(self.judge, (count / stream.share) as u64, deadline)?);
        }
        inputs.sort_by_key(|input| input.text.len());
        Ok(inputs)
    }
}

impl InputFeed<'_> {
    /// The inputs of the next `ranks` ranks, as far as the round has room for them.
    fn take(
        &mut self,
        judge: &Judge,
        mut ranks: u64,
        deadline: Instant,
    ) -> Result<Vec<PreparedInput>> {
        let (mut inputs, mut bytes, mut large_bytes) = (Vec::new(), 0, 0);
        while let Supply::Series(Series { size, count, make }) =
            self.source.series_from(self.size)?
        {
            while self.rank < count {
                if ranks == 0 || bytes > ROUND_BYTES || Instant::now() > deadline {
                    return Ok(inputs);
                }
                judge.engine.executor.cancel.check()?;
                let has_been_large = &mut self.has_been_large[(self.rank % PERIOD) as usize];
                if !*has_been_large || large_bytes < LARGE_BYTES {
                    make(self.rank..self.rank + 1, &mut |_, candidate| {
                        let input = match candidate {
                            Candidate::Typed(input) => judge.prepare().typed(input.clone())?,
                            Candidate::Text(input) => PreparedInput::clone(&input),
                            Candidate::Nothing => return Ok(()),
                        };
                        if input.text.len() > LARGE {
                            *has_been_large = true;
                            if large_bytes >= LARGE_BYTES {
                                return Ok(());
                            }
                            large_bytes += input.text.len();
                        }
                        bytes += input.text.len();
                        inputs.push(input);
                        Ok(())
                    })?;
                }
                (self.rank, ranks) = (self.rank + 1, ranks - 1);
            }
            (self.size, self.rank, ranks) = (size + 1, 0, ranks.saturating_sub(1));
            if ranks == 0 {
                break;
            }
        }
        Ok(inputs)
    }
}
