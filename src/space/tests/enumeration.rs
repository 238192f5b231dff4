use std::collections::BTreeSet;

use super::*;
use crate::space::Enumeration;
use crate::spec::Test;

/// Calls `visit` with the size of each input up to `max_size`, and the input.
fn each_input(enumeration: &Enumeration, max_size: u64, mut visit: impl FnMut(u64, &Input)) {
    let mut from = 0;
    while let Some(size) = enumeration.next_size(from).filter(|size| *size <= max_size) {
        let level = enumeration.level(size).unwrap();
        level.visit(0..level.count().unwrap(), |_, input| visit(size, input)).unwrap();
        from = size + 1;
    }
}

fn texts(source: &str, max_size: u64) -> Vec<String> {
    let (spec, mut texts) = (spec(source), Vec::new());
    let enumeration = Enumeration::new(&spec, None, None).unwrap();
    each_input(&enumeration, max_size, |_, input| texts.push(text(&spec, input)));
    texts
}

fn count(source: &str, max_size: u64) -> usize {
    let (spec, mut count) = (spec(source), 0);
    each_input(&Enumeration::new(&spec, None, None).unwrap(), max_size, |_, _| count += 1);
    count
}

#[test]
fn the_bundled_problems_have_their_known_counts() {
    assert_eq!([12, 16, 20].map(|size| count(CANDIES, size)), [19_600, 314_512, 5_557_392]);
    assert_eq!(count(STONES, u64::MAX - 1), 24_310);
    assert_eq!([9, 12].map(|size| count(CELL_PATH, size)), [47_084, 1_062_892]);
}

#[test]
fn combinatorial_objects_have_their_known_counts() {
    for (source, expected) in [
        ("p[7] : 1..7 distinct", 5040),
        ("(u v)[5] : tree(6)", 1296),
        ("m : 0..6\n(u v)[m] : graph(4) simple connected", 38),
        ("m : 0..10\n(u v)[m] : graph(5) simple connected", 728),
        ("m : 0..6\n(u v)[m] : graph(3) simple directed", 64),
        ("a[9] : 0..9 sorted sum 9", 30),
        ("a[5] : 1..10 sorted distinct", 252),
        ("a[6] : 0..9 sum 27", 55_252),
        ("p[i in 2..7] : 1..<i", 720),
        ("p[6] : 1..6 distinct\nwhere all(i in 0..<6, p[i] != i + 1)", 265),
        ("p[5] : 1..5 distinct\nwhere count(i in 0..<5, j in 0..<i, p[j] > p[i]) == 4", 20),
        ("t[7] : 0..0 binary", 429),
        ("t[5] : 1..5 distinct sorted binary", 42),
        ("t[7] : 0..0 binary\nwhere height(t) == 4", 68),
        (
            "g[3][3] : 1..3 distinct in rows\nwhere all(j in 0..2, distinct(g[0][j], g[1][j], g[2][j]))",
            12,
        ),
        ("(x y)[4] : 1..3 distinct rows", 3024),
        ("(x y)[5] : 1..1, 1..1e9 distinct rows", 120),
        ("a[2] b[3] : 1..1e9\nwhere distinct(a, b)", 120),
        ("a[10] : {1, -1} sum 0", 252),
        ("s[10] : [01] match \"0*(10+)*1?\"", 144),
        ("s[3] : [a-z ] match \"[a-z]+( [a-z]+)*\"", 36),
        ("m : 0..6\n(u v)[m] : graph(4) simple directed acyclic", 543),
        ("m : 0..4\n(u v)[m] : graph(5) acyclic", 291),
        (
            "o[8] either\n| push\n| pop if before(push) > before(pop)\nwhere count(o, \"pop\") == 4",
            14,
        ),
    ] {
        let texts = texts(source, 100);
        assert_eq!(
            (texts.len(), BTreeSet::from_iter(&texts).len()),
            (expected, expected),
            "{source}"
        );
    }
}

