//! Arguments that are made of other variables survive being pasted back, on inputs of every source.

use std::collections::BTreeSet;

use super::*;
use crate::space::{Enumeration, Generator, shrink};

const SPECS: [&str; 12] = [
    "n : 1..40\n(u v)[n-1] : tree(n) base 0\ncall f(parents(u, v)) -> int",
    "n : 2..40\nt[n] : -99..99 distinct binary\np q : 0..<n distinct\ncall f(t, t[p], t[q]) -> node",
    "l[1..40] : 0..99 distinct linked\np : 0..99\ncall f(l, l[p]) -> node",
    "t[0..40] : 0..99 distinct binary\ncall f(preorder(t), inorder(t)) -> binary",
    "t[0..40] : 0..99 distinct binary\ncall f(preorder(t), postorder(t)) -> binary",
    "t[0..40] : 0..99 distinct sorted binary\ncall f(postorder(t)) -> binary",
    "t[0..40] : 0..1 binary\ncall f(next(t)) -> next",
    "a[0..40] : 0..1\ncall f(next(complete(a))) -> next",
    "n m : 0..20, max(n-1, 0)..40\n(u v)[m] : graph(n) simple connected base 0\ncall f(neighbors(u, v)) -> int",
    "n : 0..40\n(val to)[n] : 0..1, -1..<n\ncall f(random(val, to)) -> random",
    "n : 0..40\nval[n] : 0..1\nup[i in 1..<n] : 0..<i\ncall f(children(val, up)) -> children",
    "n : 1..8\na[n][n] b[n][n] : 0..1\ncall f(quad(a), quad(b)) -> quad",
];

fn assert_pastes_back(spec: &Spec, input: &Input) {
    assert_round_trip(spec, input);
    let literal = spec.literal(input, |_| false).unwrap();
    let value = |part: &str| serde_json::from_str(part.split_once(" = ").unwrap().1).unwrap();
    let values: Vec<_> = literal.split(", ").map(|part| (None, value(part))).collect();
    let pasted = spec.input_from_literals(&values).unwrap_or_else(|it| panic!("{literal}\n{it}"));
    assert_eq!(spec.literal(&pasted, |_| false).unwrap(), literal);
}

#[test]
fn a_literal_of_a_drawn_or_shrunk_input_gives_the_same_call() {
    for spec in SPECS.map(spec) {
        let generator = Generator::new(&spec, None).unwrap();
        let inputs = (0..40).map(|rank| generator.generate(1, rank).unwrap());
        let inputs: Vec<_> = inputs.inspect(|input| assert_pastes_back(&spec, input)).collect();
        let mut runs = 0;
        let fails = |smaller: &Input| {
            assert_pastes_back(&spec, smaller);
            runs += 1;
            Ok(runs % 3 == 0)
        };
        shrink(&spec, inputs[7].clone(), None, fails).unwrap();
    }
}

#[test]
fn enumeration_reaches_every_ordered_tree_and_connected_graph() {
    let family = "n : 5\nval[n] : 0\nup[i in 1..<n] : 0..<i\ncall f(children(val, up)) -> int";
    let graph = "m : 3..6\n(u v)[m] : graph(4) simple connected\ncall f(neighbors(u, v)) -> int";
    let rooted = "(u v)[4] : tree(5) base 0\ncall f(parents(u, v)) -> int";
    for (spec, count) in [(spec(family), 14), (spec(graph), 38), (spec(rooted), 125)] {
        let (enumeration, mut literals) =
            (Enumeration::new(&spec, None, None).unwrap(), BTreeSet::new());
        for level in (0..10).map(|size| enumeration.level(size).unwrap()) {
            let note = |_, input: &Input| literals.extend(spec.literal(input, |_| false));
            level.visit(0..level.count().unwrap(), note).unwrap();
        }
        assert_eq!(literals.len(), count);
    }
}
