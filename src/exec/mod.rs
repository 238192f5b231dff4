//! Runs programs under limits, contained, and captures what they print.
//!
//! ```text
//! harness --socket-- warden -- program -- its descendants
//!    |                  `-- stderr: a pipe that the warden drains
//!    `-- stdin, stdout: files in memory, so that no pipe can fill
//! ```
//!
//! A warden is this binary again, started once and reused, with one program at a time. It is a
//! process of its own so that a program's memory figure does not inherit the harness's, and so
//! that something is left to kill the program and remove its files if the harness is killed.

mod access;
mod cancel;
mod channel;
#[cfg(target_os = "linux")]
mod contain;
mod job;
mod supervise;
mod tree;
mod ulimit;
pub mod warden;

use std::fs::File;
use std::io::{self, Seek};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub use access::readable_paths;
pub use cancel::{Cancel, Cancelled, INTERRUPTED_EXIT, catch_interrupts, interrupted};
pub use channel::{readable, ready};
pub use job::{Bounds, Containment, Ending, Excess, Job, Usage, Workload};
use job::{Means, Reply, Request};

use crate::blob::{self, Blob, NO_ROOM};

/// How long a wait goes without a look at the cancel token.
pub const PATIENCE: Duration = Duration::from_millis(50);

/// `DISSENT_DISABLE` names means and lanes to do without, so that each fallback can be tested.
pub fn allowed(means: &str) -> bool {
    !std::env::var("DISSENT_DISABLE").unwrap_or_default().split(',').any(|name| name == means)
}

/// A pool of wardens.
pub struct Executor {
    means: Means,
    idle: Mutex<Vec<WardenHandle>>,
    pub cancel: Cancel,
}

pub struct Outcome {
    pub usage: Usage,
    pub stdout: Blob,
    pub collected: Option<Blob>,
}

impl Executor {
    pub fn new(workload: Workload, contained: bool, cancel: Cancel) -> Self {
        allow_many_open_files();
        let linux = cfg!(target_os = "linux") && allowed("linux");
        let uses = |means| contained && linux && allowed(means);
        let means = Means {
            linux,
            namespaces: uses("namespaces") && workload == Workload::Programs,
            landlock: uses("landlock"),
            seccomp: uses("seccomp") && workload != Workload::BuildTools,
            workload,
        };
        Self { means, idle: Mutex::default(), cancel }
    }

    pub fn is_linux(&self) -> bool {
        self.means.linux
    }

    pub fn containment(&self) -> Result<Containment> {
        let warden = self.take_warden()?;
        let containment = warden.containment;
        self.idle.lock().expect("no panic holds this lock").push(warden);
        Ok(containment)
    }

    /// Runs `job` to its end. `provided` holds the contents of the files that it names.
    pub fn run(&self, job: Job, stdin: &Blob, provided: &[&Blob]) -> Result<Outcome> {
        let (stdin, stdout) = (self.file_with(stdin)?, self.file_with(&Blob::default())?);
        let mut running = self.start(job, &[stdin.as_fd(), stdout.as_fd()], provided)?;
        let (usage, collected) = running.wait()?;
        Ok(Outcome { usage, stdout: Blob::from_file(stdout)?, collected })
    }

    /// Starts `job` on `fds`: its standard input and output, and any more as 3, 4 and so on.
    pub fn start(
        &self,
        mut job: Job,
        fds: &[BorrowedFd],
        provided: &[&Blob],
    ) -> Result<Running<'_>> {
        self.cancel.check()?;
        job.extra_fds = fds.len() - 2;
        let files = provided.iter().map(|blob| self.file_with(blob)).collect::<Result<Vec<_>>>()?;
        let fds: Vec<_> = fds.iter().copied().chain(files.iter().map(File::as_fd)).collect();
        let warden = self.take_warden()?;
        channel::send(&warden.socket, &Request::Run(job.into()), &fds).context(LOST)?;
        Ok(Running { executor: self, warden: Some(warden), ended: None })
    }

    /// A private, nameless copy of `content`. Small ones stay in memory, so that a full disk
    /// cannot cut an output short.
    pub fn file_with(&self, content: &Blob) -> Result<File> {
        let fill = || -> io::Result<File> {
            let mut file = nameless_file(self.means.linux && content.len() <= 16 * blob::SMALL)?;
            if content.len() > 0 {
                io::copy(&mut content.reader(), &mut file)?;
                file.rewind()?;
            }
            Ok(file)
        };
        fill().context(NO_ROOM)
    }

    fn take_warden(&self) -> Result<WardenHandle> {
        let idle = self.idle.lock().expect("no panic holds this lock").pop();
        idle.map_or_else(
            // Some systems let a namespace be made and then refuse to set it up.
            || {
                WardenHandle::start(self.means)
                    .or_else(|_| WardenHandle::start(Means { namespaces: false, ..self.means }))
            },
            Ok,
        )
    }
}

