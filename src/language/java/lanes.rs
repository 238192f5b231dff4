//! Starts `DissentLane`, which gives each input statics that are as new.

use crate::language::lanes::MAX_OUTPUT;
use crate::language::{Builder, Embedded, LaneKind, Program, Server, flags, words};
use crate::workspace::Limits;

const SERVER: Embedded =
    embedded!(".": "DissentLane.java", "LaneProgram.java", "ClassFile.java", "Statics.java");

/// The program's class path is its own classes, and then any libraries of its language.
pub fn servers(builder: &Builder, program: &Program, limits: Limits) -> Option<Vec<Server>> {
    let is_java = program.settings.name == super::ABOUT.name;
    let chosen = if is_java { &program.settings.compiler[..] } else { &[] };
    let compiler = builder.toolchains.first(&super::Java, chosen, super::ABOUT.compilers).ok()?;
    let sources = SERVER.iter().map(|(name, _)| name.into()).collect();
    let folder = builder.part(&compiler, SERVER, &[flags("-d ."), sources].concat())?;
    let mut class_path: Vec<_> = std::env::split_paths(&program.target[1]).collect();
    let classes = std::mem::replace(class_path.first_mut()?, folder.clone());
    let start = words([
        &"-XX:-OmitStackTraceInFastThrow",
        &"-cp",
        &std::env::join_paths(class_path).ok()?,
        &"DissentLane",
        &classes,
        &program.target[2],
        &(super::stack_mib(limits) << 20).to_string(),
        &MAX_OUTPUT.to_string(),
    ]);
    Some(vec![Server::hosted(LaneKind::Loader, program, limits, &folder, &start)])
}
