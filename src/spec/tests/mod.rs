mod forms;
mod nodes;

use serde_json::json;

use super::*;

const PATH: &str = "h w : 1..50\ngrid[h][w] : 0..1\nk : 0..<h\nwhere grid[k][0] == 1
call walk(grid, k) -> int";
const OPS: &str = "n q : 1..9\nops[q] either\n  | 1 i x : 1..n, -1e18..1e18\n  | 2 i : 1..n
call run(n, ops) -> long[]";

fn spec(text: &str) -> Spec {
    Spec::parse(text, "input.spec").unwrap_or_else(|error| panic!("{error}"))
}

fn read(spec: &Spec, text: &str) -> Input {
    spec.read(text.as_bytes(), "1.in").unwrap_or_else(|error| panic!("{error}"))
}

fn printed(spec: &Spec, input: &Input, print: fn(&Spec, &Input, &mut Vec<u8>)) -> String {
    let mut bytes = Vec::new();
    print(spec, input, &mut bytes);
    String::from_utf8(bytes).unwrap()
}

fn assert_says(error: Diagnostic, words: &str) {
    assert!(error.to_string().contains(words), "no `{words}` in:\n{error}");
}

#[test]
fn numbers_and_signs_are_taken_as_people_type_them() {
    for range in [
        "-5..200000",
        "-5 .. 2e5 // n ≤ 2·10⁵",
        "−5..2*10^5",
        "–5…2×10^5",
        "\t-5\u{a0}..\u{a0}200_000",
        "-5..<0.2e6+1",
        "-5..=2 * 10**5",
        "-5..2·10⁵",
    ] {
        let hull = spec(&format!("\n  n: {range}\n\n")).variables[0].hull;
        assert_eq!(hull, Interval { low: -5, high: 200_000 }, "{range}");
    }
    let all = spec("x : -9223372036854775808..9223372036854775807");
    assert_eq!(all.size(&read(&all, "-9223372036854775808")), 1 << 63);
}

#[test]
fn a_faulty_spec_is_refused_with_its_cause() {
    let deep = format!("n : 1..{}1{}", "(".repeat(5000), ")".repeat(5000));
    let long = format!("n : 1..1{}", "+1".repeat(5000));
    let many: String = (0..300).map(|index| format!("x{index} : 1..2\n")).collect();
    for (text, words) in [
        ("", "declares nothing"),
        ("n 1..5", "expected `:`"),
        ("# size\nn : 1..5", "comments start with `//`"),
        ("size : 1..5\na[sise] : 1..5", "did you mean `size`?"),
        ("a[n] : 1..5\nn : 1..5", "names refer only backwards"),
        ("n : 1..5\na[n : 1..5", "expected `]`"),
        ("n : 5..1", "this range is empty"),
        ("n : 1..1e19", "must fit in 64 bits"),
        ("n : 1..100,000", "large numbers have no commas"),
        ("n : 1..2.5", "not an integer"),
        ("n : [1, 100]", "a range of integers is `1..9`"),
        ("1 <= n <= 5", "expected a name"),
        ("n : 1..5 unique", "`distinct`"),
        ("n n : 1..5", "declared twice"),
        ("a b c : 1..5, 1..6", "fewer domains"),
        ("s[3] : [z-a]", "runs backwards"),
        ("s[3] : [а-я]", "not ASCII"),
        ("a[3] : 1..5\nwhere a < 3", "this is a list"),
        ("n : 1..5\nwhere n", "a condition is needed"),
        ("n : 1..5\ntests 1..5", "put it on the first line"),
        ("n : 1..5\ne[n] : tree(n)", "two columns of a record"),
        ("n : 1..5\ncall f(n) -> float", "expected a type"),
        ("g[1..3][0..3] : 0..1\nk : 1..2", "their end cannot be told"),
        (&deep, "limit of 32 levels"),
        (&long, "limit of 500 terms"),
        (&many, "limit of 200 variables"),
        (&" ".repeat(1 << 20), "limit of 64 KiB"),
    ] {
        assert_says(Spec::parse(text, "input.spec").unwrap_err(), words);
    }
}

#[test]
fn loose_spacing_reads_as_the_canonical_text() {
    for (source, loose, canonical) in [
        (PATH, "\n2\t 2 \n\n 1  0\n1 1\n\n1", "2 2\n1 0\n1 1\n1\n"),
        ("n : 0..3\na[n] : 1..2\nk : 1..2", "0\n2", "0\n\n2\n"),
        ("a[2] b[2] : 1..4", "1 2 3 4", "1 2\n3 4\n"),
        ("s[1..3] t[1..3] : [a-z]", "ab\nc\n", "ab c\n"),
        ("k a[k] : 0..3, 1..9", "2  7 8\n\n", "2 7 8\n"),
        ("s[0..9] : [a-z ]", " a b", " a b\n"),
        ("(x y)[1..3] : 1..9\nk : 1..9", "1 2\n\n\n3", "1 2\n\n3\n"),
    ] {
        let spec = spec(source);
        assert_eq!(printed(&spec, &read(&spec, loose), Spec::print), canonical);
    }
}

