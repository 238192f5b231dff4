//! Sets, decimals, patterns, indices, rules on rows, and what functions and classes are given.

use super::*;

const CACHE: &str = "size : 1..9\nclass Cache(size) ops[1..9]
  | put(key[0..3], value) : [a-z], 0..9
  | get(key[1..3]) -> double : [a-z] if before(put) > 0\n  | clear()";

#[test]
fn later_forms_read_as_their_canonical_text() {
    for (source, loose, canonical) in [
        ("x y : -2..2 decimals 2", "-.5 1.2500", "-0.50 1.25\n"),
        ("a[2] f : {\"up\", \"U\"}, {false, true}", "U  up True", "U up true\n"),
        ("n : 1..3\nd[i in 1..n][n-i] : 1..9\nk : 1..9", "3\n1 2\n3\n4", "3\n1 2\n3\n\n4\n"),
        ("(s[1..3] k a[k])[2] : [a-z], 0..2, 1..9", "ab 0\n\nc 2 1  2", "ab 0\nc 2 1 2\n"),
        ("(k s[0..9])[2] : 1..9, [a-z ]", "1  a b\n2", "1  a b\n2\n"),
        ("w[1..3][1..3] : [a-z] inline", " ab  c ", "ab c\n"),
        ("w[2][0..2][1..3] : [a-z]", "\nab c", "\nab c\n"),
        ("t[0..9] : 0..9 binary", "1 null 2 3 null", "1 null 2 3\n"),
        ("t[0..9] : 0..9 binary\nk : 1..2", "null\n2", "\n2\n"),
        (CACHE, "2\nput 0 5\nput 2 ab 1\nget ab\nclear", "2\nput 0 5\nput 2 ab 1\nget ab\nclear\n"),
    ] {
        let spec = spec(source);
        assert_eq!(printed(&spec, &read(&spec, loose), Spec::print), canonical, "{source}");
    }
}

#[test]
fn an_input_that_breaks_a_later_form_is_refused_with_its_cause() {
    for (source, text, words) in [
        ("p[i in 2..4] : 1..<i", "1 3 1", "`p` has 3, outside 1..2"),
        ("g[i in 1..2][j in 1..2] : 0..i*j", "1 2\n3 4", "`g` has 3, outside 0..2"),
        ("(x y)[3] : 1..3 distinct rows", "1 2\n2 1\n1 2", "row 3 repeats row 1"),
        ("(x y z)[2] : 1..3 distinct rows (x y)", "1 2 3\n1 2 1", "row 2 repeats row 1"),
        ("w[2][1..2] : [ab] distinct rows", "ab\nab", "row 2 repeats row 1"),
        ("g[2][2] : 1..3 distinct in rows", "1 2\n1 1", "twice, but must be distinct in rows"),
        ("(u v)[1] : 1..3 sorted in rows", "2 1", "does not hold in row 1"),
        ("a[2] : 1..3 sorted descending", "1 2", "must be sorted descending"),
        ("a[2] k : 1..3\nwhere distinct(a, k)", "1 2 2", "`distinct(a, k)` does not hold"),
        ("a[2] : {-1, 1}", "1 0", "`a` has 0, which the spec does not list"),
        ("op : {\"add\", \"remove\"}", "Add", "needs one of `add`, `remove`, not `Add`"),
        ("x : 0..1 decimals 2", "0.125", "at most 2 decimals"),
        ("x : 0..1 decimals 2", "1.5", "`x` is 1.50, outside 0.00..1.00"),
        ("w[2][1..3] : [ab] match \"a+b\"", "ab\naba", "string 2 of `w` does not match \"a+b\""),
        ("w[2][1..3] : [ab] total 4", "ab\naba", "totals 5, over 4"),
        ("t[3] : 1..9 sorted binary", "2 3 1", "must be sorted"),
        ("t[3] : 1..9 binary", "2 null 1", "has room for 3 here, and the line has 2"),
        ("t[1..3] : 1..9 binary", "2 null null 1", "the line goes on"),
        ("(u v)[2] : graph(2) directed acyclic", "1 2\n2 1", "the edges have a cycle"),
        (CACHE, "2\nclear\nget a", "`before(put) > 0` does not hold in row 2"),
    ] {
        let spec = spec(source);
        assert_says(spec.read(text.as_bytes(), "1.in").expect_err(source), words);
        assert_says(spec.validate(text.as_bytes(), "1.in", &[]).expect_err(source), words);
    }
}

