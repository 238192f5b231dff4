//! Who is right: from the runs of all variants on one input to a verdict for each, to whether
//! the input was checked, and to who is to blame.

use std::cell::RefCell;
use std::collections::hash_map::{Entry, HashMap};

use anyhow::{Context, Result, bail};

use super::execution::{Execution, Opinion};
use crate::blob::Blob;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// What the rules need to know of the problem.
pub struct Criteria<'a> {
    pub answer: Option<&'a Blob>,
    /// Judges its second argument by its first.
    pub check: &'a dyn Fn(&Blob, &Blob) -> Result<Opinion>,
    /// Whether `check` is a checker, which can reject even a copy of the reference.
    pub is_checker: bool,
}

pub struct Ruling {
    roles: Vec<Role>,
    /// Whether an answer file or an interactor judged, so that no variant had to be trusted.
    has_authority: bool,
    /// One for each run; `SKIP` where there was none.
    pub verdicts: Vec<Verdict>,
    pub opinions: Vec<Option<Opinion>>,
    /// The run whose output stood in for an answer file.
    pub reference: Option<usize>,
    /// The runs that ended cleanly, by equal output.
    pub groups: Vec<Vec<usize>>,
    /// Trusted variants differ, and nothing says which is right.
    pub is_dispute: bool,
    /// Every trusted variant says the same, and the answer file does not.
    pub suspects_answer: bool,
}

/// Whose failure a ruling shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blame {
    /// By its place among the judge's variants.
    Variant(usize),
    /// Trusted variants differ, or a brute force fails, and nothing says who is right.
    Dispute,
}

impl Blame {
    pub fn variant(self) -> Option<usize> {
        match self {
            Self::Variant(index) => Some(index),
            Self::Dispute => None,
        }
    }
}

impl Ruling {
    /// Whether anything was learnt of the trusted variants, or of those that they judge.
    pub fn is_checked(&self) -> bool {
        let mut trusted = (0..self.roles.len()).filter(|it| self.roles[*it] != Role::KnownBad);
        let is_unjudged =
            |it| self.verdicts[it] == Verdict::Unchecked && self.reference != Some(it);
        self.is_dispute
            || trusted.clone().any(|it| self.verdicts[it].is_failure())
            || (self.verdicts.iter().any(|it| it.is_decided()) && !trusted.any(is_unjudged))
    }

    /// Whether the run of `variant` was judged, or another was judged by it.
    pub fn has_compared(&self, variant: usize) -> bool {
        self.verdicts[variant] != Verdict::Skip && self.is_checked()
    }

    /// A brute force is blamed only by an answer file or an interactor. Otherwise its failure is
    /// a dispute.
    pub fn blames(&self) -> impl Iterator<Item = Blame> {
        let is_blamed = |it: &usize| {
            self.verdicts[*it].is_failure()
                && (self.has_authority || self.roles[*it] != Role::BruteForce)
        };
        let variants = (0..self.roles.len()).filter(is_blamed).map(Blame::Variant);
        variants.chain(self.is_dispute.then_some(Blame::Dispute))
    }

    /// Whether the reference is only a majority, which other inputs may yet discredit.
    pub fn is_by_vote(&self) -> bool {
        self.reference.is_some_and(|it| self.roles[it] != Role::BruteForce)
    }
}

/// [`Ruling::is_checked`] where variants of these roles all printed the same, without the cost of
/// a ruling.
pub fn can_compare(roles: impl Iterator<Item = Role>) -> bool {
    let (mut has_brute, mut solutions, mut all) = (false, 0, 0);
    for role in roles {
        has_brute |= role == Role::BruteForce;
        solutions += u32::from(role == Role::Solution);
        all += 1;
    }
    (has_brute && all >= 2) || solutions >= 2
}

