//! Each run has its own clock, random bytes and hash seeds.
//!
//! Each fixture repeats its input, but for one seed in 50. A thousand runs miss that once in
//! 600 million searches; a lane with one seed for all misses it 49 times in 50.

use super::HAS_SNAPSHOTS;
use crate::harness::{Ran, Workspace, entry};

const ECHO: &str =
    r#"fn main() { print!("{}", std::io::read_to_string(std::io::stdin()).unwrap()) }"#;

fn unlucky_seeds_are_met(fixtures: &[&str], lane: &str) {
    if !HAS_SNAPSHOTS {
        return crate::harness::skip("only x86-64 Linux gives each run its own clock");
    }
    let workspace = Workspace::problem("n : 1..1000");
    for name in fixtures {
        workspace
            .copy(&format!("tests/fixtures/lanes/chance/{name}"), &format!("solutions/p/{name}"));
    }
    let mut search = workspace
        .variant("brute.rs", ECHO)
        .command("exhaust --max-size 1000 --no-save --format json");
    search.env("DISSENT_DISABLE", if lane == "fork" { "snapshot" } else { "" });
    let report = Ran::from(search.output().unwrap()).exits(1).problem();
    for name in fixtures {
        let finding = entry(&report, "findings", name);
        assert_eq!((&finding["verdict"], &finding["actual"]), (&"WA".into(), &"0\n".into()));
        assert_eq!(entry(&report, "variants", name)["lane"], lane, "{name}");
    }
}

#[test]
fn native_programs() {
    needs!("gcc", "g++");
    for lane in ["snapshot", "fork"] {
        unlucky_seeds_are_met(&["device.cpp", "steady.cpp", "seconds.c", "hasher.rs"], lane);
    }
}

#[test]
fn python_programs() {
    needs!("python3", "gcc");
    let mut fixtures = vec!["early_draw.py", "text_hash.py"];
    let mut python = std::process::Command::new("python3");
    let is_early = python.args(["-c", "import sys; exit(sys.version_info >= (3, 13))"]).status();
    fixtures.extend(is_early.unwrap().success().then_some("set_order.py"));
    unlucky_seeds_are_met(&fixtures, "snapshot");
}

#[test]
fn java_programs() {
    needs!("javac");
    unlucky_seeds_are_met(&["Millis.java"], "loader");
}

#[test]
fn javascript_programs() {
    needs!("node");
    unlucky_seeds_are_met(&["date.js", "draw.js"], "context");
}
