//! Spares a checker in Python the interpreter's start, which would set the pace of a search.
//!
//! The lane only ever accepts. Any other opinion comes from a fresh process.

use std::cell::RefCell;
use std::time::Instant;

use anyhow::Result;

use super::audit::Auditor;
use super::runner::LaneBetrayed;
use crate::blob::{self, Blob};
use crate::judge::Opinion;
use crate::judge::{Judge, PreparedInput};
use crate::lane::{Cutoff, Ladder, Lane};

/// One worker's way to check outputs, under the rules of the problem itself.
pub struct Checking<'a> {
    judge: &'a Judge<'a>,
    lane: Option<RefCell<(Lane<'a>, Auditor)>>,
}

impl<'a> Checking<'a> {
    pub fn new(judge: &'a Judge<'a>, ladder: Option<&'a Ladder>) -> Self {
        let start =
            |ladder| RefCell::new((Lane::new(&judge.engine.executor, ladder), Auditor::NEW));
        Self { judge, lane: ladder.map(start) }
    }

    /// As [`Judge::check`]. Fails with [`LaneBetrayed`] if an audit contradicts the lane.
    pub fn check(
        &self,
        subject: &PreparedInput,
        reference: &Blob,
        output: &Blob,
    ) -> Result<Opinion> {
        let fresh = || self.judge.helpers.check(subject, reference, output);
        let is_small = subject.text.len() + reference.len() + output.len() <= blob::SMALL;
        let (Some(state), Some(checker), true) =
            (&self.lane, &self.judge.helpers.checker, is_small)
        else {
            return fresh();
        };
        let (lane, auditor) = &mut *state.borrow_mut();
        let mut request = Vec::new();
        for (name, content) in checker.files(&subject.text, reference, output) {
            request.extend_from_slice(format!("{name} {}\n", content.len()).as_bytes());
            request.extend_from_slice(&content.whole()?);
        }
        request.push(b'\n');
        request.extend_from_slice(&output.whole()?);

        let (start, mut has_accepted) = (Instant::now(), false);
        let gave_trouble = lane.run(&[&request], Cutoff::NEVER, |_| has_accepted = true)?;
        if has_accepted {
            auditor.begin(1, start.elapsed());
            if auditor.pick().is_none() {
                return Ok(Opinion::Accepted);
            }
        }
        let (start, opinion) = (Instant::now(), fresh()?);
        match (has_accepted, &opinion) {
            (true, Opinion::Accepted) => auditor.charge(start.elapsed()),
            (true, _) => return Err(LaneBetrayed::by(self.judge, &checker.name, lane)),
            (false, Opinion::Accepted) if gave_trouble => lane.note_false_alarm(),
            (false, _) => {}
        }
        Ok(opinion)
    }
}
