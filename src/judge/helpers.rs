//! The user's own judging programs: checkers, interactors, validators and generators.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::Mutex;

use anyhow::{Error, Result, anyhow, bail};

use super::engine::Engine;
use super::execution::{Opinion, bounds};
use super::input::PreparedInput;
use super::{credit, lock};
use crate::blob::Blob;
use crate::exec::{Bounds, Ending, Job, Usage};
use crate::lane::{Ladder, ToolUse};
use crate::language::{Built, Flavour, Program};
use crate::text;
use crate::workspace::{
    Credit, Helper, HelperStyle, InputValidator, Limits, Problem, Rules, Source,
};

const EXCERPT_BYTES: u64 = 200;
const ICPC_REJECT: i32 = 43;

pub struct HelperProgram {
    /// Such as `the checker check.cpp`.
    pub name: String,
    pub program: Program,
    limits: Limits,
    pub style: HelperStyle,
    /// By the number of its arguments.
    ladders: Mutex<BTreeMap<usize, Ladder>>,
}

impl HelperProgram {
    /// Builds the program that does `job`, such as `checker`.
    pub fn build(engine: &Engine, problem: &Problem, job: &str, source: &Source) -> Result<Self> {
        Self::if_runnable(engine, problem, job, source)?.map_err(Error::msg)
    }

    /// The inner error says which toolchain is missing.
    fn if_runnable(
        engine: &Engine,
        problem: &Problem,
        job: &str,
        source: &Source,
    ) -> Result<Result<Self, String>> {
        let name = format!("the {job} {}", text::shown(&source.path));
        engine.counted(&format!("building the {job}"), 0, 1);
        match engine.builder.build(problem, source, None, Flavour::Plain)? {
            Built::Ready(program) => Ok(Ok(Self {
                name,
                program,
                limits: problem.tool_limits,
                style: HelperStyle::Icpc,
                ladders: Mutex::default(),
            })),
            Built::Failed(complaint) => bail!("{name} does not compile:\n{complaint}"),
            Built::NoToolchain(mend) => Ok(Err(format!("{name} cannot be run: {mend}"))),
        }
    }

    fn styled(self, style: HelperStyle) -> Self {
        Self { style, ..self }
    }

    pub fn job(&self, arguments: &[&str], more: &[String]) -> Job {
        let mut job = self.program.job(self.limits);
        job.argv.extend(
            arguments.iter().copied().chain(more.iter().map(String::as_str)).map(OsString::from),
        );
        pin_hashes(&mut job);
        let bounds = bounds(self.program.allowed(self.limits), 1.0);
        Job { bounds: Bounds { wall: bounds.cpu, ..bounds }, ..job }
    }

