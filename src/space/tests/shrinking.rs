use std::collections::VecDeque;

use super::*;
use crate::space::{Generator, shrink};

type Fails = fn(&[Vec<i64>]) -> bool;

/// Shrinks the first failing input from `index` on; gives the result and the number of runs.
fn reduce(spec: &Spec, seed: u64, index: u64, fails: impl Fn(&Input) -> bool) -> (Input, usize) {
    let (generator, mut runs) = (Generator::new(spec, None).unwrap(), 0);
    let mut inputs = (index..index + 5000).map(|index| generator.generate(seed, index).unwrap());
    let first = inputs.find(&fails).unwrap();
    let smallest = shrink(spec, first, None, |input| {
        runs += 1;
        Ok(fails(input))
    });
    (smallest.unwrap(), runs)
}

/// Whether a search that never unmarks a cell misses the shortest path.
fn depth_first_is_wrong(input: &Input) -> bool {
    let values = &input.tests[0].values;
    let [h, w, sr, sc, tr, tc] = [0, 1, 3, 4, 5, 6].map(|index| values[index][0]);
    let search = |depth_first: bool| {
        let (mut open, mut best) = (values[2].clone(), i64::MAX);
        let mut pending = VecDeque::from([(sr, sc, 0)]);
        while let Some((r, c, steps)) =
            if depth_first { pending.pop_back() } else { pending.pop_front() }
        {
            if (r, c) == (tr, tc) {
                best = best.min(steps);
            } else if (0..h).contains(&r)
                && (0..w).contains(&c)
                && std::mem::take(&mut open[(r * w + c) as usize]) == 1
            {
                pending.extend(
                    [(r, c + 1), (r, c - 1), (r - 1, c), (r + 1, c)]
                        .map(|(r, c)| (r, c, steps + 1)),
                );
            }
        }
        best
    };
    search(true) != search(false)
}

#[test]
fn the_cell_path_bug_shrinks_to_six_cells() {
    let spec = spec(CELL_PATH);
    for index in [0, 15] {
        let sizes: Vec<_> = (0..20)
            .map(|seed| spec.size(&reduce(&spec, seed, index, depth_first_is_wrong).0))
            .collect();
        assert!(sizes.iter().all(|size| *size == 6), "{sizes:?}");
    }
}

#[test]
fn an_overflowing_sum_shrinks_to_three_elements_in_few_runs() {
    for source in ["n : 1..2e5\na[n] : 1..1e9", "n : 1..2e5\na[n] : -1e9..1e9"] {
        let spec = spec(source);
        let overflows =
            |input: &Input| i32::try_from(input.tests[0].values[1].iter().sum::<i64>()).is_err();
        for (seed, index) in [(0, 0), (1, 0), (2, 11), (3, 15), (4, 31)] {
            let (input, runs) = reduce(&spec, seed, index, overflows);
            assert!(spec.size(&input) == 3 && runs < 300, "{runs} runs: {}", text(&spec, &input));
        }
    }
}

#[test]
fn state_left_between_tests_shrinks_to_two_tests_of_one_element() {
    let spec = spec("tests 1..1e4 total n <= 2e5\nn : 1..2e5\na[n] : 1..1e9");
    let stale_maximum =
        |input: &Input| !input.tests.iter().map(|test| test.values[1].iter().max()).is_sorted();
    for (seed, index) in [(0, 0), (1, 0), (2, 11), (3, 31)] {
        assert_eq!(text(&spec, &reduce(&spec, seed, index, stale_maximum).0), "2\n1\n2\n1\n1\n");
    }
}

#[test]
fn each_kind_of_structure_shrinks_to_its_minimum() {
    let has_fork: Fails = |v| {
        let mut ends = [&v[2][..], &v[3][..]].concat();
        ends.sort_unstable();
        ends.windows(3).any(|three| three[0] == three[2])
    };
    let cases: [(&str, Fails, u64); 10] = [
        ("n : 1..1e9\nwhere n % 7 == 3", |v| v[0][0] > 4, 9),
        ("h w : 1..99\nwhere h == w\ng[h][w] : 0..9", |v| v[0][0] > 2, 9),
        (
            "n : 1..1e4\np[n] : 1..n distinct",
            |v| v[1].windows(3).any(|p| p[0] > p[1] && p[1] > p[2]),
            3,
        ),
        ("n q : 2..1e4, 1..1e4\n(u v w)[n-1] : tree(n), 1..1e9\n(a b)[q] : 1..n", has_fork, 4),
        ("n m : 1..1e4\n(u v)[m] : graph(n) simple connected", |v| v[1][0] >= v[0][0], 5),
        ("n m : 1..1e4\n(u v)[m] : graph(n) simple", has_fork, 6),
        (QUERIES, |v| v[6].iter().zip(&v[7]).any(|(l, r)| r - l >= 2), 4),
        ("n : 1..100\nw[n][1..100] : [a-z]", |v| v[1].iter().filter(|n| **n > 1).count() > 1, 4),
        ("a b : 1..1e18", |v| v[0][0] > 1000 && v[0][0] <= v[1][0], 2000),
        ("n : 1..1e4\nwhere n % 2 == 0\na[n] : 0..1e9 sorted", |v| v[0][0] > 700, 702),
    ];
    for (source, fails, size) in cases {
        let spec = spec(source);
        for seed in 0..3 {
            let (input, runs) = reduce(&spec, seed, 15, |input| fails(&input.tests[0].values));
            assert_eq!(spec.size(&input), size, "{source}\n{runs} runs\n{}", text(&spec, &input));
        }
    }
}

