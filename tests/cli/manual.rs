//! Runs the examples in the manual, and checks its links.
//!
//! A block marked `file=NAME` is written to that file. In a `console` block, a line that starts
//! with `$` is run in a shell, and must print each of the lines beneath it.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::harness::{BINARY, REPOSITORY, Ran, Workspace};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(REPOSITORY);
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.chain([root.join("README.md")]).filter(|path| path.extension().unwrap() == "md");
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Each fenced block's first line and its text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap_or((block, "")))
}

fn follow(page: &str, workspace: &Workspace) {
    // Times differ from run to run.
    let pieces = regex::Regex::new(r"[\d.]+ m?s\b|\d+ MiB|\n").unwrap();
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    for (kind, text) in blocks(page) {
        if let Some((_, name)) = kind.split_once("file=") {
            workspace.file(name, format!("{text}\n"));
        }
        for step in format!("\n{text}").split("\n$ ").skip(1).filter(|_| kind == "console") {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            let mut shell = Command::new("sh");
            shell
                .args(["-c", line])
                .current_dir(workspace.path(""))
                .env("PATH", &path)
                .env("DISSENT_CACHE_DIR", workspace.cache());
            let ran = Ran::from(shell.output().unwrap()).exits(shown.contains("FAILED").into());
            pieces.split(shown).fold(ran, Ran::says);
        }
    }
}

#[test]
fn the_examples_print_what_the_manual_shows() {
    needs!("python3", "g++");
    let mut followed = 0;
    for (path, page) in pages().iter().filter(|(_, page)| page.contains("```console")) {
        let workspace = Workspace::new();
        if path.ends_with("README.md") {
            workspace.copy("cases", "cases").copy("solutions", "solutions");
        }
        follow(page, &workspace);
        followed += 1;
    }
    assert!(followed >= 3);
}

#[test]
fn every_link_leads_to_a_file_and_the_readme_lists_every_page() {
    let link = regex::Regex::new(r"\]\(([\w./-]+)[#)]").unwrap();
    let readme = include_str!("../../README.md");
    for (path, page) in pages() {
        for target in link.captures_iter(&page) {
            assert!(
                path.with_file_name(&target[1]).exists(),
                "{} links to {}",
                path.display(),
                &target[1]
            );
        }
        assert!(
            path.ends_with("README.md")
                || readme.contains(path.file_name().unwrap().to_str().unwrap()),
            "{path:?}"
        );
    }
}

#[test]
fn every_json_field_is_documented() {
    fn check(value: &serde_json::Value) {
        for (field, inner) in value.as_object().into_iter().flatten() {
            assert!(
                include_str!("../../docs/reports.md").contains(&format!("`{field}`")),
                "{field}"
            );
            check(inner);
        }
        value.as_array().into_iter().flatten().for_each(check);
    }
    let workspace = Workspace::new();
    workspace.copy("cases/spread-stones", "cases/p");
    for variant in
        ["backtracking.rs", "wrong_answer/nearest_surplus.rs", "brute_force/board_bfs.rs"]
    {
        workspace
            .copy(&format!("solutions/spread-stones/{variant}"), &format!("solutions/p/{variant}"));
    }
    for command in ["compare", "exhaust", "stress --count 50"] {
        check(&workspace.run(&format!("{command} --format json")).json());
    }
}
