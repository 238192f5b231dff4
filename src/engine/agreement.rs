//! Who is right: from the runs of all variants on one input to a verdict for each.

use std::cell::RefCell;
use std::collections::hash_map::{Entry, HashMap};

use anyhow::{Context, Result, bail};

use super::checker::Opinion;
use super::execution::Execution;
use crate::blob::Blob;
use crate::verdict::Verdict;
use crate::workspace::Role;

/// What the rules need to know of the problem.
pub struct Standard<'a> {
    pub answer: Option<&'a Blob>,
    /// Judges its second argument by its first.
    pub check: &'a dyn Fn(&Blob, &Blob) -> Result<Opinion>,
    /// Whether `check` is a checker, which can reject even a copy of the reference.
    pub is_checker: bool,
}

pub struct Ruling {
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

pub fn rule(roles: &[Role], runs: &[Option<Execution>], standard: &Standard) -> Result<Ruling> {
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
    let ruling = Ruling {
        verdicts,
        opinions,
        reference: None,
        groups: Vec::new(),
        is_dispute: false,
        suspects_answer: false,
    };
    let mut court = Court { roles, runs, standard, clean, ruling, known: RefCell::default() };
    if runs.iter().flatten().any(|run| run.interaction.is_some()) {
        court.hear_interactor()?;
    } else if standard.answer.is_some() {
        court.judge_by(None)?;
        court.consider_answer();
    } else {
        court.find_reference()?;
    }
    Ok(court.ruling)
}

struct Court<'a> {
    roles: &'a [Role],
    runs: &'a [Option<Execution>],
    standard: &'a Standard<'a>,
    clean: Vec<usize>,
    ruling: Ruling,
    /// Opinions so far, by the first runs with the two outputs.
    known: RefCell<HashMap<(Option<usize>, usize), Opinion>>,
}

impl<'a> Court<'a> {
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
        let reference = by.map(|by| self.output(by)).or(self.standard.answer);
        let check = || (self.standard.check)(reference.context("no reference")?, self.output(run));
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
                || (!self.standard.is_checker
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
        if self.standard.is_checker {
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
        let is_checker = self.standard.is_checker;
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
    fn ruled(runs: &str, answer: Option<&str>) -> String {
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
        let ruling = rule(
            &roles,
            &runs,
            &Standard { answer: answer.as_ref(), check: &check, is_checker: false },
        )
        .unwrap();
        let mut words: Vec<_> = ruling.verdicts.iter().map(Verdict::to_string).collect();
        words.extend(ruling.is_dispute.then(|| "dispute".to_owned()));
        words.extend(ruling.suspects_answer.then(|| "suspect".to_owned()));
        words.join(" ")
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
