//! A search is no pass without evidence, and loses none that it has.

use std::time::{Duration, Instant};

use crate::harness::{Workspace, entry, verdicts};

const NUMBER: &str = "n : 1..20";

/// A C program that reads `n`, does `action` and prints `n`.
pub fn echo_after(action: &str) -> String {
    let head = ["stdio", "stdlib", "unistd"].map(|name| format!("#include <{name}.h>\n")).concat();
    format!(
        "{head}int main(void) {{ int n; if (scanf(\"%d\", &n) != 1) return 1; {action}; printf(\"%d\\n\", n); }}\n"
    )
}

fn with_brute(spec: &str) -> Workspace {
    let workspace = Workspace::problem(spec);
    workspace.variant("brute.c", &echo_after(""));
    workspace
}

fn found_inputs(workspace: &Workspace) -> Vec<String> {
    let files = workspace
        .path("cases/p/found")
        .read_dir()
        .into_iter()
        .flatten()
        .map(|it| it.unwrap().path());
    let inputs = files.filter(|path| path.extension().is_some_and(|it| it == "in"));
    inputs.filter_map(|path| std::fs::read_to_string(path).ok()).collect()
}

#[test]
fn silence_on_every_input_is_no_agreement() {
    needs!("gcc");
    let workspace = Workspace::problem(NUMBER);
    let mostly_silent = echo_after("if (n < 19) return 0");
    workspace
        .variant("brute.c", &mostly_silent)
        .variant("a.c", &mostly_silent)
        .run("exhaust")
        .exits(0);
    workspace.run("exhaust --max-size 9").exits(2).says("no variant printed anything");
    workspace.run("stress --count 50 --where 'n < 9'").exits(2).says("no variant printed anything");
}

#[test]
fn one_output_for_all_inputs_is_pointed_out_and_no_pass_without_the_function() {
    needs!("gcc");
    let workspace = Workspace::problem(NUMBER);
    workspace.variant("brute.c", &echo_after("n = 7")).variant("a.c", &echo_after("n = 7"));
    workspace.run("exhaust").exits(0).says("The output was \"7\" on all of them");
    workspace
        .file("cases/p/input.spec", "n : 1..20\ncall twice(n) -> int")
        .run("exhaust")
        .exits(2)
        .says("twice");
}

#[test]
fn a_generator_that_repeats_itself_or_prints_nothing_is_no_pass() {
    needs!("gcc");
    let workspace = with_brute("");
    let generator = |body: &str| {
        format!("#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) {{ {body}; }}")
    };
    workspace.variant("a.c", &echo_after(""));
    for (body, code, words) in [
        ("puts(v[1])", 0, "Checked 30 inputs"),
        ("printf(\"%d\\n\", atoi(v[1]) % 3)", 0, "only 3 different inputs"),
        ("puts(\"5\")", 2, "the same input for every seed"),
        ("", 2, "gen.c printed nothing"),
    ] {
        workspace
            .file("gen.c", generator(body))
            .run("stress --generator gen.c --count 30")
            .exits(code)
            .says(words);
    }
}

#[test]
fn a_generator_is_found_in_the_problems_own_folders() {
    needs!("gcc");
    let workspace = with_brute("");
    let generator = "#include <stdio.h>\nint main(int c, char **v) { puts(v[1]); }";
    workspace
        .variant("a.c", &echo_after(""))
        .variant("_gen.c", generator)
        .file("cases/p/other.c", generator);
    for name in ["_gen.c", "other.c"] {
        assert_eq!(
            workspace.judge(&format!("stress --generator {name} --count 9"), 0)["checked"],
            9
        );
    }
}

#[test]
fn each_variant_counts_only_the_inputs_on_which_it_was_judged() {
    needs!("gcc");
    let workspace = with_brute(NUMBER);
    workspace.variant("a.c", &echo_after("")).variant("b.c", &echo_after(""));
    let report = workspace.settings("small = 'n <= 5'").judge("exhaust", 0);
    let scopes = ["brute.c", "a.c"].map(|name| {
        let variant = entry(&report, "variants", name);
        (variant["compared"].as_u64().unwrap(), variant["max_size"].as_u64().unwrap())
    });
    assert_eq!(scopes, [(5, 4), (20, 19)]);
    workspace.settings("[variants.\"b.c\"]\nsmall = 'n > 99'");
    workspace.run("exhaust").exits(2).says("never compared").says("nothing was learnt of b.c");
}

#[test]
fn a_reference_that_never_finishes_and_an_expected_crash_check_nothing() {
    needs!("gcc");
    let workspace = Workspace::problem(NUMBER);
    workspace
        .variant("a.c", &echo_after(""))
        .variant("run_time_error/bad.c", &echo_after("abort()"));
    assert_eq!(workspace.judge("exhaust", 2)["checked"], 0);
    workspace
        .variant("b.c", &echo_after(""))
        .variant("brute.c", &echo_after("for (volatile int on = 1; on;) {}"));
    workspace.settings("[variants.\"brute.c\"]\ntime_limit = 0.2");
    workspace
        .run("exhaust --max-size 99")
        .exits(2)
        .says("the brute force brute.c: it finished no input");
}

