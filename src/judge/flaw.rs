//! A function's results that are wrong whatever the answer is, even where all variants give them.

use std::borrow::Cow;

use anyhow::Result;

use super::execution::Execution;
use super::input::PreparedInput;
use super::setup::Judge;
use crate::blob::Blob;
use crate::spec::{Call, FLAWED, Spec};
use crate::verdict::Verdict;

const NO_RESULT: &str = "the function did not return: it ended the process, with exit code 0";

/// How many calls a driver makes of its `arguments`, and where their first line ends.
pub(super) fn calls_in(arguments: &[u8]) -> (usize, usize) {
    let digits = arguments.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((0, 1), |(count, end), digit| (count * 10 + usize::from(digit - b'0'), end + 1))
}

impl Judge<'_> {
    /// What is wrong with the `results` of a driver that was given `arguments` and ended cleanly.
    pub fn flaw<'r>(&self, arguments: &[u8], mut results: &'r [u8]) -> Option<Cow<'r, str>> {
        let (calls, _) = calls_in(arguments);
        let call = self.problem.spec.as_ref().and_then(Spec::call);
        // A search asks this of every output, so the usual one is not scanned.
        if calls == 1 && results.ends_with(b"\n") && !call.is_some_and(Call::may_be_flawed) {
            return None;
        }
        for _ in 0..calls {
            let Some(end) = results.iter().position(|byte| *byte == b'\n') else {
                return Some(NO_RESULT.into());
            };
            if results.starts_with(FLAWED.as_bytes()) {
                return Some(String::from_utf8_lossy(&results[..end.min(200)]));
            }
            results = &results[end + 1..];
        }
        None
    }

    /// The [`Self::flaw`] of a function's `output` on `subject`.
    pub fn flaw_on(&self, subject: &PreparedInput, output: &Blob) -> Result<Option<String>> {
        let Some(arguments) = &subject.arguments else { return Ok(None) };
        Ok(self.flaw(&arguments.slice(0, 20)?, &output.whole()?).map(Cow::into_owned))
    }

    pub(super) fn fail_if_flawed(
        &self,
        subject: &PreparedInput,
        run: &mut Execution,
    ) -> Result<()> {
        if run.failure.is_none()
            && let Some(flaw) = self.flaw_on(subject, &run.output)?
        {
            (run.failure, run.reason) = (Some(Verdict::Wa), flaw);
        }
        Ok(())
    }
}
