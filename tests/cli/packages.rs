//! ICPC problem packages of both versions.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::harness::{REPOSITORY, Workspace, entry, verdicts};

const LEGACY: &str = "name: Double\n";
const CURRENT: &str = "problem_format_version: 2025-09\n";
const DOUBLE: &str = "print(2 * int(input()))";
const SQUARE: &str = "print(int(input()) ** 2)";

/// Double a number: 2 in the sample and 3 in the secret data.
fn package(yaml: &str, files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    let usual = [
        ("problem.yaml", yaml),
        ("data/sample/1.in", "2\n"),
        ("data/sample/1.ans", "4\n"),
        ("data/secret/1.in", "3\n"),
        ("data/secret/1.ans", "6\n"),
        ("submissions/accepted/double.py", DOUBLE),
    ];
    for (name, content) in usual.iter().chain(files) {
        workspace.file(name, content);
    }
    workspace
}

#[test]
fn each_version_has_its_own_rules_for_the_verdict_folders() {
    needs!("python3");
    let files = [
        ("submissions/wrong_answer/square.py", SQUARE),
        ("submissions/run_time_error/both.py", "print(1 // (int(input()) - 3))"),
    ];
    for (yaml, code) in [(LEGACY, 0), (CURRENT, 1)] {
        let report = package(yaml, &files).judge("run", code);
        assert_eq!(verdicts(&report, "run_time_error/both.py"), "WA RE");
        assert_eq!(entry(&report, "variants", "run_time_error/both.py")["ok"], code == 0);
        assert_eq!(entry(&report, "variants", "wrong_answer/square.py")["ok"], true);
    }
    let allowed = "run_time_error:\n  permitted: [WA, RTE]\n";
    package(CURRENT, &files).file("submissions/submissions.yaml", allowed).judge("run", 0);
}

/// Doubles, after using this many seconds of CPU time on the secret case.
fn slow(seconds: f64) -> String {
    format!(
        "import time\nn = int(input())\nwhile n == 3 and time.process_time() < {seconds}:\n    pass\nprint(2 * n)"
    )
}

#[test]
fn the_time_limit_is_derived_from_the_submissions_that_must_fit() {
    needs!("python3");
    let limit = |yaml: &str, files: &[(&str, &str)]| {
        let report = package(yaml, files).judge("run", 0);
        entry(&report, "variants", "accepted/double.py")["time_limit"].as_f64().unwrap()
    };
    assert!(limit(LEGACY, &[("submissions/accepted/slow.py", &slow(0.45))]) >= 3.0);
    assert_eq!(limit(&format!("{CURRENT}limits:\n  time_limit: 1.5\n"), &[]), 1.5);
    let slow_and_wrong = slow(0.55).replace("2 * n", "n");
    assert!(limit(CURRENT, &[("submissions/wrong_answer/slow.py", &slow_and_wrong)]) >= 2.0);
    assert_eq!(limit(CURRENT, &[("submissions/brute_force/slow.py", &slow(30.0))]), 1.0);
}

#[test]
fn groups_have_their_own_flags_share_cases_and_get_a_verdict_each() {
    needs!("python3");
    for (yaml, file, flags) in [
        (LEGACY, "testdata.yaml", "output_validator_flags: float_absolute_tolerance 0.5"),
        (CURRENT, "test_group.yaml", "output_validator_args: [float_absolute_tolerance, '0.5']"),
    ] {
        let workspace = package(
            &format!("{yaml}type: scoring\n"),
            &[
                (&format!("data/secret/loose/{file}"), flags),
                ("data/invalid_input/1.in", "x"),
                ("submissions/partially_accepted/near.py", "print(2 * int(input()) + 0.25)"),
            ],
        );
        for name in ["1.in", "1.ans"] {
            let link = workspace.path(&format!("data/secret/loose/{name}"));
            std::os::unix::fs::symlink(format!("../{name}"), link).unwrap();
        }
        assert_eq!(verdicts(&workspace.judge("run", 0), "partially_accepted/near.py"), "WA WA AC");
        workspace.run("run").exits(0).says("by group");
    }
}

