//! One plain spelling for what pages write in TeX, in Unicode, or as a browser flattens them:
//! `1 <= A_{i} <= 2*10^{5}`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::super::compiled;

/// Patterns and what replaces them, applied in order.
const RESPELLINGS: &[(&str, &str)] = &[
    (r"\s+", " "),
    (r"\*\*|\\[()\[\]]|</?span[^<>]*>|<br>", ""),
    (r"\\(?:hspace|color|textcolor|phantom)\{[^{}]*\}", " "),
    (r"\\(?:text[a-z]*|math[a-z]+|operatorname|rm|it|tt|bf)\s*\{([^{}]*)\}", "$1"),
    (r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|limits|rm|it|bf)\b", ""),
    (r"([0-9])(?:\{,\}|\s*\\[, ]\s*)([0-9]{3})", "$1 $2"),
    (r"\\(?:[,;:! ]|q?quad)|~", " "),
    (r"\\(?:[lcvd]?dots[bcm]?|vdots)|[…⋯⋮]|\. ?\. ?\.+|···", "..."),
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
    (r"[“”]", "\""),
    (r"[‘’]", "'"),
    (r"\s*([_^])\s*\{", "$1{"),
    (r"\s*\^\s*(-?[0-9]+|[A-Za-z])", "^{$1}"),
    (r"\s*_\s*([0-9]+\b|[A-Za-z]\b|[0-9])", "_{$1}"),
    (r"\b([A-Za-z])_([A-Za-z])([A-Z])\b", "${1}_{$2}$3"),
    (r"\b([A-Za-z])i, ?j\b", "${1}_{i,j}"),
    (
        r"\\d?frac\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*\{([^{}]*)\}|\\frac\s*(\w)\s*(\w)",
        "(($1$3)/($2$4))",
    ),
    (r"\\lfloor|⌊", "("),
    (r"\\rfloor|⌋", ")"),
    (r"\b(min|max)\s*\{((?:[^{}]|\{[^{}]*\})*)\}", "$1($2)"),
    (r"[_^]\{(?:th|\s*)\}", ""),
    (r"\s+\}", "} "),
    (r",\}", "},"),
    (r"\b([0-9])\.([0-9]) ?\* ?10\^\{([0-9]+)\}", "$1$2*10^{$3-1}"),
    (r"\.\s*(\((?:for )?[01]\s*<)", " $1"),
    (r"([0-9]) ?x ?(10)", "$1*$2"),
    (r" \(without (?:the )?quotes\)", ""),
    (r"\s+", " "),
];

static RESPELLERS: LazyLock<Vec<(Regex, &str)>> =
    LazyLock::new(|| RESPELLINGS.iter().map(|(from, to)| (compiled(from), *to)).collect());
static GROUPED: LazyLock<Regex> =
    LazyLock::new(|| compiled(r"(^|[^0-9{,\[])([0-9]{1,3}(?:(?:,[0-9]{3})+|(?: [0-9]{3})+))\b"));
static CODE: LazyLock<Regex> = LazyLock::new(|| compiled("`([^`]*)`"));
static WORD_CHOICE: LazyLock<Regex> =
    LazyLock::new(|| compiled("`([A-Za-z]{2,})`(,? or )`([A-Za-z]{2,})`"));
static RAISED: LazyLock<Regex> = LazyLock::new(|| compiled("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+"));
/// `104` to `1018`, `10-5`, and those powers of two that are no round numbers.
static FLATTENED: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"(^|[^0-9.{])(?:(10)([3-9]|1[0-8]|-[0-9]{1,2})|(2)(1[4-9]|2[0346-9]|3[0-2]|53|6[0-4]))\b",
    )
});
/// KaTeX puts a subscript or a power on a line of its own; a zero-width space follows a subscript.
static STACKED: LazyLock<Regex> =
    LazyLock::new(|| compiled("[ \u{a0}]\n([^\n]{1,16})\n(\u{200b}\n)?[ \u{a0}]"));
/// MathJax ends the line after each formula.
static CUT: LazyLock<Regex> =
    LazyLock::new(|| compiled(r"\n([ \u{a0}]?[),.;]|[ \u{a0}]+[(a-z—–]|-th)"));

/// Puts together the lines that a browser cut at each formula.
pub fn rejoined(text: &str) -> String {
    let unstack = |found: &Captures| {
        format!("{}{{{}}}", if found.get(2).is_some() { '_' } else { '^' }, &found[1])
    };
    let is_stacked = text.contains("\n\u{200b}\n") || text.contains("10 \n");
    let text = if is_stacked { STACKED.replace_all(text, unstack) } else { text.into() };
    CUT.replace_all(&text, |found: &Captures| match &found[1] {
        "." if text[found.get_match().end()..].starts_with(['.', '\n']) && is_stacked => {
            "\n.".into()
        }
        kept => kept.to_owned(),
    })
    .into_owned()
}

pub fn respelled(text: &str) -> String {
    // Some archives escape their Markdown twice.
    let text = html_escape::decode_html_entities(text);
    let text: String = html_escape::decode_html_entities(&text).chars().filter_map(plain).collect();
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

/// Mathematical italics as ASCII, and nothing for what has no width.
fn plain(c: char) -> Option<char> {
    match c {
        '\u{200b}'..='\u{200f}' | '\u{2061}'..='\u{2063}' | '\u{feff}' => None,
        '\u{1d434}'..='\u{1d44d}' => char::from_u32(c as u32 - 0x1d434 + 'A' as u32),
        '\u{1d44e}'..='\u{1d467}' => char::from_u32(c as u32 - 0x1d44e + 'a' as u32),
        'ℎ' => Some('h'),
        _ => Some(if c.is_control() { ' ' } else { c }),
    }
}

/// Restores the powers of a page whose copy has lost them: `105` is `10^{5}`.
pub fn unflattened(text: &str) -> String {
    FLATTENED.replace_all(text, "$1$2$4^{$3$5}").into_owned()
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
