use proptest::prelude::*;

use super::*;
use crate::language::java::function::java_program;
use crate::language::{BUILT_IN, named};
use crate::spec::{Argument, CallOutput, Type};

/// `countAbove(a) -> int`, where `a` is a list of integers.
fn call() -> Call {
    let arguments = vec![Argument::new("a", Type::Int.nested(1))];
    let output = CallOutput::Returned(Type::Int);
    Call { class: None, name: "countAbove".into(), arguments, output }
}

fn dialect(language: &str) -> &'static dyn Dialect {
    named(language).unwrap().dialect().unwrap()
}

fn outcome(language: &str, source: &str) -> String {
    match wrap(dialect(language), source, Path::new("mine"), &call()) {
        Ok(Some(driver)) => {
            let edited = driver.files.iter().find(|(name, _)| name == "mine");
            let line_of_name = |text: &str| text[..text.rfind("bove").unwrap()].lines().count();
            assert_eq!(line_of_name(edited.map_or(source, |(_, text)| text)), line_of_name(source));
            "driver".into()
        }
        Ok(None) => "program".into(),
        Err(reason) if reason.contains("named countAbove or count_above") => "absent".into(),
        Err(reason) => reason,
    }
}

#[test]
fn names_are_spelt_both_ways() {
    assert_eq!(spellings("min_moved"), ["min_moved", "minMoved"]);
    assert_eq!(
        spellings("isValidBSTree2"),
        ["isValidBSTree2", "is_valid_bs_tree2", "isValidBsTree2"]
    );
    assert_eq!(spellings("solve"), ["solve"]);
}

#[test]
fn comments_and_literals_define_nothing() {
    for (language, source) in [
        (
            "cpp",
            "// int countAbove(vector<int> a) {}\nauto s = R\"x(\" int countAbove(V a) {})x\";",
        ),
        ("cpp", "#if 0\nint countAbove(vector<int> a) {}\n#endif"),
        ("rust", "/* /* */ fn count_above(a: Vec<i32>) -> i32 {} */"),
        ("java", "class A { String s = \"\"\"\n\"; int countAbove(int[] a) {}\"\"\"; }"),
        ("python", "'''\ndef countAbove(a):\n    return 1\n'''\nclass A:\n    pass"),
        ("javascript", "const f = () => `${`}`} function countAbove(a) { return 1 }`;"),
    ] {
        assert_eq!(outcome(language, source), "absent", "{source}");
    }
}

#[test]
fn stray_quotes_and_braces_hide_nothing() {
    for (language, source) in [
        ("cpp", "#define OPEN {\nint n = 1'000; char c = '{';\nint countAbove(V a) { return 1; }"),
        ("rust", "const C: char = '{';\nfn count_above<'a>(a: &'a [i32]) -> i32 { 1 }"),
        ("python", "s = '(\\''  # it's (\ndef count_above(\n    a,\n):\n    return 1"),
        ("javascript", "const r = /['{/]/;\nconst countAbove = a => a.length / 2;"),
    ] {
        assert_eq!(outcome(language, source), "driver", "{source}");
    }
}

#[test]
fn a_helper_of_the_same_name_leaves_a_program_a_program() {
    for (language, source) in [
        ("cpp", "int countAbove(int n) { return n; } int main() { int n; cin >> n; }"),
        ("cpp", "void countAbove(vector<int>& a) { cout << 1; } int main() { getchar(); }"),
        ("rust", "fn count_above(a: &[i32], n: usize) -> i32 { 1 } fn main() { stdin(); }"),
        ("java", "class A { int countAbove() { return 1; } void main() { System.in.read(); } }"),
        ("python", "def count_above(a):\n    print(len(a))\ncount_above(input().split())"),
        ("javascript", "function countAbove(a, n) { return n }\nfs.readFileSync(0)"),
    ] {
        assert_eq!(outcome(language, source), "program", "{source}");
    }
}

#[test]
fn an_unfit_signature_is_explained_at_its_line() {
    assert_eq!(
        outcome("python", "\ndef count_above(a, k):\n    return k"),
        "mine:2: `count_above` takes 2 arguments, but the `call` line in input.spec gives it 1: (a)"
    );
    assert_eq!(
        outcome("java", "class A { int countAbove(String a[]) { return 1; } }"),
        "mine:1: `countAbove` takes `String[]` where input.spec gives it `a`, which is int[]"
    );
    assert_eq!(
        outcome("javascript", "function countAbove(a) { a.map((x) => { return x; }); }"),
        "mine:1: `countAbove` returns nothing, but input.spec expects int"
    );
}

#[test]
fn a_java_program_is_entered_by_the_class_that_has_main() {
    let entry = |source| java_program(source, "fast.java").map(|driver| driver.entry);
    let main = "public static void main(String[] args) {}";
    let nested =
        format!("package a.b;\nclass Reader {{}} class Outer {{ static class In {{ {main} }} }}");
    assert_eq!(entry(&nested).unwrap(), "a.b.Outer$In");
    let two = format!("class Test {{ {main} }} public final class A {{ {main} }}");
    assert_eq!(entry(&two).unwrap(), "A");
    assert!(!java_program(&two, "fast.java").unwrap().files[0].1.contains("public final"));
    assert_eq!(entry("class A { int main(int n) { return n; } }"), None);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_broken_source_causes_a_panic(
        source in r#"((def|fn|int|class|function) countAbove ?\(a\)|return 1|stdin|R"|=>|/\*|#!?|[(){}\[\]'"`\\/;:<é \n]){0,14}"#
    ) {
        for dialect in BUILT_IN.iter().filter_map(|language| language.dialect()) {
            prop_assert_eq!(dialect.parse(&source, Path::new("")).masked.len(), source.len());
            let _ = wrap(dialect, &source, Path::new("mine"), &call());
            likely_entries(dialect, &source, Some(1));
        }
    }
}
