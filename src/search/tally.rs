//! The counts and findings of a part of a search, which add up in order.

use super::plan::Position;
use super::report::Finding;
use crate::workspace::Role;

/// More runs of unchecked inputs than this are not listed one by one.
pub const MAX_SPANS: usize = 10_000;

#[derive(Default)]
pub struct Tally {
    pub checked: u64,
    pub unchecked: u64,
    pub unchecked_spans: Vec<[Position; 2]>,
    pub first_checked: Option<Position>,
    pub last_checked: Option<Position>,
    /// For each member.
    pub compared: Vec<u64>,
    pub failures: Vec<u64>,
    /// With the member that each blames.
    pub findings: Vec<(Option<usize>, Finding)>,
}

impl Tally {
    pub fn new(members: usize) -> Self {
        Self { compared: vec![0; members], failures: vec![0; members], ..Self::default() }
    }

    pub fn count(&mut self, position: Position, is_checked: bool) {
        if is_checked {
            self.checked += 1;
            self.first_checked.get_or_insert(position);
            self.last_checked = Some(position);
        } else {
            self.unchecked += 1;
            self.add_span([position; 2]);
        }
    }

    fn add_span(&mut self, span: [Position; 2]) {
        let is_full = self.unchecked_spans.len() >= MAX_SPANS;
        match self.unchecked_spans.last_mut() {
            Some([_, last]) if is_full || self.last_checked < Some(*last) => *last = span[1],
            _ => self.unchecked_spans.push(span),
        }
    }

    /// `None` stands for a dispute.
    pub fn has_found(&self, member: Option<usize>) -> bool {
        self.findings.iter().any(|(blamed, _)| *blamed == member)
    }

    pub fn add_finding(&mut self, member: Option<usize>, finding: Finding) {
        if !self.has_found(member) {
            self.findings.push((member, finding));
        }
    }

    /// Adds the tally of the inputs that follow this one's.
    pub fn append(&mut self, later: Self) {
        self.checked += later.checked;
        self.unchecked += later.unchecked;
        for span in later.unchecked_spans {
            if later.first_checked.is_some_and(|checked| checked < span[0]) {
                self.last_checked = Some(span[0]);
            }
            self.add_span(span);
        }
        self.first_checked = self.first_checked.or(later.first_checked);
        self.last_checked = later.last_checked.or(self.last_checked);
        for (sums, more) in
            [(&mut self.compared, later.compared), (&mut self.failures, later.failures)]
        {
            sums.iter_mut().zip(more).for_each(|(sum, count)| *sum += count);
        }
        later.findings.into_iter().for_each(|(member, finding)| self.add_finding(member, finding));
    }
}

/// Whether variants of these roles are enough for one to be judged by another.
pub fn can_compare(roles: impl Iterator<Item = Role>) -> bool {
    let [brutes, solutions, all] = roles.fold([0; 3], |[brutes, solutions, all], role| {
        [
            brutes + u32::from(role == Role::BruteForce),
            solutions + u32::from(role == Role::Solution),
            all + 1,
        ]
    });
    (brutes >= 1 && all >= 2) || solutions >= 2
}

/// Whether a search is over once only the `remaining` variants have not failed. Each comes with
/// whether it was asked about.
pub fn nothing_left(remaining: &[(Role, bool)], interactive: bool) -> bool {
    !remaining.iter().any(|(_, selected)| *selected)
        || !(interactive || can_compare(remaining.iter().map(|(role, _)| *role)))
}
