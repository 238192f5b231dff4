//! `dissent harden`.

use serde_json::Value;

use crate::harness::{Workspace, entry};
use crate::stage::buildable;

const SPEC: &str = "a b : 0..9\n";
/// Each prints 1 if `a < b`, and doubles it in a way that no input can tell from its mutant.
const LESS: [(&str, &str); 5] = [
    (
        "a.c",
        "#include <stdio.h>\nint main() { int a, b; scanf(\"%d%d\", &a, &b);\nputs(a < b && a != 10 ? \"1\" : \"0\"); }",
    ),
    (
        "a.cpp",
        "#include <cstdio>\nint main() { int a, b; scanf(\"%d%d\", &a, &b);\nbool c = a < b && a != 10; printf(\"%d\", c); }",
    ),
    (
        "a.rs",
        "fn main() {\nlet v: Vec<u8> = std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().map(|w| w.parse().unwrap()).collect(); let [a, b] = v[..] else { return };\nlet c = a < b && a != 10; print!(\"{}\", u8::from(c)); }",
    ),
    (
        "A.java",
        "class A { public static void main(String[] w) {\njava.util.Scanner s = new java.util.Scanner(System.in); int a = s.nextInt(), b = s.nextInt();\nSystem.out.print(a < b && a != 10 ? \"1\" : \"0\"); } }",
    ),
    ("a.py", "a, b = map(int, input().split())\n\nprint(int(a < b and a != 10))"),
];

fn less(name: &str) -> Workspace {
    let workspace = Workspace::problem(SPEC);
    let (_, source) = LESS.iter().find(|(own, _)| *own == name).unwrap();
    workspace.variant(name, source).case("1", "1 2\n", "1\n").case("2", "2 1\n", "0\n");
    workspace
}

fn mutant<'a>(problem: &'a Value, from: &str, to: &str) -> &'a Value {
    let mut mutants = problem["mutants"].as_array().unwrap().iter();
    mutants.find(|it| it["from"] == from && it["to"] == to).unwrap_or_else(|| panic!("{problem}"))
}

#[test]
fn a_missing_boundary_is_found_and_saved_in_each_language() {
    for name in buildable(&LESS.map(|(name, _)| name)) {
        let workspace = less(name);
        let problem = workspace.judge("harden", 1);
        let boundary = mutant(&problem, "<", "<=");
        assert_eq!(
            (&boundary["status"], &boundary["line"]),
            (&"missed".into(), &3.into()),
            "{name}"
        );
        assert_eq!(mutant(&problem, "!=", "==")["status"], "killed");
        assert_eq!(mutant(&problem, "10", "11")["status"], "survived");
        let case = format!("cases/p/{}", boundary["saved_as"].as_str().unwrap());
        let saved = ["in", "ans"].map(|ending| workspace.read(&format!("{case}.{ending}")));
        assert_eq!(saved.each_ref().map(|text| text.trim()), ["0 0", "0"]);
        assert_eq!(mutant(&workspace.judge("harden", 0), "<", "<=")["status"], "killed");
    }
}

#[test]
fn the_reports_show_each_mutant_on_its_line() {
    needs!("gcc");
    let workspace = less("a.c");
    let ran = workspace.run("harden --no-save --html page.html").exits(1);
    ran.says("a.c:3 WA  puts(a [-<-]{+<=+} b && a != 10").says("1 new case not saved");
    assert!(workspace.read("page.html").contains("puts(a <del>&lt;</del><ins>&lt;=</ins> b"));
    assert!(!workspace.path("cases/p/found").exists());
    workspace.run("harden --no-save --format junit").exits(1).says("<failure");
}

#[test]
fn a_narrow_type_and_a_known_bad_variant_get_cases() {
    needs!("gcc");
    let workspace = Workspace::problem("a : 0..1000000\n");
    let square = |cap| {
        format!(
            "#include <stdio.h>\nint main() {{ int a; scanf(\"%d\", &a);\nlong long b = a{cap}; printf(\"%.0f\", 1.0 * (b * b)); }}"
        )
    };
    workspace.variant("a.c", &square("")).case("1", "3\n", "9\n");
    workspace.variant("wrong_answer/b.c", &square(" == 1 ? 0 : a"));
    let problem = workspace.judge("harden", 1);
    assert_eq!(mutant(&problem, "long long", "int")["status"], "missed");
    assert_eq!(entry(&problem, "known_bad", "wrong_answer/b.c")["input"], "1\n");
    workspace.judge("run", 0);
}

#[test]
fn no_case_is_saved_that_is_invalid_or_in_doubt() {
    needs!("gcc");
    let checks = |condition| {
        format!(
            "#include <stdio.h>\nint main() {{ int a, b; scanf(\"%d%d\", &a, &b); {condition} }}"
        )
    };
    let validated = less("a.c");
    validated
        .file("cases/p/distinct.c", checks("return a == b;"))
        .settings("validator = 'distinct.c'");
    let doubted = less("a.c");
    doubted.variant("brute.c", &checks("printf(\"%d\", a <= b);"));
    for workspace in [validated, doubted] {
        assert_eq!(mutant(&workspace.judge("harden --time 2", 0), "<", "<=")["status"], "survived");
        assert!(!workspace.path("cases/p/found").exists());
    }
}

#[test]
fn a_solution_that_fails_a_case_is_not_mutated() {
    needs!("gcc");
    let workspace = less("a.c");
    workspace.case("3", "3 4\n", "0\n").run("harden").exits(2).says("a.c: it fails a stored case");
}
