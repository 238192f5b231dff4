mod enumeration;
mod generation;
mod shrinking;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::spec::{Input, Spec};

const CANDIES: &str = "h w : 2..20\nt[h][w] : [.#]";
const STONES: &str = "grid[3][3] : 0..9 sum 9";
const CELL_PATH: &str = "h w : 1..50\ngrid[h][w] : 0..1\nsr sc tr tc : 0..<h, 0..<w, 0..<h, 0..<w
where grid[sr][sc] == 1 and grid[tr][tc] == 1 and (sr, sc) != (tr, tc)";
const SEVERAL: &str = "tests 1..1e4 total n <= 2e5\nn : 1..2e5\np[n] : 1..n distinct\ns[n] : [a-z]";
const TREE: &str = "n q : 2..2e5, 1..2e5\n(u v w)[n-1] : tree(n), 1..1e9\n(a b)[q] : 1..n";
const QUERIES: &str = "n q : 1..2e5\na[n] : -1e9..1e9\nops[q] either
| 1 i x : 1..n, -1e9..1e9\n| 2 l r : 1..n, l..n";

fn spec(text: &str) -> Spec {
    Spec::parse(text, "input.spec").unwrap_or_else(|error| panic!("{error}"))
}

fn text(spec: &Spec, input: &Input) -> String {
    let mut bytes = Vec::new();
    spec.print(input, &mut bytes);
    String::from_utf8(bytes).unwrap()
}

/// The input is valid, and printing then reading it gives it back.
fn assert_round_trip(spec: &Spec, input: &Input) {
    let text = text(spec, input);
    let read = spec.read(text.as_bytes(), "input");
    let read = read.unwrap_or_else(|error| panic!("{}\n{error}", spec.source()));
    assert!(read == *input, "{}\nreads this differently:\n{text}", spec.source());
    assert!(spec.check(input).is_ok());
    assert!(spec.validate(text.as_bytes(), "input", &[]).is_ok());
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Lines that can follow `n m`, with `@` for a letter that keeps their names apart.
const LINES: &[&str] = &[
    "a@[n] : 0..1",
    "a@[n] : -1..1 sorted",
    "a@[n] : 1..3 distinct",
    "a@[n] : -1..2 distinct sorted",
    "a@[n] : 0..2 sum m",
    "a@[n] : -1..2 sorted sum m",
    "a@[n] : 0..3 distinct sum m + 2",
    "a@[n] : 1..m",
    "a@[n-1] : [.#] sorted",
    "a@[n][m] : [ba]",
    "a@[m][n] : 0..1\nwhere sum(a@) <= 1",
    "a@[0..2] : [xy]",
    "a@[0..2] k@ : 0..1, 0..len(a@)",
    "a@[n][0..2] : 0..1",
    "a@[0..2][1..2] : [ab]",
    "a@[1..2] : [a ]",
    "k@[n] : 0..2\na@[n][k@] : [z]",
    "k@[n] : 0..2 sum m\na@[n][k@] : [yz]",
    "a@[n] : 0..1\nb@[sum(a@)] : 0..1",
    "k@ a@[k@] : 0..2, 0..1",
    "a@[n] b@[n] : [01]",
    "k@ : -5..6",
    "k@ : m..12\nwhere k@ % 2 == 0",
    "c@ : [a-k]",
    "x@ y@ : 0..n distinct",
    "(l@ r@)[m] : 1..n, l@..n",
    "(l@ r@)[m] : 1..n, l@+1..n",
    "(l@ r@)[0..2] : 0..1\nwhere l@ <= r@",
    "(u@ v@)[n-1] : tree(n)",
    "(u@ v@)[n-1] : tree(n) directed base 0",
    "(u@ v@)[m] : graph(n)",
    "(u@ v@)[m] : graph(n) simple connected",
    "(u@ v@)[m] : graph(n) simple directed",
    "o@[m] either\n| 1 x : 1..n\n| ask\n| 2 x y : 0..1, x..1",
    "where n != m",
    "where n * m <= 2 or n == 3",
];

/// Specs with so few inputs that a naive search can list them all.
fn small_specs() -> impl Strategy<Value = Spec> {
    let heads =
        ["n m : 0..3, 0..2", "n m : 1..3, n-1..2", "tests 1..3 total n <= 2\nn m : 0..3, 1..2"];
    let line = || prop::sample::select(LINES);
    (prop::sample::select(heads.to_vec()), line(), line()).prop_map(|(head, first, second)| {
        spec(&[head, &first.replace('@', "a"), &second.replace('@', "b")].join("\n"))
    })
}
