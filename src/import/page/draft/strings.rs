//! What a page says of the values that a quantity may take, and of strings.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::alphabet;
use super::formula::Formula::{self, Apply, Index, Number, Value};
use super::outline::{Outline, only};
use super::topic::Topic;
use crate::text;

const POSITIVE: &str = "[1-9][0-9]*";
/// What the patterns of a family have in common, and the one that admits all that the rest do.
const LOOSEST: [(&str, &str); 2] = [("[1-9]", "0|[1-9][0-9]*"), ("[^ ]", "[^ ](.*[^ ])?")];

static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r#"(?:^|[^\w'"])('[!-~]'|"[!-~]")"#));
static INTERVAL: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"\[-?[0-9]+, ?-?[0-9]+\]$"));
/// Words for more characters than those that are quoted.
static OPEN_ENDED: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r#"(?i)(?:case|latin|english|capital|small) letters?\b(?:[^ ]|$| [a-z(-])|\bdigits?\b(?:[^ ]|$| [a-z(-])|['"] ?(?:to|-|\.\.\.) ?['"]"#,
    )
});

impl Outline {
    /// `is_whole` tells "s is A or B" from "s consists of A and B".
    pub fn learn_values(&mut self, meant: &Formula, listed: &str, is_whole: bool) -> Option<()> {
        let (quantity, Value(_, at)) = (meant.bare()?, meant) else { return None };
        if self[quantity].is_text() && !self[quantity].columns.is_empty() {
            let columns = self[quantity].columns.clone();
            let mut words = columns.into_iter().map(|it| Value(it, vec![Index('i')]));
            return words.try_for_each(|it| self.learn_values(&it, listed, is_whole));
        }
        let items = alphabet::listed(listed).filter(|_| !INTERVAL.is_match(listed))?;
        if !self[quantity].is_text() {
            let mut numbers: Vec<i128> = items
                .iter()
                .map(|it| it.parse::<i64>().ok().map(i128::from))
                .collect::<Option<_>>()?;
            numbers.sort_by_key(|it| (it.abs(), *it < 0));
            numbers.dedup();
            let (low, high) = (*numbers.iter().min()?, *numbers.iter().max()?);
            self.require(Number(low), 0, self.element(quantity));
            self.require(self.element(quantity), 0, Number(high));
            if high - low >= numbers.len() as i128 {
                let numbers: Vec<_> = numbers.iter().map(i128::to_string).collect();
                self[quantity].domain = Some(format!("{{{}}}", numbers.join(", ")));
            }
            return Some(());
        }
        let length = *self[quantity].axes.last()?;
        let is_free = self[length].same.is_none() && !self[quantity].is_list;
        if is_whole && items.iter().any(|item| item.len() > 1) {
            let is_word = |item: &String| !item.contains([' ', '"', '\\']);
            (is_free && items.iter().all(is_word)).then_some(())?;
            self[length].same = Some(Number(1));
            self[quantity].domain = Some(format!("{{\"{}\"}}", items.join("\", \"")));
            return Some(());
        }
        let is_single = only(&self[length].seen.concat()) == Some(1);
        let is_string = at.len() < self[quantity].axes.len();
        if is_whole && is_free && is_single && is_string && !listed.contains("letters") {
            self[length].same = Some(Number(1));
        }
        self.narrow(quantity, items.concat().chars().collect())
    }

    /// As [`Self::learn_values`], for words that may only mean to count: "n letters".
    pub fn learn_letters(&mut self, meant: &Formula, listed: &str) -> Option<()> {
        let is_count = matches!(listed, "letter" | "letters");
        meant.bare().filter(|it| self[*it].is_text() && !is_count)?;
        self.learn_values(meant, &listed.replace("as well as", "and"), false)
    }

    /// A string that may hold the characters known so far has none of those `listed`.
    pub fn learn_absent(&mut self, meant: &Formula, listed: &str) -> Option<()> {
        let (text, absent) = (meant.bare()?, alphabet::listed(listed)?);
        let absent = absent
            .iter()
            .map(|it| it.strip_prefix('\\').filter(|it| it.len() == 1).unwrap_or(it).parse().ok());
        let absent: BTreeSet<char> = absent.collect::<Option<_>>()?;
        self.narrow(text, self[text].characters.as_ref()? - &absent)
    }

    /// A string is a whole number from `LOW` to `HIGH`, which is `0` or `1` to a power of ten.
    pub fn learn_spelled_number(&mut self, meant: &Formula, range: &str) -> Option<()> {
        let (low, high) = range.split_once(" : ")?;
        let (low, high) = (self.formula(low)?.number()?, self.formula(high)?.number()?);
        let digits = high.checked_ilog10().filter(|it| 10_i128.pow(*it) == high)?;
        (0..=1).contains(&low).then(|| self.learn_numeral(meant, &format!("{low} <= {digits}")))?
    }

    /// Characters by their codes: `LOW HIGH`.
    pub fn learn_codes(&mut self, meant: &Formula, range: &str) -> Option<()> {
        let text = meant.bare().filter(|it| self[*it].is_text())?;
        let (low, high) = range.split_once(' ')?;
        let (low, high) = (low.parse::<u8>().ok()?, high.parse::<u8>().ok().filter(u8::is_ascii)?);
        if low >= b' ' && high <= b'~' {
            return self.narrow(text, (low..=high).map(char::from).collect());
        }
        self[text].domain = Some(format!("ascii({low}..{high})"));
        Some(())
    }

    /// The first `count` lowercase letters.
    pub fn learn_first_letters(&mut self, meant: &Formula, count: &str) -> Option<()> {
        let text = meant.bare().filter(|it| self[*it].is_text())?;
        let count = usize::try_from(self.formula(count)?.number()?).ok()?;
        self.narrow(text, ('a'..='z').take(count).collect())
    }

