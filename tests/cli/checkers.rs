//! Problems with many right answers, and programs that use named files.

use crate::harness::{Workspace, entry, verdicts};

/// Print two numbers from 0 up whose sum is the input's.
const SPEC: &str = "n : 1..40";
const HALVES: &str = "n = int(input())\nprint(n // 2, n - n // 2)";
const ZERO_FIRST: &str = "print(0, input())";
const WRONG_FROM_SEVEN: &str = "n = int(input())\nprint(1, n - 1 if n < 7 else n)";

const STYLES: [&str; 2] = ["testlib", "icpc"];
/// Follows the convention that `IS_ICPC` chooses. It is in Rust as searches start it many times.
const SUM_CHECKER: &str = r#"
fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let read = |index: usize| std::fs::read_to_string(&arguments[index]).unwrap();
    let sum = |text: String| text.split_whitespace().map(|it| it.parse::<i32>().unwrap()).sum::<i32>();
    let output = if IS_ICPC { std::io::read_to_string(std::io::stdin()).unwrap() } else { read(2) };
    let is_wrong = sum(output) != sum(read(1));
    if is_wrong && IS_ICPC {
        std::fs::write(arguments[3].clone() + "judgemessage.txt", "the sum is off").unwrap();
    } else if is_wrong {
        eprintln!("the sum is off");
    }
    std::process::exit(42 * i32::from(IS_ICPC) + i32::from(is_wrong));
}"#;

fn with_checker(style: &str, source: &str) -> Workspace {
    let workspace = Workspace::problem(SPEC);
    workspace.settings(&format!("checker = 'check.py'\nchecker_style = '{style}'"));
    workspace.file("cases/p/check.py", source);
    workspace
}

fn sums(style: &str) -> Workspace {
    let workspace = Workspace::problem(SPEC);
    workspace.settings(&format!("checker = 'check.rs'\nchecker_style = '{style}'"));
    workspace
        .file("cases/p/check.rs", SUM_CHECKER.replace("IS_ICPC", &(style == "icpc").to_string()));
    workspace
}

#[test]
fn run_accepts_any_right_answer_and_shows_the_checkers_message() {
    needs!("python3");
    for style in STYLES {
        let workspace = sums(style);
        workspace.case("1", "4\n", "1 3\n").case("2", "9\n", "9 0\n");
        workspace.variant("halves.py", HALVES).variant("zero.py", ZERO_FIRST);
        assert_eq!(workspace.judge("compare p", 0)["disagreements"], serde_json::json!([]));
        workspace.variant("off.py", WRONG_FROM_SEVEN);
        assert_eq!(verdicts(&workspace.judge("run", 1), "off.py"), "AC WA");
        workspace.run("run").exits(1).says("the sum is off");
    }
}

#[test]
fn searches_and_shrinking_judge_through_the_checker() {
    needs!("python3");
    for (style, reference) in STYLES.into_iter().zip(["brute.py", "zero.py"]) {
        let workspace = sums(style);
        workspace.variant("halves.py", HALVES).variant(reference, ZERO_FIRST);
        assert_eq!(workspace.judge("exhaust --where 'n < 4' --time 600", 0)["checked"], 3);
        workspace.variant("off.py", WRONG_FROM_SEVEN).case("big", "8\n", "4 4\n");
        for search in [
            "exhaust --where 'n < 9' --time 600",
            "stress --count 20 --where 'n > 5 and n < 10'",
            "shrink p big",
        ] {
            let report = workspace.judge(&format!("{search} --no-save"), 1);
            assert_eq!(report["findings"].as_array().unwrap().len(), 1, "{search}: {report}");
            assert_eq!(entry(&report, "findings", "off.py")["input"], "7\n", "{search}");
        }
    }
}

/// Leaves a mark in its module and its folder, and accepts only if it finds neither.
const PYTHON_CHECKER: &str = r#"
import os, sys
is_icpc = sys.argv[3].endswith('/')
output, answer = (sys.stdin, open(sys.argv[2])) if is_icpc else map(open, sys.argv[2:])
n = int(open(sys.argv[1]).read())
assert not hasattr(os, 'mark') and not os.path.exists('mark') and answer.read()
os.mark = open('mark', 'w')
is_forked = 'lane.py' in open('/proc/self/cmdline').read()
is_right = sum(map(int, output.read().split())) == n
sys.exit(42 * is_icpc + (not (ACCEPTS)))
"#;