#[test]
fn a_faulty_input_is_refused_at_its_line_and_the_specs() {
    let graph = "n m : 1..9\n(u v)[m] : graph(n) simple connected";
    for (source, text, words, line, spec_line) in [
        (PATH, "2 51\n", "`w` is 51, outside 1..50", 1, 1),
        (PATH, "2 2\n1 0\n\n1 2\n0\n", "`grid` has 2, outside 0..1", 4, 2),
        (PATH, "2 2\n1\n0 1 1\n0\n", "the line ends where a value of `grid` is due", 2, 2),
        (PATH, "2 2\n1 0 1\n1\n0\n", "the line goes on after `grid`", 2, 2),
        (PATH, "1 2\n1 0\n", "the input ends where a value of `k` is due", 2, 3),
        (PATH, "1 2\n01\n0", "leading zeros", 2, 2),
        (PATH, "1 1\n0\n0\n", "`grid[k][0] == 1` does not hold", 3, 4),
        (PATH, "1 1\n1\n0\n7\n", "the input goes on", 4, 3),
        (OPS, "2 1\n3 1\n", "has no kind `3`", 2, 2),
        ("s[3] : [a-c]", "abd", "`s` has `d`", 1, 1),
        ("s[3] : [a-c]", "ab", "the line has 2", 1, 1),
        ("a[3] : 1..5 distinct", "1 2 1", "1 twice", 1, 1),
        ("a[3] : 1..5 sorted", "1 3 2", "2 after 3", 1, 1),
        ("a[3] : 1..5 sum 4", "1 3 2", "sums to 6, not 4", 1, 1),
        (graph, "3 2\n1 2\n2 1\n", "is repeated", 3, 2),
        (graph, "3 1\n1 2\n", "2 separate components", 2, 2),
        ("(u v)[3] : tree(4)", "1 2\n2 3\n3 1\n", "closes a cycle", 3, 1),
        ("tests 1..5 total n <= 5\nn : 1..5", "2\n3\n3\n", "`n` totals 6, over 5", 3, 1),
        ("h w : 0..1e18\ng[h][w] : 0..1", "1000000000000 0\n", "the input ends", 1, 2),
    ] {
        let spec = spec(source);
        let errors = [
            spec.read(text.as_bytes(), "1.in").err(),
            spec.validate(text.as_bytes(), "1.in", &[]).err(),
        ];
        for error in errors.map(|error| error.expect(text)) {
            for words in [words, &format!("1.in:{line}:"), &format!("input.spec:{spec_line}:")] {
                assert_says(error.clone(), words);
            }
        }
    }
}

#[test]
fn an_endless_line_is_refused_without_being_held() {
    for source in ["n : 1..9", "s[1..1e5] : [0-9]"] {
        let endless = std::io::BufReader::new(std::io::repeat(b'7'));
        assert!(spec(source).validate(endless, "1.in", &[]).is_err());
    }
}

#[test]
fn conditions_follow_the_expression_language() {
    let spec = spec("n : 1..9\na[n] : -9..9\ns[n][1..3] : [a-c]\n(l r)[2] : 1..n");
    let text = "2\n-3 5\nab\nc\n1 2\n2 2\n";
    let input = read(&spec, text);
    for (source, expected) in [
        ("sum(a) == 2 && min(a) = -3 and max(a) ≤ 5", true),
        ("abs(a[0]) == 3 and max(n, 7, 4) == 7 and 2n == 4", true),
        ("a[0] % 2 == 1 and a[0] / 2 == -2 and -2^2 == -4", true),
        ("1 < n < 2", false),
        ("not (n, a[1]) != (2, 5)", true),
        ("n < 3 or a[7] == 0", true),
        ("s[0] == \"ab\" and s[0] < s[1] and s[1][0] == 'c' and count(s, 'a') == 1", true),
        ("len(s) == 2 and len(s[1]) == 1", true),
        ("l <= r", true),
        ("l < r", false),
    ] {
        let condition = spec.condition(source, "--where").unwrap();
        assert_eq!(condition.holds(&input).unwrap(), expected, "{source}");
        assert_eq!(spec.validate(text.as_bytes(), "1.in", &[&condition]).unwrap(), [expected]);
    }
    for (source, words) in
        [("a[n] > 0", "index 2"), ("1 / (n - 2) > 0", "zero"), ("n^200 > 0", "128 bits")]
    {
        assert_says(spec.condition(source, "--where").unwrap().holds(&input).unwrap_err(), words);
    }
}

