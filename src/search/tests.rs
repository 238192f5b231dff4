//! The ledger, the workers' loop and merging, on a source and variants that are only numbers.

use std::time::Duration;

use anyhow::{Result, bail};

use super::drive::{ChunkJudge, Drive};
use super::finding::Finding;
use super::inputs::{Candidate, InputSource, Supply};
use super::ledger::{Booked, Chunk, JudgedChunk, Ledger, Route, Ticket};
use super::pace::Pace;
use super::position::Position;
use super::result::End;
use super::review::Review;
use super::roster::{Entrant, Roster};
use super::shared_lanes::UnfaithfulLane;
use super::tally::{Discovery, Tally};
use crate::exec::Cancel;
use crate::judge::{Blame, Observer, Progress};
use crate::verdict::Verdict;
use crate::workspace::Role;

struct Counting(u64);

impl InputSource for Counting {
    fn series_from(&self, size: u64) -> Result<Supply<'_>> {
        Ok(Supply::numbered(size, self.0, |rank, visit| visit(rank, Candidate::Nothing)))
    }
}

struct Silent;

impl Observer for Silent {
    fn notice(&self, _: &str) {}
    fn progress(&self, _: Progress) {}
}

/// A brute force and `solutions` solutions.
pub fn roster(solutions: usize) -> Roster {
    let roles =
        [Role::BruteForce].into_iter().chain(std::iter::repeat_n(Role::Solution, solutions));
    let entrants = roles.map(|role| Entrant { role, is_selected: true, is_runnable: true });
    Roster { entrants: entrants.collect(), ..Roster::default() }
}

fn ledger(source: &Counting, solutions: usize) -> Ledger<'_> {
    Ledger::new(
        Route { source, from: Position::default(), count: None, shard: None },
        roster(solutions),
    )
}

/// Solution `k` is wrong on the positive multiples of `divisors[k]`.
struct Multiples<'a> {
    divisors: &'a [u64],
    broken_at: u64,
}

impl ChunkJudge for Multiples<'_> {
    fn judge(&mut self, chunk: &Chunk, _: &dyn Fn() -> bool) -> Result<JudgedChunk> {
        let active = chunk.roster.active();
        let mut tally = Tally::new(active.len(), false);
        for rank in chunk.stretches.iter().flat_map(|(_, ranks)| ranks.clone()) {
            if rank == self.broken_at {
                bail!("broken at {rank}");
            }
            if rank % 97 == 0 {
                std::thread::sleep(Duration::from_micros(rank % 700));
            }
            let at = Position { size: 0, rank };
            tally.count(at, 1, true, |variant| active[variant]);
            for (variant, divisor) in (1..).zip(self.divisors) {
                if active[variant] && rank > 0 && rank % divisor == 0 {
                    let finding =
                        Finding::new(Blame::Variant(variant), None, Verdict::Wa, Vec::new());
                    tally.discoveries.push(Discovery { at, ..Discovery::apart(finding) });
                }
            }
            if !tally.discoveries.is_empty() {
                return Ok(JudgedChunk { tally, halted_at: Some(at) });
            }
        }
        Ok(JudgedChunk { tally, halted_at: None })
    }

    fn take_spent(&mut self) -> (Vec<Duration>, Duration) {
        Default::default()
    }
}

fn judged(chunk: &Chunk, divisors: &[u64]) -> Result<JudgedChunk> {
    Multiples { divisors, broken_at: u64::MAX }.judge(chunk, &|| false)
}

fn deal<'a>(ledger: &mut Ledger<'a>, size: u64) -> (Ticket, Chunk<'a>) {
    ledger.hand_out(size).unwrap().unwrap()
}

fn step(ledger: &mut Ledger, size: u64, divisors: &[u64]) {
    let (ticket, chunk) = deal(ledger, size);
    ledger.book(ticket, judged(&chunk, divisors)).unwrap();
}

/// The inputs on which each variant was compared, and the ranks of the findings.
fn outcome(booked: &Booked) -> (Vec<u64>, Vec<u64>) {
    let tally = &booked.tally;
    (
        tally.variants.iter().map(|it| it.compared).collect(),
        tally.discoveries.iter().map(|it| it.at.rank).collect(),
    )
}

fn driven(
    threads: usize,
    divisors: &[u64],
    broken_at: u64,
) -> (Option<End>, Booked, Option<String>) {
    let (source, cancel) = (Counting(20_000), Cancel::new());
    let review = Review::new(&Silent, String::new(), threads, None);
    let drive = Drive::new(ledger(&source, divisors.len()), review, None);
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| drive.work(&mut Multiples { divisors, broken_at }, &cancel));
        }
    });
    let (ledger, _, error) = drive.finish();
    (ledger.end, ledger.close(), error.map(|error| error.to_string()))
}

