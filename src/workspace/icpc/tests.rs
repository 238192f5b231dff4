use crate::compare::Layout;
use crate::verdict::Verdict::{self, Ac, Re, Tle, Wa};
use crate::workspace::fixture::{TempFolder, case_names, variant_names};
use crate::workspace::{CaseName, Problem, Role, Variant};

const NEW: &str = "problem.yaml=problem_format_version: 2025-09\n";

fn package(files: &[&str]) -> TempFolder {
    let tree = TempFolder::new(&["problem.yaml=", "data/secret/1.in", "data/secret/1.ans"]);
    files.iter().for_each(|file| tree.add(file));
    tree
}

fn variant<'a>(problem: &'a Problem, name: &str) -> &'a Variant {
    problem.variants.iter().find(|variant| variant.name == name).unwrap()
}

fn permits(variant: &Variant, case: &str, verdict: Verdict) -> bool {
    let covering = variant.expectations.iter();
    let mut covering = covering.filter(|it| it.cases.as_ref().is_none_or(|set| set.is_match(case)));
    covering.all(|it| it.permitted.contains(&verdict))
}

#[test]
fn cases_are_lexicographic_and_inherit_flags() {
    let tree = package(&[
        "problem.yaml=validator_flags: case_sensitive",
        "data/sample/1.in",
        "data/secret/g/2.in",
        "data/secret/g/10.in -> ../1.in",
        "data/secret/g/testdata.yaml=output_validator_flags: float_tolerance 1e-4",
        "data/secret/h -> g",
        "data/invalid_input/1.in",
    ]);
    let problem = tree.load(".");
    let names = ["sample/1", "secret/1", "secret/g/10", "secret/g/2", "secret/h/10", "secret/h/2"];
    assert_eq!(case_names(&problem), names);
    let (plain, grouped) = (problem.cases[1].rules.comparison, problem.cases[2].rules.comparison);
    assert!(!plain.ignore_case && !grouped.ignore_case && grouped.integers_as_floats);
    assert_eq!((plain.absolute_tolerance, grouped.relative_tolerance), (None, Some(1e-4)));
}

#[test]
fn a_case_overrides_its_group_and_constants_are_filled_in() {
    let tree = package(&[
        &format!("{NEW}constants: {{eps: 0.5}}\nlimits: {{time_limit: 1.5, memory: 512}}"),
        "data/secret/test_group.yaml=output_validator_args: [float_absolute_tolerance, '{{eps}}']",
        "data/secret/2.in",
        "data/secret/2.yaml=output_validator_args: [space_change_sensitive]\n\
         input_validator_args: {b: [--big]}",
        "input_validators/a.py",
        "input_validators/b.cpp",
        "input_validators/c.ctd",
        "submissions/accepted/a.py",
        "submissions/wrong_answer/b.py=EPS = {{eps}}",
    ]);
    let problem = tree.load(".");
    assert_eq!(problem.cases[0].rules.comparison.absolute_tolerance, Some(0.5));
    assert_eq!(problem.cases[1].rules.comparison.layout, Layout::Spaces);
    assert_eq!(problem.cases[1].rules.validator_args, [vec![], vec!["--big".to_owned()]]);
    assert!(problem.notices[0].contains("Checktestdata"));
    assert_eq!(
        (problem.variants[0].limits.time, problem.variants[0].limits.memory_mib),
        (1.5, 512)
    );
    assert!(problem.derived_time.is_none() && problem.variants[1].source.is_err());
}

#[test]
fn the_versions_differ_in_what_folders_permit() {
    let tree =
        package(&["submissions/time_limit_exceeded/a.py", "submissions/run_time_error/a.py"]);
    for (is_legacy, multiplier) in [(true, 5.0), (false, 2.0)] {
        let problem = tree.load(".");
        assert_eq!(problem.derived_time.unwrap().multiplier, multiplier);
        for variant in &problem.variants {
            assert_eq!(permits(variant, "secret/1", Wa), is_legacy);
        }
        assert!(!permits(variant(&problem, "time_limit_exceeded/a.py"), "secret/1", Re));
        tree.add(NEW);
    }
}

