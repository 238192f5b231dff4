//! The failed and the slow runs, which are never taken from disk: they are too likely to be the
//! doing of the machine to outlive the process that saw them.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::execution::Execution;
use crate::blob::Blob;

#[derive(Default)]
pub struct RecentRuns(Mutex<HashMap<String, Execution>>);

impl RecentRuns {
    const MOST: usize = 20_000;

    pub(super) fn recall(&self, key: &str) -> Option<Execution> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(key)
            .map(|run| Execution { cached: true, ..run.clone() })
    }

    pub(super) fn keep(&self, key: String, run: &Execution) {
        let output = match (run.failure, &run.output) {
            (Some(_), _) => Blob::default(),
            (None, Blob::Bytes(_)) => run.output.clone(),
            (None, Blob::File { .. }) => return,
        };
        let mut runs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if runs.len() >= Self::MOST {
            runs.clear();
        }
        runs.insert(key, Execution { output, ..run.clone() });
    }
}
