mod arguments;
mod compatibility;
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
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

const HEADS: [&str; 3] =
    ["n m : 0..3, 0..2", "n m : 1..3, n-1..2", "tests 1..3 total n <= 2\nn m : 0..3, 1..2"];

/// Lines that can follow a head, with `@` for a letter that keeps their names apart. These are the
/// forms of the first release, whose inputs are pinned.
const FIRST_LINES: &[&str] = &[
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

fn joined(head: &str, first: &str, second: &str) -> String {
    [head, &first.replace('@', "a"), &second.replace('@', "b")].join("\n")
}

const LATER_LINES: &[&str] = &[
    "p@[i in 2..n] : 1..<i",
    "p@[i in 1..n] : i..3 distinct",
    "p@[i in 0..<n] : 0..i sorted descending",
    "p@[i in 1..n] : 0..i sum m",
    "(u@ v@)[i in 1..m] : 1..i, u@..2",
    "d@[i in 1..n][n-i] : 0..1",
    "d@[i in 0..<m][j in i..1] : i..j",
    "a@[n] : 0..1\nb@[i in 0..<n] : a@[i]..1",
    "a@[n] : 1..3\nwhere all(i in 0..<n, a@[i] != i + 1)",
    "a@[n] : 0..2\nwhere count(i in 1..<n, a@[i] < a@[i-1]) <= m / 2",
    "a@[n] : 0..2\nwhere sum(i in 0..<n, i * a@[i]) <= m or any(i in 0..<n, j in 0..<i, a@[i] == a@[j])",
    "a@[sum(i in 0..<m, i + 1)] : 0..1\nwhere all(j in 0..<m, len(a@) > j and a@[j] == j)",
    "(x@ y@)[n] : 0..1 distinct rows",
    "(x@ y@)[m] : 1..2, x@..2 distinct rows",
    "(x@ y@ z@)[m] : 0..1, 0..0, 0..1 distinct rows (x@ y@)",
    "(x@ y@)[m] : 0..2 distinct in rows",
    "g@[m][2] : [ab] distinct rows",
    "w@[m][0..2] : [ab] distinct rows",
    "g@[m][2] : 1..3 distinct in rows",
    "g@[m][0..2] : 0..1 sorted descending in rows linked",
    "a@[m] k@ : 1..3\nwhere distinct(a@, k@)",
    "a@[n] : 1..3 distinct sorted descending",
    "a@[n] : {1, -1}",
    "a@[n] : {2, 0, -1} sum m",
    "a@[n] : {5, 0..1} sorted",
    "o@ f@ : {\"add\", \"x\"}, {false, true}\nwhere o@ == \"add\" or f@ == true",
    "s@[0..3] : [a ] match \"(a+( a+)*)?\"",
    "w@[m][1..3] : [ab] match \"a|b+a\"",
    "x@ : -0.1..<0.15 decimals 1",
    "a@[m] : 0..0.02 decimals 2\nwhere sum(a@) <= 0.025",
    "(k@ a@[k@])[m] : 0..2, 1..k@",
    "(s@[1..2] x@)[m] : [z], 0..1",
    "(x@ a@[0..2])[0..2] : [a], 0..1 distinct in rows",
    "(a@[2] s@[0..1])[m] : 1..1, [a ] distinct rows",
    "w@[n][0..2] : [z] total 3",
    "w@[m][1..2] : [ab] inline",
    "w@[m][0..2][1..2] : [z]",
    "t@[n] : 0..1 binary",
    "t@[0..3] : 1..3 distinct sorted binary\nwhere height(t@) <= 2",
    "(u@ v@)[m] : graph(n) directed acyclic",
    "(u@ v@)[m] : graph(n) acyclic",
    "o@[n] either\n| push x : 0..1\n| pop if before(push) > before(pop)",
    "o@[m] either\n| 1 s[1..2] t : [z], 1..2 distinct\n| 2 i : 0..<before(1)",
    "o@[m] either\n| 1 x@ : 0..2\n| 2 y@ z@ : 0..1\nwhere x@ != 1 and y@ < z@",
    "o@[n] either\n| 1 x@ : 1..2\n| 2 y@ : 1..2\nwhere all(i in 0..<n, sum(j in 0..i, x@[j] - y@[j]) >= 0)",
    "o@[m] either\n| 1 x@ : 1..2\n| 2\nwhere sum(x@) <= n",
    "s@[0..2] c@ : ascii(31..32)",
    "(s@[1..2] c@)[m] : ascii(10), ascii(127)",
];

/// Specs with so few inputs that a naive search can list them all.
fn small_specs() -> impl Strategy<Value = Spec> {
    let line = || prop::sample::select([FIRST_LINES, LATER_LINES].concat());
    let parts = (prop::sample::select(HEADS.to_vec()), line(), line());
    parts.prop_map(|(head, first, second)| spec(&joined(head, first, second)))
}
