//! Time, memory, stack and output, in every language and every lane.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::{Ran, Workspace, entry, verdicts};
use crate::stage::{LANES, SAYS_OK, buildable, result, spec_of, stage};

const PROGRAMS: [&str; 6] = ["acts.c", "acts.cpp", "acts.rs", "acts.py", "acts.js", "Acts.java"];
const FUNCTIONS: [&str; 5] = ["act.cpp", "act.rs", "act.py", "act.js", "act.java"];
/// One program for each kind of fast lane.
const ONE_A_LANE: [&str; 4] = ["acts.c", "acts.py", "acts.js", "Acts.java"];
const RUN: &str = "run -j 8 --format json";
const TIGHT: &str = "time_limit = 30\nmemory_limit = 64\noutput_limit = 1\n";
const ROOMY: &str = "time_limit = 30\n";
const BRIEF: &str = "time_limit = 0.1\n";

#[track_caller]
fn programs_give(files: &[&str], settings: &str, flags: &str, acts: &[(&str, &str)]) -> Value {
    let files = buildable(files);
    if files.is_empty() {
        return Value::Null;
    }
    let workspace = stage("acts", &files, settings);
    workspace.acts(acts, "ok\n").gives(
        workspace.staged(&format!("{RUN} {flags}"), ""),
        &files,
        acts,
    )
}

#[track_caller]
fn functions_give(settings: &str, acts: &[(&str, &str)]) {
    let files = buildable(&FUNCTIONS);
    let workspace = stage("function", &files, settings);
    workspace.file("cases/p/input.spec", "name[1..9] : [a-z]\ncall act(name) -> int\n");
    workspace.acts(acts, "1\n").gives(workspace.staged(RUN, ""), &files, acts);
}

#[test]
fn every_language_meets_the_memory_and_output_limits() {
    let acts =
        [("chatter", "AC"), ("roomy", "AC"), ("crash", "RE"), ("flood", "OLE"), ("hog", "MLE")];
    programs_give(&PROGRAMS, TIGHT, "", &acts);
    functions_give(TIGHT, &[("fine", "AC"), ("crash", "RE"), ("flood", "OLE"), ("hog", "MLE")]);
}

#[test]
fn every_language_meets_the_time_limit() {
    programs_give(&PROGRAMS, BRIEF, "", &[("spin", "TLE"), ("sleep", "TLE")]);
    functions_give(BRIEF, &[("spin", "TLE")]);
}

#[test]
fn every_language_can_recurse_a_million_frames_deep() {
    programs_give(&PROGRAMS, ROOMY, "", &[("recurse", "AC")]);
    functions_give(ROOMY, &[("recurse", "AC")]);
}

#[test]
fn garbage_is_not_charged_and_a_full_heap_is() {
    programs_give(&["acts.js", "Acts.java"], TIGHT, "", &[("churn", "AC")]);
    programs_give(&["Acts.java"], TIGHT, "", &[("hogthread", "MLE")]);
}

#[test]
fn measured_memory_decides_and_not_the_signal() {
    needs!("gcc");
    let acts = [
        ("table", "MLE"),
        ("runaway", "MLE"),
        ("reserve", "AC"),
        ("crash", "RE"),
        ("segfault", "RE"),
        ("suicide", "RE"),
        ("fail", "RE"),
    ];
    let problem = programs_give(&["acts.c"], TIGHT, "", &acts);
    let reasons = ["crash", "segfault", "suicide", "fail"]
        .map(|act| result(&problem, "acts.c", act)["reason"].as_str().unwrap());
    assert_eq!(reasons, ["SIGABRT", "SIGSEGV", "SIGKILL", "exit code 3"]);
    assert!(result(&problem, "acts.c", "runaway")["memory_kib"].as_u64().unwrap() < 4 << 20);
}

#[test]
fn time_runs_out_however_it_is_spent() {
    let acts = ["freeze", "rant", "delegate", "abandon"].map(|act| (act, "TLE"));
    programs_give(&["acts.c"], BRIEF, "", &acts);
}

