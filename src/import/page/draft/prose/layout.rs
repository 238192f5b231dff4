//! The lines that a sentence may describe.

use super::super::formula::Formula;
use super::super::outline::{InputLine, key};
use super::patterns::PATTERNS;
use super::sentence::Sentence;
use super::{Claim, Prose};

/// Starts the name by which claims refer to what the page gives none.
pub const UNNAMED: &str = "unnamed";
const MAX_QUANTITIES: usize = 150;

#[derive(Clone)]
enum LineForm {
    Scalars,
    /// One scalar on each line.
    Column,
    Array(Formula),
}

impl Prose {
    /// This reading with each line that `sentence` may describe.
    pub(super) fn declarations(&mut self, sentence: &Sentence, is_announced: bool) -> Vec<Self> {
        let ruled = self.new_names(sentence);
        let (strain, (lead, body)) = match sentence.lead_and_body() {
            _ if self.outline.quantities.len() > MAX_QUANTITIES => return Vec::new(),
            Some(parts) => (0, parts),
            None if ruled.is_empty() => return Vec::new(),
            None => (1, (&*sentence.head, &*sentence.head)),
        };
        let whole = format!("{body}{}", sentence.remark);
        let many = PATTERNS
            .many
            .captures_iter(body)
            .chain(PATTERNS.many.captures_iter(&whole).filter(|_| ruled.len() < 2));
        let many = many.into_iter().find_map(|it| Some((self.count(&it[1])?, it.get(1)?.range())));
        let is_text = PATTERNS.text_noun.is_match(body) && !body.contains("integer");
        let is_each = PATTERNS.repeated.is_match(lead.trim_start_matches("Each test"));
        let is_counted = self.rows.as_ref().is_some_and(|it| it.number().is_none());
        let repeats = is_each || is_announced && is_counted;
        let mut found = Vec::new();
        for (odd_names, names) in self.name_lists(sentence, body, many.as_ref().map(|it| &it.0)) {
            for (odd_form, form) in
                self.forms(sentence, &names, many.as_ref().map(|it| &it.0), is_text)
            {
                let mut account = body.to_owned();
                if let Some((_, place)) = many.as_ref().filter(|it| it.1.end <= body.len())
                    && (matches!(form, LineForm::Array(_)) || names.len() > 1)
                {
                    account.replace_range(place.clone(), "");
                }
                for rows in self.rows.clone().map(Some).into_iter().chain([None]) {
                    let odd_rows = usize::from(self.rows.is_some() && rows.is_some() != repeats);
                    let mut next = self.clone();
                    next.strain += strain + odd_names + odd_form + odd_rows;
                    if next.declare(&names, &form, rows, is_text).is_some() {
                        next.finish_line(sentence, &names, &account, is_text);
                        found.push(next);
                    }
                }
            }
        }
        found
    }

