//! Containment on Linux, without root: namespaces, seccomp and Landlock.

use std::collections::BTreeMap;
use std::fs;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use anyhow::Result;
use landlock::{
    ABI, Access, AccessFs, PathBeneath, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, Signal, WaitOptions};
use rustix::thread::{CapabilitySet, CapabilitySets, UnshareFlags};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::job::{Containment, Job, Means, Workload};
use super::tree::MAX_TASKS;
use crate::sys::{self, SingleThreaded};

/// Calls that fail with `EPERM`, by what they would reach.
const REFUSED: &[&[libc::c_long]] = &[
    // The network; io_uring can open sockets too.
    &[libc::SYS_socket, libc::SYS_io_uring_setup],
    // Other processes.
    &[
        libc::SYS_ptrace,
        libc::SYS_process_vm_readv,
        libc::SYS_process_vm_writev,
        libc::SYS_pidfd_open,
    ],
    // The kernel's keys, namespaces and mounts.
    &[libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl],
    &[libc::SYS_unshare, libc::SYS_setns, libc::SYS_mount, libc::SYS_bpf],
];

/// Those that only a compiler may make.
const COMPILERS_ONLY: &[&[libc::c_long]] = &[
    // Changes to files that Landlock does not cover; 452, 463 and 466 are the newer `*at` forms.
    &[
        libc::SYS_fchmod,
        libc::SYS_fchmodat,
        libc::SYS_fchown,
        libc::SYS_fchownat,
        libc::SYS_utimensat,
    ],
    &[
        libc::SYS_setxattr,
        libc::SYS_lsetxattr,
        libc::SYS_fsetxattr,
        libc::SYS_truncate,
        452,
        463,
        466,
    ],
    &[
        libc::SYS_removexattr,
        libc::SYS_lremovexattr,
        libc::SYS_fremovexattr,
        libc::SYS_open_by_handle_at,
    ],
    #[cfg(target_arch = "x86_64")]
    &[
        libc::SYS_chmod,
        libc::SYS_chown,
        libc::SYS_lchown,
        libc::SYS_utime,
        libc::SYS_utimes,
        libc::SYS_futimesat,
    ],
    // Memory that no process is charged for, or that outlives the run.
    &[
        libc::SYS_memfd_create,
        libc::SYS_shmget,
        libc::SYS_msgget,
        libc::SYS_semget,
        libc::SYS_mq_open,
    ],
];

/// The first Landlock version that can keep signals inside.
const SIGNAL_SCOPE: u32 = 6;

/// Prepares the warden's own process; what is set here, every program inherits.
///
/// Entering a PID namespace takes a fork. The outer process returns `None` once the inner has ended.
pub fn set_up(process: &SingleThreaded, means: Means) -> Result<Option<Containment>> {
    let namespaces = means.namespaces && enter_namespaces(process)?;
    if namespaces {
        if let Some(inner) = process.fork()? {
            rustix::io::retry_on_intr(|| {
                rustix::process::waitpid(Some(inner), WaitOptions::empty())
            })?;
            return Ok(None);
        }
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        bound_forking();
    }
    let orphans = rustix::process::set_child_subreaper(Some(rustix::process::getpid())).is_ok();
    let landlock = if means.landlock { sys::landlock_version() } else { 0 };
    let seccomp = means.seccomp && refuse_for_all(means).is_ok();
    Ok(Some(Containment {
        files: landlock > 0,
        network: seccomp || namespaces,
        signals: namespaces || seccomp || landlock >= SIGNAL_SCOPE,
        descendants: namespaces || (orphans && Path::new("/proc/thread-self/children").exists()),
        namespaces,
    }))
}

fn enter_namespaces(process: &SingleThreaded) -> Result<bool> {
    let wanted = UnshareFlags::NEWPID | UnshareFlags::NEWNET | UnshareFlags::NEWIPC;
    if process.unshare(wanted).is_ok() {
        return Ok(true);
    }
    let (user, group) = (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
    if process.unshare(wanted | UnshareFlags::NEWUSER).is_err() {
        return Ok(false);
    }
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    Ok(true)
}

/// Makes forks fail a little before the supervisor would stop the run. Once process ids have
/// wrapped round, the kernel leaves out the first 300, so a run can count on that many fewer.
fn bound_forking() {
    let most = MAX_TASKS as u64 - 50;
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let version: Vec<u32> =
        release.split(['.', '-']).map_while(|part| part.parse().ok()).take(2).collect();
    // Before these versions, each of the two settings would reach beyond this namespace.
    if rustix::process::geteuid().is_root() {
        if version >= vec![6, 14] {
            let _ = fs::write("/proc/sys/kernel/pid_max", most.to_string());
        }
    } else if version >= vec![5, 14] {
        let _ = rustix::process::setrlimit(
            Resource::Nproc,
            Rlimit { current: Some(most), maximum: Some(most) },
        );
    }
}

fn refuse_for_all(means: Means) -> Result<()> {
    const OWNER_READS: u64 = 0o400;
    let always =
        |calls: &'static [&[libc::c_long]]| calls.concat().into_iter().map(|it| (it, vec![]));
    if means.workload != Workload::Programs {
        return refuse(always(REFUSED));
    }
    let owner_reads = |argument, is_set| {
        vec![(argument, SeccompCmpOp::MaskedEq(OWNER_READS), if is_set { OWNER_READS } else { 0 })]
    };
    let in_part = [
        (libc::SYS_prlimit64, aimed_beyond(&[0])),
        // The warden has no `chmod` either, so it could not empty a folder that it cannot list.
        (libc::SYS_umask, owner_reads(0, true)),
        (libc::SYS_mkdirat, owner_reads(2, false)),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_mkdir, owner_reads(1, false)),
    ];
    refuse(always(REFUSED).chain(always(COMPILERS_ONLY)).chain(in_part))
}

