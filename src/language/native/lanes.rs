//! The servers that run one program on many inputs, and how each is started.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::cache::Key;
use crate::exec::{self, Job};
use crate::language::program::java_stack_mib;
use crate::language::toolchain::Tool;
use crate::language::{Builder, Program, flags, words};
use crate::workspace::{Family, Language, Limits};

macro_rules! embedded {
    ($($folder:literal: $($name:literal),+);+) => { &[$($(($name, include_str!(concat!($folder, "/", $name)))),+),+] };
}

const NATIVE: &[(&str, &str)] = embedded!("runtime":
    "lane.c", "protocol.h", "fork.h", "snapshot.h", "state.h", "pages.h", "files.h", "calls.h"; "../python": "lane.py");
const JAVA: &[(&str, &str)] = embedded!("../java": "DissentLane.java", "ClassFile.java");
const JAVASCRIPT: &[(&str, &str)] = embedded!("../javascript": "lane.js");

const NATIVE_FLAGS: &str =
    "-O2 -fPIC -fno-plt -fno-stack-protector -U_FORTIFY_SOURCE -fvisibility=hidden lane.c";
/// The longest output that a server passes on; `protocol.h` has the same figure.
const MAX_OUTPUT: u64 = 1 << 20;

/// From the fastest to the slowest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LaneKind {
    /// One process, whose memory is restored.
    Snapshot,
    /// One JVM, with a new class loader for each input.
    Loader,
    /// One Node process, with a new context for each input.
    Context,
    Fork,
    Fresh,
}

impl fmt::Display for LaneKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone)]
pub struct Server {
    pub kind: LaneKind,
    pub job: Job,
}

pub(in crate::language) fn runtime_key() -> String {
    Key::new("runtime").with_debug((NATIVE, NATIVE_FLAGS)).name()
}

fn c_compiler(builder: &Builder) -> Option<Arc<Tool>> {
    builder.toolchains.compiler(&Language::new("c", Family::C, &[]))?.ok()
}

pub(in crate::language) fn runtime_object(builder: &Builder) -> Option<PathBuf> {
    let arguments = flags(&format!("{NATIVE_FLAGS} -c -o lane.o"));
    Some(builder.part(&*c_compiler(builder)?, NATIVE, &arguments)?.join("lane.o"))
}

impl Builder {
    /// The server for a checker that accepts by the exit code `accept`; its arguments are to be
    /// added. Only Python starts slowly and can be forked. `lane.py` describes the requests.
    pub fn checker_server(&self, checker: &Program, limits: Limits, accept: i32) -> Option<Server> {
        if checker.language.family != Family::Python {
            return None;
        }
        let mut server =
            self.servers(checker, limits).into_iter().find(|it| it.kind == LaneKind::Fork)?;
        server.job.argv.push(accept.to_string().into());
        Some(server)
    }

    /// The servers that may be able to run `program`, fastest first.
    pub fn servers(&self, program: &Program, limits: Limits) -> Vec<Server> {
        if !program.has_lanes {
            return Vec::new();
        }
        let server = |kind, folder: PathBuf, target: Vec<OsString>| {
            let mut job = program.job_for(&target, limits);
            job.readable.push(folder.into());
            Server { kind, job }
        };
        let native = [LaneKind::Snapshot, LaneKind::Fork];
        let (target, cap) = (&program.target, MAX_OUTPUT.to_string());
        let servers = || -> Option<Vec<Server>> {
            match program.language.family {
                Family::Python if self.compilers.is_linux() => {
                    let arguments = flags(&format!("{NATIVE_FLAGS} -shared -Wl,-z,now -o lane.so"));
                    let folder = self.part(&*c_compiler(self)?, NATIVE, &arguments)?;
                    let start = |kind: LaneKind| {
                        words([
                            &folder.join("lane.py"),
                            &folder.join("lane.so"),
                            &kind.to_string(),
                            &target[0],
                        ])
                    };
                    Some(native.map(|kind| server(kind, folder.clone(), start(kind))).into())
                }
                Family::Java => {
                    let compiler = self.toolchains.compiler(&program.language)?.ok()?;
                    let sources = JAVA.iter().map(|(name, _)| OsString::from(name));
                    let folder = self.part(
                        &compiler,
                        JAVA,
                        &flags("-d .").into_iter().chain(sources).collect::<Vec<_>>(),
                    )?;
                    let stack = (java_stack_mib(limits) << 20).to_string();
                    let start = words([
                        &"-XX:-OmitStackTraceInFastThrow",
                        &"-cp",
                        &folder,
                        &"DissentLane",
                        &target[1],
                        &target[2],
                        &stack,
                        &cap,
                    ]);
                    Some(vec![server(LaneKind::Loader, folder, start)])
                }
                Family::JavaScript => {
                    let node = self.toolchains.interpreter(&program.language)?.ok()?;
                    let files = [JAVASCRIPT, &[("package.json", "{}")]].concat();
                    let folder = self.part(&node, &files, &flags("--check lane.js"))?;
                    let start = words([&folder.join("lane.js"), &target[0], &cap]);
                    Some(vec![server(LaneKind::Context, folder, start)])
                }
                Family::C | Family::Cpp | Family::Rust => {
                    let linked_in = |kind: LaneKind| {
                        let mut job = program.job(limits);
                        job.env.push(("DISSENT_LANE".into(), kind.to_string().into()));
                        Server { kind, job }
                    };
                    Some(native.map(linked_in).into())
                }
                Family::Python | Family::Custom => None,
            }
        };
        servers()
            .into_iter()
            .flatten()
            .filter(|it: &Server| exec::allowed(&it.kind.to_string()))
            .collect()
    }
}
