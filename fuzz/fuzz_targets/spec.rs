//! The parsers of specs and conditions end in a result or an error that can be shown.
#![no_main]

use dissent_fuzz::shown;
use dissent_fuzz::spec::Spec;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let (source, rest) = text.split_once("===\n").unwrap_or((&text, ""));
    if let Some(spec) = shown(Spec::parse(source, "input.spec")) {
        shown(spec.condition(rest, "--where"));
    }
});
