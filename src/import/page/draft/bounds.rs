//! Puts the variables in order, and turns the inequalities into their ranges. What no range can
//! hold is left as a condition.

use super::extremes::{self, Extremes};
use super::formula::Formula::{self, Apply, Index, Number, Value};
use super::outline::{Holds, Inequality, InputLine, Outline};

/// How many inequalities are chained to find a bound: `k <= n <= 9` bounds `k`.
const REACH: usize = 4;

/// The order of the variables, and what bounds each.
pub struct Arrangement {
    pub lines: Vec<InputLine>,
    places: Vec<usize>,
    /// For each quantity, its lower and its upper bounds.
    pub bounds: Vec<[Vec<Formula>; 2]>,
    pub conditions: Vec<Formula>,
}

impl Outline {
    fn is_about(&self, formula: &Formula, quantity: usize) -> bool {
        formula.bare().is_some_and(|it| it == quantity || Some(it) == self[quantity].record)
    }

    /// Whether `whole` is a sum or a product that cannot be less than `quantity`.
    fn grows_with(&self, whole: &Formula, quantity: usize) -> bool {
        let Apply(operator @ ("+" | "*" | "sum"), parts) = whole else { return false };
        let least = i128::from(*operator == "*");
        let is_large = |part: &Formula| {
            let low = part
                .bare()
                .and_then(|it| self.implied_bound(it, false, &|it| it.number().is_some()));
            low.as_ref().unwrap_or(part).number().is_some_and(|low| low >= least)
        };
        parts.iter().any(|it| self.is_about(it, quantity)) && parts.iter().all(is_large)
    }

    /// Whether `1 <= whole` leaves `length` no choice but to be positive.
    fn is_factor(&self, whole: &Formula, length: usize) -> bool {
        self.ids().any(|it| self[it].length_of.is_some() && self.length(it).bare() == Some(length))
            && matches!(whole, Apply("*", parts) if parts.iter().any(|it| it.bare() == Some(length)))
    }

    pub fn expanded_inequalities(&self) -> Vec<Inequality> {
        let expand = |it: &Inequality| Inequality {
            low: self.expanded(&it.low),
            high: self.expanded(&it.high),
            gap: it.gap,
        };
        self.inequalities.iter().map(expand).collect()
    }

    /// A `usable` bound that follows from the inequalities, through other variables if need be.
    pub fn implied_bound(
        &self,
        quantity: usize,
        is_upper: bool,
        usable: &dyn Fn(&Formula) -> bool,
    ) -> Option<Formula> {
        let inequalities = self.expanded_inequalities();
        let mut reached = vec![(quantity, 0)];
        for _ in 0..REACH {
            let mut further = Vec::new();
            for (from, gap) in reached {
                for it in &inequalities {
                    let (near, far) =
                        if is_upper { (&it.low, &it.high) } else { (&it.high, &it.low) };
                    let (near, offset) = near.offset();
                    if !is_upper
                        && gap == 0
                        && far.number() >= Some(1)
                        && self.is_factor(near, from)
                    {
                        return Some(Number(1));
                    }
                    if !(self.is_about(near, from) || is_upper && self.grows_with(near, from)) {
                        continue;
                    }
                    let bound = far.plus(gap - offset + if is_upper { -it.gap } else { it.gap });
                    if usable(&bound) {
                        return Some(bound);
                    }
                    further.extend(bound.offset().0.bare().map(|next| (next, bound.offset().1)));
                }
            }
            further.truncate(16);
            reached = further;
        }
        None
    }

