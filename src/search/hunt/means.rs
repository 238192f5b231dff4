//! What a hunt has to make inputs with.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use anyhow::Result;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::HuntGoal;
use super::stage::Stage;
use super::turn::Made;
use crate::judge::{Judge, PreparedInput};
use crate::search::feedback::Instrumented;
use crate::search::inputs::Generated;
use crate::search::result::SearchReport;
use crate::space::mutate::{Band, Constants, Mutator};
use crate::space::{Enumeration, Generator};
use crate::spec::Condition;
use crate::workspace::Case;

/// The stored cases that are changed further: the smallest, up to this many and this large.
const MAX_SEEDS: usize = 64;
const MAX_SEED_BYTES: u64 = 8 << 10;

pub struct HuntMeans<'m> {
    pub judge: &'m Judge<'m>,
    pub filter: Option<&'m Condition>,
    pub goal: HuntGoal,
    pub constants: &'m Constants,
    pub instrumented: &'m Instrumented,
    pub mutator: Option<Mutator<'m>>,
    generator: Option<Generator<'m>>,
    pub generated: Option<&'m Generated<'m>>,
    pub enumeration: Option<Enumeration<'m>>,
    /// Smallest first.
    pub cases: Vec<&'m Case>,
    /// Stored inputs to change, without their answers.
    pub seeds: Vec<PreparedInput>,
    /// The inputs that reached new code, in the order in which they did.
    pub novel: Mutex<Vec<PreparedInput>>,
    /// Why random inputs cannot be drawn.
    pub draw_error: OnceLock<String>,
    /// One more than the size up to which every input was checked.
    pub small_size: AtomicU64,
    /// Set once every valid input has been run.
    pub is_exhausted: OnceLock<()>,
}

impl<'m> HuntMeans<'m> {
    pub fn new(
        judge: &'m Judge<'m>,
        filter: Option<&'m Condition>,
        constants: &'m Constants,
        instrumented: &'m Instrumented,
        generated: Option<&'m Generated<'m>>,
        goal: HuntGoal,
    ) -> Result<Self> {
        let spec = judge.problem.spec.as_ref();
        let mut cases: Vec<_> = judge.problem.cases.iter().collect();
        cases.sort_by_cached_key(|case| length(case));
        let mut means = Self {
            judge,
            filter,
            goal,
            constants,
            instrumented,
            mutator: spec.map(|spec| Mutator::new(spec, filter, constants)),
            generator: spec.map(|spec| Generator::new(spec, filter)).transpose()?,
            generated,
            enumeration: spec.and_then(|spec| Enumeration::new(spec, None, filter).ok()),
            cases,
            seeds: Vec::new(),
            novel: Mutex::default(),
            draw_error: OnceLock::new(),
            small_size: 0.into(),
            is_exhausted: OnceLock::new(),
        };
        for (rank, case) in means.cases.iter().enumerate().take(MAX_SEEDS) {
            if length(case) <= MAX_SEED_BYTES || (rank == 0 && spec.is_none()) {
                let (input, rules) = (means.stored(rank as u64)?, &judge.problem.rules);
                means.seeds.extend(input.map(|it| PreparedInput {
                    answer: None,
                    rules: rules.clone(),
                    ..it
                }));
            }
        }
        Ok(means)
    }

    /// The stored case of this rank, if it meets `--where`.
    pub fn stored(&self, rank: u64) -> Result<Option<PreparedInput>> {
        let Some(case) = self.cases.get(rank as usize) else { return Ok(None) };
        let input = self.judge.prepare().case(case)?;
        let parsed = self.filter.zip(input.parsed.as_ref());
        Ok(parsed.map_or(Ok(true), |(filter, it)| filter.holds(it))?.then_some(input))
    }

    /// Whether the stored cases can be changed word by word, with a validator to tell what is valid.
    pub fn can_change_text(&self) -> bool {
        !self.judge.helpers.validators.is_empty() && !self.seeds.is_empty()
    }

    pub fn can_make_inputs(&self) -> bool {
        self.mutator.is_some() || self.generated.is_some() || self.can_change_text()
    }

    /// A seed for one stream alone.
    pub fn seed_for(&self, stage: Stage, number: u64) -> u64 {
        random_bits(self.goal.seed, (stage as u64) << 8 | number)[0]
    }

    pub fn composed(&self, band: Band, seed: u64, rank: u64) -> Option<Made> {
        self.mutator.as_ref()?.compose(band, seed, rank).map(Made::Typed)
    }

    pub fn drawn(&self, band: Band, rank: u64) -> Option<Made> {
        let generator = self.generator.as_ref().filter(|_| self.draw_error.get().is_none())?;
        let drawn = generator.generate(self.goal.seed, band.generator_index(rank));
        drawn.map_err(|error| self.draw_error.set(error.to_string())).ok().map(Made::Typed)
    }

    /// A valid input that is quick to run.
    pub fn simplest(&self) -> Result<Option<PreparedInput>> {
        let least = self.generator.as_ref().and_then(|it| it.generate_scaled(0, 0.0).ok());
        let least = least.map(|input| self.judge.prepare().typed(input)).transpose()?;
        // Only a stored input is sure to please a validator.
        let stored = self.seeds.first().cloned();
        Ok(if self.can_change_text() { stored } else { least.or(stored) })
    }

    pub fn state_scope(&self, report: &mut SearchReport) {
        let scope = &mut report.scope;
        scope.max_size = self.small_size.load(Relaxed).checked_sub(1);
        scope.has_finished_a_size = scope.max_size.is_some();
        scope.whole_space = self.is_exhausted.get().is_some();
        let cuts = self.enumeration.as_ref().zip(scope.max_size);
        scope.cuts = cuts.map_or(Vec::new(), |(enumeration, size)| enumeration.cuts_up_to(size));
        for stage in &mut report.stages {
            let note = match stage.name {
                Stage::Random if self.draw_error.get().is_some() => {
                    "chance does not meet the conditions"
                }
                Stage::Random if self.generated.is_some() => continue,
                Stage::Guided if !self.can_change_text() && self.mutator.is_none() => {
                    "needs input.spec, or a validator and a stored case"
                }
                Stage::Small | Stage::Random | Stage::Special | Stage::Slow
                    if self.mutator.is_none() =>
                {
                    "needs input.spec"
                }
                _ => continue,
            };
            stage.note = Some(note.to_owned());
        }
    }
}

/// Two independent numbers that depend on nothing else.
pub fn random_bits(seed: u64, index: u64) -> [u64; 2] {
    let mut random = SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(seed).next_u64() ^ index);
    [random.next_u64(), random.next_u64()]
}

fn length(case: &Case) -> u64 {
    let on_disk = || case.input.path.metadata().map_or(0, |status| status.len());
    case.input.inline.as_ref().map_or_else(on_disk, |text| text.len() as u64)
}
