//! The user's own judging programs: checkers, interactors, validators and generators.

use std::ffi::OsString;

use anyhow::{Error, Result, anyhow, bail};

use super::Subject;
use super::execution::bounds;
use super::panel::Panel;
use crate::blob::Blob;
use crate::compare::Difference;
use crate::exec::{Bounds, Ending, Job, Usage};
use crate::lane::Ladder;
use crate::language::{Builder, Program};
use crate::workspace::{HelperStyle, Limits, Rules};

/// Roomy, as a tool's failure stops the whole command.
const TOOL_LIMITS: Limits = Limits { time: 10.0, memory_mib: 2048, output_mib: 1024 };
const EXCERPT_BYTES: u64 = 200;
const ICPC_ACCEPT: i32 = 42;
const ICPC_REJECT: i32 = 43;

/// What is thought of an output, given a right one.
#[derive(Debug, Clone)]
pub enum Opinion {
    Accepted,
    Differs(Difference),
    /// With the checker's message.
    Rejected(String),
    /// The checker failed, as testlib's does when the output is better than the answer.
    Broken(String),
}

pub struct Tool {
    /// Such as `the checker check.cpp`.
    pub name: String,
    program: Program,
    pub style: HelperStyle,
}

impl Tool {
    pub fn new(name: String, program: Program) -> Self {
        Self { name, program, style: HelperStyle::Icpc }
    }

    pub fn styled(self, style: HelperStyle) -> Self {
        Self { style, ..self }
    }

    pub fn job(&self, arguments: &[&str], more: &[String]) -> Job {
        let mut job = self.program.job(TOOL_LIMITS);
        job.argv.extend(
            arguments.iter().copied().chain(more.iter().map(String::as_str)).map(OsString::from),
        );
        let bounds = bounds(self.program.allowed(TOOL_LIMITS), 1.0);
        Job { bounds: Bounds { wall: bounds.cpu, ..bounds }, ..job }
    }

    /// Its arguments, the file that it may write, and the exit code by which it accepts.
    fn convention(&self) -> ([&'static str; 3], &'static str, i32) {
        match self.style {
            HelperStyle::Testlib => (["input", "output", "answer"], "output", 0),
            HelperStyle::Icpc => (["input", "answer", "./"], "judgemessage.txt", ICPC_ACCEPT),
        }
    }

    /// The files that a checker is given, by name. The output is its standard input too.
    pub fn files<'b>(
        &self,
        input: &'b Blob,
        answer: &'b Blob,
        output: &'b Blob,
    ) -> impl Iterator<Item = (&'static str, &'b Blob)> {
        let output = (self.style == HelperStyle::Testlib).then_some(("output", output));
        [("input", input), ("answer", answer)].into_iter().chain(output)
    }

    /// The lane in which it can check outputs, if it has one.
    pub fn ladder(&self, builder: &Builder, rules: &Rules) -> Option<Ladder> {
        let (arguments, _, accept) = self.convention();
        let mut server = builder.checker_server(&self.program, TOOL_LIMITS, accept)?;
        server.job.argv.extend(arguments.iter().map(OsString::from));
        server.job.argv.extend(rules.checker_args.iter().map(OsString::from));
        Some(Ladder::new(vec![server], TOOL_LIMITS, self.judging_job(rules).bounds))
    }

    /// The job that judges a run. It is to be given the files `input` and `answer`; testlib's
    /// convention also names `output`, which a checker reads and an interactor writes.
    pub fn judging_job(&self, rules: &Rules) -> Job {
        let (arguments, collect, _) = self.convention();
        let provide = vec!["input".to_owned(), "answer".to_owned()];
        Job {
            provide,
            collect: Some(collect.to_owned()),
            ..self.job(&arguments, &rules.checker_args)
        }
    }

