//! A solution in conversation with an interactor.
//!
//! ```text
//! solution --> relay --> interactor
//!     ^------- relay <-------'
//! ```
//!
//! Which of the two ends first is a race, so the verdict does not rest on it. When the solution
//! ends, the interactor is not told until it has used up all that was sent and is waiting for
//! more. A rejection before that was earned by what the solution wrote, and is `WA`; whatever the
//! interactor does after that is outranked by the solution's own crash or time-out.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::io::ioctl_fionread;

use super::engine::lock;
use super::execution::{Execution, Opinion};
use super::helpers::{HelperProgram, Helpers, excerpts};
use super::input::PreparedInput;
use crate::blob::Blob;
use crate::exec::{Ending, Excess, Executor, Job, Running, Usage};
use crate::verdict::Verdict;
use crate::workspace::HelperStyle;

const STEP: Duration = Duration::from_millis(2);
/// How long an interactor may stay asleep and silent after the solution has ended.
const LINGER: Duration = Duration::from_secs(2);
/// The most wall-clock time that an interactor may add to a run, before its end and after.
const GRACE: Duration = Duration::from_secs(60);
const TRANSCRIPT_BYTES: usize = 2048;

/// How a conversation went.
struct Conversation {
    usage: Usage,
    judge_usage: Usage,
    /// What the interactor wrote to its file.
    collected: Option<Blob>,
    /// Whether the interactor ended after it had been told that the solution had.
    told_of_end: bool,
    transcript: String,
}

pub fn converse(
    helpers: &Helpers,
    interactor: &HelperProgram,
    job: Job,
    subject: &PreparedInput,
) -> Result<(Execution, Usage)> {
    let Conversation { usage, judge_usage, collected, told_of_end, transcript } =
        hold(&helpers.engine.executor, interactor, job, subject)?;
    let (mut opinion, mut credit) =
        interactor.opinion(&judge_usage, collected.as_ref(), &subject.rules)?;
    // A solution that waits for an interactor which never wakes is not at fault.
    let both_slept = usage.ending == Ending::Stopped(Excess::Wall)
        && judge_usage.ending == Ending::Stopped(Excess::Asked);
    let failed_first = told_of_end && usage.ending != Ending::Exited(0) && !both_slept;
    if let (Opinion::Accepted, Some(_), HelperStyle::Testlib) =
        (&opinion, &helpers.checker, interactor.style)
    {
        let [answer, output] =
            [&subject.answer, &collected].map(|it| it.clone().unwrap_or_default());
        let (checked, awarded) = helpers.assess(subject, &answer, &output)?;
        (opinion, credit) = (checked, awarded.or(credit));
    }
    let mut run = Execution { credit, interactor_output: collected, ..Execution::default() };
    match &opinion {
        Opinion::Broken(message) if !failed_first => {
            bail!("{message}{}", excerpts(&[("input", &subject.text)])?)
        }
        Opinion::Rejected(message) if !told_of_end => {
            (run.failure, run.reason) = (Some(Verdict::Wa), message.clone())
        }
        _ => {}
    }
    run.interaction = Some((opinion, transcript));
    Ok((run, usage))
}

