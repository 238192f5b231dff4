//! Codeforces's account of an input: "The first line contains two integers n and k (1 <= k <= n)".

use std::sync::LazyLock;

use regex::Regex;

use super::super::compiled;
use super::claim::Claim;
use super::formula::Formula::{self, Number};
use super::notation::split_outside;
use super::outline::{InputLine, Outline, key};
use super::sections::sentences;

const NUMBERS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const ADJECTIVES: &str = "(?:space[- ]separated|single|positive|non-?negative|non-?empty|pairwise|distinct|different|\
    unique|binary|natural|integer|more|exactly|lower-?case|upper-?case|small|capital|English|Latin|even|odd)";
/// A length or a count, as a sentence has it between words.
const COUNT: &str = r"(?:\(?[0-9]*[A-Za-z]?(?:_\{\w+\})?\)?(?: ?[-+*/^] ?[({]?[0-9]*[A-Za-z]?[)}]?)*|two|three|four|five|six|seven|eight|nine|ten)";

static PATTERNS: LazyLock<ProsePatterns> = LazyLock::new(|| ProsePatterns {
    aside: compiled(r" ?\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)"),
    remark: compiled(
        r"(?i) -- |,? (?:where|which|that|denoting|representing|describing|indicating|meaning|respectively|showing|corresponding)\b",
    ),
    rows: compiled(&format!(
        r"(?:^|\s)({COUNT}) (?:following |next |subsequent |more )?(?:lines|rows)\b"
    )),
    verb: compiled(
        r"(?i)\b(?:lines?|input|case|testcase|test|them|these|string|next|then)\b.*?\b(?:contains?|containing|consists? of|consisting of|has|have|holds?|with|there (?:is|are)|given|follows?|includes?|gives?|are|is)\b:? ",
    ),
    repeated: compiled(r"(?i)\b(?:each|every|i-?th|j-?th)\b"),
    many: compiled(&format!(
        r"(?:^|\s)({COUNT}) (?:{ADJECTIVES},? )*(integers?|numbers|elements|values|characters|digits|letters|symbols|words|strings)\b"
    )),
    test_count: compiled(
        r"(?i)(?:number|amount|count) of (?:the |input )?(?:test|cases|data ?sets|sets of (?:input|test))",
    ),
    test_line: compiled(
        r"(?i)(?:first|only|single) line (?:of|in|for) (?:each|every|the|a) (?:description of (?:each|the) )?(\w+)",
    ),
    word: compiled(r"\.\.\.|[A-Za-z][A-Za-z0-9]*(?:_\{(?:[^{}]|\{[^{}]*\})*\}|-[a-z]+)?"),
    word_noun: compiled(r"\b(?:string|word)s?\b"),
});

struct ProsePatterns {
    aside: Regex,
    /// Where a sentence turns from what a line holds to what that means.
    remark: Regex,
    rows: Regex,
    verb: Regex,
    repeated: Regex,
    many: Regex,
    test_count: Regex,
    test_line: Regex,
    word: Regex,
    word_noun: Regex,
}

#[derive(Default)]
pub struct Prose {
    pub outline: Outline,
    pub claims: Vec<Claim>,
    /// The names that it calls strings.
    pub strings: Vec<String>,
    /// A number of lines that were announced, and are still to be described.
    rows: Option<Formula>,
}

impl Prose {
    pub fn read(lines: &[String]) -> Option<Self> {
        let mut prose = Self::default();
        for sentence in lines.iter().flat_map(|line| sentences(line)) {
            prose.sentence(&sentence);
            (prose.outline.quantities.len() < 200).then_some(())?;
        }
        (!prose.outline.lines.is_empty()).then_some(prose)
    }

