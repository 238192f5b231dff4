//! Undoes what a browser does to formulas when a page is selected and copied: it cuts lines at
//! them, gives each twice, and flattens their powers.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::notation::upright;
use crate::text;

/// The most lines that one formula is spread over, one symbol on each.
const MAX_SYMBOLS: usize = 80;

/// `104` to `1018`, `10-5`, and those powers of two that are no round numbers.
static FLATTENED: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(^|[^0-9.{])(?:(10)([3-9]|1[0-8]|-[0-9]{1,2})|(2)(1[4-9]|2[0346-9]|3[0-2]|53|6[0-4]))\b",
    )
});
/// Those that could be plain numbers, and are powers by their place: `< 27`, `<= 220`, `28 - 1`.
static SMALL_POWER: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(< ?)2([7-9]|[45]0)\b|(<=? ?|\[[01], ?)2(1[0-3]|2[0-25])\b|\b2([4-9]|1[0-3]|2[0-25])( ?- ?1\b)",
    )
});
/// `xi+1`, where a formula would have spaces around its sign.
static NEXT: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"(< ?|<= ?|!= ?)([a-z]\w*)i\+1\b"));
/// `2n` as a bound, and `2bits`.
static DOUBLED: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"(?:<=? ?|, )2([a-z])\b"));
static NAMED_POWER: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"(<=? ?)2([a-z]\w{2,})"));
/// KaTeX puts a subscript or a power on a line of its own; an empty line follows a subscript.
static STACKED: LazyLock<Regex> =
    LazyLock::new(|| text::pattern("[ \u{a0}]\n([^\n]{1,16})\n(\n)?[ \u{a0}]"));
static IS_STACKED: LazyLock<Regex> =
    LazyLock::new(|| text::pattern("10 \n|\\b[A-Za-z][ \u{a0}]\n\\w(,\\w)?\n\n[ \u{a0}]"));
/// MathJax ends the line after each formula.
static CUT: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"\n([ \u{a0}]?[),.;:]|[ \u{a0}]+[(a-z—–]|-th)"));
static WORD: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"\S+"));

/// `text` with each formula once, in its line.
pub fn restored(text: &str) -> String {
    let unstack = |found: &Captures| {
        format!("{}{{{}}}", if found.get(2).is_some() { '_' } else { '^' }, &found[1])
    };
    let is_stacked = IS_STACKED.is_match(text);
    let mut text = if is_stacked { STACKED.replace_all(text, unstack) } else { text.into() };
    let is_italic = |c: char| !c.is_control() && upright(c) != c;
    let is_repeated = |(line, next): (&str, &str)| {
        let is_letter = line.len() == 1 && line.starts_with(char::is_uppercase);
        is_letter && next.split(' ').next() == Some(line) && next.contains(" is ")
            || line.chars().last().is_some_and(|c| is_italic(c) && next == upright(c).to_string())
    };
    let is_spread = ["\n≤\n", "\n≦\n", "\n<\n", "\n⋅\n"].iter().any(|sign| text.contains(sign))
        || text.lines().zip(text.lines().skip(1)).any(is_repeated);
    if is_spread {
        text = without_spread(&text).into();
    }
    if text
        .split_whitespace()
        .any(|word| word.contains(|c| "≤⋅".contains(c) || is_italic(c)) && halved(word).is_some())
    {
        let once = |word: &Captures| halved(&word[0]).unwrap_or_else(|| word[0].to_owned());
        text = WORD.replace_all(&text, once).into_owned().into();
    }
    CUT.replace_all(&text, |found: &Captures| {
        let (before, after) =
            (&text[..found.get_match().start()], &text[found.get_match().end()..]);
        let (rest, below) = after.split_once('\n').unwrap_or((after, ""));
        let is_among_dots =
            before.trim_end().ends_with("\n.") || below.trim_start().starts_with('.');
        // Dots that stand alone are a row of a format.
        let is_row = match found[1].trim_start() {
            "." => rest.starts_with('.') || rest.trim().is_empty() && is_among_dots,
            ":" => rest.trim().is_empty(),
            _ => false,
        };
        found[usize::from(!is_row)].to_owned()
    })
    .into_owned()
}