/// Each worker holds a few descriptors for each variant, which outgrows the usual soft limit.
fn allow_many_open_files() {
    let Rlimit { current: Some(current), maximum } = getrlimit(Resource::Nofile) else { return };
    // macOS refuses the first of these, whatever its hard limit says.
    for wanted in [1 << 16, 10_240].map(|wanted| maximum.map_or(wanted, |most| most.min(wanted))) {
        let raised = Rlimit { current: Some(wanted), maximum };
        if wanted <= current || setrlimit(Resource::Nofile, raised).is_ok() {
            return;
        }
    }
}

#[cfg(target_os = "linux")]
fn nameless_file(in_memory: bool) -> io::Result<File> {
    use rustix::fs::{MemfdFlags, memfd_create};
    if in_memory {
        Ok(memfd_create("dissent", MemfdFlags::CLOEXEC)?.into())
    } else {
        tempfile::tempfile()
    }
}

#[cfg(not(target_os = "linux"))]
fn nameless_file(_in_memory: bool) -> io::Result<File> {
    tempfile::tempfile()
}

const LOST: &str = "lost the process that supervises solutions";

struct WardenHandle {
    process: Child,
    socket: UnixStream,
    containment: Containment,
}

impl WardenHandle {
    fn start(means: Means) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        // This name holds even when the binary is replaced while it runs.
        let program = if means.linux { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let process = Command::new(program)
            .arg0("dissent")
            .arg(warden::ARGUMENT)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start the process that supervises solutions")?;
        let mut warden = Self { process, socket, containment: Containment::default() };
        channel::send(&warden.socket, &Request::SetUp(means), &[]).context(LOST)?;
        if let (Reply::Ready(containment), _) = warden.reply()? {
            warden.containment = containment;
        }
        Ok(warden)
    }

    fn reply(&self) -> Result<(Reply, Vec<OwnedFd>)> {
        match channel::receive(&self.socket).context(LOST)? {
            (Reply::Failed(reason), _) => bail!(reason),
            reply => Ok(reply),
        }
    }
}

impl Drop for WardenHandle {
    /// When this returns, its program, every descendant and its scratch folder are gone.
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// A job in progress. Dropping it kills the job.
pub struct Running<'a> {
    executor: &'a Executor,
    /// Given back to the pool when the job ends.
    warden: Option<WardenHandle>,
    ended: Option<(Usage, Option<Blob>)>,
}

impl Running<'_> {
    /// What the job used, and the file that it was asked to leave.
    pub fn wait(&mut self) -> Result<(Usage, Option<Blob>)> {
        loop {
            if let Some(ended) = self.ended.take() {
                return Ok(ended);
            }
            self.has_ended(PATIENCE)?;
        }
    }

    pub fn has_ended(&mut self, timeout: Duration) -> Result<bool> {
        self.executor.cancel.check()?;
        if let Some(warden) = &self.warden
            && readable(&warden.socket, timeout)?
        {
            self.take_reply()?;
        }
        Ok(self.warden.is_none())
    }

    /// Whether every thread of the job is waiting for something.
    pub fn is_idle(&mut self) -> Result<bool> {
        Ok(self.ask(&Request::AskIdle)? && matches!(self.take_reply()?, Some(true)))
    }

    pub fn stop(&mut self) -> Result<()> {
        self.ask(&Request::Stop).map(drop)
    }

    fn ask(&self, request: &Request) -> Result<bool> {
        let Some(warden) = &self.warden else { return Ok(false) };
        channel::send(&warden.socket, request, &[]).context(LOST)?;
        Ok(true)
    }

    fn take_reply(&mut self) -> Result<Option<bool>> {
        match self.warden.as_ref().context(LOST)?.reply()? {
            (Reply::Idle(idle), _) => Ok(Some(idle)),
            (Reply::Done(usage), mut fds) => {
                let collected = fds.pop().map(|fd| Blob::from_file(fd.into())).transpose()?;
                self.ended = Some((usage, collected));
                self.executor
                    .idle
                    .lock()
                    .expect("no panic holds this lock")
                    .extend(self.warden.take());
                Ok(None)
            }
            _ => bail!(LOST),
        }
    }
}
