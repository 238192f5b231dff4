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
mod drafting;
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
use drafting::Drafting;
pub use judging::JudgingRules;
use prose::Prose;
pub use prototype::Prototype;
use sections::Sections;

/// Examples past this many are not looked at.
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
