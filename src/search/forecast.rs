//! How much of a search is left, and whether it can be finished.

use std::time::{Duration, Instant};

use crate::space::Enumeration;

/// Counting ahead must not delay the start.
const COUNTING_TIME: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Forecast {
    /// Sizes, each with this shard's candidates up to and including it.
    totals: Vec<(u64, f64)>,
    /// This shard's candidates in all; `None` where the search has no set end.
    total: Option<f64>,
}

impl Forecast {
    /// For one of `shards` shares of `count` inputs.
    pub fn of_count(count: u64, shards: u64) -> Self {
        Self { totals: Vec::new(), total: Some(count as f64 / shards as f64) }
    }

    pub fn of_sizes(enumeration: &Enumeration, max_size: u64, shards: u64) -> Self {
        let share = shards as f64;
        let (start, mut totals, mut total) = (Instant::now(), Vec::new(), 0.0);
        let mut next = enumeration.next_size(0);
        while let Some(size) = next.filter(|size| *size <= max_size && total < 1e30) {
            let count = enumeration.level(size).ok().and_then(|level| level.count());
            let count = count.map_or(f64::INFINITY, |count| count as f64 / share);
            total += count;
            totals.push((size, total));
            next = size.checked_add(1).and_then(|size| enumeration.next_size(size));
            if start.elapsed() > COUNTING_TIME {
                // Sizes seldom have fewer inputs than smaller ones, if they have any.
                let goes_on = enumeration.next_size(max_size).is_some();
                total += if goes_on { count * (max_size - size) as f64 } else { 0.0 };
                break;
            }
        }
        Self { totals, total: Some(total) }
    }

    pub fn seconds_left(&self, done: u64, per_second: f64) -> Option<f64> {
        self.total.map(|total| (total - done as f64).max(0.0) / per_second)
    }

    /// Says that `--max-size` is out of reach, and what is within `allowed` seconds.
    pub fn refusal(&self, per_second: f64, allowed: f64) -> String {
        let largest_within = |seconds: f64| {
            self.totals
                .iter()
                .rev()
                .find(|(_, total)| *total <= per_second * seconds)
                .map(|(size, _)| *size)
        };
        let amount = match self.total {
            Some(total) if total < 1e30 => format!("about {total:.1e} inputs"),
            _ => "more than 1e30 inputs".to_owned(),
        };
        let reach = match (largest_within(allowed), largest_within(60.0).filter(|_| allowed > 60.0))
        {
            (Some(most), Some(quick)) => format!(
                "the largest --max-size that would finish is {quick} in a minute, or {most} in {}",
                span(allowed)
            ),
            (Some(most), None) => {
                format!("the largest --max-size that would finish in {} is {most}", span(allowed))
            }
            (None, _) => format!("not even the smallest size would finish in {}", span(allowed)),
        };
        format!("the scope is too large to finish ({amount}); {reach}")
    }
}

fn span(seconds: f64) -> String {
    if seconds >= 600.0 { format!("{:.0} minutes", seconds / 60.0) } else { format!("{seconds} s") }
}
