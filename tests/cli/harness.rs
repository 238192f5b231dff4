//! A temporary workspace, and the binary run in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_dissent");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// Ends the test, saying that it skipped, unless all these programs are installed.
macro_rules! needs {
    ($($program:expr),+) => {
        if ![$($program),+].iter().all(|program| $crate::harness::has(program)) {
            return;
        }
    };
}

pub fn has(program: &str) -> bool {
    let is_there = which::which(program).is_ok();
    if !is_there {
        skip(&format!("{program} is not installed"));
    }
    is_there
}

/// Says that the test is skipped; under `CI=true`, fails it.
pub fn skip(reason: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{reason}");
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    // Written past the test runner, which hides what a passing test prints.
    std::io::stderr().write_all(format!("skipped {test}: {reason}\n").as_bytes()).unwrap();
}

pub struct Workspace {
    dir: TempDir,
    cache: TempDir,
}

impl Workspace {
    /// An empty folder. Builds are shared with all other tests, and results are not.
    pub fn new() -> Self {
        let workspace = Self::with_own_cache();
        let builds = Path::new(env!("CARGO_TARGET_TMPDIR")).join("builds");
        fs::create_dir_all(&builds).unwrap();
        std::os::unix::fs::symlink(builds, workspace.cache().join("builds")).unwrap();
        workspace
    }

    pub fn with_own_cache() -> Self {
        Self {
            dir: TempDir::new().unwrap(),
            cache: TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
        }
    }

    /// The problem `p`, with a spec unless `spec` is empty.
    pub fn problem(spec: &str) -> Self {
        let workspace = Self::new();
        for folder in ["cases/p", "solutions/p"] {
            fs::create_dir_all(workspace.path(folder)).unwrap();
        }
        if !spec.is_empty() {
            workspace.file("cases/p/input.spec", spec);
        }
        workspace
    }

    pub fn path(&self, inner: &str) -> PathBuf {
        self.dir.path().join(inner)
    }

    pub fn cache(&self) -> &Path {
        self.cache.path()
    }

    pub fn file(&self, inner: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(inner).parent().unwrap()).unwrap();
        fs::write(self.path(inner), content).unwrap();
        self
    }

    pub fn read(&self, inner: &str) -> String {
        fs::read_to_string(self.path(inner)).unwrap()
    }

    /// Copies a file or folder of the repository to `inner`.
    pub fn copy(&self, from: &str, inner: &str) -> &Self {
        let from = Path::new(REPOSITORY).join(from);
        if from.is_dir() {
            for entry in fs::read_dir(&from).unwrap().map(Result::unwrap) {
                self.copy(
                    entry.path().to_str().unwrap(),
                    &format!("{inner}/{}", entry.file_name().display()),
                );
            }
        } else {
            self.file(inner, fs::read(from).unwrap());
        }
        self
    }

    /// A case of the problem `p`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.file(&format!("cases/p/{name}.in"), input).file(&format!("cases/p/{name}.ans"), answer)
    }

    /// A variant of the problem `p`.
    pub fn variant(&self, name: &str, source: &str) -> &Self {
        self.file(&format!("solutions/p/{name}"), source)
    }

    pub fn settings(&self, toml: &str) -> &Self {
        self.file("cases/p/problem.toml", toml)
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.dir.path())
            .stdin(Stdio::null());
        command
            .env("DISSENT_CACHE_DIR", self.cache())
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn pipe(&self, arguments: &str, stdin: impl AsRef<[u8]>) -> Ran {
        let mut command = self.command(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
        child.wait_with_output().unwrap().into()
    }

    /// Runs with `--format json`, checks the exit code, and returns the first problem.
    #[track_caller]
    pub fn judge(&self, arguments: &str, code: i32) -> Value {
        self.run(&format!("{arguments} --format json")).exits(code).problem()
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    pub fn all(&self) -> String {
        format!("{}\n{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.all());
        self
    }

    /// Either stream has `text`, however it was wrapped or aligned.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let folded = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(folded(&self.all()).contains(&folded(text)), "no {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let report: Value = serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}", self.all()));
        assert_eq!((&report["schema"], report["ok"] == true), (&1.into(), self.code == Some(0)));
        report
    }

    #[track_caller]
    pub fn problem(&self) -> Value {
        self.json()["problems"][0].take()
    }
}

/// The entries of the list `field` that are about `variant`.
fn about<'a>(problem: &'a Value, field: &str, variant: &'a str) -> impl Iterator<Item = &'a Value> {
    problem[field].as_array().unwrap().iter().filter(move |entry| entry["variant"] == variant)
}

/// A variant's verdicts in the order of the cases, such as `AC WA`.
pub fn verdicts(problem: &Value, variant: &str) -> String {
    let verdicts =
        about(problem, "results", variant).map(|result| result["verdict"].as_str().unwrap());
    verdicts.collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn entry<'a>(problem: &'a Value, field: &str, variant: &'a str) -> &'a Value {
    about(problem, field, variant)
        .next()
        .unwrap_or_else(|| panic!("{field} has no {variant}: {problem}"))
}
