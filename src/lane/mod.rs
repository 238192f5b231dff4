//! Runs one built program on many inputs, in the fastest way that is faithful to it.
//!
//! A lane only ever reports the output of a clean, quick run. Everything else (a crash, a hang,
//! a run near a limit) it hands back, for a fresh process to judge.

mod connection;
mod joined;
mod protocol;
mod tool;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use connection::{Connection, RequestEnd};
pub use joined::FRAME;
use protocol::MAX_REQUEST;
pub use tool::{ToolCall, ToolUse};

use crate::blob;
use crate::exec::{Bounds, Ending, Executor};
use crate::language::{LaneKind, Server};
use crate::workspace::Limits;

/// Why a lane handed an input back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    /// The program crashed or exited with an error, as it might have on a judge.
    Failed(Ending),
    /// It took half the time limit, or nine tenths of the memory.
    NearLimit,
    /// The server died or hung, which a busy machine can cause too.
    Lost,
    /// The lane cannot tell how this run would end, as when it prints over 1 MiB.
    Unsure,
}

/// When to give up work.
#[derive(Clone, Copy)]
pub struct Cutoff<'a> {
    /// Whether its results are no longer wanted.
    pub is_void: &'a dyn Fn() -> bool,
    /// Work that is going well stops here. An input that hangs or fails is still seen through.
    pub deadline: Option<Instant>,
}

impl Cutoff<'_> {
    pub const NEVER: Self = Self { is_void: &|| false, deadline: None };

    pub fn is_reached(&self) -> bool {
        (self.is_void)() || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    pub fn without_deadline(self) -> Self {
        Self { deadline: None, ..self }
    }
}

/// The lanes that one program has left, shared by all workers. Past the last is a fresh process.
#[derive(Clone)]
pub struct Ladder(Arc<Rungs>);

struct Rungs {
    servers: Vec<Server>,
    /// A run that takes more than these is left for a fresh process to judge.
    time_margin: Duration,
    memory_margin_kib: u64,
    is_for_tool: bool,
    uses_chance: AtomicBool,
    rung: AtomicUsize,
    /// On this rung: outputs delivered, and inputs handed back that proved to be fine.
    delivered: AtomicU64,
    false_alarms: AtomicU64,
}

impl Ladder {
    /// `bounds` are those of a fresh run under `limits`.
    pub fn new(servers: Vec<Server>, limits: Limits, bounds: Bounds) -> Self {
        Self(Rungs::new(servers, limits, bounds).into())
    }

    pub fn kind(&self) -> LaneKind {
        self.0.kind()
    }

    /// Whether some run in a lane has read the clock, or drawn random bytes or a hash seed, so
    /// that two runs on one input may differ. Fresh processes are not watched.
    pub fn uses_chance(&self) -> bool {
        self.0.uses_chance.load(Relaxed)
    }
}

impl Rungs {
    fn new(mut servers: Vec<Server>, limits: Limits, bounds: Bounds) -> Self {
        for server in &mut servers {
            let memory_kib = bounds.memory_kib.map(|most| most + (128 << 10));
            let output_bytes = bounds.output_bytes.map(|most| most.max(blob::SMALL));
            server.job.bounds =
                Bounds { cpu: None, wall: None, memory_kib, output_bytes, ..bounds };
        }
        Self {
            servers,
            time_margin: Duration::from_secs_f64(limits.time / 2.0),
            memory_margin_kib: (limits.memory_mib << 10) / 10 * 9,
            is_for_tool: false,
            uses_chance: false.into(),
            rung: 0.into(),
            delivered: 0.into(),
            false_alarms: 0.into(),
        }
    }

    fn kind(&self) -> LaneKind {
        self.servers.get(self.rung.load(Relaxed)).map_or(LaneKind::Fresh, |server| server.kind)
    }

    /// Leaves the rung `from` for another kind of lane; false if another worker already has.
    fn step_down(&self, from: usize) -> bool {
        let rest = self.servers.iter().skip(from);
        self.step(from, rest.take_while(|it| it.kind == self.servers[from].kind).count())
    }

    fn step(&self, from: usize, rungs: usize) -> bool {
        let stepped = self.rung.compare_exchange(from, from + rungs, Relaxed, Relaxed).is_ok();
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
    ladder: Arc<Rungs>,
    rung: usize,
    connection: Option<Connection<'a>>,
    /// Inputs to send one at a time, to find the one that a server was lost on.
    singly: usize,
    /// Inputs to run before calls may be joined; `usize::MAX` if they never may.
    alone: usize,
    trouble: Option<Trouble>,
}

impl<'a> Lane<'a> {
    pub fn new(executor: &'a Executor, ladder: &Ladder) -> Self {
        let ladder = Arc::clone(&ladder.0);
        Self {
            executor,
            ladder,
            rung: 0,
            connection: None,
            singly: 0,
            alone: joined::FIRST_ALONE,
            trouble: None,
        }
    }

    /// False once only fresh processes are left.
    pub fn is_fast(&self) -> bool {
        self.ladder.kind() != LaneKind::Fresh
    }

    /// As [`Ladder::uses_chance`].
    pub fn uses_chance(&self) -> bool {
        self.ladder.uses_chance.load(Relaxed)
    }

