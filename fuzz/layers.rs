//! The pure layers of `dissent`, which has no library target, and what the fuzz targets share.

#[path = "../src/diagnostic.rs"]
pub mod diagnostic;
#[path = "../src/import/page/mod.rs"]
pub mod page;
#[path = "../src/space/mod.rs"]
pub mod space;
#[path = "../src/spec/mod.rs"]
pub mod spec;
#[path = "../src/text.rs"]
pub mod text;

use diagnostic::Diagnostic;
use spec::{Input, Spec};

/// Renders an error, as that can go wrong too.
pub fn shown<T>(result: Result<T, Diagnostic>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// A fuzz input is a spec, a line of `===`, and the rest.
pub fn split(data: &[u8]) -> Option<(Spec, &[u8])> {
    let end = data.windows(4).position(|window| window == b"===\n").unwrap_or(data.len());
    let spec = Spec::parse(str::from_utf8(&data[..end]).ok()?, "input.spec").ok()?;
    Some((spec, data.get(end + 4..).unwrap_or_default()))
}

pub fn assert_round_trip(spec: &Spec, input: &Input) {
    let mut text = Vec::new();
    assert!(spec.check(input).is_ok());
    spec.print(input, &mut text);
    assert_eq!(&spec.read(&text[..], "1.in").unwrap(), input);
    spec.print_arguments(input, &mut text);
    let _ = spec.literal(input, |_| true);
}
