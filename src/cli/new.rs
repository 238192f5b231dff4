//! `dissent new`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::{Args, ValueEnum};

use super::Context;
use crate::import::{guess_function, scaffold};
use crate::report::terminal::{GOOD, PLAIN, Page};
use crate::text;
use crate::workspace::{self, Family};

/// Start a problem: a small working one, or one drafted from a pasted example
#[derive(Args)]
#[command(after_help = "\
Examples:
  dissent new sum --lang cpp
  dissent new two-sum --example example.txt --solution fast.cpp --solution brute.py")]
pub struct New {
    /// The problem's name
    problem: String,
    /// The language of the starter solutions
    #[arg(long, default_value = "rust", ignore_case = true)]
    lang: Lang,
    /// Draft a function-style problem from the example in FILE (`-` for standard input)
    #[arg(long, value_name = "FILE")]
    example: Option<PathBuf>,
    /// Copy this file in as a variant (repeatable)
    #[arg(short = 's', long = "solution", value_name = "FILE", requires = "example")]
    solutions: Vec<PathBuf>,
    /// The function to call [default: the one that the solutions define]
    #[arg(long, value_name = "NAME", requires = "example")]
    function: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    #[value(alias = "rs")]
    Rust,
    C,
    #[value(aliases = ["c++", "cc"])]
    Cpp,
    #[value(aliases = ["py", "python3"])]
    Python,
    Java,
    #[value(aliases = ["js", "node"])]
    Javascript,
}

impl New {
    pub fn run(&self, context: &Context) -> Result<()> {
        let name = &self.problem;
        workspace::check_name(name)?;
        let family = match self.lang {
            Lang::Rust => Family::Rust,
            Lang::C => Family::C,
            Lang::Cpp => Family::Cpp,
            Lang::Python => Family::Python,
            Lang::Java => Family::Java,
            Lang::Javascript => Family::JavaScript,
        };
        let example = self.example.as_deref().map(read_example).transpose()?;
        let sources =
            self.solutions.iter().map(|path| text::read(path)).collect::<Result<Vec<_>>>()?;
        let function = self.function.clone().or_else(|| guess_function(&sources));
        let mut files = scaffold(name, family, example.as_deref(), function.as_deref())?;
        for (path, source) in self.solutions.iter().zip(sources) {
            let copy = Path::new("solutions").join(name).join(path.file_name().unwrap_or_default());
            anyhow::ensure!(
                files.iter().all(|(taken, _)| *taken != copy),
                "two solutions are named {}; rename one",
                copy.display()
            );
            files.push((copy, source.into_bytes()));
        }
        let root = workspace::root_for(&context.start)?;
        workspace::create(&context.start, name, &files)?;

        let mut page = Page::new();
        page.line(GOOD, format!("Created {name}"));
        for (path, _) in files.iter().filter(|(path, _)| !path.ends_with(".gitkeep")) {
            page.line(PLAIN, format!("  {}", text::shown(&root.join(path))));
        }
        if let Some((_, draft)) =
            files.iter().find(|(path, _)| example.is_some() && path.ends_with("input.spec"))
        {
            page.gap();
            page.line(PLAIN, "input.spec is a draft. Tighten it to the statement's constraints:");
            String::from_utf8_lossy(draft)
                .lines()
                .filter(|line| !line.is_empty() && !line.starts_with("//"))
                .for_each(|line| page.line(PLAIN, format!("  {line}")));
        }
        page.gap();
        let next =
            ["run", "exhaust"].map(|command| context.invocation.command(command, Some(name), &[]));
        page.line(PLAIN, "Next:");
        next.iter().for_each(|command| page.line(PLAIN, format!("  {command}")));
        context.console.print(&page.finish());
        Ok(())
    }
}

fn read_example(path: &Path) -> Result<String> {
    if path != Path::new("-") {
        return text::read(path);
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
    text::decode(&bytes, "standard input")
}
