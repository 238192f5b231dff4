//! Two different strings with the same polynomial hash.

use std::collections::HashMap;

use crate::space::random::Random;

/// Up to this modulus, drawing strings until two collide is quick and gives short ones.
const BIRTHDAY_MODULUS: u64 = 1 << 33;
const BIRTHDAY_DRAWS: usize = 400_000;
const MAX_LEVELS: u32 = 13;

/// Strings of at most `longest` of the `letters`. The first letter has the highest power.
pub fn collision(
    base: u64,
    modulus: u64,
    letters: &[i64],
    longest: usize,
    random: &mut Random,
) -> Option<[Vec<i64>; 2]> {
    let [first, second, ..] = *letters else { return None };
    if modulus <= BIRTHDAY_MODULUS {
        return birthday(base, modulus, letters, longest, random);
    }
    let mut lengths = (4..=MAX_LEVELS).map(|level| 1 << level).take_while(|it| *it <= longest);
    let signs = lengths.find_map(|length| cancelling_signs(base, modulus, length))?;
    let spell = |side| signs.iter().map(|it| if *it == side { second } else { first }).collect();
    Some([spell(1), spell(-1)])
}

fn birthday(
    base: u64,
    modulus: u64,
    letters: &[i64],
    longest: usize,
    random: &mut Random,
) -> Option<[Vec<i64>; 2]> {
    let length = longest.min(2 + (modulus.ilog2() / letters.len().ilog2()) as usize);
    let spell = |seed: u64| {
        let mut random = Random::new(seed, 0);
        (0..length).map(move |_| letters[random.index(letters.len())])
    };
    let (base, modulus) = (i128::from(base), i128::from(modulus));
    let mut seen = HashMap::new();
    (0..BIRTHDAY_DRAWS).find_map(|_| {
        let seed = random.bits();
        let hash =
            spell(seed).fold(0, |hash, it| (hash * base + i128::from(it)).rem_euclid(modulus));
        let other = seen.insert(hash, seed).filter(|other| !spell(*other).eq(spell(seed)))?;
        Some([spell(seed).collect(), spell(other).collect()])
    })
}

/// Coefficients of -1, 0 and 1 that make the polynomial 0. The powers are sorted and neighbours
/// subtracted, level by level, so that the differences shrink (the tree attack).
fn cancelling_signs(base: u64, modulus: u64, length: usize) -> Option<Vec<i8>> {
    let times_base =
        |it: &u64| Some((u128::from(*it) * u128::from(base) % u128::from(modulus)) as u64);
    let powers = std::iter::successors(Some(1), times_base).take(length);
    let mut sums: Vec<_> =
        powers.enumerate().map(|(at, power)| (power, vec![(length - 1 - at, 1_i8)])).collect();
    while sums.len() > 1 {
        sums.sort_unstable();
        let differences = sums.as_chunks().0.iter().map(|[(less, minus), (more, plus)]| {
            let negated = minus.iter().map(|(at, sign)| (*at, -sign));
            (more - less, plus.iter().copied().chain(negated).collect::<Vec<_>>())
        });
        sums = differences.collect();
        if let Some((_, terms)) = sums.iter().find(|(sum, _)| *sum == 0) {
            let mut signs = vec![0; length];
            terms.iter().for_each(|(at, sign)| signs[*at] = *sign);
            return Some(signs);
        }
    }
    None
}
