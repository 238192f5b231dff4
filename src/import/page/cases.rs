//! The cases that one file gives.

use anyhow::Result;

use super::examples::Attempted;
use super::examples::convert::{self, Example};
use crate::spec::Spec;

#[derive(Debug, Default)]
pub struct ImportedCases {
    pub examples: Vec<Example>,
    /// The place of each block that was not taken, and the reason.
    pub unread: Vec<String>,
}

impl ImportedCases {
    pub fn add(&mut self, place: impl std::fmt::Display, example: Result<Example>) {
        match example {
            Ok(example) => self.examples.push(example),
            Err(reason) => self.unread.push(format!("{place}: {reason:#}")),
        }
    }

    /// Those of a statement, a table or a leetgo file, which is a statement of the barest kind.
    pub fn pasted(spec: Option<&Spec>, found: Vec<Attempted>, origin: &str) -> Self {
        let mut cases = Self::default();
        for found in found {
            match found {
                Ok(mut pasted) => {
                    // leetgo leaves `output:` empty for a test whose answer is not known.
                    let is_unknown = pasted
                        .answer
                        .take_if(|it| it.text.is_empty() && !it.may_be_empty)
                        .is_some();
                    let place = format!("{origin}:{}", pasted.line.max(1));
                    if spec.is_none() && pasted.answer.is_none() && !is_unknown {
                        cases.unread.push(format!("{place}: no output follows this input"));
                    } else {
                        cases.add(place, convert::example(spec, pasted, origin));
                    }
                }
                Err((line, reason)) => cases.unread.push(format!("{origin}:{line}: {reason}")),
            }
        }
        cases
    }
}
