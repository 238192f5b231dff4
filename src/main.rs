mod blob;
mod compare;
mod diagnostic;
mod import;
mod space;
mod spec;
mod exec;
mod sys;
mod text;
mod verdict;
mod workspace;

fn main() {}
