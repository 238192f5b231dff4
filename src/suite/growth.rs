//! How each variant's time grows with the size of the input, and what can be said from that.

use std::time::Duration;

use serde::Serialize;

use crate::verdict::Verdict;

/// Times closer than this factor, or than `NOISE_FLOOR` seconds, count as equal.
pub(super) const NOISE: f64 = 1.2;
const NOISE_FLOOR: f64 = 0.002;
/// Fewer runs than this say nothing of their spread.
pub(super) const FEWEST_RUNS: usize = 3;
/// A slope is taken between sizes at least this factor apart.
const SLOPE_SPAN: f64 = 1.5;
/// An extrapolated time must miss the limit by this factor to decide anything.
const GUESS_MARGIN: f64 = 2.0;
/// A curve can steepen, so none is trusted to stay within the limit beyond this factor in size.
const GUESS_REACH: f64 = 16.0;

pub struct Growth {
    /// The size of the largest input that was generated.
    pub full_size: u64,
    /// Whether the spec allows more tests in an input than the generated ones hold.
    pub allows_more_tests: bool,
    pub curves: Vec<Curve>,
}

pub struct Curve {
    pub variant: String,
    /// In seconds.
    pub limit: f64,
    /// By growing size.
    pub points: Vec<Point>,
    pub stop: Option<Stop>,
}

/// Repeated runs on one input.
pub struct Point {
    pub size: u64,
    /// CPU times in rising order; never empty.
    pub times: Vec<Duration>,
}

/// Why a variant got no larger input.
#[derive(Debug, Clone, PartialEq)]
pub enum Stop {
    Small,
    OutOfTime,
    Failed { verdict: Verdict, size: u64, reason: String },
}

/// How a variant does at full size.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Prospect {
    Within,
    /// Its distance from the time limit is within the noise.
    Close,
    Over,
    /// It crashed, or passed the memory or output limit.
    Fails,
    Unknown,
}

pub struct FullSizeEstimate {
    pub prospect: Prospect,
    /// The time at full size in seconds, where it was extrapolated.
    pub estimate: Option<f64>,
}

impl Point {
    pub fn least(&self) -> f64 {
        self.times[0].as_secs_f64()
    }

    pub fn median(&self) -> f64 {
        let count = self.times.len();
        (self.times[(count - 1) / 2] + self.times[count / 2]).as_secs_f64() / 2.0
    }

    pub fn most(&self) -> f64 {
        self.times[self.times.len() - 1].as_secs_f64()
    }

    fn is_clearly_faster_than(&self, other: &Self) -> bool {
        self.times.len().min(other.times.len()) >= FEWEST_RUNS
            && self.most() < other.least()
            && self.median() * NOISE + NOISE_FLOOR < other.median()
    }
}

impl Curve {
    /// What starting the process costs, as far as the smallest input shows it.
    fn start_up(&self) -> f64 {
        self.points.first().map_or(0.0, Point::median)
    }

    /// The `k` of `size^k` towards the last size, if the work stands out from the noise.
    pub fn exponent(&self) -> Option<f64> {
        let (first, last) = self.points.first().zip(self.points.last())?;
        let before = self.points.iter().rfind(|it| {
            it.size as f64 * SLOPE_SPAN <= last.size as f64 && it.is_clearly_faster_than(last)
        })?;
        let work = |point: &Point| point.median() - self.start_up();
        let ratio = last.size as f64 / before.size as f64;
        first.is_clearly_faster_than(before).then(|| (work(last) / work(before)).ln() / ratio.ln())
    }

    /// Its runs at `size`, if it got that far and no further.
    fn ends_at(&self, size: u64) -> Option<&Point> {
        self.points.last().filter(|point| point.size == size)
    }
}

impl Growth {
    pub fn at_full_size(&self, curve: &Curve) -> FullSizeEstimate {
        let prospect = match (&curve.stop, curve.ends_at(self.full_size)) {
            (_, Some(full)) if full.most() * NOISE < curve.limit => Prospect::Within,
            (_, Some(_)) => Prospect::Close,
            (Some(Stop::Failed { verdict: Verdict::Tle, .. }), _) => Prospect::Over,
            (Some(Stop::Failed { .. }), _) => Prospect::Fails,
            _ => return self.extrapolate(curve),
        };
        FullSizeEstimate { prospect, estimate: None }
    }

