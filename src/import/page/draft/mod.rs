//! Drafts an `input.spec` from a page. The examples give an outline of the input, and each claim
//! of the page is added to it if it is understood and the examples still hold. Whatever is left,
//! and whatever had to be guessed, stays in the spec as an `// unread:` line.

mod alphabet;
mod arguments;
mod bounds;
mod claim;
mod columns;
mod conditions;
mod copies;
mod distinctness;
mod elimination;
mod extremes;
mod facts;
mod format;
mod formula;
mod graph;
mod guess;
mod judging;
mod legend;
mod methods;
mod names;
mod nodes;
mod notation;
mod outline;
mod parents;
mod phrases;
mod prose;
mod prototype;
mod queries;
mod relations;
mod samples;
mod sections;
mod shape;
mod strings;
mod tallies;
mod topic;
mod write;

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::examples::PastedExample;
use super::markup::Line;
use crate::spec::Spec;
use crate::text;
use arguments::FunctionEvidence;
use claim::{Claim, Force};
pub use judging::JudgingRules;
use outline::{Outline, Quantity};
use prose::Prose;
pub use prototype::Prototype;
use sections::Sections;

const HEADER: &str = "\
// Drafted from the page. A search tries whatever this allows, and nothing else.
// Keep the names and their order, as the stored cases are written that way.
";
const UNREAD_ADVICE: &str = "\
// State each of these above, in a range or on a `where` line, and then delete it.
";
/// Claims past this many are not tried, and examples past this many are not looked at.
const MAX_CLAIMS: usize = 300;
const MAX_EXAMPLES: usize = 20;
const MAX_READINGS: usize = 4;

static PREFIX: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"^\s*[0-9]+, \w+ = \["));
/// Names whose bound is past 64 bits, so that they are strings of digits.
static NUMERAL: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?m)(?:<= |^)([\w{}, ]+?) ?(?:<=?|is an integer between 1 and) ?10\^\{(?:19|[2-9][0-9]|[0-9]{3,})\}",
    )
});

pub struct DraftedPage {
    /// Or why the input cannot be described.
    pub spec: Result<Spec>,
    pub rules: JudgingRules,
    /// Whether the page says nothing of its input, beyond its examples.
    pub is_guess: bool,
}

/// What is known of the function from outside the page.
#[derive(Default)]
pub struct FunctionHints {
    /// Given by the user, or defined by the solutions.
    pub name: Option<String>,
    /// Whether the user gave it, which outranks the page.
    pub is_given: bool,
    /// To use if nothing else names it.
    pub fallback: String,
    /// Those of the function; for a class, those of its methods, and its constructor under its name.
    pub prototypes: Vec<Prototype>,
}

pub fn draft<'a>(
    lines: &[Line],
    examples: impl Iterator<Item = &'a PastedExample>,
    hints: &FunctionHints,
) -> DraftedPage {
    let page = lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
    // An archive may leave the fence of a sample empty.
    let examples =
        examples.filter(|it| it.is_literal || it.text.iter().any(|it| !it.trim().is_empty()));
    let examples = &examples.take(MAX_EXAMPLES).cloned().collect::<Vec<_>>()[..];
    let is_function = examples.iter().all(|example| example.is_literal);
    let sections = Sections::of(lines, is_function);
    let readings = if is_function {
        of_function(&page, &sections, examples, hints).map(|it| vec![it])
    } else {
        of_program(&sections, examples)
    };
    let result = readings.as_ref().ok().filter(|_| is_function).map(|all| &*all[0].outline.result);
    let rules = JudgingRules::of(&page, &sections, result);
    let spec = readings.and_then(|readings| {
        let mut best: Option<Result<(Spec, usize)>> = None;
        // The reading that leaves least unread is taken, and of those the likeliest.
        for reading in readings {
            let left = |it: &Result<(Spec, usize)>| it.as_ref().map_or(usize::MAX, |it| it.1);
            if best.as_ref().is_none_or(|best| left(best) > 0) {
                let read = reading.finish(&sections, examples, &rules);
                best = best.into_iter().chain([read]).min_by_key(left);
            }
        }
        Ok(best.context("no reading of the page's Input section fits its samples")??.0)
    });
    DraftedPage {
        spec,
        rules,
        is_guess: sections.constraints.is_empty() && sections.input.is_empty(),
    }
}

struct Drafting {
    outline: Outline,
    claims: Vec<Claim>,
    unread: Vec<String>,
}