#[test]
fn the_smallest_memory_limits_leave_room_for_a_runtime() {
    let files = ["acts.c", "acts.rs", "acts.js", "Acts.java"];
    programs_give(
        &files,
        "time_limit = 30\nmemory_limit = 4",
        "",
        &[("fine", "AC"), ("hog", "MLE")],
    );
}

#[test]
fn sanitized_builds_catch_faults_and_keep_to_limits() {
    let acts = [("roomy", "AC"), ("recurse", "AC"), ("overflow", "RE"), ("flood", "OLE")];
    programs_give(&["acts.cpp", "acts.rs"], TIGHT, "--sanitize", &acts);
    programs_give(&["acts.cpp"], TIGHT, "--sanitize", &[("overrun", "RE")]);
    programs_give(&["acts.c"], TIGHT, "--sanitize", &[("fine", "AC"), ("runaway", "MLE")]);
    programs_give(&["acts.cpp", "acts.rs"], TIGHT, "", &[("overflow", "AC")]);
}

#[test]
fn sharing_cores_does_not_cost_a_verdict() {
    needs!("gcc");
    let workspace = stage("acts", &["acts.c"], "time_limit = 0.5");
    for case in 0..8 {
        workspace.case(&case.to_string(), format!("busy {case}\n"), "ok\n");
    }
    assert_eq!(verdicts(&workspace.judge("run -j 8", 0), "acts.c"), ["AC"; 8].join(" "));
}

#[test]
fn the_memory_figure_is_the_programs_own() {
    needs!("gcc");
    let workspace = Workspace::problem("");
    workspace.variant("a.c", SAYS_OK).case("large", "1234567\n".repeat(4 << 20), "ok\n");
    for case in 0..20 {
        workspace.case(&case.to_string(), format!("{case}\n").repeat(300_000), "ok\n");
    }
    for result in workspace.judge("run", 0)["results"].as_array().unwrap() {
        assert!((1..8 << 10).contains(&result["memory_kib"].as_u64().unwrap()), "{result}");
    }
}

#[test]
fn the_output_limit_is_exact_and_covers_a_named_file() {
    needs!("python3");
    let workspace = Workspace::problem("");
    let full = "x".repeat(1 << 20);
    workspace.case("1", "0\n", &full).case("2", "1\n", &full).settings("output_limit = 1");
    workspace.variant("a.py", "print('x' * 2**20, end=' ' * int(input()))");
    assert_eq!(verdicts(&workspace.judge("run", 1), "a.py"), "AC OLE");
    workspace.settings("output_limit = 1\ninput_file = 'in'\noutput_file = 'out'");
    workspace.variant("b.py", "open('out', 'w').write('x' * 2**20 + ' ' * int(input()) * 9999)");
    let problem = workspace.judge("run", 1);
    assert_eq!([verdicts(&problem, "a.py"), verdicts(&problem, "b.py")], ["WA OLE", "AC OLE"]);
}

/// Checks that a search finds `act`, and nothing else, in each of `files`.
fn searches_find(files: &[&str], settings: &str, act: &str, verdict: &str) {
    needs!("gcc");
    let files = buildable(files);
    if files.is_empty() {
        return;
    }
    let workspace = stage("acts", &files, settings);
    workspace.variant("brute.c", SAYS_OK).file("cases/p/input.spec", spec_of(&[act]));
    for lane in LANES {
        let search = format!("exhaust --all --time 600 --no-save --format json --lane {lane}");
        let problem = workspace.tidily(workspace.staged(&search, "")).exits(1).problem();
        assert_eq!(problem["checked"], 7, "{problem}");
        for file in &files {
            let finding = entry(&problem, "findings", file);
            assert_eq!(finding["verdict"], verdict, "{lane}: {finding}");
            assert_eq!(finding["input"], format!("{act}\n"), "{lane}: {finding}");
            assert_eq!(entry(&problem, "variants", file)["failures"], 1, "{lane}: {problem}");
        }
    }
}

#[test]
fn searches_find_crashes() {
    searches_find(&ONE_A_LANE, TIGHT, "crash", "RE");
    searches_find(&["acts.c"], TIGHT, "fail", "RE");
}

#[test]
fn searches_find_endless_output() {
    searches_find(&ONE_A_LANE, TIGHT, "flood", "OLE");
}

