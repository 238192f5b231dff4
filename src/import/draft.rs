//! Drafts an `input.spec` from examples. Every bound is a guess that admits them all, and is
//! close enough to them for an exhaustive search to be of use at once.

use std::fmt::Write as _;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::literal::Argument;
use super::shape::Shape;
use crate::spec::Type;

const HEADER: &str = "\
// Drafted from the examples, so every bound is a guess: tighten each to the statement.
// A search tries whatever this allows, and nothing else.
// Keep the names and their order: the stored cases are written that way.
";
const FOOTER: &str = "\
// Other rules go after a range (`distinct`, `sorted`, `sum 9`) or on a line here, as in:
// where EXPRESSION and EXPRESSION
";
const KEYWORDS: [&str; 19] = [
    "and", "or", "not", "where", "call", "either", "tests", "total", "len", "sum", "min", "max",
    "abs", "count", "tree", "graph", "distinct", "sorted", "base",
];
const GRID_NAMES: [&str; 6] = ["grid", "board", "mat", "matrix", "maze", "image"];
const WORD_NAMES: [&str; 4] = ["word", "str", "name", "dict"];
const LENGTH_NAMES: [&str; 4] = ["n", "m", "N", "M"];

struct Parameter {
    name: String,
    shape: Shape,
}

/// A variable that gives a length, and its value in each example.
struct Length {
    name: String,
    values: Vec<i64>,
    /// Whether another list of these lengths may be taken to share it.
    is_shared: bool,
}

#[derive(Default)]
struct Draft {
    names: Vec<String>,
    lengths: Vec<Length>,
    /// The height and width of the first grid, as positions in `lengths`.
    grid: Option<[usize; 2]>,
    head: String,
    body: String,
}

/// A spec for a function `name` that is called with each of `calls` and gives `results`.
pub fn spec(name: &str, calls: &[&[Argument]], results: &[&Value]) -> Result<String> {
    let parameters = parameters(calls)?;
    let result = Shape::of(results).context("cannot describe the output")?;
    let names: Vec<String> = parameters.iter().map(|parameter| parameter.name.clone()).collect();
    let mut draft = Draft { names: names.clone(), ..Draft::default() };
    let (scalars, arrays): (Vec<_>, Vec<_>) =
        parameters.iter().partition(|it| it.shape.lengths.is_empty());
    for array in arrays {
        draft.array(array, &scalars)?;
    }
    for scalar in scalars {
        if !draft.lengths.iter().any(|length| length.name == scalar.name) {
            let domain = draft.scalar_domain(scalar);
            writeln!(draft.body, "{} : {domain}", scalar.name)?;
        }
    }
    let remark = match result.scalar {
        None => "  // no example shows the type: int, long, bool, double or string",
        Some(Type::Int) => "  // `long` if the result can exceed 32 bits",
        Some(_) => "",
    };
    let call = format!("call {name}({}) -> {}{remark}", names.join(", "), result.type_name());
    Ok(format!("{HEADER}\n{}{}\n{FOOTER}\n{call}\n", draft.head, draft.body))
}

fn parameters(calls: &[&[Argument]]) -> Result<Vec<Parameter>> {
    let first = calls.first().context("there is no example")?;
    ensure!(
        calls.iter().all(|call| call.len() == first.len()),
        "the examples differ in their number of arguments"
    );
    let mut parameters: Vec<Parameter> = Vec::new();
    for (position, (given, _)) in first.iter().enumerate() {
        let values: Vec<&Value> = (calls.iter())
            .map(|call| {
                &call
                    .iter()
                    .find(|it| given.is_some() && it.0 == *given)
                    .unwrap_or(&call[position])
                    .1
            })
            .collect();
        let shown = given.clone().unwrap_or_else(|| (position + 1).to_string());
        let shape = describable(&values)
            .with_context(|| format!("cannot describe the argument {shown}"))?;
        let usual = match (shape.lengths.len(), shape.is_text()) {
            (0, _) => "x",
            (1, true) => "s",
            (1, false) => "a",
            (_, true) if shape.even_lengths(1).is_none() => "words",
            _ => "grid",
        };
        let taken: Vec<String> = parameters.iter().map(|it| it.name.clone()).collect();
        parameters
            .push(Parameter { name: fresh(given.as_deref().unwrap_or(usual), &taken), shape });
    }
    Ok(parameters)
}

fn describable(values: &[&Value]) -> Result<Shape> {
    let mut shape = Shape::of(values)?;
    if shape.scalar == Some(Type::Double) {
        bail!("an input.spec has no fractions");
    }
    ensure!(
        shape.characters.iter().all(|c| matches!(c, ' '..='~')),
        "an input.spec has only printable ASCII"
    );
    // LeetCode writes a row of characters as a list of one-letter strings.
    let letters: Vec<usize> =
        shape.lengths.last().into_iter().flatten().flatten().copied().collect();
    if shape.is_text()
        && shape.depth() > 0
        && letters.len() > 2
        && letters.iter().all(|it| *it == 1)
    {
        shape.lengths.pop();
    }
    Ok(shape)
}

