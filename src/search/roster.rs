//! Who is still in a search, and whether that is enough to go on.

use crate::judge::{Blame, Execution, Judge, can_compare};
use crate::verdict::Verdict;
use crate::workspace::Role;

#[derive(Debug, Clone, Default)]
pub struct Roster {
    pub entrants: Vec<Entrant>,
    pub is_interactive: bool,
    /// Whether a variant stays in after it fails.
    pub counts_all: bool,
    /// Those that have their finding.
    pub found: Vec<Blame>,
    /// Variants that are left out for now, though they have not failed.
    pub resting: Vec<usize>,
}

#[derive(Debug, Clone, Copy)]
pub struct Entrant {
    pub role: Role,
    /// Whether the command line asks about it.
    pub is_selected: bool,
    pub is_runnable: bool,
}

impl Roster {
    pub fn of(judge: &Judge, counts_all: bool) -> Self {
        let entrants = judge.variants.iter().map(|built| Entrant {
            role: built.role(),
            is_selected: built.variant.selected,
            is_runnable: built.program().is_some(),
        });
        let is_interactive = judge.problem.interactor.is_some();
        Self { entrants: entrants.collect(), is_interactive, counts_all, ..Self::default() }
    }

    pub fn roles(&self) -> Vec<Role> {
        self.entrants.iter().map(|entrant| entrant.role).collect()
    }

    /// Whether a failure of `blame` would still count.
    pub fn is_open(&self, blame: Blame) -> bool {
        self.counts_all || !self.found.contains(&blame)
    }

    /// For each variant, whether it is given the next input.
    pub fn active(&self) -> Vec<bool> {
        let is_active = |(index, entrant): (usize, &Entrant)| {
            entrant.is_runnable
                && self.is_open(Blame::Variant(index))
                && !self.resting.contains(&index)
        };
        self.entrants.iter().enumerate().map(is_active).collect()
    }

    fn remaining(&self) -> impl Iterator<Item = &Entrant> {
        self.entrants.iter().zip(self.active()).filter(|(_, active)| *active).map(|(it, _)| it)
    }

    pub fn can_compare(&self) -> bool {
        self.is_interactive || can_compare(self.remaining().map(|entrant| entrant.role))
    }

    /// A variant that starts with no second opinion is still searched for crashes.
    pub fn is_over(&self) -> bool {
        let has_lost_some = !self.counts_all && !self.found.is_empty() || !self.resting.is_empty();
        !self.remaining().any(|entrant| entrant.is_selected)
            || !self.is_open(Blame::Dispute)
            || (has_lost_some && !self.can_compare())
    }
}

/// The trusted variants that are not `active`, where `runs` blame someone and no brute force
/// decides. They still vote, so that a ruling does not depend on what was found before it.
pub fn former_voters(roles: &[Role], runs: &[Option<Execution>], active: &[bool]) -> Vec<usize> {
    let decides = |(role, run): (&Role, &Option<Execution>)| {
        let has_answered =
            |run: &Execution| !matches!(run.failure, Some(Verdict::Tle | Verdict::Mle));
        *role == Role::BruteForce && run.as_ref().is_some_and(has_answered)
    };
    let is_decided = roles.iter().zip(runs).any(decides);
    (0..roles.len())
        .filter(|it| !is_decided && !active[*it] && roles[*it] != Role::KnownBad)
        .collect()
}
