//! The files of a new problem.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use super::page::JudgingRules;
use super::page::convert::Example;
use crate::language::Language;
use crate::workspace;

/// Paths from the workspace's root, and what they hold.
pub type NewFiles = Vec<(PathBuf, Vec<u8>)>;

/// `examples` as the cases `sample/1`, `sample/2`... of the problem `name`.
pub fn sample_files(name: &str, examples: Vec<Example>) -> NewFiles {
    let dir = Path::new("cases").join(name).join("sample");
    let mut files = Vec::new();
    for (number, example) in (1..).zip(examples) {
        files.push((dir.join(format!("{number}.in")), example.input));
        files.extend(example.answer.map(|answer| (dir.join(format!("{number}.ans")), answer)));
    }
    files
}

/// A small working problem.
pub fn starter(name: &str, language: &dyn Language) -> NewFiles {
    let samples = [("5\n2 -5 3 -1 4\n", "6\n"), ("2\n-3 -2\n", "-2\n")].map(|(input, answer)| {
        Example { name: None, input: input.into(), answer: Some(answer.into()) }
    });
    let mut files = sample_files(name, samples.into());
    let described = [
        ("input.spec", include_str!("starter/input.spec")),
        ("problem.toml", include_str!("starter/problem.toml")),
    ];
    for (side, texts) in [("cases", &described[..]), ("solutions", language.starters())] {
        let dir = Path::new(side).join(name);
        files.extend(texts.iter().map(|(file, text)| (dir.join(file), text.as_bytes().to_vec())));
    }
    files
}

/// `rules` as lines of a `problem.toml`, less any limit that it could not hold.
pub fn settings(rules: &JudgingRules) -> String {
    let values = [
        (
            "time_limit",
            rules.seconds.filter(|it| workspace::SECONDS.contains(it)).map(|it| format!("{it:?}")),
        ),
        (
            "memory_limit",
            rules.mebibytes.filter(|it| workspace::MEBIBYTES.contains(it)).map(|it| it.to_string()),
        ),
        ("float_tolerance", rules.decimals.map(|it| format!("1e-{it}"))),
        ("order", rules.order.map(|it| format!("\"{it}\""))),
        ("ignore_case", rules.ignores_case.then(|| "true".to_owned())),
    ];
    let mut text = String::new();
    for (key, value) in values.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        let _ = writeln!(text, "{key} = {value}");
    }
    if rules.needs_checker.is_some() {
        text += "# Several answers can be right, and only a checker can tell which.\n# checker = \"checker.py\"\n";
    }
    text
}
