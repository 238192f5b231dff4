//! Scores in ICPC packages, and a checker's partial credit. The task is to double a number.

use serde_json::Value;

use crate::harness::{Workspace, entry, verdicts};

const CURRENT: &str = "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}\n";

/// Two groups: `a` with the inputs 1 and 2, and `b` with 3 and 4. `low.py` is right up to 3.
fn package(yaml: &str, file: &str, [a, b]: [&str; 2]) -> Workspace {
    let workspace = Workspace::new();
    workspace.file("problem.yaml", yaml);
    for (group, settings, inputs) in [("a", a, [1, 2]), ("b", b, [3, 4])] {
        let at = |name: &str| format!("data/secret/{group}/{name}");
        workspace.file(&at(file), settings);
        for n in inputs {
            workspace.file(&at(&format!("{n}.in")), format!("{n}\n"));
            workspace.file(&at(&format!("{n}.ans")), format!("{}\n", 2 * n));
        }
    }
    workspace.file("submissions/accepted/all.py", "print(2 * int(input()))");
    workspace.file("submissions/partially_accepted/low.py", "print(min(6, 2 * int(input())))");
    workspace
}

fn low_score(workspace: &Workspace, code: i32) -> Value {
    entry(&workspace.judge("run", code), "variants", "partially_accepted/low.py")["score"].clone()
}

#[test]
fn a_submission_is_held_to_its_score_in_all_and_by_group() {
    needs!("python3");
    let groups = ["max_score: 40", "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a"];
    let workspace = package(CURRENT, "test_group.yaml", groups);
    for (rule, code) in [
        ("score: 70", 0),
        ("score: [0, 69]", 1),
        ("secret/b: {score: 30}", 0),
        ("secret/*: {score: 40}", 1),
    ] {
        workspace.file("submissions/submissions.yaml", format!("partially_accepted:\n  {rule}"));
        assert_eq!(low_score(&workspace, code), 70.0, "{rule}");
    }
    workspace.run("run").exits(1).says("scores 30 in secret/b").says("70 of 100");
    workspace.run("run --format junit").exits(1).says("scores 30 in secret/b");
    assert_eq!(
        low_score(workspace.file("submissions/partially_accepted/low.py", "print(6)"), 1),
        0.0
    );
}

#[test]
fn the_default_grader_follows_its_flags() {
    needs!("python3");
    let groups = [
        "grader_flags: min\naccept_score: 25",
        "grader_flags: avg always_accept\naccept_score: 75",
    ];
    let workspace = package("type: scoring\nlimits: {time_limit: 5}", "testdata.yaml", groups);
    workspace.file("data/testdata.yaml", "on_reject: continue\nrange: 0 100");
    assert_eq!(low_score(&workspace, 0), 62.5);
    // Now one accepted case earns the whole group, so the submission is no longer partial.
    workspace.file(
        "data/secret/b/testdata.yaml",
        "grader_flags: max accept_if_any_accepted\naccept_score: 75",
    );
    assert_eq!(low_score(&workspace, 1), 100.0);
}

#[test]
fn a_validator_may_award_a_share_of_the_points() {
    needs!("python3");
    let groups = ["max_score: 40\nscore_aggregation: min", "max_score: 60\nscore_aggregation: sum"];
    let workspace = package(CURRENT, "test_group.yaml", groups);
    let share = "import sys\nshare = int(input()) / int(open(sys.argv[2]).read())\n\
        open(sys.argv[3] + 'score_multiplier.txt', 'w').write(str(share))\nsys.exit(42)";
    assert_eq!(low_score(workspace.file("output_validator/share.py", share), 0), 92.5);
    workspace.file("output_validator/share.py", share.replace("str(share)", "'2'"));
    workspace.run("run").exits(2).says("score_multiplier.txt");
}

#[test]
fn a_new_case_joins_a_group_whose_validator_accepts_it() {
    needs!("python3");
    let groups = [
        "max_score: 40\ninput_validator_args: ['2']",
        "max_score: 60\ninput_validator_args: ['9']",
    ];
    let workspace = package(CURRENT, "test_group.yaml", groups);
    workspace.file("input_validators/v/code.txt", "42");
    let validator =
        "import sys\nsys.exit(int(open('code.txt').read()) + (int(input()) > int(sys.argv[1])))";
    workspace.file("input_validators/v/v.py", validator);
    workspace.pipe("add -s all --name a/five", "5\n").exits(2).says("not a valid input");
    workspace.pipe("add -s all --name secret/c/five", "5\n").exits(2).says("no test data group");
    workspace.pipe("add -s all", "5\n").exits(0);
    assert_eq!(workspace.read("data/secret/b/5.ans"), "10\n");
}

#[test]
fn testlibs_partial_credit_is_no_pass_whatever_the_exit_code() {
    needs!("python3");
    let workspace = Workspace::problem("");
    workspace.variant("a.py", "print(1)").case("1", "1\n", "2\n").settings("checker = 'check.py'");
    for (words, code) in
        [("partially correct (0)", 0), ("partially correct (3)", 3), ("points 0.5", 7)]
    {
        let checker =
            format!("import sys\nprint('{words} near', file=sys.stderr)\nsys.exit({code})");
        assert_eq!(
            verdicts(&workspace.file("cases/p/check.py", checker).judge("run", 1), "a.py"),
            "WA"
        );
    }
}