#[test]
fn searches_find_too_much_memory() {
    searches_find(&ONE_A_LANE, TIGHT, "hog", "MLE");
    searches_find(&["acts.c"], TIGHT, "table", "MLE");
    searches_find(&["acts.c", "acts.py"], "time_limit = 30\nmemory_limit = 38", "roomy", "MLE");
}

#[test]
fn searches_find_hangs() {
    for act in ["spin", "sleep", "abandon"] {
        searches_find(&["acts.c"], BRIEF, act, "TLE");
    }
    // Enough for a runtime to start on a busy machine.
    searches_find(&ONE_A_LANE[1..], "time_limit = 0.6", "spin", "TLE");
}

#[test]
fn searches_find_misbehaving_functions() {
    needs!("gcc");
    let files = buildable(&FUNCTIONS);
    let workspace = stage("function", &files, TIGHT);
    workspace.variant("brute.c", &SAYS_OK.replace("ok", "1"));
    for (act, verdict) in [("crash", "RE"), ("flood", "OLE"), ("hog", "MLE")] {
        // The act between two harmless words.
        let (length, letters) = (act.len(), act.chars().collect::<BTreeSet<_>>());
        let [first, last] = [letters.first(), letters.last()].map(|it| it.unwrap().to_string());
        let words = [first.repeat(length), act.to_owned(), last.repeat(length)];
        let spec = format!(
            "name[{length}] : [{}]\nwhere {}\ncall act(name) -> int\n",
            String::from_iter(letters),
            words.map(|word| format!("name == {word:?}")).join(" or ")
        );
        workspace.file("cases/p/input.spec", spec);
        let search = workspace.staged("exhaust --all --time 600 --no-save --format json", "");
        let problem = workspace.tidily(search).exits(1).problem();
        assert_eq!(problem["checked"], 3, "{problem}");
        for file in &files {
            assert_eq!(entry(&problem, "findings", file)["verdict"], verdict, "{problem}");
            assert_eq!(entry(&problem, "variants", file)["failures"], 1, "{problem}");
        }
    }
}

#[test]
fn many_jobs_need_no_more_open_files_than_a_shell_allows() {
    needs!("gcc");
    let workspace = stage("acts", &[], "time_limit = 0.5");
    workspace.copy("tests/fixtures/faults/acts/acts.c", "solutions/p/acts.c");
    workspace.variant("brute.c", SAYS_OK);
    workspace.file("cases/p/input.spec", "acts[1] either\n| fine n : 1..20000\n");
    for case in 1..200 {
        workspace.case(&case.to_string(), format!("fine {case}\n"), "ok\n");
    }
    for command in ["run -j 64", "exhaust -j 64 --time 600"] {
        let script = "ulimit -S -n 64 && exec \"$@\"";
        workspace.tidily(workspace.through("sh", script, command, "")).exits(0);
    }
}

#[test]
fn twenty_runs_of_misbehaving_programs_agree_and_leave_nothing() {
    needs!("gcc");
    let acts = [
        ("fine", "AC"),
        ("crash", "RE"),
        ("segfault", "RE"),
        ("flood", "OLE"),
        ("hog", "MLE"),
        ("orphan", "AC"),
        ("litter", "AC"),
        ("daemon", "AC"),
    ];
    let hangs = [("sleep", "TLE"), ("abandon", "TLE")];
    let quick = stage("acts", &["acts.c"], "time_limit = 30\nmemory_limit = 16\noutput_limit = 1");
    let slow = stage("acts", &["acts.c"], "time_limit = 0.02");
    quick.acts(&acts, "ok\n");
    slow.acts(&hangs, "ok\n");
    let twenty_runs = |workspace: &Workspace, acts: &[(&str, &str)]| {
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..5 {
                        let mut run = workspace.staged(&format!("{RUN} --no-cache"), "");
                        let problem = Ran::from(run.output().unwrap()).problem();
                        for (act, verdict) in acts {
                            assert_eq!(result(&problem, "acts.c", act)["verdict"], *verdict);
                        }
                    }
                });
            }
        });
        workspace.is_left_tidy();
    };
    twenty_runs(&quick, &acts);
    twenty_runs(&slow, &hangs);
}
