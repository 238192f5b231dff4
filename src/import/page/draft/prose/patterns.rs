//! The wordings with which prose describes the lines of an input.

use std::sync::LazyLock;

use regex::Regex;

use super::super::super::compiled;

const ADJECTIVES: &str = "(?:space[- ]separated|single|positive|non-?negative|non-?empty|non-?zero|\
    pairwise|distinct|different|unique|binary|natural|integer|more|exactly|lower-?case|upper-?case|\
    small|capital|English|Latin|even|odd)";
/// A length or a count, as a sentence has it between words.
const COUNT: &str = r"(?:\(?[0-9]*[A-Za-z]?(?:_\{\w+\})?\)?(?: ?[-+*/^] ?[({]?[0-9]*[A-Za-z]?[)}]?)*|two|three|four|five|six|seven|eight|nine|ten)";
/// Adjectives before a name, and what they claim of it.
const QUALITIES: [(&str, &str); 12] = [
    ("positive", "1 <= #"),
    ("natural", "1 <= #"),
    ("non-?negative", "0 <= #"),
    ("non-?zero", "# != 0"),
    ("non-?empty", "1 <= len(#)"),
    ("distinct", "# are distinct"),
    ("different", "# are distinct"),
    ("unique", "# are distinct"),
    ("binary", "# consists of 0 and 1"),
    ("even", "# is even"),
    ("odd", "# is odd"),
    ("permutation", "# is a permutation"),
];

pub static PATTERNS: LazyLock<ProsePatterns> = LazyLock::new(|| ProsePatterns {
    aside: compiled(r" ?\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)"),
    rule_end: compiled(r"(; ?|,? and |, ?)(?:- ?)?[0-9][^,<]*<|;"),
    remark: compiled(
        r"(?i) -- |,? (?:where|which|that|denoting|representing|describing|indicating|meaning|respectively|showing|corresponding|standing)\b",
    ),
    rows: compiled(&format!(
        r"(?:^|\s)({COUNT}) (?:following |next |subsequent |more )?(?:lines|rows)\b"
    )),
    verb: compiled(
        r"(?i)\b(?:lines?|input|case|testcase|test|set|query|description|them|these|string|next|then)\b.*?\b(?:contains?|containing|consists? of|consisting of|has|have|holds?|with|there (?:is|are)|given(?: by)?|described by|follows?|includes?|gives?|are|is)\b:? |^It contains |followed by \w lines, ",
    ),
    passive: compiled(
        r"^(?:In|On) the [a-z ]*?line(?: of (?:the )?input)?,? (.*) (?:is|are) (?:given|written)$",
    ),
    repeated: compiled(r"(?i)\b(?:each|every|i-?th|j-?th)\b"),
    many: compiled(&format!(
        r"(?:^|\s)({COUNT}) (?:{ADJECTIVES},? )*(integers?|numbers|elements|values|characters|digits|letters|symbols|words|strings)\b"
    )),
    test_count: compiled(
        r"(?i)(?:number|amount|count) of (?:the |input )?(?:test|cases|data ?sets|sets of (?:input|test))",
    ),
    word: compiled(r"\.\.\.|[A-Za-z][A-Za-z0-9]*(?:_\{(?:[^{}]|\{[^{}]*\})*\}|-[a-z]+|'s)?"),
    word_noun: compiled(r"\b(?:string|word)s?\b"),
    pronoun: compiled(
        r"^(?:Each of them|This (?:string|line|integer|number))\b|^It\b( cons)|\bboth( are)",
    ),
    string_length: compiled(
        r"^ --(?: the)? (?:length of (?:the |a )?(?:given )?(?:strings?|word|s)|number of (?:characters|letters))\b",
    ),
    explains: compiled(
        r"^(?:If|Otherwise|Consider)\b[^<>]*$| -- |\b(?:denot|represent|means?\b|stands? for|defin|describ|correspond|indicat|numbered|numerated|indexed|separated|listed in|in the order)",
    ),
    qualities: QUALITIES
        .map(|(adjective, rule)| (compiled(&format!(r"(?:^| ){adjective}\b")), rule)),
});

pub struct ProsePatterns {
    pub aside: Regex,
    /// Where one formula of an aside ends, and another begins.
    pub rule_end: Regex,
    /// Where a sentence turns from what a line holds to what that means.
    pub remark: Regex,
    pub rows: Regex,
    pub verb: Regex,
    pub passive: Regex,
    pub repeated: Regex,
    pub many: Regex,
    pub test_count: Regex,
    pub word: Regex,
    pub word_noun: Regex,
    /// What stands for the latest names.
    pub pronoun: Regex,
    pub string_length: Regex,
    pub explains: Regex,
    pub qualities: [(Regex, &'static str); QUALITIES.len()],
}
