//! The files of a new problem.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::convert::{self, Example};
use super::labels;
use super::statement::{self, Block};
use super::{draft, function};
use crate::spec::Spec;
use crate::workspace::{self, Family};

const ORIGIN: &str = "the example";

macro_rules! templates {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("templates/", $name)))),*] };
}

pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// The files, relative to the workspace's root, of the problem `name`: one that is drafted from
/// the pasted `example` or, with none, a small working one in the language `family`.
pub fn scaffold(
    name: &str,
    family: Family,
    example: Option<&str>,
    function: Option<&str>,
) -> Result<Files> {
    workspace::check_name(name)?;
    let Some(text) = example else { return starter(name, family) };
    let mut blocks = blocks(text)?;
    let parameters = function::stated_parameters(text);
    let calls = blocks.iter_mut().flat_map(|block| &mut block.arguments);
    for call in calls.filter(|call| call.len() == parameters.len()) {
        for ((name, _), stated) in call.iter_mut().zip(&parameters) {
            name.get_or_insert_with(|| (*stated).to_owned());
        }
    }

    let mut files = vec![(Path::new("solutions").join(name).join(".gitkeep"), Vec::new())];
    let mut spec = None;
    if blocks.iter().all(|block| block.is_literal) {
        let source = drafted(&blocks, &call_name(name, text, function))?;
        spec = Some(Spec::parse(&source, "the drafted input.spec")?);
        files.push((Path::new("cases").join(name).join("input.spec"), source.into_bytes()));
    }
    let convert = |mut block: Block| {
        let line = block.line.max(1);
        block.text = block.text.filter(|_| spec.is_none());
        convert::example(spec.as_ref(), block, ORIGIN)
            .with_context(|| format!("{ORIGIN}, line {line}"))
    };
    files.extend(sample_files(name, blocks.into_iter().map(convert).collect::<Result<_>>()?));
    Ok(files)
}

/// Every example of `text`: a new problem must not start out with one missing.
fn blocks(text: &str) -> Result<Vec<Block>> {
    let found = statement::examples(text, ORIGIN);
    if !found.iter().any(Result::is_ok) {
        let whole = Block::new(0, &labels::lines(text), text.to_owned(), ORIGIN);
        if whole.arguments.is_ok() {
            return Ok(vec![Block { is_literal: true, ..whole }]);
        }
    }
    ensure!(
        !found.is_empty(),
        "found no example; paste one such as:\nInput: nums = [3,1,2], k = 2\nOutput: 3"
    );
    let checked = |found: statement::Found| {
        found.or_else(|(line, reason)| bail!("{ORIGIN}, line {line}: {reason}"))
    };
    found.into_iter().map(checked).collect()
}

fn call_name(problem: &str, text: &str, given: Option<&str>) -> String {
    match (given, function::stated(text)) {
        // The statement may add the class.
        (Some(given), Some(stated)) if stated.ends_with(&format!(".{given}")) => stated,
        (Some(given), _) => given.to_owned(),
        (None, stated) => stated.unwrap_or_else(|| function::camel_case(problem)),
    }
}

fn drafted(blocks: &[Block], name: &str) -> Result<String> {
    let calls = blocks.iter().map(|block| block.arguments.as_deref().map_err(Clone::clone));
    let answers = blocks.iter().filter_map(|block| block.answer.as_ref());
    // A bare word, as in `Output: YES`, is a string.
    let results = answers.map(|answer| match answer.text.trim() {
        word if answer.value.is_err() && word.chars().all(char::is_alphanumeric) => Ok(word.into()),
        _ => answer.value.clone(),
    });
    let results: Vec<_> = results.collect::<Result<_, _>>()?;
    draft::spec(name, &calls.collect::<Result<Vec<_>, _>>()?, &Vec::from_iter(&results))
}

/// `examples` as the cases `sample/1`, `sample/2`... of the problem `name`.
pub fn sample_files(name: &str, examples: Vec<Example>) -> Files {
    let dir = Path::new("cases").join(name).join("sample");
    let mut files = Vec::new();
    for (number, example) in (1..).zip(examples) {
        files.push((dir.join(format!("{number}.in")), example.input));
        files.extend(example.answer.map(|answer| (dir.join(format!("{number}.ans")), answer)));
    }
    files
}

fn starter(name: &str, family: Family) -> Result<Files> {
    let sources: &[(&str, &str)] = match family {
        Family::Rust => templates!["solution.rs", "brute.rs"],
        Family::C => templates!["solution.c", "brute.c"],
        Family::Cpp => templates!["solution.cpp", "brute.cpp"],
        Family::Python => templates!["solution.py", "brute.py"],
        Family::Java => templates!["Solution.java", "Brute.java"],
        Family::JavaScript => templates!["solution.js", "brute.js"],
        Family::Custom => bail!("only the built-in languages have a starting problem"),
    };
    let samples = [("5\n2 -5 3 -1 4\n", "6\n"), ("2\n-3 -2\n", "-2\n")].map(|(input, answer)| {
        Example { name: None, input: input.into(), answer: Some(answer.into()) }
    });
    let mut files = sample_files(name, samples.into());
    for (side, templates) in
        [("cases", templates!["input.spec", "problem.toml"] as &[_]), ("solutions", sources)]
    {
        let dir = Path::new(side).join(name);
        files.extend(
            templates.iter().map(|(file, text)| (dir.join(file), text.as_bytes().to_vec())),
        );
    }
    Ok(files)
}
