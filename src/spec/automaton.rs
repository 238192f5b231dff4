//! A regular expression as a table, by which strings are checked, counted and built.

use std::collections::HashMap;

use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

use super::Interval;

const MAX_STATES: usize = 2000;
/// Transitions that the search for the lengths of matches may follow.
const MAX_WORK: usize = 50_000_000;

/// A deterministic automaton over one class of characters. It starts in state 0.
#[derive(Debug)]
pub struct Automaton {
    pub source: String,
    /// Characters that it treats alike, simplest first.
    pub groups: Vec<Vec<i64>>,
    group_of: [u8; 128],
    /// For each group, the state after each state.
    next: Vec<Vec<usize>>,
    /// For each number of characters, the states from which just so many can end a match.
    finishing: Vec<Vec<bool>>,
    /// Past its end, `finishing` repeats from here.
    cycle_start: usize,
}

fn too_complex<E>(_: E) -> String {
    format!("this pattern is over the limit of {MAX_STATES} states")
}

/// For each character the state after each state, and for each state whether a match ends there.
fn explore(source: &str, class: &[i64]) -> Result<(Vec<Vec<usize>>, Vec<bool>), String> {
    let ascii = syntax::Config::new().unicode(false).utf8(false);
    let parsed = syntax::parse_with(source, &ascii).map_err(|error| {
        let text = error.to_string();
        format!("this is no regular expression: {}", text.rsplit("error: ").next().unwrap_or(""))
    })?;
    let limited = thompson::Config::new().utf8(false).nfa_size_limit(Some(1 << 20));
    let nfa = thompson::Compiler::new().configure(limited).build_from_hir(&parsed);
    // A cleared cache would number the states anew.
    let config = DFA::config().match_kind(MatchKind::All).minimum_cache_clear_count(Some(0));
    let dfa = DFA::builder()
        .configure(config.cache_capacity(32 << 20))
        .build_from_nfa(nfa.map_err(too_complex)?)
        .map_err(too_complex)?;
    let cache = &mut dfa.create_cache();
    let anchored = start::Config::new().anchored(Anchored::Yes);
    let mut states = vec![dfa.start_state(cache, &anchored).map_err(too_complex)?];
    let mut numbers = HashMap::from([(states[0], 0)]);
    let (mut next, mut accepts) = (vec![Vec::new(); class.len()], Vec::new());
    while let Some(&state) = states.get(accepts.len()) {
        accepts.push(dfa.next_eoi_state(cache, state).map_err(too_complex)?.is_match());
        for (code, column) in class.iter().zip(&mut next) {
            let after = dfa.next_state(cache, state, *code as u8).map_err(too_complex)?;
            column.push(*numbers.entry(after).or_insert_with(|| {
                states.push(after);
                states.len() - 1
            }));
        }
        if states.len() > MAX_STATES {
            return Err(too_complex(()));
        }
    }
    Ok((next, accepts))
}

impl Automaton {
    /// Accepts the strings over `class` that match the whole of `source`.
    pub fn new(source: &str, class: &[i64]) -> Result<Self, String> {
        let (columns, accepts) = explore(source, class)?;
        let (mut groups, mut next) = (Vec::<Vec<i64>>::new(), Vec::new());
        let mut group_of = [0; 128];
        for (code, column) in class.iter().zip(columns) {
            let group = next.iter().position(|other| *other == column).unwrap_or(next.len());
            if group == next.len() {
                next.push(column);
                groups.push(Vec::new());
            }
            groups[group].push(*code);
            group_of[*code as usize] = group as u8;
        }
        let (mut finishing, mut seen, mut last) = (Vec::new(), HashMap::new(), accepts);
        while !seen.contains_key(&last) {
            if finishing.len() * last.len() * next.len() > MAX_WORK {
                return Err(too_complex(()));
            }
            let leads_on = |state: usize| next.iter().any(|column| last[column[state]]);
            let before = (0..last.len()).map(leads_on).collect();
            seen.insert(last.clone(), finishing.len());
            finishing.push(std::mem::replace(&mut last, before));
        }
        let (source, cycle_start) = (source.to_owned(), seen[&last]);
        Ok(Self { source, groups, group_of, next, finishing, cycle_start })
    }

    pub fn state_count(&self) -> usize {
        self.finishing[0].len()
    }

    /// The state after a character of the class.
    pub fn step(&self, state: usize, code: i64) -> usize {
        self.next[usize::from(self.group_of[code as usize % 128])][state]
    }

    /// Whether just `left` more characters can end a match.
    pub fn can_finish(&self, state: usize, left: usize) -> bool {
        let period = self.finishing.len() - self.cycle_start;
        let past = left.checked_sub(self.cycle_start);
        self.finishing[past.map_or(left, |past| self.cycle_start + past % period)][state]
    }

    /// The length among `lengths` that a match can have and that is nearest to `wanted`.
    pub fn nearest_length(&self, wanted: i128, lengths: Interval) -> Option<usize> {
        let lengths = lengths.meet(Interval { low: 0, high: i64::MAX.into() });
        let (wanted, reach) =
            (wanted.min(lengths.high).max(lengths.low), self.finishing.len() as i128);
        let near = (0..=reach).flat_map(|step| [wanted - step, wanted + step]);
        // Far beyond the longest match, none is near.
        let all = near.chain((0..reach).rev()).filter(|length| lengths.contains(*length));
        all.map(|length| length as usize).find(|length| self.can_finish(0, *length))
    }

    /// Makes a string match, if one of its length can. A character stays if a match can go on
    /// with it; else `choose` takes one from the groups with which one can.
    pub fn fit(&self, string: &mut [i64], mut choose: impl FnMut(&[&[i64]]) -> i64) -> Option<()> {
        self.can_finish(0, string.len()).then_some(())?;
        let (mut state, mut open) = (0, Vec::new());
        for (left, code) in (0..string.len()).rev().zip(string) {
            if !self.can_finish(self.step(state, *code), left) {
                let groups = self.groups.iter().map(Vec::as_slice);
                open.clear();
                open.extend(groups.filter(|it| self.can_finish(self.step(state, it[0]), left)));
                *code = choose(&open);
            }
            state = self.step(state, *code);
        }
        Some(())
    }
}
