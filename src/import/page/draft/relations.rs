//! Adds a formula of the page to the outline: `1 <= k <= n == nums.length`.

use super::columns::column_name;
use super::formula::Formula::{self, Apply, Character, Index, Name, Number, Value};
use super::formula::chain;
use super::notation::split_outside;
use super::outline::{Outline, key};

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
            let turns = next[..1] != comparisons[place - 1][..1] || matches!(*next, "!=" | "==");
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
        if comparison == "!="
            && let Some(sides) = self.as_tuples(left, right)
        {
            self.conditions.push(Apply("!=", sides.into()));
            return Some(());
        }
        let (left, right) = (self.elementwise(left), self.elementwise(right));
        let is_about_input = |it: &Formula| !it.quantities().is_empty();
        (is_about_input(&left) || is_about_input(&right)).then_some(())?;
        let is_text = |it: &Formula| match it {
            Value(it, _) => self[*it].is_text(),
            _ => matches!(it, Character(_)),
        };
        let gap = i128::from(comparison.len() == 1);
        let is_tuple = |it: &Formula| matches!(it, Apply(",", _));
        (is_tuple(&left) == is_tuple(&right)).then_some(())?;
        let is_element =
            left.bare().is_some_and(|it| self.rank(it) > 0 && self[it].length_of.is_none())
                && !is_text(&left);
        match (comparison, &left) {
            ("==", _) if is_element && right.number().is_some() => {
                self.require(left.clone(), 0, right.clone());
                self.require(right, 0, left);
            }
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

    /// Two lists of a function differ if they do in one place: `start != end`, `p[i] != [x, y]`.
    fn as_tuples(&mut self, left: &Formula, right: &Formula) -> Option<[Formula; 2]> {
        self.lines.is_empty().then_some(())?;
        let is_whole = |it: &Formula| matches!(it, Value(it, at) if at.is_empty() && self.rank(*it) == 1 && self[*it].record.is_none());
        if is_whole(left) && is_whole(right) {
            return Some([left.clone(), right.clone()]);
        }
        let mut tuple = |formula: &Formula| match formula {
            Apply(",", _) => Some(self.elementwise(formula)),
            Value(list, at) if self[*list].is_text() || self[*list].record.is_some() => None,
            Value(list, at) if at.is_empty() && self.rank(*list) == 1 => {
                let count = self.length(self[*list].axes[0]).number().filter(|it| *it <= 8)?;
                Some(Apply(",", (0..count).map(|it| Value(*list, vec![Number(it)])).collect()))
            }
            Value(list, at) if at.len() == 1 && self.rank(*list) == 2 => {
                self.split(*list, &[])?;
                Some(Apply(
                    ",",
                    self[*list].columns.iter().map(|it| Value(*it, at.clone())).collect(),
                ))
            }
            _ => None,
        };
        Some([tuple(left)?, tuple(right)?])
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
