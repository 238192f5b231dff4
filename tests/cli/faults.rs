//! Outputs, streams and names that commonly trip up a judge.

use crate::harness::{Workspace, verdicts};
use crate::stage::{FIXTURES, SAYS_OK, buildable};

/// The problem `p`, whose only variant prints its input.
pub fn echoing(settings: &str) -> Workspace {
    let workspace = Workspace::problem("");
    workspace.copy(&format!("{FIXTURES}/echo.c"), "solutions/p/echo.c").settings(settings);
    workspace
}

/// The verdicts for pairs of an output and an answer. The outputs travel escaped, as an input's
/// line ends would be cleaned.
fn judged(settings: &str, pairs: &[(&str, &str)]) -> String {
    let workspace = printing(settings, pairs);
    verdicts(&workspace.run("run --format json").problem(), "unescape.py")
}

fn printing(settings: &str, pairs: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::problem("");
    let source = "import sys; sys.stdout.buffer.write(eval('b\"' + input() + '\"'))";
    workspace.variant("unescape.py", source).settings(settings);
    for (name, (output, answer)) in pairs.iter().enumerate() {
        workspace.case(&name.to_string(), format!("{output}\n"), answer);
    }
    workspace
}

#[test]
fn line_ends_and_trailing_blanks_matter_only_in_exact_mode() {
    needs!("python3");
    let pairs =
        [(r"1\r\n", "1\n"), (r"1\n", "1\r\n"), ("1", "1\n"), (r"1 \n", "1\n"), (r"1\n", "1\n")];
    assert_eq!(judged("", &pairs), "AC AC AC AC AC");
    assert_eq!(judged("compare = 'lines'", &pairs), "AC AC AC AC AC");
    assert_eq!(judged("compare = 'exact'", &pairs), "WA WA WA WA AC");
    for (pair, shown) in pairs.into_iter().zip([r"1\r", r"1\r", r"1\n", "1\u{2423}"]) {
        printing("compare = 'exact'", &[pair]).run("run").exits(1).says(shown);
    }
}

#[test]
fn layout_matters_in_lines_mode() {
    needs!("python3");
    let pairs = [(r"1\n2", "1 2"), ("12", "1 2"), ("1 2 3", "1 2"), ("1", "1 2"), ("", "0")];
    assert_eq!(judged("", &pairs), "AC WA WA WA WA");
    assert_eq!(judged("compare = 'lines'", &pairs), "WA WA WA WA WA");
}

#[test]
fn a_tolerance_forgives_only_small_errors_in_decimals() {
    needs!("python3");
    let pairs = [("nan", "1.5"), ("0", "inf"), ("1000000001", "1000000000"), ("1.5000001", "1.5")];
    assert_eq!(judged("float_tolerance = 1e-6", &pairs), "WA WA WA AC");
}

#[test]
fn bytes_that_are_not_text_are_shown_escaped() {
    needs!("python3");
    let workspace = printing("", &[(r"\xff\x1b[2J\x07\x00\xc2\x9b", "1\n")]);
    workspace.variant("shouts.py", r"import sys; sys.exit('\x1b]0;title\x07')");
    workspace.variant("broken.py", "\x1b[2J = (");
    workspace.file("cases/p/\x1b[2J.in", "\x1b[2J\n");
    for command in ["run", "run --format junit", "compare p"] {
        let ran = workspace.run(&format!("{command} --color always")).exits(1);
        let raw = ["\x1b[2J", "\x1b]", "\x07", "\0", "\u{9b}"];
        assert!(!raw.iter().any(|raw| ran.all().contains(raw)), "{:?}", ran.all());
    }
    workspace.run("run -s unescape").exits(1).says(r"\xff\x1b[2J");
}

#[test]
fn megabytes_pass_through_every_stream_read_or_not() {
    needs!("gcc");
    let text = "a line of twenty-five by\n".repeat(200_000);
    let workspace = echoing("time_limit = 30");
    workspace.case("1", &text, &text).judge("run", 0);
    let workspace = Workspace::problem("");
    workspace.variant("deaf.c", SAYS_OK).case("1", &text, "ok\n").judge("run", 0);
}

#[test]
fn the_standard_streams_can_be_opened_by_name() {
    needs!("python3");
    let workspace = Workspace::problem("");
    let source = "open('/dev/stderr', 'w').write('debug')\n\
        open('/dev/stdout', 'w').write(str(len(open('/dev/stdin').read())))";
    workspace.variant("a.py", source).case("small", "1\n", "2");
    workspace.case("large", "1\n".repeat(10_000_000), "20000000").judge("run", 0);
}

