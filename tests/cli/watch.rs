//! `run --watch`, which prints one JSON report for each round that it finishes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::harness::{Workspace, entry, verdicts};

const ECHO: &str = "print(input())";
const SHARING: &str = "import os, sys
sys.path.append(os.path.dirname(__file__) + '/..')
from _shared.n import N
print(N)";
/// Only a watcher that has missed a change takes this long.
const PATIENCE: Duration = Duration::from_secs(90);

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(workspace: &Workspace, flags: &str) -> Self {
        let mut command = workspace.command(&format!("run --watch {flags}"));
        let log = fs::File::create(workspace.path("cases/p/stderr.log")).unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { child, lines }
    }

    fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("another line")
    }

    /// The problems of the next report in which `holds` for them. One change can take two rounds.
    fn until(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let problems = || serde_json::from_str::<Value>(&self.line()).unwrap()["problems"].take();
        std::iter::repeat_with(problems).find(holds).unwrap()
    }

    fn interrupt(mut self) -> Option<i32> {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        self.child.wait().unwrap().code()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn save_by_renaming(workspace: &Workspace, path: &str, content: &str) {
    workspace.file("draft", content);
    fs::rename(workspace.path("draft"), workspace.path(path)).unwrap();
}

fn problem() -> Workspace {
    let workspace = Workspace::problem("");
    workspace.case("1", "1\n", "1\n").variant("a.py", ECHO);
    workspace
}

#[test]
fn it_follows_every_kind_of_change_and_reruns_only_what_changed() {
    needs!("python3");
    let workspace = problem();
    workspace.variant("crash.py", "raise SystemExit(3)");
    let watcher = Watcher::start(&workspace, "--format json");
    let a_gets = |wanted: &str| {
        watcher.until(|it| it[0]["error"].is_null() && verdicts(&it[0], "a.py") == wanted)
    };
    a_gets("AC");
    save_by_renaming(&workspace, "solutions/p/a.py", "print(2)");
    let crash = entry(&a_gets("WA")[0], "results", "crash.py").clone();
    assert_eq!((&crash["verdict"], &crash["cached"]), (&"RE".into(), &true.into()));
    workspace.case("deep/2", "2\n", "2\n");
    a_gets("WA AC");
    workspace.settings("time_limit = ");
    watcher.until(|it| it[0]["error"].is_string());
    fs::remove_file(workspace.path("cases/p/problem.toml")).unwrap();
    a_gets("WA AC");

    workspace.file("solutions/_shared/n.py", "N = 1").variant("a.py", SHARING);
    a_gets("AC WA");
    workspace.file("solutions/_shared/n.py", "N = 3");
    a_gets("WA WA");
    fs::remove_dir_all(workspace.path("solutions/p")).unwrap();
    watcher.until(|it| it[0]["error"].is_string());
    workspace.variant("a.py", ECHO);
    a_gets("AC AC");
    workspace.file("cases/q/1.in", "").file("cases/q/1.ans", "").file("solutions/q/a.py", "");
    watcher.until(|it| it[1]["results"][0]["verdict"] == "AC");
    assert_eq!(watcher.interrupt(), Some(130));
}

#[test]
fn other_problems_and_stray_files_are_left_alone() {
    needs!("python3");
    let workspace = problem();
    workspace.copy(workspace.path("cases/p").to_str().unwrap(), "cases/q");
    workspace.file("solutions/q/a.py", ECHO);
    let watcher = Watcher::start(&workspace, "--html cases/p/report.html");
    let next_problem = || {
        let heading = std::iter::repeat_with(|| watcher.line()).find(|it| it.ends_with(" 1 case"));
        heading.unwrap()[..1].to_owned()
    };
    assert_eq!([next_problem(), next_problem()], ["p", "q"]);
    for source in ["print(2)", ECHO, "print(3)"] {
        for stray in [".a.py.swp", "a.py~", ".#a.py", "#a.py#", "4913"] {
            workspace.variant(stray, source);
        }
        save_by_renaming(&workspace, "solutions/q/a.py", source);
        assert_eq!(next_problem(), "q");
    }
}

#[test]
fn a_stale_run_is_abandoned() {
    needs!("python3");
    let workspace = problem();
    workspace.settings("time_limit = 600").variant("a.py", "import time; time.sleep(600)");
    workspace.file("cases/a/1.in", "").file("cases/a/1.ans", "").file("solutions/a/a.py", "");
    let watcher = Watcher::start(&workspace, "");
    // The problem `a` is reported, and then `p` is under way.
    while !watcher.line().starts_with("ok:") {}
    save_by_renaming(&workspace, "solutions/p/a.py", "print(2)");
    while !watcher.line().starts_with("WA: a.py") {}
    save_by_renaming(&workspace, "solutions/p/a.py", "while True: pass");
    assert_eq!(watcher.interrupt(), Some(130));
}
