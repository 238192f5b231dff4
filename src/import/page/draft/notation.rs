//! One plain spelling for what pages write in TeX, in Unicode, or as a browser flattens them:
//! `1 <= A_{i} <= 2*10^{5}`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text;

/// Patterns and what replaces them, applied in order.
const RESPELLINGS: &[(&str, &str)] = &[
    (r"\s+", " "),
    (r"\*\*|\\[()\[\]]|</?(?:span|font)[^<>]*>|<br>", ""),
    (r"\\(?:hspace|color|textcolor|phantom)\{[^{}]*\}", " "),
    (r"\\(?:text[a-z]*|math[a-z]+|operatorname|rm|it|tt|bf)\s*\{([^{}]*)\}", "$1"),
    (r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|limits|rm|it|bf)(\b|_)", "$1"),
    (r"\\(ell|alpha|beta|gamma|delta|lambda)", "$1"),
    ("ℓ", "ell"),
    (r"([0-9]) ?\( ?= ?[0-9][^()a-z]*\)", "$1"),
    (r"(^|[ (,|])([a-z])['′](_|[ ,)|]|$)", "$1${2}p$3"),
    // The tables of phrases use these signs for themselves.
    (r" \|\| ", " or "),
    (" ;; ", "; "),
    (r"(^|[^_^])\{\}|\s*\((?:[Aa]dded[^()]*|[0-9:]+, added)\)", "$1"),
    (r"([0-9])(?:\{,\}|\s*\\[, ]\s*)([0-9]{3})", "$1 $2"),
    (r"\\(?:[,;:! ]|q?quad|enspace|space)|~", " "),
    (r"\\[lcvd]?dots(?:[bcm]\b)?|[…⋯⋮]|\. ?\. ?\.+|···", "..."),
    (r"([ \w])\.\.([ A-Za-z])", "$1...$2"),
    (r"\\(?:times|cdot)|[×·⋅∗]", "*"),
    (r"\\[lr]?vert|\\mid|∣", "|"),
    (r"\\lbrace|\\\{", "{"),
    (r"\\rbrace|\\\}", "}"),
    (r"\\leq(?:slant|q)?|[≤≦⩽]", " <= "),
    (r"\\geq(?:slant|q)?|[≥≧⩾]", " >= "),
    (r"\\neq|\\not ?=|≠|\u{338}\s*=|=\u{338}|\u{e020}\s*=", " != "),
    (r"\\le([^a-z])", " <= $1"),
    (r"\\ge([^a-z])", " >= $1"),
    (r"\\ne([^a-z])", " != $1"),
    (r"\\lt", " < "),
    (r"\\gt", " > "),
    (r"\\in\b|∈", " in "),
    (r"\\(?:Rightarrow|implies)|[⇒⟹]", " implies "),
    (r"\{ *(min|max) *\}", "$1"),
    (r"\\sum|[∑Σ]", " sum "),
    (r"\\(min|max|[_%#*<>.-])", "$1"),
    (r"\s[–—]\s+([A-Za-z]{2})|\s*—\s*|\s-\s(the\b)", " -- $1$2"),
    (r"[−–]", "-"),
    (r"[“”«»]", "\""),
    (r"[‘’]", "'"),
    (r"\s*([_^])\s*\{", "$1{"),
    (r"\s*\^\s*(-?[0-9]+|[A-Za-z])", "^{$1}"),
    (r"\s*_\s*([0-9]+\b|[A-Za-z]\b|[0-9])", "_{$1}"),
    (r"\b([A-Za-z])_([A-Za-z])([A-Z])\b", "${1}_{$2}$3"),
    (r"\b([A-Za-z])i, ?j\b", "${1}_{i,j}"),
    (
        r"\\d?frac\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*\{((?:[^{}]|\{[^{}]*\})*)\}|\\frac\s*(\w)\s*(\w)",
        "(($1$3)/($2$4))",
    ),
    (r"(?:\\lceil|⌈) ?\(\(([^()]*)\)/\(([^()]*)\)\) ?(?:\\rceil|⌉)", "(($1+$2-1)/($2))"),
    (r"\bceil\(([^()/]+?) ?/ ?(\w+)\)", "(($1+$2-1)/$2)"),
    (r"\\lfloor|⌊|\bfloor\(", "("),
    (r"\\rfloor|⌋", ")"),
    (r"\b(min|max)\s*\{((?:[^{}]|\{[^{}]*\})*)\}", "$1($2)"),
    (r"[_^]\{(?:th|\s*)\}", ""),
    (r"\^\{([0-9]+)[ ,]([0-9]{3})(?:[ ,]([0-9]{3}))?\}", "^{$1$2$3}"),
    (r"\s+\}", "} "),
    (r",\}", "},"),
    (r"(_\{[^{},]*), ", "$1,"),
    (r"\}(is|are|and) ", "} $1 "),
    (r"_\{(\w)\}_\{(\w)\}", "_{$1,$2}"),
    (r"\b([0-9])\.([0-9]) ?\* ?10\^\{([0-9]+)\}", "$1$2*10^{$3-1}"),
    (r"\.\s*(\((?:i\. ?e\.|(?:for )?[01]\s*<))", " $1"),
    (r"([0-9]) ?x ?(10)", "$1*$2"),
    (
        r"(?i) \((?:without (?:the )?quotes|quotes (?:are )?for clarity(?: only)?|ASCII[- ]code [0-9]+)\)",
        "",
    ),
    (r"''(.)''|\x22'(.)'\x22", "'$1$2'"),
    (r"\s+", " "),
];

