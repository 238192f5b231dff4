//! What the tables of phrases can say besides formulas: `@distinct nums`, `@alphabet s : a to z`.

use super::formula::Formula::{self, Apply, Index, Number, Value};
use super::formula::chain;
use super::notation::split_outside;
use super::outline::{Holds, Outline, PLACEHOLDER};
use super::topic::Topic;

impl Outline {
    pub fn learn(&mut self, fact: &str) -> Option<()> {
        let (verb, rest) = fact.split_once(' ').unwrap_or((fact, ""));
        let (subject, object) = rest.split_once(" : ").unwrap_or((rest, ""));
        match verb {
            "graph" => return self.learn_of_graph(rest),
            "has" => return self.has(rest).then_some(()),
            "lacks" => return (!self.has(rest)).then_some(()),
            "over" => return split_outside(rest, &[";"]).iter().try_for_each(|it| self.covers(it)),
            "nonempty" => return self.learn_precondition(rest),
            "cycle" => return self.learn_cycle(rest),
            "same" => return (subject == object).then_some(()),
            "bounds" => {
                return if rest.contains(['<', '>']) { self.relate(rest) } else { Some(()) };
            }
            "columns" => {
                let (row, names) = (Formula::parse(subject)?, Formula::parse(object)?);
                return self.names_columns(&row, &names).then_some(());
            }
            "result" => return self.learn_result(subject, object),
            "complete" => return self.learn_complete(rest),
            "legend" => return self.learn_by_legend(subject, object),
            "if" => return self.learn_implication(subject, object),
            "some" => return self.learn_existence(rest),
            "occurs" => return self.learn_kind_occurs(rest),
            "within" => return self.enter_kind(rest),
            "apart" => return self.learn_distinct_places(),
            "name" => return self.learn_length_name(subject, object),
            _ => {}
        }
        let subject = if subject.is_empty() { "strings" } else { subject };
        let topic = self.topic(subject)?;
        let is_scalar = |it: &Formula| it.bare().is_some_and(|it| self.rank(it) == 0);
        let is_word = |it: &Formula| matches!(it, Value(it, at) if at.is_empty() && self[*it].is_text() && self.rank(*it) == 1);
        if verb == "distinct"
            && topic.meant.len() > 1
            && !topic.is_of_characters
            && topic.meant.iter().all(is_word)
        {
            for (place, word) in topic.meant.iter().enumerate() {
                let differs = |other: &Formula| Apply("!=", vec![other.clone(), word.clone()]);
                self.conditions.extend(topic.meant[..place].iter().map(differs));
            }
            return Some(());
        }
        if verb == "distinct" && topic.meant.len() > 1 && topic.meant.iter().all(is_scalar) {
            self.conditions.push(Apply("distinct", topic.meant));
            return Some(());
        }
        let is_array = |it: &Formula| it.bare().is_some_and(|it| !self[it].is_text());
        // "a_1, ..., a_n, b_1, ..., b_m are distinct" is one list.
        let is_joint = verb == "disjoint" || verb == "distinct" && subject.contains("...");
        if is_joint && topic.meant.len() > 1 && topic.meant.iter().all(is_array) {
            let whole =
                topic.meant.iter().filter_map(Formula::bare).map(|it| Value(it, Vec::new()));
            self.conditions.push(Apply("distinct", whole.collect()));
            return topic.meant.iter().try_for_each(|it| self.learn_distinct(it, &topic));
        }
        if verb == "total_length" {
            let length = |it: &Formula| Some(self.element(*self[it.bare()?].axes.last()?));
            let lengths = topic.meant.iter().map(length).collect::<Option<Vec<_>>>()?;
            let sum = lengths.into_iter().reduce(|one, other| Apply("+", vec![one, other]))?;
            return self.learn_total(&sum, object);
        }
        topic.meant.iter().try_for_each(|meant| match verb {
            "about" => Some(()),
            "distinct" => self.learn_distinct(meant, &topic),
            "sorted" => self.learn_order(meant, false, !object.is_empty()),
            "descending" => self.learn_order(meant, true, !object.is_empty()),
            "permutation" => self.learn_permutation(meant),
            "alphabet" => self.learn_values(meant, object, false),
            "letters" => self.learn_letters(meant, object),
            "oneof" => self.learn_values(meant, object, !topic.is_of_characters),
            "match" => self.learn_pattern(meant, object),
            // "The sum of n and m" may be one sum or two.
            "total" if topic.meant.len() == 1 => self.learn_total(meant, object),
            "length" => self.learn_string_length(meant, &topic, object),
            "bounded" => self.extremes()[meant.bare()?][0].map(drop),
            "numeral_list" => self.learn_digit_list(meant),
            "first_letters" => self.learn_first_letters(meant, object),
            "ascii" => self.learn_codes(meant, object),
            "spelled" => self[meant.bare()?].is_list.then_some(()),
            "later" => self.learn_later_bound(meant, object),
            "varies" => self.has_free_length(meant).then_some(()),
            "single" => self.learn_single(meant),
            "numeral" => self.learn_numeral(meant, object),
            "palindrome" => self.learn_palindrome(meant),
            "count" => self.learn_count(meant, object),
            "covers" => self.learn_coverage(meant, object),
            "member" => self.learn_membership(meant, object),
            "prime" => self.learn_prime(meant),
            "decimals" => self.learn_decimals(meant, object),
            "even" => self.learn_even_rows(meant),
            "each" => self.learn_of_each(meant, &topic, object),
            _ => None,
        })
    }

