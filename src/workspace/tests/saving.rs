use std::path::PathBuf;

use crate::workspace::fixture::{TempFolder, case_names};
use crate::workspace::{CaseName, NewCase, Saved, create};

#[test]
fn a_new_case_follows_the_folders_naming() {
    for (before, next, given) in [
        ("test/sample-1.in test/sample-1.out", "test/sample-2.in test/sample-2.out", "test/x.out"),
        ("tests/09 tests/09.a", "tests/10 tests/10.a", "tests/x.a"),
        ("in/01.txt out/01.txt", "in/02.txt out/02.txt", "out/x.txt"),
        ("in1.txt ans1.txt", "in2.txt ans2.txt", "ans_x.txt"),
        ("input.txt expected.txt", "input2.txt expected2.txt", "expected_x.txt"),
        (
            "input/input00.txt output/output00.txt",
            "input/input01.txt output/output01.txt",
            "output/output_x.txt",
        ),
    ] {
        let tree = TempFolder::new(&Vec::from_iter(before.split(' ')));
        let problem = tree.load(".");
        let saved = [
            problem.save_case(CaseName::Next, b"a", Some(b"A")),
            problem.save_case(CaseName::Given("x"), b"b", Some(b"B")),
            problem.save_case(CaseName::Given("y"), b"c", None),
            problem.save_case(CaseName::Found, b"d", None),
        ];
        assert_eq!(next.split(' ').map(|path| tree.read(path)).collect::<String>(), "aA");
        assert_eq!(tree.read(given), "B");
        let after = tree.load(".");
        for saved in saved {
            let Saved::New { name, .. } = saved.unwrap() else { panic!("it is no duplicate") };
            assert!(case_names(&after).contains(&&*name), "{name} after {before}");
        }
    }
}

#[test]
fn nothing_is_overwritten_or_paired_with_a_stray() {
    let tree = TempFolder::new(&[
        "cases/p/1.in=\u{feff}1 2 \r\n\r\n",
        "cases/p/2.out",
        "solutions/p/a.py",
    ]);
    let problem = tree.load("p");
    let duplicate = problem.save_case(CaseName::Next, b"1 2\n", Some(b"3")).unwrap();
    assert_eq!(duplicate, Saved::Duplicate { name: "1".to_owned() });
    for name in ["1", "2", "../x", "/x", "a//b", ".x", ""] {
        assert!(problem.save_case(CaseName::Given(name), b"new", None).is_err(), "{name}");
    }
    problem.save_case(CaseName::Preferred("../x"), b"1\n2\n", None).unwrap();
    assert_eq!(case_names(&tree.load("p")), ["1", "3"]);
}

#[test]
fn harnesses_at_once_keep_their_pairs() {
    let tree = TempFolder::new(&[]);
    std::thread::scope(|scope| {
        for harness in 0..4 {
            let problem = tree.load(".");
            scope.spawn(move || {
                let texts: Vec<String> = (0..70).map(|i| format!("{}", harness * 35 + i)).collect();
                let case = |text| NewCase { name: CaseName::Next, input: text, answer: Some(text) };
                let cases: Vec<NewCase> = texts.iter().map(|text| case(text.as_bytes())).collect();
                problem.save_cases(&cases).unwrap();
            });
        }
    });
    assert_eq!(tree.load(".").cases.len(), 175);
    for i in 1..=175 {
        assert_eq!(tree.read(&format!("{i}.in")), tree.read(&format!("{i}.ans")));
    }
}

#[test]
fn a_problem_is_created_once_and_only_in_its_own_folders() {
    let tree = TempFolder::new(&[]);
    let file = |path: &str| [(PathBuf::from(path), b"1".to_vec())];
    assert!(create(&tree.root, "../p", &[]).is_err());
    assert!(create(&tree.root, "p", &file("cases/p/../../x")).is_err());
    let location = create(&tree.root, "p", &file("cases/p/a/1.in")).unwrap();
    assert_eq!(case_names(&location.load().unwrap()), ["a/1"]);
    assert!(create(&tree.root.join("cases"), "p", &[]).unwrap_err().to_string().contains("exists"));
}
