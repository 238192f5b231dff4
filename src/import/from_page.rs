//! Makes a problem of its page and some solutions, or describes one that has no `input.spec` yet.

use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::file::ImportedFile;
use super::page::{DraftedPage, ProblemPage};
use super::scaffold::{self, NewFiles};
use super::solutions::{self, SolutionFile};
use crate::spec::Spec;
use crate::text;
use crate::workspace::{self, Location, Problem};

pub struct PageRequest<'a> {
    /// `-` is standard input.
    pub page: &'a Path,
    pub sources: &'a [PathBuf],
    /// A solution to trust. It is stored as a brute force.
    pub reference: Option<&'a Path>,
    /// The function to call, in place of the one that the solutions define.
    pub function: Option<&'a str>,
}

pub struct CreatedProblem {
    pub location: Location,
    /// From the workspace's root.
    pub files: Vec<PathBuf>,
    /// The drafted `input.spec`.
    pub spec: Option<String>,
    /// What could not be read, for the user to see.
    pub notes: Vec<String>,
}

/// Makes the problem `name` in the workspace at or above `start`, or else in `start`.
pub fn create_from_page(start: &Path, name: &str, request: &PageRequest) -> Result<CreatedProblem> {
    workspace::check_name(name)?;
    let file = ImportedFile::read(request.page)?;
    let advice =
        || format!("{} holds cases and no page; add it with `dissent import`", file.origin);
    let text = file.page().with_context(advice)?;
    let sources =
        request.sources.iter().map(|it| &**it).filter(|it| Some(*it) != request.reference);
    let sources: Vec<_> =
        sources.chain(request.reference).map(SolutionFile::read).collect::<Result<_>>()?;
    let (mut files, spec, notes) =
        drafted_files(name, text, &file.origin, &sources, request.function)?;
    for source in sources {
        let folder = if Some(&*source.path) == request.reference { "brute_force" } else { "" };
        let copy = Path::new("solutions")
            .join(name)
            .join(folder)
            .join(source.path.file_name().unwrap_or_default());
        let is_free = files.iter().all(|(taken, _)| *taken != copy);
        ensure!(is_free, "two solutions are named {}; rename one", copy.display());
        files.push((copy, source.bytes));
    }
    let location = workspace::create(start, name, &files)?;
    let files = files.into_iter().map(|(path, _)| path).filter(|path| !path.ends_with(".gitkeep"));
    Ok(CreatedProblem { location, files: files.collect(), spec, notes })
}

/// The files that a page gives, its spec, and notes on what could not be read.
pub(super) fn drafted_files(
    name: &str,
    text: &str,
    origin: &str,
    sources: &[SolutionFile],
    function: Option<&str>,
) -> Result<(NewFiles, Option<String>, Vec<String>)> {
    let page = ProblemPage::with_example(text, origin)?;
    let is_function = page.argument_count().is_some();
    let DraftedPage { spec, rules, .. } =
        page.draft(&solutions::hints(name, &page, text, sources, function));
    let mut notes = Vec::new();
    let spec = match spec {
        Err(reason) if !is_function => {
            notes.push(format!("drafted no input.spec, which searches need: {reason:#}"));
            None
        }
        other => Some(other?),
    };
    let cases = page.samples(spec.as_ref());
    notes.extend(cases.unread.iter().map(|block| format!("could not read {block}")));
    ensure!(!cases.examples.is_empty(), "no example can be stored: {}", cases.unread.join("\n"));
    notes.extend(rules.needs_checker.iter().map(|words| needs_checker(words)));

    let (dir, source) = (Path::new("cases").join(name), spec.map(|spec| spec.source().to_owned()));
    let mut files = vec![(Path::new("solutions").join(name).join(".gitkeep"), Vec::new())];
    files.extend(source.clone().map(|source| (dir.join("input.spec"), source.into_bytes())));
    let settings = Some(scaffold::settings(&rules)).filter(|text| !text.is_empty());
    files.extend(settings.map(|text| (dir.join("problem.toml"), text.into_bytes())));
    files.extend(scaffold::sample_files(name, cases.examples));
    Ok((files, source, notes))
}

fn needs_checker(words: &str) -> String {
    let words = text::printable(words.as_bytes());
    format!("the page allows several answers (\"{words}\"); set `checker` in problem.toml")
}

/// Gives `problem` the `input.spec` and the `problem.toml` that `file` describes, if it has none.
/// Returns the files that were written, and notes for the user.
pub fn describe_from_page(
    problem: &Problem,
    file: &ImportedFile,
) -> Result<(Vec<PathBuf>, Vec<String>)> {
    let Some(text) = file
        .page()
        .filter(|_| problem.spec.is_none() && problem.kind == workspace::ProblemKind::Workspace)
    else {
        return Ok(Default::default());
    };
    let page = ProblemPage::read(text, &file.origin);
    let sources = problem
        .variants
        .iter()
        .filter_map(|it| SolutionFile::read(it.source.as_ref().ok()?.files.first()?).ok());
    let sources: Vec<_> = sources.collect();
    let DraftedPage { spec, rules, is_guess } =
        page.draft(&solutions::hints(&problem.name, &page, text, &sources, None));
    let mut notes = Vec::from_iter(
        rules.needs_checker.as_deref().filter(|_| problem.checker.is_none()).map(needs_checker),
    );
    let spec = spec.ok().filter(|_| !is_guess).filter(|spec| {
        let refusal = admits_stored_cases(spec, problem).err();
        notes.extend(
            refusal.iter().map(|it| format!("the page's input.spec was not saved: {it:#}")),
        );
        refusal.is_none()
    });
    let settings = Some(scaffold::settings(&rules)).filter(|it| !it.is_empty());
    let mut written = Vec::new();
    for (name, text) in
        [("input.spec", spec.map(|it| it.source().to_owned())), ("problem.toml", settings)]
    {
        let path = problem.cases_dir.join(name);
        if let Some(text) = text.filter(|_| path.symlink_metadata().is_err()) {
            let made =
                fs::create_dir_all(&problem.cases_dir).and_then(|()| fs::File::create_new(&path));
            made.and_then(|mut file| file.write_all(text.as_bytes()))
                .with_context(|| format!("cannot write {}", text::shown(&path)))?;
            written.push(path);
        }
    }
    Ok((written, notes))
}

fn admits_stored_cases(spec: &Spec, problem: &Problem) -> Result<()> {
    for case in &problem.cases {
        let input = match &case.input.inline {
            Some(text) => text.clone(),
            None => text::read(&case.input.path)?,
        };
        spec.validate(input.as_bytes(), &case.name, &[])?;
    }
    Ok(())
}
