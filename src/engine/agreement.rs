//! Who is right: from the runs of all variants on one input to a verdict for each.

use anyhow::{Result, bail};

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
    let mut court = Court { roles, runs, standard, clean, ruling };
    if runs.iter().flatten().any(|run| run.interaction.is_some()) {
        court.hear_interactor()?;
    } else if let Some(answer) = standard.answer {
        court.judge_by(answer, None)?;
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
}

impl<'a> Court<'a> {
    fn output(&self, index: usize) -> &'a Blob {
        &self.runs[index].as_ref().expect("a clean run exists").output
    }

    fn clean_where(&self, wanted: impl Fn(Role) -> bool) -> Vec<usize> {
        self.clean.iter().copied().filter(|index| wanted(self.roles[*index])).collect()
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

    /// Judges every clean run but the one that `reference` is from, and groups them.
    fn judge_by(&mut self, reference: &Blob, from: Option<usize>) -> Result<()> {
        let judged: Vec<_> =
            self.clean.iter().copied().filter(|index| Some(*index) != from).collect();
        for (place, &index) in judged.iter().enumerate() {
            let output = self.output(index);
            let twin = judged[..place]
                .iter()
                .find(|other| self.output(**other).same_bytes(output).unwrap_or(false));
            let known = twin.and_then(|twin| self.ruling.opinions[*twin].clone());
            self.record(
                index,
                known.map_or_else(|| (self.standard.check)(reference, output), Ok)?,
            )?;
        }
        let (wrong, right): (Vec<_>, Vec<_>) =
            self.clean.iter().partition(|index| self.ruling.verdicts[**index] == Verdict::Wa);
        // A checker is promised a right answer, so wrong outputs are grouped by their bytes.
        let same = |a: &Blob, b: &Blob| -> Result<bool> {
            Ok(a.same_bytes(b)?
                || (!self.standard.is_checker
                    && matches!((self.standard.check)(a, b)?, Opinion::Accepted)))
        };
        let mut groups = self.group(&wrong, same)?;
        groups.splice(0..0, (!right.is_empty()).then_some(right));
        self.ruling.groups = groups;
        Ok(())
    }

    fn group(
        &self,
        members: &[usize],
        mut same: impl FnMut(&Blob, &Blob) -> Result<bool>,
    ) -> Result<Vec<Vec<usize>>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        'members: for &index in members {
            for group in &mut groups {
                if same(self.output(group[0]), self.output(index))? {
                    group.push(index);
                    continue 'members;
                }
            }
            groups.push(vec![index]);
        }
        Ok(groups)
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
        let brutes = self.clean_where(|role| role == Role::BruteForce);
        let brute_crashed = self
            .roles
            .iter()
            .zip(&self.ruling.verdicts)
            .any(|(role, verdict)| *role == Role::BruteForce && verdict.is_failure());
        let voters = if brutes.is_empty() {
            self.clean_where(|role| role == Role::Solution)
        } else {
            brutes.clone()
        };

        // Any of these outputs may be wrong, which is a fair reason for a checker to fail. It is
        // broken only if it fails on every pair, and on each output against itself.
        let (mut failure, mut has_worked) = (None, false);
        let mut accepts = |a: &Blob, b: &Blob| -> Result<bool> {
            let opinion = (self.standard.check)(a, b)?;
            match &opinion {
                Opinion::Broken(message) => failure = Some(message.clone()),
                _ => has_worked = true,
            }
            Ok(matches!(opinion, Opinion::Accepted))
        };
        let camps = self.group(&voters, &mut accepts)?;
        let winner = match &camps[..] {
            _ if brute_crashed => None,
            [all] if !brutes.is_empty() => Some(all),
            _ if !brutes.is_empty() => None,
            _ => camps.iter().find(|camp| camp.len() >= 2 && camp.len() * 2 > voters.len()),
        };
        let Some(winner) = winner else {
            self.ruling.groups = self.group(&self.clean, &mut accepts)?;
            if self.standard.is_checker && camps.len() > 1 {
                voters.iter().try_for_each(|index| {
                    accepts(self.output(*index), self.output(*index)).map(drop)
                })?;
            }
            if let Some(message) = failure.filter(|_| !has_worked) {
                bail!(message);
            }
            self.ruling.is_dispute = brute_crashed || camps.len() > 1;
            return Ok(());
        };
        let reference = winner[0];
        self.judge_by(self.output(reference), Some(reference))?;
        self.ruling.reference = Some(reference);
        if winner.len() > 1 {
            self.ruling.verdicts[reference] = Verdict::Ac;
        }
        Ok(())
    }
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