pub fn rule(roles: &[Role], runs: &[Option<Execution>], criteria: &Criteria) -> Result<Ruling> {
    let unjudged =
        |(role, run): (&Role, &Option<Execution>)| match run.as_ref().map(|run| run.failure) {
            None => Verdict::Skip,
            Some(Some(Verdict::Tle | Verdict::Mle)) if *role == Role::BruteForce => Verdict::Skip,
            Some(failure) => failure.unwrap_or(Verdict::Unchecked),
        };
    let verdicts: Vec<_> = roles.iter().zip(runs).map(unjudged).collect();
    let clean: Vec<_> =
        (0..runs.len()).filter(|index| verdicts[*index] == Verdict::Unchecked).collect();
    let opinions = vec![None; runs.len()];
    let is_interactive = runs.iter().flatten().any(|run| run.interaction.is_some());
    let ruling = Ruling {
        roles: roles.to_vec(),
        has_authority: is_interactive || criteria.answer.is_some(),
        verdicts,
        opinions,
        reference: None,
        groups: Vec::new(),
        is_dispute: false,
        suspects_answer: false,
    };
    let mut draft = DraftRuling { roles, runs, criteria, clean, ruling, known: RefCell::default() };
    if is_interactive {
        draft.hear_interactor()?;
    } else if criteria.answer.is_some() {
        draft.judge_by(None)?;
        draft.consider_answer();
    } else {
        draft.find_reference()?;
    }
    Ok(draft.ruling)
}

struct DraftRuling<'a> {
    roles: &'a [Role],
    runs: &'a [Option<Execution>],
    criteria: &'a Criteria<'a>,
    clean: Vec<usize>,
    ruling: Ruling,
    /// Opinions so far, by the first runs with the two outputs.
    known: RefCell<HashMap<(Option<usize>, usize), Opinion>>,
}

