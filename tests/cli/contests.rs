//! Folders that hold a whole contest, and the limits that other tools stored in them.

use serde_json::json;

use crate::harness::{Workspace, entry, verdicts};

const DOUBLE: &str = "print(2 * int(input()))";
const SQUARE: &str = "print(int(input()) ** 2)";

/// Each problem of a run, with its variants and cases.
fn judged(workspace: &Workspace, words: &str, code: i32) -> Vec<String> {
    let report = workspace.run(&format!("run {words} --format json")).exits(code).json();
    let results = report["problems"].as_array().unwrap().iter().flat_map(|problem| {
        problem["results"].as_array().unwrap().iter().map(move |it| {
            let words = [&problem["name"], &it["variant"], &it["case"], &it["verdict"]];
            words.map(|word| word.as_str().unwrap()).join(" ")
        })
    });
    results.collect()
}

#[test]
fn each_task_of_a_flat_folder_keeps_its_own_sources_cases_and_findings() {
    needs!("python3");
    let workspace = Workspace::new();
    workspace.file("a.py", SQUARE).file("a_brute.py", DOUBLE).file("a.spec", "n : 2..9");
    workspace.file("a1.in", "2\n").file("a1.out", "4\n").file("c.py", "pass");
    workspace.file("b.py", SQUARE).file("b1.in", "3\n").file("b1.out", "9\n");
    assert_eq!(judged(&workspace, "", 0), ["a a_brute.py a1 AC", "a a.py a1 AC", "b b.py b1 AC"]);
    workspace.run("run").exits(0).says("passed over c.py");

    let report = workspace.judge("exhaust a --time 600", 1);
    let saved = entry(&report, "findings", "a.py")["saved_as"].as_str().unwrap().to_owned();
    assert!(judged(&workspace, "a.py", 1).contains(&format!("a a.py {saved} WA")));
    workspace.pipe("add b -s b.py", "2\n").exits(0);
    workspace.pipe("add b.py -s b.py --name big", "50\n").exits(0);
    let own = ["b b.py b1 AC", "b b.py b2 AC", "b b.py b_big AC"];
    assert_eq!(judged(&workspace, "b", 0), own);
    assert_eq!(verdicts(&workspace.judge("run a", 1), "a.py"), "AC WA");
    workspace.run("run c.py").exits(2).says("no cases");
}

#[test]
fn other_tools_limits_apply_to_their_own_source_unless_settings_say_otherwise() {
    needs!("python3");
    let workspace = Workspace::new();
    for (name, milliseconds) in [("a.py", 4000), ("b.py", 0), ("gone.py", 9000)] {
        let tests = json!([{"input": "2", "output": if name == "gone.py" { "5" } else { "4" }}]);
        let cph = json!({"tests": tests, "timeLimit": milliseconds, "memoryLimit": 512});
        workspace.file(&format!(".cph/.{name}_77.prob"), cph.to_string());
    }
    workspace.file("a.py", DOUBLE).file("b.py", DOUBLE);
    let limit = |name| {
        entry(&workspace.judge(&format!("run {name}"), 0), "variants", name)["time_limit"].clone()
    };
    assert_eq!([limit("a.py"), limit("b.py")], [4.0, 2.0]);
    workspace.file("a.toml", "time_limit = 7");
    assert_eq!([limit("a.py"), limit("b.py")], [7.0, 2.0]);
}

#[test]
fn stored_tolerances_are_absolute_or_relative_as_the_tool_says() {
    needs!("python3");
    let atcoder_tools = |kind: &str| {
        let judge = json!({"judge_type": "decimal", "error_type": kind, "diff": 1e-3});
        ("metadata.json", json!({"sample_in_pattern": "in_*.txt", "judge": judge}).to_string())
    };
    let cargo_compete = |kind: &str| {
        let cases = "cases:\n  - in: |\n      1\n    out: |\n      1000.0\n";
        (
            "testcases/a.yml",
            format!("timelimit: 1s 500ms\nmatch:\n  Float:\n    {kind}_error: 1e-3\n{cases}"),
        )
    };
    for (kind, code) in [("relative", 0), ("absolute", 1)] {
        for (name, content) in [atcoder_tools(kind), cargo_compete(kind)] {
            let workspace = Workspace::new();
            workspace.file(name, content).file("in_1.txt", "1\n").file("out_1.txt", "1000.0\n");
            workspace.file("a.py", "print(1000.5)").judge("run", code);
        }
    }
}

#[test]
fn a_folder_under_a_workspace_is_judged_by_itself() {
    needs!("python3");
    let workspace = Workspace::problem("");
    workspace.variant("fine.py", DOUBLE).case("1", "3\n", "6\n");
    let tests = r#"[{"test": "3\n", "correct_answers": ["6"]}]"#;
    workspace.file("round/a.py", SQUARE).file("round/a.py:tests", tests).file("notes/x.txt", "");
    assert_eq!(judged(&workspace, "-C round", 1), ["round a.py a.py/1 WA"]);
    assert_eq!(judged(&workspace, "-C notes", 0), ["p fine.py 1 AC"]);
}

#[test]
fn named_sources_are_compared_and_an_unclear_stem_is_refused() {
    needs!("python3");
    let workspace = Workspace::new();
    workspace.file("x.py", DOUBLE).file("y.py", SQUARE).file("z.py", DOUBLE).file("1.in", "3\n");
    workspace.judge("compare x.py z.py", 0);
    assert_eq!(workspace.judge("compare x.py y.py", 1)["variants"].as_array().unwrap().len(), 2);

    let workspace = Workspace::problem("");
    workspace.variant("a.py", DOUBLE).case("1", "3\n", "6\n");
    workspace.file("solutions/q/a.py", DOUBLE).file("solutions/q/a.py3", SQUARE);
    workspace.run("run -s a").exits(2).says("could be any of");
}

#[test]
fn setters_layouts_that_are_not_read_are_named_and_refused() {
    for (name, content, tool) in [
        ("problem.json", r#"{"time_limit": 1}"#, "TPS"),
        ("task.yaml", "time_limit: 1", "CMS"),
        ("config", "[task]\nversion=v3", "pisek"),
        ("generators/generators.yaml", "data: {}", "BAPCtools"),
    ] {
        let workspace = Workspace::new();
        workspace.file(name, content).file("sol/a.py", DOUBLE).file("1.in", "1").file("1.out", "2");
        for words in ["run", "run sol/a.py", "run -C sol"] {
            workspace.run(words).exits(2).says(tool).says("not supported");
        }
    }
}
