//! Reads a sentence by rewriting it, through the tables in the `.txt` files beside this one, until
//! only formulas and the facts of `facts.rs` are left.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

use super::claim::{Claim, Force};
use super::notation::split_outside;
use super::outline::Outline;
use crate::text;

/// How many rewritings one sentence may try, and how many of them within each other.
const MAX_STEPS: usize = 800;
const MAX_DEPTH: usize = 16;
/// The rows with which `promises.txt` begins. The first is for columns.
const NAMING_ROWS: usize = 4;
const LONGEST: usize = 500;

static PHRASES: LazyLock<Vec<Rewriting>> =
    LazyLock::new(|| table(include_str!("phrases.txt"), "^(?:", ")$"));
static PROMISES: LazyLock<Vec<Rewriting>> =
    LazyLock::new(|| table(include_str!("promises.txt"), "", ""));

static TRAITS: LazyLock<Vec<Rewriting>> =
    LazyLock::new(|| table(include_str!("traits.txt"), "", ""));

static SYNONYMS: LazyLock<Vec<Rewriting>> =
    LazyLock::new(|| table(include_str!("synonyms.txt"), "", ""));

static TERMS: LazyLock<Vec<Rewriting>> = LazyLock::new(|| table(include_str!("terms.txt"), "", ""));

/// Words that join the traits of a thing, and add nothing to them.
const GLUE: &str = "a an the is are be will must and each both all of with that which whose it its \
    their has have having string strings consist consists consisting contain contains containing \
    only made up composed exactly inclusive inclusively long characters character letters symbols \
    elements sequence given in integer integers number numbers guaranteed to also always entirely \
    solely word words line either them being possess length lengths grid";

/// Words that look like a promise, and are none.
static IDLE: LazyLock<regex::Regex> = LazyLock::new(|| {
    text::pattern(
        r"number of (?:different|distinct|even|odd)[a-z ]*|not (?:necessarily|guaranteed to be) \w+|(?:may|can|might) (?:not )?be \w+| and want to .*|(?:length|size) of (?:the |a )?permutations?|(?:numbered|numerated|indexed|labell?ed)[a-z ]* from [01]|without (?:any )?spaces|non-distinct",
    )
});

/// Words that a sentence which only permits something does not have.
static STRICT: LazyLock<regex::Regex> = LazyLock::new(|| {
    text::pattern(
        r"\b(?:cannot|can't|no two|never|must|consists?|contains only|unique|distinct|always|exactly|at most|at least|but (?:no|there (?:is|are) no))\b",
    )
});
/// Words that start another clause, which a row that skips words must not take with them.
static TURN: LazyLock<regex::Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?:; |, and | but )(?:it|they|there|each|every|all|no|is|are|has|does)\b| (?:unless|except) ",
    )
});
/// A second letter for a position, beside the first.
static PAIRWISE: LazyLock<regex::Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?:i\b|\{k\}).*(?:_\{[jl]\}|[^\]]\[j\]|[^,]j(?:$|[ ),]))|j\} ?!=.*[ky]\}|j_\{2\}",
    )
});

/// The work on one sentence so far.
#[derive(Default)]
struct Effort {
    steps: usize,
    /// The sentences that are being read, each a rewriting of the one before.
    open: Vec<String>,
}

struct Rewriting {
    pattern: Regex,
    into: &'static str,
}

/// Reads lines of `pattern => rewriting`, and of `{NAME} = pattern` for use in later ones.
fn table(text: &'static str, before: &str, after: &str) -> Vec<Rewriting> {
    let (mut names, mut rows) = (Vec::<(&str, String)>::new(), Vec::new());
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let filled = |pattern: &str| {
            names.iter().fold(pattern.to_owned(), |it, (name, meant)| it.replace(name, meant))
        };
        if let Some((pattern, into)) = line.split_once(" =>") {
            let mut pattern = RegexBuilder::new(&format!("{before}{}{after}", filled(pattern)));
            let pattern = pattern
                .unicode(false)
                .case_insensitive(true)
                .build()
                .expect("the pattern is valid");
            rows.push(Rewriting { pattern, into: into.trim() });
        } else if let Some((name, meant)) = line.split_once(" = ") {
            names.push((name, format!("(?:{})", filled(meant))));
        }
    }
    rows
}

