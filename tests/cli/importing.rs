//! `dissent import`.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::harness::Workspace;

const SPEC: &str = "n k : 1..9\na[n] : 0..9\ncall f(a, k) -> int";

fn stored(workspace: &Workspace, name: &str) -> [String; 2] {
    ["in", "ans"].map(|extension| workspace.read(&format!("cases/p/{name}.{extension}")))
}

#[test]
fn every_pasted_form_gives_the_same_cases() {
    for pasted in [
        "Example 1:\nInput: a = [1,2], k = 3\nOutput: 4\nExplanation: 4 it is.\n\nExample 2:\nInput: a = [5], k = 6\nOutput: 7\n\nConstraints:\n1 <= k <= 9",
        "- input:\na = [1,\n  2]\nk = 3\n- output: 4\n\n* **Input:** a = [5], k = 6\n* **Output:** 7",
        "0)\n```\n{1,\n 2}\n3\nReturns: 4\n```\nSome words.\n1)\n{5}\n6\nReturns: 7",
        "[1,2], 3\t\t4\t\tPassed\n[5], 6\t\t7\t\tFailed",
        "Sample Input 1\n2 3\n1 2\nSample Output 1\n4\nSample Input 2\n1 6\n5\nSample Output 2\n7",
        "input:\n[1,2]\n3\noutput:\n4\n\ninput:\n[5]\n6\noutput:\n7",
    ] {
        let workspace = Workspace::problem(SPEC);
        workspace.pipe("import p -", pasted).exits(0).says("Imported 2 cases");
        assert_eq!(stored(&workspace, "1"), ["2 3\n1 2\n", "4\n"], "{pasted}");
        assert_eq!(stored(&workspace, "2"), ["1 6\n5\n", "7\n"], "{pasted}");
        let from_windows = format!("\u{feff}{}", pasted.replace('\n', "\r\n"));
        workspace.pipe("import p -", from_windows).exits(0).says("Imported 0 cases");
    }
}

#[test]
fn a_block_that_cannot_be_read_is_named() {
    let workspace = Workspace::problem(SPEC);
    workspace
        .file("page.txt", "Input: a = [1], k = 1\nOutput: 1\n\nInput: a = [1,, k = 1\nOutput: 1\n");
    workspace.run("import p page.txt").exits(0).says("Imported 1 case").says("page.txt:4");
    workspace.pipe("import p -", "Only words.").exits(2).says("found no example");
}

#[test]
fn the_files_of_cph_and_leetgo_are_read() {
    let workspace = Workspace::problem(SPEC);
    workspace.file("a.prob", r#"{"tests": [{"input": "1 2\r\n3", "output": "4"}]}"#);
    workspace.file("testcases.txt", "input:\n[5]\n6\noutput:\n7\n");
    workspace.run("import p a.prob").exits(0);
    workspace.run("import p testcases.txt").exits(0);
    assert_eq!(stored(&workspace, "1"), ["1 2\n3\n", "4\n"]);
    assert_eq!(stored(&workspace, "2"), ["1 6\n5\n", "7\n"]);
}

#[test]
fn a_zip_overwrites_nothing_and_stays_inside_the_problem() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [
        ("tests/big.in", "2\n"),
        ("tests/big.out", "4\n"),
        ("tests/small.in", "1\n"),
        ("tests/small.out", "2\n"),
        ("../outside.in", "3\n"),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    let (zip, workspace) = (zip.finish().unwrap().into_inner(), Workspace::problem(""));
    workspace.case("big", "9\n", "18\n").file("tests.zip", &zip);
    workspace.run("import p tests.zip").exits(0).says("Imported 2 cases").says("../outside.in");
    assert_eq!(stored(&workspace, "big"), ["9\n", "18\n"]);
    assert_eq!(stored(&workspace, "small"), ["1\n", "2\n"]);
    assert_eq!(stored(&workspace, "1"), ["2\n", "4\n"]);
    assert!(!workspace.path("cases/outside.in").exists());
    workspace
        .file("cut.zip", &zip[..zip.len() / 2])
        .run("import p cut.zip")
        .exits(2)
        .says("cut.zip");
}

#[test]
fn a_page_describes_a_problem_that_has_no_spec_and_leaves_one_that_has() {
    let page = |limit: u32| {
        format!(
            "Time Limit: 3 sec\nConstraints\n1 ≤ N ≤ {limit}\nInput\nN\nOutput\nPrint it.\n\
             Sample Input 1\n2\nSample Output 1\n4\n"
        )
    };
    let workspace = Workspace::problem("");
    workspace.case("big", "50\n", "100\n");
    workspace.pipe("import p -", page(9)).exits(0).says("was not saved");
    assert!(!workspace.path("cases/p/input.spec").exists());
    for limit in [99, 77] {
        workspace.pipe("import p -", page(limit)).exits(0);
        assert!(workspace.read("cases/p/input.spec").contains("N : 1..99"));
    }
    assert_eq!(workspace.read("cases/p/problem.toml"), "time_limit = 3.0\n");
}