    fn sentence(&mut self, sentence: &str) {
        let mut rules: Vec<String> = Vec::new();
        let bare = PATTERNS.aside.replace_all(sentence, |aside: &regex::Captures| {
            let is_rule = aside[1].contains(['<', '>', '=']);
            rules.extend(
                split_outside(&aside[1], &[";"]).into_iter().filter(|_| is_rule).map(str::to_owned),
            );
            if is_rule { String::new() } else { aside[0].to_owned() }
        });
        let (head, remark) =
            bare.split_at(PATTERNS.remark.find(&bare).map_or(bare.len(), |it| it.start()));
        if PATTERNS
            .test_line
            .captures(head)
            .is_some_and(|it| !["input", "file", "standard"].contains(&&it[1]))
        {
            self.start_tests();
            self.rows = None;
        }
        let announced = self.announced(head);
        let body = PATTERNS.verb.find(head).map(|verb| head.split_at(verb.end()));
        let rows = self.rows.clone().filter(|_| {
            announced || body.is_some_and(|(lead, _)| PATTERNS.repeated.is_match(lead))
        });
        let is_layout = body
            .is_some_and(|(_, body)| self.declare(body, remark, &rules, rows, sentence).is_some());
        if is_layout {
            self.rows = None;
            if PATTERNS.test_count.is_match(sentence) {
                self.start_tests();
            }
        }
        if is_layout || announced {
            self.claims.push(Claim::remark(remark, sentence));
        } else if rules.is_empty() || !bare.contains(" denot") && !bare.contains(" -- ") {
            return self.claims.push(Claim::stated(sentence));
        } else {
            self.claims.push(Claim::remark(&bare, sentence));
        }
        self.claims.extend(rules.iter().map(|rule| Claim::stated(rule)));
    }

    fn start_tests(&mut self) {
        let count = self.outline.ids().next().map(|first| self.outline.element(first));
        count.and_then(|count| self.outline.repeat_as_tests(&count));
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
        let is_total = count.number().is_some()
            && !PATTERNS.repeated.is_match(head.trim_start_matches("Each test"));
        self.rows = Some(count).filter(|_| !is_tests && !is_total);
        true
    }