    fn has(&self, what: &str) -> bool {
        self.quantities.iter().any(|it| match what {
            "arrays" => !it.axes.is_empty() && !it.is_text(),
            "guessed text" => it.lacks_alphabet(),
            "text" => it.is_text(),
            "one string" => self.quantities.iter().filter(|it| it.is_text()).count() == 1,
            // Each vertex's parent comes before it.
            "parents" => self.inequalities.iter().any(|it| matches!(it.high.offset().0, Index(_))),
            "traversals" => it.passed_as.iter().any(|it| it.contains("order(")),
            "children" => it.passed_as.iter().any(|it| it.starts_with("children(")),
            "tests" => self.tests.is_some(),
            "graphs" => self.has_edges() || self.lines.is_empty() && it.name.starts_with("par"),
            "distinct"
                if self.conditions.iter().any(|it| matches!(it, Apply("distinct" | "!=", _))) =>
            {
                true
            }
            _ => it
                .modifiers
                .iter()
                .chain(it.edges.iter().flat_map(|it| &it.kinds))
                .any(|it| it.contains(what)),
        })
    }

    /// Whether `1 <= i <= n` runs over a whole axis, and so adds nothing.
    fn covers(&mut self, text: &str) -> Option<()> {
        let (groups, comparisons) = chain(text)?;
        let ([low, _, high], ["<=", last @ ("<=" | "<")]) = (&groups[..], &comparisons[..]) else {
            return None;
        };
        let (low, high) = (low.first()?.number()?, self.resolve(high.first()?)?.pop()?);
        let count = self.expanded(&high).plus(i128::from(*last == "<=") - low);
        let is_axis = |it: usize| self[it].length_of.is_some() || self.tests == Some(it);
        let numbered = count.number().is_some() && !self.lines.is_empty();
        (numbered || self.ids().any(|it| is_axis(it) && self.length(it) == count)).then_some(())
    }

    /// "An array nums of length n" says what `n` is, unless that is known.
    fn learn_length_name(&mut self, length: &str, array: &str) -> Option<()> {
        self.formula(length).is_none().then_some(())?;
        self.relate(&format!("{length} == len({array})"))
    }

