//! Tells the inputs that plainly blame nobody, which are nearly all, from those that need a ruling.

use std::ops::Range;

use anyhow::Result;

use super::batch::{Batch, Column};
use super::helper_lanes::CheckRequest;
use super::runner::Runner;
use crate::compare::Layout;
use crate::judge::BuiltVariant;
use crate::workspace::Role;

/// On one input in this many, the checker is shown the brute force's own output too.
const CHECKER_SAMPLE: u64 = 256;

#[derive(Default)]
pub struct Agreement {
    inputs_seen: u64,
}

impl Agreement {
    /// For each input in `range`, whether it plainly blames nobody.
    pub fn on(
        &mut self,
        runner: &mut Runner,
        batch: &Batch,
        range: Range<usize>,
    ) -> Result<Vec<bool>> {
        let (judge, Batch { inputs, columns }) = (runner.judge, batch);
        let may_break_promise = judge.may_break_promise();
        let is_plain = |input: usize| {
            let is_doubted = |(column, built): (&Column, &BuiltVariant)| {
                column.plain_output(input).is_some_and(|output| {
                    may_break_promise(output)
                        || built.is_function()
                            && judge.flaw(inputs.stdin(input, true), output).is_some()
                })
            };
            inputs.is_plain(input, judge) && !columns.iter().zip(&judge.variants).any(is_doubted)
        };
        if judge.helpers.checker.is_none() {
            let layout = judge.problem.rules.comparison.layout;
            let ignores_end = matches!(layout, Layout::Tokens | Layout::Lines | Layout::Structure);
            return Ok(range
                .map(|it| is_unanimous(columns, it, ignores_end) && is_plain(it))
                .collect());
        }
        let (mut agreed, mut requests, roles) =
            (vec![false; range.len()], Vec::new(), judge.roles());
        for input in range.clone().filter(|input| is_plain(*input)) {
            self.inputs_seen += 1;
            let is_sample = self.inputs_seen % CHECKER_SAMPLE == 1;
            agreed[input - range.start] =
                add_requests(columns, &roles, input, is_sample, &mut requests);
        }
        for (request, is_accepted) in
            requests.iter().zip(runner.helpers.accepted(inputs, &requests)?)
        {
            agreed[request.input - range.start] &= is_accepted;
        }
        Ok(agreed)
    }
}

/// Whether all that ran on `input` ended cleanly and printed the same.
fn is_unanimous(columns: &[Column], input: usize, ignores_end: bool) -> bool {
    let mut first = None;
    columns.iter().filter(|column| column.has_run(input)).all(|column| {
        column.plain_output(input).is_some_and(|output| {
            let output = if ignores_end { output.trim_ascii_end() } else { output };
            *first.get_or_insert(output) == output
        })
    })
}

/// Adds the questions for a checker that settle `input` if it accepts them all. False if it takes
/// more than that.
fn add_requests<'b>(
    columns: &'b [Column],
    roles: &[Role],
    input: usize,
    is_sample: bool,
    requests: &mut Vec<CheckRequest<'b>>,
) -> bool {
    let ran = || columns.iter().zip(roles).filter(|(column, _)| column.has_run(input));
    if ran().any(|(column, _)| column.plain_output(input).is_none()) {
        return false;
    }
    let mut outputs = ran().filter_map(|(column, role)| Some((column.plain_output(input)?, *role)));
    let Some((first, leader)) = outputs.next() else { return true };
    let mut ask = |answer, output| requests.push(CheckRequest { input, answer, output });
    if leader != Role::BruteForce || is_sample {
        ask(first, first);
    }
    for (output, role) in outputs.filter(|(output, _)| *output != first) {
        ask(first, output);
        // A checker may accept whatever is at least as good as its answer.
        if role == leader {
            ask(output, first);
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::batch::Slot;

    /// One input, on which each variant printed a word or, for `-`, was not run.
    fn columns(words: &[&str]) -> Vec<Column> {
        let column = |word: &&str| {
            let mut column = Column::default();
            let index = column.outputs.push(word.as_bytes());
            column.slots.push(if *word == "-" { Slot::NotRun } else { Slot::Lane(index) });
            column
        };
        words.iter().map(column).collect()
    }

    #[test]
    fn only_steady_equal_outputs_are_unanimous() {
        assert!(is_unanimous(&columns(&["1\n", "-", "1"]), 0, true));
        assert!(!is_unanimous(&columns(&["1\n", "1"]), 0, false));
        assert!(!is_unanimous(&columns(&["1", "1", "2"]), 0, true));
        let mut unsteady = columns(&["1", "1"]);
        unsteady[1].unsteady.insert(0, Default::default());
        assert!(!is_unanimous(&unsteady, 0, true));
    }

    #[test]
    fn a_checker_is_asked_both_ways_between_equals_and_about_an_output_that_nobody_vouches_for() {
        let asked = |words: &[&str], roles: &[Role]| {
            let (columns, mut requests) = (columns(words), Vec::new());
            assert!(add_requests(&columns, roles, 0, false, &mut requests));
            let pair =
                |it: &CheckRequest| String::from_utf8([it.answer, it.output].concat()).unwrap();
            requests.iter().map(pair).collect::<Vec<_>>().join(" ")
        };
        let roles = [Role::BruteForce, Role::Solution, Role::Solution];
        assert_eq!(asked(&["a", "a", "b"], &roles), "ab");
        assert_eq!(asked(&["-", "a", "b"], &roles), "aa ab ba");
    }
}
