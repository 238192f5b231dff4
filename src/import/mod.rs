//! Takes in examples and problems from outside: typed, pasted, in other tools' files, or sent by
//! a browser. Nothing here prints.

mod archive;
mod batch;
mod companion;
mod convert;
mod draft;
mod function;
mod http;
mod labels;
mod listener;
mod literal;
mod scaffold;
mod shape;
mod statement;
mod table;

#[cfg(test)]
mod tests;

pub use batch::read_examples;
pub use convert::{typed_answer, typed_input};
pub use function::guess_function;
pub use listener::{Listener, Received};
pub use scaffold::scaffold;
