//! The streams of a hunt, and their parts of its budget.

use super::climb::Climb;
use super::guided::Guided;
use super::means::HuntMeans;
use super::plain::{AllSmall, ByRank};
use super::stage::Stage;
use super::turn::{HuntStream, Made};
use super::undefined::Undefined;
use crate::space::mutate::Band;

/// A stream, and its part of the budget.
pub struct Share<'m> {
    pub stage: Stage,
    /// Of the time, against the other streams.
    pub weight: u32,
    /// What its inputs cost.
    pub band: Band,
    pub stream: Box<dyn HuntStream + 'm>,
}

impl<'m> HuntMeans<'m> {
    /// With `--count`, a stream gets this many thousandths of it.
    fn count(&self, thousandths: u64) -> u64 {
        let share = |count: u64| (u128::from(count) * u128::from(thousandths) / 1000) as u64;
        self.goal.count.map_or(u64::MAX, share)
    }

    /// In the order in which they start.
    pub fn shares(&'m self) -> Vec<Share<'m>> {
        let mut shares = Vec::new();
        let mut add = |stage, weight, band, stream: Box<dyn HuntStream + 'm>| {
            shares.push(Share { stage, weight, band, stream });
        };
        let stored = |rank| Ok(self.stored(rank)?.map(Made::Text));
        add(Stage::Stored, 60, Band::Tiny, Box::new(ByRank::new(self.cases.len() as u64, stored)));
        if let Some(enumeration) = &self.enumeration {
            add(
                Stage::Small,
                8,
                Band::Tiny,
                Box::new(AllSmall::new(self, enumeration, self.count(150))),
            );
        }
        if let Some(generated) = self.generated {
            add(
                Stage::Random,
                20,
                Band::Tiny,
                Box::new(ByRank::of_generator(self.count(100), generated)),
            );
        }
        // Each band's weight and thousandths, as random inputs and as special ones.
        let bands = [
            (Band::Narrow, [(0, 0), (16, 80)]),
            (Band::Tiny, [(8, 120), (12, 150)]),
            (Band::Small, [(4, 40), (8, 80)]),
            (Band::Medium, [(0, 0), (7, 15)]),
            (Band::Large, [(7, 2), (14, 4)]),
        ];
        for (band, [random, special]) in bands.into_iter().filter(|_| self.mutator.is_some()) {
            let (is_costly, seed) =
                (band == Band::Large, self.seed_for(Stage::Special, band as u64));
            let drawn = ByRank::new(self.count(random.1), move |rank| Ok(self.drawn(band, rank)));
            let composed = move |rank| Ok(self.composed(band, seed, rank));
            let mut both = [
                (Stage::Random, random.0, drawn),
                (Stage::Special, special.0, ByRank::new(self.count(special.1), composed)),
            ];
            // Where there is time for few inputs, the extreme ones are worth more.
            both.rotate_left(usize::from(is_costly));
            for (stage, weight, stream) in both.into_iter().filter(|it| it.1 > 0) {
                add(stage, weight, band, Box::new(stream));
            }
        }
        if self.mutator.is_some() || self.can_change_text() {
            let count = self.count(if self.mutator.is_some() { 340 } else { 880 });
            add(Stage::Guided, 26, Band::Tiny, Box::new(Guided::new(self, count)));
        }
        if let Some(mutator) = &self.mutator {
            let attack = |rank| Ok(mutator.attack(self.goal.seed, rank).map(Made::Typed));
            let count = mutator.attack_count().min(self.count(10));
            add(Stage::Slow, 10, Band::Large, Box::new(ByRank::new(count, attack)));
            add(Stage::Slow, 12, Band::Large, Box::new(Climb::new(self, mutator, self.count(4))));
        }
        add(Stage::Undefined, 8, Band::Tiny, Box::new(Undefined::new(self, self.count(5))));
        shares
    }
}
