//! `dissent new`.

use crate::harness::{Workspace, has, verdicts};

#[test]
fn the_starter_of_each_language_passes_run_and_exhaust() {
    for (language, tool, solution) in [
        ("rust", "rustc", "solution.rs"),
        ("c", "gcc", "solution.c"),
        ("cpp", "g++", "solution.cpp"),
        ("python", "python3", "solution.py"),
        ("java", "javac", "Solution.java"),
        ("javascript", "node", "solution.js"),
        ("typescript", "tsc", "solution.ts"),
        ("go", "go", "solution.go"),
        ("csharp", "dotnet", "solution.cs"),
        ("kotlin", "kotlinc", "solution.kt"),
    ] {
        if has(tool) {
            let workspace = Workspace::new();
            workspace.run(&format!("new sum --lang {language}")).exits(0).says("dissent run sum");
            assert_eq!(verdicts(&workspace.judge("run sum --strict", 0), solution), "AC AC");
            assert_eq!(workspace.judge("exhaust sum --max-size 2 --values 3", 0)["complete"], true);
        }
    }
}

#[test]
fn it_joins_the_nearest_workspace_and_overwrites_nothing() {
    let workspace = Workspace::problem("n : 1..9");
    workspace.run("-C cases/p new q").exits(0);
    assert!(workspace.path("solutions/q/solution.rs").exists());
    for refused in ["new p", "new q", "new ../r", "new r --lang cobol", "new r --example missing"] {
        workspace.run(refused).exits(2);
    }
    workspace.pipe("new r --example -", "No example here.").exits(2).says("found no example");
    assert_eq!(workspace.read("cases/p/input.spec"), "n : 1..9");
    assert_eq!(std::fs::read_dir(workspace.path("cases")).unwrap().count(), 2);
}

#[test]
fn a_topcoder_statement_gives_the_call_its_class_and_names() {
    let statement = "Class: Tiles\nMethod: count\nMethod signature: int count(String[] rows, int k)\n\
        Examples\n0)\n{\"#.\",\n \"##\"}\n2\nReturns: 3\nThree are set.\n";
    let workspace = Workspace::new();
    workspace.pipe("new tiles --example -", statement).exits(0);
    assert!(workspace.read("cases/tiles/input.spec").contains("call Tiles.count(rows, k) -> int"));
    assert_eq!(workspace.read("cases/tiles/sample/1.ans"), "3\n");
}

const SHELVES: &str = "Return the lightest gap between two shelves.\n\nExample 1:\nInput: loads = [9,2,6]\n\
    Output: 3\n\nExample 2:\nInput: loads = [1,2,...,40]\nOutput: 1\n\nConstraints:\n\
    2 <= loads.length <= 40\n-50 <= loads[i] <= 50\n";

#[test]
fn a_search_keeps_to_the_constraints_of_the_page_and_reaches_them() {
    needs!("python3");
    let workspace = Workspace::new();
    let gap = |of: &str| {
        format!(
            "def gap(loads):\n    a = sorted({of})\n    return min(y - x for x, y in zip(a, a[1:]))\n"
        )
    };
    workspace
        .file("page.txt", SHELVES)
        .file("brute.py", gap("loads"))
        .file("right.py", gap("loads[::-1]"));
    workspace.file("unsigned.py", gap("map(abs, loads)"));
    let made = workspace.run("new p --example page.txt -s brute.py -s right.py -s unsigned.py");
    made.exits(0).says("could not read page.txt:8");
    let report = workspace.judge("exhaust p --max-size 2", 1);
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(report["findings"][0]["variant"], "unsigned.py");
}

#[test]
fn the_solutions_give_the_function_and_its_types() {
    let workspace = Workspace::new();
    workspace.file("page.txt", "Input: chain = [4,1], by = 2\nOutput: [8,2]\n").file(
        "a.cpp",
        "class Solution {\n  int twice(int x) { return 2 * x; }\npublic:\n  \
         ListNode* scale(ListNode* chain, int by) { return chain; }\n};",
    );
    workspace
        .run("new p --example page.txt -s a.cpp")
        .exits(0)
        .says("// unread: the page has no Constraints");
    let spec = workspace.read("cases/p/input.spec");
    assert!(
        spec.contains(" linked\n") && spec.contains("call scale(chain, by) -> linked"),
        "{spec}"
    );
}
