//! The formulas of a page, as trees.

use super::notation::split_outside;

const FUNCTIONS: [&str; 7] = ["height", "min", "max", "sum", "abs", "len", "count"];
const COMPARISONS: [&str; 7] = ["<=", ">=", "==", "!=", "<", ">", "="];
const MAX_DEPTH: usize = 12;
const LONGEST: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub enum Formula {
    Number(i128),
    Character(char),
    /// A name as the page writes it, with its subscripts.
    Name(String, Vec<Formula>),
    /// A quantity of the outline, with its subscripts.
    Value(usize, Vec<Formula>),
    /// A letter that runs over the positions of an array.
    Index(char),
    /// An operator or a function. `|` is a length or an absolute value, and `,` a tuple.
    Apply(&'static str, Vec<Formula>),
    /// An expression in the spec's own language, with `#1`, `#2` and so on for these operands.
    Verbatim(String, Vec<Formula>),
}

use Formula::{Apply, Character, Index, Name, Number, Value, Verbatim};

impl Formula {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = FormulaParser { rest: text.trim(), depth: 0 };
        (text.len() <= LONGEST).then(|| parser.sum())?.filter(|_| parser.rest.trim().is_empty())
    }

    /// Applies `operator`, and works it out if the operands are numbers.
    pub fn apply(operator: &'static str, operands: Vec<Self>) -> Self {
        let worked_out = match (operator, &operands[..]) {
            ("+", [Number(a), Number(b)]) => a.checked_add(*b),
            ("-", [Number(a), Number(b)]) => a.checked_sub(*b),
            ("*", [Number(a), Number(b)]) => a.checked_mul(*b),
            ("/", [Number(a), Number(b)]) => a.checked_div(*b),
            ("^", [Number(a), Number(b)]) => u32::try_from(*b).ok().and_then(|b| a.checked_pow(b)),
            ("min", [Number(a), Number(b)]) => Some(*a.min(b)),
            ("max", [Number(a), Number(b)]) => Some(*a.max(b)),
            _ => None,
        };
        // Later sums of such numbers cannot overflow.
        worked_out
            .filter(|it| it.unsigned_abs() < 1 << 100)
            .map_or(Apply(operator, operands), Number)
    }

    pub fn number(&self) -> Option<i128> {
        if let Number(number) = self { Some(*number) } else { None }
    }

    /// This as something else plus a number.
    pub fn offset(&self) -> (&Self, i128) {
        match self {
            Apply(sign @ ("+" | "-"), operands) => match &operands[..] {
                [rest, Number(number)] => {
                    let (rest, more) = rest.offset();
                    (rest, more + if *sign == "+" { *number } else { -number })
                }
                _ => (self, 0),
            },
            _ => (self, 0),
        }
    }

    pub fn plus(&self, more: i128) -> Self {
        let (rest, number) = self.offset();
        match number + more {
            0 => rest.clone(),
            sum @ 1.. => Self::apply("+", vec![rest.clone(), Number(sum)]),
            sum => Self::apply("-", vec![rest.clone(), Number(-sum)]),
        }
    }

    /// The quantity that this is, or is any element of.
    pub fn bare(&self) -> Option<usize> {
        let Value(quantity, at) = self else { return None };
        let is_free = |(i, it): (usize, &Self)| matches!(it, Index(_)) && !at[..i].contains(it);
        at.iter().enumerate().all(is_free).then_some(*quantity)
    }

    /// This and everything in it.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = match self {
            Name(_, inner) | Value(_, inner) | Apply(_, inner) | Verbatim(_, inner) => &inner[..],
            Number(_) | Character(_) | Index(_) => &[],
        };
        [self].into_iter().chain(inner.iter().flat_map(Self::parts)).collect()
    }

    pub fn quantities(&self) -> Vec<usize> {
        let quantity = |part: &Self| if let Value(it, _) = part { Some(*it) } else { None };
        self.parts().into_iter().filter_map(quantity).collect()
    }
}

/// `1 <= a, b < n` as its groups of terms and the comparisons between them.
pub fn chain(text: &str) -> Option<(Vec<Vec<Formula>>, Vec<&'static str>)> {
    let (mut groups, mut comparisons) = (Vec::new(), Vec::new());
    let mut rest = text;
    loop {
        let end = rest.find(['<', '>', '=', '!']).unwrap_or(rest.len());
        let terms = split_outside(&rest[..end], &[",", " and "]).into_iter().map(Formula::parse);
        groups.push(terms.collect::<Option<Vec<_>>>().filter(|terms| !terms.is_empty())?);
        if end == rest.len() {
            return (!comparisons.is_empty()).then_some((groups, comparisons));
        }
        let comparison = *COMPARISONS.iter().find(|it| rest[end..].starts_with(**it))?;
        comparisons.push(if comparison == "=" { "==" } else { comparison });
        rest = &rest[end + comparison.len()..];
    }
}

