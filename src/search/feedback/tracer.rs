//! Runs instrumented programs on a round of inputs, on all workers.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::builds::TracedProgram;
use super::trace::Trace;
use crate::judge::{Engine, PreparedInput, lock};
use crate::lane::{Cutoff, Ladder, Lane};

/// A worker takes as many inputs at a time as it traces in about this long, and no more than this.
const CHUNK_TIME: Duration = Duration::from_millis(20);
const MAX_CHUNK: usize = 64;

/// An input, with a trace from each program that ended well on it.
pub struct Traced {
    pub rank: u64,
    pub input: PreparedInput,
    pub traces: Vec<Option<Trace>>,
}

impl Traced {
    pub fn is_cut(&self) -> bool {
        self.traces.iter().flatten().any(|trace| trace.is_cut)
    }
}

/// Inputs to trace. The work can be broken off and taken up again.
pub struct TraceRound {
    waiting: Range<u64>,
    done: Vec<Traced>,
}

impl TraceRound {
    pub fn new(ranks: Range<u64>) -> Self {
        Self { waiting: ranks, done: Vec::new() }
    }

    /// Once all are traced: the inputs in their order, whichever worker took them.
    pub fn finished(&mut self) -> Option<Vec<Traced>> {
        self.done.sort_by_key(|traced| traced.rank);
        self.waiting.is_empty().then(|| std::mem::take(&mut self.done))
    }
}

pub struct Tracer<'a> {
    engine: &'a Engine<'a>,
    pub programs: Vec<&'a TracedProgram>,
    /// For each worker, a lane for each program.
    lanes: Vec<Mutex<Vec<Lane<'a>>>>,
    chunk: AtomicUsize,
}

impl<'a> Tracer<'a> {
    pub fn new(
        engine: &'a Engine<'a>,
        programs: Vec<&'a TracedProgram>,
        ladder: fn(&TracedProgram) -> &Ladder,
    ) -> Self {
        let lanes = || programs.iter().map(|it| Lane::new(&engine.executor, ladder(it))).collect();
        let workers = 0..engine.pool.current_num_threads();
        Self {
            engine,
            lanes: workers.map(|_| Mutex::new(lanes())).collect(),
            programs,
            chunk: 2.into(),
        }
    }

    /// Starts nothing after `pause`, and gives up what is running at `stop`.
    pub fn trace(
        &self,
        round: &mut TraceRound,
        make: &(dyn Fn(u64) -> Result<Option<PreparedInput>> + Sync),
        [pause, stop]: [Option<Instant>; 2],
    ) -> Result<()> {
        let is_past = |moment: Option<Instant>| moment.is_some_and(|it| Instant::now() > it);
        let shared = Mutex::new(round);
        let ends = self.engine.pool.broadcast(|worker| {
            let cutoff = Cutoff { is_void: &|| is_past(stop), deadline: None };
            loop {
                let (start, size) = (Instant::now(), self.chunk.load(Relaxed));
                let ranks: Vec<_> = lock(&shared).waiting.by_ref().take(size).collect();
                let mut chunk = Vec::new();
                for &rank in &ranks {
                    chunk.extend(make(rank)?.map(|input| Traced {
                        rank,
                        input,
                        traces: Vec::new(),
                    }));
                }
                for (lane, traced) in
                    lock(&self.lanes[worker.index()]).iter_mut().zip(&self.programs)
                {
                    trace_chunk(lane, traced, &mut chunk, cutoff)?;
                }
                lock(&shared).done.append(&mut chunk);
                let next = if start.elapsed() < CHUNK_TIME { size * 2 } else { size / 2 };
                if ranks.len() == size {
                    self.chunk.store(next.clamp(2, MAX_CHUNK), Relaxed);
                }
                if ranks.is_empty() || is_past(pause) {
                    return Ok(());
                }
            }
        });
        ends.into_iter().collect()
    }
}

fn trace_chunk(
    lane: &mut Lane,
    traced: &TracedProgram,
    chunk: &mut [Traced],
    cutoff: Cutoff,
) -> Result<()> {
    let mut traces = Vec::with_capacity(chunk.len());
    let texts = chunk.iter().map(|it| it.input.stdin_of(&traced.program).whole());
    let texts = texts.collect::<Result<Vec<_>, _>>()?;
    let texts: Vec<&[u8]> = texts.iter().map(AsRef::as_ref).collect();
    while traces.len() < texts.len() {
        let rest = &texts[traces.len()..];
        if !(cutoff.is_void)() {
            lane.run(rest, cutoff, |output| traces.push(Trace::find(output)))?;
        }
        // What a lane hands back is left to the ordinary build.
        if traces.len() < texts.len() {
            traces.push(None);
        }
    }
    chunk.iter_mut().zip(traces).for_each(|(input, trace)| input.traces.push(trace));
    Ok(())
}
