//! What one run of one variant did.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::compare::Difference;
use crate::exec::{Bounds, Ending, Excess, Usage};
use crate::lane::FRAME;
use crate::language::Program;
use crate::spec::usual_form;
use crate::verdict::Verdict;
use crate::workspace::{Credit, Limits};

/// What is thought of an output, given a right one.
#[derive(Debug, Clone)]
pub enum Opinion {
    Accepted,
    Differs(Difference),
    /// With the checker's message.
    Rejected(String),
    /// The checker failed, as testlib's does when the output is better than the answer.
    Broken(String),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Execution {
    /// Set where the run fails whatever it printed.
    pub failure: Option<Verdict>,
    /// Such as `SIGSEGV`.
    pub reason: String,
    #[serde(skip)]
    pub output: Blob,
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_kib: u64,
    #[serde(skip)]
    pub cached: bool,
    /// The interactor's opinion, and the end of the conversation.
    #[serde(skip)]
    pub interaction: Option<(Opinion, String)>,
    /// What the interactor awarded, and what a testlib one wrote for the checker.
    #[serde(skip)]
    pub credit: Option<Credit>,
    #[serde(skip)]
    pub interactor_output: Option<Blob>,
}

/// Where a run under `limits` is stopped.
pub fn bounds(limits: Limits, overtime: f64) -> Bounds {
    Bounds {
        cpu: Some(Duration::from_secs_f64(limits.time * overtime)),
        wall: Some(Duration::from_secs_f64(limits.time * overtime.max(2.0) + 1.0)),
        memory_kib: Some(limits.memory_mib << 10),
        stack_bytes: Some(limits.memory_mib << 20),
        output_bytes: Some(limits.output_mib << 20),
    }
}

/// Measurements come before the way it ended: a signal does not say what caused it.
pub fn classify(
    program: &Program,
    limits: Limits,
    usage: &Usage,
    printed: u64,
) -> Option<(Verdict, String)> {
    let ending = usage.ending;
    let crashed = ending != Ending::Exited(0);
    let ran_out =
        |excess, signal| ending == Ending::Stopped(excess) || ending == Ending::Signalled(signal);
    Some(if ending == Ending::Stopped(Excess::Processes) {
        (Verdict::Re, ending.describe())
    } else if usage.peak_kib > limits.memory_mib << 10
        || program.reports_full_heap(&usage.stderr, crashed)
    {
        (Verdict::Mle, "over the memory limit".to_owned())
    } else if printed > limits.output_mib << 20 || ran_out(Excess::Output, libc::SIGXFSZ) {
        (Verdict::Ole, format!("more than {} MiB of output", limits.output_mib))
    } else if usage.cpu.as_secs_f64() > limits.time || ran_out(Excess::Cpu, libc::SIGXCPU) {
        (Verdict::Tle, format!("more than {} s of CPU time", limits.time))
    } else if matches!(ending, Ending::Stopped(_)) {
        (Verdict::Tle, ending.describe())
    } else if crashed {
        (Verdict::Re, ending.describe())
    } else {
        return None;
    })
}

/// The results among what a function's driver printed. The rest goes to `debugging`.
pub fn unframe<'a>(mut printed: &'a [u8], mut debugging: impl FnMut(&[u8])) -> Cow<'a, [u8]> {
    let mut results = Cow::Borrowed(&printed[..0]);
    while let Some(start) = printed.windows(FRAME.len()).position(|window| window == FRAME) {
        debugging(&printed[..start]);
        let rest = &printed[start + FRAME.len()..];
        let (result, after) = rest.split_at(
            rest.iter().position(|byte| *byte == b'\n').map_or(rest.len(), |end| end + 1),
        );
        if results.is_empty() {
            results = usual_form(result);
        } else {
            results.to_mut().extend_from_slice(&usual_form(result));
        }
        printed = after;
    }
    debugging(printed);
    results
}
