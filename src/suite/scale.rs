//! Times every variant on generated inputs of growing size, one run at a time.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::growth::{Curve, FEWEST_RUNS, Growth, NOISE, Point, Stop};
use crate::judge::{BuiltVariant, Execution, Judge};
use crate::space::Generator;
use crate::spec::{Condition, Input, Spec};
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::Problem;

const SEED: u64 = 1;
/// The sizes halve this often from the full one, and then fall to the least in `LOW_STEPS` steps.
const HALVINGS: i32 = 4;
const LOW_STEPS: i32 = 7;
const MOST_RUNS: usize = 7;
/// Beyond the fewest, runs on one input go on until they have taken this long: at full size, where
/// variants are ranked, and below it.
const FULL_EFFORT: Duration = Duration::from_millis(1500);
const EFFORT: Duration = Duration::from_millis(100);
/// After this long only `QUICK` variants go on, and after twice as long none.
const BUDGET: Duration = Duration::from_secs(25);
const QUICK: Duration = Duration::from_millis(250);

pub fn spec_of(problem: &Problem) -> Result<&Spec> {
    problem.spec.as_ref().with_context(|| {
        format!(
            "--scale generates its inputs; describe them in {}",
            text::shown(&problem.spec_path)
        )
    })
}

pub fn measure(judge: &Judge) -> Result<Growth> {
    let spec = spec_of(judge.problem)?;
    let variants = judge.variants.iter().enumerate();
    let mut runners: Vec<_> = variants
        .filter(|(_, built)| built.variant.selected && built.program().is_some())
        .map(|(place, built)| CurveRecorder::new(place, built))
        .collect();
    let smalls: Vec<_> = runners.iter().flat_map(|it| &it.built.variant.small).collect();
    let inputs = ladder(spec, &smalls)?;
    let (&full_size, full) = inputs.last_key_value().context("no input was generated")?;
    let allows_more_tests = spec.tests.as_ref().is_some_and(|it| it.high > full.tests.len() as u64);
    let (start, steps) = (Instant::now(), inputs.len());
    for (step, (size, input)) in inputs.into_iter().enumerate() {
        if runners.iter().all(|runner| runner.curve.stop.is_some()) {
            break;
        }
        let subject = judge.prepare().typed(input)?;
        judge.helpers.validate(&subject, &format!("the generated input of size {size}"))?;
        let effort = if size == full_size { FULL_EFFORT } else { EFFORT };
        // The variants take turns, so that a slow spell of the machine falls on all alike.
        for _ in 0..MOST_RUNS {
            for runner in runners.iter_mut().filter(|runner| runner.wants_run(size, effort)) {
                judge.engine.counted("timing growing sizes", step, steps);
                if !subject.admitted[runner.place] {
                    runner.curve.stop = Some(Stop::Small);
                } else if start.elapsed() > BUDGET * if runner.last < QUICK { 2 } else { 1 } {
                    runner.curve.stop = Some(Stop::OutOfTime);
                } else {
                    runner.record(size, judge.fresh().execute(runner.built, &subject)?);
                }
            }
        }
    }
    let curves = runners.into_iter().map(|runner| runner.curve).collect();
    Ok(Growth { full_size, allows_more_tests, curves })
}

/// One input for each size, spaced by factors up to the full constraints.
fn ladder(spec: &Spec, smalls: &[&Condition]) -> Result<BTreeMap<u64, Input>> {
    let generator = Generator::new(spec, None)?;
    let full = generator.generate_scaled(SEED, 1.0)?;
    let full_size = spec.size(&full);
    let mut inputs = BTreeMap::from([(full_size, full)]);
    let knee = 0.5_f64.powi(HALVINGS);
    let step = (full_size as f64 * knee).powf(1.0 / f64::from(LOW_STEPS)).max(2.0);
    let high = (1..=HALVINGS).map(|times| 0.5_f64.powi(times));
    let mut fractions: Vec<_> =
        high.chain((1..=LOW_STEPS).map(|times| knee / step.powi(times))).collect();
    for small in smalls {
        if !small.holds(&inputs[&full_size])? {
            fractions.push(edge_of(small, &generator, 1.0 / (full_size as f64 + 1.0))?);
        }
    }
    for fraction in fractions {
        let input = generator.generate_scaled(SEED, fraction)?;
        inputs.entry(spec.size(&input)).or_insert(input);
    }
    Ok(inputs)
}

/// About the largest fraction of the full size, from `low` up, at which `small` holds. A brute
/// force shows its growth only there.
fn edge_of(small: &Condition, generator: &Generator, mut low: f64) -> Result<f64> {
    let mut high = 1.0;
    while high / low > 1.03 {
        let middle = (low * high).sqrt();
        let holds = small.holds(&generator.generate_scaled(SEED, middle)?)?;
        *if holds { &mut low } else { &mut high } = middle;
    }
    Ok(low)
}

struct CurveRecorder<'a> {
    /// Among the judge's variants.
    place: usize,
    built: &'a BuiltVariant<'a>,
    curve: Curve,
    /// The wall time of its last run, and of all its runs on the last input.
    last: Duration,
    spent: Duration,
}

impl<'a> CurveRecorder<'a> {
    fn new(place: usize, built: &'a BuiltVariant) -> Self {
        let (variant, limit) = (built.variant.name.clone(), built.allowed().time);
        let curve = Curve { variant, limit, points: Vec::new(), stop: None };
        Self { place, built, curve, last: Duration::ZERO, spent: Duration::ZERO }
    }

    fn wants_run(&self, size: u64, effort: Duration) -> bool {
        let point = self.curve.points.last().filter(|point| point.size == size);
        self.curve.stop.is_none()
            && point.is_none_or(|point| point.times.len() < FEWEST_RUNS || self.spent < effort)
    }

    fn record(&mut self, size: u64, run: Execution) {
        let Curve { points, limit, stop, .. } = &mut self.curve;
        // A run that ended just past the limit is a timing like any other.
        let is_near_miss = (*limit..*limit * NOISE).contains(&run.cpu.as_secs_f64());
        if let Some(verdict) = run.failure.filter(|it| *it != Verdict::Tle || !is_near_miss) {
            points.retain(|point| point.size < size);
            *stop = Some(Stop::Failed { verdict, size, reason: run.reason });
            return;
        }
        match points.last_mut().filter(|point| point.size == size) {
            Some(point) => {
                point.times.push(run.cpu);
                point.times.sort();
                self.spent += run.wall;
            }
            None => {
                points.push(Point { size, times: vec![run.cpu] });
                self.spent = run.wall;
            }
        }
        self.last = run.wall;
    }
}
