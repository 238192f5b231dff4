//! Finds the quantities that a page's names stand for.

use super::formula::Formula::{self, Apply, Index, Name, Number, Value};
use super::outline::{LETTERS, Outline, PLACEHOLDER, key};

/// The most quantities that one term may stand for.
const MAX_MEANINGS: usize = 32;

const POSITIONS: [&str; 3] = ["row", "col", "column"];
const NUMBERS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

impl Outline {
    pub fn named(&self, name: &str) -> Vec<usize> {
        let name = key(name);
        let is_in_scope = |it: &usize| match (self.kind_in_scope, self[*it].record) {
            (Some(kind), Some(record)) => record == kind || !self.kinds().any(|it| it.1 == record),
            _ => true,
        };
        self.ids().filter(|it| self[*it].aliases.contains(&name)).filter(is_in_scope).collect()
    }

    /// What `formula` can stand for: `x_i` is each of `x_1` and `x_2`, and `Node` each tree.
    pub fn resolve(&mut self, formula: &Formula) -> Option<Vec<Formula>> {
        let meanings = match formula {
            Name(name, _) if name == PLACEHOLDER => vec![self.placeholder.clone()?],
            Name(name, at) => self.resolve_name(name, at)?,
            Apply(operator, operands) => {
                let operands: Vec<_> =
                    operands.iter().map(|it| self.resolve(it)).collect::<Option<_>>()?;
                let count = operands.iter().map(Vec::len).max()?;
                let nth = |n: usize| {
                    let pick = |all: &Vec<Formula>| {
                        [1, count].contains(&all.len()).then(|| all[n % all.len()].clone())
                    };
                    self.applied(operator, operands.iter().map(pick).collect::<Option<_>>()?)
                };
                (0..count).map(nth).collect::<Option<_>>()?
            }
            other => vec![other.clone()],
        };
        (1..=MAX_MEANINGS).contains(&meanings.len()).then_some(meanings)
    }

    /// The one thing that `text` stands for.
    pub fn formula(&mut self, text: &str) -> Option<Formula> {
        let mut meanings = self.resolve(&Formula::parse(text)?)?;
        meanings.pop().filter(|_| meanings.is_empty())
    }

    fn applied(&self, operator: &'static str, operands: Vec<Formula>) -> Option<Formula> {
        match (operator, &operands[..]) {
            ("len" | "|", [Value(it, at)]) if at.len() < self[*it].axes.len() => {
                let is_length = operator == "len" || self[*it].is_text();
                let at = if self[*it].record.is_some() && at.is_empty() && self[*it].is_text() {
                    vec![Index('i')]
                } else {
                    at.clone()
                };
                Some(match is_length {
                    true => Value(*self[*it].axes.get(at.len())?, at),
                    false => Apply("abs", vec![self.element(*it)]),
                })
            }
            ("len", _) => None,
            // `max(a[i])` is that of the whole array.
            ("min" | "max", [all]) => Some(Apply(operator, vec![Value(all.bare()?, Vec::new())])),
            ("|", _) => Some(Apply("abs", operands)),
            _ => Some(Formula::apply(operator, operands)),
        }
    }

