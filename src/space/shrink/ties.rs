//! Mends a smaller test that breaks a condition, so that values which are tied shrink together.

use crate::space::edit::{Deletable, Refit, TestEdit};
use crate::space::random::Random;
use crate::space::steer::{Shrinking, Steering};
use crate::spec::{Clause, Condition, Node, Operator, Spec, Test};

/// Rows that may go in addition to those that were deleted.
const MAX_DROPPED: usize = 16;

pub struct Ties<'a> {
    spec: &'a Spec,
    /// The clauses that a change to one value seldom keeps.
    clauses: Vec<&'a Clause>,
}

impl<'a> Ties<'a> {
    pub fn new(spec: &'a Spec, filter: Option<&'a Condition>) -> Self {
        let ties = |node: &Node| match node {
            Node::Binary(operator, ..) | Node::Order(operator, ..) => *operator == Operator::Equal,
            Node::Over(_) | Node::Distinct(_) | Node::Before(..) => true,
            _ => false,
        };
        let all = [&spec.wheres].into_iter().chain(filter).flat_map(|it| &it.clauses);
        Self { spec, clauses: all.filter(|clause| clause.expr.has(ties)).collect() }
    }

    /// Tests like `changed` that may keep the ties; none if it breaks none, or no way is seen.
    pub fn mend(&self, before: &Test, changed: &Test) -> Vec<Test> {
        if self.stray_row(changed).is_some() {
            return self.without_stray_rows(changed.clone()).into_iter().collect();
        }
        if self.broken(changed).is_none() {
            return Vec::new();
        }
        let steered = [false, true]
            .map(|moves_left| self.steered(changed.clone(), Shrinking { before, moves_left }));
        steered.into_iter().flatten().collect()
    }

    fn broken(&self, test: &Test) -> Option<&'a Clause> {
        self.clauses.iter().copied().find(|clause| clause.holds(test).is_ok_and(|holds| !holds))
    }

    fn steered(&self, mut test: Test, shrinking: Shrinking) -> Option<Test> {
        let random = &mut Random::new(0, 0);
        for _ in 0..=self.clauses.len() {
            let Some(clause) = self.broken(&test) else { break };
            Steering::new(self.spec, &mut test, random).shrinking(shrinking).clause(clause)?;
        }
        Some(test)
    }

    /// A row that repeats another, or an operation that has lost its precondition, with its axis.
    fn stray_row(&self, test: &Test) -> Option<(usize, usize)> {
        let spec = self.spec;
        let repeats =
            spec.blocks.iter().filter(|block| !block.distinct_rows.is_empty()).filter_map(
                |block| Some((block.variables.start, spec.repeated_row(block, test).ok()??.0)),
            );
        let guards =
            self.clauses.iter().filter(|it| it.expr.has(|node| matches!(node, Node::Before(..))));
        let unguarded =
            guards.filter_map(|clause| Some((clause.rows?, clause.broken_row(test).ok()??)));
        repeats
            .chain(unguarded)
            .find_map(|(column, row)| Some((spec.variables[column].dims[0].variable()?, row)))
    }

    fn without_stray_rows(&self, mut test: Test) -> Option<Test> {
        // Each deletion takes a pass over the whole test.
        let size = test.values.iter().map(Vec::len).sum::<usize>();
        for _ in 0..MAX_DROPPED.min(20_000 / size.max(1)) {
            let Some((count, row)) = self.stray_row(&test) else { return Some(test) };
            test = TestEdit::delete(
                self.spec,
                &test,
                Deletable::Counted(count),
                row..row + 1,
                Refit::Clamp,
            )?;
        }
        None
    }
}
