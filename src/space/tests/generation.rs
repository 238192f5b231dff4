use super::*;
use crate::space::{Enumeration, Generator};
use crate::spec::Coverage;

#[test]
fn the_stream_is_pinned() {
    let mut all = String::new();
    for source in [CANDIES, STONES, CELL_PATH, SEVERAL, TREE, QUERIES] {
        let spec = spec(source);
        let generator = Generator::new(&spec, None).unwrap();
        all.extend((0..11).map(|index| text(&spec, &generator.generate(7, index).unwrap())));
    }
    let hash = blake3::hash(all.as_bytes()).to_hex();
    assert_eq!(&hash[..16], "fe761afedef448e9", "a new stream needs a new VERSION in random.rs");
}

#[test]
fn early_inputs_are_valid_mostly_small_and_once_of_full_size() {
    for (source, full) in
        [(CANDIES, 400), (CELL_PATH, 2500), (SEVERAL, 400_000), (TREE, 399_999), (QUERIES, 400_000)]
    {
        let spec = spec(source);
        let generator = Generator::new(&spec, None).unwrap();
        let inputs: Vec<_> = (0..16).map(|index| generator.generate(1, index).unwrap()).collect();
        inputs.iter().for_each(|input| assert_round_trip(&spec, input));
        assert_eq!(inputs.iter().map(|input| spec.size(input)).max(), Some(full), "{source}");
        assert!(inputs.iter().filter(|input| spec.size(input) <= 50).count() >= 8, "{source}");
    }
}

#[test]
fn generated_inputs_reach_every_bound() {
    let spec = spec("tests 1..50 total n <= 900\nn k : 1..900, -2^63..2^63-1\na[n] : -1e9..1e9");
    let (generator, mut coverage) = (Generator::new(&spec, None).unwrap(), Coverage::new(&spec));
    (0..400).for_each(|index| coverage.record(&generator.generate(1, index).unwrap()));
    assert_eq!(coverage.unreached(), [""; 0]);
}

#[test]
fn conditions_are_met_at_small_and_at_full_size() {
    for (source, filter, largest) in [
        ("n : 1..2e5\na[n] : 1..1e9", "n <= 8", 8),
        ("n : 1..2e4\na[n] : 1..1e9", "n > 1e4 and n % 1000 == 7 and max(a) <= 5", 15_000),
        ("n : 1..2e4\na[n] : 0..1e9", "sum(a) <= 1000 and a[0] == 3", 20_000),
        (
            "h w : 1..1e4\ng[h][w] : [.#SE]",
            "h * w <= 1e4 and count(g, 'S') == 1 and count(g, 'E') == 1",
            9000,
        ),
        ("n q : 2..1e4\n(l r)[q] : 1..n", "l < r", 10_000),
        ("n q : 2..1e4\n(l r)[q] : 1..n, l+1..n", "q > 0", 10_000),
        ("n m : 1..1e4, 0..1e4\n(u v)[m] : graph(n) simple connected", "u < v", 10_000),
        ("n : 1..1e4\np[n] : 1..n distinct", "p[0] == n", 10_000),
        ("n : 1..1e4\na[n] : 1..1e9 distinct sum 1e9", "n > 1", 10_000),
        ("n : 1..100\nw[n][1..100] : [a-z]", "len(w[0]) > 0", 10_000),
        ("n : 1..500\ns[2n] : [()]", "count(s, '(') == count(s, ')')", 1000),
        ("a b c : 0..1e18 sum 1e18", "a != b", 1),
    ] {
        let spec = spec(source);
        let filter = spec.condition(filter, "--where").unwrap();
        let generator = Generator::new(&spec, Some(&filter)).unwrap();
        let sizes = (0..40).map(|index| {
            let input =
                generator.generate(3, index).unwrap_or_else(|error| panic!("{source}\n{error}"));
            assert!(spec.check(&input).is_ok() && filter.holds(&input).unwrap(), "{source}");
            spec.size(&input)
        });
        assert!(sizes.max().unwrap() >= largest, "{source}");
    }
}

