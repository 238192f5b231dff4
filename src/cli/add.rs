//! `dissent add`.

use std::fs::File;
use std::io::{IsTerminal, Read};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;

use super::Context;
use super::flags::Judging;
use crate::exec::Cancel;
use crate::import::{typed_answer, typed_input};
use crate::judge::{Consultation, Judge, Observer, Status, consult};
use crate::report::terminal::{BAD, GOOD, PLAIN, Page};
use crate::report::words::some_of;
use crate::text;
use crate::workspace::{CaseName, MAX_CASE, Problem, Saved};

/// Add one case; its answer comes from the brute force or the majority
#[derive(Args)]
#[command(after_help = "\
Examples:
  dissent add two-sum                       Type or paste an input
  echo 'nums = [3,3], target = 6' | dissent add two-sum --name twins
  dissent add two-sum --input big.txt --answer big.ans")]
pub struct Add {
    /// A problem, or a path [default: the one here]
    problem: Option<String>,
    /// Read the input from FILE, not from standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Take the answer from FILE
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// The case's name [default: the next number]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    judging: Judging,
}

impl Add {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let mut problem =
            self.judging.load(context, &context.locate_one(self.problem.as_ref())?)?;
        if let Some(name) = &self.name {
            problem.aim_at(name)?;
        }
        let spec = problem.spec.as_ref();
        let is_piped = |path: &Path| path == Path::new("-");
        ensure!(
            !(self.input.as_deref().is_none_or(is_piped)
                && self.answer.as_deref().is_some_and(is_piped)),
            "standard input cannot give both the input and the answer; name a file for one"
        );
        let (typed, origin) = read(context, self.input.as_deref())?;
        ensure!(
            !typed.is_empty() || self.input.is_some(),
            "{origin} is empty; pipe or type an input, or name a file with --input"
        );
        let example = typed_input(spec, &typed, &origin)?;
        let (mut answer, mut source) = (example.answer, "the pasted example".to_owned());
        if let Some(path) = &self.answer {
            let (given, origin) = read(context, Some(path))?;
            (answer, source) = (Some(typed_answer(spec, &given)), origin);
        }
        let mut page = Page::new();
        let mut status = Status::Passed;
        if answer.is_some() && !problem.validators.is_empty() {
            let engine = self.judging.engine(context, false, Cancel::new())?;
            let judge = Judge::of_variants(&engine, &problem, &[])?;
            judge
                .helpers
                .validate(&judge.prepare().text(example.input[..].into(), &origin)?, &origin)?;
        } else if answer.is_none() {
            let consultation = self.consult(context, &problem, &example.input, &origin)?;
            status = show(&mut page, &consultation);
            if let Some((output, variants)) = consultation.answer {
                (answer, source) = (Some(output), some_of(variants, 4));
            } else if !self.judging.solutions.is_empty() && status == Status::Passed {
                bail!(
                    "{} gave no output for this input, so nothing was saved",
                    self.judging.solutions.join(" and ")
                );
            }
        }
        let name = self.name.as_deref().map_or(CaseName::Next, CaseName::Given);
        page.gap();
        match problem.save_case(name, &example.input, answer.as_deref())? {
            Saved::Duplicate { name } => {
                (page, status) = (Page::new(), Status::Passed);
                page.line(
                    PLAIN,
                    format!("The case {name} has this input already; nothing was written."),
                );
            }
            Saved::New { name, input, answer: answer_path } => {
                page.line(GOOD, format!("Added the case {name}"));
                page.labelled(
                    "files",
                    [Some(input), answer_path]
                        .into_iter()
                        .flatten()
                        .map(|path| vec![(PLAIN, text::shown(&path))]),
                );
                match answer {
                    Some(answer) => {
                        page.quoted("answer", &text::printable(&answer[..answer.len().min(4096)]), 8);
                        page.labelled_paragraph("from", &source);
                    }
                    None => page.labelled_paragraph("answer", "none, as no brute force or majority gave one; write the answer file, or use -s VARIANT to trust a variant"),
                }
            }
        }
        context.console.print(&page.finish());
        Ok(status)
    }

    fn consult(
        &self,
        context: &Context,
        problem: &Problem,
        input: &[u8],
        origin: &str,
    ) -> Result<Consultation> {
        let engine = self.judging.engine(context, false, Cancel::new())?;
        let chosen_only = !self.judging.solutions.is_empty();
        let judge = Judge::new(&engine, problem, !chosen_only)?;
        consult(&judge, &judge.prepare().text(input.into(), origin)?, chosen_only)
    }
}

/// The bytes of a file or of standard input, and what to call them.
fn read(context: &Context, path: Option<&Path>) -> Result<(Vec<u8>, String)> {
    let path = path.filter(|path| *path != Path::new("-"));
    let origin = path.map_or("standard input".to_owned(), text::shown);
    let failed = || format!("cannot read {origin}");
    let file = match path {
        Some(path) => File::open(path).with_context(failed)?,
        None => std::io::stdin().as_fd().try_clone_to_owned().with_context(failed)?.into(),
    };
    if file.is_terminal() {
        context.console.notice("type or paste the input, then press Ctrl-D on an empty line");
    }
    // A pipe has no length until it has been read.
    let (mut bytes, length) = (Vec::new(), file.metadata().with_context(failed)?.len());
    if length <= MAX_CASE {
        file.take(MAX_CASE + 1).read_to_end(&mut bytes).with_context(failed)?;
    }
    ensure!(
        length.max(bytes.len() as u64) <= MAX_CASE,
        "{origin} is over the limit of {} GiB; use a smaller case",
        MAX_CASE >> 30
    );
    Ok((bytes, origin))
}

/// Shows what went wrong and, where nothing settles the answer, what each variant printed.
fn show(page: &mut Page, consultation: &Consultation) -> Status {
    for (variant, verdict, failure) in &consultation.failures {
        page.gap();
        page.line(BAD, format!("{verdict}: {variant}"));
        page.failure(failure);
    }
    if consultation.answer.is_none() && !consultation.groups.is_empty() {
        page.gap();
        page.line(
            PLAIN,
            if consultation.groups.len() > 1 {
                "The variants differ"
            } else {
                "The output has no second opinion"
            },
        );
        page.groups(&consultation.groups);
    }
    let is_clean = consultation.failures.is_empty()
        && !consultation.is_dispute
        && consultation.groups.len() <= 1;
    if is_clean { Status::Passed } else { Status::Failed }
}