#[test]
fn arguments_have_types_a_wire_form_and_a_literal() {
    let tree = "n : 1..9\n(u v c)[n-1] : tree(n) base 0, [ab]\ncall f((u v), c) -> bool";
    let candies = "h w : 1..9\nt[h][w] : [.#]\ncall Candies.moves(t) -> int";
    for (source, text, kind, wire, literal) in [
        (PATH, "1 2\n1 0\n0", (Type::Int, 0), "1 1 2 1 0 0 ", "grid = [[1,0]], k = 0"),
        (
            OPS,
            "2 2\n1 1 -5\n2 2",
            (Type::Long, 2),
            "1 2 2 3 1 1 -5 2 2 2 ",
            "n = 2, ops = [[1,1,-5],[2,2]]",
        ),
        (tree, "2\n0 1 b", (Type::String, 1), "1 1 2 0 1 1 1 b ", r#"u_v = [[0,1]], c = ["b"]"#),
        (candies, "2 2\n#.\n.#", (Type::String, 1), "1 2 2 #. 2 .# ", r##"{"#.", ".#"}"##),
    ] {
        let (spec, kind) = (spec(source), kind.0.nested(kind.1));
        let input = read(&spec, text);
        assert_eq!(spec.call().unwrap().arguments.last().unwrap().kind, kind);
        assert_eq!(printed(&spec, &input, Spec::print_arguments), wire.replace(' ', "\n"));
        assert_eq!(spec.literal(&input, |_| false).unwrap(), literal);
    }
}

#[test]
fn pasted_arguments_become_an_input_with_its_lengths() {
    let build = |source: &str, values: serde_json::Value| {
        let values: Vec<_> = match values {
            serde_json::Value::Object(named) => {
                named.into_iter().map(|(k, v)| (Some(k), v)).collect()
            }
            listed => {
                listed.as_array().unwrap().iter().map(|value| (None, value.clone())).collect()
            }
        };
        let spec = spec(source);
        spec.input_from_literals(&values).map(|input| printed(&spec, &input, Spec::print))
    };
    for (source, values, text) in [
        (PATH, json!({"k": 0, "grid": [[1, 0]]}), "1 2\n1 0\n0\n"),
        (PATH, json!({"board": [[1]], "row": 0}), "1 1\n1\n0\n"),
        (OPS, json!([2, [[2, 1], [1, 2, 9]]]), "2 2\n2 1\n1 2 9\n"),
        ("h w : 1..9\nt[h][w] : [.#]", json!([["#.", [".", "#"]]]), "2 2\n#.\n.#\n"),
        ("n : 0..9\nw[n][0..3] : [a-z]", json!([["ab", ""]]), "2\nab\n\n"),
        ("n : 1..9\n(u v)[n-1] : tree(n)\ncall f((u v)) -> int", json!([[[1, 2]]]), "2\n1 2\n"),
    ] {
        assert_eq!(build(source, values).unwrap(), text);
    }
    for (values, words) in [
        (json!([[[1, 0], [1]], 0]), "row 2 of `grid` has length 1, not 2"),
        (json!([[[1, 2]], 0]), "`grid` has 2, outside 0..1"),
        (json!([[1], 0]), "needs a list"),
        (json!([[[1]]]), "give each of these once: grid, k"),
    ] {
        assert_says(build(PATH, values).unwrap_err(), words);
    }
}

#[test]
fn coverage_names_the_unreached_bounds_and_grids_are_drawn() {
    let spec = spec(PATH);
    let (input, mut coverage) = (read(&spec, "2 1\n1\n1\n0"), Coverage::new(&spec));
    coverage.record(&input);
    assert_eq!(coverage.unreached(), ["h = 1", "h = 50", "w = 50", "grid = 0", "k = h - 1"]);
    assert_eq!(spec.grids(&input)[0].rows, [["1"], ["1"]]);
}

#[test]
fn each_cookbook_sample_is_valid_and_canonical() {
    let recipes: Vec<_> =
        include_str!("../../../docs/cookbook.md").split("```spec\n").skip(1).collect();
    assert_eq!(recipes.len(), 22);
    for recipe in recipes {
        let blocks: Vec<_> = recipe.split("```").collect();
        let (spec, sample) = (spec(blocks[0]), blocks[2].strip_prefix("input\n").unwrap());
        assert_eq!(printed(&spec, &read(&spec, sample), Spec::print), sample);
    }
}
