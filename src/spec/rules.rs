//! The rules that values must keep. They take one value at a time, so a reader can stream.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::{Block, Fault, Graph, Input, Spec, Test, Values, Variable};

/// Checks the values of one variable in one test.
pub struct Tally<'a> {
    variable: &'a Variable,
    /// Its range, once known, unless each row has its own.
    values: Option<Values<'a>>,
    by_row: bool,
    seen: HashSet<i64>,
    last: Option<i64>,
    sum: i128,
}

impl<'a> Tally<'a> {
    pub fn new(variable: &'a Variable) -> Self {
        let by_row = variable.varies_by_row();
        Self { variable, values: None, by_row, seen: HashSet::new(), last: None, sum: 0 }
    }

    pub fn push(&mut self, value: i64, test: &Test, row: usize) -> Result<(), Fault> {
        let variable = self.variable;
        let values = match self.values {
            Some(values) if !self.by_row => values,
            _ => *self.values.insert(variable.values(test, row)?),
        };
        let broken = |why: String| {
            let verb = if variable.is_scalar() || variable.hidden { "is" } else { "has" };
            let message = format!("`{}` {verb} {}{why}", variable.name, variable.show(value));
            Err(Fault::new(&variable.span, message))
        };
        if !values.contains(value) {
            return broken(match values {
                Values::Range(low, high) => format!(", outside {low}..{high}"),
                Values::Set(_) => ", which the spec does not list".to_owned(),
            });
        }
        if let Some(last) = self.last.filter(|last| variable.sorted && *last > value) {
            return broken(format!(" after {}, but must be sorted", variable.show(last)));
        }
        let repeated = match variable.sorted {
            true => self.last == Some(value),
            false => variable.distinct && !self.seen.insert(value),
        };
        if variable.distinct && repeated {
            return broken(" twice, but must be distinct".to_owned());
        }
        self.last = Some(value);
        self.sum += i128::from(value);
        Ok(())
    }

    pub fn finish(&self, test: &Test) -> Result<(), Fault> {
        let Some(sum) = &self.variable.sum else { return Ok(()) };
        let wanted = sum.eval(test, 0)?;
        if wanted == self.sum {
            return Ok(());
        }
        let message = format!("`{}` sums to {}, not {wanted}", self.variable.name, self.sum);
        Err(Fault::new(&sum.span, message))
    }
}

/// Which vertices the edges so far have joined. Its memory follows the edges, not the vertices.
#[derive(Default)]
pub struct Components {
    parents: HashMap<i64, i64>,
}

impl Components {
    /// The least vertex of its component.
    pub fn root(&mut self, mut vertex: i64) -> i64 {
        while let Some(&parent) = self.parents.get(&vertex) {
            let Some(&grandparent) = self.parents.get(&parent) else { return parent };
            self.parents.insert(vertex, grandparent);
            vertex = grandparent;
        }
        vertex
    }

    /// Joins two vertices; false if they were joined already.
    pub fn join(&mut self, a: i64, b: i64) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        a != b && self.parents.insert(a.max(b), a.min(b)).is_none()
    }

    pub fn count(&self, vertices: u64) -> u64 {
        vertices.saturating_sub(self.parents.len() as u64)
    }
}

/// Checks the edges of one graph in one test.
pub struct Edges<'a> {
    graph: &'a Graph,
    seen: HashSet<(i64, i64)>,
    components: Components,
}

impl<'a> Edges<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, seen: HashSet::new(), components: Components::default() }
    }

    pub fn push(&mut self, from: i64, to: i64) -> Result<(), Fault> {
        let graph = self.graph;
        let joins = graph.connected && self.components.join(from, to);
        let key = if graph.directed || from < to { (from, to) } else { (to, from) };
        let why = if graph.simple && from == to {
            "is a loop"
        } else if graph.tree && !joins {
            "closes a cycle"
        } else if graph.simple && !graph.tree && !self.seen.insert(key) {
            "is repeated"
        } else {
            return Ok(());
        };
        Err(Fault::new(&graph.span, format!("the edge {from} {to} {why}")))
    }

    pub fn finish(&self, test: &Test) -> Result<(), Fault> {
        let vertices = self.graph.vertex_count(test)?;
        let parts = self.components.count(vertices);
        let message = match parts {
            0 if self.graph.tree => "a tree has at least one vertex".to_owned(),
            2.. if self.graph.connected => format!("the edges leave {parts} separate components"),
            _ => return Ok(()),
        };
        Err(Fault::new(&self.graph.span, message))
    }
}

