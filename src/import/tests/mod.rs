mod drafting;
mod files;
mod listening;
mod pasting;

use super::batch::Batch;
use super::convert::Example;
use crate::spec::Spec;

fn spec(text: &str) -> Spec {
    Spec::parse(text, "input.spec").unwrap()
}

/// Each example as `INPUT=ANSWER`, with `/` for a line end.
fn shown(batch: &Batch) -> Vec<String> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().replace('\n', "/");
    let answer = |example: &Example| example.answer.as_deref().map_or("?".to_owned(), text);
    batch.examples.iter().map(|it| format!("{}={}", text(&it.input), answer(it))).collect()
}
