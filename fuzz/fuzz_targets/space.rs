//! For any spec, every enumerated, generated and shrunk input is valid.
#![no_main]

use dissent_fuzz::space::{Enumeration, Generator, shrink};
use dissent_fuzz::{assert_round_trip, shown, split};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((spec, rest)) = split(data) else { return };
    let Some(enumeration) = shown(Enumeration::new(&spec, None, None)) else { return };
    // Large inputs would only slow the fuzzer down.
    let Some(size) = enumeration.next_size(rest.len() as u64 % 6).filter(|size| *size < 30) else {
        return;
    };
    let mut found = false;
    shown(enumeration.level(size).unwrap().visit(0..20, |_, input| {
        assert_eq!(spec.size(input), size);
        assert_round_trip(&spec, input);
        found = true;
    }));
    let _ = (enumeration.cuts(), enumeration.ends_at(size));
    let generator = shown(Generator::new(&spec, None)).filter(|_| found);
    let Some(input) = generator.and_then(|made| shown(made.generate(rest.len() as u64, 0))) else {
        return;
    };
    assert_round_trip(&spec, &input);
    let mut runs = 0;
    let _ = shrink(&spec, input, None, |candidate| {
        assert_round_trip(&spec, candidate);
        runs += 1;
        anyhow::ensure!(runs < 20, "enough");
        Ok(runs % 3 == 0)
    });
});