    /// Two accounts of what a string holds are both true, and the samples keep to both.
    pub fn narrow(&mut self, text: usize, mut characters: BTreeSet<char>) -> Option<()> {
        let known = self[text].characters.as_ref();
        characters.retain(|c| (' '..='~').contains(c) && known.is_none_or(|it| it.contains(c)));
        (!characters.is_empty() && self.seen_characters(text).is_subset(&characters))
            .then_some(())?;
        self[text].characters = Some(characters);
        Some(())
    }

    pub fn seen_characters(&self, text: usize) -> BTreeSet<char> {
        self[text].seen.iter().flatten().map(|code| char::from(*code as u8)).collect()
    }

    /// A page may explain a string's characters one by one, and never list them. They are then
    /// those that it quotes, if that accounts for all in the samples.
    pub fn take_quoted_alphabets(&mut self, passage: &str) {
        let quoted = |found: regex::Captures| found[1].chars().nth(1);
        let mut characters: BTreeSet<_> =
            QUOTED.captures_iter(passage).filter_map(quoted).collect();
        let words: Vec<&str> =
            passage.split([' ', ',']).map(|it| it.strip_suffix('.').unwrap_or(it)).collect();
        let lacking: Vec<_> = self.ids().filter(|it| self[*it].lacks_alphabet()).collect();
        let seen: BTreeSet<char> =
            lacking.iter().flat_map(|it| self.seen_characters(*it)).collect();
        // A browser's copy does not show code type.
        characters
            .extend(seen.iter().filter(|c| !c.is_lowercase() && words.contains(&&*c.to_string())));
        let is_alike =
            lacking.iter().all(|it| self.seen_characters(*it).len() * 2 > characters.len());
        if characters.len() > 1
            && is_alike
            && seen.is_subset(&characters)
            && !OPEN_ENDED.is_match(passage)
        {
            lacking.into_iter().for_each(|it| _ = self.narrow(it, characters.clone()));
        }
    }

    /// `rule` is a formula with `#` for the length of each string.
    pub fn learn_string_length(
        &mut self,
        meant: &Formula,
        topic: &Topic,
        rule: &str,
    ) -> Option<()> {
        let (text, Value(_, at)) = (meant.bare().filter(|it| self[*it].is_text())?, meant) else {
            return None;
        };
        // Of a function's list of words, "the length" is that of the list.
        let is_list =
            self.lines.is_empty() && self[text].record.is_none() && at.len() + 1 < self.rank(text);
        (!is_list || topic.is_of_items).then_some(())?;
        self.relate_placeholder(self.element(*self[text].axes.last()?), rule)
    }

    /// Whether a string has no greatest length so far, and the samples tell something of it.
    pub fn has_free_length(&self, meant: &Formula) -> bool {
        let length =
            meant.bare().filter(|it| self[*it].is_text()).and_then(|it| self[it].axes.last());
        length.is_some_and(|&it| {
            let is_unbounded = self.extremes()[it][1].is_none();
            self[it].same.is_none()
                && is_unbounded
                && only(&self[it].seen.concat()).is_none_or(|it| it > 2)
        })
    }

    /// What the page calls characters or letters has one of them, if the samples agree.
    pub fn learn_single(&mut self, meant: &Formula) -> Option<()> {
        let text = meant.bare().filter(|it| self[*it].is_text())?;
        let length = *self[text].axes.last()?;
        (only(&self[length].seen.concat()) == Some(1)).then(|| self[length].same = Some(Number(1)))
    }

    /// A number too long for 64 bits: `1 < 100` runs from 1 to just below ten to the 100.
    pub fn learn_numeral(&mut self, meant: &Formula, range: &str) -> Option<()> {
        let [low, comparison, digits] = range.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (text, digits) =
            (meant.bare().filter(|it| self[*it].is_text())?, digits.parse::<u32>().ok()?);
        self.narrow(text, ('0'..='9').collect())?;
        let length = self.element(*self[text].axes.last()?);
        self.require(Number(1), 0, length.clone());
        self.require(length, 0, Number(i128::from(digits) + i128::from(comparison == "<=")));
        let zero = if low == "0" { "0|" } else { "" };
        let pattern = match comparison {
            "<" => format!("{zero}{POSITIVE}"),
            _ => format!("{zero}[1-9][0-9]{{0,{}}}|10{{{digits}}}", digits.checked_sub(1)?),
        };
        self.learn_pattern(meant, &pattern)
    }

    pub fn learn_palindrome(&mut self, meant: &Formula) -> Option<()> {
        let array = meant.bare().filter(|it| self.rank(*it) == 1)?;
        let last = self.length(self[array].axes[0]).plus(2 * self[array].first - 1);
        let mirrored = Value(array, vec![Apply("-", vec![last, Index('i')])]);
        self.conditions.push(Apply("==", vec![self.element(array), mirrored]));
        Some(())
    }

    pub fn learn_pattern(&mut self, meant: &Formula, pattern: &str) -> Option<()> {
        let text = meant.bare().filter(|it| self[*it].is_text())?;
        let modifier = format!("match \"{pattern}\"");
        let Some(known) = self[text].modifiers.iter_mut().find(|it| it.starts_with("match")) else {
            self[text].modify(&modifier);
            return Some(());
        };
        // Of two patterns of numerals, or two of words, the one that is not the loosest stands.
        let family =
            LOOSEST.iter().find(|(part, _)| known.contains(part) && pattern.contains(part));
        match family {
            _ if *known == modifier => {}
            Some((_, loosest)) if pattern == *loosest => {}
            Some((_, loosest)) if *known == format!("match \"{loosest}\"") => *known = modifier,
            _ => return None,
        }
        Some(())
    }
}