    fn resolve_name(&mut self, name: &str, at: &[Formula]) -> Option<Vec<Formula>> {
        let spelled = |it: &Formula| match it {
            Name(name, at) if at.is_empty() => Some(name.clone()),
            Number(number) => Some(number.to_string()),
            // `x_{1i}` is a name, though it reads as a product.
            Apply("*", parts) => match &parts[..] {
                [Number(number), Name(letter, _)] => Some(format!("{number}{letter}")),
                _ => None,
            },
            _ => None,
        };
        let whole = at.iter().map(spelled).collect::<Option<String>>().map(|it| key(name) + &it);
        let mut found = whole.map_or_else(Vec::new, |whole| self.named(&whole));
        if !found.is_empty() {
            return found.into_iter().map(|it| self.subscripted(it, Vec::new())).collect();
        }
        found = self.named(name);
        found.retain(|it| self.rank(*it) > 0);
        if !found.is_empty() {
            // `S_{HW}` and `S_{11}` are two subscripts each.
            let both = at
                .first()
                .and_then(spelled)
                .filter(|it| at.len() == 1 && it.len() == 2 && self.rank(found[0]) == 2);
            let both = both.filter(|it| it != "ij" && !self.lines.is_empty());
            let both: Option<Vec<_>> =
                both.and_then(|it| it.split_inclusive(|_| true).map(Formula::parse).collect());
            let at = self.subscripts(both.as_deref().unwrap_or(at))?;
            if let ([list], [Index(_), Number(place)]) = (&found[..], &at[..])
                && !self[*list].kinds.is_empty()
            {
                return self.columns_of_kinds(*list, *place);
            }
            // `pairs[i][j]` is a word of either column.
            if let ([list], [row @ Index(_), Index(_)]) = (&found[..], &at[..])
                && self[*list].is_text()
                && !self[*list].columns.is_empty()
            {
                return Some(
                    self[*list].columns.iter().map(|it| Value(*it, vec![row.clone()])).collect(),
                );
            }
            return found.into_iter().map(|it| self.subscripted(it, at.clone())).collect();
        }
        let is_it = |it: &String| [it.clone(), format!("{it}i")].contains(&key(name));
        if let Some(list) = self.ids().find(|it| self[*it].character_names.iter().any(is_it)) {
            return Some(vec![Value(list, vec![Index('i'), Index('j')])]);
        }
        if at.is_empty() {
            return self.resolve_flattened(name);
        }
        let is_numbered = |alias: &String| {
            let rest = alias.strip_prefix(name).unwrap_or_default();
            !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit())
        };
        let is_any = self.subscripts(at)?.iter().all(|it| matches!(it, Index(_)));
        let numbered = self.ids().filter(|it| is_any && self[*it].aliases.iter().any(is_numbered));
        Some(numbered.map(|it| Value(it, Vec::new())).collect())
    }

    /// `ai` for `a_i`, `HW` for `H * W`, or a letter that runs over positions.
    fn resolve_flattened(&mut self, name: &str) -> Option<Vec<Formula>> {
        if let Some(letter) = ['i', 'j'].into_iter().find(|it| name == it.to_string()) {
            return Some(vec![Index(letter)]);
        }
        if let Some(number) = NUMBERS.iter().position(|it| *it == name) {
            return Some(vec![Number(number as i128)]);
        }
        if let ("array" | "string", [only]) = (name, &self.arrays()[..])
            && self[*only].is_text() == (name == "string")
            && self.rank(*only) == 1
        {
            return Some(vec![Value(*only, Vec::new())]);
        }
        for cut in (1..name.len()).rev().take(2) {
            let (base, rest) = name.split_at(cut);
            let is_array = self.named(base).iter().any(|it| self.rank(*it) > 0);
            let at: Option<Vec<_>> = rest.split_inclusive(|_| true).map(Formula::parse).collect();
            if let Some(at) = at.filter(|_| is_array || ["i", "j", "ij"].contains(&rest))
                && let Some(found) = self.resolve_name(base, &at).filter(|it| !it.is_empty())
            {
                return Some(found);
            }
        }
        let is_alike = |alias: &String| alias.eq_ignore_ascii_case(name);
        if let Some(alike) = self.ids().find(|it| self[*it].aliases.iter().any(is_alike)) {
            return Some(vec![Value(alike, Vec::new())]);
        }
        let factor = |letter: &str| match self.named(letter)[..] {
            [it] if self.rank(it) == 0 => Some(Value(it, Vec::new())),
            _ => None,
        };
        let (first, second) = name.split_at_checked(1).filter(|_| name.len() == 2)?;
        Some(vec![Apply("*", vec![factor(first)?, factor(second)?])])
    }

    fn subscripts(&mut self, at: &[Formula]) -> Option<Vec<Formula>> {
        let mut resolved = Vec::new();
        for subscript in at {
            match subscript {
                Name(name, inner) if inner.is_empty() && name == "ij" => {
                    resolved.extend([Index('i'), Index('j')]);
                }
                Name(name, inner)
                    if inner.is_empty()
                        && (name.len() == 1 || at.len() == 2 && POSITIONS.contains(&&**name))
                        && self.named(name).iter().all(|it| self.rank(*it) > 0) =>
                {
                    resolved.extend(name.chars().take(1).map(Index));
                }
                _ => {
                    let meant = self.resolve(subscript)?.pop()?;
                    let is_array =
                        matches!(&meant, Value(it, at) if at.is_empty() && self.rank(*it) > 0);
                    resolved.push(Some(meant).filter(|_| !is_array)?);
                }
            }
        }
        Some(resolved)
    }

    /// Takes a name that nothing has for the one that it begins or extends: a page may say `start`
    /// in its constraints and `startTime` in its examples.
    pub fn adopt_near_name(&mut self, name: &str) {
        let is_near = |alias: &String| {
            alias.len().min(name.len()) > 2 && (alias.starts_with(name) || name.starts_with(alias))
        };
        let near: Vec<_> = self.ids().filter(|it| self[*it].aliases.iter().any(is_near)).collect();
        let is_one = near.iter().all(|it| self[*it].aliases[0] == self[near[0]].aliases[0]);
        if is_one && self.lines.is_empty() {
            near.into_iter().for_each(|it| self[it].aliases.push(key(name)));
        }
    }

    /// `edges[i][0]` is a column.
    fn subscripted(&mut self, array: usize, mut at: Vec<Formula>) -> Option<Formula> {
        // A page speaks of a method's parameter as in any one call.
        if self.is_parameter(array) {
            at.insert(0, Index('o'));
        }
        if let [row, Number(place)] = &at[..]
            && matches!(row.offset().0, Index(_))
            && self.lines.is_empty()
            && self.split(array, &[]).is_some()
        {
            let column = self[array].columns.get(usize::try_from(*place).ok()?)?;
            return Some(Value(*column, vec![row.clone()]));
        }
        (at.len() <= self.rank(array)).then_some(Value(array, at))
    }

    /// `formula` with an array of numbers standing for any of its elements.
    pub fn elementwise(&self, formula: &Formula) -> Formula {
        match formula {
            Value(it, at) if !self[*it].is_text() => {
                let unused = LETTERS.map(Index).into_iter().filter(|letter| !at.contains(letter));
                Value(*it, at.iter().cloned().chain(unused).take(self.rank(*it)).collect())
            }
            Apply(operator, operands) => {
                let is_fold = matches!(*operator, "sum" | "count" | "height" | "distinct")
                    || matches!(*operator, "min" | "max") && operands.len() == 1;
                let each = |it: &Formula| if is_fold { it.clone() } else { self.elementwise(it) };
                Apply(operator, operands.iter().map(each).collect())
            }
            other => other.clone(),
        }
    }
}