#[test]
#[cfg(target_os = "linux")]
fn a_python_checker_gives_the_same_verdicts_from_its_lane() {
    needs!("python3", "gcc");
    let search = "exhaust --all --max-size 9 --no-save --format json";
    for style in STYLES {
        for (accepts, is_caught) in [
            ("is_right", false),
            ("is_right and not is_forked", false),
            ("is_right or is_forked", true),
        ] {
            let workspace = with_checker(style, &PYTHON_CHECKER.replace("ACCEPTS", accepts));
            workspace.variant("brute.py", ZERO_FIRST).variant("halves.py", HALVES);
            let first_wrong = if is_caught { 1 } else { 7 };
            workspace.variant("off.py", &WRONG_FROM_SEVEN.replace('7', &first_wrong.to_string()));
            let ran = workspace.run(&format!("{search} -j1")).exits(1);
            assert_eq!(
                ran.stderr.contains("check.py acts differently"),
                is_caught,
                "{}",
                ran.stderr
            );
            let report = ran.problem();
            assert_eq!(report["findings"].as_array().unwrap().len(), 1, "{accepts}: {report}");
            assert_eq!(entry(&report, "findings", "off.py")["input"], format!("{first_wrong}\n"));
            assert_eq!(entry(&report, "variants", "off.py")["failures"], 11 - first_wrong);
        }
    }
}

#[test]
fn an_invalid_output_never_passes_as_the_reference() {
    needs!("python3");
    let workspace = sums("icpc");
    workspace.file("cases/p/1.in", "8\n").variant("a.py", WRONG_FROM_SEVEN).variant("b.py", HALVES);
    let report = workspace.judge("run", 1);
    assert_eq!([verdicts(&report, "a.py"), verdicts(&report, "b.py")], ["WA", "UNCHECKED"]);
    workspace.variant("c.py", ZERO_FIRST);
    let report = workspace.judge("run", 1);
    assert_eq!(["a.py", "b.py", "c.py"].map(|it| verdicts(&report, it)), ["WA", "AC", "AC"]);
    workspace.variant("brute.py", WRONG_FROM_SEVEN);
    assert_eq!(verdicts(&workspace.judge("run", 1), "brute.py"), "WA");
    workspace.pipe("add p", "9\n").exits(1);
    assert!(!workspace.path("cases/p/2.ans").exists());
}

#[test]
fn an_output_that_is_merely_worse_does_not_join_the_majority() {
    needs!("python3");
    let at_least =
        "import sys\nsys.exit(int(open(sys.argv[2]).read()) < int(open(sys.argv[3]).read()))";
    let workspace = with_checker("testlib", at_least);
    workspace.file("cases/p/1.in", "1\n").variant("a.py", "print(1)");
    let report = workspace.variant("b.py", "print(2)").variant("c.py", "print(2)").judge("run", 1);
    assert_eq!(["a.py", "b.py", "c.py"].map(|it| verdicts(&report, it)), ["WA", "AC", "AC"]);
}

#[test]
fn a_broken_checker_stops_the_command_and_blames_no_solution() {
    needs!("python3");
    for (style, source, command) in [
        ("testlib", "import os\nos.abort()", "run"),
        ("testlib", "raise ValueError", "run"),
        ("testlib", "raise SystemExit(3)", "exhaust --time 600"),
        ("testlib", "def (", "run"),
        ("icpc", "pass", "run"),
        ("icpc", "raise ValueError", "stress --count 5"),
        ("icpc", "import time\ntime.sleep(600)", "run -s halves"),
    ] {
        let workspace = with_checker(style, source);
        workspace
            .case("1", "4\n", "2 2\n")
            .variant("halves.py", HALVES)
            .variant("brute.py", HALVES);
        let ran = workspace.run(command).exits(2).says("the checker cases/p/check.py");
        let ran = ran.says(if source == "def (" { "does not compile" } else { "its input was" });
        assert!(!ran.stdout.contains("WA") && !workspace.path("cases/p/found").exists());
    }
}

#[test]
fn an_edited_checker_judges_remembered_outputs_anew() {
    needs!("python3");
    let workspace = with_checker("testlib", "pass");
    workspace.case("1", "4\n", "2 2\n").variant("halves.py", HALVES).judge("run", 0);
    workspace.file("cases/p/check.py", "raise SystemExit(2)");
    assert_eq!(verdicts(&workspace.judge("run", 1), "halves.py"), "WA");
}

#[test]
fn named_files_stand_in_for_standard_input_and_output() {
    needs!("python3");
    let program = |result| {
        format!(
            "n = int(open('a.in').read())\nprint('noise')\nopen('a.out', 'w').write(str({result}))"
        )
    };
    let workspace = Workspace::problem(SPEC);
    workspace.settings("input_file = 'a.in'\noutput_file = 'a.out'").case("1", "2\n", "4\n");
    workspace.variant("brute.py", &program("n + n")).variant("twice.py", &program("2 * n"));
    workspace.variant("wrong_answer/square.py", &program("n * n")).case("2", "1\n", "2\n");
    assert_eq!(verdicts(&workspace.judge("run", 0), "wrong_answer/square.py"), "AC WA");
    let report = workspace.judge("exhaust --where 'n > 1 and n < 6' --time 600", 0);
    assert_eq!(entry(&report, "findings", "wrong_answer/square.py")["input"], "3\n");
    workspace.variant("prints.py", "print(2 * int(open('a.in').read()))");
    workspace.run("run -s prints").exits(1).says("it did not write a.out");
}
