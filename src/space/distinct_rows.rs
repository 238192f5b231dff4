//! Makes the rows of a block differ, by drawing each repeated one again.
//!
//! Even where every possible row must occur, that takes only about `n log n` draws.

use std::collections::HashSet;

use super::distribution::Distribution;
use super::fit::Fitter;
use crate::spec::{Block, Form, Interval, Ranges, Spec, Test, Values};

const DRAWS_PER_ROW: usize = 60;

/// An array under `distinct rows`, taken apart so that a row can change its length.
struct SplitArray<'a> {
    index: usize,
    rows: Vec<Vec<i64>>,
    /// Its values, if a row can be drawn alone.
    values: Option<Values<'a>>,
    /// The variable of its lengths and their range, if nothing else depends on them.
    lengths: Option<(usize, Interval)>,
    /// How far the lengths are below their total.
    slack: i128,
}

impl<'a> SplitArray<'a> {
    fn new(spec: &'a Spec, index: usize, test: &Test) -> Option<Self> {
        let variable = &spec.variables[index];
        let lines = spec.lines(index, test).ok()?.into_iter();
        let rows: Vec<_> = lines.map(|line| test.values[index][line].to_vec()).collect();
        let is_free = |index: usize| {
            !spec.variables[index].has_modifier() && !spec.variables[index].varies_by_row()
        };
        let lengths = variable.dims.last()?.ragged().filter(|lengths| {
            let mut users = 0;
            spec.variables
                .iter()
                .for_each(|it| it.each_dependency(&mut |it| users += usize::from(it == *lengths)));
            users == 1 && is_free(*lengths)
        });
        let total = lengths.and_then(|lengths| spec.variables[lengths].total);
        let slack = total.map_or(i64::MAX.into(), |total| {
            total.saturating_sub(test.values[index].len() as i128)
        });
        let lengths = lengths.and_then(|lengths| match spec.variables[lengths].values(test, 0) {
            Ok(Values::Range(low, high)) => {
                Some((lengths, Interval { low: low.max(0).into(), high: high.into() }))
            }
            _ => None,
        });
        let values = variable.values(test, 0).ok().filter(|it| it.count() > 0 && is_free(index));
        Some(Self { index, rows, values, lengths, slack })
    }
}

impl<'a> Fitter<'a> {
    /// None if the rows could not be made to differ.
    pub fn separate_rows(&mut self, block: &Block, test: &mut Test) -> Option<()> {
        let spec = self.spec;
        let is_array =
            |index: &usize| matches!(block.form, Form::Field) || block.arrays.contains(index);
        let (arrays, columns): (Vec<_>, Vec<_>) =
            block.distinct_rows.iter().copied().partition(is_array);
        let mut arrays: Vec<_> = arrays
            .into_iter()
            .map(|index| SplitArray::new(spec, index, test))
            .collect::<Option<_>>()?;
        let count = match (arrays.first(), columns.first()) {
            (Some(array), _) => array.rows.len(),
            (_, Some(column)) => test.values[*column].len(),
            _ => return Some(()),
        };
        let is_tied =
            |index: usize| block.graph().is_some_and(|it| it.holds(index) && it.ties_edges());
        let redrawn = block.variables.clone().filter(|index| {
            let column = &spec.variables[*index];
            (columns.contains(index) || column.varies_by_row())
                && !(is_array(index)
                    || is_tied(*index)
                    || column.sets_length
                    || column.has_modifier())
        });
        let mut redrawn: Vec<(usize, Ranges)> = redrawn.map(|it| (it, spec.ranges(it))).collect();
        let (mut seen, mut draws) = (HashSet::with_capacity(count), DRAWS_PER_ROW * (count + 30));
        for row in 0..count {
            for tries in 0.. {
                let mut key: Vec<_> =
                    columns.iter().map(|column| test.values[*column][row]).collect();
                for array in &arrays {
                    key.push(array.rows[row].len() as i64);
                    key.extend_from_slice(&array.rows[row]);
                }
                if self.redraw_row(&mut redrawn, row, test, false) && seen.insert(key) {
                    break;
                }
                draws = draws.checked_sub(1)?;
                self.redraw_row(&mut redrawn, row, test, true);
                arrays.iter_mut().for_each(|array| self.redraw_line(array, row, tries, test));
            }
        }
        arrays.into_iter().for_each(|array| test.values[array.index] = array.rows.concat());
        Some(())
    }

    /// Tells whether each of these columns has a value to take in the row, and `draws` one.
    fn redraw_row(
        &mut self,
        columns: &mut [(usize, Ranges)],
        row: usize,
        test: &mut Test,
        draws: bool,
    ) -> bool {
        columns.iter_mut().all(|(index, ranges)| {
            let values = ranges.at(test, row).filter(|values| values.count() > 0);
            if let Some(values) = values.filter(|_| draws) {
                test.values[*index][row] = Distribution::Uniform.draw(values, self.random);
            }
            values.is_some()
        })
    }

    fn redraw_line(&mut self, array: &mut SplitArray, row: usize, tries: usize, test: &mut Test) {
        let (variable, old) = (&self.spec.variables[array.index], array.rows[row].len() as i128);
        let Some(values) = array.values else { return };
        let mut length = old;
        // The strings of this length may be running out.
        if let Some((_, all)) = array.lengths.filter(|_| tries % 2 == 1) {
            let allowed = all.meet(Interval { low: 0, high: old + array.slack.max(0) });
            let step = if old < allowed.high {
                1 + self.random.below(2) as i128
            } else {
                -(self.random.below(old as u64 + 1) as i128)
            };
            length = (old + step).min(allowed.high).max(allowed.low);
            if let Some(pattern) = &variable.pattern {
                length = pattern.nearest_length(length, allowed).map_or(old, |it| it as i128);
            }
        }
        let mut line: Vec<_> =
            (0..length).map(|_| Distribution::Uniform.draw(values, self.random)).collect();
        if self.line(variable, &mut line, &vec![values; length as usize]).is_some() {
            (array.rows[row], array.slack) = (line, array.slack + old - length);
            if let Some((lengths, _)) = array.lengths {
                test.values[lengths][row] = length as i64;
            }
        }
    }
}