    /// Reads a checker's or interactor's exit.
    pub fn opinion(&self, usage: &Usage, collected: Option<&Blob>) -> Result<Opinion> {
        let written = collected
            .filter(|_| self.style == HelperStyle::Icpc)
            .map(|file| file.slice(0, 4096))
            .transpose()?;
        let message = written.as_deref().filter(|text| !text.is_empty()).unwrap_or(&usage.stderr);
        let message = String::from_utf8_lossy(message).trim().to_owned();
        let (.., accept) = self.convention();
        Ok(match (self.style, usage.ending) {
            (_, Ending::Exited(code)) if code == accept => Opinion::Accepted,
            (HelperStyle::Icpc, Ending::Exited(ICPC_REJECT)) => Opinion::Rejected(message),
            // An uncaught exception ends with code 1 too, and says nothing about the output.
            (HelperStyle::Testlib, Ending::Exited(1)) if is_stack_trace(&message) => {
                Opinion::Broken(self.failure(usage, "").to_string())
            }
            // 4 and 8 are testlib's "extra output" and "unexpected end"; 7 gives part of the points.
            (HelperStyle::Testlib, Ending::Exited(1 | 2 | 4 | 7 | 8)) => Opinion::Rejected(message),
            (HelperStyle::Testlib, _) => {
                Opinion::Broken(self.failure(usage, "0 accepts and 1 rejects").to_string())
            }
            (HelperStyle::Icpc, _) => {
                Opinion::Broken(self.failure(usage, "42 accepts and 43 rejects").to_string())
            }
        })
    }

    pub fn failure(&self, usage: &Usage, convention: &str) -> Error {
        let convention =
            if convention.is_empty() { String::new() } else { format!("; {convention}") };
        let said = self.program.localise(&usage.stderr);
        let message = format!(
            "{} failed ({}{convention})\n{}",
            self.name,
            usage.ending.describe(),
            String::from_utf8_lossy(&said)
        );
        anyhow!("{}", message.trim_end())
    }
}

/// The start of what a tool was given, as a searched input is in no file to look at.
pub(super) fn excerpts(given: &[(&str, &Blob)]) -> Result<String> {
    let line = |(name, blob): &(&str, &Blob)| {
        let start = String::from_utf8_lossy(&blob.slice(0, EXCERPT_BYTES)?).into_owned();
        let more = if blob.len() > EXCERPT_BYTES { "..." } else { "" };
        Ok(format!("\nits {name} was {start:?}{more}"))
    };
    given.iter().map(line).collect()
}

fn is_stack_trace(message: &str) -> bool {
    ["Traceback (most recent call last)", "Exception in thread \"", "\nNode.js v"]
        .iter()
        .any(|sign| message.contains(sign))
}

impl Panel<'_> {
    /// Judges `output` by `reference`, through the checker if there is one.
    pub fn check(&self, subject: &Subject, reference: &Blob, output: &Blob) -> Result<Opinion> {
        let Some(checker) = &self.checker else {
            return Ok(subject
                .rules
                .comparison
                .difference(reference, output)?
                .map_or(Opinion::Accepted, Opinion::Differs));
        };
        let files = checker.files(&subject.text, reference, output);
        let (provide, provided): (Vec<_>, Vec<_>) =
            files.map(|(name, content)| (name.to_owned(), content)).unzip();
        let mut job = Job { provide, ..checker.judging_job(&subject.rules) };
        job.collect.take_if(|name| job.provide.contains(name));
        let outcome = self.engine.executor.run(job, output, &provided)?;
        Ok(match checker.opinion(&outcome.usage, outcome.collected.as_ref())? {
            Opinion::Broken(failure) => {
                let given = [("input", &subject.text), ("output", output), ("answer", reference)];
                Opinion::Broken(failure + &excerpts(&given)?)
            }
            opinion => opinion,
        })
    }

    /// Has the problem's input validators look at the input from `origin`.
    pub fn validate(&self, subject: &Subject, origin: &str) -> Result<()> {
        for (index, validator) in &self.validators {
            let arguments = subject.rules.validator_args.get(*index).map_or(&[][..], Vec::as_slice);
            let outcome =
                self.engine.executor.run(validator.job(&[], arguments), &subject.text, &[])?;
            if outcome.usage.ending != Ending::Exited(ICPC_ACCEPT) {
                let said = String::from_utf8_lossy(&outcome.stdout.slice(0, 1024)?).into_owned();
                bail!(
                    "{origin} is not a valid input: {}\n{}",
                    validator.failure(&outcome.usage, "42 accepts"),
                    said.trim_end()
                );
            }
        }
        Ok(())
    }
}