impl Spec {
    /// Checks everything that the spec says of an input.
    pub fn check(&self, input: &Input) -> Result<(), Fault> {
        self.check_test_count(input.tests.len() as i128)?;
        let mut totals = Vec::new();
        for test in &input.tests {
            self.check_values(test)?;
            self.check_whole_test(test, &mut totals)?;
        }
        Ok(())
    }

    /// Checks the lengths, ranges, modifiers and edges of one test.
    pub fn check_values(&self, test: &Test) -> Result<(), Fault> {
        self.blocks.iter().try_for_each(|block| self.check_block(block, test))
    }

    pub(super) fn check_test_count(&self, count: i128) -> Result<(), Fault> {
        let (low, high, span) = self
            .tests
            .as_ref()
            .map_or((1, 1, 0..0), |tests| (tests.low, tests.high, tests.span.clone()));
        if (low.into()..=high.into()).contains(&count) {
            return Ok(());
        }
        Err(Fault::new(&span, format!("the number of tests is {count}, outside {low}..{high}")))
    }

    /// Checks the `where` lines, and adds the test to the running `totals`.
    pub(super) fn check_whole_test(
        &self,
        test: &Test,
        totals: &mut Vec<i128>,
    ) -> Result<(), Fault> {
        let text = |span: &Range<usize>| &self.source()[span.clone()];
        if let Some(clause) = self.wheres.first_broken(test)? {
            let span = &clause.expr.span;
            let mut message = format!("`{}` does not hold", text(span));
            let broken = |row: &usize| clause.expr.eval(test, *row).is_ok_and(|truth| truth == 0);
            if let Some(row) = clause.rows.and((0..clause.row_count(test)).find(broken)) {
                message += &format!(" in row {}", row + 1);
            }
            return Err(Fault::new(span, message));
        }
        let limits = self.tests.as_ref().map_or(&[][..], |tests| &tests.totals);
        totals.resize(limits.len(), 0);
        for ((term, limit), total) in limits.iter().zip(totals) {
            *total = total.saturating_add(term.eval(test, 0)?);
            if *total > *limit {
                let message = format!("`{}` totals {total}, over {limit}", text(&term.span));
                return Err(Fault::new(&term.span, message));
            }
        }
        Ok(())
    }

    fn check_block(&self, block: &Block, test: &Test) -> Result<(), Fault> {
        for index in block.variables.clone() {
            let (variable, values) = (&self.variables[index], &test.values[index]);
            let wanted = variable.element_count(test)?;
            if wanted != values.len() {
                let message =
                    format!("`{}` has {} values, not {wanted}", variable.name, values.len());
                return Err(Fault::new(&variable.span, message));
            }
            if variable.hidden && values.iter().any(|length| *length < 0) {
                return Err(Fault::new(&variable.span, "a length is at least 0"));
            }
            let mut tally = Tally::new(variable);

            for (row, value) in values.iter().enumerate() {
                if !block.is_kind_column(index) || block.uses(index, test, row) {
                    tally.push(*value, test, row)?;
                }
            }
            tally.finish(test)?;
        }
        let Some(graph) = block.graph() else { return Ok(()) };
        let mut edges = Edges::new(graph);
        let mut ends = test.values[graph.from].iter().zip(&test.values[graph.from + 1]);
        ends.try_for_each(|(from, to)| edges.push(*from, *to))?;
        edges.finish(test)
    }
}