impl<'a> DraftRuling<'a> {
    fn output(&self, index: usize) -> &'a Blob {
        &self.runs[index].as_ref().expect("a clean run exists").output
    }

    fn clean_where(&self, wanted: impl Fn(Role) -> bool) -> Vec<usize> {
        self.clean.iter().copied().filter(|index| wanted(self.roles[*index])).collect()
    }

    /// The clean runs of `role` that are not yet known to be wrong.
    fn candidates(&self, role: Role) -> Vec<usize> {
        let mut runs = self.clean_where(|own| own == role);
        runs.retain(|index| self.ruling.opinions[*index].is_none());
        runs
    }

    fn record(&mut self, index: usize, opinion: Opinion) -> Result<()> {
        self.ruling.verdicts[index] = match &opinion {
            Opinion::Accepted => Verdict::Ac,
            Opinion::Differs(_) | Opinion::Rejected(_) => Verdict::Wa,
            Opinion::Broken(message) => bail!("{message}"),
        };
        self.ruling.opinions[index] = Some(opinion);
        Ok(())
    }

    fn hear_interactor(&mut self) -> Result<()> {
        for index in self.clean.clone() {
            if let Some((opinion, _)) =
                self.runs[index].as_ref().and_then(|run| run.interaction.clone())
            {
                self.record(index, opinion)?;
            }
        }
        Ok(())
    }

    /// What is thought of the output of `run`, given that of `by` or else the answer file.
    fn opinion(&self, by: Option<usize>, run: usize) -> Result<Opinion> {
        let reference = by.map(|by| self.output(by)).or(self.criteria.answer);
        let check = || (self.criteria.check)(reference.context("no reference")?, self.output(run));
        let first_twin = |index| {
            let is_twin =
                |other: &usize| self.output(*other).same_bytes(self.output(index)).unwrap_or(false);
            self.clean.iter().copied().take_while(|it| *it < index).find(is_twin).unwrap_or(index)
        };
        Ok(match self.known.borrow_mut().entry((by.map(first_twin), first_twin(run))) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(check()?).clone(),
        })
    }

    /// Judges the clean runs by the output of `by`, or else by the answer file, and groups them.
    fn judge_by(&mut self, by: Option<usize>) -> Result<()> {
        for index in self.clean.clone() {
            if Some(index) != by && self.ruling.opinions[index].is_none() {
                self.record(index, self.opinion(by, index)?)?;
            }
        }
        let (wrong, right): (Vec<_>, Vec<_>) =
            self.clean.iter().partition(|index| self.ruling.verdicts[**index] == Verdict::Wa);
        // A checker is promised a right answer, so wrong outputs are grouped by their bytes.
        let same = |a, b| -> Result<bool> {
            Ok(self.output(a).same_bytes(self.output(b))?
                || (!self.criteria.is_checker
                    && matches!(self.opinion(Some(a), b)?, Opinion::Accepted)))
        };
        let mut groups = group(&wrong, same)?;
        groups.splice(0..0, (!right.is_empty()).then_some(right));
        self.ruling.groups = groups;
        Ok(())
    }

    /// An output that the checker rejects even as its own answer is wrong whatever the others
    /// say, and must not become the reference.
    fn reject_invalid_outputs(&mut self) -> Result<()> {
        let brutes = self.clean_where(|role| role == Role::BruteForce);
        for index in if brutes.is_empty() { self.clean.clone() } else { brutes } {
            if let opinion @ Opinion::Rejected(_) = self.opinion(Some(index), index)? {
                self.record(index, opinion)?;
            }
        }
        Ok(())
    }

    fn consider_answer(&mut self) {
        let trusted = self.clean_where(|role| role != Role::KnownBad);
        let all_agree = self
            .ruling
            .groups
            .iter()
            .any(|group| trusted.iter().all(|index| group.contains(index)));
        self.ruling.suspects_answer =
            trusted.len() >= 2 && all_agree && self.ruling.verdicts[trusted[0]] == Verdict::Wa;
    }

    fn find_reference(&mut self) -> Result<()> {
        if self.criteria.is_checker {
            self.reject_invalid_outputs()?;
        }
        let brutes = self.candidates(Role::BruteForce);
        let brute_failed = self
            .roles
            .iter()
            .zip(&self.ruling.verdicts)
            .any(|(role, verdict)| *role == Role::BruteForce && verdict.is_failure());
        let voters =
            if brutes.is_empty() { self.candidates(Role::Solution) } else { brutes.clone() };

        // Any of these outputs may be wrong, which is a fair reason for a checker to fail. It is
        // broken only if it fails on every pair, and on each output against itself.
        let (mut failure, mut has_worked) = (None, false);
        let mut accepts = |a, b| -> Result<bool> {
            let opinion = self.opinion(Some(a), b)?;
            match &opinion {
                Opinion::Broken(message) => failure = Some(message.clone()),
                _ => has_worked = true,
            }
            Ok(matches!(opinion, Opinion::Accepted))
        };
        // A checker may accept whatever is at least as good as its answer, so both ways are asked.
        let is_checker = self.criteria.is_checker;
        let mut agree = |a, b| Ok(accepts(a, b)? && (!is_checker || accepts(b, a)?));
        let camps = group(&voters, &mut agree)?;
        let winner = match &camps[..] {
            _ if brute_failed => None,
            [all] if !brutes.is_empty() => Some(all),
            _ if !brutes.is_empty() => None,
            _ => camps.iter().find(|camp| camp.len() >= 2 && camp.len() * 2 > voters.len()),
        };
        let Some(winner) = winner else {
            let same = |a, b| Ok(self.output(a).same_bytes(self.output(b))? || agree(a, b)?);
            let groups = group(&self.clean, same)?;
            if is_checker {
                voters.iter().try_for_each(|index| agree(*index, *index).map(drop))?;
            }
            if let Some(message) = failure.filter(|_| !has_worked) {
                bail!(message);
            }
            (self.ruling.groups, self.ruling.is_dispute) =
                (groups, brute_failed || camps.len() > 1);
            return Ok(());
        };
        let reference = winner[0];
        self.judge_by(Some(reference))?;
        self.ruling.reference = Some(reference);
        if winner.len() > 1 {
            self.ruling.verdicts[reference] = Verdict::Ac;
        }
        Ok(())
    }
}

