//! Solutions that are only a function, in the shapes in which people keep them.

use crate::harness::{Workspace, entry, verdicts};

const SPEC: &str = "n k : 1..9, 0..9\na[n] : 0..9\ncall countAbove(a, k) -> int";

/// Runs and searches the fixtures of one problem, each of which must be judged and right.
fn passes(name: &str, search: &str) {
    needs!("g++", "python3", "javac", "node");
    let workspace = Workspace::new();
    for side in ["cases", "solutions"] {
        workspace
            .copy(&format!("tests/fixtures/function/{side}/{name}"), &format!("{side}/{name}"));
    }
    let report = workspace.judge("run --strict", 0);
    assert!(report["results"].as_array().unwrap().iter().all(|it| it["verdict"] == "AC"));
    let search = workspace.judge(&format!("exhaust --strict {search}"), 0);
    assert!(search["complete"] == true && search["checked"].as_u64() > Some(1), "{search}");
    let count = |report: &serde_json::Value| report["variants"].as_array().unwrap().len();
    assert!(count(&search) == count(&report) && count(&report) >= 5);
}

#[test]
fn every_sites_shape_passes() {
    passes("count-above", "--max-size 2 --values 2");
}

#[test]
fn every_type_of_argument_and_result_passes() {
    passes("mean", "--max-size 4 --values 2");
    for name in ["long-sum", "mark-corner", "pair-up", "palindrome", "quote", "sort-in-place"] {
        passes(name, "--max-size 2 --values 2");
    }
}

fn with_one_case(variants: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::problem(SPEC);
    workspace.case("1", "3 1\n1 2 3\n", "2\n");
    for (name, source) in variants {
        workspace.variant(name, source);
    }
    workspace
}

#[test]
fn a_failure_shows_the_debugging_output_and_the_input_as_a_literal() {
    needs!("python3");
    let source =
        "def count_above(a, k):\n    print(2)\n    print('looked at', len(a))\n    return 0";
    let workspace = with_one_case(&[("a.py", source)]);
    workspace.run("run").exits(1).says("looked at 3").says("a = [1,2,3], k = 1");
    workspace.variant("brute.py", "def countAbove(a, k):\n    return sum(v > k for v in a)");
    workspace.run("exhaust --max-size 2").exits(1).says("looked at 1").says("a = [1], k = 0");
}

