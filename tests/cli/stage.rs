//! Programs that misbehave on request, and ways to see what they leave behind.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::harness::{BINARY, Ran, Workspace, has};

pub const FIXTURES: &str = "tests/fixtures/faults";
pub const SAYS_OK: &str = "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n";
pub const LANES: [&str; 2] = ["auto", "fresh"];

/// Each of `files` that can be built here, with a word on those that cannot.
pub fn buildable<'a>(files: &[&'a str]) -> Vec<&'a str> {
    let tool = |file: &str| match file.rsplit('.').next() {
        Some("c") => "gcc",
        Some("cpp") => "g++",
        Some("py") => "python3",
        Some("js") => "node",
        Some("java") => "javac",
        _ => "rustc",
    };
    files.iter().copied().filter(|file| has(tool(file))).collect()
}

/// The problem `p` with these files of the fixture folder `kind`, and a `TMPDIR` of its own.
pub fn stage(kind: &str, files: &[&str], settings: &str) -> Workspace {
    let workspace = Workspace::problem("");
    for file in files {
        workspace.copy(&format!("{FIXTURES}/{kind}/{file}"), &format!("solutions/p/{file}"));
    }
    fs::create_dir(workspace.path("tmp")).unwrap();
    workspace.settings(settings);
    workspace
}

/// A spec whose inputs are a few harmless ones, then `acts`, then a few more harmless ones.
pub fn spec_of(acts: &[&str]) -> String {
    format!("acts[1] either\n| before n : 1..3\n| {}\n| after n : 1..3\n", acts.join("\n| "))
}

/// The result of `variant` on `case`.
#[track_caller]
pub fn result<'a>(problem: &'a Value, variant: &str, case: &str) -> &'a Value {
    let mut results = problem["results"].as_array().unwrap().iter();
    results
        .find(|result| result["variant"] == variant && result["case"] == case)
        .unwrap_or_else(|| panic!("{variant} has no result on {case}: {problem}"))
}

#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < Duration::from_secs(80), "still waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Workspace {
    /// One case for each of `acts`, named after it.
    pub fn acts(&self, acts: &[(&str, &str)], answer: &str) -> &Self {
        for (act, _) in acts {
            self.case(act, format!("{act}\n"), answer);
        }
        self
    }

    /// Like `command`, with scratch folders in `tmp` and without the `disabled` means.
    pub fn staged(&self, arguments: &str, disabled: &str) -> Command {
        let mut command = self.command(arguments);
        command.env("TMPDIR", self.path("tmp")).env("DISSENT_DISABLE", disabled);
        command
    }

    /// Like `staged`, but `script` starts the binary, which it knows as `"$@"`.
    pub fn through(&self, shell: &str, script: &str, arguments: &str, disabled: &str) -> Command {
        let (inner, shell) = (self.staged(arguments, disabled), shlex::split(shell).unwrap());
        let mut command = Command::new(&shell[0]);
        command.args(&shell[1..]).args(["-c", script, "sh", BINARY]).args(inner.get_args());
        command.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.current_dir(self.path(""));
        command
    }

    /// Runs `command` to its end, and checks that it leaves no process and no scratch file.
    #[track_caller]
    pub fn tidily(&self, mut command: Command) -> Ran {
        let ran = Ran::from(command.output().unwrap());
        self.is_left_tidy();
        ran
    }

    #[track_caller]
    pub fn is_left_tidy(&self) {
        // A process that has been killed may take a moment to go.
        wait_until("no process is left", || self.processes() == 0);
        assert_eq!(self.scratch_folders(), [] as [PathBuf; 0]);
    }

    pub fn scratch_folders(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// How many processes have a `TMPDIR` in this workspace.
    pub fn processes(&self) -> usize {
        let mark = format!("TMPDIR={}", self.path("tmp").display());
        let listed = fs::read_dir("/proc").into_iter().flatten().flatten();
        let environments = listed.filter_map(|entry| fs::read(entry.path().join("environ")).ok());
        environments.filter(|bytes| String::from_utf8_lossy(bytes).contains(&mark)).count()
    }

    /// Checks that each of `variants` gets the verdict beside each of `acts`.
    #[track_caller]
    pub fn gives(&self, command: Command, variants: &[&str], acts: &[(&str, &str)]) -> Value {
        let ran = self.tidily(command);
        let problem = ran.problem();
        for variant in variants {
            for (act, verdict) in acts {
                let result = result(&problem, variant, act);
                assert_eq!(result["verdict"], *verdict, "{result}\n{}", ran.stderr);
            }
        }
        problem
    }
}