#[test]
fn submissions_yaml_replaces_defaults_and_adds_rules() {
    let tree = package(&[
        NEW,
        "submissions/time_limit_exceeded/a.py",
        "submissions/extra/b.py",
        "submissions/submissions.yaml=time_limit_exceeded: {permitted: [AC, WA, TLE]}\n\
         '*/{a,c}.py': {sample: {permitted: [AC]}}\nextra: {permitted: [AC]}\ngone.py: {}",
    ]);
    let problem = tree.load(".");
    let slow = variant(&problem, "time_limit_exceeded/a.py");
    assert!(permits(slow, "secret/1", Wa) && permits(slow, "sample/1", Ac));
    assert!(!permits(slow, "sample/1", Tle));
    assert_eq!(slow.expectations[0].required, [Tle]);
    assert_eq!(variant(&problem, "extra/b.py").role, Role::Solution);
    assert!(problem.notices[0].ends_with("gone.py"));
}

#[test]
fn what_is_not_supported_is_named() {
    let tree = package(&[
        "submissions/accepted/a.py='''\nprint the sum\n'''\nprint(1)",
        "submissions/accepted/b.swift",
        "submissions/accepted/README.md",
        "submissions/run_time_error/c.py=print 1",
        "submissions/wrong_anwser/d.py",
    ]);
    let problem = tree.load(".");
    let reason = |name| variant(&problem, name).source.clone().unwrap_err();
    assert!(problem.variants[0].source.is_ok());
    assert!(reason("accepted/b.swift").contains("Swift"));
    assert!(reason("run_time_error/c.py").contains("Python 2"));
    assert!(reason("wrong_anwser/d.py").contains("did you mean wrong_answer/"));
    for (file, message) in [
        (&*format!("{NEW}type: [multi-pass]"), "multi-pass"),
        ("problem.yaml=validation: custom", "has none"),
        ("problem.yaml=validator_flags: float_tolerance", "float_tolerance"),
        ("problem.yaml=limits:\n  memory: -1", "problem.yaml:2"),
        ("problem.yaml=a: [", "not YAML"),
        ("data/secret/1.files/x", ".files"),
        ("problem.toml=compare = 'exact'", "ICPC"),
    ] {
        let error = package(&[file]).error(".");
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn nothing_fails_as_expected_under_a_custom_grader() {
    let files = ["data/testdata.yaml=grading: custom", "submissions/wrong_answer/a.py"];
    let problem = package(&files).load(".");
    assert!(problem.variants[0].source.is_err() && problem.notices[0].contains("grader"));
}

#[test]
fn programs_may_be_folders() {
    let tree = package(&[
        "problem.yaml=validation: custom interactive",
        "output_validators/v/build",
        "output_validators/v/a.cpp",
        "submissions/accepted/m/A.java",
        "submissions/accepted/m/B.java=void main(",
        "submissions/accepted/lib.cpp",
        "include/cpp/driver.cpp=int main() {}",
    ]);
    let problem = tree.load(".");
    assert_eq!(variant_names(&problem), ["accepted/lib.cpp", "accepted/m"]);
    let files = |i: usize| &problem.variants[i].source.as_ref().unwrap().files;
    assert!(files(0)[0].ends_with("driver.cpp") && files(0)[1].ends_with("lib.cpp"));
    assert!(files(1)[0].ends_with("B.java") && files(1).len() == 2);
    assert!(problem.interactor.unwrap().source.language.is_custom());
    assert!(!tree.load("submissions/accepted/m").variants[0].selected);
}

#[test]
fn new_cases_join_the_secret_data() {
    let tree = package(&[]);
    for (name, input) in [(CaseName::Next, b"a"), (CaseName::Given("big"), b"b")] {
        tree.load(".").save_case(name, input, Some(b"1")).unwrap();
    }
    assert_eq!(case_names(&tree.load(".")), ["secret/1", "secret/2", "secret/big"]);
}