#[test]
fn a_literal_writes_rows_as_the_signature_has_them() {
    needs!("g++", "python3", "javac", "node");
    let (characters, strings) = (r#"g = [["1","0"]], s = "ab""#, r#"g = ["10"], s = "ab""#);
    for (name, source, literal) in [
        ("a.cpp", "int f(vector<vector<char>>& g, const char* s) { return 0; }", characters),
        ("a.rs", "fn f(g: Vec<Vec<char>>, s: String) -> i32 { 0 }", characters),
        ("a.rs", "fn f(g: Vec<String>, s: String) -> i32 { 0 }", strings),
        ("a.java", "class Solution { int f(char[][] g, String s) { return 0; } }", characters),
        ("a.py", "def f(g: List[List[str]], s: str): return 0", characters),
        ("a.py", "def f(g, s): return 0", strings),
        (
            "a.js",
            "/** @param {character[][]} g */\nvar f = function(g, s) { return 0; };",
            characters,
        ),
    ] {
        let workspace = Workspace::problem("g[1][2] : [01]\ns[2] : [ab]\ncall f(g, s) -> int");
        workspace.variant(name, source).case("1", "10\nab\n", "1\n");
        workspace.run("run").exits(1).says(literal);
        workspace.pipe("add p", literal).exits(0).says("already");
    }
}

#[test]
fn a_list_of_characters_is_no_string_unless_it_is_meant_as_one() {
    needs!("python3", "node");
    let one = ("s[2] : [ab]\ncall f(s) -> string", "\"ab\"\n");
    let grid = ("s[1][2] : [ab]\ncall f(s) -> string[]", "[\"ab\"]\n");
    for ((spec, answer), name, source, verdict) in [
        (one, "a.py", "def f(s): return list(s)", "RE"),
        (one, "a.js", "const f = (s) => [...s];", "RE"),
        (one, "a.py", "def f(s) -> List[str]: return list(s)", "AC"),
        (one, "a.py", "def f(s: List[str]): return s", "AC"),
        (one, "a.js", "/** @return {character[]} */\nconst f = (s) => [...s];", "AC"),
        (grid, "a.py", "def f(s) -> List[str]: return [list(s[0])]", "RE"),
        (grid, "a.py", "def f(s): return [list(s[0])]", "AC"),
        (grid, "a.py", "def f(s) -> list: return [list(s[0])]", "AC"),
        (grid, "a.js", "const f = (s) => [[...s[0]]];", "AC"),
    ] {
        let workspace = Workspace::problem(spec);
        workspace.variant(name, source).case("1", "ab\n", answer);
        let report = workspace.judge("run", (verdict == "RE").into());
        assert_eq!(verdicts(&report, name), verdict, "{source}");
    }
}

#[test]
fn errors_and_traces_name_the_users_own_file_and_line() {
    needs!("g++", "python3", "javac", "node");
    let ran = with_one_case(&[
        ("ce.cpp", "class Solution { public:\nint countAbove(vector<int>& a, int k) {\nreturn missing;\n} };"),
        ("ce.rs", "impl Solution {\npub fn count_above(a: Vec<i32>, k: i32) -> i32 {\nmissing\n} }"),
        ("ce.java", "class Solution {\nint countAbove(int[] a, int k) {\nreturn missing;\n} }"),
        ("ce.js", "var countAbove = function (a, k) {\n\nreturn 1 +* 2;\n};"),
        ("ce.py", "def countAbove(a, k):\n\n    return 1 +* 2"),
        ("re.rs", "impl Solution {\npub fn count_above(a: Vec<i32>, k: i32) -> i32 {\na[9 + k as usize]\n} }"),
        ("re.java", "class Solution {\nint countAbove(int[] a, int k) {\nreturn a[9];\n} }"),
        ("re.js", "var countAbove = function (a, k) {\n\nreturn a[9].length;\n};"),
        ("re.py", "def countAbove(a, k):\n\n    return a[9]"),
    ])
    .run("run")
    .exits(1);
    for name in ["ce.cpp", "ce.rs", "ce.java", "ce.js", "re.rs", "re.java", "re.js"] {
        assert!(ran.stdout.contains(&format!("{name}:3")), "{name}: {}", ran.stdout);
    }
    let ran = ran.says("ce.py\", line 3").says("solutions/p/re.py\", line 3");
    assert!(!ran.stdout.contains("builds/"), "{}", ran.stdout);
}

#[test]
fn what_only_an_editors_plugin_or_the_users_tests_need_is_left_out() {
    needs!("g++", "python3", "node");
    let variants = [
        (
            "plugin.rs",
            "use plugin::*;\n// @lc code=begin\nimpl Solution {\n\
             pub fn count_above(_: Vec<i32>, k: i32) -> i32 { k + 1 } }\n// @lc code=end\n\
             fn main() { read_line(); }",
        ),
        (
            "cut.cpp",
            "struct Tiles { int countAbove(vector<int> a, int k) { return 2; }\n\
             // BEGIN CUT HERE\nPluginTests tests;\n// END CUT HERE\n};",
        ),
        (
            "tested.js",
            "const { check } = require('no-such-tester');\nconst countAbove = (a, k) => 2;",
        ),
        (
            "tested.py",
            "import no_such_tester\ndef count_above(a: SitesOwn, k):\n    return 2\n\
             @no_such_tester.case\ndef test():\n    pass",
        ),
    ];
    let workspace = with_one_case(&variants);
    let report = workspace.judge("run", 0);
    assert_eq!(variants.map(|(name, _)| verdicts(&report, name)), ["AC"; 4]);
    workspace.variant("needy.py", "from absent import f\ndef count_above(a, k):\n    return f(a)");
    workspace.run("run -s needy").exits(1).says("No module named 'absent'");
    workspace.variant(
        "needy.js",
        "const _ = require('absent');\nconst countAbove = (a, k) => _.size(a);",
    );
    workspace.run("run -s needy.js").exits(1).says("the package absent is not installed");
}

#[test]
fn a_missing_function_is_told_with_the_names_that_were_looked_for() {
    let workspace = with_one_case(&[("a.rs", "fn count(a: Vec<i32>, k: i32) -> i32 { 2 }")]);
    workspace.run("run").exits(1).says("no function named countAbove or count_above");
}

#[test]
fn a_value_that_does_not_fit_is_an_error_and_not_a_wrong_answer() {
    needs!("node", "javac");
    let workspace = Workspace::problem("n : 0..1e18\ncall same(n) -> long");
    workspace.case("1", "9007199254740993\n", "9007199254740993\n");
    workspace.variant("number.js", "const same = (n) => n;");
    workspace.variant("big.js", "/** @param {bigint} n */\nconst same = (n) => n;");
    workspace.variant("narrow.java", "class Solution { long same(int n) { return n; } }");
    let report = workspace.judge("run", 1);
    let all = ["number.js", "big.js", "narrow.java"].map(|name| verdicts(&report, name));
    assert_eq!(all, ["RE", "AC", "RE"]);
    workspace.run("run -s number").exits(1).says("bigint");
}

#[test]
fn two_commands_lead_from_a_pasted_example_to_the_smallest_counterexample() {
    needs!("python3", "node");
    let workspace = Workspace::new();
    workspace.file("example.txt", "Example 1:\nInput: nums = [-2,1,-3,4,-1,2]\nOutput: 5\n");
    workspace.file(
        "brute.py",
        "class Solution:\n    def maxSubArray(self, nums: List[int]) -> int:\n        \
         return max(sum(nums[i:j + 1]) for j in range(len(nums)) for i in range(j + 1))",
    );
    workspace.file(
        "fast.js",
        "var maxSubArray = function (nums) {\n  let best = 0, here = 0;\n  \
         for (const v of nums) best = Math.max(best, here = Math.max(0, here + v));\n  return best;\n};",
    );
    workspace.run("new best-run --example example.txt -s fast.js -s brute.py").exits(0);
    let report = workspace.judge("exhaust best-run --max-size 2", 1);
    assert_eq!(entry(&report, "findings", "fast.js")["input"], "1\n-1\n");
    workspace.run("run").exits(1).says("nums = [-1]");
}

/// A fixture as the problem `p`, with the edits to its spec.
fn fixture(name: &str, edits: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    for side in ["cases", "solutions"] {
        workspace.copy(&format!("tests/fixtures/function/{side}/{name}"), &format!("{side}/p"));
    }
    let spec = workspace.read("cases/p/input.spec");
    let spec = edits.iter().fold(spec, |spec, (old, new)| spec.replace(old, new));
    workspace.file("cases/p/input.spec", spec);
    workspace
}

const EXTENSIONS: [&str; 6] = ["c", "cpp", "java", "js", "py", "rs"];
/// The arguments of `Shelf`'s constructor, as a case stores them.
const SHELF: &str = "2 2\n1 null -2\n3 4\n\na ab\nb\n-0.25\ntrue\n";

#[test]
fn a_class_takes_and_gives_every_type() {
    needs!("gcc", "g++", "python3", "javac", "node");
    let workspace = fixture("shelf", &[]);
    workspace.settings("float_tolerance = 1e-9");
    workspace.case(
        "1",
        format!("{SHELF}tree\nchains\nrows\ntimes 3\nflip\nisSet\ndoubled\n"),
        r#"[null,[1,null,-2],[[3,4],[]],[["a","ab"],["b"]],-0.75,null,false,[0,1,1,null,-2,null,-2]]"#,
    );
    let report = workspace.judge("run --strict", 0);
    assert_eq!(EXTENSIONS.map(|it| verdicts(&report, &format!("shelf.{it}"))), ["AC"; 6]);
    let search = workspace.judge("stress --strict --count 50 --seed 1", 0);
    assert_eq!(search["checked"], 50);
}

#[test]
fn each_call_gets_a_new_object_and_the_state_of_the_last() {
    needs!("gcc", "g++", "python3", "javac", "node");
    let workspace = fixture("shelf", &[("n k  ", "tests 1..2\nn k"), (" if n < 0", "")]);
    let call = format!("{SHELF}flip\nisSet\nmade\n");
    workspace.case("1", format!("2\n{call}\n{call}"), "[null,null,false,1]\n[null,null,false,2]\n");
    // Only a brute force may keep state.
    std::fs::remove_dir_all(workspace.path("solutions/p")).unwrap();
    workspace.copy("tests/fixtures/function/solutions/shelf", "solutions/p/brute_force");
    let report = workspace.judge("run", 0);
    let all = EXTENSIONS.map(|it| verdicts(&report, &format!("brute_force/shelf.{it}")));
    assert_eq!(all, ["AC"; 6]);
}

#[test]
fn a_result_with_a_cycle_is_an_error() {
    needs!("gcc", "g++", "python3", "javac", "node");
    let workspace = fixture("shelf", &[(" if n < 0", "")]);
    for operation in ["chains", "tree"] {
        workspace.case(operation, format!("{SHELF}tie\n{operation}\n"), "[null,null,[[3,4],[]]]");
    }
    let report = workspace.judge("run", 1);
    let all = EXTENSIONS.map(|it| verdicts(&report, &format!("shelf.{it}")));
    assert_eq!(all, ["RE RE", "RE RE", "RE RE", "RE RE", "RE RE", "AC RE"]);
    workspace.run("run -s shelf.cpp --case chains").exits(1).says("a list that has a cycle");
    workspace.run("run -s shelf.rs").exits(1).says("a tree that has a cycle");
}

#[test]
fn a_changed_argument_is_judged_and_a_files_own_nodes_are_used() {
    needs!("gcc", "g++", "python3", "javac", "node");
    let workspace = fixture("top-up", &[]);
    workspace.case("1", "2 2\n1 null 5\n1 2\n-1\n", "[4,null,5]").case(
        "2",
        "2 2\n1 null 5\n1 2\n1\n",
        "[8,null,5]",
    );
    workspace.variant("copy.rs", "fn top_up(root: Tree, head: List) {}");
    let report = workspace.judge("run", 1);
    let all = EXTENSIONS.map(|it| verdicts(&report, &format!("own_nodes.{it}")));
    assert_eq!(all, ["AC AC", "AC AC", "AC AC", "AC AC", "AC AC", "AC RE"]);
    workspace.run("run -s copy").exits(1).says("`top_up` takes a copy of it");
}

#[test]
fn javascript_has_leetcodes_queues_in_both_their_forms() {
    needs!("node");
    let workspace = Workspace::problem("n : 1..40\na[n] : 0..99\ncall sorted(a) -> int[]");
    let drain = "return a.map(() => queue.dequeue()";
    for (name, body) in [
        ("brute.js", "return a.sort((x, y) => x - y)".to_owned()),
        (
            "new.js",
            format!(
                "const queue = new MinPriorityQueue(); a.forEach((v) => queue.push(v)); {drain})"
            ),
        ),
        (
            "old.js",
            format!(
                "const queue = new MaxPriorityQueue({{ priority: (v) => -v }}); a.forEach((v) => queue.enqueue(v)); {drain}.element)"
            ),
        ),
        (
            "both.js",
            format!(
                "const queue = new Queue([...new PriorityQueue((x, y) => x - y, a)]); {drain})"
            ),
        ),
    ] {
        workspace.variant(name, &format!("const sorted = (a) => {{ {body} }};"));
    }
    assert_eq!(workspace.judge("stress --strict --count 100 --seed 1", 0)["checked"], 100);
}
