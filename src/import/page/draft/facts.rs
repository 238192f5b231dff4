//! What the tables of phrases can say besides formulas: `@distinct nums`, `@alphabet s : a to z`.

use super::formula::Formula::{self, Apply, Index, Number, Value, Verbatim};
use super::formula::chain;
use super::notation::split_outside;
use super::outline::{Holds, Outline, PLACEHOLDER, Passing};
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
            "nonempty" => return self.learn_not_empty(rest),
            "after" => return self.learn_order_of_calls(subject, object),
            "called" => return self.learn_is_called(rest),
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
            "parents" => return self.learn_parents(),
            "kinds" => return self.has_kinds(rest),
            "asked" => return self.question.contains(&rest.to_lowercase()).then_some(()),
            "if" => return self.learn_implication(subject, object),
            "some" => return self.learn_existence(rest),
            "occurs" => return self.learn_kind_occurs(rest),
            "within" => return self.enter_kind(rest),
            "apart" => return self.learn_distinct_places(),
            "name" => return self.learn_length_name(subject, object),
            _ => {}
        }
        let implied =
            if verb == "even" && self.arrays().len() == 1 { "the grid" } else { "strings" };
        let subject = if subject.is_empty() { implied } else { subject };
        let topic = self.topic(subject)?;
        match verb {
            // "a_1, ..., a_n, b_1, ..., b_m are distinct" is one list.
            "distinct" => {
                let is_joint = subject.contains("...") && topic.meant.len() > 1;
                return self.learn_all_distinct(&topic, is_joint);
            }
            "sorted" if topic.meant.len() > 1 && self.is_parameter(topic.meant[0].bare()?) => {
                return self.learn_rising(&topic.meant, !object.is_empty());
            }
            "unequal" => return self.learn_distinct_in_row(&topic.meant),
            "disjoint" => return self.learn_all_distinct(&topic, true),
            "rule" => return self.learn_rule(&topic.meant, object),
            "total_length" => return self.learn_total_length(&topic.meant, object),
            _ => {}
        }
        topic.meant.iter().try_for_each(|meant| match verb {
            "about" => Some(()),
            "once" => (topic.meant.len() == 1).then_some(()),
            "tally" if topic.meant.len() == 1 => self.learn_tally(meant, object),
            "small" => self.is_small(meant, object),
            "sorted" => self.learn_order(meant, false, !object.is_empty()),
            "descending" => self.learn_order(meant, true, !object.is_empty()),
            "permutes" => self.learn_arrangement(meant, object),
            "permutation" => self.learn_permutation(meant),
            "alphabet" => self.learn_values(meant, object, false),
            "absent" => self.learn_absent(meant, object),
            "number" => self.learn_spelled_number(meant, object),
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
            "text" => self[meant.bare()?].is_text().then_some(()),
            // Numerals are compared as numbers.
            "wordy" => self[meant.bare()?].characters.as_ref()?.contains(&'a').then_some(()),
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
            "tree" if it.passed_as == Passing::Parents => true,
            "traversals" => matches!(it.passed_as, Passing::Traversals(_)),
            "children" => matches!(it.passed_as, Passing::Children(_)),
            "rotation" => self
                .conditions
                .iter()
                .any(|it| matches!(it, Verbatim(text, _) if text.contains("% len"))),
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

    /// An array has each value of `LOW : HIGH`, and no room for another.
    fn learn_arrangement(&mut self, meant: &Formula, range: &str) -> Option<()> {
        let array = meant.bare().filter(|it| self[*it].holds == Holds::Integers)?;
        let (low, high) = range.split_once(" : ")?;
        let (low, high) = (self.formula(low)?.number()?, self.formula(high)?);
        let lengths = self[array].axes.iter().map(|it| self.length(*it));
        let size = lengths.reduce(|one, other| Apply("*", vec![one, other]))?;
        (self.expanded(&high).plus(1 - low) == size).then_some(())?;
        self.require(Number(low), 0, self.element(array));
        self.require(self.element(array), 0, high);
        self[array].modify("distinct");
        Some(())
    }

    fn learn_decimals(&mut self, meant: &Formula, count: &str) -> Option<()> {
        let real = meant.bare().filter(|it| !self[*it].is_text())?;
        let count = self.formula(count)?.number().filter(|it| (1..=12).contains(it))?;
        (self[real].holds, self[real].has_decimals) = (Holds::Reals(count as usize), true);
        Some(())
    }

    fn learn_total_length(&mut self, strings: &[Formula], limit: &str) -> Option<()> {
        let length = |it: &Formula| Some(self.element(*self[it.bare()?].axes.last()?));
        let lengths = strings.iter().map(length).collect::<Option<Vec<_>>>()?;
        let sum = lengths.into_iter().reduce(|one, other| Apply("+", vec![one, other]))?;
        self.learn_total(&sum, limit)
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
}
