//! Starts `DissentLane`, which gives each input a new class loader.

use crate::language::lanes::MAX_OUTPUT;
use crate::language::{Builder, Embedded, LaneKind, Program, Server, flags, words};
use crate::workspace::Limits;

const SERVER: Embedded = embedded!(".": "DissentLane.java", "ClassFile.java");

pub fn servers(builder: &Builder, program: &Program, limits: Limits) -> Option<Vec<Server>> {
    let compiler = builder.toolchains.compiler(&program.settings)?.ok()?;
    let sources = SERVER.iter().map(|(name, _)| name.into()).collect();
    let folder = builder.part(&compiler, SERVER, &[flags("-d ."), sources].concat())?;
    let start = words([
        &"-XX:-OmitStackTraceInFastThrow",
        &"-cp",
        &folder,
        &"DissentLane",
        &program.target[1],
        &program.target[2],
        &(super::stack_mib(limits) << 20).to_string(),
        &MAX_OUTPUT.to_string(),
    ]);
    Some(vec![Server::hosted(LaneKind::Loader, program, limits, &folder, &start)])
}
