//! Finds what a sentence is about: "all the values of nums", "each character in s", "the string".

use super::formula::Formula::{self, Value};
use super::notation::split_outside;
use super::outline::Outline;

/// Words that stand around the name of what a sentence is about.
const AROUND: [&str; 39] = [
    "this",
    "word",
    "matrix",
    "line",
    "initial",
    "those",
    "all",
    "each",
    "every",
    "both",
    "the",
    "of",
    "in",
    "given",
    "input",
    "value",
    "values",
    "element",
    "elements",
    "integer",
    "integers",
    "number",
    "numbers",
    "string",
    "strings",
    "array",
    "arrays",
    "sequence",
    "character",
    "characters",
    "letters",
    "pair",
    "pairs",
    "tuples",
    "words",
    "digits",
    "entries",
    "these",
    "cell",
];

/// What a sentence is about, and whether it speaks of the items within that.
pub struct Topic {
    pub meant: Vec<Formula>,
    pub is_of_items: bool,
    pub is_of_characters: bool,
}

impl Outline {
    pub fn topic(&mut self, text: &str) -> Option<Topic> {
        let mut topic = Topic { meant: Vec::new(), is_of_items: false, is_of_characters: false };
        for part in
            split_outside(text, &[", and ", " and ", ","]).into_iter().filter(|it| *it != "...")
        {
            let bare = part.strip_suffix(" array").or(part.strip_suffix(" both"));
            let mut rest = bare.filter(|it| !AROUND.contains(&&*it.to_lowercase())).unwrap_or(part);
            // "word in search" is a parameter of that method.
            let method = self.methods.iter().find_map(|it| {
                Some((rest.strip_suffix(&it.name)?.strip_suffix(" in ")?, it.record))
            });
            rest = method.map_or(rest, |it| it.0);
            let mut last = String::new();
            let meant = loop {
                if let Some(meant) = Formula::parse(rest).and_then(|it| self.resolve(&it)) {
                    break meant;
                }
                if rest.is_empty() {
                    break self.implied_topic(&last)?;
                }
                let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
                last = Some(word.to_lowercase()).filter(|it| AROUND.contains(&&**it))?;
                topic.is_of_characters |=
                    ["character", "letters", "digits"].iter().any(|it| last.starts_with(it));
                topic.is_of_items |= ["value", "element", "integer", "number", "cell"]
                    .iter()
                    .any(|it| last.starts_with(it));
                rest = after;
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

    /// "The string" or "all the elements", with no name.
    fn implied_topic(&self, noun: &str) -> Option<Vec<Formula>> {
        let is_text =
            ["string", "character", "letters", "word"].iter().any(|it| noun.starts_with(it));
        let is_meant = |it: &usize| match is_text {
            true => self[*it].is_text(),
            false => {
                !self[*it].axes.is_empty() && self[*it].record.is_none() && !self[*it].is_text()
            }
        };
        let found: Vec<_> = self.ids().filter(is_meant).map(|it| Value(it, Vec::new())).collect();
        let is_noun =
            !["all", "each", "every", "both", "the", "of", "in", "input", "line"].contains(&noun);
        (is_noun && (found.len() == 1 || is_text && !found.is_empty())).then_some(found)
    }
}
