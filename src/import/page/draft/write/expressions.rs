//! Writes formulas as the expressions of an `input.spec`.

use super::super::formula::Formula::{
    self, Apply, Character, Index, Name, Number, Value, Verbatim,
};
use super::SpecWriter;

impl SpecWriter {
    /// A condition on elements holds for all of them.
    pub fn condition(&self, formula: &Formula) -> String {
        let outline = &self.outline;
        if matches!(formula, Apply("each", parts) if parts[0] == Index('i')) {
            return self.indexed(formula);
        }
        if let Apply("<=", sides) = formula
            && let [least @ Number(_), count @ (Apply("count", _) | Verbatim(..))] = &sides[..]
        {
            return self.condition(&Apply(">=", vec![count.clone(), least.clone()]));
        }
        let arrays: Vec<_> = formula
            .parts()
            .into_iter()
            .filter(|it| matches!(it, Value(it, _) if outline.rank(*it) > 0))
            .collect();
        let record = |it: &Formula| {
            it.bare().filter(|it| outline.rank(*it) == 1).and_then(|it| outline[it].record)
        };
        let is_of_columns =
            arrays.iter().all(|it| record(it).is_some() && record(it) == record(arrays[0]));
        let has_fold = formula
            .parts()
            .iter()
            .any(|it| matches!(it, Apply("sum" | "any" | "count", _) | Verbatim(..)));
        if is_of_columns && free_index(formula).is_none() && !has_fold {
            return self.bare(formula);
        }
        self.quantified("all", formula)
    }

    /// `formula` under `fold` for each letter that runs over an axis in it.
    fn quantified(&self, fold: &str, formula: &Formula) -> String {
        // Each letter with its first and last position, which `a[i + 1]` moves.
        let mut letters: Vec<(char, i128, Formula)> = Vec::new();
        let mut pending = vec![formula];
        while let Some(part) = pending.pop() {
            let (quantity, at) = match part {
                Value(quantity, at) => (*quantity, at),
                Apply(operator, operands) if !matches!(*operator, "sum" | "any") => {
                    pending.extend(operands.iter().rev());
                    continue;
                }
                Verbatim(_, operands) => {
                    pending.extend(operands.iter().rev());
                    continue;
                }
                _ => continue,
            };
            let owner = self.outline[quantity].length_of.map_or(quantity, |it| it.0);
            for (axis, subscript) in at.iter().enumerate() {
                let (Index(letter), shift) = subscript.offset() else {
                    pending.push(subscript);
                    continue;
                };
                let length = Value(self.outline[owner].axes[axis], at[..axis].to_vec());
                let first = self.outline[owner].first - shift;
                let last = self.outline.expanded(&length).plus(first - 1);
                match letters.iter_mut().find(|it| it.0 == *letter) {
                    None => letters.push((*letter, first, last)),
                    Some((_, from, to))
                        if to.offset().0 == last.offset().0 || to.number().is_some() =>
                    {
                        let end = |it: &Formula| it.number().unwrap_or(it.offset().1);
                        *from = first.max(*from);
                        *to = if end(&last) < end(to) { last } else { to.clone() };
                    }
                    Some(_) => {}
                }
            }
        }
        letters.iter().rev().fold(self.indexed(formula), |text, (letter, first, last)| {
            format!("{fold}({letter} in {first}..{}, {text})", self.indexed(last))
        })
    }

    /// With columns named as in a range.
    pub fn bare(&self, formula: &Formula) -> String {
        self.formula(formula, false, 0)
    }

    pub fn indexed(&self, formula: &Formula) -> String {
        self.formula(formula, true, 0)
    }