#[test]
fn wide_scalars_go_outwards_and_wide_arrays_are_cut() {
    assert_eq!(texts("a b : 1..1e18", 1), ["1 1\n", "1 2\n", "2 1\n"]);
    assert_eq!(texts("x : -2^63..2^63-1", 2), ["0\n", "1\n", "-1\n", "2\n", "-2\n"]);
    assert_eq!(texts("a[1] : -1e9..1e9", 9), ["-1\n", "0\n", "1\n"]);
    assert_eq!(texts("a[1] : -1e9..-5", 9), ["-7\n", "-6\n", "-5\n"]);
    assert_eq!(texts("a[2] : 0..1e9 sum 1e9 - 1", 9).len(), 2);
    assert_eq!(count("a[4] : 1..1e9 distinct", 9), 24);
    assert_eq!(count("k : 0..1e4\nl[k][0..500] : 0..1 linked", 2), 1 + 1 + 3);
    assert_eq!(count("n k : 1..9, 1..1e9\na[n] : 0..1", 3), 2 * 3 + 4 * 2 + 8);
}

#[test]
fn a_condition_on_many_scalars_is_filtered_where_it_cannot_be_laid_out() {
    assert_eq!(count("a b c d e f : 0..9\nwhere a != f", 0), 900_000);
}

#[test]
fn each_cut_is_stated() {
    let cuts = |source| Enumeration::new(&spec(source), None, None).unwrap().cuts();
    assert_eq!(cuts(SEVERAL), ["one test in each input", "s only in [abc]"]);
    assert_eq!(
        cuts(TREE),
        ["each tree in one order of its edges, lower vertex first", "w only in 1..3"]
    );
    assert_eq!(cuts(QUERIES), ["a only in -1..1", "x only in -1..1"]);
    assert_eq!(cuts("s[1..9] : [a-z ] match \"[a-z]+( [a-z]+)*\""), ["s only in [abc ]"]);
    assert_eq!(cuts("a[2] : 0..1 decimals 2"), ["a only in 0.00..0.02"]);
    assert!(cuts(CELL_PATH).is_empty() && cuts(STONES).is_empty());
}

#[test]
fn sizes_that_a_cut_empties_or_hides_are_told() {
    let told = |source: &str, size: u64| {
        let spec = spec(source);
        let enumeration = Enumeration::new(&spec, None, None).unwrap();
        (enumeration.cuts_up_to(size).join("; "), enumeration.ends_at(size))
    };
    let emptied = "a only in 1..3; no input of size 4 to 6 within these cuts";
    assert_eq!(told("n : 1..50\na[n] : 1..100\nwhere min(a) >= n", 6), (emptied.into(), false));
    assert_eq!(told("n : 1..3\na[n] : 1..100", 3), ("a only in 1..3".into(), true));
    assert!(!told("tests 1..3\nn : 1..4\na[n] : 0..2", 4).1);
    assert!(!told("a[1] : 1..100\nb[a[0]] : 0..0", 4).1);
}

#[test]
fn a_filter_on_the_shape_keeps_counts_exact_and_ends_the_space() {
    for (source, filter, size, count) in [
        (CANDIES, "h == 2 and w == 5", 10, 1024),
        ("n : 1..1e9\na[n] : 0..1", "n % 2 == 0 and 2 < n < 6", 4, 16),
        ("a b : 1..1e18", "a == 1e17 and b == 2", 100_000_000_000_000_000, 1),
        ("s[1..1e6] : [ab]", "len(s) == 3", 3, 8),
    ] {
        let spec = spec(source);
        let filter = spec.condition(filter, "--where").unwrap();
        let enumeration = Enumeration::new(&spec, None, Some(&filter)).unwrap();
        assert_eq!(enumeration.next_size(0), Some(size));
        assert_eq!(enumeration.level(size).unwrap().count(), Some(count));
        assert_eq!(enumeration.next_size(size + 1), None);
    }
}

