//! Takes off what a page was wrapped in: HTML, the bars of a copied table, and the labelled code
//! fences of problem archives. Each line keeps its number in the file.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;

const FENCE: &str = "```";
const BLOCKS: [&str; 17] = [
    "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ul", "ol", "tr", "td", "section", "hr",
    "table", "title",
];
const ESCAPES: [&str; 4] = ["&lt;", "&gt;", "&amp;", "&quot;"];
/// Buttons, and the drawn copy of a formula whose source stands beside it.
const HIDDEN_CLASSES: [&str; 4] = ["katex-html", "\"MathJax", "btn-copy", "input-output-copier"];

static IS_HTML: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?i)<(strong|b|h\d|span|div)\b[^<>]*>\s*(sample|input|example|constraints|输入|入力)|<span id=.example-|<!doctype html|<div class=|</p>\s*(<p>|\n)",
    )
});
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?s)<!--.*?-->|<![^<>]*>|<(/?)([a-zA-Z][a-zA-Z0-9-]*)(\s[^<>]*=[^<>]*|\s*/?)>|\n",
    )
});
static SAMPLE_FENCE: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"^```(in|out)put([0-9]{1,6})(\|.*)?\s*$"));
static BARRED_LABEL: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"(?i)^\|[ *]*(sample|input)[^|]*\|\s*$"));

#[derive(Debug, Clone)]
pub struct Line {
    pub number: usize,
    pub text: String,
}

impl Line {
    /// All of a page passes through here, so nothing later meets an invisible character.
    fn visible(number: usize, text: &str) -> Self {
        Self { number, text: text.replace(text::is_invisible, "") }
    }
}

/// `text` as it stands.
pub fn lines(text: &str) -> Vec<Line> {
    (1..).zip(text.lines()).map(|(number, text)| Line::visible(number, text)).collect()
}

/// `page` as plain text or Markdown. Powers become `^{5}`, and subscripts `_{i}`.
pub fn plain(page: &str) -> Vec<Line> {
    let lines = if IS_HTML.is_match(page) { without_html(page) } else { lines(page) };
    with_labelled_samples(without_bars(lines))
}

#[derive(Default)]
struct HtmlText {
    lines: Vec<Line>,
    current: String,
    /// Line ends passed in the file.
    passed: usize,
    /// A tag has just ended the line, so a line end in the file adds no blank one.
    is_broken: bool,
    in_pre: bool,
    /// An element whose text is left out, and how deeply it nests here.
    hidden: Option<(String, usize)>,
    has_english: bool,
}

fn without_html(page: &str) -> Vec<Line> {
    let mut out = HtmlText { has_english: page.contains("\"lang-en\""), ..HtmlText::default() };
    let (mut at, mut in_fence) = (0, false);
    while at < page.len() {
        let rest = &page[at..];
        // Markdown may hold HTML, but not in its code fences.
        if (at == 0 || page[..at].ends_with('\n')) && (in_fence || rest.starts_with(FENCE)) {
            let line = rest.split('\n').next().unwrap_or_default();
            in_fence ^= line.starts_with(FENCE);
            out.current += line;
            out.end_line();
            (out.passed, at) = (out.passed + 1, at + line.len() + 1);
            continue;
        }
        let Some(tag) = TAG.captures(rest) else {
            out.text(rest);
            break;
        };
        let whole = tag.get_match();
        out.text(&rest[..whole.start()]);
        if let Some(name) = tag.get(2) {
            out.tag(&name.as_str().to_lowercase(), tag[1].is_empty(), &tag[3]);
        } else if whole.as_str() == "\n" && out.hidden.is_none() {
            if !(out.is_broken && out.current.trim().is_empty()) {
                out.end_line();
            }
            out.is_broken = false;
        }
        out.passed += whole.as_str().matches('\n').count();
        at += whole.end();
    }
    out.break_line();
    out.lines
}

impl HtmlText {
    fn text(&mut self, text: &str) {
        if self.hidden.is_none() {
            self.current += &html_escape::decode_html_entities(text);
        }
    }

    fn end_line(&mut self) {
        self.lines.push(Line::visible(self.passed + 1, &std::mem::take(&mut self.current)));
    }

    fn break_line(&mut self) {
        if !self.current.trim().is_empty() {
            self.end_line();
        }
        self.current.clear();
        self.is_broken = true;
    }

