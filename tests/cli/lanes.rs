//! Every fast lane against fresh processes, on programs that were chosen to break it.
//!
//! Each fixture sums an array. Its name says what a fresh process gives it: `ok_` is right, and
//! any other verdict comes exactly where `n >= 3` and the last value is 2.

mod chance;
mod discarded;
mod helpers;

use serde_json::Value;

use crate::harness::{Ran, Workspace, entry};

pub const SUM_SPEC: &str = "n : 1..6\na[n] : 0..2\n";
pub const SUM: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().skip(1).map(|it| it.parse::<i64>().unwrap()).sum::<i64>());
}"#;

const HAS_SNAPSHOTS: bool =
    cfg!(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"));

fn holds_to_fresh_processes(folder: &str, fastest: &str) {
    let workspace = Workspace::problem(SUM_SPEC);
    workspace
        .copy(&format!("tests/fixtures/lanes/{folder}"), "solutions/p")
        .variant("brute.rs", SUM);
    // Those that step down run in fresh processes, which are slow to start in the other languages.
    let (settings, size, inputs) = match folder {
        "native" => ("[variants.\"tle_loop.c\"]\ntime_limit = 0.3", 4, 120),
        _ => ("time_limit = 10", 3, 39),
    };
    let mut search = workspace
        .settings(settings)
        .command(&format!("exhaust --max-size {size} --no-save --format json"));
    search.env("DISSENT_DISABLE", if fastest == "fork" { "snapshot" } else { "" });
    let ran = Ran::from(search.output().unwrap()).exits(1);
    assert!(!ran.stderr.contains("acts differently"), "{}", ran.stderr);
    let few = "--max-size 3 --where 'a[n-1] == 2 and sum(a) == 2'";
    let fresh = workspace.judge(&format!("exhaust {few} --no-save --lane fresh"), 1);
    let fast = ran.problem();
    assert_eq!((&fast["checked"], &fast["findings"]), (&inputs.into(), &fresh["findings"]));
    for variant in
        fast["variants"].as_array().unwrap().iter().filter(|it| it["variant"] != "brute.rs")
    {
        let name = variant["variant"].as_str().unwrap();
        if name.starts_with("ok_") {
            assert_eq!(variant["failures"], 0, "{name}");
            let stays = !name.starts_with("ok_stepdown")
                || (fastest == "fork" && name != "ok_stepdown_file.c");
            assert!((variant["lane"] == fastest) == stays || !HAS_SNAPSHOTS, "{variant}");
        } else {
            let finding = entry(&fast, "findings", name);
            let verdict = name.split('_').next().unwrap().to_uppercase();
            assert_eq!(
                (&finding["verdict"], &finding["input"]),
                (&verdict.into(), &"3\n0 0 2\n".into()),
                "{name}"
            );
        }
    }
}

#[test]
fn native_programs() {
    needs!("gcc", "g++");
    holds_to_fresh_processes("native", "snapshot");
    holds_to_fresh_processes("native", "fork");
}

#[test]
fn python_programs() {
    needs!("python3");
    holds_to_fresh_processes("python", "snapshot");
    holds_to_fresh_processes("python", "fork");
}

#[test]
fn java_programs() {
    needs!("javac");
    holds_to_fresh_processes("java", "loader");
}

#[test]
fn javascript_programs() {
    needs!("node");
    holds_to_fresh_processes("js", "context");
}

fn failures(report: &Value, variant: &str) -> u64 {
    entry(report, "variants", variant)["failures"].as_u64().unwrap()
}

#[test]
fn crashes_in_mid_batch_are_each_charged_to_their_input() {
    needs!("gcc");
    let workspace = Workspace::problem(SUM_SPEC);
    let crashers =
        ["re_null.c", "re_abort.c", "re_exit_code.c", "wa_early_exit.c", "wa_warm_table.c"];
    for name in crashers {
        workspace
            .copy(&format!("tests/fixtures/lanes/native/{name}"), &format!("solutions/p/{name}"));
    }
    let report =
        workspace.variant("brute.rs", SUM).judge("exhaust --max-size 5 --all --no-save", 1);
    assert_eq!(report["checked"], 363);
    assert_eq!(crashers.map(|name| failures(&report, name)), [9 + 27 + 81; 5]);
}

#[test]
fn a_hang_is_found_even_when_the_time_runs_out_during_it() {
    needs!("gcc");
    let workspace = Workspace::problem("n : 3..3\na[n] : 2..2");
    workspace
        .copy("tests/fixtures/lanes/native/tle_loop.c", "solutions/p/loop.c")
        .variant("brute.rs", SUM);
    let report = workspace.settings("time_limit = 0.5").judge("exhaust --time 2 --no-save", 1);
    assert_eq!(entry(&report, "findings", "loop.c")["verdict"], "TLE");
}

/// It can tell that it is in a lane by the variable that started the lane.
fn two_faced(in_lane: &str, fresh: &str) -> String {
    let answer =
        format!("if std::env::var(\"_ISSENT_LANE\").is_ok() {{ {in_lane} }} else {{ {fresh} }}");
    SUM.replace("sum::<i64>()", &format!("sum::<i64>() + {answer}"))
}

#[test]
fn a_failure_that_only_a_lane_shows_is_not_reported() {
    let workspace = Workspace::problem(SUM_SPEC);
    workspace
        .variant("brute.rs", SUM)
        .variant("a.rs", &two_faced("i64::from(text.len() > 8)", "0"));
    let report = workspace.judge("exhaust --max-size 4", 0);
    assert_eq!(
        (&report["checked"], &entry(&report, "variants", "a.rs")["lane"]),
        (&120.into(), &"fresh".into())
    );
}

#[test]
fn the_audit_finds_a_failure_that_a_lane_hides_and_the_work_is_redone() {
    let workspace = Workspace::problem(SUM_SPEC);
    workspace
        .variant("brute.rs", SUM)
        .variant("a.rs", &two_faced("0", "i64::from(text.len() > 4)"));
    let report = workspace.judge("exhaust --max-size 6 --no-save", 1);
    assert_eq!(
        (&report["checked"], &entry(&report, "findings", "a.rs")["input"]),
        (&4.into(), &"2\n0 0\n".into())
    );
}

#[test]
fn a_function_that_hangs_or_exits_in_mid_batch_is_charged_to_its_input() {
    needs!("g++", "python3", "javac", "node");
    let sources = [
        (
            "cpp",
            "int total(vector<int>& a) { if (a.size() == 3 && a[2] == 2) ACT; return accumulate(a.begin(), a.end(), 0); }",
            "for (volatile bool on = true; on;) {}",
            "exit(0)",
        ),
        (
            "rs",
            "fn total(a: Vec<i32>) -> i32 { if a.get(2) == Some(&2) { ACT } a.iter().sum() }",
            "loop {}",
            "std::process::exit(0)",
        ),
        (
            "py",
            "def total(a):\n    if a[2:] == [2]:\n        ACT\n    return sum(a)\n",
            "while True: pass",
            "sys.exit(0)",
        ),
        (
            "java",
            "class Solution { int total(int[] a) { if (a.length == 3 && a[2] == 2) ACT; return Arrays.stream(a).sum(); } }",
            "while (a[2] == 2) {}",
            "System.exit(0)",
        ),
        (
            "js",
            "var total = function(a) { if (a[2] === 2) ACT; return a.reduce((x, y) => x + y); };",
            "for (;;) {}",
            "process.exit(0)",
        ),
    ];
    let workspace = Workspace::problem(&format!("{SUM_SPEC}call total(a) -> int"));
    workspace.settings("time_limit = 1").variant("brute.rs", SUM);
    for (extension, source, hang, exit) in sources {
        workspace.variant(&format!("hangs.{extension}"), &source.replace("ACT", hang));
        workspace.variant(&format!("exits.{extension}"), &source.replace("ACT", exit));
    }
    let report = workspace.variant("right.rs", SUM).judge("exhaust --max-size 3 --no-save", 1);
    assert_eq!(report["checked"], 39);
    for (extension, ..) in sources {
        for (name, verdict) in [("hangs", "TLE"), ("exits", "WA")] {
            let name = format!("{name}.{extension}");
            let finding = entry(&report, "findings", &name);
            assert_eq!(
                (&finding["verdict"], &finding["input"]),
                (&verdict.into(), &"3\n0 0 2\n".into()),
                "{finding}"
            );
        }
    }
}

#[test]
fn state_in_a_function_does_not_reach_the_next_input_and_is_found_by_itself() {
    needs!("g++", "python3", "javac", "node");
    let workspace = Workspace::problem(&format!("{SUM_SPEC}call total(a) -> int"));
    workspace
        .variant("brute.rs", SUM)
        .variant("a.cpp", "int sum;\nint total(vector<int>& a) { for (int x : a) sum += x; return sum; }")
        .variant("b.py", "def total(a, seen=[]):\n    seen += a\n    return sum(seen)\n")
        .variant("C.java", "class Solution { static int sum; int total(int[] a) { for (int x : a) sum += x; return sum; } }")
        .variant("d.js", "let sum = 0;\nvar total = function(a) { a.forEach(x => sum += x); return sum; };");
    let report = workspace.judge("exhaust --max-size 4", 1);
    assert_eq!(report["checked"], 120);
    for name in ["a.cpp", "b.py", "C.java", "d.js"] {
        let finding = entry(&report, "findings", name);
        assert_eq!(entry(&report, "variants", name)["compared"], 120);
        assert_eq!(finding["earlier_calls"].as_array().unwrap().len(), 1, "{finding}");
    }
    assert!(
        report["variants"].as_array().unwrap().iter().all(|it| it["lane"] != "fresh"),
        "{report}"
    );
}

#[test]
fn calls_that_share_a_run_are_each_charged_to_their_input() {
    needs!("g++");
    let workspace = Workspace::problem("n : 1..20000\ncall same(n) -> int");
    let function = |body: &str| format!("int same(int n) {{ {body} return n; }}");
    workspace
        .variant("brute.cpp", &function(""))
        .variant("crashes.cpp", &function("if (n == 17001) abort();"))
        .variant("exits.cpp", &function("if (n == 17002) exit(0);"))
        .variant("prints.cpp", &function("if (n > 16000) puts(\"7\"); if (n == 17003) return 0;"))
        .variant("wrong.cpp", &function("if (n == 17004) return 0;"))
        // Only a call with no other before it goes wrong.
        .variant("cold.cpp", &function("static int calls; if (!calls++ && n == 17005) return 0;"));
    let report = workspace.judge("exhaust --max-size 20000 --no-save -j 1", 1);
    for (name, input) in ["crashes", "exits", "prints", "wrong", "cold"].into_iter().zip(17001..) {
        let finding = entry(&report, "findings", &format!("{name}.cpp")).clone();
        assert_eq!(finding["input"], format!("{input}\n"), "{finding}");
    }
    let builds = walkdir::WalkDir::new(workspace.cache().join("builds")).into_iter().flatten();
    let stateless = builds.filter(|it| it.file_name() == "no-variables").collect::<Vec<_>>();
    let has = |name| stateless.iter().any(|it| it.path().with_file_name(name).exists());
    assert!(has("prints.cpp") == cfg!(target_os = "linux") && !has("cold.cpp"));
}

#[test]
fn an_uninitialised_local_holds_what_it_would_in_a_fresh_process() {
    needs!("gcc");
    let source = r#"#include <stdio.h>
        __attribute__((noinline)) static int is_set(int k) { volatile long unset[512]; return unset[511 - k] != 0; }
        int main(void) { int k; scanf("%d", &k); printf("%d\n", is_set(k)); }"#;
    let workspace = Workspace::problem("k : 0..23");
    workspace.variant("brute.rs", "fn main() { println!(\"0\") }").variant("a.c", source);
    let [fast, fresh] = ["auto", "fresh"].map(|lane| {
        let report = workspace.judge(&format!("exhaust --all --no-save --lane {lane}"), 1);
        (failures(&report, "a.c"), entry(&report, "variants", "a.c")["lane"] == "snapshot")
    });
    assert_eq!(fast, (fresh.0, HAS_SNAPSHOTS));
}

#[test]
fn pypy_and_numpy_stay_in_the_fastest_lane() {
    needs!("python3", "pypy3", "gcc");
    let has_numpy = std::process::Command::new("python3").args(["-c", "import numpy"]).output();
    if !has_numpy.unwrap().status.success() {
        return crate::harness::skip("numpy is not installed");
    }
    let plain = "input()\nprint(sum(map(int, input().split())))\n";
    let with_numpy = "import numpy as np\ninput()\nprint(np.array(input().split(), int).sum())\n";
    for (interpreter, source) in [("pypy3", plain), ("python3", with_numpy)] {
        let workspace = Workspace::problem(SUM_SPEC);
        workspace
            .file("dissent.toml", format!("[languages.python]\ninterpreter = \"{interpreter}\""))
            .variant("brute.rs", SUM)
            .variant("a.py", source);
        let report = workspace.judge("exhaust --max-size 4", 0);
        let lane = &entry(&report, "variants", "a.py")["lane"];
        assert_eq!(report["checked"], 120);
        assert!(lane == "snapshot" || !HAS_SNAPSHOTS, "{interpreter}: {lane}");
    }
}
