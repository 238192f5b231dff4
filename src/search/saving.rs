//! Saves each counterexample as a case as soon as it is confirmed, and replaces it as it shrinks,
//! so that a search that is killed has lost nothing.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::finding::Finding;
use crate::judge::{Blame, Judge, lock};
use crate::workspace::{CaseName, Role, Saved};

/// Saving reads all stored inputs, so a shrinking one is saved again only after this long, and
/// after many times as long as the last save took.
const INTERVAL: Duration = Duration::from_millis(250);
const COST_FACTOR: u32 = 20;

pub struct FoundCases<'a> {
    /// `None` if nothing is to be saved.
    judge: Option<&'a Judge<'a>>,
    state: Mutex<(Vec<Draft>, Instant)>,
}

/// A case that this search has written, and may yet take back.
struct Draft {
    blame: Blame,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
    files: Vec<PathBuf>,
}

impl<'a> FoundCases<'a> {
    pub fn new(judge: &'a Judge<'a>, saves: bool) -> Self {
        Self { judge: saves.then_some(judge), state: Mutex::new((Vec::new(), Instant::now())) }
    }

    /// Saves `finding` beside any others.
    pub fn keep(&self, finding: &Finding) {
        self.save(finding, &finding.input, sure_answer(finding));
    }

    /// Saves `smaller` in place of what was saved for `original`, unless that was just now.
    pub fn replace(&self, original: &Finding, smaller: &Finding) {
        if Instant::now() > lock(&self.state).1
            && self.save(smaller, &smaller.input, sure_answer(smaller)).is_some()
        {
            let blames = [original.blame, smaller.blame];
            self.take_back(|draft| blames.contains(&draft.blame) && draft.input != smaller.input);
        }
    }

    /// Leaves exactly the cases of `findings`, and tells each its case's name.
    pub fn settle(&self, findings: &mut [Finding]) {
        let Some(judge) = self.judge else { return };
        let has_brute = judge.problem.variants.iter().any(|it| it.role == Role::BruteForce);
        let failed: Vec<_> = findings.iter().filter_map(|it| it.variant.clone()).collect();
        // A majority is the reference only where there is no better one, and nothing speaks against it.
        let answer_of = |it: &Finding| {
            let is_doubted = it.voters.iter().any(|voter| has_brute || failed.contains(voter));
            it.expected.clone().filter(|_| !is_doubted)
        };
        self.take_back(|draft| {
            findings.iter().any(|it| it.input == draft.input && answer_of(it) != draft.answer)
        });
        let mut kept = Vec::new();
        for finding in findings {
            for earlier in &finding.earlier_calls {
                self.save(finding, earlier.as_bytes(), None);
                kept.push(earlier.as_bytes().to_vec());
            }
            finding.saved_as = self.save(finding, &finding.input, answer_of(finding).as_deref());
            kept.push(finding.input.clone());
        }
        self.take_back(|draft| !kept.contains(&draft.input));
    }

    /// The name of the case that has `input` now. A finding that cannot be saved is still reported.
    fn save(&self, finding: &Finding, input: &[u8], answer: Option<&[u8]>) -> Option<String> {
        let is_expected = |judge: &Judge| {
            finding.blame.variant().is_some_and(|it| judge.variants[it].role() == Role::KnownBad)
        };
        let judge = self.judge.filter(|judge| !is_expected(judge))?;
        let (mut state, start) = (lock(&self.state), Instant::now());
        let saved = judge.problem.save_case(CaseName::Found, input, answer);
        state.1 = Instant::now() + INTERVAL.max(start.elapsed() * COST_FACTOR);
        match saved {
            Ok(Saved::Duplicate { name }) => Some(name),
            Ok(Saved::New { name, input: input_path, answer: answer_path }) => {
                let (input, answer) = (input.to_vec(), answer.map(Vec::from));
                let files = [input_path].into_iter().chain(answer_path).collect();
                state.0.push(Draft { blame: finding.blame, input, answer, files });
                Some(name)
            }
            Err(error) => {
                judge.engine.observer.notice(&format!("a counterexample was not saved: {error:#}"));
                None
            }
        }
    }

    fn take_back(&self, is_outdated: impl Fn(&Draft) -> bool) {
        for draft in lock(&self.state).0.extract_if(.., |draft| is_outdated(draft)) {
            // A case that cannot be removed is still a true one.
            draft.files.iter().for_each(|file| drop(std::fs::remove_file(file)));
        }
    }
}

/// Whether a majority can be trusted is known only at the end.
fn sure_answer(finding: &Finding) -> Option<&[u8]> {
    finding.expected.as_deref().filter(|_| finding.voters.is_empty())
}
