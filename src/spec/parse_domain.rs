//! Parses what follows the colon: ranges, classes, graphs and their modifiers.

use std::ops::Range;
use std::sync::Arc;

use super::cursor::Parsed;
use super::parse::{Field, Parser};
use super::{Clause, Dim, Domain, Expr, Fold, Graph, Interval, List, Node, Operator, Test, Values};

/// A domain with more values than this is wide.
const NARROW: u128 = 10;

/// Progress through the domains of one line: one for all its names, or one each.
pub struct Domains {
    start: usize,
    names: usize,
    taken: usize,
    /// The first domain, when no comma follows it.
    shared: Option<Written>,
}

#[derive(Clone)]
struct Written {
    domain: Domain,
    distinct: bool,
    sorted: bool,
    sum: Option<Expr>,
    span: Range<usize>,
}

impl Written {
    fn has_modifier(&self) -> bool {
        self.distinct || self.sorted || self.sum.is_some()
    }
}

impl Parser<'_> {
    pub fn domains(&mut self, names: usize) -> Domains {
        Domains { start: self.cursor.start(), names, taken: 0, shared: None }
    }

    /// Whether a domain is wide, and its simplest value.
    pub fn measure(&self, domain: &Domain) -> (bool, Interval) {
        let values = match domain {
            Domain::Class(set) | Domain::Kinds(set) => Values::Set(set),
            Domain::Range { .. } => {
                let bounds = domain.bounds(&self.simplest);
                Values::between(bounds.low, bounds.high)
            }
        };
        (values.count() > NARROW, Interval::point(values.simplest()))
    }

    /// Declares a scalar or an array with the next domain of its line.
    pub fn field(&mut self, field: &Field, domains: &mut Domains) -> Parsed<usize> {
        self.next_domain(domains)?;
        let written = self.written(domains)?;
        let is_group = domains.shared.is_some() && domains.names > 1;
        if field.dims.is_empty() && written.has_modifier() && !is_group {
            let message = format!("`{}` is one value, so a modifier says nothing", field.name);
            return Err(self.cursor.error(&written.span, message).hint("give it a length: `a[n]`"));
        }
        self.declare_written(field, written, None)
    }

    fn declare_written(
        &mut self,
        field: &Field,
        written: Written,
        rows: Option<usize>,
    ) -> Parsed<usize> {
        let index = self.declare(field, written.domain)?;
        if !field.dims.is_empty() {
            let variable = &mut self.variables.to_mut()[index];
            (variable.distinct, variable.sorted) = (written.distinct, written.sorted);
            variable.sum = written.sum;
        }
        self.variables[index].bounds().try_for_each(|bound| self.only_cells_of(bound, rows))?;
        Ok(index)
    }

    fn miscounted(&self, domains: &Domains, found: &str) -> crate::diagnostic::Diagnostic {
        let message = format!("this line has {found} domains than names");
        let hint = "give one domain for all the names, or one each; `tree` and `graph` fill two \
                    columns; large numbers have no commas: `100_000` or `1e5`";
        self.cursor.error(&self.cursor.since(domains.start), message).hint(hint)
    }

    fn next_domain(&mut self, domains: &Domains) -> Parsed<()> {
        if domains.taken == 0 || domains.shared.is_some() || self.cursor.eat(",") {
            return Ok(());
        }
        Err(self.miscounted(domains, "fewer"))
    }

    /// Ends a line. Modifiers that scalars share hold among them: `l r : 1..n sorted`.
    pub fn finish_domains(&mut self, domains: Domains, declared: &[usize]) -> Parsed<()> {
        if self.cursor.eat(",") {
            self.cursor.take_while(|byte| byte != b'\n');
            return Err(self.miscounted(&domains, "more"));
        }
        let Some(Written { distinct, sorted, sum, span, .. }) = domains.shared else {
            return Ok(());
        };
        let scalars = declared.iter().filter(|index| self.variables[**index].is_scalar());
        let scalars: Vec<_> = scalars.map(|v| Expr::new(Node::Scalar(*v), span.clone())).collect();
        let mut require = |operator, left: &Expr, right: &Expr| {
            let expr = Expr::binary(operator, left.clone(), right.clone());
            self.clauses.push(Clause { expr, rows: None });
        };
        for (index, right) in scalars.iter().enumerate().skip(1) {
            if sorted {
                let operator = if distinct { Operator::Less } else { Operator::AtMost };
                require(operator, &scalars[index - 1], right);
            } else if distinct {
                scalars[..index].iter().for_each(|left| require(Operator::Unequal, left, right));
            }
        }
        if let Some(sum) = sum.filter(|_| !scalars.is_empty()) {
            let total = Expr::new(Node::Fold(Fold::Sum, List::Tuple(scalars)), span);
            require(Operator::Equal, &total, &sum);
        }
        Ok(())
    }

    /// Declares the columns of a record, or of one kind of an `either`.
    pub fn columns(
        &mut self,
        names: Vec<(String, Range<usize>)>,
        dims: &Arc<[Dim]>,
        in_kind: bool,
    ) -> Parsed<Option<Box<Graph>>> {
        let mut domains = self.domains(names.len());
        let mut fields =
            names.into_iter().map(|(name, span)| Field { name, span, dims: dims.clone() });
        let mut graph = None;
        while let Some(field) = fields.next() {
            self.next_domain(&domains)?;
            if !in_kind && graph.is_none() && self.sees_graph() {
                let Some(second) = fields.next() else {
                    return Err(self.miscounted(&domains, "more"));
                };
                graph = Some(Box::new(self.graph([field, second])?));
                domains.taken += 2;
                continue;
            }
            let written = self.written(&mut domains)?;
            let (modified, span) = (written.has_modifier(), written.span.clone());
            let index = self.declare_written(&field, written, Some(self.blocks.len()))?;
            let column = &self.variables[index];
            if modified && (in_kind || column.varies_by_row()) {
                let message = "a modifier needs a column with the same range in every row";
                return Err(self.cursor.error(&span, message).hint("remove the modifier"));
            }
            if column.holds_spaces() {
                let error = self.cursor.error(&span, "a column cannot hold a space");
                return Err(error.hint("spaces separate the columns; remove it from the class"));
            }
        }
        self.finish_domains(domains, &[])?;
        Ok(graph)
    }

    fn sees_graph(&mut self) -> bool {
        let position = self.cursor.position;
        let seen = (self.cursor.eat("tree") || self.cursor.eat("graph")) && self.cursor.sees("(");
        self.cursor.position = position;
        seen
    }

    fn graph(&mut self, ends: [Field; 2]) -> Parsed<Graph> {
        let (start, tree) = (self.cursor.start(), self.cursor.eat("tree"));
        self.cursor.eat("graph");
        self.cursor.eat("(");
        let vertices = self.arithmetic()?;
        self.only_cells_of(&vertices, None)?;
        self.cursor.expect(")", "give the number of vertices: `tree(n)`")?;
        let (mut simple, mut connected, mut directed, mut base) = (tree, tree, false, 1);
        loop {
            if self.cursor.eat("simple") {
                simple = true;
            } else if self.cursor.eat("connected") {
                connected = true;
            } else if self.cursor.eat("directed") {
                directed = true;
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
        let last =
            self.cursor.text(&vertices.span).to_owned() + if base == 0 { " - 1" } else { "" };
        let domain = Domain::Range {
            low: Box::new(Expr::new(Node::Number(base.into()), span.clone())),
            high: Box::new(vertices.clone().plus((base - 1).into())),
            written: [base.to_string(), last],
        };
        for end in &ends {
            let index = self.declare(end, domain.clone())?;
            self.variables.to_mut()[index].wide = false;
        }
        Ok(Graph { from, vertices, base, tree, simple, connected, directed, span })
    }

    fn written(&mut self, domains: &mut Domains) -> Parsed<Written> {
        domains.taken += 1;
        if let Some(shared) = &domains.shared {
            return Ok(shared.clone());
        }
        let start = self.cursor.start();
        if self.sees_graph() {
            let error = self.cursor.error(&(start..start + 4), "edges cannot stand here");
            return Err(
                error.hint("they fill two columns of a record, once: `(u v)[n-1] : tree(n)`")
            );
        }
        let domain = if self.cursor.eat("[") { self.class(start)? } else { self.range()? };
        let (mut distinct, mut sorted, mut sum) = (false, false, None);
        loop {
            if self.cursor.eat("distinct") {
                distinct = true;
            } else if self.cursor.eat("sorted") {
                sorted = true;
            } else if sum.is_none() && self.cursor.eat("sum") {
                let total = self.arithmetic()?;
                self.only_cells_of(&total, None)?;
                if matches!(domain, Domain::Class(_)) {
                    let error = self.cursor.error(&total.span, "characters have no sum");
                    return Err(error.hint("count them instead: `where count(s, '1') == k`"));
                }
                sum = Some(total);
            } else {
                break;
            }
        }
        let written = Written { domain, distinct, sorted, sum, span: self.cursor.since(start) };
        if domains.taken == 1 && !self.cursor.sees(",") {
            domains.shared = Some(written.clone());
        }
        Ok(written)
    }

    /// `low..high`, `low..<end`, or one number.
    pub fn range(&mut self) -> Parsed<Domain> {
        let low = self.arithmetic()?;
        let exclusive = self.cursor.eat("..<");
        let inclusive = !exclusive && ["..=", "...", ".."].iter().any(|sign| self.cursor.eat(sign));
        if !exclusive && !inclusive && !matches!(low.node, Node::Number(_) | Node::Scalar(_)) {
            return Err(self
                .cursor
                .expected("`..`")
                .hint("a range is written `1..100` or `0..<n`"));
        }
        if !exclusive && !inclusive && self.cursor.sees("<") {
            return Err(self.cursor.expected("`..`").hint("write `1 <= n <= 100` as `n : 1..100`"));
        }
        let mut high = if exclusive || inclusive { self.arithmetic()? } else { low.clone() };
        let mut written = [&low, &high].map(|bound| self.cursor.text(&bound.span).to_owned());
        if exclusive {
            high = high.plus(-1);
            written[1] += " - 1";
        }
        for bound in [&low, &high].into_iter().filter(|bound| bound.variables().is_empty()) {
            let value = bound.eval(&Test { values: Vec::new() }, 0);
            let value = value.map_err(|fault| self.cursor.error(&fault.span, fault.message))?;
            if i64::try_from(value).is_err() {
                let error = self.cursor.error(&bound.span, "a bound must fit in 64 bits, signed");
                return Err(error.hint("describe a huge number by its digits: `s[1..100] : [0-9]`"));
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

    /// The characters after `[`.
    fn class(&mut self, start: usize) -> Parsed<Domain> {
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