#[test]
fn a_faulty_later_form_is_refused_with_its_cause() {
    for (text, words) in [
        ("a[3] : {1, 1}", "a member twice"),
        ("n : 1..5\na[3] : {-1, 1..n}", "leave values out in a `where` line"),
        ("a[3] : {0..1e18}", "limit of 1000 members"),
        ("a[3] : {\"a\", 1}", "expected quotes"),
        ("op : {\"add\"}\nwhere op == \"ad\"", "`op` is never this word"),
        ("s[3] : [a-z] match \"(a\"", "unclosed group"),
        ("s[3] : [a-z] match \"[0-9]+\"", "no string of this class and length matches"),
        ("s[30] : [ab] match \".*a.{20}\"", "limit of 2000 states"),
        ("a[3] : 1..9 match \"1+\"", "only strings"),
        ("x : 0..1 decimals 2\nwhere x / 2 < 1", "multiply instead"),
        ("x : 0..1 decimals 2\na[x] : 1..2", "not an integer"),
        ("x : 0..1e18 decimals 2", "must fit in 64 bits"),
        ("a[3] : 1..9 distinct rows", "this modifier is for rows"),
        ("(a[0..2] x)[2] : 1..9", "cannot be told from the next column"),
        ("w[2][2][0..3] : [a-z]", "could not be told apart"),
        ("s[3] : [a-z] linked", "hold integers"),
        ("n : 1..5\nwhere all(i in 0..<n, i)", "a condition is needed"),
        ("n : 1..5\nwhere before(n) > 0", "earlier rows of an `either` or class"),
        ("class A() o[2]\n| pop() if before(push) > 0", "no such kind"),
        ("class A()\n| pop()", "`class A() ops[1..100]`"),
        ("n : 1..5\na[n // 2] : 1..2", "does not divide"),
        ("n d : 1..4\nwhere n // (d + 1) > 0", "does not divide"),
        ("n : 1..5\ncall f(n) -> n", "is changed in place"),
    ] {
        assert_says(Spec::parse(text, "input.spec").expect_err(text), words);
    }
}

#[test]
fn quantifiers_words_and_decimals_are_worked_out_exactly() {
    let spec = spec(
        "p[i in 2..4] : 1..<i\nx y : 0..1 decimals 1, 0..1 decimals 3\no[2] : {\"in\", \"out\"}
         w[2][1..2][1..2] : [ab]\nt[3] : 1..9 binary",
    );
    let input = read(&spec, "1 1 3\n0.1 0.2\nout in\nab a\nb\n5 4 null 3");
    for (source, expected) in [
        ("p[4] == 3 and all(i in 2..4, p[i] < i)", true),
        ("any(i in 2..4, p[i] == 2) or any(i in 1..0, i > 0)", false),
        ("count(i in 2..4, j in 2..<i, p[i] == p[j]) == 1", true),
        ("sum(i in 2..4, i * p[i]) == 17 and max(i in 2..4, i - p[i]) == 2", true),
        ("x + y == 0.3 and x * y == 2e-2 and max(x, y) < 1 and abs(x - y) == x", true),
        ("o[0] == \"out\" and o[0] != o[1] and count(o, \"in\") == 1", true),
        (
            "len(w[0]) == 2 and w[1][0] == w[1][0] and w[0][0][1] == 'b' and count(w[0], 'a') == 2",
            true,
        ),
        ("height(t) == 3 and t[0] == 3 and distinct(t, 6)", true),
        ("distinct(p, t)", false),
    ] {
        let condition = spec.condition(source, "--where").unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(condition.holds(&input).unwrap(), expected, "{source}");
    }
}

