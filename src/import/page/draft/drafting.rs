//! Adds a page's claims to an outline, as far as its examples allow, and lists what is left.

use anyhow::{Context, Result};

use super::super::examples::PastedExample;
use super::claim::{Claim, Force};
use super::judging::JudgingRules;
use super::outline::{Outline, Quantity};
use super::sections::{self, Sections};
use super::{formula, legend, write};
use crate::spec::Spec;
use crate::text;

const HEADER: &str = "\
// Drafted from the page. A search tries whatever this allows, and nothing else.
// Keep the names and their order, as the stored cases are written that way.
";
const UNREAD_ADVICE: &str = "\
// State each of these above, in a range or on a `where` line, and then delete it.
";
/// Claims past this many are not tried.
const MAX_CLAIMS: usize = 300;

pub struct Drafting {
    pub outline: Outline,
    pub claims: Vec<Claim>,
    pub unread: Vec<String>,
}

impl Drafting {
    /// The spec, and how much of the input's description it leaves unread.
    pub fn finish(
        mut self,
        sections: &Sections,
        examples: &[PastedExample],
        rules: &JudgingRules,
    ) -> Result<(Spec, usize)> {
        let story =
            sections.statement.iter().chain(&sections.output).flat_map(|it| Claim::story(it));
        // Columns come first, lest a constraint on them be read in a looser way without.
        let (naming, story): (Vec<_>, Vec<_>) = story.partition(|it| it.force == Force::Columns);
        let stated = sections.constraints.iter().map(|it| Claim::stated(it));
        self.claims.extend(naming.into_iter().chain(stated).chain(story));
        let all = [&sections.statement[..], &sections.constraints, &sections.input]
            .concat()
            .join(" ")
            .to_lowercase();
        let told =
            sections.input.iter().flat_map(|line| sections::sentences(line)).collect::<Vec<_>>();
        self.outline.legend = legend::of(sections.statement.iter().chain(&told)).into();
        let asking = sections.statement.iter().map(|it| it.to_lowercase());
        self.outline.question = String::from_iter(asking.filter(|it| it.contains("return"))).into();
        self.outline.is_directed =
            text::pattern(r"\b(directed|one-way|unidirectional|one-directional)\b|\[from_?\{?i")
                .is_match(&all)
                && !all.contains("bi-directed");
        parsed(&write::spec(&self.outline).0, examples).context("cannot describe the examples")?;
        let excess = self.claims.split_off(self.claims.len().min(MAX_CLAIMS));
        self.settle(examples);
        self.settle_by_elimination(examples);
        if self.outline.quantities.iter().any(Quantity::lacks_alphabet) {
            let described = [&sections.constraints[..], &sections.input].concat().join(" ");
            let told = format!("{} {described}", sections.statement.join(" "));
            [described, told].iter().for_each(|it| self.outline.take_quoted_alphabets(it));
        }
        let mut unread: Vec<String> = self
            .claims
            .into_iter()
            .filter(|it| !matches!(it.force, Force::Columns | Force::Naming | Force::Hunch))
            .map(|it| it.words)
            .collect();
        unread.extend(excess.first().map(|claim| format!("{} (and all after it)", claim.words)));
        let (text, guessed) = write::spec(&self.outline);
        let is_all_guess = self.outline.lines.is_empty() && sections.constraints.is_empty();
        if !guessed.is_empty() && !is_all_guess {
            let mut guessed = guessed;
            guessed.dedup();
            self.unread.push(format!("guessed from the examples: {}", guessed.join(", ")));
        }
        unread.extend(self.unread.into_iter().chain(sections.doubts.iter().cloned()));
        let count = unread.len();
        unread.extend(rules.needs_checker.iter().map(|it| format!("{it} (this needs a checker)")));
        Ok((parsed(&annotated(&text, &unread, sections.was_flattened), examples)?, count))
    }

    /// The match of unknown names stands only if every formula is then understood.
    fn settle_by_elimination(&mut self, examples: &[PastedExample]) {
        let formulas = |claims: &[Claim]| {
            let stated = claims.iter().filter(|it| it.force == Force::Stated);
            Vec::from_iter(
                stated.map(|it| it.text.clone()).filter(|it| formula::chain(it).is_some()),
            )
        };
        let left = formulas(&self.claims);
        let Some(outline) = self.outline.with_names_matched(left.iter().map(|it| &**it)) else {
            return;
        };
        let mut matched = Self { outline, claims: self.claims.clone(), unread: Vec::new() };
        matched.settle(examples);
        if formulas(&matched.claims).is_empty() {
            (self.outline, self.claims) = (matched.outline, matched.claims);
        }
    }

    /// Adds the claims that are understood and that the examples keep to. The rest stay.
    fn settle(&mut self, examples: &[PastedExample]) {
        let (mut written, _) = write::spec(&self.outline);
        // A claim may rest on a later one, as `k <= n` does on `n == nums.length`.
        // A remark or a promise is judged by what is known, so it waits for the constraints.
        let (mut version, mut waiting) =
            (1, Vec::from_iter(self.claims.drain(..).map(|it| (it, 0))));
        for pass in 0..6 {
            waiting.retain_mut(|(claim, tried)| {
                let is_due = match claim.force {
                    Force::Stated | Force::Columns | Force::Naming => true,
                    Force::Hunch => pass > 2,
                    _ => pass > 1,
                };
                // It can fare no better until the outline has changed.
                let is_due = is_due && std::mem::replace(tried, version) != version;
                let Some(outline) = is_due.then(|| self.outline.with(claim)).flatten() else {
                    return true;
                };
                let (text, _) = write::spec(&outline);
                let is_kept = text == written || parsed(&text, examples).is_ok();
                if is_kept {
                    version += usize::from(pass != 2 || text != written);
                    (self.outline, written) = (outline, text);
                }
                !is_kept
            });
        }
        self.claims = waiting.into_iter().map(|it| it.0).collect();
    }
}

fn annotated(text: &str, unread: &[String], was_flattened: bool) -> String {
    let powers = if was_flattened {
        "// The page's copy has lost its powers, so 105 was read as 10^5.\n"
    } else {
        ""
    };
    let mut text = format!("{HEADER}{powers}\n{text}");
    if !unread.is_empty() {
        text += &format!("\n{UNREAD_ADVICE}");
    }
    for (place, words) in unread.iter().enumerate().take(40) {
        let words: String = words.chars().take(300).collect();
        if !unread[..place].contains(&unread[place]) {
            text +=
                &format!("// unread: {}\n", text::printable(words.replace('\n', " ").as_bytes()));
        }
    }
    text
}

/// The spec, if it admits every example.
fn parsed(text: &str, examples: &[PastedExample]) -> Result<Spec> {
    let spec = Spec::parse(text, "the drafted input.spec")?;
    for example in examples {
        match (&example.arguments, &example.text) {
            (Ok(arguments), _) if spec.call().is_some() => {
                drop(spec.input_from_literals(arguments)?)
            }
            (_, text) => {
                drop(spec.read(text.as_deref().unwrap_or_default().as_bytes(), "a sample")?)
            }
        }
    }
    Ok(spec)
}
