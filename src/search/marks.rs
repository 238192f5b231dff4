//! What each variant did on each input of a shard, in so little space that `merge` can rule on
//! every input again as a single run would have. Part of the shard format.

use serde::{Deserialize, Serialize};

use super::position::Position;
use crate::judge::{Judgement, PromiseStanding};
use crate::verdict::Verdict;

/// Past this many changes of pattern, inputs are only counted.
const MAX_CHANGES: usize = 20_000;

/// What one variant did on one input.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// The input is not for it.
    Outside,
    /// A validator refused the input, or its result breaks the promise.
    Refused,
    /// It had dropped out.
    Gone,
    /// Outputs that agree have the same number.
    Output(usize),
    /// An interactor accepted it.
    Accepted,
    /// Whatever the other solutions say.
    Failed(Verdict),
}

impl Mark {
    pub fn idle(is_active: bool) -> Self {
        if is_active { Self::Outside } else { Self::Gone }
    }

    pub fn all_of(judgement: &Judgement, active: &[bool]) -> Vec<Self> {
        if judgement.standing == PromiseStanding::Broken {
            return vec![Self::Refused; active.len()];
        }
        let ruling = &judgement.ruling;
        let mark = |(variant, is_active): (usize, &bool)| {
            let Some(run) = &judgement.runs[variant] else {
                return Self::idle(*is_active || !judgement.subject.admitted[variant]);
            };
            let group = ruling.groups.iter().position(|group| group.contains(&variant));
            match (run.failure, ruling.verdicts[variant]) {
                (Some(verdict), _) => Self::Failed(verdict),
                (None, Verdict::Wa) if !ruling.is_by_vote() => Self::Failed(Verdict::Wa),
                _ if run.interaction.is_some() => Self::Accepted,
                _ => Self::Output(group.unwrap_or_default()),
            }
        };
        active.iter().enumerate().map(mark).collect()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct MarkLog {
    pub patterns: Vec<MarkPattern>,
    /// The size and rank from which on inputs have a pattern, and that pattern's index.
    pub changes: Vec<(u64, u64, usize)>,
    /// Where `changes` was cut off.
    pub listed_before: Option<Position>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MarkPattern {
    /// One for each variant. None at all stand for a position with no input.
    pub marks: Vec<Mark>,
    pub count: u64,
    pub first: Position,
}

impl MarkLog {
    pub fn add(&mut self, position: Position, marks: &[Mark]) {
        let index = self.index_of(marks, position);
        self.patterns[index].count += 1;
        self.change(position, index);
    }

    fn index_of(&mut self, marks: &[Mark], first: Position) -> usize {
        self.patterns.iter().position(|pattern| pattern.marks == marks).unwrap_or_else(|| {
            self.patterns.push(MarkPattern { marks: marks.to_vec(), count: 0, first });
            self.patterns.len() - 1
        })
    }

    fn change(&mut self, position: Position, index: usize) {
        if self.changes.last().is_some_and(|(.., last)| *last == index) {
            return;
        }
        if self.changes.len() < MAX_CHANGES {
            self.changes.push((position.size, position.rank, index));
        } else {
            self.listed_before.get_or_insert(position);
        }
    }

    /// Adds the log of one chunk, which follows this one's inputs.
    pub fn append(&mut self, later: Self) {
        let mut indices = Vec::new();
        for pattern in &later.patterns {
            indices.push(self.index_of(&pattern.marks, pattern.first));
            self.patterns[indices[indices.len() - 1]].count += pattern.count;
        }
        for (size, rank, index) in later.changes {
            self.change(Position { size, rank }, indices[index]);
        }
        self.listed_before = self.listed_before.or(later.listed_before);
    }

    /// The index of the pattern of the input at `position`, unless the log does not go so far.
    pub fn pattern_at(&self, position: Position) -> Option<usize> {
        let after =
            self.changes.partition_point(|&(size, rank, _)| Position { size, rank } <= position);
        let is_listed = self.listed_before.is_none_or(|end| position < end);
        Some(self.changes.get(after.checked_sub(1)?)?.2)
            .filter(|it| is_listed && *it < self.patterns.len())
    }

    /// The first input after `position` with the pattern `index`, or a position before it where
    /// the log does not go so far.
    pub fn first_after(&self, position: Option<Position>, index: usize) -> Position {
        let first = self.patterns[index].first;
        let Some(position) = position.filter(|position| first <= *position) else { return first };
        let changes = self.changes.iter().map(|&(size, rank, it)| (Position { size, rank }, it));
        let next = changes.into_iter().find(|(at, it)| *at > position && *it == index);
        match self.pattern_at(position.next()) == Some(index) {
            true => position.next(),
            false => next.map(|(at, _)| at).or(self.listed_before).unwrap_or(position),
        }
    }
}
