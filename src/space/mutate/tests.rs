use super::collide::collision;
use super::*;

const SPECS: &[&str] = &[
    "n : -1e18..1e18",
    "n : 1..2000\na[n] : -1e9..1e9",
    "n k : 1..500, 1..n\np[n] : 1..n distinct\ns[n] : [a-z]\nwhere k != 2",
    "h w : 1..40\ng[h][w] : [.#]\nwhere h * w <= 300 and g[0][0] == '.'",
    "n q : 2..300, 1..300\n(u v w)[n-1] : tree(n), 1..1e9\n(l r)[q] : 1..n, l..n",
    "n m : 2..50, 1..100\n(u v)[m] : graph(n) simple",
    "tests 1..100 total n <= 400\nn : 0..400\na[n] : 0..9 sorted",
    "n : 1..30\nw[n][0..12] : [ab]\nc[n] : 0..20 sum n",
    "n m : 2..300\n(l r)[m] : 1..n, l+1..n distinct rows\np[i in 2..n] : 1..<i",
    "t[1..99] : -9..99 distinct sorted binary\ns[1..40] : [ab ] match \"[ab]+( [ab]+)*\"",
    "n : 1..50\n(k a[k])[n] : 1..5, 1..n\nx : 0..1 decimals 2\nc[n] : {-1, 1}",
    "s[1..60] : ascii\no[1..60] either\n| 1 x : 1..9\n| 2 y z : 1..9\nwhere y < z and sum(x) < 99",
    "q : 1..60\no[q] either\n| push x : 0..1e9\n| pop if before(push) > before(pop)",
    "n q : 1..99\nops[q] either\n| 1 i x : 1..n, -5..5\n| 2 l r : 1..n, l..n",
];

fn parse(text: &str) -> Spec {
    Spec::parse(text, "input.spec").unwrap_or_else(|error| panic!("{error}"))
}

fn constants(numbers: &[i64]) -> Constants {
    Constants { numbers: numbers.to_vec(), texts: vec![b"abba".to_vec(), b"#".to_vec()] }
}

#[test]
fn every_input_is_valid_and_most_indices_give_one() {
    let constants = constants(&[0, 31, 1009, 1_000_003, i64::MAX, i64::MIN]);
    let operands = [[3, 7], [i64::MIN, i64::MAX], [97, 98], [0, 0]];
    for text in SPECS {
        let spec = parse(text);
        let mutator = Mutator::new(&spec, None, &constants);
        let mut inputs = Vec::new();
        for index in 0..200 {
            let band = [Band::Narrow, Band::Tiny, Band::Small, Band::Medium, Band::Large]
                [index as usize % 5];
            let Some(input) = mutator.compose(band, 1, index / 4) else { continue };
            assert_eq!(mutator.compose(band, 1, index / 4).as_ref(), Some(&input));
            let parent = &Parent {
                input: &input,
                donor: inputs.last().unwrap_or(&input),
                operands: &operands,
            };
            let made = [mutator.mutate(parent, 500, 1, index), mutator.enlarge(&input, 1, index)];
            inputs.extend(if index % 16 == 0 {
                mutator.ties(&input, &operands, 500, 1, index)
            } else {
                Vec::new()
            });
            inputs.extend(made.into_iter().flatten().chain([input]));
        }
        assert!(inputs.len() > 500, "{text}\ngave only {}", inputs.len());
        inputs.extend(
            (0..mutator.attack_count().min(20)).filter_map(|index| mutator.attack(1, index)),
        );
        for input in inputs {
            spec.check(&input).unwrap_or_else(|fault| panic!("{text}\n{}", fault.message));
        }
    }
}

#[test]
fn a_filter_holds_for_what_is_composed() {
    let (spec, constants) = (parse(SPECS[1]), constants(&[]));
    let filter = spec.condition("n >= 3 and a[0] < 0", "--where").unwrap();
    let mutator = Mutator::new(&spec, Some(&filter), &constants);
    let inputs: Vec<_> =
        (0..100).filter_map(|index| mutator.compose(Band::Tiny, 2, index)).collect();
    assert!(inputs.len() > 90 && inputs.iter().all(|input| filter.holds(input).unwrap()));
}

#[test]
fn special_values_come_soon() {
    let (spec, constants) = (parse("n : 1..1e18"), constants(&[86_400, 777_123]));
    let mutator = Mutator::new(&spec, None, &constants);
    let seen: Vec<_> =
        (0..20_000).filter_map(|index| mutator.compose(Band::Tiny, 3, index)).collect();
    for wanted in [(1 << 31) - 1, (1 << 53) + 1, 999_999_999_999, 777_124, 86_400 * 777_123] {
        assert!(seen.iter().any(|input| input.tests[0].values[0] == [wanted]), "{wanted}");
    }
}

#[test]
fn a_value_moves_by_the_gap_between_operands() {
    let (spec, constants) = (parse("t : 0..1e12"), constants(&[]));
    let input = spec.read(&b"5000123\n"[..], "input").unwrap();
    let parent = &Parent { input: &input, donor: &input, operands: &[[123, 987_654]] };
    let mutator = Mutator::new(&spec, None, &constants);
    let mut children = (0..200).filter_map(|index| mutator.mutate(parent, 10, 4, index));
    assert!(children.any(|child| child.tests[0].values[0] == [5_987_654]));
}

#[test]
fn collisions_have_equal_hashes() {
    let letters: Vec<i64> = (97..123).collect();
    for (base, modulus) in [(131, 1_000_000_007), (911_382_323, (1 << 61) - 1)] {
        let twins = collision(base, modulus, &letters, 8192, &mut Random::new(5, 0)).unwrap();
        let step =
            |hash: u128, it: &i64| (hash * u128::from(base) + *it as u128) % u128::from(modulus);
        assert_ne!(twins[0], twins[1]);
        assert_eq!(twins[0].iter().fold(0, step), twins[1].iter().fold(0, step));
    }
}

/// The numbers of an input that is a count and then that many, all positive.
fn counted(text: &[u8]) -> Option<Vec<i64>> {
    let (count, rest) = str::from_utf8(text).ok()?.split_once('\n')?;
    let numbers: Vec<i64> =
        rest.split_whitespace().map(|it| it.parse().ok()).collect::<Option<_>>()?;
    (count.parse() == Ok(numbers.len()) && numbers.iter().all(|it| *it > 0)).then_some(numbers)
}

#[test]
fn text_shrinks_with_its_count() {
    let fails = |text: &[u8]| Ok(counted(text).is_some_and(|all| all.iter().any(|it| *it >= 70)));
    assert_eq!(shrink_text(b"6\n5 12 4 900 3 8\n", fails).unwrap(), b"1\n70\n");
    assert_eq!(shrink_text(b"4\n5\n900\n3\n8\n", fails).unwrap(), b"1\n70\n");
}

#[test]
fn text_mutants_are_often_valid_and_change_in_length() {
    let text = &b"4\n5 12 4 9\n"[..];
    let parent = &Parent { input: text, donor: text, operands: &[] };
    let mutants = (0..400).map(|index| mutate_text(parent, &constants(&[]), 6, index));
    let lengths: Vec<_> = mutants.filter_map(|text| Some(counted(&text)?.len())).collect();
    assert!(lengths.len() > 80 && lengths.contains(&2) && lengths.iter().any(|it| *it > 6));
}