#[test]
fn a_custom_validator_gets_its_flags_and_may_have_scripts() {
    needs!("python3");
    let at_least = "import sys\nassert sys.argv[4:] == ['lax']\n\
        sys.exit(42 if int(input()) >= int(open(sys.argv[2]).read()) else 43)";
    let submissions = [
        ("submissions/accepted/square.py", SQUARE),
        ("submissions/wrong_answer/five.py", "print(5)"),
    ];
    let legacy = package("validation: custom\nvalidator_flags: lax\n", &submissions);
    legacy.file("output_validators/check/check.py", at_least);
    let current = package(CURRENT, &submissions);
    current
        .file("output_validator/build", "#!/bin/sh\ncp rule.txt rule.sh\n")
        .file("output_validator/rule.txt", "read n; [ $n -ge $(cat $2) ] && exit 42; exit 43\n")
        .file("output_validator/run", "#!/bin/sh\n. \"$(dirname \"$0\")/rule.sh\"\n");
    for workspace in [&legacy, &current] {
        assert_eq!(verdicts(&workspace.judge("run", 0), "wrong_answer/five.py"), "AC WA");
    }
    assert!(!current.path("output_validator/rule.sh").exists());
    current.file("output_validator/rule.txt", "exit 0\n").run("run").exits(2).says("42 accepts");
    current
        .file("output_validator/build", "#!/bin/sh\nexit 1\n")
        .run("run")
        .exits(2)
        .says("does not compile");
}

#[test]
fn an_interactive_package_runs() {
    needs!("python3");
    let ask = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n\
        sys.exit(42 if int(input()) == 2 * n else 43)";
    for (yaml, path) in [
        ("validation: custom interactive\n", "output_validators/ask.py"),
        (&format!("{CURRENT}type: interactive\n"), "output_validator/ask.py"),
    ] {
        let workspace = package(yaml, &[(path, ask), ("submissions/wrong_answer/a.py", SQUARE)]);
        assert_eq!(verdicts(&workspace.judge("run", 0), "wrong_answer/a.py"), "AC WA");
    }
}

#[test]
fn input_validators_guard_stored_and_added_cases() {
    needs!("python3");
    let below_nine = "import sys\nsys.exit(42 if int(input()) < 9 else 43)";
    let workspace = package(LEGACY, &[("input_validators/small.py", below_nine)]);
    workspace
        .file("answer", "18\n")
        .pipe("add --answer answer", "9\n")
        .exits(2)
        .says("not a valid input");
    workspace.pipe("add -s double", "8\n").exits(0);
    assert_eq!(workspace.read("data/secret/2.ans"), "16\n");

    workspace.file("input_validators/other.cpp", "no program");
    workspace.file("dissent.toml", "[languages.cpp]\ncompiler = 'no-such-compiler'");
    workspace.run("run").exits(0).says("other.cpp cannot be run");
    workspace
        .file("data/secret/2.in", "9\n")
        .run("run")
        .exits(2)
        .says("data/secret/2.in is not a valid input");
    workspace
        .file("input_validators/small.py", "def (")
        .run("run")
        .exits(2)
        .says("small.py does not compile");
}