#[test]
fn what_retrying_cannot_reach_is_built_at_full_size() {
    for (source, largest) in [
        ("n : 2..2e5\np[i in 2..n] : 1..<i", 199_999),
        ("n : 1..2e5\n(x y)[n] : 1..450 distinct rows", 200_000),
        ("n : 1..2e4\n(l r)[n] : 1..300, l..300 distinct rows", 20_000),
        ("n : 1..2e4\nw[n][1..9] : [a-z] distinct rows total 1e5", 50_000),
        ("n : 1..1e4\nw[n][1..1e4] : [ab] total 1e4", 10_000),
        ("h w : 1..150\ng[h][w] : 1..150 distinct in rows", 22_500),
        ("n : 2..2e4\np[n] : 1..n distinct\nwhere all(i in 0..<n, p[i] != i + 1)", 20_000),
        ("n : 1..2e4\na[n] b[n] : 1..2n\nwhere distinct(a, b)", 40_000),
        ("n : 1..2e4\na[n] b[n] : 1..1e9\nwhere all(i in 0..<n, a[i] < b[i])", 40_000),
        ("n : 1..2e4\ns[n] : [abc]\nwhere all(i in 1..<n, s[i] != s[i-1])", 20_000),
        ("n : 1..2e4\na[n] : 0..1e9\nwhere all(i in 1..<n, abs(a[i] - a[i-1]) <= 1)", 20_000),
        (
            "n : 1..2e4\na[n] : 1..1e9\nwhere all(i in 0..<n, a[i] % 2 == 1 and a[i] <= max(a))",
            20_000,
        ),
        ("n : 1..2e4\na[n] : 0..9\nwhere count(i in 1..<n, a[i] != a[i-1]) <= 3", 20_000),
        ("h w : 1..150\ng[h][w] : 0..9\nwhere all(i in 0..<h, sum(g[i]) == w)", 22_500),
        ("n : 1..2e4\n(l r)[n] : 1..1e9\nwhere l <= max(r)", 20_000),
        ("n : 1..1e4\na[2n] : {-1, 1} sum 0", 20_000),
        ("s[1..2e4] : [0-9+] match \"[0-9](\\+[0-9])*\"", 19_999),
        ("n : 1..2e4\nt[n] : 1..1e9 distinct sorted binary", 20_000),
        ("n : 1..99\n(k a[k])[n] : 1..99, 1..99 distinct sorted in rows", 9_000),
        ("n m : 1..2e4, 0..2e4\n(u v)[m] : graph(n) simple directed acyclic", 20_000),
        ("class S() o[1..2e4]\n| push(x) : 0..9\n| pop() if before(push) > before(pop)", 20_000),
    ] {
        let spec = spec(source);
        let generator = Generator::new(&spec, None).unwrap();
        let sizes = [0, 1, 2, 3, 5, 11, 15, 31].map(|index| {
            let input = generator.generate(3, index).unwrap_or_else(|it| panic!("{source}\n{it}"));
            assert_round_trip(&spec, &input);
            spec.size(&input)
        });
        assert!(sizes.iter().any(|size| *size >= largest), "{source}\n{sizes:?}");
    }
}

#[test]
fn a_quadratic_condition_keeps_inputs_to_a_size_that_can_be_checked() {
    let spec =
        spec("n : 1..2e5\na[n] : 1..1e9\nwhere all(i in 0..<n, j in 0..<i, a[i] + a[j] > 1)");
    let input = Generator::new(&spec, None).unwrap().generate(1, 15).unwrap();
    assert!((1000..2000).contains(&spec.size(&input)));
}

#[test]
fn a_condition_that_starves_the_generator_is_named() {
    for clause in ["n > 200", "a[0] * a[0] == 2"] {
        let spec = spec(&format!("n : 1..100\na[n] : 1..1e9\nwhere n >= 1 and {clause}"));
        let error = Generator::new(&spec, None).unwrap().generate(1, 0).unwrap_err().to_string();
        assert!(error.contains(&format!("no random input meets `{clause}`")), "{error}");
    }
}

#[test]
fn scaled_inputs_have_about_their_share_of_the_largest_size() {
    for (source, largest) in [
        ("h w : 1..300\ng[h][w] : 0..1", 9e4),
        ("h w : 1..1e5\nwhere h * w <= 1e5\ng[h][w] : 0..1", 1e5),
        ("tests 1..1e4 total n <= 1e5\nn : 1..2e5\na[n] : 1..n", 1e5),
        ("n : 1..300\nw[n][1..300] : [a-z]", 9e4),
        ("n : 1..1e18", 1e18),
    ] {
        let spec = spec(source);
        let generator = Generator::new(&spec, None).unwrap();
        for fraction in [0.01, 0.25, 1.0] {
            let input = generator.generate_scaled(1, fraction).unwrap();
            let ratio = spec.size(&input) as f64 / (largest * fraction);
            assert!(spec.check(&input).is_ok() && (0.9..1.1).contains(&ratio), "{source}: {ratio}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn generated_inputs_are_valid(spec in small_specs(), seed: u64) {
        prop_assume!(Enumeration::new(&spec, None, None).unwrap().next_size(0).is_some());
        let generator = Generator::new(&spec, None).unwrap();
        for index in 0..32 {
            let input = generator.generate(seed, index);
            assert_round_trip(&spec, &input.unwrap_or_else(|e| panic!("{}\n{e}", spec.source())));
        }
    }
}

#[test]
fn a_length_whose_range_starts_below_zero_is_never_drawn_so() {
    for spec in ["n : 1..9\nw[n][-5..3] : [ab]", "n : 1..9\n(x w[-2..3])[n] : 0..1"].map(spec) {
        let generator = Generator::new(&spec, None).unwrap();
        (0..60).for_each(|seed| assert_round_trip(&spec, &generator.generate(seed, 0).unwrap()));
    }
}
