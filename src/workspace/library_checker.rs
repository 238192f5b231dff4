//! Library Checker problems: `info.toml` lists the generators and solutions, and nearly every
//! test is generated.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::generators::place_among;
use super::settings::Settings;
use super::settings_file::SettingsFile;
use super::{Case, Expectation, GeneratorCall, Helper, HelperStyle, Limits, Problem, Role, Source};
use super::{SECONDS, Stored, UnmadeCase, Variant, files, language, source};
use crate::cache::{Cache, Key, Shelf};
use crate::text;
use crate::verdict::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};

const MODEL: &str = "correct.cpp";
const MEMORY_MIB: u64 = 1024;
const OUTPUT_MIB: u64 = 512;

#[derive(Deserialize)]
struct Info {
    timelimit: Spanned<f64>,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<TestFamily>,
    #[serde(default)]
    solutions: Vec<ListedSolution>,
    #[serde(default)]
    params: BTreeMap<String, Spanned<Value>>,
}

#[derive(Deserialize)]
struct TestFamily {
    name: String,
    number: u16,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct ListedSolution {
    name: String,
    expect: Option<ExpectedStatus>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// It has no `main`, and is built with `grader/grader.cpp`.
    function: bool,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "UPPERCASE")]
enum ExpectedStatus {
    Ac,
    Wa,
    Re,
    Tle,
}

pub fn is_package(dir: &Path) -> bool {
    dir.join("info.toml").is_file() && (dir.join("sol").is_dir() || dir.join("gen").is_dir())
}

/// Fills in `problem` from the problem's folder `root`.
pub fn fill(problem: &mut Problem, root: &Path, settings: &Settings) -> Result<()> {
    settings.refuse_judging("a Library Checker problem")?;
    let file = SettingsFile::read(root, "info.toml")?;
    let info: Info = file.parse()?;
    let time = *info.timelimit.get_ref();
    if !SECONDS.contains(&time) {
        bail!(file.error(info.timelimit.span(), "this limit is out of range", "give seconds"));
    }
    let limits =
        settings.limits(Limits { time, memory_mib: MEMORY_MIB, output_mib: OUTPUT_MIB })?;
    let searched = header_dirs(root, &params_header(&file, &info)?)?;
    let languages = problem.languages.clone();
    let program = |path: PathBuf| {
        let mut source = source::named(&path, &languages)?;
        if source.language.name == "cpp" {
            let flags = searched.iter().map(|dir| format!("-I{}", dir.display()));
            Arc::make_mut(&mut source.language).flags.splice(..0, flags);
        }
        Ok(source)
    };
    let helper = |name: &Option<String>, usual: &str| -> Result<Helper> {
        let source = program(root.join(name.as_deref().unwrap_or(usual)));
        let source = source.map_err(|reason: String| anyhow!("{}: {reason}", file.origin))?;
        Ok(Helper { source, style: HelperStyle::Testlib })
    };
    problem.checker = Some(helper(&info.checker, "checker.cpp")?);
    if info.verifier.is_some() || root.join("verifier.cpp").exists() {
        problem.add_validator(helper(&info.verifier, "verifier.cpp")?);
    }
    for family in &info.tests {
        add_cases(problem, root, family, &program)
            .with_context(|| format!("{}: the tests of {}", file.origin, family.name))?;
    }

    let model = ListedSolution { name: MODEL.to_owned(), ..ListedSolution::default() };
    problem.unmade.model = Some(program(problem.solutions_dir.join(MODEL)));
    let (ignored, mut unlisted) = (settings.ignored()?, files::children(&problem.solutions_dir)?);
    for listed in [&model].into_iter().chain(info.solutions.iter().filter(|it| it.name != MODEL)) {
        let path = problem.solutions_dir.join(&listed.name);
        ensure!(path.is_file(), "{} is missing; {} needs it", text::shown(&path), file.origin);
        unlisted.retain(|other| *other != path);
        let name = files::relative(&path, &problem.solutions_dir);
        if !ignored.is_match(&name) {
            let source =
                program(path).map(|it| if listed.function { with_grader(it, root) } else { it });
            let expectations = vec![listed.expectation()];
            let standing = (Role::implied_by(&expectations), expectations);
            problem.variants.push(Variant::new(name, source, standing, limits));
        }
    }
    unlisted.retain(|path| language::is_source(path));
    problem.mention_unlisted(&unlisted, "info.toml");
    Ok(())
}

