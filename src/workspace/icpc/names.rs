//! The file names that the format allows.

use crate::workspace::{Problem, files};

/// Whether every part of `relative` is a name that the format allows. It says to ignore the rest.
pub fn is_allowed(relative: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    relative.split('/').all(|part| !part.starts_with(['-', '.']) && part.bytes().all(is_plain))
}

pub fn mention_ignored(problem: &mut Problem, names: &[impl AsRef<str>]) {
    if !names.is_empty() {
        problem.notices.push(format!(
            "passed over {}: the format allows only letters, digits and _ . - in names",
            files::listed(names)
        ));
    }
}
