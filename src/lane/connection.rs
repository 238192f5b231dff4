//! One running lane server.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::PollFlags;

use super::protocol::{RecordHeader, RunStatus, write_request};
use super::{Cutoff, Rungs, Trouble};
use crate::blob::{self, Blob};
use crate::exec::{Executor, Job, PATIENCE, Running, readable, ready};

/// Added to each wait for a busy machine, and to the first for a runtime to start on one.
const SLACK: Duration = Duration::from_millis(300);
const START_UP: Duration = Duration::from_secs(3);
/// The room that each read of replies is given.
const PIECE: usize = 64 << 10;

/// Why a server gave no more outputs.
#[derive(Clone, Copy, PartialEq)]
pub enum RequestEnd {
    Finished,
    /// On the next input; or, if it is lost, on one whose record it had not yet sent.
    Trouble(Trouble),
    Unsupported,
    /// The program needs the next server of this kind, which is otherwise passed over.
    WantsNext,
    CutOff,
}

pub struct Connection<'a> {
    executor: &'a Executor,
    ladder: Arc<Rungs>,
    _running: Running<'a>,
    requests: PipeWriter,
    replies: PipeReader,
    request: Vec<u8>,
    /// Its first `filled` bytes are the records that have not been passed on.
    received: Vec<u8>,
    filled: usize,
    /// How much longer than a run the server may now stay silent.
    grace: Duration,
}

impl<'a> Connection<'a> {
    pub fn start(executor: &'a Executor, ladder: &Arc<Rungs>, job: Job) -> Result<Self> {
        let (stdin, stdout) =
            (executor.file_with(&Blob::default())?, executor.file_with(&Blob::default())?);
        let ((their_requests, requests), (replies, their_replies)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&requests, true)?;
        let fds = [stdin.as_fd(), stdout.as_fd(), their_requests.as_fd(), their_replies.as_fd()];
        Ok(Self {
            executor,
            ladder: Arc::clone(ladder),
            _running: executor.start(job, &fds, &[])?,
            requests,
            replies,
            request: Vec::new(),
            received: Vec::new(),
            filled: 0,
            grace: START_UP,
        })
    }

    /// Waits until the server has read an empty request, which it does once it has started. What
    /// goes wrong meanwhile is left for the first [`run`](Self::run) to find.
    pub fn await_start(&mut self) -> Result<()> {
        self.request.clear();
        write_request(&[], &mut self.request);
        if self.requests.write_all(&self.request).is_err() {
            return Ok(());
        }
        let start = Instant::now();
        while rustix::io::ioctl_fionread(&self.requests)? > 0
            && start.elapsed() < self.ladder.time_margin + self.grace
        {
            self.executor.cancel.check()?;
            if readable(&self.replies, Duration::from_millis(1))? {
                let is_loading = self.receive()?
                    && RecordHeader::split_from(&self.received[..self.filled])
                        .is_some_and(|(record, _)| matches!(record.status(), RunStatus::Loading));
                if !is_loading || self.pass_on(&mut 1, &mut |_| ()).is_some() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Passes on the output for each of `inputs` in turn, until something stops the server.
    pub fn run(
        &mut self,
        inputs: &[&[u8]],
        cutoff: Cutoff,
        mut output: impl FnMut(&[u8]),
    ) -> Result<RequestEnd> {
        const LOST: RequestEnd = RequestEnd::Trouble(Trouble::Lost);
        self.request.clear();
        write_request(inputs, &mut self.request);
        let (mut sent, mut waiting, mut heard) = (0, inputs.len(), Instant::now());
        while waiting > 0 {
            self.executor.cancel.check()?;
            if (cutoff.is_void)() {
                return Ok(RequestEnd::CutOff);
            }
            if !self.send_and_wait(&mut sent)? {
                if heard.elapsed() > self.ladder.time_margin + self.grace {
                    return Ok(LOST);
                }
                continue;
            }
            let is_alive = self.receive()?;
            heard = Instant::now();
            if let Some(end) = self.pass_on(&mut waiting, &mut output) {
                self.filled = 0;
                // A server that can go on reads the rest of the request, to drop it.
                while end.keeps_server() && sent < self.request.len() {
                    if self.send_and_wait(&mut sent)? || heard.elapsed() > START_UP {
                        return Ok(LOST);
                    }
                }
                return Ok(end);
            }
            if !is_alive {
                return Ok(LOST);
            }
            if waiting > 0 && cutoff.is_reached() {
                return Ok(RequestEnd::CutOff);
            }
        }
        Ok(RequestEnd::Finished)
    }

    /// Sends more of the request, if any is left, and says whether there are replies to read.
    fn send_and_wait(&mut self, sent: &mut usize) -> Result<bool> {
        while *sent < self.request.len() {
            match self.requests.write(&self.request[*sent..]) {
                Ok(count) => *sent += count,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    let fds = [self.requests.as_fd(), self.replies.as_fd()];
                    return Ok(ready(fds, PollFlags::IN | PollFlags::OUT, PATIENCE)?[1]);
                }
                // A server that gave up before reading has still left its reason.
                Err(_) => *sent = self.request.len(),
            }
            if *sent == self.request.len() {
                return Ok(false);
            }
        }
        Ok(readable(&self.replies, PATIENCE)?)
    }

    /// False once the server is gone.
    fn receive(&mut self) -> Result<bool> {
        if self.received.len() < self.filled + PIECE {
            self.received.resize(self.filled + PIECE, 0);
        }
        let count = self.replies.read(&mut self.received[self.filled..])?;
        self.filled += count;
        Ok(count > 0)
    }

    /// Passes on the whole records that have come, up to one that ends the request.
    fn pass_on(
        &mut self,
        waiting: &mut usize,
        output: &mut impl FnMut(&[u8]),
    ) -> Option<RequestEnd> {
        let ladder = &self.ladder;
        let mut rest = &self.received[..self.filled];
        while let Some((record, body)) = RecordHeader::split_from(rest).filter(|_| *waiting > 0) {
            if record.length as u64 > blob::SMALL {
                return Some(RequestEnd::Trouble(Trouble::Lost));
            }
            let Some((text, after)) = body.split_at_checked(record.length) else { break };
            (rest, self.grace) = (after, SLACK);
            if record.used_chance() && !ladder.uses_chance.load(Relaxed) {
                ladder.uses_chance.store(true, Relaxed);
            }
            let is_near_limit =
                record.time > ladder.time_margin || record.peak_kib > ladder.memory_margin_kib;
            let trouble = match record.status() {
                RunStatus::Loading => {
                    self.grace = START_UP + record.time;
                    continue;
                }
                RunStatus::Unsupported => return Some(RequestEnd::Unsupported),
                RunStatus::WantsNext => return Some(RequestEnd::WantsNext),
                _ if ladder.is_for_tool && !record.ran_as_tool() => {
                    return Some(RequestEnd::Unsupported);
                }
                RunStatus::Failed(ending) => Trouble::Failed(ending),
                RunStatus::Unsure => Trouble::Unsure,
                RunStatus::Clean if is_near_limit => Trouble::NearLimit,
                RunStatus::Clean => {
                    output(text);
                    *waiting -= 1;
                    continue;
                }
            };
            return Some(RequestEnd::Trouble(trouble));
        }
        let used = self.filled - rest.len();
        self.received.copy_within(used..self.filled, 0);
        self.filled -= used;
        None
    }
}

impl RequestEnd {
    /// Whether the server is ready for another request.
    pub fn keeps_server(self) -> bool {
        matches!(self, Self::Finished | Self::Trouble(Trouble::Failed(_) | Trouble::Unsure))
    }
}
