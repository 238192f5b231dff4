//! The process that runs one program after another for the harness.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::channel::{receive, send};
#[cfg(target_os = "linux")]
use super::contain;
use super::job::{Bounds, Containment, Job, Means, Reply, Request, Usage};
use super::supervise::Supervisor;
use super::tree::Tree;
use super::ulimit;
use crate::blob::{NO_ROOM, has_less_room};
use crate::sys::SingleThreaded;

/// The first argument that makes this binary a warden.
pub const ARGUMENT: &str = "__warden";

/// What a program sees of the user's environment.
const PASSED_ENV: &[&str] = &[
    "PATH",
    "HOME",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "PYTHONPATH",
    "PYTHONHOME",
    "NODE_PATH",
    "JAVA_HOME",
];

struct Warden {
    process: SingleThreaded,
    means: Means,
    harness: UnixStream,
    child_signals: UnixStream,
    containment: Containment,
}

/// Serves the harness, which is on standard input, until it goes away.
pub fn serve() -> Result<()> {
    let process = SingleThreaded::at_start();
    // These take descriptors 3 and 4, as `SingleThreaded::spawn` needs.
    let (child_signals, signal_sender) = UnixStream::pair()?;
    let harness = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // Whatever kills the harness's process group must leave the warden to clean up.
    rustix::process::setsid()?;
    let (Request::SetUp(means), _) = receive(&harness)? else { return Ok(()) };
    let mut warden =
        Warden { process, means, harness, child_signals, containment: Containment::default() };
    let served = warden.serve(signal_sender);
    if let Err(error) = &served {
        send(&warden.harness, &Reply::Failed(format!("{error:#}")), &[])?;
    }
    served
}

impl Warden {
    fn serve(&mut self, signal_sender: UnixStream) -> Result<()> {
        let scratch = tempfile::Builder::new()
            .prefix("dissent-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()
            .context("cannot make a scratch folder; free some space or set TMPDIR")?;
        #[cfg(target_os = "linux")]
        if self.means.linux {
            match contain::set_up(&self.process, self.means)? {
                Some(containment) => self.containment = containment,
                None => return Ok(()),
            }
        }
        self.child_signals.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(signal_hook::consts::SIGCHLD, signal_sender)?;
        send(&self.harness, &Reply::Ready(self.containment), &[])?;
        while let Ok((request, fds)) = receive(&self.harness) {
            if let Request::Run(job) = request {
                self.run(&job, fds, scratch.path())?;
            }
        }
        Ok(())
    }

    fn run(&self, job: &Job, mut fds: Vec<OwnedFd>, scratch: &Path) -> Result<()> {
        let provided = fds.split_off(2 + job.extra_fds);
        fill(scratch, job, provided)?;
        let extra = fds.split_off(2);
        let [stdin, stdout]: [OwnedFd; 2] = fds.try_into().ok().context("a job lacks its files")?;
        let stdout = File::from(stdout);
        // A second handle on a pipe would hide its end from the reader.
        let output_file = stdout.metadata()?.is_file().then(|| stdout.try_clone()).transpose()?;
        let (errors, stderr) = io::pipe()?;

        #[cfg(target_os = "linux")]
        let mut confinement =
            contain::Confinement::new(self.means, self.containment, job, scratch, &stdin)?;
        let bounds = job.bounds;
        let prepare = move || {
            rustix::process::setpgid(None, None)?;
            set_limits(bounds)?;
            #[cfg(target_os = "linux")]
            confinement.enter().map_err(io::Error::other)?;
            Ok(())
        };
        let mut command = command(job, scratch);
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        let pid = self.process.spawn(&mut command, extra, prepare);
        let pid = pid.with_context(|| format!("cannot start {}", job.argv[0].display()))?;
        drop(command);

        let tree = Tree::new(pid, self.means.linux, self.containment.namespaces);
        let supervisor = Supervisor {
            harness: &self.harness,
            child_signals: &self.child_signals,
            bounds,
            output_file,
        };
        let usage = supervisor.watch(tree, errors);
        let collected = job.collect.as_ref().and_then(|name| open_plain_file(&scratch.join(name)));
        let peeked = job.peek.iter().map(|name| beginning(&scratch.join(name))).collect();
        let output_is_on_disk = !self.means.linux || job.collect.is_some();
        let may_be_cut_short = output_is_on_disk && has_less_room(scratch, 1);
        empty(scratch).with_context(|| format!("cannot empty {}", scratch.display()))?;
        ensure!(!may_be_cut_short, NO_ROOM);
        let attached: Vec<_> = collected.iter().map(File::as_fd).collect();
        let usage = Usage { peeked, ..usage? };
        ulimit::check(&usage, bounds)?;
        Ok(send(&self.harness, &Reply::Done(usage), &attached)?)
    }
}

fn fill(scratch: &Path, job: &Job, provided: Vec<OwnedFd>) -> Result<()> {
    for (name, original) in &job.copies {
        let copy = scratch.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(scratch))
            .and_then(|()| io::copy(&mut File::open(original)?, &mut File::create(&copy)?))
            .with_context(|| format!("cannot copy {}", original.display()))?;
    }
    for (name, content) in job.provide.iter().zip(provided) {
        File::create(scratch.join(name))
            .and_then(|mut file| io::copy(&mut File::from(content), &mut file))
            .with_context(|| format!("cannot write {name} in {}", scratch.display()))?;
    }
    Ok(())
}

fn beginning(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    io::Read::read_to_end(&mut io::Read::take(open_plain_file(path)?, 256), &mut bytes).ok()?;
    Some(bytes)
}

fn command(job: &Job, scratch: &Path) -> Command {
    let mut command = Command::new(&job.argv[0]);
    command.args(&job.argv[1..]).current_dir(job.cwd.as_deref().map_or(scratch, Path::new));
    if !job.inherit_env {
        let passed = PASSED_ENV.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.env_clear().envs(passed);
    }
    // A verdict must not depend on the user's decimal separator or encoding.
    command.env("LC_ALL", "C.UTF-8").env("TMPDIR", scratch).envs(job.env.iter().cloned());
    command
}

fn set_limits(bounds: Bounds) -> io::Result<()> {
    for resource in ulimit::MEMORY {
        let most = getrlimit(resource).maximum;
        // Where this is refused, `ulimit::check` still knows of the limit.
        let _ = setrlimit(resource, Rlimit { current: most, maximum: most });
    }
    let limits = [
        (Resource::Core, Some(0)),
        (Resource::Stack, bounds.stack_bytes),
        // One byte more, so that the excess shows in the file's size.
        (Resource::Fsize, bounds.output_bytes.map(|bytes| bytes + 1)),
        (Resource::Cpu, bounds.cpu.map(|cpu| cpu.as_secs() + 2)),
    ];
    for (resource, wanted) in limits {
        let Some(wanted) = wanted else { continue };
        let most = getrlimit(resource).maximum;
        let current = Some(most.map_or(wanted, |most| most.min(wanted)));
        // Programs raise their own stack limit, and fail if they cannot; memory is watched anyway.
        let maximum = if resource == Resource::Stack { most } else { current };
        setrlimit(resource, Rlimit { current, maximum })?;
    }
    Ok(())
}

/// Refuses a link, which could lead to the answer, and a pipe, which would never end.
fn open_plain_file(path: &Path) -> Option<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
    file.metadata().ok()?.is_file().then_some(file)
}

fn empty(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path()).or_else(|_| {
                // It was made without permission to list or change it.
                fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
                empty(&entry.path())?;
                fs::remove_dir(entry.path())
            })?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
