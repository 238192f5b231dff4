//! Random inputs, each from a seed and an index alone.

mod draw;

use super::distribution::Leaning;
use super::fit::needs_check;
use super::prospects::Prospects;
use super::random::Random;
use super::repair::{LastBroken, Repair};
use crate::diagnostic::Diagnostic;
use crate::spec::{Condition, Fault, Input, Spec, Test};
use draw::{Draw, Extent};

/// The most elements in an input, unless its spec allows no fewer; and in one of several tests.
const MAX_ELEMENTS: i128 = 10_000_000;
const MAX_ELEMENTS_OF_SEVERAL: i128 = 2_000_000;
/// A spec whose smallest input is larger is refused.
const MAX_SMALLEST: i128 = 50_000_000;
const MAX_TESTS: u64 = 200_000;
/// A test is given up after this many attempts, or when they have drawn this many values.
const MAX_ATTEMPTS: usize = 20_000;
const MAX_DRAWN: usize = 30_000_000;
/// The attempts at the extent that was asked for, and the steps that steering may take in them.
const FIRST_ATTEMPTS: usize = 8;
const FIRST_STEPS: u64 = 10_000_000;

pub struct Generator<'a> {
    prospects: Prospects<'a>,
    /// The least that one test adds to each `total`.
    least_terms: Vec<i128>,
    test_counts: (u64, u64),
    needs_check: bool,
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, filter: Option<&'a Condition>) -> Result<Self, Diagnostic> {
        let (low, high) =
            spec.tests.as_ref().map_or((1, 1), |tests| (tests.low.max(1), tests.high));
        let prospects = Prospects::new(spec, filter, low);
        let smallest = prospects.elements().low.max(1);
        if smallest.saturating_mul(low.into()) > MAX_SMALLEST || low > MAX_TESTS {
            let message = format!(
                "the smallest input is over the limit of {MAX_SMALLEST} elements or {MAX_TESTS} tests"
            );
            return Err(Diagnostic::new(message).hint("lower the bounds in the spec"));
        }
        let mut this = Self {
            prospects,
            least_terms: Vec::new(),
            test_counts: (low, high),
            needs_check: needs_check(spec),
        };
        // The filter can raise the least test far above what the spec allows.
        let mut least = this.prospects.clone();
        Draw::new(&mut least, &mut Random::new(0, 0), Extent::Part(0.0, 0.0), MAX_SMALLEST)
            .sketch();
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
        let extent = match index % period {
            15 => Extent::Full,
            11 => Extent::Any,
            turn if turn % 8 == 5 => Extent::Within(12 + random.magnitude(200)),
            turn if turn % 4 == 2 => Extent::Within(5 + random.below(7)),
            _ => Extent::Within(2 + random.below(4)),
        };
        let leanings = match extent {
            Extent::Full if index == 15 => [Leaning::Extreme; 4],
            Extent::Full => [Leaning::Extreme, Leaning::Extreme, Leaning::Mixed, Leaning::Even],
            Extent::Any => [Leaning::Mixed; 4],
            _ => [Leaning::Simple, Leaning::Simple, Leaning::Mixed, Leaning::Mixed],
        };
        let leaning = if random.one_in(12) { Leaning::Extreme } else { leanings[random.index(4)] };
        let (low, high) = self.test_counts;
        let more = match extent {
            Extent::Within(reach) => random.below(reach.min(high - low) + 1),
            Extent::Full if (index / period).is_multiple_of(2) => 0,
            Extent::Full if index / period % 4 == 1 => high - low,
            _ => random.magnitude(high - low),
        };
        self.input(low + more, extent, leaning, random)
    }

    /// An input of about `fraction` of the largest size, with uniform values.
    pub fn generate_scaled(&self, seed: u64, fraction: f64) -> Result<Input, Diagnostic> {
        let (random, fraction) = (&mut Random::new(seed, u64::MAX), fraction.clamp(0.0, 1.0));
        let mut elements = |lengths: f64, scalars: f64| {
            let mut prospects = self.prospects.clone();
            Draw::new(&mut prospects, random, Extent::Part(lengths, scalars), MAX_ELEMENTS)
                .sketch();
            prospects.elements().high as f64
        };
        // A grid's sides grow as a root of its size, so the lengths' share is searched for.
        let (wanted, mut low, mut high) = (fraction * elements(1.0, 1.0), 0.0, 1.0);
        for _ in 0..if fraction < 1.0 { 30 } else { 0 } {
            let middle = (low + high) / 2.0;
            *if elements(middle, fraction) < wanted { &mut low } else { &mut high } = middle;
        }
        self.input(self.test_counts.0, Extent::Part(high, fraction), Leaning::Even, random)
    }

    fn input(
        &self,
        count: u64,
        extent: Extent,
        leaning: Leaning,
        random: &mut Random,
    ) -> Result<Input, Diagnostic> {
        let (spec, mut prospects) = (self.prospects.spec, self.prospects.clone());
        let mut left: Vec<_> =
            spec.tests.iter().flat_map(|t| &t.totals).map(|(_, limit)| *limit).collect();
        let room =
            if count == 1 { MAX_ELEMENTS } else { MAX_ELEMENTS_OF_SEVERAL / i128::from(count) };
        let mut tests = Vec::new();
        for to_come in (1..=i128::from(count)).rev() {
            for (((_, share), left), least) in
                prospects.shares.iter_mut().zip(&left).zip(&self.least_terms)
            {
                let spare = left.saturating_sub(least.saturating_mul(to_come));
                *share = least.saturating_add(spare.min((spare / to_come).saturating_mul(2)));
            }
            match self.test(&mut prospects, extent, leaning, room, random) {
                Ok(test) => {
                    for ((term, _), left) in prospects.shares.iter().zip(&mut left) {
                        *left = left.saturating_sub(term.eval(&test, 0).unwrap_or(0));
                    }
                    tests.push(test);
                }
                // The totals may have no room for more tests.
                Err(_) if tests.len() as u64 >= self.test_counts.0 => break,
                Err(_) if count > self.test_counts.0 => {
                    return self.input(self.test_counts.0, extent, leaning, random);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Input { tests })
    }

    fn test(
        &self,
        prospects: &mut Prospects<'a>,
        mut extent: Extent,
        mut leaning: Leaning,
        mut room: i128,
        random: &mut Random,
    ) -> Result<Test, Diagnostic> {
        let (mut blame, mut drawn, mut steps, mut is_first) = (None, 0, 0, true);
        for attempt in 1..=MAX_ATTEMPTS {
            match Draw::new(prospects, random, extent, room).test(leaning) {
                Some(mut test) => {
                    let mut repair = Repair::new(prospects.spec, &mut test, random);
                    let is_mended = repair.all(&prospects.clauses, self.needs_check, &mut blame)?;
                    steps += repair.steps;
                    if is_mended && prospects.within_shares(&test) {
                        return Ok(test);
                    }
                    drawn += test.values.iter().map(Vec::len).sum::<usize>();
                }
                None => drawn += MAX_DRAWN / 2000,
            }
            if is_first && (steps > FIRST_STEPS || drawn > MAX_DRAWN) {
                (is_first, drawn, steps) = (false, 0, 0);
            }
            is_first &= attempt < FIRST_ATTEMPTS;
            if drawn + steps as usize > MAX_DRAWN {
                break;
            }
            // A condition that large inputs rarely meet is often met by small ones. The
            // room grows, in case not even the smallest fits.
            if !is_first {
                room = (room * 2).clamp(1, MAX_SMALLEST);
                extent =
                    Extent::Within(1 + random.magnitude(if attempt % 16 == 0 { 1000 } else { 12 }));
                leaning = [Leaning::Simple, Leaning::Mixed, Leaning::Extreme][random.index(3)];
            }
        }
        Err(self.starved(blame))
    }

    fn starved(&self, blame: LastBroken<'a>) -> Diagnostic {
        // If no test got as far as its clauses, blame the first that leaves no scalars to choose.
        let all = &self.prospects.clauses;
        let blame = blame.or_else(|| {
            let is_dead_end = |count: &usize| {
                let mut prospects =
                    Prospects { clauses: all[..*count].to_vec(), ..self.prospects.clone() };
                let random = &mut Random::new(0, 0);
                !Draw::new(&mut prospects, random, Extent::Part(0.0, 0.0), MAX_SMALLEST).sketch()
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
