//! Watches one running program, and stops it at its bounds.

use std::fs::File;
use std::io::{PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::PollFlags;

use super::channel::{readable, ready, receive, send};
use super::job::{Bounds, Ending, Excess, Reply, Request, Usage};
use super::tree::{MAX_TASKS, Sample, Tree};

/// Past the wall bound, a program that used under a fiftieth of a core in this long is asleep,
/// unless it is only waiting for a core.
const SLEEP_WINDOW: Duration = Duration::from_millis(500);
/// How many times the wall bound a program that keeps computing can get.
const WALL_STRETCH: u32 = 20;
/// Bytes kept from each end of standard error.
const STDERR_KEPT: usize = 8 << 10;

pub struct Supervisor<'a> {
    pub harness: &'a UnixStream,
    pub child_signals: &'a UnixStream,
    pub bounds: Bounds,
    pub output_file: Option<File>,
}

impl Supervisor<'_> {
    /// Returns when the program has ended and none of its descendants is left.
    pub fn watch(&self, mut tree: Tree, errors: PipeReader) -> Result<Usage> {
        let mut stderr = Stderr { pipe: errors, open: true, kept: Vec::new(), dropped: 0 };
        let ending = self.wait(&mut tree, &mut stderr);
        tree.kill_all()?;
        // Without Linux's help a descendant can escape and keep writing, so this is bounded.
        for _ in 0..64 {
            if !stderr.open || !readable(&stderr.pipe, Duration::ZERO)? {
                break;
            }
            stderr.drain();
        }
        Ok(Usage {
            ending: ending?,
            cpu: tree.cpu,
            peak_kib: tree.peak_kib,
            stderr_length: (stderr.kept.len() + stderr.dropped) as u64,
            stderr: stderr.finish(),
            peeked: Vec::new(),
        })
    }

    fn wait(&self, tree: &mut Tree, stderr: &mut Stderr) -> Result<Ending> {
        let start = Instant::now();
        // Each sample slows the program down. A roomy memory bound can take a larger overshoot, and
        // a job with no time bound is a lane, whose figures decide nothing.
        let room = self.bounds.memory_kib.map_or(1, |kib| (kib >> 19).clamp(1, 12) as u32);
        let interval =
            tree.sample_interval() * room.max(if self.bounds.cpu.is_some() { 1 } else { 5 });
        let mut next_sample = start + interval;
        let mut last_active = (start, Duration::ZERO);
        loop {
            let errors = if stderr.open { stderr.pipe.as_fd() } else { self.child_signals.as_fd() };
            let fds = [self.child_signals.as_fd(), errors, self.harness.as_fd()];
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [child_ended, has_errors, asked] = ready(fds, PollFlags::IN, timeout)?;
            if has_errors && stderr.open {
                stderr.drain();
            }
            if child_ended {
                let _ = { self.child_signals }.read(&mut [0; 256]);
                if let Some(status) = tree.reap()? {
                    let signalled = || Ending::Signalled(status.signal().unwrap_or_default());
                    return Ok(status.code().map_or_else(signalled, Ending::Exited));
                }
            }
            if asked {
                match receive(self.harness)?.0 {
                    Request::AskIdle => send(self.harness, &Reply::Idle(tree.sample().idle), &[])?,
                    _ => return Ok(Ending::Stopped(Excess::Asked)),
                }
            }
            let now = Instant::now();
            if now >= next_sample {
                let sample = tree.sample();
                if sample.cpu.saturating_sub(last_active.1) * 50 > now - last_active.0 {
                    last_active = (now, sample.cpu);
                }
                let asleep = now - last_active.0 > SLEEP_WINDOW;
                if asleep {
                    // Only recent use counts, however long it slept before.
                    last_active = (now - SLEEP_WINDOW, sample.cpu);
                }
                if let Some(excess) = self.excess(&sample, now - start, asleep && sample.idle) {
                    return Ok(Ending::Stopped(excess));
                }
                next_sample = Instant::now() + interval;
            }
        }
    }

    fn excess(&self, sample: &Sample, elapsed: Duration, asleep: bool) -> Option<Excess> {
        let Bounds { cpu, wall, memory_kib, output_bytes, .. } = self.bounds;
        let written = self
            .output_file
            .as_ref()
            .and_then(|file| file.metadata().ok())
            .map_or(0, |file| file.len());
        let stretch = if asleep { 1 } else { WALL_STRETCH };
        [
            (sample.tasks > MAX_TASKS, Excess::Processes),
            (memory_kib.is_some_and(|most| sample.memory_kib > most), Excess::Memory),
            (output_bytes.is_some_and(|most| written > most), Excess::Output),
            (cpu.is_some_and(|most| sample.cpu > most), Excess::Cpu),
            (wall.is_some_and(|most| elapsed > most * stretch), Excess::Wall),
        ]
        .into_iter()
        .find_map(|(exceeded, excess)| exceeded.then_some(excess))
    }
}

struct Stderr {
    pipe: PipeReader,
    open: bool,
    kept: Vec<u8>,
    dropped: usize,
}

impl Stderr {
    fn drain(&mut self) {
        let mut buffer = [0; 1 << 14];
        match self.pipe.read(&mut buffer) {
            Ok(0) => self.open = false,
            Ok(count) => self.kept.extend_from_slice(&buffer[..count]),
            Err(_) => {}
        }
        if self.kept.len() > 2 * STDERR_KEPT {
            self.dropped += self.kept.drain(STDERR_KEPT..self.kept.len() - STDERR_KEPT).len();
        }
    }

    fn finish(mut self) -> Vec<u8> {
        if self.dropped > 0 {
            let gap = format!("\n[{} bytes left out]\n", self.dropped);
            self.kept.splice(STDERR_KEPT..STDERR_KEPT, gap.into_bytes());
        }
        self.kept
    }
}
