//! Adds a formula of the page to the outline: `1 <= k <= n == nums.length`.

use super::formula::Formula::{self, Apply, Character, Index, Name, Number, Value};
use super::formula::chain;
use super::notation::split_outside;
use super::outline::{Outline, key, only};

impl Outline {
    pub fn relate(&mut self, text: &str) -> Option<()> {
        if split_outside(text, &[" or "]).len() > 1 {
            let condition = self.condition(text)?;
            self.conditions.push(condition);
            return Some(());
        }
        let (groups, comparisons) = chain(text)?;
        let links = || groups.windows(2).zip(&comparisons);
        // `1 <= a <= 9, b != c` is two formulas, and `1 <= a, b <= 9` is one.
        for (place, group) in groups.iter().enumerate().skip(1).filter(|(_, it)| it.len() > 1) {
            let Some(next) = comparisons.get(place) else { continue };
            let is_long = place > 1 && comparisons.len() > place + 1;
            let turns = next[..1] != comparisons[place - 1][..1];
            (!is_long && !turns && group.iter().all(|it| it.number().is_none())).then_some(())?;
        }
        // Equations come first, as they may bring in the names that the rest use.
        for (pair, _) in links().filter(|(_, comparison)| **comparison == "==") {
            for (left, right) in
                pair[0].iter().flat_map(|it| pair[1].iter().map(move |to| (it, to)))
            {
                self.introduce(left, right).or_else(|| self.introduce(right, left));
            }
        }
        for part in groups.iter().flatten().flat_map(Formula::parts) {
            if let Name(name, _) = part
                && comparisons.iter().any(|it| it.starts_with('<'))
                && self.resolve(part).is_none()
            {
                self.adopt_near_name(name);
            }
        }
        groups.iter().for_each(|group| _ = self.name_ends(group));
        // In `a == b == 2`, it is the number that defines the others.
        let mut ordered: Vec<_> = links().collect();
        if comparisons.iter().all(|it| *it == "==") && groups.last()?[0].number().is_some() {
            ordered.reverse();
        }
        for (pair, comparison) in ordered {
            for (left, right) in
                pair[0].iter().flat_map(|it| pair[1].iter().map(move |to| (it, to)))
            {
                if *comparison != "==" || !self.names_columns(left, right) {
                    self.compare_all(left, comparison, right)?;
                }
            }
        }
        Some(())
    }

    fn compare_all(&mut self, left: &Formula, comparison: &str, right: &Formula) -> Option<()> {
        let (lefts, rights) = (self.resolve(left)?, self.resolve(right)?);
        let record = |outline: &Self, it: &Formula| it.bare().and_then(|it| outline[it].record);
        let mut is_used = false;
        for (i, left) in lefts.iter().enumerate() {
            for (j, right) in rights.iter().enumerate() {
                // A name that several kinds of query share is compared within each.
                let is_pair = match (record(self, left), record(self, right)) {
                    (Some(one), Some(other)) if lefts.len() + rights.len() > 2 => one == other,
                    _ => lefts.len() != rights.len() || i == j,
                };
                if is_pair {
                    self.compare(left, comparison, right)?;
                    is_used = true;
                }
            }
        }
        is_used.then_some(())
    }

    pub fn compare(&mut self, left: &Formula, comparison: &str, right: &Formula) -> Option<()> {
        let (left, right) = (self.elementwise(left), self.elementwise(right));
        let is_about_input = |it: &Formula| !it.quantities().is_empty();
        (is_about_input(&left) || is_about_input(&right)).then_some(())?;
        let is_text = |it: &Formula| match it {
            Value(it, _) => self[*it].is_text(),
            _ => matches!(it, Character(_)),
        };
        let gap = i128::from(comparison.len() == 1);
        match (comparison, &left) {
            ("==", _) => self.equate(&left, &right),
            ("!=", _) => self.conditions.push(Apply("!=", vec![left, right])),
            _ if [&left, &right].iter().any(|it| is_text(it) || self.is_node(it)) => return None,
            // Division rounds down, which loosens what it bounds from below.
            ("<" | "<=", _)
                if left
                    .parts()
                    .iter()
                    .any(|it| matches!(it, Apply("/", by) if by[1].number().is_none())) =>
            {
                return None;
            }
            (">" | ">=", _) => return self.compare(&right, ["<=", "<"][gap as usize], &left),
            _ if self.order_neighbours(&left, &right, gap == 1).is_some() => {}
            (_, Apply("abs", inner)) if inner[0].bare().is_some() && right.number().is_some() => {
                self.require(Number(-right.number()?), gap, inner[0].clone());
                self.require(inner[0].clone(), gap, right);
            }
            (_, Apply("sum", inner))
                if gap == 0 && inner[0].bare().is_some_and(|it| self[it].length_of.is_some()) =>
            {
                return self.limit_total(&inner[0], right);
            }
            // `a[i + 1] <= 9` ends a chain about all of `a`.
            _ if right.quantities().iter().all(|it| self.rank(*it) == 0) => {
                self.require(unshifted(left), gap, right);
            }
            _ => self.require(left, gap, right),
        }
        Some(())
    }

