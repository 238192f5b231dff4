//! Codeforces's account of an input: "The first line contains two integers n and k (1 <= k <= n)".
//!
//! Prose leaves much open, so each sentence is read in every way that it might be meant. Readings
//! that the samples contradict are dropped at once, and the likeliest of the rest go on.

mod kinds;
mod layout;
mod patterns;
mod sentence;

use patterns::PATTERNS;
use sentence::Sentence;

use super::claim::{Claim, Force};
use super::formula::Formula;
use super::outline::{Outline, Quantity, key};
use super::topic::singular;

/// How many readings go on after each sentence, and how many sentences may describe lines.
const BEAM: usize = 12;
const MAX_SENTENCES: usize = 60;

#[derive(Clone, Default)]
pub struct Prose {
    pub outline: Outline,
    pub claims: Vec<Claim>,
    /// The names that it calls strings.
    pub strings: Vec<String>,
    /// How far it strays from the plain sense of the words.
    strain: usize,
    /// A number of lines that were announced, and are still to be described.
    rows: Option<Formula>,
    /// What was declared last.
    latest: Vec<usize>,
}

/// The readings of an Input section's `lines` with which the `samples` begin, the likeliest first.
pub fn readings(lines: &[String], samples: &[&str]) -> Vec<Prose> {
    let mut readings = vec![Prose::default()];
    let mut sentences = lines.iter().flat_map(|line| Sentence::all_in(line)).peekable();
    for _ in 0..MAX_SENTENCES {
        let Some(sentence) = sentences.next() else { break };
        let goes_on = sentences.peek().is_some_and(|next| PATTERNS.goes_on.is_match(&next.words));
        let continued = |it: Prose| it.continued(&sentence, samples, goes_on);
        readings = readings.into_iter().flat_map(continued).collect();
        readings.sort_by_key(|it| it.strain);
        readings.truncate(BEAM);
    }
    let excess = sentences
        .next()
        .map(|it| Claim::implied("@unread", &format!("{} (and all after it)", it.words)));
    readings.retain(|it| !it.outline.lines.is_empty());
    for reading in &mut readings {
        reading.claims.extend(excess.clone());
        reading.lend_names();
        reading.suspect_lengths();
    }
    readings
}

impl Prose {
    /// With `goes_on`, the next sentence may add to the same line.
    fn continued(mut self, sentence: &Sentence, samples: &[&str], goes_on: bool) -> Vec<Self> {
        if let Some(with_kind) = self.with_kind(sentence) {
            return vec![with_kind];
        }
        let announced = PATTERNS.rows.captures(&sentence.head).and_then(|it| self.count(&it[1]));
        let is_announced = announced.is_some();
        if let Some(count) = announced {
            // The lines that hold the tests are no repetition within a test.
            let is_tests = self.outline.tests.is_some_and(|it| count.quantities().contains(&it));
            self.rows = Some(count).filter(|_| !is_tests);
        }
        let mut next = self.declarations(sentence, is_announced);
        next.retain(|it| it.outline.begins(samples, goes_on));
        let is_test_count = PATTERNS.test_count.is_match(&sentence.words);
        for place in 0..next.len() {
            let mut repeated = next[place].clone();
            if repeated.outline.repeat_as_tests(&repeated.outline.element(0)).is_some() {
                repeated.strain += usize::from(!is_test_count);
                next[place].strain += 2 * usize::from(is_test_count);
                next.push(repeated);
            }
        }
        // To pass over what reads as a line is a strain too.
        let is_named = self.adopt_name(sentence).is_some();
        if !is_named && !self.new_names(sentence).is_empty() {
            self.strain += 3;
        } else if !is_named && next.iter().any(|it| it.strain == self.strain) {
            self.strain += 1;
        }
        self.remark_on(sentence, is_announced || is_named);
        next.push(self);
        next
    }

    /// Notes a sentence that declares nothing.
    fn remark_on(&mut self, sentence: &Sentence, is_explanation: bool) {
        let bare = format!("{}{}", sentence.head, sentence.remark);
        let explains = is_explanation || PATTERNS.explains.is_match(&bare);
        if !explains || PATTERNS.promises.is_match(&bare) {
            return self
                .claims
                .push(Claim::implied(&self.with_names(&sentence.words), &sentence.words));
        }
        self.claims.push(Claim::remark(&self.with_names(&bare), &sentence.words));
        self.add_rules(sentence);
    }

