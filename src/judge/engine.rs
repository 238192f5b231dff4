//! What all judging shares: the options, the threads, the builder and the executor.

use std::collections::HashSet;
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use anyhow::Result;

use super::recent::RecentRuns;
use crate::exec::{Cancel, Containment, Executor, Workload};
use crate::language::Builder;

/// How a command ends. A later one outranks an earlier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    CouldNotJudge = 2,
}

/// Hears of the work while it goes on.
pub trait Observer: Sync {
    /// Something that the user should read once.
    fn notice(&self, message: &str);
    fn progress(&self, progress: Progress);
}

pub struct Progress<'a> {
    /// Such as `building` or `size 12`.
    pub activity: &'a str,
    pub done: u64,
    pub total: Option<u64>,
    pub time_left: Option<Duration>,
}

#[derive(Clone, Copy)]
pub struct EngineOptions {
    pub jobs: usize,
    pub sandbox: bool,
    pub sanitize: bool,
    pub fast_lanes: bool,
    /// Whether results of earlier runs may stand in for new ones.
    pub reuse_results: bool,
}

pub struct Engine<'a> {
    pub options: EngineOptions,
    pub observer: &'a dyn Observer,
    /// Set where one process judges the same problems again and again.
    pub recent_runs: Option<&'a RecentRuns>,
    pub builder: Builder,
    pub executor: Executor,
    pub pool: rayon::ThreadPool,
    /// Held shared by every run, and alone by one whose time has to be measured undisturbed.
    pub machine: RwLock<()>,
    /// Results that this engine stored itself, which are not from an earlier run.
    pub(super) own_results: Mutex<HashSet<String>>,
}

impl<'a> Engine<'a> {
    pub fn new(options: EngineOptions, observer: &'a dyn Observer, cancel: Cancel) -> Result<Self> {
        Ok(Self {
            options,
            observer,
            recent_runs: None,
            builder: Builder::new(options.sandbox, cancel.clone())?,
            executor: Executor::new(Workload::Programs, options.sandbox, cancel),
            pool: rayon::ThreadPoolBuilder::new()
                .num_threads(options.jobs)
                .stack_size(16 << 20)
                .build()?,
            machine: RwLock::default(),
            own_results: Mutex::default(),
        })
    }

    pub fn containment(&self) -> Result<Containment> {
        self.executor.containment()
    }

    pub fn counted(&self, activity: &str, done: usize, total: usize) {
        self.observer.progress(Progress {
            activity,
            done: done as u64,
            total: Some(total as u64),
            time_left: None,
        });
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().expect("no panic holds this lock")
}
