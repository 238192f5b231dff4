//! Takes in examples and problems from outside: typed, pasted, in other tools' files, or sent by
//! a browser. Nothing here prints.

mod archive;
mod companion;
mod file;
mod from_page;
mod http;
mod listener;
mod page;
mod scaffold;
mod solutions;

#[cfg(test)]
mod tests;

pub use companion::Received;
pub use file::ImportedFile;
pub use from_page::{CreatedProblem, PageRequest, create_from_page, describe_from_page};
pub use listener::Listener;
pub use page::convert::{typed_answer, typed_input};
pub use scaffold::starter;
