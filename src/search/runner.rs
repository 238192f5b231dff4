//! Fills a batch's columns through the lanes, and holds the lanes to account.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::audit::Auditor;
use super::batch::{Batch, Column, Slot};
use super::checking::Checking;
use crate::blob::Blob;
use crate::judge::BuiltVariant;
use crate::judge::Judgement;
use crate::judge::{Execution, unframe};
use crate::judge::{Judge, PreparedInput};
use crate::lane::{Cutoff, Ladder, Lane};
use crate::verdict::Verdict;
use crate::workspace::Role;

/// What all workers share about the programs.
pub struct Tracks {
    pub variants: Vec<Track>,
    checker: Option<Ladder>,
}

/// What all workers share about one member.
pub struct Track {
    pub ladder: Ladder,
    /// A brute force gets no input as large as one on which it ran out of time or memory.
    gave_up_at: AtomicU64,
    largest_done: AtomicU64,
}

impl Tracks {
    pub fn new(judge: &Judge) -> Self {
        let problem = judge.problem;
        let lanes_apply = judge.engine.options.fast_lanes && problem.interactor.is_none();
        let uses_files = problem.input_file.is_some() || problem.output_file.is_some();
        let track = |member: &BuiltVariant| {
            let program = member
                .program()
                .filter(|program| lanes_apply && (program.is_function || !uses_files));
            let servers = program
                .map(|program| judge.engine.builder.servers(program, member.limits))
                .unwrap_or_default();
            Track {
                ladder: Ladder::new(servers, member.allowed(), judge.fresh().bounds_for(member)),
                gave_up_at: u64::MAX.into(),
                largest_done: 0.into(),
            }
        };
        let checker = judge.helpers.checker.as_ref().filter(|_| lanes_apply);
        Self {
            variants: judge.variants.iter().map(track).collect(),
            checker: checker
                .and_then(|checker| checker.ladder(&judge.engine.builder, &problem.rules)),
        }
    }
}

impl Track {
    /// After one time-out a brute force feels its way up, as each further one costs seconds.
    fn reaches(&self, size: u64) -> bool {
        let limit = self.gave_up_at.load(Relaxed);
        limit == u64::MAX
            || (size < limit && size <= self.largest_done.load(Relaxed).saturating_mul(3) / 2 + 8)
    }
}

/// A lane has printed what a fresh process does not, so all that rests on it must be redone.
#[derive(Debug)]
pub struct LaneBetrayed;

impl LaneBetrayed {
    /// Gives up the `lane` of the program called `name`.
    pub fn by(judge: &Judge, name: &str, lane: &Lane) -> anyhow::Error {
        if let Some(kind) = lane.distrust() {
            judge.engine.observer.notice(&format!("{name} acts differently in the {kind} lane than in a fresh process; starting again without that lane"));
        }
        Self.into()
    }
}

impl std::fmt::Display for LaneBetrayed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a fast lane differs from a fresh process")
    }
}

impl std::error::Error for LaneBetrayed {}

/// One worker's lanes.
pub struct Runner<'a> {
    pub judge: &'a Judge<'a>,
    tracks: &'a [Track],
    lanes: Vec<Lane<'a>>,
    pub columns: Vec<Column>,
    auditors: Vec<Auditor>,
    checking: Checking<'a>,
}

impl<'a> Runner<'a> {
    pub fn new(judge: &'a Judge<'a>, tracks: &'a Tracks) -> Self {
        let (checking, tracks) =
            (Checking::new(judge, tracks.checker.as_ref()), &tracks.variants[..]);
        let lanes =
            tracks.iter().map(|track| Lane::new(&judge.engine.executor, &track.ladder)).collect();
        let columns = tracks.iter().map(|_| Column::default()).collect();
        Self { judge, tracks, lanes, columns, auditors: vec![Auditor::NEW; tracks.len()], checking }
    }

