//! cargo-compete keeps the tests of `src/bin/a.rs` in `testcases/a.yml`. The files under
//! `testcases/a/` that such a suite refers to are ordinary cases.

use anyhow::{Result, bail};

use super::{EmbeddedCase, ForeignFile, ForeignTests, needs_helper};
use crate::spec::Spec;
use crate::workspace::files::ListedFile;
use crate::workspace::yaml::{self, Yaml};

pub fn find(file: &ListedFile) -> Option<ForeignFile> {
    let group = file.relative.strip_suffix(".yml")?;
    let source = group.strip_prefix("testcases/")?.to_owned();
    Some(ForeignFile {
        path: file.path.clone(),
        group: group.to_owned(),
        source: Some(source),
        parse,
    })
}

fn parse(text: &str, origin: &str, _: Option<&Spec>) -> Result<ForeignTests> {
    let file = Yaml::parse(text.to_owned(), origin.to_owned())?;
    let (suite, mut contents) = (&file.root, ForeignTests::default());
    if let Some(limit) = yaml::scalar(&suite["timelimit"]) {
        let Some(seconds) = limit.split_whitespace().map(seconds).sum() else {
            bail!(file.error("timelimit", "this is not a time", "write it as 2s or 2s 500ms"));
        };
        contents.settings.seconds = Some(seconds);
    }
    let float = &suite["match"]["Float"];
    let error = |key: &str| yaml::scalar(&float[key])?.parse().ok();
    contents.settings.absolute_tolerance = error("absolute_error");
    contents.settings.relative_tolerance = error("relative_error");
    if !suite["match"]["Checker"].is_null() {
        contents.notices.push(needs_helper(origin, "checker"));
    }
    if suite["type"] == "Interactive" {
        contents.notices.push(needs_helper(origin, "interactor"));
    }
    for case in suite["cases"].as_sequence().into_iter().flatten() {
        let Some(input) = yaml::scalar(&case["in"]) else {
            bail!(file.error("cases:", "one of these cases has no input", "give each an `in`"));
        };
        contents.cases.push(EmbeddedCase { input, answer: yaml::scalar(&case["out"]) });
    }
    Ok(contents)
}

fn seconds(word: &str) -> Option<f64> {
    let mut units = [("ms", 1e-3), ("s", 1.0), ("m", 60.0)].into_iter();
    units.find_map(|(unit, factor)| Some(word.strip_suffix(unit)?.parse::<f64>().ok()? * factor))
}
