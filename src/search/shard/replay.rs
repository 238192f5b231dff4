//! Goes through the inputs of all shards in order, and rules on each again from its marks, as a
//! single run would have. Nothing is run.
//!
//! A shard has run at least the variants that a single run would have, as its own findings come no
//! earlier than the first. Where it turns out to lack something after all, the merge is refused.

use anyhow::{Context, Result, bail, ensure};

use super::format::{ShardRecord, StoredDiscovery, blame_of};
use crate::blob::Blob;
use crate::judge::{Blame, Criteria, Execution, Opinion, Ruling, rule};
use crate::search::inputs::{InputSource, Supply};
use crate::search::ledger::Booked;
use crate::search::marks::Mark;
use crate::search::position::Position;
use crate::search::roster::{Roster, former_voters};
use crate::search::tally::{Discovery, Tally};

const UNEQUAL: &str = "the shards do not tell what a single run would find, as a variant that failed in one \
    took part in a vote in another; run the search without --shard, or without the failing variant";

pub struct Replay<'a> {
    records: &'a [ShardRecord],
    names: &'a [String],
    booked: Booked,
    /// For each shard and pattern, the inputs that have not been counted yet.
    uncounted: Vec<Vec<u64>>,
    /// The ruling on each shard's patterns, for the variants that are in now.
    rulings: Vec<Vec<Option<Ruling>>>,
    /// The last position that was gone through.
    last: Option<Position>,
}

impl<'a> Replay<'a> {
    pub fn new(records: &'a [ShardRecord], names: &'a [String], roster: Roster) -> Self {
        let counts =
            |it: &ShardRecord| it.log.patterns.iter().map(|pattern| pattern.count).collect();
        let booked = Booked::new(Tally::new(names.len(), false), roster);
        Self {
            records,
            names,
            booked,
            uncounted: records.iter().map(counts).collect(),
            rulings: Vec::new(),
            last: None,
        }
    }

    /// What a single run would have booked, and whether it would have ended at a finding.
    pub fn run(mut self, source: &dyn InputSource) -> Result<(Booked, bool)> {
        let discoveries = self
            .records
            .iter()
            .enumerate()
            .flat_map(|(shard, it)| it.discoveries.iter().map(move |it| (shard, it)));
        let mut discoveries: Vec<_> = discoveries.collect();
        discoveries.sort_by_key(|(_, discovery)| discovery.at);
        self.forget_rulings();
        for here in discoveries.chunk_by(|a, b| a.1.at == b.1.at) {
            let (shard, at) = (here[0].0, here[0].1.at);
            let mut here: Vec<_> = here.iter().map(|(_, discovery)| *discovery).collect();
            here.retain(|it| !self.booked.roster.found.contains(&blame_of(it.blame)));
            // With --all nobody drops out, so the order does not matter to the counts.
            if !here.is_empty() && !self.booked.roster.counts_all {
                let blames = self.walk(source, at)?;
                // The first format has no marks, and a shard keeps findings from past its end.
                if self.records[shard].format > 1 && self.has_run(shard, at) {
                    here.retain(|it| blames.contains(&blame_of(it.blame)));
                    ensure!(
                        blames.len() == here.len() && here.iter().all(|it| self.shrinks_alike(it)),
                        UNEQUAL
                    );
                }
            }
            here.into_iter().for_each(|discovery| self.take(discovery));
            if self.booked.roster.is_over() {
                self.booked.reached = at.next();
                return Ok((self.booked, true));
            }
        }
        self.count_the_rest()?;
        Ok((self.booked, false))
    }

    fn has_run(&self, shard: usize, position: Position) -> bool {
        self.records[shard].is_finished || position < self.records[shard].reached
    }

    /// A dispute that was shrunk into someone's failure was steered by who was still in.
    fn shrinks_alike(&self, discovery: &StoredDiscovery) -> bool {
        let is_open = |blame| self.booked.roster.is_open(blame_of(blame));
        let is_as_seen = discovery.findings.iter().all(|it| it.blame == discovery.blame);
        is_as_seen || discovery.findings.iter().all(|it| is_open(it.blame))
    }

    fn take(&mut self, stored: &StoredDiscovery) {
        let findings: Vec<_> = stored.findings.iter().map(|it| it.finding(self.names)).collect();
        self.booked.roster.found.extend(findings.iter().map(|finding| finding.blame));
        let (at, blame) = (stored.at, blame_of(stored.blame));
        self.booked.tally.discoveries.push(Discovery { at, blame, findings, tentative: None });
        self.forget_rulings();
    }

