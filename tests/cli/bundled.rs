//! The three problems that ship with the project, against counts from independent programs.

use crate::harness::{Ran, Workspace, entry, verdicts};

/// The bundled problem `name` with only these variants.
fn only(name: &str, variants: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    workspace.copy(&format!("cases/{name}/input.spec"), &format!("cases/{name}/input.spec"));
    for path in variants.iter().map(|variant| format!("solutions/{name}/{variant}")) {
        workspace.copy(&path, &path);
    }
    workspace
}

fn everything() -> Workspace {
    let workspace = Workspace::new();
    workspace.copy("cases", "cases").copy("solutions", "solutions");
    workspace
}

#[test]
fn every_variant_does_what_its_folder_says() {
    needs!("gcc", "g++", "python3", "javac", "node");
    let report = everything().run("run --strict --format json").exits(0).json();
    let problems = report["problems"].as_array().unwrap();
    assert_eq!(problems.len(), 3);
    assert!(
        problems.iter().all(|problem| problem["variants"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["ok"] == true))
    );
}

#[test]
fn with_only_rust_the_other_languages_are_named_and_skipped() {
    let workspace = everything();
    let absent = |(language, tool): (&str, &str)| {
        format!("[languages.{language}]\n{tool} = \"no-such-{language}\"\n")
    };
    let tools = [
        ("c", "compiler"),
        ("cpp", "compiler"),
        ("java", "compiler"),
        ("python", "interpreter"),
        ("javascript", "interpreter"),
    ];
    workspace.file("dissent.toml", tools.map(absent).concat());
    let ran: Ran = workspace.run("run --format json").exits(0);
    assert_eq!(ran.stderr.matches("skipping").count(), 5, "{}", ran.stderr);
    let candies = ran.says("C++").says("Python").says("JavaScript").problem();
    assert!(verdicts(&candies, "dijkstra.py").split(' ').all(|verdict| verdict == "SKIP"));
    assert!(verdicts(&candies, "wrong_answer/right_and_down.rs").contains("WA"));
    workspace.run("run spread-stones --strict").exits(2);
}

#[test]
fn right_and_down_first_fails_at_ten_cells() {
    const WRONG: &str = "wrong_answer/right_and_down.rs";
    let workspace = only("moving-candies", &["brute_force/simple_paths.rs", "length_dp.rs", WRONG]);
    let report = workspace.judge("exhaust --max-size 12", 0);
    assert_eq!((&report["checked"], &report["complete"]), (&19_600.into(), &true.into()));
    let finding = entry(&report, "findings", WRONG);
    assert_eq!((&finding["size"], &finding["input"]), (&10.into(), &"2 5\n#.###\n###.#\n".into()));
    for (shape, failures) in [("h == 2 and w == 5", 1), ("h == 3 and w == 4", 0)] {
        let report = workspace.judge(&format!("exhaust --all --max-size 20 --where '{shape}'"), 0);
        assert_eq!(entry(&report, "variants", WRONG)["failures"], failures);
    }
}

#[test]
fn the_greedy_fails_on_2204_of_all_24310_boards() {
    const WRONG: &str = "wrong_answer/nearest_surplus.rs";
    let workspace = only("spread-stones", &["brute_force/board_bfs.rs", "backtracking.rs", WRONG]);
    let report = workspace.judge("exhaust --all --max-size 9", 0);
    assert_eq!(
        (&report["checked"], &report["scope"]["whole_space"]),
        (&24_310.into(), &true.into())
    );
    assert_eq!(entry(&report, "variants", WRONG)["failures"], 2204);
    assert_eq!(entry(&report, "variants", "backtracking.rs")["failures"], 0);
}

const DFS: &str = "wrong_answer/dfs_never_unmarks.rs";

#[test]
fn the_marking_dfs_first_fails_at_six_cells() {
    let workspace = only("shortest-cell-path", &["brute_force/simple_paths.rs", "bfs.rs", DFS]);
    let report = workspace.judge("exhaust --max-size 9", 0);
    assert_eq!(
        (&report["checked"], &entry(&report, "findings", DFS)["size"]),
        (&47_084.into(), &6.into())
    );
    let report = workspace.judge("exhaust --max-size 6 --all", 0);
    assert_eq!(entry(&report, "variants", DFS)["failures"], 12);
}

#[test]
fn stress_shrinks_the_marking_dfs_to_six_cells() {
    let workspace = only("shortest-cell-path", &["brute_force/simple_paths.rs", DFS]);
    workspace.file("cases/shortest-cell-path/problem.toml", "small = 'h * w <= 25'");
    let reaches_six = |seed: &u32| {
        let report = workspace.judge(&format!("stress --count 5000 --seed {seed}"), 0);
        entry(&report, "findings", DFS)["size"] == 6
    };
    assert!((1..=20).filter(reaches_six).count() >= 18);
}