    pub fn arranged(&self) -> Arrangement {
        let lines =
            if self.lines.is_empty() { self.ordered_arguments() } else { self.lines.clone() };
        let mut order: Vec<usize> = self.tests.into_iter().collect();
        for line in &lines {
            match line {
                InputLine::Fields(fields) => order.extend(fields),
                InputLine::Either(table, kinds) => {
                    order.extend([*table].into_iter().chain(kinds.iter().map(|it| it.1)))
                }
            }
        }
        order
            .extend(self.named("calls").into_iter().chain(self.methods.iter().map(|it| it.record)));
        let mut places = vec![usize::MAX; self.quantities.len()];
        let whole = order.iter().flat_map(|it| [it].into_iter().chain(&self[*it].columns));
        for (place, quantity) in whole.enumerate() {
            for it in [quantity].into_iter().chain(&self[*quantity].axes) {
                places[*it] = places[*it].min(place);
            }
        }
        let bounds = vec![[Vec::new(), Vec::new()]; places.len()];
        let conditions = self.conditions.iter().map(|it| self.expanded(it)).collect();
        let mut arranged = Arrangement { lines, places, bounds, conditions };
        self.expanded_inequalities().into_iter().for_each(|it| self.place(it, &mut arranged));
        let extremes = std::cell::LazyCell::new(|| self.extremes());
        for quantity in self.ids().filter(|it| self.has_range(*it)) {
            for side in 0..2 {
                let inherited = self[quantity].record.map(|it| arranged.bounds[it][side].clone());
                arranged.bounds[quantity][side].extend(inherited.into_iter().flatten());
                if arranged.bounds[quantity][side].is_empty() {
                    let usable =
                        |it: &Formula| self.can_bound(it, &self.element(quantity), &arranged);
                    let implied = self
                        .implied_bound(quantity, side == 1, &usable)
                        .or_else(|| self.bound_of_elements(quantity, side, &extremes))
                        .or_else(|| extremes[quantity][side].map(Number))
                        // A word of a program's input cannot be empty.
                        .or((side == 0 && self[quantity].is_unprinted && !self.lines.is_empty())
                            .then_some(Number(1)));
                    arranged.bounds[quantity][side].extend(implied);
                }
            }
        }
        extremes::drop_idle(&mut arranged.conditions, &arranged.bounds);
        arranged
    }

    fn has_range(&self, quantity: usize) -> bool {
        !self[quantity].is_text() && self[quantity].same.is_none()
    }

    /// The widest of the bounds that a short array's elements have one by one.
    fn bound_of_elements(
        &self,
        array: usize,
        side: usize,
        extremes: &[Extremes],
    ) -> Option<Formula> {
        let [length] = self[array].axes[..] else { return None };
        let inequalities = self.expanded_inequalities();
        let bound = |place: i128| {
            inequalities.iter().find_map(|it| {
                let (own, far) = if side == 0 { (&it.high, &it.low) } else { (&it.low, &it.high) };
                (*own == Value(array, vec![Number(place + self[array].first)])).then_some(())?;
                let (far, more) = far.offset();
                Some(far.number().or_else(|| extremes[far.bare()?][side])? + more)
            })
        };
        let count = self.length(length).number().filter(|it| *it <= 8)?;
        let bounds = (0..count).map(bound).collect::<Option<Vec<_>>>()?.into_iter();
        if side == 0 { bounds.min() } else { bounds.max() }.map(Number)
    }

    fn place(&self, Inequality { low, high, gap }: Inequality, arranged: &mut Arrangement) {
        if low.number().zip(high.number()).is_some_and(|(low, high)| low + gap <= high) {
            return;
        }
        for (side, own, other) in [(0, &high, &low), (1, &low, &high)] {
            let (own, offset) = own.offset();
            let Some(quantity) = own.bare().filter(|_| self.can_bound(other, own, arranged)) else {
                continue;
            };
            let step = if side == 0 { gap } else { -gap };
            let bound = match self[quantity].holds {
                Holds::Reals(decimals) if gap > 0 => {
                    Apply("nudged", vec![other.clone(), Number(step), Number(decimals as i128)])
                }
                _ => other.plus(step - offset),
            };
            // The ends of edges take their range from the graph, which says nothing of their order.
            let is_end = self[quantity].record.is_some_and(|it| {
                self[it].edges.is_some() && self[it].columns[..2].contains(&quantity)
            });
            if !(is_end && bound.quantities().iter().any(|it| self.rank(*it) > 0)) {
                return arranged.bounds[quantity][side].push(bound);
            }
        }
        arranged.conditions.push(Apply(if gap > 0 { "<" } else { "<=" }, vec![low, high]));
    }

