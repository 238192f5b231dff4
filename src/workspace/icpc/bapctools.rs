//! BAPCtools describes a package's tests in `generators/generators.yaml`, and writes them to
//! `data/` only when asked. Until it has, the package would be judged on a part of its tests.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_norway::Value;

use crate::text;
use crate::workspace::Problem;
use crate::workspace::yaml::{self, Yaml};

/// Keys that mark a map as one test, where `data` would mark it as a group.
const TEST_KEYS: [&str; 4] = ["generate", "copy", "in", "input"];

pub fn require_generated(problem: &mut Problem, root: &Path) -> Result<()> {
    let path = root.join("generators/generators.yaml");
    if !path.is_file() {
        return Ok(());
    }
    let (file, shown) = (Yaml::read(&path, |text| text)?, text::shown(&path));
    let groups = children(&file.root).filter(|(name, _)| name == "sample" || name == "secret");
    for (group, node) in groups {
        let stored = problem.cases.iter().filter(|it| Path::new(&it.name).starts_with(&group));
        let (stored, described) = (stored.count(), tests_in(node));
        ensure!(
            stored >= described,
            "BAPCtools' generators are not supported: {shown} describes {described} {group} \
             tests, and data/ has {stored}; run `bt generate` first"
        );
    }
    ensure!(
        problem.cases.iter().any(|case| case.name.starts_with("secret/")),
        "BAPCtools' generators ({shown}) are not supported, and data/secret is empty; run \
         `bt generate` first"
    );
    let notice = "is not run: data/ is judged as BAPCtools last generated it";
    problem.notices.push(format!("{shown} {notice}"));
    Ok(())
}

/// A group's `data` is a map, or a list of maps whose tests are numbered.
fn children(group: &Value) -> impl Iterator<Item = (String, &Value)> {
    let listed = group["data"].as_sequence().into_iter().flatten();
    listed.chain([&group["data"]]).flat_map(yaml::entries)
}

fn tests_in(node: &Value) -> usize {
    if node.is_mapping() && TEST_KEYS.iter().all(|key| node.get(key).is_none()) {
        return children(node).map(|(_, child)| tests_in(child)).sum();
    }
    let count = &node["count"];
    count.as_sequence().map_or(count.as_u64().unwrap_or(1).min(1 << 20) as usize, Vec::len)
}