    /// `tightness` is that of the operator around it.
    fn formula(&self, formula: &Formula, is_indexed: bool, tightness: u8) -> String {
        let list = |all: &[Formula]| {
            all.iter().map(|it| self.formula(it, is_indexed, 0)).collect::<Vec<_>>().join(", ")
        };
        let (text, own) = match formula {
            Number(number) => {
                (spelled(*number), if spelled(*number).contains(['-', '^']) { 2 } else { 9 })
            }
            Character(c) => (format!("'{c}'"), 9),
            Index(letter) => (letter.to_string(), 9),
            Name(name, _) => (name.clone(), 9),
            Value(quantity, at) => (self.value(*quantity, if is_indexed { at } else { &[] }), 9),
            Verbatim(text, operands) => {
                let fill = |text: String, (place, operand): (usize, &Formula)| {
                    text.replace(&format!("#{}", place + 1), &self.formula(operand, true, 9))
                };
                (operands.iter().enumerate().fold(text.clone(), fill), 9)
            }
            Apply("nudged", parts) => (nudged(parts).unwrap_or_else(|| list(&parts[..1])), 9),
            Apply("sum", parts)
                if parts[0].bare().is_some_and(|it| self.outline[it].length_of.is_none()) =>
            {
                (format!("sum({})", self.bare(&parts[0])), 9)
            }
            Apply("sum", parts) => (self.quantified("sum", &parts[0]), 9),
            Apply("any", parts) => (self.quantified("any", &parts[0]), 9),
            Apply("each", parts) => {
                let part = |place: usize| self.formula(&parts[place], is_indexed, 0);
                (format!("all({} in {}..{}, {})", part(0), part(1), part(2), part(3)), 9)
            }
            Apply("not", parts) => (format!("not ({})", list(parts)), 9),
            Apply(",", parts) => (format!("({})", list(parts)), 9),
            Apply(operator, parts) => match *operator {
                "or" | "and" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/"
                | "%" | "^" => {
                    let own = [&["+", "-"][..], &["*", "/", "%"], &["^"]]
                        .iter()
                        .position(|it| it.contains(operator))
                        .map_or(0, |it| it as u8 + 2);
                    let side = |(place, it)| {
                        self.formula(
                            it,
                            is_indexed,
                            own + u8::from(own > 0 && (place > 0 || own == 4)),
                        )
                    };
                    (
                        parts
                            .iter()
                            .enumerate()
                            .map(side)
                            .collect::<Vec<_>>()
                            .join(&format!(" {operator} ")),
                        own,
                    )
                }
                function => (format!("{function}({})", list(parts)), 9),
            },
        };
        if own < tightness { format!("({text})") } else { text }
    }

    fn value(&self, quantity: usize, at: &[Formula]) -> String {
        let it = &self.outline[quantity];
        if let Some((owner, _)) = it.length_of.filter(|_| it.is_unprinted) {
            return format!("len({})", self.value(owner, at));
        }
        let first = if self.index_of(quantity).is_some() { 0 } else { it.first };
        at.iter().fold(it.name.clone(), |text, subscript| {
            format!("{text}[{}]", self.indexed(&subscript.plus(-first)))
        })
    }
}

/// A letter that `formula` uses as a number, and not as a subscript.
pub fn free_index(formula: &Formula) -> Option<char> {
    match formula {
        Index(letter) => Some(*letter),
        Apply(_, operands) => operands.iter().find_map(free_index),
        _ => None,
    }
}

/// A whole bound moved by one unit of the last decimal, for a strict inequality.
fn nudged(parts: &[Formula]) -> Option<String> {
    let [Number(bound), Number(step), Number(decimals)] = *parts else { return None };
    let decimals = decimals as usize;
    Some(format!("{:.decimals$}", bound as f64 + step as f64 / 10_f64.powi(decimals as i32)))
}

/// `2e5` and `2^31 - 1`, as people write them.
fn spelled(number: i128) -> String {
    let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
    let digits = size.to_string();
    let leading = digits.trim_end_matches('0');
    match digits.len() - leading.len() {
        zeros @ 4.. if leading.len() == 1 => format!("{sign}{leading}e{zeros}"),
        _ if size > 1 << 14 && size.is_power_of_two() => format!("{sign}2^{}", size.ilog2()),
        _ if number > 1 << 14 && (size + 1).is_power_of_two() => {
            format!("2^{} - 1", size.ilog2() + 1)
        }
        _ => number.to_string(),
    }
}
