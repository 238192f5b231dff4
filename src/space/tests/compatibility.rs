//! Specs of the first release keep their meaning. That release's code gave these digests.

use super::*;
use crate::space::{Enumeration, Generator};

/// Specs with large inputs, conditions that are repaired, and later keywords as plain names.
const SPECS: &[&str] = &[
    CELL_PATH,
    "n : 1..2e3\na[n] : 1..1e9\nwhere n % 10 == 7 and max(a) <= 5 and a[0] == 3",
    "n k : 1..2e3, 0..1e9\na[n] : -1e9..1e9 sorted\nwhere sum(a) <= k",
    "h w : 1..40\ng[h][w] : [.#SE]\nwhere count(g, 'S') == 1 and count(g, 'E') == 1",
    "n q : 2..2e3\n(l r)[q] : 1..n\nwhere l < r",
    "n : 1..300\n(l r)[n] : 1..1e9\nwhere l <= max(r) and l + min(l) <= sum(r)",
    "n m : 1..1e3, 0..1e3\n(u v w)[m] : graph(n) simple connected, 1..1e9\nwhere u < v",
    "n : 1..1e3\na[n] : 1..1e9 distinct sum 1e9",
    "n : 1..60\ns[n] : [a-zA-Z] distinct",
    "n : 1..50\nw[n][1..50] : [a-z]\nwhere len(w[0]) > 1 and w[0] != \"ab\"",
    "n : 1..50\n(x k)[n] : 1..3, x..40\nr[n][k] : 0..9",
    "n : 1..50\n(k x)[n] : 0..5, 0..1\nr[n][k] : [ab]",
    "a b c : 0..1e18 sum 1e18",
    "a b c : 1..9\ng[a][b][c] : [xy]\ncall f(g, a) -> string[][]",
    "tests 1..100 total n <= 1e3\nn : 1..1e3\np[n] : 1..n distinct\ns[0..n] : [a-z ]",
    "q : 1..99\nops[q] either\n| 1 if x : 1..9, if..1e9\n| 2 before : 0..q\ncall f(ops) -> long[]",
    "in all rows match : 1..4\nbinary[in] linked[all] : 0..rows sum match\ncall f(binary linked) -> int",
    "class e true : 1..5\ntotal[class] : 1e-1..9\nwhere true < 5\ncall C.f(e, total) -> bool",
    "n : 1..9\n(u v c)[n-1] : tree(n) base 0, [ab]\ncall f((u v), c) -> double",
];

/// Covers the text, the arguments, the literal and the size of random and enumerated inputs.
fn digest(hasher: &mut blake3::Hasher, source: &str, draws: u64) {
    let spec = spec(source);
    let mut add = |input: &Input| {
        let mut bytes = text(&spec, input).into_bytes();
        spec.print_arguments(input, &mut bytes);
        bytes.extend(spec.literal(input, |_| false).unwrap_or_default().bytes());
        hasher.update(&bytes).update(&spec.size(input).to_le_bytes());
    };
    let (enumeration, mut from) = (Enumeration::new(&spec, None, None).unwrap(), 0);
    let Some(first) = enumeration.next_size(0) else { return };
    while let Some(size) =
        enumeration.next_size(from).filter(|size| *size < first.saturating_add(4))
    {
        let level = enumeration.level(size).unwrap();
        let count = level.count().unwrap_or(0);
        for start in [0, count / 2].into_iter().filter(|_| count > 0) {
            level.visit(start..start + 20, |_, input| add(input)).unwrap();
        }
        from = size + 1;
    }
    let generator = Generator::new(&spec, None).unwrap();
    (0..draws).for_each(|index| add(&generator.generate(5, index).unwrap()));
    add(&generator.generate_scaled(5, 0.5).unwrap());
}

#[test]
fn specs_of_the_first_release_give_the_inputs_that_they_gave() {
    let hex = |hasher: blake3::Hasher| hasher.finalize().to_hex()[..8].to_owned();
    let alone = SPECS.iter().map(|source| {
        let mut hasher = blake3::Hasher::new();
        digest(&mut hasher, source, 64);
        hex(hasher)
    });
    let paired = HEADS.iter().map(|head| {
        let mut hasher = blake3::Hasher::new();
        for (at, first) in FIRST_LINES.iter().enumerate() {
            for second in FIRST_LINES.iter().skip(at % 6).step_by(6) {
                digest(&mut hasher, &joined(head, first, second), 16);
            }
        }
        hex(hasher)
    });
    assert_eq!(Vec::from_iter(alone.chain(paired)).join(" "), DIGESTS);
}

const DIGESTS: &str = "dc71883a e07cced3 cf189c7c 75a18ea6 e35362fd 4c1eef61 5e4e9333 f4300812 \
    d2664b5f 70712e1d 18c0d1fa 348b9f3f 23de68e6 02834c17 f43a339b a4119946 06d59e44 22476226 \
    b7e87bec 5b769058 02c386d6 ad873c9b";
