use proptest::prelude::*;

use super::*;
use crate::spec::{Argument, CallOutput, Type};
use Family::{Cpp, Java, JavaScript, Python, Rust};

/// `countAbove(a) -> int`, where `a` is a list of integers.
fn call() -> Call {
    let kind = |depth| Type::Int.nested(depth);
    let arguments = vec![Argument::new("a", kind(1))];
    Call {
        class: None,
        name: "countAbove".into(),
        arguments,
        output: CallOutput::Returned(kind(0)),
    }
}

fn outcome(family: Family, source: &str) -> String {
    match wrap(family, source, "mine", &call()) {
        Wrapping::Driver(driver) => {
            let (_, text) = driver.files.iter().find(|(name, _)| name == "mine").unwrap();
            let line_of_name = |text: &str| text[..text.rfind("bove").unwrap()].lines().count();
            assert_eq!(line_of_name(text), line_of_name(source));
            "driver".into()
        }
        Wrapping::Program { has_entry_point: true, .. } => "program".into(),
        Wrapping::Program { looked_for, .. } => looked_for.join(" "),
        Wrapping::Unfit(reason) => reason,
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
    for (family, source) in [
        (Cpp, "// int countAbove(vector<int> a) {}\nauto s = R\"x(\" int countAbove(V a) {})x\";"),
        (Cpp, "#if 0\nint countAbove(vector<int> a) {}\n#endif"),
        (Rust, "/* /* */ fn count_above(a: Vec<i32>) -> i32 {} */"),
        (Java, "class A { String s = \"\"\"\n\"; int countAbove(int[] a) {}\"\"\"; }"),
        (Python, "'''\ndef countAbove(a):\n    return 1\n'''\nclass A:\n    pass"),
        (JavaScript, "const f = () => `${`}`} function countAbove(a) { return 1 }`;"),
    ] {
        assert_eq!(outcome(family, source), "countAbove count_above", "{source}");
    }
}

#[test]
fn stray_quotes_and_braces_hide_nothing() {
    for (family, source) in [
        (Cpp, "#define OPEN {\nint n = 1'000; char c = '{';\nint countAbove(V a) { return 1; }"),
        (Rust, "const C: char = '{';\nfn count_above<'a>(a: &'a [i32]) -> i32 { 1 }"),
        (Python, "s = '(\\''  # it's (\ndef count_above(\n    a,\n):\n    return 1"),
        (JavaScript, "const r = /['{/]/;\nconst countAbove = a => a.length / 2;"),
    ] {
        assert_eq!(outcome(family, source), "driver", "{source}");
    }
}

#[test]
fn a_helper_of_the_same_name_leaves_a_program_a_program() {
    for (family, source) in [
        (Cpp, "int countAbove(int n) { return n; } int main() { int n; cin >> n; }"),
        (Cpp, "void countAbove(vector<int>& a) { cout << 1; } int main() { getchar(); }"),
        (Rust, "fn count_above(a: &[i32], n: usize) -> i32 { 1 } fn main() { stdin(); }"),
        (Java, "class A { int countAbove() { return 1; } void main() { System.in.read(); } }"),
        (Python, "def count_above(a):\n    print(len(a))\ncount_above(input().split())"),
        (JavaScript, "function countAbove(a, n) { return n }\nfs.readFileSync(0)"),
    ] {
        assert_eq!(outcome(family, source), "program", "{source}");
    }
}

#[test]
fn an_unfit_signature_is_explained_at_its_line() {
    assert_eq!(
        outcome(Python, "\ndef count_above(a, k):\n    return k"),
        "mine:2: `count_above` takes 2 arguments, but the `call` line in input.spec gives it 1: (a)"
    );
    assert_eq!(
        outcome(Java, "class A { int countAbove(String a[]) { return 1; } }"),
        "mine:1: `countAbove` takes `String []` where input.spec gives it `a`, which is int[]"
    );
    assert_eq!(
        outcome(JavaScript, "function countAbove(a) { a.map((x) => { return x; }); }"),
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
        cases: 200,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_broken_source_causes_a_panic(
        source in r#"((def|fn|int|class|function) countAbove ?\(a\)|return 1|stdin|R"|=>|/\*|#!?|[(){}\[\]'"`\\/;:<é \n]){0,14}"#
    ) {
        for family in [Cpp, Rust, Java, Python, JavaScript] {
            prop_assert_eq!(mask::mask(family, &source).len(), source.len());
            wrap(family, &source, "mine", &call());
        }
    }
}