#[test]
fn a_submission_may_be_a_folder() {
    needs!("python3", "gcc", "javac");
    let files = [
        ("py/main.py", "from parts.twice import twice\nprint(twice(int(input())))"),
        ("py/parts/twice.py", "def twice(n):\n    return 2 * n"),
        ("c/a.c", "#include \"twice.h\"\nint twice(int n) { return 2 * n; }"),
        ("c/twice.h", "#include <stdio.h>\nint twice(int n);"),
        (
            "c/b.c",
            "#include \"twice.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }",
        ),
        ("java/Adder.java", "public class Adder { static int twice(int n) { return n + n; } }"),
        (
            "java/Start.java",
            "public class Start { public static void main(String[] a) throws Exception { System.out.println(Adder.twice(System.in.read() - '0')); } }",
        ),
    ];
    let workspace = package(LEGACY, &[]);
    for (name, source) in files {
        workspace.file(&format!("submissions/accepted/{name}"), source);
    }
    let report = workspace.judge("run", 0);
    for name in ["accepted/py", "accepted/c", "accepted/java"] {
        assert_eq!(verdicts(&report, name), "AC AC");
    }
}

#[test]
fn included_files_join_each_submission() {
    needs!("python3", "gcc", "javac");
    let files = [
        ("include/python3/main.py", "from double import twice\nprint(twice(int(input())))"),
        ("submissions/accepted/double.py", "def twice(n):\n    return 2 * n"),
        ("submissions/wrong_answer/own/double.py", "def twice(n):\n    return n * n"),
        ("submissions/wrong_answer/own/main.py", DOUBLE),
        ("include/c/twice.h", "#include <stdio.h>\nint twice(int n);"),
        (
            "include/c/grader.c",
            "#include \"twice.h\"\nint main() { printf(\"%d\", twice(getchar() - '0')); }",
        ),
        ("submissions/accepted/a.c", "#include \"twice.h\"\nint twice(int n) { return 2 * n; }"),
        (
            "include/java/Io.java",
            "public class Io { static int digit() throws Exception { return System.in.read() - '0'; } }",
        ),
        (
            "submissions/accepted/A.java",
            "public class A { public static void main(String[] a) throws Exception { System.out.println(2 * Io.digit()); } }",
        ),
    ];
    let report = package(CURRENT, &files).judge("run", 0);
    for name in ["accepted/double.py", "accepted/a.c", "accepted/A.java"] {
        assert_eq!(verdicts(&report, name), "AC AC");
    }
    assert_eq!(verdicts(&report, "wrong_answer/own"), "AC WA");
}

#[test]
fn what_is_not_supported_is_named_and_never_passes_as_a_failure() {
    needs!("python3");
    let files = [
        ("submissions/run_time_error/old.py", "print 2 * int(raw_input())"),
        ("submissions/wrong_answer/a.swift", "print(1)"),
        ("submissions/wrong_anwser/a.py", SQUARE),
    ];
    let ran = package(LEGACY, &files).run("run --format json").exits(0);
    let report = ran.says("Python 2").says("Swift").says("did you mean wrong_answer/").problem();
    for (path, _) in files {
        assert_eq!(verdicts(&report, &path["submissions/".len()..]), "SKIP SKIP");
    }
    package(&format!("{CURRENT}type: multi-pass\n"), &[]).run("run").exits(2).says("multi-pass");
    let broken = package(LEGACY, &[("submissions/run_time_error/a.py", "def (")]);
    assert_eq!(verdicts(&broken.judge("run", 1), "run_time_error/a.py"), "CE CE");
}

#[test]
fn a_package_with_a_spec_is_searched() {
    needs!("python3");
    let files = [
        ("input.spec", "n : 2..9"),
        ("submissions/accepted/sum.py", "n = int(input())\nprint(n + n)"),
        ("submissions/accepted/square.py", SQUARE),
    ];
    let workspace = package(LEGACY, &files);
    let report = workspace.judge("exhaust --where 'n > 3' --time 600", 1);
    assert_eq!(entry(&report, "findings", "accepted/square.py")["input"], "4\n");
    assert_eq!(verdicts(&workspace.judge("run", 1), "accepted/square.py"), "AC WA WA");
}

