//! The servers that run one program on many inputs.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Builder, Program};
use crate::exec::{self, Job};
use crate::workspace::Limits;

/// The longest output that a server passes on; `protocol.h` has the same figure.
pub const MAX_OUTPUT: u64 = 1 << 20;

/// From the fastest to the slowest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LaneKind {
    /// One process, whose memory is restored.
    Snapshot,
    /// One process, in which the program's global variables are made anew for each input.
    Reset,
    /// One JVM, whose statics are made as new for each input.
    Loader,
    /// One Node process, whose globals are made as new for each input.
    Context,
    Fork,
    Fresh,
}

impl fmt::Display for LaneKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone)]
pub struct Server {
    pub kind: LaneKind,
    pub job: Job,
    /// Whether the program is a function that can be given many calls as one input.
    pub joins_calls: bool,
}

impl Server {
    /// A server whose files are in `folder`, and which the program's interpreter runs as `target`.
    pub(super) fn hosted(
        kind: LaneKind,
        program: &Program,
        limits: Limits,
        folder: &Path,
        target: &[OsString],
    ) -> Self {
        let mut job = program.job_for(target, limits);
        job.readable.push(folder.into());
        Self { kind, job, joins_calls: false }
    }
}

impl Builder {
    /// The servers that may be able to run `program`, fastest first.
    pub fn servers(&self, program: &Program, limits: Limits) -> Vec<Server> {
        if !program.has_lanes {
            return Vec::new();
        }
        let mut servers = program.language().servers(self, program, limits);
        servers.retain(|server| exec::allowed(&server.kind.to_string()));
        servers
    }
}
