//! One worker's way to ask the checker and the validators about many inputs.

use anyhow::Result;

use super::batch::{Inputs, Validity};
use crate::blob::Blob;
use crate::judge::{Judge, Opinion, PreparedInput};

/// An output for the checker, on one input of a batch.
pub struct CheckRequest<'a> {
    pub input: usize,
    pub answer: &'a [u8],
    pub output: &'a [u8],
}

pub struct HelperLanes<'a> {
    judge: &'a Judge<'a>,
}

impl<'a> HelperLanes<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Self {
        Self { judge }
    }

    /// Marks the inputs that a validator refuses.
    pub fn validate(&mut self, inputs: &mut Inputs) -> Result<()> {
        for input in (0..inputs.len()).filter(|_| !self.judge.helpers.validators.is_empty()) {
            if inputs.validity[input] == Validity::Valid
                && self.judge.helpers.refusal(&inputs.prepared(self.judge, input))?.is_some()
            {
                inputs.refuse(input);
            }
        }
        Ok(())
    }

    /// For each request, whether the checker is known to accept it. The rest get a full ruling.
    pub fn accepted(&mut self, _inputs: &Inputs, requests: &[CheckRequest]) -> Result<Vec<bool>> {
        Ok(vec![false; requests.len()])
    }

    pub fn check(&self, input: &PreparedInput, answer: &Blob, output: &Blob) -> Result<Opinion> {
        self.judge.helpers.check(input, answer, output)
    }
}