    /// Rules on `runs`, with the checker in its lane. What this finds is yet to be confirmed.
    pub fn first_trial<'s>(
        &self,
        subject: &'s PreparedInput,
        runs: Vec<Option<Execution>>,
    ) -> Result<Judgement<'s>>
    where
        'a: 's,
    {
        let check =
            |reference: &Blob, output: &Blob| self.checking.check(subject, reference, output);
        Judgement::checked_by(self.judge, subject, runs, &check)
    }

    /// Runs the `active` members on the batch, and returns how many inputs all of them have done.
    /// With `halt_at_failure`, that goes no further than the first run that fails by itself.
    /// `None` if the cutoff came first.
    pub fn run(
        &mut self,
        batch: &Batch,
        active: &[bool],
        halt_at_failure: bool,
        mut cutoff: Cutoff,
    ) -> Result<Option<usize>> {
        let mut limit = batch.len();
        self.columns.iter_mut().for_each(|column| column.reset(limit));
        for member in (0..active.len()).filter(|member| active[*member]) {
            let start = Instant::now();
            match self.fill(batch, member, limit, halt_at_failure, &mut cutoff)? {
                Some(done) => limit = done,
                None => return Ok(None),
            }
            let done = batch
                .sizes
                .iter()
                .zip(&self.columns[member].slots)
                .filter(|(_, slot)| slot.is_clean());
            self.tracks[member]
                .largest_done
                .fetch_max(done.map(|(size, _)| *size).max().unwrap_or(0), Relaxed);
            self.audit(batch, member, start.elapsed())?;
        }
        Ok(Some(limit))
    }

    fn fill(
        &mut self,
        batch: &Batch,
        index: usize,
        limit: usize,
        halt_at_failure: bool,
        cutoff: &mut Cutoff,
    ) -> Result<Option<usize>> {
        let (judge, track) = (self.judge, &self.tracks[index]);
        let (member, lane, column) =
            (&judge.variants[index], &mut self.lanes[index], &mut self.columns[index]);
        let is_function = member.program().is_some_and(|program| program.is_function);
        let within_reach = |input: &usize| track.reaches(batch.sizes[*input]);
        let mut wanted: Vec<_> = batch.admitting(index, limit).filter(within_reach).collect();
        let stdins = |wanted: &[usize]| {
            wanted.iter().map(|input| batch.stdin(*input, is_function)).collect::<Vec<_>>()
        };
        let (mut texts, mut next) = (stdins(&wanted), 0);
        while next < wanted.len() {
            let shared = judge.engine.machine.read();
            let gave_trouble = lane.run(&texts[next..], *cutoff, |printed| {
                let push = |bytes: &mut Vec<u8>| match is_function {
                    true => bytes.extend_from_slice(&unframe(printed, |_| ())),
                    false => bytes.extend_from_slice(printed),
                };
                column.slots[wanted[next]] = Slot::Lane(column.outputs.push_with(push));
                next += 1;
            })?;
            drop(shared);
            let Some(&input) = wanted.get(next) else { break };
            if (cutoff.is_void)() || (!gave_trouble && cutoff.is_reached()) {
                return Ok(None);
            }
            let run = judge.fresh().execute(member, &batch.subject(judge, input))?;
            let failure = run.failure;
            column.slots[input] = Slot::Fresh(Box::new(run));
            next += 1;
            match failure {
                None if gave_trouble => lane.note_false_alarm(),
                Some(Verdict::Tle | Verdict::Mle) if member.role() == Role::BruteForce => {
                    if track.gave_up_at.fetch_min(batch.sizes[input], Relaxed) == u64::MAX {
                        let name = &member.variant.name;
                        judge.engine.observer.notice(&format!("{name} ran out of time or memory, and skips inputs as large; `small` in problem.toml saves that wait"));
                    }
                    wanted = wanted.split_off(next).into_iter().filter(within_reach).collect();
                    (texts, next) = (stdins(&wanted), 0);
                }
                Some(_) if halt_at_failure => {
                    *cutoff = cutoff.without_deadline();
                    return Ok(Some(input + 1));
                }
                _ => {}
            }
        }
        Ok(Some(limit))
    }

    /// Repeats some of the lane's runs in fresh processes.
    fn audit(&mut self, batch: &Batch, member: usize, spent: Duration) -> Result<()> {
        let slots = &self.columns[member].slots;
        let is_from_lane = |slot: &Slot| matches!(slot, Slot::Lane(_));
        self.auditors[member]
            .begin(slots.iter().rposition(is_from_lane).map_or(0, |last| last + 1), spent);
        while let Some(aim) = self.auditors[member].pick() {
            let input = aim + slots[aim..].iter().position(is_from_lane).unwrap_or(0);
            let start = Instant::now();
            self.fresh(&batch.subject(self.judge, input), member, input)?;
            self.auditors[member].charge(start.elapsed());
        }
        Ok(())
    }

    /// The run of `member` on `subject`, which is `input` of the batch, from a fresh process.
    /// Fails with [`LaneBetrayed`] if its lane printed something else.
    pub fn fresh(
        &self,
        subject: &PreparedInput,
        member: usize,
        input: usize,
    ) -> Result<Option<Execution>> {
        let column = &self.columns[member];
        let Slot::Lane(index) = column.slots[input] else { return Ok(column.run(input)) };
        let variant = &self.judge.variants[member];
        let run = self.judge.fresh().execute(variant, subject)?;
        if run.failure.is_none() && *run.output.whole()? == *column.outputs.get(index) {
            return Ok(Some(run));
        }
        Err(LaneBetrayed::by(self.judge, &variant.variant.name, &self.lanes[member]))
    }
}
