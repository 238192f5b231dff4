//! `--shard` and `merge` against a single run.

use serde_json::Value;

use crate::harness::Workspace;
use crate::lanes::{SUM, SUM_SPEC};
use crate::search::{FROM_THREE, wrong_where};

/// Leaves the shards' reports as `1.json` to `3.json`, and returns them.
fn assert_merges_to_one_run(workspace: &Workspace, search: &str, code: i32) -> [Value; 3] {
    let whole = workspace.judge(&format!("{search} --no-save"), code);
    let shards = [1, 2, 3].map(|index| {
        let ran = workspace.run(&format!("{search} --no-save --shard {index}/3 --format json"));
        workspace.file(&format!("{index}.json"), &ran.stdout);
        ran.problem()
    });
    assert_eq!(workspace.judge("merge 3.json 1.json 2.json", code), whole, "{search}");
    shards
}

#[test]
fn shards_divide_evenly_and_merge_to_the_same_counts_and_findings() {
    let workspace = Workspace::problem(&format!("{SUM_SPEC}where a[n-1] != 1"));
    workspace
        .variant("brute.rs", SUM)
        .variant("a.rs", &wrong_where(FROM_THREE))
        .variant("b.rs", SUM);
    workspace.variant("wrong_answer/c.rs", &wrong_where("a.len() >= 5 && a[0] == 1"));
    for shard in assert_merges_to_one_run(&workspace, "exhaust --max-size 6", 1) {
        assert!(shard["checked"].as_u64().unwrap().abs_diff(728 / 3) < 25, "{shard}");
    }
    assert_merges_to_one_run(&workspace, "exhaust --max-size 6 --all", 1);
    assert_merges_to_one_run(&workspace, "exhaust --max-size 6 -s b", 0);
    assert_merges_to_one_run(&workspace, "stress --count 200 --seed 5", 1);
}

#[test]
fn a_search_that_ends_early_merges_to_the_same_counts_too() {
    let workspace = Workspace::problem(&format!("{SUM_SPEC}where a[n-1] != 1"));
    workspace.variant("brute.rs", SUM).variant("a.rs", &wrong_where("a.len() >= 5 && a[0] == 1"));
    workspace.settings("small = 'n != 3'");
    assert_merges_to_one_run(&workspace, "exhaust --max-size 6", 1);
    assert_merges_to_one_run(&workspace, "stress --count 300", 1);
}

#[test]
fn a_missing_doubled_or_foreign_shard_is_an_error() {
    let workspace = Workspace::problem(SUM_SPEC);
    workspace.variant("brute.rs", SUM).variant("a.rs", SUM);
    assert_merges_to_one_run(&workspace, "exhaust --max-size 2", 0);
    workspace.run("merge 1.json 3.json").exits(2).says("shard 2/3 of p is missing");
    workspace.run("merge 1.json 2.json 2.json 3.json").exits(2).says("both shard 2/3");
    let save = |search: &str| {
        workspace
            .file("x.json", workspace.run(&format!("{search} --format json")).stdout)
            .run("merge 1.json 2.json x.json")
            .exits(2)
    };
    save("exhaust --max-size 3 --shard 3/3").says("another search");
    save("exhaust --max-size 2").says("not the report of a shard");
    workspace.variant("a.rs", &wrong_where("false"));
    save("exhaust --max-size 2 --shard 3/3").says("another search");
    workspace.file("x.json", "{").run("merge x.json").exits(2).says("x.json is not a JSON report");
    workspace.run("exhaust --shard 4/3").exits(2).says("K/N");
}
