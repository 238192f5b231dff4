//! Whole pages, written for these tests in the manner of each site.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::scaffold;

fn file(page: &str, name: &str) -> String {
    let files = scaffold("task", page).unwrap_or_else(|error| panic!("{page}\n{error:#}"));
    let found = files.into_iter().find(|(path, _)| path.ends_with(name));
    found.map_or_else(String::new, |(_, bytes)| String::from_utf8(bytes).unwrap())
}

/// The drafted spec on one line, with only its `unread` comments.
pub fn drafted(page: &str) -> String {
    let spec = file(page, "input.spec");
    let is_shown =
        |line: &&str| !line.is_empty() && (!line.starts_with("//") || line.contains("unread:"));
    spec.lines().filter(is_shown).map(str::trim).collect::<Vec<_>>().join("; ")
}

pub fn function_page(statement: &str, input: &str, output: &str, constraints: &str) -> String {
    format!(
        "{statement}\n\nExample 1:\nInput: {input}\nOutput: {output}\n\nConstraints:\n{constraints}\n"
    )
}

pub fn program_page(constraints: &str, input: &str, sample: &str) -> String {
    let constraints = if constraints.is_empty() {
        String::new()
    } else {
        format!("## Constraints\n{constraints}\n")
    };
    format!(
        "{constraints}## Input\n{input}\n## Output\nPrint it.\n```input1\n{sample}\n```\n```output1\n1\n```\n"
    )
}

#[test]
fn a_function_page_reads_alike_in_every_dress() {
    let plain = function_page(
        "Count them.",
        "nums = [3,-1], k = 2",
        "1",
        "1 <= k <= n == nums.length <= 2 * 105\n-231 <= nums[i] <= 231 - 1\u{200b}",
    );
    let markdown = "Count them.\n\n**Example 1:**\n```\nInput: nums = [3,-1], k = 2\nOutput: 1\n```\n**Constraints:**\n\
        * `1 <= k <= n == nums.length <= 2 * 10^5`\n* `-2^31 <= nums[i] <= 2^31 - 1`\n\n**Follow up:** Is O(1) space enough?";
    let html = "<p>Count them.</p>\n<p><strong>Example 1:</strong></p>\n<pre>\n<strong>Input:</strong> nums = [3,-1], k = 2\n\
        <strong>Output:</strong> 1\n</pre>\n<p><strong>Constraints:</strong></p>\n<ul>\n\
        <li><code>1 &lt;= k &lt;= n == nums.length &lt;= 2 * 10<sup>5</sup></code></li>\n\
        <li><code>-2<sup>31</sup> &lt;= nums[i] &lt;= 2<sup>31</sup> - 1</code></li></ul><script>Input: 1</script>";
    for page in [&*plain, markdown, html] {
        assert_eq!(
            drafted(page),
            "n : 1..2e5; nums[n] : -2^31..2^31 - 1; k : 1..n; call task(nums, k) -> int"
        );
    }
}

#[test]
fn the_stock_phrases_of_function_pages() {
    for (statement, input, constraints, expected) in [
        (
            "",
            "a = [1,4]",
            "2 <= a.length <= 9\n0 <= a[i] < 50\nAll the integers of a are unique.\na is sorted in ascending order.",
            "n : 2..9; a[n] : 0..49 distinct sorted; call task(a) -> int",
        ),
        (
            "",
            "words = [\"ab\",\"c\"], s = \"a?\"",
            "1 <= words.length, s.length <= 9\n1 <= words[i].length <= 5\nwords[i] consists of only lowercase English letters.\n\
             s consists of lowercase English letters and '?'.",
            "n : 1..9; m : 1..9; words[n][1..5] : [a-z]; s[m] : [a-z?]; call task(words, s) -> int",
        ),
        (
            "",
            "grid = [[\"#\",\".\"],[\".\",\".\"]]",
            "m == grid.length\nn == grid[i].length\n1 <= m, n <= 8\ngrid[i][j] is either '.' or '#'.",
            "m : 1..8; n : 1..8; grid[m][n] : [.#]; call task(grid) -> int",
        ),
        (
            "You are given a tree, where edges[i] = [ai, bi] joins two nodes.",
            "n = 3, edges = [[0,1],[2,1]]",
            "2 <= n <= 50\nedges.length == n - 1\n0 <= ai, bi < n",
            "n : 2..50; (a b)[n - 1] : tree(n) base 0; call task(n, edges = (a b)) -> int",
        ),
        (
            "Given the root of a binary search tree, count its leaves.",
            "root = [2,null,3]",
            "The number of nodes in the tree is in the range [0, 100].\n1 <= Node.val <= 500",
            "n : 0..100; root[n] : 1..500 distinct sorted binary; call task(root) -> int",
        ),
    ] {
        assert_eq!(drafted(&function_page(statement, input, "1", constraints)), expected);
    }
}

