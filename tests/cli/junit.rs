//! JUnit reports, as an independent XML parser reads them.

use std::process::Command;

use crate::harness::{Ran, Workspace};

const ECHO: &str = "print(input())";
const LIST: &str = "\
import sys, xml.etree.ElementTree as tree
for test in tree.parse(sys.argv[1]).iter('testcase'):
    marks = [it.tag for it in test if it.tag in ('failure', 'error', 'skipped')]
    print(test.get('classname'), test.get('name'), *marks or ['pass'])
";

/// A line for each test case. The report must be red exactly when the exit code is not 0.
#[track_caller]
fn tests(workspace: &Workspace, arguments: &str, code: i32) -> Vec<String> {
    let ran = workspace.run(&format!("{arguments} --format junit")).exits(code);
    workspace.file("report.xml", &ran.stdout);
    let mut python = Command::new("python3");
    let listed =
        Ran::from(python.args(["-c", LIST]).arg(workspace.path("report.xml")).output().unwrap());
    let lines: Vec<_> = listed.exits(0).stdout.lines().map(str::to_owned).collect();
    let is_red = lines.iter().any(|line| line.ends_with("failure") || line.ends_with("error"));
    assert_eq!(is_red, code != 0, "{}", ran.stdout);
    lines
}

#[test]
fn only_unexpected_verdicts_fail_and_nothing_undecided_passes() {
    needs!("python3");
    let workspace = Workspace::problem("");
    workspace.case("1", "1\n", "1\n").file("cases/p/2.in", "2\n");
    workspace.variant("a.py", ECHO).variant("wrong_answer/w.py", "print(2)");
    assert_eq!(
        tests(&workspace, "run", 0)[..3],
        ["p/a.py 1 pass", "p/a.py 2 skipped", "p/wrong_answer/w.py 1 pass"]
    );
    workspace.variant("wrong_answer/w.py", ECHO);
    assert_eq!(tests(&workspace, "run", 1)[4], "p/wrong_answer/w.py (caught) failure");
    workspace.variant("wrong_answer/w.py", "print(2)").variant("b.py", "print(1)");
    assert_eq!(tests(&workspace, "compare", 1)[6], "p (dispute) 2 failure");
    workspace.settings("time_limit = ");
    assert_eq!(tests(&workspace, "run", 2), ["p (judging) error"]);
}

#[test]
fn any_bytes_make_valid_xml() {
    needs!("python3");
    let noisy = r#"import os
noise = b"]]></failure><a>&\x1b[31m\xef\xbf\xbf" + bytes(range(256))
os.write(1, noise), os.write(2, noise)"#;
    let workspace = Workspace::problem("n : 1..3");
    workspace.case("<&\u{1}>", "1\n", "1\n").variant("brute.py", ECHO).variant("a\"b.py", noisy);
    assert_eq!(tests(&workspace, "run", 1)[1], "p/a\"b.py <&\\x01> failure");
    assert_eq!(tests(&workspace, "stress --count 5 --no-save", 1)[1], "p/a\"b.py stress failure");
    workspace.run("run --format junit").says("&lt;/failure&gt;").says("\\x80");
}

#[test]
fn a_search_has_a_test_for_each_variant() {
    needs!("python3");
    let workspace = Workspace::problem("n : 1..3");
    workspace.variant("a.py", ECHO).variant("wrong_answer/w.py", ECHO);
    assert_eq!(tests(&workspace, "exhaust", 2).last().unwrap(), "p (judging) error");
    workspace.variant("b.py", ECHO);
    assert_eq!(
        tests(&workspace, "exhaust", 0),
        ["p/a.py exhaust pass", "p/b.py exhaust pass", "p/wrong_answer/w.py exhaust skipped"]
    );
    workspace.variant("b.py", "print(1)");
    assert_eq!(tests(&workspace, "exhaust --no-save", 1)[3], "p (dispute) failure");
}