/// `(1≤n)` for `(1≤n1≤n)`: MathJax's copy for screen readers follows the one that is drawn.
fn halved(word: &str) -> Option<String> {
    let letters: Vec<char> = word.chars().map(upright).collect();
    let starts = 0..=usize::from(word.starts_with('('));
    let mut spans = starts.flat_map(|start| {
        (1..=(letters.len() - start) / 2).rev().map(move |length| (start, start + length))
    });
    let (_, middle) = spans.find(|&(start, middle)| {
        let (second, rest) = letters[middle..].split_at(middle - start);
        let is_end = rest.first() == Some(&'-') || !rest.iter().any(|c| c.is_alphanumeric());
        letters[start..middle] == *second && is_end && *second != ['.']
    })?;
    let length = middle - usize::from(word.starts_with('(') && letters[middle] != '(');
    Some(letters[..middle].iter().chain(&letters[middle + length..]).collect())
}

/// Drops the copy for screen readers where it has a line for each symbol. KaTeX puts it before
/// the one that is drawn, and MathJax after.
fn without_spread(text: &str) -> String {
    let squeezed = |line: &str| -> String {
        line.chars().map(upright).filter(|c| !c.is_whitespace() && !"_^{}".contains(*c)).collect()
    };
    let lines: Vec<&str> = text.lines().collect();
    let plain: Vec<String> = lines.iter().map(|line| squeezed(line)).collect();
    // How many symbols from `start` on are a formula that `repeats` finds again.
    let spread = |start: usize, repeats: &dyn Fn(&str, usize) -> bool| {
        let (mut formula, mut count) = (String::new(), None);
        for at in (start..lines.len()).take(MAX_SYMBOLS) {
            if plain[at].chars().count() > 20
                || plain[at].ends_with("put")
                || lines[at].trim().contains(' ')
                || lines[at].ends_with(' ')
            {
                break;
            }
            formula += &plain[at];
            if !plain[at].is_empty() && repeats(&formula, at + 1) {
                count = Some(at + 1 - start);
            }
        }
        count.filter(|_| !lines[start].is_empty())
    };
    let before = |at: usize| {
        spread(at, &|formula, next| plain.get(next).is_some_and(|it| it.starts_with(formula)))
    };
    let after = |at: usize| spread(at, &|formula, _| at > 0 && plain[at - 1].ends_with(formula));
    let long = |count: Option<usize>| count.is_some_and(|count| count > 2);
    let is_before = (0..lines.len()).filter(|at| long(before(*at))).count()
        >= (0..lines.len()).filter(|at| long(after(*at))).count();
    let (mut kept, mut at) = (String::new(), 0);
    while at < lines.len() {
        let count = if is_before { before(at) } else { after(at) };
        at += count.unwrap_or(0);
        let is_joined = count.is_some() && is_before && kept.ends_with([' ', '(', '\u{a0}', '-']);
        kept.extend((!is_joined).then_some("\n").into_iter().chain(lines.get(at).copied()));
        at += 1;
    }
    kept
}

/// Restores the powers of a page whose copy has lost them: `105` is `10^{5}`.
pub fn unflattened(text: &str) -> String {
    let text = FLATTENED.replace_all(text, "$1$2$4^{$3$5}");
    SMALL_POWER.replace_all(&text, "${1}${3}2^{$2$4$5}$6").into_owned()
}

/// As [`unflattened`], for a function's constraint. Such pages write a product with `*`.
pub fn unflattened_names(text: &str) -> String {
    NAMED_POWER.replace_all(&NEXT.replace_all(text, "$1${2}_{i+1}"), "${1}2^{$2}").into_owned()
}

/// What to say of such a constraint, if it may have a power that looks like a product.
pub fn doubt(text: &str) -> Option<String> {
    let letter = &DOUBLED.captures(text)?[1];
    Some(format!("{text} (2{letter} was read as a product, and may be a power)"))
}
