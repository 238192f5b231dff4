//! Many inputs, and each variant's outputs for them, packed so that none costs an allocation.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::inputs::Candidate;
use super::position::Position;
use super::repeats::Repeats;
use super::shared_lanes::Bulk;
use super::variant_lane::clean_run;
use crate::blob::Blob;
use crate::judge::{Execution, Judge, PreparedInput};

/// A list of byte strings.
#[derive(Default)]
pub struct Packed {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Packed {
    /// Adds what `write` appends, and returns its index.
    pub fn push_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> usize {
        write(&mut self.bytes);
        self.ends.push(self.bytes.len());
        self.ends.len() - 1
    }

    pub fn push(&mut self, bytes: &[u8]) -> usize {
        self.push_with(|all| all.extend_from_slice(bytes))
    }

    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}

pub struct Batch {
    pub inputs: Inputs,
    /// One for each variant.
    pub columns: Vec<Column>,
}

impl Batch {
    pub fn new(judge: &Judge) -> Self {
        let prepare = judge.prepare();
        let inputs = Inputs {
            variants: judge.variants.len(),
            has_arguments: prepare.has_functions(),
            ..Inputs::default()
        };
        Self { inputs, columns: judge.variants.iter().map(|_| Column::default()).collect() }
    }

    /// Forgets all runs, and makes room for those of the inputs that it has now.
    pub fn reset_runs(&mut self) {
        let count = self.inputs.len();
        self.columns.iter_mut().for_each(|column| column.reset(count));
    }

    /// A batch of `input` alone, with its runs.
    pub fn copy_of(&self, judge: &Judge, input: usize) -> Result<Self> {
        let (mut copy, text) = (Self::new(judge), self.inputs.prepared(judge, input));
        copy.inputs.push(judge, self.inputs.positions[input], Candidate::Text(text))?;
        for (own, column) in copy.columns.iter_mut().zip(&self.columns) {
            let mut add = |index| own.outputs.push(column.outputs.get(index));
            own.slots.push(match &column.slots[input] {
                Slot::NotRun => Slot::NotRun,
                Slot::Lane(index) => Slot::Lane(add(*index)),
                Slot::Kept(index) => Slot::Kept(add(*index)),
                Slot::Fresh(run) => Slot::Fresh(run.clone()),
            });
            own.unsteady.extend(column.unsteady.get(&input).map(|it| (0, it.clone())));
        }
        Ok(copy)
    }

    pub fn runs(&self, input: usize) -> Vec<Option<Execution>> {
        self.columns.iter().map(|column| column.run(input)).collect()
    }
}

#[derive(Default)]
pub struct Inputs {
    pub positions: Vec<Position>,
    /// By the spec, or else in bytes.
    pub sizes: Vec<Bulk>,
    pub validity: Vec<Validity>,
    texts: Packed,
    arguments: Packed,
    /// Those that came as text, by their index. They can have an answer, and rules of their own.
    prepared: BTreeMap<usize, Arc<PreparedInput>>,
    /// For each input, one for each variant.
    admitted: Vec<bool>,
    variants: usize,
    has_arguments: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Validity {
    Valid,
    /// By a validator.
    Refused,
    /// The source had no input for this position.
    Missing,
}

impl Inputs {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn bytes(&self) -> usize {
        self.texts.bytes.len() + self.arguments.bytes.len()
    }

    pub fn clear(&mut self) {
        self.positions.clear();
        self.sizes.clear();
        self.validity.clear();
        self.texts.clear();
        self.arguments.clear();
        self.prepared.clear();
        self.admitted.clear();
    }

    pub fn push(&mut self, judge: &Judge, position: Position, candidate: Candidate) -> Result<()> {
        let spec = judge.problem.spec.as_ref();
        let (size, validity) = match candidate {
            Candidate::Typed(input) => {
                let spec = spec.context("a typed input needs a spec")?;
                for built in &judge.variants {
                    let small = built.variant.small.as_ref();
                    self.admitted.push(small.map_or(Ok(true), |small| small.holds(input))?);
                }
                self.texts.push_with(|bytes| spec.print(input, bytes));
                if self.has_arguments {
                    self.arguments.push_with(|bytes| spec.print_arguments(input, bytes));
                }
                let size = if position.size > 0 { position.size } else { spec.size(input) };
                (size, Validity::Valid)
            }
            Candidate::Text(input) => {
                self.admitted.extend(&input.admitted);
                self.push_texts(&input.text, &input.arguments.clone().unwrap_or_default())?;
                let typed = spec.zip(input.parsed.as_ref());
                let size = typed.map_or(input.text.len(), |(spec, typed)| spec.size(typed));
                self.prepared.insert(self.len(), input);
                (size, Validity::Valid)
            }
            Candidate::Nothing => {
                self.admitted.extend(std::iter::repeat_n(false, self.variants));
                self.push_texts(&Blob::default(), &Blob::default())?;
                (0, Validity::Missing)
            }
        };
        self.positions.push(position);
        let bytes = self.texts.get(self.sizes.len()).len() as u64;
        self.sizes.push(Bulk { size, bytes });
        self.validity.push(validity);
        Ok(())
    }

