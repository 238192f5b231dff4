//! One change to a valid test. The result is a draft, which must still be made valid.

use std::ops::Range;

use super::numbers::Numbers;
use super::resize::{Lengthening, remap};
use super::shapes::{Anchors, Shape, quotes};
use super::ties::respelt;
use super::{Mutator, jitter, pick, saturate};
use crate::space::edit::Deletable;
use crate::space::random::Random;
use crate::spec::{Test, Values};

/// A length is not set above this by a change: it would be cut back to the room in any case.
const LONGEST: i64 = 1 << 12;

/// A variable, and a position among its values.
pub type ChangedValue = (usize, usize);

pub struct TestChange<'c, 'a> {
    mutator: &'c Mutator<'a>,
    old: &'c Test,
    donor: &'c Test,
    operands: &'c [[i64; 2]],
    numbers: Numbers<'c>,
    random: &'c mut Random,
}

impl<'c, 'a> TestChange<'c, 'a> {
    pub fn new(
        mutator: &'c Mutator<'a>,
        old: &'c Test,
        donor: &'c Test,
        operands: &'c [[i64; 2]],
        random: &'c mut Random,
    ) -> Self {
        let numbers = Numbers { constants: mutator.constants, nearby: &old.values };
        Self { mutator, old, donor, operands, numbers, random }
    }

    pub fn any(&mut self) -> Option<Test> {
        let kinds = if self.operands.is_empty() { 16 } else { 24 };
        (0..8).find_map(|_| match self.random.below(kinds) {
            0..=2 => self.set_special(),
            3 | 4 => self.nudge(),
            5 | 6 => self.set_to_fold(),
            7 | 8 => self.edit_stretch(),
            9 => self.edit_all(),
            10..=12 => self.edit_axis(),
            13 => self.insert_quote(),
            14 => self.transfer(),
            15 => self.take_from_donor(),
            16..=18 => self.replace_operand(),
            19..=21 => self.close_gap(),
            _ => self.replace_digits(),
        })
    }

    /// Ends are chosen more often, as programs treat them apart.
    fn place(&mut self) -> Option<ChangedValue> {
        let index = self.random.index(self.old.values.len());
        let last = self.old.values.get(index)?.len().checked_sub(1)?;
        let any = self.random.index(last + 1);
        Some((index, [0, last, any, any, any, any][self.random.index(6)]))
    }

    fn stretch(&mut self, length: usize) -> Range<usize> {
        let count = 1 + self.random.magnitude(length as u64 - 1) as usize;
        let start = self.random.index(length - count + 1);
        start..start + count
    }

    /// An array that is no array of lengths, and a stretch of it.
    fn array(&mut self) -> Option<(usize, Range<usize>)> {
        let (index, _) = self.place()?;
        let is_data =
            !self.mutator.spec.variables[index].is_scalar() && !self.mutator.is_size(index);
        is_data.then(|| (index, self.stretch(self.old.values[index].len())))
    }

