//! Codeforces's account of an input: "The first line contains two integers n and k (1 <= k <= n)".

mod patterns;

use patterns::PATTERNS;

use super::claim::Claim;
use super::formula::Formula::{self, Number};
use super::outline::{InputLine, Outline, key};
use super::sections::sentences;

const NUMBERS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// What prose leaves open. The samples decide.
#[derive(Clone, Copy, Default)]
pub struct ProseReading {
    /// The first number counts tests, though the page calls them games or queries.
    pub has_tests: bool,
    /// "Each line has three integers" only announces what a later sentence names.
    pub needs_names: bool,
}

#[derive(Default)]
pub struct Prose {
    pub outline: Outline,
    pub claims: Vec<Claim>,
    /// The names that it calls strings.
    pub strings: Vec<String>,
    reading: ProseReading,
    /// A number of lines that were announced, and are still to be described.
    rows: Option<Formula>,
    /// The names that were declared last.
    latest: String,
}

/// A sentence that may describe a line.
struct LineAccount<'a> {
    sentence: &'a str,
    /// After its verb, and up to its remark.
    body: &'a str,
    remark: &'a str,
    /// The formulas that stood in parentheses.
    rules: &'a [String],
    rows: Option<Formula>,
}

impl Prose {
    pub fn read(lines: &[String], reading: ProseReading) -> Option<Self> {
        let mut prose = Self { reading, ..Self::default() };
        for sentence in lines.iter().flat_map(|line| sentences(line)) {
            prose.sentence(&sentence);
            (prose.outline.quantities.len() < 200).then_some(())?;
        }
        (!prose.outline.lines.is_empty()).then_some(prose)
    }

    fn sentence(&mut self, sentence: &str) {
        let mut rules: Vec<String> = Vec::new();
        let bare = PATTERNS.aside.replace_all(sentence, |aside: &regex::Captures| {
            if !aside[1].contains(['<', '>', '=']) {
                return aside[0].to_owned();
            }
            rules.extend(formulas(&aside[1]));
            String::new()
        });
        let (head, remark) =
            bare.split_at(PATTERNS.remark.find(&bare).map_or(bare.len(), |it| it.start()));
        let announced = self.announced(head);
        let passive = PATTERNS.passive.captures(head).and_then(|found| Some(found.get(1)?.range()));
        let is_layout = passive
            .or(PATTERNS.verb.find(head).map(|verb| verb.end()..head.len()))
            .is_some_and(|body| {
                let (lead, body) = (&head[..body.start], &head[body]);
                let rows =
                    self.rows.clone().filter(|_| announced || PATTERNS.repeated.is_match(lead));
                self.declare(&LineAccount { sentence, body, remark, rules: &rules, rows }).is_some()
            });
        if is_layout {
            self.rows = None;
            let count = self.outline.element(0);
            if self.reading.has_tests || PATTERNS.test_count.is_match(sentence) {
                self.outline.repeat_as_tests(&count);
            }
        } else if announced || PATTERNS.explains.is_match(&bare) && !bare.contains("guarantee") {
            self.claims.push(Claim::remark(if announced { remark } else { &bare }, sentence));
        } else {
            let text = self.with_names(sentence);
            let text = text.replacen("Its length", &format!("the length of {}", self.latest), 1);
            return self.claims.push(Claim::implied(&text, sentence));
        }
        self.claims.extend(
            rules
                .iter()
                .map(|rule| Claim::implied(&self.with_names(rule), rule))
                .collect::<Vec<_>>(),
        );
    }

    fn with_names(&self, text: &str) -> String {
        PATTERNS.pronoun.replace(text, format!("{}${{1}}${{2}}", self.latest)).into_owned()
    }

    fn count(&mut self, text: &str) -> Option<Formula> {
        let word = NUMBERS.iter().position(|it| *it == text).map(|it| Number(it as i128));
        let is_known = |it: &Formula| it.number().is_some() || !it.quantities().is_empty();
        word.or_else(|| self.outline.formula(text).filter(is_known))
    }

    /// Notes "the next m lines". Those that hold the tests are no repetition within a test.
    fn announced(&mut self, head: &str) -> bool {
        let Some(count) = PATTERNS.rows.captures(head).and_then(|found| self.count(&found[1]))
        else {
            return false;
        };
        let is_tests = self.outline.tests.is_some_and(|tests| count.quantities().contains(&tests));
        let is_each = PATTERNS.repeated.is_match(head.trim_start_matches("Each test"));
        let is_repeated = count.number().is_none() || is_each;
        self.rows = Some(count).filter(|_| !is_tests && is_repeated);
        true
    }