#[test]
fn a_class_gets_its_operations() {
    let page = "Pile() makes it.\nvoid push(int weight) adds one.\nint pop() takes one.\nlong total() weighs all.\nExample 1:\n\
        Input\n[\"Pile\",\"push\",\"pop\"]\n[[],[4],[]]\nOutput\n[null,null,4]\nConstraints:\n1 <= weight <= 9\n\
        pop will always be called on non-empty piles.\nAt most 500 calls will be made.";
    let expected = "class Pile() calls[1..500]; | push(weight) : 1..9; | pop() -> int if before(push) > before(pop); | total() -> long";
    assert_eq!(drafted(page), expected);
    let examples_only = page.split("Constraints").next().unwrap();
    assert!(drafted(examples_only).contains("// unread: the page has no Constraints"));
}

#[test]
fn what_is_not_understood_or_is_guessed_or_fails_an_example_is_said() {
    let bounds = "1 <= a.length <= 9\n1 <= a[i] <= 9";
    for (statement, constraints, unread) in [
        ("", &*format!("{bounds}\na is a mountain."), "a is a mountain"),
        ("", &format!("{bounds}\na is sorted."), "a is sorted"),
        ("It is guaranteed that a split exists.", bounds, "It is guaranteed that a split exists"),
        ("If there are several answers, return any of them.", bounds, "needs a checker"),
        ("", "1 <= a.length <= 9", "guessed from the examples: a"),
        ("", "1 <= a.length <= 9\n1 <= a[i] <= 2", "1 <= a[i] <= 2"),
    ] {
        let spec = drafted(&function_page(statement, "a = [3,1]", "1", constraints));
        assert!(
            spec.split("; ").any(|line| line.starts_with("// unread: ") && line.contains(unread)),
            "{spec}"
        );
    }
}

#[test]
fn a_topcoder_page_gives_bounds_and_limits() {
    let page = "Definition\nClass:\tFloor\nMethod:\tcover\nMethod signature:\tlong cover(String[] rows, int k)\nLimits\nTime limit (s):\t3.000\n\
        Memory limit (MB):\t512\nConstraints\n-\trows will contain between 2 and 20 elements, inclusive.\n\
        -\tEach element of rows will contain between 1 and 30 characters, inclusive.\n\
        -\tAll elements of rows will have the same length.\n-\tEach character in rows will be '.' or 'X'.\n\
        -\tk will be between 1 and 1,000,000, inclusive.\nExamples\n0)\n{\".X\", \"..\"}\n4\nReturns: 3\n";
    assert_eq!(
        drafted(page),
        "h : 2..20; w : 1..30; rows[h][w] : [.X]; k : 1..1e6; call Floor.cover(rows, k) -> long"
    );
    assert_eq!(file(page, "problem.toml"), "time_limit = 3.0\nmemory_limit = 512\n");
}

