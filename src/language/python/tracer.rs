//! Puts `dissent_tracer.py` in front of a solution.

use crate::language::mirror::Mirror;
use crate::language::{Artifact, BuildOrder};

const ENTRY: &str = "dissent_traced.py";

pub fn add(mirror: &mut Mirror, order: &BuildOrder) {
    let solution = order.name.to_string_lossy();
    let entry = order.driver.as_ref().map_or(&solution[..], |driver| &driver.entry);
    // A JSON string is a Python string too.
    let [entry, solution] = [entry, &solution].map(serde_json::Value::from);
    mirror.add(&[
        ("dissent_tracer.py".into(), include_str!("dissent_tracer.py").into()),
        (ENTRY.into(), format!("__import__('dissent_tracer').run({entry}, {solution})\n")),
    ]);
}

/// The same build, started through the tracer.
pub fn entered(mut artifact: Artifact) -> Artifact {
    artifact.target[0] = std::path::Path::new(&artifact.target[0]).with_file_name(ENTRY).into();
    artifact
}
