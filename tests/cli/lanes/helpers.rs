//! Checkers, validators and generators in lanes.
//!
//! Each fixture is all three, by the number of its arguments. It accepts a negated number, refuses
//! the input 7, and prints its seed. To show that it ran in a lane and was given its call there, it
//! is lax in a lane about numbers over 100, which the audit must notice.

use std::ops::RangeInclusive;

use crate::harness::{Ran, Workspace, entry};

const ECHO: &str =
    r#"fn main() { print!("{}", std::io::read_to_string(std::io::stdin()).unwrap()) }"#;

/// Searches the `numbers` beside a variant that prints `format` of each, with a 0 for each 7.
fn search(helper: &str, job: &str, numbers: RangeInclusive<u32>, format: &str) -> Ran {
    let (first, last) = numbers.into_inner();
    let workspace = Workspace::problem(&format!("n : {first}..{last}"));
    let style = if job == "checker" { "checker_style = \"testlib\"" } else { "" };
    let variant = ECHO.replace("{}", format).replace("unwrap()", "unwrap().replace('7', \"0\")");
    workspace
        .copy(&format!("tests/fixtures/lanes/helpers/{helper}"), &format!("cases/p/{helper}"))
        .settings(&format!("{job} = \"{helper}\"\n{style}"))
        .variant("brute.rs", ECHO)
        .variant("a.rs", &variant);
    let command = match job {
        "generator" => format!("stress --seed {first} --count {}", last - first + 1),
        _ => format!("exhaust --max-size {last}"),
    };
    workspace.run(&format!("{command} -j 1 --no-save --format json"))
}

fn helps_from_its_lane(helper: &str) {
    let differs = format!("{helper} acts differently");
    for (job, format, failing) in
        [("checker", "-{}", "7\n"), ("validator", "{}", "17\n"), ("generator", "{}", "7\n")]
    {
        let ran = search(helper, job, 1..=20, format).exits(1);
        assert_eq!(entry(&ran.problem(), "findings", "a.rs")["input"], failing, "{job}");
        assert!(!ran.stderr.contains(&differs), "{}", ran.stderr);
        search(helper, job, 100..=106, format).says(&differs);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn in_cpp() {
    needs!("g++");
    helps_from_its_lane("helper.cpp");
}

#[test]
#[cfg(target_os = "linux")]
fn in_python() {
    needs!("python3", "gcc");
    helps_from_its_lane("helper.py");
}

#[test]
fn in_java() {
    needs!("javac");
    helps_from_its_lane("Helper.java");
}

#[test]
fn in_javascript() {
    needs!("node");
    helps_from_its_lane("helper.js");
}

#[test]
#[cfg(target_os = "linux")]
fn in_go() {
    needs!("go");
    helps_from_its_lane("helper.go");
}

#[test]
#[cfg(target_os = "linux")]
fn in_csharp() {
    needs!("dotnet");
    helps_from_its_lane("Helper.cs");
}
