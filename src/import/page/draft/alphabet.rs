//! Reads what a string may hold, or what a value may be: "lowercase English letters and '?'".

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::text;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r#"'[^']+'|'''|"[^"]+"|(?i:(?:lower|upper)[- ]?case|and/or)|-?[0-9]+|[A-Za-z]+|\.\.\.|\S"#,
    )
});
static PLURAL: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"('.'|\b[0-9])'?s\b"));
static FORMULA: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"[\w\]}] ?[=!]= ?[\w']"));
const FILLERS: &str = "only the of an characters character either english latin from following set \
    both special one letter letters alphabet alphabets alphabetic cases between inclusive in sign signs entirely \
    solely values integers numbers ascii operators operator curly vertical bar bars mark marks plus case any valid";
/// The first of two words is the one that counts: "round brackets".
const NAMED: [(&[&str], &str); 18] = [
    (&["lowercase", "small", "lower"], "abcdefghijklmnopqrstuvwxyz"),
    (&["uppercase", "capital", "big", "large", "upper"], "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
    (&["digit", "digits", "decimal", "numeric", "numerical"], "0123456789"),
    (&["vowel", "vowels"], "aeiou"),
    (&["binary"], "01"),
    (&["zeros", "zeroes"], "0"),
    (&["ones"], "1"),
    (&["space", "spaces", "whitespace", "whitespaces", "blanks"], " "),
    (&["dots", "dot", "periods", "period"], "."),
    (&["commas", "comma"], ","),
    (&["underscores", "underscore"], "_"),
    (&["parentheses", "round"], "()"),
    (&["question"], "?"),
    (&["square"], "[]"),
    (&["slash", "slashes"], "/"),
    (&["hyphen", "hyphens", "dashes", "minus"], "-"),
    (&["asterisk", "asterisks", "stars"], "*"),
    (&["symbol", "symbols"], "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"),
];

/// The characters, numbers or words that `text` lists. `None` if any of it is not understood.
pub fn listed(text: &str) -> Option<Vec<String>> {
    (!FORMULA.is_match(text)).then_some(())?;
    let text = &*PLURAL.replace_all(text, "$1");
    let tokens: Vec<&str> = TOKEN.find_iter(text).map(|it| it.as_str()).collect();
    let lower = text.to_lowercase();
    let has_case = ["lower", "upper", "small", "capital"].iter().any(|it| lower.contains(it));
    // A kind of character that is spelled out next, as in "digits 0 and 1", means only those.
    let (mut items, mut kind): (Vec<String>, Vec<String>) = (Vec::new(), Vec::new());
    let (mut is_range, mut is_between) = (false, false);
    for (place, token) in tokens.iter().enumerate() {
        let word = token.to_lowercase().replace(['-', ' '], "");
        let next = tokens.get(place + 1).copied().unwrap_or_default();
        let is_noun = next.len() > 3 || next.starts_with(['\'', '"']);
        let is_article = *token == "a" && is_noun && !["through", "and/or"].contains(&next);
        let characters = |all: &str| all.chars().map(String::from).collect::<Vec<_>>();
        let named = NAMED.iter().find(|(names, _)| names.contains(&&*word));
        match &*word {
            _ if is_article => {}
            "one" if items.last().is_some_and(|it| it == "0") => items.push("1".to_owned()),
            "zero" => {
                kind.clear();
                items.push("0".to_owned());
            }
            "and" | "or" if token.starts_with(['A', 'O']) => items.push((*token).to_owned()),
            "to" | "through" | "..." => is_range = true,
            "" if *token == "-" => is_range = !matches!(next, "and" | "or"),
            "and" if is_between => (is_range, is_between) = (true, false),
            "and" | "or" | "and/or" | "," => {
                items.append(&mut kind);
            }
            "(" | ")" | "[" | "]" | "{" | "}" | ":" | "brackets" => {}
            "digit" | "digits" if lower.contains("binary digit") => {}
            "alphanumeric" => {
                kind.extend(characters(&[NAMED[0].1, NAMED[1].1, NAMED[2].1].concat()))
            }
            "printable" => kind.extend((' '..='~').map(String::from)),
            "letter" | "letters" | "alphabet" | "alphabets" | "alphabetic" if !has_case => {
                kind.extend(characters(&[NAMED[0].1, NAMED[1].1].concat()));
            }
            "numbers" if lower.contains("letters") => kind.extend(characters(NAMED[2].1)),
            _ if is_filler(&word) => is_between |= word == "between",
            _ if named.is_some() => kind.extend(characters(named?.1)),
            _ => {
                let item = spelled_out(token)?;
                (!is_filler(next)
                    || !token.starts_with(|c: char| c.is_ascii_digit())
                    || next == "only"
                    || next == "digits"
                    || next == "inclusive")
                    .then_some(())?;
                // `a-9` has no meaning, so `0-9` was cut before its dash.
                let follows =
                    |it: &str| text.contains(&format!("{it}{item}")) && item.starts_with('-');
                if std::mem::take(&mut is_range) || items.last().is_some_and(|it| follows(it)) {
                    let from = items.pop()?;
                    items.extend(range(
                        &from,
                        item.strip_prefix('-').filter(|_| follows(&from)).unwrap_or(item),
                    )?);
                } else {
                    items.push(item.to_owned());
                }
                kind.clear();
            }
        }
    }
    items.append(&mut kind);
    (!items.is_empty() && !is_range).then_some(items)
}

fn is_filler(word: &str) -> bool {
    FILLERS.split(' ').any(|it| it == word)
}

/// A quoted item, a number, a single character, or a word that is no part of a sentence.
fn spelled_out(token: &str) -> Option<&str> {
    let inside = |quote| token.strip_prefix(quote)?.strip_suffix(quote);
    let is_bare = token.len() == 1
        || token.parse::<i64>().is_ok()
        || token.starts_with(|c: char| c.is_ascii_uppercase());
    inside('\'')
        .or(inside('"'))
        .or(is_bare.then_some(token))
        .filter(|it| it.is_ascii() && !it.is_empty())
}

fn range(from: &str, to: &str) -> Option<Vec<String>> {
    if let (Ok(from), Ok(to)) = (from.parse::<i32>(), to.parse::<i32>()) {
        return (from <= to && from.abs_diff(to) < 100)
            .then(|| (from..=to).map(|it| it.to_string()).collect());
    }
    let (from, to) = (from.parse::<char>().ok()?, to.parse::<char>().ok()?);
    (from <= to && from.is_lowercase() == to.is_lowercase())
        .then(|| (from..=to).map(String::from).collect())
}

/// A class of a spec. Its first character is the simplest, and `.` is usually the empty cell.
pub fn class(characters: &BTreeSet<char>) -> String {
    let (mut rest, mut class) = (characters.clone(), String::new());
    for alphabet in ['a'..='z', 'A'..='Z', '0'..='9'] {
        let held: Vec<char> = alphabet.filter(|c| rest.contains(c)).collect();
        let is_run =
            held.len() > 3 && held.windows(2).all(|pair| pair[0] as u8 + 1 == pair[1] as u8);
        if is_run {
            class.extend([held[0], '-', held[held.len() - 1]]);
            rest.retain(|c| !held.contains(c));
        }
    }
    for c in rest.take(&'.').into_iter().chain(rest) {
        class.extend(matches!(c, ']' | '-' | '\\').then_some('\\').into_iter().chain([c]));
    }
    format!("[{class}]")
}
