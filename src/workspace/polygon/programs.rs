//! A package's programs, built as Polygon builds them.

use std::sync::Arc;

use anyhow::Result;

use super::xml::XmlElement;
use crate::workspace::{Problem, Source, icpc, source};

/// The program of the `<source>` in `element`, or why it cannot be run.
pub fn program(element: XmlElement, problem: &Problem) -> Result<Result<Source, String>> {
    let source = element.required("source")?;
    let path = source.file(source.attribute("path").unwrap_or_default())?;
    let kind = source.attribute("type").unwrap_or_default();
    if kind == "python.2" || kind.starts_with("python.pypy2") {
        return Ok(Err(icpc::PYTHON_2.to_owned()));
    }
    Ok(source::named(&path, &problem.languages).map(|mut program| {
        if kind.starts_with("cpp.") || kind.starts_with("c.") {
            let standard = ["11", "14", "17"].iter().find(|it| kind.contains(&format!("++{it}")));
            let flags = [
                format!("-I{}", element.root.join("files").display()),
                "-DONLINE_JUDGE".to_owned(),
            ];
            let flags = flags.into_iter().chain(standard.map(|it| format!("-std=gnu++{it}")));
            // The user's own flags come last, and so win.
            Arc::make_mut(&mut program.language).flags.splice(..0, flags);
        }
        program
    }))
}
