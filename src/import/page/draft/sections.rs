//! Sorts a page's sentences by the heading that they stand under.

use std::sync::LazyLock;

use regex::Regex;

use super::super::markup::Line;
use super::{copies, notation};
use crate::text;

/// A longer line is data or code.
const LONGEST_LINE: usize = 2000;

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?ix)^(?:
          (?<constraints>constraints?|constrains|restrictions)
        | (?<note>notes?)
        | (?<input>inputs?(?:\ format|\ specification)?)
        | (?<output>outputs?(?:\ format|\ specification)?|print)
        | (?<statement>problem(?:\ statement)?|description)
        | (?<definition>definition|limits)
        | (?<example>(?:examples?|samples?)(?:\ (?:in|out)put)?\ ?\#?[0-9]*(?:\ ?copy)?)
        | (?<other>follow[-\ ]?ups?|solutions?|hints?(?:\ [0-9]+)?|editorial|topics|companies|accepted
            |approach|hack(?:s|ing)(?:\ format)?|interaction|goal|steps|assumptions|scoring|subtasks|partial\ scores?|explanation
            |seen\ this\ question.*|similar\ questions|discussion.*)
        )\ ?(?::+\ ?(?<rest>.*))?$",
    )
});
static BULLET: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"^(?:[\s•·◦]|[-*+>#]+(?:\s|$)|//+|[0-9]{1,2}\.\s)*"));
static QUANTIFIER: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"^For (?:all|each|every) [01] <=? i <=? [^:]*:$"));
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"[^.][.!?] [A-Z]"));

#[derive(Default)]
pub struct Sections {
    pub statement: Vec<String>,
    pub constraints: Vec<String>,
    /// Whole lines, as a format is laid out in them.
    pub input: Vec<String>,
    pub output: Vec<String>,
    /// Topcoder's signature and limits.
    pub definition: Vec<String>,
    pub notes: Vec<String>,
    /// Whether numbers such as `105` were taken for powers.
    pub was_flattened: bool,
    /// The constraints that such a copy leaves open to two readings.
    pub doubts: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Statement,
    Constraints,
    Input,
    Output,
    Definition,
    Note,
    Example,
    Other,
}

impl Sections {
    /// On the page of a function, `Input` labels an example; on any other it heads the format.
    pub fn of(lines: &[Line], is_function: bool) -> Self {
        let short = lines.iter().map(|line| &*line.text).filter(|it| it.len() <= LONGEST_LINE);
        let text = copies::restored(&short.collect::<Vec<_>>().join("\n"));
        // Some archives run a nested list into the line before it.
        let text = text.replace(".- - ", ".\n").replace(":- - ", ":\n");
        let (mut sections, mut under) = (Self::default(), Heading::Statement);
        let (mut has_examples, mut in_listing) = (false, false);
        let mut lines = text.lines().map(|line| BULLET.replace(line, "")).peekable();
        while let Some(line) = lines.next() {
            if line.starts_with("```") {
                in_listing = has_examples && line.trim().len() > 3;
                continue;
            }
            let bare = line.replace(['*', '`'], "").replace('\u{a0}', " ");
            let is_stream = lines.peek().is_some_and(|next| next.starts_with("standard "));
            let mut line = &*line;
            if let Some(found) = HEADING.captures(bare.trim()).filter(|_| !is_stream && !in_listing)
            {
                let has_rest = found.name("rest").is_some_and(|rest| !rest.is_empty());
                under = match heading(&found) {
                    Heading::Input | Heading::Output if is_function || has_examples => {
                        Heading::Example
                    }
                    // A remark in passing starts no section.
                    Heading::Note if has_rest && !has_examples => under,
                    other => other,
                };
                has_examples |= under == Heading::Example;
                line = if has_rest { line.split_once(':').map_or("", |it| it.1) } else { "" };
            }
            if !in_listing {
                sections.add(under, line);
            }
        }
        sections.finish(is_function);
        sections
    }

    fn add(&mut self, under: Heading, line: &str) {
        let list = match under {
            Heading::Statement => &mut self.statement,
            Heading::Constraints => &mut self.constraints,
            Heading::Input => &mut self.input,
            Heading::Output => &mut self.output,
            Heading::Definition => &mut self.definition,
            Heading::Note => &mut self.notes,
            Heading::Example | Heading::Other => return,
        };
        let line = notation::respelled(line);
        if under == Heading::Input {
            list.extend(Some(line).filter(|line| !line.is_empty() && !line.starts_with("---")));
        } else if line.contains(char::is_alphanumeric) {
            list.extend(sentences(&line));
        }
    }

    fn finish(&mut self, is_function: bool) {
        // Older pages list their constraints as notes.
        if is_function && self.constraints.is_empty() {
            self.constraints.append(&mut self.notes);
        }
        // "For all 1 <= i < n:" may head the line that it is about.
        while let Some(at) = self.constraints.windows(2).position(|it| QUANTIFIER.is_match(&it[0]))
        {
            let head = self.constraints.remove(at);
            self.constraints[at] += &format!(" f{}", head[1..].trim_end_matches(':'));
        }
        let described = [self.input.join(" "), self.output.join(" ")].join(" ");
        self.statement.retain(|sentence| !described.contains(sentence));
        let is_plain = |line: &String| !line.contains("^{") && !line.contains("_{");
        let is_topcoder = self.definition.iter().any(|line| line.starts_with("Method"));
        if self.constraints.iter().chain(&self.input).all(is_plain) && !is_topcoder {
            let bounds = self.constraints.iter_mut().chain(&mut self.input);
            for line in bounds.chain(&mut self.statement).chain(&mut self.output) {
                let restored = copies::unflattened(line);
                self.was_flattened |= restored != *line;
                *line = restored;
            }
            for line in self.constraints.iter_mut().filter(|_| is_function) {
                self.doubts.extend(copies::doubt(line));
                *line = copies::unflattened_names(line);
            }
        }
    }
}

fn heading(found: &regex::Captures) -> Heading {
    let groups = [
        ("constraints", Heading::Constraints),
        ("note", Heading::Note),
        ("input", Heading::Input),
        ("output", Heading::Output),
        ("statement", Heading::Statement),
        ("definition", Heading::Definition),
        ("example", Heading::Example),
    ];
    groups.iter().find(|(group, _)| found.name(group).is_some()).map_or(Heading::Other, |it| it.1)
}

/// The sentences of a line, less their full stops.
pub fn sentences(line: &str) -> Vec<String> {
    let mut ends: Vec<usize> = SENTENCE_END.find_iter(line).map(|end| end.end() - 1).collect();
    ends.retain(|end| !["i.e. ", "i. e. ", "e.g. "].iter().any(|it| line[..*end].ends_with(it)));
    let starts = [0].into_iter().chain(ends.clone());
    let spans = starts.zip(ends.into_iter().chain([line.len()]));
    let trimmed = spans.map(|(start, end)| {
        let sentence = line[start..end].trim();
        sentence.strip_suffix('.').unwrap_or(sentence).trim_end().to_owned()
    });
    trimmed.filter(|sentence| !sentence.is_empty()).collect()
}