    fn forget_rulings(&mut self) {
        self.rulings = self.uncounted.iter().map(|it| it.iter().map(|_| None).collect()).collect();
    }

    /// Counts the inputs after the last walk up to `end`, and returns who is blamed there.
    fn walk(&mut self, source: &dyn InputSource, end: Position) -> Result<Vec<Blame>> {
        let from = self.last.map_or(Position::default(), Position::next);
        let (mut size, mut blames, active) =
            (Some(from.size), Vec::new(), self.booked.roster.active());
        while let Some(Supply::Series(series)) =
            size.filter(|it| *it <= end.size).map(|it| source.series_from(it)).transpose()?
        {
            let first = if series.size == from.size { from.rank } else { 0 };
            let last = if series.size == end.size {
                end.next().rank.min(series.count)
            } else {
                series.count
            };
            let block = self.records[0].shard.block(series.count, source.is_smallest_first());
            let ranks = if series.size > end.size { 0..0 } else { first..last.max(first) };
            (series.make)(ranks, &mut |rank, _| {
                let position = Position { size: series.size, rank };
                let shard = self.records[0].shard.owner(position, block);
                if self.has_run(shard, position) {
                    let pattern = self.records[shard].log.pattern_at(position).context(
                        "the shards do not list their inputs as far as the findings; run the search without --shard",
                    )?;
                    blames = self.count(shard, pattern, position, 1, &active)?;
                    ensure!(position == end || blames.is_empty(), UNEQUAL);
                }
                Ok(())
            })?;
            size = series.size.checked_add(1);
        }
        self.last = Some(end);
        Ok(blames)
    }

    fn count_the_rest(&mut self) -> Result<()> {
        let active = self.booked.roster.active();
        for (shard, record) in self.records.iter().enumerate() {
            for pattern in 0..record.log.patterns.len() {
                let (first, count) =
                    (record.log.first_after(self.last, pattern), self.uncounted[shard][pattern]);
                let is_fine =
                    count == 0 || self.count(shard, pattern, first, count, &active)?.is_empty();
                ensure!(is_fine || self.booked.roster.counts_all, UNEQUAL);
            }
        }
        let reached = self.records.iter().map(|record| (record.is_finished, record.reached));
        self.booked.reached = match reached.clone().min() {
            Some((false, least)) => least,
            _ => reached.map(|(_, reached)| reached).max().unwrap_or_default(),
        };
        Ok(())
    }

    /// Counts inputs of one pattern, from `position` on, and returns whom they blame.
    fn count(
        &mut self,
        shard: usize,
        pattern: usize,
        position: Position,
        count: u64,
        active: &[bool],
    ) -> Result<Vec<Blame>> {
        let marks = &self.records[shard].log.patterns[pattern].marks;
        let (uncounted, Booked { tally, roster, .. }) =
            (&mut self.uncounted[shard][pattern], &mut self.booked);
        *uncounted = uncounted.saturating_sub(count);
        if let [] | [Mark::Refused, ..] = marks[..] {
            tally.refused += if marks.is_empty() { 0 } else { count };
            return Ok(Vec::new());
        }
        let ruling = match &mut self.rulings[shard][pattern] {
            Some(ruling) => ruling,
            unknown => unknown.insert(rule_on(marks, roster, active)?),
        };
        let blames: Vec<_> = ruling.blames().filter(|blame| roster.is_open(*blame)).collect();
        tally.count(position, count, ruling.is_checked(), |it| {
            active[it] && ruling.has_compared(it)
        });
        tally.count_failures(position, count, blames.iter().copied());
        Ok(blames)
    }
}

