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
