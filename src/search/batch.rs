//! Many inputs, and each variant's outputs for them, packed so that none costs an allocation.

use anyhow::Result;

use super::plan::{Candidate, Position};
use crate::blob::Blob;
use crate::judge::Execution;
use crate::judge::{Judge, PreparedInput};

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

    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}

#[derive(Default)]
pub struct Batch {
    pub positions: Vec<Position>,
    /// By the spec, or else in bytes.
    pub sizes: Vec<u64>,
    texts: Packed,
    /// Empty unless some variant is a function.
    arguments: Packed,
    /// For each input, one for each member.
    admitted: Vec<bool>,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn bytes(&self) -> usize {
        self.texts.bytes.len() + self.arguments.bytes.len()
    }

    pub fn clear(&mut self) {
        self.positions.clear();
        self.sizes.clear();
        self.texts.clear();
        self.arguments.clear();
        self.admitted.clear();
    }

    pub fn push(&mut self, judge: &Judge, position: Position, candidate: Candidate) -> Result<()> {
        match (candidate, &judge.problem.spec) {
            (Candidate::Typed(input), Some(spec)) => {
                for member in &judge.variants {
                    self.admitted.push(
                        member
                            .variant
                            .small
                            .as_ref()
                            .map_or(Ok(true), |small| small.holds(input))?,
                    );
                }
                self.texts.push_with(|bytes| spec.print(input, bytes));
                if judge.prepare().has_functions() {
                    self.arguments.push_with(|bytes| spec.print_arguments(input, bytes));
                }
                self.sizes.push(if position.size > 0 { position.size } else { spec.size(input) });
            }
            (Candidate::Text(subject), spec) => {
                self.admitted.extend(&subject.admitted);
                for (packed, blob) in [
                    (&mut self.texts, Some(&subject.text)),
                    (&mut self.arguments, subject.arguments.as_ref()),
                ] {
                    if let Some(content) = blob.map(Blob::whole).transpose()? {
                        packed.push_with(|bytes| bytes.extend_from_slice(&content));
                    }
                }
                self.sizes.push(
                    spec.as_ref()
                        .zip(subject.parsed.as_ref())
                        .map_or(subject.text.len(), |(spec, input)| spec.size(input)),
                );
            }
            (Candidate::Typed(_), None) => unreachable!("typed inputs come from a spec"),
        }
        self.positions.push(position);
        Ok(())
    }

    fn admitted(&self, input: usize) -> &[bool] {
        let members = self.admitted.len() / self.len();
        &self.admitted[input * members..][..members]
    }

    /// The inputs before `limit` that are within the `small` of `member`.
    pub fn admitting(&self, member: usize, limit: usize) -> impl Iterator<Item = usize> {
        let members = self.admitted.len() / self.len().max(1);
        (0..limit).filter(move |input| self.admitted[input * members + member])
    }

    /// What a program reads for this input.
    pub fn stdin(&self, input: usize, is_function: bool) -> &[u8] {
        if is_function { self.arguments.get(input) } else { self.texts.get(input) }
    }

    pub fn subject(&self, judge: &Judge, input: usize) -> PreparedInput {
        PreparedInput {
            text: self.texts.get(input).into(),
            arguments: (!self.arguments.ends.is_empty()).then(|| self.arguments.get(input).into()),
            parsed: None,
            answer: None,
            rules: judge.problem.rules.clone(),
            admitted: self.admitted(input).to_vec(),
        }
    }
}

/// One variant's runs on a batch.
#[derive(Default)]
pub struct Column {
    pub slots: Vec<Slot>,
    pub outputs: Packed,
}

pub enum Slot {
    NotRun,
    /// A lane's output, by its index in the column.
    Lane(usize),
    Fresh(Box<Execution>),
}

impl Slot {
    pub fn is_clean(&self) -> bool {
        match self {
            Self::NotRun => false,
            Self::Lane(_) => true,
            Self::Fresh(run) => run.failure.is_none(),
        }
    }
}

impl Column {
    pub fn reset(&mut self, inputs: usize) {
        self.slots.clear();
        self.slots.resize_with(inputs, || Slot::NotRun);
        self.outputs.clear();
    }

    pub fn run(&self, input: usize) -> Option<Execution> {
        match &self.slots[input] {
            Slot::NotRun => None,
            Slot::Lane(index) => {
                Some(Execution { output: self.outputs.get(*index).into(), ..Execution::default() })
            }
            Slot::Fresh(run) => Some((**run).clone()),
        }
    }
}
