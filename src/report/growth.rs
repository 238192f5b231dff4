//! What the terminal and the page have in common when they show growth: axes, table and notes.

use std::time::Duration;

use super::words::{self, number, some_of};
use crate::suite::{Curve, Growth, Prospect, Stop};
use crate::verdict::Verdict;

pub const COLUMNS: [&str; 4] = ["size", "median", "spread", "growth"];

/// A logarithmic axis.
pub struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    /// From 0 at the low end to 1 at the high one.
    pub fn place(&self, value: f64) -> f64 {
        ((value.max(self.low) / self.low).ln() / (self.high / self.low).ln()).min(1.0)
    }

    /// The powers of ten on it.
    fn decades(&self) -> impl DoubleEndedIterator<Item = (i32, f64)> {
        let powers = (-4..20).map(|power| (power, 10_f64.powi(power)));
        powers.filter(|(_, value)| (self.low * 0.999..=self.high * 1.001).contains(value))
    }
}

pub struct Plot {
    pub sizes: Axis,
    pub times: Axis,
    /// The time limit that most variants have.
    pub limit: f64,
}

impl Plot {
    /// `None` if there is only one size, and so no curve.
    pub fn of(growth: &Growth) -> Option<Self> {
        let points = growth.curves.iter().flat_map(|curve| &curve.points);
        let least_size = points.clone().map(|point| point.size.max(1)).min()?;
        let least_time = points.map(|point| point.least()).fold(f64::MAX, f64::min).max(1e-4);
        let mut limits: Vec<_> = growth.curves.iter().map(|curve| curve.limit).collect();
        limits.sort_by(f64::total_cmp);
        let limit = limits[(limits.len() - 1) / 2];
        (least_size < growth.full_size).then(|| Self {
            sizes: Axis { low: least_size as f64, high: growth.full_size as f64 },
            times: Axis { low: least_time.min(limit / 10.0), high: 2.0 * limits[limits.len() - 1] },
            limit,
        })
    }

    /// Places on the size axis with their labels, from the full size down.
    pub fn size_ticks(&self) -> Vec<(f64, String)> {
        let label = |size: f64| match size {
            ..1e8 => number(size as u64),
            _ => format!("{size:.1e}").replace(".0e", "e"),
        };
        let mut ticks: Vec<(f64, String)> = Vec::new();
        let decades = self.sizes.decades().rev().map(|(_, size)| size);
        for size in [self.sizes.high].into_iter().chain(decades).chain([self.sizes.low]) {
            let place = self.sizes.place(size);
            if ticks.last().is_none_or(|(last, _)| last - place > 0.16) {
                ticks.push((place, label(size)));
            }
        }
        ticks
    }

    pub fn time_ticks(&self) -> Vec<(f64, String)> {
        let label = |(power, time): (i32, f64)| match power {
            ..-3 => "0.1 ms".to_owned(),
            -3..0 => format!("{:.0} ms", time * 1e3),
            _ => format!("{time:.0} s"),
        };
        self.times.decades().map(|tick| (self.times.place(tick.1), label(tick))).collect()
    }

    /// Where a curve runs: through its medians, and off the top where it ran out of time.
    pub fn course(&self, curve: &Curve) -> Vec<(f64, f64)> {
        let medians = curve.points.iter().map(|it| (it.size, self.times.place(it.median())));
        let end = match curve.stop {
            Some(Stop::Failed { verdict: Verdict::Tle, size, .. }) => Some((size, 1.0)),
            _ => None,
        };
        medians.chain(end).map(|(size, y)| (self.sizes.place(size as f64), y)).collect()
    }
}

/// The letter of the curve at `index`.
pub fn letter(index: usize) -> char {
    ('a'..='z').chain('A'..='Z').nth(index).unwrap_or('#')
}

pub fn seconds(time: f64) -> String {
    match time {
        ..600.0 => words::time(Duration::from_secs_f64(time)),
        ..7200.0 => format!("{:.0} minutes", time / 60.0),
        ..172_800.0 => format!("{:.0} hours", time / 3600.0),
        _ => "days or more".to_owned(),
    }
}

/// How a variant does at full size, in a few words.
pub fn prospect(growth: &Growth, curve: &Curve) -> &'static str {
    let at_full_size = growth.at_full_size(curve);
    match (at_full_size.prospect, at_full_size.estimate) {
        (Prospect::Within, None) => "within the limit",
        (Prospect::Within, Some(_)) => "within, extrapolated",
        (Prospect::Over, None) => "over the limit",
        (Prospect::Over, Some(_)) => "over, extrapolated",
        (Prospect::Close, _) => "too close to call",
        (Prospect::Fails, _) => "fails",
        (Prospect::Unknown, _) => "unknown",
    }
}

/// The `COLUMNS` for the largest input that a variant finished.
pub fn figures(curve: &Curve) -> [String; 4] {
    let Some(last) = curve.points.last() else { return Default::default() };
    let spread = 100.0 * (last.most() - last.least()) / last.median().max(1e-6);
    [
        if last.size < 100_000_000 { number(last.size) } else { format!("{:.1e}", last.size) },
        seconds(last.median()),
        if last.times.len() > 1 { format!("{spread:.0}%") } else { "-".to_owned() },
        curve.exponent().map_or("-".to_owned(), |exponent| format!("n^{exponent:.1}")),
    ]
}

/// Why each curve that ends early does so.
pub fn stops(growth: &Growth) -> Vec<String> {
    let stop = |curve: &Curve| {
        let why = match curve.stop.as_ref()? {
            Stop::Small => "larger inputs are outside its `small`".to_owned(),
            Stop::OutOfTime => "the time for measuring ran out".to_owned(),
            Stop::Failed { verdict, size, reason } => {
                format!("{verdict} at size {} ({reason})", number(*size))
            }
        };
        let estimate = growth.at_full_size(curve).estimate;
        let estimate = estimate.map(|it| format!("; extrapolated to full size, {}", seconds(it)));
        Some(format!("{}: {why}{}.", curve.variant, estimate.unwrap_or_default()))
    };
    growth.curves.iter().filter_map(stop).collect()
}

/// Who is faster at full size, if at least two got there: a sentence, and the tiers that it leads to.
pub fn ranking(growth: &Growth) -> Option<(&'static str, Vec<String>)> {
    let tiers = growth.tiers();
    match &tiers[..] {
        [] => None,
        [only] if only.len() == 1 => None,
        [_] => Some(("At full size, no difference stands out from the noise.", Vec::new())),
        _ => Some((
            "At full size, fastest first; noise blurs the order within a place:",
            tiers.iter().map(|tier| some_of(tier, 20)).collect(),
        )),
    }
}

pub fn caveat(growth: &Growth) -> String {
    let size = match growth.full_size {
        0 => "The spec has no array or wide range to grow".to_owned(),
        size => format!("Full size is {}", number(size)),
    };
    format!(
        "{size}. The inputs are random{}, so a worst case can be slower. Outputs were not checked.",
        if growth.allows_more_tests { " and hold the fewest tests allowed" } else { "" }
    )
}