/// Runs the solution's `job` and the interactor until both have ended.
fn hold(
    executor: &Executor,
    interactor: &HelperProgram,
    mut job: Job,
    subject: &PreparedInput,
) -> Result<Conversation> {
    let answer = subject.answer.clone().unwrap_or_default();
    let mut judging = interactor.judging_job(&subject.rules);
    judging.bounds.wall = None;
    judging.bounds.cpu = judging.bounds.cpu.max(job.bounds.cpu);
    let mut wall_clock = WallClock::new(job.bounds.wall.unwrap_or(GRACE));
    job.bounds.wall = job.bounds.wall.map(|wall| wall + GRACE);
    let traffic = &Traffic { output_limit: job.bounds.output_bytes, ..Traffic::default() };

    let (mut usage, (judge_usage, collected), told_of_end) = thread::scope(|scope| -> Result<_> {
        let start = |job, provided: &[&Blob]| -> Result<_> {
            let ((stdin, to), (from, stdout)) = (io::pipe()?, io::pipe()?);
            let running = executor.start(job, &[stdin.as_fd(), stdout.as_fd()], provided)?;
            Ok((running, stdin, to, from))
        };
        let (mut referee, unread, to_judge, from_judge) =
            start(judging, &[&subject.text, &answer])?;
        let (mut solution, solution_input, to_solution, from_solution) = start(job, &[])?;
        drop(solution_input);
        let mut relays = Relays {
            queries: Some(scope.spawn(|| relay(from_solution, to_judge, |it| traffic.query(it)))),
            replies: Some(scope.spawn(|| relay(from_judge, to_solution, |it| traffic.reply(it)))),
            traffic,
        };
        relays.await_interactor(&mut solution, &mut referee, unread, &mut wall_clock)?;
        let (verdict, told_of_end) = (referee.wait()?, relays.queries.is_none());
        let accepted =
            matches!(interactor.opinion(&verdict.0, None, &subject.rules)?.0, Opinion::Accepted);
        if !accepted && !told_of_end {
            solution.stop()?;
        }
        relays.await_solution(&mut solution, &mut wall_clock)?;
        Ok((solution.wait()?.0, verdict, told_of_end))
    })?;

    if wall_clock.has_struck() && usage.ending == Ending::Stopped(Excess::Asked) {
        usage.ending = Ending::Stopped(Excess::Wall);
    }
    if traffic.is_flood() {
        usage.ending = Ending::Stopped(Excess::Output);
    }
    let transcript = lock(&traffic.transcript).text();
    Ok(Conversation { usage, judge_usage, collected, told_of_end, transcript })
}

/// What has passed between the two.
#[derive(Default)]
struct Traffic {
    transcript: Mutex<Transcript>,
    /// The bytes that the solution has sent, and may send.
    sent: AtomicU64,
    output_limit: Option<u64>,
}

impl Traffic {
    fn query(&self, bytes: &[u8]) {
        self.sent.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        lock(&self.transcript).record('>', bytes);
    }

    fn reply(&self, bytes: &[u8]) {
        lock(&self.transcript).record('<', bytes);
    }

    fn is_flood(&self) -> bool {
        self.output_limit.is_some_and(|limit| self.sent.load(Ordering::Relaxed) > limit)
    }
}

/// The threads that copy each way. One is gone once its receiver has been told of the end.
struct Relays<'s> {
    queries: Option<ScopedJoinHandle<'s, PipeWriter>>,
    replies: Option<ScopedJoinHandle<'s, PipeWriter>>,
    traffic: &'s Traffic,
}

impl Relays<'_> {
    /// `unread` is the pipe that the interactor reads.
    fn await_interactor(
        &mut self,
        solution: &mut Running,
        referee: &mut Running,
        unread: PipeReader,
        wall_clock: &mut WallClock,
    ) -> Result<()> {
        let mut wind_down = None;
        while !referee.has_ended(STEP)? {
            if self.traffic.is_flood() {
                solution.stop()?;
            }
            wall_clock.watch(solution, Some(referee))?;
            let progress = (ioctl_fionread(&unread)?, lock(&self.traffic.transcript).length);
            if progress.0 == 0 {
                pass_on_end(&mut self.queries, referee)?;
            }
            pass_on_end(&mut self.replies, referee)?;
            if solution.has_ended(Duration::ZERO)?
                && wind_down.get_or_insert_with(WindDown::new).is_over(progress, referee)?
            {
                referee.stop()?;
            }
        }
        Ok(())
    }

    /// For when the interactor has ended.
    fn await_solution(&mut self, solution: &mut Running, wall_clock: &mut WallClock) -> Result<()> {
        while !solution.has_ended(STEP)? {
            wall_clock.watch(solution, None)?;
            drop(self.replies.take_if(|relay| relay.is_finished()).map(ScopedJoinHandle::join));
            if self.traffic.is_flood() {
                solution.stop()?;
            }
        }
        Ok(())
    }
}

