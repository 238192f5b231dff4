//! `dissent hunt`. Most hunts here end by a count, so that a busy machine changes nothing.

use serde_json::Value;

use crate::harness::{Workspace, entry};

const ARRAY: &str = "n : 1..2000\na[n] : 1..1e9\n";

/// A problem whose brute force and `wrong` are `source` with its `@` filled in.
fn pair(spec: &str, extension: &str, source: &str, [right, wrong]: [&str; 2]) -> Workspace {
    let workspace = Workspace::problem(spec);
    workspace.variant(&format!("brute.{extension}"), &source.replace('@', right));
    workspace.variant(&format!("wrong.{extension}"), &source.replace('@', wrong));
    workspace
}

fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ long long n, x, sum = 0; scanf(\"%lld\", &n); {body} }}"
    )
}

fn summing(end: &str) -> String {
    c(&format!("while (n-- && scanf(\"%lld\", &x)) sum += x; {end}"))
}

fn stage<'a>(problem: &'a Value, name: &str) -> &'a Value {
    problem["stages"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

#[test]
fn a_special_value_is_found_and_saved() {
    needs!("cc");
    let workspace =
        pair("n : 1..1e18\n", "c", &c("printf(\"%d\", n @ 60 * 987654321LL);"), ["<", "<="]);
    let problem = workspace.judge("hunt --count 20000", 1);
    let finding = entry(&problem, "findings", "wrong.c");
    assert_eq!((&problem["method"], &finding["found_by"]), (&"hunt".into(), &"special".into()));
    assert_eq!(finding["input"], "59259259260\n");
    workspace.run("run").exits(1).says(finding["saved_as"].as_str().unwrap());
    workspace.run("hunt").exits(1).says("found by stored");
}

#[test]
fn comparisons_lead_to_a_value_that_stands_nowhere_in_the_source() {
    let body = |language| match language {
        "c" => {
            c("for (x = 1; x < 900; x++) sum += x * x * x + 7; printf(\"%d\", n - sum @ n % 1);")
        }
        "py" => "n = int(input())\nprint(n - sum(x**3 + 7 for x in range(90)) @ 0)".to_owned(),
        _ => "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
              let n: i64 = text.trim().parse().unwrap();
              let sum: i64 = (1..std::hint::black_box(900)).map(|x| x * x * x + 7).sum();
              println!(\"{}\", n - sum @ 0); }"
            .to_owned(),
    };
    for (language, tool) in [("c", "cc"), ("py", "python3"), ("rs", "rustc")] {
        needs!("cc", tool);
        let workspace = pair("n : 1..1e15\n", language, &body(language), ["<", "<="]);
        let problem = workspace.judge("hunt --count 6000 --no-save", 1);
        assert_eq!(problem["findings"][0]["found_by"], "guided", "{language}");
    }
}

#[test]
fn right_solutions_raise_no_alarm_and_any_number_of_jobs_or_shards_does_the_same() {
    needs!("cc");
    let workspace = pair(ARRAY, "c", &summing("printf(\"%lld\", @);"), ["sum", "sum * 2 / 2"]);
    let [one, three] =
        ["-j1", "-j3"].map(|jobs| workspace.judge(&format!("hunt --count 1500 {jobs}"), 0));
    assert_eq!(one["stages"], three["stages"]);
    for name in ["small", "random", "special", "guided", "slow"] {
        assert!(stage(&one, name)["checked"].as_u64() > Some(0), "{name}: {one}");
    }
    for shard in 1..=2 {
        let ran = workspace.run(&format!("hunt --count 1500 --shard {shard}/2 --format json"));
        workspace.file(&format!("{shard}.json"), ran.exits(0).stdout);
    }
    let merged = workspace.judge("merge 1.json 2.json", 0);
    assert_eq!((&merged["checked"], &merged["stages"]), (&one["checked"], &one["stages"]));
}

#[test]
fn merged_shards_show_the_finding_of_a_single_hunt() {
    needs!("cc");
    let workspace = pair(ARRAY, "c", &summing("printf(\"%d\", sum @ 123456789);"), ["<", "<="]);
    for shard in 1..=3 {
        let ran =
            workspace.run(&format!("hunt --count 15000 --no-save --shard {shard}/3 --format json"));
        workspace.file(&format!("{shard}.json"), ran.stdout);
    }
    let single = workspace.judge("hunt --count 15000 --no-save", 1);
    assert_eq!(workspace.judge("merge 1.json 2.json 3.json", 1)["findings"], single["findings"]);
}

#[test]
fn a_chain_in_a_hash_table_is_a_time_out() {
    needs!("cc");
    let body = "static long long key[100000]; static int next[100000], head[50021];
        for (int i = 1; i <= n; i++) {
            scanf(\"%lld\", &key[i]);
            int bucket = @ % 50021, at = head[bucket];
            while (at && key[at] != key[i]) at = next[at];
            if (!at) next[i] = head[bucket], head[bucket] = i, sum++;
        }
        printf(\"%lld\", sum);";
    let mixed = "(key[i] * 0x9e3779b97f4a7c15ull >> 20)";
    let workspace = pair("n : 1..4e4\na[n] : 1..1e12\n", "c", &c(body), [mixed, "key[i]"]);
    workspace.settings("time_limit = 0.1");
    let problem = workspace.judge("hunt --count 600 --no-save", 1);
    let finding = entry(&problem, "findings", "wrong.c");
    assert_eq!((&finding["verdict"], &finding["found_by"]), (&"TLE".into(), &"slow".into()));
}

#[test]
fn undefined_behaviour_is_found_in_a_lone_solution() {
    needs!("cc");
    let workspace = Workspace::problem(ARRAY);
    let body =
        "int total = 0; while (n-- && scanf(\"%lld\", &x)) total += (int)x; printf(\"%d\", total);";
    workspace.variant("alone.c", &c(body));
    let problem = workspace.judge("hunt --count 2000 --no-save", 1);
    let finding = entry(&problem, "findings", "alone.c");
    assert_eq!((&finding["found_by"], &finding["size"]), (&"undefined".into(), &3.into()));
    assert!(finding["reason"].as_str().unwrap().starts_with("undefined behaviour: signed integer"));

    workspace.variant("alone.c", &summing("printf(\"%lld\", sum);"));
    workspace.run("hunt --count 500").exits(2).says("Answers were not checked");
}

#[test]
fn with_no_spec_stored_cases_are_changed_within_what_the_validator_accepts() {
    needs!("cc");
    let workspace =
        pair("", "c", &summing("printf(\"%d\", @);"), ["sum >= 500", "sum > 500 || sum < 0"]);
    workspace.case("1", "3\n4 5 6\n", "0\n");
    workspace.run("hunt --count 100").exits(2).says("without a validator");

    let validator = c("if (n < 1) return 1;
        while (n--) if (scanf(\"%lld\", &x) != 1 || x < 1 || x > 400) return 1;
        return scanf(\"%lld\", &x) == 1;");
    workspace.file("cases/p/validate.c", validator).settings("validator = \"validate.c\"");
    let problem = workspace.judge("hunt --count 60000 --no-save", 1);
    let input = entry(&problem, "findings", "wrong.c")["input"].as_str().unwrap();
    let numbers: Vec<u64> = input.split_whitespace().map(|it| it.parse().unwrap()).collect();
    assert_eq!((numbers[0] as usize + 1, numbers[1..].iter().sum()), (numbers.len(), 500));
    assert!(numbers[1..].iter().all(|it| (1..=400).contains(it)), "{input}");
}

#[test]
fn a_slow_reference_does_not_keep_large_inputs_from_the_others() {
    needs!("cc");
    let workspace = Workspace::problem("n : 1..1e5\na[n] : 1..9\n");
    workspace.variant("brute.c", &c("for (volatile long long i = n; i > 50;); puts(\"1\");"));
    workspace.variant("wrong.c", &c("puts(\"1\"); return n == 100000;"));
    let problem = workspace.judge("hunt --time 20 --no-save", 1);
    assert_eq!(entry(&problem, "findings", "wrong.c")["verdict"], "RE");
}

#[test]
fn a_pasted_page_needs_no_workspace() {
    needs!("python3");
    let page = "Constraints\n1 ≤ N ≤ 10^18\n\nInput\nThe input is given from Standard Input in the \
        following format:\nN\n\nOutput\nPrint the root.\n\nSample Input 1\n10\nSample Output 1\n3\n";
    let workspace = Workspace::new();
    workspace.file("page.txt", page).file("mine.py", "print(int(int(input()) ** 0.5))");
    workspace.file("sure.py", "import math\nprint(math.isqrt(int(input())))");
    let problem =
        workspace.judge("hunt --page page.txt mine.py --reference sure.py --count 5000", 1);
    assert_eq!(entry(&problem, "findings", "mine.py")["verdict"], "WA");
    assert_eq!(workspace.path("").read_dir().unwrap().count(), 3);
    workspace.run("hunt --page page.txt").exits(2).says("needs the solutions");
}