#[test]
fn a_huge_difference_is_shown_by_a_short_excerpt() {
    needs!("gcc");
    let lines = |from: u32| (from..from + 1_000_000).map(|n| format!("{n}\n")).collect::<String>();
    let workspace = echoing("time_limit = 30");
    workspace.case("lines", lines(5_000_000), lines(7_000_000));
    workspace.case("token", "a".repeat(3 << 20), "b".repeat(3 << 20));
    for case in ["lines", "token"] {
        let ran = workspace.run(&format!("run --case {case}")).exits(1);
        assert!(ran.all().len() < 16 << 10, "{} bytes", ran.all().len());
    }
    workspace.run("run --case lines").says("5000000").says("7000000");
}

#[test]
fn standard_error_is_shown_only_with_a_failure() {
    needs!("python3");
    let workspace = Workspace::problem("");
    workspace.variant("a.py", "import sys; print('a debug', 'line', file=sys.stderr); print(1)");
    assert!(!workspace.case("1", "", "1\n").run("run").exits(0).all().contains("a debug line"));
    workspace.case("1", "", "2\n").run("run").exits(1).says("a debug line");
}

#[test]
fn any_name_will_do() {
    let workspace = Workspace::new();
    let sources = [
        ("it's a.b.cpp", SAYS_OK),
        ("-o $(false) #1.c", SAYS_OK),
        ("решение 1.0.rs", "fn main() { println!(\"ok\") }"),
        ("解 \"答\".py", "print('ok')"),
        ("--help me.js", "console.log('ok')"),
        (
            "λύση 2.java",
            "class A { public static void main(String[] a) { System.out.print(\"ok\"); } }",
        ),
    ];
    for (name, source) in sources {
        workspace.file(&format!("my dir/{name}"), source);
    }
    for case in ["case 1", "пример's", "-x"] {
        workspace.file(&format!("my dir/{case}.in"), "").file(&format!("my dir/{case}.ans"), "ok");
    }
    let problem = workspace.judge("run 'my dir'", 0);
    for name in buildable(&sources.map(|(name, _)| name)) {
        assert_eq!(verdicts(&problem, name), "AC AC AC", "{name}");
    }
}

#[test]
fn two_java_variants_can_both_be_called_main() {
    needs!("javac");
    let workspace = Workspace::problem("");
    let source =
        "public class Main { public static void main(String[] a) { System.out.print(1); } }";
    workspace.variant("fast.java", source).variant("slow.java", &source.replace('1', "2"));
    let problem = workspace.case("1", "", "1").settings("memory_limit = 64").judge("run", 1);
    assert_eq!([verdicts(&problem, "fast.java"), verdicts(&problem, "slow.java")], ["AC", "WA"]);
}

#[test]
fn judging_nothing_is_never_a_pass() {
    needs!("gcc");
    echoing("").run("run").exits(2).says("no cases").says("cases/p");
    Workspace::problem("")
        .case("1", "", "")
        .run("run")
        .exits(2)
        .says("no variants")
        .says("solutions/p");
    let workspace = echoing("");
    workspace.file("cases/p/1.in", "1\n");
    assert_eq!(verdicts(&workspace.judge("run", 2), "echo.c"), "UNCHECKED");
    workspace.case("1", "1\n", "").case("2", "", "");
    assert_eq!(verdicts(&workspace.judge("run", 1), "echo.c"), "WA AC");
}

#[test]
fn findings_keep_their_names_and_join_the_cases() {
    needs!("gcc", "python3");
    let workspace = Workspace::problem("n : 1..100\n");
    workspace.copy(&format!("{FIXTURES}/echo.c"), "solutions/p/brute.c");
    let stress_with_fault_from = |least: u32| {
        workspace.variant("a.py", &format!("n = int(input()); print(n + (n >= {least}))"));
        let problem = workspace.judge("stress --count 300 --seed 1", 1);
        problem["findings"][0]["saved_as"].as_str().unwrap().to_owned()
    };
    let first = stress_with_fault_from(50);
    assert_eq!(stress_with_fault_from(50), first);
    workspace.pipe("add p -s brute", "7\n").exits(0);
    let second = stress_with_fault_from(20);
    let inputs = [first, second].map(|name| workspace.read(&format!("cases/p/{name}.in")));
    assert_eq!(inputs, ["50\n", "20\n"]);
    let mut found: Vec<_> =
        verdicts(&workspace.judge("run", 1), "a.py").split(' ').map(String::from).collect();
    found.sort();
    assert_eq!(found, ["AC", "WA", "WA"]);
}
