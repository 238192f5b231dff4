//! Finds what a sentence is about: "all the values of nums", "each character in s", "the string".

use super::formula::Formula::{self, Index, Name, Value};
use super::notation::split_outside;
use super::outline::{Outline, Quantity, key};

/// Words that stand around the name of what a sentence is about.
const AROUND: &str = "this word matrix line initial those all each every both the of in given input \
    value values element elements integer integers number numbers string strings array arrays \
    sequence character characters letter letters pair pairs tuples triples words digits entries these cell \
    grid on such two three and symbols";
/// Nouns for the whole rows of a list.
const ROWS: [&str; 9] =
    ["pair", "tuple", "triple", "point", "cell", "edge", "segment", "querie", "coordinate"];

const TRAILING: [&str; 7] = [
    " in the input",
    " in input",
    " in the test case",
    " in the testcase",
    " in each test case",
    " in the tree",
    " itself",
];

fn is_around(word: &str) -> bool {
    AROUND.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

/// A noun as it is looked up.
pub fn singular(word: &str) -> String {
    word.to_lowercase().trim_end_matches("'s").trim_end_matches('s').to_owned()
}

/// What a sentence is about, and whether it speaks of the items within that.
pub struct Topic {
    pub meant: Vec<Formula>,
    pub is_of_items: bool,
    pub is_of_characters: bool,
}

impl Outline {
    pub fn topic(&mut self, text: &str) -> Option<Topic> {
        let mut topic = Topic { meant: Vec::new(), is_of_items: false, is_of_characters: false };
        let named = |is_meant: &dyn Fn(&Quantity) -> bool| {
            let all = self.ids().filter(|it| !self[*it].name.is_empty() && is_meant(&self[*it]));
            all.map(|it| Value(it, Vec::new())).collect::<Vec<_>>()
        };
        let is_number =
            |it: &Quantity| !it.is_text() && it.columns.is_empty() && it.length_of.is_none();
        topic.meant = match &*text.to_lowercase() {
            "everything" => named(&is_number),
            "each array" | "both arrays" | "the two arrays" | "values of both arrays" => {
                named(&|it| is_number(it) && it.axes.len() == 1)
            }
            "sentences" => named(&|it| it.modifiers.iter().any(|it| it.contains("( [^ ]+)"))),
            "each row" | "every row" | "values of each row" => {
                topic.is_of_items = true;
                let grids = named(&|it| is_number(it) && it.axes.len() == 2);
                let row = |it: &Formula| Some(Value(it.bare()?, vec![Index('i')]));
                if let [grid] = &grids[..] { Vec::from_iter(row(grid)) } else { Vec::new() }
            }
            "the tree" | "values of the tree" => named(&|it| it.has("binary")),
            "the map" => Vec::from_iter(self.only_map()),
            _ => Vec::new(),
        };
        if !topic.meant.is_empty() {
            return Some(topic);
        }
        let text = TRAILING.iter().fold(text, |text, it| text.strip_suffix(it).unwrap_or(text));
        for part in
            split_outside(text, &[", and ", " and ", ","]).into_iter().filter(|it| *it != "...")
        {
            let bare = part.strip_suffix(" array").or(part.strip_suffix(" both"));
            let mut rest =
                bare.filter(|it| !is_around(it.rsplit(' ').next().unwrap_or(it))).unwrap_or(part);
            // "word in search" is a parameter of that method, or a column of that list.
            let methods = self.methods.iter().map(|it| (&it.name, it.record));
            let lists = self.arguments.iter().map(|it| (&self[*it].name, *it));
            let method = methods.chain(lists).find_map(|(name, record)| {
                let part = rest.strip_suffix(name)?.strip_suffix(" in ")?;
                let is_column = |it: &usize| {
                    let last = part.rsplit(' ').next().unwrap_or(part);
                    let name = key(last.split(['_', '[']).next().unwrap_or(last));
                    self[*it].aliases.contains(&name) || self[*it].aliases.contains(&key(last))
                };
                self[record].columns.iter().any(is_column).then_some((part, record))
            });
            rest = method.map_or(rest, |it| it.0);
            let (mut last, mut nouns) = (String::new(), Vec::new());
            let meant = loop {
                let formula = Formula::parse(rest);
                if let Some(unknown @ Name(name, at)) = &formula
                    && !at.is_empty()
                    && self.resolve(unknown).is_none()
                {
                    self.adopt_near_name(name);
                }
                let meant = formula.and_then(|it| self.resolve(&it));
                if let Some(meant) = meant {
                    break meant;
                }
                if rest.is_empty() {
                    break self.described_topic(&nouns).or_else(|| {
                        self.implied_topic(&last).filter(|_| {
                            nouns.iter().all(|it| is_around(it) || *it == singular(&last))
                        })
                    })?;
                }
                let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
                (last, rest) = (word.to_lowercase(), after);
                let noun = singular(word);
                if !is_around(word) {
                    let is_known = self.quantities.iter().any(|it| it.nouns.contains(&noun));
                    (is_known || ROWS.contains(&&*noun)).then_some(())?;
                    nouns.push(noun);
                }
                topic.is_of_characters |= ["character", "letter", "digits", "symbols"]
                    .iter()
                    .any(|it| last.starts_with(it));
                topic.is_of_items |= ["value", "element", "integer", "number", "cell"]
                    .iter()
                    .any(|it| last.starts_with(it));
            };
            // `a_1, a_2, ..., a_n` is all of `a`.
            let whole = |it: Formula| match it {
                Value(array, at) if text.contains("...") && at.len() == 1 => {
                    Value(array, Vec::new())
                }
                other => other,
            };
            let is_own = |it: &Formula| {
                method.is_none_or(|(_, record)| {
                    it.bare().is_some_and(|it| self[it].record == Some(record))
                })
            };
            for meant in meant.into_iter().filter(is_own).map(whole) {
                topic.meant.extend(Some(meant).filter(|it| !topic.meant.contains(it)));
            }
        }
        (!topic.meant.is_empty()).then_some(topic)
    }

    /// "The weights": the one list whose account has all these `nouns`, and the first as its own.
    fn described_topic(&self, nouns: &[String]) -> Option<Vec<Formula>> {
        let head = nouns.first()?;
        let is_meant = |it: &usize| {
            let around = &self[self[*it].record.unwrap_or(*it)].nouns;
            let is_whole = self[*it].columns.is_empty() != ROWS.contains(&&**head)
                || self[*it].columns.is_empty() && self[*it].record.is_none();
            let is_described = nouns.iter().all(|noun| around.contains(noun));
            self.rank(*it) > 0 && is_whole && self[*it].nouns.contains(head) && is_described
        };
        let [found] = self.ids().filter(is_meant).collect::<Vec<_>>()[..] else { return None };
        Some(vec![Value(found, Vec::new())])
    }

    /// "The string" or "all the elements", with no name.
    fn implied_topic(&self, noun: &str) -> Option<Vec<Formula>> {
        let starts = |all: &[&str]| all.iter().any(|it| noun.starts_with(it));
        let is_text = starts(&["string", "character", "letters", "word", "symbol"])
            || starts(&["line", "grid"]) && self.quantities.iter().any(|it| it.is_text());
        let is_row = ROWS.contains(&&*singular(noun)) && noun != "cell";
        let is_meant = |it: &usize| {
            let is_table =
                self[*it].columns.len() > 1 || self.lines.is_empty() && self[*it].axes.len() > 1;
            match is_text {
                true => self[*it].is_text() && self[*it].columns.is_empty(),
                false => {
                    self.arrays().contains(it) && !self[*it].is_text() && (is_table || !is_row)
                }
            }
        };
        let only_column = |it: usize| if let [column] = self[it].columns[..] { column } else { it };
        let found: Vec<_> =
            self.ids().filter(is_meant).map(|it| Value(only_column(it), Vec::new())).collect();
        let is_noun = is_text
            || ![
                "all", "each", "every", "both", "the", "of", "in", "on", "input", "line", "these",
                "this", "and",
            ]
            .contains(&noun);
        // "All the numbers" of a record are not its rows.
        let is_vague = !is_row
            && found.iter().any(|it| it.bare().is_some_and(|it| !self[it].columns.is_empty()));
        (is_noun && !is_vague && (found.len() == 1 || is_text && !found.is_empty()))
            .then_some(found)
    }
}
