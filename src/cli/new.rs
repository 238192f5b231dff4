//! `dissent new`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::Context;
use crate::import::{CreatedProblem, PageRequest, create_from_page, starter};
use crate::judge::Observer;
use crate::report::terminal::{GOOD, PLAIN, Page, WARN};
use crate::{language, text, workspace};

/// Start a problem: a small working one, or one drafted from its page
#[derive(Args)]
#[command(after_help = "\
Examples:
  dissent new sum --lang cpp
  dissent new two-sum --example page.txt --solution fast.cpp --solution brute.py")]
pub struct New {
    /// The problem's name
    problem: String,
    /// The language of the starter solutions
    #[arg(long, default_value = "rust", ignore_case = true, value_parser = languages())]
    lang: String,
    /// Draft the problem from its page, or just its examples, in FILE (`-` for standard input)
    #[arg(long, value_name = "FILE")]
    example: Option<PathBuf>,
    /// Copy this file in as a variant (repeatable)
    #[arg(short = 's', long = "solution", value_name = "FILE", requires = "example")]
    solutions: Vec<PathBuf>,
    /// The function to call [default: the one that the solutions define]
    #[arg(long, value_name = "NAME", requires = "example")]
    function: Option<String>,
}

fn languages() -> PossibleValuesParser {
    let with_starters = language::BUILT_IN.iter().filter(|it| !it.starters().is_empty());
    let abouts = with_starters.map(|it| it.about());
    PossibleValuesParser::new(abouts.map(|it| PossibleValue::new(it.name).aliases(it.aliases)))
}

impl New {
    pub fn run(&self, context: &Context) -> Result<()> {
        let name = &self.problem;
        workspace::check_name(name)?;
        let root = workspace::root_for(&context.start)?;
        let created = match &self.example {
            Some(page) => {
                let function = self.function.as_deref();
                let request =
                    PageRequest { page, sources: &self.solutions, reference: None, function };
                create_from_page(&context.start, name, &request)?
            }
            None => self.start_small(&context.start)?,
        };
        created.notes.iter().for_each(|note| context.console.notice(note));

        let mut page = Page::new();
        page.line(GOOD, format!("Created {name}"));
        for path in &created.files {
            page.line(PLAIN, format!("  {}", text::shown(&root.join(path))));
        }
        if let Some(draft) = &created.spec {
            show_draft(&mut page, draft);
        }
        page.gap();
        page.line(PLAIN, "Next:");
        let can_search = created.files.iter().any(|path| path.ends_with("input.spec"));
        for command in ["run"].into_iter().chain(can_search.then_some("exhaust")) {
            page.line(PLAIN, format!("  {}", context.invocation.command(command, Some(name), &[])));
        }
        context.console.print(&page.finish());
        Ok(())
    }

    fn start_small(&self, start: &Path) -> Result<CreatedProblem> {
        let files =
            starter(&self.problem, language::named(&self.lang).unwrap_or(language::BUILT_IN[0]));
        let location = workspace::create(start, &self.problem, &files)?;
        let files = files.into_iter().map(|(path, _)| path).collect();
        Ok(CreatedProblem { location, files, spec: None, notes: Vec::new() })
    }
}

/// Shows a drafted spec, and what the page says that it lacks.
pub(super) fn show_draft(page: &mut Page, draft: &str) {
    page.gap();
    page.line(PLAIN, "input.spec is a draft. Check it against the statement:");
    for line in draft.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        page.line(PLAIN, format!("  {line}"));
    }
    for line in draft.lines().filter(|line| line.starts_with("// unread:")) {
        page.line(WARN, format!("  {line}"));
    }
}
