//! Promises that no range or modifier can hold, and that become `where` lines.

use super::alphabet;
use super::formula::Formula::{self, Apply, Character, Index, Number, Value};
use super::formula::chain;
use super::notation::split_outside;
use super::outline::Outline;

/// Trial division may take this many steps on one input.
const PRIME_STEPS: i128 = 100_000;

impl Outline {
    /// Reads comparisons with `and` and `or` between them.
    pub fn condition(&mut self, text: &str) -> Option<Formula> {
        for operator in ["or", "and"] {
            let parts = split_outside(text, &[&format!(" {operator} ")]);
            if parts.len() > 1 {
                let parts = parts.iter().map(|it| self.condition(it)).collect::<Option<_>>()?;
                return Some(Apply(operator, parts));
            }
        }
        let (groups, comparisons) = chain(text)?;
        let mut term = |group: &Vec<Formula>| {
            let [term] = &group[..] else { return None };
            let [meaning] = &self.resolve(term)?[..] else { return None };
            Some(self.elementwise(meaning))
        };
        let terms: Vec<_> = groups.iter().map(&mut term).collect::<Option<_>>()?;
        let links = terms.windows(2).zip(comparisons).map(|(pair, it)| Apply(it, pair.to_vec()));
        let whole = links.reduce(|one, other| Apply("and", vec![one, other]))?;
        (!whole.quantities().is_empty()).then_some(whole)
    }

    pub fn learn_implication(&mut self, premise: &str, conclusion: &str) -> Option<()> {
        let premise = Apply("not", vec![self.condition(premise)?]);
        let conclusion = self.condition(conclusion)?;
        self.conditions.push(Apply("or", vec![premise, conclusion]));
        Some(())
    }

    /// Some element meets the condition in `text`.
    pub fn learn_existence(&mut self, text: &str) -> Option<()> {
        let condition = self.condition(text)?;
        condition.parts().iter().any(|it| matches!(it, Index(_))).then_some(())?;
        self.conditions.push(Apply("any", vec![condition]));
        Some(())
    }

    /// `rule` is a comparison, a number and the items that each occur so often: `>= 1 : 'a', 'b'`.
    pub fn learn_count(&mut self, meant: &Formula, rule: &str) -> Option<()> {
        let (times, items) = rule.split_once(" : ")?;
        let (comparison, times) = times.split_once(' ')?;
        let comparison = ["==", "<=", ">="].into_iter().find(|it| *it == comparison)?;
        let array = meant.bare().filter(|it| self.rank(*it) > 0)?;
        let times = self.formula(times)?;
        let items = alphabet::listed(items).filter(|all| all.len() <= 26)?;
        for item in items {
            let item = match self[array].is_text() {
                true => Character(item.parse().ok().filter(|c| !matches!(c, '\'' | '\\'))?),
                false => Number(item.parse::<i64>().ok()?.into()),
            };
            let count = Apply("count", vec![meant.clone(), item]);
            self.conditions.push(Apply(comparison, vec![count, times.clone()]));
        }
        Some(())
    }

    /// The kind of query that starts with `word`, or that is `first`, `second` and so on.
    fn kind(&self, word: &str) -> Option<&(String, usize)> {
        let place = ["first", "second", "third", "fourth"].iter().position(|it| *it == word);
        self.kinds().find(|it| it.0 == word).or_else(|| self.kinds().nth(place?))
    }

    /// Until the next such fact, names are those of that kind of query.
    pub fn enter_kind(&mut self, word: &str) -> Option<()> {
        self.kind_in_scope = self.kind(word).map(|it| it.1);
        (self.kind_in_scope.is_some() || word.is_empty()).then_some(())
    }

    /// Either bound may be `any`.
    pub fn learn_result(&mut self, low: &str, high: &str) -> Option<()> {
        ["int", "long", "double"].contains(&&*self.result).then_some(())?;
        for (side, bound) in [low, high].into_iter().enumerate().filter(|it| it.1 != "any") {
            self.result_bounds[side] = Some(Number(self.formula(bound)?.number()?));
        }
        Some(())
    }

    /// There is a query of the kind that starts with `word`.
    pub fn learn_kind_occurs(&mut self, word: &str) -> Option<()> {
        let kind = Number(self.kind(word)?.0.parse::<u8>().ok()?.into());
        let (table, _) = self.queries()?;
        let count = Apply("count", vec![Value(table, Vec::new()), kind]);
        self.conditions.push(Apply(">=", vec![count, Number(1)]));
        Some(())
    }