    fn tag(&mut self, name: &str, opens: bool, attributes: &str) {
        if let Some((hidden, depth)) = &mut self.hidden {
            if hidden == name {
                *depth = if opens { *depth + 1 } else { *depth - 1 };
            }
            // MathML ends with the formula's source.
            if *depth == 0 || hidden == "math" && name == "annotation" {
                self.hidden = None;
            }
            return;
        }
        let is_hidden = matches!(name, "style" | "math" | "nav" | "textarea" | "svg")
            || name == "script" && !attributes.contains("math/tex")
            || HIDDEN_CLASSES.iter().any(|class| attributes.contains(class))
            || self.has_english && attributes.contains("\"lang-ja\"");
        match name {
            _ if opens && is_hidden && !attributes.ends_with('/') => {
                self.hidden = Some((name.to_owned(), 1));
            }
            "pre" => {
                self.break_line();
                while !opens && self.lines.pop_if(|line| line.text.trim().is_empty()).is_some() {}
                self.current += FENCE;
                self.end_line();
                self.in_pre = opens;
            }
            "br" => {
                self.end_line();
                self.is_broken = true;
            }
            "sup" => self.current += if opens { "^{" } else { "}" },
            "sub" => self.current += if opens { "_{" } else { "}" },
            "code" | "tt" if !self.in_pre => self.current.push('`'),
            _ if BLOCKS.contains(&name) => self.break_line(),
            _ => {}
        }
    }
}

/// A page that was shown as a table of one column has bars between its lines, or around them.
fn without_bars(mut lines: Vec<Line>) -> Vec<Line> {
    let is_bar = |line: &Line| matches!(line.text.trim(), "|" | "||" | "| |" | "|---|");
    let is_text = |line: &Line| !is_bar(line) && !line.text.trim().is_empty();
    let texts = lines.iter().filter(|line| is_text(line)).count();
    let touching = lines.windows(2).filter(|pair| pair.iter().all(is_text)).count();
    if lines.iter().filter(|line| is_bar(line)).count() >= texts && touching * 6 < texts {
        lines.retain(|line| !is_bar(line));
    } else if lines.iter().any(|line| BARRED_LABEL.is_match(&line.text)) {
        lines.retain(|line| line.text.trim() != "|---|");
        for line in &mut lines {
            let inside = line.text.trim_end().strip_prefix('|').and_then(|it| it.strip_suffix('|'));
            if let Some(inside) = inside {
                line.text = inside.strip_prefix(' ').unwrap_or(inside).trim_end().to_owned();
            }
        }
    }
    lines
}

/// Turns fences named `input1` and `output1`, in any order, into labelled pairs.
fn with_labelled_samples(lines: Vec<Line>) -> Vec<Line> {
    let (mut rest, mut samples, mut place) = (Vec::new(), Vec::new(), None);
    let mut lines = lines.into_iter();
    while let Some(line) = lines.next() {
        let Some(found) = SAMPLE_FENCE.captures(&line.text) else {
            rest.push(line);
            continue;
        };
        place.get_or_insert(rest.len());
        let made = |text: &str| Line { number: line.number, text: text.to_owned() };
        let mut sample = vec![made(&format!("Sample {}put {}", &found[1], &found[2])), made(FENCE)];
        sample.extend(lines.by_ref().take_while(|line| line.text.trim_end() != FENCE));
        // An archive that keeps its pages as HTML leaves their samples escaped.
        for line in sample.iter_mut().filter(|it| ESCAPES.iter().any(|sign| it.text.contains(sign)))
        {
            line.text = html_escape::decode_html_entities(&line.text).into_owned();
        }
        while sample.pop_if(|line| line.text.trim().is_empty()).is_some() {}
        sample.push(made(FENCE));
        samples.push(((found[2].parse::<u32>().unwrap_or(0), &found[1] == "out"), sample));
    }
    samples.sort_by_key(|(key, _)| *key);
    let place = place.unwrap_or(0);
    rest.splice(place..place, samples.into_iter().flat_map(|(_, sample)| sample));
    rest
}

/// The code fences of `page` that name a language: that name, and the code.
pub fn listings(page: &str) -> Vec<(&str, &str)> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    fenced.filter_map(|it| it.split_once('\n')).map(|(name, code)| (name.trim(), code)).collect()
}