/// An argument's place, and what it is compared with.
type ArgumentTest = (u8, SeccompCmpOp, u64);

fn aimed_beyond(processes: &[u64]) -> Vec<ArgumentTest> {
    processes.iter().map(|pid| (0, SeccompCmpOp::Ne, *pid)).collect()
}

/// Makes each call fail where all the conditions listed with it hold.
fn refuse(calls: impl IntoIterator<Item = (libc::c_long, Vec<ArgumentTest>)>) -> Result<()> {
    const X32: i64 = 0x4000_0000;
    let mut rules = BTreeMap::new();
    for (call, conditions) in calls {
        let compile = |(argument, comparison, value)| {
            SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)
        };
        let conditions = conditions.into_iter().map(compile).collect::<Result<Vec<_>, _>>()?;
        let rule = (!conditions.is_empty()).then(|| SeccompRule::new(conditions)).transpose()?;
        rules.insert(call, Vec::from_iter(rule));
        if cfg!(target_arch = "x86_64") {
            rules.insert(call | X32, vec![]);
        }
    }
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        refusal,
        std::env::consts::ARCH.try_into()?,
    )?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

/// What one program is confined by: made before the fork, and entered after it.
pub struct Confinement {
    ruleset: Option<RulesetCreated>,
    means: Means,
    /// Whether seccomp has to keep signals inside, for want of anything better.
    filter_signals: bool,
}

impl Confinement {
    pub fn new(
        means: Means,
        found: Containment,
        job: &Job,
        scratch: &Path,
        stdin: &OwnedFd,
    ) -> Result<Self> {
        let ruleset = found.files.then(|| ruleset(job, scratch, stdin)).transpose()?;
        let scoped = found.files && sys::landlock_version() >= SIGNAL_SCOPE;
        Ok(Self { ruleset, means, filter_signals: found.signals && !found.namespaces && !scoped })
    }

    pub fn enter(&mut self) -> Result<()> {
        if self.means.linux {
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        }
        if self.filter_signals {
            let own = u64::from(std::process::id());
            let aimed = [
                libc::SYS_kill,
                libc::SYS_tkill,
                libc::SYS_tgkill,
                libc::SYS_rt_sigqueueinfo,
                libc::SYS_rt_tgsigqueueinfo,
            ];
            refuse(
                aimed
                    .map(|call| (call, aimed_beyond(&[0, own])))
                    .into_iter()
                    .chain([(libc::SYS_pidfd_send_signal, vec![])]),
            )?;
        }
        if let Some(ruleset) = self.ruleset.take() {
            ruleset.restrict_self()?;
        }
        if self.means.landlock || self.means.seccomp || self.means.namespaces {
            // Root keeps only its way into other users' folders, where a toolchain may be.
            rustix::thread::set_no_new_privs(true)?;
            let kept = rustix::thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
            let sets = CapabilitySets {
                effective: kept,
                permitted: kept,
                inheritable: CapabilitySet::empty(),
            };
            rustix::thread::set_capabilities(None, sets)?;
        }
        Ok(())
    }
}

fn ruleset(job: &Job, scratch: &Path, stdin: &OwnedFd) -> Result<RulesetCreated> {
    let abi = ABI::V6;
    let special = AccessFs::MakeSym | AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
    let devices = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(abi))?
        .scope(Scope::from_all(abi))?
        .create()?
        .add_rules(path_beneath_rules(&job.readable, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(devices, AccessFs::from_file(abi)))?
        .add_rules(path_beneath_rules([scratch], AccessFs::from_all(abi) & !special))?;
    if !job.writable.is_empty() {
        // Compilers look through folders, also those in which only some files are granted.
        ruleset = ruleset
            .add_rules(path_beneath_rules(["/"], AccessFs::ReadDir))?
            .add_rules(path_beneath_rules(&job.writable, AccessFs::from_write(abi)))?;
    }
    // A large input is a file on disk, which opening `/dev/stdin` needs a rule for. Pipes and
    // files in memory need none and refuse one.
    let _ = (&mut ruleset).add_rule(PathBeneath::new(stdin.as_fd(), AccessFs::ReadFile));
    Ok(ruleset)
}
