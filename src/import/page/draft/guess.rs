//! What stands in for a bound that the page does not give. A guess admits all the examples, and is
//! close enough to them for an exhaustive search to be of use at once.

use super::alphabet;
use super::formula::Formula::{Number, Value};
use super::outline::{Holds, Outline, only};

const LENGTH_NAMES: [&str; 4] = ["n", "m", "N", "M"];

impl Outline {
    pub fn guessed_range(&self, quantity: usize) -> (i128, i128) {
        let seen = self[quantity].seen.concat();
        let (low, high) =
            (seen.iter().copied().fold(1, i128::min), seen.iter().copied().fold(0, i128::max));
        let is_grid = |it: usize| {
            self[it].axes.len() > 1
                && self[it]
                    .axes
                    .iter()
                    .all(|axis| !self[*axis].is_unprinted && self[*axis].same.is_none())
        };
        let usual = match self[quantity].length_of {
            Some((_, 1..)) if self[quantity].is_unprinted => 10,
            Some((owner, _)) if is_grid(owner) => 20,
            None if (low, high) == (0, 1) && !self[quantity].axes.is_empty() => return (0, 1),
            None if is_grid(quantity) => 9,
            _ => 100,
        };
        let largest = high.max(-low);
        let powers = (1..=18).map(|exponent| 10_i128.pow(exponent)).filter(|power| *power > usual);
        let bound = std::iter::once(usual).chain(powers).find(|bound| *bound >= largest);
        // A bound past 32 bits would turn the argument into a `long`.
        let is_int = i32::try_from(low).and(i32::try_from(high)).is_ok();
        let bound = bound.unwrap_or(i64::MAX.into()).min(if is_int {
            i32::MAX.into()
        } else {
            i64::MAX.into()
        });
        (if low < 0 { low.min(-bound) } else { low }, bound)
    }

    /// The letters of a word stand for their whole alphabet; those of a grid only for themselves.
    pub fn guessed_class(&self, text: usize) -> String {
        let mut class = self.seen_characters(text);
        let is_grid = self[text]
            .axes
            .get(1)
            .is_some_and(|width| self.length(*width).bare().is_none_or(|it| self.rank(it) == 0));
        for all in ['a'..='z', 'A'..='Z', '0'..='9'] {
            let seen: String = class.range(all.clone()).collect();
            if matches!(&*seen, "0" | "1" | "01") {
                class.extend(['0', '1']);
            } else if seen.len() > if is_grid { 4 } else { 0 } {
                class.extend(all);
            }
        }
        if class.is_empty() { "[a-z]".to_owned() } else { alphabet::class(&class) }
    }

    /// With no constraints to read, takes the relations that names and examples suggest.
    pub fn guess_relations(&mut self) {
        let mut arrays = self.arrays();
        arrays.retain(|array| self.arguments.contains(array));
        for (place, &array) in arrays.iter().enumerate() {
            match self[array].axes[..] {
                [length] => self.guess_length(array, length, &arrays[..place]),
                [_, width] if self[width].is_unprinted => self.guess_tuples(array, width),
                [height, width] => self.guess_fixed_grid(array, [height, width]),
                _ => {}
            }
        }
        let grid = arrays
            .iter()
            .find(|it| self[**it].axes.get(1).is_some_and(|it| !self[*it].is_unprinted));
        for scalar in self.arguments.clone() {
            let lower = self[scalar].name.to_lowercase();
            let word = lower.trim_end_matches(|c: char| c.is_ascii_digit());
            let along =
                |letter, whole| word.len() <= 2 && word.ends_with(letter) || word.ends_with(whole);
            let (array, axis, base) = match grid {
                _ if !self[scalar].axes.is_empty() => continue,
                Some(_) if along('r', "row") => (grid, 0, 0),
                Some(_) if along('c', "col") || word.ends_with("column") => (grid, 1, 0),
                None if word == "k" => (arrays.first(), 0, 1),
                None if word.ends_with("index") || word.ends_with("idx") => (arrays.first(), 0, 0),
                _ => continue,
            };
            if let Some(array) = array {
                self.guess_position(scalar, self[*array].axes[axis], base);
            }
        }
    }

    /// Lists of numbers that are as long as each other, or as an argument `n`, are so always.
    fn guess_length(&mut self, array: usize, length: usize, earlier: &[usize]) {
        let is_list = |it: usize| self[it].axes.len() == 1 && !self[it].is_text();
        let others =
            earlier.iter().filter(|it| is_list(array) && is_list(**it)).map(|it| self[*it].axes[0]);
        let named =
            self.arguments.iter().copied().filter(|it| LENGTH_NAMES.contains(&&*self[*it].name));
        let mut alike = others.chain(named.filter(|it| self.rank(*it) == 0));
        self[length].same =
            alike.find(|it| self[*it].seen == self[length].seen).map(|it| Value(it, Vec::new()));
    }

    /// Pairs and triples keep their width, and may all name one of `n` things.
    fn guess_tuples(&mut self, array: usize, width: usize) {
        let Some(only) =
            only(&self[width].seen.concat()).filter(|_| self[array].holds == Holds::Integers)
        else {
            return;
        };
        self[width].same = Some(Number(only));
        if let Some(count) =
            self.arguments.iter().copied().find(|it| self[*it].name == "n" && self.rank(*it) == 0)
        {
            (0..=1).any(|base| self.guess_position(array, count, base));
        }
    }

    fn guess_fixed_grid(&mut self, grid: usize, axes: [usize; 2]) {
        let sums: Vec<i128> = self[grid].seen.iter().map(|all| all.iter().sum()).collect();
        let sizes = axes.map(|axis| only(&self[axis].seen.concat()));
        if let (Some(sum), [Some(height), Some(width)]) = (only(&sums), sizes)
            && sums.len() > 1
            && self[grid].holds == Holds::Integers
            && self[grid].domain.is_none()
        {
            for (axis, size) in axes.into_iter().zip([height, width]) {
                self.require(Number(size), 0, self.element(axis));
                self.require(self.element(axis), 0, Number(size));
            }
            self[grid].modify(&format!("sum {sum}"));
        }
    }

    /// Bounds `quantity` to the first `count` numbers from `base`, if every example keeps to that.
    fn guess_position(&mut self, quantity: usize, count: usize, base: i128) -> bool {
        let lies_within =
            self[quantity].seen.iter().zip(&self[count].seen).all(|(numbers, count)| {
                numbers.iter().all(|it| (base..count.first().unwrap_or(&0) + base).contains(it))
            });
        if lies_within {
            self.require(Number(base), 0, self.element(quantity));
            self.require(self.element(quantity), 1 - base, self.element(count));
        }
        lies_within
    }
}
