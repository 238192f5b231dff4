//! Polygon packages. The task is to print any multiple of `n` that is greater than `n`.

use crate::harness::{Workspace, entry, verdicts};

const CHECKER: &str = "import sys\nn, got, _ = (int(open(path).read()) for path in sys.argv[1:])\n\
    sys.exit(got <= n or got % n != 0)";
const VALIDATOR: &str = "import sys\nsys.exit(int(input()) > (9 if 'small' in sys.argv else 99))";
const TESTS: &str = r#"<test method="manual" group="small" points="0"/>
    <test method="generated" cmd="times 2 3" group="small" points="30"/>
    <test method="generated" cmd="times 5 4" group="large" points="35"/>
    <test method="generated" cmd="times 5 5" group="large" points="35"/>"#;

/// Each solution is its name, its tag, any extra tags and an expression in `n`.
fn package(solutions: &[[&str; 4]]) -> Workspace {
    let workspace = Workspace::new();
    let source = |path: &str| format!(r#"<source path="{path}.py" type="python.3"/>"#);
    let mut listed = String::new();
    for [name, tag, extra, expression] in [["main", "main", "", "2 * n"]].iter().chain(solutions) {
        workspace.file(
            &format!("solutions/{name}.py"),
            format!("n = int(input())\nprint({expression})"),
        );
        let source = source(&format!("solutions/{name}"));
        listed += &format!(
            r#"<solution tag="{tag}">{source}<extra-tags>{extra}</extra-tags></solution>"#
        );
    }
    let [generator, checker, validator] = ["files/times", "files/check", "files/val"].map(source);
    let xml = format!(
        r#"<problem short-name="multiple"><judging input-file="" output-file=""><testset name="tests">
        <time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>4</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern><tests>{TESTS}</tests>
        <groups><group name="small" points="30" points-policy="complete-group"/>
        <group name="large" points-policy="each-test">
        <dependencies><dependency group="small"/></dependencies></group></groups></testset></judging>
        <files><executables><executable>{generator}</executable></executables></files>
        <assets><checker type="testlib">{checker}</checker>
        <validators><validator>{validator}</validator></validators>
        <solutions>{listed}</solutions></assets></problem>"#
    );
    workspace.file("problem.xml", xml).file("tests/01", "1\r\n").file("files/check.py", CHECKER);
    workspace.file("files/times.py", "import sys\nprint(int(sys.argv[1]) * int(sys.argv[2]))");
    workspace.file("files/val.py", VALIDATOR);
    workspace
}

#[test]
fn tests_are_generated_and_judged_by_the_checker_tags_and_points() {
    needs!("python3");
    let right_on_small = r#"<extra-tag group="small" tag="accepted"/>"#;
    let workspace = package(&[
        ["triple", "accepted", "", "3 * n"],
        ["sixty", "wrong-answer", right_on_small, "60"],
        ["square", "rejected", "", "n * n"],
    ]);
    let report = workspace.judge("run", 0);
    for (name, wanted, score) in [
        ("triple.py", "AC AC AC AC", 100.0),
        ("sixty.py", "AC AC AC WA", 65.0),
        ("square.py", "WA AC AC AC", 0.0),
    ] {
        let variant = entry(&report, "variants", name);
        assert_eq!((&*verdicts(&report, name), &variant["score"]), (wanted, &score.into()));
        assert_eq!(variant["time_limit"], 1.5);
    }
    assert!(!workspace.path("tests/02").exists());
    workspace.file("solutions/sixty.py", "print(50)").judge("run -s sixty", 1);
    workspace
        .file("solutions/square.py", "print(300)")
        .run("run -s square")
        .exits(1)
        .says("Not caught");
    workspace
        .file("files/times.py", "print(10)")
        .run("run")
        .exits(2)
        .says("tests/02")
        .says("not a valid input");
}

#[test]
fn new_cases_and_sources_leave_the_package_as_it_is() {
    needs!("python3");
    let workspace = package(&[]);
    workspace.pipe("add -s main", "20\n").exits(0).says("already");
    workspace.pipe("add -s main", "100\n").exits(2).says("not a valid input");
    workspace.pipe("add -s main", "7\n").exits(0);
    assert_eq!(workspace.read("extra/1.ans"), "14\n");
    workspace.file("mine.py", "print(300)");
    assert_eq!(verdicts(&workspace.judge("run mine.py", 1), "mine.py"), "AC AC AC AC WA");
}

#[test]
fn a_package_that_cannot_be_read_whole_is_refused() {
    for (old, new, cause) in [
        (r#"cmd="times 2 3""#, "", "tests/02 is missing"),
        ("files/check.py", "../check.py", "no path within"),
        ("files/check.py", "files/gone.py", "gone.py"),
        ("<judging ", r#"<judging run-count="2" "#, "twice"),
        ("1500", "soon", "problem.xml:2"),
        (r#"tag="main""#, r#"tag="mian""#, "unknown tag"),
        ("</assets>", "", "not XML"),
    ] {
        let workspace = package(&[]);
        workspace.file("problem.xml", workspace.read("problem.xml").replace(old, new));
        workspace.run("run").exits(2).says(cause);
    }
}