#[test]
fn the_closing_sentence_names_its_cuts() {
    needs!("gcc");
    let workspace = with_brute("n : 1..2\na[n] : 1..100");
    workspace
        .variant("a.c", &echo_after(""))
        .run("exhaust")
        .exits(0)
        .says("every valid input, within the cuts below.");
    workspace.file("cases/p/input.spec", "n : 1..20\n// unread: n is prime");
    workspace.run("exhaust").exits(0).says("every valid input.").says("leaves unread: n is prime");
    workspace
        .variant("a.c", &echo_after("n += n == 4"))
        .run("exhaust")
        .exits(1)
        .says("this input may break");
}

#[test]
fn a_failure_that_shows_once_is_reported_as_flaky() {
    needs!("gcc");
    for (failure, verdict, lane) in
        [("abort()", "RE", "auto"), ("n = 0", "WA", "auto"), ("n = 0", "WA", "fresh")]
    {
        let workspace = with_brute(NUMBER);
        let token = workspace.file("token", "").path("token");
        workspace.variant(
            "a.c",
            &echo_after(&format!("if (n == 17 && unlink({token:?}) == 0) {failure}")),
        );
        let report = workspace.judge(&format!("exhaust --no-sandbox --lane {lane}"), 1);
        let finding = entry(&report, "findings", "a.c");
        assert_eq!((&finding["verdict"], &finding["input"]), (&verdict.into(), &"17\n".into()));
        assert!(
            finding["flaky"]["failed"] == 1 && finding["flaky"]["runs"].as_u64().unwrap() > 1,
            "{finding}"
        );
    }
}

#[test]
fn a_brute_force_that_contradicts_itself_blames_nobody() {
    needs!("gcc");
    let workspace = Workspace::problem(NUMBER);
    let token = workspace.file("token", "").path("token");
    workspace
        .variant("brute.c", &echo_after(&format!("if (n == 17 && unlink({token:?}) == 0) n = 0")));
    let report = workspace.variant("a.c", &echo_after("")).judge("exhaust --no-sandbox", 1);
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert!(report["findings"][0]["variant"].is_null(), "{report}");
}

#[test]
fn a_majority_that_is_shown_to_be_wrong_convicts_nobody_and_writes_no_answer() {
    needs!("gcc");
    let workspace = with_brute("n : 1..20");
    let wrong = echo_after("if (n == 2 || n > 10) n = 0");
    workspace.variant("a.c", &wrong).variant("b.c", &wrong).variant("right.c", &echo_after(""));
    workspace.file(
        "gen.c",
        "#include <stdio.h>\nint main(int c, char **v) { puts(*v[1] == '1' ? \"11\" : \"2\"); }",
    );
    workspace.settings("small = 'n <= 3'");
    let report = workspace.judge("stress --generator gen.c --count 2", 1);
    assert_eq!(entry(&report, "variants", "right.c")["failures"], 0, "{report}");
    assert_eq!(
        verdicts(&workspace.judge("run -s right --case 'found/*'", 0), "right.c")
            .matches("AC")
            .count(),
        1
    );
}

#[test]
fn a_finding_is_saved_before_the_search_ends_and_only_its_smallest_form_stays() {
    needs!("gcc");
    let workspace = with_brute("n : 1000..1e9");
    workspace.variant("a.c", &echo_after("n = 0")).variant("b.c", &echo_after(""));
    let mut search = workspace
        .command("exhaust --time 600 -j 1")
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let start = Instant::now();
    while found_inputs(&workspace).is_empty() && start.elapsed() < Duration::from_secs(120) {
        std::thread::sleep(Duration::from_millis(20));
    }
    search.kill().unwrap();
    search.wait().unwrap();
    assert_eq!(found_inputs(&workspace), ["1000\n"]);

    let workspace = with_brute("n : 1..1e9");
    workspace.variant("a.c", &echo_after("n += n >= 54321")).run("stress --count 500").exits(1);
    assert_eq!(found_inputs(&workspace), ["54321\n"]);
}

#[test]
fn a_slow_brute_force_does_not_hold_up_a_timed_search() {
    needs!("gcc");
    let workspace = Workspace::problem("n : 1..1e9");
    workspace
        .variant("a.c", &echo_after(""))
        .variant("brute.c", &echo_after("while (n > 1000) sleep(1)"));
    // Were the brute force seen through, this would take hours.
    let report = workspace.settings("time_limit = 3600").judge("stress --time 2", 0);
    assert!(
        report["checked"].as_u64().unwrap() > 0 && report["unchecked"].as_u64().unwrap() > 0,
        "{report}"
    );
}

