//! Where a failure or a pass has a cause outside the solution's logic, the report names it.

use crate::harness::{Workspace, verdicts};

fn one_case(source: &str, answer: &str) -> Workspace {
    let workspace = Workspace::problem("");
    workspace.variant("a.py", source).case("1", "3\n", answer);
    workspace
}

#[test]
fn following_a_hint_makes_the_run_pass() {
    needs!("python3");
    let files = "open('b.out', 'w').write(open('b.in').read())";
    for (source, answer, settings) in [
        ("print(2 / 3)", "0.666667", "float_tolerance = 1e-6"),
        ("print('no')", "NO", "ignore_case = true"),
        (files, "3", "input_file = \"b.in\"\noutput_file = \"b.out\""),
    ] {
        let workspace = one_case(source, answer);
        let said =
            workspace.run("run --format json").exits(1).problem()["results"][0]["reason"].clone();
        assert!(settings.lines().all(|line| said.as_str().unwrap().contains(line)), "{said}");
        workspace.settings(settings).judge("run", 0);
    }
}

#[test]
fn a_program_is_judged_by_the_file_that_output_path_names() {
    needs!("python3");
    let source = |factor| {
        format!(
            "import os\nprint('debug')\nopen(os.environ['OUTPUT_PATH'], 'w').write(str({factor} * int(input())))"
        )
    };
    let workspace = one_case(&source(2), "6");
    workspace.judge("run", 0);
    workspace.file("cases/p/input.spec", "n : 0..5").variant("brute.py", &source(3));
    assert_eq!(workspace.judge("exhaust --time 600", 1)["findings"][0]["input"], "1\n");
}

#[test]
fn tidying_a_case_hides_no_failure() {
    needs!("python3");
    let workspace = Workspace::problem("s[1..2] t[1..2] : [0-9]\nc : 1..9");
    workspace.variant("a.py", "a, b = input().split()\nprint(input())");
    workspace.case("1", "1 2\n\n3\n", "3\n").run("run").exits(0).says("only once it is tidied");
    workspace.case("1", "1\n2\n3\n", "3\n").run("run").exits(1).says("line breaks");
}

#[test]
fn variants_that_print_nothing_do_not_pass() {
    needs!("python3");
    let workspace = Workspace::problem("");
    workspace.variant("a.py", "pass").variant("brute.py", "print()").file("cases/p/1.in", "1\n");
    workspace.run("run").exits(2).says("printed anything");
    workspace.file("cases/p/1.ans", "").judge("run", 0);
}

#[test]
fn a_function_may_have_several_right_answers_or_one_in_prose() {
    needs!("python3");
    let workspace = Workspace::problem("n : 2..9\ncall split(n) -> int[]");
    let cases = "input:\n4\noutput:\n[1,3]\n\ninput:\n5\noutput:\nAny two will do.\n";
    workspace
        .file("cases/p/testcases.txt", cases)
        .variant("a.py", "def split(n):\n    return [n - 1, 1]");
    let report = workspace.run("run --format json").exits(1).says("testcases.txt:6").problem();
    assert_eq!(verdicts(&report, "a.py"), "WA UNCHECKED");
    workspace.settings("order = 'any'").judge("run", 0);

    let checker = "import json, sys\nn, got = (json.load(open(path)) for path in sys.argv[1:3])\n\
        sys.exit(sum(got) != n or min(got) < 1)";
    workspace.file("cases/p/check.py", checker).settings("checker = 'check.py'");
    workspace.variant("brute.py", "def split(n):\n    return [n // 2, n - n // 2]");
    workspace
        .variant("b.py", "def split(n):\n    return [n % 7, n - n % 7] if n > 6 else [1, n - 1]");
    let findings = workspace.judge("exhaust --time 600", 1)["findings"].clone();
    assert_eq!((findings.as_array().unwrap().len(), &findings[0]["input"]), (1, &"7\n".into()));
}

#[test]
fn the_repeat_command_finds_a_case_whatever_its_name() {
    needs!("python3");
    for name in ["-3", "two\u{a0}words", "a[1]{b}", "back\\slash"] {
        let workspace = Workspace::new();
        workspace.file("solutions/p\u{a0}q/a.py", "print(0)");
        for (case, answer) in [(name, "1"), ("other", "0")] {
            let at = |extension| format!("cases/p\u{a0}q/{case}.{extension}");
            workspace.file(&at("in"), "1").file(&at("ans"), answer);
        }
        let shown = workspace.run("run").exits(1).all();
        let (_, repeat) = shown.lines().find_map(|line| line.split_once("dissent ")).unwrap();
        assert_eq!(verdicts(&workspace.judge(repeat, 1), "a.py"), "WA", "{repeat}");
    }
}

#[test]
fn what_is_too_large_or_too_deep_is_refused_unread() {
    let workspace = Workspace::problem("");
    std::fs::File::create(workspace.path("huge")).unwrap().set_len(5 << 30).unwrap();
    workspace.run("add p --input huge").exits(2).says("huge is over the limit");
    for (name, content) in
        [("problem.yaml", "a: [".repeat(99_999)), ("problem.xml", "<judging>".repeat(99_999))]
    {
        let workspace = Workspace::new();
        workspace.file(name, content).file("data/secret/1.in", "");
        workspace.run("run").exits(2).says(name).says("nested too deeply");
    }
}
