//! Competitive Programming Helper keeps the tests of `a.cpp` in `.cph/.a.cpp_HASH.prob`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{EmbeddedCase, ForeignFile, ForeignSettings, ForeignTests, needs_helper, typed_case};
use crate::spec::Spec;
use crate::workspace::files;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CphProblem {
    tests: Vec<CphTest>,
    /// Milliseconds.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    interactive: Option<bool>,
}

#[derive(Deserialize)]
struct CphTest {
    input: String,
    #[serde(default)]
    output: String,
}

pub fn find(dir: &Path) -> Vec<ForeignFile> {
    let entries = dir.join(".cph").read_dir().into_iter().flatten().flatten();
    let paths: BTreeSet<PathBuf> = entries.map(|entry| entry.path()).collect();
    let mut groups = BTreeSet::new();
    let file = |path: &PathBuf| {
        let whole = files::stem(path).trim_start_matches('.').to_owned();
        let source = whole.rsplit_once('_').map_or(&*whole, |(source, _)| source);
        // A folder that has moved has two files for one source.
        let group = if groups.insert(source.to_owned()) { source } else { &whole };
        ForeignFile { group: group.to_owned(), ..ForeignFile::of_source(path, source, parse) }
    };
    paths.iter().filter(|path| path.extension().is_some_and(|it| it == "prob")).map(file).collect()
}

pub fn cph_cases(text: &str, origin: &str) -> Result<Vec<EmbeddedCase>> {
    Ok(parse(text, origin, None)?.cases)
}

fn parse(text: &str, origin: &str, _: Option<&Spec>) -> Result<ForeignTests> {
    let problem: CphProblem =
        serde_json::from_str(text).with_context(|| format!("{origin} is not a cph problem"))?;
    let is_interactive = problem.interactive == Some(true);
    Ok(ForeignTests {
        cases: problem.tests.iter().filter_map(|it| typed_case(&it.input, &it.output)).collect(),
        settings: ForeignSettings {
            seconds: problem.time_limit.map(|milliseconds| milliseconds / 1000.0),
            memory_mib: problem.memory_limit.map(|mib| mib as u64),
            ..ForeignSettings::default()
        },
        notices: Vec::from_iter(is_interactive.then(|| needs_helper(origin, "interactor"))),
    })
}
