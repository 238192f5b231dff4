//! `dissent hunt`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::Context;
use super::search::{Common, Drawing, Reach};
use crate::blob::NO_ROOM;
use crate::import::{PageRequest, create_from_page};
use crate::judge::{Engine, Observer, Status};
use crate::search::{HuntGoal, Method, SearchOptions, hunt};
use crate::workspace::{self, Problem};

/// Look for a failure in every way there is, cheapest first, and shrink it
#[derive(Args)]
#[command(after_help = "\
Examples:
  dissent hunt two-sum                              For 10 seconds
  dissent hunt --page page.txt mine.cpp other.py    From a pasted page, with no workspace
  dissent hunt --page page.txt mine.cpp --reference slow.py")]
pub struct Hunt {
    /// A problem's page, pasted into FILE (`-` for standard input); then name sources, not problems
    #[arg(long, value_name = "FILE")]
    page: Option<PathBuf>,
    /// A solution to trust, as one whose name starts with `brute` is
    #[arg(long, value_name = "FILE", requires = "page")]
    reference: Option<PathBuf>,
    /// The function to call [default: the one that the solutions define]
    #[arg(long, value_name = "NAME", requires = "page")]
    function: Option<String>,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    reach: Reach,
    #[command(flatten)]
    common: Common,
}

impl Hunt {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let Drawing { count, seed, ref generators } = self.drawing;
        let goal = HuntGoal { count, seed };
        let Some(page) = &self.page else {
            let search = |engine: &Engine, problem: &Problem, options: &SearchOptions| {
                hunt(engine, problem, goal, options)
            };
            return self.reach.search(context, &self.common, Method::Hunt, generators, search);
        };
        let folder = tempfile::tempdir().context(NO_ROOM)?;
        let location = self.draft(context, page, folder.path())?;
        // The cases would be gone with the folder.
        let options = SearchOptions { saves: false, ..self.reach.options(&self.common) };
        self.common.each(context, &[location], Method::Hunt, |engine, problem| {
            generators.give_to(problem)?;
            hunt(engine, problem, goal, &options)
        })
    }

    /// Makes a workspace in `folder`, and shows what was read from the page.
    fn draft(&self, context: &Context, page: &Path, folder: &Path) -> Result<workspace::Location> {
        let sources: Vec<_> = self.reach.problems.iter().map(PathBuf::from).collect();
        ensure!(
            !sources.is_empty(),
            "--page needs the solutions to try, as in `dissent hunt --page page.txt mine.cpp other.py`"
        );
        for name in ["cases", "solutions"] {
            fs::create_dir(folder.join(name)).context(NO_ROOM)?;
        }
        let stem = page.file_stem().and_then(|stem| stem.to_str());
        let name = stem.filter(|it| workspace::check_name(it).is_ok()).unwrap_or("page");
        let (reference, function) = (self.reference.as_deref(), self.function.as_deref());
        let request = PageRequest { page, sources: &sources, reference, function };
        let created = create_from_page(folder, name, &request)?;
        created.notes.iter().for_each(|note| context.console.notice(note));
        if let Some(draft) = &created.spec {
            let lines = draft.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
            context.console.notice(&format!(
                "the input was read from the page as below; `dissent new NAME --example FILE` keeps it, to edit{}",
                lines.map(|line| format!("\n    {line}")).collect::<String>()
            ));
        }
        Ok(created.location)
    }
}