    /// `a[i] <= a[i + 1]` says that `a` is sorted.
    fn order_neighbours(&mut self, low: &Formula, high: &Formula, is_strict: bool) -> Option<()> {
        let (Value(array, low), Value(other, high)) = (low, high) else { return None };
        let ([low], [high]) = (&low[..], &high[..]) else { return None };
        let ((letter @ Index(_), from), (same, to)) = (low.offset(), high.offset()) else {
            return None;
        };
        (array == other && letter == same && from.abs_diff(to) == 1).then_some(())?;
        self.learn_order(&self.element(*array), from > to, is_strict)
    }

    fn equate(&mut self, left: &Formula, right: &Formula) {
        let (left, right) = (self.expanded(left), self.expanded(right));
        // Of two lengths the later gives way, and one that may differ between rows before all.
        let standing = |it: &Formula| it.bare().map(|it| (self.rank(it), it));
        let mut sides = [&left, &right];
        sides.sort_by_key(|it| std::cmp::Reverse(standing(it)));
        let [one, other] = sides;
        if left != right && self.define(one, other).or_else(|| self.define(other, one)).is_none() {
            self.conditions.push(Apply("==", vec![left, right]));
        }
    }

    /// Lets `value` stand for a length that was free.
    fn define(&mut self, length: &Formula, value: &Formula) -> Option<()> {
        let (length, offset) = length.offset();
        let Value(length, _) = *length else { return None };
        let is_fixed = |it: usize| it != length && self.rank(it) == 0;
        (self[length].length_of.is_some() && value.quantities().into_iter().all(is_fixed))
            .then_some(())?;
        (!value.parts().iter().any(|it| matches!(it, Index(_)))).then_some(())?;
        self[length].same = Some(value.plus(-offset));
        Some(())
    }

    /// Gives a meaning to the new name in `n == grid.length` or `2 * n == s.length`.
    fn introduce(&mut self, new: &Formula, known: &Formula) -> Option<()> {
        // In "s consists of lowercase letters", `lowercase` is no name for a length.
        let is_word =
            self.placeholder.is_some() && !matches!(new, Name(name, _) if name.len() == 1);
        (self.resolve(new).is_none() && !is_word).then_some(())?;
        let meant = self.resolve(known)?.pop()?;
        let meant = self.expanded(&meant);
        let plain = match new {
            Name(name, at)
                if matches!(at[..], [Number(_)]) && self[meant.bare()?].record.is_none() =>
            {
                Name(column_name(name, at), Vec::new())
            }
            other => other.clone(),
        };
        let Name(name, at) = &plain else {
            let is_new =
                |it: &&Formula| matches!(it, Name(name, at) if at.is_empty() && name.len() == 1);
            let Name(name, _) = new.parts().into_iter().find(is_new)? else { return None };
            let length = meant.bare().filter(|it| self[*it].length_of.is_some())?;
            (self.named(name).is_empty() && self.lines.is_empty()).then_some(())?;
            let added = self.add(name);
            self[added].seen = self[length].seen.clone();
            return Some(());
        };
        match meant.bare() {
            Some(it) if self[it].length_of.is_some() && at.is_empty() && self.lines.is_empty() => {
                if self[it].aliases.is_empty() {
                    self[it].name = self.fresh(name);
                }
                self[it].is_unprinted &= self.rank(it) == 0;
                self[it].aliases.push(key(name));
            }
            Some(it) if self[it].record.is_some() => self[it].aliases.push(column_name(name, at)),
            _ if at.is_empty() && meant.quantities().iter().all(|it| self.rank(*it) == 0) => {
                let added = self.add(name);
                self[added].same = Some(meant);
            }
            _ => return None,
        }
        Some(())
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
                [Index(_)] if self[*list].is_text() => self.name_words(*list, &names),
                [Index(_)] => self.split(*list, &names),
                [] => self.name_elements(*list, written),
                _ => None,
            }
        };
        name_them().is_some()
    }

    /// In `1 <= u_i, v_i <= n`, two new names are the columns of the only list of pairs with none.
    fn name_ends(&mut self, group: &[Formula]) -> Option<()> {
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

    /// The words of a row share one description, so each name stands for them all.
    fn name_words(&mut self, list: usize, names: &[String]) -> Option<()> {
        let width = *self[list].axes.get(1)?;
        self[width].same = Some(Number(names.len() as i128));
        self[list].word_names = names.to_vec();
        Some(())
    }
}

/// `u` for `u_i`, but `x1` for `x_1`.
fn column_name(name: &str, at: &[Formula]) -> String {
    let numbers = at.iter().filter_map(Formula::number).map(|it| it.to_string());
    key(name) + &numbers.collect::<String>()
}

/// `a[i]` for `a[i + 1]`.
fn unshifted(formula: Formula) -> Formula {
    match &formula {
        Value(array, at) if at.len() == 1 && matches!(at[0].offset(), (Index(_), 1)) => {
            Value(*array, vec![at[0].offset().0.clone()])
        }
        _ => formula,
    }
}
