//! What can be said of one run of one variant.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// Not run, or a brute force that ran out of time or memory.
    Skip,
    /// Ran cleanly, with nothing to judge it by.
    Unchecked,
}

impl Verdict {
    pub const FAILURES: [Self; 6] = [Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Re, Self::Ce];

    pub fn is_failure(self) -> bool {
        Self::FAILURES.contains(&self)
    }

    /// Whether anything was decided: `SKIP` and `UNCHECKED` are neither passes nor failures.
    pub fn is_decided(self) -> bool {
        !matches!(self, Self::Skip | Self::Unchecked)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}