    /// Starts the server, and waits until its runtime and the program's libraries are loaded.
    pub fn start(&mut self) -> Result<()> {
        self.follow_ladder();
        if let (None, Some(server)) = (&self.connection, self.ladder.servers.get(self.rung)) {
            let mut connection =
                Connection::start(self.executor, &self.ladder, server.job.clone())?;
            connection.await_start()?;
            self.connection = Some(connection);
        }
        Ok(())
    }

    fn follow_ladder(&mut self) {
        let rung = self.ladder.rung.load(Relaxed);
        if rung != self.rung {
            (self.rung, self.connection, self.singly) = (rung, None, 0);
        }
    }

    /// Passes on the outputs for a prefix of `inputs`; the input after it needs a fresh process.
    /// Returns whether that input gave [trouble](Self::trouble), and was not just too large or
    /// too late.
    pub fn run(
        &mut self,
        inputs: &[&[u8]],
        cutoff: Cutoff,
        mut output: impl FnMut(&[u8]),
    ) -> Result<bool> {
        let mut done = 0;
        self.trouble = None;
        while done < inputs.len() {
            self.follow_ladder();
            let Some(server) = self.ladder.servers.get(self.rung) else { break };
            // Only these servers hold records back.
            let holds_back = matches!(server.kind, LaneKind::Snapshot | LaneKind::Context);
            let may_join = server.joins_calls && self.alone == 0 && self.singly == 0;
            let request = self.next_request(&inputs[done..]);
            if request.is_empty() {
                break;
            }
            let groups = (may_join && !self.uses_chance()).then(|| joined::join(request));
            let (count, end) = match groups.flatten().filter(|groups| !groups.is_empty()) {
                Some(groups) => self.send_joined(&groups, cutoff, &mut output)?,
                None => self.send_alone(request, cutoff, &mut output)?,
            };
            done += count;
            self.singly = self.singly.saturating_sub(count);
            self.ladder.delivered.fetch_add(count as u64, Relaxed);
            let is_place_unknown = holds_back && request.len() - count > 1;
            match end {
                RequestEnd::Finished => {}
                RequestEnd::Unsupported => {
                    self.ladder.step_down(self.rung);
                }
                RequestEnd::WantsNext => {
                    self.ladder.step(self.rung, 1);
                }
                RequestEnd::Trouble(Trouble::Lost) if is_place_unknown => {
                    self.singly = request.len() - count;
                }
                RequestEnd::Trouble(trouble) => {
                    (self.singly, self.trouble) = (0, Some(trouble));
                    break;
                }
                RequestEnd::CutOff => {
                    self.singly = 0;
                    break;
                }
            }
        }
        Ok(self.trouble.is_some())
    }

    /// Returns how many outputs the server gave, and why no more.
    fn send(
        &mut self,
        request: &[&[u8]],
        cutoff: Cutoff,
        mut output: impl FnMut(&[u8]),
    ) -> Result<(usize, RequestEnd)> {
        let job = || self.ladder.servers[self.rung].job.clone();
        let start = || Connection::start(self.executor, &self.ladder, job());
        let mut connection = self.connection.take().map_or_else(start, Ok)?;
        let mut count = 0;
        let end = connection.run(request, cutoff, |text| {
            count += 1;
            output(text);
        })?;
        self.connection = end.keeps_server().then_some(connection);
        Ok((count, end))
    }

    fn send_alone(
        &mut self,
        request: &[&[u8]],
        cutoff: Cutoff,
        output: impl FnMut(&[u8]),
    ) -> Result<(usize, RequestEnd)> {
        let cutoff = if self.singly > 0 { cutoff.without_deadline() } else { cutoff };
        let start = Instant::now();
        let (count, end) = self.send(request, cutoff, output)?;
        if start.elapsed() < joined::QUICK_CALL * count as u32 {
            self.alone = self.alone.saturating_sub(count);
        }
        Ok((count, end))
    }

    /// Never ends in trouble: the calls of a group that does are sent alone next.
    fn send_joined(
        &mut self,
        groups: &[Vec<u8>],
        cutoff: Cutoff,
        mut output: impl FnMut(&[u8]),
    ) -> Result<(usize, RequestEnd)> {
        let groups: Vec<_> = groups.iter().map(Vec::as_slice).collect();
        let (mut done, mut is_in_step) = (0, true);
        let (_, end) =
            self.send(self.next_request(&groups), cutoff, |printed| {
                match joined::split(printed).filter(|_| is_in_step) {
                    Some(frames) => {
                        frames.into_iter().for_each(&mut output);
                        done += joined::GROUP;
                    }
                    None => is_in_step = false,
                }
            })?;
        match end {
            RequestEnd::Finished if is_in_step && done > 0 => {}
            RequestEnd::CutOff => return Ok((done, end)),
            _ => self.alone = usize::MAX,
        }
        Ok((done, RequestEnd::Finished))
    }

    /// What the input after the last [`run`](Self::run)'s outputs did in the lane.
    pub fn trouble(&self) -> Option<Trouble> {
        self.trouble
    }

    /// The longest prefix of `inputs` that a server takes at once.
    fn next_request<'i, 't>(&self, inputs: &'i [&'t [u8]]) -> &'i [&'t [u8]] {
        let mut bytes = 0;
        let fits = |input: &&&[u8]| {
            bytes += 4 + input.len();
            input.len() as u64 <= blob::SMALL && bytes <= MAX_REQUEST
        };
        let most = if self.singly > 0 { 1 } else { usize::MAX };
        &inputs[..inputs.iter().take(most).take_while(fits).count()]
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
