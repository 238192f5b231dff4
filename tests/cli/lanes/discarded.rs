//! A failure counts even where the search throws its run away, and no slow run is taken for a pass.
//!
//! One worker's third batch is always the inputs 4 to 7.

use crate::evidence::echo_after;
use crate::harness::{Workspace, entry};

fn echoes() -> Workspace {
    let workspace = Workspace::problem("n : 1..20");
    workspace.variant("brute.c", &echo_after(""));
    workspace
}

#[test]
fn a_failure_that_shows_once_behind_another_finding_is_reported() {
    needs!("gcc");
    for (other, lane) in [("n = 0", "auto"), ("abort()", "auto"), ("n = 0", "fresh")] {
        let workspace = echoes();
        let token = workspace.file("token", "").path("token");
        workspace
            .variant("once.c", &echo_after(&format!("if (n == 6 && !unlink({token:?})) n = 0")))
            .variant("other.c", &echo_after(&format!("if (n >= 4) {other}")));
        let report = workspace.judge(&format!("exhaust -j 1 --no-sandbox --lane {lane}"), 1);
        let finding = entry(&report, "findings", "once.c");
        assert_eq!((&finding["input"], &finding["flaky"]["failed"]), (&"6\n".into(), &1.into()));
        assert_eq!(entry(&report, "findings", "other.c")["input"], "4\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_failure_that_shows_once_is_reported_after_a_new_start_too() {
    needs!("gcc", "python3");
    let workspace = echoes();
    let token = workspace.file("token", "").path("token");
    workspace
        .variant("once.c", &echo_after(&format!("if (n == 6 && !unlink({token:?})) n = 0")))
        .variant("other.c", &echo_after("if (n >= 4) n = 0"))
        .variant(
            "odd.py",
            "print(input(), ' ' * ('lane.py' in open('/proc/self/cmdline').read()))",
        );
    let ran = workspace.run("exhaust -j 1 --no-sandbox --format json").exits(1);
    let report = ran.says("starting again").problem();
    assert_eq!(entry(&report, "findings", "once.c")["input"], "6\n");
}

#[test]
fn a_wrong_answer_in_a_batch_that_runs_out_of_time_is_reported() {
    needs!("gcc");
    let workspace = echoes();
    workspace
        .settings("time_limit = 20")
        .variant("a.c", &echo_after("n += n == 6"))
        .variant("slow.c", &echo_after("if (n >= 4) sleep(2)"));
    let report = workspace.judge("exhaust -j 1 --time 3 --lane fresh", 1);
    assert_eq!(entry(&report, "findings", "a.c")["input"], "6\n");
}

#[test]
fn a_slow_stored_case_does_not_hold_up_a_hunt() {
    needs!("gcc");
    let workspace = echoes();
    workspace
        .settings("time_limit = 60")
        .case("slow", "20\n", "20\n")
        .variant("a.c", &echo_after("if (n == 20) sleep(100); n += n == 2"));
    let report = workspace.judge("hunt -j 1 --time 6 --no-save", 1);
    assert_eq!(entry(&report, "findings", "a.c")["input"], "2\n");
}

#[test]
fn a_hunt_that_gets_no_further_than_the_stored_cases_is_no_pass() {
    needs!("gcc");
    let workspace = echoes();
    workspace
        .settings("time_limit = 60")
        .case("quick", "20\n", "20\n")
        .variant("a.c", &echo_after("if (n < 20) sleep(100)"));
    workspace.run("hunt -j 1 --time 1 --lane fresh").exits(2).says("raise --time");
}
