//! Polygon packages: `problem.xml` names every test, program and limit.

mod programs;
mod solutions;
mod testset;
mod xml;

use std::path::Path;

use anyhow::{Result, bail};

use super::settings::{DEFAULT_LIMITS, Settings};
use super::{Helper, HelperStyle, Limits, MEBIBYTES, Problem, SECONDS, files, is_plain_file_name};
use crate::text;
use programs::program;
use xml::XmlElement;

const UNSUPPORTED: &str = "judge this package with a tool that supports them";

pub fn is_package(dir: &Path) -> bool {
    let path = dir.join("problem.xml");
    path.is_file() && {
        let text = text::lossy(&files::head(&path, 1 << 16));
        text.contains("<judging")
            || text.contains("short-name=")
            || dir.join("files/testlib.h").exists()
    }
}

/// Fills in `problem` from the package at `root`.
pub fn fill(problem: &mut Problem, root: &Path, settings: &Settings) -> Result<()> {
    settings.refuse_judging("a Polygon package")?;
    let text = text::read(&root.join("problem.xml"))?;
    let document = xml::parse(&text, root)?;
    let package = XmlElement::top(&document, root);
    let judging = package.required("judging")?;
    refuse_unsupported(package, judging)?;
    problem.input_file = stream_file(judging, "input-file", "stdin")?;
    problem.output_file = stream_file(judging, "output-file", "stdout")?;

    problem.checker = Some(helper(package.required("assets/checker")?, problem)?);
    if let Some(interactor) = package.first("assets/interactor") {
        problem.interactor = Some(helper(interactor, problem)?);
        (problem.input_file, problem.output_file) = (None, None);
    }
    let first_validator = problem.validators.len();
    for validator in
        [package.all("assets/validators/validator"), package.all("assets/validator")].concat()
    {
        match program(validator, problem)? {
            Ok(source) => problem.add_validator(Helper { source, style: HelperStyle::Testlib }),
            Err(reason) => problem.notices.push(format!("a validator is not run: {reason}")),
        }
    }

    let testsets = judging.all("testset");
    let main = testsets.iter().find(|it| it.attribute("name") == Some("tests"));
    let main = *main.unwrap_or(&judging.required("testset")?);
    let limits = settings.limits(limits(main)?)?;
    let memberships = testset::add_all(problem, package, main, first_validator)?;
    solutions::add_all(problem, package, &memberships, &settings.ignored()?, limits)
}

fn refuse_unsupported(package: XmlElement, judging: XmlElement) -> Result<()> {
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        bail!(judging.error("problems that run a solution twice are not supported", UNSUPPORTED));
    }
    for file in package.all("files/resources/file") {
        let is_for_solutions =
            file.all("assets/asset").iter().any(|it| it.attribute("name") == Some("solution"));
        let is_header =
            file.attribute("path").is_some_and(|it| it.ends_with(".h") || it.ends_with(".hpp"));
        if is_for_solutions && !is_header {
            bail!(
                file.error("graders that are built into solutions are not supported", UNSUPPORTED)
            );
        }
    }
    Ok(())
}

fn stream_file(judging: XmlElement, key: &str, standard: &str) -> Result<Option<String>> {
    let name = judging.attribute(key).filter(|name| *name != standard);
    if name.is_some_and(|name| !is_plain_file_name(name)) {
        bail!(
            judging.error(format!("{key} is not a plain file name"), "give a name with no folder")
        );
    }
    Ok(name.map(str::to_owned))
}

fn limits(testset: XmlElement) -> Result<Limits> {
    let (time, memory) = (testset.required("time-limit")?, testset.required("memory-limit")?);
    let seconds = time.number::<f64>(time.text())? / 1000.0;
    let mib = memory.number::<i64>(memory.text())? >> 20;
    if !SECONDS.contains(&seconds) {
        bail!(time.error("this limit is out of range", "give milliseconds, up to an hour"));
    }
    if !MEBIBYTES.contains(&mib) {
        bail!(memory.error("this limit is out of range", "give bytes, at least a mebibyte"));
    }
    Ok(Limits { time: seconds, memory_mib: mib.unsigned_abs(), ..DEFAULT_LIMITS })
}

fn helper(element: XmlElement, problem: &Problem) -> Result<Helper> {
    if element.attribute("type").is_some_and(|kind| kind != "testlib") {
        bail!(element.error("only checkers that follow testlib are supported", UNSUPPORTED));
    }
    let source = program(element, problem)?.map_err(|reason| {
        element.error(
            format!("cannot use this program: {reason}"),
            "no output can be judged without it",
        )
    })?;
    Ok(Helper { source, style: HelperStyle::Testlib })
}
