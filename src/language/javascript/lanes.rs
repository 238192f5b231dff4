//! Starts `lane.js`, which gives each input a new context.

use crate::language::lanes::MAX_OUTPUT;
use crate::language::{Builder, LaneKind, Program, Server, flags, words};
use crate::workspace::Limits;

pub fn servers(builder: &Builder, program: &Program, limits: Limits) -> Option<Vec<Server>> {
    let node = builder.toolchains.interpreter(&program.settings)?.ok()?;
    let files = [("lane.js", include_str!("lane.js")), ("package.json", "{}")];
    let folder = builder.part(&node, &files, &flags("--check lane.js"))?;
    let start = words([&folder.join("lane.js"), &program.target[0], &MAX_OUTPUT.to_string()]);
    Some(vec![Server::hosted(LaneKind::Context, program, limits, &folder, &start)])
}