#[test]
fn a_level_that_is_too_large_has_no_count() {
    for (source, size) in [
        (CANDIES, 400),
        (QUERIES, 60),
        (TREE, 100_000),
        ("a[1e9] : 0..1", 1_000_000_000),
        ("a b c : 1..1e18", 1_000_000),
        ("n : 1..999\nk[n] : 0..999 sum 999\nr[n][k] : 1..9", 1000),
        ("h w : 0..1e9\ng[h][w] : 0..1", 0),
        ("n : 1..1e5\nw[n][1..100] : [a-z]", 70),
    ] {
        let spec = spec(source);
        let enumeration = Enumeration::new(&spec, None, None).unwrap();
        assert_eq!(enumeration.next_size(size), Some(size), "{source}");
        assert_eq!(enumeration.level(size).unwrap().count(), None, "{source}");
    }
}

/// The naive twin: tries every value in every place, and keeps what the validator accepts.
fn naive(spec: &Spec, index: usize, test: &mut Test, found: &mut Vec<Input>) {
    let Some(variable) = spec.variables.get(index) else {
        let input = Input { tests: vec![test.clone()] };
        return found.extend(spec.check(&input).is_ok().then_some(input));
    };
    let row = test.values[index].len();
    match variable.element_count(test) {
        Ok(length) if row < length => {
            let values =
                spec.ranges(index).at(test, row).unwrap_or(crate::spec::Values::Range(0, 0));
            for choice in 0..values.count() as u64 {
                test.values[index].push(values.nth(choice));
                naive(spec, index, test, found);
                test.values[index].pop();
            }
        }
        Ok(_)
            if spec.blocks[variable.block].variables.end == index + 1
                && spec.check_block(&spec.blocks[variable.block], test).is_err() => {}
        Ok(_) => naive(spec, index + 1, test, found),
        Err(_) => {}
    }
}

/// The size and values of an input, with its edges in one order.
fn canonical(spec: &Spec, input: &Input) -> (u64, Vec<Vec<i64>>) {
    let mut values = input.tests[0].values.clone();
    for graph in spec.blocks.iter().filter_map(|block| block.graph()) {
        let ends = values[graph.from].iter().zip(&values[graph.from + 1]);
        let turn = |(a, b): (&i64, &i64)| if graph.directed || a < b { (*a, *b) } else { (*b, *a) };
        let mut edges: Vec<_> = ends.map(turn).collect();
        edges.sort_unstable();
        (values[graph.from], values[graph.from + 1]) = edges.into_iter().unzip();
    }
    (spec.size(input), values)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn enumeration_gives_what_a_naive_search_finds_each_once(spec in small_specs()) {
        let (mut expected, mut actual) = (Vec::new(), Vec::new());
        naive(&spec, 0, &mut spec.blank_test(), &mut expected);
        let expected = BTreeSet::from_iter(expected.iter().map(|input| canonical(&spec, input)));
        each_input(&Enumeration::new(&spec, None, None).unwrap(), 100, |size, input| {
            assert_eq!(spec.size(input), size, "{}", spec.source());
            if actual.len() % 7 == 0 {
                assert_round_trip(&spec, input);
            }
            actual.push(canonical(&spec, input));
        });
        actual.sort();
        assert!(actual.iter().eq(&expected), "{}\n{} for {}", spec.source(), actual.len(), expected.len());
    }

    #[test]
    fn a_rank_gives_the_same_input_alone_as_in_a_sweep(spec in small_specs(), from in 0..8_u64) {
        let enumeration = Enumeration::new(&spec, None, None).unwrap();
        let level = enumeration.level(enumeration.next_size(from).unwrap_or(0)).unwrap();
        let (mut swept, mut alone) = (Vec::new(), Vec::new());
        level.visit(0..500, |rank, input| swept.push((rank, input.clone()))).unwrap();
        for rank in 0..500 {
            level.visit(rank..rank + 1, |rank, input| alone.push((rank, input.clone()))).unwrap();
        }
        assert!(swept == alone, "{}", spec.source());
    }
}