    /// The names in the rules of `sentence` that stand for nothing yet, each once.
    pub(super) fn new_names(&self, sentence: &Sentence) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for name in sentence.ruled_names().filter(|it| !self.is_known(it)) {
            names.extend((!names.iter().any(|it| is_alike(it, name))).then(|| name.to_owned()));
        }
        let place = |name: &String| {
            PATTERNS.word.find_iter(&sentence.words).position(|it| it.as_str() == name)
        };
        names.sort_by_key(place);
        names
    }

    fn is_known(&self, word: &str) -> bool {
        let named = self.outline.named(word);
        if named.is_empty() {
            // `a_{i}` is known if `a` is an array, and `n1` is not known for `n` being so.
            let is_array = |it: &usize| self.outline.rank(*it) > 0;
            let is_element = word.ends_with(['i', 'j', '}']) && !word.contains(char::is_numeric);
            return is_element && self.outline.named(array_name(word)).iter().any(is_array);
        }
        named.iter().any(|it| Some(*it) != self.outline.tests)
    }

    /// The new names in `text`, up to where it turns to something else.
    fn listed_names(&self, text: &str, sentence: &Sentence) -> Vec<String> {
        let (mut names, mut end) = (Vec::new(), 0);
        for found in PATTERNS.word.find_iter(text) {
            let (word, after) = (found.as_str(), &text[found.end()..]);
            let next =
                after.strip_prefix(' ').and_then(|it| it.split(' ').next()).unwrap_or_default();
            let is_article = word == "a"
                && next.len() > 1
                && next.starts_with(char::is_alphabetic)
                && !["and", "of", "consisting", "is"].contains(&next);
            let is_quoted =
                text[..found.start()].ends_with(['\'', '"']) && after.starts_with(['\'', '"']);
            let is_symbol = word.len() == 1
                || word.contains(['_', '.'])
                || word.ends_with(|c: char| c.is_ascii_digit())
                || word.len() == 2
                    && (word.ends_with('i') || text[end..].starts_with(&format!(", {word},")));
            let is_ruled = sentence.ruled_names().any(|it| it == word);
            let is_name = !is_article && !is_quoted && word != "i" && (is_symbol || is_ruled);
            let is_count = self.outline.tests.is_some_and(|it| self.outline[it].name == word)
                && PATTERNS.test_count_use.is_match(after);
            if is_name && !is_count && !self.is_known(word)
                || names.last().is_some_and(|it| it == "...")
            {
                names.push(word.to_owned());
                end = found.end();
            } else if ["consisting", "containing", "characters", "letters"].contains(&word)
                && text[..found.start()].contains("string")
                || !names.is_empty()
                    && ["consisting", "containing", "length", "of", "with", "in"].contains(&word)
            {
                break;
            }
        }
        names
    }

    /// What may be the names on the line, each list with its strain. An empty one names nothing.
    fn name_lists(
        &self,
        sentence: &Sentence,
        body: &str,
        count: Option<&Formula>,
    ) -> Vec<(usize, Vec<String>)> {
        let (listed, ruled) = (self.listed_names(body, sentence), self.new_names(sentence));
        // "n, the number of cards, and k, their price": a later name has a range of its own.
        let mut all = listed.clone();
        let is_told = |name: &&String| {
            PATTERNS
                .word
                .find_iter(&format!("{body}{}", sentence.remark))
                .any(|it| it.as_str() == *name)
        };
        if !listed.iter().any(|it| it == "...") {
            let is_new = |name: &&String| !listed.iter().any(|it| is_alike(it, name));
            all.extend(
                ruled.iter().filter(is_new).filter(|it| listed.is_empty() || is_told(it)).cloned(),
            );
        }
        let mut lists = vec![(0, all), (1, listed), (1, ruled)];
        lists.push((1, self.listed_names(&sentence.remark, sentence)));
        lists.retain(|(_, names)| !names.is_empty() && names.len() <= 32);
        let is_value = count.is_some() || PATTERNS.value_noun.is_match(body);
        let is_line = PATTERNS.line.is_match(&sentence.head);
        if is_value || is_line {
            let has_names = lists.first().is_some_and(|it| it.0 == 0);
            lists.push((usize::from(!is_value) * 2 + usize::from(has_names) * 2, Vec::new()));
        }
        let mut kept: Vec<(usize, Vec<String>)> = Vec::new();
        for list in lists {
            kept.extend(kept.iter().all(|it| it.1 != list.1).then_some(list));
        }
        kept
    }

    /// How `names` may lie on the line, each way with its strain.
    fn forms(
        &mut self,
        sentence: &Sentence,
        names: &[String],
        count: Option<&Formula>,
        is_text: bool,
    ) -> Vec<(usize, LineForm)> {
        let has_dots = names.iter().any(|name| name == "...");
        let wanted = count.and_then(Formula::number);
        let is_many =
            has_dots || count.is_some() && wanted.is_none_or(|it| it > names.len().max(1) as i128);
        let mut forms =
            vec![(if is_many && !is_text { 2 } else { usize::from(is_many) }, LineForm::Scalars)];
        if names.len() > 1 && !has_dots {
            forms.push((2, LineForm::Column));
            return forms;
        }
        let name = names.first().map_or("", |it| array_name(it));
        let last = names.last().filter(|_| has_dots).and_then(|it| it.strip_prefix(name));
        let last = last.and_then(|it| self.count(it.strip_prefix('_').unwrap_or(it)));
        let lengths = count.cloned().into_iter().chain(last.map(|it| it.plus(1 - first_of(names))));
        forms
            .extend(lengths.take(1).map(|length| (usize::from(!is_many), LineForm::Array(length))));
        if forms.len() == 1 && !is_text && PATTERNS.plural.is_match(&sentence.head) {
            // "A sequence of integers a_i": the samples show which number is its length.
            let stated = sentence.rules.iter().filter_map(|it| PATTERNS.positions.captures(it));
            let mut lengths: Vec<_> = stated.filter_map(|it| self.count(&it[1])).collect();
            let is_count = |it: &usize| {
                let quantity = &self.outline[*it];
                quantity.axes.is_empty()
                    && !quantity.name.is_empty()
                    && self.outline.tests != Some(*it)
            };
            lengths.extend(
                self.outline.ids().filter(is_count).take(3).map(|it| self.outline.element(it)),
            );
            forms[0].0 += 1;
            forms.extend(lengths.into_iter().map(|length| (1, LineForm::Array(length))));
        }
        forms
    }

    fn declare(
        &mut self,
        names: &[String],
        form: &LineForm,
        rows: Option<Formula>,
        is_text: bool,
    ) -> Option<()> {
        let is_list = matches!(form, LineForm::Array(_)) || names.iter().any(|it| it == "...");
        let is_flat = names.iter().all(|name| name.len() > 1 && name.ends_with(['i', 'j']));
        let own = |name: &String| {
            let column = name.strip_suffix("_{i}").or(name.strip_suffix("_{j}"));
            let column = column.or(is_flat.then(|| &name[..name.len() - 1]));
            let numbered = name.strip_suffix(",i}").or(name.strip_suffix("i}"));
            let numbered = numbered.map(key).or_else(|| Some(key(&name.replacen("_{i,", "_", 1))));
            if rows.is_some() {
                column.map(key).or(numbered).unwrap_or_default()
            } else {
                key(name)
            }
        };
        let own: Vec<String> = match names.first() {
            None => vec![format!("{UNNAMED}{}", self.outline.quantities.len())],
            Some(name) if is_list => vec![array_name(name).to_owned()],
            Some(_) => names.iter().map(own).collect(),
        };
        self.latest = match (form, rows) {
            (LineForm::Array(length), rows) => {
                vec![self.array(&own[0], first_of(names), length, rows)?]
            }
            (LineForm::Column, Some(_)) => return None,
            (_, None) => {
                let fields: Vec<_> = own.iter().map(|name| self.outline.add(name)).collect();
                let each = if matches!(form, LineForm::Column) { 1 } else { fields.len() };
                self.outline
                    .lines
                    .extend(fields.chunks(each).map(|it| InputLine::Fields(it.to_vec())));
                fields
            }
            (_, Some(rows)) => {
                let record = self.outline.add("");
                self.outline[record].first = 1;
                self.outline.add_axis(record, Some(rows));
                self.outline.lines.push(InputLine::Fields(vec![record]));
                own.iter().map(|name| self.outline.add_column(record, name)).collect()
            }
        };
        if names.is_empty() {
            let usual = if is_text {
                "s"
            } else if self.outline.rank(self.latest[0]) > 0 {
                "a"
            } else {
                "x"
            };
            self.outline[self.latest[0]].name = self.outline.fresh(usual);
        }
        Some(())
    }

    fn array(
        &mut self,
        name: &str,
        first: i128,
        length: &Formula,
        rows: Option<Formula>,
    ) -> Option<usize> {
        // A length that differs from row to row stands before the list, in the same row.
        if let Some(count) = length.quantities().into_iter().find(|it| self.outline.rank(*it) > 0) {
            let record = self.outline[count]
                .record
                .filter(|_| rows.is_none() && self.latest.contains(&count))?;
            let column = self.outline.add_column(record, name);
            self.outline.add_axis(column, Some(length.clone()));
            return Some(column);
        }
        let array = self.outline.add(name);
        self.outline[array].first = first;
        for length in rows.into_iter().chain([length.clone()]) {
            self.outline.add_axis(array, Some(length));
        }
        self.outline.lines.push(InputLine::Fields(vec![array]));
        Some(array)
    }

    fn finish_line(&mut self, sentence: &Sentence, names: &[String], account: &str, is_text: bool) {
        self.rows = None;
        if sentence.is_continuation
            && let [.., InputLine::Fields(count), InputLine::Fields(list)] = &self.outline.lines[..]
            && self.outline[list[0]].columns.is_empty()
        {
            let joined = InputLine::Fields([&count[..], list].concat());
            self.outline.lines.truncate(self.outline.lines.len() - 2);
            self.outline.lines.push(joined);
        }
        let subject = self.subject();
        if is_text {
            self.strings.extend(subject.split(", ").map(str::to_owned));
        }
        if !PATTERNS.word_noun.is_match(account) && PATTERNS.character_noun.is_match(&sentence.head)
        {
            let fact = format!("@single {subject} || @lacks nothing");
            self.claims.push(Claim::implied(&fact, &sentence.words));
        }
        let unnamed = PATTERNS.word.replace_all(account, |word: &regex::Captures| {
            if names.iter().any(|it| *it == word[0]) { String::new() } else { word[0].to_owned() }
        });
        self.describe(sentence, &unnamed.split_whitespace().collect::<Vec<_>>().join(" "));
    }
}

/// The subscript of a list's first element.
fn first_of(names: &[String]) -> i128 {
    let digit = names.first().and_then(|it| it.trim_end_matches('}').chars().last()?.to_digit(3));
    digit.unwrap_or(1).into()
}

/// Whether both are one name, as `a_{i}` and `a_{j}` are, and `x_{1}` and `x_{2}` are not.
fn is_alike(known: &str, name: &str) -> bool {
    let is_any = |it: &str| it.trim_end_matches('}').ends_with(['i', 'j']) && it.len() > 1;
    known == name || array_name(known) == array_name(name) && is_any(name)
}

/// `a` for `a_1`, `a1`, `ai` or `aij`.
pub fn array_name(first: &str) -> &str {
    let name = first.split(|c: char| !c.is_ascii_alphabetic()).next().filter(|it| !it.is_empty());
    let name = name.unwrap_or("a");
    if ["i", "j", "ij"].contains(&&name[1..]) { &name[..1] } else { name }
}
