//! Names that a function's constraints use and nothing defines. They are matched with what no
//! constraint mentions, if that can be done in just one way.

use super::formula::Formula::{Name, Number, Value};
use super::formula::chain;
use super::outline::{Holds, Outline, key};

impl Outline {
    /// This outline, with a meaning for each unknown name in the `formulas`.
    pub fn with_names_matched<'a>(&self, formulas: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut unknown: Vec<String> = Vec::new();
        for term in formulas.filter_map(chain).flat_map(|it| it.0).flatten() {
            for part in term.parts() {
                if let Name(name, _) = part
                    && !unknown.contains(name)
                    && self.clone().resolve(part).is_none()
                {
                    unknown.push(name.clone());
                }
            }
        }
        let free = self.arguments.iter().copied().filter(|it| self.is_unmentioned(*it));
        let (free, mut outline) = (Vec::from_iter(free), self.clone());
        match (&unknown[..], &free[..]) {
            ([name], [array]) if name.len() > 2 => outline[*array].aliases.push(key(name)),
            ([_, _, ..], [_, ..]) => {
                free.iter().try_for_each(|it| outline.name_parts(*it, &unknown))?
            }
            _ => return None,
        }
        Some(outline)
    }

    /// Whether nothing is known of the values of an array.
    fn is_unmentioned(&self, array: usize) -> bool {
        let is_own = |it: usize| it == array || self[array].columns.contains(&it);
        let mut bounded = self.inequalities.iter().flat_map(|it| [&it.low, &it.high]);
        let is_bounded = bounded.any(|it| self.expanded(it).quantities().into_iter().any(is_own));
        let is_listed = self[array].characters.is_some() || self[array].domain.is_some();
        self.rank(array) > 0 && !is_bounded && !is_listed
    }

    /// The `names` are the columns of a list, or the elements of one short array.
    fn name_parts(&mut self, array: usize, names: &[String]) -> Option<()> {
        if self.rank(array) > 1 {
            return self.split(array, &Vec::from_iter(names.iter().map(|it| key(it))));
        }
        let is_as_long = self.length(*self[array].axes.last()?) == Number(names.len() as i128);
        (is_as_long && self[array].holds == Holds::Integers).then_some(())?;
        for (place, name) in (0..).zip(names) {
            let element = self.add("");
            self[element].aliases = vec![key(name), key(name) + "i"];
            self[element].same = Some(Value(array, vec![Number(place)]));
        }
        Some(())
    }
}
