//! The stages of a hunt, and what each has covered.

use std::fmt;

use serde::{Deserialize, Serialize};

/// In the order in which they start.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Stored,
    Small,
    Random,
    Special,
    Guided,
    Slow,
    Undefined,
}

impl Stage {
    pub const ALL: [Self; 7] = [
        Self::Stored,
        Self::Small,
        Self::Random,
        Self::Special,
        Self::Guided,
        Self::Slow,
        Self::Undefined,
    ];
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StageReport {
    pub name: Stage,
    pub checked: u64,
    /// Inputs on which only a crash, a limit or undefined behaviour could have shown.
    pub unchecked: u64,
    /// The most numbers and characters in one of its inputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most_values: Option<u64>,
    /// The edges of the programs' code that its inputs took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edges: Option<u64>,
    /// Why it did not run, or ran without its means.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl StageReport {
    pub fn new(name: Stage) -> Self {
        Self { name, checked: 0, unchecked: 0, most_values: None, edges: None, note: None }
    }

    /// Adds the work of another stream or shard.
    pub fn join(&mut self, other: &Self) {
        self.checked = self.checked.saturating_add(other.checked);
        self.unchecked = self.unchecked.saturating_add(other.unchecked);
        self.most_values = self.most_values.max(other.most_values);
        self.edges = self.edges.max(other.edges);
        self.note = self.note.take().or_else(|| other.note.clone());
    }
}
