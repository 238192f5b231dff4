//! `dissent import`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::Context;
use crate::import::{ImportedFile, describe_from_page};
use crate::judge::{Observer, Status};
use crate::report::terminal::{GOOD, PLAIN, Page, WARN};
use crate::report::words::{counted, some_of};
use crate::text;
use crate::workspace::{CaseName, NewCase, Saved};

/// Add many cases: a pasted statement, a zip, a cph or leetgo file
#[derive(Args)]
#[command(
    allow_missing_positional = true,
    after_help = "\
Examples:
  dissent import two-sum statement.txt
  dissent import two-sum tests.zip
  pbpaste | dissent import two-sum -"
)]
pub struct Import {
    /// A problem, or a path [default: the one here]
    problem: Option<String>,
    /// `-` reads standard input
    file: PathBuf,
}

impl Import {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let location = context.locate_one(self.problem.as_ref())?;
        let (mut problem, file) = (context.load(&location)?, ImportedFile::read(&self.file)?);
        let (described, notes) = describe_from_page(&problem, &file)?;
        notes.iter().for_each(|note| context.console.notice(note));
        if !described.is_empty() {
            problem = context.load(&location)?;
        }
        let batch = file.cases(problem.spec.as_ref())?;
        for block in &batch.unread {
            context.console.notice(&format!("could not read {block}"));
        }
        if batch.examples.is_empty() {
            bail!(
                "found no example to take in {}; each needs a label such as `Input:` and `Output:`",
                text::shown(&self.file)
            );
        }
        let cases = batch.examples.iter().map(|example| NewCase {
            name: example.name.as_deref().map_or(CaseName::Next, CaseName::Preferred),
            input: &example.input,
            answer: example.answer.as_deref(),
        });
        let (mut added, mut known) = (Vec::new(), Vec::new());
        for saved in problem.save_cases(&cases.collect::<Vec<_>>())? {
            match saved {
                Saved::New { name, .. } => added.push(name),
                Saved::Duplicate { name } => known.push(name),
            }
        }
        let mut page = Page::new();
        let names =
            if added.is_empty() { String::new() } else { format!(": {}", some_of(&added, 8)) };
        page.paragraph(
            GOOD,
            0,
            &format!("Imported {} into {}{names}", counted(added.len(), "case"), problem.name),
        );
        if !known.is_empty() {
            page.paragraph(PLAIN, 0, &format!("Already there: {}", some_of(&known, 8)));
        }
        if !batch.unread.is_empty() {
            page.line(WARN, format!("{} could not be read", counted(batch.unread.len(), "block")));
        }
        for path in &described {
            page.line(PLAIN, format!("Wrote {}", text::shown(path)));
        }
        if let Some(spec) =
            problem.spec.as_ref().filter(|_| described.iter().any(|it| it.ends_with("input.spec")))
        {
            super::new::show_draft(&mut page, spec.source());
        }
        context.console.print(&page.finish());
        Ok(Status::Passed)
    }
}