/// Copies until the sender's end, and returns the receiver's pipe still open.
fn relay(mut from: PipeReader, mut to: PipeWriter, mut observe: impl FnMut(&[u8])) -> PipeWriter {
    let mut buffer = [0; 1 << 14];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        observe(&buffer[..count]);
        // Writing to one who has left must not kill the other.
        let _ = to.write_all(&buffer[..count]);
    }
    to
}

/// Closes the pipe of a relay that has finished, once the interactor has nothing left to do.
fn pass_on_end(
    relay: &mut Option<ScopedJoinHandle<PipeWriter>>,
    referee: &mut Running,
) -> Result<()> {
    if relay.as_ref().is_some_and(ScopedJoinHandle::is_finished)
        && referee.is_idle()?
        && !referee.has_ended(STEP)?
        && referee.is_idle()?
    {
        drop(relay.take().map(ScopedJoinHandle::join));
    }
    Ok(())
}

/// The solution's wall-clock limit, which stands still while the interactor is at work.
struct WallClock {
    time_left: Duration,
    last_look: Instant,
    /// Looks in a row, since the time ran out, that found both asleep.
    quiet_looks: u32,
}

impl WallClock {
    const INTERVAL: Duration = Duration::from_millis(50);
    const QUIET_LOOKS: u32 = 5;

    fn new(time_left: Duration) -> Self {
        Self { time_left, last_look: Instant::now(), quiet_looks: 0 }
    }

    fn has_struck(&self) -> bool {
        self.quiet_looks >= Self::QUIET_LOOKS
    }

    fn watch(&mut self, solution: &mut Running, referee: Option<&mut Running>) -> Result<()> {
        let passed = self.last_look.elapsed();
        if passed < Self::INTERVAL || self.has_struck() {
            return Ok(());
        }
        self.last_look += passed;
        let judge_waits = referee.map_or(Ok(true), Running::is_idle)?;
        if judge_waits {
            self.time_left = self.time_left.saturating_sub(passed);
        }
        let is_quiet = judge_waits && self.time_left.is_zero() && solution.is_idle()?;
        self.quiet_looks = if is_quiet { self.quiet_looks + 1 } else { 0 };
        if self.has_struck() { solution.stop() } else { Ok(()) }
    }
}

/// The interactor's time after the solution has ended, in which it works off what was sent.
struct WindDown {
    start: Instant,
    /// The bytes that it has yet to read, and all that have passed.
    progress: (u64, usize),
    last_progress: Instant,
}

impl WindDown {
    fn new() -> Self {
        Self { start: Instant::now(), progress: (0, 0), last_progress: Instant::now() }
    }

    fn is_over(&mut self, progress: (u64, usize), referee: &mut Running) -> Result<bool> {
        if std::mem::replace(&mut self.progress, progress) != progress {
            self.last_progress = Instant::now();
        }
        Ok(self.start.elapsed() > GRACE
            || (self.last_progress.elapsed() > LINGER && referee.is_idle()?))
    }
}

/// The end of the conversation: `>` is the solution speaking, `<` the interactor.
#[derive(Default)]
struct Transcript {
    bytes: Vec<u8>,
    speaker: Option<char>,
    is_cut: bool,
    /// Of all that was said.
    length: usize,
}

impl Transcript {
    fn record(&mut self, speaker: char, said: &[u8]) {
        self.length += said.len();
        for line in said.split_inclusive(|byte| *byte == b'\n') {
            if self.speaker != Some(speaker) {
                self.bytes.extend(self.speaker.map(|_| b'\n'));
                self.bytes.extend([speaker as u8, b' ']);
            }
            self.bytes.extend_from_slice(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(speaker);
        }
        if self.bytes.len() > 2 * TRANSCRIPT_BYTES {
            self.bytes.drain(..self.bytes.len() - TRANSCRIPT_BYTES);
            self.is_cut = true;
        }
    }

    fn text(&self) -> String {
        format!("{}{}", if self.is_cut { "..." } else { "" }, crate::text::printable(&self.bytes))
    }
}