    fn values(&self, (index, at): ChangedValue) -> Option<Values<'a>> {
        let variable = &self.mutator.spec.variables[index];
        variable.values(self.old, at).ok().filter(|values| values.count() > 0)
    }

    fn value(&self, (index, at): ChangedValue) -> i128 {
        self.old.values[index][at].into()
    }

    fn axes(&self) -> Vec<Deletable> {
        Deletable::all(self.mutator.spec, self.old)
    }

    fn edited(&self, index: usize, edit: impl FnOnce(&mut Vec<i64>)) -> Test {
        let mut draft = self.old.clone();
        edit(&mut draft.values[index]);
        draft
    }

    /// The arrays follow a length that is set.
    pub fn set(&mut self, place @ (index, at): ChangedValue, value: i128) -> Option<Test> {
        let value = i64::try_from(value).ok().filter(|it| *it != self.old.values[index][at])?;
        self.values(place)?.contains(value).then_some(())?;
        if !self.mutator.is_size(index) {
            return Some(self.edited(index, |values| values[at] = value));
        }
        let is_scalar = self.mutator.spec.variables[index].is_scalar();
        let axis = if is_scalar { Deletable::Counted(index) } else { Deletable::Row(index, at) };
        let length = usize::try_from(value).ok().filter(|_| value <= LONGEST)?;
        let positions = Lengthening::choose(self.random).positions(axis.length(self.old), length);
        let mut draft = remap(self.mutator.spec, self.old, axis, &positions)?;
        draft.values[index][at] = value;
        Some(draft)
    }

    fn set_special(&mut self) -> Option<Test> {
        let place = self.place()?;
        let value = self.numbers.special(self.values(place)?, self.random);
        self.set(place, value.into())
    }

    fn nudge(&mut self) -> Option<Test> {
        let place = self.place()?;
        let step = match self.random.below(6) {
            0 => self.numbers.constant(self.random)?,
            1 => 1 << self.random.magnitude(62),
            2 => 1 + self.random.magnitude(30) as i64,
            _ => 1,
        };
        let sign = if self.random.one_in(2) { 1 } else { -1 };
        self.set(place, self.value(place) + sign * i128::from(step))
    }

    /// Makes a value the sum, product or xor of a stretch, or makes the stretch add up to it.
    fn set_to_fold(&mut self) -> Option<Test> {
        let (place, (index, mut stretch)) = (self.place()?, self.array()?);
        match self.random.below(4) {
            0 => stretch = 0..self.old.values[index].len(),
            1 => stretch.start = 0,
            _ => {}
        }
        let mut items = self.old.values[index][stretch.clone()].iter().map(|it| i128::from(*it));
        let offset = i128::from(jitter(self.random));
        let (place, value) = match self.random.below(8) {
            0 => (place, items.try_fold(1, i128::checked_mul)?),
            1 => (place, items.fold(0, |all, item| all ^ item)),
            2 => (place, self.value((index, stretch.end - 1)) - items.next()?),
            3 | 4 => ((index, stretch.start), self.value(place) - items.skip(1).sum::<i128>()),
            _ => (place, items.sum()),
        };
        self.set(place, value.checked_add(offset)?)
    }

    fn edit_stretch(&mut self) -> Option<Test> {
        let (index, stretch) = self.array()?;
        let mut part = self.old.values[index][stretch.clone()].to_vec();
        let (values, last) = (self.values((index, stretch.start))?, part.len() - 1);
        match self.random.below(8) {
            0 => part.sort_unstable(),
            1 => part.reverse(),
            2 => part.swap(0, last),
            3 => (0..last).for_each(|at| part[last - at] = part[at.min(last - at)]),
            4 => {
                let from = self.random.index(self.old.values[index].len() - last);
                part.copy_from_slice(&self.old.values[index][from..=from + last]);
            }
            _ => {
                let is_text = self.mutator.spec.variables[index].is_text();
                let shape = Shape::choose(is_text, self.random);
                part = shape.fill(Anchors::Special, last + 1, values, self.numbers, self.random)?;
            }
        }
        Some(self.edited(index, |values| drop(values.splice(stretch, part))))
    }

    /// Shifts, scales or renames values, in one variable or in all, which keeps their relations.
    fn edit_all(&mut self) -> Option<Test> {
        let place = self.place()?;
        let from = self.value(place);
        let to = i128::from(self.numbers.special(self.values(place)?, self.random));
        let (way, everywhere) = (self.random.below(3), self.random.one_in(2));
        let mut draft = self.old.clone();
        for (index, values) in draft.values.iter_mut().enumerate() {
            let is_wide = self.mutator.spec.variables[index].wide;
            if !self.mutator.is_size(index) && (index == place.0 || (everywhere && is_wide)) {
                for value in values {
                    *value = saturate(match (way, i128::from(*value)) {
                        (0, old) => old + to - from,
                        (1, old) => old * to.checked_div(from)?,
                        (_, old) if old == from => to,
                        (_, old) => old,
                    });
                }
            }
        }
        Some(draft)
    }

    /// Deletes, repeats or reorders positions, in every array along one axis.
    fn edit_axis(&mut self) -> Option<Test> {
        let axis = pick(&self.axes(), self.random)?;
        let length = axis.length(self.old);
        let mut positions: Vec<_> = (0..length).collect();
        let stretch = (length > 0).then(|| self.stretch(length))?;
        match self.random.below(6) {
            0 | 1 => drop(positions.drain(stretch)),
            2 => positions[stretch].reverse(),
            3 => positions.insert(self.random.index(length + 1), stretch.start),
            _ => {
                let count = stretch.len() * (1 + self.random.magnitude(7) as usize);
                let copies = stretch.clone().cycle().take(count);
                positions.splice(stretch.end..stretch.end, copies);
            }
        }
        remap(self.mutator.spec, self.old, axis, &positions)
    }

    fn insert_quote(&mut self) -> Option<Test> {
        let place @ (index, at) = self.place()?;
        let variable = &self.mutator.spec.variables[index];
        variable.is_text().then_some(())?;
        let quote = quotes(1, self.values(place)?, self.numbers, self.random);
        let length = variable.dims.first().and_then(|dim| dim.variable());
        let mut draft = self.old.clone();
        let old_length = draft.values[index].len();
        match length.filter(|_| variable.dims.len() == 1 && !self.random.one_in(3)) {
            Some(length) => {
                let at = at + self.random.index(2);
                draft.values[length][0] += quote.len() as i64;
                draft.values[index].splice(at..at, quote);
            }
            None => drop(draft.values[index].splice(at..old_length.min(at + quote.len()), quote)),
        }
        Some(draft)
    }

    /// Swaps two values, or moves an amount from one to the other.
    fn transfer(&mut self) -> Option<Test> {
        let (from, to) = (self.place()?, self.place()?);
        let amount = match self.random.one_in(2) {
            true => self.value(from) - self.value(to),
            false => (1 + self.random.magnitude(10)).into(),
        };
        (!self.mutator.is_size(from.0) && !self.mutator.is_size(to.0)).then_some(())?;
        let mut draft = self.set(from, self.value(from) - amount)?;
        draft.values[to.0][to.1] = saturate(self.value(to) + amount);
        Some(draft)
    }

    fn take_from_donor(&mut self) -> Option<Test> {
        let (index, at) = self.place()?;
        let given = &self.donor.values[index];
        let tail = given.iter().skip(at.min(given.len().saturating_sub(1)));
        Some(self.edited(index, |values| {
            values[at..].iter_mut().zip(tail).for_each(|(value, given)| *value = *given);
        }))
    }

    /// One operand of a comparison, and a value at or beside the other.
    fn operand(&mut self) -> Option<(i128, i128)> {
        let mut pair = pick(self.operands, self.random)?.map(i128::from);
        self.random.shuffle(&mut pair);
        Some((pair[0], pair[1] + i128::from(jitter(self.random))))
    }

    /// An operand that stands in the input as it is becomes the other one.
    fn replace_operand(&mut self) -> Option<Test> {
        let (from, to) = self.operand()?;
        let places = self.old.values.iter().enumerate().flat_map(|(index, values)| {
            let matches = values.iter().enumerate().filter(|(_, it)| i128::from(**it) == from);
            matches.map(move |(at, _)| (index, at))
        });
        let place = pick(&places.collect::<Vec<_>>(), self.random)?;
        self.set(place, to)
    }

    /// Moves a value by the gap between two operands, in case one is linear in it.
    fn close_gap(&mut self) -> Option<Test> {
        let ((from, to), place) = (self.operand()?, self.place()?);
        let (value, gap) = (self.value(place), to - from);
        let moved = match self.random.below(8) {
            0 => value.checked_mul(to)?.checked_div(from)?,
            1 => value + gap / 2,
            2 => value + gap.checked_mul(self.numbers.constant(self.random)?.into())?,
            3 | 4 => value - gap,
            _ => value + gap,
        };
        self.set(place, moved)
    }

    /// An operand that is spelt in a string becomes the other one, in as many digits.
    fn replace_digits(&mut self) -> Option<Test> {
        let ((from, to), (index, _)) = (self.operand()?, self.place()?);
        self.mutator.spec.variables[index].is_text().then_some(())?;
        let spellings = respelt(&self.old.values[index], from, to);
        let (start, digits) = spellings.get(self.random.index(spellings.len()))?;
        Some(self.edited(index, |values| values[*start..][..digits.len()].copy_from_slice(digits)))
    }
}
