//! `exhaust`, `stress` and `shrink`.

use crate::harness::{Workspace, entry, verdicts};
use crate::lanes::{SUM, SUM_SPEC};

/// A sum that is one too many where `condition` holds of the values `a`.
pub fn wrong_where(condition: &str) -> String {
    format!(
        r#"fn main() {{
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<i64> = text.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
    println!("{{}}", a.iter().sum::<i64>() + i64::from({condition}));
}}"#
    )
}

pub const FROM_THREE: &str = "a.len() >= 3 && a[1] == 2";
const WIDE_SPEC: &str = "n : 1..2e5\na[n] : 1..1e9\n";

fn with_overflow() -> Workspace {
    let workspace = Workspace::problem(WIDE_SPEC);
    workspace.variant("narrow.rs", &SUM.replace("i64", "i32")).variant("wide.rs", SUM);
    workspace
}

#[test]
fn a_counterexample_is_saved_once_and_becomes_part_of_run() {
    let workspace = Workspace::problem(SUM_SPEC);
    workspace.variant("brute.rs", SUM).variant("a.rs", &wrong_where(FROM_THREE));
    workspace.run("exhaust --no-save").exits(1).says("WA: a.rs, first at size 3").says("0 2 0");
    assert!(!workspace.path("cases/p/found").exists());
    let [first, second] = [(); 2].map(|()| workspace.judge("exhaust", 1));
    let finding = entry(&first, "findings", "a.rs");
    assert_eq!(
        (&finding["expected"], &finding["actual"], &first["complete"]),
        (&"2\n".into(), &"3\n".into(), &false.into())
    );
    assert_eq!(first, second);
    let name = finding["saved_as"].as_str().unwrap();
    assert_eq!(workspace.read(&format!("cases/p/{name}.in")), "3\n0 2 0\n");
    assert_eq!(verdicts(&workspace.judge("run", 1), "a.rs"), "WA");
}

#[test]
fn two_variants_alone_make_a_dispute_and_three_a_majority() {
    let workspace = Workspace::problem(SUM_SPEC);
    workspace.variant("a.rs", &wrong_where(FROM_THREE)).variant("b.rs", SUM);
    let finding = workspace.judge("exhaust", 1)["findings"][0].take();
    assert!(finding["variant"].is_null() && finding["expected"].is_null());
    assert_eq!(
        (&finding["size"], &finding["groups"][1]["variants"][0]),
        (&3.into(), &"b.rs".into())
    );
    assert!(
        !workspace.path(&format!("cases/p/{}.ans", finding["saved_as"].as_str().unwrap())).exists()
    );
    let report = workspace.variant("c.rs", SUM).judge("exhaust --no-save", 1);
    assert_eq!(
        (&report["findings"][0]["variant"], &report["checked"], &report["complete"]),
        (&"a.rs".into(), &1092.into(), &true.into())
    );
}

#[test]
fn a_brute_force_that_crashes_blames_nobody() {
    let workspace = Workspace::problem(SUM_SPEC);
    workspace.variant("brute.rs", &wrong_where("a.len() == 2 && a[2] > 0")).variant("a.rs", SUM);
    let finding = workspace.judge("exhaust --no-save", 1)["findings"][0].take();
    assert!(
        finding["variant"].is_null()
            && finding["reason"].as_str().unwrap().contains("brute.rs crashed")
    );
}

#[test]
fn inputs_without_a_second_opinion_are_never_passes() {
    let workspace = Workspace::problem(SUM_SPEC);
    workspace
        .variant("a.rs", SUM)
        .run("exhaust --max-size 2")
        .exits(2)
        .says("nothing was compared");
    workspace.variant("brute.rs", SUM).settings("small = 'n <= 2'");
    let report = workspace.judge("exhaust --max-size 3", 0);
    assert_eq!((&report["checked"], &report["unchecked"]), (&12.into(), &27.into()));
    workspace
        .run("exhaust --max-size 3")
        .exits(0)
        .says("up to size 2")
        .says("27 inputs, from size 3 on");
    workspace.run("exhaust --max-size 3 --strict").exits(2);
    workspace.run("exhaust --where 'n > 9'").exits(2).says("no valid input");
    workspace
        .variant("broken.rs", "fn main() { oops }")
        .run("exhaust --max-size 1")
        .exits(1)
        .says("CE: broken.rs");
}

#[test]
fn cuts_are_stated_and_values_widens_them() {
    let workspace = with_overflow();
    let report = workspace.judge("exhaust --max-size 3", 0);
    assert_eq!(
        (&report["checked"], report["scope"]["cuts"].as_array().unwrap().len()),
        (&39.into(), 1)
    );
    assert_eq!(workspace.judge("exhaust --max-size 2 --values 5", 0)["checked"], 30);
    workspace.run("exhaust --max-size 1").says("dissent stress");
}

