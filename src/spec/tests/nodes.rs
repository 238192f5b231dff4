//! Arguments that are made of other variables, unfinished results, and promises about results.

use super::*;

const GRAPH: &str = "n m : 0..6, max(n-1, 0)..9\n(u v)[m] : graph(n) simple connected\n";
const EDGES: &str = "n : 1..9\n(u v)[n-1] : tree(n) base 0\n";
const FAMILY: &str = "n : 0..9\nval[n] : 0..9\nup[i in 1..<n] : 0..<i\n";
const TREE: &str = "n : 1..9\nt[n] : 0..99 distinct binary\np : 0..<n\n";

fn finished(result: &str) -> String {
    String::from_utf8(usual_form(result.as_bytes()).into_owned()).unwrap().trim_end().to_owned()
}

#[test]
fn literals_are_leetcodes() {
    let list = "n : 0..9\n(val to)[n] : 0..9, -1..9\n";
    let grid = "n : 1..8\ng[n][n] : 0..1\n";
    let tree = "4\n5 3 8 null 4\n1\n";
    for (declared, passed, text, literal) in [
        (TREE, "t, t[p]", tree, "t = [5,3,8,null,4], p = 4"),
        (TREE, "preorder(t), postorder(t)", tree, "preorder = [5,3,4,8], postorder = [4,3,8,5]"),
        (TREE, "a = inorder(t), next(t)", tree, "a = [3,4,5,8], root = [5,3,8,null,4]"),
        (GRAPH, "neighbors(u, v)", "3 2\n3 1\n1 2\n", "adjList = [[2,3],[1],[1]]"),
        (GRAPH, "neighbors(u v)", "0 0\n", "adjList = []"),
        (EDGES, "parents(u, v)", "4\n3 0\n1 2\n3 2\n", "parent = [-1,2,3,0]"),
        (EDGES, "up = parents(u v)", "1\n", "up = [-1]"),
        (FAMILY, "children(val, up)", "4\n1 2 3 4\n0 0 2\n", "root = [1,null,2,3,null,null,4]"),
        (FAMILY, "next(complete(val))", "2\n1 2\n0\n", "root = [1,2]"),
        (list, "random(val, to)", "2\n7 -1\n8 0\n", "head = [[7,null],[8,0]]"),
        (grid, "quad(g)", "2\n0 1\n1 1\n", "g = [[0,1],[1,0],[1,1],[1,1],[1,1]]"),
    ] {
        let spec = spec(&format!("{declared}call f({passed}) -> int"));
        assert_eq!(spec.literal(&read(&spec, text), |_| false).unwrap(), literal);
    }
}

#[test]
fn a_node_is_counted_among_all_that_drivers_make() {
    let spec = spec(&format!("{TREE}l[2] : 0..9 linked\ncall f(l, t, t[p]) -> node"));
    let wire = printed(&spec, &read(&spec, "4\n5 3 8 null 4\n1\n6 7\n"), Spec::print_arguments);
    assert!(wire.ends_with("null\n4\n5\n"), "{wire}");
}

#[test]
fn what_cannot_be_made_is_refused_with_its_mend() {
    for (declared, rest, words) in [
        (FAMILY, "call f(preorder(val)) -> int", "`root[n] : 0..9 binary`"),
        (FAMILY, "call f(children(up, val)) -> int", "`parent[i in 1..<n] : 0..<i`"),
        (FAMILY, "call f(val, val[n]) -> int", "a tree or list that is passed before it"),
        (TREE, "call f(t[p], t) -> int", "a tree or list that is passed before it"),
        (TREE, "call f(t) -> t prefix", "only an array or a string has a prefix"),
        (TREE, "call f(next(t)) -> quad", "both named `Node`"),
        (TREE, "call f(t) -> binary\nwhere result > 0", "`result` needs a `call`"),
        ("n : 2..5\n(u v)[n] : graph(n)\n", "call f(neighbors(u, v)) -> int", "simple connected"),
        (GRAPH, "call f(parents(u, v)) -> int", "`(u v)[n-1] : tree(n) base 0`"),
        ("n : 2..2e5\n(u v)[n-0] : tree(n)", "", "one edge fewer"),
        ("s[3] : ascii(0..200)", "", "a code is 0 to 127"),
        ("o[2] either\n| 1 x : 0..1\n| 2 x : 0..1\n", "where x > 0", "several kinds have"),
        ("o[2] either\n| 1 x : 0..1\n| 2 y : 0..1\n", "where x > y", "columns of two kinds"),
    ] {
        assert_says(Spec::parse(&format!("{declared}{rest}"), "input.spec").unwrap_err(), words);
    }
    let tree = spec(&format!("{EDGES}call f(parents(u, v)) -> int"));
    for parents in [json!([0, 0]), json!([]), json!([-1, 2, 1]), json!([-1, 1]), json!([-1, 7])] {
        assert!(tree.input_from_literals(&[(None, parents)]).is_err());
    }
    let graph = spec(&format!("{GRAPH}call f(neighbors(u, v)) -> int"));
    assert_says(graph.input_from_literals(&[(None, json!([[2], []]))]).unwrap_err(), "LeetCode");
    let grid = spec("h w : 1..8\ng[h][w] : 0..1\ncall f(quad(g)) -> int");
    assert!(grid.read(&b"3 3\n0 0 0\n0 0 0\n0 0 0\n"[..], "1.in").is_err());
}