    /// Whether a range of `own` may name all that `bound` does.
    fn can_bound(&self, bound: &Formula, own: &Formula, arranged: &Arrangement) -> bool {
        let Value(quantity, own_at) = own else { return false };
        let is_earlier =
            |it: usize| arranged.places[it] < arranged.places[*quantity] && Some(it) != self.tests;
        match bound {
            Value(it, at) if self.rank(*it) == 0 => is_earlier(*it) && at.is_empty(),
            Value(it, at) => {
                let is_beside =
                    self[*it].record.is_some() && self[*it].record == self[*quantity].record;
                is_beside
                    && is_earlier(*it)
                    && self.rank(*it) == 1
                    && bound.bare().is_some()
                    && at.len() == own_at.len().min(1)
            }
            Index(_) => own_at[..] == [bound.clone()] && self[*quantity].length_of.is_none(),
            Apply("sum" | "min" | "max", whole) if matches!(&whole[..], [Value(_, at)] if at.is_empty()) => {
                bound.quantities().into_iter().all(is_earlier)
            }
            Apply(operator, operands) => {
                *operator != "," && operands.iter().all(|it| self.can_bound(it, own, arranged))
            }
            other => other.number().is_some(),
        }
    }

    /// A function's variables, each after those that give its lengths and, where it can be, after
    /// those that bound it.
    fn ordered_arguments(&self) -> Vec<InputLine> {
        let inequalities = self.expanded_inequalities();
        let (arrays, mut scalars): (Vec<usize>, Vec<usize>) =
            self.arguments.iter().partition(|it| !self[**it].axes.is_empty());
        // With the larger first, a user can bound the smaller by it and keep the order.
        scalars.sort_by_key(|it| {
            std::cmp::Reverse(
                self[*it].seen.iter().flatten().sum::<i128>() * i128::from(self.is_unbounded(*it)),
            )
        });
        let lengths = arrays
            .iter()
            .flat_map(|it| &self[*it].axes)
            .flat_map(|it| self.length(*it).quantities());
        let lengths: Vec<usize> = lengths.filter(|it| !self[*it].is_unprinted).collect();
        let (mut order, mut visited) = (Vec::new(), Vec::new());
        for quantity in lengths.iter().chain(&arrays).chain(&scalars) {
            self.visit(*quantity, &inequalities, &lengths, &mut visited, &mut order);
        }
        let line = |it: usize| match &self[it].kinds[..] {
            [] => InputLine::Fields(vec![it]),
            kinds => InputLine::Either(it, kinds.to_vec()),
        };
        order.into_iter().map(line).collect()
    }

    fn is_unbounded(&self, quantity: usize) -> bool {
        self.inequalities.iter().all(|it| it.low.bare() != Some(quantity))
    }

    fn visit(
        &self,
        quantity: usize,
        inequalities: &[Inequality],
        lengths: &[usize],
        visited: &mut Vec<usize>,
        order: &mut Vec<usize>,
    ) {
        if visited.contains(&quantity) {
            return;
        }
        visited.push(quantity);
        let is_own = |it: &Formula| {
            it.bare().is_some_and(|it| {
                let owner = self[it]
                    .length_of
                    .filter(|_| self[it].is_unprinted)
                    .map_or(it, |(owner, _)| owner);
                let whole = self[owner].record.unwrap_or(owner);
                whole == quantity || self[quantity].kinds.iter().any(|it| it.1 == whole)
            })
        };
        for it in inequalities {
            let is_scalar = self[quantity].axes.is_empty();
            let yields = |other: &Formula| {
                !lengths.contains(&quantity) || other.bare().is_none_or(|it| lengths.contains(&it))
            };
            let other = match (is_own(&it.low), is_own(&it.high)) {
                (true, false) if yields(&it.high) => &it.high,
                (false, true) if !is_scalar || it.low.bare().is_none() => &it.low,
                _ => continue,
            };
            for earlier in other
                .quantities()
                .into_iter()
                .filter(|it| self.rank(*it) == 0 && !self[*it].is_unprinted)
            {
                self.visit(earlier, inequalities, lengths, visited, order);
            }
        }
        order.push(quantity);
    }
}
