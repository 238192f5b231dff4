//! Gives each name of a line, a record or a kind its domain: one for all, or one each.

use std::ops::Range;

use super::cursor::Parsed;
use super::modifiers::Modifiers;
use super::{Field, Named, Parser};
use crate::diagnostic::Diagnostic;
use crate::spec::{
    Clause, Domain, Expr, Fold, Form, Graph, Interval, List, Node, Operator, OrderRule, Spelling,
    Structure, Values,
};

/// A domain with more values than this is wide.
const NARROW: u128 = 10;

/// Progress through the domains of one line.
pub struct Domains {
    start: usize,
    names: usize,
    taken: usize,
    /// The first domain, when no comma follows it.
    shared: Option<Written>,
}

/// A domain with its modifiers.
#[derive(Clone)]
pub struct Written {
    pub domain: Domain,
    pub spelling: Spelling,
    pub modifiers: Modifiers,
    pub span: Range<usize>,
    position: usize,
}

/// The columns of a record or a kind.
#[derive(Default)]
pub struct Columns {
    /// Those that are named.
    pub declared: Vec<usize>,
    pub graph: Option<Box<Graph>>,
    pub distinct_rows: Vec<usize>,
}

impl Parser<'_> {
    pub fn domains(&mut self, names: usize) -> Domains {
        Domains { start: self.cursor.start(), names, taken: 0, shared: None }
    }

    /// Whether a domain is wide, and its simplest value.
    pub fn measure(&self, domain: &Domain) -> (bool, Interval) {
        let bounds = domain.bounds(&self.simplest);
        let values = domain.listed().map_or(Values::between(bounds.low, bounds.high), Values::Set);
        (values.count() > NARROW, Interval::point(values.simplest()))
    }

    /// Declares a scalar or an array, as a block, with the next domain of its line.
    pub fn field(&mut self, field: &Field, domains: &mut Domains) -> Parsed<usize> {
        self.next_domain(domains)?;
        let written = self.written(domains)?;
        let is_group = domains.shared.is_some() && domains.names > 1;
        if field.dims.is_empty() && written.modifiers.exist() && !is_group {
            let message = format!("`{}` is one value, so a modifier says nothing", field.name);
            return Err(self.cursor.error(&written.span, message).hint("give it a length: `a[n]`"));
        }
        if written.modifiers.structure == Structure::Binary && field.dims.len() == 1 {
            self.declare_depths(field)?;
        }
        let has_distinct_rows = written.modifiers.distinct_rows.is_some();
        let index = self.declare_written(field, written)?;
        self.close_block(index, Form::Field, Vec::from_iter(has_distinct_rows.then_some(index)));
        Ok(index)
    }

    /// Declares the hidden shape of a binary tree.
    fn declare_depths(&mut self, tree: &Field) -> Parsed<()> {
        let most = tree.dims[0].bounds(&self.hulls()).high.clamp(1, i64::MAX.into()) - 1;
        let [low, high] =
            [0, most].map(|end| Expr::new(Node::Number(end), tree.span.clone()).into());
        let range = Domain::Range { low, high, written: ["0".to_owned(), most.to_string()] };
        let index =
            self.declare(&Field { name: format!("shape({})", tree.name), ..tree.clone() }, range)?;
        let depths = &mut self.variables.to_mut()[index];
        (depths.hidden, depths.wide, depths.structure) = (true, false, Structure::Depths);
        self.close_block(index, Form::Field, Vec::new());
        Ok(())
    }

    fn declare_written(&mut self, field: &Field, written: Written) -> Parsed<usize> {
        let index = self.declare(field, written.domain.clone())?;
        self.variables.to_mut()[index].spelling = written.spelling.clone();
        let block = self.in_rows.then_some(self.blocks.len());
        self.variables[index].bounds().try_for_each(|bound| self.only_cells_of(bound, block))?;
        self.modify(index, written)?;
        Ok(index)
    }

    fn miscounted(&self, domains: &Domains, found: &str) -> Diagnostic {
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
        let Some(Written { modifiers, span, .. }) = domains.shared else { return Ok(()) };
        let scalars = declared.iter().filter(|index| self.variables[**index].is_scalar());
        let scalars: Vec<_> = scalars.map(|v| Expr::new(Node::Scalar(*v), span.clone())).collect();
        self.require_order(&scalars, modifiers.order);
        if let Some(sum) = modifiers.sum.filter(|_| !scalars.is_empty()) {
            let total = Expr::new(Node::Fold(Fold::Sum, List::Tuple(scalars)), span);
            self.clauses
                .push(Clause { expr: Expr::binary(Operator::Equal, total, sum), rows: None });
        }
        Ok(())
    }

    /// Adds the conditions that put these scalars, or columns of one row, in order.
    fn require_order(&mut self, items: &[Expr], rule: OrderRule) {
        let operator = match (rule.sorted, rule.descending, rule.distinct) {
            (false, _, false) => return,
            (false, _, true) => Operator::Unequal,
            (true, false, false) => Operator::AtMost,
            (true, false, true) => Operator::Less,
            (true, true, false) => Operator::AtLeast,
            (true, true, true) => Operator::Greater,
        };
        for (index, right) in items.iter().enumerate().skip(1) {
            for left in &items[if rule.sorted { index - 1 } else { 0 }..index] {
                let expr = Expr::binary(operator, left.clone(), right.clone());
                self.clauses.push(Clause { rows: expr.row_variable(), expr });
            }
        }
    }

    /// Declares the columns of a record, or of one kind of an `either`.
    pub fn columns(&mut self, names: Vec<Named>, rows: &Field) -> Parsed<Columns> {
        let (mut domains, mut columns) = (self.domains(names.len()), Columns::default());
        let (mut names, mut modified, axis_names) =
            (names.into_iter(), Vec::new(), self.axis_names.len());
        self.in_rows = true;
        while let Some(named) = names.next() {
            self.next_domain(&domains)?;
            let field = self.field_of(named, rows)?;
            if self.either.is_none() && columns.graph.is_none() && self.sees_graph() {
                let second = names.next().ok_or_else(|| self.miscounted(&domains, "more"))?;
                let second = self.field_of(second, rows)?;
                let graph = self.graph([field, second])?;
                columns.declared.extend([graph.from, graph.from + 1]);
                (columns.graph, domains.taken) = (Some(Box::new(graph)), domains.taken + 2);
                let start = self.cursor.start();
                if self.cursor.foresees(|cursor| cursor.eat("distinct") && cursor.sees("rows")) {
                    self.cursor.eat("distinct");
                    let modifiers =
                        Modifiers { distinct_rows: self.covered()?, ..Modifiers::default() };
                    modified.push((modifiers, self.cursor.since(start)));
                }
                continue;
            }
            let mut written = self.written(&mut domains)?;
            let mut across = written.modifiers.clone();
            written.modifiers.distinct_rows = None;
            if field.dims.len() == 1 {
                written.modifiers.row_order = OrderRule::default();
            } else {
                across.row_order = OrderRule::default();
            }
            if domains.shared.is_none() || names.len() == 0 {
                modified.push((across, written.span.clone()));
            }
            columns.declared.push(self.declare_written(&field, written)?);
            self.axis_names.truncate(axis_names);
        }
        for (modifiers, span) in modified {
            self.modify_rows(&mut columns, modifiers, &span, domains.shared.is_some())?;
        }
        self.in_rows = false;
        self.finish_domains(domains, &[])?;
        Ok(columns)
    }

    /// Applies the modifiers of a record that hold across its columns.
    fn modify_rows(
        &mut self,
        columns: &mut Columns,
        modifiers: Modifiers,
        span: &Range<usize>,
        is_shared: bool,
    ) -> Parsed<()> {
        let plain = columns.declared.iter().filter(|it| self.variables[**it].dims.len() == 1);
        let plain: Vec<_> = plain.map(|it| Expr::new(Node::Cell(*it), span.clone())).collect();
        if self.either.is_some()
            && (modifiers.row_order.applies() || modifiers.distinct_rows.is_some())
        {
            let error =
                self.cursor.error(span, "a modifier of whole rows cannot stand in one kind");
            return Err(error.hint("compare its columns after the ranges: `if u != v`"));
        }
        if is_shared && modifiers.order.distinct && plain.len() > 1 {
            let message =
                "`distinct` holds down each column alone, so no two rows share a value there";
            let hint = "for rows that differ write `distinct rows`, and for no repeat within a row \
                        `distinct in rows`; if columns are meant, give each its own range";
            self.warnings.push(self.cursor.error(span, message).hint(hint));
        }
        self.require_order(&plain, modifiers.row_order);
        let Some(names) = modifiers.distinct_rows else { return Ok(()) };
        if !columns.distinct_rows.is_empty() {
            let error = self.cursor.error(span, "a record has `distinct rows` once");
            return Err(error.hint("for one column alone, write `distinct` after its range"));
        }
        let is_named =
            |index: &usize| names.iter().any(|name| *name == self.variables[*index].name);
        columns.distinct_rows = columns.declared.clone();
        columns.distinct_rows.retain(|index| names.is_empty() || is_named(index));
        if columns.distinct_rows.len() < names.len()
            || columns.distinct_rows.iter().any(|index| self.variables[*index].dims.len() > 2)
        {
            let message =
                "`distinct rows` takes this record's columns, each once and of at most one axis";
            return Err(self
                .cursor
                .error(span, message)
                .hint("write it as in `distinct rows (x y)`"));
        }
        Ok(())
    }

    fn written(&mut self, domains: &mut Domains) -> Parsed<Written> {
        domains.taken += 1;
        if let Some(shared) = &domains.shared {
            // An index stands for the axis of the array at hand.
            let indexed = |end: &Expr| end.has(|node| matches!(node, Node::Position(..)));
            match &shared.domain {
                Domain::Range { low, high, .. } if indexed(low) || indexed(high) => {
                    self.cursor.position = shared.position;
                }
                _ => return Ok(shared.clone()),
            }
        }
        let (start, position) = (self.cursor.start(), self.cursor.position);
        if self.sees_graph() {
            let error = self.cursor.error(&(start..start + 4), "edges cannot stand here");
            return Err(
                error.hint("they fill two columns of a record, once: `(u v)[n-1] : tree(n)`")
            );
        }
        let (domain, spelling) = self.domain()?;
        let modifiers = self.modifiers(&domain, &spelling)?;
        let written =
            Written { domain, spelling, modifiers, span: self.cursor.since(start), position };
        if domains.taken == 1 && !self.cursor.sees(",") {
            domains.shared = Some(written.clone());
        }
        Ok(written)
    }
}
