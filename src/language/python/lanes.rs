//! Starts `lane.py`, which loads the C runtime.

use crate::language::native::lanes::{KINDS, runtime};
use crate::language::{Builder, LaneKind, Program, Server, words};
use crate::workspace::Limits;

pub fn servers(builder: &Builder, program: &Program, limits: Limits) -> Option<Vec<Server>> {
    if !builder.compilers.is_linux() {
        return None;
    }
    let folder = runtime(
        builder,
        embedded!(".": "lane.py", "lane_chance.py"),
        "-shared -Wl,-z,now -o lane.so",
    )?;
    let (script, library) = (folder.join("lane.py"), folder.join("lane.so"));
    let server = |kind: LaneKind| {
        let start = words([&script, &library, &kind.to_string(), &program.target[0]]);
        Server::hosted(kind, program, limits, &folder, &start)
    };
    Some(KINDS.map(server).into())
}
