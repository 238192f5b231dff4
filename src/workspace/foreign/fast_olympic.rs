//! FastOlympicCoding keeps the tests of `a.cpp` as JSON in `a.cpp:tests` or `a.cpp__tests`.

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{ForeignFile, ForeignTests, typed_case};
use crate::spec::Spec;
use crate::workspace::files::ListedFile;

#[derive(Deserialize)]
struct OlympicTest {
    test: String,
    #[serde(default)]
    correct_answers: Vec<String>,
}

pub fn find(file: &ListedFile) -> Option<ForeignFile> {
    let source = [":tests", "__tests"].iter().find_map(|end| file.relative.strip_suffix(end))?;
    source.contains('.').then(|| ForeignFile::of_source(&file.path, source, parse))
}

fn parse(text: &str, origin: &str, _: Option<&Spec>) -> Result<ForeignTests> {
    let tests: Vec<OlympicTest> = serde_json::from_str(text)
        .with_context(|| format!("{origin} is not a list of FastOlympicCoding's tests"))?;
    let mut contents = ForeignTests::default();
    for test in tests {
        let first = test.correct_answers.first().map_or("", String::as_str);
        let is_one = test
            .correct_answers
            .iter()
            .all(|it| it.split_whitespace().eq(first.split_whitespace()));
        contents.cases.extend(typed_case(&test.test, if is_one { first } else { "" }));
        if !is_one {
            contents.notices.push(format!(
                "case {} of {origin} has several answers, so none is used; a `checker` can judge it",
                contents.cases.len()
            ));
        }
    }
    Ok(contents)
}
