//! A program with all its descendants: measuring them, and ending them.

use std::fs;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::sys::{self, Children};

/// The most processes and threads of one run. Where the kernel can, it refuses more forks
/// below this; elsewhere the run is stopped here.
pub const MAX_TASKS: usize = 900;

pub struct Tree {
    /// The program's process id, which is also its process group.
    leader: u32,
    leader_ended: bool,
    /// Whether `/proc` lists children, and orphans come to this process.
    linux: bool,
    /// Whether this process is the first of its own PID namespace.
    own_namespace: bool,
    /// Of the processes that have ended.
    pub cpu: Duration,
    pub peak_kib: u64,
}

pub struct Sample {
    pub cpu: Duration,
    pub memory_kib: u64,
    pub tasks: usize,
    pub idle: bool,
}

impl Tree {
    pub fn new(leader: u32, linux: bool, own_namespace: bool) -> Self {
        let linux = linux && Path::new("/proc/thread-self/children").exists();
        Self { leader, leader_ended: false, linux, own_namespace, cpu: Duration::ZERO, peak_kib: 0 }
    }

    /// Memory fills at a few MiB a millisecond, which bounds how far a program can overshoot.
    pub fn sample_interval(&self) -> Duration {
        Duration::from_millis(if self.linux { 10 } else { 100 })
    }

    pub fn sample(&mut self) -> Sample {
        let mut sample = Sample { cpu: self.cpu, memory_kib: 0, tasks: 0, idle: true };
        if self.linux {
            let processes = descendants(&mut sample);
            for pid in &processes {
                measure(*pid, processes.len() > 1, &mut sample);
            }
        } else {
            self.ask_ps(&mut sample);
        }
        self.peak_kib = self.peak_kib.max(sample.memory_kib);
        sample
    }

    /// Collects what has ended; returns the program's own status if that was among it.
    pub fn reap(&mut self) -> io::Result<Option<ExitStatus>> {
        Ok(self.collect()?.0)
    }

    pub fn kill_all(&mut self) -> io::Result<()> {
        loop {
            // The group's number cannot have been reused while the group has a member.
            if let Some(leader) = Pid::from_raw(self.leader as i32) {
                if !self.leader_ended || !self.linux {
                    let _ = kill_process_group(leader, Signal::KILL);
                }
                if !self.leader_ended {
                    // It may have left its group.
                    let _ = kill_process(leader, Signal::KILL);
                }
            }
            if !self.collect()?.1 {
                return Ok(());
            }
            if self.own_namespace && rustix::process::getpid().is_init() {
                // Group 1 means every other process, and only this run is in the namespace.
                let _ = kill_process_group(Pid::INIT, Signal::KILL);
            } else if self.linux {
                let mut unused =
                    Sample { cpu: Duration::ZERO, memory_kib: 0, tasks: 0, idle: true };
                for pid in descendants(&mut unused).into_iter().filter_map(Pid::from_raw) {
                    let _ = kill_process(pid, Signal::KILL);
                }
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    /// The program's status if it has just ended, and whether any child is left.
    fn collect(&mut self) -> io::Result<(Option<ExitStatus>, bool)> {
        let mut status = None;
        loop {
            match sys::reap()? {
                Children::Running => return Ok((status, true)),
                Children::None => return Ok((status, false)),
                Children::Ended(child) => {
                    self.cpu += child.cpu;
                    self.peak_kib = self.peak_kib.max(child.peak_kib);
                    if child.pid == self.leader && !self.leader_ended {
                        (status, self.leader_ended) = (Some(child.status), true);
                    }
                }
            }
        }
    }

    /// The plain Unix way to measure a process group.
    fn ask_ps(&self, sample: &mut Sample) {
        let columns = ["-A", "-o", "pgid=", "-o", "rss=", "-o", "state=", "-o", "time="];
        let listing =
            ["/bin/ps", "ps"].iter().find_map(|ps| Command::new(ps).args(columns).output().ok());
        let Some(listing) = listing else { return };
        for line in String::from_utf8_lossy(&listing.stdout).lines() {
            if let [group, rss, state, time] = line.split_whitespace().collect::<Vec<_>>()[..]
                && group.parse() == Ok(self.leader)
            {
                let seconds =
                    time.split(':').fold(0.0, |sum, part| sum * 60.0 + part.parse().unwrap_or(0.0));
                sample.cpu += Duration::try_from_secs_f64(seconds).unwrap_or_default();
                sample.memory_kib += rss.parse().unwrap_or(0);
                sample.tasks += 1;
                sample.idle &= !state.starts_with(['R', 'D', 'U']);
            }
        }
    }
}

/// Lists this process's descendants, by their numbers in `/proc`, and counts their threads.
fn descendants(sample: &mut Sample) -> Vec<i32> {
    let children = |task: &Path| -> Vec<i32> {
        let listed = fs::read_to_string(task.join("children")).unwrap_or_default();
        listed.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
    };
    let mut found = children(Path::new("/proc/thread-self"));
    let mut next = 0;
    // A tree can grow as fast as it is read.
    while let Some(pid) = found.get(next).filter(|_| sample.tasks <= MAX_TASKS) {
        for task in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            sample.tasks += 1;
            sample.idle = sample.idle && !stat(&task.path()).starts_with(['R', 'D']);
            found.extend(children(&task.path()));
        }
        next += 1;
    }
    found
}

/// The fields of a `stat` file from the state on; the name before them can hold anything.
fn stat(folder: &Path) -> String {
    let bytes = fs::read(folder.join("stat")).unwrap_or_default();
    String::from_utf8_lossy(&bytes)
        .rsplit_once(") ")
        .map_or_else(String::new, |(_, fields)| fields.to_owned())
}

fn measure(pid: i32, shares_pages: bool, sample: &mut Sample) {
    const CPU_FIELDS: std::ops::Range<usize> = 11..15;
    const RSS_FIELD: usize = 21;
    let folder = Path::new("/proc").join(pid.to_string());
    let fields: Vec<u64> =
        stat(&folder).split(' ').map(|field| field.parse().unwrap_or(0)).collect();
    let Some(pages) = fields.get(RSS_FIELD) else { return };
    let ticks: u64 = fields[CPU_FIELDS].iter().sum();
    sample.cpu += Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    // Forked copies share most pages, which a plain sum would count once for each.
    let share = || -> Option<u64> {
        let rollup = fs::read_to_string(folder.join("smaps_rollup")).ok()?;
        rollup.split_once("\nPss:")?.1.split_whitespace().next()?.parse().ok()
    };
    let resident = pages * rustix::param::page_size() as u64 / 1024;
    sample.memory_kib += shares_pages.then(share).flatten().unwrap_or(resident);
}
