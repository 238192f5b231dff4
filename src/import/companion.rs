//! Makes a problem of what the Competitive Companion browser extension sends.

use std::fmt::Write as _;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::page::JudgingRules;
use super::page::convert::{self, Example};
use super::scaffold;
use crate::text;
use crate::workspace::{self, CaseName, NewCase, Saved};

/// Characters of a title that go into a name. Each may take four bytes.
const NAME_LENGTH: usize = 48;

#[derive(Debug, PartialEq)]
pub enum Received {
    /// `cases` counts the examples that were new.
    Problem { name: String, cases: usize, existed: bool, interactive: bool },
    /// Why a request made no problem.
    Refused(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    name: String,
    tests: Vec<TaskTest>,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// Milliseconds.
    time_limit: Option<f64>,
    /// Megabytes.
    memory_limit: Option<f64>,
    input: Option<TaskStream>,
    output: Option<TaskStream>,
}

#[derive(Deserialize)]
struct TaskTest {
    input: String,
    output: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TaskStream {
    r#type: String,
    file_name: Option<String>,
}

/// Stores the problem in `body` in the workspace at or above `start`.
pub fn store(body: &[u8], start: &Path) -> Result<Received> {
    let task: Task =
        serde_json::from_slice(body).context("this is not a Competitive Companion problem")?;
    let example = |test: &TaskTest| {
        let answer = test.output.as_ref().map(|output| convert::cleaned(output.as_bytes()));
        Ok(Example {
            name: None,
            input: convert::cleaned(test.input.as_bytes())?,
            answer: answer.transpose()?,
        })
    };
    let examples: Vec<Example> = task.tests.iter().map(example).collect::<Result<_>>()?;
    let (root, slug, heading) = (workspace::root_for(start)?, slug(&task.name), task.heading());
    let interactive = task.interactive == Some(true);
    let (mut name, mut number) = (slug.clone(), 1);
    loop {
        let settings = Path::new("cases").join(&name).join("problem.toml");
        if text::read(&root.join(&settings)).is_ok_and(|text| text.contains(&heading)) {
            let cases = add_new(&root, &name, &examples)?;
            return Ok(Received::Problem { name, cases, existed: true, interactive });
        }
        if ["cases", "solutions"]
            .iter()
            .all(|side| root.join(side).join(&name).symlink_metadata().is_err())
        {
            let cases = examples.len();
            let mut files = scaffold::sample_files(&name, examples);
            files.push((settings, task.settings()?.into_bytes()));
            workspace::create(start, &name, &files)?;
            return Ok(Received::Problem { name, cases, existed: false, interactive });
        }
        number += 1;
        name = format!("{slug}-{number}");
    }
}

/// Saves those of `examples` that the problem lacks, and counts them.
fn add_new(root: &Path, name: &str, examples: &[Example]) -> Result<usize> {
    let problem = workspace::locate(root, &[format!("cases/{name}")])?.remove(0).load()?;
    let names: Vec<String> =
        (1..=examples.len()).map(|number| format!("sample/{number}")).collect();
    let cases: Vec<NewCase> = (examples.iter().zip(&names))
        .map(|(it, name)| NewCase {
            name: CaseName::Preferred(name),
            input: &it.input,
            answer: it.answer.as_deref(),
        })
        .collect();
    Ok(problem
        .save_cases(&cases)?
        .iter()
        .filter(|saved| matches!(saved, Saved::New { .. }))
        .count())
}

/// `a-two-sum` for `A. Two Sum`; letters of any script stay.
fn slug(title: &str) -> String {
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let slug: String = words.join("-").chars().take(NAME_LENGTH).collect();
    if slug.is_empty() { "problem".to_owned() } else { slug.trim_end_matches('-').to_owned() }
}

impl Task {
    /// The comment by which the problem is known when it is sent again.
    fn heading(&self) -> String {
        let line =
            |text: &str| text::printable(text.as_bytes()).replace('\n', " ").trim().to_owned();
        let source = [&self.url, &self.group].into_iter().flatten().find(|text| !text.is_empty());
        format!("# {}\n# From: {}\n", line(&self.name), line(source.map_or("a browser", |it| it)))
    }

    fn settings(&self) -> Result<String> {
        let limits = JudgingRules {
            seconds: self.time_limit.map(|milliseconds| milliseconds / 1000.0),
            mebibytes: self.memory_limit.map(|megabytes| megabytes.ceil() as i64),
            ..JudgingRules::default()
        };
        let mut settings = self.heading() + "\n" + &scaffold::settings(&limits);
        for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
            let Some(stream) = stream.as_ref().filter(|it| !it.r#type.starts_with("std")) else {
                continue;
            };
            match stream.file_name.as_deref().filter(|name| workspace::is_plain_file_name(name)) {
                Some(name) => writeln!(settings, "{key} = {}", toml::Value::from(name))?,
                None => writeln!(
                    settings,
                    "# The judge uses a file whose name was not usable; set {key}."
                )?,
            }
        }
        if self.interactive == Some(true) {
            settings += "\n# This problem is interactive, and its examples show one dialogue. To judge it, write\n\
                         # an interactor and cases that it reads.\n# interactor = \"interactor.py\"\n";
        }
        Ok(settings)
    }
}
