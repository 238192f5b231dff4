//! A function's list whose rows are of several kinds: `[1, l, r]` and `[2, x]`.

use std::sync::LazyLock;

use regex::Regex;

use super::formula::Formula::{self, Apply, Index, Name, Number, Value};
use super::outline::{Holds, Outline};
use crate::text;

static ROW: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"\[[0-9](?:, ?[\w{}]+){1,6}\]"));

impl Outline {
    /// Gives a list the kinds that `passage` shows, if every row of the examples is of one.
    pub fn find_kinds(&mut self, passage: &str) {
        let mut shown: Vec<(i128, Vec<Formula>)> = Vec::new();
        for row in ROW.find_iter(passage).filter_map(|it| Formula::parse(it.as_str())) {
            if let Apply(",", cells) = row
                && let [Number(code), rest @ ..] = &cells[..]
                && rest.iter().all(|it| matches!(it, Name(..) | Number(0)))
                && shown.iter().all(|it| it.0 != *code)
            {
                shown.push((*code, rest.to_vec()));
            }
        }
        let has_name = |it: &(i128, Vec<Formula>)| it.1.iter().any(|it| it.number().is_none());
        let is_of = |row: &[i128], kind: &(i128, Vec<Formula>)| {
            row.first() == Some(&kind.0) && row.len() == kind.1.len() + 1
        };
        let fits = |it: &usize| {
            let is_table = self.rank(*it) == 2 && self[*it].holds == Holds::Integers;
            is_table && self.rows(*it).iter().all(|row| shown.iter().any(|it| is_of(row, it)))
        };
        let lists = Vec::from_iter(self.arguments.iter().copied().filter(fits));
        let ([list], 2.., true) = (&lists[..], shown.len(), shown.iter().any(has_name)) else {
            return;
        };
        let rows = self.rows(*list);
        for kind in &shown {
            let record = self.add("");
            self[record].axes = vec![self[*list].axes[0]];
            for (place, cell) in (1..).zip(&kind.1) {
                let name = if let Name(name, _) = cell { name } else { "zero" };
                let column = self.add_column(record, name);
                let seen = rows.iter().filter(|row| is_of(row, kind)).map(|row| row[place]);
                self[column].seen = vec![seen.collect()];
                if cell.number().is_some() {
                    self[column].domain = Some("0".to_owned());
                }
            }
            self[*list].kinds.push((kind.0.to_string(), record));
        }
    }

    /// The rows of a list of lists, from all the examples.
    fn rows(&self, list: usize) -> Vec<Vec<i128>> {
        let mut values = self[list].seen.concat().into_iter();
        let widths = self[self[list].axes[1]].seen.concat();
        widths.into_iter().map(|width| values.by_ref().take(width as usize).collect()).collect()
    }

    /// The columns that `list[i][place]` stands for: one of each kind in scope.
    pub fn columns_of_kinds(&self, list: usize, place: i128) -> Option<Vec<Formula>> {
        let place = usize::try_from(place).ok()?.checked_sub(1)?;
        let records = self[list].kinds.iter().map(|it| it.1);
        let records = records.filter(|it| self.kind_in_scope.is_none_or(|kind| kind == *it));
        let columns = records.filter_map(|it| self[it].columns.get(place));
        Some(columns.map(|it| Value(*it, vec![Index('i')])).collect())
    }

    /// Whether `codes` are the first numbers of all the kinds.
    pub fn has_kinds(&self, codes: &str) -> Option<()> {
        let codes: Vec<_> =
            codes.split("[0]").flat_map(|it| it.matches(char::is_numeric)).collect();
        (self.lines.is_empty() && self.kinds().map(|it| &*it.0).eq(codes)).then_some(())
    }

    /// With no width of its own for such a list. Bounds on all its numbers go to each kind.
    pub fn with_rows_as_kinds(mut self) -> Self {
        let Some((list, kinds)) = self.queries().filter(|_| self.lines.is_empty()) else {
            return self;
        };
        let columns = Vec::from_iter(kinds.iter().flat_map(|it| self[it.1].columns.clone()));
        columns.into_iter().for_each(|column| self.bound_like(column, list));
        let width = self[list].axes.pop();
        let is_other = |it: &Formula| it.bare().is_none_or(|it| it != list && Some(it) != width);
        self.inequalities.retain(|it| is_other(&it.low) && is_other(&it.high));
        self
    }
}
