//! Cuts a pasted statement at its labels (`Input:`, `Sample Output 1`, `Returns:`, `Note`), under
//! whatever Markdown or comment marks they wear.

use std::sync::LazyLock;

use regex::Regex;

use super::super::markup::Line;
use crate::text;

/// Comment marks, bullets and quoting at the start of a line.
const LEAD: &str = r"^(?:[\s#*>•·◦]|/[/*!]+|[-+]\s|--\s)*";
const INPUT: &str = "input|输入|輸入|入力例?";
const OUTPUT: &str = "output|returns?|输出|輸出|出力例?";
const EXPECTED: &str =
    "expected(?: output| result| answer)?|(?:jury's |correct )?answer|correct output";
const ASIDE: &str = "stdout|stderr|(?:your|participant's) output|use testcase";
const EXAMPLE: &str = "examples?|samples?|test ?cases?|示例|样例";
const EXPLANATION: &str = "explanations?(?: (?:for|of) [^:]*)?|解释";
const SECTION: &str = "notes?|constraints|hints?|follow[- ]?up|definition|scoring|\
    subtasks|checker (?:log|comment)|(?:in|out)put (?:format|specification).*|提示|说明|制約";

static DECORATION: LazyLock<Regex> = LazyLock::new(|| text::pattern(LEAD));
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(&format!(
        r"(?i){LEAD}(?:[0-9]+[.)]\s+)?[*_`]*(?<sample>(?:sample|example|test)[\s#0-9:.*_-]*)?(?<word>(?<input>{INPUT})|(?<expected>{EXPECTED})|(?<output>{OUTPUT})|(?<aside>{ASIDE})|(?<example>{EXAMPLE})|(?<explanation>{EXPLANATION})|{SECTION})(?<number>\s*#?[0-9]+)?(?:\s*copy|\s*\([^)]*\))?[*_`\s]*(?:[:：][*_]*|$)"
    ))
});
/// Topcoder numbers its examples `0)`, `1)`...
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(&format!(r#"{LEAD}([0-9]+\))[*\s]*(?:$|[\[{{"])"#)));
static INLINE_OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"(?i)[\s,;]+(?:->\s*|=>\s*)?(\**(?:output|returns|输出)\**\s*[:：])")
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Label {
    Input,
    Output,
    /// Outranks an `Output` just before it, which is then what some program printed.
    Expected,
    /// What a program printed, in a judge's report of a failure.
    Aside,
    Example,
    Explanation,
    /// Any other heading, or the start of the text.
    Section,
}

/// A label and the lines up to the next.
pub struct Segment {
    pub label: Label,
    /// As the page writes it.
    pub word: String,
    /// Whether the label itself says that this is an example: `Sample Input`, `Input 2`.
    pub is_sample: bool,
    pub has_colon: bool,
    pub line: usize,
    /// What follows the label on its own line comes first.
    pub lines: Vec<Line>,
    /// The comment mark before the label, which the lines may have too.
    pub comment: String,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn is_fence(&self) -> bool {
        let text = self.undecorated().trim_end();
        text.strip_prefix("```")
            .is_some_and(|rest| rest.chars().all(|c| c.is_alphanumeric() || c == '+'))
    }

    /// Less the marks that no literal starts with.
    pub fn undecorated(&self) -> &str {
        &self.text[DECORATION.find(&self.text).map_or(0, |lead| lead.end())..]
    }

    /// Whether it reads as a sentence, and not as data.
    pub fn is_prose(&self) -> bool {
        let is_word = |word: &&str| word.chars().filter(|c| c.is_lowercase()).count() > 1;
        let words = self.text.split_whitespace().filter(is_word).count();
        let text = self.text.trim_end();
        words >= 5 || words >= 2 && text.ends_with(['.', ':']) || text.ends_with('。')
    }
}

/// The first segment holds whatever comes before the first label.
pub fn segments(lines: &[Line]) -> Vec<Segment> {
    let start = Segment {
        label: Label::Section,
        word: String::new(),
        is_sample: false,
        has_colon: false,
        line: 1,
        lines: Vec::new(),
        comment: String::new(),
    };
    let mut segments = vec![start];
    for &Line { number, ref text } in lines {
        for mut rest in split_at_output(text) {
            if let Some((segment, end)) = labelled(rest, number) {
                segments.push(segment);
                rest = rest[end..].trim_start();
            }
            let last = segments.len() - 1;
            // AtCoder's button comes along when a sample is selected.
            let follows_label = || last > 0 && segments[last].lines.iter().all(Line::is_blank);
            if rest.trim() == "Copy" && follows_label() {
                rest = "";
            }
            segments[last].lines.push(Line { number, text: rest.replace('\u{a0}', " ") });
        }
    }
    segments
}

/// The segment that `text` starts, and where its label ends.
fn labelled(text: &str, line: usize) -> Option<(Segment, usize)> {
    let (label, word, is_sample, end) = match LABEL.captures(text) {
        Some(found) => {
            let has = |group| found.name(group).is_some();
            let groups = [
                ("input", Label::Input),
                ("output", Label::Output),
                ("expected", Label::Expected),
                ("aside", Label::Aside),
                ("example", Label::Example),
                ("explanation", Label::Explanation),
            ];
            let label =
                groups.iter().find(|(group, _)| has(*group)).map_or(Label::Section, |it| it.1);
            // A lone `note` or `answer` is a word in the data. Codeforces writes `input` so.
            let is_word = text.trim_end().bytes().all(|byte| byte.is_ascii_lowercase());
            if is_word && !text.contains("put") {
                return None;
            }
            (label, found["word"].to_owned(), has("sample") || has("number"), found[0].len())
        }
        None => (Label::Example, String::new(), true, NUMBERED.captures(text)?.get(1)?.end()),
    };
    // With no colon, `# Input` is a heading, and a `#` below it is data.
    let lead = DECORATION.find(text).map_or("", |lead| lead.as_str());
    let has_colon = text[..end].contains([':', '：']);
    let mark = lead.split_whitespace().next().filter(|_| has_colon);
    let comment = mark.unwrap_or_default().to_owned();
    Some((Segment { label, word, is_sample, has_colon, line, lines: Vec::new(), comment }, end))
}

/// `Input: a = 1, Output: 2` as two lines.
fn split_at_output(line: &str) -> impl Iterator<Item = &str> {
    let cut = INLINE_OUTPUT.captures(line).and_then(|found| {
        let before = &line[..found.get(0)?.start()];
        let ends_value = before.ends_with(|c: char| c.is_ascii_digit() || "]}\"”'`".contains(c));
        let in_string = before.matches(['"', '“', '”']).count() % 2 == 1;
        let is_label = LABEL.find(line).is_some_and(|label| label.end() > before.len());
        (ends_value && !in_string && !is_label).then_some((before, &line[found.get(1)?.start()..]))
    });
    let (first, second) = cut.map_or((line, None), |(first, second)| (first, Some(second)));
    std::iter::once(first).chain(second)
}
