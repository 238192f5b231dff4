//! What a page means by "distinct", which depends on what it is said of.

use super::formula::Formula::{self, Apply, Value};
use super::outline::Outline;
use super::topic::Topic;

impl Outline {
    /// Several arrays are each distinct, or with `is_joint` have no value in common either.
    pub fn learn_all_distinct(&mut self, topic: &Topic, is_joint: bool) -> Option<()> {
        let are_all = |is_so: &dyn Fn(usize) -> bool| {
            topic.meant.len() > 1 && topic.meant.iter().all(|it| it.bare().is_some_and(is_so))
        };
        let are_whole = topic.meant.iter().all(|it| matches!(it, Value(_, at) if at.is_empty()));
        let are_words = are_all(&|it| self[it].is_text() && self.rank(it) == 1);
        if are_words && are_whole && !topic.is_of_characters {
            for (place, word) in topic.meant.iter().enumerate() {
                let differs = |other: &Formula| Apply("!=", vec![other.clone(), word.clone()]);
                self.conditions.extend(topic.meant[..place].iter().map(differs));
            }
            return Some(());
        }
        if are_all(&|it| self.rank(it) == 0) {
            self.conditions.push(Apply("distinct", topic.meant.clone()));
            return Some(());
        }
        if is_joint {
            are_all(&|it| !self[it].is_text() && self[it].columns.is_empty()).then_some(())?;
            let whole =
                topic.meant.iter().filter_map(Formula::bare).map(|it| Value(it, Vec::new()));
            self.conditions.push(Apply("distinct", whole.collect()));
        }
        topic.meant.iter().try_for_each(|it| self.learn_distinct(it, topic))
    }

    /// "u_i and v_i are distinct" is said of each row.
    pub fn learn_distinct_in_row(&mut self, cells: &[Formula]) -> Option<()> {
        let record = |it: &Formula| self[it.bare().filter(|it| self.rank(*it) == 1)?].record;
        let first = record(cells.first()?)?;
        (cells.len() > 1 && cells.iter().all(|it| record(it) == Some(first))).then_some(())?;
        let mut pairs = (1..cells.len()).flat_map(|later| (0..later).map(move |it| (it, later)));
        pairs.try_for_each(|(one, other)| self.compare(&cells[one], "!=", &cells[other]))
    }

    fn learn_distinct(&mut self, meant: &Formula, topic: &Topic) -> Option<()> {
        if let Apply(",", columns) = meant {
            let columns: Vec<_> = columns.iter().map(Formula::bare).collect::<Option<_>>()?;
            let record = self[columns[0]].record?;
            return self.learn_distinct_columns(record, &columns);
        }
        let (array, Value(_, at)) = (meant.bare()?, meant) else { return None };
        let (rank, is_text) = (self[array].axes.len(), self[array].is_text());
        if let Some(record) =
            self[array].record.filter(|_| is_text && rank == 2 && !topic.is_of_characters)
        {
            return self.learn_distinct_columns(record, &[array]);
        }
        let is_tuples =
            rank == 2 && self.length(self[array].axes[1]).number().is_some_and(|it| it <= 4);
        let is_within = if is_text { topic.is_of_characters } else { topic.is_of_items };
        let modifier = match (rank, at.len()) {
            _ if !self[array].columns.is_empty() => "distinct rows",
            (1, _) => "distinct",
            (2, 2) if self[array].record.is_some() => "distinct in rows",
            (2, 2) => "distinct",
            (2, 1) if is_within => "distinct in rows",
            (2, 0) if is_within && !is_tuples => "distinct",
            (2, _) => "distinct rows",
            _ => return None,
        };
        self[array].modify(modifier);
        Some(())
    }

    pub fn learn_distinct_columns(&mut self, record: usize, columns: &[usize]) -> Option<()> {
        columns.iter().all(|it| self[*it].record == Some(record)).then_some(())?;
        let names: Vec<_> = columns.iter().map(|it| &*self[*it].name).collect();
        let is_whole = columns.len() == self[record].columns.len();
        let modifier = if is_whole {
            "distinct rows".to_owned()
        } else {
            format!("distinct rows ({})", names.join(" "))
        };
        self[record].modify(&modifier);
        Some(())
    }

    /// No two of the things that the input lists are in one place.
    pub fn learn_distinct_places(&mut self) -> Option<()> {
        let is_place = |it: &usize| {
            let is_noun = |noun: &String| ["position", "coordinate", "location"].contains(&&**noun);
            self[*it].columns.is_empty() && self[*it].nouns.iter().any(is_noun)
                || self[*it].record.is_some()
                    && self[*it]
                        .aliases
                        .iter()
                        .any(|it| ["x", "y", "z"].contains(&&*it.to_lowercase()))
        };
        let places: Vec<_> = self.ids().filter(|it| self.rank(*it) == 1).filter(is_place).collect();
        match places[..] {
            [] if self.lines.is_empty() => self.learn("distinct pairs"),
            [one] if self[one].nouns.is_empty() => None,
            [one] => {
                self[one].modify("distinct");
                Some(())
            }
            _ => self.learn_distinct_columns(self[*places.first()?].record?, &places),
        }
    }
}
