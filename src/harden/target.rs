//! The programs that ought to fail: builds them, and runs them on the stored cases.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::find;
use super::mutant::{self, Mutant};
use super::result::{Fate, HardenReport, SourceChange, TargetReport};
use super::runner::{SoloRunner, Trial, starts_slowly};
use crate::judge::{BuiltVariant, Judge};
use crate::language::mutation::{MUTANT_VARIABLE, MutantSwitch};
use crate::language::{self, Built, Program};
use crate::workspace::{Role, Source};

/// Of more, an even choice is tried.
const MAX_MUTANTS: usize = 600;

/// A trusted variant that passes the stored cases.
pub struct Original<'a> {
    /// Its place among the judge's variants.
    pub index: usize,
    pub built: &'a BuiltVariant<'a>,
    /// The stored cases that it is given, smallest first.
    pub trials: Vec<Trial<'a>>,
    pub is_mutated: bool,
}

/// A mutant, or a known-bad variant.
pub struct Target<'a> {
    /// What it is held against.
    pub original: &'a Original<'a>,
    /// The variant whose `small` it keeps to.
    pub index: usize,
    pub built: BuiltVariant<'a>,
    pub change: Option<SourceChange>,
    pub fate: Fate,
}

impl Target<'_> {
    pub fn report(&self) -> TargetReport {
        let variant = self.built.name().to_owned();
        TargetReport { variant, change: self.change.clone(), fate: self.fate }
    }

    pub fn is_given(&self, trial: &Trial) -> bool {
        trial.input.admitted[self.index] && trial.input.admitted[self.original.index]
    }

    /// Settles whether a stored case kills it. Those with the most `kills` so far run first.
    fn face_stored(&mut self, judge: &Judge, kills: &[AtomicUsize]) -> Result<()> {
        if self.built.program().is_none() {
            self.fate = Fate::NotBuilt;
            return Ok(());
        }
        let all = &self.original.trials;
        let mut order: Vec<_> = (0..all.len()).filter(|it| self.is_given(&all[*it])).collect();
        order.sort_by_cached_key(|it| Reverse(kills[*it].load(Relaxed)));
        // A fresh process is the authority, and does not wait twice for one that hangs.
        let (fresh, rest) = order.split_at(if starts_slowly(&self.built) {
            order.len().min(1)
        } else {
            order.len()
        });
        let killer = SoloRunner::with(judge, &self.built, |runner| {
            for &case in fresh {
                if runner.verdict(&all[case], &runner.fresh(all[case].input)?)?.is_some() {
                    return Ok(Some(case));
                }
            }
            let trials: Vec<_> = rest.iter().map(|case| &all[*case]).collect();
            Ok(runner.first_failure(&trials, |_| Ok(true))?.map(|(place, ..)| rest[place]))
        })?;
        if let Some(case) = killer {
            kills[case].fetch_add(1, Relaxed);
            self.fate = Fate::Killed;
        }
        Ok(())
    }
}

/// The selected known-bad variants, each held against the original that is quickest to ask.
pub fn known_bad<'a>(
    judge: &'a Judge,
    originals: &'a [Original],
    report: &mut HardenReport,
) -> Result<Vec<Target<'a>>> {
    let cost = |it: &&Original| (it.built.variant.small.is_some(), starts_slowly(it.built));
    let Some(original) = originals.iter().min_by_key(cost) else { return Ok(Vec::new()) };
    let mut targets = Vec::new();
    for (index, bad) in
        judge.variants.iter().enumerate().filter(|(_, it)| it.role() == Role::KnownBad)
    {
        if let Some(why) = bad.skip_reason() {
            report.skip(bad.name(), &why);
            continue;
        }
        let built = bad.program().cloned().map_or(Built::Failed(String::new()), Built::Ready);
        let built = BuiltVariant { built, ..*bad };
        targets.push(Target { original, index, built, change: None, fate: Fate::Survived });
    }
    let kills: Vec<_> = original.trials.iter().map(|_| AtomicUsize::new(0)).collect();
    targets.par_iter_mut().with_max_len(1).try_for_each(|it| it.face_stored(judge, &kills))?;
    Ok(targets)
}

