//! Setters' layouts that are known but not read. Their tests look like a contestant's, and would
//! be judged without the checker, graders and limits that go with them.

use std::path::Path;

use anyhow::{Error, anyhow};

use super::files;
use crate::text;

#[derive(Debug, PartialEq, Eq)]
pub struct UnsupportedLayout {
    tool: &'static str,
    file: &'static str,
    /// The file's name is common, so it must hold one of these words too.
    words: &'static [&'static str],
}

const fn layout(
    tool: &'static str,
    file: &'static str,
    words: &'static [&'static str],
) -> UnsupportedLayout {
    UnsupportedLayout { tool, file, words }
}

static LAYOUTS: [UnsupportedLayout; 10] = [
    layout("TPS", "problem.json", &["\"time_limit\"", "\"tps_web_url\"", "\"has_grader\""]),
    layout("TPS", "solutions.json", &["verdict"]),
    layout(
        "CMS",
        "task.yaml",
        &["time_limit", "timeout:", "n_input", "infile", "token_mode", "score_mode"],
    ),
    layout("pisek", "config", &["[task]"]),
    layout("pisek", "config.toml", &["[task]"]),
    layout("BAPCtools", "generators/generators.yaml", &["data:"]),
    layout("rbx", "problem.rbx.yml", &["name"]),
    layout("SIO2", "config.yml", &["sinol_", "time_limit"]),
    layout("UOJ", "problem.conf", &["n_tests"]),
    layout("DMOJ", "init.yml", &["test_cases", "archive:"]),
];

impl UnsupportedLayout {
    /// A `problem.toml` says that the user has set the folder up for this harness.
    pub fn of(dir: &Path) -> Option<&'static Self> {
        let is_there = |layout: &&Self| {
            let path = dir.join(layout.file);
            path.is_file() && {
                let text = text::lossy(&files::head(&path, 1 << 16));
                layout.words.iter().any(|word| text.contains(word))
            }
        };
        LAYOUTS.iter().find(is_there).filter(|_| !dir.join("problem.toml").exists())
    }

    pub fn refusal(&self, dir: &Path) -> Error {
        anyhow!(
            "{} marks a {} task, a layout that is not supported; export it as an ICPC or Polygon \
             package, or write a problem.toml with its limits and checker to judge it as a plain folder",
            text::shown(&dir.join(self.file)),
            self.tool
        )
    }
}
