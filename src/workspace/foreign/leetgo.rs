//! leetgo keeps a function's arguments and results in `testcases.txt`, one literal a line.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::{EmbeddedCase, ForeignFile, ForeignTests};
use crate::spec::Spec;
use crate::workspace::files::ListedFile;

pub fn find(file: &ListedFile) -> Option<ForeignFile> {
    let group = file.relative.trim_end_matches(".txt").to_owned();
    let file = Some(file).filter(|file| file.path.ends_with("testcases.txt"))?;
    Some(ForeignFile { path: file.path.clone(), group, source: None, parse })
}

/// The cases are in the text form of `spec`, or else as they stand. There are none if the file
/// does not start as leetgo's do.
fn parse(text: &str, origin: &str, spec: Option<&Spec>) -> Result<ForeignTests> {
    let mut contents = ForeignTests::default();
    let mut blocks: Vec<(usize, Vec<&str>)> = Vec::new();
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        match (content, blocks.last_mut()) {
            ("", _) => {}
            ("input:", _) => blocks.push((line, Vec::new())),
            (_, Some((_, lines))) => lines.push(content),
            (_, None) => return Ok(contents),
        }
    }
    let is_call = spec.and_then(Spec::call).is_some();
    for (line, lines) in blocks {
        let mut case = case(&lines, spec)
            .with_context(|| format!("{origin}:{line}: cannot read this case"))?;
        // Where a statement explains its answer in words, leetgo stores those.
        if case.answer.take_if(|it| is_call && serde_json::from_str::<Value>(it).is_err()).is_some()
        {
            let notice = "this case's output is no value that a function returns, and is not used";
            contents.notices.push(format!("{origin}:{line}: {notice}"));
        }
        contents.cases.push(case);
    }
    if spec.is_none() && !contents.cases.is_empty() {
        contents.notices.push(format!(
            "the literals of {origin} go to standard input as they stand; to call a function \
             with them, write an input.spec with a `call` line"
        ));
    }
    Ok(contents)
}

fn case(lines: &[&str], spec: Option<&Spec>) -> Result<EmbeddedCase> {
    let (arguments, rest) =
        lines.split_at(lines.iter().position(|line| *line == "output:").unwrap_or(lines.len()));
    let answer = match rest {
        [] | [_] => None,
        [_, answer] => Some(format!("{answer}\n")),
        _ => bail!("more than one line follows `output:`"),
    };
    let Some(spec) = spec else {
        return Ok(EmbeddedCase { input: arguments.join("\n") + "\n", answer });
    };
    let literal = |line: &&str| Ok((None, serde_json::from_str(line)?));
    let literals: Vec<_> =
        arguments.iter().map(literal).collect::<Result<_>>().context("an argument is not JSON")?;
    let mut input = Vec::new();
    spec.print(&spec.input_from_literals(&literals)?, &mut input);
    Ok(EmbeddedCase { input: String::from_utf8(input)?, answer })
}
