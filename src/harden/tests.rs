use proptest::prelude::*;

use super::{find, mutant, number};
use crate::language;

/// Each change as `from>to`, with a `!` if it has to be built alone.
fn changes(language: &str, source: &str) -> String {
    let mutants = find::mutants(language::named(language).unwrap(), source, false).unwrap();
    let describe = |it: &mutant::Mutant| {
        let alone = if it.host.is_none() { "!" } else { "" };
        format!("{alone}{} => {}", &source[it.places[0].clone()], it.to)
    };
    mutants.iter().map(describe).collect::<Vec<_>>().join(" | ")
}

#[test]
fn sizes_and_types_are_built_alone_and_the_rest_is_switched() {
    let source = "int a[1005];\nint main() { long long s; scanf(\"%d\", a); s = a[s] % s; }";
    assert_eq!(
        changes("cpp", source),
        "!1005 => 100 | !long long => int | s = a[s] % s; => ; | a[s] % s => a[s]"
    );
}

#[test]
fn comments_strings_logging_and_unused_code_are_left_alone() {
    let source = "const int INF = 1e9;\nint spare(int a) { return a + 1; }\n\
        int main() { /* 1 < 2 */ puts(\"3 + 4\"); assert(5 < 6);\n#ifdef LOCAL\nx = 7;\n#endif\n}";
    assert_eq!(changes("cpp", source), "");
}

#[test]
fn ranges_end_one_off_and_rust_narrows_a_type_throughout() {
    assert_eq!(changes("python", "for i in range(n): print(i)"), "!n => n + 1 | !n => n - 1");
    let source =
        "fn main() { let a: i64 = f(); for _ in a..b { print!(\"{}\", t.0); } g::<i64>() }";
    assert_eq!(changes("rust", source), "!i64 => i32 | b => b + 1 | b => b - 1");
    let mutants = find::mutants(language::named("rust").unwrap(), source, false).unwrap();
    assert_eq!(mutants[0].applied(source), source.replace("i64", "i32"));
}

#[test]
fn numbers_keep_their_form() {
    for (literal, changed) in [
        ("0", "1"),
        ("2LL", "1LL 3LL"),
        ("200_000usize", "20000usize"),
        ("1e18", "1e9"),
        ("0x3f", "62 64"),
        ("0.5", ""),
        ("010", ""),
    ] {
        assert_eq!(number::changed(literal, false).join(" "), changed, "{literal}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_mutants_that_differ_from_it_and_can_be_combined(
        pieces in prop::collection::vec(prop::sample::select(&[
            "a", "1", "-2", "é", " + ", " < ", " && ", " % ", "..", "(", ")", ";", "{", "}", "\n", "min(",
            ",", "if ", "return ", " = ", "long ", "\"", "@id", "range(",
        ][..]), 0..30),
    ) {
        for (name, start) in [("cpp", "int main() {"), ("rust", "fn main() {"), ("java", "class A { void f() {"), ("python", "")] {
            let (language, source) = (language::named(name).unwrap(), format!("{start}{}}}", pieces.concat()));
            let mutants = find::mutants(language, &source, false).unwrap();
            mutants.iter().for_each(|mutant| assert_ne!(mutant.applied(&source), source));
            if let Some(switch) = &language.mutation_syntax().unwrap().switch {
                let hosted: Vec<_> = mutants.iter().filter(|it| it.host.is_some()).collect();
                let combined = mutant::combined(&source, &hosted, switch);
                prop_assert_eq!(combined.matches(" == ").count(), hosted.len());
            }
        }
    }
}