#[test]
fn the_new_words_still_name_variables() {
    let spec = spec(
        "ascii result : 1..2\nx : ascii\nnode[2] next[2] : 0..1\n(u v)[1] : 0..1\nwhere result == 2
        call f(node, next (u v)) -> node",
    );
    let call = spec.call().unwrap();
    assert!(spec.promise.is_none() && !spec.variables[2].is_text());
    assert_eq!((call.arguments.len(), &call.output), (3, &CallOutput::Changed(0)));
}

#[test]
fn a_drivers_result_is_finished_or_found_flawed() {
    for (result, wanted) in [
        ("@prefix 2 [4,5,6]", "[4,5]"),
        ("@prefix 1 \"ab\"", "\"a\""),
        ("@prefix 3 [4,5]", "returned 3"),
        ("@prefix -1 []", "returned -1"),
        ("@next 0 0 1 1 2 -1 2 -1 -1 2 3 -1 -1 -1", "[1,#,2,3,#]"),
        ("@next 0 0 1 -1 -1 0", "cycle"),
        ("@children 0 0 1 2 0 0", "cycle"),
        ("@quad 0 0 0 0 1 1 1 1 1 1 -1 -1 -1 -1", "[[0,1],[1,1],[1,1],[1,1],[1,1]]"),
        ("@neighbors 1 1 1 0 1 0", "[[]]"),
        ("@neighbors 1 0 1 0", "no copy"),
        ("@neighbors 0 0 1 1 1 1 1 0", "each once"),
        ("@random 1 1 7 -1 0 7 -1 1", "[[7,0]]"),
        ("@random 1 1 7 -1 0 7 -1 0", "no copy"),
        ("@random 1 1 7 1 0 7 -1 1", "were changed"),
        ("@random 0 0 7 -1 5", "cut short"),
    ] {
        let text = finished(result);
        assert!(text == wanted || (text.starts_with(FLAWED) && text.contains(wanted)), "{text}");
    }
}

#[test]
fn pasted_outputs_take_the_usual_form() {
    let call = |rest: &str| spec(&format!("{TREE}a[n] : 0..9\ncall f({rest}")).call().cloned();
    let prefix = call("a) -> a prefix").unwrap();
    assert_eq!(prefix.fit_notation("2, nums = [2, 2,_,_]").unwrap(), "[2,2]");
    assert_eq!(prefix.fit_notation("0, nums = [_]").unwrap(), "[]");
    assert_eq!(call("next(t)) -> next").unwrap().fit_notation("[1, #]").unwrap(), "[1,#]");
    let quad = call("a) -> quad").unwrap().fit_output(&json!([[0, 0], [1, 0], null]));
    assert_eq!(quad, Some(json!([[0, 1], [1, 0]])));
}

#[test]
fn a_promise_reads_a_result_of_any_size() {
    let huge = "9".repeat(400);
    for (kind, condition, keeps, breaks) in [
        ("int", "result <= 2e9", "2000000000", huge.as_str()),
        ("int", "result <= n", "nonsense", "4"),
        ("double", "abs(result) <= 0.5", "-0.5", "0.50001"),
        ("int[][]", "len(result) < 2 and sum(result[0]) > 0", "[[1,2]]", "[[1],[2]]"),
        ("string[]", "all(i in 0..<len(result), len(result[i]) < 2)", "[\"a\"]", "[\"\",\"ab\"]"),
    ] {
        let spec = spec(&format!("n : 1..9\nwhere {condition}\ncall f(n) -> {kind}"));
        let (promise, input) = (spec.promise.as_ref().unwrap(), read(&spec, "3"));
        let is_broken = |it: &str| promise.is_broken(&spec, Some(&input), it.as_bytes());
        assert!(!is_broken(keeps) && is_broken(breaks), "{condition}");
        assert_eq!(promise.text(), condition);
    }
    assert!(
        is_wrapped(b"[1,-1294967296]\n", b"[1,3000000000]") && !is_wrapped(b"1", b"3000000000")
    );
}

#[test]
fn infinity_in_place_of_minus_one_is_no_overflow() {
    assert!(!is_wrapped(b"-1", i64::MAX.to_string().as_bytes()));
}

#[test]
fn characters_that_cannot_be_seen_are_stored_by_their_codes() {
    let spec = spec("s[1..9] c : ascii\ncall f(s, c) -> int");
    let input = read(&spec, "a\\x00\\x20\\x5c \\x0A\n");
    assert_eq!(printed(&spec, &input, Spec::print), "a\\x00\\x20\\x5c \\x0a\n");
    assert_eq!(printed(&spec, &input, Spec::print_arguments), "1\n4\na\0 \\\n1\n\n\n");
    assert_says(spec.read(&b"a\\n b\n"[..], "1.in").unwrap_err(), "starts a code");
}