impl Rewriting {
    fn replaced_in(&self, text: &str) -> String {
        let text = self.pattern.replace_all(text.as_bytes(), self.into.as_bytes());
        String::from_utf8_lossy(&text).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn filled(&self, found: &Captures) -> String {
        let mut text = Vec::new();
        found.expand(self.into.as_bytes(), &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }
}

impl Outline {
    /// This outline with what `claim` says, if all of that is understood.
    pub fn with(&self, claim: &Claim) -> Option<Self> {
        let mut effort = Effort::default();
        if matches!(claim.force, Force::Stated | Force::Hunch) {
            return self.with_statement(&claim.text);
        }
        let is_remark = claim.force == Force::Remark;
        if is_remark && let Some(read) = self.with_sentence(&claim.text, &mut effort) {
            return Some(read);
        }
        let text = IDLE.replace_all(&claim.text, "").into_owned();
        let (label, (mut outline, text)) = match (&claim.subject, claim.force) {
            (Some(subject), _) => ("account", self.with_traits(subject, text, &mut effort)),
            (None, Force::Aside) => ("aside", (self.clone(), text)),
            _ => (if is_remark { "remark" } else { "story" }, (self.clone(), text)),
        };
        let text = format!("{label}: {text}");
        let rows = match claim.force {
            Force::Columns => 1,
            Force::Naming => NAMING_ROWS,
            _ => PROMISES.len(),
        };
        for row in &PROMISES[..rows] {
            for found in row.pattern.captures_iter(text.as_bytes()) {
                let subject = claim.subject.clone().or_else(|| self.only_array_in(&claim.text));
                let filled = row.filled(&found).replace('?', subject.as_deref().unwrap_or("?"));
                outline = outline.with_statement(&filled)?;
            }
        }
        Some(outline)
    }

    /// Reads `text` as it stands, or else in the usual words, or else with formulas for its terms.
    fn with_statement(&self, text: &str) -> Option<Self> {
        let is_prose = text.len() <= LONGEST && !text.starts_with('@');
        let mut text = text.to_owned();
        self.with_all(&text, &mut Effort::default()).or_else(|| {
            [&SYNONYMS, &TERMS].into_iter().filter(|_| is_prose).find_map(|rows| {
                let reworded = rows.iter().fold(text.clone(), |text, row| row.replaced_in(&text));
                (std::mem::replace(&mut text, reworded) != text).then_some(())?;
                self.with_all(&text, &mut Effort::default())
            })
        })
    }

    /// This outline with the traits of `subject` that `text` names, and the rest of the text.
    fn with_traits(&self, subject: &str, mut text: String, effort: &mut Effort) -> (Self, String) {
        let mut outline = self.clone();
        for row in TRAITS.iter().filter(|_| text.len() <= LONGEST).collect::<Vec<_>>() {
            let rest = row.pattern.replace_all(text.as_bytes(), |found: &Captures| {
                let Some(read) =
                    outline.with_all(&row.filled(found).replace("{IT}", subject), effort)
                else {
                    return found[0].to_vec();
                };
                outline = read;
                [&b" "[..], found.name("kept").map_or(&[][..], |it| it.as_bytes()), b" "].concat()
            });
            text = String::from_utf8_lossy(&rest).split_whitespace().collect::<Vec<_>>().join(" ");
        }
        (outline, text)
    }

    /// Reads `SUBJECT : WORDS`, if the words are all traits.
    fn with_only_traits(&self, text: &str, effort: &mut Effort) -> Option<Self> {
        let (subject, words) = text.split_once(" : ")?;
        self.clone().topic(subject)?;
        let (outline, rest) = self.with_traits(subject, words.to_owned(), effort);
        let is_glue = |word: &str| word.is_empty() || GLUE.split(' ').any(|it| it == word);
        (rest != words && rest.split([' ', ',', '(', ')']).all(is_glue)).then_some(outline)
    }

    /// The array that a sentence is about: the only one that it names, or the only one there is.
    fn only_array_in(&self, sentence: &str) -> Option<String> {
        let words: Vec<&str> = sentence.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let mut arrays = self.arrays();
        if arrays.len() > 1 {
            arrays.retain(|it| self[*it].name != "a" && words.contains(&&*self[*it].name));
        }
        let [array] = arrays[..] else { return None };
        self[array].aliases.first().cloned()
    }

    fn with_all(&self, sentences: &str, effort: &mut Effort) -> Option<Self> {
        sentences.split(" || ").find_map(|choice| {
            let mut parts = choice.split(" ;; ").map(str::trim).filter(|part| !part.is_empty());
            parts.try_fold(self.clone(), |outline, part| outline.with_sentence(part, effort))
        })
    }

    fn with_sentence(&self, sentence: &str, effort: &mut Effort) -> Option<Self> {
        let is_new = effort.open.iter().all(|it| it != sentence);
        let has_room = effort.steps < MAX_STEPS && effort.open.len() < MAX_DEPTH;
        (is_new && has_room && sentence.len() <= LONGEST).then_some(())?;
        effort.steps += 1;
        effort.open.push(sentence.to_owned());
        let read = self.with_rewritten(sentence, effort);
        effort.open.pop();
        read
    }

    fn with_rewritten(&self, sentence: &str, effort: &mut Effort) -> Option<Self> {
        let mut outline = self.clone();
        if let Some(described) = sentence.strip_prefix("@traits ") {
            return self.with_only_traits(described, effort);
        }
        if let Some(permission) = sentence.strip_prefix("@mild ") {
            let is_strict = STRICT.is_match(&IDLE.replace_all(permission, ""));
            return (!is_strict && !TURN.is_match(permission)).then_some(outline);
        }
        if let Some(skipped) = sentence.strip_prefix("@plain ") {
            return (!TURN.is_match(skipped)).then_some(outline);
        }
        if let Some(fact) = sentence.strip_prefix('@') {
            return outline.learn(fact).map(|()| outline);
        }
        // `a_i != a_j` is a phrase, though it reads as a formula.
        let is_pairwise = sentence.contains("!=") && PAIRWISE.is_match(sentence);
        // "x = 0 or x = 1" makes a better range than a condition.
        let is_choice = sentence.contains(" or ");
        if !is_pairwise && !is_choice && outline.relate(sentence).is_some() {
            return Some(outline);
        }
        for row in PHRASES.iter().filter(|row| row.pattern.is_match(sentence.as_bytes())) {
            let found = row.pattern.captures(sentence.as_bytes())?;
            if let Some(outline) = self.with_all(&row.filled(&found), effort) {
                return Some(outline);
            }
        }
        let mut outline = self.clone();
        if is_choice && !is_pairwise && outline.relate(sentence).is_some() {
            return Some(outline);
        }
        let parts = split_outside(sentence, &[", and ", " and ", ", but ", " but ", ",", ";"]);
        parts.windows(2).find_map(|pair| {
            let at = |part: &str| part.as_ptr() as usize - sentence.as_ptr() as usize;
            let (before, after) =
                (&sentence[..at(pair[0]) + pair[0].len()], &sentence[at(pair[1])..]);
            // The comma of `1 <= n, m <= 9` ends no formula.
            let is_list = before.matches('<').count() == 1
                && before.starts_with(|c: char| c.is_ascii_digit() || c == '-')
                && after.starts_with(char::is_alphabetic)
                && !before.ends_with(|c: char| c.is_ascii_digit());
            self.with_sentence(Some(before).filter(|_| !is_list)?, effort)?
                .with_sentence(after, effort)
        })
    }
}
