//! Other tools' files that hold several cases each: cph's `.prob` and leetgo's `testcases.txt`.

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use crate::spec::Spec;

pub struct Embedded {
    pub input: String,
    pub answer: Option<String>,
}

/// The cases of a cph file. The editor keeps an empty box for a test or an answer not yet typed.
pub fn cph_cases(text: &str, origin: &str) -> Result<Vec<Embedded>> {
    #[derive(Deserialize)]
    struct Prob {
        tests: Vec<Test>,
    }
    #[derive(Deserialize)]
    struct Test {
        input: String,
        #[serde(default)]
        output: String,
    }
    let prob: Prob =
        serde_json::from_str(text).with_context(|| format!("{origin} is not a cph problem"))?;
    let typed = |text: &str| (!text.trim().is_empty()).then(|| text.replace("\r\n", "\n"));
    let cases = prob.tests.iter().map(|test| Embedded {
        input: typed(&test.input).unwrap_or_default(),
        answer: typed(&test.output),
    });
    Ok(cases.filter(|case| !case.input.is_empty() || case.answer.is_some()).collect())
}

/// Each case of a leetgo file with its line, in the text form of `spec` or else as it stands.
/// There are none if the file does not start as leetgo's do.
pub fn leetgo_cases(text: &str, spec: Option<&Spec>) -> Vec<(usize, Result<Embedded>)> {
    let mut blocks: Vec<(usize, Vec<&str>)> = Vec::new();
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        match (content, blocks.last_mut()) {
            ("", _) => {}
            ("input:", _) => blocks.push((line, Vec::new())),
            (_, Some((_, lines))) => lines.push(content),
            (_, None) => return Vec::new(),
        }
    }
    blocks.into_iter().map(|(line, lines)| (line, leetgo_case(&lines, spec))).collect()
}

fn leetgo_case(lines: &[&str], spec: Option<&Spec>) -> Result<Embedded> {
    let (arguments, rest) =
        lines.split_at(lines.iter().position(|line| *line == "output:").unwrap_or(lines.len()));
    let answer = match rest {
        [] | [_] => None,
        [_, answer] => Some(format!("{answer}\n")),
        _ => return Err(anyhow!("more than one line follows `output:`")),
    };
    let Some(spec) = spec else {
        return Ok(Embedded { input: arguments.join("\n") + "\n", answer });
    };
    let literal = |line: &&str| Ok((None, serde_json::from_str(line)?));
    let literals: Vec<_> =
        arguments.iter().map(literal).collect::<Result<_>>().context("an argument is not JSON")?;
    let mut input = Vec::new();
    spec.print(&spec.input_from_literals(&literals)?, &mut input);
    Ok(Embedded { input: String::from_utf8(input)?, answer })
}
