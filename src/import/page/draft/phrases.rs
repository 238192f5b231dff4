//! Reads a sentence by rewriting it, through the tables `phrases.txt` and `promises.txt`, until
//! only formulas and the facts of `facts.rs` are left.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

use super::super::compiled;
use super::claim::{Claim, Force};
use super::notation::split_outside;
use super::outline::Outline;

/// How many rewritings one sentence may try.
const FUEL: usize = 300;
/// The rows with which `promises.txt` begins.
const NAMING_ROWS: usize = 3;
const LONGEST: usize = 500;

static PHRASES: LazyLock<Vec<Rewriting>> =
    LazyLock::new(|| table(include_str!("phrases.txt"), "^(?:", ")$"));
static PROMISES: LazyLock<Vec<Rewriting>> =
    LazyLock::new(|| table(include_str!("promises.txt"), "", ""));

/// Words that look like a promise, and are none.
static IDLE: LazyLock<regex::Regex> = LazyLock::new(|| {
    compiled(
        r"number of (?:different|distinct)|(?:numbered|numerated|indexed|labell?ed)[a-z ]* from [01]|without (?:any )?spaces|non-distinct",
    )
});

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
    fn filled(&self, found: &Captures) -> String {
        let mut text = Vec::new();
        found.expand(self.into.as_bytes(), &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }
}

impl Outline {
    /// This outline with what `claim` says, if all of that is understood.
    pub fn with(&self, claim: &Claim) -> Option<Self> {
        let mut fuel = FUEL;
        if claim.force == Force::Stated {
            return self.with_sentence(&claim.text, &mut fuel);
        }
        if claim.force == Force::Remark
            && let Some(read) = self.with_sentence(&claim.text, &mut fuel)
        {
            return Some(read);
        }
        let text = format!(
            "{}: {}",
            if claim.force == Force::Remark { "remark" } else { "story" },
            claim.text
        );
        let text = IDLE.replace_all(&text, "");
        let mut outline = self.clone();
        for row in PROMISES.iter().take(if claim.force == Force::Naming {
            NAMING_ROWS
        } else {
            usize::MAX
        }) {
            for found in row.pattern.captures_iter(text.as_bytes()) {
                let subject = claim.subject.clone().or_else(|| self.only_array_in(&claim.text));
                let filled = row.filled(&found).replace('?', subject.as_deref().unwrap_or("?"));
                outline =
                    filled.split(" || ").find_map(|it| outline.with_all(it, &mut FUEL.clone()))?;
            }
        }
        Some(outline)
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

    fn with_all(&self, sentences: &str, fuel: &mut usize) -> Option<Self> {
        let mut parts = sentences.split(" ;; ").map(str::trim).filter(|part| !part.is_empty());
        parts.try_fold(self.clone(), |outline, part| outline.with_sentence(part, fuel))
    }

    fn with_sentence(&self, sentence: &str, fuel: &mut usize) -> Option<Self> {
        *fuel = fuel.checked_sub(1).filter(|_| sentence.len() <= LONGEST)?;
        let mut outline = self.clone();
        if let Some(fact) = sentence.strip_prefix('@') {
            return outline.learn(fact).map(|()| outline);
        }
        // `a_i != a_j` is a phrase, though it reads as a formula.
        let is_pairwise = sentence.contains("!=")
            && sentence.contains('i')
            && ["_{j}", "[j]", "j ", "j)"].iter().any(|it| format!("{sentence} ").contains(it))
            && !sentence.contains("[i][j]");
        // "x = 0 or x = 1" makes a better range than a condition.
        let is_choice = sentence.contains(" or ");
        if !is_pairwise && !is_choice && outline.relate(sentence).is_some() {
            return Some(outline);
        }
        for row in PHRASES.iter().filter(|row| row.pattern.is_match(sentence.as_bytes())) {
            let found = row.pattern.captures(sentence.as_bytes())?;
            if let Some(outline) = self.with_all(&row.filled(&found), fuel) {
                return Some(outline);
            }
        }
        let mut outline = self.clone();
        if is_choice && !is_pairwise && outline.relate(sentence).is_some() {
            return Some(outline);
        }
        let parts = split_outside(sentence, &[", and ", " and ", ",", ";"]);
        parts.windows(2).find_map(|pair| {
            let at = |part: &str| part.as_ptr() as usize - sentence.as_ptr() as usize;
            let (before, after) =
                (&sentence[..at(pair[0]) + pair[0].len()], &sentence[at(pair[1])..]);
            // The comma of `1 <= n, m <= 9` ends no formula.
            let is_list = before.matches('<').count() == 1
                && before.starts_with(|c: char| c.is_ascii_digit() || c == '-')
                && after.starts_with(char::is_alphabetic)
                && !before.ends_with(|c: char| c.is_ascii_digit());
            self.with_sentence(Some(before).filter(|_| !is_list)?, fuel)?.with_sentence(after, fuel)
        })
    }
}
