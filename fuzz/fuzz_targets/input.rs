//! Reading and validating agree, and whatever is accepted prints and reads back the same.
#![no_main]

use dissent_fuzz::spec::{Coverage, usual_form};
use dissent_fuzz::{assert_round_trip, shown, split};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((spec, text)) = split(data) else { return };
    // The text stands for what a driver printed, too.
    usual_form(text);
    if let Some(promise) = &spec.promise {
        promise.is_broken(&spec, None, text);
    }
    let input = shown(spec.read(text, "1.in"));
    let trickle = std::io::BufReader::with_capacity(3, text);
    assert_eq!(input.is_some(), spec.validate(trickle, "1.in", &[]).is_ok());
    let pasted = serde_json::from_slice::<Vec<serde_json::Value>>(text).ok().and_then(|values| {
        shown(spec.input_from_literals(&Vec::from_iter(values.into_iter().map(|v| (None, v)))))
    });
    for input in input.iter().chain(&pasted) {
        assert_round_trip(&spec, input);
        Coverage::new(&spec).record(input);
        let _ = (spec.size(input), spec.grids(input));
    }
});