/// The validator's published test files are not ours, and so are not in this repository.
#[test]
fn the_default_validator_agrees_with_its_published_cases() {
    let folder = Path::new(REPOSITORY).join("../shared/icpc-default-validator");
    let Ok(entries) = fs::read_dir(&folder) else {
        let notice = "skipped the default validator's published cases: there is no";
        return writeln!(std::io::stderr(), "{notice} {}", folder.display()).unwrap();
    };
    let workspace = Workspace::new();
    workspace.file("problem.yaml", "limits:\n  time_limit: 10\n").file(
        "submissions/accepted/echo.rs",
        "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }",
    );
    let mut cases: Vec<_> = entries.map(|it| it.unwrap().path()).filter(|it| it.is_dir()).collect();
    cases.sort();
    assert_eq!(cases.len(), 24);
    let mut expected = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let read = |name| fs::read(case.join(name)).unwrap_or_default();
        let flags = String::from_utf8(read("args.txt")).unwrap().replace('\n', " ");
        let at = |name| format!("data/secret/{number:02}/{name}");
        workspace.file(&at("testdata.yaml"), format!("output_validator_flags: '{flags}'"));
        workspace.file(&at("1.in"), read("user.out")).file(&at("1.ans"), read("judge.ans"));
        expected.push(if read("expected_exit_code.txt").starts_with(b"42") { "AC" } else { "WA" });
    }
    assert_eq!(verdicts(&workspace.judge("run", 1), "accepted/echo.rs"), expected.join(" "));
}

#[test]
fn what_the_format_ignores_or_forbids_is_named() {
    needs!("python3");
    let files = [
        ("data/secret/1 (copy).in", "5\n"),
        ("data/secret/lone.in", "5\n"),
        ("submissions/accepted/old draft.py", SQUARE),
        ("submissions/accepted/long.py", &format!("{}\n{DOUBLE}", "#".repeat(2000))),
        ("submissions/accepted/two.py", "import sys\nsys.stdout.write(str(2 * long(input())))"),
        ("submissions/submissions.yaml", "accepted:\n  secret/gone: {permitted: [AC]}"),
    ];
    let workspace = package(&format!("{CURRENT}limits: {{code: 1, memroy: 64}}"), &files);
    let said = [
        "1 (copy).in",
        "for secret/lone",
        "old draft.py",
        "limits.code",
        "Python 2",
        "secret/gone",
        "`memory`",
    ];
    said.into_iter().fold(workspace.run("run").exits(0), |ran, words| ran.says(words));
    workspace.file("submissions/submissions.yaml", "accepted:\n  secret: {requierd: [AC]}");
    workspace.run("run").exits(2).says("did you mean `required`");
}

#[test]
fn a_submission_finds_included_data_and_is_charged_for_standard_error() {
    needs!("python3");
    let noisy = format!("import sys\nsys.stderr.write('x' * (2 << 20))\n{DOUBLE}");
    let files = [
        ("include/default/factor", "2"),
        ("submissions/accepted/a.py", "print(int(open('factor').read()) * int(input()))"),
        ("submissions/accepted/noisy.py", &noisy),
    ];
    let workspace = package(&format!("{CURRENT}limits: {{output: 1}}"), &files);
    let report = workspace.judge("run", 1);
    assert_eq!(
        [verdicts(&report, "accepted/a.py"), verdicts(&report, "accepted/noisy.py")],
        ["AC AC", "OLE OLE"]
    );
    workspace.file("problem.yaml", "limits: {output: 1}").judge("run", 0);
    workspace.file("include/default/factor", "3").judge("run", 1);
}

#[test]
fn a_bapctools_package_is_judged_only_once_its_tests_are_generated() {
    needs!("python3");
    let generators =
        "data:\n  secret:\n    data:\n      - one: gen 1\n      - two: {generate: gen 2}";
    let workspace = package(LEGACY, &[("generators/generators.yaml", generators)]);
    workspace.run("run").exits(2).says("BAPCtools").says("bt generate");
    workspace.file("data/secret/2.in", "4\n").file("data/secret/2.ans", "8\n");
    workspace.run("run").exits(0).says("generators.yaml is not run");
}