    /// The new names in `text`, up to where it turns to something else, and the rest of it.
    fn names<'a>(&self, text: &'a str, rules: &[String]) -> (Vec<String>, &'a str) {
        let (mut names, mut end) = (Vec::new(), 0);
        for found in PATTERNS.word.find_iter(text) {
            let (word, after) = (found.as_str(), &text[found.end()..]);
            let next =
                after.strip_prefix(' ').and_then(|it| it.split(' ').next()).unwrap_or_default();
            let is_article = word == "a"
                && next.len() > 1
                && next.starts_with(char::is_alphabetic)
                && !["and", "of", "consisting"].contains(&next);
            let is_symbol = word.len() == 1
                || word.contains(['_', '.'])
                || word.ends_with(|c: char| c.is_ascii_digit())
                || word.len() == 2
                    && (word.ends_with('i') || text[end..].starts_with(&format!(", {word},")));
            let is_name = !is_article && (is_symbol || is_in(rules, word));
            let is_known =
                self.outline.named(word).iter().any(|it| Some(*it) != self.outline.tests);
            if is_name && !is_known || names.last().is_some_and(|it| it == "...") {
                names.push(word.to_owned());
                end = found.end();
            } else if !names.is_empty()
                && ["consisting", "containing", "length", "of", "with", "in"].contains(&word)
            {
                break;
            }
        }
        (names, &text[end..])
    }

    /// Adds the line that `account` describes.
    fn declare(&mut self, account: &LineAccount) -> Option<()> {
        let LineAccount { body, remark, rules, .. } = *account;
        let (mut names, mut tail) = self.names(body, rules);
        if names.is_empty() {
            tail = "";
        }
        let lead = &body[..body.len() - tail.len()];
        let count = PATTERNS.many.captures(lead).and_then(|found| self.count(&found[1]));
        let is_string = PATTERNS.word_noun.is_match(body) && !body.contains("integer");
        let wanted = count.as_ref().and_then(Formula::number).map(|it| it.clamp(1, 32) as usize);
        if names.is_empty() {
            (count.is_some() || is_string || body.contains("integer")).then_some(())?;
            names = self.names(&format!("{remark} {}", rules.join(" ")), rules).0;
            names.retain(|name| !["i", "j", "min", "max"].contains(&&**name));
            names.truncate(wanted.unwrap_or(1));
            (!names.is_empty() || !self.reading.needs_names).then_some(())?;
        } else if !names.contains(&"...".to_owned()) && (count.is_none() || wanted.is_some()) {
            // "n, the number of cards, and k, their price": a later name has a range of its own.
            let later =
                PATTERNS.word.find_iter(&body[lead.len()..]).chain(PATTERNS.word.find_iter(remark));
            for word in later.map(|it| it.as_str()).filter(|it| is_in(rules, it)) {
                let is_new = self.outline.named(word).is_empty() && !["i", "j"].contains(&word);
                let is_alike = |name: &String| {
                    array_name(name) == array_name(word)
                        && !word.ends_with(['0', '1', '2', '3', '}'])
                        || name == word
                };
                names.extend((is_new && !names.iter().any(is_alike)).then(|| word.to_owned()));
            }
        }
        let is_many = count.is_some() && wanted.is_none_or(|wanted| wanted > names.len().max(1));
        if is_many || names.iter().any(|name| name == "...") {
            names = vec![self.array(&names, count, account.rows.clone())?];
        } else {
            if names.is_empty() {
                names.push(self.outline.fresh(if is_string { "s" } else { "x" }));
            }
            self.scalars(&mut names, account.rows.clone());
            self.strings.extend(names.iter().filter(|_| is_string).cloned());
        }
        self.latest = names.join(", ");
        self.describe(lead, tail, account);
        Some(())
    }

    fn array(
        &mut self,
        names: &[String],
        count: Option<Formula>,
        rows: Option<Formula>,
    ) -> Option<String> {
        let first =
            i128::from(!names.first().is_some_and(|it| it.ends_with("_{0}") || it.ends_with('0')));
        let name = names.first().map_or("a", |name| array_name(name));
        let last = names.last().and_then(|last| last.strip_prefix(name));
        let last = last.map(|it| it.strip_prefix('_').unwrap_or(it));
        let length = count.or_else(|| Some(self.count(last?)?.plus(1 - first)))?;
        let name = if names.is_empty() { self.outline.fresh(name) } else { name.to_owned() };
        let array = self.outline.add(&name);
        self.outline[array].first = first;
        rows.into_iter().chain([length]).for_each(|it| _ = self.outline.add_axis(array, Some(it)));
        self.outline.lines.push(InputLine::Fields(vec![array]));
        Some(name)
    }

    fn scalars(&mut self, names: &mut [String], rows: Option<Formula>) {
        let is_flat = names.iter().all(|name| name.len() > 1 && name.ends_with(['i', 'j']));
        for name in names.iter_mut() {
            let column = name.strip_suffix("_{i}").or(name.strip_suffix("_{j}"));
            let column = column.or(is_flat.then(|| &name[..name.len() - 1]));
            *name = key(column.filter(|_| rows.is_some()).unwrap_or(name));
        }
        let fields = match rows {
            None => names.iter().map(|name| self.outline.add(name)).collect(),
            Some(rows) => {
                let record = self.outline.add("");
                self.outline[record].first = 1;
                self.outline.add_axis(record, Some(rows));
                names.iter().for_each(|name| _ = self.outline.add_column(record, name));
                vec![record]
            }
        };
        self.outline.lines.push(InputLine::Fields(fields));
    }

    /// Turns the words before the latest names, and those after them, into claims.
    fn describe(&mut self, lead: &str, tail: &str, account: &LineAccount) {
        let (subject, mut rest) = (self.latest.clone(), lead.to_owned());
        for (adjective, rule) in PATTERNS.qualities.iter().filter(|it| it.0.is_match(lead)) {
            self.claims.push(Claim::implied(&rule.replace('#', &subject), account.sentence));
            rest = adjective.replace_all(&rest, "").into_owned();
        }
        let unnamed = |text: &str| {
            let names = self.outline.named(&subject).len().min(1);
            let end = text.rfind(&format!(" {subject}")).filter(|_| names > 0);
            text[..end.unwrap_or(text.len())].trim_matches([' ', ',', ':']).to_owned()
        };
        let of_text = ["consisting", "made of", "of length", "containing", "of the characters"];
        let of_text = of_text.iter().filter_map(|it| rest.find(it)).min();
        let letters = PATTERNS
            .many
            .captures(&rest)
            .filter(|it| ["letters", "characters", "symbols", "digits"].contains(&&it[2]));
        let mut said = vec![match (of_text, letters.and_then(|it| it.get(1))) {
            (Some(at), _) => format!("{subject} is {}", &rest[at..]),
            (None, Some(count)) => {
                format!("{subject} consists of {}", unnamed(&rest[count.end()..]))
            }
            (None, None) if rest.contains("string of") => {
                format!("{subject} is a {}", &rest[rest.find("string of").unwrap_or(0)..])
            }
            (None, None) => rest
                .split(' ')
                .filter(|it| it.chars().all(char::is_alphabetic))
                .collect::<Vec<_>>()
                .join(" "),
        }];
        said.extend(
            Some(tail.trim_matches([',', ' ', ':']))
                .filter(|it| !it.is_empty())
                .map(|it| format!("{subject} is {it}")),
        );
        if PATTERNS.string_length.is_match(account.remark) {
            said.extend(
                subject
                    .split(',')
                    .next()
                    .map(|length| format!("the length of strings is {length}")),
            );
        }
        for part in account.remark.split(" -- ").map(|part| part.trim_matches([',', ' '])) {
            let clause = part.strip_prefix("which ").or(part.strip_prefix("that "));
            said.push(clause.map_or(part.to_owned(), |clause| format!("{subject} {clause}")));
        }
        self.claims.extend(said.iter().filter(|it| !it.is_empty()).map(|it| Claim {
            subject: Some(subject.clone()),
            ..Claim::remark(it, account.sentence)
        }));
    }
}

