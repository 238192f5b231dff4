//! The inputs that are worth changing further: those that did something new, or the most work.

use std::cmp::Reverse;

use super::trace::{Compared, Trace};
use super::tracer::Traced;
use crate::judge::PreparedInput;

/// A program's features are numbered: edges by how often they were taken, comparisons by their
/// outcome, and whole paths by their hash, which tells combinations of branches apart.
const EDGES: usize = 1 << 12;
const COUNT_CLASSES: usize = 8;
const SITES: usize = 1 << 11;
const PATHS: usize = 1 << 11;
const FIRST_ORDER: usize = EDGES * COUNT_CLASSES;
const FIRST_PATH: usize = FIRST_ORDER + SITES * 3;
const FEATURES: usize = FIRST_PATH + PATHS;
/// A path is a weaker reason to keep an input than an edge is.
const PATH_WEIGHT: f64 = 0.1;
/// There can be thousands of paths, so together they weigh at most this much against the rest.
const PATH_SHARE: f64 = 0.4;
const LATEST_SITES: usize = 20;
/// The heaviest inputs that are kept for each program.
const CHAMPIONS: usize = 6;

pub struct Specimen {
    pub input: PreparedInput,
    pub operands: Vec<[i64; 2]>,
    /// Those of the comparisons that kept it from new code, if it reached some itself.
    pub frontier: Vec<[i64; 2]>,
}

impl Specimen {
    fn of(traced: &Traced) -> Self {
        let compared = traced.traces.iter().flatten().flat_map(|trace| &trace.comparisons);
        let mut operands: Vec<_> = compared.flat_map(|it| [it.nearest, it.last]).collect();
        operands.sort_unstable();
        operands.dedup();
        Self { input: traced.input.clone(), operands, frontier: Vec::new() }
    }
}

/// Why a specimen was kept.
#[derive(Default)]
struct Merit {
    /// The features that it was the first to show.
    features: Vec<usize>,
    /// The sites whose operands it brought nearer to each other than any before it.
    sites: Vec<usize>,
    /// How many edges it took.
    depth: usize,
    /// Whether none before it took as many: it may pass checks at once that others pass singly.
    is_deepest: bool,
}

impl Merit {
    fn is_only_a_path(&self) -> bool {
        !self.is_deepest
            && self.sites.is_empty()
            && self.features.iter().all(|it| it % FEATURES >= FIRST_PATH)
    }
}

#[derive(Default)]
pub struct Corpus {
    pub specimens: Vec<Specimen>,
    merits: Vec<Merit>,
    /// For each feature of each program, the runs that showed it.
    hits: Vec<u32>,
    /// For each site of each program: the binary digits of the least gap, and who got there.
    nearest: Vec<(u32, usize)>,
    /// Running sums of the specimens' weights.
    sums: Vec<f64>,
    deepest: usize,
}

impl Corpus {
    /// Keeps an input that nothing is known about.
    pub fn add(&mut self, input: PreparedInput) {
        self.specimens.push(Specimen { input, operands: Vec::new(), frontier: Vec::new() });
        self.merits.push(Merit::default());
        self.sums.push(self.sums.last().unwrap_or(&0.0) + 1.0);
    }

    /// Keeps those of a round's inputs that did something new, and tells whether any did.
    pub fn absorb(&mut self, round: &[Traced]) -> bool {
        let before = self.specimens.len();
        for traced in round {
            self.hits.resize(traced.traces.len() * FEATURES, 0);
            self.nearest.resize(traced.traces.len() * SITES, (u32::MAX, 0));
            let mut merit = Merit::default();
            // The children of an input that is cut would be as slow.
            if !traced.is_cut() {
                for (program, trace) in traced.traces.iter().enumerate() {
                    trace.iter().for_each(|trace| self.note(program, trace, &mut merit));
                }
                merit.depth = traced.traces.iter().flatten().map(|it| it.edges.len()).sum();
                merit.is_deepest = merit.depth > self.deepest;
                self.deepest = self.deepest.max(merit.depth);
            }
            if !merit.features.is_empty() || !merit.is_only_a_path() {
                let frontier =
                    if merit.is_only_a_path() { Vec::new() } else { self.frontier(traced) };
                self.specimens.push(Specimen { frontier, ..Specimen::of(traced) });
                self.merits.push(merit);
            }
        }
        // An input that has passed more checks is nearer to what lies behind them all.
        let depth = |merit: &Merit| ((merit.depth + 1) as f64 / (self.deepest + 1) as f64).powi(3);
        let weight = |(index, merit): (usize, &Merit)| self.weight(index) * (0.05 + depth(merit));
        let weights: Vec<_> = self.merits.iter().enumerate().map(weight).collect();
        let total = |of_paths: bool| -> f64 {
            let pairs = weights.iter().zip(&self.merits);
            pairs.filter(|(_, it)| it.is_only_a_path() == of_paths).map(|(it, _)| it).sum()
        };
        let path_scale = (PATH_SHARE * total(false) / total(true)).min(1.0);
        let sums = weights.iter().zip(&self.merits).scan(0.0, |sum, (weight, merit)| {
            *sum += weight * if merit.is_only_a_path() { path_scale } else { 1.0 };
            Some(*sum)
        });
        self.sums = sums.collect();
        self.specimens.len() > before
    }

