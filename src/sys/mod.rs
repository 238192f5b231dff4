//! Operating-system calls that need `unsafe`; no other module has any.
#![allow(unsafe_code)]

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// A child that has ended, with what it and the children it waited for used.
pub struct Reaped {
    pub pid: u32,
    pub status: ExitStatus,
    pub cpu: Duration,
    pub peak_kib: u64,
}

pub enum Children {
    Ended(Reaped),
    Running,
    None,
}

/// Collects one ended child without waiting. Only `wait4` gives usage for each child.
pub fn reap() -> io::Result<Children> {
    let mut status = 0;
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: both pointers are valid for writes, and all zeros is a valid `rusage`.
    let (pid, usage) = unsafe {
        (libc::wait4(-1, &mut status, libc::WNOHANG, usage.as_mut_ptr()), usage.assume_init())
    };
    if pid < 0 {
        let error = io::Error::last_os_error();
        return if error.raw_os_error() == Some(libc::ECHILD) {
            Ok(Children::None)
        } else {
            Err(error)
        };
    }
    if pid == 0 {
        return Ok(Children::Running);
    }
    let span = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let units_per_kib = if cfg!(target_os = "macos") { 1024 } else { 1 };
    Ok(Children::Ended(Reaped {
        pid: pid as u32,
        status: ExitStatus::from_raw(status),
        cpu: span(usage.ru_utime) + span(usage.ru_stime),
        peak_kib: usage.ru_maxrss as u64 / units_per_kib,
    }))
}

/// Whether this process ignores `signal`.
pub fn is_ignored(signal: i32) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action the call only fills in `action`, for which all zeros is valid.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Proof that this process has one thread, so that a forked copy of it may run any code.
pub struct SingleThreaded(());

impl SingleThreaded {
    /// For the warden, first thing in its process: it never starts a thread. Closes every
    /// descriptor above 2, so that none inherited from the user's shell reaches a solution.
    pub fn at_start() -> Self {
        let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
        let open: Vec<RawFd> =
            listed.filter_map(|fd| fd.file_name().to_str()?.parse().ok()).collect();
        for fd in open.into_iter().filter(|fd| *fd > 2) {
            // SAFETY: nothing in this process owns a descriptor yet.
            unsafe { libc::close(fd) };
        }
        Self(())
    }

    /// Starts `command` with `extra` as descriptors 3, 4 and so on, after `prepare` has run in
    /// the child. Those numbers must be taken in this process, by something else than `extra`.
    pub fn spawn(
        &self,
        command: &mut Command,
        extra: Vec<OwnedFd>,
        mut prepare: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<u32> {
        let in_child = move || {
            prepare()?;
            for (number, fd) in (3..).zip(&extra) {
                // SAFETY: the child is about to exec and uses none of the replaced descriptors.
                if unsafe { libc::dup2(fd.as_raw_fd(), number) } < 0 {
                    return Err(io::Error::last_os_error());
                }
            }
            Ok(())
        };
        // SAFETY: with one thread, no lock can be held across the fork.
        unsafe { command.pre_exec(in_child) }.spawn().map(|child| child.id())
    }

    #[cfg(target_os = "linux")]
    pub fn unshare(&self, namespaces: rustix::thread::UnshareFlags) -> io::Result<()> {
        // SAFETY: unsharing is a hazard only to other threads, and there are none.
        Ok(unsafe { rustix::thread::unshare_unsafe(namespaces) }?)
    }

    /// Returns the child's id in the parent, and `None` in the child.
    #[cfg(target_os = "linux")]
    pub fn fork(&self) -> io::Result<Option<rustix::process::Pid>> {
        // SAFETY: with one thread, no lock can be held across the fork.
        match unsafe { libc::fork() } {
            ..0 => Err(io::Error::last_os_error()),
            pid => Ok(rustix::process::Pid::from_raw(pid)),
        }
    }
}

/// The kernel's Landlock version; 0 where it has none.
#[cfg(target_os = "linux")]
pub fn landlock_version() -> u32 {
    const ASK_VERSION: libc::c_uint = 1;
    let (none, empty) = (std::ptr::null::<u8>(), 0_usize);
    // SAFETY: with this flag the call reads and writes no memory.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, none, empty, ASK_VERSION) };
    version.max(0) as u32
}
