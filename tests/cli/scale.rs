//! `compare --scale`. What a variant does at a size is written into it, so no test rests on timing.

use serde_json::Value;

use crate::harness::{Workspace, entry};

fn reading_n_then(action: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); {action} return 0; }}")
}

fn sizes(curve: &Value) -> Vec<u64> {
    curve["points"].as_array().unwrap().iter().map(|it| it["size"].as_u64().unwrap()).collect()
}

#[test]
fn each_variant_grows_until_it_fails_or_leaves_its_small() {
    needs!("gcc");
    let workspace = Workspace::problem("n : 1..1000\na[n] : 1..9");
    workspace.settings("time_limit = 0.2\nsmall = 'n <= 40'");
    workspace.variant("quick.c", &reading_n_then("")).variant("brute.c", &reading_n_then(""));
    workspace.variant("slow.c", &reading_n_then("for (volatile int m = n; m > 300;) {}"));
    workspace.variant("crash.c", &reading_n_then("if (n == 1000) return 3;"));
    let scale = &workspace.judge("compare --scale", 0)["scale"];
    let curve = |variant| entry(scale, "variants", variant);
    let fates = ["quick.c", "brute.c", "slow.c", "crash.c"]
        .map(|name| format!("{} {}", curve(name)["at_full_size"], curve(name)["stopped"]));
    let expected =
        [r#""within" null"#, r#""unknown" "small""#, r#""over" "TLE""#, r#""fails" "RE""#];
    assert_eq!(fates, expected);
    let quick = sizes(curve("quick.c"));
    assert!(quick.len() >= 8 && quick.is_sorted() && quick.ends_with(&[500, 1000]), "{quick:?}");
    assert!((38..=40).contains(sizes(curve("brute.c")).last().unwrap()));
    assert_eq!((&scale["full_size"], &curve("slow.c")["failed_at"]), (&1000.into(), &500.into()));
    assert!(curve("quick.c")["points"][0]["runs"].as_u64().unwrap() >= 3);

    let ran = workspace.run("compare --scale --html report.html").exits(0);
    assert!(ran.stdout.lines().all(|line| line.chars().count() <= 80), "{}", ran.stdout);
    ran.says("limit |---").says("slow.c d over the limit").says("TLE at size 500");
    assert_eq!(workspace.read("report.html").matches("<polyline").count(), 4);
}

#[test]
fn it_needs_a_spec_and_programs_that_compile() {
    needs!("gcc");
    let workspace = Workspace::problem("");
    workspace.variant("a.c", "not C").run("compare --scale").exits(2).says("input.spec");
    workspace.file("cases/p/input.spec", "a[3] : 1..2").variant("b.c", &reading_n_then(""));
    workspace.run("compare --scale").exits(1).says("CE: a.c").says("b.c a within the limit");
    workspace.run("compare --scale --format junit").exits(1).says("<failure");
}
