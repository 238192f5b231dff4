//! `run` and `compare`: the rules of judging, the report and the exit codes.

use crate::harness::{Workspace, verdicts};
use crate::lanes::{SUM, SUM_SPEC};
use crate::search::{FROM_THREE, wrong_where};

fn with_cases(spec: &str) -> Workspace {
    let workspace = Workspace::problem(spec);
    workspace.case("2", "1\n1\n", "1\n").case("10", "3\n1 2 1\n", "4\n");
    workspace
}

#[test]
fn a_failure_shows_its_input_diff_stderr_files_and_a_command_that_repeats_it() {
    let workspace = with_cases("");
    workspace
        .variant("good.rs", SUM)
        .variant("my bad.rs", &wrong_where(r#"a.len() == 3 && { eprintln!("debugging"); true }"#));
    let ran = workspace
        .run("run")
        .exits(1)
        .says("cases: 2, 10")
        .says("WA: my bad.rs on 10")
        .says("input 3 1 2 1");
    let ran = ran
        .says("- 4 + 5 ^")
        .says("stderr debugging")
        .says("cases/p/10.in cases/p/10.ans solutions/p/my bad.rs");
    let repeat =
        ran.stdout.lines().find_map(|line| line.split_once("repeat    dissent ")).unwrap().1;
    let results = workspace.judge(repeat, 1)["results"].take();
    assert_eq!((results.as_array().unwrap().len(), &results[0]["verdict"]), (1, &"WA".into()));
}

#[test]
fn a_known_bad_variant_must_be_caught_as_its_folder_says() {
    let workspace = with_cases("");
    workspace.variant("good.rs", SUM).variant("wrong_answer/a.rs", &wrong_where(FROM_THREE));
    workspace.variant("run_time_error/b.rs", "fn main() { panic!() }").run("run").exits(0);
    workspace.run("run --case 2").exits(0);
    workspace.variant("time_limit_exceeded/c.rs", &wrong_where(FROM_THREE));
    workspace.run("run").exits(1).says("no case gives time_limit_exceeded/c.rs the TLE");
}

#[test]
fn a_compile_error_is_a_verdict_with_the_users_file_and_line() {
    let workspace = with_cases("");
    workspace
        .variant("a.rs", "fn main() {\n    oops\n}")
        .run("run")
        .exits(1)
        .says("CE: a.rs")
        .says("a.rs:2:5");
    assert_eq!(verdicts(&workspace.judge("run", 1), "a.rs"), "CE CE");
}

#[test]
fn without_answer_files_outputs_are_grouped_and_judged_by_the_reference() {
    let workspace = Workspace::problem("");
    workspace.file("cases/p/1.in", "3\n1 2 1\n").variant("a.rs", &wrong_where(FROM_THREE));
    assert_eq!(verdicts(&workspace.judge("run", 2), "a.rs"), "UNCHECKED");
    let dispute = workspace.variant("b.rs", SUM).judge("run", 1);
    assert_eq!(
        (verdicts(&dispute, "a.rs"), verdicts(&dispute, "b.rs")),
        ("UNCHECKED".into(), "UNCHECKED".into())
    );
    let groups = serde_json::json!([{"output": "5\n", "variants": ["a.rs"]}, {"output": "4\n", "variants": ["b.rs"]}]);
    assert_eq!(dispute["disagreements"][0]["groups"], groups);
    workspace.variant("brute_force/c.rs", SUM);
    assert_eq!(verdicts(&workspace.judge("run -s a", 1), "a.rs"), "WA");
    assert_eq!(verdicts(&workspace.judge("run -s b", 0), "b.rs"), "AC");
}

#[test]
fn an_answer_that_all_contradict_is_the_suspect() {
    let workspace = with_cases("");
    workspace.variant("a.rs", SUM).variant("b.rs", SUM).case("3", "1\n2\n", "7\n");
    assert_eq!(workspace.judge("run", 1)["suspect_answers"], serde_json::json!(["3"]));
    workspace.run("run").says("The answer file of 3 is the suspect");
}

#[test]
fn a_brute_force_skips_what_is_not_small() {
    let workspace = with_cases(SUM_SPEC);
    workspace.variant("a.rs", SUM).variant("naive.rs", SUM).settings("small = 'n <= 2'");
    assert_eq!(verdicts(&workspace.judge("run", 0), "naive.rs"), "AC SKIP");
}

#[test]
fn what_cannot_be_judged_is_exit_2_with_the_place_and_the_mend() {
    let workspace = Workspace::problem(SUM_SPEC);
    workspace.run("run").exits(2).says("no cases").says("cases/p");
    workspace
        .case("1", "1\n1\n", "1\n")
        .run("run")
        .exits(2)
        .says("no variants")
        .says("solutions/p");
    workspace.variant("a.rs", SUM).run("run q").exits(2);
    workspace.run("run --case nothing").exits(2).says("matches no case");
    workspace.run("run --bogus").exits(2);
    workspace
        .case("2", "2\n1 9\n", "10\n")
        .run("run")
        .exits(2)
        .says("cases/p/2.in:2:3")
        .says("input.spec:2");
    assert!(workspace.judge("run", 2)["error"].is_string());
    workspace
        .settings("\ntime_limt = 1")
        .run("run")
        .exits(2)
        .says("problem.toml:2")
        .says("time_limit");
    workspace
        .settings("")
        .file("cases/p/input.spec", "n : 1..6\na[m] : 0..2")
        .run("run")
        .exits(2)
        .says("input.spec:2:3");
}

#[test]
fn colour_follows_the_flag_and_stays_out_of_pipes() {
    let workspace = with_cases("");
    workspace.variant("a.rs", SUM);
    assert!(!workspace.run("run").stdout.contains('\x1b'));
    assert!(workspace.run("run --color always").stdout.contains("\x1b[32m"));
}

#[test]
fn the_workspace_is_found_from_inside_it_and_with_dash_c() {
    let workspace = with_cases("");
    workspace.variant("a.rs", SUM);
    workspace.run("-C solutions/p run").exits(0);
    workspace.run("run -C nowhere").exits(2).says("nowhere");
}

#[test]
fn the_matrix_fits_80_columns_with_3000_cases() {
    let workspace = Workspace::problem("");
    for index in 0..3000 {
        workspace.case(
            &index.to_string(),
            format!("3\n1 {} 1\n", index % 3),
            format!("{}\n", index % 3 + 2),
        );
    }
    workspace
        .variant("a_rather_long_name_for_a_solution_that_is_wrong.rs", &wrong_where(FROM_THREE));
    let ran = workspace.run("run").exits(1).says("WA on 1,000");
    let lines: Vec<_> = ran.stdout.lines().filter(|line| !line.contains("repeat")).collect();
    assert!(lines.len() < 25 && lines.iter().all(|line| line.len() <= 80), "{}", ran.stdout);
}

#[test]
fn compare_shows_agreement_differences_catches_and_unreached_bounds() {
    let workspace = with_cases(SUM_SPEC);
    workspace
        .variant("a.rs", SUM)
        .variant("b.rs", SUM)
        .variant("wrong_answer/c.rs", &wrong_where(FROM_THREE));
    let ran = workspace.run("compare p").exits(0).says("set 1 a.rs, b.rs set 2 wrong_answer/c.rs");
    ran.says("Outputs differ on 10")
        .says("wrong_answer/c.rs 10 (WA)")
        .says("Time and memory")
        .says("n = 6");
    workspace.run("run");
    let results = workspace.judge("compare p", 0)["results"].take();
    assert!(results.as_array().unwrap().iter().all(|result| result["cached"] == false));
}