    fn extrapolate(&self, curve: &Curve) -> FullSizeEstimate {
        let Some((last, exponent)) = curve.points.last().zip(curve.exponent()) else {
            return FullSizeEstimate { prospect: Prospect::Unknown, estimate: None };
        };
        let reach = self.full_size as f64 / last.size as f64;
        let work = (last.median() - curve.start_up()) * reach.powf(exponent);
        let estimate = (curve.start_up() + work).min(1e18);
        let prospect = match estimate / curve.limit {
            share if share > GUESS_MARGIN => Prospect::Over,
            share if share < 1.0 / GUESS_MARGIN && reach <= GUESS_REACH => Prospect::Within,
            _ => Prospect::Unknown,
        };
        FullSizeEstimate { prospect, estimate: Some(estimate) }
    }

    /// The variants timed at full size, fastest first. A new tier starts only where all before it
    /// are clearly faster than all from it on.
    pub fn tiers(&self) -> Vec<Vec<&str>> {
        let mut timed: Vec<_> = (self.curves.iter())
            .filter_map(|curve| Some((&*curve.variant, curve.ends_at(self.full_size)?)))
            .filter(|(_, point)| point.times.len() >= FEWEST_RUNS)
            .collect();
        timed.sort_by(|(_, a), (_, b)| a.median().total_cmp(&b.median()));
        let mut tiers: Vec<Vec<&str>> = Vec::new();
        for (place, (variant, _)) in timed.iter().enumerate() {
            let (before, after) = timed.split_at(place);
            let leads = |fast: &Point| after.iter().all(|it| fast.is_clearly_faster_than(it.1));
            match tiers.last_mut() {
                Some(tier) if !before.iter().all(|it| leads(it.1)) => tier.push(variant),
                _ => tiers.push(vec![variant]),
            }
        }
        tiers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(variant: &str, points: &[(u64, [u64; 3])]) -> Curve {
        let point = |(size, times): &(u64, [u64; 3])| Point {
            size: *size,
            times: times.map(Duration::from_millis).into(),
        };
        let points = points.iter().map(point).collect();
        Curve { variant: variant.to_owned(), limit: 2.0, points, stop: None }
    }

    fn growth(full_size: u64, curves: Vec<Curve>) -> Growth {
        Growth { full_size, allows_more_tests: false, curves }
    }

    #[test]
    fn no_difference_within_the_noise_is_called() {
        let tiers = |times: &[[u64; 3]]| {
            let curves = times.iter().zip(["a", "b", "c"]);
            let all = growth(9, curves.map(|(times, name)| curve(name, &[(9, *times)])).collect());
            all.tiers().iter().map(|tier| tier.concat()).collect::<Vec<_>>().join("<")
        };
        assert_eq!(tiers(&[[200, 201, 202], [100, 101, 102]]), "b<a");
        assert_eq!(tiers(&[[100, 101, 210], [200, 201, 202]]), "ab", "the ranges overlap");
        assert_eq!(tiers(&[[100, 100, 100], [110, 110, 110]]), "ab", "a tenth apart");
        assert_eq!(tiers(&[[1, 1, 1], [3, 3, 3]]), "ab", "two milliseconds apart");
        assert_eq!(tiers(&[[10, 10, 300], [99, 99, 99], [250, 250, 250]]), "abc");
    }

    #[test]
    fn extrapolation_leaves_out_the_start_up_and_decides_only_clear_cases() {
        let square = [(1, [50; 3]), (100, [90; 3]), (200, [210; 3])];
        let at_full_size =
            |full_size| growth(full_size, Vec::new()).at_full_size(&curve("a", &square));
        assert!((curve("a", &square).exponent().unwrap() - 2.0).abs() < 1e-9);
        assert!((at_full_size(2000).estimate.unwrap() - 16.05).abs() < 1e-6);
        let prospects = [200, 400, 700, 2000].map(|size| at_full_size(size).prospect);
        assert_eq!(
            prospects,
            [Prospect::Within, Prospect::Within, Prospect::Unknown, Prospect::Over]
        );
        assert_eq!(at_full_size(200).estimate, None);
    }

    #[test]
    fn a_flat_curve_predicts_nothing_and_a_near_miss_is_close() {
        let flat = curve("a", &[(1, [5, 5, 6]), (2, [5, 6, 6]), (4, [6, 7, 7])]);
        assert_eq!(growth(8, Vec::new()).at_full_size(&flat).prospect, Prospect::Unknown);
        let near = curve("a", &[(8, [1800, 1900, 1950])]);
        assert_eq!(growth(8, Vec::new()).at_full_size(&near).prospect, Prospect::Close);
    }
}
