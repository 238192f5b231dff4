//! A built program, and the command that runs it under given limits.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use crate::exec::Job;
use crate::workspace::{Family, Language, Limits};

pub struct Program {
    /// Its cache entry, whose name changes whenever its behaviour can.
    pub folder: PathBuf,
    pub language: Arc<Language>,
    /// The interpreter with its flags; empty for a program that runs by itself.
    pub interpreter: Vec<OsString>,
    /// What the interpreter is given, or else the whole command.
    pub target: Vec<OsString>,
    pub readable: Vec<OsString>,
    /// Whether a driver calls it, so that it takes arguments and prints framed results.
    pub is_function: bool,
    /// For each argument of a function, whether it takes its strings as lists of characters.
    pub as_characters: Vec<bool>,
    pub is_sanitized: bool,
    /// Whether it was built so that a fast lane can run it.
    pub has_lanes: bool,
    /// The copy of the user's folder that it runs from, and that folder's name for messages.
    pub mirror: Option<(String, String)>,
}

impl Program {
    /// The limits by which it is judged: runtimes and sanitizers are not charged to the solution.
    pub fn allowed(&self, limits: Limits) -> Limits {
        let (slowdown, memory_mib) = match self.language.family {
            _ if self.is_sanitized => (4.0, 3 * limits.memory_mib + 384),
            Family::Java => (1.0, limits.memory_mib + young_generation_mib(limits) + 64),
            Family::JavaScript => (1.0, limits.memory_mib + 64),
            _ => (1.0, limits.memory_mib),
        };
        Limits { time: limits.time * slowdown, memory_mib, ..limits }
    }

    /// Whether its runtime says that the heap, which is sized to the limit, is full.
    pub fn reports_full_heap(&self, stderr: &[u8], crashed: bool) -> bool {
        let signs: &[&str] = match self.language.family {
            Family::Java => &["OutOfMemoryError: Java heap space", "OutOfMemoryError: GC overhead"],
            Family::JavaScript => &["JavaScript heap out of memory"],
            _ => &[],
        };
        let said = String::from_utf8_lossy(stderr);
        // The JVM exits with 0 when any thread but the first dies.
        (crashed || said.contains("Exception in thread"))
            && signs.iter().any(|sign| said.contains(sign))
    }

    /// The job that runs it. The caller sets the bounds.
    pub fn job(&self, limits: Limits) -> Job {
        self.job_for(&self.target, limits)
    }

    /// The job that runs `target` as this program would be run.
    pub(super) fn job_for(&self, target: &[OsString], limits: Limits) -> Job {
        let memory = limits.memory_mib;
        let flags = match self.language.family {
            Family::Java => vec![
                "-XX:+UseSerialGC".to_owned(),
                "-XX:-UsePerfData".to_owned(),
                "-Dfile.encoding=UTF-8".to_owned(),
                "-DONLINE_JUDGE=true".to_owned(),
                format!("-Xss{}m", java_stack_mib(limits)),
                format!("-Xmn{}m", young_generation_mib(limits)),
                format!("-Xms{}m", memory + young_generation_mib(limits)),
                format!("-Xmx{}m", memory + young_generation_mib(limits)),
            ],
            Family::JavaScript => vec![
                format!("--max-old-space-size={}", memory.max(16)),
                format!("--stack-size={}", (memory * 900).min(1 << 20)),
            ],
            _ => vec![],
        };
        let env = [
            // Sets of strings must not come in another order on each run.
            ("PYTHONHASHSEED", "0"),
            ("PYTHONUTF8", "1"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("ASAN_OPTIONS", "detect_leaks=0"),
        ];
        let argv = self.interpreter.iter().cloned().chain(flags.into_iter().map(OsString::from));
        Job {
            argv: argv.chain(target.iter().cloned()).collect(),
            env: env.map(|(name, value)| (name.into(), value.into())).into(),
            inherit_env: self.language.family == Family::Custom,
            readable: self.readable.clone(),
            ..Job::default()
        }
    }

    /// `message` with paths into the cache turned into the user's own.
    pub fn localise(&self, message: &[u8]) -> Vec<u8> {
        match (&self.mirror, str::from_utf8(message)) {
            (Some((copy, original)), Ok(text)) => text.replace(copy, original).into_bytes(),
            _ => message.to_vec(),
        }
    }
}

/// Kept small, so that one array can take the whole limit in the old generation.
fn young_generation_mib(limits: Limits) -> u64 {
    (limits.memory_mib / 4).clamp(4, 32)
}

pub(super) fn java_stack_mib(limits: Limits) -> u64 {
    limits.memory_mib.min(1024)
}