#[test]
fn a_scope_out_of_reach_is_refused_with_one_that_is_not() {
    let workspace = with_overflow();
    workspace
        .run("exhaust --max-size 500")
        .exits(2)
        .says("too large to finish")
        .says("largest --max-size");
    let ran = workspace.run("exhaust --max-size 500 --time 1 --format json").exits(0);
    let report = ran.says("too large to finish").problem();
    assert!(report["complete"] == false && report["scope"]["max_size"].as_u64().unwrap() < 30);
}

#[test]
fn an_overflow_shrinks_to_three_elements_for_any_number_of_jobs() {
    let workspace = with_overflow();
    // With no brute force for large inputs, it starts as a dispute.
    workspace.variant("brute.rs", SUM).settings("small = 'n <= 5'");
    let [one, many] = ["1", "5"]
        .map(|jobs| workspace.judge(&format!("stress --seed 3 --count 70 --no-save -j {jobs}"), 1));
    assert_eq!(entry(&one, "findings", "narrow.rs")["size"], 3);
    assert_eq!(one, many);
}

#[test]
fn state_left_between_tests_shrinks_to_two_tests_of_one_element() {
    let program = |reset: &str| {
        format!(
            r#"fn main() {{
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut sum = 0;
    for line in text.lines().skip(2).step_by(2) {{
        {reset}
        sum += line.split(' ').map(|it| it.parse::<u64>().unwrap()).sum::<u64>();
        println!("{{sum}}");
    }}
}}"#
        )
    };
    let workspace = Workspace::problem(&format!("tests 1..1e4 total n <= 2e5\n{WIDE_SPEC}"));
    workspace.variant("brute.rs", &program("sum = 0;")).variant("a.rs", &program(""));
    workspace.run("exhaust --max-size 3").exits(0).says("one test");
    assert_eq!(
        entry(&workspace.judge("stress --count 200", 1), "findings", "a.rs")["input"],
        "2\n1\n1\n1\n1\n"
    );
}

#[test]
fn shrink_reduces_a_large_case_and_keeps_a_crash_a_crash() {
    let workspace = Workspace::problem(WIDE_SPEC);
    let values: Vec<_> = (1..=5000).map(|value| value.to_string()).collect();
    workspace
        .case("big", format!("5000\n{}\n", values.join(" ")), "12502500\n")
        .case("fine", "1\n1\n", "1\n");
    workspace
        .variant("brute.rs", SUM)
        .variant("a.rs", &wrong_where("a.len() == 2 || a.contains(&777) && a[a.len()] > 0"));
    let finding = workspace.judge("shrink p big", 1)["findings"][0].take();
    assert_eq!((&finding["verdict"], &finding["input"]), (&"RE".into(), &"1\n777\n".into()));
    workspace.run("shrink p fine").exits(0).says("nothing to shrink");
    workspace.run("shrink p bigg").exits(2).says("did you mean big?");
}

#[test]
fn a_generator_is_validated_and_shrunk_where_there_is_a_spec() {
    let generator = |format: &str| {
        format!(r#"fn main() {{ println!("{format}", std::env::args().nth(1).unwrap()); }}"#)
    };
    let workspace = Workspace::problem("");
    workspace.variant("brute.rs", SUM).variant("a.rs", &wrong_where("a.contains(&7)"));
    workspace.file("gen.rs", generator("3\\n1 {} 1")).run("stress").exits(2).says("input.spec");
    let found = || {
        workspace.judge("stress --generator gen.rs --count 20 --no-save", 1)["findings"][0]["input"]
            .take()
    };
    assert_eq!(found(), "3\n1 7 1\n");
    workspace.file("cases/p/input.spec", WIDE_SPEC);
    assert_eq!(found(), "1\n7\n");
    workspace
        .file("bad.rs", generator("2\\n{}"))
        .run("stress --generator bad.rs")
        .exits(2)
        .says("bad.rs for seed 1");
    workspace
        .file("crash.rs", "fn main() { panic!() }")
        .run("stress --generator crash.rs")
        .exits(2)
        .says("the generator crash.rs failed");
}

#[test]
fn every_cookbook_spec_validates_its_input_and_drives_both_searches() {
    let cookbook = include_str!("../../docs/cookbook.md");
    let block = |section: &str, kind: &str| {
        section
            .split_once(&format!("```{kind}\n"))
            .unwrap()
            .1
            .split("```")
            .next()
            .unwrap()
            .to_owned()
    };
    let count = r#"fn main() { println!("{}", std::io::read_to_string(std::io::stdin()).unwrap().len()); }"#;
    let recipes: Vec<_> = cookbook.split("\n## ").skip(1).collect();
    assert_eq!(recipes.len(), 22);
    for recipe in recipes {
        let workspace = Workspace::problem(&block(recipe, "spec"));
        workspace
            .variant("a.rs", count)
            .variant("b.rs", count)
            .file("cases/p/1.in", block(recipe, "input"));
        workspace.run("run").exits(0);
        assert!(
            workspace.judge("exhaust --max-size 4", 0)["checked"].as_u64().unwrap() > 0,
            "{recipe}"
        );
        assert_eq!(workspace.judge("stress --count 16", 0)["checked"], 16, "{recipe}");
    }
}
