//! Takes a sentence of an Input section apart.

use super::super::sections::sentences;
use super::patterns::PATTERNS;

/// Stands in for the words that lead to a list, where a sentence is cut before it.
const CONTINUATION: &str = "There then follow ";

pub struct Sentence {
    pub words: String,
    /// Up to where it turns from what a line holds to what that means, less its `rules`.
    pub head: String,
    pub remark: String,
    /// The formulas that stood in parentheses, or after a comma.
    pub rules: Vec<String>,
    /// Whether it goes on with the line that the one before began.
    pub is_continuation: bool,
}

impl Sentence {
    /// Those of a paragraph. One that goes on to a further line, or to a list, counts as two.
    pub fn all_in(paragraph: &str) -> Vec<Self> {
        let cut = |sentence: &String| {
            let marked = with_own_letters(sentence);
            // A further line's own verb may lead to a third.
            let marked = (0..3)
                .fold(marked, |text, _| PATTERNS.next_line.replace(&text, "$1\n$2").into_owned());
            let marked = PATTERNS.then_list.replace_all(&marked, format!("\n{CONTINUATION}$1"));
            marked.lines().map(Self::of).collect::<Vec<_>>()
        };
        sentences(paragraph).iter().flat_map(cut).collect()
    }

    fn of(words: &str) -> Self {
        let mut rules: Vec<String> = Vec::new();
        let bare = PATTERNS.aside.replace_all(words, |aside: &regex::Captures| {
            if !PATTERNS.rule.is_match(&aside[1]) {
                return aside[0].to_owned();
            }
            rules.extend(formulas(&aside[1]));
            String::new()
        });
        let bare = PATTERNS.trailing_rule.replace(&bare, |found: &regex::Captures| {
            rules.extend(formulas(&found[1]));
            found[2].to_owned()
        });
        let turn = PATTERNS.remark.find_iter(&bare).find(|turn| {
            // "A line that contains n" has not yet said what it holds.
            !PATTERNS.line_that.is_match(&bare[..turn.end()])
        });
        let (head, remark) = bare.split_at(turn.map_or(bare.len(), |it| it.start()));
        Self {
            words: words.to_owned(),
            head: head.to_owned(),
            remark: remark.to_owned(),
            rules,
            is_continuation: words.starts_with(CONTINUATION),
        }
    }

    /// The words before what a line is said to hold, and those words.
    pub fn lead_and_body(&self) -> Option<(&str, &str)> {
        let passive = PATTERNS.passive.captures(&self.head).and_then(|it| Some(it.get(1)?.range()));
        let body =
            passive.or(PATTERNS.verb.find(&self.head).map(|it| it.end()..self.head.len()))?;
        Some((&self.head[..body.start], &self.head[body]))
    }

    /// The names in its rules, as they are written.
    pub fn ruled_names(&self) -> impl Iterator<Item = &str> {
        let formulas = self.rules.iter().map(|rule| {
            PATTERNS.prose.find(rule).map_or(&rule[..], |words| &rule[..words.start()])
        });
        let words = formulas.flat_map(|rule| PATTERNS.word.find_iter(rule)).map(|it| it.as_str());
        words.filter(|it| !["and", "or", "min", "max", "sum", "i", "j", "..."].contains(it))
    }
}

/// Where `i` or `j` is a number of the input, it is no position, and so becomes a capital.
fn with_own_letters(sentence: &str) -> String {
    if !PATTERNS.declared_letter.is_match(sentence) {
        return sentence.to_owned();
    }
    let capital = |word: &regex::Captures| match &word[0] {
        letter @ ("i" | "j") => letter.to_uppercase(),
        other => other.to_owned(),
    };
    PATTERNS.word.replace_all(sentence, capital).into_owned()
}

/// The formulas of one pair of parentheses.
fn formulas(aside: &str) -> Vec<String> {
    let (mut found, mut start) = (Vec::new(), 0);
    for end in PATTERNS.rule_end.captures_iter(aside) {
        let between = end.get(1).unwrap_or(end.get_match());
        let before = &aside[start..between.start()];
        if before.contains(['<', '>', '='])
            && before.matches(['(', '{']).count() == before.matches([')', '}']).count()
        {
            found.push(before.trim().to_owned());
            start = between.end();
        }
    }
    found.push(aside[start..].trim().to_owned());
    found
}