    /// Its arguments, the file that it may write, and the exit code by which it accepts.
    fn convention(&self) -> ([&'static str; 3], &'static str, i32) {
        match self.style {
            HelperStyle::Testlib => {
                (["input", "output", "answer"], "output", self.style.accepting_code())
            }
            HelperStyle::Icpc => {
                (["input", "answer", "./"], "judgemessage.txt", self.style.accepting_code())
            }
        }
    }

    /// The files that a checker is given, by name. The output is its standard input too.
    pub fn files<T>(
        &self,
        input: T,
        answer: T,
        output: T,
    ) -> impl Iterator<Item = (&'static str, T)> {
        let output = (self.style == HelperStyle::Testlib).then_some(("output", output));
        [("input", input), ("answer", answer)].into_iter().chain(output)
    }

    /// The lanes in which it can be used so, the same for all workers.
    pub fn ladder(&self, engine: &Engine, tool: &ToolUse) -> Ladder {
        let make = || {
            let mut servers = match engine.options.fast_lanes {
                true => engine.builder.servers(&self.program, self.limits),
                false => Vec::new(),
            };
            servers.iter_mut().for_each(|server| pin_hashes(&mut server.job));
            Ladder::for_tool(servers, self.limits, self.job(&[], &[]).bounds, tool)
        };
        lock(&self.ladders).entry(tool.arguments.len()).or_insert_with(make).clone()
    }

    pub fn judging_arguments<'r>(&self, rules: &'r Rules) -> Vec<&'r str> {
        let own = rules.checker_args.iter().map(String::as_str);
        self.convention().0.into_iter().chain(own).collect()
    }

    /// The job that judges a run. It is to be given the files `input` and `answer`; testlib's
    /// convention also names `output`, which a checker reads and an interactor writes.
    pub fn judging_job(&self, rules: &Rules) -> Job {
        let (_, collect, _) = self.convention();
        let provide = vec!["input".to_owned(), "answer".to_owned()];
        Job {
            provide,
            collect: Some(collect.to_owned()),
            peek: credit::SCORE_FILES.map(str::to_owned).into(),
            ..self.job(&self.judging_arguments(rules), &[])
        }
    }

    /// Reads a checker's or interactor's exit, with the credit that it awards.
    pub fn opinion(
        &self,
        usage: &Usage,
        collected: Option<&Blob>,
        rules: &Rules,
    ) -> Result<(Opinion, Option<Credit>)> {
        let written = collected
            .filter(|_| self.style == HelperStyle::Icpc)
            .map(|file| file.slice(0, 4096))
            .transpose()?;
        let message = written.as_deref().filter(|text| !text.is_empty()).unwrap_or(&usage.stderr);
        let message = String::from_utf8_lossy(message).trim().to_owned();
        if let (HelperStyle::Testlib, Ending::Exited(code)) = (self.style, usage.ending)
            && let Some((credit, is_full)) = credit::of_testlib(&message, code, rules)
        {
            return Ok((
                if is_full { Opinion::Accepted } else { Opinion::Rejected(message) },
                Some(credit),
            ));
        }
        Ok(match (self.verdict(usage, message), credit::of_score_files(&usage.peeked)) {
            (Opinion::Accepted, Ok(credit)) => (Opinion::Accepted, credit),
            (Opinion::Accepted, Err(flaw)) => {
                (Opinion::Broken(format!("{} failed: {flaw}", self.name)), None)
            }
            (opinion, _) => (opinion, None),
        })
    }

    fn verdict(&self, usage: &Usage, message: String) -> Opinion {
        let accept = self.style.accepting_code();
        match (self.style, usage.ending) {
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
        }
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

/// A solution gets a new seed for Python's hashes on each run. A helper must not: one seed has to
/// give a generator one input.
fn pin_hashes(job: &mut Job) {
    job.env.push(("PYTHONHASHSEED".into(), "0".into()));
}

/// The start of what a helper was given, as a searched input is in no file to look at.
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

/// The programs by which one problem is judged.
pub struct Helpers<'a> {
    pub engine: &'a Engine<'a>,
    pub checker: Option<HelperProgram>,
    pub interactor: Option<HelperProgram>,
    pub validators: Vec<(&'a InputValidator, HelperProgram)>,
}

impl<'a> Helpers<'a> {
    pub fn build(engine: &'a Engine<'a>, problem: &'a Problem) -> Result<Self> {
        let [checker, interactor] =
            [("checker", &problem.checker), ("interactor", &problem.interactor)].map(
                |(job, helper)| {
                    let build = |it: &Helper| {
                        HelperProgram::build(engine, problem, job, &it.source)
                            .map(|built| built.styled(it.style))
                    };
                    helper.as_ref().map(build).transpose()
                },
            );
        let mut helpers =
            Self { engine, checker: checker?, interactor: interactor?, validators: Vec::new() };
        for validator in &problem.validators {
            match HelperProgram::if_runnable(engine, problem, "input validator", &validator.source)?
            {
                Ok(program) => helpers.validators.push((validator, program)),
                Err(gap) => engine.observer.notice(&gap),
            }
        }
        Ok(helpers)
    }

    /// Judges `output` by `reference`, through the checker if there is one.
    pub fn check(
        &self,
        subject: &PreparedInput,
        reference: &Blob,
        output: &Blob,
    ) -> Result<Opinion> {
        Ok(self.assess(subject, reference, output)?.0)
    }

    /// Like [`Self::check`], with the credit that the checker awards.
    pub fn assess(
        &self,
        subject: &PreparedInput,
        reference: &Blob,
        output: &Blob,
    ) -> Result<(Opinion, Option<Credit>)> {
        let Some(checker) = &self.checker else {
            let difference = subject.rules.comparison.difference(reference, output)?;
            return Ok((difference.map_or(Opinion::Accepted, Opinion::Differs), None));
        };
        let files = checker.files(&subject.text, reference, output);
        let (provide, provided): (Vec<_>, Vec<_>) =
            files.map(|(name, content)| (name.to_owned(), content)).unzip();
        let mut job = Job { provide, ..checker.judging_job(&subject.rules) };
        job.collect.take_if(|name| job.provide.contains(name));
        let outcome = self.engine.executor.run(job, output, &provided)?;
        Ok(match checker.opinion(&outcome.usage, outcome.collected.as_ref(), &subject.rules)? {
            (Opinion::Broken(failure), _) => {
                let given = [("input", &subject.text), ("output", output), ("answer", reference)];
                (Opinion::Broken(failure + &excerpts(&given)?), None)
            }
            assessment => assessment,
        })
    }

    /// Why a validator refuses the input, if one does.
    pub fn refusal(&self, subject: &PreparedInput) -> Result<Option<String>> {
        let refusals = self.validators.iter().map(|it| self.refusal_by(it, subject));
        refusals.filter_map(Result::transpose).next().transpose()
    }

    pub fn refusal_by(
        &self,
        (validator, program): &(&InputValidator, HelperProgram),
        subject: &PreparedInput,
    ) -> Result<Option<String>> {
        let job = program.job(&[], validator.arguments(&subject.rules));
        let outcome = self.engine.executor.run(job, &subject.text, &[])?;
        if outcome.usage.ending == Ending::Exited(validator.accepting_code) {
            return Ok(None);
        }
        let said = String::from_utf8_lossy(&outcome.stdout.slice(0, 1024)?).into_owned();
        let convention = format!("{} accepts", validator.accepting_code);
        Ok(Some(format!("{}\n{}", program.failure(&outcome.usage, &convention), said.trim_end())))
    }

    /// Fails if a validator refuses the input from `origin`.
    pub fn validate(&self, subject: &PreparedInput, origin: &str) -> Result<()> {
        self.refusal(subject)?.map_or(Ok(()), |why| bail!("{origin} is not a valid input: {why}"))
    }
}