    fn learn_distinct(&mut self, meant: &Formula, topic: &Topic) -> Option<()> {
        if let Apply(",", columns) = meant {
            let columns: Vec<_> = columns.iter().map(Formula::bare).collect::<Option<_>>()?;
            let record = self[columns[0]].record?;
            return self.learn_distinct_columns(record, &columns);
        }
        let (array, Value(_, at)) = (meant.bare()?, meant) else { return None };
        let (rank, is_text) = (self[array].axes.len(), self[array].is_text());
        if let Some(record) =
            self[array].record.filter(|_| is_text && rank == 2 && !topic.is_of_characters)
        {
            return self.learn_distinct_columns(record, &[array]);
        }
        let is_tuples =
            rank == 2 && self.length(self[array].axes[1]).number().is_some_and(|it| it <= 4);
        let is_within = if is_text { topic.is_of_characters } else { topic.is_of_items };
        let modifier = match (rank, at.len()) {
            _ if !self[array].columns.is_empty() => "distinct rows",
            (1, _) => "distinct",
            (2, 2) if self[array].record.is_some() => "distinct in rows",
            (2, 2) => "distinct",
            (2, 1) if is_within => "distinct in rows",
            (2, 0) if is_within && !is_tuples => "distinct",
            (2, _) => "distinct rows",
            _ => return None,
        };
        self[array].modify(modifier);
        Some(())
    }

    pub fn learn_distinct_columns(&mut self, record: usize, columns: &[usize]) -> Option<()> {
        columns.iter().all(|it| self[*it].record == Some(record)).then_some(())?;
        let names: Vec<_> = columns.iter().map(|it| &*self[*it].name).collect();
        let is_whole = columns.len() == self[record].columns.len();
        let modifier = if is_whole {
            "distinct rows".to_owned()
        } else {
            format!("distinct rows ({})", names.join(" "))
        };
        self[record].modify(&modifier);
        Some(())
    }

    pub fn learn_order(&mut self, meant: &Formula, descends: bool, is_strict: bool) -> Option<()> {
        let (array, Value(_, at)) = (meant.bare()?, meant) else { return None };
        let order = format!(
            "{}sorted{}",
            if is_strict { "distinct " } else { "" },
            if descends { " descending" } else { "" }
        );
        let modifier = match (self[array].axes.len(), at.len()) {
            (1, _) => order,
            (2, 1..) => format!("{order} in rows"),
            _ => return None,
        };
        self[array].columns.is_empty().then(|| self[array].modify(&modifier))
    }

    /// With no range named, the values run from 1, or from 0 if the examples do.
    fn learn_permutation(&mut self, meant: &Formula) -> Option<()> {
        let array = meant.bare().filter(|it| self[*it].holds == Holds::Integers)?;
        let [length] = self[array].axes[..] else { return None };
        let base =
            self[array].seen.iter().flatten().copied().min().filter(|it| (0..=1).contains(it))?;
        self.require(Number(base), 0, self.element(array));
        self.require(self.element(array), 1 - base, self.element(length));
        self[array].modify("distinct");
        Some(())
    }

    fn learn_decimals(&mut self, meant: &Formula, count: &str) -> Option<()> {
        let real = meant.bare().filter(|it| !self[*it].is_text())?;
        let count = self.formula(count)?.number().filter(|it| (1..=12).contains(it))?;
        (self[real].holds, self[real].has_decimals) = (Holds::Reals(count as usize), true);
        Some(())
    }

    /// No two of the things that the input lists are in one place.
    fn learn_distinct_places(&mut self) -> Option<()> {
        let is_place = |it: &usize| {
            let is_noun = |noun: &String| ["position", "coordinate", "location"].contains(&&**noun);
            self[*it].columns.is_empty() && self[*it].nouns.iter().any(is_noun)
                || self[*it].record.is_some()
                    && self[*it]
                        .aliases
                        .iter()
                        .any(|it| ["x", "y", "z"].contains(&&*it.to_lowercase()))
        };
        let places: Vec<_> = self.ids().filter(|it| self.rank(*it) == 1).filter(is_place).collect();
        match places[..] {
            [] if self.lines.is_empty() => self.learn("distinct pairs"),
            [one] if self[one].nouns.is_empty() => None,
            [one] => {
                self[one].modify("distinct");
                Some(())
            }
            _ => self.learn_distinct_columns(self[*places.first()?].record?, &places),
        }
    }

