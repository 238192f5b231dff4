//! A package's tests: where they lie or how they are generated, their groups and their points.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail};
use regex::Regex;

use super::programs::program;
use super::xml::XmlElement;
use crate::text::pattern;
use crate::workspace::generators::place_among;
use crate::workspace::scoring::{Aggregate, ScoreGroup, ScorePart};
use crate::workspace::{
    Case, GeneratorCall, GeneratorScript, Problem, Rules, Source, Stored, UnmadeCase, files,
};

const FULL_PACKAGE: &str = "download the full package, which holds every test";
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"%0?(\d?)d"));

/// The testset and the group of a case, which a solution's extra tags name.
pub struct Membership<'a> {
    pub case: String,
    pub testset: &'a str,
    pub group: Option<&'a str>,
    points: Option<f64>,
}

/// Adds the cases of `main`. The problem's validators from `first_validator` on are the package's.
pub fn add_all<'a>(
    problem: &mut Problem,
    package: XmlElement<'a>,
    main: XmlElement<'a>,
    first_validator: usize,
) -> Result<Vec<Membership<'a>>> {
    let testset = main.attribute("name").unwrap_or("tests");
    let others = package.all("judging/testset").into_iter().filter_map(|it| it.attribute("name"));
    let others: Vec<&str> = others.filter(|name| *name != testset).collect();
    if !others.is_empty() {
        let others = files::listed(&others);
        problem.notices.push(format!("only the testset `{testset}` is judged, not {others}"));
    }
    let is_percent = package.required("judging")?.attribute("treat-points-from-checker-as-percent")
        == Some("true");
    let validators = problem.validators.len();
    let rules = |group: Option<&str>, points: Option<f64>| {
        let group = group.into_iter().flat_map(|group| ["--group", group]);
        let args: Vec<String> =
            ["--testset", testset].into_iter().chain(group).map(str::to_owned).collect();
        let args = |place| if place < first_validator { Vec::new() } else { args.clone() };
        let full_credit = if is_percent { Some(100.0) } else { points };
        Arc::new(Rules {
            validator_args: (0..validators).map(args).collect(),
            full_credit,
            ..Rules::default()
        })
    };
    problem.rules = rules(None, None);

    let (tests, mut memberships) = (main.all("tests/test"), Vec::new());
    let count = main.required("test-count")?;
    if count.number::<usize>(count.text())? != tests.len() {
        bail!(count.error(format!("but {} tests are listed", tests.len()), "make the two agree"));
    }
    for (number, test) in (1..).zip(tests) {
        let input = numbered(main.required("input-path-pattern")?, number)?;
        let answer = match main.first("answer-path-pattern") {
            Some(pattern) => numbered(pattern, number)?,
            None => input.with_extension("a"),
        };
        let (name, group) = (files::relative(&input, package.root), test.attribute("group"));
        let points = test.attribute("points").map(|points| test.number(points)).transpose()?;
        let call = (!input.is_file()).then(|| generator_call(problem, package, test, &name));
        if call.is_some() || !answer.is_file() {
            problem
                .unmade
                .cases
                .push(UnmadeCase { case: problem.cases.len(), input: call.transpose()? });
        }
        memberships.push(Membership { case: name.clone(), testset, group, points });
        let (input, answer) = (Stored::file(input), Some(Stored::file(answer)));
        problem.cases.push(Case { name, input, answer, rules: rules(group, points) });
    }
    problem.scoring = scoring(main, &memberships)?;
    if problem.spec.is_none() && problem.generators.is_none() {
        problem.generators = script(problem, package, main);
    }
    Ok(memberships)
}

/// `tests/%02d` with `number` in it.
fn numbered(pattern: XmlElement, number: usize) -> Result<PathBuf> {
    let Some(found) = NUMBER.captures(pattern.text()) else {
        bail!(pattern.error("this has no place for the test's number", "write it as tests/%02d"));
    };
    let width = found[1].parse().unwrap_or(0);
    Ok(pattern.file(&NUMBER.replace(pattern.text(), format!("{number:0width$}")))?)
}