fn of_function(
    page: &str,
    sections: &Sections,
    examples: &[PastedExample],
    hints: &FunctionHints,
) -> Result<Drafting> {
    let calls = examples.iter().map(|example| example.arguments.as_deref().map_err(Clone::clone));
    let answers = examples.iter().filter_map(|example| example.answer.as_ref());
    // A bare word, as in `Output: YES`, is a string.
    let results = answers.filter_map(|answer| match answer.text.trim() {
        word if answer.value.is_err() && word.chars().all(char::is_alphanumeric) => {
            Some(word.into())
        }
        _ => answer.value.clone().ok(),
    });
    let mut evidence = FunctionEvidence {
        calls: calls.collect::<Result<_, _>>()?,
        results: results.collect(),
        prototypes: Vec::new(),
        statement: sections.statement.join(" ").to_lowercase(),
        has_constraints: !sections.constraints.is_empty(),
        shows_prefix: examples.iter().flat_map(|it| &it.answer).any(|it| PREFIX.is_match(&it.text)),
    };
    let declared = sections
        .statement
        .iter()
        .chain(&sections.definition)
        .filter_map(|it| Prototype::declared_in(it));
    evidence.prototypes = declared.collect();
    let stated: Vec<String> = evidence.prototypes.iter().map(|it| it.name.clone()).collect();
    evidence.prototypes.extend(hints.prototypes.iter().cloned());
    let (mut outline, mut unread) = match evidence.class_name().map(str::to_owned) {
        Some(class) => {
            // The solutions' helpers are no operations.
            evidence.prototypes.retain(|it| {
                stated.contains(&it.name) || page.contains(&format!("\"{}\"", it.name))
            });
            (evidence.class(&class)?, Vec::new())
        }
        None => {
            let stated = prototype::topcoder_name(page);
            // The page may add the class.
            let is_same = |stated: &String| {
                hints
                    .name
                    .as_ref()
                    .is_none_or(|name| !hints.is_given || stated.ends_with(&format!(".{name}")))
            };
            let stated = stated.filter(is_same).or_else(|| hints.name.clone());
            let name = stated
                .or_else(|| prototype::mentioned_name(page))
                .unwrap_or_else(|| hints.fallback.clone());
            let plain = |name: &str| {
                name.rsplit('.').next().unwrap_or(name).replace('_', "").to_lowercase()
            };
            evidence.prototypes.retain(|it| plain(&it.name) == plain(&name));
            let (outline, mut doubts) = evidence.function(&name)?;
            let doubt = "the solutions are a class, and the examples show no calls of it";
            doubts.extend(name.starts_with("__").then(|| doubt.to_owned()));
            (outline, doubts)
        }
    };
    if examples.iter().filter(|it| it.answer.is_some()).count() > evidence.results.len()
        && !evidence.shows_prefix
        && outline.result != "next"
    {
        unread.push(
            "an example's output is not one value, so the site may judge otherwise".to_owned(),
        );
    }
    if !evidence.has_constraints {
        outline.guess_relations();
        unread.push(
            "the page has no Constraints, so every bound is a guess from the examples".to_owned(),
        );
    }
    outline.find_kinds(&[&sections.statement[..], &sections.constraints].concat().join(" "));
    // A page may use `n` for the length of its only array, and never say so.
    let mut claims = Vec::new();
    let arrays = outline.arrays();
    if let Some((&array, others)) = arrays.split_first()
        && outline.rank(array) == 1
        && others.iter().all(|it| outline[*it].name == "queries")
    {
        let naming = format!("@name n : {}", outline[array].name);
        claims.push(Claim { force: Force::Hunch, ..Claim::stated(&naming) });
    }
    Ok(Drafting { outline, claims, unread })
}

/// The readings that fit the samples, the likeliest first.
fn of_program(sections: &Sections, examples: &[PastedExample]) -> Result<Vec<Drafting>> {
    ensure!(!sections.input.is_empty(), "the page has no Input section");
    ensure!(!examples.is_empty(), "the page has no sample");
    let samples: Vec<&str> =
        examples.iter().filter_map(|example| example.text.as_deref()).collect();
    let sentences =
        [&sections.constraints[..], &sections.input, &sections.statement].concat().join("\n");
    let is_string = |name: &str| {
        let name = format!(r"\b{name}(?:_\{{\w\}})?");
        let called = format!(
            r"(?m)\b(?:strings?|characters? (?:of|in)|[Tt]he length of) (?:\w and )?{name}(?:$|[ ,])|{name}(?: and \w)? (?:is an? (?:\S+ ){{0,2}}string|are (?:\S+ )?(?:strings|01-sequences)|consists? (?:only )?of (?:[01'] |digits|the))"
        );
        text::pattern(&called).is_match(&sentences)
    };
    let numerals: Vec<&str> = NUMERAL
        .captures_iter(&sentences)
        .flat_map(|it| it.extract::<1>().1[0].split([',', ' ']))
        .collect();
    let is_numeral = |name: &str| numerals.iter().any(|it| it.split('_').next() == Some(name));
    let drawn = [false, true].into_iter().find_map(|has_runs| {
        let (mut outline, prose) = format::outline(&sections.input, &sections.statement, has_runs)?;
        outline.observe(&samples, |name, is_row| !is_row && is_string(name) || is_numeral(name))?;
        let claims = prose.iter().map(|sentence| Claim::remark(sentence, sentence)).collect();
        Some(Drafting { outline, claims, unread: Vec::new() })
    });
    if let Some(drawn) = drawn {
        return Ok(vec![drawn]);
    }
    let told = prose::readings(&sections.input, &samples).into_iter().filter_map(|prose| {
        let Prose { mut outline, claims, strings, .. } = prose;
        outline
            .observe(&samples, |name, _| strings.iter().any(|it| it == name) || is_numeral(name))?;
        Some(Drafting { outline, claims, unread: Vec::new() })
    });
    Ok(told.take(MAX_READINGS).collect())
}

impl Drafting {
    /// The spec, and how much of the input's description it leaves unread.
    fn finish(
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