    fn add_rules(&mut self, sentence: &Sentence) {
        for rule in &sentence.rules {
            self.claims.push(Claim::implied(&self.with_names(rule), rule));
        }
    }

    fn subject(&self) -> String {
        let names = self.latest.iter().filter_map(|it| self.outline[*it].aliases.first());
        names.cloned().collect::<Vec<_>>().join(", ")
    }

    /// `text` with the latest names in place of "it".
    fn with_names(&self, text: &str) -> String {
        let subject = self.subject();
        let text = PATTERNS.its_length.replace(text, format!("${{1}}the length of {subject}"));
        PATTERNS.pronoun.replace(&text, format!("${{1}}{subject}${{2}}")).into_owned()
    }

    fn count(&mut self, text: &str) -> Option<Formula> {
        let is_known = |it: &Formula| it.number().is_some() || !it.quantities().is_empty();
        self.outline.formula(text).filter(is_known)
    }

    /// "The i-th of them is a_i (1 <= a_i <= 9)" names what was declared with no name.
    fn adopt_name(&mut self, sentence: &Sentence) -> Option<()> {
        let (&[unnamed], [name]) = (&self.latest[..], &self.new_names(sentence)[..]) else {
            return None;
        };
        self.outline[unnamed].aliases.last()?.starts_with(layout::UNNAMED).then_some(())?;
        let name = layout::array_name(name);
        self.outline[unnamed].name.clear();
        self.outline[unnamed].name = self.outline.fresh(name);
        self.outline[unnamed].aliases.push(key(name));
        Some(())
    }

    /// The statement may call a string `s` that the Input section leaves with no name.
    fn lend_names(&mut self) {
        for quantity in self.outline.ids() {
            let name = self.outline[quantity].name.clone();
            if !name.is_empty() && self.outline.named(&name).is_empty() {
                self.outline[quantity].aliases.push(name);
            }
        }
    }

    /// "n -- the number of commands", and then a string of commands: if nothing else bounds its
    /// length, and the samples agree, that is `n`.
    fn suspect_lengths(&mut self) {
        let outline = &self.outline;
        let is_count = |it: &&Quantity| {
            it.axes.is_empty()
                && it.nouns.iter().any(|it| ["number", "length", "size"].contains(&&**it))
        };
        for string in &self.strings {
            for count in
                outline.quantities.iter().filter(is_count).filter_map(|it| it.aliases.first())
            {
                let text = format!("@varies {string} ;; @length {string} : # == {count}");
                self.claims.push(Claim { force: Force::Hunch, ..Claim::stated(&text) });
            }
        }
    }

    /// Turns the words around the latest names into claims.
    fn describe(&mut self, sentence: &Sentence, account: &str) {
        let subject = self.subject();
        let about = |text: &str| Claim {
            text: text.to_owned(),
            words: sentence.words.clone(),
            force: Force::Aside,
            subject: Some(subject.clone()),
        };
        let is_many = |it: &usize| self.outline.rank(*it) > 0;
        let is_one_thing = self.latest.len() == 1 && self.latest.iter().all(is_many);
        if is_one_thing || self.strings.iter().any(|it| subject.starts_with(it)) {
            self.claims.push(about(&format!("{account}{}", sentence.remark)));
        } else {
            self.claims.push(about(account));
            self.claims.push(Claim { subject: None, ..about(&sentence.remark) });
        }
        if PATTERNS.string_length.is_match(&sentence.remark) {
            let length = subject.split(',').next().unwrap_or_default();
            self.claims.push(Claim::remark(
                &format!("the length of the only string is {length}"),
                &sentence.words,
            ));
        }
        self.add_rules(sentence);
        self.note_nouns(sentence);
    }

    /// In "a and b -- the position and the power of a beacon", each column has its own noun.
    fn note_nouns(&mut self, sentence: &Sentence) {
        let nouns = |text: &str| -> Vec<String> {
            text.split([' ', ',']).filter(|it| it.len() > 2).map(singular).collect()
        };
        let all = nouns(&format!("{}{}", sentence.head, sentence.remark));
        let parts: Vec<&str> = PATTERNS.and.split(&sentence.remark).collect();
        for (place, &quantity) in self.latest.iter().enumerate() {
            self.outline[quantity].nouns = match self.latest.len() {
                1 => all.clone(),
                count if count == parts.len() => {
                    nouns(parts[place].split(" of ").next().unwrap_or_default())
                }
                _ => Vec::new(),
            };
            if let Some(record) = self.outline[quantity].record {
                self.outline[record].nouns.clone_from(&all);
            }
        }
    }
}
