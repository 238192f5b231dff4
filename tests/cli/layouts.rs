//! Contestants' folders, and other tools' ways of naming cases.

use crate::harness::{Workspace, entry, verdicts};

const DOUBLE: &str = "print(2 * int(input()))";
const SQUARE: &str = "print(int(input()) ** 2)";

/// A case's input and answer, and those of the case that is added next.
const LAYOUTS: [[&str; 4]; 11] = [
    ["test/sample-1.in", "test/sample-1.out", "test/sample-2.in", "test/sample-2.out"],
    ["1.in", "1.ans", "2.in", "2.ans"],
    ["t1.in", "t1.expected", "t2.in", "t2.expected"],
    ["input.txt", "expected.txt", "input2.txt", "expected2.txt"],
    ["input.txt", "output.txt", "input2.txt", "output2.txt"],
    ["tests/01", "tests/01.a", "tests/02", "tests/02.a"],
    ["in/1.txt", "out/1.txt", "in/2.txt", "out/2.txt"],
    ["in/a_00.in", "out/a_00.out", "in/a_01.in", "out/a_01.out"],
    ["in/1", "out/1", "in/2", "out/2"],
    ["input/input00.txt", "output/output00.txt", "input/input01.txt", "output/output01.txt"],
    ["in1.txt", "ans1.txt", "in2.txt", "ans2.txt"],
];

#[test]
fn every_layout_is_judged_and_added_to_in_a_folder_and_in_a_workspace() {
    needs!("python3");
    for (cases, solutions) in [("", ""), ("cases/", "solutions/")] {
        let workspace = Workspace::new();
        workspace.file("eight", "8\n");
        for (number, [input, answer, next_input, next_answer]) in LAYOUTS.into_iter().enumerate() {
            let at = |name| format!("{cases}p{number}/{name}");
            workspace.file(&at(input), "3\r\n").file(&at(answer), "6");
            workspace.file(&format!("{solutions}p{number}/a.py"), DOUBLE);
            workspace.pipe(&format!("add p{number} --answer eight"), "4\n").exits(0);
            assert_eq!([next_input, next_answer].map(|it| workspace.read(&at(it))), ["4\n", "8\n"]);
        }
        let report = workspace.run("run --format json").exits(0).json();
        let all = report["problems"].as_array().unwrap().iter().map(|it| verdicts(it, "a.py"));
        assert_eq!(all.collect::<Vec<_>>(), ["AC AC"; LAYOUTS.len()]);
    }
}

#[test]
fn cases_inside_the_files_of_cph_and_leetgo_are_judged() {
    needs!("python3");
    let cph = r#"{"tests": [{"input": "2", "output": "4"}, {"input": "3", "output": "6"}]}"#;
    let leetgo = "input:\n2\noutput:\n4\n\ninput:\n3\noutput:\n6\n";
    for (name, content) in [(".cph/.a.py_0a1b.prob", cph), ("testcases.txt", leetgo)] {
        let workspace = Workspace::new();
        workspace.file(name, content).file("a.py", SQUARE);
        assert_eq!(verdicts(&workspace.judge("run", 1), "a.py"), "AC WA");
        workspace.pipe("add -s a.py", "3\n").exits(0).says("already");
        workspace.pipe("add -s a.py", "0\n").exits(0);
        assert_eq!(verdicts(&workspace.judge("run", 1), "a.py").len(), "AC AC WA".len());
    }
}

#[test]
fn tools_binaries_and_backups_are_neither_solutions_nor_cases() {
    needs!("python3");
    let workspace = Workspace::new();
    for (name, content) in [
        ("main.py", DOUBLE),
        ("gen.py", "print(1)"),
        ("checker.cpp", "no program"),
        ("main.py~", SQUARE),
        ("a.out", "\x7fELF"),
        ("1.in", "3\n"),
        ("1.ans", "6\n"),
        ("1.out", "9\n"),
        ("1.in~", "5\n"),
    ] {
        workspace.file(&format!("my task/{name}"), content);
    }
    std::os::unix::fs::symlink(".", workspace.path("my task/loop")).unwrap();
    for target in ["'my task'", "'my task/main.py'", "-C 'my task'"] {
        let ran = workspace.run(&format!("run {target} --format json")).exits(0);
        let report = ran.says("checker.cpp is not in use").problem();
        assert_eq!(report["results"].as_array().unwrap().len(), 1);
        assert_eq!(verdicts(&report, "main.py"), "AC");
    }
}

#[test]
fn a_folder_is_compared_and_searched_and_keeps_its_findings() {
    needs!("python3");
    let workspace = Workspace::new();
    workspace.file("test/sample-1.in", "2\n").file("test/sample-1.out", "4\n");
    workspace.file("brute.py", DOUBLE).file("main.py", SQUARE).file("gen.py", "print(5)");
    workspace.judge("compare", 0);
    let report = workspace.judge("stress --generator gen.py --count 3", 1);
    assert_eq!(entry(&report, "findings", "main.py")["actual"], "25\n");
    workspace.file("input.spec", "n : 2..9");
    let report = workspace.judge("exhaust --time 600", 1);
    assert_eq!(entry(&report, "findings", "main.py")["input"], "3\n");
    assert_eq!(verdicts(&workspace.judge("run", 1), "main.py"), "WA WA AC");
    assert_eq!(workspace.judge("compare", 1)["disagreements"].as_array().unwrap().len(), 2);
}
