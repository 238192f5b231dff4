//! What the harness and a warden say to each other.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// One program to run. Its descriptors travel beside it: 0, 1, `extra_fds`, then one for each
/// name in `provide`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Job {
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// Whether it sees the user's whole environment, and not just what finds its libraries.
    pub inherit_env: bool,
    /// Where it runs, if not in an empty scratch folder.
    pub cwd: Option<OsString>,
    pub bounds: Bounds,
    /// All that it may read outside its scratch folder.
    pub readable: Vec<OsString>,
    /// Folders that it may write in, besides that one.
    pub writable: Vec<OsString>,
    pub extra_fds: usize,
    /// Files to put into the scratch folder first, and one to fetch from it afterwards.
    pub provide: Vec<String>,
    pub collect: Option<String>,
    /// More files for the scratch folder: each one's name there, and where it is copied from.
    pub copies: Vec<(OsString, OsString)>,
    /// Files whose beginnings are fetched from the scratch folder, into [`Usage::peeked`].
    pub peek: Vec<String>,
}

/// Where a run is stopped.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Option<Duration>,
    /// A program that is still computing gets longer: it may only be short of a core.
    pub wall: Option<Duration>,
    pub memory_kib: Option<u64>,
    pub stack_bytes: Option<u64>,
    /// For standard output and for each file.
    pub output_bytes: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Stopped(Excess),
}

/// Why a warden stopped a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Excess {
    Cpu,
    Wall,
    Memory,
    Output,
    Processes,
    Asked,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Usage {
    pub ending: Ending,
    pub cpu: Duration,
    pub peak_kib: u64,
    /// The beginning and the end of it.
    pub stderr: Vec<u8>,
    pub stderr_length: u64,
    pub peeked: Vec<Option<Vec<u8>>>,
}

/// The means of containment that a warden may use.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Means {
    /// Off on the plain Unix path, which has process groups and rlimits only.
    pub linux: bool,
    pub namespaces: bool,
    pub landlock: bool,
    pub seccomp: bool,
    pub workload: Workload,
}

/// What an executor runs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Workload {
    /// Solutions, and the programs that judge them.
    Programs,
    /// These set the modes of files and share memory.
    Compilers,
    /// Compilers that also fetch packages, and so keep the network.
    BuildTools,
}

/// What a warden found that it can enforce.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Containment {
    pub files: bool,
    pub network: bool,
    pub signals: bool,
    pub descendants: bool,
    pub namespaces: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    SetUp(Means),
    Run(Box<Job>),
    /// These two concern the running job, and are ignored when there is none.
    Stop,
    AskIdle,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready(Containment),
    /// With the descriptor of the collected file, if the job left one.
    Done(Usage),
    Idle(bool),
    Failed(String),
}

impl Ending {
    /// `exit code 3` or `SIGSEGV`.
    pub fn describe(self) -> String {
        match self {
            Self::Exited(code) => format!("exit code {code}"),
            Self::Signalled(signal) => signal_hook::low_level::signal_name(signal)
                .map_or_else(|| format!("signal {signal}"), str::to_owned),
            Self::Stopped(Excess::Cpu) => "out of CPU time".to_owned(),
            Self::Stopped(Excess::Wall | Excess::Asked) => {
                "asleep or waiting for too long".to_owned()
            }
            Self::Stopped(Excess::Memory) => "out of memory".to_owned(),
            Self::Stopped(Excess::Output) => "too much output".to_owned(),
            Self::Stopped(Excess::Processes) => "too many processes".to_owned(),
        }
    }
}

impl Containment {
    /// Each thing that a solution could reach, and whether it is kept from it.
    pub fn protections(self) -> [(&'static str, bool); 4] {
        [
            ("files", self.files),
            ("network", self.network),
            ("signals", self.signals),
            ("descendants", self.descendants),
        ]
    }
}