#[test]
fn state_between_calls_fails_searches_and_run_and_a_cache_does_not() {
    needs!("python3");
    let workspace = Workspace::problem("n : 1..3\na[n] : 0..2\ncall largest(a) -> int");
    let method = |body: &str| {
        format!("class Solution:\n    seen = {{}}\n    def largest(self, a):\n        {body}\n")
    };
    workspace.variant("brute.py", "def largest(a):\n    return max(a)\n");
    workspace
        .variant("a.py", &method("return self.seen.setdefault(tuple(a), max(a))"))
        .run("exhaust")
        .exits(0);
    workspace.variant("a.py", &method("self.seen.update(dict.fromkeys(a)); return max(self.seen)"));
    let finding = workspace.judge("exhaust", 1)["findings"][0].take();
    assert!(finding["reason"].as_str().unwrap().contains("keeps state between calls"), "{finding}");
    assert_eq!(finding["literal"].as_str().unwrap().lines().count(), 2, "{finding}");
    workspace.run("run").exits(1).says("keeps state between calls");
    workspace
        .file("cases/p/input.spec", "n : 1..3\na[n] : 0..2\ncall Topcoder.largest(a) -> int")
        .run("run")
        .exits(0);
}

#[test]
fn state_that_hangs_a_later_call_fails_and_slow_calls_do_not() {
    needs!("gcc");
    let workspace = Workspace::problem("n : 1..9\ncall f(n) -> int");
    workspace.settings("time_limit = 0.5").variant("brute.c", "int f(int n) { return n; }");
    let slow = "int f(int n) { for (long t = clock(); clock() - t < 40000;); return n; }";
    for n in 1..=9 {
        workspace.case(&n.to_string(), format!("{n}\n"), format!("{n}\n"));
    }
    workspace.variant("a.c", slow).run("run").exits(0);
    workspace
        .variant("a.c", "volatile int i; int f(int n) { while (i != n) i += i < 99; return i; }");
    for command in ["exhaust --no-save", "run"] {
        workspace.run(command).exits(1).says("TLE").says("keeps state between calls");
    }
}

#[test]
fn state_that_the_objects_of_a_class_share_fails_too() {
    needs!("python3");
    let workspace = Workspace::problem("class Bag() ops[1..3]\n| add(x) -> int : 0..2");
    let source = "class Bag:
    items = []
    def __init__(self): self.items = []
    def add(self, x): self.items.append(x); return len(self.items)";
    workspace.variant("brute.py", source).variant("a.py", source).run("exhaust").exits(0);
    workspace.variant("a.py", &source.replace("self.items = []", "pass"));
    for command in ["exhaust", "run"] {
        workspace.run(command).exits(1).says("keeps state between calls");
    }
}

#[test]
fn a_second_search_takes_the_brute_forces_outputs_from_the_first_until_it_changes() {
    needs!("gcc");
    let workspace = Workspace::problem("n : 1..2000");
    let diary = workspace.path("diary");
    let noting = |action: &str| {
        echo_after(&format!(
            "FILE *diary = fopen({diary:?}, \"a\"); fputc('.', diary); fclose(diary); {action}"
        ))
    };
    let runs = |search: &str, code| {
        workspace
            .file("diary", "")
            .run(&format!("exhaust --max-size 2000 --no-sandbox --no-save {search}"))
            .exits(code);
        workspace.read("diary").len()
    };
    workspace.variant("brute.c", &noting("")).variant("a.c", &echo_after(""));
    assert!(runs("", 0) >= 2000);
    workspace.variant("a.c", &echo_after("n += n == 1999"));
    assert!(runs("", 1) < 500, "only audits and the finding run it again");
    assert!(runs("--no-cache", 1) >= 1999);
    workspace.variant("brute.c", &noting("n += n == 1999"));
    assert!(runs("", 0) >= 2000);
}

#[test]
fn a_set_up_that_is_timed_by_the_cpu_clock_is_done_once() {
    needs!("gcc");
    let workspace = with_brute("n : 1..1e5");
    let waits = echo_after("").replace("int n;", "int n; while (clock() < CLOCKS_PER_SEC / 10) {}");
    // Done for each input, it would take hours, and the search would be refused.
    workspace.variant("a.c", &format!("#include <time.h>\n{waits}"));
    assert_eq!(workspace.judge("exhaust --max-size 1e5", 0)["checked"], 100_000);
}

#[test]
fn a_slow_variant_has_a_scope_of_its_own() {
    needs!("gcc");
    let workspace = with_brute("n : 1..1e9");
    workspace.variant("a.c", &echo_after("")).variant("slow.c", &echo_after("usleep(20000)"));
    let report = workspace.judge("exhaust --time 3 -j 1", 0);
    let [fast, slow] = ["a.c", "slow.c"]
        .map(|name| entry(&report, "variants", name)["max_size"].as_u64().unwrap());
    assert!(fast > slow && report["scope"]["max_size"] == slow, "{report}");
}