fn generator_call(
    problem: &mut Problem,
    package: XmlElement,
    test: XmlElement,
    name: &str,
) -> Result<GeneratorCall> {
    let (source, arguments) = command(problem, package, test)
        .map_err(|reason| test.error(format!("{name} is missing, and {reason}"), FULL_PACKAGE))?;
    Ok(GeneratorCall { program: place_among(&mut problem.unmade.generators, source), arguments })
}

fn command(
    problem: &Problem,
    package: XmlElement,
    test: XmlElement,
) -> Result<(Source, Vec<String>), String> {
    let line = test.attribute("cmd").ok_or("no generator makes it")?;
    if test.attribute("from-file").is_some() {
        return Err("a generator that writes several files is not supported".to_owned());
    }
    let mut words = shlex::split(line).ok_or("a quote in its command is not closed")?.into_iter();
    let name = words.next().unwrap_or_default();
    let is_named = |it: &XmlElement| {
        let path = it.first("source").and_then(|source| source.attribute("path")).map(Path::new);
        path.is_some_and(|path| files::stem(path) == name || files::name(path) == name)
    };
    let executable = package.all("files/executables/executable").into_iter().find(is_named);
    let executable = executable.ok_or(format!("the package has no generator `{name}`"))?;
    let source = program(executable, problem).map_err(|error| error.to_string())?;
    Ok((
        source.map_err(|reason| format!("its generator cannot be run: {reason}"))?,
        words.collect(),
    ))
}

/// testlib seeds itself from all of its arguments, so a seed after them gives a new test.
fn script(problem: &Problem, package: XmlElement, testset: XmlElement) -> Option<GeneratorScript> {
    let mut script = GeneratorScript::default();
    for test in testset.all("tests/test") {
        if let Ok((source, arguments)) = command(problem, package, test) {
            let program = place_among(&mut script.programs, source);
            script.lines.push(GeneratorCall { program, arguments });
        }
    }
    (!script.lines.is_empty()).then_some(script)
}

fn scoring(testset: XmlElement, cases: &[Membership]) -> Result<Option<ScoreGroup>> {
    if cases.iter().all(|case| case.points.is_none()) {
        return Ok(None);
    }
    let part = |it: &Membership| ScorePart::Case {
        name: it.case.clone(),
        accepted: it.points.unwrap_or(0.0),
        rejected: 0.0,
    };
    let declared = testset.all("groups/group");
    let members = |name: Option<&'_ str>| {
        Vec::from_iter(cases.iter().filter(|case| name.is_some() && case.group == name))
    };
    let is_loose =
        |case: &&Membership| !declared.iter().any(|it| it.attribute("name") == case.group);
    let mut parts: Vec<ScorePart> = cases.iter().filter(is_loose).map(part).collect();
    let mut total: f64 = cases.iter().filter(is_loose).filter_map(|case| case.points).sum();
    for group in &declared {
        let own = members(group.attribute("name"));
        let is_whole = group.attribute("points-policy") == Some("complete-group");
        let best = match group.attribute("points").filter(|_| is_whole) {
            Some(points) => group.number(points)?,
            None => own.iter().filter_map(|case| case.points).fold(0.0, |sum, it| sum + it),
        };
        let needed = group.all("dependencies/dependency");
        let needed = needed.iter().flat_map(|it| members(it.attribute("group")));
        // In a complete group each test stands for all the points, and the worst one decides.
        let whole = |it: &Membership| ScorePart::Case {
            name: it.case.clone(),
            accepted: best,
            rejected: 0.0,
        };
        total += best;
        parts.push(ScorePart::Group(ScoreGroup {
            name: crate::text::printable(group.attribute("name").unwrap_or_default().as_bytes()),
            parts: own.iter().map(|case| if is_whole { whole(case) } else { part(case) }).collect(),
            aggregate: if is_whole { Aggregate::Min } else { Aggregate::Sum },
            best: Some(best),
            prerequisites: needed.map(|it| it.case.clone()).collect(),
            ..ScoreGroup::default()
        }));
    }
    Ok(Some(ScoreGroup { parts, best: (total > 0.0).then_some(total), ..ScoreGroup::default() }))
}