struct FormulaParser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> FormulaParser<'a> {
    fn eat(&mut self, word: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(word);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn sum(&mut self) -> Option<Formula> {
        let mut left = match self.eat("-") {
            true => Formula::apply("-", vec![Number(0), self.product()?]),
            false => self.product()?,
        };
        while let Some(operator) = ["+", "-"].into_iter().find(|it| self.eat(it)) {
            left = Formula::apply(operator, vec![left, self.product()?]);
        }
        Some(left)
    }

    fn product(&mut self) -> Option<Formula> {
        let mut left = self.power()?;
        loop {
            // `2N` and `N(N-1)` are products.
            let touches = self.rest.starts_with(|c: char| c == '(' || c.is_ascii_alphabetic());
            let written = ["*", "/", "%"].into_iter().find(|it| self.eat(it));
            let Some(operator) = written.or(touches.then_some("*")) else { return Some(left) };
            left = Formula::apply(operator, vec![left, self.power()?]);
        }
    }

    fn power(&mut self) -> Option<Formula> {
        let base = self.atom()?;
        Some(if self.eat("^") { Formula::apply("^", vec![base, self.atom()?]) } else { base })
    }

    fn list(&mut self, close: &str) -> Option<Vec<Formula>> {
        self.depth += 1;
        let mut items = vec![(self.depth < MAX_DEPTH).then(|| self.sum())??];
        while self.eat(",") {
            items.push(self.sum()?);
        }
        self.depth -= 1;
        self.eat(close).then_some(items)
    }

    fn atom(&mut self) -> Option<Formula> {
        self.rest = self.rest.trim_start();
        for (open, close) in [("(", ")"), ("{", "}"), ("[", "]"), ("|", "|")] {
            if self.eat(open) {
                let mut items = self.list(close)?;
                return match (open, items.len()) {
                    ("|", 1) => Some(Apply("|", items)),
                    ("(" | "{", 1) => items.pop(),
                    ("(" | "[", 2..) => Some(Apply(",", items)),
                    _ => None,
                };
            }
        }
        if self.eat("'") {
            let c = self.rest.chars().next().filter(|c| (' '..='~').contains(c))?;
            self.rest = self.rest[1..].strip_prefix('\'')?;
            return Some(Character(c));
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            self.number()
        } else {
            self.name()
        }
    }

    fn number(&mut self) -> Option<Formula> {
        let digits = self.take(|c| c.is_ascii_digit());
        let number = Number(digits.parse().ok().filter(|_| digits.len() < 30)?);
        if self.rest.starts_with(".0") {
            self.rest = self.rest[1..].trim_start_matches('0');
        }
        match self.rest.as_bytes() {
            [b'e', b'0'..=b'9', ..] => {
                self.rest = &self.rest[1..];
                let exponent = Number(self.take(|c| c.is_ascii_digit()).parse::<u8>().ok()?.into());
                Some(Formula::apply(
                    "*",
                    vec![number, Formula::apply("^", vec![Number(10), exponent])],
                ))
            }
            _ => Some(number),
        }
    }

    fn name(&mut self) -> Option<Formula> {
        let written = self.take(|c| c.is_ascii_alphanumeric() || c == '_');
        let name = Some(written.trim_end_matches('_')).filter(|name| !name.is_empty())?;
        if let Some(function) = FUNCTIONS.iter().find(|it| **it == name)
            && self.eat("(")
        {
            let mut operands = self.list(")")?;
            // TeX's `\min{(a, b)}` has two pairs of brackets.
            if let [Apply(",", inner)] = &operands[..] {
                operands = inner.clone();
            }
            return Some(Formula::apply(function, operands));
        }
        let mut at = Vec::new();
        if written.ends_with('_') && self.eat("{") {
            at = self.list("}")?;
        }
        while self.rest.starts_with('[') && self.eat("[") {
            at.append(&mut self.list("]")?);
        }
        let named = Name(name.to_owned(), at);
        if [".length()", ".length", ".size()", ".size"].iter().any(|it| self.eat(it)) {
            return Some(Apply("len", vec![named]));
        }
        self.eat(".val");
        Some(named)
    }
}
