mod drafting;
mod files;
mod listening;
mod pages;
mod pasting;
mod program_pages;
mod wordings;

use super::from_page::drafted_files;
use super::page::convert::Example;
use super::page::{ImportedCases, ProblemPage};
use super::scaffold::NewFiles;
use crate::spec::Spec;

fn spec(text: &str) -> Spec {
    Spec::parse(text, "input.spec").unwrap()
}

/// Each example as `INPUT=ANSWER`, with `/` for a line end.
fn shown(batch: &ImportedCases) -> Vec<String> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().replace('\n', "/");
    let answer = |example: &Example| example.answer.as_deref().map_or("?".to_owned(), text);
    batch.examples.iter().map(|it| format!("{}={}", text(&it.input), answer(it))).collect()
}

fn pasted(spec: Option<&Spec>, text: &str, origin: &str) -> ImportedCases {
    ProblemPage::read(text, origin).cases(spec)
}

fn scaffold(name: &str, page: &str) -> anyhow::Result<NewFiles> {
    Ok(drafted_files(name, page, "page", &[], None)?.0)
}
