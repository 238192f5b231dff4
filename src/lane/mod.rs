//! Runs one built program on many inputs, in the fastest way that is faithful to it.
//!
//! A lane only ever reports the output of a clean, quick run. Everything else (a crash, a hang,
//! a run near a limit) it hands back, for a fresh process to judge.

mod protocol;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

pub use protocol::Cutoff;
use protocol::{Comfort, Halt, Session};

use crate::blob;
use crate::exec::{Bounds, Executor};
use crate::language::{LaneKind, Server};
use crate::workspace::Limits;

/// The most input bytes in one request; servers take 16 MiB.
const MAX_REQUEST: usize = 8 << 20;

/// The lanes that one variant has left, shared by all workers. Past the last is a fresh process.
pub struct Ladder {
    servers: Vec<Server>,
    comfort: Comfort,
    rung: AtomicUsize,
    /// On this rung: outputs delivered, and inputs handed back that proved to be fine.
    delivered: AtomicU64,
    false_alarms: AtomicU64,
}

impl Ladder {
    /// `bounds` are those of a fresh run under `limits`.
    pub fn new(mut servers: Vec<Server>, limits: Limits, bounds: Bounds) -> Self {
        for server in &mut servers {
            let memory_kib = bounds.memory_kib.map(|most| most + (128 << 10));
            let output_bytes = bounds.output_bytes.map(|most| most.max(blob::SMALL));
            server.job.bounds =
                Bounds { cpu: None, wall: None, memory_kib, output_bytes, ..bounds };
        }
        let comfort = Comfort {
            time: Duration::from_secs_f64(limits.time / 2.0),
            memory_kib: (limits.memory_mib << 10) / 10 * 9,
        };
        Self { servers, comfort, rung: 0.into(), delivered: 0.into(), false_alarms: 0.into() }
    }

    pub fn kind(&self) -> LaneKind {
        self.servers.get(self.rung.load(Relaxed)).map_or(LaneKind::Fresh, |server| server.kind)
    }

    /// Leaves the rung `from`; false if another worker already has.
    fn step_down(&self, from: usize) -> bool {
        let stepped = self.rung.compare_exchange(from, from + 1, Relaxed, Relaxed).is_ok();
        if stepped {
            self.delivered.store(0, Relaxed);
            self.false_alarms.store(0, Relaxed);
        }
        stepped
    }
}

/// One worker's use of a [`Ladder`].
pub struct Lane<'a> {
    executor: &'a Executor,
    ladder: &'a Ladder,
    rung: usize,
    session: Option<Session<'a>>,
    /// Inputs to send one at a time, to find the one that a server was lost on.
    singly: usize,
}

impl<'a> Lane<'a> {
    pub fn new(executor: &'a Executor, ladder: &'a Ladder) -> Self {
        Self { executor, ladder, rung: 0, session: None, singly: 0 }
    }

    /// Passes on the outputs for a prefix of `inputs`; the input after it needs a fresh process.
    /// Returns whether that input gave trouble, and was not just too large or too late.
    pub fn run(
        &mut self,
        inputs: &[&[u8]],
        cutoff: Cutoff,
        mut output: impl FnMut(&[u8]),
    ) -> Result<bool> {
        let mut done = 0;
        while done < inputs.len() {
            let rung = self.ladder.rung.load(Relaxed);
            if rung != self.rung {
                (self.rung, self.session, self.singly) = (rung, None, 0);
            }
            let Some(server) = self.ladder.servers.get(rung) else { break };
            let mut bytes = 0;
            let fits = |input: &&&[u8]| {
                bytes += 4 + input.len();
                input.len() as u64 <= blob::SMALL && bytes <= MAX_REQUEST
            };
            let most = if self.singly > 0 { 1 } else { usize::MAX };
            let request =
                &inputs[done..][..inputs[done..].iter().take(most).take_while(fits).count()];
            if request.is_empty() {
                break;
            }
            let mut session = self
                .session
                .take()
                .map_or_else(|| Session::start(self.executor, server.job.clone()), Ok)?;
            let cutoff = if self.singly > 0 { cutoff.without_deadline() } else { cutoff };
            let mut count = 0;
            let halt = session.run(request, self.ladder.comfort, cutoff, |text| {
                count += 1;
                output(text);
            })?;
            done += count;
            self.singly = self.singly.saturating_sub(count);
            self.ladder.delivered.fetch_add(count as u64, Relaxed);
            self.session = matches!(halt, Halt::Finished | Halt::Doubt).then_some(session);
            match halt {
                Halt::Finished => {}
                Halt::Unsupported => {
                    self.ladder.step_down(rung);
                }
                // Only this server holds records back.
                Halt::Lost if server.kind == LaneKind::Snapshot && request.len() - count > 1 => {
                    self.singly = request.len() - count
                }
                Halt::Lost | Halt::Doubt | Halt::Strained | Halt::Abandoned => {
                    self.singly = 0;
                    return Ok(halt != Halt::Abandoned);
                }
            }
        }
        Ok(false)
    }

    /// Notes that the input which gave trouble ran cleanly.
    /// A lane that cries wolf often is left.
    pub fn note_false_alarm(&self) {
        let alarms = self.ladder.false_alarms.fetch_add(1, Relaxed) + 1;
        if alarms >= 4 && alarms * 8 > self.ladder.delivered.load(Relaxed) {
            self.ladder.step_down(self.rung);
        }
    }

    /// Gives up the lane last used, which printed something that a fresh process does not.
    /// Returns its kind, unless it had been given up already.
    pub fn distrust(&self) -> Option<LaneKind> {
        let server = self.ladder.servers.get(self.rung)?;
        self.ladder.step_down(self.rung).then_some(server.kind)
    }
}