    fn note(&mut self, program: usize, trace: &Trace, merit: &mut Merit) {
        let mut hit = |feature: usize| {
            let hits = &mut self.hits[program * FEATURES + feature];
            merit.features.extend((*hits == 0).then_some(program * FEATURES + feature));
            *hits = hits.saturating_add(1);
        };
        let mix = |id: usize| (id as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        let mut path = 0_u64;
        for &[id, count] in &trace.edges {
            let class = if count < 4 { count } else { count.ilog2().div_ceil(2) + 3 } as usize;
            hit(id as usize % EDGES * COUNT_CLASSES + class.min(COUNT_CLASSES - 1));
            path ^= mix(id as usize);
        }
        for compared in &trace.comparisons {
            let site = compared.site as usize % SITES;
            let orders = (0..3).filter(|order| compared.orders >> order & 1 == 1);
            orders.for_each(|order| hit(FIRST_ORDER + site * 3 + order));
            let gap = compared.nearest[0].abs_diff(compared.nearest[1]).checked_ilog2();
            let best = &mut self.nearest[program * SITES + site];
            if compared.orders & Compared::EQUAL != 0 {
                path ^= mix(EDGES + site);
                *best = (0, usize::MAX);
            } else if let Some(digits) = gap.map(|it| it + 1).filter(|digits| *digits < best.0) {
                *best = (digits, self.specimens.len());
                merit.sites.push(program * SITES + site);
            }
        }
        hit(FIRST_PATH + (path >> 32) as usize % PATHS);
    }

    /// The operands at the sites that were reached last, and at those that have never tied.
    fn frontier(&self, traced: &Traced) -> Vec<[i64; 2]> {
        let mut pairs: Vec<(usize, [i64; 2])> = Vec::new();
        for (program, trace) in traced.traces.iter().enumerate() {
            let latest_first = trace.iter().flat_map(|it| it.comparisons.iter().rev());
            for (age, compared) in latest_first.enumerate() {
                let has_tied =
                    self.nearest[program * SITES + compared.site as usize % SITES].0 == 0;
                for pair in [compared.last, compared.nearest] {
                    if (age < LATEST_SITES || !has_tied) && pairs.iter().all(|it| it.1 != pair) {
                        pairs.push((age, pair));
                    }
                }
            }
        }
        // Only the first pairs are tried, and each program must have its part of those.
        pairs.sort_by_key(|it| it.0);
        pairs.into_iter().map(|it| it.1).collect()
    }

    /// Rare features weigh most. Their children show them too, so attention moves on by itself.
    fn weight(&self, index: usize) -> f64 {
        let Merit { features, sites, depth, is_deepest } = &self.merits[index];
        let rarity = |feature: &usize| {
            let scale = if feature % FEATURES >= FIRST_PATH { PATH_WEIGHT } else { 1.0 };
            scale / f64::from(self.hits[*feature]).sqrt()
        };
        let leads = (*is_deepest && *depth == self.deepest)
            || sites.iter().any(|site| self.nearest[*site].1 == index);
        features.iter().map(rarity).fold(if leads { 0.05 } else { 1e-4 }, f64::max)
    }

    /// A specimen by its weight, for a number of 64 random bits.
    pub fn choose(&self, bits: u64) -> Option<&Specimen> {
        let point = self.sums.last()? * (bits as f64 / u64::MAX as f64);
        self.specimens.get(self.sums.partition_point(|sum| *sum < point))
    }

    pub fn edges_seen(&self) -> u64 {
        let edges =
            self.hits.chunks(FEATURES).flat_map(|it| it[..FIRST_ORDER].chunks(COUNT_CLASSES));
        edges.filter(|classes| classes.iter().any(|hits| *hits > 0)).count() as u64
    }
}

struct Champion {
    work: u64,
    is_cut: bool,
    specimen: Specimen,
}

/// For each program, the inputs on which it did the most work.
#[derive(Default)]
pub struct Heaviest(Vec<Vec<Champion>>);

impl Heaviest {
    /// Tells whether some program's record has risen by a good part.
    pub fn absorb(&mut self, round: &[Traced]) -> bool {
        self.0.resize_with(round.first().map_or(self.0.len(), |it| it.traces.len()), Vec::new);
        let mut has_risen = false;
        for (program, champions) in self.0.iter_mut().enumerate() {
            let record = champions.first().map_or(0, |it| it.work);
            for traced in round {
                let Some(Trace { work, is_cut, .. }) = traced.traces[program] else { continue };
                // An equal takes the other's place, so that a plateau can be crossed.
                champions.retain(|it| it.work != work);
                if champions.get(CHAMPIONS - 1).is_none_or(|last| last.work < work) {
                    champions.push(Champion { work, is_cut, specimen: Specimen::of(traced) });
                    champions.sort_by_key(|it| Reverse(it.work));
                    champions.truncate(CHAMPIONS);
                }
            }
            has_risen |= champions.first().is_some_and(|it| it.work > record + record / 8);
        }
        has_risen
    }

    /// Whether every program's record is the most work that can be measured.
    pub fn is_saturated(&self) -> bool {
        !self.0.is_empty() && self.0.iter().all(|it| it.first().is_some_and(|it| it.is_cut))
    }

    /// A champion, most often a first one, for a number of 64 random bits.
    pub fn choose(&self, bits: u64) -> Option<&Specimen> {
        let champions = self.0.get((bits >> 32) as usize % self.0.len().max(1))?;
        let place = (bits.trailing_ones() as usize).min(champions.len().checked_sub(1)?);
        Some(&champions[place].specimen)
    }
}