#[test]
fn tied_values_and_later_forms_shrink_to_their_minimum() {
    let cases: [(&str, Fails, &str); 13] = [
        ("a b : 1..1e18\nwhere a == b", |v| v[0][0] > 6, "7 7"),
        ("a b c : 1..1e9\nwhere a + b == c", |v| v[0][0] > 6 && v[1][0] > 2, "7 3 10"),
        ("n k : 1..999, 1..1e9\na[n] : 1..1e6 sum k", |v| v[2].iter().any(|it| *it > 6), "1 7 7"),
        ("n k : 1..999, 1..1e9\na[n] : 1..1e6\nwhere sum(a) == k", |v| v[0][0] > 1, "2 2 1 1"),
        (
            "n : 1..999\na[n] b[n] : 1..1e6\nwhere sum(a) == sum(b)",
            |v| v[1].iter().any(|it| *it > 6),
            "1 7 7",
        ),
        (
            "n : 2..999\np[n] : 1..n distinct\nwhere all(i in 0..<n, p[i] != i + 1)",
            |_| true,
            "2 2 1",
        ),
        ("n : 2..999\np[i in 2..n] : 1..<i", |v| v[1].iter().any(|it| *it > 2), "4 1 1 3"),
        (
            "n : 1..999\n(x y)[n] : 1..1e9 distinct rows",
            |v| v[0][0] > 1 && v[2][0] < v[2][1],
            "2 1 1 1 2",
        ),
        ("n : 1..999\nt[n] : 0..1e9 binary", |v| v[1].last() > Some(&1), "3 0 null 0 null 0"),
        ("s[1..999] : [a-z ] match \"[a-z]+( [a-z]+)*\"", |v| v[1].contains(&32), "a a"),
        ("n : 1..99\n(k a[k])[n] : 1..99, 1..1e9", |v| v[1].iter().any(|k| *k > 1), "1 2 1 1"),
        ("n : 1..30\nw[n][1..30][1..30] : [a-z]", |v| v[1].iter().any(|k| *k > 1), "1 a a"),
        (
            "class S() o[1..999]\n| push(x) : 0..1e9\n| pop() if before(push) > before(pop)",
            |v| v[1].windows(2).any(|two| two[0] == two[1] && two[0] != v[1][0]),
            "push 0 push 0 pop pop",
        ),
    ];
    for (source, fails, smallest) in cases {
        let spec = spec(source);
        for seed in 0..3 {
            let (input, _) = reduce(&spec, seed, 15, |input| fails(&input.tests[0].values));
            let words = Vec::from_iter(text(&spec, &input).split_whitespace().map(String::from));
            assert_eq!(words.join(" "), smallest, "{source}");
        }
    }
}

#[test]
fn an_input_that_will_not_shrink_takes_bounded_work() {
    let spec = spec("n : 1..2e4\na[n] : 1..1e9");
    let (input, mut runs) =
        (Generator::new(&spec, None).unwrap().generate_scaled(1, 1.0).unwrap(), 0);
    let result = shrink(&spec, input.clone(), None, |_| {
        runs += 1;
        Ok(false)
    });
    assert!(result.unwrap() == input && runs < 2000, "{runs}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_candidate_is_valid_and_no_larger(spec in small_specs(), seed: u64) {
        let input = Generator::new(&spec, None).unwrap().generate(seed, 15);
        prop_assume!(input.is_ok());
        let (mut best, filter) = (input.unwrap(), spec.condition("n + m >= 0", "small").unwrap());
        let result = shrink(&spec, best.clone(), Some(&filter), |candidate| {
            assert_round_trip(&spec, candidate);
            assert!(spec.size(candidate) <= spec.size(&best) && *candidate != best);
            let fails = blake3::hash(text(&spec, candidate).as_bytes()).as_bytes()[0] < 60;
            if fails {
                best = candidate.clone();
            }
            Ok(fails)
        });
        assert_eq!(result.unwrap(), best);
    }
}