    fn push_texts(&mut self, text: &Blob, arguments: &Blob) -> Result<()> {
        let (text, arguments) = (text.whole()?, arguments.whole()?);
        self.texts.push(&text);
        if self.has_arguments {
            self.arguments.push(&arguments);
        }
        Ok(())
    }

    /// No variant will be given it.
    pub fn refuse(&mut self, input: usize) {
        self.validity[input] = Validity::Refused;
        self.admitted[input * self.variants..][..self.variants].fill(false);
    }

    /// Whether the input is valid, and within the `small` of `variant`.
    pub fn admits(&self, input: usize, variant: usize) -> bool {
        self.admitted[input * self.variants + variant]
    }

    /// What a program reads for this input.
    pub fn stdin(&self, input: usize, is_function: bool) -> &[u8] {
        if is_function { self.arguments.get(input) } else { self.texts.get(input) }
    }

    /// Whether only the variants can judge it, under the problem's own rules.
    pub fn is_plain(&self, input: usize, judge: &Judge) -> bool {
        let given = self.prepared.get(&input);
        given.is_none_or(|it| it.answer.is_none() && Arc::ptr_eq(&it.rules, &judge.problem.rules))
    }

    /// A typed input is not parsed again.
    pub fn prepared(&self, judge: &Judge, input: usize) -> Arc<PreparedInput> {
        self.prepared.get(&input).cloned().unwrap_or_else(|| {
            Arc::new(PreparedInput {
                text: self.texts.get(input).into(),
                arguments: self.has_arguments.then(|| self.arguments.get(input).into()),
                parsed: None,
                answer: None,
                rules: judge.problem.rules.clone(),
                admitted: self.admitted[input * self.variants..][..self.variants].to_vec(),
            })
        })
    }

    pub fn parsed(&self, judge: &Judge, input: usize) -> Result<Arc<PreparedInput>> {
        let mut prepared = self.prepared(judge, input);
        if let (None, Some(spec)) = (&prepared.parsed, &judge.problem.spec) {
            let parsed = spec.read(prepared.text.reader(), "a generated input")?;
            Arc::make_mut(&mut prepared).parsed = Some(parsed);
        }
        Ok(prepared)
    }
}

/// One variant's runs on a batch.
#[derive(Default)]
pub struct Column {
    pub slots: Vec<Slot>,
    pub outputs: Packed,
    /// All runs on each input on which the variant has not always done the same.
    pub unsteady: BTreeMap<usize, Repeats>,
}

pub enum Slot {
    NotRun,
    /// A lane's output, by its index in the column.
    Lane(usize),
    /// Likewise an output from an earlier search.
    Kept(usize),
    Fresh(Box<Execution>),
}

impl Column {
    pub fn reset(&mut self, inputs: usize) {
        self.slots.clear();
        self.slots.resize_with(inputs, || Slot::NotRun);
        self.outputs.clear();
        self.unsteady.clear();
    }

    pub fn has_run(&self, input: usize) -> bool {
        !matches!(self.slots[input], Slot::NotRun)
    }

    /// Whether a fresh process has yet to vouch for its output.
    pub fn is_unconfirmed(&self, input: usize) -> bool {
        matches!(self.slots[input], Slot::Lane(_) | Slot::Kept(_))
    }

    /// The output, if that is all there is to say of the run, and it is in memory.
    #[inline]
    pub fn plain_output(&self, input: usize) -> Option<&[u8]> {
        if !self.unsteady.is_empty() && self.unsteady.contains_key(&input) {
            return None;
        }
        match &self.slots[input] {
            Slot::NotRun => None,
            Slot::Lane(index) | Slot::Kept(index) => Some(self.outputs.get(*index)),
            Slot::Fresh(run) => match &run.output {
                Blob::Bytes(bytes) if run.failure.is_none() && run.interaction.is_none() => {
                    Some(bytes)
                }
                _ => None,
            },
        }
    }

    pub fn run(&self, input: usize) -> Option<Execution> {
        match &self.slots[input] {
            Slot::NotRun => None,
            Slot::Lane(index) | Slot::Kept(index) => Some(clean_run(self.outputs.get(*index))),
            Slot::Fresh(run) => Some((**run).clone()),
        }
    }
}