/// The ruling that a single run would give, through the judge's own rules.
fn rule_on(marks: &[Mark], roster: &Roster, active: &[bool]) -> Result<Ruling> {
    let run_of = |variant: usize| {
        let blank = Execution::default();
        Ok(match marks[variant] {
            _ if !roster.entrants[variant].is_runnable => None,
            Mark::Gone => bail!(UNEQUAL),
            Mark::Outside | Mark::Refused => None,
            Mark::Output(group) => {
                Some(Execution { output: group.to_le_bytes()[..].into(), ..blank })
            }
            Mark::Accepted => {
                Some(Execution { interaction: Some((Opinion::Accepted, String::new())), ..blank })
            }
            Mark::Failed(verdict) => {
                let interaction = roster.is_interactive.then(|| (Opinion::Accepted, String::new()));
                Some(Execution { failure: Some(verdict), interaction, ..blank })
            }
        })
    };
    let check = |a: &Blob, b: &Blob| {
        Ok(if a.same_bytes(b)? { Opinion::Accepted } else { Opinion::Rejected(String::new()) })
    };
    let (roles, criteria) =
        (roster.roles(), Criteria { answer: None, check: &check, is_checker: false });
    let runs =
        (0..marks.len()).map(|variant| if active[variant] { run_of(variant) } else { Ok(None) });
    let mut runs = runs.collect::<Result<Vec<_>>>()?;
    let ruling = rule(&roles, &runs, &criteria)?;
    if ruling.blames().next().is_none() || roster.is_interactive {
        return Ok(ruling);
    }
    for variant in former_voters(&roles, &runs, active) {
        runs[variant] = run_of(variant)?;
    }
    rule(&roles, &runs, &criteria)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::search::finding::Finding;
    use crate::search::marks::MarkLog;
    use crate::search::position::Shard;
    use crate::search::shard::format::StoredFinding;
    use crate::search::shard::merge::Ranks;
    use crate::search::tests::roster;
    use crate::verdict::Verdict;

    /// A variant, and the rank at which it failed.
    type Blamed = (usize, u64);

    /// Two shards of `inputs`. Each is a letter for each variant: a digit for an output, `W` for a
    /// wrong answer, `-` outside `small` and `x` dropped out; then the places of those blamed.
    fn replayed(inputs: &[&str]) -> Result<(Vec<u64>, Vec<Blamed>)> {
        let mark = |letter: char| match letter {
            'W' => Mark::Failed(Verdict::Wa),
            '-' => Mark::Outside,
            'x' => Mark::Gone,
            digit => Mark::Output(digit as usize),
        };
        let record = |index: usize| {
            let (shard, mut log, mut discoveries) =
                (Shard { index: index as u64 + 1, count: 2 }, MarkLog::default(), Vec::new());
            for (rank, input) in (0..).zip(inputs) {
                let (at, (letters, blamed)) =
                    (Position { size: 0, rank }, input.split_once(' ').unwrap_or((input, "")));
                if shard.owner(at, 1) == index {
                    log.add(at, &Vec::from_iter(letters.chars().map(mark)));
                    for variant in blamed.bytes().map(|digit| usize::from(digit - b'0')) {
                        let finding =
                            Finding::new(Blame::Variant(variant), None, Verdict::Wa, Vec::new());
                        discoveries.push(StoredDiscovery {
                            at,
                            blame: Some(variant),
                            findings: vec![StoredFinding::of(&finding)],
                        });
                    }
                }
            }
            let record = json!({
                "index": shard.index, "count": 2, "format": 2, "search": "", "counts_all": false, "interactive": false,
                "reached": Position::default(), "is_finished": true, "log": log, "discoveries": discoveries,
                "stateful": [], "given_up": [], "outputs": "varied",
            });
            serde_json::from_value(record).unwrap()
        };
        let (records, names) = ([record(0), record(1)], vec![String::new(); 4]);
        let (booked, _) =
            Replay::new(&records, &names, roster(3)).run(&Ranks(inputs.len() as u64))?;
        let found =
            booked.tally.discoveries.iter().map(|it| (it.blame.variant().unwrap(), it.at.rank));
        Ok((booked.tally.variants.iter().map(|it| it.compared).collect(), found.collect()))
    }

    #[test]
    fn a_variant_counts_up_to_its_first_failure_in_any_shard() {
        let merged = replayed(&["0000", "0W00 1", "0x00", "0000", "0x00", "0W00 1"]).unwrap();
        assert_eq!(merged, (vec![6, 2, 6, 6], vec![(1, 1)]));
    }

    #[test]
    fn variants_that_another_shard_has_caught_outvote_nobody() {
        let merged = replayed(&["0WW0 12", "-001 3"]).unwrap();
        assert_eq!(merged, (vec![1, 1, 1, 1], vec![(1, 0), (2, 0)]));
    }

    #[test]
    fn a_shard_that_left_out_a_variant_which_a_single_run_needs_is_refused() {
        assert!(replayed(&["0000", "0x00"]).unwrap_err().to_string().contains("without --shard"));
        assert!(replayed(&["0000", "0W00"]).is_err(), "a failure with no finding");
    }
}