    /// `meant` is one of the values, characters or words of `array`, and so is bounded as they are.
    pub fn learn_membership(&mut self, meant: &Formula, array: &str) -> Option<()> {
        let array = self.formula(array)?.bare().filter(|it| self.rank(*it) > 0)?;
        if self.is_node(meant) {
            return Some(());
        }
        let member = meant.bare().filter(|it| self[*it].columns.is_empty())?;
        (self[member].is_text() == self[array].is_text() && !self.is_parameter(member))
            .then_some(())?;
        let (whole, ranges) = (Value(array, Vec::new()), self.extremes());
        let occurs = |it| Apply(">=", vec![Apply("count", vec![whole.clone(), it]), Number(1)]);
        let (own, like, condition) = match (self[member].is_text(), self.rank(array)) {
            (false, _) => (member, array, occurs(self.element(member))),
            (true, 1) => {
                self.learn_single(meant).filter(|_| self.rank(member) == 1)?;
                self.narrow(member, self[array].characters.clone()?)?;
                self.conditions.push(occurs(Value(member, Vec::new())));
                return Some(());
            }
            (true, 2) => {
                self.narrow(member, self[array].characters.clone()?)?;
                let operands = vec![whole.clone(), self.with_axes(meant, 1)?];
                let is_listed = self.verbatim("any(I in 0..<len(#1), #1[I] == #2)", operands)?;
                (*self[member].axes.last()?, self[array].axes[1], is_listed)
            }
            _ => return None,
        };
        let [Some(low), Some(high)] = ranges[like] else { return None };
        self.require(Number(low), 0, self.element(own));
        self.require(self.element(own), 0, Number(high));
        self.conditions.push(condition);
        Some(())
    }

    /// A list of digits starts with no zero, unless that is all of it.
    pub fn learn_digit_list(&mut self, meant: &Formula) -> Option<()> {
        let list = meant.bare().filter(|it| self.rank(*it) == 1 && !self[*it].is_text())?;
        let leads = Apply("!=", vec![Value(list, vec![Number(self[list].first)]), Number(0)]);
        let is_single = Apply("==", vec![self.length(self[list].axes[0]), Number(1)]);
        self.conditions.push(Apply("or", vec![is_single, leads]));
        Some(())
    }

    /// All elements but the first are at least `low`. The first must have been given a value.
    pub fn learn_later_bound(&mut self, meant: &Formula, low: &str) -> Option<()> {
        let (array, low) = (meant.bare()?, self.formula(low)?.number()?);
        let first = self.conditions.iter().find_map(|it| match it {
            Apply("==", sides) if sides[0] == Value(array, vec![Number(0)]) => sides[1].number(),
            _ => None,
        })?;
        self.require(Number(first.min(low)), 0, self.element(array));
        let last = self.length(self[array].axes[0]).plus(-1);
        let is_large = Apply("<=", vec![Number(low), self.element(array)]);
        self.conditions.push(Apply("each", vec![Index('i'), Number(1), last, is_large]));
        Some(())
    }

    pub fn learn_prime(&mut self, meant: &Formula) -> Option<()> {
        let number = meant.bare().filter(|it| !self[*it].is_text())?;
        let ranges = self.extremes();
        let root = ranges[number][1]?.checked_isqrt()?;
        let steps = |steps: i128, axis: &usize| steps.checked_mul(ranges[*axis][1]?);
        self[number].axes.iter().try_fold(root, steps).filter(|it| *it <= PRIME_STEPS)?;
        let (number, divisor) = (self.element(number), Index('d'));
        let divisors = Apply("min", vec![number.plus(-1), Number(root)]);
        let remainder = Apply("%", vec![number.clone(), divisor.clone()]);
        let leaves_rest = Apply("!=", vec![remainder, Number(0)]);
        self.require(Number(2), 0, number);
        self.conditions.push(Apply("each", vec![divisor, Number(2), divisors, leaves_rest]));
        Some(())
    }

    /// Each of the values from `range`, which is `LOW, HIGH`, occurs so often: `>= 1 : 1, n`.
    pub fn learn_coverage(&mut self, meant: &Formula, rule: &str) -> Option<()> {
        let (times, range) = rule.split_once(" : ")?;
        let ((comparison, times), (low, high)) = (times.split_once(' ')?, range.split_once(", ")?);
        let comparison = ["==", ">="].into_iter().find(|it| *it == comparison)?;
        let array = meant.bare().filter(|it| self.rank(*it) > 0 && !self[*it].is_text())?;
        let count = Apply("count", vec![Value(array, Vec::new()), Index('v')]);
        let occurs = Apply(comparison, vec![count, self.formula(times)?]);
        let parts = vec![Index('v'), self.formula(low)?, self.formula(high)?, occurs];
        self.conditions.push(Apply("each", parts));
        Some(())
    }
}
