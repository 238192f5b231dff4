//! atcoder-tools says in `metadata.json` how the samples beside it are judged.

use anyhow::{Context, Result};
use serde_json::Value;

use super::{ForeignFile, ForeignTests, needs_helper};
use crate::spec::Spec;
use crate::workspace::files::ListedFile;

pub fn find(file: &ListedFile) -> Option<ForeignFile> {
    let file = Some(file).filter(|file| file.relative == "metadata.json")?;
    Some(ForeignFile { path: file.path.clone(), group: String::new(), source: None, parse })
}

fn parse(text: &str, origin: &str, _: Option<&Spec>) -> Result<ForeignTests> {
    let mut contents = ForeignTests::default();
    // Many tools use this file name.
    if !text.contains("\"sample_in_pattern\"") {
        return Ok(contents);
    }
    let metadata: Value =
        serde_json::from_str(text).with_context(|| format!("{origin} is not JSON"))?;
    let (judge, settings) = (&metadata["judge"], &mut contents.settings);
    settings.seconds = metadata["timeout_ms"].as_f64().map(|milliseconds| milliseconds / 1000.0);
    match judge["judge_type"].as_str() {
        Some("decimal") => {
            let unless =
                |other: &str| judge["diff"].as_f64().filter(|_| judge["error_type"] != other);
            settings.absolute_tolerance = unless("relative");
            settings.relative_tolerance = unless("absolute");
        }
        Some("multisolution") => contents.notices.push(needs_helper(origin, "checker")),
        Some("interactive") => contents.notices.push(needs_helper(origin, "interactor")),
        _ => {}
    }
    Ok(contents)
}
