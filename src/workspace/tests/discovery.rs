use crate::workspace::fixture::{TempFolder, case_names, variant_names};
use crate::workspace::{Problem, Role, locate};

fn located(tree: &TempFolder, start: &str, words: &[&str]) -> Vec<String> {
    let words: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
    let locations = locate(&tree.root.join(start), &words).unwrap();
    locations.iter().map(|location| location.name().to_owned()).collect()
}

fn selected(problem: &Problem) -> Vec<&str> {
    problem.variants.iter().filter(|it| it.selected).map(|it| &*it.name).collect()
}

#[test]
fn words_select_problems() {
    let tree = TempFolder::new(&[
        "w/cases/p10/1.in",
        "w/cases/loop -> ..",
        "w/solutions/p2/a.py",
        "w/pack/problem.yaml=",
        "w/pack/data/secret/1.in",
        "contest/a/a.py",
        "contest/a/test/1.in",
        "contest/b/b.py",
        "contest/b/1.in",
    ]);
    assert_eq!(located(&tree, "w/cases/p10", &[]), ["p2", "p10"]);
    assert_eq!(located(&tree, "w", &["p10", "cases/p10/", "solutions/p2/a.py"]), ["p10", "p2"]);
    assert_eq!(located(&tree, "w/pack/data", &[]), ["pack"]);
    assert_eq!(located(&tree, ".", &["w", "contest"]), ["p2", "p10", "a", "b"]);
    assert_eq!(tree.load("w/solutions/p2").argument.unwrap(), "w/cases/p2");
    assert_eq!(tree.load("contest/a").argument.unwrap(), "contest/a");
    let error = locate(&tree.root.join("w"), &["p1O".to_owned()]).unwrap_err().to_string();
    assert!(error.contains("did you mean `p10`") && error.contains("cases"), "{error}");
}

#[test]
fn strays_and_links_do_no_harm() {
    let tree = TempFolder::new(&[
        "cases/p/10.in",
        "cases/p/2.in",
        "cases/p/2.in~",
        "cases/p/2.ans -> ../../vault/2.ans",
        "cases/p/3.ans",
        "cases/p/4.in -> nowhere",
        "cases/p/self -> self",
        "cases/p/up -> ..",
        "cases/p/a/here -> ..",
        "cases/q/1.in",
        "vault/2.ans",
        "solutions/p/a.py",
    ]);
    let problem = tree.load("p");
    assert_eq!(case_names(&problem), ["2", "10"]);
    assert!(problem.private_dirs.contains(&tree.root.join("vault")));
    assert!(problem.notices[0].contains("3.ans") && problem.notices[1].contains("4.in"));
}

#[test]
fn folders_and_names_give_roles() {
    let files =
        "a.py naive.c brute_force/a.rs wrong_answer/brute.js _gen.py .b.py a.h wrong/c.py d.rb";
    let tree = TempFolder::new(&["cases/p/problem.toml=ignore = ['old*']", "solutions/p/old.py"]);
    files.split(' ').for_each(|file| tree.add(&format!("solutions/p/{file}")));
    let mut problem = tree.load("p");
    let names = ["brute_force/a.rs", "naive.c", "a.py", "wrong_answer/brute.js"];
    assert_eq!(variant_names(&problem), names);
    let roles: Vec<Role> = problem.variants.iter().map(|variant| variant.role).collect();
    assert_eq!(roles, [Role::BruteForce, Role::BruteForce, Role::Solution, Role::KnownBad]);
    assert!(problem.notices[0].contains("Ruby") && problem.notices[1].contains("wrong/c.py"));

    let mut select = |name: &str| problem.select_variants(&[name.to_owned()]);
    assert!(select("a").unwrap_err().to_string().contains("brute_force/a.rs, a.py"));
    assert!(select("niave").unwrap_err().to_string().contains("did you mean `naive"));
    select("brute").unwrap();
    assert_eq!(selected(&problem), ["wrong_answer/brute.js"]);
}

#[test]
fn a_contestants_tools_are_not_solutions() {
    let tree = TempFolder::new(&[
        "a.cpp",
        "a.in",
        "a.out=\x7fELF",
        "brute.py",
        "check_palindrome.py",
        "checker.cpp",
        "gen.py",
        "target/1.in",
        "other/b.py",
        "other/1.in",
    ]);
    let problem = tree.load(".");
    assert_eq!(variant_names(&problem), ["brute.py", "a.cpp", "check_palindrome.py"]);
    assert_eq!((case_names(&problem), &problem.argument), (vec!["a"], &None));
    assert!(problem.cases[0].answer.is_none());
    assert!(problem.notices[0].contains("checker = \"checker.cpp\""));
    let problem = tree.load("a.cpp");
    assert_eq!(
        (variant_names(&problem), selected(&problem)),
        (vec!["brute.py", "a.cpp"], vec!["a.cpp"])
    );
    assert_eq!(selected(&tree.load("gen.py")), ["gen.py"]);
    assert!(tree.error("a.in").contains("language"));
}

#[test]
fn one_source_gets_its_own_cph_cases() {
    let prob = r#"{"tests": [{"input": "1\r\n", "output": "2"}, {"input": "3", "output": ""}]}"#;
    let tree = TempFolder::new(&["a.cpp", "b.cpp"]);
    ["a", "b"].iter().for_each(|name| tree.add(&format!(".cph/.{name}.cpp_1f.prob={prob}")));
    assert_eq!(located(&tree, ".", &[]), ["a", "b"]);
    let problem = tree.load("b.cpp");
    assert_eq!(case_names(&problem), ["b.cpp/1", "b.cpp/2"]);
    assert_eq!(problem.cases[0].input.inline.as_deref(), Some("1\n"));
    assert!(problem.cases[1].answer.is_none());
}

#[test]
fn leetgo_literals_take_the_text_form() {
    let tree = TempFolder::new(&[
        "testcases.txt=input:\n[1,2]\n3\noutput:\n[0,1]\n\ninput:\n[4]\n5\noutput:\n",
        "input.spec=n k : 1..9\na[n] : 1..9\ncall f(a, k) -> int[]",
    ]);
    let problem = tree.load(".");
    assert_eq!(problem.cases[0].input.inline.as_deref(), Some("2 3\n1 2\n"));
    assert!(problem.cases[1].answer.is_none());
    tree.add("testcases.txt=\ninput:\n[1,\n");
    assert!(tree.error(".").contains("testcases.txt:2"));
}

#[test]
fn a_folder_is_a_contest_only_on_evidence() {
    for (files, problems) in [
        ("fast.py slow.py 1.in 1.out", "f"),
        ("a.py a2.py a1.in a2.in", "f"),
        ("a.py a_brute.py test.py test/1.in", "f"),
        ("a.py b.py a1.in found/b1f.in", "f"),
        ("A.py a_fast.py b.py c.py tests/a1.in b/1.in", "A b"),
        ("c1.py c2.py c1_1.in c2_1.in", "c1 c2"),
        ("a.py brute_a.py b.py b_naive.py 1.in", "a b"),
        ("Cargo.toml build.rs src/lib.rs src/bin/a.rs src/bin/b.rs tests/a/1.in", "a"),
    ] {
        let tree = TempFolder::new(&[]);
        files.split(' ').for_each(|file| tree.add(&format!("f/{file}")));
        assert_eq!(located(&tree, "f", &[]).join(" "), problems, "{files}");
    }
}
