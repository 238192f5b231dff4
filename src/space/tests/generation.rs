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