    /// The new names in `text`, up to where it turns to something else, and the rest of it.
    fn names<'a>(&self, text: &'a str, rules: &[String]) -> (Vec<String>, &'a str) {
        let (mut names, mut end) = (Vec::new(), 0);
        let in_rules = |word: &str| {
            rules.iter().any(|rule| PATTERNS.word.find_iter(rule).any(|it| it.as_str() == word))
        };
        for found in PATTERNS.word.find_iter(text) {
            let (word, after) = (found.as_str(), &text[found.end()..]);
            let is_article = word == "a"
                && after.starts_with(' ')
                && after[1..].starts_with(char::is_alphabetic)
                && !after.starts_with(" and ")
                && !after.starts_with(" of ")
                && !after.starts_with(" consisting")
                && after.split(' ').nth(1).is_some_and(|it| it.len() > 1);
            let is_symbol = word.len() == 1
                || word.contains(['_', '.'])
                || word.ends_with(|c: char| c.is_ascii_digit());
            let is_name = !is_article
                && (is_symbol
                    || word.len() == 2 && word.ends_with('i')
                    || !["and", "is", "of", "the"].contains(&word) && in_rules(word));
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

    /// Adds the line that `body` describes, `rows` times if that is given.
    fn declare(
        &mut self,
        body: &str,
        remark: &str,
        rules: &[String],
        rows: Option<Formula>,
        sentence: &str,
    ) -> Option<()> {
        let (mut names, tail) = self.names(body, rules);
        let many = PATTERNS
            .many
            .captures(&body[..if names.is_empty() { body.len() } else { body.len() - tail.len() }]);
        let count = many.as_ref().and_then(|found| self.count(&found[1]));
        let has_dots = names.iter().any(|name| name == "...");
        if names.is_empty() {
            let is_values =
                count.is_some() || PATTERNS.word_noun.is_match(body) || body.contains("integer");
            names = self.names(&format!("{remark} {}", rules.join(" ")), rules).0;
            names.retain(|name| !["i", "j", "min", "max"].contains(&&**name));
            names.truncate(
                count.as_ref().and_then(Formula::number).map_or(1, |it| it.clamp(1, 32) as usize),
            );
            is_values.then_some(())?;
        }
        let is_array = has_dots
            || count
                .as_ref()
                .is_some_and(|it| it.number().is_none_or(|it| it as usize > names.len().max(1)));
        let is_string = PATTERNS.word_noun.is_match(body) && !body.contains("integer");
        if is_array {
            let last = names
                .last()
                .and_then(|last| Some(last.split_once("_{")?.1.strip_suffix('}')?.to_owned()));
            let length = count.or_else(|| self.count(&last?))?;
            let name = names.first().map_or("a", |name| array_name(name)).to_owned();
            let array = self.outline.add(&name);
            self.outline[array].first =
                i128::from(!names.first().is_some_and(|it| it.ends_with("_{0}")));
            rows.into_iter()
                .chain([length])
                .for_each(|length| _ = self.outline.add_axis(array, Some(length)));
            self.outline.lines.push(InputLine::Fields(vec![array]));
            names = vec![name];
        } else {
            if names.is_empty() {
                names.push(self.outline.fresh(if is_string { "s" } else { "x" }));
            }
            self.scalars(&mut names, rows);
            self.strings.extend(names.iter().filter(|_| is_string).cloned());
        }
        self.describe(&names, body, tail, sentence);
        Some(())
    }

    fn scalars(&mut self, names: &mut [String], rows: Option<Formula>) {
        let is_flat = names.iter().all(|name| name.len() > 1 && name.ends_with(['i', 'j']));
        for name in names.iter_mut() {
            let column = name
                .strip_suffix("_{i}")
                .or(name.strip_suffix("_{j}"))
                .or(is_flat.then(|| &name[..name.len() - 1]));
            *name = key(column
                .filter(|_| rows.is_some() || self.outline.tests.is_some())
                .unwrap_or(name));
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

    /// Turns the adjectives before `names`, and the words after them, into claims.
    fn describe(&mut self, names: &[String], body: &str, tail: &str, sentence: &str) {
        let (lead, subject) = (&body[..body.len() - tail.len()], names.join(", "));
        let lead = if lead.is_empty() { body } else { lead };
        let tail = if lead.len() == body.len() { "" } else { tail };
        for (adjective, rule) in [
            (" positive", "1 <= #"),
            (" natural", "1 <= #"),
            ("non-negative", "0 <= #"),
            ("non-empty", "1 <= len(#)"),
            ("distinct", "# are distinct"),
            ("different", "# are distinct"),
            ("unique", "# are distinct"),
            ("binary", "# consists of 0 and 1"),
            (" even ", "# is even"),
            (" odd ", "# is odd"),
            ("permutation", "# is a permutation"),
        ] {
            if format!(" {lead}").contains(adjective) {
                self.claims.push(Claim::implied(&rule.replace('#', &subject), sentence));
            }
        }
        let of_text = ["consisting", "of length", "containing"].iter().find_map(|it| lead.find(it));
        let letters = PATTERNS
            .many
            .captures(lead)
            .filter(|it| ["letters", "characters", "symbols", "digits"].contains(&&it[2]));
        let mut tail = tail.trim_matches([',', ' ', ':']).to_owned();
        if let Some(at) = of_text {
            tail = format!("{} {tail}", lead[at..].trim_end_matches(&subject));
        } else if let Some(letters) = letters {
            let described =
                lead[letters.get(1).map_or(0, |it| it.end())..].trim_end_matches(&subject);
            self.claims.push(Claim::remark(
                &format!("{subject} consists of {}", described.trim()),
                sentence,
            ));
        } else if !lead.contains("permutation") && !lead.contains("binary") {
            let plain = [
                "positive",
                "natural",
                "non-negative",
                "non-empty",
                "distinct",
                "different",
                "unique",
                "even",
                "odd",
            ];
            let rest = plain.iter().fold(lead.to_owned(), |rest, it| rest.replace(it, ""));
            let words = rest.split(' ').filter(|word| word.chars().all(char::is_alphabetic));
            self.claims.push(Claim::remark(&words.collect::<Vec<_>>().join(" "), sentence));
        }
        if !tail.trim().is_empty() {
            self.claims.push(Claim::remark(&format!("{subject} is {}", tail.trim()), sentence));
        }
    }
}

/// `a` for `a_1`, `a1` or `ai`.
fn array_name(first: &str) -> &str {
    let name = first
        .split(|c: char| !c.is_ascii_alphabetic())
        .next()
        .filter(|it| !it.is_empty())
        .unwrap_or("a");
    name.strip_suffix('i').filter(|it| it.len() == 1).unwrap_or(name)
}
