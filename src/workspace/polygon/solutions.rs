//! A package's solutions, and the verdicts that their tags call for.

use anyhow::{Result, bail};
use globset::{Glob, GlobSet};

use super::programs::program;
use super::testset::Membership;
use super::xml::XmlElement;
use crate::verdict::Verdict::{Ac, Mle, Re, Tle, Wa};
use crate::workspace::variants::{RAN, REJECTED};
use crate::workspace::{Expectation, Limits, Problem, Role, Variant, files, language};

const NOT_RUN: &str = "do-not-run";

pub fn add_all(
    problem: &mut Problem,
    package: XmlElement,
    cases: &[Membership],
    ignored: &GlobSet,
    limits: Limits,
) -> Result<()> {
    let mut unlisted = files::children(&problem.solutions_dir)?;
    for solution in package.all("assets/solutions/solution") {
        let named = solution.required("source")?;
        let path = named.file(named.attribute("path").unwrap_or_default())?;
        unlisted.retain(|other| *other != path);
        let name = files::relative(&path, &problem.solutions_dir);
        let tag = solution.attribute("tag").unwrap_or_default();
        if tag == NOT_RUN {
            problem.notices.push(format!("passed over {name}, which is tagged {NOT_RUN}"));
            continue;
        }
        if !path.is_file() {
            bail!(
                named.error("this solution is missing", "restore the file, or remove these lines")
            );
        }
        let source = program(solution, problem)?;
        if tag == "main" {
            problem.unmade.model = Some(source.clone());
        }
        if !ignored.is_match(&name) {
            let expectations = expectations(solution, cases)?;
            let role = Role::implied_by(&expectations);
            problem.variants.push(Variant::new(name, source, (role, expectations), limits));
        }
    }
    unlisted.retain(|path| language::is_source(path));
    problem.mention_unlisted(&unlisted, "problem.xml");
    Ok(())
}

/// An extra tag takes the place of the solution's own on its group or testset.
fn expectations(solution: XmlElement, cases: &[Membership]) -> Result<Vec<Expectation>> {
    let own = by_tag(solution)?;
    let (mut expectations, mut rest) = (Vec::new(), Vec::from_iter(cases));
    for extra in solution.all("extra-tags/extra-tag") {
        let covers = |case: &Membership| {
            extra.attribute("testset").is_none_or(|testset| testset == case.testset)
                && extra.attribute("group").is_none_or(|group| Some(group) == case.group)
        };
        rest.retain(|case| !covers(case));
        if cases.iter().any(covers) {
            expectations.push(on(by_tag(extra)?, cases.iter().filter(|case| covers(case)))?);
        }
    }
    if expectations.is_empty() {
        return Ok(vec![own]);
    }
    let anywhere = if rest.is_empty() { &[][..] } else { &own.required };
    expectations.push(Expectation::on_all_cases(&RAN, anywhere));
    expectations.push(on(Expectation { required: Vec::new(), ..own }, rest.into_iter())?);
    Ok(expectations)
}

fn on<'a>(
    expectation: Expectation,
    cases: impl Iterator<Item = &'a Membership<'a>>,
) -> Result<Expectation> {
    let globs = cases.map(|it| Glob::new(&globset::escape(&it.case)));
    Ok(Expectation {
        cases: Some(GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?)?),
        ..expectation
    })
}

fn by_tag(element: XmlElement) -> Result<Expectation> {
    let one_of = |required: &[_]| Expectation::on_all_cases(&[&[Ac], required].concat(), required);
    Ok(match element.attribute("tag").unwrap_or_default() {
        "main" | "accepted" => one_of(&[]),
        "wrong-answer" | "presentation-error" => one_of(&[Wa]),
        "time-limit-exceeded" => one_of(&[Tle]),
        "memory-limit-exceeded" => one_of(&[Mle]),
        "runtime-error" => one_of(&[Re]),
        "time-limit-exceeded-or-memory-limit-exceeded" => one_of(&[Tle, Mle]),
        "time-limit-exceeded-or-accepted" => Expectation::on_all_cases(&[Ac, Tle], &[]),
        "rejected" | "failed" => one_of(&REJECTED),
        NOT_RUN => Expectation::on_all_cases(&RAN, &[]),
        _ => bail!(element.error(
            "unknown tag",
            "tags look like main, accepted, rejected, wrong-answer and time-limit-exceeded"
        )),
    })
}