static RESPELLERS: LazyLock<Vec<(Regex, &str)>> =
    LazyLock::new(|| RESPELLINGS.iter().map(|(from, to)| (text::pattern(from), *to)).collect());
static GROUPED: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"(^|[^0-9{,\[])([0-9]{1,3}(?:(?:,[0-9]{3})+|(?: [0-9]{3})+))\b")
});
static CODE: LazyLock<Regex> = LazyLock::new(|| text::pattern("`([^`]*)`"));
static WORD_CHOICE: LazyLock<Regex> =
    LazyLock::new(|| text::pattern("`([A-Za-z]{2,})`(,? or )`([A-Za-z]{2,})`"));
static RAISED: LazyLock<Regex> = LazyLock::new(|| text::pattern("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+"));

pub fn respelled(text: &str) -> String {
    // Some archives escape their Markdown twice.
    let text = html_escape::decode_html_entities(text);
    let text: String = html_escape::decode_html_entities(&text).chars().map(upright).collect();
    // A sign in code type is a character of the input, and dollars come in pairs around TeX.
    let text = WORD_CHOICE.replace_all(&text, "\"$1\"$2\"$3\"");
    let text = CODE.replace_all(&text, |code: &Captures| match code[1].parse::<char>() {
        Ok(sign) if !sign.is_alphanumeric() => format!("'{sign}'"),
        _ => code[1].to_owned(),
    });
    let is_tex = text.replace("'$'", "").matches('$').count().is_multiple_of(2);
    let parts =
        text.split("'$'").map(|part| if is_tex { part.replace('$', "") } else { part.to_owned() });
    let text = parts.collect::<Vec<_>>().join("'$'");
    let mut text = RAISED
        .replace_all(&text, |raised: &Captures| {
            let lowered = |c| "⁻⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip("-0123456789".chars()).find(|it| it.0 == c);
            format!(
                "^{{{}}}",
                String::from_iter(raised[0].chars().filter_map(lowered).map(|it| it.1))
            )
        })
        .into_owned();
    for (from, to) in RESPELLERS.iter() {
        text = from.replace_all(&text, *to).into_owned();
    }
    let ungrouped = |found: &Captures| found[1].to_owned() + &found[2].replace([',', ' '], "");
    GROUPED.replace_all(&text, ungrouped).trim().to_owned()
}

/// Mathematical italics as ASCII.
pub fn upright(c: char) -> char {
    match c {
        '\u{1d434}'..='\u{1d44d}' => char::from((c as u32 - 0x1d434) as u8 + b'A'),
        '\u{1d44e}'..='\u{1d467}' => char::from((c as u32 - 0x1d44e) as u8 + b'a'),
        'ℎ' => 'h',
        _ if c.is_control() => ' ',
        _ => c,
    }
}

/// The parts of `text` between those `separators` that no bracket encloses.
pub fn split_outside<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, c) in text.char_indices() {
        let is_quoted = text[..at].ends_with('\'') && text[at + c.len_utf8()..].starts_with('\'');
        match c {
            _ if is_quoted || at < start => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ => {
                if let Some(found) = separators.iter().find(|it| text[at..].starts_with(**it)) {
                    parts.push(text[start..at].trim());
                    start = at + found.len();
                }
            }
        }
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}
