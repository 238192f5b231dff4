//! Solutions in conversation with an interactor.

use crate::harness::{Workspace, entry, verdicts};

/// Guess the input's number within six tries; the reply is `<`, `>` or `=`.
fn interactor(accept: u8, reject: u8) -> String {
    format!(
        "import sys
secret = int(open(sys.argv[1]).read())
for _ in range(6):
    line = sys.stdin.readline().strip()
    if not line.isdigit():
        print('that is no guess:', line, file=sys.stderr)
        sys.exit({reject})
    print('<=>'[(int(line) >= secret) + (int(line) > secret)], flush=True)
    if int(line) == secret:
        sys.exit({accept})
sys.exit({reject})"
    )
}

const BISECT: &str = "low, high = 1, 20
while True:
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == '=':
        break
    low, high = (guess + 1, high) if reply == '<' else (low, guess - 1)";
const COUNT_UP: &str = "guess = 1\nwhile input(f'{guess}\\n') != '=':\n    guess += 1";

fn with_interactor(style: &str, source: &str) -> Workspace {
    let workspace = Workspace::problem("n : 1..20");
    let settings =
        format!("interactor = 'talk.py'\ninteractor_style = '{style}'\ntime_limit = 0.5");
    workspace.settings(&settings).file("cases/p/talk.py", source);
    workspace
}

fn guessing(style: &str) -> Workspace {
    with_interactor(style, &if style == "icpc" { interactor(42, 43) } else { interactor(0, 1) })
}

/// Checks that each variant gets its verdict on every one of `repeats` cases.
fn always(workspace: &Workspace, repeats: usize, rows: &[(&str, &str, &str)]) {
    for case in 1..=repeats {
        workspace.file(&format!("cases/p/{case}.in"), "13\n");
    }
    for (name, source, _) in rows {
        workspace.variant(name, source);
    }
    let report = workspace.judge("run -j 4", 1);
    for (name, _, verdict) in rows {
        assert_eq!(verdicts(&report, name), vec![*verdict; repeats].join(" "), "{name}");
    }
}

#[test]
fn whoever_fails_first_decides_on_every_run() {
    needs!("python3");
    let crash_afterwards = format!("{BISECT}\nraise SystemExit(1)");
    for style in ["testlib", "icpc"] {
        always(
            &guessing(style),
            5,
            &[
                ("right.py", BISECT, "AC"),
                ("crash.py", "import os\nos.abort()", "RE"),
                ("bad_then_crash.py", "import os\nos.write(1, b'what\\n')\nos.abort()", "WA"),
                ("good_then_crash.py", "import os\nos.write(1, b'1\\n')\nos.abort()", "RE"),
                ("leaves.py", "print(1)", "WA"),
                ("crash_afterwards.py", &crash_afterwards, "RE"),
                ("floods.py", "while True:\n    print(1)", "WA"),
            ],
        );
    }
}

#[test]
fn waiting_for_ever_is_a_time_out() {
    needs!("python3");
    always(
        &guessing("icpc"),
        2,
        &[
            ("waits.py", "input()", "TLE"),
            ("stays.py", &format!("{BISECT}\nimport time\ntime.sleep(600)"), "TLE"),
            ("bad_then_waits.py", "input('what\\n')\nimport time\ntime.sleep(600)", "WA"),
        ],
    );
}

#[test]
fn writing_without_reading_ends_though_the_interactor_never_objects() {
    needs!("python3");
    let echo = "import sys\nfor line in sys.stdin:\n    print(line, flush=True)\nsys.exit(43)";
    always(
        &with_interactor("icpc", echo),
        1,
        &[("deaf.py", "while True:\n    print('1' * 99)", "TLE")],
    );
}

#[test]
fn an_interactor_that_pauses_still_hears_the_bad_query() {
    needs!("python3");
    let late = format!("import time\ntime.sleep(0.5)\n{}", interactor(42, 43));
    let source = "import os\nos.write(1, b'what\\n')\nos.abort()";
    always(&with_interactor("icpc", &late), 2, &[("bad_then_crash.py", source, "WA")]);
}

#[test]
fn the_time_that_the_interactor_thinks_is_not_the_solutions() {
    needs!("python3");
    let slow =
        format!("import time\nwhile time.process_time() < 3:\n    pass\n{}", interactor(0, 1));
    let workspace = with_interactor("testlib", &slow);
    workspace.file("cases/p/1.in", "5\n").variant("a.py", BISECT);
    assert_eq!(verdicts(&workspace.judge("run", 0), "a.py"), "AC");
}

#[test]
fn a_failure_shows_the_dialogue_and_the_interactors_message() {
    needs!("python3");
    let workspace = guessing("testlib");
    workspace.file("cases/p/1.in", "5\n").variant("a.py", "input('9\\n')\ninput('less\\n')");
    workspace.run("run").exits(1).says("that is no guess: less").says("> 9").says("> less");
}

#[test]
fn a_broken_interactor_stops_the_command() {
    needs!("python3");
    for source in
        ["raise ValueError", "import os\ninput()\nos.abort()", "import time\ntime.sleep(600)"]
    {
        let workspace = with_interactor("testlib", source);
        workspace.file("cases/p/1.in", "5\n").variant("a.py", BISECT);
        workspace.run("run").exits(2).says("the interactor cases/p/talk.py");
    }
}

#[test]
fn a_checker_reads_what_a_testlib_interactor_wrote() {
    needs!("python3");
    let workspace = with_interactor("testlib", "import sys\nopen(sys.argv[2], 'w').write(input())");
    workspace.settings("interactor = 'talk.py'\nchecker = 'check.py'").case("1", "5\n", "5\n");
    workspace.file("cases/p/check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != '5')");
    let report = workspace.variant("a.py", "print(5)").variant("b.py", "print(6)").judge("run", 1);
    assert_eq!([verdicts(&report, "a.py"), verdicts(&report, "b.py")], ["AC", "WA"]);
}

#[test]
fn a_search_needs_only_the_interactor() {
    needs!("python3");
    let workspace = guessing("icpc");
    let report = workspace.variant("count_up.py", COUNT_UP).judge("exhaust --time 600", 1);
    assert_eq!(entry(&report, "findings", "count_up.py")["input"], "7\n");
    assert_eq!(verdicts(&workspace.judge("run", 1), "count_up.py"), "WA");
}