#[test]
fn later_arguments_have_types_a_wire_form_and_a_literal_that_reads_back() {
    for (source, text, kinds, wire, literal) in [
        (
            "t[0..9] : 0..9 binary\nx f : 0..1 decimals 2, {false, true}\ncall f(t, x, f) -> binary",
            "1 null 2 3\n0.5 true",
            "binary double bool",
            "4 1 null 2 3 0.50 1",
            "t = [1,null,2,3], x = 0.50, f = true",
        ),
        (
            "l[2][0..2] : 0..9 linked\ncall f(l) -> linked",
            "\n4 5",
            "linked[]",
            "2 0 2 4 5",
            "l = [[],[4,5]]",
        ),
        (
            "n : 0..9\nh[n] : 0..9 linked\npos : -1..<n\ncall f(h cycle pos) -> bool",
            "2\n7 8\n1",
            "linked",
            "2 7 8 1",
            "h = [7,8], pos = 1",
        ),
        (
            "w[1..2][1..2][1..2] : [a-c]\ncall f(w) -> w",
            "ab c\nb",
            "string[][]",
            "2 2 2 ab 1 c 1 1 b",
            r#"w = [["ab","c"],["b"]]"#,
        ),
        (
            "(s[1..2] o)[1..2] : [a-c], {\"up\"}\ncall f(pairs = (s o)) -> int",
            "ab up",
            "string[][]",
            "1 2 2 ab 2 up",
            r#"pairs = [["ab","up"]]"#,
        ),
        (
            CACHE,
            "2\nput 1 a 5\nclear\nget bc",
            "int",
            "2 3 0 1 a 5 2 1 2 bc",
            "[\"Cache\",\"put\",\"clear\",\"get\"]\n[[2],[\"a\",5],[],[\"bc\"]]",
        ),
    ] {
        let (spec, wire) = (spec(source), format!("1 {wire} ").replace(' ', "\n"));
        let (input, arguments) = (read(&spec, text), &spec.call().unwrap().arguments);
        assert_eq!(Vec::from_iter(arguments.iter().map(|it| it.kind.to_string())).join(" "), kinds);
        assert_eq!(printed(&spec, &input, Spec::print_arguments), wire);
        assert_eq!(spec.literal(&input, |_| false).unwrap(), literal);
        let parts = literal.lines().flat_map(|line| line.split(", "));
        let value = |part: &str| serde_json::from_str(part.rsplit(" = ").next().unwrap()).unwrap();
        let values = Vec::from_iter(parts.map(|part| (None, value(part))));
        assert_eq!(spec.input_from_literals(&values).unwrap(), input, "{source}");
    }
}

#[test]
fn a_class_has_typed_operations_and_a_function_one_output() {
    let cache = spec(CACHE);
    let call = cache.call().unwrap();
    let [put, get, _] = call.operations() else { panic!("three operations") };
    assert_eq!(
        put.arguments,
        [Argument::new("key", Type::String), Argument::new("value", Type::Int)]
    );
    assert_eq!((&put.result, &get.result), (&None, &Some(Type::Double)));
    assert!(call.result().is_none() && call.outputs_doubles());
    let rotate = spec("k a[3] : 0..9\ncall f(k, a) -> a");
    assert_eq!(rotate.call().unwrap().output, CallOutput::Changed(1));
    assert_eq!(Type::Binary.fit(&json!([1, null, 2, null])), Some(json!([1, null, 2])));
}

#[test]
fn what_was_probably_meant_otherwise_is_warned_of() {
    for (source, words) in [
        ("n : 1..4\nk : 0..n // 2", Some("does not divide")),
        ("n d : 1..4\nk : 0..(n + 1)//d + 1", Some("does not divide")),
        ("n d : 1..4\nk : 0..n // d, 1..2 sorted // half", Some("does not divide")),
        ("n : 1..4\nk : 0..n // n is the length\nm : 1..9 // 2 or more", None),
        ("n : 1..2e5 // 2 * 10^5 in the statement\nk : 0..n // 1-based", None),
        ("(x y)[2] : 1..3 distinct", Some("distinct rows")),
        ("(x y)[2] : 1..3 distinct, 1..3 distinct", None),
        ("w[2][1..3] : [a-z] distinct", Some("over all characters")),
    ] {
        let spec = spec(source);
        assert_eq!(spec.warnings.len(), usize::from(words.is_some()), "{source}");
        spec.warnings
            .into_iter()
            .zip(words)
            .for_each(|(warning, words)| assert_says(warning, words));
    }
    let promised = spec("// unread: the answer is unique\ns[3] : [/a] // Unread: s is a path ");
    assert_eq!(promised.unread, ["the answer is unique", "s is a path"]);
}
