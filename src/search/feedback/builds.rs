//! The instrumented builds, which are made while the search is already running.

use std::sync::OnceLock;

use anyhow::Result;

use super::trace::Trace;
use crate::exec::{Cancel, Cancelled, Executor, Job, Workload};
use crate::judge::{BuiltVariant, Judge, PreparedInput};
use crate::lane::Ladder;
use crate::language::{Builder, Built, Flavour, Program};
use crate::workspace::Role;

/// The work that a run may do beyond that of the simplest input: some milliseconds' worth when
/// looking for new code, and ten times that when looking for slow inputs.
const ALLOWANCES: [u64; 2] = [500_000, 4_000_000];
/// How many blocks of machine code take as long as one traced branch of an interpreted program.
const INTERPRETED: u64 = 40;
/// The most work that a program may do on the simplest input.
const MOST_SET_UP: u64 = 400_000_000;
/// Each further program slows the search, and adds less.
const MAX_TRACED: usize = 4;
/// An instrumented build is this much slower, at most.
const SLOWDOWN: f64 = 4.0;

pub struct TracedProgram {
    /// Its index in the judge.
    pub variant: usize,
    pub program: Program,
    /// Its lanes, for runs that are cut soon and for runs that are cut late.
    pub brief: Ladder,
    pub long: Ladder,
}

/// Each list appears once all its builds are done. A variant that does not build is left out.
#[derive(Default)]
pub struct Instrumented {
    pub traced: OnceLock<Vec<TracedProgram>>,
    pub sanitized: OnceLock<Vec<(usize, Program)>>,
}

impl Instrumented {
    /// Builds for the `active` variants, until `cancel` is set. `simplest` is a valid input.
    pub fn build(
        &self,
        judge: &Judge,
        active: &[bool],
        simplest: Option<&PreparedInput>,
        cancel: &Cancel,
    ) {
        let mut wanted: Vec<_> = (0..active.len()).filter(|it| active[*it]).collect();
        wanted.retain(|it| judge.variants[*it].role() != Role::KnownBad);
        let built = simplest.map(|simplest| self.try_build(judge, &wanted, simplest, cancel));
        match built {
            Some(Err(error)) if error.is::<Cancelled>() => return,
            Some(Err(error)) => {
                judge.engine.observer.notice(&format!("no instrumented builds: {error:#}"))
            }
            Some(Ok(())) | None => {}
        }
        self.traced.get_or_init(Vec::new);
        self.sanitized.get_or_init(Vec::new);
    }

    fn try_build(
        &self,
        judge: &Judge,
        wanted: &[usize],
        simplest: &PreparedInput,
        cancel: &Cancel,
    ) -> Result<()> {
        let sandbox = judge.engine.options.sandbox;
        let builder = Builder::new(sandbox, cancel.clone())?;
        let executor = Executor::new(Workload::Programs, sandbox, cancel.clone());
        let build = |index: usize, flavour| -> Result<Option<Program>> {
            let built = &judge.variants[index];
            let (Some(plain), Ok(source)) = (built.program(), &built.variant.source) else {
                return Ok(None);
            };
            if !plain.language().has_flavour(flavour) || judge.helpers.interactor.is_some() {
                return Ok(None);
            }
            let call = judge.problem.spec.as_ref().and_then(|spec| spec.call());
            Ok(match builder.build(judge.problem, source, call, flavour)? {
                Built::Ready(program) => Some(program),
                Built::Failed(_) | Built::NoToolchain(_) => None,
            })
        };
        let mut traced = Vec::new();
        for &variant in wanted {
            if traced.len() == MAX_TRACED {
                break;
            }
            let Some(program) = build(variant, Flavour::Coverage)? else { continue };
            let lanes = TracedLanes {
                judge,
                builder: &builder,
                built: &judge.variants[variant],
                program: &program,
            };
            if let Some([brief, long]) = lanes.ladders(&executor, simplest)? {
                traced.push(TracedProgram { variant, program, brief, long });
            }
        }
        self.traced.get_or_init(|| traced);
        let mut sanitized = Vec::new();
        for &variant in wanted.iter().filter(|it| may_be_undefined(&judge.variants[**it])) {
            sanitized.extend(build(variant, Flavour::Sanitized)?.map(|program| (variant, program)));
        }
        self.sanitized.get_or_init(|| sanitized);
        Ok(())
    }
}

/// A reference is not what will be submitted, and `--sanitize` has seen to it already.
fn may_be_undefined(built: &BuiltVariant) -> bool {
    let is_plain =
        |it: &Program| it.flavour == Flavour::Plain && it.language().has_undefined_behaviour();
    built.variant.selected
        && built.role() != Role::BruteForce
        && built.program().is_some_and(is_plain)
}

struct TracedLanes<'a> {
    judge: &'a Judge<'a>,
    builder: &'a Builder,
    built: &'a BuiltVariant<'a>,
    program: &'a Program,
}

impl TracedLanes<'_> {
    /// One for each allowance; none if the program has no lanes, or cannot be traced.
    fn ladders(
        &self,
        executor: &Executor,
        simplest: &PreparedInput,
    ) -> Result<Option<[Ladder; 2]>> {
        let mut limits = self.built.allowed();
        limits.time = (limits.time * SLOWDOWN).max(SLOWDOWN);
        let bounds = crate::judge::bounds(limits, 1.0);
        let scale = if self.program.interpreter.is_empty() { 1 } else { INTERPRETED };
        let allow = |job: &mut Job, work: u64| {
            job.env.push(("DISSENT_WORK".into(), work.to_string().into()))
        };
        let mut job = Job { bounds, ..self.program.job(limits) };
        allow(&mut job, MOST_SET_UP / scale);
        let outcome = executor.run(job, simplest.stdin_of(self.program), &[])?;
        let servers = self.builder.servers(self.program, limits);
        let first = Trace::find(&outcome.stdout.whole()?).filter(|it| !it.is_cut);
        let can_trace = !servers.is_empty() && self.judge.engine.options.fast_lanes;
        Ok(first.filter(|_| can_trace).map(|first| {
            ALLOWANCES.map(|allowance| {
                let mut servers = servers.clone();
                servers
                    .iter_mut()
                    .for_each(|it| allow(&mut it.job, first.work + allowance / scale));
                Ladder::new(servers, limits, bounds)
            })
        }))
    }
}
