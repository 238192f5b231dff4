//! What a page says that each value of a grid stands for: "'#' is a wall, and '.' is empty".

use std::sync::LazyLock;

use regex::Regex;

use super::topic::singular;
use crate::text;

static CLAUSE_END: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"; |,? (?:and|or|while|otherwise) |, (?:and )?if "));
static NEXT_ITEM: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"(?:, | and )((?:'.'|[0-9]) (?:is|means|represents|denotes) )")
});
static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r#"'[!-~]'|"[!-~]"|(?:^|= |where |is |as |by |[Aa]n? |value (?:of )?|[Ee]ach |\()([0-9B-HJ-Z])(?:$|[ ,)]|'?s\b)"#,
    )
});
static NEGATION: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"\b(?:no|not|without|cannot|neither)\b"));

/// Each word of a clause that names one value, with that value as it is written.
pub type Legend = Vec<(String, String)>;

pub fn of<'a>(sentences: impl Iterator<Item = &'a String>) -> Legend {
    let mut legend = Vec::new();
    let sentences = Vec::from_iter(sentences.map(|it| NEXT_ITEM.replace_all(it, "; $1")));
    let clauses = sentences.iter().flat_map(|it| CLAUSE_END.split(it));
    let affirmed = clauses.map(|it| match NEGATION.is_match(it) {
        true => it.split_once(" that ").map(|it| it.0).filter(|it| !NEGATION.is_match(it)),
        false => Some(it),
    });
    for clause in affirmed.flatten() {
        let mut items = ITEM.captures_iter(clause).map(|it| it.get(1).unwrap_or(it.get_match()));
        if let (Some(item), None) = (items.next(), items.next()) {
            let value = item.as_str().replace('"', "'");
            let words = clause.split([' ', ',', '(', ')']).filter(|it| it.len() > 3);
            legend.extend(words.map(|word| (singular(word), value.clone())));
        }
    }
    legend
}

/// The value that `word` goes with, among those that `is_possible`, if there is just one.
pub fn meaning<'a>(
    legend: &'a Legend,
    word: &str,
    is_possible: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    let word = singular(word);
    let mut values = legend.iter().filter(|it| it.0 == word && is_possible(&it.1)).map(|it| &*it.1);
    values.next().filter(|first| values.all(|it| it == *first))
}