/// In the order of the source; `None` for a language that has none.
pub fn mutants<'a>(judge: &'a Judge, original: &'a Original) -> Result<Option<Vec<Target<'a>>>> {
    let Ok(source) = &original.built.variant.source else { return Ok(None) };
    let (language, name) = (language::of(&source.language), original.built.name());
    let text = &language::entry_text(source)?;
    let Some(mut all) = find::mutants(language, text, original.built.is_function()) else {
        return Ok(None);
    };
    if all.len() > MAX_MUTANTS {
        let notice = format!("{name} has {} mutants; trying {MAX_MUTANTS} of them", all.len());
        judge.engine.observer.notice(&notice);
        all = (0..MAX_MUTANTS).map(|place| all[place * all.len() / MAX_MUTANTS].clone()).collect();
    }
    let breeder = Breeder { judge, original, source, text };
    let hosted: Vec<_> = all.iter().filter(|mutant| mutant.host.is_some()).collect();
    let switch = language.mutation_syntax().and_then(|syntax| syntax.switch.as_ref());
    judge.engine.counted(&format!("building mutants of {name}"), 0, all.len());
    let ready = switch.map(|it| breeder.together(&hosted, it)).transpose()?.unwrap_or_default();
    let kills: Vec<_> = original.trials.iter().map(|_| AtomicUsize::new(0)).collect();
    let done = AtomicUsize::new(0);
    let test = |mutant: &Mutant| {
        judge.engine.counted(&format!("mutants of {name}"), done.fetch_add(1, Relaxed), all.len());
        let built = match ready.iter().find(|(own, ..)| *own == mutant) {
            Some((_, program, slowdown)) => {
                breeder.as_variant(Built::Ready(program.clone()), *slowdown)
            }
            None => breeder.as_variant(breeder.build(&mutant.applied(text))?, 1.0),
        };
        let (index, change) = (original.index, Some(change(text, mutant)));
        let mut target = Target { original, index, built, change, fate: Fate::Survived };
        target.face_stored(judge, &kills)?;
        Ok(target)
    };
    all.par_iter().with_max_len(1).map(test).collect::<Result<_>>().map(Some)
}

fn change(text: &str, mutant: &Mutant) -> SourceChange {
    let place = &mutant.places[0];
    let (before, after) = (&text[..place.start], &text[place.end..]);
    let head = before.rsplit('\n').next().unwrap_or_default();
    SourceChange {
        line: 1 + before.matches('\n').count(),
        column: 1 + head.chars().count(),
        head: head.to_owned(),
        tail: after.lines().next().unwrap_or_default().to_owned(),
        from: text[place.clone()].to_owned(),
        to: mutant.to.clone(),
        is_everywhere: mutant.places.len() > 1,
    }
}

/// Builds the mutants of one original.
struct Breeder<'a, 't> {
    judge: &'a Judge<'a>,
    original: &'a Original<'a>,
    source: &'a Source,
    text: &'t str,
}

impl<'a> Breeder<'a, '_> {
    fn build(&self, text: &str) -> Result<Built> {
        self.judge.build(&self.source.with_text(text))
    }

    fn as_variant(&self, built: Built, slowdown: f64) -> BuiltVariant<'a> {
        let mut variant = BuiltVariant { built, ..*self.original.built };
        variant.limits.time *= slowdown;
        variant
    }

    /// Builds `mutants` into one program, or where that does not compile, each half of them. Each
    /// comes with its program and how much that slows it. Those left out are to be built alone.
    fn together<'m>(
        &self,
        mutants: &[&'m Mutant],
        switch: &MutantSwitch,
    ) -> Result<Vec<(&'m Mutant, Program, f64)>> {
        if mutants.len() < 3 {
            return Ok(Vec::new());
        }
        let Built::Ready(program) = self.build(&mutant::combined(self.text, mutants, switch))?
        else {
            let (these, those) = mutants.split_at(mutants.len() / 2);
            let halves =
                rayon::join(|| self.together(these, switch), || self.together(those, switch));
            return Ok([halves.0?, halves.1?].concat());
        };
        let choosing = |id: usize| {
            let mut program = program.clone();
            program.environment.push((MUTANT_VARIABLE.into(), id.to_string().into()));
            program
        };
        let Some(slowdown) = self.slowdown(choosing(0))? else { return Ok(Vec::new()) };
        Ok((1..).zip(mutants).map(|(id, mutant)| (*mutant, choosing(id), slowdown)).collect())
    }

    /// What the switches cost, with none of them on. `None` if they change what the program does.
    fn slowdown(&self, unchanged: Program) -> Result<Option<f64>> {
        const MEASURABLE: Duration = Duration::from_millis(30);
        const MOST: f64 = 4.0;
        let built = self.as_variant(Built::Ready(unchanged), MOST);
        let trials: Vec<_> = self.original.trials.iter().collect();
        SoloRunner::with(self.judge, &built, |runner| {
            if runner.first_failure(&trials, |_| Ok(true))?.is_some() {
                return Ok(None);
            }
            let Some(largest) = trials.last() else { return Ok(Some(1.0)) };
            let plain = self.judge.fresh().execute(self.original.built, largest.input)?.cpu;
            let ratio = runner.fresh(largest.input)?.cpu.div_duration_f64(plain.max(MEASURABLE));
            Ok((ratio <= MOST).then_some(ratio.max(1.0)))
        })
    }
}
