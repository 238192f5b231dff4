//! Finds problems on disk. Every layout ends in one [`Problem`].

mod case_files;
mod cases;
mod contest;
mod create;
mod files;
mod folder;
mod foreign;
mod generators;
mod icpc;
mod language;
mod language_settings;
mod library_checker;
mod load;
mod locate;
mod naming;
mod pairing;
mod polygon;
mod problem;
mod save;
mod scoring;
mod settings;
mod settings_file;
mod source;
mod source_names;
mod unsupported;
mod variants;
mod yaml;

#[cfg(test)]
pub mod fixture;
#[cfg(test)]
mod tests;

pub use create::{check_name, create, root_for};
pub use files::is_program;
pub use foreign::{EmbeddedCase, cph_cases};
pub use generators::{GeneratorCall, GeneratorScript};
pub use language::{About, LanguageSettings, register_languages};
pub use locate::{Location, locate, locate_sources};
pub use naming::CaseHome;
pub use pairing::pair;
pub use problem::*;
pub use save::{CaseName, NewCase, Saved};
pub use scoring::{CaseMark, Credit, Score, ScoreBound, ScoreGroup, ScoreRule};
pub use settings::is_plain_file_name;
