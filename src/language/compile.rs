//! Runs a compiler, contained. Headers and libraries may be anywhere, so it reads all but the
//! problem's cases; it writes only its build, and reaches no network.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use super::Builder;
use super::store::Attempt;
use crate::blob::Blob;
use crate::cache::Shelf;
use crate::exec::{Bounds, Ending, Job, readable_paths};
use crate::workspace::Problem;

/// Far above any real build; they stop a template or macro that never ends.
const BOUNDS: Bounds = Bounds {
    cpu: Some(Duration::from_secs(300)),
    wall: Some(Duration::from_secs(300)),
    memory_kib: Some(6 << 20),
    stack_bytes: None,
    output_bytes: Some(2 << 30),
};
const MAX_COMPLAINT: usize = 8 << 10;

/// What the compilers of one build may reach.
pub struct Access<'a> {
    problem: Option<&'a Problem>,
    /// Cargo and the user's own commands fetch packages, and keep their files where they like.
    is_build_tool: bool,
    /// Listed only once a compiler has to run.
    readable: OnceLock<Vec<OsString>>,
}

impl<'a> Access<'a> {
    pub fn new(problem: Option<&'a Problem>, is_build_tool: bool) -> Self {
        Self { problem, is_build_tool, readable: OnceLock::new() }
    }

    fn readable(&self) -> Vec<OsString> {
        let list = || {
            let cases = self.problem.iter().flat_map(|problem| &problem.cases);
            // Inputs are no secret, but each file that is granted costs a rule.
            let files = cases.flat_map(|case| case.answer.iter().chain([&case.input]));
            let private: Vec<_> = files.map(|file| file.path.clone()).collect();
            readable_paths(&[PathBuf::from("/")], &private)
        };
        self.readable.get_or_init(list).clone()
    }
}

/// What a compiler printed.
pub struct CompilerOutput {
    pub stdout: String,
    pub stderr: String,
}

impl Builder {
    /// Runs a compiler in `cwd`. Its complaint has no trace of the folder `unfinished`.
    pub(super) fn compile(
        &self,
        access: &Access,
        argv: Vec<OsString>,
        cwd: &Path,
        unfinished: &Path,
    ) -> Attempt<CompilerOutput> {
        self.compile_job(access, Job { argv, cwd: Some(cwd.into()), ..Job::default() }, unfinished)
    }

    /// The same, for a compiler that needs variables, or a folder of its own to write in.
    pub(super) fn compile_job(
        &self,
        access: &Access,
        job: Job,
        unfinished: &Path,
    ) -> Attempt<CompilerOutput> {
        let tool = Path::new(&job.argv[0]).file_name().unwrap_or_default().display().to_string();
        let (ending, CompilerOutput { mut stdout, stderr }) = self.run_tool(access, job)?;
        let tidy = |said: &str| said.replace(&format!("{}/", unfinished.display()), "");
        if ending == Ending::Exited(0) {
            return Ok(Ok(CompilerOutput { stdout, stderr: tidy(&stderr) }));
        }
        stdout.truncate(stdout.floor_char_boundary(MAX_COMPLAINT));
        let mut said = stdout + &stderr;
        if said.trim().is_empty() || !matches!(ending, Ending::Exited(_)) {
            said += &format!("{tool}: {}\n", ending.describe());
        }
        Ok(Err(tidy(&said)))
    }

    pub(super) fn run_tool(
        &self,
        access: &Access,
        mut job: Job,
    ) -> anyhow::Result<(Ending, CompilerOutput)> {
        job.readable = access.readable();
        job.writable.push(self.cache.shelf(Shelf::Unfinished).into());
        if access.is_build_tool {
            job.writable.push("/".into());
        } else {
            // ccache stands in for gcc on some systems, and fails where it cannot write.
            job.env.push(("CCACHE_DISABLE".into(), "1".into()));
        }
        let job = Job { inherit_env: true, bounds: BOUNDS, ..job };
        let executor = if access.is_build_tool { &self.build_tools } else { &self.compilers };
        let outcome = executor.run(job, &Blob::default(), &[])?;
        let stdout = String::from_utf8_lossy(&outcome.stdout.slice(0, 64 << 20)?).into_owned();
        let stderr = String::from_utf8_lossy(&outcome.usage.stderr).into_owned();
        Ok((outcome.usage.ending, CompilerOutput { stdout, stderr }))
    }
}
