//! Finds problems on disk. Every layout ends in one [`Problem`].

mod cases;
mod create;
mod embedded;
mod files;
mod generators;
mod icpc;
mod language;
mod language_settings;
mod load;
mod locate;
mod naming;
mod pairing;
mod problem;
mod save;
mod settings;
mod settings_file;
mod source;
mod variants;

#[cfg(test)]
pub mod fixture;
#[cfg(test)]
mod tests;

pub use create::{check_name, create, root_for};
pub use embedded::{Embedded, cph_cases};
pub use files::is_program;
pub use generators::{GeneratorCall, GeneratorScript};
pub use language::{About, Family, LanguageSettings, register_languages};
pub use locate::{Location, locate};
pub use pairing::pair;
pub use problem::*;
pub use save::{CaseName, NewCase, Saved};
pub use settings::{MEBIBYTES, SECONDS, is_plain_file_name};
