//! One running lane server, and the messages that it speaks.
//!
//! All numbers are little-endian `u32`. A request, on the server's descriptor 3, is `count, bytes`
//! and then `length, text` for each input. Descriptor 4 gives one record for each input: `status,
//! microseconds, peak KiB, length, output`. After a record that is not clean, the server drops the
//! rest of the request.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::PollFlags;

use crate::blob::Blob;
use crate::exec::{Executor, Job, PATIENCE, Running, readable, ready};

const HEADER: usize = 16;
/// Added to each wait for a busy machine, and to the first for a runtime to start on one.
const SLACK: Duration = Duration::from_millis(300);
const START_UP: Duration = Duration::from_secs(2);

/// A run that takes more than this is left for a fresh process to judge.
#[derive(Clone, Copy)]
pub struct Comfort {
    pub time: Duration,
    pub memory_kib: u64,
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

/// Why a server gave no more outputs.
#[derive(Clone, Copy, PartialEq)]
pub enum Halt {
    Finished,
    /// The next input did not end cleanly. The server can go on.
    Doubt,
    /// The next input came near a limit.
    Strained,
    /// The server died or hung, on the next input or on one whose record it had not yet sent.
    Lost,
    Unsupported,
    Abandoned,
}

pub struct Session<'a> {
    executor: &'a Executor,
    _running: Running<'a>,
    requests: PipeWriter,
    replies: PipeReader,
    buffer: Vec<u8>,
    has_replied: bool,
}

impl<'a> Session<'a> {
    pub fn start(executor: &'a Executor, job: Job) -> Result<Self> {
        let (stdin, stdout) =
            (executor.file_with(&Blob::default())?, executor.file_with(&Blob::default())?);
        let ((their_requests, requests), (replies, their_replies)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&requests, true)?;
        let fds = [stdin.as_fd(), stdout.as_fd(), their_requests.as_fd(), their_replies.as_fd()];
        let running = executor.start(job, &fds, &[])?;
        Ok(Self {
            executor,
            _running: running,
            requests,
            replies,
            buffer: Vec::new(),
            has_replied: false,
        })
    }

    /// Passes on the output for each of `inputs` in turn, until something halts the server.
    pub fn run(
        &mut self,
        inputs: &[&[u8]],
        comfort: Comfort,
        cutoff: Cutoff,
        mut output: impl FnMut(&[u8]),
    ) -> Result<Halt> {
        let patience = comfort.time + if self.has_replied { SLACK } else { START_UP };
        // A server that gave up before reading has still left its reason.
        self.send(inputs, patience)?;
        self.buffer.clear();
        let (mut waiting, mut heard) = (inputs.len(), Instant::now());
        while waiting > 0 {
            self.executor.cancel.check()?;
            if (cutoff.is_void)() {
                return Ok(Halt::Abandoned);
            }
            if !readable(&self.replies, PATIENCE)? {
                if heard.elapsed() > patience {
                    return Ok(Halt::Lost);
                }
                continue;
            }
            let mut piece = [0; 1 << 14];
            match self.replies.read(&mut piece)? {
                0 => return Ok(Halt::Lost),
                count => self.buffer.extend_from_slice(&piece[..count]),
            }
            (heard, self.has_replied) = (Instant::now(), true);
            let mut rest = &self.buffer[..];
            while let Some((header, body)) =
                rest.split_first_chunk::<HEADER>().filter(|_| waiting > 0)
            {
                let [status, micros, peak_kib, length] =
                    std::array::from_fn(|i| u64::from(u32::from_le_bytes(header.as_chunks().0[i])));
                if length > crate::blob::SMALL {
                    return Ok(Halt::Lost);
                }
                let Some((text, after)) = body.split_at_checked(length as usize) else { break };
                match status {
                    0 if Duration::from_micros(micros) > comfort.time
                        || peak_kib > comfort.memory_kib =>
                    {
                        return Ok(Halt::Strained);
                    }
                    0 => output(text),
                    1 => return Ok(Halt::Doubt),
                    _ => return Ok(Halt::Unsupported),
                }
                (rest, waiting) = (after, waiting - 1);
            }
            let used = self.buffer.len() - rest.len();
            self.buffer.drain(..used);
            if waiting > 0 && cutoff.is_reached() {
                return Ok(Halt::Abandoned);
            }
        }
        Ok(Halt::Finished)
    }

    fn send(&mut self, inputs: &[&[u8]], patience: Duration) -> Result<()> {
        let bytes: usize = inputs.iter().map(|input| 4 + input.len()).sum();
        self.buffer.clear();
        self.buffer
            .extend([inputs.len() as u32, bytes as u32].map(u32::to_le_bytes).as_flattened());
        for input in inputs {
            self.buffer.extend_from_slice(&(input.len() as u32).to_le_bytes());
            self.buffer.extend_from_slice(input);
        }
        let (mut unsent, start) = (&self.buffer[..], Instant::now());
        while !unsent.is_empty() && start.elapsed() < patience {
            self.executor.cancel.check()?;
            match self.requests.write(unsent) {
                Ok(count) => unsent = &unsent[count..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    ready([self.requests.as_fd()], PollFlags::OUT, PATIENCE)?;
                }
                Err(_) => break,
            }
        }
        Ok(())
    }
}
