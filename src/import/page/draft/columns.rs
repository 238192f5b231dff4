//! Gives the parts of a function's list their own names: `edges[i] = [u_i, v_i]`.

use super::formula::Formula::{self, Apply, Index, Name, Number, Value};
use super::outline::{Holds, Outline, key, only};

impl Outline {
    /// Makes a record of a list whose rows are equally long in all the examples.
    pub fn split(&mut self, list: usize, names: &[String]) -> Option<()> {
        let width = match (&self[list].axes[..], self[list].holds) {
            ([_, width], Holds::Integers) | ([_, width, _], Holds::Text) => *width,
            _ => return None,
        };
        let count = usize::try_from(only(&self[width].seen.concat())?).ok()?;
        let is_fit = (2..=8).contains(&count) && [0, count].contains(&names.len());
        (is_fit && self[list].kinds.is_empty() && !self[list].is_list).then_some(())?;
        for place in self[list].columns.len()..count {
            let column = self.add_column(list, "");
            self[column].name = self.fresh(&format!("{}{place}", self[list].name));
            let values = |all: &Vec<i128>| all.iter().skip(place).step_by(count).copied().collect();
            match self[list].axes.get(2).copied() {
                Some(lengths) => {
                    let own = self.add_axis(column, None);
                    self[own].seen = self[lengths].seen.iter().map(values).collect();
                    self.take_words(column, lengths, (place, count));
                }
                None => self[column].seen = self[list].seen.iter().map(values).collect(),
            }
        }
        for (column, name) in self[list].columns.clone().into_iter().zip(names) {
            if !self[column].aliases.contains(name) {
                self[column].name = self.fresh(name);
                self[column].aliases.push(name.clone());
            }
        }
        self[width].same = Some(Number(count as i128));
        Some(())
    }

    /// Gives a new `column` its words, and what is known of all the words of its list.
    fn take_words(&mut self, column: usize, lengths: usize, (place, count): (usize, usize)) {
        let Some((list, _)) = self[lengths].length_of else { return };
        let codes = |(codes, lengths): (&Vec<i128>, &Vec<i128>)| {
            let places = lengths.iter().enumerate().flat_map(|(at, it)| vec![at; *it as usize]);
            codes.iter().zip(places).filter(|it| it.1 % count == place).map(|it| *it.0).collect()
        };
        self[column].seen = self[list].seen.iter().zip(&self[lengths].seen).map(codes).collect();
        self[column].holds = Holds::Text;
        self[column].characters = self[list].characters.clone();
        self[column].domain = self[list].domain.clone();
        let own = self[column].axes[1];
        self[own].same = self[lengths].same.clone();
        self.bound_like(own, lengths);
    }

    /// Whether this is `edges[i] = [u_i, v_i]`, whose names are then known.
    pub fn names_columns(&mut self, row: &Formula, names: &Formula) -> bool {
        let mut name_them = || {
            let (Apply(",", written), [Value(list, at)]) = (names, &self.resolve(row)?[..]) else {
                return None;
            };
            let name = |it: &Formula| match it {
                Name(name, at) => Some(column_name(name, at)),
                _ => None,
            };
            let mut names: Vec<String> = written.iter().map(name).collect::<Option<_>>()?;
            // A browser's copy runs each name and its subscript together.
            if let [Index(letter)] = at[..]
                && names.iter().all(|name| name.len() > 1 && name.ends_with(letter))
            {
                names.iter_mut().for_each(|name| name.truncate(name.len() - 1));
            }
            match at[..] {
                [Index(_)] if self[*list].is_list => self.name_characters(*list, &names),
                [Index(_)] => self.split(*list, &names),
                [] => self.name_elements(*list, written),
                _ => None,
            }
        };
        name_them().is_some()
    }

    /// In `1 <= u_i, v_i <= n`, two new names are the columns of the only list of pairs with none.
    pub fn name_ends(&mut self, group: &[Formula]) -> Option<()> {
        let new = |it: &Formula| match it {
            Name(name, at) if at.len() == 1 && self.clone().resolve(it).is_none() => {
                Some(key(name))
            }
            _ => None,
        };
        let names = group.iter().map(new).collect::<Option<Vec<_>>>().filter(|it| it.len() == 2)?;
        let is_bare =
            |it: &usize| self[*it].columns.is_empty() && self.clone().split(*it, &names).is_some();
        let [list] = self.arguments.iter().copied().filter(is_bare).collect::<Vec<_>>()[..] else {
            return None;
        };
        self.split(list, &names)
    }

    /// `start = [row, column]` has two elements, each with a name.
    fn name_elements(&mut self, array: usize, names: &[Formula]) -> Option<()> {
        let ([length], false) = (&self[array].axes.clone()[..], self[array].is_text()) else {
            return None;
        };
        let is_as_long = only(&self[*length].seen.concat()) == Some(names.len() as i128);
        is_as_long.then(|| self[*length].same = Some(Number(names.len() as i128)))?;
        for (place, name) in (0..).zip(names) {
            let Name(name, at) = name else { return None };
            let spelled = |it: &Formula| if let Name(it, _) = it { Some(it.clone()) } else { None };
            let name = column_name(name, at) + &at.iter().filter_map(spelled).collect::<String>();
            if self.named(&name).is_empty() {
                let element = self.add(&name);
                self[element].same = Some(Value(array, vec![Number(place)]));
            }
        }
        Some(())
    }

    /// The characters of a row share one description, so each name stands for them all.
    fn name_characters(&mut self, list: usize, names: &[String]) -> Option<()> {
        let width = *self[list].axes.get(1)?;
        self[width].same = Some(Number(names.len() as i128));
        self[list].character_names = names.to_vec();
        Some(())
    }
}

/// `u` for `u_i`, but `x1` for `x_1`.
pub fn column_name(name: &str, at: &[Formula]) -> String {
    let numbers = at.iter().filter_map(Formula::number).map(|it| it.to_string());
    key(name) + &numbers.collect::<String>()
}
