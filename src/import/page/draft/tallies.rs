//! Promises that the tables spell in the spec's own language, and counts of elements.

use std::collections::BTreeSet;

use super::formula::Formula::{self, Apply, Character, Index, Number, Value, Verbatim};
use super::outline::Outline;
use super::{alphabet, legend};

/// The most values that are counted one by one. More are counted by their ranges.
const MAX_SUMMED: usize = 3;

impl Outline {
    /// `text` has `#1`, `#2` for the `operands`, and `I`, `J` for indices of its own.
    pub fn verbatim(&self, text: &str, operands: Vec<Formula>) -> Option<Formula> {
        let is_free = |letter: &char| {
            self.fresh(&letter.to_string()).len() == 1
                && operands.iter().all(|it| !it.parts().contains(&&Index(*letter)))
        };
        let mut free = "ijktuvxyz".chars().filter(is_free);
        let (i, j) = (free.next()?, free.next()?);
        let is_quoted = |at: usize| text[..at].ends_with('\'') && text[at + 1..].starts_with('\'');
        let letter = |(at, c): (usize, char)| match c {
            'I' if !is_quoted(at) => i,
            'J' if !is_quoted(at) => j,
            _ => c,
        };
        Some(Verbatim(text.char_indices().map(letter).collect(), operands))
    }

    /// What is `meant`, with so many axes left: `a` or `a[i]` for one list of numbers.
    pub fn with_axes(&self, meant: &Formula, axes: usize) -> Option<Formula> {
        let Value(quantity, at) = meant else { return None };
        let kept = self.rank(*quantity).checked_sub(axes)?;
        let letters = [Index('i'), Index('j')].into_iter().skip(at.len());
        let is_plain = self[*quantity].columns.is_empty() && !self.is_parameter(*quantity);
        is_plain.then(|| Value(*quantity, at.iter().cloned().chain(letters).take(kept).collect()))
    }

    /// `rule` is a number of axes and a condition on the `subjects`, taken with that many each.
    pub fn learn_rule(&mut self, subjects: &[Formula], rule: &str) -> Option<()> {
        let (axes, text) = rule.split_once(" : ")?;
        let operands = subjects.iter().map(|it| self.with_axes(it, axes.parse().ok()?));
        let operands = operands.collect::<Option<Vec<_>>>()?;
        let size = if text.contains("#2") { 2 } else { 1 };
        (size == 1 || operands.len() == 2).then_some(())?;
        for operands in operands.chunks(size) {
            self.conditions.push(self.verbatim(text, operands.to_vec())?);
        }
        Some(())
    }

    /// Whether the value, or the length of each list, is known to be at most `limit`.
    pub fn is_small(&self, meant: &Formula, limit: &str) -> Option<()> {
        let quantity = meant.bare()?;
        let size = self[quantity].axes.last().unwrap_or(&quantity);
        (self.extremes()[*size][1]? <= limit.parse().ok()?).then_some(())
    }

    /// Lets a name stand for a count in `meant`. `rule` is `NAME : HOW : WHAT`, where `HOW` is
    /// `if` for a test of `#`, `of` for listed values, `called` for a word that the page explains,
    /// and `as` for the count itself.
    pub fn learn_tally(&mut self, meant: &Formula, rule: &str) -> Option<()> {
        let [name, how, what] = rule.splitn(3, " : ").collect::<Vec<_>>()[..] else { return None };
        let Value(array, at) = meant else { return None };
        // Of a list of words, each has its own count; a grid has one.
        let axes = self.rank(*array).checked_sub(at.len()).filter(|it| *it > 0);
        let axes = axes.unwrap_or(self.rank(*array));
        let whole = self.with_axes(meant, axes).filter(|_| (1..=2).contains(&axes))?;
        let count = match how {
            "if" if !self[*array].is_text() => self.count_if(whole, axes, what)?,
            "as" if axes == 1 => self.verbatim(what, vec![whole])?,
            // "One 'a' and 'b'" is one of each.
            "of" if what.contains(" and ") || what.contains(", ") => return None,
            "of" => self.count_of(whole, axes, &alphabet::listed(what)?)?,
            "called" => {
                self.count_of(whole, axes, &alphabet::listed(&self.called(*array, what)?)?)?
            }
            _ => return None,
        };
        self.quantities.iter_mut().for_each(|it| it.aliases.retain(|alias| alias != name));
        let tally = self.add("");
        (self[tally].aliases, self[tally].same) = (vec![name.to_owned()], Some(count));
        Some(())
    }

    fn count_if(&self, whole: Formula, axes: usize, test: &str) -> Option<Formula> {
        let (positions, element) = match axes {
            1 => ("I in 0..<len(#1)", "#1[I]"),
            _ => ("I in 0..<len(#1), J in 0..<len(#1[I])", "#1[I][J]"),
        };
        let test = test.replace("'#'", "35").replace('#', element);
        self.verbatim(&format!("count({positions}, {test})"), vec![whole])
    }

    fn count_of(&self, whole: Formula, axes: usize, items: &[String]) -> Option<Formula> {
        let is_text = self[whole.bare()?].is_text();
        let code = |item: &String| match is_text {
            true => item.parse::<char>().ok().map(|it| it as i64),
            false => item.parse().ok(),
        };
        let codes = items.iter().map(code).collect::<Option<BTreeSet<i64>>>()?;
        let item = |code: i64| match u8::try_from(code).map(char::from) {
            Ok(c) if is_text && !"'\\".contains(c) => Character(c),
            _ => Number(code.into()),
        };
        if codes.len() <= MAX_SUMMED {
            let counts = codes.iter().map(|it| Apply("count", vec![whole.clone(), item(*it)]));
            return counts.reduce(|one, other| Apply("+", vec![one, other]));
        }
        let spelled = |code: i64| match item(code) {
            Character(c) => format!("'{c}'"),
            _ => code.to_string(),
        };
        let codes = Vec::from_iter(codes);
        let tests = codes.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
            [first, .., last] => format!("{} <= # <= {}", spelled(*first), spelled(*last)),
            _ => format!("# == {}", spelled(run[0])),
        });
        self.count_if(whole, axes, &Vec::from_iter(tests).join(" or "))
    }

    /// The value of `array` that the page explains with `word`, as "black" may be `'#'`.
    fn called(&self, array: usize, word: &str) -> Option<String> {
        let is_seen = |value: &str| {
            let value = value.trim_matches('\'');
            let code = match self[array].is_text() {
                true => value.bytes().next().map(i128::from),
                false => value.parse().ok(),
            };
            self[array].seen.iter().flatten().any(|it| Some(*it) == code)
        };
        legend::meaning(&self.legend, word, is_seen).map(str::to_owned)
    }

    /// The only list with so few values that a page may give each a meaning.
    pub fn only_map(&self) -> Option<Formula> {
        let ranges = self.extremes();
        let has_few_values = |it: &usize| {
            let is_small = matches!(ranges[*it], [Some(-1..), Some(..=4)]);
            self.rank(*it) > 0
                && self[*it].columns.is_empty()
                && self[*it].length_of.is_none()
                && (self[*it].is_text() || is_small)
        };
        let [map] = self.ids().filter(has_few_values).collect::<Vec<_>>()[..] else { return None };
        Some(Value(map, Vec::new()))
    }
}
