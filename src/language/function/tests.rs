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

#[test]
fn a_function_under_another_name_is_no_program_though_the_file_prints() {
    for (language, source) in [
        ("c", "int count(int* a, int aSize) { return 1; } int main() { puts(\"1\"); }"),
        ("rust", "fn count(a: Vec<i32>) -> i32 { 1 } fn main() { print!(\"1\"); }"),
        ("java", "class A { int count(int[] a) { return 1; } void main() {} }"),
        ("python", "def count(a):\n    return 1\nprint(count([1]))"),
        ("javascript", "const count = (a) => 1;\nconsole.log(count([1]));"),
    ] {
        assert_eq!(outcome(language, source), "absent", "{source}");
    }
    assert_eq!(outcome("python", "print(1)"), "program");
    assert_eq!(outcome("python", "def f(a):\n    return 1\nprint(f(open('in.txt')))"), "program");
}

/// The class and the first parameter of the definition that is called.
fn chosen(language: &str, source: &str) -> String {
    let (dialect, call) = (dialect(language), call());
    let code = dialect.parse(source, Path::new("mine"));
    let found = definitions_in(dialect, &code);
    let plan = Chooser { dialect, code: &code, found: &found, is_program: false }.plan(&call);
    let function = plan.ok().expect(source).entry.function;
    format!("{} {}", function.class().unwrap_or("-"), function.parameters[0].name)
}

#[test]
fn the_definition_that_a_site_would_call_is_chosen() {
    let python = |class: &str, name: &str| {
        format!("class {class}:\n  def countAbove(self, {name}): return 1\n")
    };
    let two = python("Fast", "fast") + &python("Slow", "slow");
    for (language, source, wanted) in [
        ("python", &*(two.clone() + "Solution = Fast"), "Solution fast"),
        ("python", &(two + "class Mid(Fast): pass\nclass Solution(Mid): pass"), "Solution fast"),
        ("python", "class A:\n  def one(self, a): return 1\n  countAbove = one", "A a"),
        ("python", "try: import x\nexcept:\n  def countAbove(a): return 1", "- a"),
        ("python", "@on_ends\ndef countAbove(low, high): return 1", "- low"),
        ("javascript", "export const countAbove = logged((a) => 1);", "- a"),
        (
            "javascript",
            "class B { countAbove(a) { return 1 } } class Solution extends B {}",
            "Solution a",
        ),
        (
            "java",
            "class B { int countAbove(int[] a) { return 1; } } class Solution extends B {}",
            "Solution a",
        ),
        ("java", "class A { int countAbove(Bag b) {} int countAbove(int[] a) {} }", "A a"),
        (
            "rust",
            "impl<'a> Solution<'a> { fn count_above(a: &'a [i32]) -> i32 { 1 } }",
            "Solution a",
        ),
        ("cpp", "struct B { int countAbove(V a) {} }; using Solution = B;", "Solution a"),
        ("cpp", "big countAbove(big n) {} int countAbove(vector<int>& a) {}", "- a"),
        ("cpp", "int Solution::countAbove(vector<int> &a) {}", "Solution a"),
        (
            "cpp",
            "#ifdef LOCAL\nint countAbove(V b) {\n#else\nint countAbove(V a) {\n#endif\n}",
            "- a",
        ),
        (
            "cpp",
            "#define X\n#if !defined(X) || 0\nint countAbove(V b) {}\n#elif X\nint countAbove(V a) {}\n#endif",
            "- a",
        ),
        (
            "cpp",
            "class Solution { void f() { FOR(i, int, <) { IF x THEN } } int countAbove(V a) {} };",
            "Solution a",
        ),
    ] {
        assert_eq!(chosen(language, source), wanted, "{source}");
    }
}

#[test]
fn the_entry_is_guessed_with_the_types_that_it_states() {
    for (language, source, wanted) in [
        ("c", "int* f(char** g, int gSize, int* gColSize, int* returnSize) {}", "string[] int[]"),
        (
            "cpp",
            "class Solution { int h(int a) {} public: TreeNode* f(vector<ListNode*>& a) {} };",
            "linked[] binary",
        ),
        (
            "cpp",
            "int h(V a) {\nreturn 1;\n}\nlong long f(vector<char> a) {\nreturn h(a);\n}",
            "string long",
        ),
        ("rust", "fn f(a: &mut [Vec<i64>]) -> Option<Box<ListNode>> {}", "long[][] linked"),
        ("java", "class A { double[] f(List<List<String>> a) {} }", "string[][] double[]"),
        (
            "python",
            "def f(a: 'Optional[TreeNode]') -> List[bool]: return a\ndef check(a): assert f(a)",
            "binary bool[]",
        ),
        (
            "javascript",
            "/** @param {character[][]} a\n@return {boolean} */\nvar f = (a) => a;",
            "string[] bool",
        ),
    ] {
        let [function] = &likely_entries(dialect(language), source, Some(1))[..] else {
            panic!("{source}")
        };
        let types = [function.parameters[0].stated_type(), function.stated_result()];
        assert_eq!(function.name, "f");
        assert_eq!(types.map(|kind| kind.expect(source).to_string()).join(" "), wanted);
    }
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