/// The formulas of one pair of parentheses.
fn formulas(aside: &str) -> Vec<String> {
    let (mut found, mut start) = (Vec::new(), 0);
    for end in PATTERNS.rule_end.captures_iter(aside) {
        let between = end.get(1).unwrap_or(end.get_match());
        let before = &aside[start..between.start()];
        if before.contains(['<', '>', '='])
            && before.matches(['(', '{']).count() == before.matches([')', '}']).count()
        {
            found.push(before.trim().to_owned());
            start = between.end();
        }
    }
    found.push(aside[start..].trim().to_owned());
    found
}

/// Whether `word` is a name in one of `rules`.
fn is_in(rules: &[String], word: &str) -> bool {
    let formulas = rules.iter().filter(|rule| !rule.contains(" the ") && !rule.contains(" for "));
    !["and", "or", "is", "of", "the", "min", "max"].contains(&word)
        && formulas.flat_map(|rule| PATTERNS.word.find_iter(rule)).any(|it| it.as_str() == word)
}

/// `a` for `a_1`, `a1` or `ai`.
fn array_name(first: &str) -> &str {
    let name = first.split(|c: char| !c.is_ascii_alphabetic()).next().filter(|it| !it.is_empty());
    name.map_or("a", |name| name.strip_suffix('i').filter(|it| it.len() == 1).unwrap_or(name))
}
