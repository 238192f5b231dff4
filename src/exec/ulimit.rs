//! Tells a failure that the shell's `ulimit` may have caused from one of the program's own.

use anyhow::{Result, bail};
use rustix::process::{Resource, getrlimit};
use signal_hook::consts::{SIGKILL, SIGSEGV, SIGXCPU, SIGXFSZ};

use super::job::{Bounds, Ending, Usage};

/// These count memory that is only reserved, which no judge does.
pub const MEMORY: [Resource; 2] = [Resource::As, Resource::Data];
/// What a program may well reserve beyond its memory limit, for stacks and for its runtime.
const RESERVED: u64 = 4 << 30;
/// Words with which runtimes say that they got no memory.
const NO_MEMORY: [&str; 12] = [
    "out of memory",
    "outofmemory",
    "memoryerror",
    "memory exhausted",
    "memory allocation",
    "not allocate",
    "to allocate",
    "bad_alloc",
    "not reserve",
    "to reserve",
    "mmap",
    "failed to map",
];

/// Fails if the run did, and a hard limit from outside is a likely cause.
pub fn check(usage: &Usage, bounds: Bounds) -> Result<()> {
    let signal = match usage.ending {
        Ending::Exited(0) | Ending::Stopped(_) => return Ok(()),
        Ending::Exited(_) => None,
        Ending::Signalled(signal) => Some(signal),
    };
    let below = |resource, wanted: Option<u64>| {
        getrlimit(resource).maximum.filter(|most| wanted.is_some_and(|wanted| *most < wanted))
    };
    let said = String::from_utf8_lossy(&usage.stderr).to_lowercase();
    let lacks_memory = NO_MEMORY.iter().any(|word| said.contains(word));
    let memory = match signal {
        _ if lacks_memory => Some(u64::MAX),
        Some(_) => bounds.memory_kib.map(|kib| (kib << 10) + RESERVED),
        None => None,
    };
    // Elsewhere the system itself keeps the stack small.
    let stack = below(Resource::Stack, bounds.stack_bytes).filter(|_| cfg!(target_os = "linux"));
    let cpu = below(Resource::Cpu, bounds.cpu.map(|cpu| cpu.as_secs() + 1));
    let is_too_large = signal == Some(SIGXFSZ) || said.contains("file too large");
    let causes = [
        ("-v", below(Resource::As, memory).is_some()),
        ("-d", below(Resource::Data, memory).is_some()),
        ("-s", signal == Some(SIGSEGV) && stack.is_some_and(|most| usage.peak_kib << 10 >= most)),
        ("-t", matches!(signal, Some(SIGKILL | SIGXCPU)) && cpu.is_some()),
        ("-f", is_too_large && below(Resource::Fsize, bounds.output_bytes).is_some()),
    ];
    if let Some((flag, _)) = causes.iter().find(|(_, applies)| *applies) {
        bail!(
            "a program ended with {}, and this shell's `ulimit {flag}` is too low to tell whether \
             that is its own fault; use a shell without that limit",
            usage.ending.describe()
        );
    }
    Ok(())
}
