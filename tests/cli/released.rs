//! What the first release stored still opens. That release wrote all of the fixture, the reports
//! of its own `merge` and `run` included.

use serde_json::Value;

use crate::harness::Workspace;

fn released() -> Workspace {
    let workspace = Workspace::new();
    workspace.copy("tests/fixtures/release-1", ".");
    workspace
}

/// Every field of `old` is in `new`, with the same value.
#[track_caller]
fn assert_keeps(new: &Value, old: &Value) {
    match old {
        Value::Object(fields) => {
            let is_measured = |name: &str| ["cpu_ms", "memory_kib", "lane"].contains(&name);
            fields
                .iter()
                .filter(|it| !is_measured(it.0))
                .for_each(|(name, it)| assert_keeps(&new[name], it));
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{new} was {old}");
            items.iter().enumerate().for_each(|(index, item)| assert_keeps(&new[index], item));
        }
        _ => assert_eq!(new, old),
    }
}

fn report(workspace: &Workspace, name: &str) -> Value {
    serde_json::from_str(&workspace.read(&format!("reports/{name}.json"))).unwrap()
}

#[test]
fn its_workspace_gets_the_same_verdicts_and_findings() {
    let workspace = released();
    assert_keeps(&workspace.run("run --format json").json(), &report(&workspace, "run"));
    let search = workspace.run("exhaust --max-size 4 --no-save --format json");
    assert_keeps(&search.json(), &report(&workspace, "exhaust"));
}

#[test]
fn its_shards_merge_as_they_did() {
    let workspace = released();
    for search in ["exhaust", "all", "early", "passing", "stress"] {
        let files = [1, 2, 3].map(|index| format!("reports/{search}-{index}.json")).join(" ");
        assert_keeps(
            &workspace.run(&format!("merge {files} --format json")).json(),
            &report(&workspace, search),
        );
    }
    let new = workspace.run("exhaust --max-size 4 --no-save --shard 3/3 --format json");
    workspace.file("new.json", new.stdout);
    workspace
        .run("merge reports/exhaust-1.json reports/exhaust-2.json new.json")
        .exits(2)
        .says("another search");
}
