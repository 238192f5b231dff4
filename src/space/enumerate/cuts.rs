//! What an enumeration leaves out, so that a report claims no more than was tried.

use super::Enumeration;
use super::dial::alphabet;
use super::part::built_rows;
use crate::space::fit::is_regular;
use crate::spec::Values;

/// The most sizes that are searched for one with no input.
const MAX_PROBED_SIZES: usize = 2000;

impl Enumeration<'_> {
    /// What the enumeration leaves out, one phrase each.
    pub fn cuts(&self) -> Vec<String> {
        let spec = self.plan.prospects.spec;
        let mut cuts = Vec::new();
        match &spec.tests {
            Some(tests) if tests.low != 1 || tests.high != 1 => cuts.push(match self.copies {
                1 => "one test in each input".to_owned(),
                copies => format!("{copies} copies of one test in each input"),
            }),
            _ => {}
        }
        for (index, variable) in spec.variables.iter().enumerate() {
            let graph = spec.blocks[variable.block].graph().filter(|graph| graph.from == index);
            let cut = graph.map(|graph| {
                let noun = if graph.tree { "tree" } else { "graph" };
                let ends = if graph.directed { "" } else { ", lower vertex first" };
                format!("each {noun} in one order of its edges{ends}")
            });
            cuts.extend(cut.or_else(|| self.value_cut(index)).filter(|cut| !cuts.contains(cut)));
        }
        cuts
    }

    fn value_cut(&self, index: usize) -> Option<String> {
        let (spec, cut) = (self.plan.prospects.spec, self.plan.cut);
        let variable = &spec.variables[index];
        let hull = Values::between(variable.hull.low, variable.hull.high);
        let all = variable.domain.listed().map_or(hull, Values::Set);
        let matched = variable.pattern.as_ref().map(|pattern| alphabet(pattern, cut));
        let kept = matched.as_deref().map_or(all.narrowed(cut), Values::Set);
        let gives_lengths = spec.ragged_on(index).next().is_some();
        if !variable.wide || variable.is_scalar() || gives_lengths || kept.count() == all.count() {
            return None;
        }
        let text = |value: &i64| variable.spelling.text(*value);
        let kept = match kept {
            _ if variable
                .bounds()
                .any(|bound| !bound.variables().is_empty() || bound.varies_by_row()) =>
            {
                format!("its {cut} simplest values")
            }
            Values::Range(low, high) => format!("{}..{}", text(&low), text(&high)),
            Values::Set(set) if variable.is_text() => {
                format!("[{}]", String::from_iter(set.iter().map(text)))
            }
            Values::Set(set) => format!("{{{}}}", Vec::from_iter(set.iter().map(text)).join(", ")),
        };
        let is_distinct = variable.order.distinct
            || variable.row_order.distinct
            || self.plan.distinct_with(index).next().is_some();
        let widened = if variable.pattern.is_some() {
            ""
        } else if variable.sum.is_some() && is_regular(spec, index) {
            ", widened as far as its sum needs"
        } else if is_distinct {
            ", widened as far as distinct values need"
        } else if built_rows(spec, &spec.blocks[variable.block]).contains(&index) {
            ", widened as far as distinct rows need"
        } else {
            ""
        };
        Some(format!("{} only in {kept}{widened}", variable.name))
    }

    /// The cuts of a search that has tried every size up to `max_size`, with the sizes that they
    /// left without an input.
    pub fn cuts_up_to(&self, max_size: u64) -> Vec<String> {
        let mut cuts = self.cuts();
        let stretches =
            self.emptied(max_size).into_iter().map(|(first, last)| match first == last {
                true => first.to_string(),
                false => format!("{first} to {last}"),
            });
        let stretches: Vec<_> = stretches.collect();
        if !stretches.is_empty() {
            let more = if stretches.len() > 5 { " and others" } else { "" };
            let sizes = stretches[..stretches.len().min(5)].join(", ");
            cuts.push(format!("no input of size {sizes}{more} within these cuts"));
        }
        cuts
    }

    /// Whether the spec has no input larger than `size`, not even among those that are cut.
    pub fn ends_at(&self, size: u64) -> bool {
        let tests = self.plan.prospects.spec.tests.as_ref();
        let is_last =
            |all: &Self| size.checked_add(1).and_then(|from| all.next_size(from)).is_none();
        tests.is_none_or(|tests| tests.high <= self.copies)
            && is_last(self)
            && self.uncut().is_none_or(|uncut| is_last(&uncut))
    }

    /// The same enumeration with all values; none if no values or edges are cut.
    fn uncut(&self) -> Option<Self> {
        let spec = self.plan.prospects.spec;
        let is_cut = (0..spec.variables.len()).any(|index| self.value_cut(index).is_some())
            || spec.blocks.iter().any(|block| block.graph().is_some());
        is_cut.then(|| Self::with_cut(&self.plan.prospects, u128::MAX, self.copies))
    }

    /// The stretches of sizes that have candidates, but no valid one within the cuts.
    fn emptied(&self, max_size: u64) -> Vec<(u64, u64)> {
        let mut stretches: Vec<(u64, u64)> = Vec::new();
        let Some(uncut) = self.uncut() else { return stretches };
        let next = |size: &u64| uncut.next_size(size.checked_add(1)?);
        let sizes = std::iter::successors(uncut.next_size(0), next);
        let mut goes_on = false;
        for size in sizes.take_while(|size| *size <= max_size).take(MAX_PROBED_SIZES) {
            let is_empty = !self.has_input(size);
            match stretches.last_mut() {
                Some((_, last)) if is_empty && goes_on => *last = size,
                _ => stretches.extend(is_empty.then_some((size, size))),
            }
            goes_on = is_empty;
        }
        stretches
    }

    /// True too where that cannot be told.
    fn has_input(&self, size: u64) -> bool {
        let Ok(level) = self.level(size) else { return true };
        let Some(count) = level.count() else { return true };
        let (mut from, mut found) = (0_u128, false);
        while from < count && !found {
            let end = from.saturating_mul(2).saturating_add(16);
            if level.visit(from..end, |_, _| found = true).is_err() {
                return true;
            }
            from = end;
        }
        found
    }
}