fn fresh(name: &str, taken: &[String]) -> String {
    let is_free = |name: &String| !taken.contains(name) && !KEYWORDS.contains(&&**name);
    let numbered = (2..).map(|number| format!("{name}{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}

impl Draft {
    fn array(
        &mut self,
        Parameter { name, shape }: &Parameter,
        scalars: &[&Parameter],
    ) -> Result<()> {
        // Words of one length in the examples are no promise that all are.
        let is_words =
            shape.is_text() && WORD_NAMES.iter().any(|word| name.to_lowercase().contains(word));
        let lengths = |axis| shape.even_lengths(axis).filter(|_| axis == 0 || !is_words);
        let axes: Vec<Option<Vec<i64>>> = (0..shape.lengths.len()).map(lengths).collect();
        let is_named_grid = GRID_NAMES.iter().any(|grid| name.to_lowercase().ends_with(grid));
        // Pairs and triples, such as edges and intervals, keep their width.
        let width = (axes.get(1).and_then(|widths| same(widths.as_deref()?)))
            .filter(|width| (2..=3).contains(width) && !is_named_grid && !shape.is_text());
        let is_grid = width.is_none() && axes.len() == 2 && axes[1].is_some();
        let sums: Vec<i64> = shape
            .numbers
            .iter()
            .map(|all| all.iter().fold(0, |a: i64, b| a.saturating_add(*b)))
            .collect();
        let is_fixed = is_grid
            && !shape.is_text()
            && sums.len() > 1
            && same(&sums).is_some()
            && axes.iter().flatten().all(|lengths| same(lengths).is_some());

        let mut dims = String::new();
        let first_length = self.lengths.len();
        for (axis, lengths) in axes.iter().enumerate() {
            let dim = match (lengths, width) {
                (_, Some(width)) if axis == 1 => width.to_string(),
                (Some(lengths), _) if is_grid => {
                    self.length(["h", "w"][axis], lengths, is_fixed, false)
                }
                (Some(lengths), _) if axis == 0 => self.list_length(shape, lengths, scalars),
                _ => length_range(shape.lengths[axis].iter().flatten().map(|it| *it as i64), 10),
            };
            write!(dims, "[{dim}]")?;
        }
        if is_grid {
            self.grid.get_or_insert([first_length, first_length + 1]);
        }
        let mut domain = match width.and_then(|_| self.vertex_range(shape, scalars)) {
            Some(range) => range,
            None if shape.is_text() => class(shape, is_grid),
            None => range(shape, if is_grid { 9 } else { 100 }),
        };
        if is_fixed {
            write!(domain, " sum {}  // every example has this size and sum", sums[0])?;
        }
        Ok(writeln!(self.body, "{name}{dims} : {domain}")?)
    }

    /// Declares a length called `name`, or something like it, and gives its name.
    fn length(&mut self, name: &str, values: &[i64], is_fixed: bool, is_shared: bool) -> String {
        let name = fresh(name, &self.names);
        self.names.push(name.clone());
        let usual = if matches!(&name[..1], "h" | "w") { 20 } else { 100 };
        let range = match same(values).filter(|_| is_fixed) {
            Some(only) => format!("{only}..{only}"),
            None => length_range(values.iter().copied(), usual),
        };
        self.declare(&name, &range, values, is_shared);
        name
    }

    fn declare(&mut self, name: &str, range: &str, values: &[i64], is_shared: bool) {
        self.head += &format!("{name} : {range}\n");
        self.lengths.push(Length { name: name.to_owned(), values: values.to_vec(), is_shared });
    }

    /// Lists of numbers that are as long as each other, or as an argument `n`, are taken to be so
    /// always.
    fn list_length(&mut self, shape: &Shape, values: &[i64], scalars: &[&Parameter]) -> String {
        let is_shared = !shape.is_text() && shape.lengths.len() == 1;
        if let Some(known) =
            self.lengths.iter().find(|it| is_shared && it.is_shared && it.values == values)
        {
            return known.name.clone();
        }
        let gives_it = |it: &&&Parameter| {
            shape.lengths.len() == 1
                && LENGTH_NAMES.contains(&&*it.name)
                && it.shape.numbers.concat() == values
        };
        if let Some(scalar) = scalars.iter().find(gives_it) {
            self.declare_once(scalar, values);
            return scalar.name.clone();
        }
        let name = ["n", "m"].into_iter().find(|name| !self.names.iter().any(|it| it == name));
        self.length(name.unwrap_or("n"), values, false, is_shared)
    }

    fn declare_once(&mut self, scalar: &Parameter, values: &[i64]) {
        if !self.lengths.iter().any(|length| length.name == scalar.name) {
            self.declare(&scalar.name, &length_range(values.iter().copied(), 100), values, false);
        }
    }

    /// The range of pairs that all name one of `n` things.
    fn vertex_range(&mut self, shape: &Shape, scalars: &[&Parameter]) -> Option<String> {
        let count = scalars.iter().find(|scalar| scalar.name == "n")?;
        let counts = count.shape.numbers.concat();
        let base = (0..=1).find(|&base| lies_within(shape, &counts, base))?;
        self.declare_once(count, &counts);
        Some(["0..<n", "1..n"][base as usize].to_owned())
    }

    /// A name such as `row` or `k` is a position or a count in a list, if the examples allow it.
    fn scalar_domain(&self, Parameter { name, shape }: &Parameter) -> String {
        let lower = name.to_lowercase();
        let word = lower.trim_end_matches(|c: char| c.is_ascii_digit());
        let along = |letter: char, whole: &str| {
            word.len() <= 2 && word.ends_with(letter) || word.ends_with(whole)
        };
        let (length, base) = match self.grid {
            Some([height, _]) if along('r', "row") => (Some(&self.lengths[height]), 0),
            Some([_, width]) if along('c', "col") || word.ends_with("column") => {
                (Some(&self.lengths[width]), 0)
            }
            None if word == "k" => (self.lengths.first(), 1),
            None if word.ends_with("index") || word.ends_with("idx") => (self.lengths.first(), 0),
            _ => (None, 0),
        };
        match length.filter(|length| lies_within(shape, &length.values, base)) {
            Some(length) => format!("{}{}", ["0..<", "1.."][base as usize], length.name),
            None => range(shape, 100),
        }
    }
}

/// Whether each example's numbers are among the first `counts` from `base`.
fn lies_within(shape: &Shape, counts: &[i64], base: i64) -> bool {
    let mut examples = shape.numbers.iter().zip(counts);
    examples.all(|(numbers, count)| {
        numbers.iter().all(|it| (base..count.saturating_add(base)).contains(it))
    })
}

/// The one value that all of `values` have.
fn same(values: &[i64]) -> Option<i64> {
    values.first().copied().filter(|first| values.iter().all(|value| value == first))
}

/// `usual`, or the first power of ten that reaches `largest`.
fn ceiling(largest: i64, usual: i64) -> i64 {
    let powers = (1..=18).map(|exponent| 10_i64.pow(exponent)).filter(|power| *power > usual);
    std::iter::once(usual).chain(powers).find(|bound| *bound >= largest).unwrap_or(i64::MAX)
}

fn length_range(lengths: impl Iterator<Item = i64> + Clone, usual: i64) -> String {
    let low = lengths.clone().fold(1, i64::min);
    format!("{low}..{}", ceiling(lengths.fold(0, i64::max), usual))
}

fn range(shape: &Shape, usual: i64) -> String {
    let numbers = shape.numbers.concat();
    let (low, high) =
        (numbers.iter().copied().fold(1, i64::min), numbers.iter().copied().fold(0, i64::max));
    if shape.scalar == Some(Type::Bool) || (low, high) == (0, 1) && !shape.lengths.is_empty() {
        return "0..1".to_owned();
    }
    let bound = ceiling(high.max(low.saturating_neg()), usual);
    // A bound past 32 bits would turn the argument into a `long`.
    let bound = if shape.scalar == Some(Type::Long) { bound } else { bound.min(i32::MAX.into()) };
    format!("{}..{bound}", if low < 0 { low.min(-bound) } else { low })
}

/// The letters of a word stand for their whole alphabet; those of a grid only for themselves.
fn class(shape: &Shape, is_grid: bool) -> String {
    let mut rest = shape.characters.clone();
    let mut class = String::new();
    for (first, last) in [('a', 'z'), ('A', 'Z'), ('0', '9')] {
        let seen: String = rest.range(first..=last).collect();
        let is_binary = matches!(&*seen, "0" | "1" | "01");
        if is_binary || seen.len() > if is_grid { 4 } else { 0 } {
            class += &if is_binary { "01".to_owned() } else { format!("{first}-{last}") };
            rest.retain(|c| !seen.contains(*c));
        }
    }
    // The first character is the simplest, and `.` is usually the empty cell.
    for c in rest.take(&'.').into_iter().chain(rest) {
        class.extend(matches!(c, ']' | '-' | '\\').then_some('\\').into_iter().chain([c]));
    }
    format!("[{}]", if class.is_empty() { "a-z" } else { &class })
}