#[test]
fn nodes_prefixes_and_promises_of_the_answer() {
    let list = "1 <= a.length <= 9\n0 <= a[i] <= 9";
    for (statement, input, output, constraints, expected) in [
        (
            "It is guaranteed the answer fits in a 32-bit integer.",
            "a = [1,2]",
            "3",
            list,
            "a[n] : 0..9; call task(a) -> int; where -2^31 <= result <= 2^31 - 1",
        ),
        ("", "a = [1,2,0]", "2, a = [1,2,_]", list, "a[n] : 0..9; call task(a) -> a prefix"),
        (
            "",
            "inorder = [2,1], postorder = [2,1]",
            "[1,2]",
            "1 <= inorder.length <= 9\npostorder.length == inorder.length\n0 <= inorder[i], postorder[i] <= 20",
            "root[n] : 0..20 distinct binary; call task(inorder(root), postorder(root)) -> int[]",
        ),
        (
            "Given the root of an n-ary tree, count its leaves.",
            "root = [1,null,2,3]",
            "2",
            "The number of nodes in the tree is in the range [1, 9].\n0 <= Node.val <= 9",
            "root[n] : 0..9; parent[i in 1..<n] : 0..<i; call task(children(root, parent)) -> int",
        ),
        (
            "TreeNode task(TreeNode root, TreeNode p) finds its cousin.",
            "root = [1,2,3], p = 3",
            "2",
            "The number of nodes in the tree is in the range [1, 9].\n0 <= Node.val <= 9\nAll Node.val are unique.\np will exist in the tree.",
            "root[n] : 0..9 distinct binary; p : 0..<n; call task(root, root[p]) -> node",
        ),
    ] {
        let page = function_page(statement, input, output, constraints);
        assert_eq!(drafted(&page), format!("n : 1..9; {expected}"));
    }
}

#[test]
fn the_rules_of_judging_go_to_the_settings() {
    let page = |statement, output| function_page(statement, "n = 2", output, "1 <= n <= 9");
    assert_eq!(
        file(&page("You may return the answer in any order.", "[1,2]"), "problem.toml"),
        "order = \"any\"\n"
    );
    assert_eq!(
        file(&page("Answers within 10-5 will be accepted.", "0.5"), "problem.toml"),
        "float_tolerance = 1e-5\n"
    );
    assert_eq!(file(&page("You may paint the cells in any order.", "1"), "problem.toml"), "");
    let explained = |output| drafted(&page("", output));
    assert!(
        explained("\"ab\"\nExplanation: \"ba\" is also a valid answer.")
            .contains("needs a checker")
    );
    assert!(!explained("2\nExplanation: \"ba\" is also a valid answer.").contains("unread"));
    let limits = "time limit per test\n1.5 seconds\nmemory limit per test\n256 megabytes\ninput\nstandard input\n";
    let page = limits.to_owned() + &program_page("", "The only line contains n (1 ≤ n ≤ 9).", "3");
    assert_eq!(file(&page, "problem.toml"), "time_limit = 1.5\nmemory_limit = 256\n");
}

const SEEDS: [&str; 4] = [
    include_str!("../../../fuzz/pages/function"),
    include_str!("../../../fuzz/pages/class"),
    include_str!("../../../fuzz/pages/format"),
    include_str!("../../../fuzz/pages/prose"),
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_page_is_refused_or_gives_a_spec_that_admits_its_samples(
        seed in 0..SEEDS.len(),
        changes in prop::collection::vec(
            (0..600_usize, 0..6_usize, "(é|≤|==|<|,|\\.\\.\\.|[-_^{}()\\[\\]|'$` \n019aijnH]|99999999999999999999){0,3}"),
            1..4,
        ),
    ) {
        let mut page: Vec<char> = SEEDS[seed].chars().collect();
        for (at, length, new) in changes {
            let at = at % page.len();
            page.splice(at..page.len().min(at + length), new.chars());
        }
        let files = scaffold("task", &String::from_iter(page)).unwrap_or_default();
        if let Some((_, source)) = files.iter().find(|(path, _)| path.ends_with("input.spec")) {
            let spec = super::spec(str::from_utf8(source).unwrap());
            for (_, input) in files.iter().filter(|(path, _)| path.extension() == Some("in".as_ref())) {
                prop_assert!(spec.read(&input[..], "sample").is_ok());
            }
        }
    }
}
