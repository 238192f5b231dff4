//! Starts `lane.js`, which gives each input globals that are as new.

use crate::language::lanes::MAX_OUTPUT;
use crate::language::{Builder, Embedded, LaneKind, Program, Server, flags, words};
use crate::workspace::Limits;

const SERVER: Embedded = embedded!(".": "lane.js", "lane_protocol.js", "lane_realm.js");

pub fn servers(builder: &Builder, program: &Program, limits: Limits) -> Option<Vec<Server>> {
    let node = builder.toolchains.interpreter(&program.settings)?.ok()?;
    let files = [SERVER, &[("package.json", "{}")]].concat();
    let folder = builder.part(&node, &files, &flags("--check lane.js"))?;
    let start = words([&folder.join("lane.js"), &program.target[0], &MAX_OUTPUT.to_string()]);
    Some(vec![Server::hosted(LaneKind::Context, program, limits, &folder, &start)])
}
