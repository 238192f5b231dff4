//! Advice on a failed run whose cause may be a setting that the problem lacks.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::execution::Execution;
use crate::blob::Blob;
use crate::text;
use crate::workspace::{Problem, ProblemKind, Rules, Variant};

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let opens = r"(?i)(open|stream|file|reader|writer|create|setio)[\w ]*\(\s*";
    Regex::new(&format!(r#"{opens}["']([\w.-]+\.(inp?|out|txt))["']"#))
        .expect("the pattern is valid")
});

/// `expected` is given where the output was compared with it, and differs.
pub fn hint(
    problem: &Problem,
    rules: &Rules,
    variant: &Variant,
    run: &Execution,
    expected: Option<&Blob>,
) -> Result<Option<String>> {
    // A package says for itself how it is judged.
    if !matches!(problem.kind, ProblemKind::Workspace | ProblemKind::Folder) {
        return Ok(None);
    }
    if run.output.len() == 0 && run.interaction.is_none() {
        return Ok(named_files(problem, variant));
    }
    Ok(expected.map(|it| rules.comparison.hint(it, &run.output)).transpose()?.flatten())
}

fn named_files(problem: &Problem, variant: &Variant) -> Option<String> {
    let code = text::lossy(&std::fs::read(&variant.source.as_ref().ok()?.files[0]).ok()?);
    let names: Vec<&str> =
        FILE_NAME.captures_iter(&code).filter_map(|it| Some(it.get(2)?.as_str())).collect();
    let unset = |key: &str, set: &Option<String>, is_output: bool| {
        let name = names.iter().find(|name| name.contains("out") == is_output)?;
        set.is_none().then(|| format!("{key} = \"{name}\""))
    };
    let lines = [
        unset("input_file", &problem.input_file, false),
        unset("output_file", &problem.output_file, true),
    ];
    let lines: Vec<String> = lines.into_iter().flatten().collect();
    (!lines.is_empty()).then(|| {
        format!(
            "it opens files by name; if the judge does so too, set {} in problem.toml",
            lines.join(" and ")
        )
    })
}
