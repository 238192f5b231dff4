//! Any text, read as a page, gives a reason or a spec that admits the cases taken from it.
#![no_main]

use dissent_fuzz::page::{FunctionHints, ProblemPage};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let Ok(page) = ProblemPage::with_example(&text, "page") else { return };
    let hints = FunctionHints { fallback: "solve".to_owned(), ..FunctionHints::default() };
    let spec = page.draft(&hints).spec.ok();
    for case in page.samples(spec.as_ref()).examples {
        assert!(spec.as_ref().is_none_or(|spec| spec.read(&case.input[..], "1.in").is_ok()));
    }
});
