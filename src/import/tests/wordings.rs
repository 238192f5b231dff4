//! Constraints in many wordings, each added to a small page that is understood without it.

use super::pages::{drafted, function_page};

/// A statement, an example's input, and constraints.
type Base = [&'static str; 3];

const ARRAY: Base = [
    "Given an array nums and an integer k.",
    "nums = [1,2,4,7], k = 2",
    "1 <= nums.length <= 99\n0 <= nums[i] <= 500\n1 <= k <= 500",
];
const TEXT: Base =
    ["Given strings s and t.", "s = \"0110\", t = \"1010\"", "1 <= s.length, t.length <= 99"];
const WORDS: Base = [
    "Given a list words and a string s.",
    "words = [\"abc\",\"de\"], s = \"de\"",
    "1 <= words.length <= 99\n1 <= words[i].length <= 9\nwords[i] consists of lowercase English letters.",
];
const GRID: Base = [
    "Given an m x n grid grid, where 0 is empty, 1 is a wall and 2 is the goal.",
    "grid = [[0,1,0],[0,0,2]]",
    "1 <= m, n <= 99\n0 <= grid[i][j] <= 2",
];
const POINTS: Base = [
    "Given a list points where points[i] = [xi, yi], and two lists.",
    "points = [[0,1],[2,3],[5,9]], from = [1,2], to = [1,3]",
    "1 <= points.length <= 99\nfrom.length == to.length == 2\n0 <= xi, yi, from[i], to[i] <= 99",
];
const GRAPH: Base = [
    "There is an undirected graph with n nodes, where edges[i] = [ui, vi] is an edge.",
    "n = 4, edges = [[0,1],[1,2],[1,3]]",
    "2 <= n <= 99\n1 <= edges.length <= 500\n0 <= ui, vi < n\nui != vi",
];

const READ: [(Base, &str, &str); 30] = [
    (ARRAY, "No two values in nums are the same", "0..500 distinct"),
    (
        ARRAY,
        "The test data has been chosen so that the entries of nums do not repeat",
        "0..500 distinct",
    ),
    (ARRAY, "nums is sorted in a strictly increasing manner", "0..500 distinct sorted"),
    (ARRAY, "k is smaller than or equal the size of nums", "k : 1..min(500, n)"),
    (ARRAY, "The sum of nums is divisible by k", "where sum(nums) % k == 0"),
    (ARRAY, "The first element of nums is 1", "where nums[0] == 1"),
    (ARRAY, "At least one element in nums is greater than k", "any(i in 0..n - 1, nums[i] > k)"),
    (
        ARRAY,
        "Half of the integers in nums are even",
        "2 * count(i in 0..<len(nums), nums[i] % 2 == 0) == n",
    ),
    (ARRAY, "k is in [2, 9]", "k : 2..9"),
    (
        ARRAY,
        "nums is an ascending array that is possibly rotated",
        "nums[(i + 1) % len(nums)]) <= 1",
    ),
    (ARRAY, "nums may contain duplicates, but it is sorted", "0..500 sorted"),
    (ARRAY, "The answer fits in a 64-bit integer", "where -2^63 <= result <= 2^63 - 1"),
    (TEXT, "s[i] == '0' or s[i] == '1'\nt is a binary string", "s[n] : [01]; t[m] : [01]"),
    (TEXT, "s and t consist of binary digits", "s[n] : [01]; t[m] : [01]"),
    (TEXT, "s and t are binary strings\ns and t are distinct strings", "where s != t"),
    (TEXT, "s and t are binary strings\nt is an anagram of s", "count(t, i) == count(s, i)"),
    (TEXT, "s and t consist of digits\ns does not contain '7'", "s[n] : [012345689]"),
    (WORDS, "s is one of the words", "m : 1..9; words[n][1..9] : [a-z]; s[m] : [a-z]; where any("),
    (WORDS, "s is in words\nEach word in words is unique", "distinct rows; s[m] : [a-z];"),
    (GRID, "There are at most 10 walls in the grid", "where count(grid, 1) <= 10"),
    (GRID, "There is only one goal cell", "where count(grid, 2) == 1"),
    (GRID, "The number of cells equal to 1 does not exceed 5", "where count(grid, 1) <= 5"),
    (POINTS, "The x coordinates are distinct", "0..99 distinct, 0..99"),
    (
        POINTS,
        "xi and yi are distinct",
        "(x y)[n] : 0..99; from[2] : 0..99; to[2] : 0..99; where x != y",
    ),
    (POINTS, "xi < xi+1", "0..99 distinct sorted, 0..99"),
    (POINTS, "points[i][1] < points[i + 1][0]", "all(i in 0..n - 2, y[i] < x[i + 1])"),
    (POINTS, "from != to", "where from != to"),
    (POINTS, "points[i] != from", "(x[i], y[i]) != (from[0], from[1])"),
    (GRAPH, "Each edge appears at most once", "graph(n) simple base 0"),
    (GRAPH, "The graph may not be simple, but it is connected", "graph(n) connected base 0"),
];

fn with(base: Base, constraint: &str) -> String {
    let [statement, input, constraints] = base;
    drafted(&function_page(statement, input, "1", &format!("{constraints}\n{constraint}.")))
}

#[test]
fn a_constraint_is_read_in_other_words() {
    for (base, constraint, part) in READ {
        let spec = with(base, constraint);
        assert!(spec.contains(part) && !spec.contains("unread"), "{constraint}\n{spec}");
    }
}

#[test]
fn a_clause_that_is_not_understood_is_never_dropped() {
    let permissions =
        [(ARRAY, "nums is not necessarily sorted"), (GRAPH, "There may be repeated edges")];
    for (base, constraint) in READ.map(|it| (it.0, it.1)).into_iter().chain(permissions) {
        for clause in [", and it is lucky", " except for one", " unless n is lucky"] {
            let spec = with(base, &format!("{constraint}{clause}"));
            assert!(spec.contains("// unread: "), "{constraint}{clause}\n{spec}");
        }
    }
    assert!(with(GRID, "There is at least one 1 in grid that is lucky").contains("// unread: "));
}

#[test]
fn a_power_that_a_copy_has_flattened_is_restored_or_doubted() {
    let page =
        |bound| drafted(&function_page("", "n = 3, k = 1", "1", &format!("1 <= n <= 30\n{bound}")));
    assert!(page("0 <= k < 250").contains("k : 0..2^50 - 1"));
    assert!(page("0 <= k <= 250").contains("k : 0..250"));
    assert!(
        page("1 <= k <= 2n - 1").contains("// unread: 1 <= k <= 2n - 1 (2n was read as a product")
    );
}

#[test]
fn lists_whose_rows_have_parts_or_kinds() {
    for (statement, input, constraints, expected) in [
        (
            "You are given a tree, as the parent of each node.",
            "parent = [-1,2,0]",
            "1 <= n == parent.length <= 9\nparent[0] == -1\n0 <= parent[i] < n for i > 0",
            "n : 1..9; (u v)[n - 1] : tree(n) base 0; call task(parent = parents(u, v)) -> int",
        ),
        (
            "A query is [1, l, r] or [2, x].",
            "queries = [[2,7],[1,0,3]]",
            "1 <= queries.length <= 9\n0 <= l <= r <= 5\nIf queries[i][0] == 2, then 1 <= queries[i][1] <= 8",
            "n : 1..9; queries[n] either; | 1 l r : 0..5, l..5; | 2 x : 1..8; call task(queries) -> int",
        ),
        (
            "Here logs[i] = [namei, codei].",
            "logs = [[\"ann\",\"07\"]]",
            "1 <= logs.length <= 9\n1 <= namei.length <= 5\ncodei.length == 2\nnamei consists of lowercase letters.\ncodei consists of digits.",
            "n : 1..9; (name[1..5] code[2])[n] : [a-z], [0-9]; call task(logs = (name code)) -> int",
        ),
        (
            "",
            "heights = [4,2]",
            "1 <= arr.length <= 9\n1 <= arr[i] <= 8",
            "n : 1..9; heights[n] : 1..8; call task(heights) -> int",
        ),
    ] {
        assert_eq!(drafted(&function_page(statement, input, "1", constraints)), expected);
    }
    let tighter = "1 <= n == parent.length <= 9\nparent[0] == -1\n-1 <= parent[i] <= 2\nparent represents a valid tree.";
    assert!(drafted(&function_page("", "parent = [-1,2,0]", "1", tighter)).contains("unread"));
}

#[test]
fn the_order_of_a_classs_calls() {
    let page = |constraint: &str| {
        drafted(&format!(
            "Log() makes it.\nvoid add(int time) notes it.\nint recent(int time) counts.\nExample 1:\nInput\n\
            [\"Log\",\"add\",\"recent\"]\n[[],[1],[4]]\nOutput\n[null,null,1]\nConstraints:\n1 <= time <= 99\n\
            add and recent are called at most 50 times in total.\n{constraint}"
        ))
    };
    for (constraint, part) in [
        ("The first call is always add.", "| recent(time2) -> int : 1..99 if before(add) > 0"),
        ("At least one call will be made to recent.", "where count(calls, \"recent\") >= 1"),
        (
            "time is strictly increasing across all calls.",
            "time[i - 1] + time2[i - 1] < time[i] + time2[i]",
        ),
    ] {
        let spec = page(constraint);
        assert!(spec.contains(part) && !spec.contains("unread"), "{spec}");
    }
}