/// The tests in `in/` and `out/` may be older than their generators, and stand in only for a
/// generator that is gone.
fn add_cases(
    problem: &mut Problem,
    root: &Path,
    family: &TestFamily,
    program: &dyn Fn(PathBuf) -> Result<Source, String>,
) -> Result<()> {
    let generator = root.join("gen").join(&family.name);
    for number in 0..family.number {
        let name = format!("{}_{number:02}", files::stem(&generator));
        let by_hand = generator.with_file_name(format!("{name}.in"));
        let (mut input, answer) =
            (root.join(format!("in/{name}.in")), root.join(format!("out/{name}.out")));
        let case = problem.cases.len();
        if generator.is_file() && language::is_source(&generator) {
            let source = program(generator.clone()).map_err(|reason| anyhow!(reason))?;
            let program = place_among(&mut problem.unmade.generators, source);
            let input = Some(GeneratorCall { program, arguments: vec![number.to_string()] });
            problem.unmade.cases.push(UnmadeCase { case, input });
        } else if by_hand.is_file() || input.is_file() && !answer.is_file() {
            input = if by_hand.is_file() { by_hand } else { input };
            problem.unmade.cases.push(UnmadeCase { case, input: None });
        } else if !input.is_file() {
            let wanted = if family.name.ends_with(".in") { &by_hand } else { &generator };
            bail!("{} is missing; restore it, or mend `name` and `number`", text::shown(wanted));
        }
        let (input, answer) = (Stored::file(input), Some(Stored::file(answer)));
        problem.cases.push(Case { name, input, answer, rules: Arc::clone(&problem.rules) });
    }
    Ok(())
}

fn with_grader(mut source: Source, root: &Path) -> Source {
    let grader = root.join("grader");
    source.files.insert(0, grader.join("grader.cpp"));
    Arc::make_mut(&mut source.language).flags.push(format!("-I{}", grader.display()));
    source.included = Some(grader);
    source
}

/// The text of `params.h`, which gives the programs the problem's constraints.
fn params_header(file: &SettingsFile, info: &Info) -> Result<String> {
    let line = |(name, value): (&String, &Spanned<Value>)| match value.get_ref() {
        Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
        Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
        Value::String(text) => Ok(format!("#define {name} {text:?}\n")),
        _ => Err(file.error(value.span(), "this is no parameter", "give a number or a string")),
    };
    Ok(info.params.iter().map(line).collect::<Result<_, _>>()?)
}

/// Where compilers find the repository's `common/` headers, and `params` as both `params.h` and
/// `../params.h`. That one is kept in the cache, so that the problem's folder is left as it is.
fn header_dirs(root: &Path, params: &str) -> Result<Vec<PathBuf>> {
    let own = root.join("params.h");
    if own.is_file() {
        let text = text::read(&own)?;
        let mut integers = params.lines().filter(|line| line.contains("(long long)"));
        ensure!(
            integers.all(|line| text.lines().any(|own| own == line)),
            "{} is older than info.toml; delete it",
            text::shown(&own)
        );
    }
    let dir = Cache::open()?.shelf(Shelf::Builds).join(Key::new("params.h").with(params).name());
    let header = dir.join("params.h");
    fs::create_dir_all(dir.join("below"))?;
    Cache::touch(&dir);
    if !fs::read(&header).is_ok_and(|kept| kept == params.as_bytes()) {
        let staged = tempfile::NamedTempFile::new_in(&dir)?;
        fs::write(&staged, params)?;
        staged.persist(&header)?;
    }
    let common = root.ancestors().map(|it| it.join("common")).find(|it| it.is_dir());
    Ok(common.into_iter().chain([dir.join("below"), dir]).collect())
}

impl ListedSolution {
    fn expectation(&self) -> Expectation {
        let verdicts = |status| -> &[Verdict] {
            match status {
                ExpectedStatus::Ac => &[],
                ExpectedStatus::Wa => &[Wa],
                ExpectedStatus::Re => &[Re, Mle, Ole],
                ExpectedStatus::Tle => &[Tle],
            }
        };
        let required = self.expect.map_or(&[][..], verdicts);
        let allowed = [
            (self.allow_wa, ExpectedStatus::Wa),
            (self.allow_re, ExpectedStatus::Re),
            (self.allow_tle, ExpectedStatus::Tle),
        ];
        let allowed = allowed.into_iter().filter(|it| it.0).flat_map(|it| verdicts(it.1));
        let permitted: Vec<Verdict> = allowed.chain(required).chain(&[Ac]).copied().collect();
        Expectation::on_all_cases(&permitted, required)
    }
}