    fn learn_total(&mut self, meant: &Formula, limit: &str) -> Option<()> {
        let limit = self.formula(limit)?;
        self.limit_total(meant, limit)
    }

    /// The sum of `meant`, over the tests if there are any, is at most `limit`.
    pub fn limit_total(&mut self, meant: &Formula, limit: Formula) -> Option<()> {
        let meant = self.expanded(&self.elementwise(meant));
        if meant.bare().is_some_and(|it| self[it].is_unprinted) {
            self.require(meant.clone(), 0, limit.clone());
        }
        let is_many = meant.quantities().iter().any(|it| self.rank(*it) > 0);
        let owner = meant.bare().and_then(|it| self[it].length_of).filter(|_| is_many);
        let sum = if is_many { Apply("sum", vec![meant]) } else { meant };
        match (self.tests, owner, limit.number()) {
            (Some(_), _, Some(_)) => self.totals.push((sum, limit)),
            (None, Some((owner, 1)), Some(limit)) => self[owner].modify(&format!("total {limit}")),
            (None, _, _) if is_many => self.require(sum, 0, limit),
            _ => return None,
        }
        Some(())
    }

    /// The argument `name` is the node to which a linked list's tail points.
    fn learn_cycle(&mut self, name: &str) -> Option<()> {
        let [list, place] = self.arguments[..] else { return None };
        (self[list].has("linked") && self[place].name == name).then_some(())?;
        self.require(Number(-1), 0, self.element(place));
        self.require(self.element(place), 1, self.element(self[list].axes[0]));
        self.has_cycle = true;
        Some(())
    }

    fn learn_even_rows(&mut self, meant: &Formula) -> Option<()> {
        let width = *self[meant.bare()?].axes.get(1)?;
        self.lines.is_empty().then(|| self[width].is_unprinted = false)
    }

    /// `rule` is a formula with `#` for what it is about: "each element of a" is `a[i]`.
    fn learn_of_each(&mut self, meant: &Formula, topic: &Topic, rule: &str) -> Option<()> {
        let mut meant = meant.clone();
        if let Value(array, at) = &mut meant
            && topic.is_of_items
            && at.is_empty()
            && self[*array].axes.len() > 1
        {
            at.push(Index('i'));
        }
        self.relate_placeholder(meant, rule)
    }

    pub fn relate_placeholder(&mut self, meant: Formula, rule: &str) -> Option<()> {
        self.placeholder = Some(meant);
        let related =
            rule.split(" & ").try_for_each(|rule| self.relate(&rule.replace('#', PLACEHOLDER)));
        self.placeholder = None;
        related
    }

    /// The `names` of a class's methods are called only while it holds something.
    fn learn_precondition(&mut self, names: &str) -> Option<()> {
        let named = |starts: &[&str]| {
            let all = self
                .methods
                .iter()
                .filter(|it| starts.iter().any(|start| it.name.starts_with(start)));
            all.map(|it| format!("before({})", it.name)).collect::<Vec<_>>().join(" + ")
        };
        let (added, removed) =
            (named(&["push", "add", "insert", "enqueue"]), named(&["pop", "dequeue"]));
        let is_stack =
            !added.is_empty() && named(&["remove", "delete", "erase", "clear"]).is_empty();
        let words: Vec<&str> = names.split(|c: char| !c.is_alphanumeric()).collect();
        let guard = format!("{added} > {}", if removed.is_empty() { "0" } else { &removed });
        let guarded = self.methods.iter_mut().filter(|it| is_stack && words.contains(&&*it.name));
        (guarded.map(|method| method.precondition = Some(guard.clone())).count() > 0).then_some(())
    }
}
