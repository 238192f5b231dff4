//! Parses the values that a variable may take: a range, a class, a set, or the vertices of a graph.

use super::cursor::Parsed;
use super::dims::split_offset;
use super::{Field, Parser};
use crate::spec::{Dim, Domain, Expr, Graph, Node, Spelling, Test};

const MAX_SET: usize = 1000;
/// With more, 64 bits would hold no whole part.
const MAX_PRINTED_DECIMALS: u32 = 18;
const SET_HINT: &str = "a set lists numbers or words, each once: `{-1, 1}`, `{0, 5..9}`, \
                        `{\"add\", \"remove\"}`, `{false, true}`";

impl Parser<'_> {
    pub fn domain(&mut self) -> Parsed<(Domain, Spelling)> {
        let start = self.cursor.start();
        if self.cursor.eat("[") {
            return Ok((self.characters(start)?, Spelling::Character));
        }
        if self.lookup("ascii", &(0..0)).is_err()
            && self.axis_names.iter().all(|(name, _)| name != "ascii")
            && self.cursor.eat("ascii")
        {
            return Ok((self.codes(start)?, Spelling::Character));
        }
        if self.cursor.eat("{") {
            return self.set(start);
        }
        let (low, high, exclusive) = self.ends()?;
        if !self.cursor.eat("decimals") {
            let (low, high) = (self.integer(low)?, self.integer(high)?);
            return Ok((self.range_of(low, high, exclusive, 0)?, Spelling::Integer));
        }
        let count = self.arithmetic()?;
        let decimals = u32::try_from(self.constant(&count)?).ok();
        let Some(decimals) = decimals.filter(|decimals| *decimals <= MAX_PRINTED_DECIMALS) else {
            let message = format!("a number has from 0 to {MAX_PRINTED_DECIMALS} decimals");
            return Err(self.cursor.error(&count.span, message).hint("write `0..1 decimals 2`"));
        };
        Ok((self.range_of(low, high, exclusive, decimals)?, Spelling::Decimal(decimals)))
    }

    /// A range of integers.
    pub fn range(&mut self) -> Parsed<Domain> {
        let (low, high, exclusive) = self.ends()?;
        self.range_of(self.integer(low)?, self.integer(high)?, exclusive, 0)
    }

    /// Takes `..` or `..<`, and tells whether the end is left out.
    pub fn dots(&mut self) -> Option<bool> {
        ["..<", "..=", "...", ".."].iter().position(|sign| self.cursor.eat(sign)).map(|at| at == 0)
    }

    /// `low..high`, `low..<end`, or one number.
    fn ends(&mut self) -> Parsed<(Expr, Expr, bool)> {
        let low = self.real()?;
        if let Some(exclusive) = self.dots() {
            return Ok((low, self.real()?, exclusive));
        }
        if self.cursor.sees("<") {
            return Err(self.cursor.expected("`..`").hint("write `1 <= n <= 100` as `n : 1..100`"));
        }
        if !matches!(low.node, Node::Number(_) | Node::Scalar(_)) {
            return Err(self
                .cursor
                .expected("`..`")
                .hint("a range is written `1..100` or `0..<n`"));
        }
        Ok((low.clone(), low, false))
    }

    fn range_of(&self, low: Expr, high: Expr, exclusive: bool, decimals: u32) -> Parsed<Domain> {
        let mut written = [&low, &high].map(|bound| self.cursor.text(&bound.span).to_owned());
        let (low, mut high) = (low.rounded(decimals, true), high.rounded(decimals, exclusive));
        if exclusive {
            high = high.plus(-1);
            written[1] += &format!(" - {}", Spelling::Decimal(decimals).text(1));
        }
        let is_constant = |bound: &&Expr| bound.variables().is_empty() && bound.is_invariant();
        for bound in [&low, &high].into_iter().filter(is_constant) {
            let value = bound.eval(&Test { values: Vec::new() }, 0);
            let value = value.map_err(|fault| self.cursor.error(&fault.span, fault.message))?;
            if i64::try_from(value).is_err() {
                let error = self.cursor.error(&bound.span, "a bound must fit in 64 bits, signed");
                return Err(error.hint(match decimals {
                    0 => "describe a huge number by its digits: `s[1..100] : [0-9]`",
                    _ => "that holds for its digits with the decimals; ask for fewer of those",
                }));
            }
        }
        let span = low.span.start..high.span.end;
        let domain = Domain::Range { low: low.into(), high: high.into(), written };
        if domain.bounds(&self.hulls()).is_empty() {
            return Err(self
                .cursor
                .error(&span, "this range is empty")
                .hint("put the least first"));
        }
        Ok(domain)
    }

    /// The members after `{`.
    fn set(&mut self, start: usize) -> Parsed<(Domain, Spelling)> {
        let (mut codes, mut words, mut spelling) = (Vec::new(), Vec::new(), Spelling::Integer);
        let is_word = matches!(self.cursor.peek(), Some(b'"' | b'\''));
        let is_bool = self.cursor.sees("false") || self.cursor.sees("true");
        loop {
            if is_word {
                let word = self.word()?;
                codes.push(self.code_of_word(&word, &words));
                words.push((word, codes[codes.len() - 1]));
            } else if is_bool {
                let truth = ["false", "true"].iter().position(|word| self.cursor.eat(word));
                let missing = || self.cursor.expected("`false` or `true`").hint(SET_HINT);
                codes.push(truth.ok_or_else(missing)? as i64);
                spelling = Spelling::Bool;
            } else {
                codes.extend(self.members()?);
            }
            if codes.len() > MAX_SET {
                let message = format!("this set is over the limit of {MAX_SET} members");
                let hint = "give the whole range, and leave values out in a `where` line";
                return Err(self.cursor.error(&self.cursor.since(start), message).hint(hint));
            }
            if !self.cursor.eat(",") {
                break;
            }
        }
        self.cursor.expect("}", SET_HINT)?;
        if (1..codes.len()).any(|at| codes[..at].contains(&codes[at])) {
            let error = self.cursor.error(&self.cursor.since(start), "this set has a member twice");
            return Err(error.hint(SET_HINT));
        }
        Ok((Domain::Set(codes), if is_word { Spelling::Words(words.into()) } else { spelling }))
    }

    /// A number or a range in a set, cut short past the limit.
    fn members(&mut self) -> Parsed<impl Iterator<Item = i64> + use<>> {
        if matches!(self.cursor.peek(), Some(b'}' | b'"' | b'\'')) {
            return Err(self.cursor.expected("a number").hint(SET_HINT));
        }
        let low = self.arithmetic()?;
        let (high, exclusive) = match self.dots() {
            Some(exclusive) => (self.arithmetic()?, exclusive),
            None => (low.clone(), false),
        };
        let hint = "give the whole range, and leave values out in a `where` line";
        [&low, &high]
            .into_iter()
            .try_for_each(|end| self.constant(end).map(drop))
            .map_err(|it| it.hint(hint))?;
        let ends = self.range_of(low, high, exclusive, 0)?.bounds(&[]);
        Ok((ends.low as i64..=ends.high as i64).take(MAX_SET + 1))
    }

    fn word(&mut self) -> Parsed<String> {
        let (start, word) = (self.cursor.start(), self.cursor.quoted(SET_HINT)?);
        if word.is_empty() || word.len() > 80 || word.contains(' ') {
            let message = "a word has from 1 to 80 characters, and no space";
            return Err(self.cursor.error(&self.cursor.since(start), message).hint(SET_HINT));
        }
        Ok(word)
    }

    /// A letter has its ASCII code, and any other word one code in all sets, so that they compare.
    fn code_of_word(&self, word: &str, own: &[(String, i64)]) -> i64 {
        if let [only] = word.as_bytes() {
            return (*only).into();
        }
        let earlier = self.variables.iter().flat_map(|variable| match &variable.spelling {
            Spelling::Words(words) => &words[..],
            _ => &[],
        });
        let mut known = earlier.chain(own);
        let new = (1 << 33) + known.clone().count() as i64;
        known.find(|(other, _)| other == word).map_or(new, |(_, code)| *code)
    }

    pub fn sees_graph(&mut self) -> bool {
        self.cursor.foresees(|it| (it.eat("tree") || it.eat("graph")) && it.sees("("))
    }

    pub fn graph(&mut self, ends: [Field; 2]) -> Parsed<Graph> {
        let (start, tree) = (self.cursor.start(), self.cursor.eat("tree"));
        self.cursor.eat("graph");
        self.cursor.eat("(");
        let vertices = self.arithmetic()?;
        self.require_invariant(&vertices)?;
        self.cursor.expect(")", "give the number of vertices: `tree(n)`")?;
        let (mut simple, mut connected, mut directed, mut base) = (tree, tree, false, 1);
        let mut acyclic = false;
        loop {
            if self.cursor.eat("simple") {
                simple = true;
            } else if self.cursor.eat("connected") {
                connected = true;
            } else if self.cursor.eat("directed") {
                directed = true;
            } else if self.cursor.eat("acyclic") {
                acyclic = !tree;
            } else if self.cursor.eat("base") {
                base = i64::from(!self.cursor.eat("0"));
                if base == 1 {
                    self.cursor.expect("1", "vertices start at `base 0` or `base 1`")?;
                }
            } else {
                break;
            }
        }
        let (from, span) = (self.variables.len(), self.cursor.since(start));
        if tree && Self::never_spans(&ends[0].dims[0], &vertices) {
            let error = self.cursor.error(&span, "a tree has one edge fewer than it has vertices");
            return Err(error.hint("write it as in `(u v)[n-1] : tree(n)`"));
        }
        let last =
            self.cursor.text(&vertices.span).to_owned() + if base == 0 { " - 1" } else { "" };
        let domain = Domain::Range {
            low: Box::new(Expr::new(Node::Number(base.into()), span.clone())),
            high: Box::new(vertices.clone().plus((base - 1).into())),
            written: [base.to_string(), last],
        };
        for end in &ends {
            if end.dims.len() > 1 {
                let error = self.cursor.error(&end.span, "the end of an edge is one number");
                return Err(error.hint("write it as in `(u v)[m] : graph(n)`"));
            }
            let index = self.declare(end, domain.clone())?;
            self.variables.to_mut()[index].wide = false;
        }
        Ok(Graph { from, vertices, base, tree, simple, connected, directed, acyclic, span })
    }

    /// Whether the two differ by a constant other than 1. A search would try every size in vain.
    fn never_spans(edges: &Dim, vertices: &Expr) -> bool {
        let Dim::Fixed(edges) = edges else { return false };
        let scalar = |it: &Expr| if let Node::Scalar(index) = it.node { Some(index) } else { None };
        let [(a, fewer), (b, more)] = [edges, vertices].map(split_offset);
        let (a, b) = (a.and_then(scalar), b.and_then(scalar));
        a.is_some() && a == b && more.saturating_sub(fewer) != 1
    }

    /// The characters after `ascii`: all, or those whose codes are in brackets.
    fn codes(&mut self, start: usize) -> Parsed<Domain> {
        let (hint, mut codes) = ("write `ascii`, or `ascii(1..127)`", Vec::from_iter(0..128));
        if self.cursor.eat("(") {
            codes = self.members()?.collect();
            self.cursor.expect(")", hint)?;
        }
        if codes.iter().any(|code| !(0..128).contains(code)) {
            return Err(self
                .cursor
                .error(&self.cursor.since(start), "a code is 0 to 127")
                .hint(hint));
        }
        // Letters are the simplest, and what cannot be seen comes last.
        codes.sort_by_key(|code| (!(*code as u8).is_ascii_graphic(), *code < b'a'.into()));
        Ok(Domain::Class(codes))
    }

    /// The characters after `[`.
    fn characters(&mut self, start: usize) -> Parsed<Domain> {
        let hint = "a class lists ASCII characters, as in `[a-z]` or `[.#]`; write `\\]` and `\\-` \
                    for those two; a range of integers is `1..9`";
        let mut set = Vec::new();
        while self.cursor.ahead(0) != Some(b']') {
            let first =
                self.class_character().ok_or_else(|| self.cursor.expected("`]`").hint(hint))?;
            let mut last = Some(first);
            if self.cursor.ahead(0) == Some(b'-') && self.cursor.ahead(1) != Some(b']') {
                self.cursor.position += 1;
                last = self.class_character().filter(|last| first <= *last);
            }
            let Some(last) = last else {
                let error =
                    self.cursor.error(&self.cursor.since(start), "this range runs backwards");
                return Err(error.hint(hint));
            };
            for code in (first..=last).map(i64::from) {
                if !set.contains(&code) {
                    set.push(code);
                }
            }
        }
        self.cursor.position += 1;
        let span = self.cursor.since(start);
        let text = self.cursor.text(&span);
        let numbers =
            text.trim_matches(['[', ']']).split([',', '.']).filter(|part| !part.is_empty());
        let numbers: Vec<_> = numbers.map(|part| part.trim().parse::<f64>().is_ok()).collect();
        let is_interval = numbers == [true, true] && (text.contains("..") || text.contains(','));
        if set.is_empty() || is_interval {
            return Err(self.cursor.error(&span, "this is not a class of characters").hint(hint));
        }
        // A space is never the simplest character: it cannot be seen in a report.
        set.sort_by_key(|code| *code == i64::from(b' '));
        Ok(Domain::Class(set))
    }

    fn class_character(&mut self) -> Option<u8> {
        self.cursor.position += usize::from(self.cursor.ahead(0) == Some(b'\\'));
        let byte = self.cursor.ahead(0).filter(|byte| (b' '..=b'~').contains(byte))?;
        self.cursor.position += 1;
        Some(byte)
    }
}
