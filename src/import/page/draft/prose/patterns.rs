//! The wordings with which prose describes the lines of an input.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;

const ADJECTIVES: &str = "(?:(?:single-)?space[- ]separated|single|positive|non-?negative|non-?empty|non-?zero|\
    pairwise|distinct|different|unique|binary|natural|integer|more|exactly|lower-?case|upper-?case|\
    small|capital|English|Latin|even|odd|other|decimal)";
/// A length or a count, as a sentence has it between words.
const COUNT: &str = r"(?:\(?[0-9]*[A-Za-z]?(?:_\{\w+\})?\)?(?: ?[-+*/^] ?[({]?[0-9]*[A-Za-z]?[)}]?)*|[a-z]i|two|three|four|five|six|seven|eight|nine|ten)";
const HOLDS: &str = "contains?|containing|consists? of|consisting of|has|have|holds?|with|there (?:is|are)|\
    (?:begins?|starts?) with|given(?: by)?|described (?:by|as)|follows?|includes?|gives?|go|are|is";

pub static PATTERNS: LazyLock<ProsePatterns> = LazyLock::new(|| ProsePatterns {
    aside: text::pattern(&format!(
        r" ?\(({})\)",
        (0..5).fold("[^()]*".to_owned(), |inner, _| format!(r"(?:[^()]|\({inner}\))*"))
    )),
    goes_on: text::pattern(&format!(
        r"^(?:The(?:re the)?n|After that|Next|This is followed)\b.*\s{COUNT} (?:{ADJECTIVES} )*(?:integers|numbers)\b"
    )),
    kind: text::pattern(
        r#"^"?([0-9]|[-+?!])((?: [a-z]{1,3}[0-9]?(?:_\{\w\})?)*) ?"?(?:$| \(| --|[:,] )"#,
    ),
    rule: text::pattern(r#"(?:^|[^'"])[<>=]|^\S+ in \{|^\S+ is (?:either )?(?:[0-9]|even|odd)"#),
    trailing_rule: text::pattern(
        r"(?:,|:|, where) ((?:- ?)?[0-9][0-9^{}* ]*<(?:[^a-z]|[a-z](?:[^a-z]|$)|and )*?)($| -- .*)",
    ),
    rule_end: text::pattern(r"(; ?|,? and |, ?)(?:- ?)?[0-9][^,<]*<|;"),
    prose: text::pattern(r"\b(?:the|for|where|is|are|all|if|denotes?)\b"),
    next_line: text::pattern(
        r"(contains? .*?|has .*?)(?:[,;]|,? and) ((?:the )?(?:second|third|fourth|next|last|following) (?:line|one) (?:contains|has)\b)",
    ),
    declared_letter: text::pattern(r"\b(?:integers?|numbers) (?:\w(?:,| and) )?[ij](?:,| and| \()"),
    then_list: text::pattern(&format!(
        r",? (?:followed by|(?:and )?then(?: follow)?) ({COUNT} (?:{ADJECTIVES} )*(?:integers|numbers)\b)"
    )),
    remark: text::pattern(
        r"(?i) --? (?:the )?[a-z]{2}| -- |,? (?:where|which|that|denoting|representing|describing|indicating|meaning|respectively|showing|corresponding|standing|determining|they are|for which)\b",
    ),
    line_that: text::pattern(r"\blines?,? (?:in )?(?:which|that)$"),
    rows: text::pattern(&format!(
        r"(?:^|\s)({COUNT}) (?:following |next |subsequent |more )?(?:lines|rows|strings follow)\b"
    )),
    verb: text::pattern(&format!(
        r"(?i)\b(?:lines?|input|case|testcase|test|set|query|description|them|these|string|next|then|one)\b.*?\b(?:{HOLDS})\b:? |^It contains |^After that |^Then |followed by \w lines, |^You are given "
    )),
    passive: text::pattern(
        r"(?:^(?:In|On) (?:the )?[a-z ]*?line(?: of (?:the )?input)?|line,? in which),? (.*) (?:is|are|will be) (?:given|written)\b",
    ),
    line: text::pattern(
        r"(?i)\b(?:first|second|third|only|single|next|last|one) (?:input )?line\b",
    ),
    repeated: text::pattern(r"(?i)\b(?:each|every|[ij]-?th|line i)\b"),
    many: text::pattern(&format!(
        r"(?:^|\s)({COUNT}) (?:{ADJECTIVES},? )*(?:integers?|numbers|elements|values|characters|digits|letters|symbols|words|strings)\b"
    )),
    plural: text::pattern(r"\b(?:integers|numbers|sequence|array|permutation|space-separated)\b"),
    positions: text::pattern(r"^1 <= i <= (.+)$"),
    test_count: text::pattern(
        r"(?i)(?:number|amount|count) (?:of )?(?:the |input )?(?:test|cases|queries|data ?sets|sets of (?:input|test))",
    ),
    test_count_use: text::pattern(r"^ (?:test|lines|cases|queries|sets|descriptions)"),
    word: text::pattern(r"\.\.\.|[A-Za-z][A-Za-z0-9]*(?:_\{(?:[^{}]|\{[^{}]*\})*\}|-[a-z]+|'s)?"),
    value_noun: text::pattern(r"\b(?:integers?|strings?|words?|numbers|characters|letters)\b"),
    text_noun: text::pattern(r"\b(?:strings?|words?|characters|letters|symbols|binary number)\b"),
    word_noun: text::pattern(r"\b(?:string|word)s?\b"),
    character_noun: text::pattern(r"\b(?:character|letter|symbol)s?\b"),
    and: text::pattern(r",? and |, "),
    pronoun: text::pattern(
        r"(^|that )(?:Each of (?:them|th[eo]se \S+ (?:values|numbers|integers|lines))|Each (?:line|such number)|Each of these integers|[Tt]his (?:string|line|integer|number)|It|They|both)( (?:only )?(?:cons|cont|is an? |is n|is e|is b|is given (?:with|in)|are|has|will|does|don))",
    ),
    its_length: text::pattern(r"(^|that )(?:[Ii]ts|[Tt]heir) lengths?"),
    string_length: text::pattern(
        r"^(?: --|,? denoting)(?: the)? (?:length of (?:the |a )?(?:given )?(?:\w+ )?(?:strings?|word|s)|number of (?:characters|letters))\b",
    ),
    explains: text::pattern(
        r#"^(?:If|Otherwise|Consider|And if|But if|Here|Let's|Specifically|In particular)\b[^<>]*$| -- |['"0-9],? (?:if|otherwise)\b|\b(?:denot|represent|means?\b|stands? for|defin|describ|correspond|indicat|numbered|numerated|indexed|separated|listed in|in the order|marked|specifies|shows|[Rr]emember|remind|[Tt]he [ij]-th (?:integer|number|character|element)\b[^<>]* is \w_|measured|(?:equals|is equal to|is) the (?:\w+ )?(?:number|amount|length|cost|value|index|height|type|colou?r) of)"#,
    ),
    promises: text::pattern(r"(?i)guarant|\bensure|constraint"),
});

pub struct ProsePatterns {
    pub aside: Regex,
    /// A sentence that may go on with the line before.
    pub goes_on: Regex,
    /// The form of a query.
    pub kind: Regex,
    /// What makes an aside a constraint.
    pub rule: Regex,
    /// A formula that follows the names with no parentheses.
    pub trailing_rule: Regex,
    /// Where one formula of an aside ends, and another begins.
    pub rule_end: Regex,
    /// Where a rule goes on in words.
    pub prose: Regex,
    pub next_line: Regex,
    pub declared_letter: Regex,
    /// A list that follows its length on one line.
    pub then_list: Regex,
    /// Where a sentence turns from what a line holds to what that means.
    pub remark: Regex,
    pub line_that: Regex,
    pub rows: Regex,
    pub verb: Regex,
    pub passive: Regex,
    pub line: Regex,
    pub repeated: Regex,
    pub many: Regex,
    pub plural: Regex,
    pub positions: Regex,
    pub test_count: Regex,
    /// What follows the number of tests, where its letter is no new name.
    pub test_count_use: Regex,
    pub word: Regex,
    pub value_noun: Regex,
    pub text_noun: Regex,
    pub word_noun: Regex,
    pub character_noun: Regex,
    pub and: Regex,
    /// What stands for the latest names.
    pub pronoun: Regex,
    pub its_length: Regex,
    pub string_length: Regex,
    pub explains: Regex,
    pub promises: Regex,
}
