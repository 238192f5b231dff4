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
    /// A bit for each value so far, in words of 64, so that a permutation takes little room.
    seen: HashMap<i64, u64>,
    last: Option<i64>,
    sum: i128,
}

impl<'a> Tally<'a> {
    pub fn new(variable: &'a Variable) -> Self {
        let by_row = variable.varies_by_row();
        Self { variable, values: None, by_row, seen: HashMap::new(), last: None, sum: 0 }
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
            false if variable.distinct => {
                let (word, bit) = (self.seen.entry(value >> 6).or_default(), 1 << (value & 63));
                std::mem::replace(word, *word | bit) & bit != 0
            }
            false => false,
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

/// Which vertices the edges so far have joined.
pub struct Components {
    /// For each low vertex, how far below it its parent is; 0 for a root.
    steps: Vec<u32>,
    /// The parents of the vertices past `steps`.
    parents: HashMap<i64, i64>,
    joins: u64,
}

impl Components {
    /// Takes any vertices from 0 up, and is fastest for those up to `usual`.
    pub fn new(usual: u64) -> Self {
        Self { steps: vec![0; usual.min(1 << 24) as usize + 1], parents: HashMap::new(), joins: 0 }
    }

    fn parent(&self, vertex: i64) -> i64 {
        match self.steps.get(vertex as usize) {
            Some(step) => vertex - i64::from(*step),
            None => self.parents.get(&vertex).copied().unwrap_or(vertex),
        }
    }

    fn link(&mut self, vertex: i64, parent: i64) {
        match self.steps.get_mut(vertex as usize) {
            Some(step) => *step = (vertex - parent) as u32,
            None => drop(self.parents.insert(vertex, parent)),
        }
    }

    /// The least vertex of its component.
    pub fn root(&mut self, mut vertex: i64) -> i64 {
        while self.parent(vertex) != vertex {
            let grandparent = self.parent(self.parent(vertex));
            self.link(vertex, grandparent);
            vertex = grandparent;
        }
        vertex
    }

    /// Joins two vertices; false if they were joined already.
    pub fn join(&mut self, a: i64, b: i64) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.link(a.max(b), a.min(b));
            self.joins += 1;
        }
        a != b
    }
}

/// Checks the edges of one graph in one test.
pub struct Edges<'a> {
    graph: &'a Graph,
    vertices: u64,
    seen: HashSet<(i64, i64)>,
    components: Components,
}

impl<'a> Edges<'a> {
    pub fn new(graph: &'a Graph, test: &Test) -> Result<Self, Fault> {
        let vertices = graph.vertex_count(test)?;
        let components = Components::new(if graph.connected { vertices } else { 0 });
        Ok(Self { graph, vertices, seen: HashSet::new(), components })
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

    pub fn finish(&self) -> Result<(), Fault> {
        let parts = self.vertices.saturating_sub(self.components.joins);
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
        let mut edges = Edges::new(graph, test)?;
        let mut ends = test.values[graph.from].iter().zip(&test.values[graph.from + 1]);
        ends.try_for_each(|(from, to)| edges.push(*from, *to))?;
        edges.finish()
    }
}