fn group(
    members: &[usize],
    mut same: impl FnMut(usize, usize) -> Result<bool>,
) -> Result<Vec<Vec<usize>>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    'members: for &index in members {
        for group in &mut groups {
            if same(group[0], index)? {
                group.push(index);
                continue 'members;
            }
        }
        groups.push(vec![index]);
    }
    Ok(groups)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::Comparison;

    /// Each word is a role (`b`, `s`, `k`) and an output, or `!` for a crash, or `~` for a time-out.
    fn ruling(runs: &str, answer: Option<&str>) -> Ruling {
        let role = |word: &str| {
            [Role::BruteForce, Role::Solution, Role::KnownBad]["bsk".find(&word[..1]).unwrap()]
        };
        let run = |word: &str| {
            let failure = [("!", Verdict::Re), ("~", Verdict::Tle)]
                .iter()
                .find(|it| word.ends_with(it.0))
                .map(|it| it.1);
            Some(Execution { failure, output: word.as_bytes()[1..].into(), ..Execution::default() })
        };
        let (roles, runs): (Vec<_>, Vec<_>) =
            runs.split(' ').map(|word| (role(word), run(word))).unzip();
        let check = |a: &Blob, b: &Blob| {
            Ok(Comparison::default().difference(a, b)?.map_or(Opinion::Accepted, Opinion::Differs))
        };
        let answer = answer.map(|answer| Blob::from(answer.as_bytes()));
        rule(&roles, &runs, &Criteria { answer: answer.as_ref(), check: &check, is_checker: false })
            .unwrap()
    }

    fn ruled(runs: &str, answer: Option<&str>) -> String {
        let ruling = ruling(runs, answer);
        let mut words: Vec<_> = ruling.verdicts.iter().map(Verdict::to_string).collect();
        words.extend(ruling.is_dispute.then(|| "dispute".to_owned()));
        words.extend(ruling.suspects_answer.then(|| "suspect".to_owned()));
        words.join(" ")
    }

    #[test]
    fn an_input_is_checked_only_where_something_was_learnt_of_the_trusted() {
        for runs in ["b1 s1", "b1 k!", "s! s1", "s1 s2", "b~ s1 s1"] {
            assert!(ruling(runs, None).is_checked(), "{runs}");
        }
        for runs in ["b1", "s1", "s1 k!", "s1 k1", "b~ s1"] {
            assert!(!ruling(runs, None).is_checked(), "{runs}");
        }
        assert!(!ruling("b~ s1 s1", None).has_compared(0));
    }

    #[test]
    fn the_shortcut_for_equal_outputs_says_what_a_ruling_says() {
        for code in 0..4_usize.pow(4) {
            let words =
                (0..4).filter_map(|at| ["b1", "s1", "k1"].get(code >> (2 * at) & 3).copied());
            let Some(runs) = words.map(str::to_owned).reduce(|all, it| all + " " + &it) else {
                continue;
            };
            let ruling = ruling(&runs, None);
            assert_eq!(can_compare(ruling.roles.iter().copied()), ruling.is_checked(), "{runs}");
        }
    }

    #[test]
    fn a_brute_force_outranks_any_majority() {
        assert_eq!(ruled("b1 s2 s2 s1", None), "UNCHECKED WA WA AC");
        assert_eq!(ruled("b1 b1 k2", None), "AC AC WA");
    }

    #[test]
    fn brute_forces_that_differ_or_crash_blame_nobody() {
        assert_eq!(ruled("b1 b2 s1", None), "UNCHECKED UNCHECKED UNCHECKED dispute");
        assert_eq!(ruled("b! s1 s1", None), "RE UNCHECKED UNCHECKED dispute");
    }

    #[test]
    fn a_majority_is_strict_trusted_and_at_least_two() {
        assert_eq!(ruled("b~ s1 s2 s2", None), "SKIP WA AC AC");
        assert_eq!(ruled("s1 s1 s2 s2", None), "UNCHECKED UNCHECKED UNCHECKED UNCHECKED dispute");
        assert_eq!(ruled("s1 k1 k1", None), "UNCHECKED UNCHECKED UNCHECKED");
        assert_eq!(ruled("s1 s!", None), "UNCHECKED RE");
    }

    #[test]
    fn an_answer_is_suspect_when_two_trusted_variants_contradict_it_alike() {
        assert_eq!(ruled("s1 s1 k2", Some("2")), "WA WA AC suspect");
        assert_eq!(ruled("s1 s3", Some("2")), "WA WA");
        assert_eq!(ruled("s1 k1", Some("2")), "WA WA");
    }
}