#[test]
fn any_number_of_workers_gives_the_result_of_one() {
    for threads in [1, 2, 7] {
        let (end, booked, _) = driven(threads, &[4001, 13, 30_000], u64::MAX);
        assert_eq!(
            (end, outcome(&booked)),
            (Some(End::Finished), (vec![20_000, 4002, 14, 20_000], vec![13, 4001]))
        );
        let (end, booked, _) = driven(threads, &[4001, 13], u64::MAX);
        assert_eq!((end, booked.tally.checked), (Some(End::NothingToCompare), 4002));
    }
}

#[test]
fn an_error_counts_only_if_the_search_gets_that_far() {
    for threads in [1, 5] {
        assert_eq!(driven(threads, &[500], 501).2, None);
        assert_eq!(driven(threads, &[500], 499).2.as_deref(), Some("broken at 499"));
    }
}

#[test]
fn a_finding_voids_the_chunks_after_it() {
    let (source, divisors) = (Counting(30), [5, 100]);
    let mut ledger = ledger(&source, 2);
    let [first, second] = [(); 2].map(|()| deal(&mut ledger, 10));
    ledger.book(second.0, judged(&second.1, &divisors)).unwrap();
    assert_eq!(ledger.booked.tally.checked, 0, "it waits for the first");
    ledger.book(first.0, judged(&first.1, &divisors)).unwrap();
    let (ticket, chunk) = deal(&mut ledger, 100);
    assert_eq!(
        (chunk.stretches[0].1.clone(), chunk.roster.active()),
        (6..30, vec![true, false, true])
    );
    ledger.book(ticket, judged(&chunk, &divisors)).unwrap();
    assert_eq!(
        (ledger.end, outcome(&ledger.close())),
        (Some(End::Finished), (vec![30, 6, 30], vec![5]))
    );
}

#[test]
fn a_search_that_is_cut_short_keeps_what_was_found_further_on() {
    let source = Counting(30);
    let mut ledger = ledger(&source, 1);
    let [_unfinished, second] = [(); 2].map(|()| deal(&mut ledger, 10));
    ledger.book(second.0, judged(&second.1, &[15])).unwrap();
    assert_eq!(outcome(&ledger.close()), (vec![0, 0], vec![15]));
}

#[test]
fn a_variant_that_is_sent_to_rest_keeps_the_finding_of_a_chunk_in_hand() {
    let source = Counting(30);
    let mut ledger = ledger(&source, 2);
    let (ticket, chunk) = deal(&mut ledger, 10);
    ledger.rest(&[2]);
    ledger.book(ticket, judged(&chunk, &[100, 5])).unwrap();
    step(&mut ledger, 20, &[100, 5]);
    assert_eq!(outcome(&ledger.close()), (vec![20, 20, 0], vec![5]));
}

#[test]
fn an_unfaithful_lane_starts_the_search_again_and_loses_no_finding() {
    let source = Counting(30);
    let mut ledger = ledger(&source, 2);
    step(&mut ledger, 10, &[5, 100]);
    let (ticket, _) = deal(&mut ledger, 10);
    ledger.book(ticket, Err(UnfaithfulLane.into())).unwrap();
    step(&mut ledger, 100, &[100, 100]);
    assert_eq!(outcome(&ledger.close()), (vec![30, 30, 30], vec![5]));
}

#[test]
fn a_resting_variant_catches_up_once_the_others_have_finished() {
    let (source, divisors) = (Counting(100), [1000, 70]);
    let until = |last_step: u64| {
        let mut ledger = ledger(&source, 2);
        step(&mut ledger, 10, &divisors);
        ledger.rest(&[2]);
        step(&mut ledger, 1000, &divisors);
        assert_eq!((ledger.end, ledger.booked.reached.rank), (None, 10));
        step(&mut ledger, last_step, &divisors);
        ledger.close()
    };
    let cut_short = until(20);
    assert_eq!(outcome(&cut_short), (vec![100, 100, 30], vec![]));
    assert_eq!(cut_short.rests, [(2, Position { size: 0, rank: 30 })]);
    assert_eq!(outcome(&until(1000)).1, [70]);
}

#[test]
fn only_variants_that_hold_back_others_who_can_do_without_them_rest() {
    let resting = |millis: &[u64], shares: &[f64]| {
        let (mut pace, spent) =
            (Pace::default(), Vec::from_iter(millis.iter().map(|it| Duration::from_millis(*it))));
        pace.record(&spent, spent.iter().sum());
        shares.iter().map(|share| pace.look(*share, &roster(millis.len() - 1))).collect::<Vec<_>>()
    };
    assert_eq!(resting(&[1, 1, 30], &[0.1, 0.3, 0.5]), [vec![], vec![], vec![2]]);
    assert_eq!(resting(&[30, 1, 1], &[0.3, 0.5]), [vec![], vec![0]]);
    assert_eq!(
        resting(&[1, 1, 30, 500], &[0.3]),
        [vec![3]],
        "the slowest of three kinds goes first"
    );
    assert!(resting(&[30, 1], &[0.3, 0.5]).concat().is_empty(), "one alone compares nothing");
    assert!(resting(&[2, 1, 3], &[0.3, 0.5]).concat().is_empty());
}
