//! The lane runtime in C, which is linked into a program or loaded by its interpreter.

use std::path::PathBuf;

use crate::cache::Key;
use crate::language::c::C;
use crate::language::{Builder, Embedded, Flavour, LaneKind, Language, Program, Server, flags};
use crate::workspace::Limits;

const RUNTIME: Embedded = embedded!("runtime":
    "lane.c", "protocol.h", "tool.h", "chance.h", "patch.h", "fork.h",
    "snapshot.h", "state.h", "restore.h", "pages.h", "files.h", "calls.h");
const FLAGS: &str =
    "-O2 -fPIC -fno-plt -fno-stack-protector -U_FORTIFY_SOURCE -fvisibility=hidden lane.c";

pub const KINDS: [LaneKind; 2] = [LaneKind::Snapshot, LaneKind::Fork];

/// The files that a build of this flavour links in besides the runtime, and how all become one.
fn additions(flavour: Flavour) -> (Embedded, &'static str) {
    match flavour {
        Flavour::Coverage => (embedded!(".": "coverage.c"), "coverage.c -r -nostdlib -o lane.o"),
        Flavour::Plain | Flavour::Sanitized => (&[], "-c -o lane.o"),
    }
}

pub fn runtime_key(flavour: Flavour) -> String {
    Key::new("runtime").with_debug((RUNTIME, FLAGS, additions(flavour))).name()
}

/// The folder in which the runtime was compiled with `output`, beside `more` files.
pub fn runtime(builder: &Builder, more: Embedded, output: &str) -> Option<PathBuf> {
    let compiler = builder.toolchains.first(&C, &[], C.about().compilers).ok()?;
    builder.part(&compiler, &[RUNTIME, more].concat(), &flags(&format!("{FLAGS} {output}")))
}

pub fn runtime_object(builder: &Builder, flavour: Flavour) -> Option<PathBuf> {
    let (more, output) = additions(flavour);
    Some(runtime(builder, more, output)?.join("lane.o"))
}

pub fn servers(program: &Program, limits: Limits) -> Vec<Server> {
    let joins_calls = super::lane_state::has_no_variables(&program.folder);
    let linked_in = |kind: LaneKind| {
        let mut job = program.job(limits);
        job.env.push(("DISSENT_LANE".into(), kind.to_string().into()));
        // The runtime finds the clock's functions only once they are bound.
        job.env.push(("LD_BIND_NOW".into(), "1".into()));
        Server { kind, job, joins_calls }
    };
    let [snapshot, fork] = KINDS.map(linked_in);
    // Only for a program that is found to poll its CPU clock before it reads.
    let mut timed = snapshot.clone();
    timed.job.env.push(("DISSENT_TIMED_SET_UP".into(), "1".into()));
    vec![snapshot, timed, fork]
}
