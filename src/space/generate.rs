//! Random inputs, each from a seed and an index alone.

use super::draw::{Draw, Scale};
use super::outlook::Outlook;
use super::random::Random;
use super::repair::Repair;
use super::style::Leaning;
use crate::diagnostic::Diagnostic;
use crate::spec::{Clause, Condition, Fault, Input, Spec, Test};

/// The most elements in an input, unless its spec allows no fewer; and in one of several tests.
const MAX_ELEMENTS: i128 = 10_000_000;
const MAX_ELEMENTS_OF_SEVERAL: i128 = 2_000_000;
/// A spec whose smallest input is larger is refused.
const MAX_SMALLEST: i128 = 50_000_000;
const MAX_TESTS: u64 = 200_000;
/// A test is given up after this many attempts, or when they have drawn this many values.
const MAX_ATTEMPTS: usize = 20_000;
const MAX_DRAWN: usize = 30_000_000;

pub struct Generator<'a> {
    outlook: Outlook<'a>,
    /// The least that one test adds to each `total`.
    least_terms: Vec<i128>,
    test_counts: (u64, u64),
}

type Blame<'a> = Option<(&'a Clause, &'a Condition)>;

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, filter: Option<&'a Condition>) -> Result<Self, Diagnostic> {
        let (low, high) =
            spec.tests.as_ref().map_or((1, 1), |tests| (tests.low.max(1), tests.high));
        let outlook = Outlook::new(spec, filter, low);
        let smallest = outlook.elements().low.max(1);
        if smallest.saturating_mul(low.into()) > MAX_SMALLEST || low > MAX_TESTS {
            let message = format!(
                "the smallest input is over the limit of {MAX_SMALLEST} elements or {MAX_TESTS} tests"
            );
            return Err(Diagnostic::new(message).hint("lower the bounds in the spec"));
        }
        let mut this = Self { outlook, least_terms: Vec::new(), test_counts: (low, high) };
        // The filter can raise the least test far above what the spec allows.
        let mut least = this.outlook.clone();
        Draw::new(&mut least, &mut Random::new(0, 0), Scale::Part(0.0, 0.0), MAX_SMALLEST).sketch();
        let mut most =
            (MAX_ELEMENTS_OF_SEVERAL / least.elements().low.max(1)).min(MAX_TESTS.into());
        for (term, limit) in spec.tests.iter().flat_map(|tests| &tests.totals) {
            let term = term.bounds(&least.known).low.max(0);
            most = most.min(limit.checked_div(term).unwrap_or(most));
            this.least_terms.push(term);
        }
        this.test_counts.1 = high.min(most.max(0) as u64).max(low);
        Ok(this)
    }

    /// Most inputs are tiny. Larger ones come at set indices, more often among the first.
    pub fn generate(&self, seed: u64, index: u64) -> Result<Input, Diagnostic> {
        let random = &mut Random::new(seed, index);
        let period = if index < 64 { 16 } else { 64 };
        let scale = match index % period {
            15 => Scale::Full,
            11 => Scale::Any,
            turn if turn % 8 == 5 => Scale::Within(12 + random.magnitude(200)),
            turn if turn % 4 == 2 => Scale::Within(5 + random.below(7)),
            _ => Scale::Within(2 + random.below(4)),
        };
        let leanings = match scale {
            Scale::Full if index == 15 => [Leaning::Extreme; 4],
            Scale::Full => [Leaning::Extreme, Leaning::Extreme, Leaning::Mixed, Leaning::Even],
            Scale::Any => [Leaning::Mixed; 4],
            _ => [Leaning::Simple, Leaning::Simple, Leaning::Mixed, Leaning::Mixed],
        };
        let leaning = if random.one_in(12) { Leaning::Extreme } else { leanings[random.index(4)] };
        let (low, high) = self.test_counts;
        let more = match scale {
            Scale::Within(reach) => random.below(reach.min(high - low) + 1),
            Scale::Full if (index / period).is_multiple_of(2) => 0,
            Scale::Full if index / period % 4 == 1 => high - low,
            _ => random.magnitude(high - low),
        };
        self.input(low + more, scale, leaning, random)
    }

    /// An input of about `fraction` of the largest size, with uniform values.
    pub fn generate_scaled(&self, seed: u64, fraction: f64) -> Result<Input, Diagnostic> {
        let (random, fraction) = (&mut Random::new(seed, u64::MAX), fraction.clamp(0.0, 1.0));
        let mut elements = |lengths: f64, scalars: f64| {
            let mut outlook = self.outlook.clone();
            Draw::new(&mut outlook, random, Scale::Part(lengths, scalars), MAX_ELEMENTS).sketch();
            outlook.elements().high as f64
        };
        // A grid's sides grow as a root of its size, so the lengths' share is searched for.
        let (wanted, mut low, mut high) = (fraction * elements(1.0, 1.0), 0.0, 1.0);
        for _ in 0..if fraction < 1.0 { 30 } else { 0 } {
            let middle = (low + high) / 2.0;
            *if elements(middle, fraction) < wanted { &mut low } else { &mut high } = middle;
        }
        self.input(self.test_counts.0, Scale::Part(high, fraction), Leaning::Even, random)
    }

    fn input(
        &self,
        count: u64,
        scale: Scale,
        leaning: Leaning,
        random: &mut Random,
    ) -> Result<Input, Diagnostic> {
        let (spec, mut outlook) = (self.outlook.spec, self.outlook.clone());
        let mut left: Vec<_> =
            spec.tests.iter().flat_map(|t| &t.totals).map(|(_, limit)| *limit).collect();
        let room =
            if count == 1 { MAX_ELEMENTS } else { MAX_ELEMENTS_OF_SEVERAL / i128::from(count) };
        let mut tests = Vec::new();
        for to_come in (1..=i128::from(count)).rev() {
            for (((_, share), left), least) in
                outlook.shares.iter_mut().zip(&left).zip(&self.least_terms)
            {
                let spare = left.saturating_sub(least.saturating_mul(to_come));
                *share = least.saturating_add(spare.min((spare / to_come).saturating_mul(2)));
            }
            match self.test(&mut outlook, scale, leaning, room, random) {
                Ok(test) => {
                    for ((term, _), left) in outlook.shares.iter().zip(&mut left) {
                        *left = left.saturating_sub(term.eval(&test, 0).unwrap_or(0));
                    }
                    tests.push(test);
                }
                // The totals may have no room for more tests.
                Err(_) if tests.len() as u64 >= self.test_counts.0 => break,
                Err(_) if count > self.test_counts.0 => {
                    return self.input(self.test_counts.0, scale, leaning, random);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Input { tests })
    }

    fn test(
        &self,
        outlook: &mut Outlook<'a>,
        mut scale: Scale,
        mut leaning: Leaning,
        mut room: i128,
        random: &mut Random,
    ) -> Result<Test, Diagnostic> {
        let (mut blame, mut drawn) = (None, 0);
        for attempt in 1..=MAX_ATTEMPTS {
            match Draw::new(outlook, random, scale, room).test(leaning) {
                Some(mut test) => {
                    if self.mend(&mut test, random, &mut blame)? && outlook.within_shares(&test) {
                        return Ok(test);
                    }
                    drawn += test.values.iter().map(Vec::len).sum::<usize>();
                }
                None => drawn += MAX_DRAWN / 2000,
            }
            if drawn > MAX_DRAWN {
                break;
            }
            // A condition that large inputs rarely meet is often met by small ones. The
            // room grows, in case not even the smallest fits.
            if attempt >= 8 {
                room = (room * 2).clamp(1, MAX_SMALLEST);
                scale =
                    Scale::Within(1 + random.magnitude(if attempt % 16 == 0 { 1000 } else { 12 }));
                leaning = [Leaning::Simple, Leaning::Mixed, Leaning::Extreme][random.index(3)];
            }
        }
        Err(self.starved(blame))
    }

    /// Repairs the test until every clause holds, and tells whether that worked.
    fn mend(
        &self,
        test: &mut Test,
        random: &mut Random,
        blame: &mut Blame<'a>,
    ) -> Result<bool, Diagnostic> {
        let Outlook { spec, clauses, .. } = &self.outlook;
        let mut repair = Repair { spec, test, random, counted: Vec::new() };
        for round in 0..4 + 3 * clauses.len() {
            let mut results = clauses.iter().map(|pair| (pair, pair.0.holds(repair.test)));
            let first = results.find(|(_, holds)| !matches!(holds, Ok(true)));
            let is_valid = |test: &Test| round == 0 || spec.check_values(test).is_ok();
            let Some((&(clause, condition), holds)) = first else {
                return Ok(is_valid(repair.test));
            };
            if let Err(fault) = holds {
                return if is_valid(repair.test) {
                    Err(condition.explain(fault))
                } else {
                    Ok(false)
                };
            }
            *blame = Some((clause, condition));
            if repair.clause(clause).is_none() {
                break;
            }
        }
        Ok(false)
    }

    fn starved(&self, blame: Blame<'a>) -> Diagnostic {
        // If no test got as far as its clauses, blame the first that leaves no scalars to choose.
        let all = &self.outlook.clauses;
        let blame = blame.or_else(|| {
            let is_dead_end = |count: &usize| {
                let mut outlook =
                    Outlook { clauses: all[..*count].to_vec(), ..self.outlook.clone() };
                let random = &mut Random::new(0, 0);
                !Draw::new(&mut outlook, random, Scale::Part(0.0, 0.0), MAX_SMALLEST).sketch()
            };
            all.get((0..=all.len()).find(is_dead_end)?.checked_sub(1)?).copied()
        });
        let Some((clause, condition)) = blame else {
            return Diagnostic::new("no input that the spec allows could be generated").hint(
                "check that its ranges leave room for `distinct`, `sum`, `total` and the edges",
            );
        };
        let message =
            format!("no random input meets `{}`", &condition.source()[clause.expr.span.clone()]);
        condition.explain(Fault::new(&clause.expr.span, message)).hint(
            "loosen it, say it with ranges and modifiers, or give `stress` a program with --generator",
        )
    }
}
